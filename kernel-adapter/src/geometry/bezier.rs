//! A spline curve as Bézier pieces, on which a point takes steps in proportion to the degree, and not to its square.

use super::Knots;
use super::joints::Joints;
use super::knots::MOST_DEGREE;
use crate::numeric::*;

/// Pascal's triangle.
pub const BINOMIALS: &[[f64; MOST_DEGREE]; MOST_DEGREE] = &{
    let (mut rows, mut at) = ([[1.0; MOST_DEGREE]; MOST_DEGREE], 0);
    while at < MOST_DEGREE * MOST_DEGREE {
        let (n, k) = (at / MOST_DEGREE, at % MOST_DEGREE);
        if 0 < k && k < n {
            rows[n][k] = rows[n - 1][k - 1] + rows[n - 1][k];
        }
        at += 1;
    }
    rows
};

#[derive(Clone, Debug)]
pub struct Pieces {
    joints: Joints,
    /// `degree + 1` weighted points for each piece.
    points: Vec<Vec4>,
    degree: usize,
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
        Self { joints: Joints::new(joints), points, degree }
    }

    /// The control points of the piece that has `t`, the share of it at which that is, and its width. Beyond the ends the
    /// last pieces carry on.
    #[inline(always)]
    pub fn piece(&self, t: f64) -> (&[Vec4], f64, f64) {
        let (piece, order) = (self.joints.piece(t), self.degree + 1);
        let [from, to] = [piece, piece + 1].map(|joint| self.joints.start(joint));
        (&self.points[piece * order..][..order], (t - from) / (to - from), to - from)
    }

    /// The weighted point at `t`, and its derivative.
    #[inline(always)]
    pub fn at(&self, t: f64) -> (Vec4, Vec4) {
        let (points, share, width) = self.piece(t);
        // The usual degrees get loops of a known length, which the compiler unrolls.
        let [before, after] = match points.len() {
            4 => near_tip(&points[..4], share),
            8 => near_tip(&points[..8], share),
            _ => near_tip(points, share),
        };
        (before * (1.0 - share) + after * share, (after - before) * (self.degree as f64 / width))
    }

    /// The same, and the second derivative.
    pub fn bending_at(&self, t: f64) -> [Vec4; 3] {
        let (points, share, width) = self.piece(t);
        if self.degree == 1 {
            let (point, slope) = self.at(t);
            return [point, slope, Vec4::zero()];
        }
        let ([a, b, c], rate) = (near_tip(points, share), self.degree as f64 / width);
        let [before, after] = [[a, b], [b, c]].map(|[from, to]| from * (1.0 - share) + to * share);
        let bend = ((c - b) - (b - a)) * (rate * (self.degree - 1) as f64 / width);
        [before * (1.0 - share) + after * share, (after - before) * rate, bend]
    }
}

/// The row of de Casteljau's triangle that has `N` points, each by Horner's rule.
#[inline(always)]
fn near_tip<const N: usize>(points: &[Vec4], share: f64) -> [Vec4; N] {
    let (degree, mut row) = (points.len() - N, std::array::from_fn(|i| points[i]));
    let (mut power, binomials) = (1.0, &BINOMIALS[degree]);
    for k in 1..degree + 1 {
        power *= share;
        row = std::array::from_fn(|i| row[i] * (1.0 - share) + points[k + i] * (power * binomials[k]));
    }
    row
}
