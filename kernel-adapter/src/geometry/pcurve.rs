//! Pcurves: an edge's curve in the parameter plane of a face.
//!
//! A pcurve has the parameter of its edge, so that `surface(pcurve(t))` is `curve(t)` within the edge's tolerance. On a plane
//! it is the edge's own curve in other coordinates, and round or along an axis it is a line. Elsewhere it is projected: a guide of
//! points is walked outward from the middle of the edge, so that no period is skipped, and a line or a spline is fitted to
//! projections that start from there.
//!
//! Its nodes are where u or v turns back. Between two nodes it crosses any parameter line once at most, so that a crossing
//! is one bracketed root.

use super::fit::fit;
use super::{Curve, Form, Path, Surface};
use crate::numeric::quadrature::gauss;
use crate::numeric::roots::{least_squares, root};
use crate::numeric::tolerance::{DAMPING, FIT, FREEFORM_FIT, LAST_BITS, LINEAR, noise};
use crate::numeric::*;
use smallvec::SmallVec;
use std::cell::Cell;
use std::sync::{Arc, OnceLock};

/// A direction this close to a parameter line, as a share of its length, is on it.
const ALONG_AXIS: f64 = 1e-13;
/// The share of a path by which it is followed away from a pole, once and twice, to find the limit there.
const POLE_STEP: f64 = 1e-4;

/// A curve in a parameter plane, with the parameter of its edge.
#[derive(Clone, Debug)]
pub struct Pcurve(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    curve: Curve,
    nodes: SmallVec<[(f64, Vec2); 2]>,
    bulge: OnceLock<f64>,
    gap: OnceLock<Arc<Gap>>,
}

/// What [`Pcurve::gap`] found for a surface and a path. An edge's tolerance is set by it, and the gate asks again.
#[derive(Debug)]
struct Gap {
    surface: Surface,
    path: Path,
    widest: (f64, Vec3),
}

impl Pcurve {
    pub fn new(curve: Curve, range: Range) -> Self {
        let parameters = [range[0]].into_iter().chain(curve.turning_points(range, 2)).chain([range[1]]);
        let nodes = parameters.map(|t| (t, curve.point(t).truncate())).collect();
        Self(Arc::new(Inner { curve, nodes, bulge: OnceLock::new(), gap: OnceLock::new() }))
    }

    /// The straight pcurve that goes from `start` to `end` over `range`.
    pub fn straight(start: Vec2, end: Vec2, range: Range) -> Self {
        let direction = ((end - start) / (range[1] - range[0]).max(f64::MIN_POSITIVE)).extend(0.0);
        // Along a parameter line the other parameter is exactly constant, which spares later work.
        let direction = direction.map(|c| if c.abs() < ALONG_AXIS * direction.magnitude() { 0.0 } else { c });
        Self::new(Curve::Line { origin: start.extend(0.0) - direction * range[0], direction }, range)
    }

    /// The pcurve of a path that lies on `surface` within `gap`, and whose vertices have the tolerance `reach`.
    pub fn project(surface: &Surface, path: &Path, gap: f64, reach: f64) -> Option<Self> {
        if let Surface::Plane(frame) = surface {
            return Some(Self::new(path.curve().flattened(frame), path.range()));
        }
        if let Some(way) = parameter_way(surface, path, reach) {
            let (middle, [from, to]) = (surface.parameters(path.along(0.5).0, None), path.range());
            let half = way * ((to - from) / 2.0);
            return Some(Self::straight(middle - half, middle + half, [from, to]));
        }
        let projector = Projector { surface, path, gap: reach };
        let guide = projector.guide();
        let function = |t: f64| {
            let after = guide.partition_point(|node| node.0 < t).clamp(1, guide.len() - 1);
            let (a, b) = (guide[after - 1], guide[after]);
            projector.parameters(t, Some(a.1 + (b.1 - a.1) * ((t - a.0) / (b.0 - a.0))))
        };
        let breaks = if path.curve().is_analytic() { path.range().to_vec() } else { path.curve().breaks(path.range()) };
        let tolerance = if surface.is_analytic() { 2.0 * FIT } else { FREEFORM_FIT };
        // A path that is not on the surface projects to a tangle, which would take minutes to search for crossings.
        let is_plain = |pcurve: &Self| pcurve.nodes().len() <= 1000 + 20 * breaks.len();
        Self::follow(surface, &breaks, tolerance.max(gap / 50.0), function).filter(is_plain)
    }

