//! Spreads a primitive from a seed over all the free triangles that lie on it, fitting it again as it goes.

use super::guess::{self, Facet};
use super::{Grain, Kind, MOST_POINTS, Primitive};
use crate::numbers::{Sorted, least_by, most, thinned};
use crate::skin::{NONE, Skin};
use kernel_adapter::numeric::*;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The greatest fold inside a curved face, in radians. It is just under that of a prism with ten sides.
pub const WIDEST_FOLD: f64 = 0.62;
/// The most that a triangle's normal may differ from its surface's, near a corner of it.
const WIDEST_TILT: f64 = 0.5;
/// Noisy normals are averaged until they are good to about this angle.
const STEADY: f64 = 0.04;

/// Triangles that lie on a primitive.
#[derive(Clone, Debug)]
pub struct Region {
    pub primitive: Primitive,
    pub triangles: Vec<u32>,
    /// How far its vertices were allowed to be from it, and the rms of how far they are.
    pub reach: f64,
    pub rms: f64,
}

/// How two triangles meet in a side.
pub struct Bend {
    pub length: f64,
    pub fold: f64,
    /// The height of each over that side.
    pub widths: [f64; 2],
}

impl Bend {
    /// How far they would be from a round surface that they are facets of.
    pub fn sagitta(&self) -> f64 {
        self.widths[0].min(self.widths[1]) * self.fold / 8.0
    }
}

pub struct Grower<'a> {
    pub skin: &'a Skin,
    pub grain: Grain,
    /// How far a facet may be from its surface.
    pub tolerance: f64,
    /// For each triangle, its region.
    pub owners: Vec<u32>,
    normals: Vec<Vec3>,
    /// By how much the noise may have turned each of those.
    doubts: Vec<f64>,
}

impl<'a> Grower<'a> {
    pub fn new(skin: &'a Skin, grain: Grain, tolerance: f64) -> Self {
        let mut normals = Vec::from_iter(skin.all().map(|triangle| skin.normal(triangle)));
        let doubts =
            Vec::from_iter(skin.all().map(|triangle| grain.noise / skin.height(triangle).max(tolerance::NOT_ZERO)));
        let passes = (Sorted::from_iter(thinned(&doubts, 1000)).quantile(0.5) / STEADY).min(12.0) as usize;
        for _ in 0..passes {
            let mut sums = vec![Vec3::zero(); skin.points.len()];
            for (triangle, normal) in skin.all().zip(&normals) {
                skin.vertices(triangle)
                    .into_iter()
                    .for_each(|vertex| sums[vertex as usize] += normal * skin.area(triangle));
            }
            normals = skin
                .triangles
                .iter()
                .map(|own| unit(own.iter().map(|&vertex| unit(sums[vertex as usize])).sum()))
                .collect();
        }
        let doubts = doubts.into_iter().map(|doubt| (4.0 * doubt / (1 + 4 * passes) as f64).min(PI)).collect();
        Self { skin, grain, tolerance, owners: vec![NONE; normals.len()], normals, doubts }
    }

    pub fn is_free(&self, triangle: u32) -> bool {
        self.owners[triangle as usize] == NONE
    }

    pub fn free(&self) -> Vec<u32> {
        self.skin.all().filter(|&triangle| self.is_free(triangle)).collect()
    }

    pub fn is_smooth(&self, a: u32, b: u32) -> bool {
        let [a, b] = [a as usize, b as usize];
        self.normals[a].dot(self.normals[b]) >= (WIDEST_FOLD + self.doubts[a] + self.doubts[b]).min(PI).cos()
    }

    /// At a side that has a triangle across it.
    pub fn bend(&self, triangle: u32, k: usize) -> Bend {
        let (pair, [from, to]) =
            ([triangle, self.skin.links(triangle)[k]], self.skin.side(triangle, k).map(|end| self.skin.point(end)));
        let (length, [a, b]) = (from.distance(to), pair.map(|each| self.normals[each as usize]));
        Bend { length, fold: angle_between(a, b), widths: pair.map(|each| 2.0 * self.skin.area(each) / length) }
    }

    pub fn facets(&self, triangles: &[u32]) -> Vec<Facet> {
        thinned(triangles, 300)
            .into_iter()
            .map(|each| Facet::of(self.skin, each, self.normals[each as usize]))
            .collect()
    }

    /// Free triangles round a seed, until they have some number of vertices. Those most like the seed come first, as they
    /// are the likeliest to be of its face.
    pub fn patch(&self, seed: u32, count: usize) -> Vec<u32> {
        let (mut patch, mut vertices, mut seen) = (Vec::new(), FxHashSet::default(), FxHashSet::from_iter([seed]));
        let mut waiting = BinaryHeap::from([Reverse((0, seed))]);
        while let Some(Reverse((cost, at))) = waiting.pop().filter(|_| vertices.len() < count) {
            patch.push(at);
            vertices.extend(self.skin.vertices(at));
            for other in self
                .skin
                .neighbours(at)
                .filter(|&other| self.is_free(other) && self.is_smooth(at, other) && seen.insert(other))
            {
                let unlike = if self.grain.is_dense {
                    0.0
                } else {
                    (self.skin.area(other) / self.skin.area(at)).ln().abs().min(20.0)
                };
                waiting.push(Reverse((cost + 100 + (300.0 * unlike) as u32, other)));
            }
        }
        patch
    }

