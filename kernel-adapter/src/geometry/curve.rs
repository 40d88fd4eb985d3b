//! Unbounded curves. One in a parameter plane is the same type, with z = 0.

use super::Spline;
use crate::numeric::roots::root;
use crate::numeric::tolerance::{LAST_BITS, LINEAR, NOT_ZERO, SLACK};
use crate::numeric::*;
use std::sync::Arc;

/// The sine below which three points are too nearly in a line to have a circle.
const IN_LINE: f64 = 1e-7;
/// A slope that changes by less than this share of the speed has only rounding in it.
const LEAST_SWING: f64 = 1e-11;
/// A share of the way between two samples that is just beside one.
const BESIDE: f64 = 1e-5;
/// A turning point within this share of the range of an end is that end.
const AT_END: f64 = 1e-10;

/// A parameter, with the point and the derivative there.
type Sample = (f64, (Vec3, Vec3));

/// Every kind of curve that a `.brep` file can hold. Conics lie in the xy plane of their frame.
#[derive(Clone, Debug, PartialEq)]
pub enum Curve {
    /// The direction is a unit vector, except in a parameter plane and on a degenerate edge.
    Line {
        origin: Vec3,
        direction: Vec3,
    },
    Circle {
        frame: Frame,
        radius: f64,
    },
    Ellipse {
        frame: Frame,
        major: f64,
        minor: f64,
    },
    Parabola {
        frame: Frame,
        focal: f64,
    },
    Hyperbola {
        frame: Frame,
        major: f64,
        minor: f64,
    },
    Spline(Arc<Spline>),
    Offset(Arc<OffsetCurve>),
}

/// `basis`, moved by `distance` along its tangent crossed with `direction`.
#[derive(Clone, Debug, PartialEq)]
pub struct OffsetCurve {
    pub basis: Curve,
    pub distance: f64,
    pub direction: Vec3,
}

impl OffsetCurve {
    fn at(&self, t: f64) -> (Vec3, Vec3) {
        let [point, slope, bend] = self.basis.bending_at(t);
        let aside = slope.cross(self.direction);
        let turning = across(bend.cross(self.direction), unit(aside)) / aside.magnitude().max(NOT_ZERO);
        (point + unit(aside) * self.distance, slope + turning * self.distance)
    }
}

impl From<Spline> for Curve {
    fn from(spline: Spline) -> Self {
        Self::Spline(Arc::new(spline))
    }
}

impl Curve {
    /// The circle from `a` through `b` to `c`, with `a` at angle 0, unless they are in a line.
    pub fn circle_through(a: Vec3, b: Vec3, c: Vec3) -> Option<Self> {
        let (ab, ac) = (b - a, c - a);
        let normal = ab.cross(ac);
        (normal.magnitude() > IN_LINE * ab.magnitude() * ac.magnitude()).then(|| {
            let to_center = (ac * ab.magnitude2() - ab * ac.magnitude2()).cross(normal) / (2.0 * normal.magnitude2());
            Self::Circle {
                frame: Frame::with_x(a + to_center, unit(normal), -to_center),
                radius: to_center.magnitude(),
            }
        })
    }

    /// The point at `t` and the derivative there.
    pub fn at(&self, t: f64) -> (Vec3, Vec3) {
        let conic = |frame: &Frame, x, y, dx, dy| (frame.origin + frame.flat(x, y), frame.flat(dx, dy));
        match self {
            Self::Line { origin, direction } => (origin + direction * t, *direction),
            Self::Circle { frame, radius: a @ b } | Self::Ellipse { frame, major: a, minor: b } => {
                let (sin, cos) = sin_cos(t);
                conic(frame, a * cos, b * sin, -a * sin, b * cos)
            }
            Self::Parabola { frame, focal } => conic(frame, t * t / (4.0 * focal), t, t / (2.0 * focal), 1.0),
            Self::Hyperbola { frame, major, minor } => {
                let (sinh, cosh) = (t.sinh(), t.cosh());
                conic(frame, major * cosh, minor * sinh, major * sinh, minor * cosh)
            }
            Self::Spline(spline) => spline.at(t),
            Self::Offset(offset) => offset.at(t),
        }
    }

