//! The checks for manufacture, as tools and requirements ask for them.

use crate::failure::Result;
use crate::figures::{FEW_DIGITS, Xyz, rounded};
use crate::naming::names::Names;
use kernel_adapter::manufacture::{Fault, Finding, Report, Tiling};
use kernel_adapter::{Entity, Shape, Vec3};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

pub const UP: [f64; 3] = [0.0, 0.0, 1.0];
/// In degrees.
pub const LEAST_DRAFT: f64 = 1.0;
pub const MOST_OVERHANG: f64 = 45.0;
/// In mm.
pub const LONGEST_BRIDGE: f64 = 10.0;
/// In diameters.
pub const DEEPEST_HOLE: f64 = 10.0;
/// Areas and the sizes of tools come from tiles, and are good to about this many digits.
const ROUGH_DIGITS: usize = 4;
const MOST_NAMES: usize = 8;

/// From the six sides, unless the directions are given.
pub fn machining(
    tiling: &Tiling,
    diameter: f64,
    directions: Option<&[[f64; 3]]>,
    deepest: Option<f64>,
) -> Result<Report> {
    let sides = [Vec3::unit_z(), Vec3::unit_y(), Vec3::unit_x()].into_iter().flat_map(|axis| [axis, -axis]);
    let directions = directions.map_or(sides.collect(), |given| Vec::from_iter(given.iter().map(|&way| way.into())));
    Ok(tiling.check_machining(diameter, &directions, deepest.unwrap_or(DEEPEST_HOLE))?)
}

/// Whether it is a bridge that a printer can span.
pub fn is_short_bridge(finding: &Finding, longest: f64) -> bool {
    finding.fault == Fault::Bridge && finding.amount <= Some(longest * (1.0 + crate::figures::SAME_MEASURE))
}

/// Its word in answers, its words in a picture's legend, and its colour there.
pub fn style(fault: Fault) -> (&'static str, &'static str, [f64; 4]) {
    let [red, yellow, blue, violet] =
        [[0.9, 0.12, 0.1, 1.0], [1.0, 0.8, 0.1, 1.0], [0.15, 0.5, 0.95, 1.0], [0.7, 0.25, 0.85, 1.0]];
    match fault {
        Fault::Undercut => ("undercut", "Undercut", red),
        Fault::LowDraft => ("lowDraft", "Too little draft", yellow),
        Fault::Overhang => ("overhang", "Overhang", red),
        Fault::Bridge => ("bridge", "Bridge", blue),
        Fault::Unreachable => ("unreachable", "Out of reach", red),
        Fault::TightCorner => ("tightCorner", "Tight corner", yellow),
        Fault::Narrow => ("narrow", "Too narrow", violet),
        Fault::DeepHole => ("deepHole", "Deep hole", blue),
    }
}

pub fn roughly(amount: f64) -> f64 {
    rounded(amount, ROUGH_DIGITS)
}

/// A finding, as an answer has it.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Found {
    kind: &'static str,
    faces: Vec<String>,
    face_indices: Vec<usize>,
    place: Xyz,
    area: Option<f64>,
    angle_deg: Option<f64>,
    span: Option<f64>,
    radius: Option<f64>,
    largest_tool: Option<f64>,
    depth_ratio: Option<f64>,
}

impl Found {
    pub fn of(finding: &Finding, shape: &Shape) -> Self {
        let (names, faces) = (Names::of(shape), Vec::from_iter(finding.faces.iter().copied().take(MOST_NAMES)));
        let amount = |of: &[Fault]| finding.amount.filter(|_| of.contains(&finding.fault));
        let short = |amount: f64| rounded(amount, FEW_DIGITS);
        Self {
            kind: style(finding.fault).0,
            faces: faces.iter().map(|&face| names.name(Entity::Face, face)).collect(),
            face_indices: faces,
            place: finding.place.map(|coordinate| crate::figures::to_decimals(coordinate, 4)).into(),
            area: (finding.area > 0.0).then(|| roughly(finding.area)),
            angle_deg: amount(&[Fault::LowDraft, Fault::Overhang]).map(|angle| roughly(angle.to_degrees())),
            span: amount(&[Fault::Bridge]).map(roughly),
            radius: amount(&[Fault::TightCorner]).map(short),
            largest_tool: amount(&[Fault::Narrow]).map(|diameter| rounded(diameter, 3)),
            depth_ratio: amount(&[Fault::DeepHole]).map(short),
        }
    }

    /// Such as `undercut on clip/-z at [1, 2, 3]`.
    pub fn phrase(&self) -> String {
        let on = self.faces.first().map(|face| format!(" on {face}")).unwrap_or_default();
        format!("{}{on} at {:?}", self.kind, self.place.0)
    }
}
