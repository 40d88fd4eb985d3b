//! Whole shapes.

use super::{Bounded, BoxTree, Edge, Face, Facets, Index, Lineage, Place, Verdict, Vertex};
use crate::geometry::Probe;
use crate::numeric::*;
use std::sync::{Arc, OnceLock};

/// Faces that join along their edges.
pub type Shell = BoxTree<Face>;

/// One item of a shape. Operations make only solids; files may hold the others.
#[derive(Clone, Debug)]
pub enum Part {
    /// The outer shell and the shells of its voids.
    Solid(Vec<Shell>),
    Shell(Shell),
    Face(Face),
    /// Edges, each with whether it is followed forwards.
    Wire(Vec<(Edge, bool)>),
    Edge(Edge),
    Vertex(Vertex),
    /// Triangles with no exact faces. They have no indices.
    Mesh(Arc<Facets>),
}

impl Part {
    pub fn faces(&self) -> impl Iterator<Item = &Face> {
        let (shells, face): (&[Shell], _) = match self {
            Self::Solid(shells) => (shells, None),
            Self::Shell(shell) => (std::slice::from_ref(shell), None),
            Self::Face(face) => (&[], Some(face)),
            _ => (&[], None),
        };
        shells.iter().flat_map(BoxTree::iter).chain(face)
    }
}

/// The kinds of thing in a shape that have an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Entity {
    Face,
    Edge,
    Vertex,
}

/// One solid or several. A shape is a value: no operation changes it, and a copy costs nothing.
///
/// A moved or turned copy is an instance of its [original](Self::original), and costs next to nothing until its own faces are
/// asked for. Its volume, its bounds and its mesh come from the original's.
///
/// Faces, edges and vertices are each numbered from 0, in the order that a depth-first walk first meets them.
#[derive(Clone, Debug)]
pub struct Shape(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    parts: OnceLock<Vec<Part>>,
    lineage: Lineage,
    verdict: Verdict,
    index: OnceLock<Index>,
}

impl Shape {
    /// The most solids in a shape, unless an operation is given another limit.
    pub const MOST_SOLIDS: usize = 100_000;

    /// Its faces, by index.
    pub fn faces(&self) -> &[Face] {
        &self.index().faces
    }

    /// Its edges, by index. Seams and degenerate edges count.
    pub fn edges(&self) -> &[Edge] {
        &self.index().edges
    }

    /// Its vertices, by index.
    pub fn vertices(&self) -> &[Vertex] {
        &self.index().vertices
    }

    /// How many faces, edges or vertices it has.
    pub fn count(&self, entity: Entity) -> usize {
        let count = |original: &Self| match entity {
            Entity::Face => original.faces().len(),
            Entity::Edge => original.edges().len(),
            Entity::Vertex => original.vertices().len(),
        };
        self.instances().iter().map(|instance| count(instance.original().0)).sum()
    }

    /// How many triangles it has that stand for no exact faces, as those of an STL file.
    pub fn triangle_count(&self) -> usize {
        self.original_parts().map(|part| if let Part::Mesh(facets) = part { facets.triangles.len() } else { 0 }).sum()
    }

    /// How many solids it has.
    pub fn solid_count(&self) -> usize {
        self.original_parts().filter(|part| matches!(part, Part::Solid(_))).count()
    }
}

#[doc(hidden)]
impl Shape {
    /// Only the gate has a verdict to give.
    pub(crate) fn new(parts: Vec<Part>, verdict: Verdict) -> Self {
        Self::descended(Lineage::Own, Some(parts), verdict)
    }

    /// The same, of a shape that is made of others. Its parts may be known already.
    pub(crate) fn descended(lineage: Lineage, parts: Option<Vec<Part>>, verdict: Verdict) -> Self {
        let parts = parts.map_or_else(OnceLock::new, OnceLock::from);
        Self(Arc::new(Inner { parts, lineage, verdict, index: OnceLock::new() }))
    }

    pub(crate) fn lineage(&self) -> &Lineage {
        &self.0.lineage
    }

    /// Whether its parts have been made.
    pub(crate) fn is_unfolded(&self) -> bool {
        self.0.parts.get().is_some()
    }

    /// Tells shapes apart while they live.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    pub fn parts(&self) -> &[Part] {
        once(&self.0.parts, || self.lineage().unfold(self)).as_slice()
    }

    pub(crate) fn verdict(&self) -> &Verdict {
        &self.0.verdict
    }

    /// The indices of the faces that pass within `reach` of a point.
    pub(crate) fn faces_through(&self, point: Vec3, reach: f64) -> impl Iterator<Item = usize> {
        (0..self.faces().len()).filter(move |&number| {
            let (face, mut probe) = (&self.faces()[number], Probe::new(self.faces()[number].surface()));
            face.bounding_box().grown(reach).contains(point)
                && probe.signed_distance(point).distance <= reach
                && face.locate(point, reach, probe.last()) != Place::Outside
        })
    }

    pub fn shells_by_solid(&self) -> impl Iterator<Item = &[Shell]> {
        self.parts().iter().filter_map(|part| if let Part::Solid(shells) = part { Some(&shells[..]) } else { None })
    }

    pub fn facets(&self) -> impl Iterator<Item = &Facets> {
        self.parts().iter().filter_map(|part| if let Part::Mesh(facets) = part { Some(&**facets) } else { None })
    }

    pub fn index(&self) -> &Index {
        let parts = self.parts();
        self.0.index.get_or_init(|| Index::new(parts))
    }

    /// A box that holds it, which is quicker to find than the least one.
    pub fn bounding_box(&self) -> Bounds {
        Bounds::around(self.parts().iter().map(|part| match part {
            Part::Solid(shells) => Bounds::around(shells.iter().map(BoxTree::bounding_box)),
            Part::Shell(shell) => shell.bounding_box(),
            Part::Face(face) => face.bounding_box(),
            Part::Wire(edges) => Bounds::around(edges.iter().map(|edge| edge.0.bounding_box())),
            Part::Edge(edge) => edge.bounding_box(),
            Part::Mesh(facets) => facets.bounds(),
            Part::Vertex(vertex) => Bounds::ball(vertex.point(), vertex.tolerance()),
        }))
    }
}
