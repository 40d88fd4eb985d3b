//! CAD files, from and to bytes: OpenCASCADE `.brep` text in and out, and STEP AP214 and STL out.
//!
//! ```
//! use kernel_adapter::{Shape, Vec3};
//!
//! let ball = Shape::sphere(Vec3::new(0.0, 0.0, 0.0), 5.0)?;
//! let copy = brep_io::read_brep(&brep_io::write_brep(&ball))?.shape;
//! assert_eq!(copy.volume(), ball.volume());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod brep;
mod step;
mod stl;

pub use brep::{read_brep, write_brep};
pub use step::{Product, write_step};
pub use stl::write_stl;

/// What a file held. Nothing has checked the shape: see [`kernel_adapter::Shape::check`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Contents {
    /// Everything in the file, where the file puts it.
    pub shape: kernel_adapter::Shape,
    /// What the file calls it: `Compound`, `CompSolid`, `Solid`, `Shell`, `Face`, `Wire`, `Edge` or `Vertex`.
    pub kind: &'static str,
    /// What was left out.
    pub warnings: Vec<String>,
}

/// Why a file cannot be read.
#[derive(Clone, Debug, thiserror::Error)]
#[error("line {line}: {message}")]
#[non_exhaustive]
pub struct ReadError {
    /// The line of the file, from 1.
    pub line: usize,
    /// The cause in words.
    pub message: String,
}
