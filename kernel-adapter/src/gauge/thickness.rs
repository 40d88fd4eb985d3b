//! The thickness of walls, along rays that go straight in from the faces.

use super::{Gauge, Spot};
use crate::math::*;

/// A ray starts this far under its face, in millimetres.
const START: f64 = 1e-4;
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

impl Gauge {
    fn wall(&self, from: Spot, uv: Option<Vec2>) -> Option<Wall> {
        let inward = Some(-from.normal).filter(|inward| inward.magnitude() > 0.5)?;
        let hit = self.cast(from.point + inward * START, inward, |hit| hit.spot.normal.dot(inward) > 0.0)?;
        Some(Wall { from, uv, to: hit.spot, thickness: hit.distance + START })
    }

    fn wall_at(&self, index: usize, uv: Vec2) -> Option<Wall> {
        let face = Some(&self.shape.faces()[index]).filter(|face| face.covers(uv))?;
        self.wall(Spot { point: face.surface().point(uv), normal: face.outward(uv), face: Some(index) }, Some(uv))
    }

    /// Walks to the thinnest place nearby. Where two faces meet, the wall between them runs out, so that is left alone.
    fn thinnest(&self, mut wall: Wall, count: usize) -> Option<Wall> {
        let (index, faces) = (wall.from.face?, self.shape.faces());
        let corners: rustc_hash::FxHashSet<_> = faces[index].coedges().map(|used| used.ends()[0].id()).collect();
        let apart = |wall: &Wall| {
            wall.to.face.is_some_and(|to| {
                to == index || faces[to].coedges().all(|used| !corners.contains(&used.ends()[0].id()))
            })
        };
        let rect = Some(faces[index].rect()).filter(|_| apart(&wall))?;
        let mut step = Vec2::new(rect.width(0), rect.width(1)) / (2 * count) as f64;
        for _ in 0..20 {
            let (uv, ways) = (wall.uv?, [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)]);
            let mut trials =
                ways.into_iter().filter_map(|(u, v)| self.wall_at(index, uv + Vec2::new(u * step.x, v * step.y)));
            match trials.find(|trial| trial.thickness < wall.thickness - 1e-9 && apart(trial)) {
                Some(thinner) => wall = thinner,
                None => step /= 2.0,
            }
        }
        Some(wall)
    }

    /// The walls under a grid of `count` by `count` on each face. A mesh is sampled evenly, as if it had 100 faces.
    pub fn walls(&self, count: usize) -> Vec<Wall> {
        let of_face = |&index: &usize| {
            let (face, share) = (&self.shape.faces()[index], |i: usize| (i as f64 + 0.5) / count as f64);
            let grid = (0..count * count).map(|i| face.rect().at(share(i / count), share(i % count)));
            let mut walls: Vec<Wall> = grid.filter_map(|uv| self.wall_at(index, uv)).collect();
            if walls.is_empty() {
                walls.extend(self.wall_at(index, face.surface().parameters(face.middle().0, None)));
            }
            walls.sort_by(|a, b| a.thickness.total_cmp(&b.thickness));
            walls
        };
        let mut faces = map_all(&Vec::from_iter(0..self.shape.faces().len()), 4, of_face);
        faces.retain(|walls| !walls.is_empty());
        faces.sort_by(|a, b| a[0].thickness.total_cmp(&b[0].thickness));
        let refined = map_all(&faces[..faces.len().min(MOST_REFINED)], 4, |walls| self.thinnest(walls[0], count));
        faces.iter_mut().zip(refined).for_each(|(walls, thinnest)| walls[0] = thinnest.unwrap_or(walls[0]));
        let spots = if self.shape.triangle_count() > 0 { self.scatter(100 * count * count) } else { Vec::new() };
        let of_facets = map_all(&spots, 256, |spot| self.wall(Some(*spot).filter(|spot| spot.face.is_none())?, None));
        faces.into_iter().flatten().chain(of_facets.into_iter().flatten()).collect()
    }
}
