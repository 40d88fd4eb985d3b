//! Finds the planes, cylinders, cones, spheres and tori of a mesh.
//!
//! `grain` measures how noisy and how coarse the mesh is. `guess` fits each kind to a small patch, `grow` spreads the fit
//! over all that lies on it, and `evidence` says whether the result is a face or only a facet of one. `regions` takes the
//! faces, the most exact first, and `tidy` settles their borders.

mod evidence;
mod grain;
mod grow;
mod guess;
mod primitive;
mod regions;
mod tidy;

pub use grain::Grain;
pub use grow::Region;
pub use guess::circle;
pub use primitive::{Kind, Primitive, Step};
pub use regions::Segmentation;

use crate::numbers::{least_by, most, rms, sort_by_number, thinned};
use crate::skin::Skin;
use kernel_adapter::numeric::*;

/// A fit is made to no more points than this.
const MOST_POINTS: usize = 2000;
/// A simpler kind is taken unless another misses by less than this share of what it does.
const WORTH_MORE: f64 = 0.8;

/// A primitive, and how well some triangles' vertices lie on it.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    pub primitive: Primitive,
    pub rms: f64,
    pub most: f64,
    /// The share of them that are within twice the rms.
    pub inliers: f64,
}

impl Fit {
    pub fn measured(skin: &Skin, triangles: &[u32], primitive: Primitive) -> Self {
        let misses = Vec::from_iter(skin.points_of(triangles).into_iter().map(|point| primitive.height(point).abs()));
        let rms = rms(misses.iter().copied());
        let inliers =
            misses.iter().filter(|&&miss| miss <= f64::max(2.0 * rms, 1e-4)).count() as f64 / misses.len() as f64;
        Self { primitive, rms, most: most(misses), inliers }
    }

    /// The kind that suits some triangles best, however well that is. Their middles count too: the rims of a cylinder also
    /// lie on a sphere.
    pub fn of(skin: &Skin, triangles: &[u32]) -> Option<Self> {
        let (few, points) = (thinned(triangles, 500), thinned(&skin.points_of(triangles), MOST_POINTS));
        let facets =
            Vec::from_iter(few.iter().map(|&triangle| guess::Facet::of(skin, triangle, skin.normal(triangle))));
        let miss = |fit: &Primitive| {
            fit.rms(&points) + 0.5 * rms(few.iter().map(|&triangle| fit.height(skin.middle(triangle))))
        };
        let mut best = None::<Primitive>;
        for kind in Kind::ALL.into_iter().filter(|kind| points.len() > kind.freedoms() || *kind == Kind::Plane) {
            let found = least_by(guess::fitted(kind, &facets, &points, skin.size()), miss);
            best = found
                .filter(|new| {
                    best.is_none_or(|old| miss(new) + tolerance::LINEAR * skin.size() < WORTH_MORE * miss(&old))
                })
                .or(best);
        }
        best.map(|best| Self::measured(skin, triangles, best.facing(skin, triangles)))
    }
}

impl Skin {
    /// How far a triangle is from a primitive, at its corners, the middles of its sides and its own.
    pub fn gap(&self, triangle: u32, primitive: &Primitive) -> f64 {
        let [a, b, c] = self.corners(triangle);
        most(
            [a, b, c, (a + b) / 2.0, (b + c) / 2.0, (c + a) / 2.0, (a + b + c) / 3.0]
                .map(|point| primitive.height(point).abs()),
        )
    }

    /// Its primitives with the triangles that are within a tolerance of each, the largest first. One may have several regions.
    pub fn primitives(&self, tolerance: f64) -> Vec<(Fit, Vec<u32>)> {
        let Segmentation { mut regions, grain, .. } = Segmentation::new(self, Some(tolerance));
        sort_by_number(&mut regions, |region| -self.area_of(&region.triangles));
        let mut found = Vec::<Region>::new();
        for region in regions {
            let points = thinned(&self.points_of(&region.triangles), 20);
            let holds = |old: &&mut Region| {
                old.primitive.kind == region.primitive.kind
                    && old.primitive.worst(&points) <= 2.0 * old.reach.max(region.reach)
            };
            match found.iter_mut().find(holds) {
                Some(old) => old.triangles.extend(region.triangles),
                None => found.push(region),
            }
        }
        let measured = |mut region: Region| {
            let primitive = region.primitive.refined(&region.inliers(self, grain)).facing(self, &region.triangles);
            region.triangles.retain(|&triangle| primitive.worst(&self.corners(triangle)) <= tolerance);
            (!region.triangles.is_empty())
                .then(|| (Fit::measured(self, &region.triangles, primitive), region.triangles))
        };
        let mut found = Vec::from_iter(found.into_iter().filter_map(measured));
        sort_by_number(&mut found, |each| -self.area_of(&each.1));
        found
    }
}
