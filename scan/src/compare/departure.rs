//! How far the points of one skin are from another, and on which side.

use crate::numbers::{least_by, sort_by_number, thinned};
use crate::skin::{Foot, Sample, Skin};
use kernel_adapter::numeric::*;

/// A face that is no more than this many times as far as the nearest leaves the side in doubt, if it disagrees.
const RIVAL: f64 = 1.15;
/// A face that points the right way is sought up to this many times as far as the nearest, and this share of the diagonal. One
/// that is farther is not the sample's own: a sliver of a scan may point anywhere.
const SOUGHT: [f64; 2] = [10.0, 1e-3];
/// Faces point the same way if the cosine between them is above this.
const FACING: f64 = 0.1;
/// The worst place is sought from this many of the worst samples.
const CLIMBS: usize = 24;

/// Where a sample stands to a surface.
#[derive(Clone, Copy, Debug)]
pub struct Departure {
    pub from: Sample,
    pub distance: f64,
    /// Positive outside. None if it is in doubt.
    pub signed: Option<f64>,
}

impl Skin {
    /// If it `is_robust`, the side is taken only from faces that point the sample's way.
    pub fn departure(&self, from: Sample, is_robust: bool) -> Departure {
        let Some(nearest) = self.foot_within(from.point, f64::INFINITY) else {
            return Departure { from, distance: f64::INFINITY, signed: None };
        };
        let is_facing = |foot: &Foot| foot.at.normal.dot(from.normal) > FACING;
        let is_certain = |foot: &Foot| {
            // A face that points the same way and gives the other side lies behind the point, as seen from the foot.
            let away = from.point - foot.at.point;
            let is_behind = |bounds: &Bounds| {
                (bounds.center() - from.point).dot(away) + (bounds.size() / 2.0).dot(away.map(f64::abs)) >= 0.0
            };
            let disagrees = |other: &Foot| {
                is_facing(other) && other.height * foot.height < -0.1 * foot.distance.powi(2) - tolerance::LAST_BITS
            };
            self.foot_where(from.point, RIVAL * foot.distance, is_behind, disagrees).is_none()
        };
        let decisive = match is_robust {
            false => Some(nearest),
            true if is_facing(&nearest) => Some(nearest).filter(is_certain),
            true => self
                .foot_where(from.point, SOUGHT[0] * nearest.distance + SOUGHT[1] * self.size(), |_| true, is_facing)
                .filter(is_certain),
        };
        Departure { from, distance: nearest.distance, signed: decisive.map(|foot| foot.signed()) }
    }

    /// Those of `count` samples of another skin, which are spread evenly by area.
    pub fn departures(&self, from: &Self, count: usize, is_robust: bool) -> Vec<Departure> {
        map_all(&from.scatter(count), |&sample| self.departure(sample, is_robust))
    }

    /// Walks over a triangle of another skin, away from this one.
    fn climb(&self, from: &Self, mut best: (Sample, f64)) -> (Sample, f64) {
        let (triangle, mut share) = (best.0.triangle, 0.25);
        let corners = from.corners(triangle);
        for _ in 0..40 {
            let ways = triangle::sides(corners).into_iter().flat_map(|[a, b]| [a - b, b - a]);
            let tried = ways.map(|way| from.sample(triangle, triangle::nearest(corners, best.0.point + way * share)));
            match least_by(tried.map(|sample| (sample, self.distance(sample.point))), |each| -each.1) {
                Some(farther) if farther.1 > best.1 * (1.0 + 1e-6) => best = farther,
                _ if share < 1e-3 => break,
                _ => share /= 2.0,
            }
        }
        best
    }

    /// The point of another skin that is farthest from this one, with its distance. It is sought from some known
    /// departures, and from the corners and the middles of the sides of up to `count` triangles.
    pub fn farthest_of(&self, from: &Self, known: &[Departure], count: usize) -> (Vec3, f64) {
        let of_triangle = |&triangle: &u32| {
            let corners = from.corners(triangle);
            // A sliver is widest, and may reach farthest past the border of its face, opposite its blunt corner.
            let [a, b, c] = corners;
            let feet = [[a, b, c], [b, c, a], [c, a, b]].into_iter().filter(|[a, b, c]| (b - a).dot(c - a) < 0.0);
            let middles = triangle::sides(corners).map(|[a, b]| (a + b) / 2.0).into_iter();
            let between = middles.chain([from.middle(triangle)]).chain(feet.map(|[a, b, c]| nearest_on_chord(a, b, c)));
            let normal = from.normal(triangle);
            let exact = corners.map(|point| Sample { point, normal, triangle });
            let samples = exact.into_iter().chain(between.map(|point| from.sample(triangle, point)));
            least_by(samples.map(|sample| (sample, self.distance(sample.point))), |each| -each.1)
        };
        let mut found =
            Vec::from_iter(map_all(&thinned(&Vec::from_iter(from.all()), count), of_triangle).into_iter().flatten());
        found.extend(known.iter().map(|each| (each.from, each.distance)));
        sort_by_number(&mut found, |each| -each.1);
        let peaks = map_all(&found[..found.len().min(CLIMBS)], |&start| self.climb(from, start));
        least_by(peaks, |each| -each.1).map_or((from.bounds.center(), 0.0), |(sample, far)| (sample.point, far))
    }
}
