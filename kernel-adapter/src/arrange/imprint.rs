//! The edges of the arrangement: sections of faces, and every edge cut at the vertices on it, each place only once.
//!
//! 1. Two faces that meet are twins, on one surface, or have sections between the nodes that are on both.
//! 2. Where imprints on one face cross each other, there is a new node.
//! 3. Every segment is cut at the nodes on it, and pieces that coincide are merged.
//! 4. A face keeps the pieces that run across its inside.

use super::Survey;
use super::coincide::coincide;
use super::overlay::{Overlay, SegmentInfo};
use crate::assemble::HalfEdge;
use crate::geometry::Curve;
use crate::intersect::{Foreknown, Section, SectionVertex, sections};
use crate::numeric::error::Result;
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::fuzz;
use crate::numeric::*;
use crate::topology::{Bounded, Face, Place};
use smallvec::{SmallVec, smallvec};
use std::sync::OnceLock;

/// How two faces meet.
enum Meeting {
    Twins,
    /// The nodes on both; those and the vertices that were added; the sections.
    Sections(Vec<usize>, Vec<SectionVertex>, Vec<Section>),
}

/// Whether a face has so many pieces that it should not be sampled all over for each face that it meets.
fn is_long(face: &Face) -> bool {
    const MANY_PIECES: usize = 100;
    let pieces = |axis: usize| face.surface().breaks(axis, face.rect().0[axis]).len() - 1;
    !face.surface().is_analytic() && pieces(0) * pieces(1) > MANY_PIECES
}

