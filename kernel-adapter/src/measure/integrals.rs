//! Areas, volumes and moments, from the integrals over each face. Volumes follow from the divergence theorem.

use crate::geometry::integrals::{Summable, integrate, points_along_v};
use crate::geometry::sums::Sums;
use crate::numeric::*;
use crate::topology::{BoxTree, Face, Facets, Shape, originals};
use nalgebra::{Matrix3, Vector3};

/// The volume inside a closed shell: negative if its faces point inward.
pub fn enclosed_volume(shell: &BoxTree<Face>) -> f64 {
    // About a point nearby, so that gaps between faces are not multiplied by the distance from the origin.
    let sums = shell.sums(&outward);
    (sums.flux - shell.bounding_box().center().dot(sums.normal)) / 3.0
}

/// The mean distance between the opposite sides of a closed shell, if it is thin.
pub fn mean_thickness(shell: &BoxTree<Face>) -> f64 {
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

/// How mass is spread. That of one shape is at unit density.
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

impl Inertia {
    /// That of some shapes together, each with its density, if they have any mass.
    pub fn of(bodies: &[(Shape, f64)]) -> Option<Self> {
        let all = Vec::from_iter(
            bodies.iter().flat_map(|(shape, density)| shape.instances().iter().map(move |each| (each, *density))),
        );
        let (distinct, positions) = originals(all.iter().map(|each| each.0));
        let known = Vec::from_iter(distinct.iter().map(|original| original.moments()));
        let about = Bounds::around(bodies.iter().map(|body| body.0.rough_box())).center();
        let placed = |(&(instance, density), at): (&(&Shape, f64), usize)| {
            let ((volume, first, second), by) = (known[at], instance.original().1);
            let turn = Matrix3::from_fn(|row, column| by.rows()[row][column]);
            let (first, away) = (turn * first, by.point(distinct[at].bounding_box().center()) - about);
            let away = Vector3::new(away.x, away.y, away.z);
            let crossed = first * away.transpose() + away * (first + away * volume).transpose();
            (
                volume * density,
                (first + away * volume) * density,
                (turn * second * turn.transpose() + crossed) * density,
            )
        };
        let (mass, first, second) =
            all.iter().zip(positions).map(placed).reduce(Moments::plus).filter(|sums| sums.0 > 0.0)?;
        let spread = second - first * first.transpose() / mass;
        let eigen = (Matrix3::identity() * spread.trace() - spread).try_symmetric_eigen(f64::EPSILON, 200)?;
        let mut order = [0, 1, 2];
        order.sort_by(|&a, &b| eigen.eigenvalues[a].total_cmp(&eigen.eigenvalues[b]));
        Some(Self {
            center: about + Vec3::new(first.x, first.y, first.z) / mass,
            moments: order.map(|i| eigen.eigenvalues[i]),
            axes: order.map(|i| Vec3::from([0, 1, 2].map(|row| eigen.eigenvectors[(row, i)]))),
        })
    }
}

/// The integrals of 1, of a point, and of its products with itself.
type Moments = (f64, Vector3<f64>, Matrix3<f64>);

impl Summable for Moments {
    fn nothing() -> Self {
        Self::default()
    }

    fn plus(self, other: Self) -> Self {
        (self.0 + other.0, self.1 + other.1, self.2 + other.2)
    }
}

impl Shape {
    /// The sum over its instances of a measure, which is taken once for each original.
    fn total(&self, measure: impl Fn(&Self) -> f64 + Sync) -> f64 {
        let (distinct, positions) = originals(self.instances());
        let measures = map_all(&distinct, |original| measure(original));
        positions.into_iter().map(|at| measures[at]).sum::<f64>() + 0.0
    }

    /// The sum of the volumes of its solids and its closed meshes.
    pub fn volume(&self) -> f64 {
        self.total(|shape| {
            map_all(shape.faces(), Face::area);
            shape
                .shells_by_solid()
                .flatten()
                .map(enclosed_volume)
                .chain(shape.facets().filter_map(Facets::volume))
                .sum()
        })
    }

    /// The sum of its faces' areas.
    pub fn area(&self) -> f64 {
        self.total(|shape| map_all(shape.faces(), Face::area).into_iter().chain(shape.facets().map(Facets::area)).sum())
    }

    /// Its centre of mass and principal moments, if it has a volume.
    pub fn inertia(&self) -> Option<Inertia> {
        Inertia::of(&[(self.clone(), 1.0)])
    }

    /// About the middle of its box.
    fn moments(&self) -> Moments {
        let about = self.bounding_box().center();
        let faces: Vec<&Face> = self.shells_by_solid().flatten().flat_map(BoxTree::iter).collect();
        // The cone from `about` to a patch; a moment of order k is 1 / (3 + k) of its flux.
        let cone = |point: Vec3, normal: Vec3| {
            let (flux, p) = ((point - about).dot(normal), Vector3::from_fn(|i, _| point[i] - about[i]));
            (flux / 3.0, p * flux / 4.0, p * p.transpose() * flux / 5.0)
        };
        let of_face = |face: &&Face| {
            let (surface, sense) = (face.surface(), sign(!face.is_reversed()));
            let speck = |point: Vec3, normal: Vec3, _: f64| cone(point, normal * sense);
            let loops =
                face.loops().iter().map(|each| integrate(surface, each.outline(), points_along_v(surface), speck));
            loops.fold(Moments::nothing(), Moments::plus)
        };
        // The middles of a triangle's sides integrate a quadratic exactly.
        let triangles = self.facets().filter(|facets| facets.faults().open == 0).flat_map(Facets::corners);
        let of_triangle =
            |[a, b, c]: [Vec3; 3]| [a + b, b + c, c + a].map(|twice| cone(twice / 2.0, (b - a).cross(c - a) / 6.0));
        map_all(&faces, of_face)
            .into_iter()
            .chain(triangles.flat_map(of_triangle))
            .fold(Moments::nothing(), Moments::plus)
    }
}
