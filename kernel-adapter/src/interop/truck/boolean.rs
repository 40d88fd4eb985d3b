//! truck-shapeops' two functions, on this kernel's boolean.
//!
//! truck has no subtraction. Its users turn a solid inside out with `Solid::not`, which makes it all of space but that solid,
//! and intersect with that. So an operand here is a shape, and whether its outside is meant.

use crate::numeric::error::{ErrorKind, Result};
use crate::topology::Shape;
use truck_modeling::Solid;

struct Space {
    /// None for nothing.
    shape: Option<Shape>,
    is_outside: bool,
}

impl Space {
    fn of(solid: &Solid) -> Result<Self> {
        let (shape, is_outside) = if solid.boundaries().is_empty() {
            (None, false)
        } else {
            Shape::either_way(solid).map(|(shape, is_outside)| (Some(shape), is_outside))?
        };
        Ok(Self { shape, is_outside })
    }

    fn not(self) -> Self {
        Self { is_outside: !self.is_outside, ..self }
    }

    fn and(self, other: Self) -> Result<Self> {
        let made = match ((self.shape, self.is_outside), (other.shape, other.is_outside)) {
            ((None, true), (shape, is_outside)) | ((shape, is_outside), (None, true)) => {
                return Ok(Self { shape, is_outside });
            }
            ((None, false), _) | (_, (None, false)) => return Ok(Self { shape: None, is_outside: false }),
            ((Some(a), false), (Some(b), false)) => a.intersect(&b),
            ((Some(kept), false), (Some(cut), true)) | ((Some(cut), true), (Some(kept), false)) => kept.subtract(&cut),
            ((Some(a), true), (Some(b), true)) => a.union(&b),
        };
        let shape =
            made.map(Some).or_else(|error| if error.kind == ErrorKind::Empty { Ok(None) } else { Err(error) })?;
        Ok(Self { shape, is_outside: self.is_outside && other.is_outside })
    }

    /// None for all of space, which has no boundary to tell it from nothing.
    fn solid(self) -> Option<Solid> {
        let Some(shape) = self.shape else { return (!self.is_outside).then(|| Solid::new_unchecked(Vec::new())) };
        let mut solid =
            Solid::new_unchecked(shape.to_truck().ok()?.into_iter().flat_map(Solid::into_boundaries).collect());
        if self.is_outside {
            solid.not();
        }
        Some(solid)
    }
}

/// What is in both solids, as `truck_shapeops::and` gives it. Their faces may be flush or tangent.
///
/// One that `Solid::not` has turned inside out is subtracted. The result is exact, so the tolerance is not needed. It is `None`
/// if a solid is invalid or the kernel refuses; [`Shape::from_truck`] and [`Shape::intersect`] say why.
pub fn and(solid0: &Solid, solid1: &Solid, _tol: f64) -> Option<Solid> {
    Space::of(solid0).ok()?.and(Space::of(solid1).ok()?).ok()?.solid()
}

/// What is in either solid, as `truck_shapeops::or` gives it. All else is as for [`and`].
pub fn or(solid0: &Solid, solid1: &Solid, _tol: f64) -> Option<Solid> {
    Space::of(solid0).ok()?.not().and(Space::of(solid1).ok()?.not()).ok()?.not().solid()
}
