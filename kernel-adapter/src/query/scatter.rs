//! Points all over a shape.

use super::cell::Cell;
use super::{Gauge, Spot};
use crate::numeric::*;

impl Gauge {
    /// Points of its faces, spread evenly by area.
    pub fn scatter(&self, count: usize) -> Vec<Spot> {
        let area = |cell: &Cell| triangle::normal(cell.corners).magnitude();
        let share = self.cells.iter().map(area).sum::<f64>() / count as f64;
        let (mut covered, mut places) = (0.0, Vec::with_capacity(count));
        for cell in &self.cells {
            covered += area(cell);
            while places.len() < count && (places.len() as f64 + 0.5) * share < covered {
                let [s, t] = [0.754_877_666, 0.569_840_291].map(|step| (0.31 + places.len() as f64 * step).fract());
                let ([s, t], [a, b, c]) = (if s + t > 1.0 { [1.0 - s, 1.0 - t] } else { [s, t] }, cell.corners);
                places.push((cell, a + (b - a) * s + (c - a) * t));
            }
        }
        map_all(&places, |&(cell, point)| {
            self.spot(cell, if cell.slack > 0.0 { cell.nearest(&self.shape, point) } else { point })
        })
    }
}
