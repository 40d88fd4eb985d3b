//! Edits of bodies: features, motions and patterns, and the same entities on a moved copy.

pub mod apply;
pub mod copies;
pub mod correspond;
pub mod feature;
pub mod motion;
pub mod parts;
