//! A stand-in with few triangles, for searches that need only the rough shape.

use super::{NONE, Skin};
use kernel_adapter::numeric::*;

impl Skin {
    /// The points in each cube of a grid are made one, at their mean. There are so many `cubes` along the diagonal.
    /// None if nothing with an area is left.
    pub fn coarsened(&self, cubes: usize) -> Option<Self> {
        let scale = cubes as f64 / self.size();
        let cube = |point: Vec3| (point - self.bounds.min).map(|c| (c * scale) as usize);
        let counts = cube(self.bounds.max).map(|last| last + 1);
        let (mut grid, mut sums) = (vec![NONE; counts.x * counts.y * counts.z], Vec::<Vec4>::new());
        let cluster = |&point: &Vec3| {
            let at = cube(point);
            let own = &mut grid[(at.x * counts.y + at.y) * counts.z + at.z];
            if *own == NONE {
                *own = sums.len() as u32;
                sums.push(Vec4::zero());
            }
            sums[*own as usize] += point.extend(1.0);
            *own
        };
        let clusters = Vec::from_iter(self.points.iter().map(cluster));
        let merged = self.triangles.iter().map(|each| each.map(|vertex| clusters[vertex as usize]));
        let triangles = merged.filter(|[a, b, c]| a != b && b != c && c != a).collect();
        Self::new(sums.into_iter().map(|sum| sum.truncate() / sum.w).collect(), triangles).ok()
    }
}
