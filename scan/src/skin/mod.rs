//! A body's surface as numbered triangles, and the searches that all else is built on.

mod coarse;
mod nearest;
mod slice;
mod tree;
mod winding;

pub use nearest::Foot;
pub use slice::Contour;

use crate::numbers::{eigen, scatter};
use crate::{Error, Result};
use kernel_adapter::numeric::triangle::{self, Triangle};
use kernel_adapter::numeric::*;
use kernel_adapter::{Facets, Mesh, MeshQuality, Shape};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::OnceLock;
use tree::Tree;

/// In place of a triangle or a region.
pub const NONE: u32 = u32::MAX;

/// The exact faces that triangles stand for.
struct Faces {
    shape: Shape,
    /// For each of the first triangles. The others are imported ones.
    of_triangle: Vec<u32>,
    /// How far a triangle may be from its face.
    slack: f64,
}

pub struct Skin {
    /// No two are equal, unless the surface only touches itself there.
    pub points: Vec<Vec3>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    pub bounds: Bounds,
    faces: Option<Faces>,
    /// These are each worked out on one thread. One that waited for others might be given a job that asks for the same.
    tree: OnceLock<Tree>,
    links: OnceLock<Vec<[u32; 3]>>,
    moments: OnceLock<Moments>,
}

/// A point of a skin.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub point: Vec3,
    pub normal: Vec3,
    pub triangle: u32,
}

/// How the area of some triangles lies in space.
#[derive(Clone, Copy)]
pub struct Moments {
    pub area: f64,
    /// At the centroid, with x along the greatest spread and z along the least.
    pub frame: Frame,
    /// The variance along each of those axes.
    pub variances: [f64; 3],
}

impl Moments {
    pub fn axes(&self) -> [Vec3; 3] {
        [self.frame.x, self.frame.y, self.frame.z]
    }

    /// Whether the two axes that are square to one spread alike within a share, so that they might be turned about it.
    pub fn is_round_about(&self, axis: usize, share: f64) -> bool {
        let [a, b] = [1, 2].map(|k| self.variances[(axis + k) % 3]);
        (a - b).abs() <= share * a.max(b)
    }
}

impl Skin {
    /// Of triangles as they are. It refuses those that have no area.
    pub fn new(points: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        let bounds = Bounds::of(points.iter().copied());
        let (tree, links, moments) = Default::default();
        let skin = Self { points, triangles, bounds, faces: None, tree, links, moments };
        let least = (tolerance::SLACK * bounds.diagonal()).powi(2);
        match skin.all().any(|triangle| skin.area(triangle) > least) {
            true => Ok(skin),
            false => Err(Error::new("it has no surface: no face or triangle of it has an area")),
        }
    }

    /// A shape's imported triangles as they are, and a mesh of its faces. Distances are to the faces themselves.
    pub fn of(shape: &Shape, quality: MeshQuality) -> Result<Self> {
        if let ([only], []) = (&Vec::from_iter(shape.facets())[..], shape.faces()) {
            return Self::new(only.points.clone(), only.triangles.clone());
        }
        let mesh = shape.mesh(quality)?;
        let (mut points, mut numbers) = (Vec::new(), FxHashMap::default());
        let mut number = |point: Vec3| {
            *numbers.entry(Into::<[f64; 3]>::into(point).map(|x| (x + 0.0).to_bits())).or_insert_with(|| {
                points.push(point);
                points.len() as u32 - 1
            })
        };
        let (mut triangles, mut of_triangle) = (Vec::new(), Vec::new());
        for (face, range) in mesh.faces.iter().cloned().chain([mesh.loose()]).enumerate() {
            let welded = mesh.triangles[range].iter().map(|each| each.map(|k| number(mesh.points[k as usize])));
            triangles.extend(welded.filter(|[a, b, c]| a != b && b != c && c != a));
            if face < mesh.faces.len() {
                of_triangle.resize(triangles.len(), face as u32);
            }
        }
        let gap = shape.edges().iter().map(|edge| edge.reach()).fold(0.0, f64::max);
        let faces = Faces { shape: shape.clone(), of_triangle, slack: 2.0 * quality.deflection + gap };
        Ok(Self { faces: Some(faces), ..Self::new(points, triangles)? })
    }

    /// The same, with distances to the triangles.
    pub fn faceted(self) -> Self {
        Self { faces: None, ..self }
    }

