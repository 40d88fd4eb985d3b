//! Copies of a shape in a row or a ring.

use crate::numeric::arguments::{direction, finite};
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::*;
use crate::topology::Shape;

impl Shape {
    /// `count` copies, not fused; copy `i` is moved by `i * spacing` along `along`.
    pub fn linear_pattern(&self, along: Vec3, spacing: f64, count: usize) -> Result<Self> {
        let step = direction("the direction", along)? * finite("the spacing", spacing)?;
        self.pattern(count, |i| Transform::translation(step * i))
    }

    /// `count` copies, not fused; copy `i` is turned by `i * angle / count` about the axis.
    pub fn circular_pattern(&self, origin: Vec3, axis: Vec3, count: usize, angle: f64) -> Result<Self> {
        self.pattern(count, |i| Transform::rotation(origin, axis, angle * i / count as f64))
    }

    fn pattern(&self, count: usize, place: impl Fn(f64) -> Result<Transform>) -> Result<Self> {
        if count == 0 {
            return Err(Error::argument("the count must be at least 1"));
        } else if count.saturating_mul(self.part_count()) > 100 * Self::MOST_SOLIDS {
            return Err(Error::new(ErrorKind::Limit, format!("{count} copies are more than a shape can hold")));
        }
        Self::compound(&(0..count).map(|i| self.transformed(&place(i as f64)?)).collect::<Result<Vec<_>>>()?)
    }
}
