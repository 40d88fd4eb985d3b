//! Settles the borders of regions, and gives them the triangles that fell between.

use super::evidence::NARROWER;
use super::regions::{Divider, FEW};
use super::{Kind, Region};
use crate::numbers::{least_by, most, range_of, thinned};
use crate::skin::NONE;
use kernel_adapter::numeric::*;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

impl Divider<'_> {
    fn owner(&self, triangle: u32) -> u32 {
        self.grower.owners[triangle as usize]
    }

    fn owners_beside(&self, triangle: u32) -> impl Iterator<Item = u32> {
        self.grower.skin.neighbours(triangle).map(|other| self.owner(other)).filter(|&owner| owner != NONE)
    }

    /// The sum of the squares of the heights of a triangle's corners over a region.
    fn miss(&self, triangle: u32, region: u32) -> f64 {
        self.regions[region as usize].primitive.rms(&self.grower.skin.corners(triangle))
    }

    /// Gives free triangles to the regions beside them that they are `wanted` by, the closest first.
    fn flood(&mut self, from: &[u32], is_wanted: impl Fn(&Self, u32, &Region) -> bool) {
        let offer =
            |own: &Self, triangle: u32, region: u32| Reverse((own.miss(triangle, region).to_bits(), triangle, region));
        let beside =
            from.iter().flat_map(|&triangle| self.owners_beside(triangle).map(move |region| (triangle, region)));
        let mut waiting = BinaryHeap::from_iter(beside.map(|(triangle, region)| offer(self, triangle, region)));
        let open = rustc_hash::FxHashSet::from_iter(from.iter().copied());
        while let Some(Reverse((_, triangle, region))) = waiting.pop() {
            if self.owner(triangle) == NONE && is_wanted(self, triangle, &self.regions[region as usize]) {
                self.grower.owners[triangle as usize] = region;
                self.regions[region as usize].triangles.push(triangle);
                waiting.extend(
                    self.grower
                        .skin
                        .neighbours(triangle)
                        .filter(|other| open.contains(other))
                        .map(|other| offer(self, other, region)),
                );
            }
        }
    }

    /// A sliver along a curved border has its corners on its face, and a normal that may point anywhere.
    pub fn absorb_slivers(&mut self) {
        self.flood(&self.grower.free(), |own, triangle, region| {
            let skin = own.grower.skin;
            region.primitive.worst(&skin.corners(triangle)) <= region.reach
                && (own.grower.grain.is_dense
                    || skin.height(triangle) <= 4.0 * (skin.gap(triangle, &region.primitive) + region.reach))
        });
    }

    /// Triangles that lie across an edge have each corner near one of the regions there. A scanner rounds an edge off by a part
    /// of their size, which can pass for a thin face.
    fn absorb_straddlers(&mut self, tolerance: Option<f64>) {
        let (skin, grain) = (self.grower.skin, self.grower.grain);
        let is_across = |own: &Self, part: &[u32], most_strays: usize| {
            let beside = BTreeSet::from_iter(
                part.iter()
                    .flat_map(|&triangle| own.owners_beside(triangle))
                    .filter(|&owner| owner != own.owner(part[0])),
            );
            let rounding = if grain.is_noisy() { (skin.area_of(part) / part.len() as f64).sqrt() } else { 0.0 };
            let is_on = |point: Vec3, region: &Region| {
                region.primitive.height(point).abs()
                    <= most([
                        3.0 * region.reach.min(5.0 * grain.noise.max(region.rms)),
                        rounding,
                        tolerance.unwrap_or(0.0),
                    ])
            };
            let is_stray = |point: &Vec3| !beside.iter().any(|&region| is_on(*point, &own.regions[region as usize]));
            skin.points_of(part).into_iter().filter(is_stray).nth(most_strays).is_none()
        };
        let mut order = Vec::from_iter(
            (0..self.regions.len()).filter(|&at| grain.is_noisy() && self.regions[at].rms > 1.15 * grain.noise),
        );
        order.sort_by_key(|&at| self.regions[at].triangles.len());
        for at in order {
            if is_across(self, &self.regions[at].triangles, 0) {
                self.regions[at].triangles.drain(..).for_each(|triangle| self.grower.owners[triangle as usize] = NONE);
            }
        }
        // A few stray points are outliers. Many are a face, which keeps its whole border.
        let across = skin.groups(&self.grower.free(), |_, _| true).into_iter().filter(|part| is_across(self, part, 4));
        // Surfaces run on without end, so a whole patch of other faces may lie on some of them. What straddles an edge is no
        // farther from the face that it joins than it is large.
        self.flood(&Vec::from_iter(across.flatten()), |_, triangle, region| {
            let corners = skin.corners(triangle);
            region.primitive.worst(&corners) <= 2.0 * Bounds::of(corners).diagonal() + region.reach
        });
    }

    /// Makes the lists of triangles agree with the owners again, and fits each region to its own.
    fn gather(&mut self) {
        let skin = self.grower.skin;
        self.regions.iter_mut().for_each(|region| region.triangles.clear());
        for (triangle, &owner) in skin.all().zip(&self.grower.owners).filter(|each| *each.1 != NONE) {
            self.regions[owner as usize].triangles.push(triangle);
        }
        self.regions.retain(|region| !region.triangles.is_empty());
        self.regions = map_all(&self.regions, |region| {
            let points = region.inliers(skin, self.grower.grain);
            let refined = (points.len() > region.primitive.kind.freedoms()).then(|| region.primitive.refined(&points));
            let primitive = refined.filter(|fit| fit.is_proper(skin.size())).unwrap_or(region.primitive);
            Region { primitive, rms: primitive.rms(&points), ..region.clone() }
        });
        self.grower.owners = skin.owners(&Vec::from_iter(self.regions.iter().map(|region| &region.triangles)));
    }

    /// In a noisy mesh, the region that was taken first has a band of each face that it is tangent to. This gives it back.
    fn share_borders(&mut self) {
        let skin = self.grower.skin;
        let mut waiting = Vec::from_iter(
            skin.all().filter(|&triangle| self.owners_beside(triangle).any(|owner| owner != self.owner(triangle))),
        );
        while let Some(triangle) = waiting.pop() {
            // A border costs something too, which keeps it from fraying.
            let cost = |&region: &u32| {
                let foreign = self.owners_beside(triangle).filter(|&other| other != region).count();
                self.miss(triangle, region).powi(2) + 0.5 * self.grower.grain.noise.powi(2) * foreign as f64
            };
            let own = self.owner(triangle);
            if let Some(best) = (own != NONE)
                .then(|| least_by([own].into_iter().chain(self.owners_beside(triangle)), cost))
                .flatten()
                .filter(|&best| best != own)
            {
                self.grower.owners[triangle as usize] = best;
                waiting.extend(skin.neighbours(triangle));
            }
        }
        self.gather();
        let mut islands = Vec::new();
        for region in &self.regions {
            let mut parts = skin.groups(&region.triangles, |_, _| true);
            parts.sort_by_key(Vec::len);
            parts.pop_if(|largest| largest.len() > 3);
            islands.extend(parts.into_iter().flatten());
        }
        islands.iter().for_each(|&triangle| self.grower.owners[triangle as usize] = NONE);
        self.flood(&islands, |_, _, _| true);
        self.gather();
    }

    /// Whether a region is only more of a larger one. A program that cuts facets leaves the new vertices on the chords.
    fn is_part_of(&self, small: &Region, large: &Region) -> Option<Region> {
        let (skin, reach) = (self.grower.skin, small.reach.max(large.reach));
        let (points, sense) = (small.inliers(skin, self.grower.grain), large.primitive.sense(skin, &large.triangles));
        let [a, b] = [small, large].map(|region| region.primitive);
        if a.kind == b.kind && a.kind != Kind::Plane && (a.frame.origin, a.radius) == (b.frame.origin, b.radius) {
            return Some(Region { triangles: [&large.triangles[..], &small.triangles].concat(), ..*large });
        } else if !thinned(&small.triangles, 50)
            .into_iter()
            .any(|triangle| self.grower.lies_on(triangle, &large.primitive, sense, f64::INFINITY))
        {
            return None;
        }
        let triangles = [&large.triangles[..], &small.triangles].concat();
        let heights = |own: &[u32]| {
            range_of(
                own.iter()
                    .flat_map(|&triangle| triangle::sides(skin.corners(triangle)))
                    .map(|[a, b]| large.primitive.height((a + b) / 2.0)),
            )
        };
        if large.primitive.kind != Kind::Plane && small.triangles.len() < large.triangles.len() {
            let ([low, high], [least, most]) = (heights(&large.triangles), heights(&small.triangles));
            let is_between = |height: f64| 1.05 * low - reach <= height && height <= 1.05 * high + reach;
            let is_along = small
                .triangles
                .iter()
                .all(|&triangle| self.grower.lies_on(triangle, &large.primitive, sense, f64::INFINITY));
            if is_along
                && is_between(least)
                && is_between(most)
                && points.iter().all(|&point| is_between(large.primitive.height(point)))
            {
                return Some(Region { triangles, ..large.clone() });
            }
        }
        let own = large.inliers(skin, self.grower.grain);
        let primitive = large.primitive.refined(&[&own[..], &points].concat());
        let is_close = |points: &[Vec3], region: &Region| {
            primitive.rms(points) <= 1.5 * most([region.rms, large.rms, self.grower.grain.noise])
        };
        (small.primitive.kind <= large.primitive.kind
            && is_close(&own, large)
            && is_close(&points, small)
            && self.grower.gap(&Region { primitive, ..small.clone() })
                <= 2.0 * (self.grower.gap(small).max(self.grower.gap(large)) + reach))
            .then_some(Region { primitive, triangles, reach, ..*large })
    }

    fn join_neighbours(&mut self) {
        let mut order = Vec::from_iter(0..self.regions.len());
        order.sort_by_key(|&at| Reverse(self.regions[at].triangles.len()));
        for large in order {
            let (mut tried, mut next) = (BTreeSet::from([large as u32]), 0);
            while let Some(&triangle) = self.regions[large].triangles.get(next) {
                next += 1;

                for small in Vec::from_iter(self.owners_beside(triangle).filter(|&owner| tried.insert(owner))) {
                    if let Some(both) = self.is_part_of(&self.regions[small as usize], &self.regions[large]) {
                        self.regions[small as usize]
                            .triangles
                            .drain(..)
                            .for_each(|each| self.grower.owners[each as usize] = large as u32);
                        self.regions[large] = both;
                    }
                }
            }
        }
        self.gather();
    }

    /// A scrap of a face has too few vertices to show what it is, but the rest of its surface may be known from elsewhere.
    pub fn recognise_scraps(&mut self) {
        if self.grower.grain.is_dense {
            return;
        }
        let (grower, is_scrap) =
            (&self.grower, |region: &Region| region.triangles.len() <= 2 * region.primitive.kind.freedoms() - 4);
        let known = Vec::from_iter(
            self.regions
                .iter()
                .filter(|region| region.primitive.kind != Kind::Plane && !is_scrap(region))
                .map(|region| (region, grower.gap(region))),
        );
        // A sliver's normal may point anywhere, but that of a true plane is seldom the only one of its way.
        let ways = Vec::from_iter(
            self.regions.iter().filter(|region| region.triangles.len() > 1).map(|region| region.primitive.frame.z),
        );
        let is_askew =
            |triangle: u32| ways.iter().all(|way| way.cross(grower.skin.normal(triangle)).magnitude() > 1e-4);
        let recognised = |triangles: &[u32]| {
            let (primitive, points) = (|region: &Region| region.primitive, grower.skin.points_of(triangles));
            // A fit is less sure away from its own points.
            let holds = |(region, gap): &&(&Region, f64)| {
                let (own, reach) = (primitive(region), 4.0 * region.reach);
                let is_along = |&each: &u32| {
                    grower.lies_on(each, &own, own.sense(grower.skin, triangles), reach) || is_askew(each)
                };
                points.iter().all(|&point| own.height(point).abs() <= reach)
                    && triangles.iter().all(|each| is_along(each) && grower.skin.gap(*each, &own) <= 1.5 * gap)
            };
            let is_beside = |region: &Region| {
                triangles.iter().any(|&each| {
                    self.owners_beside(each).any(|owner| std::ptr::eq(region, &self.regions[owner as usize]))
                })
            };
            known.iter().filter(holds).min_by_key(|(region, _)| !is_beside(region)).map(|(region, _)| Region {
                triangles: triangles.to_vec(),
                reach: 4.0 * region.reach,
                ..**region
            })
        };
        let better = Vec::from_iter(
            self.regions.iter().map(|region| is_scrap(region).then(|| recognised(&region.triangles)).flatten()),
        );
        let new = Vec::from_iter(
            grower.smooth_parts().iter().filter(|part| part.len() < 100).filter_map(|part| recognised(part)),
        );
        self.regions
            .iter_mut()
            .zip(better)
            .for_each(|(region, better)| better.into_iter().for_each(|better| *region = better));
        new.into_iter().for_each(|region| self.take(region));
        self.absorb_slivers();
    }

    /// Frees the runs of small, alike regions that join smoothly. They are the facets of something else.
    pub fn release_facets(&mut self, sagitta: f64) {
        let (grower, skin) = (&self.grower, self.grower.skin);
        let is_small = |region: u32| region == NONE || self.regions[region as usize].triangles.len() <= 4;
        let width = |triangle: u32| {
            self.regions
                .get(self.owner(triangle) as usize)
                .map_or(skin.height(triangle), |region| most(region.triangles.iter().map(|&each| skin.height(each))))
        };
        let are_facets = |a: u32, b: u32| {
            let (fold, [narrow, wide]) = (angle_between(skin.normal(a), skin.normal(b)), range_of([a, b].map(width)));
            (self.owner(a) == self.owner(b) && self.owner(a) != NONE)
                || (grower.is_smooth(a, b) && wide <= NARROWER * narrow && narrow * fold / 8.0 <= sagitta)
        };
        let runs =
            skin.groups(&Vec::from_iter(skin.all().filter(|&triangle| is_small(self.owner(triangle)))), are_facets);
        let is_long = |run: &Vec<u32>| {
            BTreeSet::from_iter(run.iter().map(|&each| (self.owner(each), grower.is_free(each).then_some(each)))).len()
                > FEW
        };
        Vec::from_iter(runs.into_iter().filter(is_long).flatten())
            .into_iter()
            .for_each(|triangle| self.grower.owners[triangle as usize] = NONE);
        self.gather();
    }

    pub fn tidy(&mut self, tolerance: Option<f64>) {
        self.absorb_slivers();
        self.recognise_scraps();
        self.join_neighbours();
        if self.grower.grain.is_dense {
            self.absorb_straddlers(tolerance);
            (0..3).for_each(|_| self.share_borders());
            self.regions = map_all(&self.regions, |region| self.grower.simplest(region.clone()));
            self.join_neighbours();
        }
    }
}

impl Region {
    /// Some of its vertices, without those that belong to the faces beside it.
    pub fn inliers(&self, skin: &crate::skin::Skin, grain: super::Grain) -> Vec<Vec3> {
        skin.sure_points(&self.triangles, grain)
            .into_iter()
            .filter(|&point| self.primitive.height(point).abs() <= self.reach)
            .collect()
    }
}
