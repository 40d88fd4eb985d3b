//! The edge along each border.

use super::Sheet;
use super::layout::{Border, Layout, guide};
use crate::fit::{Grain, Primitive};
use crate::numbers::{centroid, least_by, most, thinned};
use crate::skin::Skin;
use crate::{Error, Result};
use kernel_adapter::geometry::fit::fit;
use kernel_adapter::geometry::{Curve, Path, Probe};
use kernel_adapter::interop::{HalfEdge, Patchwork, closed_forms, settle};
use kernel_adapter::numeric::*;
use std::collections::BTreeMap;

/// Where a fitted spline meets a face at a smaller sine, its own error decides where they cross.
const GLANCING: f64 = 0.25;
/// The same for primitives, which are far more exact.
const GRAZING: f64 = 0.02;

/// How much the mesh's own border counts against the surfaces: where they cross, and where they glance off each other.
const CROSSING: f64 = 1e-4;
const TRACED: f64 = 0.3;

/// What is known of an edge before its ends are.
pub enum Course {
    /// It is on this line or conic.
    On(Curve),
    /// It is where its surfaces cross.
    Crossing,
    /// They glance off each other, so it is where the mesh has it. Its tolerance covers the gap.
    Traced,
}

pub struct Builder<'a> {
    pub skin: &'a Skin,
    pub sheets: &'a [Sheet],
    pub grain: Grain,
    pub tolerance: f64,
}

/// The parameter of the point of a line or a conic that is nearest a point close to it.
pub fn parameter(curve: &Curve, point: Vec3) -> f64 {
    let start = match *curve {
        Curve::Circle { frame, .. } => frame.angle_of(point),
        Curve::Ellipse { frame, major, minor } => (frame.local(point).y / minor).atan2(frame.local(point).x / major),
        Curve::Parabola { frame, .. } => frame.local(point).y,
        Curve::Hyperbola { frame, minor, .. } => (frame.local(point).y / minor).asinh(),
        _ => 0.0,
    };
    let closer = |&t: &f64| {
        Some(curve.at(t))
            .map(|(on, slope)| t + (point - on).dot(slope) / slope.magnitude2())
            .filter(|&next| curve.point(next).distance(point) < curve.point(t).distance(point))
    };
    std::iter::successors(Some(start), closer).take(12).last().unwrap_or(start)
}

/// Those of some points in a row, with no jump where it closes.
pub fn parameters(curve: &Curve, points: &[Vec3]) -> Vec<f64> {
    let mut all = Vec::from_iter(points.iter().map(|&point| parameter(curve, point)));
    for (at, period) in (1..all.len()).zip(curve.period().into_iter().cycle()) {
        all[at] = nearest_turn(all[at], all[at - 1], period);
    }
    all
}

/// Heights that pull a point back from a `shift`, with at least some weight. The pull grows with the share of the search's radius
/// by which the surfaces still `miss` it, so a point stays near where they do not meet.
pub fn anchored(shift: Vec3, least: f64, miss: f64) -> [(f64, Vec3); 3] {
    let weight = least.max((0.1 * miss).sqrt().min(1.0));
    [Vec3::unit_x(), Vec3::unit_y(), Vec3::unit_z()].map(|way| (weight * shift.dot(way), way * weight))
}

