//! Which cells the blends fill, or clear.
//!
//! A cell changes if it lies wholly in the wedges, and can be reached from a blended edge through others that do. What a sheet
//! encloses by running on too far is open at its side, so it is part of a cell that reaches out of the wedges.

use super::Round;
use super::caps::Cap;
use super::piece::{Piece, Wedge};
use super::round::does_not_fit;
use crate::arrange::{self, Arrangement};
use crate::assemble::Segment;
use crate::numeric::error::{Error, Result};
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::NEAR;
use crate::numeric::*;
use crate::topology::Shape;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// The operand of the sheets and caps.
const NEW: usize = 1;

struct Cells<'a> {
    pieces: &'a [Piece],
    caps: &'a [Cap],

    index: &'a BoxIndex,
    regions: &'a [arrange::Piece<'a>],
    /// For each wall, its regions and which of their sides it has.
    walls: FxHashMap<usize, Vec<(usize, usize)>>,
    /// The side of a sheet on which its wedge is.
    inner: usize,
}

impl Cells<'_> {
    fn near(&self, point: Vec3) -> impl Iterator<Item = &Piece> {
        self.index.overlapping(&Bounds::of([point])).into_iter().map(|at| &self.pieces[at])
    }

    /// A point of a wall that is in no wedge.
    fn leak(&self, wall: usize) -> Result<Option<Vec3>> {
        let sides = self.walls[&wall].iter().map(|&(region, side)| (&self.regions[region], side));
        let segments = sides.clone().flat_map(|(region, _)| region.border());
        let points = segments.flat_map(|Segment { path, .. }| [path.ends()[0], path.along(0.5).0, path.ends()[1]]);
        let mut seen = FxHashSet::default();
        let mut points = points.filter(|point| seen.insert([point.x, point.y, point.z].map(f64::to_bits)));
        if let Some(outside) = points.find(|&point| !self.near(point).any(|piece| piece.holds(point))) {
            return Ok(Some(outside));
        }
        // The ball's side of a sheet is in a wedge only if another sheet hides it. A cap may span a pocket between wedges.
        for (region, side) in sides.filter(|(region, _)| region.operand == NEW) {
            let own = self.pieces.get(region.face);
            let is_other = |piece: &Piece| own.is_none_or(|own| !std::ptr::eq(own, piece));
            let is_bare = |&point: &Vec3| !self.near(point).any(|piece| is_other(piece) && piece.holds(point));
            if (own.is_none() || side != self.inner)
                && let Some(bare) = region.points()?.into_iter().map(|found| found.0).find(is_bare)
            {
                return Ok(Some(bare));
            }
        }
        Ok(None)
    }

    /// The regions of sheets and caps that a wall has, each with the side that is in it.
    fn new_sides(&self, wall: usize) -> impl Iterator<Item = (&arrange::Piece<'_>, usize)> {
        let sides = self.walls[&wall].iter().map(|&(region, side)| (&self.regions[region], side));
        sides.filter(|(region, _)| region.operand == NEW)
    }

    /// Whether a region is of a cap that the sheets of a wall end on, and do not rest on. That would leave a feather edge.
    fn may_be_step(&self, region: &arrange::Piece, wall: usize) -> bool {
        let mut pieces = self.new_sides(wall).filter_map(|(other, _)| self.pieces.get(other.face));
        let cap = region.face.checked_sub(self.pieces.len()).map(|cap| &self.caps[cap]);
        cap.is_some_and(|cap| pieces.all(|piece| !piece.supports.contains(&cap.face)))
    }

    /// The walls that are in the solid: those behind its faces, and those that only sheets part from them.
    fn inside(&self, solid: &Shape) -> Result<FxHashSet<usize>> {
        let old = self.regions.iter().filter(|region| region.operand != NEW);
        let beside =
            |side: usize| self.flood(&Vec::from_iter(old.clone().map(|region| region.walls[side])), |_| Ok(true));
        let (mut inside, mut outside) = (beside(0)?, beside(1)?);
        let is_both =
            |region: &&arrange::Piece| region.walls.iter().any(|wall| inside.contains(wall) && outside.contains(wall));
        if let Some((_, place)) = self.regions.iter().rev().filter(is_both).flat_map(|region| region.corners()).next() {
            return Err(Error::unresolved("a blend passes through a face where no curve was found", place));
        }
        for region in self.regions {
            if !inside.contains(&region.walls[0]) && !outside.contains(&region.walls[0]) {
                let is_inside = region.points()?.into_iter().find_map(|(point, _)| solid.contains(point)) == Some(true);
                if is_inside { &mut inside } else { &mut outside }.extend(self.flood(&region.walls, |_| Ok(true))?);
            }
        }
        Ok(inside)
    }

    /// Whether a wall is of sheets that close up by themselves, and so touch the solid at no edge.
    fn is_inner_wall(&self, wall: usize) -> bool {
        self.walls[&wall].iter().all(|&(region, side)| self.regions[region].operand == NEW && side == self.inner)
    }

    /// The walls that can be reached from `seeds` through those that pass a test.
    fn flood(&self, seeds: &[usize], mut test: impl FnMut(usize) -> Result<bool>) -> Result<FxHashSet<usize>> {
        let (mut waiting, mut seen, mut reached) = (seeds.to_vec(), FxHashSet::default(), FxHashSet::default());
        while let Some(wall) = waiting.pop() {
            if seen.insert(wall) && test(wall)? {
                reached.insert(wall);
                waiting.extend(self.new_sides(wall).map(|(region, side)| region.walls[1 - side]));
            }
        }
        Ok(reached)
    }
}