    /// The same, and the second derivative.
    pub(super) fn bending_at(&self, t: f64) -> [Vec3; 3] {
        const STEP: f64 = 1e-6;
        let with = |bend: &dyn Fn(Vec3) -> Vec3| {
            let (point, slope) = self.at(t);
            [point, slope, bend(point)]
        };
        match self {
            Self::Spline(spline) => spline.bending_at(t),
            Self::Line { .. } => with(&|_| Vec3::zero()),
            Self::Circle { frame, .. } | Self::Ellipse { frame, .. } => with(&|point| frame.origin - point),
            Self::Parabola { frame, focal } => with(&|_| frame.x / (2.0 * focal)),
            Self::Hyperbola { frame, .. } => with(&|point| point - frame.origin),
            Self::Offset(offset) => with(&|_| (offset.at(t + STEP).1 - offset.at(t - STEP).1) / (2.0 * STEP)),
        }
    }

    #[inline]
    pub fn point(&self, t: f64) -> Vec3 {
        if let Self::Line { origin, direction } = self { origin + direction * t } else { self.at(t).0 }
    }

    pub fn is_line(&self) -> bool {
        matches!(self, Self::Line { .. })
    }

    /// Whether it is a line or a conic.
    pub fn is_analytic(&self) -> bool {
        !matches!(self, Self::Spline(_) | Self::Offset(_))
    }

    pub fn period(&self) -> Option<f64> {
        match self {
            Self::Circle { .. } | Self::Ellipse { .. } => Some(TAU),
            Self::Spline(spline) => spline.knots.period(),
            Self::Offset(offset) => offset.basis.period(),
            _ => None,
        }
    }

    /// The parameters over which it is defined: one period of a periodic curve.
    pub fn domain(&self) -> Range {
        match self {
            Self::Circle { .. } | Self::Ellipse { .. } => [0.0, TAU],
            Self::Spline(spline) => spline.knots.domain(),
            Self::Offset(offset) => offset.basis.domain(),
            _ => [f64::NEG_INFINITY, f64::INFINITY],
        }
    }

    /// Cuts `range` into pieces on each of which the curve is smooth and close to a polynomial of low degree.
    pub fn breaks(&self, range: Range) -> Vec<f64> {
        let every =
            |step: f64| steps(range, (((range[1] - range[0]) / step - SLACK).ceil() as usize).clamp(1, 512)).collect();
        match self {
            Self::Line { .. } => range.to_vec(),
            Self::Circle { .. } => every(FRAC_PI_2),
            Self::Ellipse { major, minor, .. } => every((minor / major).clamp(0.05, 0.8)),
            Self::Parabola { focal, .. } => every(focal.abs().max((range[1] - range[0]) / 32.0)),
            Self::Hyperbola { .. } => every(0.5),
            Self::Spline(spline) => spline.knots.breaks(range),
            Self::Offset(offset) => offset.basis.breaks(range),
        }
    }

    /// Parameters and points along `range`, so close that the curve turns by at most `turn` radians between two.
    pub fn samples(&self, range: Range, turn: f64) -> Vec<(f64, Vec3)> {
        let even = |count: usize| steps(range, count).map(|t| (t, self.point(t))).collect();
        match self {
            Self::Line { .. } => even(1),
            Self::Circle { .. } => even((((range[1] - range[0]) / turn - SLACK).ceil() as usize).clamp(1, 1 << 16)),
            _ => {
                let mut last = (range[0], self.at(range[0]));
                let mut samples = vec![(last.0, last.1.0)];
                for t in self.breaks(range).into_iter().skip(1) {
                    let next = (t, self.at(t));
                    self.refine(last, next, turn, 8, &mut samples);
                    last = next;
                }
                samples
            }
        }
    }

