//! The material under points of a skin.

use crate::numbers::Sorted;
use crate::skin::{Sample, Skin};
use kernel_adapter::numeric::*;

impl Skin {
    /// For even samples, how far a ray goes straight in. With a `cone` in radians, it is the median of five rays in that.
    pub fn thicknesses(&self, count: usize, cone: f64) -> Vec<(Vec3, Option<f64>)> {
        let under = |sample: &Sample| {
            let frame = Frame::new(sample.point, -sample.normal);
            let tilted = |k: i32| frame.z * cone.cos() + frame.radial(f64::from(k) * FRAC_PI_2).0 * cone.sin();
            let ways = (0..if cone > 0.0 { 4 } else { 0 }).map(tilted).chain([frame.z]);
            let met = Sorted::from_iter(ways.filter_map(|way| self.exit(sample.point, way)));
            (sample.point, (!met.0.is_empty()).then(|| met.quantile(0.5)))
        };
        map_all(&self.scatter(count), under)
    }
}
