//! The shape and size of a blend, as a caller gives them and as they are along an edge.

use crate::geometry::Path;
use crate::numeric::arguments::{finite, size};
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::NEAR;
use crate::numeric::*;
use crate::ops::local::{Guide, Workbench};
use std::sync::Arc;

/// Past the end of its edge a radius carries on as it was going, but shrinks to no less than this share of the least.
const LEAST_SHARE: f64 = 0.3;

/// The blend of one edge.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Blend {
    /// A fillet of this radius.
    Fillet(f64),
    /// A fillet whose radius passes smoothly through these, in even steps from the edge's start to its end.
    Varying(Vec<f64>),
    /// A chamfer that reaches this far from the edge on both faces.
    Chamfer(f64),
    /// A chamfer by two distances.
    Uneven {
        /// The index of one of the edge's faces.
        face: usize,
        /// How far it reaches on that face, and on the other.
        distances: [f64; 2],
    },
    /// A chamfer by a distance and an angle.
    Angled {
        /// The index of one of the edge's faces.
        face: usize,
        /// How far it reaches on that face.
        distance: f64,
        /// The angle between that face and the chamfer, in radians.
        angle: f64,
    },
}

/// A radius that varies along a path.
pub struct Law {
    guide: Guide,
    radii: Vec<f64>,
    is_ring: bool,
}

impl Law {
    /// A cubic between each two radii, which never overshoots them.
    fn radius(&self, point: Vec3) -> f64 {
        let (radii, [from, to], last) = (&self.radii, self.guide.range(), self.radii.len() - 1);
        let along = (self.guide.beside(point) - from) / (to - from) * last as f64;
        let slope = |at: usize| {
            let sides =
                if self.is_ring && at.is_multiple_of(last) { [last, 1] } else { [at.max(1), (at + 1).min(last)] };
            let [before, after] = sides.map(|to| radii[to] - radii[to - 1]);
            if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
        };
        let (inside, at) = (along.clamp(0.0, last as f64), (along.max(0.0) as usize).min(last - 1));
        let (s, rise) = (inside - at as f64, radii[at + 1] - radii[at]);
        let bow = s * (1.0 - s) * ((slope(at) - rise) * (1.0 - s) - (slope(at + 1) - rise) * s);
        let beyond = (along - inside) * slope(inside as usize);
        (radii[at] + rise * s + bow + beyond).max(LEAST_SHARE * radii.iter().copied().fold(f64::INFINITY, f64::min))
    }
}

/// A blend along a half-edge. Its sides are the faces on the left and on the right.
#[derive(Clone)]
pub enum Profile {
    Round(f64),
    Varying(Arc<Law>),
    /// Half of a full round, whose ball also touches the face `far`. Its radius is about `size`.
    Full {
        far: usize,
        size: f64,
    },
    Flat([f64; 2]),
    Angled {
        side: usize,
        distance: f64,
        angle: f64,
    },
}

impl Blend {
    /// The name of its size, and the largest value of that.
    pub(super) fn size(&self) -> (&'static str, f64) {
        match self {
            Self::Fillet(radius) => ("radius", *radius),
            Self::Varying(radii) => ("radius", radii.iter().copied().fold(0.0, f64::max)),
            Self::Chamfer(distance) | Self::Angled { distance, .. } => ("distance", *distance),
            Self::Uneven { distances, .. } => ("distance", distances[0].max(distances[1])),
        }
    }

