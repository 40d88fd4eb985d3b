//! Surfaces as maps from a parameter plane.

use super::fit::fit_within;
use super::lattice::turned;
use super::{Curve, Form, Freeform, Path};
use crate::numeric::tolerance::{FIT, ROUNDING};
use crate::numeric::*;
use smallvec::{SmallVec, smallvec};
use std::sync::Arc;

/// Every kind of surface that a `.brep` file can hold. On the round ones u is the angle about the frame's z axis.
#[derive(Clone, Debug, PartialEq)]
pub enum Surface {
    Plane(Frame),
    Cylinder {
        frame: Frame,
        radius: f64,
    },
    /// v runs along the slope from the circle of `radius`. Only the half where the radius is positive is the surface.
    Cone {
        frame: Frame,
        radius: f64,
        angle: f64,
    },
    Sphere {
        frame: Frame,
        radius: f64,
    },
    Torus {
        frame: Frame,
        major: f64,
        minor: f64,
    },
    Freeform(Arc<Freeform>),
}

/// A side of the parameter plane that is one point in space, such as a cone's apex.
#[derive(Clone, Copy, Debug)]
pub struct Pole {
    /// The parameter that is constant along that side, and its value.
    pub axis: usize,
    pub value: f64,
    /// Whether the surface lies at lower values.
    pub high: bool,
    pub point: Vec3,
}

impl Surface {
    /// The distance from the axis and the height of a round surface at `v`, and their derivatives.
    pub(crate) fn profile(&self, v: f64) -> [f64; 4] {
        let arc = |center: f64, radius: f64| {
            let (sin, cos) = sin_cos(v);
            [center + radius * cos, radius * sin, -radius * sin, radius * cos]
        };
        match self {
            Self::Cylinder { radius, .. } => [*radius, v, 0.0, 1.0],
            Self::Cone { radius, angle, .. } => {
                let (sin, cos) = sin_cos(*angle);
                [radius + v * sin, v * cos, sin, cos]
            }
            Self::Sphere { radius, .. } => arc(0.0, *radius),
            Self::Torus { major, minor, .. } => arc(*major, *minor),
            Self::Plane(_) | Self::Freeform(_) => [f64::NAN; 4],
        }
    }

    /// The point at `uv` and the derivatives there along u and v.
    pub fn at(&self, uv: Vec2) -> [Vec3; 3] {
        match self {
            Self::Plane(frame) => [frame.origin + frame.flat(uv.x, uv.y), frame.x, frame.y],
            Self::Freeform(freeform) => freeform.at(uv),
            Self::Cylinder { frame, .. }
            | Self::Cone { frame, .. }
            | Self::Sphere { frame, .. }
            | Self::Torus { frame, .. } => turned(frame, frame.radial(uv.x), self.profile(uv.y)),
        }
    }

    pub fn point(&self, uv: Vec2) -> Vec3 {
        self.at(uv)[0]
    }

    /// The unit normal at `uv`: the derivative along u crossed with that along v, or its limit at a pole.
    pub fn normal(&self, uv: Vec2) -> Vec3 {
        match self {
            Self::Plane(frame) => frame.x.cross(frame.y),
            Self::Cone { frame, angle, .. } => {
                let (sin, cos) = sin_cos(*angle);
                (frame.radial(uv.x).0 * cos - frame.z * sin) * frame.hand()
            }
            Self::Freeform(freeform) => freeform.normal(uv),
            _ => self.signed_distance(self.point(uv)).normal,
        }
    }

    /// The same, given the derivatives there.
    pub(crate) fn normal_from(&self, uv: Vec2, du: Vec3, dv: Vec3) -> Vec3 {
        match self {
            Self::Freeform(freeform) if freeform.is_regular(du, dv) => unit(du.cross(dv)),
            _ => self.normal(uv),
        }
    }

