//! Curves under maps that stretch or shear.

use super::fit::fit_within;
use super::{Curve, Path};
use crate::numeric::tolerance::{FIT, LINEAR};
use crate::numeric::*;

impl Path {
    /// Its image under an affine map, which must not flatten it. A line stays one, and an arc is of a circle or an ellipse.
    pub fn mapped(&self, map: impl Fn(Vec3) -> Vec3 + Sync) -> Option<Self> {
        let (frame, a, b) = match *self.curve() {
            Curve::Line { .. } => return Some(Self::between(map(self.ends()[0]), map(self.ends()[1]))),
            Curve::Circle { frame, radius: a @ b } | Curve::Ellipse { frame, major: a, minor: b } => (frame, a, b),
            Curve::Spline(ref spline) => return Some(Self::new(spline.mapped(map).into(), self.range())),
            ref curve => {
                return Some(Self::new(
                    fit_within(&curve.breaks(self.range()), FIT, |t| map(curve.point(t)))?,
                    self.range(),
                ));
            }
        };
        let origin = map(frame.origin);
        let [x, y] = [frame.x * a, frame.y * b].map(|radius| map(frame.origin + radius) - origin);
        // The images of two radii that were square are conjugate. The major axis is this far on from the first.
        let shift = (2.0 * x.dot(y)).atan2(x.magnitude2() - y.magnitude2()) / 2.0;
        let (long, short) = (x * shift.cos() + y * shift.sin(), y * shift.cos() - x * shift.sin());
        let (normal, major, minor) = (unit(x.cross(y)), long.magnitude(), short.magnitude());
        if major - minor < LINEAR / 100.0 {
            return Some(Self::new(
                Curve::Circle { frame: Frame::with_x(origin, normal, x), radius: major },
                self.range(),
            ));
        }
        let from = (self.range()[0] - shift).rem_euclid(TAU);
        let curve = Curve::Ellipse { frame: Frame::with_x(origin, normal, long), major, minor };
        Some(Self::new(curve, [from, from + self.range()[1] - self.range()[0]]))
    }
}
