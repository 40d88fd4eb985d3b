//! How exact a mesh's vertices are, and how far its facets are from the surface that they stand for.

use super::grow::Grower;
use super::{Kind, MOST_POINTS, guess};
use crate::numbers::{Sorted, most, thinned};
use crate::skin::{NONE, Skin};
use kernel_adapter::numeric::*;
use rustc_hash::FxHashSet;

/// The noise is measured on this many patches, of each of these numbers of vertices.
const PATCHES: usize = 200;
const PATCH_SIZES: [usize; 2] = [20, 50];

#[derive(Clone, Copy, Debug)]
pub struct Grain {
    /// The standard deviation of a vertex from the surface.
    pub noise: f64,
    /// What the precision of its file alone would make of that.
    pub rounding: f64,
    /// The sagitta of its coarser facets.
    pub coarseness: f64,
    /// Whether its triangles are laid without regard to its faces, as in a scan. CAD programs put none inside a plane.
    pub is_dense: bool,
}

/// The value of the last decimal place, if the coordinates were written with few. Round sizes alone have no more than two.
fn last_place(skin: &Skin, largest: f64) -> f64 {
    let coordinates = Vec::from_iter(thinned(&skin.points, 2000).into_iter().flat_map(Into::<[f64; 3]>::into));
    let has_places = |value: f64, place: f64| (value / place - (value / place).round()).abs() < 1e-4;
    // With a fixed number of digits, the largest have the fewest places.
    let large = Vec::from_iter(
        coordinates.into_iter().filter(|value| value.abs() > 10f64.powf((0.7 * largest).log10().floor())),
    );
    let place =
        (0..=7).map(|places| 0.1f64.powi(places)).find(|&place| large.iter().all(|&value| has_places(value, place)));
    let distinct = FxHashSet::from_iter(large.iter().map(|value| value.abs().to_bits())).len();
    place.filter(|&place| place < 2e-3 && place < 1e-4 * largest && distinct > 8).unwrap_or(0.0)
}

impl Grain {
    /// The standard deviation that the precision of its file gives a vertex.
    pub fn rounding_of(skin: &Skin) -> f64 {
        let largest =
            most([skin.bounds.min, skin.bounds.max].into_iter().flat_map(Into::<[f64; 3]>::into).map(f64::abs));
        f64::max(f64::from(f32::EPSILON) * largest, last_place(skin, largest)) / 3.0
    }

    pub fn of(skin: &Skin) -> Self {
        let rounding = Self::rounding_of(skin);
        let mut grain = Self { noise: rounding, rounding, coarseness: 0.0, is_dense: false };
        let grower = Grower::new(skin, grain, f64::INFINITY);
        let miss = |seed: u32, size: usize| {
            let patch = grower.patch(seed, size);
            let (points, facets) = (skin.points_of(&patch), grower.facets(&patch));
            let kinds = Kind::ALL.into_iter().filter(|kind| points.len() >= 2 * kind.freedoms());
            let fits = kinds.flat_map(|kind| guess::fitted(kind, &facets, &points, skin.size()));
            let unbiased =
                fits.map(|fit| fit.rms(&points) / (1.0 - fit.kind.freedoms() as f64 / points.len() as f64).sqrt());
            unbiased.reduce(f64::min)
        };
        // By area, a CAD mesh is mostly faces that are too plain to give a patch. Those have no noise to speak of.
        let seeds = Vec::from_iter(skin.scatter(PATCHES).into_iter().map(|sample| sample.triangle));
        let [misses, wider] =
            PATCH_SIZES.map(|size| Sorted::from_iter(map_all(&seeds, |&seed| miss(seed, size)).into_iter().flatten()));
        let is_irregular = |triangle: &u32| skin.area(*triangle) > 2.5 * skin.height(*triangle).powi(2);
        let is_even =
            seeds.iter().filter(|seed| is_irregular(seed)).count() < PATCHES / 4 && misses.0.len() > PATCHES * 3 / 4;
        // A freeform surface misses by more on a wider patch. Noise does not.
        let is_random = wider.quantile(0.25) < 1.8 * misses.quantile(0.25);
        grain.noise = rounding.max(if is_even && is_random { 1.15 * misses.quantile(0.25) } else { 0.0 });
        let is_flat_inside = |&triangle: &u32| {
            let ring = grower.patch(triangle, 12);
            skin.has_inner_vertex(&ring)
                && ring.iter().all(|&other| skin.normal(other).dot(skin.normal(triangle)) > 1.0 - 1e-6)
        };
        grain.is_dense = is_even
            && skin.all().count() >= PATCHES
            && (grain.is_noisy() || seeds.iter().filter(|seed| is_flat_inside(seed)).count() > PATCHES / 20);
        let sides = thinned(&Vec::from_iter(skin.all()), 20_000)
            .into_iter()
            .flat_map(|triangle| [0, 1, 2].map(|k| (triangle, k)));
        let smooth = sides.filter(|&(triangle, k)| {
            skin.links(triangle)[k] != NONE && grower.is_smooth(triangle, skin.links(triangle)[k])
        });
        let sagittas =
            smooth.map(|(triangle, k)| grower.bend(triangle, k).sagitta()).filter(|&sagitta| sagitta > 3.0 * rounding);
        grain.coarseness = Sorted::from_iter(sagittas).quantile(0.95);
        grain
    }
}

impl Grain {
    pub fn is_noisy(&self) -> bool {
        self.noise > 30.0 * self.rounding
    }

    /// No side of a triangle is farther than this from the curve that it is a chord of.
    pub fn sagitta(&self) -> f64 {
        2.0 * self.coarseness + 10.0 * self.noise
    }
}

impl Skin {
    /// The vertices that some triangles go all round.
    pub(super) fn inner_vertices(&self, triangles: &[u32]) -> Vec<u32> {
        let own = FxHashSet::from_iter(triangles.iter().copied());
        let sides = triangles.iter().flat_map(|&triangle| [0, 1, 2].map(|k| (triangle, k)));
        let border = FxHashSet::from_iter(
            sides
                .filter(|&(triangle, k)| !own.contains(&self.links(triangle)[k]))
                .map(|(triangle, k)| self.vertices(triangle)[k]),
        );
        self.vertices_of(triangles).into_iter().filter(|vertex| !border.contains(vertex)).collect()
    }

    pub(super) fn has_inner_vertex(&self, triangles: &[u32]) -> bool {
        !self.inner_vertices(triangles).is_empty()
    }

    /// The points of some triangles that a fit can trust. A scanner rounds the edges off, so there they are the inner ones.
    pub(super) fn sure_points(&self, triangles: &[u32], grain: Grain) -> Vec<Vec3> {
        let inner = Some(triangles)
            .filter(|_| grain.is_noisy())
            .map(|own| self.inner_vertices(own))
            .filter(|inner| inner.len() >= 20);
        let vertices = inner.unwrap_or_else(|| self.vertices_of(&thinned(triangles, 4 * MOST_POINTS)));
        thinned(&vertices, MOST_POINTS).into_iter().map(|vertex| self.point(vertex)).collect()
    }
}
