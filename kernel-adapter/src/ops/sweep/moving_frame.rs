//! A rigid motion along any curve.
//!
//! One frame is fitted with splines. Every other point is a fixed mixture of that frame's origin and axes, so rails and
//! walls have the same knots, and agree exactly.

use crate::geometry::fit::Net;
use crate::geometry::{Path, Surface};
use crate::numeric::tolerance::{FREEFORM_FIT, PARALLEL};
use crate::numeric::*;
use crate::ops::local::Guide;
use crate::ops::sketch::profile::plane_of;
use crate::ops::sketch::splines::together;
use crate::ops::sketch::wire::{JOINT, Leg, Wire};

/// How far a path may be from a helix, as a share of the chord that is tried.
const HELIX_MISS: f64 = 1e-4;
/// The share of the path over which the tangent's change is measured.
const DIFFERENCE_STEP: f64 = 1e-5;

pub struct MovingFrame {
    /// The origin, and the tip of each axis at the length `reach`.
    net: Net,
    columns: [Path; 3],
    start: Frame,
    reach: f64,
}

/// A frame carried from one parameter of a guide to another with no twist, by pairs of reflections.
fn carried(guide: &Guide, mut frame: Frame, range: Range) -> Frame {
    let reflected = |vector: Vec3, normal: Vec3| vector - unit(normal) * (2.0 * vector.dot(unit(normal)));
    for (origin, z) in steps(range, 8).skip(1).map(|t| guide.at(t)).filter(|_| range[1] > range[0]) {
        let chord = origin - frame.origin;
        frame = Frame::with_x(origin, z, reflected(reflected(frame.x, chord), z - reflected(frame.z, chord)));
    }
    frame
}

/// The way to the centre of curvature, from points `step` to either side.
fn inward(guide: &Guide, t: f64, step: f64) -> Vec3 {
    guide.at(t - step).0 + guide.at(t + step).0 - guide.at(t).0 * 2.0
}

/// If the guide is a helix: a frame on its axis, and the angle and the rise for each unit of its parameter.
fn screw(guide: &Guide) -> Option<(Frame, f64, f64)> {
    let (range, breaks) = (guide.range(), guide.breaks(guide.range()));
    let step = (range[1] - range[0]) / (breaks.len() as f64 / 2.0).max(4.0);
    let ([a, b], start) = ([1.0, 2.0].map(|i| inward(guide, range[0] + i * step, step)), guide.at(range[0] + step).0);
    let (axis, angle) = (unit(a.cross(b)), angle_between(a, b));
    let frame = Frame::with_x(start + a / (2.0 - 2.0 * angle.cos()), axis, -a);
    let rise = (guide.at(range[1]).0 - guide.at(range[0]).0).dot(axis) / (range[1] - range[0]);
    let fits = |t: f64| {
        let since = t - range[0] - step;
        let ideal =
            frame.origin + frame.radial(since * angle / step).0 * start.distance(frame.origin) + axis * (rise * since);
        ideal.distance(guide.at(t).0) < HELIX_MISS * a.magnitude()
    };
    steps(range, 23).all(fits).then_some((frame, angle / step, rise))
}

impl MovingFrame {
    /// The motion of a frame, true to tolerance for points within `reach` of its origin.
    pub fn new(breaks: &[f64], closed: bool, reach: f64, frame: impl Fn(f64) -> Frame + Sync) -> Option<Self> {
        let row = |t: f64| {
            let Frame { origin, x, y, z } = frame(if closed && t == breaks[breaks.len() - 1] { breaks[0] } else { t });
            Some([Vec3::zero(), x, y, z].map(|axis| (origin + axis * reach).extend(1.0)).to_vec())
        };
        let net = Net::fit(breaks, closed, FREEFORM_FIT / 2.0, row)?;
        Some(Self { columns: [0, 1, 3].map(|i| net.path(|row| row[i])), net, start: frame(breaks[0]), reach })
    }

