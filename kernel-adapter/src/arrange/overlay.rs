//! The overlay: the operands of an arrangement, and one graph of the faces that may be cut. Every step adds to it.
//!
//! Only an operand's faces in its *zone*, where other operands are, are loaded; of a plane face, only the loops there. What
//! reaches out of the zone is *frozen*, because faces that were not loaded share it. So an edit costs what it touches.
//!
//! ```text
//!     ┌───────────────────────┐
//!     │ o  o  o  o ┌┄┄┄┄┄┐ o  │     Only the plate's outer loop and the hole in the zone are loaded.
//!     │ o  o  o  o ┆ o ● ┆ o  │     ● is the tool.
//!     └────────────└┄┄┄┄┄┘────┘
//! ```

use super::{Known, Meeting, Operand, Survey};
use crate::assemble::{Graph, HalfEdge, ProtoFace};
use crate::geometry::Probe;
use crate::numeric::error::{Error, Result};
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::fuzz;
use crate::numeric::*;
use crate::topology::{Bounded, Edge, EdgeId, Face, Place, Shape, Vertex, VertexId};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// A face that may be cut.
pub struct Active<'a> {
    pub operand: usize,
    /// The number of its shell in the operand, and its position in the shell.
    pub slot: (usize, usize),
    pub face: &'a Face,
    pub proto: ProtoFace,
    /// The least tolerance of its edges: how well its surface is known.
    pub tolerance: f64,
    /// Segments that lie on its surface and may run across it, each with the face that it comes from.
    pub imprints: Vec<(usize, usize)>,
    /// The faces of other operands on the same surface.
    pub twins: Vec<usize>,
}

/// What the arrangement knows of a node.
pub struct NodeInfo {
    /// How near something must come to be at the node.
    pub reach: f64,
    /// The operand that has it to itself and cannot be cut by it, if there is one.
    pub owner: Option<usize>,
}

/// What the arrangement knows of a segment that it started with or found.
#[derive(Default)]
pub struct SegmentInfo {
    /// The faces that it bounds: none for a section.
    pub faces: SmallVec<[usize; 2]>,
    /// Nodes that are known to be on it.
    pub nodes: SmallVec<[usize; 2]>,
}

#[derive(Default)]
pub struct Overlay<'a> {
    pub operands: Vec<Operand<'a>>,
    pub bounding_boxes: Vec<Bounds>,
    pub operand_index: BoxIndex,
    /// The pairs of faces of one operand that meet, the lower first.
    tangles: FxHashSet<[usize; 2]>,
    pub known: Known,
    pub faces: Vec<Active<'a>>,
    pub face_index: BoxIndex,
    pub graph: Graph,
    pub node_info: Vec<NodeInfo>,
    pub node_index: BoxIndex,
    pub segment_info: Vec<SegmentInfo>,
    /// For each segment, whether it is on more than one operand.
    pub shared: Vec<bool>,
}

impl Active<'_> {
    /// Where a point is in the face, if it is within `reach` of the surface.
    pub fn place(&self, point: Vec3, reach: f64) -> Place {
        let mut probe = Probe::new(self.face.surface());
        let near = self.face.bounding_box().grown(reach).contains(point)
            && probe.signed_distance(point).distance <= reach + self.tolerance;
        if near { self.face.locate(point, reach, probe.last()) } else { Place::Outside }
    }
}

/// What is remembered while one operand is loaded.
struct Loading {
    operand: usize,
    /// Nothing outside it can change.
    zone: Bounds,
    nodes: FxHashMap<VertexId, usize>,
    segments: FxHashMap<EdgeId, usize>,
}

impl<'a> Overlay<'a> {
    pub fn load(operands: Vec<Operand<'a>>, known: Known) -> Result<Self> {
        let bounding_boxes = Vec::from_iter(operands.iter().map(Operand::bounding_box));
        let mut overlay = Self {
            operand_index: BoxIndex::new(bounding_boxes.clone()),
            operands,
            bounding_boxes,
            known,
            ..Self::default()
        };
        let everything = overlay.has_sheets();
        for operand in 0..overlay.operands.len() {
            let mut loading = Loading {
                operand,
                zone: if everything || overlay.operands[operand].tangled {
                    overlay.bounding_boxes[operand]
                } else {
                    overlay.zone(operand)
                },
                nodes: FxHashMap::default(),
                segments: FxHashMap::default(),
            };
            let first = overlay.faces.len();
            for (number, shell) in overlay.operands[operand].shells.clone().into_iter().enumerate() {
                for (position, face) in shell.overlapping(loading.zone) {
                    overlay.load_face(&mut loading, face, (number, position));
                }
            }
            if overlay.operands[operand].surveyed {
                overlay.find_tangles(first, overlay.operands[operand].before)?;
            }
        }
        for (point, reach) in overlay.known.vertices.clone() {
            let node = overlay.add_node(point, reach);
            overlay.graph.nodes[node].tolerance = reach;
        }
        overlay.face_index = BoxIndex::new(overlay.faces.iter().map(|active| active.face.bounding_box()));
        Ok(overlay)
    }

