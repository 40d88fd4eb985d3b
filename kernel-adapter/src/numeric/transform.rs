//! Maps that keep shapes similar: moves, turns, mirrors and uniform scaling.

use super::arguments::{direction, finite, position};
use super::error::{Error, Result};
use super::tolerance::{LAST_BITS, ROUNDING, SLACK};
use super::*;
use truck_base::cgmath64::{Matrix, Matrix3, Rad, SquareMatrix};

/// How far from square and even a file's matrix may be, and still be taken for a rigid motion.
const MOST_SHEAR: f64 = 1e-4;

/// A rigid motion or a mirror, with uniform scaling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    turn: Matrix3,
    scale: f64,
    shift: Vec3,
}

impl Transform {
    /// Leaves everything where it is.
    pub fn identity() -> Self {
        Self::shift(Vec3::zero())
    }

    /// Moves by a vector.
    pub fn translation(by: Vec3) -> Result<Self> {
        Ok(Self::shift(position("the translation", by)?))
    }

    /// Turns by `angle` radians, right-handed, about the axis through `origin`.
    pub fn rotation(origin: Vec3, axis: Vec3, angle: f64) -> Result<Self> {
        let turn = Matrix3::from_axis_angle(direction("the axis", axis)?, Rad(finite("the angle", angle)?));
        Self::about(origin, turn, 1.0)
    }

    /// Scales by a positive factor about `center`.
    pub fn scaling(center: Vec3, factor: f64) -> Result<Self> {
        if finite("the scale", factor)? <= 0.0 {
            return Err(Error::argument(format!("the scale must be above 0, not {factor}")));
        }
        Self::about(center, Matrix3::identity(), factor)
    }

    /// Reflects in the plane through `origin`.
    pub fn mirror(origin: Vec3, normal: Vec3) -> Result<Self> {
        let n = direction("the plane's normal", normal)? * 2f64.sqrt();
        Self::about(origin, Matrix3::identity() - Matrix3::from_cols(n * n.x, n * n.y, n * n.z), 1.0)
    }

    /// From the three rows of an affine matrix, unless it shears or scales unevenly.
    #[doc(hidden)]
    pub fn from_rows(rows: [[f64; 4]; 3]) -> Option<Self> {
        let [x, y, z, shift] = [0, 1, 2, 3].map(|column| Vec3::from(rows.map(|row| row[column])));
        let size = Matrix3::from_cols(x, y, z).determinant().abs().cbrt();
        let scale = if (size - 1.0).abs() < SLACK { 1.0 } else { size };
        let [x, y, z] = [x, y, z].map(|column| column / scale);
        let similar =
            [(x, y), (y, z), (z, x)].iter().all(|(a, b)| a.dot(*b).abs() + (a.dot(*a) - 1.0).abs() < MOST_SHEAR);
        // Files give matrices to a few digits, and frames must be square to all of them.
        let exact = [(x, y), (y, z), (z, x)].iter().all(|(a, b)| a.dot(*b).abs() + (a.dot(*a) - 1.0).abs() < LAST_BITS);
        let square = Frame::with_x(shift, unit(z), x);
        let turn = if exact {
            Matrix3::from_cols(x, y, z)
        } else {
            Matrix3::from_cols(square.x, square.y * square.y.dot(y).signum(), square.z)
        };
        similar.then_some(Self { turn, scale, shift })
    }

    /// The three rows of its affine matrix.
    #[doc(hidden)]
    pub fn rows(&self) -> [[f64; 4]; 3] {
        [0, 1, 2].map(|row| {
            [0, 1, 2, 3].map(|column| if column == 3 { self.shift[row] } else { self.turn[column][row] * self.scale })
        })
    }

    /// The transform that undoes this one.
    pub fn inverse(&self) -> Self {
        let turn = self.turn.invert().unwrap_or(self.turn);
        Self { turn, scale: 1.0 / self.scale, shift: turn * self.shift / -self.scale }
    }