    /// Along a leg: turning with its curvature if `frenet`, and otherwise as little as it can.
    pub(crate) fn along(leg: &Leg, frenet: bool, reach: f64) -> Option<Self> {
        let guide = Guide::new(leg.path.clone(), leg.forward);
        let (range, (start, tangent)) = (guide.range(), guide.at(guide.range()[0]));
        let closed = start.distance(guide.at(range[1]).0) <= JOINT && tangent.distance(guide.at(range[1]).1) < PARALLEL;
        let mut breaks: Vec<f64> = leg.path.nodes().iter().map(|node| node.0 * sign(leg.forward)).collect();
        breaks.sort_by(f64::total_cmp);
        let plane = || plane_of(&[&Wire::new(vec![leg.clone()])]).is_ok();
        if let Some((axis, rate, _)) = screw(&guide).filter(|_| frenet) {
            return Self::new(&breaks, closed, reach, |t| {
                Frame::with_x(guide.at(t).0, axis.z, axis.radial(rate * (t - range[0])).0)
            });
        } else if frenet && !plane() {
            let step = DIFFERENCE_STEP * (range[1] - range[0]);
            let frame = |t: f64| {
                let t_in = t.clamp(range[0] + step, range[1] - step);
                Frame::with_x(guide.at(t).0, guide.at(t).1, guide.at(t_in + step).1 - guide.at(t_in - step).1)
            };
            return Self::new(&breaks, closed, reach, frame);
        }
        let mut frames = vec![Frame::new(start, tangent)];
        breaks.windows(2).for_each(|pair| frames.push(carried(&guide, frames[frames.len() - 1], [pair[0], pair[1]])));
        // Round a closed curve the frame comes back turned, and that is undone evenly on the way.
        let twist =
            if closed { nearest_turn(frames[0].angle_of(start + frames[frames.len() - 1].x), 0.0, TAU) } else { 0.0 };
        Self::new(&breaks, closed, reach, |t| {
            let i = breaks.partition_point(|&at| at <= t).max(1) - 1;
            let frame = carried(&guide, frames[i], [breaks[i], t]);
            Frame::with_x(frame.origin, frame.z, frame.radial(-twist * (t - range[0]) / (range[1] - range[0])).0)
        })
    }

    /// Where everything is at a parameter of the rails.
    pub fn at(&self, t: f64) -> Transform {
        let [origin, x, z] = self.columns.each_ref().map(|path| path.curve().point(t));
        Transform::between(&self.start, &Frame::with_x(origin, unit(z - origin), x - origin))
    }

    /// Where it ends, unless it is closed.
    pub fn end(&self) -> Option<Transform> {
        (!self.net.knots.is_periodic()).then(|| self.at(self.net.knots.domain()[1]))
    }

    fn carry(&self, point: Vec3, row: &[Vec4]) -> Vec4 {
        let local = self.start.local(point) / self.reach;
        row[0] + (0..3).map(|axis| (row[axis + 1] - row[0]) * local[axis]).sum::<Vec4>()
    }

    pub fn rail(&self, point: Vec3) -> Path {
        self.net.path(|row| self.carry(point, row))
    }

    pub fn wall(&self, path: &Path) -> Option<Surface> {
        let mut net =
            together(&[Leg { path: path.clone(), forward: true }], path.ends()[0].distance(path.ends()[1]) <= JOINT)?;
        let carried = |point: Vec4| {
            self.net.rows.iter().map(|row| self.carry(point.truncate() / point.w, row) * point.w).collect()
        };
        net.rows.iter_mut().for_each(|row| *row = carried(row[0]));
        let surface = net.surface(self.net.knots.clone());
        // The sides of a plane sweep are planes. A coil's side is one spline, which no seam cuts into turns; but only a
        // cylinder can carry turns that touch.
        let window = Rect([net.knots.domain(), self.net.knots.domain()]);
        let touches = || self.rail(path.ends()[0]).within(self.rail(path.ends()[1]).along(0.5).0, JOINT).is_some();
        Some(
            path.curve()
                .is_line()
                .then(|| surface.recognize(&window, FREEFORM_FIT))
                .flatten()
                .filter(|simple| simple.is_plane() || (matches!(simple, Surface::Cylinder { .. }) && touches()))
                .unwrap_or(surface),
        )
    }
}
