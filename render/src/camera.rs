//! From the model to the picture.

use crate::Error;
use kernel_adapter::math::*;

/// The angle that a perspective camera takes in, across the shorter side of the picture.
const FIELD_OF_VIEW: f64 = PI / 4.0;
/// How much of the picture a fitted model spans.
const FILL: f64 = 0.88;

/// The side that a parallel view is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// From -Y, with Z up.
    Front,
    /// From +Y, with Z up.
    Back,
    /// From -X, with Z up.
    Left,
    /// From +X, with Z up.
    Right,
    /// From +Z, with Y up.
    Top,
    /// From -Z, with -Y up.
    Bottom,
}

/// Where a picture is seen from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Camera {
    /// In perspective from (+1, -1, +1), one and a half diagonals from the middle of the model.
    Iso,
    /// In parallel projection, fitted to the model.
    From(Side),
    /// In perspective.
    Placed {
        /// Where the eye is.
        position: Vec3,
        /// What is in the middle of the picture.
        target: Vec3,
        /// What points up.
        up: Vec3,
    },
}

/// A camera set up for one model and one size of picture.
pub(crate) struct View {
    /// At the eye, with x to the right, y up and z towards the viewer.
    pub frame: Frame,
    perspective: bool,
    /// Pixels to the millimetre: at unit distance, in perspective.
    zoom: f64,
    middle: Vec2,
    /// Nothing closer to the eye is drawn.
    pub near: f64,
    /// The size of a pixel at the model, in millimetres.
    pub pixel: f64,
}

impl View {
    pub fn new(camera: Camera, model: Bounds, size: [usize; 2]) -> Result<Self, Error> {
        let (x, y, z) = (Vec3::unit_x(), Vec3::unit_y(), Vec3::unit_z());
        let diagonal = if model.diagonal() > 0.0 { model.diagonal() } else { 1.0 };
        let from = |back: Vec3, up: Vec3| (model.center() + unit(back) * (1.5 * diagonal), model.center(), up);
        let (position, target, up) = match camera {
            Camera::Iso => from(x - y + z, z),
            Camera::From(side) => {
                [from(-y, z), from(y, z), from(-x, z), from(x, z), from(z, y), from(-z, -y)][side as usize]
            }
            Camera::Placed { position, target, up } => (position, target, up),
        };
        let back = unit(position - target);
        if back.is_zero() || !(position.magnitude2() + target.magnitude2() + up.magnitude2()).is_finite() {
            return Err(Error::Options("the camera's position and target must be two different points"));
        }
        // Looking along `up` itself leaves the roll open; it is then as in the top view.
        let right = [up, y, z].into_iter().map(|up| unit(up).cross(back)).find(|right| right.magnitude() > 1e-9);
        let frame = Frame::with_x(position, back, right.unwrap_or(x));
        let (middle, perspective) =
            (Vec2::new(size[0] as f64, size[1] as f64) / 2.0, !matches!(camera, Camera::From(_)));
        let extent = frame.local_vector(model.size()).map(|side| side.abs().max(1e-3 * diagonal));
        let zoom = match perspective {
            true => middle.x.min(middle.y) / (FIELD_OF_VIEW / 2.0).tan(),
            false => 2.0 * FILL * (middle.x / extent.x).min(middle.y / extent.y),
        };
        let distance = if perspective { position.distance(model.center()).max(0.3 * diagonal) } else { 1.0 };
        Ok(Self { frame, perspective, zoom, middle, near: 1e-3 * diagonal, pixel: distance / zoom })
    }

    /// The unit vector from a point towards the viewer.
    pub fn towards_eye(&self, point: Vec3) -> Vec3 {
        if self.perspective { unit(self.frame.origin - point) } else { self.frame.z }
    }

    /// How far a point is in front of the eye.
    pub fn depth(&self, point: Vec3) -> f64 {
        -self.frame.local(point).z
    }

    /// A point's pixel, and a nearness that is linear across the picture on any plane.
    pub fn project(&self, point: Vec3) -> Vec3 {
        let local = self.frame.local(point);
        let (scale, nearness) =
            if self.perspective { (self.zoom / -local.z, 1.0 / -local.z) } else { (self.zoom, local.z) };
        Vec3::new(self.middle.x + local.x * scale, self.middle.y - local.y * scale, nearness)
    }
}
