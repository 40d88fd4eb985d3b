//! Triangles that stand for no exact faces: an imported mesh, or one on its way to a file.

use crate::numeric::*;
use hashbrown::HashTable;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::sync::OnceLock;

/// Triangles that share their corners.
#[derive(Clone, Debug, Default)]
pub struct Facets {
    pub points: Vec<Vec3>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    bounds: OnceLock<Bounds>,
    faults: OnceLock<Faults>,
}

/// Counts of the sides that keep a mesh from being a solid's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Faults {
    /// Those that are not used as often one way as the other.
    pub open: usize,
    /// Those of more than two triangles.
    pub branching: usize,
}

impl Facets {
    /// Every index must be that of a point.
    pub fn new(points: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        Self { points, triangles, ..Self::default() }
    }

    /// Triangles with their equal corners made one. Those that are left with fewer than three go.
    pub fn welded(triangles: impl Iterator<Item = [Vec3; 3]>) -> Self {
        // A number that was single precision ends in zeros, which this hash would keep.
        let key = |point: Vec3| [point.x, point.y, point.z].map(|c| (c + 0.0).to_bits().rotate_right(29));
        let hash = |point: Vec3| FxBuildHasher.hash_one(key(point));
        // The table holds only the points' numbers, to stay in the cache. A closed mesh has half as many points as triangles.
        let expected = triangles.size_hint().0;
        let (mut points, mut numbers) =
            (Vec::with_capacity(expected / 2 + 2), HashTable::with_capacity(expected / 2 + 2));
        let mut number = |point: Vec3| {
            let is_same = |&known: &u32| key(points[known as usize]) == key(point);
            let entry = numbers.entry(hash(point), is_same, |&known| hash(points[known as usize]));
            *entry
                .or_insert_with(|| {
                    points.push(point);
                    points.len() as u32 - 1
                })
                .get()
        };
        let mut whole = Vec::with_capacity(expected);
        whole.extend(triangles.filter(|[a, b, c]| a != b && b != c && c != a).map(|corners| corners.map(&mut number)));
        Self::new(points, whole)
    }

    pub fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|corner| self.points[corner as usize]))
    }

    pub fn bounds(&self) -> Bounds {
        *self.bounds.get_or_init(|| Bounds::of(self.points.iter().copied()))
    }

    pub fn area(&self) -> f64 {
        self.corners().map(|[a, b, c]| (b - a).cross(c - a).magnitude() / 2.0).sum()
    }

    pub fn faults(&self) -> Faults {
        *once(&self.faults, || {
            let key = |a: u32, b: u32| (u64::from(a.min(b)) << 33) | (u64::from(a.max(b)) << 1) | u64::from(a < b);
            let mut sides: Vec<u64> =
                self.triangles.iter().flat_map(|&[a, b, c]| [key(a, b), key(b, c), key(c, a)]).collect();
            sides.par_sort_unstable();
            sides.chunk_by(|a, b| a >> 1 == b >> 1).fold(Faults::default(), |faults, uses| Faults {
                open: faults.open + usize::from(2 * uses.iter().filter(|&side| side & 1 == 1).count() != uses.len()),
                branching: faults.branching + usize::from(uses.len() > 2),
            })
        })
    }

    /// The sides that are `wanted`, given the unit normals of their triangles; and all that have not just two.
    pub fn sides(&self, wanted: impl Fn([Vec3; 2]) -> bool) -> Vec<([Vec3; 2], [Vec3; 2])> {
        let normals: Vec<Vec3> = self.corners().map(|corners| unit(triangle::normal(corners))).collect();
        let of_triangle = |(i, &[a, b, c]): (usize, &[u32; 3])| {
            [(a, b), (b, c), (c, a)].map(|(a, b)| ([a.min(b), a.max(b)], i as u32))
        };
        let mut sides: Vec<([u32; 2], u32)> = self.triangles.iter().enumerate().flat_map(of_triangle).collect();
        sides.par_sort_unstable();
        let side = |uses: &[([u32; 2], u32)]| {
            let normals = [0, uses.len() - 1].map(|at| normals[uses[at].1 as usize]);
            (uses.len() != 2 || wanted(normals)).then(|| (uses[0].0.map(|end| self.points[end as usize]), normals))
        };
        sides.chunk_by(|a, b| a.0 == b.0).filter_map(side).collect()
    }

    /// What it holds, if it is closed: negative if it is inside out.
    pub fn volume(&self) -> Option<f64> {
        let about = self.bounds().center();
        let cone = |corners: [Vec3; 3]| (corners[0] - about).dot((corners[1] - about).cross(corners[2] - about)) / 6.0;
        (self.faults().open == 0).then(|| self.corners().map(cone).sum())
    }

    pub fn turned_over(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        self
    }

    pub fn transformed(&self, by: &Transform) -> Self {
        let moved = Self::new(self.points.iter().map(|&point| by.point(point)).collect(), self.triangles.clone());
        if by.mirrors() { moved.turned_over() } else { moved }
    }
}
