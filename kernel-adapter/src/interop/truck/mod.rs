//! The bridge to truck: our geometry under its traits, and its users' solids from and to shapes.

mod boolean;
mod export;
mod import;
mod traits;

pub use boolean::{and, or};
