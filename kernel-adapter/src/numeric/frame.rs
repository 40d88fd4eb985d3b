//! Local coordinate systems.

use super::tolerance::LAST_BITS;
use super::*;

/// An origin and three perpendicular unit vectors. A mirror image is left-handed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub origin: Vec3,
    pub x: Vec3,
    pub y: Vec3,
    pub z: Vec3,
}

impl Frame {
    /// A right-handed frame about the unit vector `z`. It has the x axis that OpenCASCADE would give it, so that seams
    /// lie where scripts written for that kernel expect them.
    pub fn new(origin: Vec3, z: Vec3) -> Self {
        let size = z.map(f64::abs);
        let x = if size.y <= size.x && size.y <= size.z {
            Vec3::new(z.z, 0.0, -z.x) * sign(size.x <= size.z)
        } else if size.x <= size.z {
            Vec3::new(0.0, z.z, -z.y) * sign(size.y <= size.z)
        } else {
            Vec3::new(z.y, -z.x, 0.0) * sign(size.x <= size.y)
        };
        Self::with_x(origin, z, x)
    }

    /// A right-handed frame about the unit vector `z`, with its x axis towards `x`.
    #[inline]
    pub fn with_x(origin: Vec3, z: Vec3, x: Vec3) -> Self {
        let x = unit(across(x, z));
        Self { origin, x, y: z.cross(x), z }
    }

    /// 1 if it is right-handed, else -1.
    #[inline]
    pub fn hand(&self) -> f64 {
        sign(self.x.cross(self.y).dot(self.z) > 0.0)
    }

    /// The coordinates of `point` in the frame.
    #[inline]
    pub fn local(&self, point: Vec3) -> Vec3 {
        self.local_vector(point - self.origin)
    }

    /// The components of `vector` in the frame.
    #[inline]
    pub fn local_vector(&self, vector: Vec3) -> Vec3 {
        Vec3::new(vector.dot(self.x), vector.dot(self.y), vector.dot(self.z))
    }

    /// The vector of the frame's xy plane with these components.
    #[inline]
    pub fn flat(&self, x: f64, y: f64) -> Vec3 {
        self.x * x + self.y * y
    }

    /// The unit vector at `angle` about z, and its derivative.
    #[inline]
    pub fn radial(&self, angle: f64) -> (Vec3, Vec3) {
        let (sin, cos) = sin_cos(angle);
        (self.flat(cos, sin), self.flat(-sin, cos))
    }

    /// The angle of `point` about z, from 0 to 2π.
    #[inline]
    pub fn angle_of(&self, point: Vec3) -> f64 {
        let offset = point - self.origin;
        let angle = offset.dot(self.y).atan2(offset.dot(self.x));
        if angle < -LAST_BITS { angle + TAU } else { angle }
    }

    /// The same axes at another origin.
    #[inline]
    pub fn at(&self, origin: Vec3) -> Self {
        Self { origin, ..*self }
    }

    /// Its image under a map of points and of directions.
    pub fn mapped(&self, point: impl Fn(Vec3) -> Vec3, direction: impl Fn(Vec3) -> Vec3) -> Self {
        Self { origin: point(self.origin), x: direction(self.x), y: direction(self.y), z: direction(self.z) }
    }
}
