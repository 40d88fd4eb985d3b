//! Divides a mesh into regions.
//!
//! The reach within which vertices must lie on a primitive rises in levels from the noise. At each, the convincing regions are
//! taken, the largest first. So an exact face is never blurred by a tolerance that only its neighbour needs, and what is taken
//! no longer misleads the seeds beside it.

use super::evidence::Caution;
use super::grow::Grower;
use super::{Grain, Kind, Region};
use crate::numbers::{most, sort_by_number};
use crate::skin::{NONE, Skin};
use kernel_adapter::numeric::*;
use rustc_hash::FxHashSet;

/// The first reach, in standard deviations of the noise, and the ratio of each to the one before.
const FIRST_REACH: f64 = 5.0;
const LEVELS: f64 = 3.0;
/// The numbers of vertices in the patches round a seed.
const PATCHES: [usize; 7] = [6, 9, 14, 24, 60, 200, 800];
/// A smooth part is left alone after this many seeds in a row have given nothing.
const PATIENCE: usize = 60;
/// What is left is no freeform face if this many regions cover it.
pub const FEW: usize = 3;

pub struct Segmentation {
    pub grain: Grain,
    pub regions: Vec<Region>,
    /// The smooth parts that lie on no primitive.
    pub others: Vec<Vec<u32>>,
}

pub(super) struct Divider<'a> {
    pub grower: Grower<'a>,
    pub regions: Vec<Region>,
    /// The greatest sagitta of the curved ones.
    known: f64,
}

impl Grower<'_> {
    /// The curved regions that a seed grows into, from ever larger patches.
    fn sprouts(&self, seed: u32, reach: f64, caution: Caution, tried: &mut FxHashSet<u32>) -> Vec<Region> {
        let (mut found, mut last) = (Vec::<Region>::new(), 0);
        for size in PATCHES.into_iter().filter(|&size| size > 20 || !self.grain.is_dense) {
            let patch = self.patch(seed, size);
            let (points, mut has_fit) = (self.skin.points_of(&patch), false);
            if patch.len() == std::mem::replace(&mut last, patch.len())
                || (self.grain.is_noisy() && !self.skin.has_inner_vertex(&patch))
            {
                break;
            } else if super::guess::fitted(Kind::Plane, &[], &points, 0.0).any(|plane| plane.worst(&points) <= reach) {
                continue;
            }
            tried.extend(patch.iter().filter(|_| self.grain.is_dense || size <= PATCHES[0]));
            for kind in Kind::ALL[1..].iter().filter(|kind| points.len() > kind.freedoms()) {
                let Some(region) = self.sprout(*kind, &patch, reach) else { continue };
                has_fit = true;
                if self.is_convincing(&region, caution) {
                    let region = self.simplest(region);
                    let is_face = !self.may_be_facet(&region, caution) && region.triangles.len() > 2 * patch.len();
                    found.extend(self.is_convincing(&region, caution).then_some(region));
                    if is_face {
                        return found;
                    }
                }
            }
            if !has_fit && size >= PATCHES[if self.skin.has_inner_vertex(&patch) { 2 } else { 4 }] {
                break;
            }
        }
        found
    }

    /// The curved regions of a smooth part, which may overlap.
    fn candidates(&self, part: &[u32], reach: f64, caution: Caution) -> Vec<Region> {
        let (mut found, mut tried, mut failures, mut seeds) = (Vec::new(), FxHashSet::default(), 0, part.to_vec());
        seeds.sort_by_key(|seed| seed.wrapping_mul(0x9e37_79b9));
        for seed in seeds {
            if failures < PATIENCE && tried.insert(seed) {
                let new = self.sprouts(seed, reach, caution, &mut tried);
                failures = if new.iter().all(|region| self.may_be_facet(region, caution)) { failures + 1 } else { 0 };
                tried.extend(new.iter().flat_map(|region| &region.triangles));
                found.extend(new);
            }
        }
        found
    }

    pub fn smooth_parts(&self) -> Vec<Vec<u32>> {
        self.skin.groups(&self.free(), |a, b| self.is_smooth(a, b))
    }

    /// The largest first. Of two with the same triangles, the one that they are closer to.
    fn ranked(&self, mut regions: Vec<Region>) -> Vec<Region> {
        sort_by_number(&mut regions, |region| self.gap(region) * (1.0 + 0.02 * region.primitive.kind as usize as f64));
        regions.sort_by_key(|region| std::cmp::Reverse(region.triangles.len()));
        regions
    }
}

