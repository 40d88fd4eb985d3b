//! Moved copies of shapes. Every entity keeps its index.

use super::{Edge, EdgeId, Face, FaceId, Label, Loop, Part, Shell, Vertex, VertexId};
use crate::geometry::{Outline, Pcurve, Surface};
use crate::numeric::tolerance::{FIT, noise};
use crate::numeric::*;
use rustc_hash::FxHashMap;

/// Copies entities under one transform, each only once, so that what was shared stays shared.
pub struct Mover<'a> {
    by: &'a Transform,
    vertices: FxHashMap<VertexId, Vertex>,
    edges: FxHashMap<EdgeId, Edge>,
    faces: FxHashMap<FaceId, Face>,
    /// The freeform ones, by their addresses.
    surfaces: FxHashMap<usize, Surface>,
    labels: &'a dyn Fn(&Face) -> Vec<Label>,
}

impl<'a> Mover<'a> {
    pub fn new(by: &'a Transform) -> Self {
        let (vertices, edges, faces, surfaces) = Default::default();
        Self { by, vertices, edges, faces, surfaces, labels: &|face| face.labels().to_vec() }
    }

    /// The same, if the copy of a face is to have other labels.
    pub fn labelling(self, labels: &'a dyn Fn(&Face) -> Vec<Label>) -> Self {
        Self { labels, ..self }
    }

    /// Gaps scale with the shape. The least tolerance is a floor and not a gap, but it may hide one.
    fn tolerance(&self, tolerance: f64, at: Vec3) -> f64 {
        (tolerance * self.by.scale()).max(4.0 * noise(at))
    }

    fn vertex(&mut self, vertex: &Vertex) -> Vertex {
        let point = self.by.point(vertex.point());
        let tolerance = self.tolerance(vertex.tolerance(), point);
        self.vertices.entry(vertex.id()).or_insert_with(|| Vertex::new(point, tolerance)).clone()
    }

    fn edge(&mut self, edge: &Edge) -> Edge {
        if let Some(known) = self.edges.get(&edge.id()) {
            return known.clone();
        }
        let ends = edge.vertices().each_ref().map(|vertex| self.vertex(vertex));
        let tolerance = self.tolerance(edge.tolerance(), ends[0].point());
        let moved = Edge::listed(edge.path().transformed(self.by), ends, tolerance, edge.listing()[0] == 1);
        self.edges.insert(edge.id(), moved.clone());
        moved
    }

    fn surface(&mut self, surface: &Surface) -> Surface {
        let Surface::Freeform(freeform) = surface else { return surface.transformed(self.by) };
        self.surfaces
            .entry(std::sync::Arc::as_ptr(freeform).addr())
            .or_insert_with(|| surface.transformed(self.by))
            .clone()
    }

    /// A pcurve after scaling, which stretches the parameters of both its surface and its edge.
    fn scaled_pcurve(&self, pcurve: &Pcurve, surface: &Surface, edge: &Edge) -> Option<Pcurve> {
        if surface.is_plane() && !edge.is_degenerate() {
            return Pcurve::project(surface, edge.path(), edge.tolerance(), edge.reach());
        }
        let (along, stretch) = (edge.path().curve().stretch(self.by.scale()), surface.stretch(self.by.scale()));
        let breaks: Vec<f64> = pcurve.curve().breaks(pcurve.range()).iter().map(|t| t * along).collect();
        Pcurve::follow(surface, &breaks, FIT, |t| pcurve.at(t / along).0.zip(stretch, |a, b| a * b))
    }

    fn face(&mut self, face: &Face) -> Option<Face> {
        if !self.faces.contains_key(&face.id()) {
            let surface = self.surface(face.surface());
            let loops = face.loops().iter().map(|each| {
                let edges: Vec<Edge> = each.coedges().map(|coedge| self.edge(coedge.edge)).collect();
                let mut outline = each.outline().clone();
                if self.by.scale() != 1.0 {
                    let scaled = |((pcurve, forward), edge): (&(Pcurve, bool), _)| {
                        Some((self.scaled_pcurve(pcurve, &surface, edge)?, *forward))
                    };
                    let sides = outline.sides.iter().zip(&edges).map(scaled).collect::<Option<_>>()?;
                    outline = Outline::new(sides, Vec2::zero());
                }
                Some(Loop::new(edges, outline, each.listing().map(<[usize]>::to_vec)))
            });
            let loops = loops.collect::<Option<_>>()?;
            self.faces.insert(face.id(), Face::new(surface, loops, self.by.mirrors())?);
        }
        Some(self.faces[&face.id()].flipped(face.is_reversed()).labelled((self.labels)(face)))
    }

    fn shell(&mut self, shell: &Shell) -> Option<Shell> {
        shell.iter().map(|face| self.face(face)).collect()
    }

    pub fn part(&mut self, part: &Part) -> Option<Part> {
        Some(match part {
            Part::Solid(shells) => Part::Solid(shells.iter().map(|shell| self.shell(shell)).collect::<Option<_>>()?),
            Part::Shell(shell) => Part::Shell(self.shell(shell)?),
            Part::Face(face) => Part::Face(self.face(face)?),
            Part::Wire(edges) => Part::Wire(edges.iter().map(|(edge, forward)| (self.edge(edge), *forward)).collect()),
            Part::Edge(edge) => Part::Edge(self.edge(edge)),
            Part::Mesh(facets) => Part::Mesh(facets.transformed(self.by).into()),
            Part::Vertex(vertex) => Part::Vertex(self.vertex(vertex)),
        })
    }
}
