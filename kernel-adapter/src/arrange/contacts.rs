//! The vertices of the arrangement: where an edge meets a face or an edge that it may cross.
//!
//! Each edge is intersected with each face near it or, if it lies on the face's surface, with that face's border. All hits
//! are found before any is given a node. A shallow contact is then put at a node that is anywhere in its stretch, so that
//! the faces round that node agree on it.

use super::overlay::Overlay;
use crate::intersect::{Coincidence, Contact, coincidence, curve_contacts, surface_contacts};
use crate::numeric::tolerance::fuzz;
use crate::numeric::*;
use crate::topology::{Bounded, Place};

/// What a segment meets.
#[derive(Clone, Copy)]
pub enum Other {
    Face(usize),
    Segment(usize),
}

pub struct Hit {
    pub segment: usize,
    pub other: Other,
    pub contact: Contact,
    pub tolerance: f64,
}

impl Overlay<'_> {
    /// Where two segments on a face meet.
    pub fn segment_hits(&self, segment: usize, other: usize, face: usize) -> impl Iterator<Item = Hit> + use<> {
        let (a, b) = (&self.graph.segments[segment], &self.graph.segments[other]);
        let tolerance = a.tolerance + b.tolerance.max(fuzz(self.graph.nodes[b.ends[0]].point));
        let contacts = curve_contacts(&a.path, &b.path, self.faces[face].face.surface(), tolerance);
        contacts.into_iter().map(move |contact| Hit { segment, other: Other::Segment(other), contact, tolerance })
    }

    /// Where a segment meets a face, if it lies on another that the face only touches. That is where it crosses the edges
    /// between the two, which is far better conditioned than the tangency. `near` are the faces that it comes near.
    fn hits_by_touch(&self, segment: usize, face: usize, near: &[usize]) -> Option<Vec<Hit>> {
        if self.known.touching.is_empty() {
            return None;
        }
        let own = self.segment_info[segment].faces.iter().copied().filter(|&own| self.are_touching(own, face));
        let bears_both = |&&under: &&usize| {
            self.is_declared(segment, under)
                && self.are_touching(under, face)
                && self.resting_on(face, under).next().is_some()
        };
        let (under, ends) =
            (own.chain(near.iter().filter(bears_both).copied()).next()?, self.graph.segments[segment].ends);
        let may_cross = |&rail: &usize| {
            self.segment_box(rail).overlaps(&self.segment_box(segment))
                && self.graph.segments[rail].ends.iter().all(|end| !ends.contains(end))
        };
        let rails = self.resting_on(face, under).filter(may_cross);
        Some(rails.flat_map(|rail| self.segment_hits(segment, rail, under)).collect())
    }

    /// Whether the ball round a segment is clear of an analytic face's surface. The box of a round face holds much that is.
    fn is_clear_of(&self, segment: usize, face: usize) -> bool {
        let (own, active) = (self.segment_box(segment), &self.faces[face]);
        let height = active.face.surface().signed_distance(own.center()).distance;
        height > own.diagonal() / 2.0 + 2.0 * fuzz(active.face.bounding_box().center())
    }

    /// Whether a segment lies on a face's surface, and where it meets the face.
    fn hits(&self, segment: usize, face: usize) -> (bool, Vec<Hit>) {
        let (path, active) = (&self.graph.segments[segment].path, &self.faces[face]);
        let (surface, bounding_box) = (active.face.surface(), active.face.bounding_box());
        if surface.is_analytic() && !self.is_declared(segment, face) && self.is_clear_of(segment, face) {
            return (false, Vec::new());
        }
        let known_to = if surface.is_analytic() { 0.0 } else { active.tolerance };
        let tolerance = self.graph.segments[segment].tolerance + fuzz(bounding_box.center()).max(known_to);
        let (coincidence, mut hits) = (
            if self.is_declared(segment, face) {
                Coincidence::Wholly
            } else {
                coincidence(path, surface, bounding_box, tolerance)
            },
            Vec::new(),
        );
        if coincidence != Coincidence::Not {
            let near = self.segment_box(segment);
            let border = active.proto.half_edges.iter().filter(|half| self.segment_box(half.segment).overlaps(&near));
            hits.extend(border.flat_map(|half| self.segment_hits(segment, half.segment, face)));
        }
        if coincidence != Coincidence::Wholly {
            let contacts = surface_contacts(path, surface, bounding_box, tolerance).into_iter();
            let on_face =
                contacts.filter(|contact| active.face.locate(contact.point, tolerance, None) != Place::Outside);
            hits.extend(on_face.map(|contact| Hit { segment, other: Other::Face(face), contact, tolerance }));
        }
        (coincidence != Coincidence::Not, hits)
    }

    /// A node that is in the same stretch of contact as a hit.
    fn node_for(&self, hit: &Hit) -> Option<usize> {
        let (point, path) = (hit.contact.point, &self.graph.segments[hit.segment].path);
        if let Some(node) = self.node_at(point, hit.tolerance, |_| true) {
            return Some(node);
        }
        let near_other = |point: Vec3, reach: f64| match hit.other {
            Other::Face(face) => self.faces[face].face.surface().signed_distance(point).distance <= reach,
            Other::Segment(segment) => self.graph.segments[segment].path.within(point, reach).is_some(),
        };
        let in_touch = |node: &usize| {
            let (at, reach) = (self.graph.nodes[*node].point, self.node_info[*node].reach + hit.tolerance);
            path.within(at, reach).filter(|_| near_other(at, reach)).is_some_and(|t| {
                let ([from, to], ends) = (path.range(), self.graph.segments[hit.segment].ends);
                let t = if ends[0] == ends[1] { nearest_turn(t, hit.contact.t, to - from) } else { t };
                let between =
                    |share: f64| from + (hit.contact.t + (t - hit.contact.t) * share - from).rem_euclid(to - from);
                [0.5, 0.2, 0.8].into_iter().all(|share| near_other(path.curve().point(between(share)), reach))
            })
        };
        let stretch = (4.0 * hit.tolerance / hit.contact.slope.abs()).min(path.bounds().diagonal());
        let mut near = self.node_index.overlapping(&Bounds::ball(point, stretch).common(self.segment_box(hit.segment)));
        near.sort_by(|&a, &b| {
            self.graph.nodes[a].point.distance2(point).total_cmp(&self.graph.nodes[b].point.distance2(point))
        });
        near.into_iter().take(8).find(in_touch)
    }

    /// Gives each hit a node. The steepest go first, so that a tangency takes the place that a crossing found.
    pub fn place_hits(&mut self, mut hits: Vec<Hit>) {
        hits.sort_by(|a, b| (b.contact.slope.abs() as f32).total_cmp(&(a.contact.slope.abs() as f32)));
        for hit in hits {
            let (point, tolerance) =
                (hit.contact.point, self.graph.segments[hit.segment].tolerance.max(fuzz(hit.contact.point)));
            let node = self.node_for(&hit).unwrap_or_else(|| self.add_node(point, tolerance));
            self.meet_at(node, point, tolerance);
            self.segment_info[hit.segment].nodes.push(node);
            if let Other::Segment(other) = hit.other {
                self.meet_at(node, point, self.graph.segments[other].tolerance);
                self.segment_info[other].nodes.push(node);
            }
        }
    }

    pub fn find_contacts(&mut self) {
        let near = |segment: usize| match self.graph.segments[segment].frozen {
            true => Vec::new(),
            false => self.face_index.overlapping(&self.segment_box(segment)),
        };
        let segments = Vec::from_iter(0..self.segment_info.len());
        let (near, mut jobs) = (map_all(&segments, |&segment| near(segment)), Vec::new());
        for (segment, faces) in near.iter().enumerate() {
            let own = &self.segment_info[segment].faces;
            let may_meet = |face: &&usize| !own.contains(face) && own.iter().any(|&from| self.may_meet(from, **face));
            jobs.extend(faces.iter().filter(may_meet).map(|&face| (segment, face)));
        }
        let found = map_all(&jobs, |&(segment, face)| {
            let by_touch =
                (!self.is_declared(segment, face)).then(|| self.hits_by_touch(segment, face, &near[segment]));
            by_touch.flatten().map_or_else(|| self.hits(segment, face), |hits| (false, hits))
        });
        let mut all = Vec::new();
        for ((segment, face), (lies, hits)) in jobs.into_iter().zip(found) {
            self.faces[face]
                .imprints
                .extend(self.segment_info[segment].faces.first().filter(|_| lies).map(|&from| (segment, from)));
            all.extend(hits);
        }
        self.place_hits(all);
    }
}