impl Divider<'_> {
    pub fn take(&mut self, region: Region) {
        if region.primitive.kind != Kind::Plane {
            self.known = self.known.max(self.grower.gap(&region));
        }
        region.triangles.iter().for_each(|&triangle| self.grower.owners[triangle as usize] = self.regions.len() as u32);
        self.regions.push(region);
    }

    fn caution(&self, is_wary: bool) -> Caution {
        let sagitta = self.grower.tolerance.min(2.0 * self.known.max(self.grower.grain.coarseness));
        Caution { sagitta, is_wary, known: self.known }
    }

    /// Takes the faces among some regions, and says whether there were any.
    fn take_faces(&mut self, regions: Vec<Region>, caution: Caution) -> bool {
        let (before, grower) = (self.regions.len(), &self.grower);
        let is_face =
            map_all(&regions, |region| grower.is_convincing(region, caution) && !grower.may_be_facet(region, caution));
        let faces = regions.into_iter().zip(is_face).filter(|each| each.1).map(|each| each.0);
        for region in grower.ranked(faces.collect()) {
            let grower = &self.grower;
            let left = Vec::from_iter(region.triangles.iter().copied().filter(|&triangle| grower.is_free(triangle)));
            let rest = match left.len() {
                count if count == region.triangles.len() => Some(region),
                count if 2 * count < region.triangles.len() => None,
                _ => grower
                    .grow(region.primitive, &left, region.reach, |each| grower.is_free(each))
                    .filter(|rest| grower.is_convincing(rest, caution)),
            };
            rest.into_iter().for_each(|rest| self.take(rest));
        }
        self.regions.len() > before
    }

    fn level(&mut self, reach: f64, is_wary: bool) {
        // The parts in which nothing was found, each by its first triangle and its size, and with what was known then.
        let mut spent = FxHashSet::default();
        loop {
            let caution = self.caution(is_wary);
            let has_planes = self.take_faces(self.grower.flats(&self.grower.free(), reach), caution);
            let mut parts = self.grower.smooth_parts();
            parts
                .retain(|part| spent.insert((part[0], part.len(), (part.len() < 100).then_some(self.known.to_bits()))));
            let curved = map_all(&parts, |part| self.grower.candidates(part, reach, caution)).concat();
            if !self.take_faces(curved, caution) && !has_planes {
                return;
            }
        }
    }

    /// Takes a few regions that together are a whole smooth part: the two sides of a shallow ridge, or a shaft and its taper.
    fn take_few(&mut self, reach: f64) {
        let caution = self.caution(false);
        for part in self.grower.smooth_parts().into_iter().filter(|part| part.len() < 5000) {
            let (before, known, mut left) = (self.regions.len(), self.known, part.clone());
            let slivers = 0.002 * self.grower.skin.area_of(&part);
            // Each is taken before the next is sought, so that it does not mislead the seeds beside it.
            for _ in 0..FEW {
                let grower = &self.grower;
                let all = [grower.candidates(&left, reach, caution), grower.flats(&left, reach)].concat();
                let Some(best) = grower.ranked(all).into_iter().find(|region| grower.is_convincing(region, caution))
                else {
                    break;
                };
                self.take(best);
                left.retain(|&triangle| self.grower.is_free(triangle));
                if self.grower.skin.area_of(&left) <= slivers {
                    break;
                }
            }
            if self.grower.skin.area_of(&left) > slivers {
                let taken = self.regions.drain(before..).flat_map(|region| region.triangles);
                taken.for_each(|triangle| self.grower.owners[triangle as usize] = NONE);
                self.known = known;
            }
        }
    }
}

impl Segmentation {
    /// No triangle is farther than a `tolerance` from its region's primitive, unless it lies across an edge.
    pub fn new(skin: &Skin, tolerance: Option<f64>) -> Self {
        let grain = Grain::of(skin);
        let grower = Grower::new(skin, grain, tolerance.unwrap_or(0.02 * skin.size()));
        let first = grower.tolerance.min(FIRST_REACH * grain.noise);
        let last = tolerance.unwrap_or(most([LEVELS * first, 2.0 * grain.coarseness]).min(grower.tolerance));
        let mut divider = Divider { grower, regions: Vec::new(), known: 0.0 };
        let reaches = std::iter::successors(Some(first), |reach| (*reach < last).then(|| last.min(reach * LEVELS)));
        for reach in reaches {
            divider.level(reach, true);
            divider.absorb_slivers();
            if reach == first {
                divider.recognise_scraps();
            }
            divider.release_facets(divider.caution(true).sagitta);
        }
        let usual = crate::numbers::Sorted::from_iter(divider.regions.iter().map(|region| region.reach))
            .quantile(0.5)
            .max(LEVELS * first)
            .min(last);
        divider.level(usual, false);
        divider.release_facets(divider.caution(false).sagitta);
        divider.take_few(usual);
        divider.tidy(tolerance);
        Self { grain, others: divider.grower.smooth_parts(), regions: divider.regions }
    }
}
