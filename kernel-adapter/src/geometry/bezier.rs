//! A spline curve as Bézier pieces, on which a point takes steps in proportion to the degree, and not to its square.

use super::Knots;
use crate::numeric::*;

#[derive(Clone, Debug)]
pub struct Pieces {
    /// Where each piece starts, and where the last ends.
    joints: Vec<f64>,
    /// `degree + 1` weighted points for each piece.
    points: Vec<Vec4>,
    /// The binomial coefficients of one degree less.
    binomials: Vec<f64>,
}

/// Turns the control points of the span in the middle of `knots` into Bézier points, by inserting both of its ends.
fn clamp(points: &mut [Vec4], knots: &[f64]) {
    let degree = points.len() - 1;
    let (from, to) = (knots[degree - 1], knots[degree]);
    for round in 1..degree {
        for i in (0..degree - round).take_while(|i| knots[i + round - 1] < from) {
            let low = knots[i + round - 1];
            points[i] += (points[i + 1] - points[i]) * ((from - low) / (knots[i + degree] - low));
        }
    }
    for round in 1..degree {
        for i in (round..=degree).rev().take_while(|i| knots[degree + i - round] > to) {
            let share = (to - from) / (knots[degree + i - round] - from);
            points[i] = points[i - 1] + (points[i] - points[i - 1]) * share;
        }
    }
}

impl Pieces {
    pub fn new(knots: &Knots, controls: &[Vec4]) -> Self {
        let (flat, degree) = (&knots.flat()[..], knots.degree());
        let (mut joints, mut points) = (vec![flat[degree]], Vec::with_capacity(2 * controls.len()));
        for span in (degree..knots.count()).filter(|&span| flat[span] < flat[span + 1]) {
            let start = points.len();
            points.extend_from_slice(&controls[span - degree..=span]);
            clamp(&mut points[start..], &flat[span + 1 - degree..=span + degree]);
            joints.push(flat[span + 1]);
        }
        let mut binomials = vec![1.0; degree];
        (1..degree).for_each(|i| binomials[i] = binomials[i - 1] * (degree - i) as f64 / i as f64);
        Self { joints, points, binomials }
    }

    /// The control points of the piece that has `t`, the share of it at which that is, and its width. Beyond the ends the
    /// last pieces carry on.
    #[inline]
    pub fn piece(&self, t: f64) -> (&[Vec4], f64, f64) {
        let (piece, order) =
            (self.joints[1..self.joints.len() - 1].partition_point(|&joint| joint <= t), self.binomials.len() + 1);
        let width = self.joints[piece + 1] - self.joints[piece];
        (&self.points[piece * order..][..order], (t - self.joints[piece]) / width, width)
    }

    /// The weighted point at `t`, and its derivative.
    #[inline]
    pub fn at(&self, t: f64) -> (Vec4, Vec4) {
        let (degree, (points, share, width)) = (self.binomials.len(), self.piece(t));
        // The last two points of de Casteljau's triangle, each by Horner's rule.
        let (mut before, mut after, mut power, rest) = (points[0], points[1], 1.0, 1.0 - share);
        for (pair, binomial) in points.windows(2).zip(&self.binomials).skip(1) {
            power *= share;
            before = before * rest + pair[0] * (power * binomial);
            after = after * rest + pair[1] * (power * binomial);
        }
        (before * rest + after * share, (after - before) * (degree as f64 / width))
    }
}
