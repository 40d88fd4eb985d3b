//! The curve through the samples of a marched branch: a line or a circle if they lie on one, and otherwise a spline.

use super::pair::{CurvePoint, Pair};
use crate::geometry::fit::fit_section;
use crate::geometry::{Curve, Path};
use crate::numeric::*;

/// The cubic between two samples, whose tangents point the way of travel: its point and its derivative.
pub fn guide(a: &CurvePoint, b: &CurvePoint, s: f64) -> (Vec3, Vec3) {
    let (chord, length) = (b.point - a.point, span(a, b));
    let (lead, trail) = (a.tangent * length - chord, b.tangent * length - chord);
    let point = a.point + chord * s + (lead * (1.0 - s) - trail * s) * (s * (1.0 - s));
    (point, chord + lead * ((1.0 - s) * (1.0 - 3.0 * s)) - trail * (s * (2.0 - 3.0 * s)))
}

/// About the length of the curve between two samples.
fn span(a: &CurvePoint, b: &CurvePoint) -> f64 {
    a.point.distance(b.point) * (1.0 + a.tangent.distance2(b.tangent) / 16.0)
}

impl<'a> Pair<'a> {
    /// The point a share of the way between two samples, and the sine there.
    fn between(&self, a: &CurvePoint<'a>, b: &CurvePoint<'a>, share: f64) -> (Vec3, f64) {
        if share == 0.0 || share == 1.0 {
            return if share == 0.0 { (a.point, a.sine) } else { (b.point, b.sine) };
        }
        let (point, slope) = guide(a, b, share);
        let regular = if a.sine > 0.0 && (share < 0.5 || b.sine == 0.0) { a } else { b };
        // Next to a tangency the guide is within rounding of both surfaces, and Newton's method may wander.
        let leeway = 0.05 * span(a, b) * if a.sine.min(b.sine) > 0.0 { 1.0 } else { share.min(1.0 - share) };
        let found = self.relax(point, Some(slope), regular.probes).filter(|found| found.point.distance(point) < leeway);
        found.map_or((point, 0.0), |found| (found.point, found.sine))
    }

    pub fn path(&self, samples: &[CurvePoint<'a>]) -> Option<Path> {
        let tolerance = self.fit_tolerance();
        let inner =
            |pair: &[CurvePoint<'a>]| [0.0, 0.27, 0.5, 0.81].map(|share| self.between(&pair[0], &pair[1], share).0);
        let (first, last) = (samples[0].point, samples[samples.len() - 1].point);
        let at = |share: f64| {
            let along = share * (samples.len() - 1) as f64;
            self.between(&samples[along as usize], &samples[along as usize + 1], along.fract()).0
        };
        let circle = Curve::circle_through(first, at(0.33), at(0.67)).and_then(|circle| {
            let Curve::Circle { frame, radius } = &circle else { return None };
            let end = if first == last { TAU } else { frame.angle_of(last) };
            (*radius < 100.0 * self.region.diagonal()).then(|| Path::new(circle, [0.0, end]))
        });
        let holds = |path: &Path| {
            let points = samples.iter().map(|sample| sample.point).chain(samples.windows(2).flat_map(inner));
            path.range()[1] > 0.0 && points.into_iter().all(|point| path.nearest(point).1 <= 2.0 * tolerance)
        };
        if let Some(simple) = [Path::between(first, last)].into_iter().chain(circle).find(holds) {
            return Some(simple);
        }
        let mut breaks = vec![0.0];
        samples.windows(2).for_each(|pair| breaks.push(breaks[breaks.len() - 1] + span(&pair[0], &pair[1])));
        let function = |t: f64| {
            let i = breaks.partition_point(|&at| at < t).clamp(1, breaks.len() - 1);
            Some(self.between(&samples[i - 1], &samples[i], (t - breaks[i - 1]) / (breaks[i] - breaks[i - 1])))
        };
        Some(Path::new(fit_section(&breaks, function, |_| tolerance)?, [0.0, breaks[breaks.len() - 1]]))
    }
}
