//! Files that are written and read again, written by hand as other programs write them, and damaged.

mod brep;
mod damaged;
mod iges;
mod iges_entities;
mod meshes;
mod outlines;
mod step;
mod step_entities;
mod step_text;
mod support;
