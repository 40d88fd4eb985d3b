//! How much of two bodies is in one only, from points that fill their box evenly.

use crate::skin::Skin;
use kernel_adapter::numeric::*;

/// A winding number that is farther from a whole one says nothing.
const DOUBT: f64 = 0.25;

/// Shares of a box.
pub struct Overlap {
    pub box_volume: f64,
    /// The points that are in neither, in the first only, in the second only, and in both.
    pub counts: [usize; 4],
    pub ambiguous: usize,
}

/// The digits of a number, mirrored at the point: a coordinate of Halton's sequence.
fn mirrored(mut number: usize, base: usize) -> f64 {
    let (mut value, mut place) = (0.0, 1.0);
    while number > 0 {
        place /= base as f64;
        value += place * (number % base) as f64;
        number /= base;
    }
    value
}

impl Overlap {
    pub fn of(skins: [&Skin; 2], count: usize) -> Self {
        let bounds = skins[0].bounds.union(skins[1].bounds);
        let (size, mut counts) = (bounds.size(), [0; 4]);
        let point =
            |at: usize| bounds.min + Vec3::from([2, 3, 5].map(|base| mirrored(at, base))).zip(size, |a, b| a * b);
        let points = Vec::from_iter((1..=count).map(point));
        let [first, second] = skins.map(|skin| skin.winding_numbers(&points));
        for turns in first.into_iter().zip(second).map(<[f64; 2]>::from) {
            if turns.iter().all(|each| (each - each.round()).abs() <= DOUBT) {
                counts[usize::from(turns[0].round() != 0.0) + 2 * usize::from(turns[1].round() != 0.0)] += 1;
            }
        }
        Self { box_volume: size.x * size.y * size.z, counts, ambiguous: count - counts.iter().sum::<usize>() }
    }

    /// The volume that some of the counts stand for, and its standard error.
    pub fn volume(&self, kinds: &[usize]) -> [f64; 2] {
        let all = self.counts.iter().sum::<usize>().max(1) as f64;
        let share = kinds.iter().map(|&kind| self.counts[kind]).sum::<usize>() as f64 / all;
        [share, (share * (1.0 - share) / all).sqrt()].map(|each| each * self.box_volume)
    }
}
