//! Makes faces of the pieces and caps, sewn where they share a section, and says what is known of how they meet the solid.

use super::Round;
use super::caps::Cap;
use super::piece::{Piece, Side};
use super::profile::Profile;
use crate::arrange::Known;
use crate::assemble::{Graph, HalfEdge, ProtoFace, assemble};
use crate::geometry::Surface;
use crate::numeric::error::Result;
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::fuzz;
use crate::numeric::*;
use crate::topology::{Bounded, Edge, EdgeId, Face, Tags};
use rustc_hash::FxHashMap;

/// Pieces that share a vertex meet nowhere else, unless together they turn by this many radians.
const MOST_BEND: f64 = 2.5;

pub struct Faces {
    /// The solid's faces. A freeform one with a cap is on the cap's longer surface.
    pub old: Vec<Face>,
    /// Those of the pieces, and then those of the caps.
    pub new: Vec<Face>,
    /// For each piece, its rails with the faces that they rest on.
    pub rails: Vec<Vec<(EdgeId, usize)>>,
    pub known: Known,
    pub tags: Tags,
}

#[derive(Default)]
struct Builder {
    graph: Graph,
    nodes: BoxIndex,
    between: FxHashMap<[usize; 2], Vec<usize>>,
}

impl Builder {
    fn node(&mut self, point: Vec3, tolerance: f64) -> usize {
        let ball = Bounds::ball(point, 2.0 * tolerance.max(fuzz(point)));
        self.nodes.overlapping(&ball).first().copied().unwrap_or_else(|| {
            self.nodes.push(ball);
            let node = self.graph.add_node(point, tolerance);
            self.graph.nodes[node].spare = false;
            node
        })
    }

    /// The half-edge along a side, on a segment that an earlier side may have made.
    fn half_edge(&mut self, side: &Side, tolerance: f64) -> (HalfEdge, bool) {
        let ends = side.ends.map(|end| self.node(end, tolerance));
        let new = self.graph.add_segment(side.path.clone(), ends);
        self.graph.segments[new].tolerance = tolerance.max(self.graph.segments[new].tolerance);
        let gaps = side.ends.iter().zip(side.path.ends()).map(|(vertex, end)| vertex.distance(end));
        self.graph.allowance = gaps.fold(self.graph.allowance, f64::max);
        let others = self.between.entry([ends[0].min(ends[1]), ends[0].max(ends[1])]).or_default();
        let is_free = side.rests_on.or(side.along).is_none() && side.pcurve.is_none();
        match others.iter().filter(|_| is_free).find_map(|&other| Some((other, self.graph.runs_along(other, new)?))) {
            Some((other, same_way)) => (HalfEdge::new(other, side.forward == same_way), false),
            None => {
                others.extend(is_free.then_some(new));
                (HalfEdge::new(new, side.forward), true)
            }
        }
    }

    /// A proto-face whose border is given about its surface's normal, or against that if `flip`.
    fn proto(
        &mut self,
        surface: &Surface,
        reversed: bool,
        (border, flip): (&[Side], bool),
        tolerance: f64,
    ) -> ProtoFace {
        let mut proto = ProtoFace::new(surface.clone(), reversed, Vec::new());
        for side in border {
            let (half, is_own) = self.half_edge(side, tolerance);
            proto.pcurves.extend(side.pcurve.clone().filter(|_| is_own).map(|pcurve| (half.segment, pcurve)));
            proto.half_edges.push(half.flipped(flip));
        }
        proto
    }
}

