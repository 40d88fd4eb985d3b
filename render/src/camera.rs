//! From the model to the picture.

use crate::Error;
use kernel_adapter::numeric::tolerance::SLACK;
use kernel_adapter::numeric::*;

/// A flat model is framed as if it had this share of its diagonal as its depth.
const THINNEST: f64 = 1e-3;

/// The angle that a perspective camera takes in, across the shorter side of the picture.
const FIELD_OF_VIEW: f64 = PI / 4.0;
/// How much of the picture a fitted model spans.
pub(crate) const FILL: f64 = 0.84;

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
    /// Four views in one picture: the top, the front and the right at one scale, and [`Camera::Iso`].
    Four,
    /// Two views in perspective: from this direction, and from the opposite one.
    BothSides(Vec3),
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

impl Side {
    /// The way to the viewer, and what points up.
    pub(crate) fn ways(self) -> (Vec3, Vec3) {
        let (x, y, z) = (Vec3::unit_x(), Vec3::unit_y(), Vec3::unit_z());
        [(-y, z), (y, z), (-x, z), (x, z), (z, y), (-z, -y)][self as usize]
    }
}

/// Axes with z towards the viewer. Looking along `up` itself leaves the roll open; it is then as in the top view.
pub(crate) fn facing(origin: Vec3, back: Vec3, up: Vec3) -> Frame {
    let right = [up, Vec3::unit_y(), Vec3::unit_z()]
        .into_iter()
        .map(|up| unit(up).cross(back))
        .find(|right| right.magnitude() > SLACK);
    Frame::with_x(origin, back, right.unwrap_or(Vec3::unit_x()))
}

/// A camera set up for one model and one panel of a picture.
#[derive(Clone)]
pub(crate) struct View {
    pub title: Option<&'static str>,
    /// The pixel at the panel's top left, and its size.
    pub corner: [usize; 2],
    pub size: [usize; 2],
    /// At the eye, with x to the right, y up and z towards the viewer.
    pub frame: Frame,
    perspective: bool,
    /// Pixels to the millimetre: at unit distance, in perspective.
    zoom: f64,
    /// Nothing closer to the eye is drawn.
    pub near: f64,
    far: f64,
    /// How far the model is, in perspective; otherwise 1.
    distance: f64,
}