    /// This transform, and then `next`.
    pub fn then(&self, next: &Self) -> Self {
        Self { turn: next.turn * self.turn, scale: next.scale * self.scale, shift: next.point(self.shift) }
    }

    /// Where a point goes.
    pub fn point(&self, point: Vec3) -> Vec3 {
        self.turn * point * self.scale + self.shift
    }

    /// Where a direction goes. Its length is kept.
    pub fn direction(&self, direction: Vec3) -> Vec3 {
        self.turn * direction
    }

    /// The factor by which lengths grow.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    #[doc(hidden)]
    pub fn mirrors(&self) -> bool {
        self.turn.determinant() < 0.0
    }

    /// Whether it only moves and turns.
    #[doc(hidden)]
    pub fn is_rigid(&self) -> bool {
        self.scale == 1.0 && !self.mirrors()
    }

    /// Whether it differs from another by no more than rounding.
    #[doc(hidden)]
    pub fn is_like(&self, other: &Self) -> bool {
        let near = |a: Vec3, b: Vec3, within: f64| a.distance(b) <= within;
        near(self.shift, other.shift, SLACK)
            && (0..3).all(|i| near(self.turn[i] * self.scale, other.turn[i] * other.scale, ROUNDING))
    }

    /// A rigid one without the shear that rounding adds to a long product, and that OpenCASCADE would take for scaling.
    pub(crate) fn squared(&self) -> Self {
        let product = self.turn.transpose() * self.turn;
        let error = (product - Matrix3::identity()) / 2.0;
        let is_square = (0..3).all(|i| error[i].magnitude() < 4.0 * f64::EPSILON);
        Self { turn: if is_square { self.turn } else { self.turn - self.turn * error }, ..*self }
    }

    /// One whose scale is 1 but for rounding, without that.
    pub(crate) fn unscaled(&self) -> Self {
        Self { scale: 1.0, ..*self }
    }

    /// The same, about the origin and with no move.
    pub(crate) fn unshifted(&self) -> Self {
        Self { shift: Vec3::zero(), ..*self }
    }

    /// The axis that a rigid one turns about, and the angle, from 0 to π.
    #[doc(hidden)]
    pub fn axis_and_angle(&self) -> (Vec3, f64) {
        let matrix = nalgebra::Matrix3::from_fn(|row, column| self.turn[column][row]);
        let turn = nalgebra::UnitQuaternion::from_rotation_matrix(&nalgebra::Rotation3::from_matrix_unchecked(matrix));
        (turn.axis().map_or(Vec3::unit_z(), |axis| Vec3::new(axis.x, axis.y, axis.z)), turn.angle())
    }

    /// A turn about a unit vector through a point. Nothing is checked.
    pub(crate) fn turning(origin: Vec3, axis: Vec3, angle: f64) -> Self {
        let turn = Matrix3::from_axis_angle(axis, Rad(angle));
        Self { turn, scale: 1.0, shift: origin - turn * origin }
    }

    pub(crate) fn frame(&self, frame: &Frame) -> Frame {
        frame.mapped(|p| self.point(p), |d| self.direction(d))
    }

    /// The rigid motion that takes one right-handed frame to another.
    #[doc(hidden)]
    pub fn between(from: &Frame, to: &Frame) -> Self {
        let turn = Matrix3::from_cols(to.x, to.y, to.z) * Matrix3::from_cols(from.x, from.y, from.z).transpose();
        Self { turn, scale: 1.0, shift: to.origin - turn * from.origin }
    }

    pub(crate) fn shift(shift: Vec3) -> Self {
        Self { turn: Matrix3::identity(), scale: 1.0, shift }
    }

    fn about(center: Vec3, turn: Matrix3, scale: f64) -> Result<Self> {
        let center = position("the origin", center)?;
        Ok(Self { turn, scale, shift: center - turn * center * scale })
    }
}
