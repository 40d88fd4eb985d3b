//! Clears away what an edit leaves with no length or area, and merges the faces that it leaves on one surface.

use super::Workbench;
use crate::assemble::{HalfEdge, ProtoFace, loops, regions};
use crate::intersect::curve_contacts;
use crate::numeric::search::BoxIndex;
use crate::numeric::sets::Sets;
use crate::numeric::tolerance::SMOOTH;
use crate::numeric::*;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

impl Workbench<'_> {
    /// The segments that proto-faces use, rising, once their half-edges are current.
    fn live_segments(&mut self) -> Vec<usize> {
        self.protos.iter_mut().for_each(|proto| self.graph.update(&mut proto.half_edges));
        let mut segments: Vec<usize> =
            self.protos.iter().flat_map(|proto| &proto.half_edges).map(|half| half.segment).collect();
        segments.sort_unstable();
        segments.dedup();
        segments
    }

    /// Cuts the segments of each group at the nodes of that group which lie on them.
    pub fn cut_at_nodes(&mut self, groups: impl IntoIterator<Item = Vec<usize>>) {
        let mut cuts: Vec<(usize, f64, usize)> = Vec::new();
        for segments in groups {
            let graph = &self.graph;
            let mut nodes: Vec<usize> = segments.iter().flat_map(|&segment| graph.segments[segment].ends).collect();
            nodes.sort_unstable();
            nodes.dedup();
            let index =
                BoxIndex::new(nodes.iter().map(|&node| Bounds::ball(graph.nodes[node].point, graph.reach(node))));
            for (id, segment) in segments.iter().map(|&id| (id, &graph.segments[id])) {
                let near =
                    index.overlapping(&segment.path.bounds().grown(segment.tolerance)).into_iter().map(|at| nodes[at]);
                for node in near.filter(|node| !segment.ends.contains(node)) {
                    let on = segment.path.within(graph.nodes[node].point, graph.reach(node) + segment.tolerance);
                    cuts.extend(
                        on.filter(|&t| segment.path.range()[0] < t && t < segment.path.range()[1])
                            .map(|t| (id, t, node)),
                    );
                }
            }
        }
        cuts.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        cuts.dedup_by_key(|cut| (cut.0, cut.2));
        for of_segment in cuts.chunk_by(|a, b| a.0 == b.0) {
            of_segment.iter().for_each(|cut| self.graph.nodes[cut.2].spare = true);
            self.graph.cut(of_segment[0].0, &of_segment.iter().map(|cut| (cut.1, cut.2)).collect::<Vec<_>>());
        }
    }

    /// Gives a node to each place where a new segment of a face touches another with no vertex there, as a blend may a hole.
    fn mark_touches(&mut self, face: usize) {
        let (graph, proto) = (&self.graph, &self.protos[face]);
        let segment = |at: usize| (proto.half_edges[at].segment, &graph.segments[proto.half_edges[at].segment]);
        let index = BoxIndex::new(
            (0..proto.half_edges.len()).map(|at| segment(at).1.path.bounds().grown(segment(at).1.tolerance)),
        );
        let mut touches = Vec::new();
        for ((id, a), (other, b)) in index.pairs().map(|(a, b)| (segment(a), segment(b))) {
            let straight = a.path.curve().is_line() && b.path.curve().is_line();
            let old = graph.original(id).is_some() && graph.original(other).is_some();
            if !straight && !old && !a.ends.iter().any(|end| b.ends.contains(end)) {
                let tolerance = a.tolerance + b.tolerance;
                let contacts = curve_contacts(&a.path, &b.path, &proto.surface, tolerance).into_iter();
                touches.extend(contacts.filter(|contact| contact.slope.abs() < SMOOTH).map(|at| (id, at, tolerance)));
            }
        }
        for (id, contact, tolerance) in touches {
            let known = self.graph.nodes.len();
            let node = self.node_at(contact.point, tolerance);
            let holds = |half: &&HalfEdge| {
                let [from, to] = self.graph.segments[half.segment].path.range();
                node >= known && from < contact.t && contact.t < to
            };
            if let Some(part) = self.graph.current(&[HalfEdge::new(id, true)]).iter().find(holds) {
                self.graph.cut(part.segment, &[(contact.t, node)]);
            }
        }
    }

    /// Drops the segments that lie within one node, and replaces those that coincide by the oldest.
    pub fn merge_segments(&mut self, may_merge: impl Fn(&Self, usize) -> bool) {
        let mut segments = self.live_segments();
        segments.retain(|&id| {
            let segment = &self.graph.segments[id];
            let tiny = segment.ends[0] == segment.ends[1]
                && segment.path.bounds().diagonal() <= 4.0 * self.graph.reach(segment.ends[0]);
            tiny.then(|| self.remove(id)).is_none()
        });
        let mut by_ends: FxHashMap<[usize; 2], SmallVec<[usize; 2]>> = FxHashMap::default();
        for id in segments {
            let [a, b] = self.graph.segments[id].ends;
            let others = by_ends.entry([a.min(b), a.max(b)]).or_default();
            let mut free = others.iter().filter(|&&other| may_merge(self, id) || may_merge(self, other));
            match free.find_map(|&other| Some(HalfEdge::new(other, self.graph.runs_along(other, id)?))) {
                Some(keeper) => {
                    let origins = std::mem::take(&mut self.graph.segments[id].origins);
                    self.graph.segments[keeper.segment].origins.extend(origins);
                    self.graph.segments[id].replaced = Some(smallvec![keeper]);
                }
                None => others.push(id),
            }
        }
        self.live_segments();
    }

    /// Takes out of a proto-face the segments that it has on both sides, unless they are seams that it needs.
    pub fn cancel(&mut self, face: usize) {
        let (proto, mut net) = (&mut self.protos[face], FxHashMap::default());
        proto.half_edges.iter().for_each(|half| *net.entry(half.segment).or_insert(0.0) += sign(half.forward));
        let has_seam = (0..2).any(|axis| proto.surface.has_fixed_seam(axis));
        proto.half_edges.retain(|half| {
            let segment = &self.graph.segments[half.segment];
            let stays = net[&half.segment] != 0.0 || (segment.fixed_seam && has_seam);
            segment.ends.iter().filter(|_| !stays).for_each(|&node| self.graph.nodes[node].spare = true);
            stays
        });
    }

    /// Joins the faces that carry on from each other across a segment.
    fn neighbours_on_one_surface(&self, everywhere: bool) -> Sets {
        let (mut sets, mut first_at) = (Sets::new(self.protos.len()), vec![None; self.graph.segments.len()]);
        let size = self.shape.bounding_box().diagonal();
        for (face, proto) in self.protos.iter().enumerate() {
            for half in &proto.half_edges {
                let (other, segment) =
                    (*first_at[half.segment].get_or_insert(face), &self.graph.segments[half.segment]);
                let new = self.graph.original(half.segment).is_none() || everywhere;
                let point = segment.path.along(0.5).0;
                if other != face
                    && new
                    && proto.surface.is_same(self.surface(other), point, size, 0.0)
                    && self.outward(face, point).dot(self.outward(other, point)) > 0.999
                    && !(0..2).any(|axis| proto.surface.has_fixed_seam(axis))
                {
                    sets.join(face, other);
                }
            }
        }
        sets
    }

    /// The separate faces that a changed proto-face has become, if an edit has cut it in two.
    fn pieces(&self, proto: &mut ProtoFace) -> Option<Vec<ProtoFace>> {
        if self.graph.original_face(proto).is_some()
            || loops(&self.graph, &proto.surface, &proto.half_edges).ok()?.len() < 2
        {
            return None;
        }
        proto.aim_poles(&self.graph);
        let rings = proto.rings(&self.graph).ok()?;
        let groups = regions(&self.graph, &proto.surface, &rings).ok().filter(|groups| groups.len() > 1)?;
        // A hole that has turned inside out is no region of its own: it lies in another.
        let covers = |group: &[usize], uv: Vec2| {
            let round =
                |ring: &&usize| !rings[**ring].wraps() && rings[**ring].outline.enclosed(&proto.surface, uv).is_some();
            group.iter().filter(round).count() == 1
        };
        let spot = |group: &[usize]| rings[group[0]].outline.sides[0].0.along(0.371);
        let apart = groups.iter().all(|a| groups.iter().all(|b| a == b || !covers(a, spot(b))));
        let bounded = groups.iter().all(|group| group.iter().any(|&ring| rings[ring].area > 0.0));
        (apart && bounded).then(|| groups.iter().map(|group| proto.part(&rings, group)).collect())
    }

    /// Tidies the proto-faces.
    pub(super) fn tidy(&mut self, everywhere: bool) {
        self.live_segments();
        let changed: Vec<usize> =
            (0..self.protos.len()).filter(|&face| self.graph.original_face(&self.protos[face]).is_none()).collect();
        changed.iter().for_each(|&face| self.mark_touches(face));
        self.live_segments();
        let borders =
            changed.iter().map(|&face| self.protos[face].half_edges.iter().map(|half| half.segment).collect());
        self.cut_at_nodes(borders.collect::<Vec<_>>());
        self.merge_segments(|bench, segment| {
            bench.graph.original(segment).is_none() && !bench.touching.contains(&bench.graph.segments[segment].root)
        });
        changed.iter().for_each(|&face| self.cancel(face));
        // Only a face that had no edges to begin with is whole without them.
        let whole = |bench: &Self, face: usize| !bench.protos[face].half_edges.is_empty() || bench.is_edgeless(face);
        let kept: Vec<bool> = (0..self.protos.len()).map(|face| whole(self, face)).collect();
        let groups = self.neighbours_on_one_surface(everywhere).groups();
        let mut old: Vec<Option<ProtoFace>> = std::mem::take(&mut self.protos).into_iter().map(Some).collect();

        for group in groups.iter().filter(|group| kept[group[0]]) {
            let home = self.protos.len();
            let members = group.iter().filter_map(|&face| old[face].take());
            self.protos.extend(members.reduce(|mut first, other| {
                first.absorb(other);
                first
            }));
            if group.len() > 1 {
                self.cancel(home);
            }
            if let Some(mut proto) = self.protos.pop() {
                let pieces = self.pieces(&mut proto);
                self.protos.extend(pieces.unwrap_or_else(|| vec![proto]));
            }
        }
    }

    /// Whether a face of the shape is a whole sphere or torus, and has not been taken away.
    fn is_edgeless(&self, face: usize) -> bool {
        let bare = |old: &crate::topology::Face| old.coedges().all(|coedge| !coedge.is_border());
        !self.protos[face].origins.is_empty() && self.shape.faces().get(face).is_some_and(bare)
    }
}