impl Builder<'_> {
    /// How far a border may be from its edge. In a dense mesh it zigzags along the triangles.
    pub fn stray(&self, border: &Border) -> f64 {
        let longest = most(border.points.windows(2).map(|pair| pair[0].distance(pair[1])));
        if self.grain.is_dense { 2.0 * (self.tolerance + longest) } else { self.tolerance }
    }

    /// A point near a start on both surfaces, square to a direction. The start holds it where they glance off each other.
    fn drawn(&self, border: &Border, start: Vec3, along: Vec3, anchor: f64) -> Vec3 {
        let (mut point, sheets) = (start, border.faces.map(|face| &self.sheets[face]));
        let stray = self.tolerance.max(self.grain.coarseness * 10.0);
        let mut probes = sheets.map(|sheet| Probe::new(&sheet.surface));
        // It lies on a primitive rather than on a spline.
        let weights = sheets.map(|sheet| if sheet.primitive.is_some() && anchor == TRACED { 100.0 } else { 1.0 });
        for _ in 0..if anchor == TRACED { 1 } else { 4 } {
            let held = point;
            point = settle(held, |at| {
                let of_spline = |probe: &mut Probe| {
                    Some(probe.signed_distance(at))
                        .map(|signed| (signed.height, signed.normal))
                        .unwrap_or((0.0, Vec3::zero()))
                };
                let [a, b] = [0, 1].map(|k| {
                    if sheets[k].primitive.is_some() { sheets[k].over(at) } else { of_spline(&mut probes[k]) }
                });
                let [x, y, z] = anchored(at - held, anchor, a.0.abs().max(b.0.abs()) / stray);
                [
                    (a.0 * weights[0], a.1 * weights[0]),
                    (b.0 * weights[1], b.1 * weights[1]),
                    ((at - start).dot(along), along),
                    x,
                    y,
                    z,
                ]
            })
            .0;
        }
        point
    }

    fn course(&self, border: &Border, contact: Option<&Curve>) -> Course {
        let (sheets, few) = (
            border.faces.map(|face| &self.sheets[face]),
            [thinned(&border.points, 16), vec![border.points[border.points.len() - 1]]].concat(),
        );
        let region = Bounds::of(border.points.iter().copied())
            .grown(border.length() + 4.0 * self.stray(border) + 0.05 * self.skin.size());
        if let Some(curve) = contact {
            return Course::On(curve.clone());
        }
        let are_primitives = sheets.iter().all(|sheet| sheet.primitive.is_some());
        let known = if are_primitives { closed_forms(sheets.map(|sheet| &sheet.surface), &region) } else { Vec::new() };
        let miss = |curve: &Curve| most(few.iter().map(|&point| curve.point(parameter(curve, point)).distance(point)));
        let nearest = least_by(known, miss);
        let is_steep = |point: &&Vec3| {
            sheets[0].over(**point).1.cross(sheets[1].over(**point).1).magnitude()
                > if are_primitives { GRAZING } else { GLANCING }
        };
        let meets = |&point: &Vec3| {
            let on = self.drawn(border, point, Vec3::zero(), CROSSING);
            on.distance(point) <= 2.0 * self.stray(border)
                && sheets.iter().all(|sheet| sheet.over(on).0.abs() < tolerance::SMALLEST)
        };
        let steep = || if few.iter().all(meets) { few.iter().filter(is_steep).count() } else { 0 };
        match nearest.filter(|curve| miss(curve) <= 2.0 * self.stray(border)) {
            Some(curve) => Course::On(curve),
            None if steep()
                >= [few.len(), if self.grain.is_dense { few.len() / 2 } else { 1 }][usize::from(are_primitives)] =>
            {
                Course::Crossing
            }
            None => Course::Traced,
        }
    }

    /// A border's points between its true ends. Those of a dense mesh are averaged in runs.
    fn waypoints(&self, border: &Border, [first, last]: [Vec3; 2]) -> Vec<Vec3> {
        let inner = &border.points[1..border.points.len() - 1];
        let run = if self.grain.is_dense { (inner.len() / 8).clamp(2, 6).max(inner.len() / 60) } else { 1 };
        let clear = if self.grain.is_dense {
            0.7 * border.length() * run as f64 / border.points.len() as f64
        } else {
            20.0 * self.grain.noise
        };
        let between = inner
            .chunks_exact(run)
            .map(centroid)
            .filter(|point| point.distance(first).min(point.distance(last)) > clear);
        let mut points = Vec::from_iter([first].into_iter().chain(between).chain([last]));
        points.dedup();
        points
    }

    /// Whether an edge is straight, and is better taken from its vertices than from its surfaces. Where four planes just miss
    /// having a point in common, their own lines cross beside the vertex. A plane that just misses a cone's tip cuts a hyperbola.
    fn is_chord(&self, border: &Border, course: &Course, ends: [Vec3; 2]) -> bool {
        let (sheets, size) = (border.faces.map(|face| &self.sheets[face]), self.skin.size());
        let is_tip = |sheet: &&Sheet| {
            ends.iter()
                .any(|&end| sheet.primitive.and_then(|own| own.tip_near(end, Primitive::AT_TIP * size)).is_some())
        };
        let is_missed = |end: &Vec3| matches!(course, Course::On(curve) if curve.point(parameter(curve, *end)).distance(*end) > 0.01 * tolerance::LINEAR);
        ends[0] != ends[1]
            && match sheets.iter().filter(|sheet| sheet.surface.is_plane()).count() {
                2 => ends.iter().any(is_missed),
                1 => sheets.iter().any(is_tip),
                _ => false,
            }
    }

    /// With whether it runs the border's way.
    fn path(&self, border: &Border, course: &Course, ends: [Vec3; 2]) -> Option<(Path, bool)> {
        if self.is_chord(border, course, ends) {
            return Some((Path::between(ends[0], ends[1]), true));
        } else if let Course::On(curve) = course {
            let along = parameters(curve, &[&ends[..1], &border.points, &ends[1..]].concat());
            let (from, to) = (along[0], along[along.len() - 1]);
            let turns = curve.period().map_or(0.0, |period| (from.min(to) / period).floor() * period);
            return (from != to)
                .then(|| (Path::new(curve.clone(), [from.min(to) - turns, from.max(to) - turns]), from < to));
        }
        let (points, is_closed) = (self.waypoints(border, ends), border.ends[0] == border.ends[1]);
        let guide = guide(points, is_closed, if self.grain.is_dense { f64::INFINITY } else { self.grain.sagitta() })?;
        let (anchor, closeness) = match course {
            Course::Crossing if border.faces.iter().all(|&face| self.sheets[face].primitive.is_some()) => {
                (CROSSING, tolerance::FIT)
            }
            Course::Crossing => (CROSSING, 10.0 * tolerance::NEAR),
            _ => (TRACED, 1e-3 * self.tolerance),
        };
        let on_both =
            |t: f64| Some(guide.curve().at(t)).map(|(start, along)| self.drawn(border, start, unit(along), anchor));
        let path = Path::new(
            fit(&guide.curve().breaks(guide.range()), on_both, |a, b| {
                a.distance(b) / (closeness + 50.0 * tolerance::noise(b))
            })?,
            guide.range(),
        );
        Some((path.recognize(4.0 * closeness).unwrap_or(path), true))
    }

    /// `contacts` has the curves of the borders along which faces are tangent.
    pub fn patchwork(&self, layout: Layout, contacts: &BTreeMap<usize, Curve>) -> Result<Patchwork> {
        let courses = map_all(&Vec::from_iter(layout.borders.iter().enumerate()), |(at, border)| {
            self.course(border, contacts.get(at))
        });
        let (points, edges) = self.corners(layout.corners, layout.borders.into_iter().zip(courses).collect());
        let paths = map_all(&edges, |(border, course)| self.path(border, course, border.ends.map(|end| points[end])));
        let (mut work, mut half_edges) = (
            Patchwork { points, allowance: self.tolerance, ..Patchwork::default() },
            vec![Vec::new(); self.sheets.len()],
        );
        for ((border, _), path) in edges.iter().zip(paths) {
            let [left, right] = border.faces.map(|face| self.sheets[face].name());
            let (path, is_forward) = path.ok_or_else(|| {
                Error::at(
                    format!("a {left} and a {right} do not meet where the mesh has their edge"),
                    border.points[border.points.len() / 2],
                )
            })?;
            half_edges[border.faces[0]].push(HalfEdge::new(work.edges.len(), is_forward));
            half_edges[border.faces[1]].push(HalfEdge::new(work.edges.len(), !is_forward));
            work.edges.push((path, if is_forward { border.ends } else { [border.ends[1], border.ends[0]] }));
        }
        work.patches = self.sheets.iter().zip(half_edges).map(|(sheet, own)| sheet.patch(self.skin, own)).collect();
        Ok(work)
    }
}
