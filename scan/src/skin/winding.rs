//! Generalised winding numbers: the solid angle of a surface round a point, in whole turns. It is 1 inside a closed mesh and
//! 0 outside, and near those where the mesh has holes. A far branch of the tree counts as one small patch (Barill and others).

use super::Skin;
use kernel_adapter::numeric::*;

/// A branch is far from this many times its radius.
const FAR: f64 = 2.5;

/// The triangles of a branch together.
#[derive(Clone, Copy)]
struct Patch {
    area: f64,
    center: Vec3,
    /// The sum of their normals, each as long as its area.
    normal: Vec3,
}

impl Patch {
    fn and(self, other: Self) -> Self {
        let area = self.area + other.area;
        let center = self.center + (other.center - self.center) * (other.area / area.max(tolerance::NOT_ZERO));
        Self { area, center, normal: self.normal + other.normal }
    }
}

impl Skin {
    fn solid_angle(&self, triangle: u32, point: Vec3) -> f64 {
        let [a, b, c] = self.corners(triangle).map(|corner| corner - point);
        let [x, y, z] = [a, b, c].map(|arm| arm.magnitude());
        2.0 * a.dot(b.cross(c)).atan2(x * y * z + a.dot(b) * z + b.dot(c) * x + c.dot(a) * y)
    }

    pub fn winding_numbers(&self, points: &[Vec3]) -> Vec<f64> {
        let tree = self.tree();
        let held = |at: usize| tree.nodes[at].run.clone().map(|place| tree.order[place as usize]);
        let patch = |triangle: u32| Patch {
            area: self.area(triangle),
            center: self.middle(triangle),
            normal: triangle::normal(self.corners(triangle)),
        };
        let mut patches = vec![patch(0); tree.nodes.len()];
        for (at, node) in tree.nodes.iter().enumerate().rev() {
            patches[at] = match node.second as usize {
                0 => held(at).map(patch).reduce(Patch::and).unwrap_or(patches[at]),
                second => patches[at + 1].and(patches[second]),
            };
        }
        map_all(points, |&point| {
            let (mut angle, mut waiting) = (0.0, vec![0]);
            while let Some(at) = waiting.pop() {
                let (node, Patch { center, normal, .. }) = (&tree.nodes[at], patches[at]);
                let radius = (center - node.bounds.min).zip(node.bounds.max - center, f64::max).magnitude();
                match center.distance(point) {
                    far if far > FAR * radius => angle += normal.dot(center - point) / far.powi(3),
                    _ if node.second == 0 => angle += held(at).map(|each| self.solid_angle(each, point)).sum::<f64>(),
                    _ => waiting.extend([at + 1, node.second as usize]),
                }
            }
            angle / (2.0 * TAU)
        })
    }
}
