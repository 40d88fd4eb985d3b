//! What is seen from far along one direction. Only a tile that faces away can hide another, and it hides a prism.

use super::tiles::{Piece, Spot, Tiling};
use crate::numeric::search::BoxIndex;
use crate::numeric::triangle::Triangle;
use crate::numeric::*;

/// The shadow on a tile is tried with this many rays.
const MOST_RAYS: usize = 2;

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
        (piece.area() > self.tiling.hair.powi(2)).then_some((piece, rest))
    }

    /// The parts of a piece that no tile covers, and the others.
    fn uncovered(&self, piece: Piece) -> [Vec<Piece>; 2] {
        let mut above = Bounds::of(piece.corners.iter().map(|spot| self.lifted(spot)));
        above.max.z += self.tiling.size;
        let (mut lit, mut dark, mut near) = (vec![piece], Vec::new(), self.index.overlapping(&above));
        near.sort_unstable();
        for cover in near.into_iter().map(|cover| self.covers[cover]) {
            for piece in std::mem::take(&mut lit) {
                match self.under(piece.clone(), cover) {
                    Some((hidden, rest)) => {
                        dark.push(hidden);
                        lit.extend(rest);
                    }
                    None => lit.push(piece),
                }
            }
        }
        [lit, dark]
    }

    /// Whether the exact faces hide any of the largest of some parts of a tile; or with `is_hidden` false, leave any to be seen.
    fn confirms(&self, parts: &mut [Piece], is_hidden: bool) -> bool {
        parts.sort_by_cached_key(|part| std::cmp::Reverse((part.area() as f32).to_bits()));
        let mut spots = parts.iter().take(MOST_RAYS).map(|part| self.tiling.exact(part.tile, part.middle()));
        spots.any(|spot| {
            spot.1.dot(self.frame.z) >= -self.tiling.upright && self.tiling.is_seen(spot, self.frame.z) != is_hidden
        })
    }

    /// The parts of a piece that are lit, and those that are not. Where tiles and faces disagree there are false slivers of either.
    pub fn shade(&self, piece: Piece) -> [Vec<Piece>; 2] {
        let [away, Some(facing)] = piece.clone().split(|spot| spot.1.dot(self.frame.z) + self.tiling.upright) else {
            return [Vec::new(), vec![piece]];
        };
        let [mut lit, mut dark] = self.uncovered(facing.clone());
        if !self.confirms(&mut dark, true) {
            [lit, dark] = [vec![facing], Vec::new()];
        } else if !self.confirms(&mut lit, false) {
            [lit, dark] = [Vec::new(), vec![facing]];
        }
        dark.extend(away);
        [lit, dark]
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