    /// A pcurve whose points on `surface` are within `tolerance` of those of `function`.
    pub fn follow(
        surface: &Surface,
        breaks: &[f64],
        tolerance: f64,
        function: impl Fn(f64) -> Vec2 + Sync,
    ) -> Option<Self> {
        let range = [*breaks.first()?, *breaks.last()?];
        let excess = |a: Vec2, b: Vec2| {
            let [point, du, dv] = surface.at(b);
            (du * (a.x - b.x) + dv * (a.y - b.y)).magnitude() / (tolerance + 50.0 * noise(point))
        };
        let straight = Self::straight(function(range[0]), function(range[1]), range);
        let knots = breaks[1..breaks.len() - 1].iter().copied();
        let mut checks = [0.13, 0.41, 0.5, 0.77, 0.95].map(|s| lerp(range, s)).into_iter().chain(knots);
        if checks.all(|t| excess(straight.at(t).0, function(t)) <= 1.0) {
            return Some(straight);
        }
        let curve = fit(breaks, |t| Some(function(t).extend(0.0)), |a, b| excess(a.truncate(), b.truncate()))?;
        Some(Self::new(curve, range))
    }

    pub fn curve(&self) -> &Curve {
        &self.0.curve
    }

    /// The ends, and the points between which neither u nor v turns back.
    pub fn nodes(&self) -> &[(f64, Vec2)] {
        &self.0.nodes
    }

    pub fn range(&self) -> Range {
        [self.nodes()[0].0, self.nodes()[self.nodes().len() - 1].0]
    }

    pub fn ends(&self) -> [Vec2; 2] {
        [self.nodes()[0].1, self.nodes()[self.nodes().len() - 1].1]
    }

    pub fn rect(&self) -> Rect {
        Rect::of(self.nodes().iter().map(|node| node.1))
    }

    /// Whether it runs along u.
    pub(super) fn is_level(&self) -> bool {
        matches!(self.curve(), Curve::Line { direction, .. } if direction.y == 0.0)
    }

    /// The point at `t` and the derivative there.
    pub fn at(&self, t: f64) -> (Vec2, Vec2) {
        let (point, slope) = self.curve().at(t);
        (point.truncate(), slope.truncate())
    }

    /// The point a share of the way along.
    pub fn along(&self, share: f64) -> Vec2 {
        self.at(lerp(self.range(), share)).0
    }

    /// Its point at `t`, and the step from there that goes `length` to its left on `surface`.
    pub(crate) fn sidestep(&self, surface: &Surface, t: f64, length: f64) -> (Vec2, Vec2) {
        let (uv, way) = self.at(t);
        let [_, du, dv] = surface.at(uv);
        (uv, least_squares(du, dv, unit(du.cross(dv).cross(du * way.x + dv * way.y)) * length, DAMPING))
    }

    /// The same curve over another range.
    pub fn part(&self, range: Range) -> Self {
        if range == self.range() { self.clone() } else { Self::new(self.curve().clone(), range) }
    }

    /// The same, with little more of a long spline than it uses.
    pub(crate) fn shortened(&self, range: Range) -> Self {
        self.curve().shortened(range).map_or_else(|| self.part(range), |curve| Self::new(curve, range))
    }

    pub fn shifted(&self, by: Vec2) -> Self {
        if by.is_zero() {
            return self.clone();
        }
        let curve = self.curve().transformed(&Transform::shift(by.extend(0.0)));
        let nodes = self.nodes().iter().map(|&(t, uv)| (t, uv + by)).collect();
        let is_same_place = |gap: &&Arc<Gap>| gap.surface.nearest_turn(by, Vec2::zero()).magnitude() < LAST_BITS;
        let gap = self.0.gap.get().filter(is_same_place).cloned().map_or_else(OnceLock::new, OnceLock::from);
        Self(Arc::new(Inner { curve, nodes, bulge: self.0.bulge.clone(), gap }))
    }