    pub fn has_sheets(&self) -> bool {
        self.operands.iter().any(|operand| !operand.closed)
    }

    /// Notes which of the faces from `first` on meet each other.
    fn find_tangles(&mut self, first: usize, before: Option<&Shape>) -> Result<()> {
        let is_old =
            |active: &Active| before.is_some_and(|shape| shape.index().face_numbers.contains_key(&active.face.id()));
        let old = Vec::from_iter(self.faces[first..].iter().map(is_old));
        let survey = Survey::new(self.faces[first..].iter().map(|active| active.face));
        survey.prepare(|face| !old[face]);
        let found = survey.map(|face| Vec::from_iter(survey.meetings(face, &|a, b| !old[a] || !old[b])));
        for (face, meetings) in found.into_iter().enumerate() {
            for (other, meeting) in meetings {
                if let (true, Meeting::Fold(place) | Meeting::Crossing(place)) = (other == face, meeting) {
                    return Err(Error::unresolved(
                        "a face folds or passes through itself, and cannot be cut by itself",
                        place,
                    ));
                }
                self.tangles.insert([first + face.min(other), first + face.max(other)]);
            }
        }
        Ok(())
    }

    pub fn is_tangled(&self) -> bool {
        !self.tangles.is_empty()
    }

    /// Whether two faces may meet anywhere but in what they share.
    pub fn may_meet(&self, a: usize, b: usize) -> bool {
        let Operand { tangled, surveyed, .. } = self.operands[self.faces[a].operand];
        self.faces[a].operand != self.faces[b].operand
            || (tangled && !surveyed)
            || self.tangles.contains(&[a.min(b), a.max(b)])
    }

