//! Parallel curves and surfaces, and whether two surfaces are one.

use super::{Curve, Form, Freeform, OffsetCurve, Surface};
use crate::numeric::roots::least_squares;
use crate::numeric::tolerance::{DAMPING, PARALLEL, SMALLEST, fuzz};
use crate::numeric::*;

impl Curve {
    /// The curve at `distance` along its tangent crossed with the unit vector `direction`, unless it shrinks to a point.
    pub fn parallel(&self, distance: f64, direction: Vec3) -> Option<Self> {
        Some(match *self {
            Self::Line { origin, direction: along } => {
                Self::Line { origin: origin + unit(along.cross(direction)) * distance, direction: along }
            }
            Self::Circle { frame, radius } if frame.z.cross(direction).magnitude() < DAMPING => {
                let radius = radius + distance * frame.y.cross(direction).dot(frame.x);
                Self::Circle { frame, radius: Some(radius).filter(|&radius| radius > SMALLEST)? }
            }
            Self::Offset(ref inner) if inner.direction.cross(direction).magnitude() < DAMPING => {
                inner.basis.parallel(distance + inner.distance * inner.direction.dot(direction).signum(), direction)?
            }
            _ => Self::Offset(OffsetCurve { basis: self.clone(), distance, direction }.into()),
        })
    }
}

/// The point and the derivatives of an offset, from [`Surface::with_normal`] of its basis.
#[inline]
pub(super) fn raised([point, du, dv, normal, nu, nv]: [Vec3; 6], distance: f64) -> [Vec3; 3] {
    [point + normal * distance, du + nu * distance, dv + nv * distance]
}

impl Surface {
    /// The surface at `distance` along the normal, with the same parameters, unless it shrinks to a line or a point.
    pub fn offset(&self, distance: f64) -> Option<Self> {
        let out = distance * self.frame().map_or(1.0, Frame::hand);
        let grown = |radius: f64| Some(radius + out).filter(|&radius| radius > SMALLEST);
        Some(match *self {
            Self::Plane(frame) => Self::Plane(frame.at(frame.origin + frame.z * out)),
            Self::Cylinder { frame, radius } => Self::Cylinder { frame, radius: grown(radius)? },
            Self::Sphere { frame, radius } => Self::Sphere { frame, radius: grown(radius)? },
            Self::Torus { frame, major, minor } => Self::Torus { frame, major, minor: grown(minor)? },
            Self::Cone { frame, radius, angle } => {
                // Files allow no negative radius, so the frame slides to the apex if it must.
                let (radius, rise) = (radius + out * angle.cos(), -out * angle.sin());
                let rise = rise - radius.min(0.0) / angle.tan();
                Self::Cone { frame: frame.at(frame.origin + frame.z * rise), radius: radius.max(0.0), angle }
            }
            Self::Freeform(ref freeform) => match freeform.form() {
                Form::Offset { basis, distance: before } if before + distance == 0.0 => basis.clone(),
                Form::Offset { basis, distance: before } => basis.offset(before + distance)?,
                _ => Freeform::surface(Form::Offset { basis: self.clone(), distance }, freeform.window()),
            },
        })
    }

    /// [`Self::at`], and what is added to that for each unit of [`Self::offset`].
    pub(crate) fn with_raising(&self, uv: Vec2) -> [[Vec3; 3]; 2] {
        let (basis, distance) = match self {
            Self::Freeform(freeform) if let Form::Offset { basis, distance } = freeform.form() => (basis, *distance),
            _ => (self, 0.0),
        };
        let found @ [.., normal, nu, nv] = basis.with_normal(uv);
        [raised(found, distance), [normal, nu, nv]]
    }

    /// Whether either can stand for the other over `size` about a point that is on both.
    pub fn is_same(&self, other: &Self, point: Vec3, size: f64, tolerance: f64) -> bool {
        if !self.is_analytic() || std::mem::discriminant(self) != std::mem::discriminant(other) {
            return self == other;
        }
        let (frame, step) = (Frame::new(point, self.signed_distance(point).normal), size.min(self.feature_size(point)));
        (0..5).map(|i| point + frame.radial(1.3 * f64::from(i)).0 * step).all(|near| {
            let signed = self.signed_distance(near);
            other.signed_distance(near - signed.normal * signed.height).distance <= tolerance + fuzz(point)
        })
    }
}

/// How much a moved surface is stretched in the direction in which it shrinks most, and the parameter that is nearest that
/// direction. It is negative where the surface has folded over. At a pole it is not known, and taken to be 1.
pub fn stretch(old: [Vec3; 3], new: [Vec3; 3]) -> (f64, usize) {
    let [a, b] = [1, 2].map(|i| least_squares(old[1], old[2], new[i], DAMPING));
    let (mean, determinant) = ((a.x + b.y) / 2.0, a.perp_dot(b));
    let regular = old[1].cross(old[2]).magnitude() > PARALLEL * (old[1].magnitude2() + old[2].magnitude2());
    (if regular { mean - (mean * mean - determinant).max(0.0).sqrt() } else { 1.0 }, usize::from(b.y < a.x))
}
