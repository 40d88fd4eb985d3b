//! Rational B-spline curves.

use super::bezier::Pieces;
use super::knots::Knots;
use crate::numeric::*;
use smallvec::SmallVec;
use std::sync::OnceLock;

/// A curve with fewer control points is never shortened.
const LONG: usize = 400;
/// One that is keeps this share of its range to spare at each end.
const SPARE: f64 = 0.05;

/// A rational B-spline curve.
#[derive(Clone)]
pub struct Spline {
    pub knots: Knots,
    /// Weighted, and unrolled like the knots.
    pub points: Vec<Vec4>,
    /// Whether its file called it a Bézier curve.
    pub bezier: bool,
    pieces: OnceLock<Pieces>,
}

impl PartialEq for Spline {
    fn eq(&self, other: &Self) -> bool {
        self.definition() == other.definition()
    }
}

impl std::fmt::Debug for Spline {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.definition().fmt(out)
    }
}

pub(super) fn unrolled<T: Clone>(items: &[T], knots: &Knots) -> Vec<T> {
    items.iter().cycle().take(knots.count()).cloned().collect()
}

pub(super) fn map_weighted(points: &[Vec4], map: impl Fn(Vec3) -> Vec3) -> Vec<Vec4> {
    points.iter().map(|p| (map(p.truncate() / p.w) * p.w).extend(p.w)).collect()
}

/// The derivative of `point`, from that of its weighted form. `lightness` is one over its weight.
#[inline]
pub(super) fn quotient_rule(point: Vec3, lightness: f64, slope: Vec4) -> Vec3 {
    (slope.truncate() - point * slope.w) * lightness
}

impl Spline {
    /// The same curve, with its parameter counted from `start`.
    pub(super) fn restarted(&self, start: f64) -> Self {
        Self { knots: self.knots.restarted(start), points: self.points.clone(), bezier: false, pieces: OnceLock::new() }
    }

    /// From as many control points as `knots` was made for.
    pub fn new(knots: Knots, points: &[Vec4]) -> Self {
        Self { points: unrolled(points, &knots), knots, bezier: false, pieces: OnceLock::new() }
    }

    /// The same curve without the pieces that are clear of `range`, if it is long and those are most of it. Each turn of a
    /// thread would otherwise hold, and write to a file, the whole helix.
    pub(super) fn shortened(&self, range: Range) -> Option<Self> {
        let (flat, degree, [from, to]) = (&self.knots.flat()[..], self.knots.degree(), self.knots.domain());
        if self.points.len() < LONG || range[0] < from || range[1] > to {
            return None;
        }
        let spare = SPARE * (range[1] - range[0]);
        let [first, last] = [range[0] - spare, range[1] + spare].map(|t| self.knots.span(t));
        let count = last + 1 + degree - first;
        if 3 * count > self.points.len() {
            return None;
        }
        let own = Vec::from_iter(
            flat[first - degree..=last + 1 + degree].iter().map(|t| t.clamp(flat[first], flat[last + 1])),
        );
        // A control point is the blossom of the knots that follow it.
        let control = |i: usize| {
            let (old, after) = (first - degree + i, &own[i + 1..=i + degree]);
            if after == &flat[old + 1..=old + degree] {
                return self.points[old];
            }
            let span = if old < first { first } else { last };
            let mut points = self.points[span - degree..=span].to_vec();
            for (round, t) in (1..).zip(after) {
                for k in (round..=degree).rev() {
                    let (low, high) = (flat[span - degree + k], flat[span + 1 + k - round]);
                    points[k] = points[k - 1] + (points[k] - points[k - 1]) * ((t - low) / (high - low));
                }
            }
            points[degree]
        };
        let knots = Vec::from_iter(own.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())));
        Some(Self::new(Knots::new(degree, &knots, false, count)?, &Vec::from_iter((0..count).map(control))))
    }

    /// All of it but what it has worked out for itself.
    fn definition(&self) -> (&Knots, &[Vec4], bool) {
        (&self.knots, &self.points, self.bezier)
    }

    #[inline]
    fn pieces(&self) -> &Pieces {
        self.pieces.get_or_init(|| Pieces::new(&self.knots, &self.points))
    }

    /// Whether each coordinate rises (1), falls (-1) or stays (0) all along the piece that has `t`, if its control points show that.
    pub(super) fn trend(&self, t: f64, axes: usize) -> Option<[i8; 3]> {
        let points = SmallVec::<[Vec3; 8]>::from_iter(
            self.pieces().piece(self.knots.wrapped(t)).0.iter().map(|p| p.truncate() / p.w),
        );
        let (least, mut trend) = (tolerance::LAST_BITS * points[0].distance(points[points.len() - 1]), [0; 3]);
        for axis in 0..axes {
            let all = |test: &dyn Fn(f64) -> bool| points.windows(2).all(|pair| test(pair[1][axis] - pair[0][axis]));
            trend[axis] = [
                (1, all(&|step| step > least)),
                (-1, all(&|step| step < -least)),
                (0, all(&|step| step.abs() <= least)),
            ]
            .into_iter()
            .find(|found| found.1)?
            .0;
        }
        Some(trend)
    }

    /// The point at `t` and the derivative there.
    pub fn at(&self, t: f64) -> (Vec3, Vec3) {
        let (value, slope) = self.pieces().at(self.knots.wrapped(t));
        let point = value.truncate() / value.w;
        (point, quotient_rule(point, value.w.recip(), slope))
    }

    /// The same, and the second derivative.
    pub(super) fn bending_at(&self, t: f64) -> [Vec3; 3] {
        let [value, slope, bend] = self.pieces().bending_at(self.knots.wrapped(t));
        let (point, lightness) = (value.truncate() / value.w, value.w.recip());
        let first = quotient_rule(point, lightness, slope);
        [point, first, quotient_rule(point, lightness, bend) - first * (2.0 * slope.w * lightness)]
    }

    /// Its image under an affine map.
    pub fn mapped(&self, map: impl Fn(Vec3) -> Vec3) -> Self {
        Self { knots: self.knots.clone(), points: map_weighted(&self.points, map), pieces: OnceLock::new(), ..*self }
    }
}
