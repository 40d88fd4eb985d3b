//! The cubic spline through points, parameterised by the lengths of the chords between them.

use crate::geometry::{Knots, Path, Spline};
use crate::numeric::*;

/// The slope at the first of up to four points, of the polynomial through them.
fn end_slope(points: &[(f64, Vec3)]) -> Vec3 {
    let (t, first) = points[0];
    let term = |j: usize| {
        let others = (1..points.len()).filter(|&k| k != j).map(|k| (t - points[k].0) / (points[j].0 - points[k].0));
        (points[j].1 - first) * (others.product::<f64>() / (points[j].0 - t))
    };
    (1..points.len()).map(term).sum()
}

/// It has the directions that are `given` at their points. A `closed` one runs on from the last point to the first.
pub fn through(points: &[Vec3], given: &[Option<Vec3>], closed: bool) -> Option<Path> {
    let chords: Vec<f64> = (0..points.len()).map(|i| points[i].distance(points[(i + 1) % points.len()])).collect();
    let spline = with_slopes(points, &slopes(points, &chords, given, closed), &chords, closed)?;
    let domain = spline.knots.domain();
    Some(Path::new(spline.into(), domain))
}

/// The parameter at each point, and at the end. It grows by `chords[i]` from point `i` to the next.
pub fn stations(chords: &[f64], closed: bool) -> Vec<f64> {
    let ends = chords[..chords.len() - usize::from(!closed)].iter().scan(0.0, |sum, chord| {
        *sum += chord;
        Some(*sum)
    });
    [0.0].into_iter().chain(ends).collect()
}

/// The slopes at which the curvature is continuous, but for those that are `given`.
pub fn slopes(points: &[Vec3], chords: &[f64], given: &[Option<Vec3>], closed: bool) -> Vec<Vec3> {
    let count = points.len();
    let (before, after) = (|i: usize| (i + count - 1) % count, |i: usize| (i + 1) % count);
    let (mut slopes, given) = (vec![Vec3::zero(); count], |i: usize| given.get(i).copied().flatten());
    if !closed {
        let placed: Vec<(f64, Vec3)> = stations(chords, false).into_iter().zip(points.iter().copied()).collect();
        slopes[0] = given(0).unwrap_or(end_slope(&placed[..count.min(4)]));
        slopes[count - 1] =
            given(count - 1).unwrap_or(end_slope(&placed.iter().rev().take(4).copied().collect::<Vec<_>>()));
    }
    // Equal curvature on both sides of each point. The diagonal is twice the rest, so each sweep halves the error.
    for _ in 0..56 {
        for i in if closed { 0..count } else { 1..count - 1 } {
            let (a, b) = (chords[before(i)], chords[i]);
            let pull = ((points[i] - points[before(i)]) * (b / a) + (points[after(i)] - points[i]) * (a / b)) * 3.0;
            slopes[i] = given(i).unwrap_or((pull - slopes[before(i)] * b - slopes[after(i)] * a) / (2.0 * (a + b)));
        }
    }
    slopes
}

/// The cubic spline that has some slopes at some points.
pub fn with_slopes(points: &[Vec3], slopes: &[Vec3], chords: &[f64], closed: bool) -> Option<Spline> {
    let count = points.len();
    let before = |i: usize| (i + count - 1) % count;
    let handles = |i: usize| [points[i] - slopes[i] * chords[before(i)] / 3.0, points[i] + slopes[i] * chords[i] / 3.0];
    let mut controls: Vec<Vec4> = (0..count).flat_map(handles).map(|point| point.extend(1.0)).collect();
    let mut knots: Vec<(f64, usize)> = stations(chords, closed).into_iter().map(|t| (t, 2)).collect();
    if !closed {
        (controls[0], controls[2 * count - 1]) = (points[0].extend(1.0), points[count - 1].extend(1.0));
        (knots[0].1, knots[count - 1].1) = (4, 4);
    }
    Some(Spline::new(Knots::new(3, &knots, closed, controls.len())?, &controls))
}