impl Round<'_> {
    pub(super) fn faces(&self, pieces: &[Piece], caps: &[Cap]) -> Result<Faces> {
        let (mut builder, mut protos, input) = (Builder::default(), Vec::new(), self.bench.shape.faces());
        for piece in pieces {
            let reversed = piece.surface.signed_distance(piece.sample.0).normal.dot(piece.sample.1) < 0.0;
            protos.push(builder.proto(&piece.surface, reversed, (&piece.border, reversed), piece.tolerance));
        }
        let borders = Vec::from_iter(protos.iter().map(|proto| proto.half_edges.clone()));
        builder.nodes = BoxIndex::new(builder.graph.nodes.iter().map(|_| Bounds::EMPTY));
        protos.extend(
            caps.iter()
                .map(|cap| builder.proto(&cap.surface, input[cap.face].is_reversed(), (&cap.border, false), 0.0)),
        );
        let mut graph = builder.graph;
        let made = assemble(&mut graph, &mut protos)?;
        let mut faces = Faces {
            old: input.to_vec(),
            new: made.faces,
            rails: Vec::new(),
            known: Known { is_checked: true, ..Known::default() },
            tags: Tags::default(),
        };
        let mut on_surface: FxHashMap<usize, Vec<Face>> = FxHashMap::default();
        for (cap, face) in caps.iter().zip(&mut faces.new[pieces.len()..]) {
            let old = &input[cap.face];
            *face = face.labelled(old.labels().iter().cloned());
            if let Some(long) = (cap.surface != *faces.old[cap.face].surface())
                .then(|| Face::new(cap.surface.clone(), old.loops().clone(), old.is_reversed()))
                .flatten()
            {
                faces.tags.faces.push((old.id(), long.id()));
                faces.old[cap.face] = long.labelled(old.labels().iter().cloned());
            }
            faces.tags.faces.push((old.id(), face.id()));
            faces.known.incidences.extend(old.coedges().map(|used| (used.edge.id(), face.id())));
            on_surface.entry(cap.face).or_default().push(face.clone());
        }
        for (cap, face) in caps.iter().zip(&faces.new[pieces.len()..]) {
            let smooth = self
                .bench
                .border(cap.face)
                .filter(|half| self.turns[half.segment] == 0.0)
                .map(|half| self.bench.right(half));
            for other in smooth.filter(|&other| {
                input[other].bounding_box().overlaps(&face.bounding_box()) && !self.are_alike(cap.face, other)
            }) {
                // A cap that stops at a smooth edge ends on the surface beyond it.
                let is_on = |edge: &&Edge| {
                    [0.0, 0.4, 1.0].iter().all(|&share| {
                        self.support(other).foot(edge.path().along(share).0).height.abs() <= edge.tolerance()
                    })
                };
                let ends = face.coedges().map(|used| used.edge).filter(is_on);
                faces.known.incidences.extend(ends.map(|edge| (edge.id(), faces.old[other].id())));
                faces.known.touching.insert([face.id(), faces.old[other].id()]);
            }
        }
        let mut at_node: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for (at, (piece, border)) in pieces.iter().zip(&borders).enumerate() {
            let own = faces.new[at].id();
            let with_caps =
                |face: usize| on_surface.get(&face).into_iter().flatten().chain([&faces.old[face]]).map(Face::id);
            let mut rails = Vec::new();
            let under = |side: &Side| {
                side.rests_on
                    .into_iter()
                    .chain(side.along.and_then(|edge| self.bench.sides[edge]).into_iter().flatten())
            };
            for (face, half) in
                piece.border.iter().zip(border).flat_map(|(side, half)| under(side).map(move |face| (face, half)))
            {
                let parts = graph.current(&[*half]).into_iter().filter_map(|part| made.edges[part.segment].as_ref());
                rails.extend(parts.map(|edge| (edge.id(), face)));
            }
            for &face in &piece.supports {
                let resting = rails.iter().filter(|rail| self.are_alike(rail.1, face));
                faces.known.incidences.extend(resting.flat_map(|rail| with_caps(face).map(|other| (rail.0, other))));
            }
            let at_corners = piece.touched.iter().map(|&face| faces.old[face].id());
            let touched = piece
                .supports
                .iter()
                .filter(|face| !piece.crossed.contains(face))
                .flat_map(|&face| with_caps(face))
                .chain(at_corners);
            faces.known.touching.extend(touched.map(|other| [own, other]));
            for others in
                border.iter().map(|&half| graph.ends(half)[0]).map(|node| at_node.entry(node).or_default().clone())
            {
                let apart = others.into_iter().filter(|&other| piece.bend + pieces[other].bend < MOST_BEND);
                faces.known.touching.extend(apart.map(|other| [own, faces.new[other].id()]));
            }
            border.iter().for_each(|&half| at_node.entry(graph.ends(half)[0]).or_default().push(at));
            // The halves of a full round are tangent along the rail that both have.
            let halves = faces.new[..at].iter().filter(|_| matches!(self.chains[0].profiles[0], Profile::Full { .. }));
            faces.known.touching.extend(halves.map(|other| [own, other.id()]));
            faces.tags.made.extend(piece.made_for.iter().map(|&(entity, index)| (entity, index, own)));
            faces.rails.push(rails);
        }
        Ok(faces)
    }
}
