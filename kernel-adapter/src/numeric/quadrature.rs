//! Gauss–Legendre rules.

use super::*;
use std::sync::OnceLock;

/// The most points in a rule.
pub const MOST_POINTS: usize = 16;

static RULES: [OnceLock<Vec<(f64, f64)>>; MOST_POINTS + 1] = [const { OnceLock::new() }; _];

/// Zero `i` of the Legendre polynomial of degree `count`, and its weight.
fn node(count: usize, i: usize) -> (f64, f64) {
    let n = count as f64;
    let mut x = (PI * (i as f64 + 0.75) / (n + 0.5)).cos();
    let mut slope = 1.0;
    for _ in 0..8 {
        let (mut before, mut value) = (1.0, x);
        for k in (2..=count).map(|k| k as f64) {
            (before, value) = (value, ((2.0 * k - 1.0) * x * value - (k - 1.0) * before) / k);
        }
        slope = n * (x * value - before) / (x * x - 1.0);
        x -= value / slope;
    }
    (x, 2.0 / ((1.0 - x * x) * slope * slope))
}

/// The points and weights for the integral from `from` to `to`; exact for polynomials of degree below `2 * count`.
#[inline]
pub fn gauss(from: f64, to: f64, count: usize) -> impl Iterator<Item = (f64, f64)> {
    let (middle, half) = ((from + to) / 2.0, (to - from) / 2.0);
    let count = count.min(MOST_POINTS);
    RULES[count]
        .get_or_init(|| (0..count).map(|i| node(count, i)).collect())
        .iter()
        .map(move |(x, weight)| (middle + half * x, half * weight))
}
