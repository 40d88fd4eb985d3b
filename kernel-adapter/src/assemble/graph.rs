//! Vertices, edges and faces while they are being made: numbered, and free to change.

use crate::geometry::{Path, Surface, Trace};
use crate::math::*;
use crate::tolerance::{LINEAR, fuzz};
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
pub struct Link {
    pub path: Path,
    pub ends: [usize; 2],
    pub tolerance: f64,
    /// The link that it was cut from, whose curve and parameter it shares.
    pub root: usize,
    /// The edge of an input that it still is, if its nodes are too.
    pub original: Option<Edge>,
    pub origins: SmallVec<[EdgeId; 1]>,
    pub frozen: bool,
    /// Whether it is a seam that can lie nowhere else.
    pub fixed_seam: bool,
    /// What stands in its place, since it was cut or joined.
    pub replaced: Option<SmallVec<[Half; 2]>>,
}

/// A link as a face uses it: with the face on its left, seen against the surface's own normal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Half {
    pub link: usize,
    pub forward: bool,
}

#[allow(missing_docs)]
impl Half {
    pub fn new(link: usize, forward: bool) -> Self {
        Self { link, forward }
    }

    pub fn both(link: usize) -> [Self; 2] {
        [Self::new(link, true), Self::new(link, false)]
    }

    pub fn flipped(self, flip: bool) -> Self {
        Self::new(self.link, self.forward != flip)
    }
}

/// A face to be.
#[derive(Clone)]
pub struct Draft {
    pub surface: Surface,
    pub reversed: bool,
    /// Its border, in any order, with no seams but fixed ones.
    pub halves: Vec<Half>,
    /// The traces of links, as far as they are known.
    pub traces: FxHashMap<usize, Trace>,
    /// Nodes at its poles and at the ends of its old seams.
    pub seam_nodes: SmallVec<[usize; 2]>,
    /// The face of an input that it still is, if its links are these edges.
    pub original: Option<(Face, Vec<EdgeId>)>,
    pub origins: SmallVec<[FaceId; 1]>,
    /// A face whose holes it keeps unseen, and the positions of the loops that `halves` stand for instead.
    pub base: Option<(Face, Vec<usize>)>,
    /// Other holes that it keeps unseen.
    pub holes: Vec<Loop>,
}

impl Draft {
    pub fn new(surface: Surface, reversed: bool, halves: Vec<Half>) -> Self {
        let (traces, seam_nodes, origins) = Default::default();
        Self { surface, reversed, halves, traces, seam_nodes, original: None, origins, base: None, holes: Vec::new() }
    }

    /// Takes over the border of a draft on the same surface.
    pub fn absorb(&mut self, other: Self) {
        let flip = self.reversed != other.reversed;
        self.original = None;
        self.halves.extend(other.halves.iter().map(|half| half.flipped(flip)));
        self.seam_nodes.extend(other.seam_nodes);
        self.origins.extend(other.origins);
        if self.surface == other.surface {
            self.traces.extend(other.traces);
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
    pub links: Vec<Link>,
    /// A gap that may be covered, whatever the tolerances.
    pub allowance: f64,
}

impl Graph {
    pub fn add_node(&mut self, point: Vec3, tolerance: f64) -> usize {
        let tolerance = tolerance.max(LINEAR);
        self.nodes.push(Node { point, tolerance, original: None, origins: smallvec![], frozen: false, spare: true });
        self.nodes.len() - 1
    }

    pub fn add_link(&mut self, path: Path, ends: [usize; 2]) -> usize {
        let (root, origins) = (self.links.len(), smallvec![]);
        let link = Link {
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
        self.links.push(link);
        root
    }

    /// Adds a new link that is like an old one, over `range` of its curve.
    pub fn add_part(&mut self, link: usize, range: Range, ends: [usize; 2]) -> usize {
        let old = &self.links[link];
        self.links.push(Link { path: old.path.part(range), ends, original: None, replaced: None, ..old.clone() });
        self.links.len() - 1
    }

    /// Cuts a link at rising parameters, each with its node.
    pub fn cut(&mut self, link: usize, cuts: &[(f64, usize)]) {
        let (range, ends) = (self.links[link].path.range(), self.links[link].ends);
        let stops = [&[(range[0], ends[0])], cuts, &[(range[1], ends[1])]].concat();
        let parts = stops
            .windows(2)
            .map(|pair| Half::new(self.add_part(link, [pair[0].0, pair[1].0], [pair[0].1, pair[1].1]), true));
        self.links[link].replaced = Some(parts.collect());
    }

    /// The nodes at which a half starts and ends.
    pub fn ends(&self, half: Half) -> [usize; 2] {
        [!half.forward, half.forward].map(|end| self.links[half.link].ends[usize::from(end)])
    }

    /// The point a share of the way along a half, and the unit tangent in its direction.
    pub fn along(&self, half: Half, share: f64) -> (Vec3, Vec3) {
        let (point, slope) = self.links[half.link].path.along(if half.forward { share } else { 1.0 - share });
        (point, unit(slope) * sign(half.forward))
    }

    /// How near a node something must be to be at it.
    pub fn reach(&self, node: usize) -> f64 {
        self.nodes[node].tolerance + fuzz(self.nodes[node].point)
    }

    /// Whether link `b` runs along link `a`, which has the same ends, and if so whether it runs the same way.
    pub fn runs_along(&self, a: usize, b: usize) -> Option<bool> {
        let (first, second) = (&self.links[a], &self.links[b]);
        if first.path.curve().is_line() && second.path.curve().is_line() {
            return Some(first.ends == second.ends);
        }
        let off = |link: &Link| {
            (0..2).map(|end| link.path.ends()[end].distance(self.nodes[link.ends[end]].point)).fold(0.0, f64::max)
        };
        let reach = 2.0 * (first.tolerance + second.tolerance) + off(first) + off(second);
        let mut same_way = true;
        for share in [0.21, 0.8, 0.47] {
            let (point, tangent) = second.path.along(share);
            same_way = first.path.curve().at(first.path.within(point, reach)?).1.dot(tangent) > 0.0;
        }
        Some(same_way)
    }

    /// What now stands for `halves`, in order.
    pub fn current(&self, halves: &[Half]) -> Vec<Half> {
        let mut current = Vec::with_capacity(halves.len());
        let mut waiting: SmallVec<[Half; 8]> = SmallVec::new();
        for &half in halves {
            waiting.push(half);
            while let Some(half) = waiting.pop() {
                match &self.links[half.link].replaced {
                    None => current.push(half),
                    Some(parts) if half.forward => waiting.extend(parts.iter().rev().copied()),
                    Some(parts) => waiting.extend(parts.iter().map(|part| part.flipped(true))),
                }
            }
        }
        current
    }

    /// The edge of an input that a link still is.
    pub fn original(&self, link: usize) -> Option<&Edge> {
        let link = &self.links[link];
        let same = |(node, vertex): (&usize, &Vertex)| {
            self.nodes[*node].original.as_ref().map(Vertex::id) == Some(vertex.id())
        };
        link.original.as_ref().filter(|edge| link.ends.iter().zip(edge.vertices()).all(same))
    }

    /// The face of an input that a draft with current halves still is.
    pub fn original_face<'a>(&self, draft: &'a Draft) -> Option<&'a Face> {
        let (face, edges) = draft.original.as_ref()?;
        let now = draft.halves.iter().map(|half| self.original(half.link).map(Edge::id));
        now.eq(edges.iter().copied().map(Some)).then_some(face)
    }
}
