//! The vertex at each corner: on all of its surfaces, and on the edges that are known already.
//!
//! Where four faces meet in a point, a dense mesh has two corners of three, and a short border between. They come out in one
//! place, or in the wrong order, and are then made one.

use super::curves::{Builder, Course, anchored, parameter, parameters};
use super::layout::Border;
use crate::fit::Kind;
use crate::fit::Primitive;
use crate::numbers::{least_by, most};
use kernel_adapter::interop::settle;
use kernel_adapter::numeric::sets::Sets;
use kernel_adapter::numeric::*;
use std::collections::BTreeSet;

/// How much the mesh's own corner counts: where the surfaces fix the vertex, and where they glance off each other.
const ANCHORS: [f64; 2] = [1e-5, 0.05];

/// Normals are dependent within this sine.
const TOUCHING: f64 = 2e-3;
/// The step of a numerical derivative, in mm.
const PROBE: f64 = 1e-5;

type Touch = Box<dyn Fn(Vec3) -> f64>;
type Edge = (Border, Course);

impl Builder<'_> {
    /// The plane through the seam of a face that a ring goes round, with the ring's point at that seam.
    fn seam(&self, ring: &Border) -> Option<(Vec3, Vec3, Vec3)> {
        let round = ring
            .faces
            .iter()
            .filter_map(|&face| self.sheets[face].primitive)
            .filter(|own| !matches!(own.kind, Kind::Plane | Kind::Sphere));
        round.flat_map(|own| (0..1 + usize::from(own.kind == Kind::Torus)).map(move |k| (own, k))).find_map(
            |(own, k)| {
                let turn: f64 = ring
                    .points
                    .windows(2)
                    .map(|pair| nearest_turn(own.parameters(pair[1])[k] - own.parameters(pair[0])[k], 0.0, TAU))
                    .sum();
                let start = least_by(ring.points.iter().copied(), |&point| own.parameters(point)[k].abs())?;
                (turn.abs() > PI).then_some((start, own.frame.origin, [own.frame.y, own.frame.z][k]))
            },
        )
    }

    fn vertex(&self, start: Vec3, spokes: &[&Edge], seam: Option<(Vec3, Vec3)>) -> Vec3 {
        let faces = BTreeSet::from_iter(spokes.iter().flat_map(|spoke| spoke.0.faces));
        if let Some(tip) = faces
            .iter()
            .find_map(|&face| self.sheets[face].primitive?.tip_near(start, Primitive::AT_TIP * self.skin.size()))
        {
            return tip;
        }
        let anchor = ANCHORS[usize::from(spokes.iter().any(|spoke| matches!(spoke.1, Course::Traced)))];
        let stray = most(spokes.iter().map(|spoke| self.stray(&spoke.0)));
        let heights = |point: Vec3| {
            let weighed = |&face: &usize| {
                let ((height, normal), is_spline) =
                    (self.sheets[face].over(point), self.sheets[face].primitive.is_none());
                let weight = if is_spline && anchor == ANCHORS[1] { anchor } else { 1.0 };
                (height * weight, normal * weight)
            };
            let mut heights = Vec::from_iter(faces.iter().map(weighed));
            for (_, course) in spokes {
                if let Course::On(curve) = course {
                    let (on, along) = curve.at(parameter(curve, point));
                    let frame = Frame::new(on, unit(along));
                    heights.extend([frame.x, frame.y].map(|way| ((point - on).dot(way), way)));
                }
            }
            heights.extend(seam.map(|(origin, normal)| ((point - origin).dot(normal), normal)));
            heights.extend(anchored(point - start, anchor, most(heights.iter().map(|row| row.0.abs())) / stray));
            heights
        };
        let plain = settle(start, heights).0;
        // Where surfaces touch, their heights hardly say where the vertex is. That their normals are dependent does.
        let touches = self.touches(&faces, plain);
        let with_touches = |point: Vec3| {
            let slope = |touch: &Touch| {
                Vec3::from(
                    [Vec3::unit_x(), Vec3::unit_y(), Vec3::unit_z()]
                        .map(|way| (touch(point + way * PROBE) - touch(point - way * PROBE)) / (2.0 * PROBE)),
                )
            };
            let rows = touches
                .iter()
                .map(|touch| (touch(point), slope(touch)))
                .filter(|row| row.1.magnitude() * self.skin.size() > 1e-2);
            [heights(point), rows.map(|(value, slope)| (value / slope.magnitude(), unit(slope))).collect()].concat()
        };
        let touching = (!touches.is_empty()).then(|| settle(plain, with_touches));
        touching.filter(|found| found.1 < 0.1 * tolerance::LINEAR).map_or(plain, |found| found.0)
    }

    /// Numbers that are zero where two of some primitives are tangent, or three have a tangent in common, if that is so near a point.
    fn touches(&self, faces: &BTreeSet<usize>, point: Vec3) -> Vec<Touch> {
        let (all, mut found) =
            (Vec::from_iter(faces.iter().filter_map(|&face| self.sheets[face].primitive)), Vec::<Touch>::new());
        for (at, &a) in all.iter().enumerate() {
            for (next, &b) in all.iter().enumerate().skip(at + 1) {
                let (frame, along) = (Frame::new(point, a.normal(point)), a.normal(point).cross(b.normal(point)));
                if along.magnitude() < TOUCHING {
                    found.extend(
                        [frame.x, frame.y]
                            .map(|way| Box::new(move |at: Vec3| a.normal(at).cross(b.normal(at)).dot(way)) as Touch),
                    );
                    continue;
                }
                for &c in all[next + 1..].iter().filter(|c| along.dot(c.normal(point)).abs() < TOUCHING) {
                    found.push(Box::new(move |at: Vec3| a.normal(at).cross(b.normal(at)).dot(c.normal(at))));
                }
            }
        }
        found
    }

    /// Whether nothing is left of a border between its vertices.
    fn is_spent(&self, (border, course): &Edge, points: &[Vec3]) -> bool {
        let ([from, to], [first, last]) =
            (border.ends.map(|end| points[end]), [border.points[0], border.points[border.points.len() - 1]]);
        let is_backwards = match course {
            Course::On(curve) => {
                let along = parameters(curve, &[&[from], &border.points[..], &[to]].concat());
                let span = |inset: usize| along[along.len() - 1 - inset] - along[inset];
                // Which way a short border of a dense mesh runs is known from its faces, and not from its points.
                let (on, tangent) = curve.at(along[0]);
                let way = self.heading(border, on).map_or(span(1), |way| way.dot(tangent));
                span(0) * way <= 0.0 || span(0).abs() * tangent.magnitude() < tolerance::SMALLEST
            }
            _ => (to - from).dot(last - first) <= 0.0 || from.distance(to) < tolerance::SMALLEST,
        };
        is_backwards && Bounds::of(border.points.iter().copied()).diagonal() <= 2.0 * self.stray(border)
    }

    /// The way that a border runs at a point, if its faces cross there. The face on the left lies behind the other if the edge
    /// is convex, and in front of it if not.
    fn heading(&self, border: &Border, point: Vec3) -> Option<Vec3> {
        let outward = border.faces.map(|face| {
            self.sheets[face].over(point).1 * sign(!self.sheets[face].patch(self.skin, Vec::new()).reversed)
        });
        let near = self.sheets[border.faces[0]]
            .triangles
            .iter()
            .map(|&triangle| self.skin.middle(triangle))
            .filter(|middle| middle.distance(point) < self.stray(border));
        let along =
            Some(outward[0].cross(outward[1])).filter(|along| self.grain.is_dense && along.magnitude() > 0.1)?;
        Some(along * near.map(|middle| -(middle - point).dot(outward[1])).sum::<f64>())
    }

    /// The vertices, and the borders that are left between them.
    pub fn corners(&self, mut starts: Vec<Vec3>, mut edges: Vec<Edge>) -> (Vec<Vec3>, Vec<Edge>) {
        let mut seams = vec![None; starts.len()];
        for (ring, _) in edges.iter_mut().filter(|edge| edge.0.is_ring) {
            if let Some((start, origin, normal)) = self.seam(ring) {
                ring.points.pop();
                let first = ring.points.iter().position(|&point| point == start).unwrap_or(0);
                ring.points.rotate_left(first);
                ring.points.push(start);
                (starts[ring.ends[0]], seams[ring.ends[0]]) = (start, Some((origin, normal)));
            }
        }
        loop {
            let mut spokes = vec![Vec::new(); starts.len()];
            edges.iter().for_each(|edge| edge.0.ends.into_iter().for_each(|end| spokes[end].push(edge)));
            let points =
                map_all(&Vec::from_iter(0..starts.len()), |&at| self.vertex(starts[at], &spokes[at], seams[at]));
            let (mut same, before) = (Sets::new(starts.len()), edges.len());
            edges.retain(|edge| {
                let is_spent = !edge.0.is_ring && self.is_spent(edge, &points);
                if is_spent {
                    same.join(edge.0.ends[0], edge.0.ends[1]);
                }
                !is_spent
            });
            if edges.len() == before {
                return (points, edges);
            }
            edges.iter_mut().for_each(|edge| edge.0.ends = edge.0.ends.map(|end| same.find(end)));
        }
    }
}
