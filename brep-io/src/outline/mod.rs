//! The closed outlines of a flat drawing, as an area of the XY plane.

mod dxf;
mod svg;

pub use dxf::read_dxf;
pub use svg::read_svg;

use crate::{ReadError, Result};
use kernel_adapter::geometry::{Curve, Path};
use kernel_adapter::numeric::search::BoxIndex;
use kernel_adapter::numeric::tolerance::{LARGEST, SMALLEST};
use kernel_adapter::numeric::*;
use kernel_adapter::{Figure, Region, Wire};
use std::collections::BTreeSet;

/// In mm: ends this close are joined.
const GAP: f64 = 0.01;
/// Loose ends that are within this share of the drawing's size of each other were meant to meet.
const MEANT_TO_MEET: f64 = 0.01;
/// With its blocks or groups spelt out, a drawing has no more items than this, and they nest no deeper than that.
const MOST_ITEMS: usize = 200_000;
const DEEPEST: usize = 100;

/// What a drawing's outlines enclose.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outline {
    /// An outline inside another is a hole, and one inside a hole is an island.
    pub region: Region,
    /// What was left out or assumed.
    pub warnings: Vec<String>,
}

/// A map of the plane: what becomes of X, of Y and of the origin.
#[derive(Clone, Copy)]
struct Affine([Vec2; 3]);

impl Affine {
    fn new(scale: [f64; 2], angle: f64, shift: Vec2) -> Self {
        let (sin, cos) = angle.sin_cos();
        Self([Vec2::new(cos, sin) * scale[0], Vec2::new(-sin, cos) * scale[1], shift])
    }

    fn scaling(x: f64, y: f64) -> Self {
        Self::new([x, y], 0.0, Vec2::zero())
    }

    fn shift(by: Vec2) -> Self {
        Self::new([1.0; 2], 0.0, by)
    }

    fn point(&self, point: Vec2) -> Vec2 {
        self.0[0] * point.x + self.0[1] * point.y + self.0[2]
    }

    /// First `inner`, and then this.
    fn after(&self, Self([x, y, origin]): Self) -> Self {
        Self([self.0[0] * x.x + self.0[1] * x.y, self.0[0] * y.x + self.0[1] * y.y, self.point(origin)])
    }
}

/// The curves that have been read so far, in mm.
#[derive(Default)]
struct Sketch {
    curves: Vec<Wire>,
    items: usize,
    warnings: BTreeSet<String>,
    /// The names of the layers, and the line that is being read.
    layers: BTreeSet<String>,
    line: usize,
}

impl Sketch {
    fn error(&self, message: impl Into<String>) -> ReadError {
        ReadError::new(self.line, message)
    }

    /// Counts an item, which is so deep in others.
    fn enter(&mut self, depth: usize) -> Result<()> {
        self.items += 1;
        match (self.items > MOST_ITEMS, depth > DEEPEST) {
            (true, _) => Err(self.error(format!("it has more than {MOST_ITEMS} items"))),
            (_, true) => Err(self.error(format!("its parts nest more than {DEEPEST} deep, or one holds itself"))),
            _ => Ok(()),
        }
    }

    fn add(&mut self, path: &Path, by: &Affine) -> Result<()> {
        let map = |point: Vec3| by.point(point.truncate()).extend(0.0);
        let points = Vec::from_iter(steps(path.range(), 8).map(|t| map(path.curve().point(t))));
        if !points.iter().all(|point| point.magnitude() <= LARGEST) {
            return Err(self.error(format!("a curve is more than {LARGEST} mm from the origin, or has no size")));
        } else if by.0[0].perp_dot(by.0[1]) != 0.0 && Bounds::of(points).diagonal() > SMALLEST {
            let path = path.mapped(map).ok_or_else(|| self.error("a curve cannot be placed"))?;
            self.curves.push(Wire::of([path]));
        }
        self.enter(0)
    }

    fn line(&mut self, [from, to]: [Vec2; 2], by: &Affine) -> Result<()> {
        if from == to { Ok(()) } else { self.add(&Path::between(from.extend(0.0), to.extend(0.0)), by) }
    }

    /// A part of the unit circle, from an angle on through another.
    fn arc(&mut self, from: f64, sweep: f64, by: &Affine) -> Result<()> {
        let (circle, from) = (
            Curve::Circle { frame: Frame::with_x(Vec3::zero(), Vec3::unit_z(), Vec3::unit_x()), radius: 1.0 },
            from + sweep.min(0.0),
        );
        self.add(&Path::new(circle, [from.rem_euclid(TAU), from.rem_euclid(TAU) + sweep.abs()]), by)
    }

    /// A straight line that stands alone, such as a centre line, is left out. Any other open curve is an outline with a gap.
    fn outline(mut self, layer: Option<&str>) -> Result<Outline> {
        let layers = Vec::from_iter(self.layers.iter().take(30).map(|name| format!("{name:?}"))).join(", ");
        let advice = if self.layers.len() > usize::from(layer.is_none()) {
            format!(". Its layers are {layers}")
        } else {
            String::new()
        };
        let refuse = |message: String| ReadError::new(0, message + &advice);
        let wires = Wire::chained(&self.curves, GAP).map_err(|error| refuse(error.to_string()))?;
        let size = Bounds::around(wires.iter().map(Wire::bounds)).diagonal();
        let (closed, open): (Vec<Wire>, Vec<Wire>) = wires.into_iter().partition(Wire::is_closed);
        let ends = Vec::from_iter(open.iter().flat_map(Wire::ends));
        let index = BoxIndex::new(ends.iter().map(|&end| Bounds::ball(end, MEANT_TO_MEET * size / 2.0)));
        let near = index.pairs().find(|&(a, b)| a / 2 != b / 2).map(|(a, _)| a);
        if let Some(end) =
            open.iter().position(|wire| !matches!(wire.figure(), Ok(Figure::Line(_)))).map(|at| 2 * at).or(near)
        {
            let gap = (0..ends.len())
                .filter(|&other| other != end)
                .map(|other| ends[other].distance(ends[end]))
                .fold(f64::INFINITY, f64::min);
            let Vec3 { x, y, .. } = ends[end];
            return Err(refuse(format!(
                "an outline is open at ({x:.4}, {y:.4}) mm: the nearest loose end is {gap:.4} away, and gaps up to {GAP} are closed"
            )));
        } else if closed.is_empty() {
            return Err(refuse(format!(
                "it has no closed outline{}",
                layer.map(|layer| format!(" on the layer {layer:?}")).unwrap_or_default()
            )));
        }
        self.warnings.extend(
            (!open.is_empty()).then(|| format!("{} lines that are part of no outline were left out.", open.len())),
        );
        let region = Region::enclosed(&closed).map_err(|error| refuse(error.to_string()))?;
        Ok(Outline { region, warnings: self.warnings.into_iter().collect() })
    }
}
