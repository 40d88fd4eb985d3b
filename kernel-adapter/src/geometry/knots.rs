//! Knot vectors and the B-spline basis.
//!
//! truck computes every basis function of a spline for each point, on the heap. Only `degree + 1` of them are not
//! zero, and those are computed here, on the stack.

use crate::numeric::tolerance::ROUNDING;
use crate::numeric::*;
use truck_geometry::nurbs::KnotVec;

/// OpenCASCADE's limit.
pub const MOST_DEGREE: usize = 25;

/// One direction of a spline. A periodic one is stored unrolled, with its first control points repeated at the end.
#[derive(Clone, Debug, PartialEq)]
pub struct Knots {
    flat: KnotVec,
    degree: usize,
    periodic: bool,
}

impl Knots {
    /// From distinct rising knots with their multiplicities, for `count` control points (not counting repeats).
    pub fn new(degree: usize, knots: &[(f64, usize)], periodic: bool, count: usize) -> Option<Self> {
        let sound = (1..=MOST_DEGREE).contains(&degree)
            && knots.len() > 1
            && knots.windows(2).all(|pair| pair[0].0 < pair[1].0)
            && knots.iter().all(|(knot, times)| knot.is_finite() && (1..=degree + 1).contains(times));
        if !sound {
            return None;
        }
        let mut flat: Vec<f64> = knots.iter().flat_map(|&(knot, times)| std::iter::repeat_n(knot, times)).collect();
        let (first, last) = (knots[0], knots[knots.len() - 1]);
        if periodic {
            if first.1 != last.1 || flat.len() - last.1 != count {
                return None;
            }
            let (extra, period) = ((degree + 1 - first.1) as isize, last.0 - first.0);
            let unrolled = |i: isize| match flat.get(i as usize) {
                Some(&knot) => knot,
                None => flat[i.rem_euclid(count as isize) as usize] + i.div_euclid(count as isize) as f64 * period,
            };
            flat = (-extra..flat.len() as isize + extra).map(unrolled).collect();
        } else if flat.len() != count + degree + 1 || count <= degree || flat[degree] >= flat[count] {
            return None;
        }
        Some(Self { flat: flat.into(), degree, periodic })
    }

    /// The knots of one Bézier piece over 0 to 1.
    pub fn bezier(degree: usize) -> Option<Self> {
        Self::new(degree, &[(0.0, degree.checked_add(1)?), (1.0, degree + 1)], false, degree + 1)
    }

    /// The same knots, counted from `start`.
    pub(super) fn restarted(&self, start: f64) -> Self {
        Self { flat: Vec::from_iter(self.flat.iter().map(|knot| knot - start)).into(), ..*self }
    }

    pub fn degree(&self) -> usize {
        self.degree
    }

    pub fn is_periodic(&self) -> bool {
        self.periodic
    }

    /// The number of control points, repeats included.
    pub fn count(&self) -> usize {
        self.flat.len() - self.degree - 1
    }

    /// The knots, unrolled, each as often as it counts.
    pub fn flat(&self) -> &KnotVec {
        &self.flat
    }

    pub fn domain(&self) -> Range {
        [self.flat[self.degree], self.flat[self.count()]]
    }

    pub fn period(&self) -> Option<f64> {
        self.periodic.then(|| self.domain()[1] - self.domain()[0])
    }

    /// The unrolled knots with their multiplicities.
    pub fn distinct(&self) -> Vec<(f64, usize)> {
        self.flat.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect()
    }

    /// What [`Knots::new`] was given: the knots, and the number of control points.
    pub fn rolled(&self) -> (Vec<(f64, usize)>, usize) {
        let (mut knots, [from, to]) = (self.distinct(), self.domain());
        if !self.periodic {
            return (knots, self.count());
        }
        knots.retain(|&(knot, _)| from <= knot && knot <= to);
        let count = knots[1..].iter().map(|(_, times)| times).sum();
        (knots, count)
    }

