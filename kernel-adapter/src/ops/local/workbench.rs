//! A shape laid open: every face as a proto-face, and what is on each side of every segment.

use crate::assemble::{Graph, HalfEdge, ProtoFace, assemble, loops};
use crate::geometry::{Path, Surface};
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::fuzz;
use crate::numeric::*;
use crate::topology::{Shape, Tags};

use smallvec::SmallVec;

/// Half-edges are seen from outside here, with their face on the left. The shape's vertices, edges and faces are the first
/// nodes, segments and proto-faces, under their own indices.
#[derive(Clone)]
pub struct Workbench<'a> {
    pub shape: &'a Shape,
    pub graph: Graph,
    pub protos: Vec<ProtoFace>,
    /// For each of the shape's edges, the faces on its left and right. Seams and degenerate edges are left out.
    pub sides: Vec<Option<[usize; 2]>>,
    /// For each of the shape's vertices, the half-edges that leave it.
    pub spokes: Vec<SmallVec<[HalfEdge; 4]>>,

    /// The segments along which solids only touch, so that their copies must stay apart.
    pub touching: rustc_hash::FxHashSet<usize>,
    node_index: std::sync::Arc<BoxIndex>,
    new_nodes: Vec<usize>,
}

impl<'a> Workbench<'a> {
    /// The faces of a shape, whether or not they close up.
    pub fn of_faces(shape: &'a Shape) -> Self {
        let (index, mut graph) = (shape.index(), Graph::default());
        for vertex in &index.vertices {
            let id = graph.add_node(vertex.point(), vertex.tolerance());
            let node = &mut graph.nodes[id];
            (node.original, node.spare) = (Some(vertex.clone()), false);
            node.origins.push(vertex.id());
        }
        for edge in &index.edges {
            let id = graph.add_segment(
                edge.path().clone(),
                edge.vertices().each_ref().map(|end| index.vertex_numbers[&end.id()]),
            );
            let segment = &mut graph.segments[id];
            (segment.tolerance, segment.original) = (edge.tolerance(), Some(edge.clone()));
            segment.origins.push(edge.id());
        }
        let (mut sides, mut spokes) = (vec![None; index.edges.len()], vec![SmallVec::new(); index.vertices.len()]);
        let mut protos = Vec::new();
        for (number, face) in index.faces.iter().enumerate() {
            let (mut proto, mut edges) =
                (ProtoFace::new(face.surface().clone(), face.is_reversed(), Vec::new()), Vec::new());
            for coedge in face.coedges() {
                let (segment, fixed_seam) =
                    (index.edge_numbers[&coedge.edge.id()], coedge.is_fixed_seam(face.surface()));
                if coedge.is_border() || fixed_seam {
                    let outside = HalfEdge::new(segment, coedge.forward != face.is_reversed());
                    sides[segment].get_or_insert([number; 2])[usize::from(!outside.forward)] = number;
                    spokes[graph.ends(outside)[0]].push(outside);
                    graph.segments[segment].fixed_seam |= fixed_seam;
                    proto.half_edges.push(HalfEdge::new(segment, coedge.forward));
                    proto.pcurves.insert(segment, coedge.pcurve.clone());
                    edges.push(coedge.edge.id());
                } else {
                    for node in graph.segments[segment].ends {
                        graph.nodes[node].spare = true;
                        proto.seam_nodes.extend((!proto.seam_nodes.contains(&node)).then_some(node));
                    }
                }
            }
            proto.original = Some((face.clone(), edges));
            proto.origins.push(face.id());
            protos.push(proto);
        }
        let node_index = BoxIndex::new(graph.nodes.iter().map(|node| Bounds::ball(node.point, node.tolerance))).into();
        Self { shape, graph, protos, sides, spokes, touching: Default::default(), node_index, new_nodes: Vec::new() }
    }

    /// The faces of a shape that is all solids.
    pub fn new(shape: &'a Shape) -> Result<Self> {
        match shape.solid_count() == shape.parts().len() {
            true => shape.require_workable().map(|()| Self::of_faces(shape)),
            false => {
                Err(Error::argument("only solids can be edited, and this shape has loose faces, edges or triangles"))
            }
        }
    }

    /// The face on the left of one of the shape's half-edges.
    pub fn left(&self, half: HalfEdge) -> usize {
        self.sides[half.segment].map_or(0, |sides| sides[usize::from(!half.forward)])
    }

    pub fn right(&self, half: HalfEdge) -> usize {
        self.left(half.flipped(true))
    }

    pub fn surface(&self, face: usize) -> &Surface {
        &self.protos[face].surface
    }

