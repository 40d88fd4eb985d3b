//! Finds how often each operand winds round each side of each region.
//!
//! Regions that join along edges of their own operand alone form a patch, and stand alike. Where a patch leaves another
//! operand's face at a clear angle, that tells its side, and all such places must agree. Otherwise a ray decides, as
//! it always does for an operand that may cross itself.

use super::Operand;
use super::overlay::Overlay;
use super::split::Region;
use crate::assemble::{HalfEdge, Ring, contains, inner_points, windings};
use crate::numeric::error::{Error, Result};
use crate::numeric::sets::Sets;
use crate::numeric::tolerance::{CLEARLY_CROSSING, fuzz};
use crate::numeric::*;
use crate::topology::Place;
use smallvec::SmallVec;

/// Where a region stands to one operand.
#[derive(Clone, PartialEq)]
struct State {
    /// The operand's winding number behind the region and in front of it.
    windings: [i32; 2],
    /// The operand's other faces that it lies on, and whether each points the same way.
    on: SmallVec<[(usize, bool); 1]>,
}

impl State {
    fn clear(inside: bool) -> Self {
        Self { windings: [i32::from(inside); 2], on: SmallVec::new() }
    }
}

/// What is on one side of a region.
#[derive(Clone, Default)]
pub struct Side {
    /// The operands that wind round it, rising, each with how often. That is once for a valid solid.
    pub windings: SmallVec<[(usize, i32); 2]>,
    /// Where there are open sheets: the same for all sides that are one closed wall of a cell.
    pub wall: usize,
}

impl Side {
    /// The wall of every side if there are no open sheets.
    pub const UNTOUCHED: usize = 0;

    /// The inside of a face that no other operand comes near.
    pub(super) fn inside(operand: usize) -> Self {
        Self { windings: [(operand, 1)].into_iter().collect(), wall: Self::UNTOUCHED }
    }

    /// The operands whose winding number is positive.
    pub fn within(&self) -> impl Iterator<Item = usize> {
        self.windings.iter().filter(|winding| winding.1 > 0).map(|winding| winding.0)
    }
}

/// Where a region stands.
#[derive(Clone, Default)]
pub struct Classification {
    /// What is behind it, and in front of it.
    pub sides: [Side; 2],
    /// The other faces that it lies on, and whether each points the same way.
    pub on: SmallVec<[(usize, bool); 1]>,
}

impl Classification {
    /// Of regions that coincide, that of the first face stands for all.
    pub fn leads(&self, region: &Region) -> bool {
        self.on.iter().all(|on| on.0 > region.face)
    }
}

/// For each segment, the faces that have it, and whether it runs across them.
type Carriers = Vec<SmallVec<[(usize, bool); 4]>>;

