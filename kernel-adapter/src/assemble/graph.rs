//! Vertices, edges and faces while they are being made: numbered, and free to change.
//!
//! | Being made | Becomes |
//! | --- | --- |
//! | [`Node`] | A vertex |
//! | [`Segment`], a piece of curve between two nodes | An edge |
//! | [`HalfEdge`], a segment in one direction | A face's use of that edge |
//! | [`ProtoFace`], a surface and a set of half-edges | A face |
//!
//! Nothing is deleted. A segment that is cut or joined says what `replaced` it, and [`Graph::current`] follows that, so
//! numbers stay good. Whatever is still `original` at the end is the input's own entity, shared and not copied.

use crate::geometry::{Path, Pcurve, Surface};
use crate::numeric::tolerance::{LINEAR, fuzz};
use crate::numeric::*;
use crate::topology::{Edge, EdgeId, Face, FaceId, Loop, Vertex, VertexId};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// A vertex to be.
#[derive(Clone)]
pub struct Node {
    pub point: Vec3,
    pub tolerance: f64,
    /// The vertex of an input that it still is.
    pub original: Option<Vertex>,
    pub origins: SmallVec<[VertexId; 1]>,
    /// Whether faces outside the graph may use it, so that it must not change.
    pub frozen: bool,
    /// Whether it may be dropped if it only divides one curve.
    pub spare: bool,
}

/// An edge to be.
#[derive(Clone)]
pub struct Segment {
    pub path: Path,
    pub ends: [usize; 2],
    pub tolerance: f64,
    /// The segment that it was cut from, whose curve and parameter it shares.
    pub root: usize,
    /// The edge of an input that it still is, if its nodes are too.
    pub original: Option<Edge>,
    pub origins: SmallVec<[EdgeId; 1]>,
    pub frozen: bool,
    /// Whether it is a seam that can lie nowhere else.
    pub fixed_seam: bool,
    /// What stands in its place, since it was cut or joined.
    pub replaced: Option<SmallVec<[HalfEdge; 2]>>,
}

/// A segment as a face uses it: with the face on its left, seen against the surface's own normal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct HalfEdge {
    pub segment: usize,
    pub forward: bool,
}

#[allow(missing_docs)]
impl HalfEdge {
    pub fn new(segment: usize, forward: bool) -> Self {
        Self { segment, forward }
    }

    pub fn both(segment: usize) -> [Self; 2] {
        [Self::new(segment, true), Self::new(segment, false)]
    }

    pub fn flipped(self, flip: bool) -> Self {
        Self::new(self.segment, self.forward != flip)
    }
}

/// A face to be.
#[derive(Clone)]
pub struct ProtoFace {
    pub surface: Surface,
    pub reversed: bool,
    /// Its border, in any order, with no seams but fixed ones.
    pub half_edges: Vec<HalfEdge>,
    /// The pcurves of segments, as far as they are known.
    pub pcurves: FxHashMap<usize, Pcurve>,
    /// Nodes at its poles and at the ends of its old seams.
    pub seam_nodes: SmallVec<[usize; 2]>,
    /// The face of an input that it still is, if its segments are these edges.
    pub original: Option<(Face, Vec<EdgeId>)>,
    pub origins: SmallVec<[FaceId; 1]>,
    /// A face whose holes it keeps unseen, and the positions of the loops that `half_edges` stand for instead.
    pub base: Option<(Face, Vec<usize>)>,
    /// Other holes that it keeps unseen.
    pub holes: Vec<Loop>,
}

impl ProtoFace {
    pub fn new(surface: Surface, reversed: bool, half_edges: Vec<HalfEdge>) -> Self {
        let (pcurves, seam_nodes, origins) = Default::default();
        Self {
            surface,
            reversed,
            half_edges,
            pcurves,
            seam_nodes,
            original: None,
            origins,
            base: None,
            holes: Vec::new(),
        }
    }

    /// Takes over the border of a proto-face on the same surface.
    pub fn absorb(&mut self, other: Self) {
        let flip = self.reversed != other.reversed;
        self.original = None;
        self.half_edges.extend(other.half_edges.iter().map(|half| half.flipped(flip)));
        self.seam_nodes.extend(other.seam_nodes);
        self.origins.extend(other.origins);
        if self.surface == other.surface {
            self.pcurves.extend(other.pcurves);
        }
    }

    /// Takes out every hole that it keeps unseen.
    pub fn take_holes(&mut self) -> Vec<Loop> {
        let mut holes = std::mem::take(&mut self.holes);
        if let Some((face, seen)) = self.base.take() {
            holes.extend(
                face.loops()
                    .iter()
                    .enumerate()
                    .filter(|(i, _)| seen.binary_search(i).is_err())
                    .map(|(_, hole)| hole.clone()),
            );
        }
        holes
    }
}

#[derive(Clone, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub segments: Vec<Segment>,
    /// A gap that may be covered, whatever the tolerances.
    pub allowance: f64,
}

