//! Curves and surfaces, with OpenCASCADE's parameterisations.

mod affine;
mod basis;
mod bezier;
mod curve;
pub mod fit;
mod freeform;
pub(crate) mod integrals;
mod joints;
mod knots;
mod lattice;
mod offset;
mod outline;
mod path;
mod pcurve;
mod recognize;
mod signed_distance;
mod spline;
mod spline_surface;
pub(crate) mod sums;
mod surface;
mod window;

pub use curve::{Curve, OffsetCurve};
pub use freeform::{Form, Freeform};
pub use knots::Knots;
pub(crate) use offset::stretch;
pub use outline::{Crossing, Outline, Span};
pub use path::Path;
pub use pcurve::Pcurve;
pub use signed_distance::{Probe, SignedDistance};
pub use spline::Spline;
pub use spline_surface::SplineSurface;
pub(crate) use surface::sample_lines;
pub use surface::{Pole, Surface};
