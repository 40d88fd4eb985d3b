//! An edge as the rail that an edit's cross-sections run along.

use crate::geometry::{Curve, Path};
use crate::numeric::tolerance::SLACK;
use crate::numeric::*;

/// A path in either sense, which carries on past its ends: along its own curve where that goes on, and else straight.
#[derive(Clone)]
pub struct Guide {
    path: Path,
    /// The guide's parameter is the curve's times this.
    sense: f64,
}

impl Guide {
    pub fn new(path: Path, forward: bool) -> Self {
        Self { path, sense: sign(forward) }
    }

    fn own(&self, range: Range) -> Range {
        if self.sense > 0.0 { range } else { [-range[1], -range[0]] }
    }

    pub fn curve(&self) -> &Curve {
        self.path.curve()
    }

    pub fn range(&self) -> Range {
        self.own(self.path.range())
    }

    fn defined(&self) -> Range {
        if self.curve().period().is_some() { [f64::NEG_INFINITY, f64::INFINITY] } else { self.curve().domain() }
    }

    /// The point at `t`, and the derivative there.
    pub fn slope(&self, t: f64) -> (Vec3, Vec3) {
        let inside = (t * self.sense).max(self.defined()[0]).min(self.defined()[1]);
        let (point, slope) = self.curve().at(inside);
        (point + slope * (t * self.sense - inside), slope * self.sense)
    }

    /// The point at `t`, and the unit tangent there.
    pub fn at(&self, t: f64) -> (Vec3, Vec3) {
        let (point, slope) = self.slope(t);
        (point, unit(slope))
    }

    /// Its range with about `length` more at each end, but never more than once round.
    pub fn widened(&self, length: f64) -> Range {
        let [from, to] = self.range();
        let most = self.curve().period().map_or(f64::INFINITY, |period| 0.499 * (period - (to - from)).max(0.0));
        let more = |t: f64| (length / self.slope(t).1.magnitude().max(SLACK)).min(most);
        [from - more(from), to + more(to)]
    }

    /// Cuts `range` into pieces on each of which it is smooth.
    pub fn breaks(&self, range: Range) -> Vec<f64> {
        let (range, defined) = (self.own(range), self.defined());
        let inside = [range[0].max(defined[0]), range[1].min(defined[1])];
        let mut breaks = if inside[0] < inside[1] { self.curve().breaks(inside) } else { Vec::new() };
        breaks.extend(range);
        breaks.iter_mut().for_each(|t| *t *= self.sense);
        breaks.sort_by(f64::total_cmp);
        breaks.dedup();
        breaks
    }

    /// The knots of a spline inside `range`.
    pub fn knots(&self, range: Range) -> Vec<f64> {
        let breaks = if self.curve().is_analytic() { Vec::new() } else { self.breaks(range) };
        breaks.into_iter().filter(|&t| range[0] < t && t < range[1]).collect()
    }

    /// The parameter near `t` whose normal plane holds `point`.
    pub fn station(&self, point: Vec3, mut t: f64) -> f64 {
        if let Curve::Circle { frame, .. } = self.curve() {
            return nearest_turn(frame.angle_of(point) * self.sense, t, TAU);
        }
        let ahead = |t: f64| (point - self.at(t).0).dot(self.at(t).1);
        let (mut miss, mut rate) = (ahead(t), self.slope(t).1.magnitude());
        for _ in 0..30 {
            if miss.abs() <= 4.0 * crate::numeric::tolerance::noise(point) || rate <= 0.0 || !(miss + rate).is_finite()
            {
                break;
            }
            let (step, speed) = (miss / rate, self.slope(t).1.magnitude());
            let next = ahead(t + step);
            (t, rate, miss) = (t + step, ((miss - next) / step).clamp(0.1 * speed, 10.0 * speed), next);
        }
        t
    }

    /// The parameter of the path's point that is nearest `point`.
    pub fn nearest(&self, point: Vec3) -> f64 {
        self.path.nearest(point).0 * self.sense
    }

    /// The parameter whose normal plane holds `point`, which is beside the guide or just past an end.
    pub fn beside(&self, point: Vec3) -> f64 {
        self.station(point, self.nearest(point))
    }
}
