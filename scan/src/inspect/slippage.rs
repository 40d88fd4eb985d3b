//! The motions that slide a surface along itself (Gelfand and Guibas). A motion with the turn ω and the shift t moves a point p
//! off the surface at the rate (p × n)·ω + n·t, so those that slide are the small eigenvectors of the sum of its squares.

use crate::fit::{Fit, Kind};
use crate::numbers::{eigen, scatter, thinned};
use crate::skin::Skin;
use kernel_adapter::numeric::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// A motion slides if its eigenvalue is below this share of the greatest.
const SLIDES: f64 = 2e-3;
/// With fewer inner vertices, those at the border are used too.
const FEWEST: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sliding {
    Plane,
    Sphere,
    Cylinder,
    Extrusion,
    Revolution,
    Helix,
    Freeform,
}

#[derive(Clone, Copy, Debug)]
pub struct Slippage {
    pub kind: Sliding,
    pub point: Option<Vec3>,
    pub direction: Option<Vec3>,
    /// In mm for each radian.
    pub pitch: Option<f64>,
    pub confidence: f64,
    /// Whether the border had to be used, where normals are one-sided.
    pub is_doubtful: bool,
}

impl Skin {
    /// Of some triangles. A `fit` that is given holds for them, and its motions are theirs.
    pub fn slippage(&self, triangles: &[u32], fit: Option<&Fit>) -> Slippage {
        let plain = Slippage {
            kind: Sliding::Freeform,
            point: None,
            direction: None,
            pitch: None,
            confidence: 1.0,
            is_doubtful: false,
        };
        if let Some(fit) = fit {
            let (point, direction) = (Some(fit.primitive.frame.origin), Some(fit.primitive.frame.z));
            let plain = Slippage { confidence: fit.inliers, ..plain };
            return match fit.primitive.kind {
                Kind::Plane => Slippage { kind: Sliding::Plane, point, direction, ..plain },
                Kind::Sphere => Slippage { kind: Sliding::Sphere, point, ..plain },
                Kind::Cylinder => Slippage { kind: Sliding::Cylinder, point, direction, ..plain },
                Kind::Cone | Kind::Torus => Slippage { kind: Sliding::Revolution, point, direction, ..plain },
            };
        }
        let (own, mut border, mut normals) =
            (FxHashSet::from_iter(triangles.iter().copied()), FxHashSet::default(), FxHashMap::default());
        for (triangle, k) in triangles.iter().flat_map(|&triangle| [0, 1, 2].map(|k| (triangle, k))) {
            border.extend(self.side(triangle, k).into_iter().filter(|_| !own.contains(&self.links(triangle)[k])));
            let [at, next, last] = [0, 1, 2].map(|step| self.corners(triangle)[(k + step) % 3]);
            *normals.entry(self.vertices(triangle)[k]).or_insert(Vec3::zero()) +=
                self.normal(triangle) * angle_between(next - at, last - at);
        }
        let all = self.vertices_of(triangles);
        let inner = Vec::from_iter(all.iter().copied().filter(|vertex| !border.contains(vertex)));
        let (is_doubtful, moments) = (inner.len() < FEWEST, self.moments_of(triangles.iter().copied()));
        let (center, size) = (moments.frame.origin, moments.variances.iter().sum::<f64>().sqrt());
        let row = |vertex: u32| {
            let normal = unit(normals[&vertex]);
            let turn = (self.point(vertex) - center).cross(normal) / size;
            ([turn.x, turn.y, turn.z, normal.x, normal.y, normal.z], 1.0)
        };
        let motions = eigen(scatter(thinned(if is_doubtful { &all } else { &inner }, 20_000).into_iter().map(row)));
        let (least, [a, b, c, x, y, z]) = (motions[0].0.max(0.0) / motions[5].0, motions[0].1);
        if least.is_nan() || least > SLIDES {
            return Slippage { confidence: (1.0 - SLIDES / least).max(0.0), is_doubtful, ..plain };
        }
        let (turn, shift) = (Vec3::new(a, b, c) / size, Vec3::new(x, y, z));
        let plain =
            Slippage { confidence: 1.0 - (motions[0].0.max(0.0) / motions[1].0).sqrt().min(1.0), is_doubtful, ..plain };
        if turn.magnitude() * size < 0.05 {
            return Slippage { kind: Sliding::Extrusion, point: Some(center), direction: Some(unit(shift)), ..plain };
        }
        let pitch = Some(turn.dot(shift) / turn.magnitude2()).filter(|pitch| pitch.abs() > 0.01 * size);
        let (point, kind) =
            (center + turn.cross(shift) / turn.magnitude2(), pitch.map_or(Sliding::Revolution, |_| Sliding::Helix));
        Slippage { kind, point: Some(point), direction: Some(unit(turn)), pitch, ..plain }
    }
}
