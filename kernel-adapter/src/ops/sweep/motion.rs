//! The motions that sweep points into edges and curves into surfaces.

use super::moving_frame::MovingFrame;
use crate::geometry::{Curve, Form, Freeform, Path, Surface};
use crate::numeric::error::Result;
use crate::numeric::tolerance::{LINEAR, SLACK};
use crate::numeric::*;
use std::sync::Arc;

#[derive(Clone)]
pub enum Motion {
    Slide { direction: Vec3, length: f64 },
    Turn { axis: Frame, angle: f64 },
    Follow(Arc<MovingFrame>),
}

impl Motion {
    pub fn velocity(&self, point: Vec3) -> Vec3 {
        match self {
            Self::Slide { direction, .. } => *direction,
            Self::Turn { axis, .. } => axis.z.cross(point - axis.origin),
            Self::Follow(moving_frame) => moving_frame.rail(point).along(0.0).1,
        }
    }

    pub fn stands_still(&self, point: Vec3) -> bool {
        self.velocity(point).magnitude() <= LINEAR
    }

    /// Where it ends, unless that is where it starts.
    pub fn end(&self) -> Result<Option<Transform>> {
        match *self {
            Self::Slide { direction, length } => Transform::translation(direction * length).map(Some),
            Self::Follow(ref moving_frame) => Ok(moving_frame.end()),
            Self::Turn { angle: TAU, .. } => Ok(None),
            Self::Turn { axis, angle } => Transform::rotation(axis.origin, axis.z, angle).map(Some),
        }
    }

    /// Where it has got to, from its start to its end, in steps that turn little and are about `step` long at most.
    pub fn stages(&self, near: Vec3, step: f64) -> Result<Vec<Transform>> {
        let rail = self.rail(near);
        let count = (rail.measure().0 / step).max(4.0 * (rail.nodes().len() - 1) as f64).min(20_000.0) as usize;
        steps(rail.range(), count).map(|t| self.at(t)).collect()
    }

    /// Where it has got to at a parameter of its rails.
    pub fn at(&self, t: f64) -> Result<Transform> {
        match self {
            Self::Slide { direction, .. } => Transform::translation(direction * t),
            Self::Turn { axis, .. } => Transform::rotation(axis.origin, axis.z, t),
            Self::Follow(moving_frame) => Ok(moving_frame.at(t)),
        }
    }

    /// The path of a point.
    pub fn rail(&self, point: Vec3) -> Path {
        match *self {
            Self::Slide { direction, length } => Path::new(Curve::Line { origin: point, direction }, [0.0, length]),
            Self::Follow(ref moving_frame) => moving_frame.rail(point),
            Self::Turn { axis, angle } => {
                let out = across(point - axis.origin, axis.z);
                Path::new(
                    Curve::Circle { frame: Frame::with_x(point - out, axis.z, out), radius: out.magnitude() },
                    [0.0, angle],
                )
            }
        }
    }

    /// The surface that a path sweeps out: an analytic one wherever that is exact.
    pub fn wall(&self, path: &Path) -> Option<Surface> {
        let (middle, tangent) = path.along(0.5);
        let curve = path.curve().clone();
        Some(match (self.clone(), path.curve()) {
            (Self::Follow(moving_frame), _) => moving_frame.wall(path)?,
            (Self::Slide { direction, .. }, Curve::Line { .. }) => {
                Surface::Plane(Frame::with_x(path.ends()[0], unit(tangent.cross(direction)), tangent))
            }
            (Self::Slide { direction, length }, Curve::Circle { frame, radius })
                if frame.z.cross(direction).magnitude() * length < SLACK =>
            {
                Surface::Cylinder { frame: *frame, radius: *radius }
            }
            (Self::Slide { direction, length }, _) => {
                Freeform::surface(Form::Extrusion { curve, direction }, Rect([path.range(), [0.0, length]]))
            }
            (Self::Turn { axis, .. }, _) => {
                let frame = Frame::with_x(axis.origin, axis.z, middle - axis.origin);
                let form = || Form::Revolution { curve, origin: axis.origin, axis: axis.z };
                turned(&frame, path).unwrap_or_else(|| Freeform::surface(form(), Rect([[0.0, TAU], path.range()])))
            }
        })
    }
}

/// The analytic surface of a path that turns about the z axis of a frame, if there is one. The path's middle is in the
/// frame's xz plane.
fn turned(frame: &Frame, path: &Path) -> Option<Surface> {
    const EXACT: f64 = 0.1 * LINEAR;
    let points = [0.0, 0.3, 0.6, 1.0].map(|share| frame.local(path.along(share).0));
    let level = |height: f64| frame.at(frame.origin + frame.z * height);
    let (a, b, in_meridian) = (points[0], points[3], points.iter().all(|point| point.y.abs() < EXACT));
    match *path.curve() {
        Curve::Line { .. } if (a.z - b.z).abs() < EXACT => Some(Surface::Plane(level(a.z))),
        Curve::Line { .. } if in_meridian && (a.x - b.x).abs() < EXACT => {
            Some(Surface::Cylinder { frame: level(a.z), radius: a.x })
        }
        Curve::Line { .. } if in_meridian => {
            Some(Surface::Cone { frame: level(a.z), radius: a.x.max(0.0), angle: ((b.x - a.x) / (b.z - a.z)).atan() })
        }
        Curve::Circle { frame: circle, radius } if in_meridian => match frame.local(circle.origin) {
            center if center.x.abs() < EXACT => Some(Surface::Sphere { frame: level(center.z), radius }),
            center => {
                (center.x > 0.0).then(|| Surface::Torus { frame: level(center.z), major: center.x, minor: radius })
            }
        },
        _ => None,
    }
}
