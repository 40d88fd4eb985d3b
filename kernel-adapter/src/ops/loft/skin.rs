//! The faces through matched sections.
//!
//! Like parts of all sections are written as splines with the same knots. A spline through their first control points, one
//! through their second and so on then make a surface that holds each part exactly.

use super::section::{SAMPLES, Section};
use crate::assemble::{Graph, HalfEdge, ProtoFace};
use crate::geometry::fit::Net;
use crate::geometry::{Knots, Path, Spline, Surface};
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::{FREEFORM_FIT, LINEAR};
use crate::numeric::*;
use crate::ops::sketch::interpolate::{slopes, with_slopes};
use crate::ops::sketch::splines::together;
use crate::ops::sketch::wire::Leg;
use crate::ops::solid::{enclosed_by, merged};
use crate::ops::sweep::add_ring;
use crate::topology::Shape;
use crate::validate::Basis;

/// A cubic goes one way between two points while neither of its slopes is more than this many times their chord's.
const MONOTONE: f64 = 3.0;

/// How splines run from section to section.
pub struct Course<'a> {
    pub sections: &'a [Section],
    /// The step of their parameter after each section.
    pub chords: Vec<f64>,
    pub directions: [Option<Vec3>; 2],
    /// If it is taut: for each section, the shares of its slopes along its normal and across it that it keeps.
    shares: Option<Vec<[f64; 2]>>,
}

type Mover<'a> = &'a (dyn Fn(f64, &[Vec3], &mut [Vec3]) -> Option<()> + Sync);

/// Takes the splines out of their course.
pub struct Bend<'a> {
    /// It is smooth between these parameters.
    pub breaks: Vec<f64>,
    /// Moves their points at a parameter. It is also told where each has crossed the first section that is no point.
    pub moved: Mover<'a>,
    /// What that does to the first section and the last.
    pub ends: [Transform; 2],
}

impl<'a> Course<'a> {
    pub fn new(sections: &'a [Section], directions: [Option<Vec3>; 2]) -> Self {
        let apart = |i: usize| {
            sections[i]
                .samples()
                .zip(sections[(i + 1) % sections.len()].samples())
                .map(|(a, b)| a.distance(b))
                .sum::<f64>()
        };
        Self {
            sections,
            chords: (0..sections.len()).map(|i| apart(i) / SAMPLES as f64).collect(),
            directions,
            shares: None,
        }
    }

    pub fn spaced(self, chords: Vec<f64>) -> Self {
        Self { chords, ..self }
    }

    /// The slopes of the chords before and after a section.
    fn secants(&self, at: usize, point: impl Fn(usize) -> Vec3) -> [Vec3; 2] {
        [at.max(1) - 1, at.min(self.sections.len() - 2)].map(|from| (point(from + 1) - point(from)) / self.chords[from])
    }

    /// The same with slopes so gentle that no point turns back between two sections. They are cut by the same shares all round a
    /// section, so that what is round or smooth stays so.
    pub fn taut(self) -> Self {
        let samples = Vec::from_iter(self.sections.iter().map(|section| Vec::from_iter(section.samples())));
        let shares = |(at, section): (usize, &Section)| {
            let share = |sample: usize, way: Vec3| {
                let [a, b] = self.secants(at, |other| samples[other][sample]).map(|secant| secant.dot(way));
                match (a.abs().max(b.abs()) < LINEAR, a * b > 0.0) {
                    (true, _) => 1.0,
                    (_, true) => 2.0 * MONOTONE * a.abs().min(b.abs()) / (a + b).abs(),
                    _ => 0.0,
                }
            };
            let Frame { origin, x, y, z } = section.plane;
            let aside = |sample: usize| [x, y, unit(samples[at][sample] - origin)].map(|way| share(sample, way));
            [
                (0..SAMPLES).map(|sample| share(sample, z)).fold(1.0, f64::min),
                (0..SAMPLES).flat_map(aside).fold(1.0, f64::min),
            ]
        };
        Self { shares: Some(self.sections.iter().enumerate().map(shares).collect()), ..self }
    }

    /// The spline through a point of each section.
    pub fn spline(&self, points: &[Vec3]) -> Option<Spline> {
        let mut given = vec![None; points.len()];
        for (at, [along, aside]) in self.shares.iter().flatten().enumerate() {
            let (slope, normal) =
                (self.secants(at, |other| points[other]).iter().sum::<Vec3>() / 2.0, self.sections[at].plane.z);
            given[at] = Some(normal * (slope.dot(normal) * along) + across(slope, normal) * *aside);
        }
        for (at, direction) in [0, points.len() - 1].into_iter().zip(self.directions) {
            given[at] = direction.or(given[at]);
        }
        with_slopes(points, &slopes(points, &self.chords, &given, false), &self.chords, false)
    }