    /// The outward normal of a face's surface, near a point.
    pub fn outward(&self, face: usize, point: Vec3) -> Vec3 {
        self.surface(face).signed_distance(point).normal * sign(!self.protos[face].reversed)
    }

    /// The half-edges that a face of the shape has.
    pub fn border(&self, face: usize) -> impl Iterator<Item = HalfEdge> {
        let (proto, count) = (&self.protos[face], self.sides.len());
        proto.half_edges.iter().filter(move |half| half.segment < count).map(|half| half.flipped(proto.reversed))
    }

    /// The half-edge that follows one of the shape's, round the face on its left.
    pub fn next(&self, half: HalfEdge) -> HalfEdge {
        let face = self.left(half);
        let mut ways = self.spokes[self.graph.ends(half)[1]].iter().copied().filter(|&way| self.left(way) == face);
        let first = ways.next().unwrap_or(half);
        let reversed = self.protos[face].reversed;
        let in_loop = |_| {
            let own: Vec<HalfEdge> = self.border(face).map(|half| half.flipped(reversed)).collect();
            loops(&self.graph, self.surface(face), &own).ok()?.into_iter().find_map(|ring| {
                let at = ring.iter().position(|&used| used == half.flipped(reversed))?;
                Some(ring[(at + if reversed { ring.len() - 1 } else { 1 }) % ring.len()].flipped(reversed))
            })
        };
        ways.next().and_then(in_loop).unwrap_or(first)
    }

    /// The half-edge that one of the shape's follows.
    pub fn previous(&self, half: HalfEdge) -> HalfEdge {
        let arriving = self.spokes[self.graph.ends(half)[0]].iter().map(|spoke| spoke.flipped(true));
        arriving.into_iter().find(|&way| self.left(way) == self.left(half) && self.next(way) == half).unwrap_or(half)
    }

    /// The sine of the turn between the faces at a point of a segment: positive at an outside corner.
    pub fn turn(&self, segment: usize, share: f64) -> f64 {
        let (half, (point, tangent)) =
            (HalfEdge::new(segment, true), self.graph.along(HalfEdge::new(segment, true), share));
        self.outward(self.left(half), point).cross(self.outward(self.right(half), point)).dot(tangent)
    }

    /// The node at a point, which is a new one unless another is within `tolerance`.
    pub fn node_at(&mut self, point: Vec3, tolerance: f64) -> usize {
        let (reach, apart) = (tolerance + fuzz(point), |node: &usize| self.graph.nodes[*node].point.distance(point));
        let near = self.node_index.overlapping(&Bounds::ball(point, reach)).into_iter().map(|at| {
            match at.checked_sub(self.spokes.len()) {
                Some(new) => self.new_nodes[new],
                None => at,
            }
        });
        let known = near.filter(|node| apart(node) <= reach + self.graph.nodes[*node].tolerance);
        known.min_by(|a, b| apart(a).total_cmp(&apart(b))).unwrap_or_else(|| {
            std::sync::Arc::make_mut(&mut self.node_index).push(Bounds::ball(point, reach));
            self.new_nodes.push(self.graph.add_node(point, 0.0));
            self.graph.nodes.len() - 1
        })
    }

    /// Adds an edge from one node to another, with these faces on its left and right. Its path may run the other way.
    pub fn add_edge(&mut self, (path, forward): (Path, bool), ends: [usize; 2], faces: [usize; 2]) -> usize {
        let segment = self.graph.add_segment(path, if forward { ends } else { [ends[1], ends[0]] });
        for (face, on_left) in faces.into_iter().zip([true, false]) {
            let proto = &mut self.protos[face];
            proto.half_edges.push(HalfEdge::new(segment, forward == on_left).flipped(proto.reversed));
        }
        segment
    }

    /// Takes an edge out of the faces that have it.
    pub fn remove(&mut self, segment: usize) {
        self.graph.segments[segment].replaced = Some(SmallVec::new());
        self.graph.segments[segment].ends.into_iter().for_each(|node| self.graph.nodes[node].spare = true);
    }

    /// The faces of the proto-faces that are left once they are tidy, and what they came from. `everywhere` also tidies what
    /// the edit did not touch.
    pub fn faces(mut self, everywhere: bool) -> Result<(Vec<crate::topology::Face>, Tags)> {
        self.tidy(everywhere);
        if self.protos.is_empty() {
            return Err(Error::new(ErrorKind::Empty, "nothing is left of the solid"));
        }
        let (made, mut tags) = (assemble(&mut self.graph, &mut self.protos)?, Tags::default());
        made.tag(&self.graph, &self.protos, &mut tags);
        Ok((made.faces, tags))
    }
}
