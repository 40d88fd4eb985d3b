//! Zones: the triangles between creases, joined across gentle ones where they lie on one primitive.

use crate::fit::{Fit, Primitive};
use crate::numbers::sort_by_number;
use crate::skin::{NONE, Skin};
use kernel_adapter::numeric::sets::Sets;
use kernel_adapter::numeric::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// Zones are not joined across a greater fold, in degrees.
pub const WIDEST_JOIN: f64 = 50.0;
/// A neighbour that is off a zone's primitive gets a new fit only if it has this share of the zone's area.
const WORTH_A_FIT: f64 = 0.02;

impl Skin {
    /// The largest first. `fold` is in radians.
    pub fn zones(&self, fold: f64, tolerance: f64) -> Vec<Vec<u32>> {
        let within =
            |a: u32, b: u32, angle: f64| angle_between(self.normal(a), self.normal(b)) <= angle + tolerance::SLACK;
        let mut parts = self.groups(&Vec::from_iter(self.all()), |a, b| within(a, b, fold));
        sort_by_number(&mut parts, |part| -self.area_of(part));
        let (owners, mut zones) = (self.owners(&parts), Vec::new());
        for first in 0..parts.len() {
            let (mut zone, mut primitive) = (std::mem::take(&mut parts[first]), None::<Primitive>);
            let (mut area, mut next, mut waiting) = (self.area_of(&zone), 0, BTreeSet::new());
            loop {
                for &own in &zone[next..] {
                    let gentle = self.neighbours(own).filter(|&other| within(own, other, WIDEST_JOIN.to_radians()));
                    waiting.extend(
                        gentle.map(|other| owners[other as usize] as usize).filter(|&part| !parts[part].is_empty()),
                    );
                }
                next = zone.len();
                let Some(part) = waiting.pop_first() else { break };
                let (added, lies_on) = (self.area_of(&parts[part]), |fit: &Primitive, triangles: &[u32]| {
                    triangles.iter().all(|&each| self.gap(each, fit) <= tolerance)
                });
                primitive = primitive.or_else(|| Fit::of(self, &zone).map(|fit| fit.primitive));
                if !primitive.is_some_and(|fit| lies_on(&fit, &parts[part])) {
                    let both = (added >= WORTH_A_FIT * area).then(|| [&zone[..], &parts[part]].concat());
                    let fitted =
                        both.and_then(|both| Fit::of(self, &both).filter(|fit| lies_on(&fit.primitive, &both)));
                    let Some(fit) = fitted else { continue };
                    primitive = Some(fit.primitive);
                }
                zone.append(&mut parts[part]);
                area += added;
            }
            zone.sort_unstable();
            zones.extend((!zone.is_empty()).then_some(zone));
        }
        sort_by_number(&mut zones, |zone| -(self.area_of(zone) as f32) as f64);
        zones
    }

    /// For each triangle, which of some groups it is in.
    pub fn owners(&self, groups: &[impl AsRef<[u32]>]) -> Vec<u32> {
        let mut owners = vec![NONE; self.triangles.len()];
        for (number, group) in groups.iter().enumerate() {
            group.as_ref().iter().for_each(|&triangle| owners[triangle as usize] = number as u32);
        }
        owners
    }

    /// How many borders some triangles have, and the triangles across those.
    pub fn borders(&self, triangles: &[u32]) -> (usize, Vec<u32>) {
        let own = FxHashSet::from_iter(triangles.iter().copied());
        let sides =
            triangles.iter().flat_map(|&triangle| [0, 1, 2].map(|k| (self.side(triangle, k), self.links(triangle)[k])));
        let sides = Vec::from_iter(sides.filter(|side| !own.contains(&side.1)));
        let (mut loops, mut first) = (Sets::new(sides.len()), FxHashMap::default());
        for (at, end) in sides.iter().enumerate().flat_map(|(at, side)| side.0.map(|end| (at, end))) {
            loops.join(at, *first.entry(end).or_insert(at));
        }
        (loops.groups().len(), sides.into_iter().map(|side| side.1).filter(|&other| other != NONE).collect())
    }
}