    fn refine(&self, a: Sample, b: Sample, turn: f64, depth: u8, out: &mut Vec<(f64, Vec3)>) {
        let t = (a.0 + b.0) / 2.0;
        let middle = (t, self.at(t));
        // Chords are compared with the tangent in the middle only: at a knot the tangent may jump.
        let (chords, tangent) = ([middle.1.0 - a.1.0, b.1.0 - middle.1.0], middle.1.1);
        let is_slight = |chord: &Vec3| 4.0 * chord.cross(tangent).magnitude() < turn * chord.dot(tangent);
        let is_bent = || {
            !chords.iter().all(is_slight)
                && 2.0 * (angle_between(chords[0], tangent) + angle_between(chords[1], tangent)) > turn
        };
        if depth > 0 && is_bent() && a.1.0.distance(middle.1.0) > LINEAR {
            self.refine(a, middle, turn, depth - 1, out);
            self.refine(middle, b, turn, depth - 1, out);
        } else {
            out.push((b.0, b.1.0));
        }
    }

    fn turns_between(&self, from: Sample, to: Sample, axis: usize, depth: u8, found: &mut Vec<f64>) {
        let (a, b, least) = (from.1.1[axis], to.1.1[axis], LEAST_SWING * to.1.1.magnitude());
        // The slope of the cubic through both samples is a parabola, with this Bézier ordinate between theirs.
        let middle = 3.0 * (to.1.0[axis] - from.1.0[axis]) / (to.0 - from.0) - a - b;
        if (a < 0.0) != (b < 0.0) && (a - b).abs() > least {
            found.push(root(|t| self.at(t).1[axis], (from.0, a), (to.0, b)));
        } else if depth > 0 && middle * a < 0.0 && middle.abs() * (to.0 - from.0) > crate::numeric::tolerance::FIT {
            let half = ((from.0 + to.0) / 2.0, self.at((from.0 + to.0) / 2.0));
            self.turns_between(from, half, axis, depth - 1, found);
            self.turns_between(half, to, axis, depth - 1, found);
        }
    }

    /// The parameters inside `range`, rising, at which one of the first `axes` coordinates turns back.
    pub fn turning_points(&self, range: Range, axes: usize) -> Vec<f64> {
        let mut found = Vec::new();
        match self {
            Self::Line { .. } => {}
            Self::Circle { frame, radius: a @ b } | Self::Ellipse { frame, major: a, minor: b } => {
                for axis in (0..axes).filter(|&axis| frame.x[axis].abs() + frame.y[axis].abs() > LAST_BITS) {
                    let angle = (b * frame.y[axis]).atan2(a * frame.x[axis]);
                    let first = range[0] + (angle - range[0]).rem_euclid(PI);
                    found.extend((0..8).map(|k| first + f64::from(k) * PI).take_while(|&t| t < range[1]));
                }
            }
            _ => {
                let mut last = (range[0], self.at(range[0]));
                let mut go_to = |t: f64, depth: u8| {
                    let next = (t, self.at(t));
                    (0..axes).for_each(|axis| self.turns_between(last, next, axis, depth, &mut found));
                    last = next;
                };
                let trend = |piece: &[f64]| {
                    if let Self::Spline(spline) = self { spline.trend((piece[0] + piece[1]) / 2.0, axes) } else { None }
                };
                let pieces =
                    Vec::from_iter(self.breaks(range).windows(2).map(|piece| ([piece[0], piece[1]], trend(piece))));
                // Just beside the samples, because at a knot a slope may jump, or vanish by symmetry.
                for run in pieces.chunk_by(|a, b| a.1 == b.1) {
                    let (first, last) = (run[0].0, run[run.len() - 1].0);
                    if run[0].1.is_some() {
                        go_to(lerp(first, BESIDE), 5);
                        go_to(lerp(last, 1.0 - BESIDE), 0);
                    } else {
                        for pair in self.samples([first[0], last[1]], 0.4).windows(2) {
                            [BESIDE, 0.5, 1.0 - BESIDE]
                                .into_iter()
                                .for_each(|s| go_to(lerp([pair[0].0, pair[1].0], s), 5));
                        }
                    }
                }
                go_to(range[1], 5);
            }
        }
        let slack = AT_END * (range[1] - range[0]);
        found.retain(|&t| t > range[0] + slack && t < range[1] - slack);
        found.sort_by(f64::total_cmp);
        found
    }

