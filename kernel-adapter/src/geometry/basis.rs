//! The B-spline basis, by the recurrence of Cox and de Boor.
//!
//! truck computes every basis function of a spline for each point, on the heap. Only `degree + 1` of them are not zero, and those
//! are computed here, on the stack. The recurrence divides by differences of knots, so each span keeps their reciprocals.

use super::Knots;
use super::joints::Joints;

/// The spans of a knot vector that have any width.
#[derive(Debug)]
pub struct Spans {
    degree: usize,
    joints: Joints,
    /// The number of the first basis function of each.
    firsts: Vec<usize>,
    /// For each span, level after level: one at the first, and `degree` at the last.
    reciprocals: Vec<f64>,
}

impl Spans {
    pub fn of(knots: &Knots) -> Self {
        let (flat, degree) = (&knots.flat()[..], knots.degree());
        let starts = Vec::from_iter((degree..knots.count()).filter(|&span| flat[span] < flat[span + 1]));
        let mut reciprocals = Vec::with_capacity(starts.len() * degree * (degree + 1) / 2);
        for (after, level) in starts.iter().flat_map(|span| (1..=degree).map(move |level| (span + 1, level))) {
            reciprocals.extend((after..after + level).map(|high| (flat[high] - flat[high - level]).recip()));
        }
        let joints = Joints::new(starts.iter().map(|&span| flat[span]).chain([knots.domain()[1]]).collect());
        Self { degree, joints, firsts: starts.iter().map(|span| span - degree).collect(), reciprocals }
    }

    /// The number of the first basis function that is not zero at `t`.
    pub fn first(&self, t: f64) -> usize {
        self.firsts[self.joints.piece(t)]
    }

    /// See [`Knots::basis`].
    pub fn basis<const N: usize>(&self, flat: &[f64], t: f64, out: &mut [[f64; N]]) -> usize {
        let span = self.joints.piece(t);
        let (knots, first) = (&flat[self.firsts[span] + 1..], self.firsts[span]);
        let reciprocals = &self.reciprocals[span * self.degree * (self.degree + 1) / 2..];
        // The usual degrees get loops of a known length, which the compiler unrolls.
        match self.degree {
            1 => recur(1, knots, reciprocals, t, out),
            2 => recur(2, knots, reciprocals, t, out),
            3 => recur(3, knots, reciprocals, t, out),
            7 => recur(7, knots, reciprocals, t, out),
            degree => recur(degree, knots, reciprocals, t, out),
        }
        first
    }
}

/// The basis on the span in the middle of the first `2 * degree` of `knots`.
#[inline(always)]
fn recur<const N: usize>(degree: usize, knots: &[f64], reciprocals: &[f64], t: f64, out: &mut [[f64; N]]) {
    let (knots, out) = (&knots[..2 * degree], &mut out[..=degree]);
    let reciprocals = &reciprocals[..degree * (degree + 1) / 2];
    out[0] = std::array::from_fn(|order| if order == 0 { 1.0 } else { 0.0 });
    // Spelt out, since the compiler would not unroll a loop of loops.
    macro_rules! levels {
        ($($level:literal)*) => { $(if $level <= degree { raise($level, knots, reciprocals, t, out) })* };
    }
    levels!(1 2 3 4 5 6 7);
    (8..degree + 1).for_each(|level| raise(level, knots, reciprocals, t, out));
}

/// Turns the basis of degree `level - 1` into that of degree `level`.
#[inline(always)]
fn raise<const N: usize>(level: usize, knots: &[f64], reciprocals: &[f64], t: f64, out: &mut [[f64; N]]) {
    // Each derivative comes from the one before it at the level below, so only the last levels need any.
    let degree = knots.len() / 2;
    let (orders, mut carried) = ((N + level).saturating_sub(degree).max(1), [-0.0; N]);
    for i in 0..level {
        let shares = out[i].map(|value| value * reciprocals[level * (level - 1) / 2 + i]);
        out[i][0] = carried[0] + (knots[degree + i] - t) * shares[0];
        carried[0] = (t - knots[degree - level + i]) * shares[0];
        for order in 1..orders {
            out[i][order] = (carried[order] - shares[order - 1]) * level as f64;
            carried[order] = shares[order - 1];
        }
    }
    out[level] = std::array::from_fn(|order| if order == 0 { carried[0] } else { carried[order] * level as f64 });
}
