//! STEP (ISO 10303-21): AP203, AP214 and AP242 in, and AP214 out.

mod amend;
mod kinds;
mod read;
mod statements;
mod syntax;
mod values;
mod write;

pub use amend::amend_step;
pub use read::{Instance, Product, Tree, read_step, read_step_beside, read_step_tree};
pub(crate) use write::real;
pub use write::write_step;