    pub fn lies_on(&self, triangle: u32, primitive: &Primitive, sense: f64, reach: f64) -> bool {
        let (corners, normal) = (self.skin.corners(triangle), self.normals[triangle as usize] * sense);
        let (middle, least) =
            (self.skin.middle(triangle), (WIDEST_TILT + self.doubts[triangle as usize]).min(PI).cos());
        primitive.worst(&corners) <= reach
            && match primitive.kind {
                Kind::Plane => primitive.frame.z.dot(normal) >= least,
                // Just inside the corner, where the tip of a cone has a normal too.
                _ => {
                    corners.iter().all(|corner| primitive.normal(corner + (middle - corner) * 0.1).dot(normal) >= least)
                        && self.skin.gap(triangle, primitive) <= self.tolerance
                }
            }
    }

    /// Of the triangles that are `open`.
    pub fn grow(
        &self,
        mut primitive: Primitive,
        patch: &[u32],
        reach: f64,
        is_open: impl Fn(u32) -> bool,
    ) -> Option<Region> {
        let (mut triangles, mut points) = (Vec::new(), Vec::new());
        for _ in 0..40 {
            let sense = primitive.sense(self.skin, patch);
            let fits = |triangle: u32| is_open(triangle) && self.lies_on(triangle, &primitive, sense, reach);
            let Some(&first) = patch.iter().find(|&&triangle| fits(triangle)) else { break };
            let (mut wider, mut seen, mut next) = (vec![first], FxHashSet::from_iter([first]), 0);
            while let Some(&at) = wider.get(next) {
                let is_joined = |other: &u32| primitive.kind == Kind::Plane || self.is_smooth(at, *other);
                wider.extend(
                    self.skin.neighbours(at).filter(is_joined).filter(|&other| seen.insert(other) && fits(other)),
                );
                next += 1;
            }
            if wider.len() <= triangles.len() + triangles.len() / 2000 {
                break;
            }
            (points, triangles) =
                (thinned(&self.skin.points_of(&thinned(&wider, 4 * MOST_POINTS)), MOST_POINTS), wider);
            if points.len() > primitive.kind.freedoms() {
                primitive = Some(primitive.refined(&points)).filter(|fit| fit.is_proper(self.skin.size()))?;
            }
        }
        (!triangles.is_empty()).then(|| Region { rms: primitive.rms(&points), primitive, triangles, reach })
    }

    /// The plane regions that some free triangles fall into. Each starts from its widest triangle, whose plane is surest.
    pub fn flats(&self, triangles: &[u32], reach: f64) -> Vec<Region> {
        let (mut seeds, mut left, mut flats) =
            (triangles.to_vec(), FxHashSet::from_iter(triangles.iter().copied()), Vec::new());
        crate::numbers::sort_by_number(&mut seeds, |&seed| self.doubts[seed as usize]);
        for seed in seeds {
            if left.contains(&seed) && !self.normals[seed as usize].is_zero() {
                let frame = Frame::new(self.skin.middle(seed), self.normals[seed as usize]);
                let flat = self.grow(
                    Primitive { kind: Kind::Plane, frame, radius: 0.0, second: 0.0 },
                    &[seed],
                    reach,
                    |each| left.contains(&each),
                );
                flat.iter().flat_map(|flat| &flat.triangles).for_each(|each| _ = left.remove(each));
                flats.extend(flat);
            }
        }
        flats
    }

    /// The region of one kind that a patch grows into, if the patch lies on one.
    pub fn sprout(&self, kind: Kind, patch: &[u32], reach: f64) -> Option<Region> {
        let (points, facets) = (thinned(&self.skin.points_of(patch), 200), self.facets(patch));
        let fits = guess::fitted(kind, &facets, &points, self.skin.size()).filter(|fit| fit.worst(&points) <= reach);
        least_by(fits.filter_map(|fit| self.grow(fit, patch, reach, |each| self.is_free(each))), |region| {
            -(region.triangles.len() as f64)
        })
    }

    /// The same triangles on the simplest kind that fits them about as well.
    pub fn simplest(&self, region: Region) -> Region {
        let (points, facets) =
            (thinned(&self.skin.sure_points(&region.triangles, self.grain), 500), self.facets(&region.triangles));
        let (miss, gap) = (region.primitive.rms(&points), self.gap(&region));
        let is_as_good = |other: &Region| {
            other.rms <= 1.25 * miss + self.grain.rounding && self.gap(other) <= 1.2 * gap + region.reach
        };
        let is_simpler = |kind: &Kind| *kind < region.primitive.kind;
        let others = Kind::ALL
            .into_iter()
            .filter(is_simpler)
            .flat_map(|kind| guess::fitted(kind, &facets, &points, self.skin.size()));
        let found = others
            .map(|primitive| Region { primitive, rms: primitive.rms(&points), ..region.clone() })
            .find(is_as_good);
        found.unwrap_or(region)
    }

    /// How far its triangles are from its primitive, at most.
    pub fn gap(&self, region: &Region) -> f64 {
        most(thinned(&region.triangles, 5000).into_iter().map(|triangle| self.skin.gap(triangle, &region.primitive)))
    }
}