impl Overlay<'_> {
    /// The side of another operand's face that a region leaves it on, at one of its half-edges.
    fn votes<'s>(
        &'s self,
        region: &'s Region,
        half: HalfEdge,
        carriers: &'s Carriers,
    ) -> impl Iterator<Item = (usize, State)> {
        let (here, operand) = (&carriers[half.segment], |face: usize| self.faces[face].operand);
        let own = operand(region.face);
        let alone = move |face: usize| here.iter().filter(|other| operand(other.0) == operand(face)).count() == 1;
        here.iter()
            .filter(move |&&(face, across)| {
                across && operand(face) != own && self.is_plain(operand(face)) && alone(face)
            })
            .filter_map(move |&(face, _)| {
                let ((point, tangent), other) = (self.graph.along(half, 0.5), self.faces[face].face);
                let inward = region.proto.surface.signed_distance(point).normal.cross(tangent);
                let rise = inward.dot(other.surface().signed_distance(point).normal) * sign(!other.is_reversed());
                (rise.abs() > CLEARLY_CROSSING).then(|| (operand(face), State::clear(rise < 0.0)))
            })
    }

    /// Whether an operand is valid solids, whose faces have just the inside behind them.
    fn is_plain(&self, operand: usize) -> bool {
        self.operands[operand].closed && !self.operands[operand].tangled
    }

    fn state_at(&self, region: &Region, uv: Vec2, operand: usize) -> Option<State> {
        let (point, own) = (region.proto.surface.point(uv), &self.faces[region.face]);
        let (outward, mut on): (_, SmallVec<[(usize, bool); 1]>) =
            (region.proto.surface.normal(uv) * sign(!region.proto.reversed), SmallVec::new());
        for &twin in own.twins.iter().filter(|&&twin| self.faces[twin].operand == operand) {
            let other = self.faces[twin].face;
            match self.faces[twin].place(point, own.tolerance + fuzz(point)) {
                Place::Outside => {}
                Place::Border => return None,
                Place::Inside => on.push((
                    twin,
                    (outward.dot(other.surface().signed_distance(point).normal) > 0.0) != other.is_reversed(),
                )),
            }
        }
        // Each face that is passed from behind takes one from the winding number.
        let itself = usize::from(own.operand == operand);
        let step = on.iter().map(|on| if on.1 { 1 } else { -1 }).sum::<i32>() + itself as i32;
        let Operand { shells, closed, tangled, .. } = &self.operands[operand];
        let windings = match (closed, tangled) {
            (false, _) => [0; 2],
            (true, false) if on.is_empty() => [i32::from(contains(shells, point)?); 2],
            (true, false) => [i32::from(on[0].1), i32::from(!on[0].1)],
            (true, true) => {
                let steep = |found: &(Vec3, i32)| found.0.dot(outward).abs() > 10.0 * CLEARLY_CROSSING;
                let (direction, count) = windings(shells, point, on.len() + itself).find(steep)?;
                if direction.dot(outward) > 0.0 { [count + step, count] } else { [count, count - step] }
            }
        };
        Some(State { windings, on })
    }

    fn patch_classification(&self, patch: &[&Region], carriers: &Carriers) -> Result<Classification> {
        let own = self.faces[patch[0].face].operand;
        let half_edges =
            || patch.iter().flat_map(|&region| region.proto.half_edges.iter().map(move |&half| (region, half)));
        // What has an edge or a hole out of reach of the other operands is outside them.
        let far = half_edges().any(|(_, half)| self.graph.segments[half.segment].frozen)
            || patch.iter().any(|region| region.proto.base.is_some() || !region.proto.holes.is_empty());
        let mut states: std::collections::BTreeMap<usize, State> = Default::default();
        for (region, half) in half_edges().filter(|(_, half)| self.shared[half.segment]) {
            for (operand, state) in self.votes(region, half, carriers) {
                if (far && state.windings != [0; 2]) || *states.entry(operand).or_insert_with(|| state.clone()) != state
                {
                    return Err(Error::unresolved(
                        "a face seems to be both inside and outside another solid",
                        self.graph.along(half, 0.5).0,
                    ));
                }
            }
        }
        let points: Vec<Vec3> = match half_edges().next() {
            Some(_) => half_edges().take(16).map(|(_, half)| self.graph.along(half, 0.5).0).collect(),
            None => vec![patch[0].proto.surface.point(self.faces[patch[0].face].face.rect().at(0.3, 0.4))],
        };
        let mut open = if far { Vec::new() } else { self.operand_index.overlapping(&Bounds::of([points[0]])) };
        open.retain(|&other| {
            (other != own || self.operands[own].tangled)
                && (self.operands[other].closed || patch.iter().any(|region| !self.faces[region.face].twins.is_empty()))
                && !states.contains_key(&other)
                && points.iter().all(|&p| self.bounding_boxes[other].contains(p))
        });
        for region in patch.iter().take(8) {
            if open.is_empty() {
                break;
            }
            let mut region = (*region).clone();
            region.proto.aim_poles(&self.graph);
            let rings = region.proto.rings(&self.graph)?;
            for uv in inner_points(&region.proto.surface, &rings.iter().collect::<Vec<&Ring>>()) {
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
        let mut classification = Classification::default();
        states.entry(own).or_insert(State { windings: [i32::from(self.operands[own].closed), 0], on: SmallVec::new() });
        for (operand, State { windings, on }) in states {
            for (side, count) in classification.sides.iter_mut().zip(windings).filter(|side| side.1 != 0) {
                side.windings.push((operand, count));
            }
            classification.on.extend(on);
        }
        Ok(classification)
    }

    /// Where each region stands.
    pub fn classify(&self, regions: &[Region]) -> Result<Vec<Classification>> {
        let mut carriers: Carriers = vec![SmallVec::new(); self.graph.segments.len()];
        for (face, active) in self.faces.iter().enumerate() {
            active.proto.half_edges.iter().for_each(|half| carriers[half.segment].push((face, false)));
            active.imprints.iter().for_each(|imprint| carriers[imprint.0].push((face, true)));
        }
        let (mut sets, mut first_at) = (Sets::new(regions.len()), vec![None; self.graph.segments.len()]);
        for (i, region) in regions.iter().enumerate() {
            for half in region.proto.half_edges.iter().filter(|half| !self.shared[half.segment]) {
                sets.join(i, *first_at[half.segment].get_or_insert(i));
            }
        }
        let patches = sets.groups();
        let of_patch = |patch: &Vec<usize>| {
            self.patch_classification(&patch.iter().map(|&i| &regions[i]).collect::<Vec<_>>(), &carriers)
        };
        let mut classifications = vec![Classification::default(); regions.len()];
        for (patch, classification) in patches.iter().zip(map_all(&patches, of_patch)) {
            let classification = classification?;
            patch.iter().for_each(|&i| classifications[i] = classification.clone());
        }
        Ok(classifications)
    }
}
