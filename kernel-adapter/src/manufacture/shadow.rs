//! What is seen from far along one direction. Only a tile that faces away can hide another, and it hides a prism.

use super::tiles::{Piece, Spot, Tiling};
use crate::numeric::search::BoxIndex;
use crate::numeric::triangle::Triangle;
use crate::numeric::*;

pub struct Light<'a> {
    tiling: &'a Tiling<'a>,
    /// With z towards the light.
    frame: Frame,
    /// The tiles that face away, in that frame.
    covers: Vec<Triangle>,
    index: BoxIndex,
}

impl<'a> Light<'a> {
    pub fn new(tiling: &'a Tiling<'a>, from: Vec3) -> Self {
        let frame = Frame::new(Vec3::zero(), from);
        let all = (0..tiling.tiles.len()).map(|tile| tiling.corners(tile).map(|corner| frame.local(corner)));
        let covers = Vec::from_iter(all.filter(|&corners| unit(triangle::normal(corners)).z < -tiling.upright));
        Self { tiling, frame, index: BoxIndex::new(covers.iter().map(|&corners| Bounds::of(corners))), covers }
    }

    /// A spot in the frame, lifted off its own face.
    fn lifted(&self, spot: &Spot) -> Vec3 {
        self.frame.local(spot.0 + spot.1 * (2.0 * self.tiling.hair))
    }

    /// The part of a piece that is under a cover, and the others.
    fn under(&self, mut piece: Piece, cover: Triangle) -> Option<(Piece, Vec<Piece>)> {
        let sides = triangle::sides(cover).map(|[from, to]| (from, Vec3::unit_z().cross(to - from)));
        let mut rest = Vec::new();
        for (origin, out) in [(cover[0], -triangle::normal(cover))].into_iter().chain(sides) {
            let [inside, outside] = piece.split(|spot| (self.lifted(spot) - origin).dot(out));
            piece = inside?;
            rest.extend(outside);
        }
        let spot = self.tiling.exact(piece.tile, piece.middle());
        let is_hidden = piece.area() > self.tiling.hair.powi(2)
            && spot.1.dot(self.frame.z) >= -self.tiling.upright
            && !self.tiling.is_seen(spot, self.frame.z);
        is_hidden.then_some((piece, rest))
    }

    /// The parts of a piece that are lit, and those that are not.
    pub fn shade(&self, piece: Piece) -> [Vec<Piece>; 2] {
        let [away, facing] = piece.split(|spot| spot.1.dot(self.frame.z) + self.tiling.upright);
        let (mut lit, mut dark, mut pending) =
            (Vec::new(), Vec::from_iter(away), Vec::from_iter(facing.map(|piece| (piece, 0))));
        while let Some((piece, first)) = pending.pop() {
            let mut above = Bounds::of(piece.corners.iter().map(|spot| self.lifted(spot)));
            above.max.z += self.tiling.size;
            let mut near = self.index.overlapping(&above);
            near.retain(|&cover| cover >= first);
            near.sort_unstable();
            match near.into_iter().find_map(|cover| Some((cover, self.under(piece.clone(), self.covers[cover])?))) {
                Some((cover, (hidden, rest))) => {
                    dark.push(hidden);
                    pending.extend(rest.into_iter().map(|piece| (piece, cover + 1)));
                }
                None => lit.push(piece),
            }
        }
        // Where tiles and faces disagree, slivers are left between shadows.
        let is_hidden = |piece: &mut Piece| {
            !dark.is_empty() && !self.tiling.is_seen(self.tiling.exact(piece.tile, piece.middle()), self.frame.z)
        };
        let slivers = Vec::from_iter(lit.extract_if(.., is_hidden));
        [lit, [dark, slivers].concat()]
    }
}

/// The parts of a piece that some of the lights reach, and those that none does.
pub fn shade(lights: &[Light], piece: Piece) -> [Vec<Piece>; 2] {
    let (mut lit, mut dark) = (Vec::new(), vec![piece]);
    for light in lights {
        for piece in std::mem::take(&mut dark) {
            let [reached, missed] = light.shade(piece);
            lit.extend(reached);
            dark.extend(missed);
        }
    }
    [lit, dark]
}
