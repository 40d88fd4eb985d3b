//! The triangles that stand in for a shape while it is searched.

use crate::geometry::{Path, Surface};
use crate::mesh::Mesh;
use crate::numeric::tolerance::LINEAR;
use crate::numeric::triangle::{self, Triangle};
use crate::numeric::*;
use crate::topology::{Part, Shape};
use rstar::{AABB, PointDistance, RTreeObject};

/// What a cell stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Owner {
    Face(usize),
    /// An edge that bounds no face.
    Edge(usize),
    /// Nothing but itself. The number tells it from others.
    Facet(usize),
}

#[derive(Clone)]
pub struct Cell {
    pub corners: Triangle,
    /// How far it may be from what it stands for.
    pub slack: f64,
    pub owner: Owner,
}

pub fn cells(shape: &Shape, mesh: &Mesh, deflection: f64) -> Vec<Cell> {
    let corners = |triangle: &[u32; 3]| triangle.map(|corner| mesh.points[corner as usize]);
    let mut cells = Vec::with_capacity(mesh.triangles.len());
    for (index, (face, range)) in shape.faces().iter().zip(&mesh.faces).enumerate() {
        let gap = face.coedges().map(|used| used.edge.reach()).fold(0.0, f64::max);
        let flat = face.surface().is_plane()
            && gap < 2.0 * LINEAR
            && face.coedges().all(|used| used.edge.path().curve().is_line());
        let (slack, owner) = (if flat { 0.0 } else { 2.0 * deflection + gap }, Owner::Face(index));
        cells.extend(mesh.triangles[range.clone()].iter().map(|each| Cell { corners: corners(each), slack, owner }));
    }
    let vertices = shape
        .parts()
        .iter()
        .filter_map(|part| if let Part::Vertex(vertex) = part { Some([vertex.point(); 3]) } else { None });
    let facets = mesh.triangles[cells.len()..].iter().map(corners).chain(vertices);
    cells.extend(facets.enumerate().map(Cell::facet));
    for (index, points) in mesh.edges.iter().enumerate().filter(|(edge, _)| shape.index().faces_at[*edge].is_empty()) {
        let chord = |pair: &[Vec3]| Cell {
            corners: [pair[0], pair[1], pair[1]],
            slack: 2.0 * deflection,
            owner: Owner::Edge(index),
        };
        cells.extend(points.windows(2).map(chord));
    }
    cells
}

impl Cell {
    /// A numbered triangle that stands for itself.
    pub fn facet((number, corners): (usize, Triangle)) -> Self {
        Self { corners, slack: 0.0, owner: Owner::Facet(number) }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.corners).grown(self.slack)
    }

    /// The point of its owner that is nearest `point`.
    pub fn nearest(&self, shape: &Shape, point: Vec3) -> Vec3 {
        match self.owner {
            Owner::Face(face) => shape.faces()[face].nearest(point),
            Owner::Edge(edge) => shape.edges()[edge].path().curve().point(shape.edges()[edge].path().nearest(point).0),
            Owner::Facet(_) => triangle::nearest(self.corners, point),
        }
    }

    /// The edges of its owner that come into `region`.
    pub fn paths(&self, shape: &Shape, region: Bounds) -> Vec<Path> {
        match self.owner {
            Owner::Face(face) => {
                let near = shape.faces()[face].loops().overlapping(region).flat_map(|(_, each)| each.coedges());
                near.filter(|used| used.edge.bounding_box().overlaps(&region))
                    .map(|used| used.edge.path().clone())
                    .collect()
            }
            Owner::Edge(edge) => vec![shape.edges()[edge].path().clone()],
            Owner::Facet(_) => triangle::sides(self.corners).map(|[from, to]| Path::between(from, to)).into(),
        }
    }

    pub fn surface(&self, shape: &Shape) -> Option<Surface> {
        match (self.owner, unit(triangle::normal(self.corners))) {
            (Owner::Face(face), _) => Some(shape.faces()[face].surface().clone()),
            (_, normal) => (!normal.is_zero()).then(|| Surface::Plane(Frame::new(self.corners[0], normal))),
        }
    }
}

impl RTreeObject for Cell {
    type Envelope = AABB<[f64; 3]>;

    fn envelope(&self) -> Self::Envelope {
        let bounds = self.bounds();
        AABB::from_corners(bounds.min.into(), bounds.max.into())
    }
}

/// No more than the distance to its owner.
impl PointDistance for Cell {
    fn distance_2(&self, point: &[f64; 3]) -> f64 {
        let point = Vec3::from(*point);
        (triangle::nearest(self.corners, point).distance(point) - self.slack).max(0.0).powi(2)
    }
}
