//! Operations that cast rays at a shape to find their way.

mod contours;
mod rib;
mod silhouette;
