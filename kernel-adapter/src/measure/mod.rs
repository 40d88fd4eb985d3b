//! Areas, volumes, centres, inertia and boxes, worked out on the exact faces.

mod extent;
mod integrals;

pub(crate) use extent::{face_hull, stations};
pub use integrals::Inertia;
pub(crate) use integrals::Sums;
pub use integrals::enclosed_volume;
