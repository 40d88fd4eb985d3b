//! Scans and meshes: aligning, comparing and inspecting them, and fitting exact solids to them.
//!
//! ```
//! use kernel_adapter::{MeshQuality, Shape, Vec3};
//!
//! let rod = Shape::cylinder(Vec3::new(0.0, 0.0, 0.0), Vec3::unit_z(), 5.0, 20.0)?;
//! let mesh = rod.mesh(MeshQuality::new(0.05, 0.5))?;
//! let triangles = Shape::from_triangles(&mesh.points, &mesh.triangles)?;
//! let fitted = occtmcp_scan::fit_solid(&triangles, None)?;
//! assert_eq!(fitted.shape.faces().len(), 3);
//! assert!((fitted.shape.volume() - rod.volume()).abs() < 1e-6);
//! # Ok::<(), occtmcp_scan::Error>(())
//! ```
//!
//! What this documentation shows is stable. The hidden modules serve the project's other crates, and may change.

#[doc(hidden)]
pub mod compare;
#[doc(hidden)]
pub mod fit;
#[doc(hidden)]
pub mod inspect;
#[doc(hidden)]
pub mod numbers;
#[doc(hidden)]
pub mod skin;
mod solid;

pub use solid::{Fitted, fit_solid};

use kernel_adapter::Vec3;

/// Why there is no answer.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The meshes do not allow one.
    #[error("{message}")]
    Refused {
        /// The cause in words.
        message: String,
        /// Where it is.
        place: Option<Vec3>,
    },
    /// The kernel refused a step.
    #[error(transparent)]
    Kernel(#[from] kernel_adapter::Error),
}

impl Error {
    fn new(message: impl Into<String>) -> Self {
        Self::Refused { message: message.into(), place: None }
    }

    fn at(message: impl std::fmt::Display, place: Vec3) -> Self {
        let message = format!("{message}, near ({:.3}, {:.3}, {:.3})", place.x, place.y, place.z);
        Self::Refused { message, place: Some(place) }
    }
}

/// An answer, or why there is none.
pub type Result<T> = std::result::Result<T, Error>;
