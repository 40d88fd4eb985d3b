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
use super::{Curve, Form, Outline, Pcurve, Surface};
use crate::numeric::quadrature::gauss;
use crate::numeric::*;

const ORIGIN: Vec3 = Vec3::new(0.0, 0.0, 0.0);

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

/// Takes a point of a surface, its normal scaled by its share of the area, and that share's sign.
type Speck<'a> = &'a mut dyn FnMut(Vec3, Vec3, f64);

/// Visits the specks of a Gauss rule over a range of v, at each of some values of u with their weights.
fn block(surface: &Surface, [us, widths]: [&[f64]; 2], [from, to]: Range, count: usize, visit: Speck) {
    if let (Surface::Plane(frame), &[u]) = (surface, us) {
        for (v, height) in gauss(from, to, count) {
            let share = widths[0] * height;
            visit(frame.origin + frame.flat(u, v), frame.x.cross(frame.y) * share, share.signum());
        }
    } else if from != to {
        let (vs, heights): (Lines, Lines) = gauss(from, to, count).unzip();
        surface.lattice(us, &vs, &mut |i, j, [point, du, dv]| {
            let share = widths[i] * heights[j];
            visit(point, du.cross(dv) * share, share.signum());
        });
    }
}

/// Visits specks whose sum is the integral over what `outline` goes round. Each row gets `count` points along v.
pub fn integrate(surface: &Surface, outline: &Outline, count: usize, visit: Speck) {
    let lines = surface.breaks(1, outline.rect.0[1]);
    // Where the outline passes the top of a row: that row, the u, and how the winding number changes there.
    let (mut passes, mut present) = (Vec::<(usize, f64, i32)>::new(), 0);
    let mut move_to = |row: usize, u: f64| {
        passes.extend((row.min(present)..row.max(present)).map(|top| (top, u, if row < present { 1 } else { -1 })));
        present = row;
    };
    outline.integrate(
        |pcurve| pieces(surface, pcurve),
        |piece| {
            let row = match &lines[1..lines.len() - 1] {
                [] => 0,
                inner => {
                    let v = piece.middle().y;
                    let row = inner.partition_point(|&line| line < v);
                    move_to(row, piece.start().x);
                    row
                }
            };
            match piece.level() {
                Some(v) => {
                    let (us, widths): (Lines, Lines) = piece.points().map(|(uv, step)| (uv.x, -step.x)).unzip();
                    block(surface, [&us, &widths], [lines[row], v], count, visit);
                }
                None => (piece.points().filter(|point| point.1.x != 0.0))
                    .for_each(|(uv, step)| block(surface, [&[uv.x], &[-step.x]], [lines[row], uv.y], count, visit)),
            }
        },
    );
    move_to(0, (outline.start(0) + outline.wrap).x);
    passes.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let mut winding = 0;
    for pair in passes.windows(2) {
        let [(row, from, change), (_, to, _)] = [pair[0], pair[1]];
        winding += change;
        if winding != 0 && from < to {
            let breaks = surface.breaks(0, [from, to]);
            let rule = breaks.windows(2).flat_map(|ends| gauss(ends[0], ends[1], points_between(surface, &breaks)));
            let (us, widths): (Lines, Lines) = rule.map(|(u, width)| (u, width * f64::from(winding))).unzip();
            block(surface, [&us, &widths], [lines[row], lines[row + 1]], count, visit);
        }
    }
}

/// What is cached for each loop. The normal is the surface's own, and moments are about the world's origin.
#[derive(Clone, Copy, Debug)]
pub struct Sums {
    pub area: f64,
    pub moment: Vec3,
    pub normal: Vec3,
    pub flux: f64,
}

impl Sums {
    const NONE: Self = Self { area: 0.0, moment: ORIGIN, normal: ORIGIN, flux: 0.0 };

    /// Those of a speck of surface, whose normal is as long as its area.
    fn speck(point: Vec3, normal: Vec3, sense: f64) -> Self {
        let area = normal.magnitude() * sense;
        Self { area, moment: point * area, normal, flux: point.dot(normal) }
    }

    fn plus(self, other: Self) -> Self {
        let (area, moment) = (self.area + other.area, self.moment + other.moment);
        Self { area, moment, normal: self.normal + other.normal, flux: self.flux + other.flux }
    }

    pub fn inside(surface: &Surface, outline: &Outline) -> Self {
        let mut sums = Self::NONE;
        match surface.frame().filter(|_| !surface.is_plane()) {
            Some(frame) => sums = Self::turned(surface, frame, outline),
            // On a plane they are linear in v.
            None => {
                let count = if surface.is_plane() { 1 } else { points_along_v(surface) };
                integrate(surface, outline, count, &mut |point, normal, sense| {
                    sums = sums.plus(Self::speck(point, normal, sense))
                })
            }
        }
        sums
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
        let mut up_to = vec![Self::NONE];
        lines[..lines.len() - 1]
            .windows(2)
            .for_each(|pair| up_to.push(up_to[up_to.len() - 1].plus(stretch(pair[0], pair[1]))));
        let (mut sums, mut column) = (Self::NONE, (lines[0], Self::NONE));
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
        outline.integrate(|pcurve| pieces(surface, pcurve), |piece| piece.points().for_each(&mut add));
        sums
    }
}

impl std::iter::Sum for Sums {
    fn sum<I: Iterator<Item = Self>>(items: I) -> Self {
        items.fold(Self::NONE, Self::plus)
    }
}
