//! Solids from nothing: primitives, and wires swept along a line or round an axis.

pub(crate) mod arguments;
mod corners;
mod interpolate;
mod primitives;
mod profile;
mod sweep;
mod wire;

pub use wire::Wire;

use crate::Result;
use crate::assemble::{Draft, Graph, assemble, shells, solids};
use crate::topology::Shape;

/// The solid that drafts enclose, once it has passed the gate.
pub(crate) fn enclosed_by(mut graph: Graph, mut drafts: Vec<Draft>) -> Result<Shape> {
    let shape = Shape::new(solids(shells(&assemble(&mut graph, &mut drafts)?.faces)?)?, true);
    arguments::fits(shape.hull()).map(|()| shape)
}
