//! Exploded views.

use crate::Error;
use kernel_adapter::{Bounds, Shape, Transform};

const MOST_FACTOR: f64 = 100.0;

/// Shapes in which each instance has moved away from the middle of them all, by `factor` times as far as it was from there.
pub fn exploded(shapes: &[Shape], factor: f64) -> Result<Vec<Shape>, Error> {
    if !(0.0..=MOST_FACTOR).contains(&factor) {
        return Err(Error::options(format!("explode must be from 0 to {MOST_FACTOR}, not {factor}")));
    }
    let middle = Bounds::of_shapes(shapes).center();
    let moved = |instance: &Shape| {
        instance.transformed(&Transform::translation((instance.rough_box().center() - middle) * factor)?)
    };
    let whole = |shape: &Shape| Shape::compound(&shape.instances().iter().map(moved).collect::<Result<Vec<_>, _>>()?);
    Ok(shapes.iter().map(whole).collect::<Result<_, _>>()?)
}
