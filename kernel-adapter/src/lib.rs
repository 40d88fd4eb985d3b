//! Exact solids: building, booleans with history, checking, measuring and meshing.
//!
//! Every operation gives a valid solid or an [`Error`] that says what went wrong and where. Lengths are millimetres and
//! angles radians.
//!
//! ```
//! use kernel_adapter::{Shape, Vec3};
//!
//! let plate = Shape::cuboid(Vec3::new(0.0, 0.0, 0.0), Vec3::new(40.0, 30.0, 5.0))?;
//! let pin = Shape::cylinder(Vec3::new(20.0, 15.0, 0.0), Vec3::unit_z(), 4.0, 5.0)?;
//! let part = plate.subtract(&pin)?;
//! assert_eq!(part.faces().len(), 7);
//! assert!((part.volume() - (6000.0 - 80.0 * std::f64::consts::PI)).abs() < 1e-9);
//! # Ok::<(), kernel_adapter::Error>(())
//! ```
//!
//! What this documentation shows is stable. The hidden modules serve the project's other crates, and may change.

mod assemble;
mod blend;
mod boolean;
mod build;
mod check;
mod edit;
mod error;
#[doc(hidden)]
pub mod features;
#[doc(hidden)]
pub mod foreign;
#[doc(hidden)]
pub mod gauge;
#[doc(hidden)]
pub mod geometry;
mod history;
mod intersect;
#[doc(hidden)]
pub mod math;
mod measure;
mod mesh;
mod reshape;
#[doc(hidden)]
pub mod tolerance;
#[doc(hidden)]
pub mod topology;
mod truck;

pub use boolean::Boolean;
pub use build::{Hole, Region, Thread, Wire};
pub use error::{Error, ErrorKind, Result};
pub use history::History;
pub use math::{Bounds, Transform, Vec3};
pub use measure::Inertia;
#[doc(hidden)]
pub use mesh::{Facets, Goal};
pub use mesh::{Mesh, MeshQuality};
pub use topology::{Convexity, CurveType, Edge, Entity, Face, Shape, SurfaceType, Vertex};
