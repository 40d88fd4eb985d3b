//! `check_draft`, `check_overhang` and `check_machining`.

use crate::failure::Result;
use crate::figures::{Corners, Xyz};
use crate::inspect::manufacture::{self, Found, UP, is_short_bridge, roughly, style};
use crate::inspect::painting::{PLAIN, picture};
use crate::protocol::reply::Pictured;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::Scene;
use kernel_adapter::manufacture::{Fault, Finding, PartingLine, Report, Stance, Tiling};
use kernel_adapter::numeric::{InnerSpace, MetricSpace, unit};
use kernel_adapter::{Bounds, Shape, Vec3};
use render::{Aid, Paint};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const MOST_LISTED: usize = 30;
const MOST_LINES: usize = 10;
const MOST_POINTS: usize = 16;
const PARTING_COLOR: [f64; 4] = [0.1, 0.3, 0.9, 1.0];

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "check_draft",
            Effect::Reads,
            check_draft,
            "For a two-part mould: finds undercuts, too little draft and the parting line, and shows them.",
        ),
        Tool::new(
            "check_overhang",
            Effect::Reads,
            check_overhang,
            "For printing: finds overhangs, bridges and the best way up, and shows them.",
        ),
        Tool::new(
            "check_machining",
            Effect::Reads,
            check_machining,
            "For 3-axis milling: finds what no direction reaches, corners and gaps tighter than the tool, and deep holes, and shows them.",
        ),
    ]
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Checked {
    passes: bool,
    fault_count: usize,
    /// By kind.
    counts: BTreeMap<&'static str, usize>,
    /// The worst first.
    faults: Vec<Found>,
}

impl Checked {
    /// Each kind gets a share of the list.
    fn of(findings: &[&Finding], shape: &Shape) -> Self {
        let kinds = Vec::from_iter(findings.chunk_by(|a, b| a.fault == b.fault));
        let listed = kinds.iter().flat_map(|all| all.iter().take(MOST_LISTED / kinds.len()));
        Self {
            passes: findings.is_empty(),
            fault_count: findings.len(),
            counts: kinds.iter().map(|all| (style(all[0].fault).0, all.len())).collect(),
            faults: listed.map(|finding| Found::of(finding, shape)).collect(),
        }
    }
}

