//! Solids from nothing: primitives, holes and threads, and wires that are swept or lofted.

pub(crate) mod arguments;
mod corners;
mod hole;
mod interpolate;
mod journey;
mod loft;
mod motion;
mod pipe;
mod primitives;
mod profile;
mod region;
mod splines;
mod sweep;
mod thread;
mod wire;

pub use hole::Hole;
pub(crate) use interpolate::through;
pub(crate) use motion::Motion;
pub use region::Region;
pub(crate) use splines::as_spline;
pub(crate) use sweep::swept;
pub use thread::Thread;
pub use wire::Wire;

use crate::Result;
use crate::assemble::{Draft, Graph, assemble, shells, solids};
use crate::topology::Shape;

/// The solid that drafts enclose, once it has passed the gate.
pub(crate) fn enclosed_by(mut graph: Graph, mut drafts: Vec<Draft>) -> Result<Shape> {
    let shape = Shape::new(solids(shells(&assemble(&mut graph, &mut drafts)?.faces)?)?, true);
    arguments::fits(shape.hull()).map(|()| shape)
}

/// A new solid with its neighbouring faces on one surface merged, if those that `may_clash` keep clear of the rest.
fn merged(shape: Shape, may_clash: impl Fn(&crate::Face) -> bool) -> Result<Shape> {
    let shape = Shape::of_solids(solids(shells(&crate::edit::Workbench::new(&shape)?.faces(true)?.0)?)?);
    let suspects = shape.faces().iter().filter(|face| may_clash(face)).map(crate::Face::id).collect();
    crate::check::check_clear(&shape, &suspects, &|_| false).map(|()| shape)
}
