//! Principal curvatures, by Rusinkiewicz's method: each triangle gives the tensor that best explains how the normals change
//! along its sides, and a vertex takes the mean of those round it. A sharp edge is no curvature, so the triangles on each side
//! of one keep their own normals.

use crate::numbers::Squares;
use crate::skin::{NONE, Skin};
use kernel_adapter::numeric::sets::Sets;
use kernel_adapter::numeric::*;
use nalgebra::{Matrix3, Vector3};

/// A greater fold is an edge, in radians.
const CREASE: f64 = 0.7;

/// The greater curvature by magnitude, and the other. Convex is positive.
pub type Bend = [f64; 2];

pub struct Curvatures {
    /// At a sharp edge, that of the vertex's largest side.
    pub of_vertices: Vec<Bend>,
    pub of_corners: Vec<[Bend; 3]>,
}

fn column(vector: Vec3) -> Vector3<f64> {
    Vector3::new(vector.x, vector.y, vector.z)
}

impl Skin {
    /// For each corner of each triangle, the number of the smooth fan that it is in.
    fn fans(&self) -> Vec<usize> {
        let mut fans = Sets::new(3 * self.triangles.len());
        for (triangle, k) in self.all().flat_map(|triangle| [0, 1, 2].map(|k| (triangle, k))) {
            let other = self.links(triangle)[k];
            if other != NONE && self.normal(triangle).dot(self.normal(other)) > CREASE.cos() {
                let same = self.vertices(other).iter().position(|&vertex| vertex == self.vertices(triangle)[k]);
                fans.join(3 * triangle as usize + k, 3 * other as usize + same.unwrap_or(0));
            }
        }
        let (mut numbers, mut count) = (vec![0; 3 * self.triangles.len()], 0);
        for (corner, number) in numbers.iter_mut().enumerate() {
            if fans.find(corner) == corner {
                (*number, count) = (count, count + 1);
            }
        }
        (0..numbers.len()).map(|corner| numbers[fans.find(corner)]).collect()
    }

    pub fn curvatures(&self) -> Curvatures {
        let fans = self.fans();
        let count = fans.iter().max().map_or(0, |last| last + 1);
        let mut normals = vec![Vec3::zero(); count];
        for (corner, &fan) in fans.iter().enumerate() {
            // Max's weights, which are exact for points on a sphere.
            let [own, next, last] = [0, 1, 2].map(|k| self.corners(corner as u32 / 3)[(corner + k) % 3]);
            normals[fan] +=
                (next - own).cross(last - own) / (next.distance2(own) * last.distance2(own)).max(tolerance::NOT_ZERO);
        }
        let mut sums = vec![(Matrix3::<f64>::zeros(), 0.0); count];
        for triangle in self.all().filter(|&triangle| !self.normal(triangle).is_zero()) {
            let (corners, own) = (self.corners(triangle), &fans[3 * triangle as usize..][..3]);
            let frame = Frame::new(corners[0], self.normal(triangle));
            let equations = (0..3).flat_map(|k| {
                let side = frame.local_vector(corners[(k + 1) % 3] - corners[k]);
                let turn = frame.local_vector(unit(normals[own[(k + 1) % 3]]) - unit(normals[own[k]]));
                [([side.x, side.y, 0.0], turn.x, 1.0), ([0.0, side.x, side.y], turn.y, 1.0)]
            });
            let Some([xx, xy, yy]) = Squares::of(equations).solve(1e-12) else { continue };
            let (x, y) = (column(frame.x), column(frame.y));
            let tensor = x * (x * xx + y * xy).transpose() + y * (x * xy + y * yy).transpose();
            for &fan in own {
                sums[fan] = (sums[fan].0 + tensor * self.area(triangle), sums[fan].1 + self.area(triangle));
            }
        }
        let bend = |(tensor, area): &(Matrix3<f64>, f64)| {
            let tensor = tensor / area.max(tolerance::NOT_ZERO);
            let mean = tensor.trace() / 2.0;
            let half = (tensor.norm_squared() / 2.0 - mean * mean).max(0.0).sqrt().copysign(mean);
            [mean + half, mean - half]
        };
        let (bends, mut largest) = (Vec::from_iter(sums.iter().map(bend)), vec![None::<usize>; self.points.len()]);
        for (&vertex, &fan) in self.triangles.as_flattened().iter().zip(&fans) {
            let own = &mut largest[vertex as usize];
            *own = own.filter(|&old| sums[old].1 >= sums[fan].1).or(Some(fan));
        }
        Curvatures {
            of_vertices: largest.into_iter().flatten().map(|fan| bends[fan]).collect(),
            of_corners: fans.as_chunks::<3>().0.iter().map(|own| own.map(|fan| bends[fan])).collect(),
        }
    }
}
