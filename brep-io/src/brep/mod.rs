//! OpenCASCADE's `.brep` text, versions 1 to 3.
//!
//! A file lists locations, curves and surfaces, and then shapes from the leaves up. A shape may be used many times,
//! each under a location; two uses are the same entity when their locations are the same product of listed ones.

mod geometry;
mod instance;
mod locations;
mod place;
mod records;
mod tokens;
mod write;
mod write_geometry;

pub use instance::{brep_core, brep_wrapping, unplaced_brep};
pub use write::{write_brep, write_brep_shared};

use crate::{Contents, Result};

/// Reads a `.brep` file. Faces, edges and vertices get the indices that OpenCASCADE gives them.
pub fn read_brep(bytes: &[u8]) -> Result<Contents> {
    place::contents(&records::File::parse(bytes)?)
}

/// How many things a `.brep` file lists, whether or not its shape uses them.
pub struct Census {
    /// Of each kind, by OpenCASCADE's name for it.
    pub shapes: std::collections::BTreeMap<&'static str, usize>,
    /// Surfaces.
    pub surfaces: usize,
    /// Curves in space.
    pub curves: usize,
}

/// Counts what a `.brep` file lists.
pub fn brep_census(bytes: &[u8]) -> Result<Census> {
    let (file, mut shapes) = (records::File::parse(bytes)?, std::collections::BTreeMap::new());
    file.records.iter().for_each(|record| *shapes.entry(record.kind).or_default() += 1);
    Ok(Census { shapes, surfaces: file.surfaces.len(), curves: file.curves.len() })
}
