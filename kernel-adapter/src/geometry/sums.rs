//! The area and the first moments of what an outline goes round, from which volumes and centroids come.
//!
//! The gate asks for them of every new loop, so the lines and conics of analytic faces have closed forms.

use super::integrals::{Summable, integrate, pieces, points_along_v, total};
use super::{Curve, Outline, Pcurve, Surface};
use crate::numeric::quadrature::gauss;
use crate::numeric::*;

/// An arc of a smaller angle is integrated like any curve: its centre is so far off that the closed form loses digits.
const LEAST_SWEEP: f64 = 0.1;

/// The moments about `apex`, and the area, of the triangle from there to a step with this middle.
fn sliver(apex: Vec2, middle: Vec2, step: Vec2) -> Vec3 {
    ((middle - apex) * (2.0 / 3.0)).extend(1.0) * ((middle - apex).perp_dot(step) / 2.0)
}

fn triangle(apex: Vec2, [from, to]: [Vec2; 2]) -> Vec3 {
    sliver(apex, (from + to) / 2.0, to - from)
}

/// The same for the fan from there to a pcurve.
fn fan(apex: Vec2, pcurve: &Pcurve) -> Vec3 {
    let [from, to] = pcurve.range();
    match pcurve.curve() {
        Curve::Line { .. } => triangle(apex, pcurve.ends()),
        Curve::Circle { frame, radius: a @ b } | Curve::Ellipse { frame, major: a, minor: b }
            if to - from > LEAST_SWEEP =>
        {
            // The segment beyond the chord is the image of a unit circle's, whose moment is 2/3 of the cube of half the chord.
            let ((sin, cos), half_chord) = (sin_cos((from + to) / 2.0), sin_cos((to - from) / 2.0).0);
            let moment =
                frame.flat(a * cos, b * sin) * (frame.x.cross(frame.y).z * a * b * half_chord.powi(3) * 2.0 / 3.0);
            triangle(apex, pcurve.ends())
                + (frame.origin.truncate() - apex).extend(1.0) * pcurve.bulge()
                + moment.truncate().extend(0.0)
        }
        curve => {
            let breaks = curve.breaks([from, to]);
            let points = breaks.windows(2).flat_map(|pair| gauss(pair[0], pair[1], 10));
            points
                .map(|(t, weight)| (pcurve.at(t), weight))
                .map(|((uv, slope), weight)| sliver(apex, uv, slope * weight))
                .sum()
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
        match (surface, surface.frame()) {
            (Surface::Plane(frame), _) => Self::flat(frame, outline),
            (_, Some(frame)) => Self::turned(surface, frame, outline),
            _ => integrate(surface, outline, points_along_v(surface), Self::speck),
        }
    }

    fn flat(frame: &Frame, outline: &Outline) -> Self {
        let apex = outline.start(0);
        let of_side = |(side, (pcurve, forward)): (usize, &(Pcurve, bool))| {
            let bridge = [pcurve.ends()[usize::from(*forward)], outline.next_start(side)];
            fan(apex, pcurve) * sign(*forward) + triangle(apex, bridge)
        };
        let Vec3 { x, y, z: area } = outline.sides.iter().enumerate().map(of_side).sum();
        let (point, normal) = (frame.origin + frame.flat(apex.x, apex.y), frame.x.cross(frame.y) * area);
        Self { area, moment: point * area + frame.flat(x, y), normal, flux: point.dot(normal) }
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
        // Over a step along u, the directions from the axis add up to its chord.
        let mut add = |uv: Vec2, step: f64, chord: f64| {
            if uv.y != column.0 {
                let piece = lines[1..lines.len() - 1].partition_point(|&line| line < uv.y);
                column = (uv.y, up_to[piece].plus(stretch(lines[piece], uv.y.max(lines[0]))));
            }
            let (own, radial) = (column.1, frame.radial(uv.x).0);
            let placed = |vector: Vec3| -(radial * (vector.x * chord) + frame.z * (vector.z * step));
            let (area, normal) = (own.area * -step, placed(own.normal));
            let (moment, flux) = (frame.origin * area + placed(own.moment), frame.origin.dot(normal) - own.flux * step);
            sums = sums.plus(Self { area, moment, normal, flux });
        };
        let cut =
            |pcurve: &Pcurve| if pcurve.is_level() { (pcurve.range().to_vec(), 1) } else { pieces(surface, pcurve) };
        for piece in outline.pieces(cut) {
            let chord = |step: f64| if piece.level().is_some() { 2.0 * sin_cos(step / 2.0).0 } else { step };
            piece.points().for_each(|(uv, step)| add(uv, step.x, chord(step.x)));
        }
        sums
    }
}

impl std::iter::Sum for Sums {
    fn sum<I: Iterator<Item = Self>>(items: I) -> Self {
        total(items)
    }
}