    /// Its image under a map of points and of directions that multiplies lengths by `scale`.
    fn mapped(&self, point: &dyn Fn(Vec3) -> Vec3, turn: &dyn Fn(Vec3) -> Vec3, scale: f64, hand: f64) -> Self {
        let map = |frame: &Frame| {
            let frame = frame.mapped(point, turn);
            Frame { z: frame.z * hand, ..frame }
        };
        match self {
            Self::Line { origin, direction } => Self::Line { origin: point(*origin), direction: turn(*direction) },
            Self::Circle { frame, radius } => Self::Circle { frame: map(frame), radius: radius * scale },
            Self::Ellipse { frame, major, minor } => {
                Self::Ellipse { frame: map(frame), major: major * scale, minor: minor * scale }
            }
            Self::Parabola { frame, focal } => Self::Parabola { frame: map(frame), focal: focal * scale },
            Self::Hyperbola { frame, major, minor } => {
                Self::Hyperbola { frame: map(frame), major: major * scale, minor: minor * scale }
            }
            Self::Spline(spline) => spline.mapped(point).into(),
            Self::Offset(offset) => Self::Offset(Arc::new(OffsetCurve {
                basis: offset.basis.mapped(point, turn, scale, hand),
                distance: offset.distance * scale,
                direction: turn(offset.direction) * hand,
            })),
        }
    }

    /// Its image, whose parameter is [`Curve::stretch`] times this one's.
    pub fn transformed(&self, by: &Transform) -> Self {
        self.mapped(&|p| by.point(p), &|d| by.direction(d), by.scale(), sign(!by.mirrors()))
    }

    /// The factor by which the parameter grows when lengths grow by `scale`.
    pub fn stretch(&self, scale: f64) -> f64 {
        match self {
            Self::Line { .. } | Self::Parabola { .. } => scale,
            Self::Offset(offset) => offset.basis.stretch(scale),
            _ => 1.0,
        }
    }

    /// The same curve with its parameter counted from `start`, if its kind allows that.
    pub fn restarted(&self, start: f64) -> Option<Self> {
        match self {
            Self::Line { direction, .. } => Some(Self::Line { origin: self.point(start), direction: *direction }),
            Self::Circle { frame, radius } => {
                let (x, y) = frame.radial(start);
                Some(Self::Circle { frame: Frame { x, y, ..*frame }, radius: *radius })
            }
            Self::Spline(spline) => Some(spline.restarted(start).into()),
            _ => None,
        }
    }

    /// Little more than `range` of it, if it is a spline of which that is a small part.
    pub(super) fn shortened(&self, range: Range) -> Option<Self> {
        if let Self::Spline(spline) = self { spline.shortened(range).map(Self::from) } else { None }
    }

    /// The same curve in the coordinates of the plane that it lies in.
    pub fn flattened(&self, plane: &Frame) -> Self {
        let flat = |p: Vec3| Vec3::new(p.x, p.y, 0.0);
        match self {
            Self::Offset(_) => self.mapped(&|p| flat(plane.local(p)), &|d| plane.local_vector(d), 1.0, plane.hand()),
            _ => self.mapped(&|p| flat(plane.local(p)), &|d| flat(plane.local_vector(d)), 1.0, 1.0),
        }
    }
}
