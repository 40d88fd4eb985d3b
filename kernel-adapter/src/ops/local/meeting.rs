//! Points and curves on several surfaces at once, where it is roughly known where they are.

use super::Guide;
use crate::geometry::fit::fit;
use crate::geometry::{Curve, Path, Probe, Surface};
use crate::intersect::closed_forms;
use crate::numeric::tolerance::{CLEARLY_CROSSING, FIT, FREEFORM_FIT, MOST_GROWTH, fuzz, noise};
use crate::numeric::*;
use crate::ops::sketch::interpolate::through;
use nalgebra::{Matrix3, Vector3};

/// Holds a point still in the directions that the surfaces leave free.
const NEWTON_DAMPING: f64 = 1e-13;
/// Newton's method is content with this miss, in mm, once it has stopped gaining.
const STALLED: f64 = 1e-10;

/// Newton's method towards the zeros of some heights, each given with its unit gradient. Where they leave the point
/// free it does not move; where they disagree it is the best compromise. Gives the point and the largest height left.
pub fn settle<I: IntoIterator<Item = (f64, Vec3)>>(mut point: Vec3, mut heights: impl FnMut(Vec3) -> I) -> (Vec3, f64) {
    let mut worst = f64::INFINITY;
    for round in 0..40 {
        let (mut form, mut pull) = (Matrix3::identity() * NEWTON_DAMPING, Vector3::zeros());
        worst = 0.0;
        for (height, normal) in heights(point) {
            let normal = Vector3::new(normal.x, normal.y, normal.z);
            (form, pull) = (form + normal * normal.transpose(), pull + normal * height);
            worst = if height.is_nan() { f64::INFINITY } else { worst.max(height.abs()) };
        }
        let Some(step) = form.cholesky().map(|form| form.solve(&pull)) else { break };
        if worst <= noise(point) || step.norm() <= noise(point) || (round > 8 && worst < STALLED) || round == 39 {
            break;
        }
        point -= Vec3::new(step.x, step.y, step.z);
    }
    (point, worst)
}

/// Two surfaces that meet in an edge.
#[derive(Clone, Copy)]
pub struct Meeting<'a> {
    pub surfaces: [&'a Surface; 2],
    /// If they are tangent: the edge as it was, and a surface that it was on. The new edge is straight above the old.
    pub above: Option<(&'a Guide, &'a Surface)>,
    /// How far from them the points that are given may be.
    pub tolerance: f64,
}

impl<'a> Meeting<'a> {
    /// For tangent surfaces, how far to the side of their edge a point is.
    pub fn aside(&self, point: Vec3) -> Option<(f64, Vec3)> {
        let (guide, old) = self.above?;
        let (on, tangent) = guide.at(guide.beside(point));
        let side = unit(tangent.cross(old.signed_distance(on).normal));
        Some(((point - on).dot(side), side))
    }

    /// The point of both that is near `start`: in the plane through it that is square to `along`, unless that is zero.
    pub fn onto(&self, start: Vec3, along: Vec3) -> Option<Vec3> {
        let mut probes = self.surfaces.map(Probe::new);
        let mut height =
            |i: usize, point: Vec3| Some(probes[i].signed_distance(point)).map(|signed| (signed.height, signed.normal));
        let (point, miss) = settle(start, |point| {
            let second = self.aside(point).or_else(|| height(1, point));
            [height(0, point), second, Some(((point - start).dot(along), along))].into_iter().flatten()
        });
        let on_second = self.above.is_none() || height(1, point)?.0.abs() <= self.tolerance + fuzz(point);
        (miss <= self.tolerance + fuzz(point) && on_second).then_some(point)
    }

    fn fit_tolerance(&self) -> f64 {
        if self.surfaces.iter().all(|surface| surface.is_analytic()) {
            FIT
        } else {
            FREEFORM_FIT.max(self.tolerance / 20.0)
        }
    }

