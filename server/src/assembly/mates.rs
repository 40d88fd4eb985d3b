//! What mates go by, and what they leave free, in a caller's terms.

use crate::failure::{Result, excerpt, fail};
use crate::figures::{SAME_PLACE, to_decimals};
use kernel_adapter::numeric::{InnerSpace, across};
use kernel_adapter::{Datum, Freedom, Vec3};

/// The one datum that some stand for, as the pieces of a split face do. `name` is what picked them.
pub fn sole(all: &[Datum], name: &str) -> Result<Datum> {
    let Some(first) = all.first() else { fail!("nothing is named {}", excerpt(name)) };
    let is_same = |other: &Datum| {
        let ((a, u), (b, v)) = (first.parts(), other.parts());
        let apart = match (first, other) {
            (Datum::Plane(_, normal), Datum::Plane(..)) => (b - a).dot(*normal).abs(),
            (Datum::Axis(_, along), Datum::Axis(..)) => across(b - a, *along).magnitude(),
            _ => (b - a).magnitude(),
        };
        let is_along = |(u, v): (Vec3, Vec3)| {
            u.cross(v).magnitude() < SAME_PLACE && (u.dot(v) > 0.0 || matches!(first, Datum::Axis(..)))
        };
        std::mem::discriminant(first) == std::mem::discriminant(other)
            && apart < SAME_PLACE
            && u.zip(v).is_none_or(is_along)
    };
    if !all.iter().all(is_same) {
        fail!(
            "{} stands for {} faces or edges that are not in one plane or on one axis: pick one",
            excerpt(name),
            all.len()
        );
    }
    Ok(*first)
}

/// Such as "free to slide along (1, 0, 0), and to turn about (0, 0, 1)".
pub fn in_words(freedom: &Freedom) -> String {
    let vector = |way: &Vec3| format!("({})", [way.x, way.y, way.z].map(|c| to_decimals(c, 4).to_string()).join(", "));
    let ways = [("slide along", &freedom.slides), ("turn about", &freedom.turns)]
        .into_iter()
        .filter(|ways| !ways.1.is_empty());
    let ways = Vec::from_iter(
        ways.map(|(verb, ways)| format!("to {verb} {}", Vec::from_iter(ways.iter().map(vector)).join(" and "))),
    );
    if ways.is_empty() { "fixed".into() } else { format!("free {}", ways.join(", and ")) }
}
