//! Finds which operands are on each side of each region.
//!
//! Regions that join along edges of their own operand alone form a patch, and stand alike. Where a patch leaves another
//! operand's face at a clear angle, that tells its side, and all such places must agree. Otherwise a ray decides.

use super::split::Region;
use super::table::Table;
use crate::assemble::{Half, Ring, contains, inner_points};
use crate::math::sets::Sets;
use crate::math::*;
use crate::tolerance::{CLEARLY_CROSSING, fuzz};
use crate::topology::Place;
use crate::{Error, Result};
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Inside,
    Outside,
    /// On this face of the operand, pointing the same way or not.
    On(usize, bool),
}

/// Where a region stands.
#[derive(Clone, Default)]
pub struct Standing {
    /// The operands behind it and in front of it, rising.
    pub within: [SmallVec<[usize; 4]>; 2],
    /// The faces of other operands that it lies on, and whether each points the same way.
    pub on: SmallVec<[(usize, bool); 1]>,
}

/// For each link, the faces that have it, and whether it runs across them.
type Carriers = Vec<SmallVec<[(usize, bool); 4]>>;

impl Table<'_> {
    /// The side of another operand's face that a region leaves it on, at one of its halves.
    fn votes<'s>(
        &'s self,
        region: &'s Region,
        half: Half,
        carriers: &'s Carriers,
    ) -> impl Iterator<Item = (usize, State)> {
        let (here, operand) = (&carriers[half.link], |face: usize| self.faces[face].operand);
        let own = operand(region.face);
        let alone = move |face: usize| here.iter().filter(|other| operand(other.0) == operand(face)).count() == 1;
        here.iter().filter(move |&&(face, across)| across && operand(face) != own && alone(face)).filter_map(
            move |&(face, _)| {
                let ((point, tangent), other) = (self.graph.along(half, 0.5), self.faces[face].face);
                let inward = region.draft.surface.level(point).normal.cross(tangent);
                let rise = inward.dot(other.surface().level(point).normal) * sign(!other.is_reversed());
                (rise.abs() > CLEARLY_CROSSING)
                    .then_some((operand(face), if rise < 0.0 { State::Inside } else { State::Outside }))
            },
        )
    }

    fn state_at(&self, region: &Region, uv: Vec2, operand: usize) -> Option<State> {
        let (point, own) = (region.draft.surface.point(uv), &self.faces[region.face]);
        for &twin in own.twins.iter().filter(|&&twin| self.faces[twin].operand == operand) {
            let other = &self.faces[twin];
            match other.place(point, own.tolerance + fuzz(point)) {
                Place::Outside => {}
                Place::Border => return None,
                Place::Inside => {
                    let alike = region.draft.surface.normal(uv).dot(other.face.surface().level(point).normal) > 0.0;
                    return Some(State::On(twin, alike == (region.draft.reversed == other.face.is_reversed())));
                }
            }
        }
        contains(&self.operands[operand].shells, point)
            .map(|inside| if inside { State::Inside } else { State::Outside })
    }

    fn patch_standing(&self, patch: &[&Region], carriers: &Carriers) -> Result<Standing> {
        let own = self.faces[patch[0].face].operand;
        let halves = || patch.iter().flat_map(|&region| region.draft.halves.iter().map(move |&half| (region, half)));
        // What has an edge or a hole out of reach of the other operands is outside them.
        let far = halves().any(|(_, half)| self.graph.links[half.link].frozen)
            || patch.iter().any(|region| region.draft.base.is_some() || !region.draft.holes.is_empty());
        let mut states: std::collections::BTreeMap<usize, State> = Default::default();
        for (region, half) in halves().filter(|(_, half)| self.shared[half.link]) {
            for (operand, state) in self.votes(region, half, carriers) {
                if *states.entry(operand).or_insert(state) != state || (far && state != State::Outside) {
                    return Err(Error::unresolved(
                        "a face seems to be both inside and outside another solid",
                        self.graph.along(half, 0.5).0,
                    ));
                }
            }
        }
        let points: Vec<Vec3> = match halves().next() {
            Some(_) => halves().take(16).map(|(_, half)| self.graph.along(half, 0.5).0).collect(),
            None => vec![patch[0].draft.surface.point(self.faces[patch[0].face].face.rect().at(0.3, 0.4))],
        };
        let mut open = if far { Vec::new() } else { self.operand_index.overlapping(&Bounds::of([points[0]])) };
        open.retain(|&other| {
            other != own
                && !states.contains_key(&other)
                && points.iter().all(|&p| self.operands[other].hull.contains(p))
        });
        for region in patch.iter().take(8) {
            if open.is_empty() {
                break;
            }
            let mut region = (*region).clone();
            region.draft.aim_poles(&self.graph);
            let rings = region.draft.rings(&self.graph)?;
            for uv in inner_points(&region.draft.surface, &rings.iter().collect::<Vec<&Ring>>()) {
                open.retain(|&other| {
                    self.state_at(&region, uv, other).map(|state| states.insert(other, state)).is_none()
                });
            }
        }
        if !open.is_empty() {
            return Err(Error::unresolved(
                "a face is too close to another solid to tell which side it is on",
                points[0],
            ));
        }
        let mut standing = Standing::default();
        states.insert(own, State::On(patch[0].face, true));
        for (operand, state) in states {
            match state {
                State::Outside => {}
                State::Inside => standing.within.iter_mut().for_each(|side| side.push(operand)),
                State::On(face, same_way) => {
                    standing.within[usize::from(!same_way)].push(operand);
                    standing.on.extend((operand != own).then_some((face, same_way)));
                }
            }
        }
        Ok(standing)
    }

    /// Where each region stands.
    pub fn classify(&self, regions: &[Region]) -> Result<Vec<Standing>> {
        let mut carriers: Carriers = vec![SmallVec::new(); self.graph.links.len()];
        for (face, active) in self.faces.iter().enumerate() {
            active.draft.halves.iter().for_each(|half| carriers[half.link].push((face, false)));
            active.imprints.iter().for_each(|imprint| carriers[imprint.0].push((face, true)));
        }
        let (mut sets, mut first_at) = (Sets::new(regions.len()), vec![None; self.graph.links.len()]);
        for (i, region) in regions.iter().enumerate() {
            for half in region.draft.halves.iter().filter(|half| !self.shared[half.link]) {
                sets.join(i, *first_at[half.link].get_or_insert(i));
            }
        }
        let patches = sets.groups();
        let of_patch = |patch: &Vec<usize>| {
            self.patch_standing(&patch.iter().map(|&i| &regions[i]).collect::<Vec<_>>(), &carriers)
        };
        let mut standings = vec![Standing::default(); regions.len()];
        for (patch, standing) in patches.iter().zip(map_all(&patches, 48, of_patch)) {
            let standing = standing?;
            patch.iter().for_each(|&i| standings[i] = standing.clone());
        }
        Ok(standings)
    }
}