/// The panels of a picture.
pub(crate) fn views(camera: Camera, model: Bounds, size: [usize; 2]) -> Result<Vec<View>, Error> {
    if size.iter().any(|&side| side <= usize::from(matches!(camera, Camera::Four | Camera::BothSides(_))))
        || model.is_empty()
    {
        return Err(Error::options("a picture needs something to show, and a pixel each way for each view"));
    } else if let Camera::BothSides(toward) = camera {
        let half = |(left, width, toward): (usize, usize, Vec3)| {
            Ok(View { corner: [left, 0], ..View::new(Camera::BothSides(toward), model, [width, size[1]])? })
        };
        return [(0, size[0] / 2, toward), (size[0] / 2, size[0] - size[0] / 2, -toward)]
            .into_iter()
            .map(half)
            .collect();
    } else if camera != Camera::Four {
        return Ok(vec![View::new(camera, model, size)?]);
    }
    let panels = [
        ("Top", Camera::From(Side::Top)),
        ("Iso", Camera::Iso),
        ("Front", Camera::From(Side::Front)),
        ("Right", Camera::From(Side::Right)),
    ];
    let panel = |(i, (title, camera)): (usize, (&'static str, Camera))| {
        let corner = [i % 2 * (size[0] / 2), i / 2 * (size[1] / 2)];
        let own = [0, 1].map(|axis| if corner[axis] == 0 { size[axis] / 2 } else { size[axis] - corner[axis] });
        Ok(View { title: Some(title), corner, ..View::new(camera, model, own)? })
    };
    let mut views: Vec<View> = panels.into_iter().enumerate().map(panel).collect::<Result<_, Error>>()?;
    let zoom = views.iter().filter(|view| !view.perspective).map(|view| 0.9 * view.zoom).fold(f64::MAX, f64::min);
    views.iter_mut().filter(|view| !view.perspective).for_each(|view| view.zoom = zoom);
    Ok(views)
}

impl View {
    fn new(camera: Camera, model: Bounds, size: [usize; 2]) -> Result<Self, Error> {
        let diagonal = if model.diagonal() > 0.0 { model.diagonal() } else { 1.0 };
        let from = |(back, up): (Vec3, Vec3)| (model.center() + unit(back) * (1.5 * diagonal), model.center(), up);
        let (position, target, up) = match camera {
            Camera::Iso | Camera::Four => from((Vec3::new(1.0, -1.0, 1.0), Vec3::unit_z())),
            Camera::From(side) => from(side.ways()),
            Camera::BothSides(toward) => from((toward, Vec3::unit_z())),
            Camera::Placed { position, target, up } => (position, target, up),
        };
        let back = unit(position - target);
        if back.is_zero() || !(position.magnitude2() + target.magnitude2() + up.magnitude2()).is_finite() {
            return Err(Error::options("cameraPosition and cameraTarget must be two different points"));
        }
        let (frame, perspective, [width, height]) =
            (facing(position, back, up), !matches!(camera, Camera::From(_)), size.map(|side| side as f64));
        let extent = frame.local_vector(model.size()).map(|side| side.abs().max(THINNEST * diagonal));
        let zoom = match perspective {
            true => width.min(height) / 2.0 / (FIELD_OF_VIEW / 2.0).tan(),
            false => FILL * (width / extent.x).min(height / extent.y),
        };
        let depth = -frame.local(model.center()).z;
        let (near, far) = ((depth - 0.7 * diagonal).max(THINNEST * diagonal), depth.max(0.0) + 0.7 * diagonal);
        let distance = if perspective { position.distance(model.center()).max(0.3 * diagonal) } else { 1.0 };
        Ok(Self { title: None, corner: [0, 0], size, frame, perspective, zoom, near, far, distance })
    }

    /// A parallel view that has `aim`'s origin in its middle, and all of the model within its depth.
    pub fn parallel(aim: Frame, pixel: f64, model: Bounds, size: [usize; 2]) -> Self {
        let diagonal = model.diagonal().max(20.0 * pixel);
        let frame = Frame { origin: aim.origin + aim.z * (aim.local(model.center()).z + 1.5 * diagonal), ..aim };
        let (near, far) = (0.8 * diagonal, 2.2 * diagonal);
        Self {
            title: None,
            corner: [0, 0],
            size,
            frame,
            perspective: false,
            zoom: 1.0 / pixel,
            near,
            far,
            distance: 1.0,
        }
    }

    /// The size of a pixel at the model, in millimetres.
    pub fn pixel(&self) -> f64 {
        self.distance / self.zoom
    }

    fn middle(&self) -> Vec2 {
        Vec2::from(self.size.map(|side| side as f64 / 2.0))
    }

    /// The unit vector from a point towards the viewer.
    pub fn towards_eye(&self, point: Vec3) -> Vec3 {
        if self.perspective { unit(self.frame.origin - point) } else { self.frame.z }
    }

    /// How far a point is in front of the eye.
    pub fn depth(&self, point: Vec3) -> f64 {
        (self.frame.origin - point).dot(self.frame.z)
    }

    /// A point's pixel in the panel, and a nearness from 0 to 1 that is linear across the picture on any plane.
    pub fn project(&self, point: Vec3) -> Vec3 {
        let local = self.frame.local(point);
        let (scale, nearness) = match self.perspective {
            true => (self.zoom / -local.z, self.near / -local.z),
            false => (self.zoom, (self.far + local.z) / (self.far - self.near)),
        };
        Vec3::new(self.middle().x + local.x * scale, self.middle().y - local.y * scale, nearness)
    }

    /// Where the ray through a pixel of the panel starts, and its direction.
    pub fn ray(&self, pixel: Vec2) -> (Vec3, Vec3) {
        let aside = self.frame.flat(pixel.x - self.middle().x, self.middle().y - pixel.y) / self.zoom;
        if self.perspective {
            (self.frame.origin, unit(aside - self.frame.z))
        } else {
            (self.frame.origin + aside, -self.frame.z)
        }
    }
}