/// The body from the side of its worst fault, and from the other. A dot marks each fault that is too small to be seen.
fn shown(scene: &Scene, shape: &Shape, report: Report, parting: &[PartingLine]) -> Result<Vec<u8>> {
    let (size, slant) = (shape.bounding_box().diagonal(), Vec3::new(1.0, -1.0, 1.0));
    let out = report.findings.first().map_or(slant, |worst| worst.outward);
    let toward = [0, 1, 2].map(|axis| if out[axis].abs() > 0.3 { 1.5 * out[axis].signum() } else { slant[axis] });
    let dot =
        |finding: &Finding| Aid::Ball { center: finding.place, radius: 0.008 * size, color: style(finding.fault).2 };
    let mut small = Vec::<&Finding>::new();
    for finding in report.findings.iter().filter(|finding| finding.area < (0.02 * size).powi(2)) {
        let is_apart = |graver: &&Finding| graver.place.distance(finding.place) > 0.016 * size;
        small.extend((small.len() < MOST_LISTED && small.iter().all(is_apart)).then_some(finding));
    }
    let rod = |pair: &[Vec3]| Aid::Rod { ends: [pair[0], pair[1]], radius: 0.003 * size, color: PARTING_COLOR };
    let lines = parting.iter().flat_map(|line| line.points.windows(2)).map(rod);
    let aids = small.into_iter().map(dot).chain(lines).collect();
    let kinds = BTreeSet::from_iter(report.findings.iter().map(|finding| finding.fault));
    let mut legend = Vec::from_iter(kinds.into_iter().map(|fault| (style(fault).2, style(fault).1.to_string())));
    legend.extend((!parting.is_empty()).then(|| (PARTING_COLOR, "Parting line".into())));
    let colors = report.faults.iter().map(|fault| fault.map_or(PLAIN, |fault| style(fault).2)).collect();
    picture(scene, shape, Paint::new(report.mesh, colors), toward.into(), aids, legend)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Moulding {
    body_id: String,
    /// In which the mould opens. Default +Z.
    direction: Option<[f64; 3]>,
    /// In degrees. Default 1.
    #[schemars(range(min = 0, max = 45))]
    min_angle: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Parting {
    length: f64,
    closed: bool,
    /// Whether it lies in one plane square to the direction.
    flat: bool,
    bounds: Corners,
    points: Vec<Xyz>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Draft {
    #[serde(flatten)]
    checked: Checked,
    parting_line_count: usize,
    parting_lines: Vec<Parting>,
}

fn check_draft(scene: &mut Scene, given: Moulding) -> Result<Pictured<Draft>> {
    let (shape, pull) = (scene.loaded(&given.body_id)?.shape, Vec3::from(given.direction.unwrap_or(UP)));
    let tiling = Tiling::new(&shape)?;
    let report = tiling.check_draft(pull, given.min_angle.unwrap_or(manufacture::LEAST_DRAFT).to_radians())?;
    let (lines, near) = (tiling.parting_lines(pull)?, 5e-4 * shape.bounding_box().diagonal());
    let short = |point: Vec3| Xyz::from(point.map(|coordinate| crate::figures::to_decimals(coordinate, 4)));
    let parting = |PartingLine { points, length }: &PartingLine| Parting {
        length: roughly(*length),
        closed: points[0].distance(points[points.len() - 1]) < near,
        flat: points.iter().all(|point| (point - points[0]).dot(unit(pull)).abs() < near),
        bounds: Bounds::of(points.iter().map(|&point| short(point).vector())).into(),
        points: points.iter().step_by(points.len().div_ceil(MOST_POINTS)).copied().map(short).collect(),
    };
    let draft = Draft {
        checked: Checked::of(&Vec::from_iter(&report.findings), &shape),
        parting_line_count: lines.len(),
        parting_lines: lines.iter().take(MOST_LINES).map(parting).collect(),
    };
    Ok(Pictured(shown(scene, &shape, report, &lines)?, draft))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Printing {
    body_id: String,
    /// Default +Z. The bed is at the body's lowest point.
    up: Option<[f64; 3]>,
    /// In degrees from upright. Default 45.
    #[schemars(range(min = 0, max = 89))]
    max_angle: Option<f64>,
    /// A longer bridge is a fault. Default 10 mm.
    #[schemars(range(min = 0))]
    max_bridge: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Standing {
    up: Xyz,
    overhang_area: f64,
    bed_area: f64,
    height: f64,
}

impl From<Stance> for Standing {
    fn from(Stance { up, overhang, foot, height }: Stance) -> Self {
        Self { up: up.into(), overhang_area: roughly(overhang), bed_area: roughly(foot), height: roughly(height) }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Overhangs {
    #[serde(flatten)]
    checked: Checked,
    #[serde(flatten)]
    standing: Standing,
    /// Those that are short enough.
    bridges: Vec<Found>,
    best: Standing,
}

fn check_overhang(scene: &mut Scene, given: Printing) -> Result<Pictured<Overhangs>> {
    let (shape, most) = (scene.loaded(&given.body_id)?.shape, given.max_angle.unwrap_or(manufacture::MOST_OVERHANG));
    let (tiling, longest) = (Tiling::new(&shape)?, given.max_bridge.unwrap_or(manufacture::LONGEST_BRIDGE));
    let (report, mut stance) = tiling.check_overhang(given.up.unwrap_or(UP).into(), most.to_radians())?;
    let (bridges, faults): (Vec<_>, Vec<_>) = report.findings.iter().partition(|each| is_short_bridge(each, longest));
    stance.overhang += faults.iter().filter(|each| each.fault == Fault::Bridge).map(|each| each.area).sum::<f64>();
    let overhangs = Overhangs {
        checked: Checked::of(&faults, &shape),
        standing: stance.into(),
        bridges: Checked::of(&bridges, &shape).faults,
        best: tiling.best_stance(most.to_radians(), longest).into(),
    };
    Ok(Pictured(shown(scene, &shape, report, &[])?, overhangs))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Milling {
    body_id: String,
    /// Of the smallest end mill.
    tool_diameter: f64,
    /// From the part to the spindle, one for each setup. Default: the six axes. Holes along them are drilled.
    #[schemars(length(min = 1, max = 32))]
    directions: Option<Vec<[f64; 3]>>,
    /// The most diameters that a hole may be deep. Default 10.
    #[schemars(range(min = 0))]
    max_depth_ratio: Option<f64>,
}

fn check_machining(scene: &mut Scene, given: Milling) -> Result<Pictured<Checked>> {
    let shape = scene.loaded(&given.body_id)?.shape;
    let (tiling, directions) = (Tiling::new(&shape)?, given.directions.as_deref());
    let report = manufacture::machining(&tiling, given.tool_diameter, directions, given.max_depth_ratio)?;
    let checked = Checked::of(&Vec::from_iter(&report.findings), &shape);
    Ok(Pictured(shown(scene, &shape, report, &[])?, checked))
}
