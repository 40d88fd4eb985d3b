//! Surfaces as the zeros of a signed distance: the one view that lets any two be intersected by the same code.

use super::Surface;
use super::freeform::{Aim, Foot, Freeform};
use crate::numeric::*;

/// The squared sine between a surface's derivatives below which they give no normal.
const SINGULAR: f64 = 1e-16;

/// Where a point stands to a surface.
#[derive(Clone, Copy, Debug)]
pub struct SignedDistance {
    /// Its height above the surface along `normal`. Past the border of a bounded surface, above the tangent plane.
    pub height: f64,
    /// No more than its distance from the surface, and equal to it nearby.
    pub distance: f64,
    /// The surface's unit normal at the nearest point.
    pub normal: Vec3,
}

/// Asks a surface about a run of points that lie close together, each search starting where the last one ended.
#[derive(Clone, Copy)]
pub struct Probe<'a> {
    pub surface: &'a Surface,
    last: Option<Vec2>,
    /// The surface at `last`, once that is known.
    there: Option<[Vec3; 3]>,
}

impl<'a> Probe<'a> {
    pub fn new(surface: &'a Surface) -> Self {
        Self::near(surface, None)
    }

    /// One whose first search starts at these parameters, if there are any.
    pub fn near(surface: &'a Surface, last: Option<Vec2>) -> Self {
        Self { surface, last, there: None }
    }

    /// Where the last search on a freeform surface ended.
    pub fn last(&self) -> Option<Vec2> {
        self.last
    }

    fn search(&mut self, freeform: &Freeform, point: Vec3, aim: Aim) -> Foot {
        let start = self.last.map(|uv| self.there.map_or_else(|| freeform.foot_at(uv), |there| (uv, there)));
        let found = start.map_or_else(|| freeform.project(point, aim), |start| freeform.settle(point, start, aim));
        (self.last, self.there) = (Some(found.0), Some(found.1));
        found
    }

    pub fn signed_distance(&mut self, point: Vec3) -> SignedDistance {
        self.measure(point, Aim::PlaceAndNormal)
    }

    /// The same, sooner, with a normal that is good to six digits.
    pub(crate) fn height(&mut self, point: Vec3) -> SignedDistance {
        self.measure(point, Aim::Place)
    }

    #[inline]
    fn measure(&mut self, point: Vec3, aim: Aim) -> SignedDistance {
        let Surface::Freeform(freeform) = self.surface else { return self.surface.signed_distance(point) };
        let (uv, [foot, du, dv]) = self.search(freeform, point, aim);
        let cross = du.cross(dv);
        let regular = cross.magnitude2() > SINGULAR * (du.magnitude2() + dv.magnitude2()).powi(2);
        let normal = if regular { unit(cross) } else { freeform.normal(uv) };
        SignedDistance { height: (point - foot).dot(normal), distance: point.distance(foot), normal }
    }

    /// The parameters of `point`, which is at or near the last one asked about.
    pub fn parameters(&self, point: Vec3) -> Vec2 {
        let (near, surface) = (self.last, self.surface);
        let Surface::Freeform(freeform) = surface else { return surface.parameters(point, near) };
        let uv = { *self }.search(freeform, point, Aim::Place).0;
        near.map_or(uv, |near| surface.nearest_turn(uv, near))
    }
}

impl Surface {
    /// Where `point` stands to the nearest part of the surface.
    pub fn signed_distance(&self, point: Vec3) -> SignedDistance {
        let Some(frame) = self.frame() else { return Probe::new(self).signed_distance(point) };
        work::spend(1);
        let offset = point - frame.origin;
        let polar = |vector: Vec3| match vector.magnitude() {
            0.0 => (0.0, frame.x),
            length => (length, vector / length),
        };
        let from_axis = || polar(frame.flat(offset.dot(frame.x), offset.dot(frame.y)));
        let (height, normal) = match *self {
            Self::Cylinder { radius, .. } => {
                let (out, radial) = from_axis();
                (out - radius, radial)
            }
            Self::Cone { radius, angle, .. } => {
                let ((out, radial), (sin, cos)) = (from_axis(), sin_cos(angle));
                ((out - radius) * cos - offset.dot(frame.z) * sin, radial * cos - frame.z * sin)
            }
            Self::Sphere { radius, .. } => {
                let (out, normal) = polar(offset);
                (out - radius, normal)
            }
            Self::Torus { major, minor, .. } => {
                let (out, normal) = polar(offset - from_axis().1 * major);
                (out - minor, normal)
            }
            _ => (offset.dot(frame.z), frame.z),
        };
        let hand = frame.hand();
        SignedDistance { height: height * hand, distance: height.abs(), normal: normal * hand }
    }

    /// The parameters of the point nearest `point`: those close to `near`, if that is given.
    pub fn parameters(&self, point: Vec3, near: Option<Vec2>) -> Vec2 {
        let profile = |frame: &Frame, v: &dyn Fn(f64, f64) -> f64| {
            let local = frame.local(point);
            Vec2::new(frame.angle_of(point), v(local.truncate().magnitude(), local.z))
        };
        let uv = match self {
            Self::Plane(frame) => frame.local(point).truncate(),
            Self::Cylinder { frame, .. } => profile(frame, &|_, up| up),
            Self::Cone { frame, radius, angle } => {
                let (sin, cos) = sin_cos(*angle);
                profile(frame, &|out, up| (out - radius) * sin + up * cos)
            }
            Self::Sphere { frame, .. } => profile(frame, &|out, up| up.atan2(out)),
            Self::Torus { frame, major, .. } => profile(frame, &|out, up| up.atan2(out - major)),
            Self::Freeform(_) => return Probe::near(self, near).parameters(point),
        };
        near.map_or(uv, |near| self.nearest_turn(uv, near))
    }

    /// A length over which the surface near `point` stays roughly flat.
    pub fn feature_size(&self, point: Vec3) -> f64 {
        let from_axis = |frame: &Frame| across(point - frame.origin, frame.z).magnitude();
        match self {
            Self::Plane(_) => f64::INFINITY,
            Self::Cylinder { radius, .. } | Self::Sphere { radius, .. } => *radius,
            Self::Cone { frame, angle, .. } => from_axis(frame) / angle.cos().max(0.5),
            Self::Torus { frame, minor, .. } => minor.min(from_axis(frame)),
            Self::Freeform(freeform) => freeform.feature_size(),
        }
    }
}
