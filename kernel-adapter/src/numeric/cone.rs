//! Cones of directions, which bound the normals or the tangents of a piece of surface.

use super::*;

/// The directions within `angle` of the unit vector `axis`.
#[derive(Clone, Copy, Debug)]
pub struct Cone {
    pub axis: Vec3,
    pub angle: f64,
}

impl Cone {
    /// A cone that holds some unit vectors. Zero vectors, which have no direction, are passed over.
    #[inline]
    pub fn of(directions: &[Vec3]) -> Self {
        let axis = unit(directions.iter().sum());
        let least = directions.iter().filter(|each| !each.is_zero()).map(|each| each.dot(axis)).fold(1.0, f64::min);
        Self { axis, angle: if axis.is_zero() { PI } else { least.max(-1.0).acos() } }
    }

    fn apart(&self, other: &Self) -> f64 {
        self.axis.dot(other.axis).clamp(-1.0, 1.0).acos()
    }

    /// The least cone that holds both.
    pub fn union(self, other: Self) -> Self {
        let apart = self.apart(&other);
        let angle = (self.angle + apart + other.angle) / 2.0;
        if angle <= self.angle.max(other.angle) {
            return if self.angle >= other.angle { self } else { other };
        }
        let (sideways, (sin, cos)) = (unit(across(other.axis, self.axis)), (angle - self.angle).sin_cos());
        Self { axis: self.axis * cos + sideways * sin, angle: angle.min(PI) }
    }

    /// The opposite directions, if `flip`.
    #[inline]
    pub fn flipped(self, flip: bool) -> Self {
        Self { axis: self.axis * sign(!flip), ..self }
    }

    /// Whether a direction of one may be within `margin` of parallel to one of the other, in either sense.
    #[inline]
    pub fn may_be_parallel(&self, other: &Self, margin: f64) -> bool {
        let apart = self.apart(other);
        apart.min(PI - apart) <= self.angle + other.angle + margin
    }
}
