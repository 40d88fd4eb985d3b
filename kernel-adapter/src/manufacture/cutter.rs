//! Whether an end mill that comes from one direction can touch a spot and cut nothing else. Its end is flat or round, and it
//! is as long as need be.

use super::tiles::{FACET_TURN, Piece, Spot, Tiling};
use crate::geometry::Surface;
use crate::numeric::search::BoxIndex;
use crate::numeric::*;

/// On a floor the tool is pushed aside this many times at most.
const MOST_PUSHES: usize = 20;
/// And on a wall of a mesh, where a facet's normal is not quite that of the surface.
const FACET_PUSHES: usize = 6;

pub struct Spindle<'a> {
    tiling: &'a Tiling<'a>,
    /// With z towards the spindle.
    pub frame: Frame,
    /// Of the tiles, in that frame.
    index: BoxIndex,
}

impl<'a> Spindle<'a> {
    pub fn new(tiling: &'a Tiling<'a>, from: Vec3) -> Self {
        let frame = Frame::new(Vec3::zero(), from);
        let boxes =
            (0..tiling.tiles.len()).map(|tile| Bounds::of(tiling.corners(tile).map(|corner| frame.local(corner))));
        Self { tiling, frame, index: BoxIndex::new(boxes) }
    }

    pub fn is_floor(&self, normal: Vec3) -> bool {
        normal.dot(self.frame.z) > 0.0 && normal.cross(self.frame.z).magnitude() < 10.0 * self.tiling.upright
    }

    /// The shifts that would free a tool of each tile that it cuts. `center` is that of its flat end, or of its ball.
    fn gouges(&self, center: Vec3, radius: f64, is_round: bool) -> impl Iterator<Item = Vec3> {
        let mut reach = Bounds::ball(center, radius);
        (reach.min.z, reach.max.z) =
            (if is_round { reach.min.z } else { center.z }, center.z + radius + self.tiling.size);
        self.index.overlapping(&reach).into_iter().filter_map(move |tile| {
            let (own, corners) =
                (&self.tiling.tiles[tile], self.tiling.corners(tile).map(|corner| self.frame.local(corner)));
            // The facets of a mesh stand for a smooth surface, which the tool would follow.
            let slack = own.slack + if own.face.is_none() { radius * (1.0 - (FACET_TURN / 2.0).cos()) } else { 0.0 };
            let piece = Piece { tile, corners: corners.map(|corner| (corner, Vec3::zero())).into() };
            let [_, above] = piece.split(|spot| spot.0.z - center.z - slack);
            let flat = Vec::from_iter(
                above.iter().flat_map(|piece| &piece.corners).map(|spot| spot.0.truncate().extend(center.z)),
            );
            let on_shank = (2..flat.len()).map(|last| triangle::nearest([flat[0], flat[last - 1], flat[last]], center));
            let nearest = on_shank.chain(is_round.then(|| triangle::nearest(corners, center)));
            let point = nearest.min_by(|a, b| a.distance2(center).total_cmp(&b.distance2(center)))?;
            // A spot of a round face may be just behind the tiles.
            let is_behind = point.distance(center) < slack;
            let away = unit(if is_behind { across(triangle::normal(corners), Vec3::unit_z()) } else { center - point });
            (point.distance(center) < radius - slack).then(|| point + away * radius - center)
        })
    }

    /// Whether a tool of some radius has room at a spot of a tile.
    pub fn has_room(&self, tile: usize, (point, normal): Spot, radius: f64) -> bool {
        let (at, out) = (self.frame.local(point), self.frame.local_vector(normal));
        if self.is_floor(normal) {
            let mut center = at;
            for _ in 0..MOST_PUSHES {
                match self.gouges(center, radius, false).max_by(|a, b| a.magnitude2().total_cmp(&b.magnitude2())) {
                    Some(shift) => center += shift,
                    None if center.distance(at) <= radius + 2.0 * self.tiling.tiles[tile].slack => return true,
                    // It slides along the walls, towards the spot.
                    None => center = at + unit(center - at) * radius,
                }
            }
            return false;
        }
        // The tiles cannot tell a corner that is just too tight from one that fits.
        let face = self.tiling.tiles[tile].face.map(|face| &self.tiling.shape.faces()[face]);
        if let Some(&Surface::Cylinder { frame, radius: own }) = face.map(|face| face.surface())
            && own < radius - self.tiling.hair
            && frame.z.cross(self.frame.z).magnitude() < self.tiling.upright
            && across(point - frame.origin, frame.z).dot(normal) < 0.0
        {
            return false;
        }
        let flat = at + unit(across(out, Vec3::unit_z())) * radius;
        let pushes = if face.is_some() { 1 } else { FACET_PUSHES };
        let fits = |center: Vec3, is_round: bool| {
            let free = (0..pushes).try_fold(center, |center, _| {
                match self.gouges(center, radius, is_round).collect::<Vec<_>>() {
                    none if none.is_empty() => Err(center),
                    all => Ok(center + all.iter().sum::<Vec3>() * (0.7 / all.len() as f64)),
                }
            });
            free.is_err_and(|free| free.distance(at) <= radius * (2.0 - (FACET_TURN / 2.0).cos()))
        };
        fits(flat, false) || fits(at + out * radius, true)
    }
}
