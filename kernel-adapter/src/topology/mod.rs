//! Vertices, edges, loops, faces and shapes. All are immutable and shared, so an edit copies only what it changes.

mod bag;
mod edge;
mod face;
mod index;
mod label;
mod moved;
mod shape;

pub use crate::measure::enclosed_volume;
pub use bag::{Bag, Bounded};
pub use edge::{CurveType, Edge, EdgeId, Vertex, VertexId};
pub(crate) use face::covers;
pub use face::{Coedge, Face, FaceId, Loop, Place, SurfaceType};
pub use index::{Convexity, Index};
pub use label::Label;
pub use moved::Mover;
pub use shape::{Entity, Part, Shape, Shell};
