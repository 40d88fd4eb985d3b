//! `measure_deviation`, `deviation_histogram` and `measure_vertex_fit`.

use crate::failure::{Result, fail};
use crate::figures::{SAME_PLACE, Xyz};
use crate::inspect::deviation::{Deviation, Distances, Sides, SignMode, Slice, one_way, slices};
use crate::inspect::scans::{GUIDING, histogram, spread_of};
use crate::paging::described_page;
use crate::protocol::reply::Pictured;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Format, Scene};
use kernel_adapter::numeric::{Zero, map_all, unit};
use kernel_adapter::{Shape, Vec3};
use scan::numbers::{Sorted, sort_by_number};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

pub fn tools() -> Vec<Tool> {
    let description = "Measures how far two bodies' surfaces are from each other, both ways, as of a model and its scan. Signed figures are positive outside.";
    vec![
        Tool::new("measure_deviation", Effect::Reads, measure_deviation, description),
        Tool::new(
            "deviation_histogram",
            Effect::Exports,
            deviation_histogram,
            "Charts the signed distances from one body to a reference.",
        ),
        Tool::new(
            "measure_vertex_fit",
            Effect::Reads,
            measure_vertex_fit,
            "Measures from each vertex of one body to another body.",
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Measure {
    from_body_id: String,
    to_body_id: String,
    /// Of the mesh that guides the search, in mm. Distances are to the exact faces.
    deflection: Option<f64>,
    /// Each way, spread evenly by area. Default 20000.
    #[schemars(range(min = 1, max = 5_000_000))]
    max_samples: Option<usize>,
    /// With sections, the axis along which the forward samples are binned.
    section_axis: Option<[f64; 3]>,
    #[schemars(range(min = 2, max = 200))]
    sections: Option<usize>,
    /// robust (default) takes the side only from faces that point the sample's way.
    sign_mode: Option<SignMode>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Deviations {
    from: String,
    to: String,
    deflection: f64,
    sign_mode: SignMode,
    symmetric_hausdorff: f64,
    from_to_to: Deviation,
    to_to_from: Deviation,
    sections: Option<Vec<Slice>>,
}

fn measure_deviation(scene: &mut Scene, given: Measure) -> Result<Deviations> {
    let axis = given.section_axis.map(|axis| unit(axis.into()));
    if given.deflection.is_some_and(|deflection| deflection <= 0.0) {
        fail!("deflection must be above 0.");
    } else if given.sections.is_some() != axis.is_some_and(|axis| !axis.is_zero()) {
        fail!("Give sections and a sectionAxis that is not the zero vector, or neither.");
    }
    let ([from, to], deflection) = scene.skins([&given.from_body_id, &given.to_body_id], given.deflection, GUIDING)?;
    let (count, mode) = (given.max_samples.unwrap_or(20_000), given.sign_mode.unwrap_or_default());
    let ((samples, forward), (_, back)) = (one_way(&from, &to, count, mode), one_way(&to, &from, count, mode));
    Ok(Deviations {
        from: given.from_body_id,
        to: given.to_body_id,
        deflection,
        sign_mode: mode,
        symmetric_hausdorff: forward.max.max(back.max),
        from_to_to: forward,
        to_to_from: back,
        sections: axis.zip(given.sections).map(|(axis, count)| slices(&samples, axis, count)),
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Bin {
    from_body_id: String,
    reference_body_id: String,
    deflection: Option<f64>,
    #[schemars(range(max = 500))]
    bins: Option<i64>,
    #[schemars(range(min = 1, max = 5_000_000))]
    max_samples: Option<usize>,
    #[schemars(range(min = 0))]
    tolerance: Option<f64>,
    output_path: Option<String>,
    sign_mode: Option<SignMode>,
}

#[derive(Serialize, JsonSchema)]
struct Bucket {
    lo: f64,
    hi: f64,
    count: usize,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Histogram {
    from: String,
    reference: String,
    deflection: f64,
    sign_mode: SignMode,
    samples: usize,
    signed_samples: usize,
    ambiguous_samples: usize,
    mean: Option<f64>,
    std: Option<f64>,
    median: Option<f64>,
    #[serde(flatten)]
    sides: Sides,
    p95: f64,
    max_abs: f64,
    tolerance: Option<f64>,
    within_tolerance: Option<f64>,
    buckets: Vec<Bucket>,
    image_path: Option<String>,
}

fn deviation_histogram(scene: &mut Scene, given: Bin) -> Result<Pictured<Histogram>> {
    let ([from, to], deflection) =
        scene.skins([&given.from_body_id, &given.reference_body_id], given.deflection, GUIDING)?;
    let sign_mode = given.sign_mode.unwrap_or_default();
    let (samples, figures) = one_way(&from, &to, given.max_samples.unwrap_or(50_000), sign_mode);
    let found = Distances::of(&samples);
    let mut bars = found.signed.histogram(spread_of(&found.signed), given.bins.unwrap_or(40).max(2) as usize);
    bars.retain(|_| !found.signed.0.is_empty());
    let title = format!("From {} to {}", given.from_body_id, given.reference_body_id);
    let png = histogram(
        title,
        "Distance in mm, positive outside",
        &bars,
        given.tolerance.map(|most| (vec![-most, most], "Tolerance")),
    )
    .picture()
    .png();
    let within = |most: f64| found.unsigned.0.partition_point(|&far| far <= most) as f64 / samples.len() as f64;
    let histogram = Histogram {
        image_path: given.output_path.map(|path| scene.export(&path, Format::PNG, &png)).transpose()?,
        from: given.from_body_id,
        reference: given.reference_body_id,
        deflection,
        sign_mode,
        samples: samples.len(),
        signed_samples: found.signed.0.len(),
        ambiguous_samples: found.ambiguous(),
        mean: found.signed(Sorted::mean),
        std: found.signed(|all| (all.rms().powi(2) - all.mean().powi(2)).max(0.0).sqrt()),
        median: found.signed(|all| all.quantile(0.5)),
        sides: found.sides(),
        p95: found.unsigned.quantile(0.95),
        max_abs: figures.max,
        tolerance: given.tolerance,
        within_tolerance: given.tolerance.map(within),
        buckets: bars.into_iter().map(|([lo, hi], count)| Bucket { lo, hi, count }).collect(),
    };
    Ok(Pictured(png, histogram))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Vertices {
    from_body_id: String,
    to_body_id: String,
    #[schemars(range(min = 1))]
    max_vertices: Option<usize>,
    worst_n: Option<usize>,
    include_all_vertices: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Entry {
    index: usize,
    point: Xyz,
    distance: f64,
    nearest_kind: &'static str,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct VertexFit {
    from_body_id: String,
    to_body_id: String,
    vertex_count: usize,
    sampled_count: usize,
    stride: usize,
    mean: f64,
    rms: f64,
    max: f64,
    p95: f64,
    worst: Vec<Entry>,
    vertices: Option<Vec<Entry>>,
    warnings: Vec<String>,
}

/// What a point of a shape's surface is on.
fn kind_at(shape: &Shape, point: Vec3) -> &'static str {
    let edges = Vec::from_iter(
        shape.edges().iter().filter(|edge| edge.path().within(point, SAME_PLACE + edge.reach()).is_some()),
    );
    let is_at = |end: &Vec3| kernel_adapter::numeric::MetricSpace::distance(*end, point) <= SAME_PLACE;
    match &edges[..] {
        [] => "face",
        _ if edges.iter().any(|edge| edge.path().ends().iter().any(is_at)) => "vertex",
        _ => "edge",
    }
}

fn measure_vertex_fit(scene: &mut Scene, given: Vertices) -> Result<VertexFit> {
    if given.from_body_id == given.to_body_id {
        fail!("fromBodyId and toBodyId must differ.");
    }
    let (from, to) = (scene.loaded(&given.from_body_id)?.shape, scene.loaded(&given.to_body_id)?.shape);
    let deflection = scene.deflection(&given.to_body_id, None, GUIDING)?;
    let skin = scene.skin(&given.to_body_id, deflection)?;
    let points = Vec::from_iter(
        from.vertices()
            .iter()
            .map(|vertex| vertex.point())
            .chain(from.facets().flat_map(|mesh| mesh.points.iter().copied())),
    );
    if points.is_empty() {
        fail!("\"{}\" has no vertices.", given.from_body_id);
    }
    let stride = points.len().div_ceil(given.max_vertices.unwrap_or(2000));
    let feet = map_all(&Vec::from_iter((0..points.len()).step_by(stride)), |&index| {
        Some((index, skin.foot_within(points[index], f64::INFINITY)?))
    });
    let mut feet = Vec::from_iter(feet.into_iter().flatten());
    let (distances, mut warnings) = (Sorted::from_iter(feet.iter().map(|each| each.1.distance)), Vec::new());
    warnings.extend((stride > 1).then(|| format!("One vertex in {stride} was measured. Raise maxVertices for all.")));
    let mut listed = |feet: &[(usize, scan::skin::Foot)]| -> Result<Vec<Entry>> {
        let entry = |&(index, foot): &(usize, scan::skin::Foot)| {
            Ok(Entry {
                index,
                point: points[index].into(),
                distance: foot.distance,
                nearest_kind: kind_at(&to, foot.at.point),
            })
        };
        let (entries, paging) =
            described_page(feet.iter().collect(), None, Some(feet.len().min(5000)).filter(|&count| count > 0), entry)?;
        warnings
            .extend(paging.truncated.then(|| format!("Only {} of {} vertices are listed.", entries.len(), feet.len())));
        Ok(entries)
    };
    let vertices = given.include_all_vertices.filter(|&all| all).map(|_| listed(&feet)).transpose()?;
    sort_by_number(&mut feet, |each| -each.1.distance);
    let worst = listed(&feet[..feet.len().min(given.worst_n.unwrap_or(20))])?;
    Ok(VertexFit {
        from_body_id: given.from_body_id,
        to_body_id: given.to_body_id,
        vertex_count: points.len(),
        sampled_count: feet.len(),
        stride,
        mean: distances.mean(),
        rms: distances.rms(),
        max: distances.max(),
        p95: distances.quantile(0.95),
        worst,
        vertices,
        warnings,
    })
}
