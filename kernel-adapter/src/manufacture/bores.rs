//! The holes that a drill would make: of exact faces as they are recognised, and of a mesh from its smooth patches.

use super::tiles::Tiling;
use crate::geometry::Curve;
use crate::numeric::sets::Sets;
use crate::numeric::*;
use crate::query::features::Survey;

/// The corners of a mesh's hole are within this share of its radius of one cylinder.
const ROUND: f64 = 0.02;

pub struct Bore {
    /// At one end, with z to the other.
    pub frame: Frame,
    pub depth: f64,
    pub radius: f64,
    /// With its counterbores.
    pub widest: f64,
    /// Those of its wall.
    pub tiles: Vec<usize>,
}

impl Bore {
    /// Whether a point is in it, or in the cone that a drill leaves.
    pub fn holds(&self, point: Vec3, slack: f64) -> bool {
        let own = self.frame.local(point);
        own.truncate().magnitude() < self.widest + slack && (-self.radius..self.depth + self.radius).contains(&own.z)
    }
}

impl Tiling<'_> {
    fn faceted_bore(&self, tiles: Vec<usize>) -> Option<Bore> {
        let normals = || tiles.iter().map(|&tile| self.tiles[tile].corners[0].1);
        let first = normals().next()?;
        let axis =
            unit(normals().map(|normal| normal.cross(first)).max_by(|a, b| a.magnitude2().total_cmp(&b.magnitude2()))?);
        let points = Vec::from_iter(tiles.iter().flat_map(|&tile| self.corners(tile)));
        let furthest = |way: Vec3| points.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
        let [a, b, c] = [first, axis.cross(first) - first * 0.5, first.cross(axis) - first * 0.5].map(furthest);
        let Curve::Circle { frame, radius } =
            Curve::circle_through(across(a?, axis), across(b?, axis), across(c?, axis))?
        else {
            return None;
        };
        let [low, high] = [furthest(-axis)?, furthest(axis)?].map(|end| end.dot(axis));
        let is_round =
            points.iter().all(|&point| (across(point, axis).distance(frame.origin) - radius).abs() < ROUND * radius);
        let is_hollow = (across(points[0], axis) - frame.origin).dot(first) < 0.0;
        let goes_round = [first, axis.cross(first)]
            .iter()
            .flat_map(|&way| [way, -way])
            .all(|way| normals().any(|own| own.dot(way) > 0.9));
        let frame = Frame::new(frame.origin + axis * low, axis);
        (is_round && is_hollow && goes_round).then_some(Bore {
            frame,
            depth: high - low,
            radius,
            widest: radius,
            tiles,
        })
    }

    pub(super) fn bores(&self) -> Vec<Bore> {
        let mut bores = Vec::from_iter(Survey::new(self.shape).holes().into_iter().map(|hole| {
            let mouths = hole
                .exit
                .iter()
                .chain([&hole.entry])
                .flat_map(|mouth| mouth.counterbores.iter().chain(&mouth.countersink));
            let of_face = |&face: &usize| {
                let [from, to] = [face, face + 1]
                    .map(|next| self.tiles.partition_point(|tile| tile.face.is_some_and(|own| own < next)));
                from..to
            };
            let threaded = hole.thread.map(|(thread, _)| thread.diameter + thread.pitch / 2.0);
            Bore {
                frame: Frame::new(hole.position, hole.axis),
                depth: hole.depth,
                radius: hole.diameter / 2.0,
                widest: mouths.map(|mouth| mouth[0]).chain(threaded).fold(hole.diameter, f64::max) / 2.0,
                tiles: hole.walls.iter().flat_map(of_face).collect(),
            }
        }));
        let mut patches = Sets::new(self.tiles.len());
        for (tile, own) in self.tiles.iter().enumerate().filter(|(_, tile)| tile.face.is_none()) {
            let smooth = (0..3).filter(|&side| self.crease(tile, side) == 0.0).filter_map(|side| own.twins[side]);
            smooth.for_each(|twin| patches.join(tile, twin.0));
        }
        bores.extend(
            patches.groups().into_iter().filter(|tiles| tiles.len() > 8).filter_map(|tiles| self.faceted_bore(tiles)),
        );
        bores
    }
}