    /// The point, its derivatives, the unit normal and its derivatives.
    pub(crate) fn with_normal(&self, uv: Vec2) -> [Vec3; 6] {
        const STEP: f64 = 1e-6;
        let exact = if let Self::Freeform(freeform) = self { freeform.with_normal(uv) } else { None };
        exact.unwrap_or_else(|| {
            let [point, du, dv] = self.at(uv);
            let turn = |way: Vec2| (self.normal(uv + way * STEP) - self.normal(uv - way * STEP)) * (0.5 / STEP);
            let along_v = if self.is_ruled() { Vec3::zero() } else { turn(Vec2::unit_y()) };
            [point, du, dv, self.normal(uv), turn(Vec2::unit_x()), along_v]
        })
    }

    /// The frame of an analytic surface.
    pub fn frame(&self) -> Option<&Frame> {
        match self {
            Self::Plane(frame)
            | Self::Cylinder { frame, .. }
            | Self::Cone { frame, .. }
            | Self::Sphere { frame, .. }
            | Self::Torus { frame, .. } => Some(frame),
            Self::Freeform(_) => None,
        }
    }

    pub fn is_plane(&self) -> bool {
        matches!(self, Self::Plane(_))
    }

    pub fn is_analytic(&self) -> bool {
        !matches!(self, Self::Freeform(_))
    }

    /// Whether it is straight along v.
    pub fn is_ruled(&self) -> bool {
        match self {
            Self::Sphere { .. } | Self::Torus { .. } => false,
            Self::Freeform(freeform) => matches!(freeform.form(), Form::Extrusion { .. }),
            _ => true,
        }
    }

    /// The step of parameter `axis` after which the surface repeats, if it closes that way.
    pub fn period(&self, axis: usize) -> Option<f64> {
        match self {
            Self::Plane(_) => None,
            Self::Torus { .. } => Some(TAU),
            Self::Freeform(freeform) => freeform.period(axis),
            _ => (axis == 0).then_some(TAU),
        }
    }

    /// Whether it closes along `axis` with a parameter that stops there, so that a seam can lie nowhere else.
    pub fn has_fixed_seam(&self, axis: usize) -> bool {
        matches!(self, Self::Freeform(freeform) if freeform.period(axis).is_some() && !freeform.form().repeats(axis))
    }

    /// `uv` moved by whole periods to lie nearest `target`.
    pub fn nearest_turn(&self, uv: Vec2, target: Vec2) -> Vec2 {
        [0, 1].map(|axis| self.period(axis).map_or(uv[axis], |p| nearest_turn(uv[axis], target[axis], p))).into()
    }

    pub fn poles(&self) -> SmallVec<[Pole; 2]> {
        let pole = |frame: &Frame, value: f64, high: bool| {
            let height = frame.local(self.point(Vec2::new(0.0, value))).z;
            Pole { axis: 1, value, high, point: frame.origin + frame.z * height }
        };
        let both = |frame: &Frame, value: f64| smallvec![pole(frame, -value, false), pole(frame, value, true)];
        match self {
            Self::Cone { frame, radius, angle } => smallvec![pole(frame, -radius / angle.sin(), *angle < 0.0)],
            Self::Sphere { frame, .. } => both(frame, FRAC_PI_2),
            Self::Torus { frame, major, minor } if *major <= minor * (1.0 + ROUNDING) => {
                both(frame, (-major / minor).max(-1.0).acos())
            }
            Self::Freeform(freeform) => freeform.poles().into(),
            _ => SmallVec::new(),
        }
    }

    /// The pole within `reach` of `point`.
    pub fn pole_at(&self, point: Vec3, reach: f64) -> Option<Pole> {
        self.poles().into_iter().find(|pole| pole.point.distance(point) <= reach)
    }

    /// Cuts `range` of parameter `axis` into pieces on each of which the surface is smooth and simple.
    pub fn breaks(&self, axis: usize, range: Range) -> Vec<f64> {
        match self {
            Self::Freeform(freeform) => freeform.form().breaks(axis, range),
            _ if self.is_plane() || (axis == 1 && self.is_ruled()) => range.to_vec(),
            _ => Form::angle_breaks(range),
        }
    }

