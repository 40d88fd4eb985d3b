//! Integrals over faces.
//!
//! Green's theorem turns an integral over a region of the parameter plane into one along its outline, of the integral
//! along v from a base line. Both are Gauss rules on pieces where the geometry is smooth. Volumes follow from the
//! divergence theorem.

use crate::Facets;
use crate::geometry::{Curve, Form, Outline, Surface, Trace};
use crate::math::quadrature::gauss;
use crate::math::*;
use crate::topology::{Bag, Face, Shape};
use nalgebra::{Matrix3, Vector3};

const ORIGIN: Vec3 = Vec3::new(0.0, 0.0, 0.0);

/// How many Gauss points a smooth piece of `surface` needs along v, for integrands up to cubic in the position.
fn points_along_v(surface: &Surface) -> usize {
    match surface {
        _ if surface.is_ruled() => 3,
        Surface::Freeform(freeform) => match freeform.form() {
            Form::Spline(spline) if spline.knots[1].count() > 12 => spline.knots[1].degree() + 2,
            _ => 12,
        },
        _ => 10,
    }
}

/// Where to cut a trace for an integral along it, and how many Gauss points each piece needs.
fn pieces(surface: &Surface, trace: &Trace) -> (Vec<f64>, usize) {
    match trace.curve() {
        Curve::Line { direction, .. } if direction.x == 0.0 => return (Vec::new(), 0),
        Curve::Line { .. } if surface.is_plane() => return (trace.range().to_vec(), 3),
        _ => {}
    }
    let breaks = trace.breaks_on(surface);
    let count = if surface.is_analytic() || breaks.len() < 12 { 10 } else { 6 };
    (breaks, count)
}

/// Calls `visit` with points of the surface, their normals scaled by their share of the area, and that share's sign,
/// such that the sum is the integral over what `outline` goes round. Each piece along v gets `count` points.
fn integrate(surface: &Surface, outline: &Outline, count: usize, mut visit: impl FnMut(Vec3, Vec3, f64)) {
    let lines = surface.breaks(1, outline.rect.0[1]);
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
    outline.integrate(|trace| pieces(surface, trace), along_v);
}

/// What is cached for each loop. The normal is the surface's own, and moments are about the world's origin.
#[derive(Clone, Copy, Debug)]
pub struct Sums {
    area: f64,
    moment: Vec3,
    normal: Vec3,
    flux: f64,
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
        outline.integrate(|trace| pieces(surface, trace), add);
        sums
    }
}

impl std::iter::Sum for Sums {
    fn sum<I: Iterator<Item = Self>>(items: I) -> Self {
        items.fold(Self::NONE, Self::plus)
    }
}

/// The volume inside a closed shell: negative if its faces point inward.
pub fn enclosed_volume(shell: &Bag<Face>) -> f64 {
    // About a point nearby, so that gaps between faces are not multiplied by the distance from the origin.
    let sums = shell.sums(&outward);
    (sums.flux - shell.hull().center().dot(sums.normal)) / 3.0
}

/// The mean distance between the opposite sides of a closed shell, if it is thin.
pub fn mean_thickness(shell: &Bag<Face>) -> f64 {
    2.0 * enclosed_volume(shell).abs() / shell.sums(&outward).area
}

fn outward(face: &Face) -> Sums {
    let (sums, sense) = (*face.sums(), sign(!face.is_reversed()));
    Sums { normal: sums.normal * sense, flux: sums.flux * sense, ..sums }
}

impl Face {
    /// Its area.
    pub fn area(&self) -> f64 {
        self.sums().area
    }

    /// Its centroid, which need not lie on it.
    pub fn center(&self) -> Vec3 {
        self.sums().moment / self.sums().area
    }
}

/// How the volume of a shape is spread, at unit density.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Inertia {
    /// The centre of mass.
    pub center: Vec3,
    /// The principal moments about the centre, rising.
    pub moments: [f64; 3],
    /// The unit axis of each.
    pub axes: [Vec3; 3],
}

impl Shape {
    /// The sum of the volumes of its solids and its closed meshes.
    pub fn volume(&self) -> f64 {
        map_all(self.faces(), 16, Face::area);
        self.shells_by_solid()
            .flatten()
            .map(enclosed_volume)
            .chain(self.facets().filter_map(Facets::volume))
            .sum::<f64>()
            + 0.0
    }

    /// The sum of its faces' areas.
    pub fn area(&self) -> f64 {
        map_all(self.faces(), 16, Face::area).into_iter().chain(self.facets().map(Facets::area)).sum::<f64>() + 0.0
    }

    /// Its centre of mass and principal moments, if it has a volume.
    pub fn inertia(&self) -> Option<Inertia> {
        let about = self.hull().center();
        let faces: Vec<&Face> = self.shells_by_solid().flatten().flat_map(Bag::iter).collect();
        type Moments = (f64, Vector3<f64>, Matrix3<f64>);
        let add = |a: Moments, b: Moments| (a.0 + b.0, a.1 + b.1, a.2 + b.2);
        // The cone from `about` to a patch; a moment of order k is 1 / (3 + k) of its flux.
        let cone = |point: Vec3, normal: Vec3| {
            let (flux, p) = ((point - about).dot(normal), Vector3::from_fn(|i, _| point[i] - about[i]));
            (flux / 3.0, p * flux / 4.0, p * p.transpose() * flux / 5.0)
        };
        let of_face = |face: &&Face| {
            let mut sums = Moments::default();
            for each in face.loops().iter() {
                integrate(face.surface(), each.outline(), points_along_v(face.surface()), |point, normal, _| {
                    sums = add(sums, cone(point, normal * sign(!face.is_reversed())))
                });
            }
            sums
        };
        // The middles of a triangle's sides integrate a quadratic exactly.
        let triangles = self.facets().filter(|facets| facets.faults().open == 0).flat_map(Facets::corners);
        let of_triangle =
            |[a, b, c]: [Vec3; 3]| [a + b, b + c, c + a].map(|twice| cone(twice / 2.0, (b - a).cross(c - a) / 6.0));
        let sums = map_all(&faces, 16, of_face).into_iter().chain(triangles.flat_map(of_triangle)).reduce(add);
        let (volume, first, second) = sums.filter(|sums| sums.0 > 0.0)?;
        let spread = second - first * first.transpose() / volume;
        let eigen = (Matrix3::identity() * spread.trace() - spread).try_symmetric_eigen(f64::EPSILON, 200)?;
        let mut order = [0, 1, 2];
        order.sort_by(|&a, &b| eigen.eigenvalues[a].total_cmp(&eigen.eigenvalues[b]));
        Some(Inertia {
            center: about + Vec3::new(first.x, first.y, first.z) / volume,
            moments: order.map(|i| eigen.eigenvalues[i]),
            axes: order.map(|i| Vec3::from([0, 1, 2].map(|row| eigen.eigenvectors[(row, i)]))),
        })
    }
}