impl Graph {
    pub fn add_node(&mut self, point: Vec3, tolerance: f64) -> usize {
        let tolerance = tolerance.max(LINEAR);
        self.nodes.push(Node { point, tolerance, original: None, origins: smallvec![], frozen: false, spare: true });
        self.nodes.len() - 1
    }

    pub fn add_segment(&mut self, path: Path, ends: [usize; 2]) -> usize {
        let (root, origins) = (self.segments.len(), smallvec![]);
        let segment = Segment {
            path,
            ends,
            tolerance: LINEAR,
            root,
            original: None,
            origins,
            frozen: false,
            fixed_seam: false,
            replaced: None,
        };
        self.segments.push(segment);
        root
    }

    /// Adds a new segment that is like an old one, over `range` of its curve.
    pub fn add_part(&mut self, segment: usize, range: Range, ends: [usize; 2]) -> usize {
        let old = &self.segments[segment];
        self.segments.push(Segment { path: old.path.part(range), ends, original: None, replaced: None, ..old.clone() });
        self.segments.len() - 1
    }

    /// Cuts a segment at rising parameters, each with its node.
    pub fn cut(&mut self, segment: usize, cuts: &[(f64, usize)]) {
        let (range, ends) = (self.segments[segment].path.range(), self.segments[segment].ends);
        let stops = [&[(range[0], ends[0])], cuts, &[(range[1], ends[1])]].concat();
        let parts = stops
            .windows(2)
            .map(|pair| HalfEdge::new(self.add_part(segment, [pair[0].0, pair[1].0], [pair[0].1, pair[1].1]), true));
        self.segments[segment].replaced = Some(parts.collect());
    }

    /// The nodes at which a half-edge starts and ends.
    pub fn ends(&self, half: HalfEdge) -> [usize; 2] {
        [!half.forward, half.forward].map(|end| self.segments[half.segment].ends[usize::from(end)])
    }

    /// The point a share of the way along a half-edge, and the unit tangent in its direction.
    pub fn along(&self, half: HalfEdge, share: f64) -> (Vec3, Vec3) {
        let (point, slope) = self.segments[half.segment].path.along(if half.forward { share } else { 1.0 - share });
        (point, unit(slope) * sign(half.forward))
    }

    /// How near a node something must be to be at it.
    pub fn reach(&self, node: usize) -> f64 {
        self.nodes[node].tolerance + fuzz(self.nodes[node].point)
    }

    /// Whether segment `b` runs along segment `a`, which has the same ends, and if so whether it runs the same way.
    pub fn runs_along(&self, a: usize, b: usize) -> Option<bool> {
        let (first, second) = (&self.segments[a], &self.segments[b]);
        if first.path.curve().is_line() && second.path.curve().is_line() {
            return Some(first.ends == second.ends);
        }
        let off = |segment: &Segment| {
            (0..2).map(|end| segment.path.ends()[end].distance(self.nodes[segment.ends[end]].point)).fold(0.0, f64::max)
        };
        let reach = 2.0 * (first.tolerance + second.tolerance) + off(first) + off(second);
        let mut same_way = true;
        for share in [0.21, 0.8, 0.47] {
            let (point, tangent) = second.path.along(share);
            same_way = first.path.curve().at(first.path.within(point, reach)?).1.dot(tangent) > 0.0;
        }
        Some(same_way)
    }

    /// What now stands for `half_edges`, in order.
    pub fn current(&self, half_edges: &[HalfEdge]) -> Vec<HalfEdge> {
        let mut current = Vec::with_capacity(half_edges.len());
        let mut waiting: SmallVec<[HalfEdge; 8]> = SmallVec::new();
        for &half in half_edges {
            waiting.push(half);
            while let Some(half) = waiting.pop() {
                match &self.segments[half.segment].replaced {
                    None => current.push(half),
                    Some(parts) if half.forward => waiting.extend(parts.iter().rev().copied()),
                    Some(parts) => waiting.extend(parts.iter().map(|part| part.flipped(true))),
                }
            }
        }
        current
    }

    /// Replaces half-edges by what now stands for them.
    pub fn update(&self, half_edges: &mut Vec<HalfEdge>) {
        if half_edges.iter().any(|half| self.segments[half.segment].replaced.is_some()) {
            *half_edges = self.current(half_edges);
        }
    }

    /// The edge of an input that a segment still is.
    pub fn original(&self, segment: usize) -> Option<&Edge> {
        let segment = &self.segments[segment];
        let same = |(node, vertex): (&usize, &Vertex)| {
            self.nodes[*node].original.as_ref().map(Vertex::id) == Some(vertex.id())
        };
        segment.original.as_ref().filter(|edge| segment.ends.iter().zip(edge.vertices()).all(same))
    }

    /// The face of an input that a proto-face with current half-edges still is.
    pub fn original_face<'a>(&self, proto: &'a ProtoFace) -> Option<&'a Face> {
        let (face, edges) = proto.original.as_ref()?;
        let now = proto.half_edges.iter().map(|half| self.original(half.segment).map(Edge::id));
        now.eq(edges.iter().copied().map(Some)).then_some(face)
    }
}
