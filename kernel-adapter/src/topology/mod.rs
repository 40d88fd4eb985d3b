//! Vertices, edges, loops, faces and shapes. All are immutable and shared, so an edit copies only what it changes.

mod box_tree;
mod edge;
pub(crate) mod extent;
mod face;
#[allow(missing_docs)]
mod facets;
mod history;
mod index;
mod instance;
mod label;
mod moved;
mod shape;
mod verdict;

pub use box_tree::{Bounded, BoxTree};
pub use edge::{CurveType, Edge, EdgeId, Vertex, VertexId};
pub(crate) use face::covers;
pub use face::{Coedge, Face, FaceId, Loop, Place, SurfaceType};
pub use facets::Facets;
pub use history::History;
pub(crate) use history::Tags;
pub use index::{Convexity, Index};
pub(crate) use instance::{Lineage, stance};
pub use instance::{Relabel, originals};
pub use label::Label;
pub use moved::Mover;
pub use shape::{Entity, Part, Shape, Shell};
pub(crate) use verdict::{Source, Verdict};