    pub fn all(&self) -> std::ops::Range<u32> {
        0..self.triangles.len() as u32
    }

    pub fn size(&self) -> f64 {
        self.bounds.diagonal()
    }

    #[inline]
    pub fn point(&self, vertex: u32) -> Vec3 {
        self.points[vertex as usize]
    }

    #[inline]
    pub fn vertices(&self, triangle: u32) -> [u32; 3] {
        self.triangles[triangle as usize]
    }

    /// Side `k` of a triangle runs from its vertex `k` to the next.
    pub fn side(&self, triangle: u32, k: usize) -> [u32; 2] {
        [k, (k + 1) % 3].map(|k| self.vertices(triangle)[k])
    }

    #[inline]
    pub fn corners(&self, triangle: u32) -> Triangle {
        let [a, b, c] = self.vertices(triangle);
        [self.point(a), self.point(b), self.point(c)]
    }

    #[inline]
    pub fn middle(&self, triangle: u32) -> Vec3 {
        let [a, b, c] = self.corners(triangle);
        (a + b + c) / 3.0
    }

    #[inline]
    pub fn area(&self, triangle: u32) -> f64 {
        triangle::normal(self.corners(triangle)).magnitude()
    }

    pub fn area_of(&self, triangles: &[u32]) -> f64 {
        triangles.iter().map(|&triangle| self.area(triangle)).sum()
    }

    /// Its least width.
    pub fn height(&self, triangle: u32) -> f64 {
        let sides = triangle::sides(self.corners(triangle)).map(|[from, to]| from.distance2(to));
        2.0 * self.area(triangle) / sides.into_iter().fold(tolerance::NOT_ZERO, f64::max).sqrt()
    }

    #[inline]
    pub fn normal(&self, triangle: u32) -> Vec3 {
        unit(triangle::normal(self.corners(triangle)))
    }

    /// The vertices of some triangles, each once.
    pub fn vertices_of(&self, triangles: &[u32]) -> Vec<u32> {
        let mut all = Vec::from_iter(triangles.iter().flat_map(|&triangle| self.vertices(triangle)));
        all.sort_unstable();
        all.dedup();
        all
    }

    pub fn points_of(&self, triangles: &[u32]) -> Vec<Vec3> {
        self.vertices_of(triangles).into_iter().map(|vertex| self.point(vertex)).collect()
    }

    /// Every side, as its two vertices with the lower first, its triangle and its number there. Equal ones are together.
    pub fn sorted_sides(&self) -> Vec<([u32; 2], u32, u8)> {
        let side = |triangle: u32, k: usize| {
            let [from, to] = self.side(triangle, k);
            ([from.min(to), from.max(to)], triangle, k as u8)
        };
        let mut sides = Vec::from_iter(self.all().flat_map(|triangle| [0, 1, 2].map(|k| side(triangle, k))));
        sides.sort_unstable();
        sides
    }

    /// The triangle across each side, where there is just one.
    pub fn links(&self, triangle: u32) -> [u32; 3] {
        self.links.get_or_init(|| {
            let mut links = vec![[NONE; 3]; self.triangles.len()];
            for round in self.sorted_sides().chunk_by(|a, b| a.0 == b.0) {
                if let &[(_, a, i), (_, b, j)] = round {
                    (links[a as usize][i as usize], links[b as usize][j as usize]) = (b, a);
                }
            }
            links
        })[triangle as usize]
    }

    pub fn neighbours(&self, triangle: u32) -> impl Iterator<Item = u32> + use<> {
        self.links(triangle).into_iter().filter(|&other| other != NONE)
    }

    /// The connected groups of some triangles, across the sides at which two are `joined`.
    pub fn groups(&self, triangles: &[u32], joined: impl Fn(u32, u32) -> bool) -> Vec<Vec<u32>> {
        let (mut left, mut groups) = (rustc_hash::FxHashSet::from_iter(triangles.iter().copied()), Vec::new());
        for first in triangles {
            let (mut group, mut next) = (Vec::from_iter(left.take(first)), 0);
            while let Some(&at) = group.get(next) {
                group.extend(
                    self.neighbours(at)
                        .filter(|other| left.contains(other) && joined(at, *other))
                        .collect::<Vec<_>>()
                        .into_iter()
                        .filter(|other| left.remove(other)),
                );
                next += 1;
            }
            groups.extend((!group.is_empty()).then_some(group));
        }
        groups
    }