    /// The curve along which parameter `axis` is `value`. Its own parameter is the other one, over `range`.
    pub fn iso(&self, axis: usize, value: f64, range: Range) -> Option<Path> {
        let uv = |t: f64| if axis == 0 { Vec2::new(value, t) } else { Vec2::new(t, value) };
        let [origin, du, dv] = self.at(uv(0.0));
        let circle = |center: Vec3, along: Vec3| {
            let (x, y) = (unit(origin - center), unit(along));
            Curve::Circle { frame: Frame { origin: center, x, y, z: x.cross(y) }, radius: origin.distance(center) }
        };
        let curve = match (self, axis) {
            (Self::Plane(_), 1) => Curve::Line { origin, direction: du },
            (_, 0) if self.is_ruled() => Curve::Line { origin, direction: dv },
            (Self::Freeform(freeform), _) => match *freeform.form() {
                Form::Revolution { origin: foot, axis: up, .. } if axis == 1 && !du.is_zero() => {
                    circle(origin - across(origin - foot, up), du)
                }
                _ => fit_within(&self.breaks(1 - axis, range), FIT, |t| self.point(uv(t)))?,
            },
            (Self::Sphere { frame, .. }, 0) => circle(frame.origin, dv),
            (Self::Torus { frame, major, .. }, 0) => circle(frame.origin + frame.radial(value).0 * *major, dv),
            _ => circle(self.frame().map(|frame| frame.origin + frame.z * frame.local(origin).z)?, du),
        };
        Some(Path::new(curve, range))
    }

    /// Its image, whose parameters are [`Surface::stretch`] times this one's.
    pub fn transformed(&self, by: &Transform) -> Self {
        let k = by.scale();
        match self {
            Self::Plane(frame) => Self::Plane(by.frame(frame)),
            Self::Cylinder { frame, radius } => Self::Cylinder { frame: by.frame(frame), radius: radius * k },
            Self::Cone { frame, radius, angle } => {
                Self::Cone { frame: by.frame(frame), radius: radius * k, angle: *angle }
            }
            Self::Sphere { frame, radius } => Self::Sphere { frame: by.frame(frame), radius: radius * k },
            Self::Torus { frame, major, minor } => {
                Self::Torus { frame: by.frame(frame), major: major * k, minor: minor * k }
            }
            Self::Freeform(freeform) => freeform.transformed(by, self.stretch(k)),
        }
    }

    /// The factors by which the parameters grow when lengths grow by `scale`.
    pub fn stretch(&self, scale: f64) -> Vec2 {
        match self {
            Self::Plane(_) => Vec2::new(scale, scale),
            Self::Cylinder { .. } | Self::Cone { .. } => Vec2::new(1.0, scale),
            Self::Sphere { .. } | Self::Torus { .. } => Vec2::new(1.0, 1.0),
            Self::Freeform(freeform) => match freeform.form() {
                Form::Extrusion { curve, .. } => Vec2::new(curve.stretch(scale), scale),
                Form::Revolution { curve, .. } => Vec2::new(1.0, curve.stretch(scale)),
                Form::Spline(_) => Vec2::new(1.0, 1.0),
                Form::Offset { basis, .. } => basis.stretch(scale),
            },
        }
    }
}

/// Values of each parameter that sample `rect` at least twice in every smooth piece.
pub(crate) fn sample_lines(surface: &Surface, rect: &Rect, least: usize) -> [Vec<f64>; 2] {
    [0, 1].map(|axis| {
        let breaks = surface.breaks(axis, rect.0[axis]);
        let count = least.div_ceil(breaks.len() - 1).max(2);
        let inner = breaks.windows(2).flat_map(|pair| steps([pair[0], pair[1]], count).skip(1));
        [breaks[0]].into_iter().chain(inner).collect()
    })
}
