//! `mirror_or_pattern`.

use super::construction::{Constructed, constructed};
use crate::edit::copies::{Provenance, Repetition, add_copies};
use crate::edit::motion::Motion;
use crate::failure::{Failure, Result};
use crate::fields::{name_of, needed, nothing_left};
use crate::protocol::reply::Told;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Access, Scene};
use kernel_adapter::Vec3;
use kernel_adapter::numeric::unit;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub fn tools() -> Vec<Tool> {
    let description =
        "Adds a body: a mirror image, or unfused copies in a row or a ring, the first where the source is.";
    vec![Tool::new("mirror_or_pattern", Effect::Adds(Access::Write), mirror_or_pattern, description).repeated()]
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum PatternKind {
    Mirror,
    Linear,
    Circular,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Layout {
    plane_normal: Option<[f64; 3]>,
    plane_origin: Option<[f64; 3]>,
    direction: Option<[f64; 3]>,
    spacing: Option<f64>,
    #[schemars(range(min = 1))]
    count: Option<usize>,
    axis_origin: Option<[f64; 3]>,
    axis_direction: Option<[f64; 3]>,
    #[schemars(range(min = 1))]
    total_count: Option<usize>,
    /// Radians; default a full turn. Copy i is turned by i × totalAngle / totalCount.
    total_angle: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Pattern {
    body_id: String,
    kind: PatternKind,
    /// mirror: planeNormal, planeOrigin. linear: direction, spacing, count. circular: axisOrigin, axisDirection, totalCount, totalAngle. Counts include the original.
    params: Layout,
    /// Default: <kind>-<bodyId>.
    output_body_id: Option<String>,
}

fn mirror_or_pattern(scene: &mut Scene, given: Pattern) -> Result<Told<Constructed>> {
    let (id, kind, mut params) = (given.body_id, &name_of(&given.kind), given.params);
    let (shape, new) = (scene.operand(&id)?.1, given.output_body_id.unwrap_or_else(|| format!("{kind}-{id}")));
    scene.require_free(&new)?;
    let limits = scene.settings.limits;
    let allowed = |count: usize| limits.allow_solids(count.saturating_mul(shape.part_count())).map(|()| count);
    let (copies, transform, pattern) = match given.kind {
        PatternKind::Mirror => {
            let plane_normal = needed(&mut params.plane_normal, "planeNormal", kind)?;
            let mirror = Motion::Mirror { plane_normal, plane_origin: params.plane_origin.take().unwrap_or_default() };
            (shape.transformed(&mirror.transform()?), mirror, None)
        }
        PatternKind::Linear => {
            let direction = Vec3::from(needed(&mut params.direction, "direction", kind)?);
            let spacing = needed(&mut params.spacing, "spacing", kind)?;
            let count = allowed(needed(&mut params.count, "count", kind)?)?;
            let step = Motion::Translate { offset: (unit(direction) * spacing).into() };
            (shape.linear_pattern(direction, spacing, count), Motion::chain([]), Some(Repetition { step, count }))
        }
        PatternKind::Circular => {
            let origin = needed(&mut params.axis_origin, "axisOrigin", kind)?;
            let axis = needed(&mut params.axis_direction, "axisDirection", kind)?;
            let count = allowed(needed(&mut params.total_count, "totalCount", kind)?)?;
            let angle = params.total_angle.take().filter(|&angle| angle != 0.0).unwrap_or(std::f64::consts::TAU);
            let step = Motion::rotation(origin, axis, angle / count as f64);
            (
                shape.circular_pattern(origin.into(), axis.into(), count, angle),
                Motion::chain([]),
                Some(Repetition { step, count }),
            )
        }
    };
    nothing_left(&params, kind)?;
    let copies = copies.map_err(|error| Failure::from(error).during(format!("Pattern {kind} on \"{id}\" failed")))?;
    let (body, facts) =
        add_copies(scene, kind, &new, &copies, Provenance { source_body_id: id.clone(), transform, pattern })?;
    constructed(scene, format!("Pattern {kind} on \"{id}\" → \"{new}\" ({}).", body.file), body, &facts)
}