impl Overlay<'_> {
    /// The nodes on a face, rising.
    fn nodes_on(&self, face: usize) -> Vec<usize> {
        let active = &self.faces[face];
        let mut nodes: Vec<usize> = active.proto.seam_nodes.to_vec();
        for half in &active.proto.half_edges {
            nodes.extend(self.graph.segments[half.segment].ends.iter().chain(&self.segment_info[half.segment].nodes));
        }
        nodes.sort_unstable();
        let mut near = self.node_index.overlapping(&active.face.bounding_box());
        near.retain(|&node| {
            let (point, info) = (self.graph.nodes[node].point, &self.node_info[node]);
            let foreign = info.owner != Some(active.operand) && nodes.binary_search(&node).is_err();
            foreign && active.place(point, info.reach + fuzz(point)) != Place::Outside
        });
        nodes.append(&mut near);
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    fn meeting<'s>(
        &'s self,
        (a, b): (usize, usize),
        nodes_on: &[Vec<usize>],
        survey: &OnceLock<Survey<'s>>,
    ) -> Result<Meeting> {
        let survey = || survey.get_or_init(|| Survey::new(self.faces.iter().map(|active| active.face)));
        let (first, second) = (&self.faces[a], &self.faces[b]);
        if coincide(
            first.face,
            second.face,
            first.tolerance.max(second.tolerance) + fuzz(first.face.bounding_box().center()),
        ) {
            return Ok(Meeting::Twins);
        }
        let (few, many) = if nodes_on[a].len() < nodes_on[b].len() { (a, b) } else { (b, a) };
        let nodes: Vec<usize> =
            nodes_on[few].iter().copied().filter(|node| nodes_on[many].binary_search(node).is_ok()).collect();
        let vertex = |&node: &usize| SectionVertex {
            point: self.graph.nodes[node].point,
            tolerance: self.node_info[node].reach,
        };
        let mut vertices: Vec<SectionVertex> = nodes.iter().map(vertex).collect();
        let rings_in = || {
            // The survey leaves a ring along a knot line to the seam that it passes, so only the gate may rely on it.
            let are_freeform = [first, second].iter().all(|active| !active.face.surface().is_analytic());
            let may_have = match self.known.is_checked {
                true => nodes.len() < 2 && survey().cross(a, b),
                false => !(are_freeform && nodes.is_empty() && survey().are_apart(a, b)),
            };
            let part = |own: usize, other: usize| match is_long(self.faces[own].face) {
                true => survey().part_in(own, &self.faces[other].face.bounding_box()),
                false => Some(self.faces[own].face.rect()),
            };
            may_have.then(|| Some([part(a, b)?, part(b, a)?]))?
        };
        let known =
            Foreknown { edges: &self.known_between(a, b), rings_in: &rings_in, is_checked: self.known.is_checked };
        let sections = sections([first.face, second.face], &mut vertices, &known)?;
        Ok(Meeting::Sections(nodes, vertices, sections))
    }

    fn add_sections(&mut self) -> Result<()> {
        let pairs: Vec<_> =
            self.face_index.pairs().filter(|&(a, b)| self.may_meet(a, b) && !self.are_touching(a, b)).collect();
        let mut paired = vec![false; self.faces.len()];
        pairs.iter().for_each(|&(a, b)| (paired[a], paired[b]) = (true, true));
        let faces: Vec<usize> = (0..self.faces.len()).collect();
        let nodes_on = map_all(&faces, |&face| if paired[face] { self.nodes_on(face) } else { Vec::new() });
        let survey = OnceLock::new();
        let meetings = map_all(&pairs, |&pair| self.meeting(pair, &nodes_on, &survey));
        drop(survey);
        for ((a, b), meeting) in pairs.into_iter().zip(meetings) {
            let Meeting::Sections(nodes, vertices, sections) = meeting? else {
                self.faces[a].twins.push(b);
                self.faces[b].twins.push(a);
                continue;
            };
            for section in sections {
                let ends = section.ends.map(|vertex| {
                    let SectionVertex { point, tolerance } = vertices[vertex];
                    let known = nodes.get(vertex).copied().or_else(|| self.node_at(point, tolerance, |_| true));
                    let node = known.unwrap_or_else(|| self.add_node(point, tolerance));
                    self.meet_at(node, point, fuzz(point));
                    node
                });
                let segment = self.graph.add_segment(section.path, ends);
                self.segment_info.push(SegmentInfo::default());
                self.faces[a].imprints.push((segment, b));
                self.faces[b].imprints.push((segment, a));
            }
        }
        Ok(())
    }

    /// Finds where the imprints on a face meet each other: at three operands, or where one operand touches itself.
    fn cross_imprints(&mut self) {
        let of_face = |&face: &usize| {
            let imprints = &self.faces[face].imprints;
            let meet = |(i, j): (usize, usize)| {
                let ((a, from_a), (b, from_b)) = (imprints[i], imprints[j]);
                let segments = [a, b].map(|segment| &self.graph.segments[segment]);
                let one_operand = self.faces[from_a].operand == self.faces[from_b].operand;
                let clear = one_operand && !self.operands[self.faces[from_a].operand].tangled;
                let joints =
                    || segments[0].ends.into_iter().filter(|end| one_operand && segments[1].ends.contains(end));
                // Lines and circles that share an end cannot touch anywhere else.
                let simple = segments
                    .iter()
                    .all(|segment| matches!(segment.path.curve(), Curve::Line { .. } | Curve::Circle { .. }));
                let both_edges = !self.segment_info[a].faces.is_empty() && !self.segment_info[b].faces.is_empty();
                if from_a == from_b || (clear && (both_edges || (simple && joints().next().is_some()))) {
                    return Vec::new();
                }
                let near = 0.01 * segments[0].path.bounds().diagonal().min(segments[1].path.bounds().diagonal());
                let apart = |point: Vec3| {
                    joints().all(|node| {
                        self.graph.nodes[node].point.distance(point) > near + 10.0 * self.node_info[node].reach
                    })
                };
                self.segment_hits(a, b, face).filter(|hit| apart(hit.contact.point)).collect()
            };
            let index = BoxIndex::new(imprints.iter().map(|imprint| self.segment_box(imprint.0)));
            let hits = index.pairs().flat_map(meet);
            hits.filter(|hit| self.faces[face].place(hit.contact.point, hit.tolerance) == Place::Inside)
                .collect::<Vec<_>>()
        };
        let faces: Vec<usize> = (0..self.faces.len()).filter(|&face| self.faces[face].imprints.len() > 1).collect();
        let hits = map_all(&faces, of_face).into_iter().flatten().collect();
        self.place_hits(hits);
    }

    /// Where a segment is to be cut.
    fn cuts(&self, id: usize) -> Vec<(f64, usize)> {
        let (segment, owner) = (&self.graph.segments[id], self.owner(id));
        let mut near = self.node_index.overlapping(&self.segment_box(id));
        near.retain(|&node| owner.is_none() || self.node_info[node].owner != owner);
        near.extend(&self.segment_info[id].nodes);
        near.sort_unstable();
        near.dedup();
        let on_segment = |node: usize| {
            let (t, distance) = segment.path.nearest(self.graph.nodes[node].point);
            let on = distance <= self.node_info[node].reach + segment.tolerance
                || self.segment_info[id].nodes.contains(&node);
            (on && segment.path.range()[0] < t && t < segment.path.range()[1]).then_some((t, node))
        };
        let mut cuts: Vec<(f64, usize)> =
            near.into_iter().filter(|node| !segment.ends.contains(node)).filter_map(on_segment).collect();
        cuts.sort_by(|a, b| a.0.total_cmp(&b.0));
        cuts.dedup_by_key(|cut| cut.0);
        cuts
    }

    /// Replaces segments that coincide by the oldest of them, and drops those that lie within one node.
    fn merge_segments(&mut self) {
        self.shared = vec![false; self.graph.segments.len()];
        let mut live: Vec<([usize; 2], usize, usize)> = Vec::new();
        for (id, segment) in self
            .graph
            .segments
            .iter_mut()
            .enumerate()
            .filter(|(_, segment)| segment.replaced.is_none() && !segment.frozen)
        {
            let [a, b] = segment.ends;
            if a == b
                && self.node_info[a].owner.is_none()
                && segment.path.bounds().diagonal() <= 4.0 * self.node_info[a].reach
            {
                segment.replaced = Some(SmallVec::new());
            } else {
                live.push(([a.min(b), a.max(b)], segment.root, id));
            }
        }
        live.sort_unstable();
        for group in live.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1) {
            let mut rest: Vec<usize> = group.iter().map(|entry| entry.2).collect();
            while rest.len() > 1 {
                let keeper = rest.remove(0);
                let same: Vec<(usize, bool)> =
                    rest.iter().filter_map(|&other| Some((other, self.graph.runs_along(keeper, other)?))).collect();
                rest.retain(|other| same.iter().all(|found| found.0 != *other));
                // An operand's own edges stay apart where it touches itself, unless another operand is there too.
                if self.owner(keeper).is_none_or(|operand| self.operands[operand].tangled)
                    || same.iter().any(|found| self.owner(found.0) != self.owner(keeper))
                {
                    self.shared[keeper] |= !same.is_empty() || self.owner(keeper).is_none();
                    for (other, same_way) in same {
                        self.graph.segments[other].replaced = Some(smallvec![HalfEdge::new(keeper, same_way)]);
                        let (origins, fixed) =
                            (self.graph.segments[other].origins.clone(), self.graph.segments[other].fixed_seam);
                        self.graph.segments[keeper].origins.extend(origins);
                        self.graph.segments[keeper].fixed_seam |= fixed;
                    }
                }
            }
        }
    }

    /// The current segments that run across a face, each with a face that it comes from.
    fn segments_across(&self, active: &super::overlay::Active) -> Vec<(usize, usize)> {
        let mut border: Vec<usize> = active.proto.half_edges.iter().map(|half| half.segment).collect();
        border.sort_unstable();
        let mut across = Vec::new();
        for &(imprint, from) in &active.imprints {
            let inside = |segment: &crate::assemble::Segment| {
                let mut places = [0.47, 0.19, 0.83]
                    .into_iter()
                    .map(|share| segment.path.along(share).0)
                    .map(|p| active.place(p, segment.tolerance + fuzz(p)));
                self.segment_info[imprint].faces.is_empty()
                    || places.find(|&place| place != Place::Border) == Some(Place::Inside)
            };
            let parts = self.graph.current(&[HalfEdge::new(imprint, true)]).into_iter().map(|half| half.segment);
            across.extend(
                parts
                    .filter(|segment| border.binary_search(segment).is_err() && inside(&self.graph.segments[*segment]))
                    .map(|segment| (segment, from)),
            );
        }
        across.sort_unstable();
        across.dedup_by_key(|found| found.0);
        across
    }

    /// Leaves each face with its current border, and with the segments that run across it as its imprints.
    pub fn imprint(&mut self) -> Result<()> {
        self.add_sections()?;
        self.cross_imprints();
        let segments: Vec<usize> =
            (0..self.segment_info.len()).filter(|&segment| !self.graph.segments[segment].frozen).collect();
        for (cuts, segment) in map_all(&segments, |&segment| self.cuts(segment)).into_iter().zip(segments) {
            if !cuts.is_empty() {
                cuts.iter().for_each(|cut| self.graph.nodes[cut.1].spare = true);
                self.graph.cut(segment, &cuts);
            }
        }
        self.merge_segments();
        self.faces.iter_mut().for_each(|active| self.graph.update(&mut active.proto.half_edges));
        for (across, active) in
            map_all(&self.faces, |active| self.segments_across(active)).into_iter().zip(&mut self.faces)
        {
            across.iter().for_each(|found| self.shared[found.0] = true);
            active.imprints = across;
        }
        Ok(())
    }
}
