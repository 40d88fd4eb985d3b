//! Triangles, which may have shrunk to a segment or a point.

use super::*;

/// The squared sine below which a line counts as lying in a triangle's plane.
const EDGE_ON: f64 = 1e-20;

pub type Triangle = [Vec3; 3];

#[inline]
pub fn sides([a, b, c]: Triangle) -> [[Vec3; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// At right angles to it, and as long as its area.
#[inline]
pub fn normal([a, b, c]: Triangle) -> Vec3 {
    (b - a).cross(c - a) / 2.0
}

/// Its point that is nearest `point`.
pub fn nearest(triangle: Triangle, point: Vec3) -> Vec3 {
    let (normal, sides) = (normal(triangle), sides(triangle));
    if sides.iter().all(|[from, to]| (to - from).cross(point - from).dot(normal) > 0.0) {
        return point - normal * ((point - triangle[0]).dot(normal) / normal.magnitude2());
    }
    let nearer = |a: Vec3, b: Vec3| if b.distance2(point) < a.distance2(point) { b } else { a };
    sides.into_iter().map(|[from, to]| nearest_on_chord(point, from, to)).fold(triangle[0], nearer)
}

/// The multiple of `direction` that leads from `origin` into it. A line through a side meets both of its triangles.
pub fn pierced(triangle: Triangle, origin: Vec3, direction: Vec3) -> Option<f64> {
    let turns = sides(triangle).map(|[from, to]| (from - origin).cross(to - origin).dot(direction));
    let (normal, through) = (normal(triangle), turns.iter().all(|&t| t >= 0.0) || turns.iter().all(|&t| t <= 0.0));
    let rate = direction.dot(normal);
    (through && rate * rate > EDGE_ON * direction.magnitude2() * normal.magnitude2())
        .then(|| (triangle[0] - origin).dot(normal) / rate)
}

/// The nearest points of two segments.
#[inline]
pub fn closest_chords([a, b]: [Vec3; 2], [c, d]: [Vec3; 2]) -> [Vec3; 2] {
    let square = (b - a).cross(d - c);
    let share = (c - a).cross(d - c).dot(square) / square.magnitude2().max(f64::MIN_POSITIVE);
    let on_second = nearest_on_chord(a + (b - a) * share.clamp(0.0, 1.0), c, d);
    [nearest_on_chord(on_second, a, b), on_second]
}

/// The nearest points of two triangles.
pub fn closest(first: Triangle, second: Triangle) -> [Vec3; 2] {
    let crossing = |of: Triangle, through: Triangle| {
        sides(of).into_iter().find_map(|[from, to]| {
            pierced(through, from, to - from).filter(|t| (0.0..=1.0).contains(t)).map(|t| [from + (to - from) * t; 2])
        })
    };
    crossing(first, second).or_else(|| crossing(second, first)).unwrap_or_else(|| {
        let corners = first.map(|p| [p, nearest(second, p)]).into_iter().chain(second.map(|p| [nearest(first, p), p]));
        let chords = sides(first).into_iter().flat_map(|a| sides(second).map(|b| closest_chords(a, b)));
        let nearer = |a: [Vec3; 2], b: [Vec3; 2]| if b[0].distance2(b[1]) < a[0].distance2(a[1]) { b } else { a };
        corners.chain(chords).fold([first[0], second[0]], nearer)
    })
}
