//! Nearest points, rays and distances on exact faces.
//!
//! A mesh says where to look: each triangle is known to be within some slack of its face, so it bounds the answer from
//! below. The answer itself is then worked out on the face. Imported triangles are their own faces, with no slack.

mod cell;
mod clearance;
mod distance;
pub mod features;
mod ligament;
mod questions;
mod queue;
mod ray;
mod scatter;
mod thickness;

pub(crate) use cell::Cell;
pub use clearance::Relation;
pub use distance::Distance;
pub use ray::Hit;
pub use thickness::Wall;

use crate::geometry::Surface;
use crate::mesh::{Mesh, MeshQuality};
use crate::numeric::error::Result;
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::{COARSEST_MESH, FINEST_MESH};
use crate::numeric::*;
use crate::topology::Shape;
use cell::Owner;
use rstar::RTree;
use std::sync::OnceLock;

/// Of the mesh that guides a search, as a share of the shape's diagonal.
const DEFLECTION: f64 = 5e-4;

/// A shape that is ready to be measured.
pub struct Gauge {
    shape: Shape,
    cells: Vec<Cell>,
    /// The same cells, for distances; and their boxes, for rays.
    tree: OnceLock<RTree<Cell>>,
    boxes: OnceLock<BoxIndex>,
    /// For each spline face, the plane or quadric that it stands for, which a ray meets far sooner.
    plain: Vec<OnceLock<Option<Surface>>>,
    /// Whether it has meshes, and they have an inside.
    closed_mesh: OnceLock<bool>,
}

/// A point of a shape's surface.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub point: Vec3,
    /// Outward; zero on a loose edge.
    pub normal: Vec3,
    /// None on a mesh or a loose edge.
    pub face: Option<usize>,
}

impl Gauge {
    /// Meshes the shape, to know where to look.
    pub fn new(shape: &Shape) -> Result<Self> {
        let deflection = (DEFLECTION * shape.bounding_box().diagonal()).clamp(FINEST_MESH, COARSEST_MESH);
        Ok(Self::with_mesh(shape, &shape.mesh(MeshQuality::new(deflection, 0.5))?, deflection))
    }

    /// From a mesh that the shape has already.
    pub fn with_mesh(shape: &Shape, mesh: &Mesh, deflection: f64) -> Self {
        Self::of_cells(shape.clone(), cell::cells(shape, mesh, deflection))
    }

    fn of_cells(shape: Shape, cells: Vec<Cell>) -> Self {
        let (plain, (tree, boxes, closed_mesh)) = (vec![OnceLock::new(); shape.faces().len()], Default::default());
        Self { shape, cells, tree, boxes, plain, closed_mesh }
    }

    /// That of its shape after a rigid motion.
    pub(crate) fn moved(&self, by: &Transform) -> Result<Self> {
        let cell = |cell: &Cell| Cell { corners: cell.corners.map(|corner| by.point(corner)), ..*cell };
        Ok(Self::of_cells(self.shape.transformed(by)?, self.cells.iter().map(cell).collect()))
    }

    fn tree(&self) -> &RTree<Cell> {
        self.tree.get_or_init(|| RTree::bulk_load(self.cells.clone()))
    }

    fn spot(&self, cell: &Cell, point: Vec3) -> Spot {
        match cell.owner {
            Owner::Face(index) => {
                let face = &self.shape.faces()[index];
                Spot {
                    point,
                    normal: face.surface().signed_distance(point).normal * sign(!face.is_reversed()),
                    face: Some(index),
                }
            }
            _ => Spot { point, normal: unit(triangle::normal(cell.corners)), face: None },
        }
    }
}