    /// The area between it and its chord: positive if it passes to the right of that.
    pub(super) fn bulge(&self) -> f64 {
        let ([from, to], start) = (self.range(), self.ends()[0]);
        match self.curve() {
            Curve::Line { .. } => 0.0,
            Curve::Circle { frame, radius: a @ b } | Curve::Ellipse { frame, major: a, minor: b } => {
                frame.x.cross(frame.y).z * a * b * ((to - from) - (to - from).sin()) / 2.0
            }
            curve => *self.0.bulge.get_or_init(|| {
                let breaks = curve.breaks([from, to]);
                let swept = |(t, weight): (f64, f64)| {
                    let (uv, slope) = self.at(t);
                    (uv - start).perp_dot(slope) * weight / 2.0
                };
                breaks.windows(2).flat_map(|pair| gauss(pair[0], pair[1], 7)).map(swept).sum()
            }),
        }
    }

    /// The parameter between two neighbouring nodes at which coordinate `axis` is `value`.
    pub fn solve(&self, a: (f64, Vec2), b: (f64, Vec2), axis: usize, value: f64) -> f64 {
        let (from, to) = (a.1[axis] - value, b.1[axis] - value);
        match self.curve() {
            Curve::Line { .. } if from * to < 0.0 => a.0 + (b.0 - a.0) * (from / (from - to)),
            Curve::Circle { frame, radius: major @ minor } | Curve::Ellipse { frame, major, minor }
                if from * to < 0.0 =>
            {
                // The coordinate is x cos t + y sin t from the centre's.
                let (x, y, off) = (major * frame.x[axis], minor * frame.y[axis], value - frame.origin[axis]);
                let across = (x * x + y * y - off * off).max(0.0).sqrt() * sign((to < from) == (a.0 < b.0));
                let angle = (y * off + x * across).atan2(x * off - y * across);
                nearest_turn(angle, (a.0 + b.0) / 2.0, TAU).clamp(a.0.min(b.0), a.0.max(b.0))
            }
            _ => root(|t| self.at(t).0[axis] - value, (a.0, from), (b.0, to)),
        }
    }

    /// Its ends, and the parameters at which it is not smooth or crosses a break of the surface.
    pub(crate) fn breaks_on(&self, surface: &Surface) -> Vec<f64> {
        let mut breaks = self.curve().breaks(self.range());
        for pair in self.nodes().windows(2) {
            for axis in 0..2 {
                let (a, b) = (pair[0].1[axis], pair[1].1[axis]);
                let lines = surface.breaks(axis, [a.min(b), a.max(b)]);
                breaks.extend(lines[1..lines.len() - 1].iter().map(|&line| self.solve(pair[0], pair[1], axis, line)));
            }
        }
        breaks.sort_by(f64::total_cmp);
        breaks
    }

    /// The widest distance found between `path` and this pcurve's image on `surface`, and where.
    pub fn gap(&self, surface: &Surface, path: &Path) -> (f64, Vec3) {
        if let Some(known) = self.0.gap.get().filter(|known| known.path.is(path) && known.surface == *surface) {
            return known.widest;
        }
        let widest = self.measure_gap(surface, path);
        if !(surface.is_analytic() && path.curve().is_analytic() && self.curve().is_analytic()) {
            _ = self.0.gap.set(Arc::new(Gap { surface: surface.clone(), path: path.clone(), widest }));
        }
        widest
    }

    fn measure_gap(&self, surface: &Surface, path: &Path) -> (f64, Vec3) {
        let widest = Cell::new((0.0, Vec3::zero()));
        let look = |t: f64| {
            let point = path.curve().point(t);
            let gap = point.distance(surface.point(self.curve().point(t).truncate()));
            if gap > widest.get().0 || gap.is_nan() {
                widest.set((gap, point));
            }
        };
        if path.curve().is_line() && surface.is_plane() {
            path.range().into_iter().for_each(look);
        } else if surface.is_analytic() && path.curve().is_analytic() && self.curve().is_analytic() {
            [0.0, 0.29, 0.61, 1.0].into_iter().for_each(|s| look(lerp(path.range(), s)));
        } else {
            let breaks = [self.curve(), path.curve()].map(|curve| curve.breaks(path.range()));
            let breaks = &breaks[usize::from(breaks[1].len() > breaks[0].len())];
            let count = (24 / (breaks.len() - 1)).max(3);
            breaks.windows(2).flat_map(|pair| steps([pair[0], pair[1]], count).skip(1)).for_each(look);
            look(path.range()[0]);
            // An offset is less smooth than its basis, and may have a crease at each knot.
            if matches!(surface, Surface::Freeform(freeform) if matches!(freeform.form(), Form::Offset { .. })) {
                self.breaks_on(surface).into_iter().for_each(look);
            }
            // Another program's curve swings about its surface several times in each piece, so even steps may miss the peaks.
            if widest.get().0 > LINEAR / 2.0 {
                let scattered = (1..40).map(|i| lerp(path.range(), (f64::from(i) * 0.618_033_988_7).fract()));
                steps(path.range(), 22).chain(scattered).for_each(look);
            }
        }
        widest.get()
    }
}

