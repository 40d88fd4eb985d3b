//! `mesh_thickness`, `mesh_curvature` and `detect_symmetry`.

use super::shown::{Charting, Coat, Showing, Shown};
use crate::failure::Result;
use crate::figures::Xyz;
use crate::inspect::scans::{GUIDING, MEASURING, Scale, histogram, positive, spread_of};
use crate::protocol::reply::Pictured;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::Scene;
use scan::inspect::curvature::Bend;
use scan::inspect::symmetry::{self, Mirror};
use scan::numbers::{Sorted, sort_by_number};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

const BINS: usize = 40;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new("mesh_thickness", Effect::Exports, mesh_thickness, "Samples a mesh's wall thickness with rays."),
        Tool::new(
            "mesh_curvature",
            Effect::Exports,
            mesh_curvature,
            "Measures and shows a mesh's curvature. Convex is positive.",
        ),
        Tool::new(
            "detect_symmetry",
            Effect::Reads,
            detect_symmetry,
            "Finds mirror planes, and axes of rotational symmetry with their orders.",
        ),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Spread {
    min: f64,
    p05: f64,
    median: f64,
    mean: f64,
    p95: f64,
    max: f64,
}

impl From<&Sorted> for Spread {
    fn from(all: &Sorted) -> Self {
        let [min, p05, median, p95, max] = [0.0, 0.05, 0.5, 0.95, 1.0].map(|share| all.quantile(share));
        Self { min, p05, median, mean: all.mean(), p95, max }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Probe {
    body_id: String,
    #[schemars(range(min = 1, max = 5_000_000))]
    max_samples: Option<usize>,
    deflection: Option<f64>,
    #[schemars(range(min = 0))]
    threshold_mm: Option<f64>,
    #[schemars(range(min = 0, max = 89))]
    cone_angle_degrees: Option<f64>,
    #[serde(flatten)]
    charting: Charting,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Thin {
    point: Xyz,
    thickness_mm: f64,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Below {
    threshold_mm: f64,
    count: usize,
    fraction: f64,
    worst: Vec<Thin>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Thickness {
    body_id: String,
    samples: usize,
    no_hit_samples: usize,
    thickness_mm: Spread,
    below_threshold: Option<Below>,
    #[serde(flatten)]
    shown: Shown,
}

fn mesh_thickness(scene: &mut Scene, given: Probe) -> Result<Pictured<Thickness>> {
    let skin = scene.facets(&given.body_id, given.deflection, MEASURING)?;
    let rays =
        skin.thicknesses(given.max_samples.unwrap_or(2000), given.cone_angle_degrees.unwrap_or(0.0).to_radians());
    let mut met = Vec::from_iter(rays.iter().filter_map(|&(point, far)| Some((point, far?))));
    sort_by_number(&mut met, |each| each.1);
    let (all, missed, mut shown) =
        (Sorted::from_iter(met.iter().map(|each| each.1)), rays.len() - met.len(), Shown::default());
    shown.warnings.extend(
        (5 * missed > rays.len())
            .then(|| format!("{missed} of {} rays met nothing: the mesh may be open.", rays.len())),
    );
    shown.chart(scene, given.charting, [&given.body_id, "thickness"], || {
        let limit = given.threshold_mm.map(|least| (vec![least], "Threshold"));
        histogram(format!("Thickness of {}", given.body_id), "mm", &all.histogram(spread_of(&all), BINS), limit)
    });
    let below = |threshold_mm: f64| {
        let count = met.partition_point(|each| each.1 < threshold_mm);
        let worst = met[..count.min(8)]
            .iter()
            .map(|&(point, thickness_mm)| Thin { point: point.into(), thickness_mm })
            .collect();
        Below { threshold_mm, count, fraction: count as f64 / met.len().max(1) as f64, worst }
    };
    let (below_threshold, body_id) = (given.threshold_mm.map(below), given.body_id);
    Ok(shown.with(|shown| Thickness {
        body_id,
        samples: rays.len(),
        no_hit_samples: missed,
        thickness_mm: (&all).into(),
        below_threshold,
        shown,
    }))
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Quantity {
    #[default]
    Mean,
    Gaussian,
    K1,
    MaxAbs,
}

impl Quantity {
    fn of(self, [first, second]: Bend) -> f64 {
        [(first + second) / 2.0, first * second, first, first.abs()][self as usize]
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Curve {
    body_id: String,
    deflection: Option<f64>,
    color_by: Option<Quantity>,
    #[schemars(range(max = 1))]
    clamp_percentile: Option<f64>,
    #[serde(flatten)]
    showing: Showing,
    #[serde(flatten)]
    charting: Charting,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Curvature {
    body_id: String,
    triangle_count: usize,
    vertex_count: usize,
    color_by: Quantity,
    clamp_percentile: f64,
    k1: Spread,
    k2: Spread,
    mean: Spread,
    gaussian: Spread,
    flat_fraction: f64,
    high_curvature_fraction: f64,
    #[serde(flatten)]
    shown: Shown,
}

fn mesh_curvature(scene: &mut Scene, given: Curve) -> Result<Pictured<Curvature>> {
    let (color_by, share) =
        (given.color_by.unwrap_or_default(), positive("clampPercentile", given.clamp_percentile)?.unwrap_or(0.95));
    let (skin, id) = (scene.facets(&given.body_id, given.deflection, GUIDING)?, given.body_id);
    let (found, flat, mut shown) = (skin.curvatures(), 0.1 / skin.size(), Shown::default());
    let sorted = |of: &dyn Fn(Bend) -> f64| Sorted::from_iter(found.of_vertices.iter().map(|&bend| of(bend)));
    let (values, sizes) = (sorted(&|bend| color_by.of(bend)), sorted(&|bend| color_by.of(bend).abs()));
    let (unit, least) = if color_by == Quantity::Gaussian { ("1/mm²", flat * flat) } else { ("1/mm", flat) };
    let scale = Scale { limit: sizes.quantile(share).max(least), bands: 21 };
    shown.paint(scene, &id, &skin, given.showing, || {
        let color =
            |corners: &[Bend; 3]| scale.color(Sorted::from_iter(corners.map(|bend| color_by.of(bend))).quantile(0.5));
        Coat { colors: found.of_corners.iter().map(color).collect(), legend: scale.legend(unit), ..Coat::default() }
    })?;
    shown.chart(scene, given.charting, [&id, "curvature_hist"], || {
        let title = format!("Curvature of {id}: {}", crate::fields::name_of(&color_by));
        histogram(title, unit, &values.histogram([-1.025, 1.025].map(|side| side * scale.limit), BINS + 1), None)
    });
    let fraction = |is: &dyn Fn(&&Bend) -> bool| {
        found.of_vertices.iter().filter(is).count() as f64 / found.of_vertices.len() as f64
    };
    Ok(shown.with(|shown| Curvature {
        body_id: id,
        triangle_count: skin.triangles.len(),
        vertex_count: found.of_vertices.len(),
        color_by,
        clamp_percentile: share,
        k1: (&sorted(&|bend| bend[0])).into(),
        k2: (&sorted(&|bend| bend[1])).into(),
        mean: (&sorted(&|bend| Quantity::Mean.of(bend))).into(),
        gaussian: (&sorted(&|bend| Quantity::Gaussian.of(bend))).into(),
        flat_fraction: fraction(&|bend| bend[0].abs() < flat),
        high_curvature_fraction: fraction(&|bend| color_by.of(**bend).abs() > scale.limit),
        shown,
    }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Reflect {
    body_id: String,
    #[schemars(range(min = 1, max = 100_000))]
    max_samples: Option<usize>,
    /// Default 0.5.
    #[schemars(range(min = 0))]
    tolerance_mm: Option<f64>,
    deflection: Option<f64>,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Misfit {
    rms_mm: f64,
    p95_mm: f64,
    max_mm: f64,
}

impl From<&Sorted> for Misfit {
    fn from(all: &Sorted) -> Self {
        Self { rms_mm: all.rms(), p95_mm: all.quantile(0.95), max_mm: all.max() }
    }
}

#[derive(Clone, Serialize, JsonSchema)]
struct Candidate {
    point: Xyz,
    normal: Xyz,
    #[serde(flatten)]
    misfit: Misfit,
    symmetric: bool,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct Axis {
    point: Xyz,
    direction: Xyz,
    order: Option<usize>,
    /// Whether any turn will do.
    continuous: bool,
    #[serde(flatten)]
    misfit: Misfit,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Symmetry {
    body_id: String,
    tolerance_mm: f64,
    samples: usize,
    candidates: Vec<Candidate>,
    best_plane: Option<Candidate>,
    rotation_axes: Vec<Axis>,
    warnings: Vec<String>,
}

fn detect_symmetry(scene: &mut Scene, given: Reflect) -> Result<Symmetry> {
    let skin = scene.facets(&given.body_id, given.deflection, MEASURING)?;
    let (samples, tolerance_mm) = (given.max_samples.unwrap_or(2000), given.tolerance_mm.unwrap_or(0.5));
    let (mirrors, axes) = skin.symmetries(samples, tolerance_mm);
    let candidate = |Mirror { point, normal, distances }: &Mirror| Candidate {
        point: (*point).into(),
        normal: (*normal).into(),
        misfit: distances.into(),
        symmetric: distances.quantile(0.95) <= tolerance_mm,
    };
    let axis = |found: &symmetry::Axis| Axis {
        point: found.point.into(),
        direction: found.direction.into(),
        order: found.order,
        continuous: found.order.is_none(),
        misfit: (&found.distances).into(),
    };
    let (candidates, is_round) = (
        Vec::from_iter(mirrors.iter().map(candidate)),
        (0..3).any(|k| skin.moments().is_round_about(k, symmetry::ROUND)),
    );
    Ok(Symmetry {
        body_id: given.body_id,
        tolerance_mm,
        samples,
        best_plane: candidates.iter().find(|each| each.symmetric).cloned(),
        candidates,
        rotation_axes: axes.iter().map(axis).collect(),
        warnings: Vec::from_iter(
            is_round.then(|| "Two principal axes spread alike, so the planes between them were searched too.".into()),
        ),
    })
}