    /// The ends of `range` and the knots between them.
    pub fn breaks(&self, range: Range) -> Vec<f64> {
        let ([from, to], mut breaks) = (self.domain(), vec![range[0]]);
        let slack = ROUNDING * (to - from);
        let turns =
            range.map(|t| if self.periodic { ((t - from) / (to - from)).floor().clamp(-64.0, 64.0) } else { 0.0 });
        for turn in turns[0] as i32..=turns[1] as i32 {
            let shift = f64::from(turn) * (to - from);
            let knots = &self.flat[self.degree..=self.count()];
            for knot in knots[knots.partition_point(|knot| knot + shift < range[0])..].iter().map(|knot| knot + shift) {
                if knot >= range[1] - slack {
                    break;
                } else if knot > breaks[breaks.len() - 1] + slack {
                    breaks.push(knot);
                }
            }
        }
        breaks.push(range[1]);
        breaks
    }

    /// `t` moved into the domain by whole periods, if there are any.
    #[inline]
    pub(super) fn wrapped(&self, t: f64) -> f64 {
        match self.periodic.then(|| self.domain()) {
            Some([from, to]) if !(from..=to).contains(&t) => from + (t - from).rem_euclid(to - from),
            _ => t,
        }
    }

    /// Writes the basis functions that are not zero at `t`, with their derivatives, and gives the index of the first.
    /// Beyond the domain the end pieces carry on.
    pub fn basis(&self, t: f64, out: &mut [[f64; 2]]) -> usize {
        let (t, degree) = (self.wrapped(t), self.degree);
        let (span, local) = self.span(t);
        // The usual degrees get loops of a known length, which the compiler unrolls.
        match degree {
            1 => raise(&local[..2], t, out),
            2 => raise(&local[..4], t, out),
            3 => raise(&local[..6], t, out),
            5 => raise(&local[..10], t, out),
            7 => raise(&local[..14], t, out),
            _ => raise(local, t, out),
        }
        span - degree
    }

    /// The same, with the second derivatives too.
    pub fn bending_basis(&self, t: f64, out: &mut [[f64; 3]]) -> usize {
        let (t, degree) = (self.wrapped(t), self.degree);
        let (span, local) = self.span(t);
        match degree {
            2 => bend(&local[..4], t, &mut [[0.0; 2]; 2], out),
            3 => bend(&local[..6], t, &mut [[0.0; 2]; 3], out),
            7 => bend(&local[..14], t, &mut [[0.0; 2]; 7], out),
            _ => bend(local, t, &mut [[0.0; 2]; MOST_DEGREE], out),
        }
        span - degree
    }

    /// The number of the knot at which the piece for `t` starts, and the knots that bear on that piece.
    #[inline(always)]
    pub(super) fn span(&self, t: f64) -> (usize, &[f64]) {
        let (knots, degree, [from, to]) = (&self.flat[..], self.degree, self.domain());
        let within = t.max(from).min(to.next_down());
        let span = degree + knots[degree + 1..self.count()].partition_point(|&knot| knot <= within);
        (span, &knots[span + 1 - degree..=span + degree])
    }
}

/// The recurrence of Cox and de Boor, on the span in the middle of `knots`.
#[inline(always)]
fn raise(knots: &[f64], t: f64, out: &mut [[f64; 2]]) {
    let degree = knots.len() / 2;
    let out = &mut out[..=degree];
    out[0] = [1.0, 0.0];
    for level in 1..degree + 1 {
        let (mut carried, mut carried_slope) = (0.0, 0.0);
        for i in 0..level {
            let (low, high) = (knots[degree - level + i], knots[degree + i]);
            let share = out[i][0] * (high - low).recip();
            out[i] = [carried + (high - t) * share, (carried_slope - share) * level as f64];
            (carried, carried_slope) = ((t - low) * share, share);
        }
        out[level] = [carried, carried_slope * level as f64];
    }
}

/// The same with second derivatives, from the basis of one degree less, for which `lower` is the room.
#[inline(always)]
fn bend(knots: &[f64], t: f64, lower: &mut [[f64; 2]], out: &mut [[f64; 3]]) {
    let degree = knots.len() / 2;
    let (out, mut carried) = (&mut out[..=degree], [0.0; 3]);
    raise(&knots[1..2 * degree - 1], t, lower);
    for (i, [value, slope]) in lower[..degree].iter().enumerate() {
        let (low, high) = (knots[i], knots[degree + i]);
        let (share, rate) = (value * (high - low).recip(), degree as f64 * (high - low).recip());
        out[i] = [carried[0] + (high - t) * share, carried[1] - value * rate, carried[2] - slope * rate];
        carried = [(t - low) * share, value * rate, slope * rate];
    }
    out[degree] = carried;
}
