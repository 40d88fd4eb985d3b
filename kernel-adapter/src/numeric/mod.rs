//! Vectors, boxes, frames and the numerical tools that the rest of the kernel shares; its tolerances, and its errors.

pub(crate) mod arguments;
mod bounds;
mod cone;
pub(crate) mod error;
mod frame;
pub(crate) mod plane;
pub(crate) mod quadrature;
pub mod roots;
pub mod search;
pub mod sets;
mod threads;
pub mod tolerance;
mod transform;
pub mod triangle;
pub(crate) mod work;

pub use bounds::{Bounds, Rect};
pub(crate) use cone::Cone;
pub use frame::Frame;
pub use plane::Plane;
pub use std::f64::consts::{FRAC_PI_2, PI, TAU};
pub(crate) use threads::map_each;
pub use threads::{both, map_all, once};
pub use transform::Transform;
pub use truck_base::cgmath64::{InnerSpace, MetricSpace, Zero};

/// The square of a shorter length would underflow.
const LEAST_LENGTH: f64 = 1e-150;

/// A point or a vector in space: truck's `Vector3`.
pub type Vec3 = truck_base::cgmath64::Vector3;
/// A point or a vector in a surface's parameter plane.
pub type Vec2 = truck_base::cgmath64::Vector2;
/// A weighted control point: the coordinates times the weight, then the weight.
pub type Vec4 = truck_base::cgmath64::Vector4;
/// An interval of a parameter, rising.
pub type Range = [f64; 2];

/// The value a share `s` of the way through `range`.
#[inline]
pub fn lerp(range: Range, s: f64) -> f64 {
    if s == 1.0 { range[1] } else { range[0] + (range[1] - range[0]) * s }
}

/// The `count + 1` values that cut `range` into equal steps.
#[inline]
pub fn steps(range: Range, count: usize) -> impl DoubleEndedIterator<Item = f64> + Clone {
    (0..=count).map(move |i| lerp(range, i as f64 / count as f64))
}

/// `value` moved by whole periods to lie nearest `target`.
#[inline]
pub fn nearest_turn(value: f64, target: f64, period: f64) -> f64 {
    value + ((target - value) / period).round() * period
}

/// `vector` at unit length, or zero if it has no direction.
#[inline]
pub fn unit(vector: Vec3) -> Vec3 {
    let length = vector.magnitude();
    if length > LEAST_LENGTH { vector / length } else { Vec3::zero() }
}

/// The part of `vector` square to the unit vector `axis`.
#[inline]
pub fn across(vector: Vec3, axis: Vec3) -> Vec3 {
    vector - axis * vector.dot(axis)
}

/// The sine and the cosine. This is quicker than the system's, and the same on every system.
#[inline]
pub fn sin_cos(angle: f64) -> (f64, f64) {
    libm::sincos(angle)
}

/// The angle between two vectors, accurate near 0 and π.
#[inline]
pub fn angle_between(a: Vec3, b: Vec3) -> f64 {
    a.cross(b).magnitude().atan2(a.dot(b))
}

/// The lesser, or `a` if either is not a number. It is one instruction, where `f64::min` takes five.
#[inline]
pub fn lesser(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

/// The greater, or `a` if either is not a number.
#[inline]
pub fn greater(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

/// 1 if `positive`, else -1.
#[inline]
pub fn sign(positive: bool) -> f64 {
    if positive { 1.0 } else { -1.0 }
}

/// The distance from `point` to the straight segment from `a` to `b`.
#[inline]
pub fn distance_to_chord(point: Vec3, a: Vec3, b: Vec3) -> f64 {
    point.distance(nearest_on_chord(point, a, b))
}

/// The point of the straight segment from `a` to `b` that is nearest `point`.
#[inline]
pub fn nearest_on_chord(point: Vec3, a: Vec3, b: Vec3) -> Vec3 {
    let chord = b - a;
    a + chord * ((point - a).dot(chord) / chord.magnitude2().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}

/// Direction `index` of `count` that cover the sphere evenly, none of them along an axis or a diagonal.
#[inline]
pub fn spread_direction(index: usize, count: usize) -> Vec3 {
    let z = 1.0 - (2.0 * index as f64 + 0.937) / count as f64;
    let (sin, cos) = (2.399_963 * index as f64 + 0.471).sin_cos();
    let radius = (1.0 - z * z).sqrt();
    Vec3::new(radius * cos, radius * sin, z)
}
