//! What one mesh is like.

pub mod chain;
pub mod creases;
pub mod curvature;
pub mod diagnosis;
pub mod slippage;
pub mod sweep;
pub mod symmetry;
pub mod thickness;
pub mod zones;
