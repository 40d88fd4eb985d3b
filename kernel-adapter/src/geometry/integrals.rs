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

use super::lattice::Lines;
use super::outline::Piece;
use super::{Curve, Form, Outline, Pcurve, Surface};
use crate::numeric::quadrature::gauss;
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
fn pieces(surface: &Surface, pcurve: &Pcurve) -> (Vec<f64>, usize) {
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

fn total<S: Summable>(terms: impl IntoIterator<Item = S>) -> S {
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

/// The sum of a Gauss rule over a range of v, at each of some values of u with their weights.
fn block<S: Summable>(
    surface: &Surface,
    [us, widths]: [&[f64]; 2],
    [from, to]: Range,
    count: usize,
    integrand: &impl Integrand<S>,
) -> S {
    let mut sum = S::nothing();
    if from != to {
        let (vs, heights): (Lines, Lines) = gauss(from, to, count).unzip();
        let heights = &heights[..];
        surface.lattice(us, &vs, &mut |i, j, [point, du, dv]| {
            let share = widths[i] * heights[j];
            sum = sum.plus(integrand(point, du.cross(dv) * share, share.signum()));
        });
    }
    sum
}

/// The integral over what `outline` goes round. Each row gets `count` points along v.
pub fn integrate<S: Summable>(surface: &Surface, outline: &Outline, count: usize, integrand: impl Integrand<S>) -> S {
    let lines = surface.breaks(1, outline.rect.0[1]);
    let under = |row: usize, (uv, step): (Vec2, Vec2)| match surface {
        _ if step.x == 0.0 => S::nothing(),
        // The commonest case by far, and too small for a lattice.
        Surface::Plane(frame) => total(gauss(lines[row], uv.y, count).map(|(v, height)| {
            let share = -step.x * height;
            integrand(frame.origin + frame.flat(uv.x, v), frame.x.cross(frame.y) * share, share.signum())
        })),
        _ => block(surface, [&[uv.x], &[-step.x]], [lines[row], uv.y], count, &integrand),
    };
    let of_strip = |&(row, ref strip): &(usize, Strip)| match *strip {
        Strip::Under(piece) => match piece.level().filter(|_| !surface.is_plane()) {
            Some(v) => {
                let (us, widths): (Lines, Lines) = piece.points().map(|(uv, step)| (uv.x, -step.x)).unzip();
                block(surface, [&us, &widths], [lines[row], v], count, &integrand)
            }
            None => total(piece.points().map(|point| under(row, point))),
        },
        Strip::Whole([from, to], points, times) => {
            let (us, widths): (Lines, Lines) =
                gauss(from, to, points).map(|(u, width)| (u, width * f64::from(times))).unzip();
            block(surface, [&us, &widths], [lines[row], lines[row + 1]], count, &integrand)
        }
    };
    let strips = strips(surface, outline, &lines);
    if surface.is_plane() { total(strips.iter().map(of_strip)) } else { total(map_all(&strips, of_strip)) }
}

/// What is cached for each loop. The normal is the surface's own, and moments are about the world's origin.
#[derive(Clone, Copy, Debug)]
pub struct Sums {
    pub area: f64,
    pub moment: Vec3,
    pub normal: Vec3,
    pub flux: f64,
}

impl Summable for Sums {
    fn nothing() -> Self {
        Self { area: 0.0, moment: Vec3::zero(), normal: Vec3::zero(), flux: 0.0 }
    }

    fn plus(self, other: Self) -> Self {
        let (area, moment) = (self.area + other.area, self.moment + other.moment);
        Self { area, moment, normal: self.normal + other.normal, flux: self.flux + other.flux }
    }
}

impl Sums {
    /// Those of a speck of surface, whose normal is as long as its area.
    fn speck(point: Vec3, normal: Vec3, sense: f64) -> Self {
        let area = normal.magnitude() * sense;
        Self { area, moment: point * area, normal, flux: point.dot(normal) }
    }

    pub fn inside(surface: &Surface, outline: &Outline) -> Self {
        match surface.frame().filter(|_| !surface.is_plane()) {
            Some(frame) => Self::turned(surface, frame, outline),
            // On a plane they are linear in v.
            None => {
                integrate(surface, outline, if surface.is_plane() { 1 } else { points_along_v(surface) }, Self::speck)
            }
        }
    }

    /// On a surface of revolution the integral along v is the same at every u, but for a turn about the axis.
    fn turned(surface: &Surface, frame: &Frame, outline: &Outline) -> Self {
        let (count, lines, hand) = (points_along_v(surface), surface.breaks(1, outline.rect.0[1]), frame.hand());
        let stretch = |from: f64, to: f64| {
            let speck = |(v, weight): (f64, f64)| {
                let [out, up, d_out, d_up] = surface.profile(v);
                Self::speck(Vec3::new(out, 0.0, up), Vec3::new(d_up, 0.0, -d_out) * (out * weight * hand), 1.0)
            };
            gauss(from, to, count).map(speck).sum::<Self>()
        };
        let mut up_to = vec![Self::nothing()];
        lines[..lines.len() - 1]
            .windows(2)
            .for_each(|pair| up_to.push(up_to[up_to.len() - 1].plus(stretch(pair[0], pair[1]))));
        let (mut sums, mut column) = (Self::nothing(), (lines[0], Self::nothing()));
        let mut add = |(uv, step): (Vec2, Vec2)| {
            if uv.y != column.0 {
                let piece = lines[1..lines.len() - 1].partition_point(|&line| line < uv.y);
                column = (uv.y, up_to[piece].plus(stretch(lines[piece], uv.y.max(lines[0]))));
            }
            let (own, radial) = (column.1, frame.radial(uv.x).0);
            let placed = |vector: Vec3| (radial * vector.x + frame.z * vector.z) * -step.x;
            let (area, normal) = (own.area * -step.x, placed(own.normal));
            let (moment, flux) =
                (frame.origin * area + placed(own.moment), frame.origin.dot(normal) - own.flux * step.x);
            sums = sums.plus(Self { area, moment, normal, flux });
        };
        outline
            .pieces(|pcurve| pieces(surface, pcurve))
            .into_iter()
            .for_each(|piece| piece.points().for_each(&mut add));
        sums
    }
}

impl std::iter::Sum for Sums {
    fn sum<I: Iterator<Item = Self>>(items: I) -> Self {
        total(items)
    }
}
