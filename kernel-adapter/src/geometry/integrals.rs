//! Integrals over what an outline goes round.
//!
//! Green's theorem turns an integral over a region of the parameter plane into one along its outline, of the integral
//! across it from a base line. Both are Gauss rules on pieces where the geometry is smooth.
//!
//! The surface's breaks cut the plane into rows, and each point of the outline reaches down only to the bottom of its own
//! row. What that leaves out of a row is whole in v: it lies under the stretches of the row's top that are in the region.
//!
//! ```text
//!     ────────────────────────
//!           ╭───────╮             ┆ from points of the outline
//!     ────┬─┴┆┆┆┆┆┆┆┴──┬──────
//!        ╱│▒▒▒▒▒▒▒▒▒▒▒▒│╲         ▒ a lattice
//!     ──┴┆┴────────────┴┆┴────
//! ```

use super::outline::Piece;
use super::{Curve, Form, Outline, Pcurve, Surface};
use crate::numeric::quadrature::{MOST_POINTS, gauss};
use crate::numeric::*;

/// How many Gauss points a smooth piece of `surface` needs along v, for integrands up to cubic in the position.
pub fn points_along_v(surface: &Surface) -> usize {
    match surface {
        _ if surface.is_ruled() => 3,
        Surface::Freeform(freeform) => match freeform.form() {
            Form::Spline(spline) if spline.knots[1].count() > 12 => spline.knots[1].degree() + 2,
            _ => 12,
        },
        _ => 10,
    }
}

/// How many Gauss points each of the pieces between some breaks needs.
fn points_between(surface: &Surface, breaks: &[f64]) -> usize {
    if surface.is_analytic() || breaks.len() < 12 { 10 } else { 6 }
}

/// Where to cut a pcurve for an integral along it, and how many Gauss points each piece needs.
pub(super) fn pieces(surface: &Surface, pcurve: &Pcurve) -> (Vec<f64>, usize) {
    match pcurve.curve() {
        Curve::Line { direction, .. } if direction.x == 0.0 => return (Vec::new(), 0),
        Curve::Line { .. } if surface.is_plane() => return (pcurve.range().to_vec(), 3),
        _ => {}
    }
    let breaks = pcurve.breaks_on(surface);
    let count = points_between(surface, &breaks);
    (breaks, count)
}

/// What is summed: a function of a point of a surface, its normal scaled by its share of the area, and that share's sign.
pub trait Integrand<S>: Fn(Vec3, Vec3, f64) -> S + Sync {}
impl<S, F: Fn(Vec3, Vec3, f64) -> S + Sync> Integrand<S> for F {}

/// What an integral can be.
pub trait Summable: Copy + Send {
    fn nothing() -> Self;
    fn plus(self, other: Self) -> Self;
}

pub(super) fn total<S: Summable>(terms: impl IntoIterator<Item = S>) -> S {
    terms.into_iter().fold(S::nothing(), S::plus)
}

/// A part of the integral, in one row.
enum Strip<'a> {
    /// From a piece of the outline down to the bottom of the row.
    Under(Piece<'a>),
    /// The whole height of the row over a range of u, with so many Gauss points, and so many times.
    Whole(Range, usize, i32),
}

/// The strips of an outline, each with its row between `lines`.
fn strips<'a>(surface: &Surface, outline: &'a Outline, lines: &[f64]) -> Vec<(usize, Strip<'a>)> {
    // Where the outline passes the top of a row: that row, the u, and how the winding number changes there.
    let (mut passes, mut present) = (Vec::<(usize, f64, i32)>::new(), 0);
    let mut move_to = |row: usize, u: f64| {
        passes.extend((row.min(present)..row.max(present)).map(|top| (top, u, if row < present { 1 } else { -1 })));
        present = row;
    };
    let (inner, mut strips) = (&lines[1..lines.len() - 1], Vec::new());
    for piece in outline.pieces(|pcurve| pieces(surface, pcurve)) {
        let mut row = 0;
        if !inner.is_empty() {
            let v = piece.middle().y;
            row = inner.partition_point(|&line| line < v);
            move_to(row, piece.start().x);
        }
        strips.push((row, Strip::Under(piece)));
    }
    move_to(0, (outline.start(0) + outline.wrap).x);
    passes.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let mut winding = 0;
    for pair in passes.windows(2) {
        let [(row, from, change), (_, to, _)] = [pair[0], pair[1]];
        winding += change;
        if winding != 0 && from < to {
            let breaks = surface.breaks(0, [from, to]);
            let count = points_between(surface, &breaks);
            strips.extend(breaks.windows(2).map(|ends| (row, Strip::Whole([ends[0], ends[1]], count, winding))));
        }
    }
    strips
}

/// Values of one parameter, with their weights.
#[derive(Default)]
struct Rule {
    places: [f64; MOST_POINTS],
    weights: [f64; MOST_POINTS],
    count: usize,
}

impl Rule {
    #[inline]
    fn of(points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let mut rule = Self::default();
        for (place, weight) in points {
            (rule.places[rule.count], rule.weights[rule.count]) = (place, weight);
            rule.count += 1;
        }
        rule
    }
}

/// The sum of a Gauss rule over a range of v, at each u of another rule.
fn block<S: Summable>(
    surface: &Surface,
    us: &Rule,
    [from, to]: Range,
    count: usize,
    integrand: &impl Integrand<S>,
) -> S {
    let mut sum = S::nothing();
    if from != to {
        let vs = Rule::of(gauss(from, to, count));
        surface.lattice(&us.places[..us.count], &vs.places[..vs.count], &mut |i, j, [point, du, dv]| {
            let share = us.weights[i] * vs.weights[j];
            sum = sum.plus(integrand(point, du.cross(dv) * share, share.signum()));
        });
    }
    sum
}

/// The integral over what `outline` goes round. Each row gets `count` points along v.
pub fn integrate<S: Summable>(surface: &Surface, outline: &Outline, count: usize, integrand: impl Integrand<S>) -> S {
    let lines = surface.breaks(1, outline.rect.0[1]);
    let of_strip = |&(row, ref strip): &(usize, Strip)| {
        let up_to = |us: Rule, v: f64| block(surface, &us, [lines[row], v], count, &integrand);
        match *strip {
            Strip::Under(piece) => {
                let points = piece.points().filter(|(_, step)| step.x != 0.0);
                match piece.level() {
                    Some(v) => up_to(Rule::of(points.map(|(uv, step)| (uv.x, -step.x))), v),
                    None => total(points.map(|(uv, step)| up_to(Rule::of([(uv.x, -step.x)]), uv.y))),
                }
            }
            Strip::Whole([from, to], points, times) => {
                up_to(Rule::of(gauss(from, to, points).map(|(u, width)| (u, width * f64::from(times)))), lines[row + 1])
            }
        }
    };
    total(map_all(&strips(surface, outline, &lines), of_strip))
}
