//! Cuts faces into regions along the segments that run across them.
//!
//! Such a segment is added to the face's border in both directions. The border is then walked into loops, and those are
//! grouped into regions, as for any face.

use super::overlay::{Active, Overlay};
use crate::assemble::{HalfEdge, ProtoFace, Ring, loops, regions};
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::CLEARLY_CROSSING;
use crate::numeric::*;
use crate::topology::Bounded;
use rustc_hash::FxHashSet;

/// A connected part of a face that no other face crosses.
#[derive(Clone)]
pub struct Region {
    pub face: usize,
    pub proto: ProtoFace,
}

impl Overlay<'_> {
    /// The segments with the same loop on both sides. They divide nothing: another operand only touches the face there.
    fn idle_segments(&self, active: &Active, loops: &[Vec<HalfEdge>]) -> Result<FxHashSet<usize>> {
        let mut idle = FxHashSet::default();
        let mut seen = FxHashSet::default();
        for found in loops {
            seen.clear();
            idle.extend(found.iter().map(|half| half.segment).filter(|&segment| !seen.insert(segment)));
        }
        idle.retain(|segment| active.imprints.binary_search_by_key(segment, |imprint| imprint.0).is_ok());
        for &(segment, from) in active.imprints.iter().filter(|imprint| idle.contains(&imprint.0)) {
            let (point, other) = (self.graph.segments[segment].path.along(0.5).0, &self.faces[from]);
            let sine = active
                .face
                .surface()
                .signed_distance(point)
                .normal
                .cross(other.face.surface().signed_distance(point).normal)
                .magnitude();
            if sine > CLEARLY_CROSSING
                && [active, other].iter().all(|each| self.operands[each.operand].closed)
                && self.owner(segment).is_none()
                && other.imprints.iter().any(|imprint| imprint.0 == segment)
            {
                let alone = self.face_index.overlapping(&Bounds::of([point])).into_iter().all(|face| {
                    face == from
                        || self.faces[face].operand != other.operand
                        || self.faces[face].imprints.iter().all(|i| i.0 != segment)
                });
                if alone {
                    return Err(Error::unresolved("the curve in which two faces cross has a loose end", point));
                }
            }
        }
        Ok(idle)
    }

    fn split_face(&self, active: &Active) -> Result<Vec<ProtoFace>> {
        let mut proto = active.proto.clone();
        if active.imprints.is_empty() {
            return Ok(vec![proto]);
        }
        proto.half_edges.extend(active.imprints.iter().flat_map(|imprint| HalfEdge::both(imprint.0)));
        let walked = loops(&self.graph, &proto.surface, &proto.half_edges)?;
        let idle = self.idle_segments(active, &walked)?;
        proto.half_edges.retain(|half| !idle.contains(&half.segment));
        if idle.len() == active.imprints.len() {
            return Ok(vec![proto]);
        }
        proto.aim_poles(&self.graph);
        let rings = if idle.is_empty() { proto.rings_of(&self.graph, &walked) } else { proto.rings(&self.graph) }?;
        let groups = regions(&self.graph, &proto.surface, &rings)?;
        let mut parts: Vec<ProtoFace> = groups.iter().map(|group| proto.part(&rings, group)).collect();
        if proto.base.is_some() {
            self.share_out_holes(&mut proto, &rings, &groups, &mut parts)?;
        }
        Ok(parts)
    }

    /// Gives each unseen hole to the part that it lies in. Such holes are clear of every other operand.
    fn share_out_holes(
        &self,
        whole: &mut ProtoFace,
        rings: &[Ring],
        groups: &[Vec<usize>],
        parts: &mut [ProtoFace],
    ) -> Result<()> {
        let outer = |part: usize| groups[part].iter().map(|&ring| &rings[ring]).find(|ring| ring.area > 0.0);
        let Some((base, seen)) = &whole.base else { return Ok(()) };
        let may_hold = |part: &usize| {
            let bounding_box = Bounds::around(
                outer(*part).into_iter().flat_map(Ring::half_edges).map(|half| self.segment_box(half.segment)),
            );
            base.loops().overlapping(bounding_box).any(|(i, _)| seen.binary_search(&i).is_err())
        };
        let mut holders: Vec<usize> = (0..parts.len()).filter(may_hold).collect();
        if let [only] = holders[..] {
            parts[only].base = whole.base.take();
            return Ok(());
        }
        holders.sort_by(|&a, &b| {
            outer(a).map_or(0.0, |ring| ring.area).total_cmp(&outer(b).map_or(0.0, |ring| ring.area))
        });
        for hole in whole.take_holes() {
            let uv = hole.coedge(0).pcurve.along(0.371);
            let holds = |part: &&usize| {
                outer(**part).is_some_and(|ring| ring.outline.rect.contains(uv) && ring.outline.winding(uv) != 0)
            };
            let part = holders
                .iter()
                .find(holds)
                .ok_or_else(|| Error::unresolved("a hole lies in no part of its face", hole.bounding_box().center()))?;
            parts[*part].holes.push(hole);
        }
        Ok(())
    }

    pub fn split(&self) -> Result<Vec<Region>> {
        let parts = map_all(&self.faces, |active| self.split_face(active));
        let mut regions = Vec::with_capacity(parts.len());
        for (face, protos) in parts.into_iter().enumerate() {
            regions.extend(protos?.into_iter().map(|proto| Region { face, proto }));
        }
        Ok(regions)
    }
}
