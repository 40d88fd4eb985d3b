//! `detect_mesh_features` and `fit_edge_chain`.

use super::shown::{Coat, Showing, Shown};
use crate::failure::{Result, fail};
use crate::figures::{Corners, SAME_PLACE, Xyz};
use crate::inspect::painting::PLAIN;
use crate::inspect::scans::{GUIDING, distinct_color, positive};
use crate::paging::{Paging, described_page};
use crate::protocol::reply::Pictured;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::Scene;
use kernel_adapter::numeric::{MetricSpace, unit};
use kernel_adapter::{Bounds, Vec3};
use render::Aid;
use scan::inspect::chain::{Segment, segments};
use scan::inspect::creases::Crease;
use scan::numbers::{Sorted, most, rms};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::BTreeMap;

/// The most pieces of creases that a picture shows.
const MOST_RODS: usize = 10_000;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "detect_mesh_features",
            Effect::Exports,
            detect_mesh_features,
            "Chains a mesh's sharp edges into rings and paths, and shows them.",
        ),
        Tool::new("fit_edge_chain", Effect::Reads, fit_edge_chain, "Splits a chain of points into lines and arcs."),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Detect {
    body_id: String,
    /// Default 30.
    #[schemars(range(max = 180))]
    min_angle_degrees: Option<f64>,
    #[schemars(range(min = 1))]
    max_rings: Option<usize>,
    deflection: Option<f64>,
    include_points: Option<bool>,
    /// The first ring to list.
    offset: Option<usize>,
    #[schemars(range(min = 1))]
    limit: Option<usize>,
    #[serde(flatten)]
    showing: Showing,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Ring {
    id: String,
    closed: bool,
    length_mm: f64,
    bbox: Corners,
    mean_fold_angle_degrees: f64,
    max_fold_angle_degrees: f64,
    edge_count: usize,
    containing_zones: Option<Vec<String>>,
    points: Option<Vec<Xyz>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Rings {
    body_id: String,
    ring_count: usize,
    unchained_crease_edge_count: usize,
    rings: Vec<Ring>,
    #[serde(flatten)]
    paging: Paging,
    #[serde(flatten)]
    shown: Shown,
}

fn detect_mesh_features(scene: &mut Scene, given: Detect) -> Result<Pictured<Rings>> {
    let (skin, id) = (scene.facets(&given.body_id, given.deflection, GUIDING)?, given.body_id);
    let mut creases = skin.creases(positive("minAngleDegrees", given.min_angle_degrees)?.unwrap_or(30.0).to_radians());
    let left_out = creases.split_off(creases.len().min(given.max_rings.unwrap_or(usize::MAX)));
    let zones = Vec::from_iter(scene.zones()?.into_iter().filter(|zone| zone.body_id == id && zone.is_of(&skin)));
    let (owners, mut shown) =
        (skin.owners(&Vec::from_iter(zones.iter().map(|zone| &zone.triangle_indices))), Shown::default());
    shown.warnings.extend(
        (!left_out.is_empty()).then(|| format!("{} shorter rings are left out. Raise maxRings.", left_out.len())),
    );
    shown.paint(scene, &id, &skin, given.showing, || {
        let sides = creases.iter().enumerate().flat_map(|(at, own)| {
            (0..own.folds.len()).map(move |k| (at, [k, (k + 1) % own.points.len()].map(|k| own.points[k])))
        });
        let aids = sides
            .take(MOST_RODS)
            .map(|(at, ends)| Aid::Rod { ends, radius: 0.003 * skin.size(), color: distinct_color(at) })
            .collect();
        Coat {
            colors: vec![PLAIN; skin.triangles.len()],
            legend: (0..creases.len().min(8)).map(|at| (distinct_color(at), format!("#{at}"))).collect(),
            aids,
        }
    })?;
    let touched = |crease: &Crease| {
        let mut counts = BTreeMap::<usize, usize>::new();
        crease
            .folds
            .iter()
            .flat_map(|fold| fold.1)
            .for_each(|triangle| *counts.entry(owners[triangle as usize] as usize).or_default() += 1);
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|each| std::cmp::Reverse(each.1));
        counts.into_iter().filter_map(|each| Some(zones.get(each.0)?.zone_id.clone())).collect()
    };
    let (rings, paging) = described_page(
        creases.iter().enumerate().collect(),
        given.offset,
        given.limit,
        |(at, crease): (usize, &Crease)| {
            let folds = Sorted::from_iter(crease.folds.iter().map(|fold| fold.0.to_degrees()));
            Ok(Ring {
                id: format!("ring:{id}#{at}"),
                closed: crease.is_closed,
                length_mm: crease.length,
                bbox: Bounds::of(crease.points.iter().copied()).into(),
                mean_fold_angle_degrees: folds.mean(),
                max_fold_angle_degrees: folds.max(),
                edge_count: crease.folds.len(),
                containing_zones: (!zones.is_empty()).then(|| touched(crease)),
                points: given
                    .include_points
                    .filter(|&wanted| wanted)
                    .map(|_| crease.points.iter().copied().map(Xyz::from).collect()),
            })
        },
    )?;
    let unchained_crease_edge_count = left_out.iter().map(|crease| crease.folds.len()).sum();
    Ok(shown.with(|shown| Rings {
        body_id: id,
        ring_count: creases.len(),
        unchained_crease_edge_count,
        rings,
        paging,
        shown,
    }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Chain {
    #[schemars(length(min = 2, max = 2000))]
    points: Vec<[f64; 3]>,
    /// A segment may then run on over the last point.
    closed: Option<bool>,
    tolerance_mm: Option<f64>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Piece {
    kind: &'static str,
    start_index: usize,
    end_index: usize,
    point_count: usize,
    start_point: Xyz,
    end_point: Xyz,
    max_residual_mm: f64,
    rms_residual_mm: f64,
    direction: Option<Xyz>,
    center: Option<Xyz>,
    radius: Option<f64>,
    axis: Option<Xyz>,
    start_angle: Option<f64>,
    end_angle: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Pieces {
    point_count: usize,
    closed: bool,
    tolerance_mm: f64,
    segment_count: usize,
    segments: Vec<Piece>,
    warnings: Vec<String>,
}

fn fit_edge_chain(_: &mut Scene, given: Chain) -> Result<Pieces> {
    if given
        .points
        .as_flattened()
        .iter()
        .any(|coordinate| coordinate.abs() > kernel_adapter::numeric::tolerance::LARGEST)
    {
        fail!("The points must be within ±10,000,000.");
    }
    let mut points = Vec::from_iter(given.points.iter().map(|&point| Vec3::from(point)));
    let (size, closed, first) = (Bounds::of(points.iter().copied()).diagonal(), given.closed == Some(true), points[0]);
    if size <= SAME_PLACE {
        fail!("The points are all in one place.");
    }
    let tolerance_mm = positive("toleranceMm", given.tolerance_mm)?.unwrap_or(GUIDING * size);
    points.pop_if(|last| closed && last.distance(first) <= SAME_PLACE);
    let piece = |Segment { ends, arc, residuals }: Segment| {
        let [start_index, end_index] = ends.map(|end| end % points.len());
        Piece {
            kind: arc.map_or("line", |_| "arc"),
            start_index,
            end_index,
            point_count: residuals.len(),
            start_point: points[start_index].into(),
            end_point: points[end_index].into(),
            max_residual_mm: most(residuals.iter().copied()),
            rms_residual_mm: rms(residuals),
            direction: arc.is_none().then(|| unit(points[end_index] - points[start_index]).into()),
            center: arc.map(|arc| arc.frame.origin.into()),
            radius: arc.map(|arc| arc.radius),
            axis: arc.map(|arc| arc.frame.z.into()),
            start_angle: arc.map(|_| 0.0),
            end_angle: arc.map(|arc| arc.turn),
        }
    };
    let segments = Vec::from_iter(segments(&points, closed, tolerance_mm).into_iter().map(piece));
    Ok(Pieces {
        point_count: given.points.len(),
        closed,
        tolerance_mm,
        segment_count: segments.len(),
        segments,
        warnings: Vec::new(),
    })
}
