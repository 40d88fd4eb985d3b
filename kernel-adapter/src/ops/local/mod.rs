//! What local edits share: a solid laid open as a graph, and the curves in which its surfaces meet once they change.
//!
//! An edit adds segments and swaps surfaces on a [`Workbench`], and need not be tidy. Segments that end up in one place, and
//! faces that are left with no area, are cleared away before the result goes through the gate.

mod guide;
mod largest;
mod lengthen;

mod meeting;
mod solids;
mod tidy;
mod workbench;

pub use guide::Guide;
pub use largest::or_largest;
pub use lengthen::lengthened;

pub use meeting::{Meeting, settle};
pub use workbench::Workbench;