    /// Its profile along an edge that is followed forwards, with every size passed through `resized`.
    pub(super) fn profile(&self, bench: &Workbench, edge: usize, resized: impl Fn(f64) -> f64) -> Result<Profile> {
        let sized = |value: f64| size(&format!("the {}", self.size().0), value).map(&resized);
        let side_of = |face: usize| {
            let side = bench.sides[edge].map_or(Some(0), |faces| faces.iter().position(|&own| own == face));
            side.ok_or_else(|| {
                Error::argument(format!("edge {edge} is not on face {face}, which its chamfer is measured on"))
            })
        };
        Ok(match *self {
            Self::Fillet(radius) => Profile::Round(sized(radius)?),
            Self::Varying(ref radii) if radii.len() < 2 => {
                return Err(Error::argument("a radius that varies needs two or more values"));
            }
            Self::Varying(ref radii)
                if radii[0] != radii[radii.len() - 1]
                    && bench.graph.segments[edge].ends[0] == bench.graph.segments[edge].ends[1] =>
            {
                return Err(Error::argument(format!(
                    "edge {edge} is closed, so its last radius must be the same as its first"
                )));
            }
            Self::Varying(ref radii) => {
                let radii = radii.iter().map(|&radius| sized(radius)).collect::<Result<_>>()?;
                Profile::varying(&bench.graph.segments[edge].path, radii)
            }
            Self::Chamfer(distance) => Profile::Flat([sized(distance)?; 2]),
            Self::Uneven { face, distances: [own, other] } => {
                Profile::Flat([sized(own)?, sized(other)?]).flipped(side_of(face)? == 1)
            }
            Self::Angled { angle, .. } if !(NEAR..PI - NEAR).contains(&finite("the angle", angle)?) => {
                return Err(Error::argument(format!("the angle must be between 0 and π radians, not {angle}")));
            }
            Self::Angled { face, distance, angle } => {
                Profile::Angled { side: side_of(face)?, distance: sized(distance)?, angle }
            }
        })
    }
}

impl Profile {
    /// A fillet with these radii along a path.
    pub fn varying(path: &Path, radii: Vec<f64>) -> Self {
        match radii.iter().all(|&radius| radius == radii[0]) {
            true => Self::Round(radii[0]),
            false => Self::Varying(Arc::new(Law {
                guide: Guide::new(path.clone(), true),
                radii,
                is_ring: path.ends()[0].distance(path.ends()[1]) < NEAR,
            })),
        }
    }

    pub fn size(&self) -> f64 {
        match *self {
            Self::Round(size) | Self::Full { size, .. } | Self::Angled { distance: size, .. } => size,
            Self::Varying(ref law) => law.radii.iter().copied().fold(0.0, f64::max),
            Self::Flat([left, right]) => left.max(right),
        }
    }

    /// The radius of its ball beside a point of the edge. A chamfer has none.
    pub fn radius(&self, point: Vec3) -> Option<f64> {
        match self {
            Self::Varying(law) => Some(law.radius(point)),
            Self::Round(_) | Self::Full { .. } => Some(self.size()),
            Self::Flat(_) | Self::Angled { .. } => None,
        }
    }

    /// About how far it reaches on faces whose normals are `turn` radians apart.
    pub fn width(&self, turn: f64) -> f64 {
        match *self {
            Self::Flat(_) => self.size(),
            Self::Angled { distance, angle, .. } => distance * (angle.sin() / (turn - angle).sin().abs()).max(1.0),
            _ => self.size() * (turn / 2.0).tan(),
        }
    }

    /// The same blend on the half-edge that runs the other way, if `flip`.
    pub fn flipped(&self, flip: bool) -> Self {
        match *self {
            Self::Flat([left, right]) if flip => Self::Flat([right, left]),
            Self::Angled { side, distance, angle } if flip => Self::Angled { side: 1 - side, distance, angle },
            _ => self.clone(),
        }
    }

    /// Whether `next` carries on from it at a point with no step.
    pub fn leads_to(&self, next: &Self, point: Vec3) -> bool {
        match (self, next) {
            (Self::Flat(own), Self::Flat(other)) => own == other,
            (&Self::Angled { side, distance, angle }, &Self::Angled { side: a, distance: b, angle: c }) => {
                (side, distance, angle) == (a, b, c)
            }
            _ => self.radius(point).zip(next.radius(point)).is_some_and(|(own, other)| (own - other).abs() < NEAR),
        }
    }
}
