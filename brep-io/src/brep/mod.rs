//! OpenCASCADE's `.brep` text, versions 1 to 3.
//!
//! A file lists locations, curves and surfaces, and then shapes from the leaves up. A shape may be used many times,
//! each under a location; two uses are the same entity when their locations are the same product of listed ones.

mod geometry;
mod locations;
mod place;
mod records;
mod tokens;
mod write;
mod write_geometry;

pub use write::write_brep;

use crate::{Contents, Result};

/// Reads a `.brep` file. Faces, edges and vertices get the indices that OpenCASCADE gives them.
pub fn read_brep(bytes: &[u8]) -> Result<Contents> {
    place::contents(&records::File::parse(bytes)?)
}