impl Round<'_> {
    fn is_blended(&self, segment: &Segment) -> bool {
        let numbers = &self.bench.shape.index().edge_numbers;
        segment.origins.iter().filter_map(|id| numbers.get(id)).any(|edge| self.profiles.contains_key(edge))
    }

    /// Whether a region is of a cap that a sheet of a wall rests on from behind, so that filling the wall would raise a fin.
    fn is_fin(&self, cells: &Cells, region: &arrange::Piece, wall: usize) -> bool {
        let Some(cap) = region.face.checked_sub(cells.pieces.len()).map(|cap| &cells.caps[cap]) else { return false };
        let pieces = cells.new_sides(wall).filter_map(|(other, _)| cells.pieces.get(other.face));
        !self.convex
            && pieces.flat_map(|piece| &piece.supports).any(|&face| self.agreement(cap.face, face) == Some(false))
    }

    /// Where a cell that should be closed is open: at the first loose side of a sheet or a cap that can be reached from the
    /// blended edges in it. `open` are those edges' walls, each with a point.
    fn gap(&self, cells: &Cells, arrangement: &Arrangement, open: &[(usize, Vec3)]) -> Option<Vec3> {
        let mut links: FxHashMap<usize, Vec<(usize, Vec3)>> = FxHashMap::default();
        for ([a, b], path) in arrangement.facing() {
            [(a, b), (b, a)]
                .into_iter()
                .for_each(|(from, to)| links.entry(from).or_default().push((to, path.along(0.5).0)));
        }
        let is_new = |region: &&arrange::Piece| region.operand == NEW;
        let inner =
            FxHashSet::from_iter(cells.regions.iter().filter(is_new).map(|region| 2 * region.number + cells.inner));
        let over = |&(wall, point): &(usize, Vec3)| {
            let is_over = |region: &&arrange::Piece| {
                region.walls[cells.inner] == wall
                    && cells.pieces.get(region.face).is_some_and(|piece| piece.holds(point))
            };
            let apart = |region: &arrange::Piece| {
                Bounds::around(region.border().map(|segment| segment.path.bounds())).gap(&Bounds::of([point]))
            };
            let nearest =
                cells.regions.iter().filter(is_new).filter(is_over).min_by(|a, b| apart(a).total_cmp(&apart(b)));
            nearest.map(|region| 2 * region.number + cells.inner)
        };
        // A strip of face that a rail has cut off leads to its sheet. Otherwise the sheet is told by its place.
        let is_held =
            |segment: &Segment| segment.path.ends().iter().all(|&end| cells.near(end).any(|piece| piece.holds(end)));
        let strips = cells.regions.iter().filter(|region| {
            region.operand != NEW
                && region.border().all(is_held)
                && region.border().any(|segment| self.is_blended(segment))
        });
        let strips = strips
            .filter(|region| region.walls[1 - cells.inner] == open[0].0)
            .map(|region| 2 * region.number + 1 - cells.inner);
        let mut waiting = VecDeque::from_iter(strips);
        let mut others = open.iter().filter_map(over);
        let mut seen = FxHashSet::from_iter(waiting.iter().copied());
        while let Some(side) = waiting.pop_front().or_else(|| others.find(|&side| seen.insert(side))) {
            for &(next, point) in links.get(&side).into_iter().flatten() {
                let is_bare = || !cells.near(point).any(|piece| piece.hides(point));
                if next == side ^ 1 && is_bare() && self.bench.shape.contains(point) == Some(self.convex) {
                    return Some(point);
                }
                waiting.extend((inner.contains(&next) && seen.insert(next)).then_some(next));
            }
        }
        None
    }

    /// The walls of the cells that are material once the blends are made.
    pub(super) fn choose(
        &self,
        arrangement: &Arrangement,
        pieces: &[Piece],
        caps: &[Cap],
        index: &BoxIndex,
    ) -> Result<FxHashSet<usize>> {
        let regions = &arrangement.pieces();
        let (mut walls, inner) = (FxHashMap::<usize, Vec<_>>::default(), usize::from(self.convex));
        for (at, region) in regions.iter().enumerate() {
            (0..2).for_each(|side| walls.entry(region.walls[side]).or_default().push((at, side)));
        }
        let cells = Cells { pieces, caps, index, regions, walls, inner };
        let (inside, mut seeds) = (cells.inside(self.bench.shape)?, Vec::new());
        for region in regions.iter().filter(|region| region.operand != NEW) {
            let blended = region.border().filter(|segment| self.is_blended(segment));
            seeds.extend(blended.map(|segment| (region.walls[1 - inner], segment.path.along(0.5).0)));
        }
        let inner_walls = regions.iter().map(|region| region.walls[inner]).filter(|&wall| cells.is_inner_wall(wall));
        let starts = Vec::from_iter(seeds.iter().map(|seed| seed.0).chain(inner_walls));
        let mut changed = cells.flood(&starts, |wall| Ok(cells.leak(wall)?.is_none()))?;
        // A sheet or a cap bounds the result with its own side out. But a blend whose end face has given out ends in a step.
        let seeded = FxHashSet::from_iter(seeds.iter().map(|seed| seed.0));
        let is_backed = |changed: &FxHashSet<usize>, wall: usize| {
            cells.new_sides(wall).all(|(region, side)| {
                (side == inner && !self.is_fin(&cells, region, wall))
                    || changed.contains(&region.walls[1 - side])
                    || (seeded.contains(&wall) && cells.may_be_step(region, wall))
            })
        };
        while changed.iter().any(|&wall| !is_backed(&changed, wall)) {
            changed = cells.flood(&starts, |wall| Ok(changed.contains(&wall) && is_backed(&changed, wall)))?;
        }
        // Where an edge fades, a chamfer's chord may pass under it.
        let has_faded = |point: Vec3| {
            let is_flat = |piece: &&Piece| matches!(piece.wedge, Wedge::Swept { is_round: false, .. });
            !changed.is_empty()
                && cells.near(point).filter(is_flat).any(|piece| piece.depth_of(point).is_some())
                && !cells.near(point).any(|piece| piece.hides(point))
        };
        // A blend that is larger than the faces of a followed edge runs straight past it, and leaves what it does not cut off.
        let is_passed = |point: Vec3| {
            let (chain, done) = (self.chain_at(point), seeds.iter().filter(|seed| changed.contains(&seed.0)));
            let is_beside = |seed: &(usize, Vec3)| {
                chain.is_some_and(|chain| chain.nearest(self.bench, seed.1).1 < NEAR + chain.tolerance)
            };
            !cells.near(point).any(|piece| piece.hides(point))
                && chain.is_some_and(|chain| self.is_tight(chain, point))
                && done.into_iter().any(is_beside)
        };
        let open = Vec::from_iter(
            seeds.iter().copied().filter(|seed| !changed.contains(&seed.0) && !has_faded(seed.1) && !is_passed(seed.1)),
        );
        match open.iter().find(|seed| !cells.near(seed.1).any(|piece| piece.holds(seed.1))) {
            Some(&(_, place)) => Err(does_not_fit(place)),
            None if !open.is_empty() => {
                let place = self.gap(&cells, arrangement, &open).unwrap_or(open[0].1);
                Err(Error::invalid(
                    "there is no room: the blend runs off its faces, and nothing there closes it",
                    place,
                ))
            }
            None => Ok(&inside ^ &changed),
        }
    }
}