    /// Makes it ready to be searched, beside some other work.
    pub fn prepare_during<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        rayon::join(work, || self.tree()).0
    }

    fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| Tree::new(self))
    }

    pub fn moments_of(&self, triangles: impl Iterator<Item = u32>) -> Moments {
        // The middles of a triangle's sides integrate any quadratic over it exactly.
        let origin = self.bounds.center();
        let rows = triangles.flat_map(|triangle| {
            let weight = self.area(triangle) / 3.0;
            triangle::sides(self.corners(triangle)).map(|[a, b]| (((a + b) / 2.0 - origin).extend(1.0).into(), weight))
        });
        let sums = scatter::<4>(rows);
        let (area, mean) = (sums[(3, 3)], sums.fixed_view::<3, 1>(0, 3) / sums[(3, 3)]);
        let [least, middle, most] = eigen(sums.fixed_view::<3, 3>(0, 0) / area - mean * mean.transpose());
        let frame = Frame::with_x(origin + Vec3::new(mean.x, mean.y, mean.z), least.1.into(), most.1.into());
        Moments { area, frame, variances: [most.0, middle.0, least.0] }
    }

    pub fn moments(&self) -> Moments {
        *self.moments.get_or_init(|| self.moments_of(self.all()))
    }

    /// Points that are spread evenly by area, in the order of their triangles.
    pub fn scatter(&self, count: usize) -> Vec<Sample> {
        let areas: Vec<f64> = self.all().into_par_iter().map(|triangle| self.area(triangle)).collect();
        let (share, mut covered, mut places) =
            (areas.iter().sum::<f64>() / count as f64, 0.0, Vec::with_capacity(count));
        for (triangle, area) in self.all().zip(areas) {
            covered += area;
            while places.len() < count && (places.len() as f64 + 0.5) * share < covered {
                let [s, t] = [0.754_877_666, 0.569_840_291].map(|step| (0.31 + places.len() as f64 * step).fract());
                let ([s, t], [a, b, c]) =
                    (if s + t > 1.0 { [1.0 - s, 1.0 - t] } else { [s, t] }, self.corners(triangle));
                places.push((triangle, a + (b - a) * s + (c - a) * t));
            }
        }
        map_all(&places, |&(triangle, point)| self.sample(triangle, point))
    }

    /// Some of its triangles, with points of their own.
    pub fn part(&self, triangles: &[u32]) -> Result<Self> {
        let facets = Facets::welded(triangles.iter().map(|&triangle| self.corners(triangle)));
        Self::new(facets.points, facets.triangles)
    }

    /// As a picture takes it. Its triangles keep their order.
    pub fn mesh(&self) -> Result<Mesh> {
        let facets = Facets::new(self.points.clone(), self.triangles.clone());
        Ok(Shape::foreign(vec![kernel_adapter::topology::Part::Mesh(facets.into())])
            .mesh(MeshQuality::new(self.size(), 1.0))?)
    }

    /// The same surface, with no side longer than `longest`. Neighbours need no longer share their corners.
    pub fn subdivided(mut self, longest: f64) -> Self {
        let (mut triangles, mut sources) = (Vec::new(), Vec::new());
        for source in self.all() {
            let mut waiting = vec![self.vertices(source)];
            while let Some(mut each) = waiting.pop() {
                let length = |k: usize| self.point(each[k]).distance(self.point(each[(k + 1) % 3]));
                let k = (0..3).max_by(|&a, &b| length(a).total_cmp(&length(b))).unwrap_or(0);
                if length(k) > longest {
                    each.rotate_left(k);
                    let ([a, b, c], new) = (each, self.points.len() as u32);
                    self.points.push((self.point(a) + self.point(b)) / 2.0);
                    waiting.extend([[a, new, c], [new, b, c]]);
                } else {
                    triangles.push(each);
                    sources.push(source as usize);
                }
            }
        }
        let faces = self.faces.map(|faces| Faces {
            of_triangle: sources.iter().map_while(|&source| faces.of_triangle.get(source).copied()).collect(),
            ..faces
        });
        let (tree, links) = Default::default();
        Self { triangles, faces, tree, links, ..self }
    }
}