    /// Whether two faces meet in nothing but the edges that are known between them.
    pub fn are_touching(&self, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|face| self.faces[face].face.id());
        !self.known.touching.is_empty()
            && (self.known.touching.contains(&[a, b]) || self.known.touching.contains(&[b, a]))
    }

    /// Whether a segment is an edge that is known to lie on a face's surface.
    pub fn is_declared(&self, segment: usize, face: usize) -> bool {
        let known = |edge: &Edge| self.known.incidences.contains(&(edge.id(), self.faces[face].face.id()));
        !self.known.incidences.is_empty() && self.graph.segments[segment].original.as_ref().is_some_and(known)
    }

    /// The segments of one face that are known to lie on another.
    pub fn resting_on(&self, own: usize, other: usize) -> impl Iterator<Item = usize> {
        let segments = self.faces[own].proto.half_edges.iter().map(|half| half.segment);
        segments.filter(move |&segment| {
            self.segment_info[segment].faces.contains(&other) || self.is_declared(segment, other)
        })
    }

    /// The edges along which two faces are known to meet.
    pub fn known_between(&self, a: usize, b: usize) -> Vec<&Edge> {
        if self.known.incidences.is_empty() && self.faces[a].operand != self.faces[b].operand {
            return Vec::new();
        }
        let segments = self.resting_on(a, b).chain(self.resting_on(b, a));
        segments.filter_map(|segment| self.graph.segments[segment].original.as_ref()).collect()
    }

    /// Where other operands are, and all of each closed face there, since its seam may have to move.
    fn zone(&self, operand: usize) -> Bounds {
        let own = self.bounding_boxes[operand];
        let others = self.operand_index.overlapping(&own).into_iter().filter(|&other| other != operand);
        let near = Bounds::around(others.map(|other| self.bounding_boxes[other].common(own)));
        let faces =
            self.operands[operand].shells.iter().flat_map(|shell| shell.overlapping(near)).map(|(_, face)| face);
        let closed = faces.filter(|face| (0..2).any(|axis| face.surface().period(axis).is_some()));
        near.union(Bounds::around(closed.map(Face::bounding_box)))
    }

    pub fn add_node(&mut self, point: Vec3, reach: f64) -> usize {
        self.node_info.push(NodeInfo { reach, owner: None });
        self.node_index.push(Bounds::ball(point, reach));
        self.graph.add_node(point, 0.0)
    }

    /// The nearest node that a point with this tolerance is at.
    pub fn node_at(&self, point: Vec3, tolerance: f64, accept: impl Fn(usize) -> bool) -> Option<usize> {
        let apart = |node: usize| self.graph.nodes[node].point.distance(point);
        let near = self.node_index.overlapping(&Bounds::ball(point, tolerance)).into_iter();
        near.filter(|&node| apart(node) <= tolerance + self.node_info[node].reach && accept(node))
            .min_by(|&a, &b| apart(a).total_cmp(&apart(b)))
    }

    /// Notes that a point of another operand is at a node.
    pub fn meet_at(&mut self, node: usize, point: Vec3, tolerance: f64) {
        let reach = tolerance + self.graph.nodes[node].point.distance(point).min(tolerance);
        self.node_info[node] = NodeInfo { reach: self.node_info[node].reach.max(reach), owner: None };
        self.graph.nodes[node].spare = true;
    }

    fn load_vertex(&mut self, loading: &mut Loading, vertex: &Vertex) -> usize {
        if let Some(&node) = loading.nodes.get(&vertex.id()) {
            return node;
        }
        let (point, tolerance) = (vertex.point(), vertex.tolerance().max(fuzz(vertex.point())));
        let frozen = !loading.zone.overlaps(&Bounds::ball(point, tolerance));
        let foreign = |node: usize| {
            self.node_info[node].owner != Some(loading.operand)
                || self.graph.nodes[node].point.distance(point) < fuzz(point)
        };
        let node = match (!frozen).then(|| self.node_at(point, tolerance, foreign)).flatten() {
            Some(node) if self.node_info[node].owner == Some(loading.operand) => node,
            Some(node) => {
                self.meet_at(node, point, tolerance);
                node
            }
            None => {
                let owner = Some(loading.operand).filter(|&operand| !self.operands[operand].tangled);
                self.node_info.push(NodeInfo { reach: tolerance, owner });
                self.node_index.push(if frozen { Bounds::EMPTY } else { Bounds::ball(point, tolerance) });
                let id = self.graph.add_node(point, vertex.tolerance());
                let node = &mut self.graph.nodes[id];
                (node.original, node.frozen, node.spare) = (Some(vertex.clone()), frozen, false);
                id
            }
        };
        self.graph.nodes[node].origins.push(vertex.id());
        loading.nodes.insert(vertex.id(), node);
        node
    }

    fn load_edge(&mut self, loading: &mut Loading, edge: &Edge) -> usize {
        if let Some(&segment) = loading.segments.get(&edge.id()) {
            self.segment_info[segment].faces.push(self.faces.len());
            return segment;
        }
        let ends = edge.vertices().each_ref().map(|vertex| self.load_vertex(loading, vertex));
        let id = self.graph.add_segment(edge.path().clone(), ends);
        let segment = &mut self.graph.segments[id];
        (segment.tolerance, segment.original, segment.frozen) =
            (edge.tolerance(), Some(edge.clone()), !edge.bounding_box().overlaps(&loading.zone));
        segment.origins.push(edge.id());
        self.segment_info
            .push(SegmentInfo { faces: [self.faces.len()].into_iter().collect(), ..SegmentInfo::default() });
        loading.segments.insert(edge.id(), id);
        id
    }

    fn load_face(&mut self, loading: &mut Loading, face: &'a Face, slot: (usize, usize)) {
        let surface = face.surface();
        let mut proto = ProtoFace::new(surface.clone(), face.is_reversed(), Vec::new());
        let zone = if surface.is_plane() && !face.loops_touch() { loading.zone } else { face.bounding_box() };
        let mut loops: Vec<_> = face.loops().overlapping(zone).collect();
        if let Err(at) = loops.binary_search_by_key(&face.outer().0, |found| found.0) {
            loops.insert(at, (face.outer().0, &face.outer().1));
        }
        if loops.len() < face.loops().len() {
            proto.base = Some((face.clone(), loops.iter().map(|found| found.0).collect()));
        }
        let (mut edges, mut tolerance) = (Vec::new(), f64::INFINITY);
        for coedge in loops.iter().flat_map(|found| found.1.coedges()) {
            tolerance = tolerance.min(coedge.edge.tolerance());
            let fixed_seam = coedge.is_fixed_seam(surface);
            if coedge.is_border() || fixed_seam {
                let segment = self.load_edge(loading, coedge.edge);
                self.graph.segments[segment].fixed_seam |= fixed_seam;
                proto.half_edges.push(HalfEdge::new(segment, coedge.forward));
                proto.pcurves.insert(segment, coedge.pcurve.clone());
                edges.push(coedge.edge.id());
            } else {
                for vertex in coedge.edge.vertices() {
                    let node = self.load_vertex(loading, vertex);
                    self.graph.nodes[node].spare = true;
                    proto.seam_nodes.extend((!proto.seam_nodes.contains(&node)).then_some(node));
                }
            }
        }
        proto.original = Some((face.clone(), edges));
        proto.origins.push(face.id());
        self.faces.push(Active {
            operand: loading.operand,
            slot,
            face,
            proto,
            tolerance,
            imprints: Vec::new(),
            twins: Vec::new(),
        });
    }

    /// The operand of the edge that a segment was cut from.
    pub fn owner(&self, segment: usize) -> Option<usize> {
        self.segment_info[self.graph.segments[segment].root].faces.first().map(|&face| self.faces[face].operand)
    }

    pub fn segment_box(&self, segment: usize) -> Bounds {
        self.graph.segments[segment].path.bounds().grown(2.0 * self.graph.segments[segment].tolerance)
    }
}
