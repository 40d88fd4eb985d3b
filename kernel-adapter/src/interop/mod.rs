//! Shapes from other programs' files, which give surfaces and edges in space, with no pcurves and no tolerances.
//!
//! `edges` finds the part of a curve between two vertices, `surfaces` the form of a surface that suits a face, and
//! `faces` measures the gaps, mends loops that run the wrong way and adds what seams are missing.

mod edges;
mod faces;
mod loose;
mod outgoing;
mod surfaces;
mod truck;

pub use crate::assemble::HalfEdge;
pub use crate::intersect::closed_forms;
pub use crate::ops::local::settle;
pub use crate::ops::sketch::interpolate::through as spline_through;
pub use edges::stretch;
pub use faces::Sewn;
pub use outgoing::portable;
pub use surfaces::{Carrier, Profile};
pub use truck::{and, or};

use crate::assemble::{connected, right_side_out};
use crate::geometry::Path;
use crate::numeric::arguments::position;
use crate::numeric::error::{Error, Result};
use crate::numeric::*;
use crate::topology::{Face, Facets, Part, Shape, Shell};
use crate::validate::{shells, solids};

/// A face as a file gives it.
pub struct Patch {
    pub carrier: Carrier,
    /// Whether the carrier's normal points inward.
    pub reversed: bool,
    /// Its border, in any order, with the face on the left as seen from outside. With none, it is a whole closed surface.
    pub half_edges: Vec<HalfEdge>,
}

/// Faces that share numbered vertices and edges.
#[derive(Default)]
pub struct Patchwork {
    pub points: Vec<Vec3>,
    /// Each with the points at its start and its end.
    pub edges: Vec<(Path, [usize; 2])>,
    pub patches: Vec<Patch>,
    /// A gap of up to this is closed, if that is more than is allowed in a file.
    pub allowance: f64,
}

/// The solids that faces enclose, turned right side out, unless they do not close up.
pub fn enclosed(faces: &[Face]) -> Result<Vec<Part>> {
    map_all(faces, Face::area);
    solids(right_side_out(shells(faces)?))
}

/// Faces that need not close up, as shells where they are joined.
pub fn sheets(faces: &[Face]) -> Vec<Part> {
    let part = |shell: Shell| {
        shell.iter().next().filter(|_| shell.len() == 1).cloned().map_or(Part::Shell(shell.clone()), Part::Face)
    };
    connected(faces).into_iter().map(part).collect()
}

impl Shape {
    /// A mesh with no exact faces, as an STL file gives. Each triangle is the indices of three points, anticlockwise from
    /// outside. Equal points become one.
    pub fn from_triangles(points: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self> {
        points.iter().try_for_each(|&point| position("a point", point).map(drop))?;
        if let Some(index) = triangles.as_flattened().iter().find(|&&index| index as usize >= points.len()) {
            return Err(Error::argument(format!(
                "a triangle has the index {index}, and there are {} points",
                points.len()
            )));
        }
        let facets = Facets::welded(triangles.iter().map(|triangle| triangle.map(|index| points[index as usize])));
        match facets.triangles.is_empty() {
            true => Err(Error::argument("there is no triangle with three different corners")),
            false => Ok(Self::foreign(vec![Part::Mesh(facets.into())])),
        }
    }
}
