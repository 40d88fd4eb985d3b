//! The tolerances that several modules share, in millimetres unless they say otherwise. A threshold that only one method
//! needs is named at the head of its file.
//!
//! Three things are kept apart. *Noise* is rounding, and scales with the coordinates. *Modelling tolerance* is carried
//! by each vertex and edge, because imported faces miss each other by far more than rounding. A mesh's *deflection* is
//! the caller's choice and decides nothing about the solid.

use super::*;

/// The least tolerance of a vertex or an edge. It is OpenCASCADE's, so that both agree on what is valid.
pub const LINEAR: f64 = 1e-7;

/// The least size that can be asked for: below it, the two ends of an edge could be taken for one point.
pub const SMALLEST: f64 = 100.0 * LINEAR;

/// The largest size or coordinate that can be asked for: beyond it, rounding reaches [`LINEAR`].
pub const LARGEST: f64 = 1e7;

/// How closely a spline follows a curve that has no closed form. Well under [`LINEAR`], so that what is computed from
/// the spline still falls within it.
pub const FIT: f64 = 5e-9;

/// The same on freeform surfaces, whose knots make a curve less smooth and so dearer to follow.
pub const FREEFORM_FIT: f64 = 4e-8;

/// The distance in a face's parameters below which two splines cannot be told apart. OpenCASCADE finds that they meet
/// at half of it.
pub const CONFUSED: f64 = 2e-10;

/// The angle, seen from their vertex, below which the same holds. It decides only for curves that also bend alike there.
pub const CONFUSED_ANGLE: f64 = 1e-6;

/// The sine of the angle below which two surfaces count as touching rather than crossing.
pub const GRAZING: f64 = 1e-4;

/// The sine of the angle above which the side that a face leaves another on is beyond doubt, gaps and all.
pub const CLEARLY_CROSSING: f64 = 0.02;

/// How many times the widest tolerance of its inputs an operation may give a result. A gap `g` between faces that are
/// cut at an angle `a` opens to `g / sin a`; more than this means that something was joined that should not be.
pub const MOST_GROWTH: f64 = 100.0;

/// A measured gap is sampled, so the tolerance that covers it is this much wider.
pub const SAMPLING_MARGIN: f64 = 1.25;

/// The rounding error of a short computation near `point`.
#[inline]
pub fn noise(point: Vec3) -> f64 {
    8.0 * f64::EPSILON * (1.0 + point.x.abs() + point.y.abs() + point.z.abs())
}

/// How far from an exact surface something that is meant to lie on it may be.
#[inline]
pub fn fuzz(point: Vec3) -> f64 {
    LINEAR + 4.0 * noise(point)
}

/// The angle, in radians, below which an edit takes two faces to be tangent at their edge. Imported ones are seldom
/// exactly so.
pub const SMOOTH: f64 = 2e-3;

/// How far a spline whose edges have this gap may be from the plane, cylinder or circle that it is reported as.
#[inline]
pub fn recognition(gap: f64) -> f64 {
    gap.clamp(1e-4, 1e-2)
}

/// The widest gap that is closed in faces from a file, as a share of their diagonal.
pub const WIDEST_FOREIGN_GAP: f64 = 1e-3;

/// The distance within which two computed points are taken for one, where no tolerance is at hand.
pub const NEAR: f64 = 1e-6;

/// The sine below which two directions that were given, or computed from what was given, are parallel.
pub const PARALLEL: f64 = 1e-6;

/// The sine above which a division by it costs no more than three digits.
pub const OBLIQUE: f64 = 1e-3;

/// The share, or the angle, by which two ways to one number may differ. A test for equality allows this much.
pub const SLACK: f64 = 1e-9;

/// A share, an angle or a step of a parameter below which there is only the rounding of a few operations.
pub const ROUNDING: f64 = 1e-12;

/// The same for a single operation on numbers near 1.
pub const LAST_BITS: f64 = 1e-14;

/// Stands in for zero in a divisor.
pub const NOT_ZERO: f64 = 1e-300;

/// Holds back a least-squares step where a surface's derivatives are parallel, and changes it nowhere else.
pub const DAMPING: f64 = 1e-12;

/// The least deflection of a mesh whose deflection follows the size of its shape.
pub const FINEST_MESH: f64 = 1e-5;

/// And the greatest.
pub const COARSEST_MESH: f64 = 1e6;

/// The widest gap that healing closes, unless it is told another.
pub const USUAL_GAP: f64 = 1e-3;
