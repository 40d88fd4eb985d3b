//! Integrals over what an outline goes round.
//!
//! Green's theorem turns an integral over a region of the parameter plane into one along its outline, of the integral
//! across it from a base line. Both are Gauss rules on pieces where the geometry is smooth.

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

/// Where to cut a pcurve for an integral along it, and how many Gauss points each piece needs. The inner integral is
/// along the parameter `across`.
fn pieces(surface: &Surface, pcurve: &Pcurve, across: usize) -> (Vec<f64>, usize) {
    match pcurve.curve() {
        Curve::Line { direction, .. } if direction[1 - across] == 0.0 => return (Vec::new(), 0),
        Curve::Line { .. } if surface.is_plane() => return (pcurve.range().to_vec(), 3),
        _ => {}
    }
    let breaks = pcurve.breaks_on(surface);
    let count = if surface.is_analytic() || breaks.len() < 12 { 10 } else { 6 };
    (breaks, count)
}

/// Calls `visit` with points of the surface, their normals scaled by their share of the area, and that share's sign,
/// such that the sum is the integral over what `outline` goes round. Each piece along v gets `count` points.
pub fn integrate(surface: &Surface, outline: &Outline, count: usize, mut visit: impl FnMut(Vec3, Vec3, f64)) {
    let lines = surface.breaks(1, outline.rect.0[1]);
    // A thread's flank has hundreds of pieces along v and one along u. The short way across keeps the work linear.
    let rows = (lines.len() > 32 && outline.wrap.is_zero()).then(|| surface.breaks(0, outline.rect.0[0]));
    if let Some(rows) = rows.filter(|rows| 4 * rows.len() < lines.len()) {
        let along_u = |uv: Vec2, step: Vec2| {
            for pair in rows.windows(2).take_while(|pair| pair[0] < uv.x && step.y != 0.0) {
                for (u, weight) in gauss(pair[0], pair[1].min(uv.x), 12) {
                    let [point, du, dv] = surface.at(Vec2::new(u, uv.y));
                    visit(point, du.cross(dv) * (weight * step.y), step.y.signum());
                }
            }
        };
        return outline.integrate(|pcurve| pieces(surface, pcurve, 0), along_u);
    }
    let along_v = |uv: Vec2, step: Vec2| {
        let mut column = if let Surface::Freeform(freeform) = surface { freeform.column(uv.x) } else { None };
        for pair in lines.windows(2).take_while(|pair| pair[0] < uv.y && step.x != 0.0) {
            for (v, weight) in gauss(pair[0], pair[1].min(uv.y), count) {
                let [point, du, dv] =
                    column.as_mut().map_or_else(|| surface.at(Vec2::new(uv.x, v)), |column| column(v));
                visit(point, du.cross(dv) * (-weight * step.x), -step.x.signum());
            }
        }
    };
    outline.integrate(|pcurve| pieces(surface, pcurve, 1), along_v);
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
                integrate(surface, outline, count, |point, normal, sense| {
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
        let add = |uv: Vec2, step: Vec2| {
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
        outline.integrate(|pcurve| pieces(surface, pcurve, 1), add);
        sums
    }
}

impl std::iter::Sum for Sums {
    fn sum<I: Iterator<Item = Self>>(items: I) -> Self {
        items.fold(Self::NONE, Self::plus)
    }
}
