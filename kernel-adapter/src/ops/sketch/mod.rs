//! Wires and plane regions: the profiles and paths that solids are made from.

mod band;
mod chain;
mod corners;
pub mod figure;
mod hull;
pub mod interpolate;
pub mod lengths;
pub mod pen;
pub mod profile;
pub mod region;
pub mod splines;
pub mod wire;