    /// The splines through some weighted points of each section, as rows of control points, and their knots.
    fn splines(&self, rows: &[Vec<Vec4>], bend: Option<&Bend>) -> Option<(Vec<Vec<Vec4>>, Knots)> {
        if rows[0].len() == 2 && self.directions == [None; 2] && bend.is_none() {
            return Some((rows.to_vec(), Knots::bezier(1)?));
        }
        let points =
            Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(|point| point.truncate() / point.w))));
        let splines = points.iter().map(|points| self.spline(points)).collect::<Option<Vec<_>>>()?;
        let Some(bend) = bend else {
            let weighted = splines
                .iter()
                .zip(rows)
                .map(|(spline, row)| spline.points.iter().map(|point| point * row[0].w).collect());
            return Some((weighted.collect(), splines[0].knots.clone()));
        };
        let crossings = Vec::from_iter(points.iter().map(|points| points[usize::from(self.sections[0].is_point())]));
        let net = Net::fit(&bend.breaks, false, FREEFORM_FIT / 2.0, |t| {
            let mut points = Vec::from_iter(splines.iter().map(|spline| spline.at(t).0));
            (bend.moved)(t, &crossings, &mut points)
                .map(|()| points.into_iter().map(|point| point.extend(1.0)).collect())
        })?;
        Some((
            (0..rows.len()).map(|at| net.rows.iter().map(|row| row[at] * rows[at][0].w).collect()).collect(),
            net.knots,
        ))
    }

    /// The surface through a part of each section that is no point, and whether its normal points inward.
    fn surface(&self, legs: &[Leg], closed: bool, bend: Option<&Bend>) -> Option<(Surface, bool)> {
        let mut net = together(legs, closed)?;
        for (at, section) in self.sections.iter().enumerate().filter(|(_, section)| section.is_point()) {
            net.rows.iter_mut().for_each(|row| row.insert(at, section.plane.origin.extend(1.0) * row[0].w));
        }
        let along;
        (net.rows, along) = self.splines(&net.rows, bend)?;
        let (window, surface) = (Rect([net.knots.domain(), along.domain()]), net.surface(along));
        let (point, outward) = (surface.point(window.at(0.43, 0.5)), surface.normal(window.at(0.43, 0.5)));
        let surface = surface.recognize(&window, FREEFORM_FIT).unwrap_or(surface);
        let reversed = surface.signed_distance(point).normal.dot(outward) < 0.0;
        Some((surface, reversed))
    }

    /// Adds the faces. `parts` are each section's legs, and `ends` the borders of the first and the last.
    fn add_faces(
        &self,
        (graph, protos): (&mut Graph, &mut Vec<ProtoFace>),
        parts: &[Vec<Leg>],
        ends: [&Border; 2],
        bend: Option<&Bend>,
    ) -> Option<()> {
        let count = ends[0].nodes.len();
        let rail = |at: usize| {
            let points = parts
                .iter()
                .zip(self.sections)
                .map(|(legs, section)| legs.get(at).map_or(section.plane.origin, |leg| leg.end(0).0));
            let (rows, knots) = self.splines(&[points.map(|point| point.extend(1.0)).collect()], bend)?;
            let path = Path::new(Spline::new(knots.clone(), &rows[0]).into(), knots.domain());
            Some(graph.add_segment(path.recognize(FREEFORM_FIT).unwrap_or(path), ends.map(|end| end.nodes[at])))
        };
        let rails = (0..count).map(rail).collect::<Option<Vec<usize>>>()?;
        for at in 0..count {
            let (surface, reversed) =
                self.surface(&Vec::from_iter(parts.iter().filter_map(|legs| legs.get(at).cloned())), count == 1, bend)?;
            let rims = (0..2).filter_map(|end| Some(ends[end].half_edges.get(at)?.flipped(end == 1)));
            let sides = [HalfEdge::new(rails[(at + 1) % count], true), HalfEdge::new(rails[at], false)]
                .into_iter()
                .filter(|_| count > 1);
            protos.push(ProtoFace::new(
                surface,
                reversed,
                rims.chain(sides).map(|half| half.flipped(reversed)).collect(),
            ));
        }
        Some(())
    }
}

/// A section in the graph. A point has no edges, and is each of its nodes.
struct Border {
    half_edges: Vec<HalfEdge>,
    nodes: Vec<usize>,
}

/// The solid through sections that are cut at some parameters. Each of `courses` starts at the last section of the one before.
pub fn solid(sections: &[Section], cuts: &[f64], courses: &[Course], bend: Option<&Bend>) -> Result<Shape> {
    let (mut graph, mut protos, last) = (Graph::default(), Vec::new(), sections.len() - 1);
    let cut = |section: &Section| {
        Vec::from_iter(cuts.windows(2).filter(|_| !section.is_point()).map(|pair| section.part([pair[0], pair[1]])))
    };
    let (parts, moved) =
        (Vec::from_iter(sections.iter().map(cut)), |at: usize| bend.map(|bend| bend.ends[usize::from(at > 0)]));
    let border = |(at, legs): (usize, &Vec<Leg>)| {
        if legs.is_empty() {
            return Border {
                half_edges: Vec::new(),
                nodes: vec![graph.add_node(sections[at].plane.origin, 0.0); cuts.len() - 1],
            };
        }
        let paths =
            legs.iter().map(|leg| (moved(at).map_or(leg.path.clone(), |by| leg.path.transformed(&by)), leg.forward));
        let (half_edges, nodes) =
            add_ring(&mut graph, paths.collect(), |graph, _, point| graph.add_node(point, 0.0)).into_iter().unzip();
        Border { half_edges, nodes }
    };
    let (borders, mut from) = (Vec::from_iter(parts.iter().enumerate().map(border)), 0);
    for course in courses {
        let to = from + course.sections.len() - 1;
        course
            .add_faces((&mut graph, &mut protos), &parts[from..=to], [&borders[from], &borders[to]], bend)
            .ok_or_else(|| Error::unresolved("no surface fits the profiles", sections[from].plane.origin))?;
        from = to;
    }
    for at in [0, last].into_iter().filter(|&at| !sections[at].is_point()) {
        let plane = moved(at).map_or(sections[at].plane, |by| by.frame(&sections[at].plane));
        protos.push(ProtoFace::new(Surface::Plane(plane), at == 0, borders[at].half_edges.clone()));
    }
    merged(&enclosed_by(graph, protos, Basis::Nothing)?)
}
