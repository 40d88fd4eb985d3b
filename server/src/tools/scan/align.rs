//! `align_bodies`.

use crate::edit::copies::move_body;
use crate::edit::motion::Motion;
use crate::failure::{Failure, Result, fail};
use crate::figures::Xyz;
use crate::inspect::scans::{GUIDING, positive};
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Access, Scene};
use kernel_adapter::Vec3;
use kernel_adapter::numeric::Zero;
use kernel_adapter::numeric::tolerance::SLACK;
use scan::compare::align::Aligning;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A residual above this share of the body's diagonal is no fit.
const POOR: f64 = 0.02;

pub fn tools() -> Vec<Tool> {
    let description =
        "Finds the rigid motion that lays a body on a reference, from any pose. With apply it moves the body.";
    vec![Tool::new("align_bodies", Effect::Alters(Access::Write), align_bodies, description).repeated()]
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Mode {
    #[default]
    BestFit,
    PreAlign,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Align {
    body_id: String,
    reference_body_id: String,
    mode: Option<Mode>,
    #[schemars(range(min = 1, max = 1_000_000))]
    max_samples: Option<usize>,
    /// The share of the worst pairs that is dropped. Default 0.1.
    #[schemars(range(min = 0, max = 0.99))]
    trim_fraction: Option<f64>,
    correspondence_distance_cap_mm: Option<f64>,
    #[schemars(range(max = 1000))]
    max_iterations: Option<usize>,
    deflection: Option<f64>,
    apply: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Aligned {
    body_id: String,
    reference_body_id: String,
    mode: Mode,
    transform: Vec<[f64; 4]>,
    translation_mm: Xyz,
    rotation_axis: Xyz,
    rotation_angle_degrees: f64,
    residual_rms_mm: f64,
    iterations: usize,
    converged: bool,
    applied: bool,
    warnings: Vec<String>,
}

fn align_bodies(scene: &mut Scene, given: Align) -> Result<Aligned> {
    if given.body_id == given.reference_body_id {
        fail!("bodyId and referenceBodyId must differ.");
    }
    let ([moving, reference], _) =
        scene.skins([&given.body_id, &given.reference_body_id], given.deflection, GUIDING)?;
    let (mode, applied) = (given.mode.unwrap_or_default(), given.apply == Some(true));
    let how = Aligning {
        samples: given.max_samples.unwrap_or(2000),
        trim: given.trim_fraction.unwrap_or(0.1),
        reach: positive("correspondenceDistanceCapMm", given.correspondence_distance_cap_mm)?
            .unwrap_or(0.15 * reference.size()),
        iterations: if mode == Mode::PreAlign { 0 } else { given.max_iterations.unwrap_or(50) },
    };
    let found = reference.align(&moving, how).map_err(|error| Failure::from(error).during("Cannot align them"))?;
    let warnings = [
        (how.iterations > 0 && !found.has_converged).then(|| "It did not converge. Raise maxIterations.".into()),
        (found.residual > POOR * moving.size())
            .then(|| "The residual is over 2% of the body's diagonal: they may differ in shape or in units.".into()),
    ];
    if applied {
        move_body(scene, &given.body_id, Motion::rigid(&found.motion), None)?;
    }
    let (axis, angle) =
        Some(found.motion.axis_and_angle()).filter(|turn| turn.1.abs() > SLACK).unwrap_or((Vec3::unit_z(), 0.0));
    Ok(Aligned {
        body_id: given.body_id,
        reference_body_id: given.reference_body_id,
        mode,
        transform: found.motion.rows().into_iter().chain([[0.0, 0.0, 0.0, 1.0]]).collect(),
        translation_mm: found.motion.point(Vec3::zero()).into(),
        rotation_axis: (axis * angle.signum()).into(),
        rotation_angle_degrees: angle.abs().to_degrees(),
        residual_rms_mm: found.residual,
        iterations: found.iterations,
        converged: found.has_converged,
        applied,
        warnings: warnings.into_iter().flatten().collect(),
    })
}
