//! The thickness of walls. Rays that go straight in from the faces give the spread, and `ligament` the least.
//!
//! A wall lies between two places of the surface that have their backs to each other. Faces that stand at a wider angle
//! make a corner, and those that close in on a sharp edge make a knife edge: neither has a least thickness above zero.

use super::{Gauge, Spot};
use crate::geometry::Surface;
use crate::numeric::tolerance::SLACK;
use crate::numeric::*;
use crate::topology::Convexity;
use rustc_hash::FxHashSet;

/// A ray starts this far under its face, in millimetres.
pub(super) const START: f64 = 1e-4;
/// The sides of a wall are out of parallel by no more than this angle, which is 50°.
pub(super) const WIDEST_TAPER: f64 = PI / 3.6;
/// Faces that meet in a sharp edge have a wall between them only where they are this near to parallel, which is 1°.
const PARALLEL: f64 = PI / 180.0;
/// The bluntest knife edge, which is 60°.
const KNIFE: f64 = PI / 3.0 + 1e-9;
/// On this many faces, the thinnest sample is moved to where the wall is thinnest.
const MOST_REFINED: usize = 24;

/// The material under a point of the surface.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    pub from: Spot,
    /// The parameters of `from`, on an exact face.
    pub uv: Option<Vec2>,
    pub to: Spot,
    pub thickness: f64,
}

/// Two faces, the lower first.
type Pair = [usize; 2];

impl Gauge {
    /// The edges at which the material comes to an angle of 60° or less, each with that angle.
    pub fn knife_edges(&self) -> Vec<(usize, f64)> {
        let (shape, faces_at) = (&self.shape, &self.shape.index().faces_at);
        let knife = |edge: usize| {
            let ([a, b], point) =
                (<[usize; 2]>::try_from(&faces_at[edge][..]).ok()?, shape.edges()[edge].path().along(0.5).0);
            let outward =
                |face: &crate::topology::Face| face.surface().signed_distance(point).normal * sign(!face.is_reversed());
            let angle = PI - angle_between(outward(&shape.faces()[a]), outward(&shape.faces()[b]));
            (angle <= KNIFE && shape.convexity(edge) != Convexity::Concave).then_some((edge, angle))
        };
        (0..faces_at.len()).filter_map(knife).collect()
    }

    /// The faces between which the material runs out: at an outside edge, or at the tip of a cone.
    fn closing_pairs(&self) -> FxHashSet<Pair> {
        let at_edges = self.shape.index().faces_at.iter().enumerate().filter_map(|(edge, faces)| match faces[..] {
            [a, b] if self.shape.convexity(edge) == Convexity::Convex => Some([a.min(b), a.max(b)]),
            _ => None,
        });
        let pointed = self.shape.faces().iter().enumerate().filter(|(_, face)| {
            matches!(face.surface(), Surface::Cone { .. }) && face.coedges().any(|used| used.edge.is_degenerate())
        });
        at_edges.chain(pointed.map(|(index, _)| [index; 2])).collect()
    }

    fn wall(&self, from: Spot, uv: Option<Vec2>, closing: &FxHashSet<Pair>) -> Option<Wall> {
        let inward = Some(-from.normal).filter(|inward| inward.magnitude() > 0.5)?;
        let hit = self.cast(from.point + inward * START, inward, |hit| hit.spot.normal.dot(inward) > 0.0)?;
        let closes = from.face.zip(hit.spot.face).is_some_and(|(a, b)| closing.contains(&[a.min(b), a.max(b)]));
        let opposed = angle_between(inward, hit.spot.normal) <= if closes { PARALLEL } else { WIDEST_TAPER };
        opposed.then_some(Wall { from, uv, to: hit.spot, thickness: hit.distance + START })
    }

    fn wall_at(&self, index: usize, uv: Vec2, closing: &FxHashSet<Pair>) -> Option<Wall> {
        let face = Some(&self.shape.faces()[index]).filter(|face| face.covers(uv))?;
        let from = Spot { point: face.surface().point(uv), normal: face.outward(uv), face: Some(index) };
        self.wall(from, Some(uv), closing)
    }

    /// Walks to the thinnest place nearby, which `ligament` does not look for between a face and itself or its neighbours.
    fn thinnest(&self, mut wall: Wall, count: usize, closing: &FxHashSet<Pair>) -> Option<Wall> {
        let index = wall.from.face?;
        let rect = self.shape.faces()[index].rect();
        let mut step = Vec2::new(rect.width(0), rect.width(1)) / (2 * count) as f64;
        for _ in 0..20 {
            let (uv, ways) = (wall.uv?, [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)]);
            let mut trials = ways
                .into_iter()
                .filter_map(|(u, v)| self.wall_at(index, uv + Vec2::new(u * step.x, v * step.y), closing));
            match trials.find(|trial| trial.thickness < wall.thickness - SLACK) {
                Some(thinner) => wall = thinner,
                None => step /= 2.0,
            }
        }
        Some(wall)
    }

    /// The thinnest wall, and those under a grid of `count` by `count` on each face. A mesh is sampled evenly, as if it
    /// had 100 faces.
    pub fn walls(&self, count: usize) -> Vec<Wall> {
        self.walls_under(count, 0.0)
    }

    /// The same, and the thinnest place between every two faces that are less than `limit` apart.
    pub fn walls_under(&self, count: usize, limit: f64) -> Vec<Wall> {
        let mut walls = self.sampled(count);
        walls.extend(self.ligaments(&walls, limit));
        walls
    }

    fn sampled(&self, count: usize) -> Vec<Wall> {
        let closing = &self.closing_pairs();
        let of_face = |&index: &usize| {
            let (face, share) = (&self.shape.faces()[index], |i: usize| (i as f64 + 0.5) / count as f64);
            let grid = (0..count * count).map(|i| face.rect().at(share(i / count), share(i % count)));
            let mut walls: Vec<Wall> = grid.filter_map(|uv| self.wall_at(index, uv, closing)).collect();
            if walls.is_empty() {
                walls.extend(self.wall_at(index, face.surface().parameters(face.middle().0, None), closing));
            }
            walls.sort_by(|a, b| a.thickness.total_cmp(&b.thickness));
            walls
        };
        let mut faces = map_all(&Vec::from_iter(0..self.shape.faces().len()), of_face);
        faces.retain(|walls| !walls.is_empty());
        faces.sort_by(|a, b| a[0].thickness.total_cmp(&b[0].thickness));
        let refined = map_all(&faces[..faces.len().min(MOST_REFINED)], |walls| self.thinnest(walls[0], count, closing));
        faces.iter_mut().zip(refined).for_each(|(walls, thinnest)| walls[0] = thinnest.unwrap_or(walls[0]));
        let spots = if self.shape.triangle_count() > 0 { self.scatter(100 * count * count) } else { Vec::new() };
        let of_facets =
            map_all(&spots, |spot| self.wall(Some(*spot).filter(|spot| spot.face.is_none())?, None, closing));
        faces.into_iter().flatten().chain(of_facets.into_iter().flatten()).collect()
    }
}
