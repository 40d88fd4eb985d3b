//! Knot vectors.

use super::basis::Spans;
use crate::numeric::tolerance::ROUNDING;
use crate::numeric::*;
use std::sync::{Arc, OnceLock};
use truck_geometry::nurbs::KnotVec;

/// OpenCASCADE's limit.
pub const MOST_DEGREE: usize = 25;

/// One direction of a spline. A periodic one is stored unrolled, with its first control points repeated at the end.
#[derive(Clone, Debug)]
pub struct Knots {
    flat: KnotVec,
    degree: usize,
    periodic: bool,
    spans: OnceLock<Arc<Spans>>,
}

impl PartialEq for Knots {
    fn eq(&self, other: &Self) -> bool {
        (&self.flat, self.degree, self.periodic) == (&other.flat, other.degree, other.periodic)
    }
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
        Some(Self { flat: flat.into(), degree, periodic, spans: OnceLock::new() })
    }

    /// The knots of one Bézier piece over 0 to 1.
    pub fn bezier(degree: usize) -> Option<Self> {
        Self::new(degree, &[(0.0, degree.checked_add(1)?), (1.0, degree + 1)], false, degree + 1)
    }

    /// The same knots, counted from `start`.
    pub(super) fn restarted(&self, start: f64) -> Self {
        Self { flat: Vec::from_iter(self.flat.iter().map(|knot| knot - start)).into(), spans: OnceLock::new(), ..*self }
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

    /// Writes the basis functions that are not zero at `t`, and gives the index of the first. Each has its derivative, and if `N`
    /// is 3 its second too. Beyond the domain the end pieces carry on.
    #[inline]
    pub fn basis<const N: usize>(&self, t: f64, out: &mut [[f64; N]]) -> usize {
        self.spans().basis(&self.flat, self.wrapped(t), out)
    }

    /// The number of the knot at which the piece for `t` starts.
    pub(super) fn span(&self, t: f64) -> usize {
        self.spans().first(t) + self.degree
    }

    #[inline]
    fn spans(&self) -> &Spans {
        self.spans.get_or_init(|| Spans::of(self).into())
    }
}