/// How the parameters change along a path that is a circle about the axis of a round surface, or a line along a cylinder.
fn parameter_way(surface: &Surface, path: &Path, reach: f64) -> Option<Vec2> {
    let (frame, [from, to]) = (surface.frame()?, path.range());
    match (path.curve(), surface) {
        (Curve::Circle { frame: own, radius }, _) => {
            let axis = own.x.cross(own.y);
            let miss =
                across(own.origin - frame.origin, frame.z).magnitude() + axis.cross(frame.z).magnitude() * radius;
            let is_clear_of_pole = *radius > 10.0 * reach;
            (miss < FIT && is_clear_of_pole).then(|| Vec2::unit_x() * sign(axis.dot(frame.x.cross(frame.y)) > 0.0))
        }
        (Curve::Line { direction, .. }, Surface::Cylinder { .. }) => {
            (direction.cross(frame.z).magnitude() * (to - from) < FIT).then(|| Vec2::unit_y() * direction.dot(frame.z))
        }
        _ => None,
    }
}

struct Projector<'a> {
    surface: &'a Surface,
    path: &'a Path,
    gap: f64,
}

impl Projector<'_> {
    fn parameters(&self, t: f64, near: Option<Vec2>) -> Vec2 {
        let (point, range) = (self.path.curve().point(t), self.path.range());
        let end = range.iter().position(|&end| end == t);
        let Some((end, pole)) = end.and_then(|end| Some((end, self.surface.pole_at(point, 10.0 * self.gap)?))) else {
            return self.surface.parameters(point, near);
        };
        // At a pole the other parameter is the limit from inside the path.
        let inside = |share: f64| self.path.along(if end == 0 { share } else { 1.0 - share }).0;
        let [a, b] = [POLE_STEP, 2.0 * POLE_STEP].map(|share| inside(share) + pole.point - point);
        let b = self.surface.parameters(b, near);
        let mut uv = self.surface.parameters(a, Some(b)) * 2.0 - b;
        uv[pole.axis] =
            self.surface.period(pole.axis).map_or(pole.value, |p| nearest_turn(pole.value, b[pole.axis], p));
        uv
    }

    /// Points of the pcurve, followed from the middle to both ends so that no period is skipped.
    fn guide(&self) -> Vec<(f64, Vec2)> {
        let range = self.path.range();
        let mut sample_lines: Vec<f64> = self.path.nodes().iter().map(|node| node.0).collect();
        if sample_lines.len() < 5 && (sample_lines.len() < 3 || !self.surface.is_analytic()) {
            sample_lines = steps(range, if self.surface.is_analytic() { 2 } else { 8 }).collect();
        }
        let middle = sample_lines.len() / 2;
        let mut guide = vec![(sample_lines[middle], self.parameters(sample_lines[middle], None))];
        sample_lines[..middle].iter().rev().for_each(|&t| self.walk(t, 10, &mut guide));
        guide.reverse();
        sample_lines[middle + 1..].iter().for_each(|&t| self.walk(t, 10, &mut guide));
        guide
    }

    fn walk(&self, t: f64, depth: u8, guide: &mut Vec<(f64, Vec2)>) {
        let last = guide[guide.len() - 1];
        let uv = self.parameters(t, Some(last.1));
        let leaps = (0..2).any(|axis| self.surface.period(axis).is_some_and(|p| (uv - last.1)[axis].abs() > p / 5.0));
        let strays = || self.surface.point(uv).distance(self.path.curve().point(t)) > 10.0 * self.gap;
        if depth > 0 && (leaps || (depth > 6 && !self.surface.is_analytic() && strays())) {
            self.walk((last.0 + t) / 2.0, depth - 1, guide);
            self.walk(t, depth - 1, guide);
        } else {
            guide.push((t, uv));
        }
    }
}