    /// Their curve beside a guide, with the guide's parameter.
    pub fn beside(&self, guide: &Guide, range: Range) -> Option<Path> {
        let on_both = |t: f64| self.onto(guide.at(t).0, guide.at(t).1);
        let excess = |a: Vec3, b: Vec3| a.distance(b) / (self.fit_tolerance() + 50.0 * noise(b));
        let curve = fit(&guide.breaks(range), on_both, excess)?;
        // Where the points jump to another branch, no spline follows them.
        let follows = |pair: &[f64]| {
            let t = lerp([pair[0], pair[1]], 0.3);
            on_both(t)
                .is_some_and(|point| point.distance(curve.point(t)) <= MOST_GROWTH * (self.tolerance + fuzz(point)))
        };
        curve.breaks(range).windows(2).all(follows).then(|| Path::new(curve, range))
    }

    /// The part of a line or a conic that passes the points in order, and whether it runs their way.
    fn part_through(&self, curve: Curve, points: &[Vec3]) -> Option<(Path, bool)> {
        let path = crate::intersect::spanning(curve, &Bounds::of(points.iter().copied()).grown(10.0 * self.tolerance))?;
        let slack = 20.0 * (self.tolerance + fuzz(points[0]));
        let mut sample_lines = points.iter().map(|&point| path.within(point, slack)).collect::<Option<Vec<f64>>>()?;
        for i in (1..sample_lines.len()).filter(|_| path.curve().period().is_some()) {
            sample_lines[i] = nearest_turn(sample_lines[i], sample_lines[i - 1], TAU);
        }
        let (from, to) = (sample_lines[0], sample_lines[sample_lines.len() - 1]);
        let turns = path.curve().period().map_or(0.0, |period| (from.min(to) / period).floor() * period);
        (from != to).then(|| (path.part([from.min(to) - turns, from.max(to) - turns]), from < to))
    }

    /// Adds points of their curve between the last one and `to`, until the chords follow it.
    fn fill(&self, to: Vec3, depth: u8, points: &mut Vec<Vec3>) -> Option<()> {
        let from = points[points.len() - 1];
        let middle = self.onto((from + to) / 2.0, unit(to - from))?;
        let bulge = middle.distance((from + to) / 2.0) / from.distance(to);
        // A thin hairpin hardly bulges, but its tangents give it away.
        let aslant = |point: Vec3| {
            let tangent =
                self.surfaces[0].signed_distance(point).normal.cross(self.surfaces[1].signed_distance(point).normal);
            tangent.magnitude() > CLEARLY_CROSSING && unit(tangent).dot(unit(to - from)).abs() < 0.95
        };
        if bulge > 2.0 {
            return None;
        } else if depth > 0 && (bulge > 0.06 || [from, middle, to].into_iter().any(aslant)) {
            return self.fill(middle, depth - 1, points).and_then(|()| self.fill(to, depth - 1, points));
        }
        points.extend([middle, to]);
        Some(())
    }

    /// Their curve through points that are on both, each within a half turn of the next, and whether it runs their way.
    pub fn through(&self, given: &[Vec3]) -> Option<(Path, bool)> {
        let mut points = vec![given[0]];
        let region = Bounds::of(given.iter().copied());
        let known = closed_forms(self.surfaces, &region.grown(region.diagonal()));
        // Of conics that share their ends, the points between tell which is meant.
        let lone_line = matches!(known[..], [Curve::Line { .. }]);
        match lone_line {
            true => points.push(given[given.len() - 1]),
            false => given[1..].iter().try_for_each(|&to| self.fill(to, 10, &mut points))?,
        }
        if let Some(exact) = known.into_iter().find_map(|curve| self.part_through(curve, &points)) {
            return Some(exact);
        }
        let closed = points[0] == points[points.len() - 1];
        let guide = Guide::new(through(&points[..points.len() - usize::from(closed)], &[], closed)?, true);
        let path = self.beside(&guide, guide.range())?;
        Some((path.recognize(4.0 * self.fit_tolerance()).unwrap_or(path), true))
    }
}
