//! CAD files, from and to bytes: OpenCASCADE `.brep` text, STEP, IGES, STL, OBJ, PLY, 3MF and glTF; and outlines from DXF and SVG.
//!
//! Nothing here touches a disk. Whatever a file's units are, its shapes are in millimetres.
//!
//! # One shape
//!
//! `.brep` text keeps the index of every face, edge and vertex.
//!
//! ```
//! use kernel_adapter::{Shape, Vec3};
//!
//! let ball = Shape::sphere(Vec3::new(0.0, 0.0, 0.0), 5.0)?;
//! let copy = brep_io::read_brep(&brep_io::write_brep(&ball))?.shape;
//! assert!((copy.volume() - ball.volume()).abs() < 1e-9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Parts with names and colours
//!
//! The other writers take [`Component`]s. Every reader gives [`Contents`]: the components, and all of them as one shape.
//!
//! ```
//! use brep_io::{Component, MeshFormat, read_step, read_stl, write_mesh, write_step};
//! use kernel_adapter::{MeshQuality, Shape, Vec3};
//!
//! let parts = [Component::new(Shape::cuboid(Vec3::new(0.0, 0.0, 0.0), Vec3::new(1.0, 2.0, 3.0))?, "Brick")];
//! assert_eq!(read_step(&write_step(&parts)?)?.components[0].about.name, "Brick");
//!
//! let stl = write_mesh(&parts, MeshFormat::Stl, MeshQuality::new(0.01, 0.5))?;
//! assert_eq!(read_stl(&stl)?.shape.triangle_count(), 12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Files that are at fault
//!
//! A file that cannot be read gives a [`ReadError`] with its line. One that can may still hold an invalid solid, so ask
//! [`Shape::check`](kernel_adapter::Shape::check) before you build on it.
//!
//! ```
//! assert_eq!(brep_io::read_obj(b"v 0 0 0\nv 1 zero 0\n").unwrap_err().line, 2);
//! ```

mod brep;
mod bytes;
mod charts;
mod contents;
mod iges;
mod mesh;
mod outline;
mod sewing;
mod splines;
mod step;

#[doc(hidden)]
pub use brep::{Census, brep_census, brep_core, brep_wrapping, unplaced_brep, write_brep_shared};
pub use brep::{read_brep, write_brep};
pub use bytes::Beside;
pub use contents::{About, Color, Component, Contents, Level, Properties};
pub use iges::{read_iges, write_iges};
pub use mesh::{MeshFormat, read_3mf, read_gltf, read_obj, read_ply, read_stl, write_mesh};
pub use outline::{Outline, read_dxf, read_svg};
#[doc(hidden)]
pub use step::{Instance, Product, Tree, amend_step, read_step_tree};
pub use step::{read_step, read_step_beside, write_step};

use contents::MOST_FACES;

type Result<T> = std::result::Result<T, ReadError>;

/// Why a file cannot be read.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}{message}", if *line == 0 { String::new() } else { format!("line {line}: ") })]
#[non_exhaustive]
pub struct ReadError {
    /// The line of the file, from 1; or 0 if the cause is on no one line.
    pub line: usize,
    /// The cause in words.
    pub message: String,
}

impl ReadError {
    fn new(line: usize, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }
}

/// Why shapes cannot be written.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The component of this name is a mesh, and the format holds only exact faces.
    #[error(
        "\"{0}\" is a mesh, and this format holds exact faces. Choose a mesh format, or first fit a solid to it or heal it"
    )]
    Mesh(String),
    /// The format holds only triangles, and the shapes have no faces.
    #[error("the shapes have no faces, so a mesh of them would be empty")]
    NoFaces,
    /// A shape could not be meshed or moved.
    #[error(transparent)]
    Kernel(#[from] kernel_adapter::Error),
}

impl WriteError {
    fn unless_exact(components: &[Component]) -> std::result::Result<(), Self> {
        let mesh = components.iter().find(|component| component.shape.triangle_count() > 0);
        mesh.map_or(Ok(()), |mesh| Err(Self::Mesh(mesh.about.name.clone())))
    }
}
