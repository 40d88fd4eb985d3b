//! Whether a region is a face.
//!
//! That its vertices lie on a primitive proves little. Any two strips of a prism lie on a cylinder, a strip of a cylinder is a
//! plane, a ring of a torus is a cone, and a small enough part of anything is near a sphere.

use super::grow::Grower;
use super::{Kind, Region};
use crate::numbers::{Sorted, range_of, thinned};
use crate::skin::NONE;
use kernel_adapter::numeric::*;
use rustc_hash::FxHashSet;

/// A region that only ends where it drifts out of reach has an rms above this share of the reach.
const DRIFTING: f64 = 0.3;
/// Vertices from a CAD program that need a reach of this share of the sagitta may be of a spline. They count only as a whole face.
/// The second is for a region with many of them.
const ROUGH: [f64; 2] = [0.001, 0.02];
/// The few steps of a small curved face are equal within this ratio; and within the next, to stand out from a surface that runs on.
const EVEN: [f64; 2] = [1.3, 1.01];
/// A neighbour that is this many times narrower is no facet of the same face.
pub const NARROWER: f64 = 4.0;
/// A region is a facet if this share of its border is with other facets.
const AMONG_FACETS: f64 = 0.2;
/// The smooth sides of a flat facet run in no more directions than this.
const MOST_WAYS: usize = 4;
/// In a dense mesh a face has this many triangles, and if it is noisy this share of its vertices inside. Others lie across an edge.
const FEWEST: usize = 12;
const INSIDE: f64 = 0.2;

/// What is taken for a facet.
#[derive(Clone, Copy)]
pub struct Caution {
    /// A fold that stands for a greater sagitta is an edge.
    pub sagitta: f64,
    /// Whether a fold with a smaller one counts, however narrow the neighbour is.
    pub is_wary: bool,
    /// The greatest sagitta of the curved faces that are known.
    pub known: f64,
}

/// The angles between the values of a parameter that are at least some angle apart, less the widest gap round the circle.
fn steps_between(angles: impl Iterator<Item = f64>, least: f64) -> Vec<f64> {
    let angles = Sorted::from_iter(angles);
    let gaps = angles.0.windows(2).map(|pair| pair[1] - pair[0]).chain([angles.min() + TAU - angles.max()]);
    let mut steps = Sorted::from_iter(gaps.filter(|&gap| gap > least)).0;
    steps.pop();
    steps
}

