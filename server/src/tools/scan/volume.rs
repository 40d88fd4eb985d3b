//! `symmetric_difference_volume`.

use crate::failure::Result;
use crate::inspect::scans::MEASURING;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::Scene;
use kernel_adapter::Facets;
use scan::compare::volume::Overlap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

pub fn tools() -> Vec<Tool> {
    vec![Tool::new(
        "symmetric_difference_volume",
        Effect::Reads,
        difference,
        "Estimates the volume that is in only one of two bodies. Open meshes work.",
    )]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Ask {
    from_body_id: String,
    reference_body_id: String,
    deflection: Option<f64>,
    #[schemars(range(min = 1, max = 5_000_000))]
    max_samples: Option<usize>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Difference {
    from_body_id: String,
    reference_body_id: String,
    deflection: f64,
    samples: usize,
    ambiguous_samples: usize,
    ambiguous_fraction: f64,
    bounding_box_volume_mm3: f64,
    from_volume_mm3: f64,
    reference_volume_mm3: f64,
    intersection_volume_mm3: f64,
    union_volume_mm3: f64,
    from_only_volume_mm3: f64,
    reference_only_volume_mm3: f64,
    symmetric_difference_volume_mm3: f64,
    symmetric_difference_fraction: Option<f64>,
    estimated_std_err_mm3: f64,
    from_exact_volume_mm3: Option<f64>,
    reference_exact_volume_mm3: Option<f64>,
    from_watertight: bool,
    reference_watertight: bool,
    reliable: bool,
    warnings: Vec<String>,
}

fn difference(scene: &mut Scene, given: Ask) -> Result<Difference> {
    let (ids, samples) = ([given.from_body_id.as_str(), &given.reference_body_id], given.max_samples.unwrap_or(50_000));
    let (skins, deflection) = scene.skins(ids, given.deflection, MEASURING)?;
    let (overlap, mut warnings) = (Overlap::of(skins.each_ref(), samples), Vec::new());
    let ambiguous_fraction = overlap.ambiguous as f64 / samples as f64;
    warnings.extend(
        (ambiguous_fraction > 0.15)
            .then(|| "Too many points are neither inside nor outside: a mesh has large holes.".to_string()),
    );
    let (mut exact, sampled) = ([None; 2], [overlap.volume(&[1, 3]), overlap.volume(&[2, 3])]);
    for (at, [volume, error]) in sampled.into_iter().enumerate() {
        let is_closed = Facets::new(Vec::new(), skins[at].triangles.clone()).faults().open == 0;
        exact[at] = Some(scene.loaded(ids[at])?.shape.volume()).filter(|_| is_closed);
        if exact[at].is_some_and(|exact| (exact - volume).abs() > f64::max(0.1 * exact, 2.0 * error)) {
            warnings.push(format!("The samples miss the volume of \"{}\". Raise maxSamples.", ids[at]));
        }
    }
    let (volume, [apart, error]) = (|kinds: &[usize]| overlap.volume(kinds)[0], overlap.volume(&[1, 2]));
    Ok(Difference {
        from_body_id: given.from_body_id,
        reference_body_id: given.reference_body_id,
        deflection,
        samples,
        ambiguous_samples: overlap.ambiguous,
        ambiguous_fraction,
        bounding_box_volume_mm3: overlap.box_volume,
        from_volume_mm3: sampled[0][0],
        reference_volume_mm3: sampled[1][0],
        intersection_volume_mm3: volume(&[3]),
        union_volume_mm3: volume(&[1, 2, 3]),
        from_only_volume_mm3: volume(&[1]),
        reference_only_volume_mm3: volume(&[2]),
        symmetric_difference_volume_mm3: apart,
        symmetric_difference_fraction: Some(apart / volume(&[1, 2, 3])).filter(|share| share.is_finite()),
        estimated_std_err_mm3: error,
        from_exact_volume_mm3: exact[0],
        reference_exact_volume_mm3: exact[1],
        from_watertight: exact[0].is_some(),
        reference_watertight: exact[1].is_some(),
        reliable: warnings.is_empty(),
        warnings,
    })
}
