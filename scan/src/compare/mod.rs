//! Two bodies beside each other: usually a model and its scan.

pub mod align;
pub mod departure;
pub mod profile;
pub mod volume;
