//! Curves and surfaces, with OpenCASCADE's parameterisations.

mod bezier;
mod curve;
pub mod fit;
mod freeform;
mod knots;
mod level;
mod offset;
mod outline;
mod path;
mod recognize;
mod spline;
mod surface;
mod trace;

pub use curve::{Curve, OffsetCurve};
pub use freeform::{Form, Freeform};
pub use knots::Knots;
pub use level::{Level, Probe};
pub use outline::{Crossing, Outline, Span};
pub use path::Path;
pub use spline::{Spline, SplineSurface};
pub use surface::{Pole, Surface};
pub use trace::Trace;
