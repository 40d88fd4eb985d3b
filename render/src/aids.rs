//! What a picture shows besides bodies.

use kernel_adapter::{Bounds, Vec3};

/// Red, green, blue and opacity, from 0 to 1.
pub type Color = [f64; 4];

/// Something that is drawn to explain the model.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Aid {
    /// Arrows along X, Y and Z, in red, green and blue.
    Axes { origin: Vec3, length: f64 },
    /// A square.
    Plane { origin: Vec3, normal: Vec3, size: f64, color: Color },
    /// A cylinder.
    Rod { ends: [Vec3; 2], radius: f64, color: Color },
    /// A sphere.
    Ball { center: Vec3, radius: f64, color: Color },
    /// The edges of a box, and its sides too if `filled`.
    Box { bounds: Bounds, color: Color, filled: bool },
    /// The distance between two points.
    Length { ends: [Vec3; 2], text: String },
    /// The angle at the middle one of three points.
    Angle { points: [Vec3; 3], text: String },
    /// The radius of a circle, or its diameter if `across`.
    Radius { center: Vec3, rim: Vec3, across: bool, text: String },
}
