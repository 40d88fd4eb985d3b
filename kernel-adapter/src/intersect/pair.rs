//! Two faces' surfaces, asked about together: points on both, and points where they touch.

use crate::geometry::{Probe, SignedDistance};
use crate::numeric::roots::least_squares;
use crate::numeric::tolerance::{
    CLEARLY_CROSSING, FIT, FREEFORM_FIT, LAST_BITS, PARALLEL, ROUNDING, SLACK, fuzz, noise,
};
use crate::numeric::*;
use crate::topology::{Face, Place};

/// Newton's method is content with this miss, in mm, once it has stopped gaining.
const STALLED: f64 = 1e-10;
/// The share of the feature size over which the normals' change is measured.
const DIFFERENCE_STEP: f64 = 1e-6;
/// Keeps a step finite where the surfaces touch along a line.
const NEWTON_DAMPING: f64 = 1e-15;
/// A step below this share of the feature size ends the search for a tangency.
const SETTLED: f64 = 1e-11;

/// A point on both faces. A section enters and leaves a face only at such points.
#[derive(Clone, Copy, Debug)]
pub struct SectionVertex {
    pub point: Vec3,
    pub tolerance: f64,
}

/// A point on both surfaces, at which they cross.
#[derive(Clone, Copy)]
pub struct CurvePoint<'a> {
    pub point: Vec3,
    /// The first normal crossed with the second, at unit length. Neighbouring branches run opposite ways.
    pub tangent: Vec3,
    /// The sine of the angle between the surfaces.
    pub sine: f64,
    pub probes: [Probe<'a>; 2],
}

pub struct Pair<'a> {
    pub faces: [&'a Face; 2],
    /// Where both faces are.
    pub region: Bounds,
    pub tolerance: f64,
}

fn signed_distances(probes: &mut [Probe; 2], point: Vec3) -> [SignedDistance; 2] {
    probes.each_mut().map(|probe| probe.signed_distance(point))
}

/// The point of a surface near `point`.
pub fn drop_onto(probe: &mut Probe, point: Vec3) -> Vec3 {
    let signed = probe.signed_distance(point);
    point - signed.normal * signed.height
}

impl<'a> Pair<'a> {
    pub fn new(faces: [&'a Face; 2], region: Bounds) -> Self {
        Self { faces, region, tolerance: fuzz(region.center()) }
    }

    pub fn probes(&self) -> [Probe<'a>; 2] {
        self.faces.map(|face| Probe::new(face.surface()))
    }

    /// How closely a spline has to follow their intersection.
    pub fn fit_tolerance(&self) -> f64 {
        let analytic = self.faces.iter().all(|face| face.surface().is_analytic());
        50.0 * noise(self.region.center()) + if analytic { FIT } else { FREEFORM_FIT }
    }

    pub fn feature_size(&self, point: Vec3) -> f64 {
        self.faces.iter().map(|face| face.surface().feature_size(point)).fold(self.region.diagonal(), f64::min)
    }

    pub fn sine(&self, point: Vec3) -> f64 {
        let [a, b] = signed_distances(&mut self.probes(), point);
        a.normal.cross(b.normal).magnitude()
    }

    /// Where a sample is in each face.
    pub fn places(&self, sample: &CurvePoint) -> [Place; 2] {
        [0, 1].map(|i| self.faces[i].locate(sample.point, self.tolerance, sample.probes[i].last()))
    }

    /// Newton's method onto both surfaces: in the plane square to `along`, or else by the shortest way.
    pub fn relax(&self, mut point: Vec3, along: Option<Vec3>, mut probes: [Probe<'a>; 2]) -> Option<CurvePoint<'a>> {
        let (enough, mut is_steep) = (4.0 * noise(point), false);
        for round in 0..16 {
            let [a, b] = probes
                .each_mut()
                .map(|probe| if is_steep { probe.height(point) } else { probe.signed_distance(point) });
            let cross = a.normal.cross(b.normal);
            let (sine, miss) = (cross.magnitude(), a.height.abs().max(b.height.abs()));
            if miss <= enough || miss <= ROUNDING * sine || (round > 10 && miss < STALLED) {
                let on_both = a.distance.max(b.distance) <= self.tolerance && sine > SLACK;
                return on_both.then(|| CurvePoint { point, tangent: cross / sine, sine, probes });
            }
            let along = along.unwrap_or(cross);
            let step = (b.normal.cross(along) * a.height + along.cross(a.normal) * b.height) / cross.dot(along);
            if step.magnitude().is_nan() || step.magnitude() > self.region.diagonal() {
                return None;
            }
            (point, is_steep) = (point - step, sine > CLEARLY_CROSSING);
        }
        None
    }

    /// The point near a sample at which the surfaces are tangent and within tolerance, if there is one.
    pub fn touching_point(&self, start: &CurvePoint<'a>) -> Option<Vec3> {
        let (mut probes, mut point, reach) = (start.probes, start.point, self.feature_size(start.point));
        let lean = |probes: &mut [Probe; 2], point: Vec3| {
            let point = drop_onto(&mut probes[0], point);
            let [a, b] = signed_distances(probes, point);
            (point, a.normal.cross(b.normal), a.normal, b.distance)
        };
        for _ in 0..60 {
            let (on, cross, normal, _) = lean(&mut probes, point);
            let (frame, h) = (Frame::new(on, normal), DIFFERENCE_STEP * reach);
            let [dx, dy] = [frame.x, frame.y]
                .map(|d| (lean(&mut probes, on + d * h).1 - lean(&mut probes, on - d * h).1) / (2.0 * h));
            let step = least_squares(dx, dy, -cross, NEWTON_DAMPING);
            let length = step.magnitude();
            point = on;
            if length.is_nan() || length < SETTLED * reach || cross.magnitude() < LAST_BITS {
                break;
            }
            point += frame.flat(step.x, step.y) * (0.2 * reach / length).min(1.0);
            if point.distance(start.point) > 2.0 * reach {
                return None;
            }
        }
        let (point, cross, _, gap) = lean(&mut probes, point);
        (cross.magnitude() < PARALLEL && gap <= self.tolerance).then_some(point)
    }
}