impl Grower<'_> {
    /// Whether it is too much of a coincidence that its vertices lie on its primitive.
    pub fn is_convincing(&self, region: &Region, caution: Caution) -> bool {
        let (primitive, points) = (&region.primitive, thinned(&self.skin.points_of(&region.triangles), 500));
        let is_round = |k: usize| {
            let off_axis = points.iter().filter(|&&point| {
                across(point - primitive.frame.origin, primitive.frame.z).magnitude()
                    > 100.0 * region.reach.min(self.grain.rounding * 10.0)
            });
            let steps = steps_between(
                off_axis.map(|&point| primitive.parameters(point)[k]),
                if self.grain.is_dense {
                    0.0
                } else {
                    f64::max(2e-3, 5.0 * region.reach / [primitive.radius, primitive.second][k].abs()).min(0.1)
                },
            );
            let [least, most] = range_of(steps.iter().copied());
            steps.len() > 3
                || (steps.len() > 1
                    && most < EVEN[usize::from(self.runs_on(region))] * least
                    && (steps.len() == 3 || self.gap(region) <= 1.2 * caution.known))
        };
        let is_exact = region.reach <= 100.0 * self.grain.rounding;
        let spare = points.len().saturating_sub(primitive.kind.freedoms());
        // A symmetric surface has small patches that lie exactly on a sphere or a torus.
        let is_slight = primitive.kind > Kind::Cone && spare <= 2 * primitive.kind.freedoms();
        let is_rough = !self.grain.is_dense
            && region.reach > f64::max(50.0 * self.grain.noise, self.grain.coarseness * ROUGH[usize::from(spare > 60)]);
        region.rms <= DRIFTING * region.reach
            && !((is_rough || is_slight) && self.runs_on(region))
            && (!self.grain.is_dense || self.has_body(region))
            && (primitive.kind == Kind::Plane || spare >= if is_exact { 1 } else { 2 * primitive.kind.freedoms() })
            && match primitive.kind {
                Kind::Plane => true,
                Kind::Cylinder | Kind::Cone => is_round(0),
                Kind::Sphere => {
                    spare > 3 && (self.skin.has_inner_vertex(&region.triangles) || !self.is_prismatic(region, &points))
                }
                Kind::Torus => spare > 1 && is_round(0) && is_round(1),
            }
    }

    fn has_body(&self, region: &Region) -> bool {
        let own = &region.triangles;
        own.len() >= FEWEST
            && (!self.grain.is_noisy()
                || self.skin.inner_vertices(own).len() as f64 >= INSIDE * self.skin.vertices_of(own).len() as f64)
    }

    /// Whether the surface carries on smoothly, and still free, past much of its border.
    fn runs_on(&self, region: &Region) -> bool {
        let own = FxHashSet::from_iter(region.triangles.iter().copied());
        let beyond = region.triangles.iter().flat_map(|&triangle| {
            self.skin.neighbours(triangle).filter(|other| !own.contains(other)).map(move |other| (triangle, other))
        });
        let (open, closed): (Vec<_>, Vec<_>) =
            beyond.partition(|&(triangle, other)| self.is_free(other) && self.is_smooth(triangle, other));
        20 * open.len() > closed.len()
    }

    /// Whether a ruled surface passes through its vertices too.
    fn is_prismatic(&self, region: &Region, points: &[Vec3]) -> bool {
        let facets = self.facets(&region.triangles);
        let mut ruled = [Kind::Cylinder, Kind::Cone]
            .into_iter()
            .flat_map(|kind| super::guess::fitted(kind, &facets, points, self.skin.size()));
        ruled.any(|fit| fit.worst(points) <= region.reach)
    }

    /// Whether it may be a strip or a ring of a face that is still free.
    pub fn may_be_facet(&self, region: &Region, caution: Caution) -> bool {
        let (skin, kind) = (self.skin, region.primitive.kind);
        if kind != Kind::Plane && skin.has_inner_vertex(&region.triangles) {
            return false;
        }
        let own = FxHashSet::from_iter(region.triangles.iter().copied());
        let sides =
            region.triangles.iter().flat_map(|&triangle| [0, 1, 2].map(|k| (triangle, k, skin.links(triangle)[k])));
        let border = Vec::from_iter(
            sides.filter(|side| side.2 != NONE && !own.contains(&side.2)).map(|side| (side, self.bend(side.0, side.1))),
        );
        if kind == Kind::Plane && !self.grain.is_dense {
            let mut ways = Vec::<Vec3>::new();
            for ((triangle, k, _), _) in
                border.iter().filter(|((triangle, _, other), _)| self.is_smooth(*triangle, *other))
            {
                let [from, to] = skin.side(*triangle, *k).map(|end| skin.point(end));
                ways.extend(
                    Some(unit(to - from)).filter(|way| ways.iter().all(|old| old.cross(*way).magnitude() > 1e-2)),
                );
                if ways.len() > MOST_WAYS {
                    return false;
                }
            }
        }
        let length: f64 = border.iter().map(|each| each.1.length).sum();
        let width = 2.0 * skin.area_of(&region.triangles) / length;
        let among = border.iter().filter(|((triangle, k, other), bend)| {
            let [from, to] = skin.side(*triangle, *k).map(|end| skin.point(end));
            let is_ruling = matches!(kind, Kind::Cylinder | Kind::Cone)
                && region.primitive.height((from + to) / 2.0).abs() <= region.reach
                && unit(to - from).dot(region.primitive.frame.z).abs() > 0.02;
            let width = width.max(bend.widths[0]);
            let is_like = bend.widths[1] * NARROWER >= width
                && bend.sagitta()
                    <= if caution.is_wary && kind == Kind::Plane { self.tolerance } else { caution.sagitta };
            self.is_free(*other)
                && self.is_smooth(*triangle, *other)
                && !is_ruling
                && (is_like || (caution.is_wary && width * bend.fold / 8.0 <= caution.sagitta))
        });
        among.map(|each| each.1.length).sum::<f64>() > AMONG_FACETS * length
    }
}
