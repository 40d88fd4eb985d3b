//! The contours of one cut, and how two cuts differ.

use crate::numbers::{least_by, rms};
use crate::skin::{Contour, Skin};
use kernel_adapter::numeric::*;

const DIRECTIONS: usize = 360;
/// The share of a range that has no station, at each end.
const MARGIN: f64 = 0.02;

/// Even heights over a range, less its margins.
pub fn stations(range: Range, count: usize) -> Vec<f64> {
    let inner = [MARGIN, 1.0 - MARGIN].map(|share| lerp(range, share));
    if count < 2 { vec![lerp(range, 0.5)] } else { steps(inner, count - 1).collect() }
}

#[derive(Clone, Default)]
pub struct Profile(pub Vec<Contour>);

impl Profile {
    /// Those of a skin at rising heights in a frame.
    pub fn of(skin: &Skin, frame: &Frame, levels: &[f64]) -> Vec<Self> {
        skin.slices(frame, levels).into_iter().map(Self).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn count(&self, is_closed: bool) -> usize {
        self.0.iter().filter(|contour| contour.is_closed == is_closed).count()
    }

    fn chords(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.0.iter().flat_map(Contour::chords)
    }

    pub fn length(&self) -> f64 {
        self.0.iter().map(Contour::length).sum()
    }

    /// Of what its closed contours hold, less the holes.
    pub fn area(&self) -> f64 {
        self.0.iter().map(Contour::area).sum::<f64>().abs()
    }

    /// Of its area, or of its lines if some are open.
    pub fn centroid(&self) -> Vec2 {
        let is_region = self.count(false) == 0 && self.area() > tolerance::SLACK * self.length().powi(2);
        let part =
            |[a, b]: [Vec2; 2]| if is_region { ((a + b) / 3.0, a.perp_dot(b)) } else { ((a + b) / 2.0, a.distance(b)) };
        let (sum, weight) = self
            .chords()
            .map(part)
            .fold((Vec2::zero(), 0.0), |(sum, all), (at, weight)| (sum + at * weight, all + weight));
        sum / weight
    }

    /// How far it reaches from a centre in each direction.
    fn envelope(&self, center: Vec2) -> Vec<Option<f64>> {
        let (mut radii, step) = (vec![None::<f64>; DIRECTIONS], TAU / DIRECTIONS as f64);
        for [a, b] in self.chords().map(|chord| chord.map(|end| end - center)) {
            let (from, turn) = (a.y.atan2(a.x), a.perp_dot(b).atan2(a.dot(b)));
            let [first, last] = [from.min(from + turn), from.max(from + turn)].map(|angle| angle / step - 0.5);
            for at in first.ceil() as i64..=last.floor() as i64 {
                let (sin, cos) = ((at as f64 + 0.5) * step).sin_cos();
                let radius =
                    Some(a.perp_dot(b) / Vec2::new(cos, sin).perp_dot(b - a)).filter(|radius| radius.is_finite());
                let own = &mut radii[at.rem_euclid(DIRECTIONS as i64) as usize];
                *own = own.iter().copied().chain(radius).reduce(f64::max);
            }
        }
        radii
    }

    fn envelopes(pair: [(&Self, Vec2); 2]) -> Vec<[f64; 2]> {
        let [first, second] = pair.map(|(profile, center)| profile.envelope(center));
        first.into_iter().zip(second).filter_map(|(a, b)| Some([a?, b?])).collect()
    }

    /// How much farther out than a reference it is, in each direction from that one's centroid.
    pub fn beyond_envelope(&self, reference: &Self) -> Vec<f64> {
        let center = reference.centroid();
        Self::envelopes([(self, center), (reference, center)]).into_iter().map(|[own, other]| own - other).collect()
    }

    /// How unlike two envelopes are, whatever their places and sizes.
    pub fn unlikeness(&self, other: &Self) -> f64 {
        let radii = Self::envelopes([(self, self.centroid()), (other, other.centroid())]);
        let [own, others] = [0, 1].map(|k| radii.iter().map(|pair| pair[k]).sum::<f64>() / radii.len() as f64);
        rms(radii.iter().map(|pair| pair[0] / own - pair[1] / others))
    }

    /// Its contour round the largest area, or else its longest.
    pub fn main(&self) -> Self {
        let rank = |contour: &&Contour| if contour.is_closed { -contour.area().abs() } else { 1.0 / contour.length() };
        Self(least_by(&self.0, rank).into_iter().cloned().collect())
    }

    /// For even steps along it, moved by `shift`: how far outside a reference each is.
    pub fn outside(&self, reference: &Self, shift: Vec2) -> Vec<f64> {
        let (step, mut passed, mut points) = (self.length() / DIRECTIONS as f64, 0.0, Vec::new());
        for [a, b] in self.chords() {
            let length = a.distance(b);
            while (points.len() as f64 + 0.5) * step < passed + length {
                points.push(a + (b - a) * (((points.len() as f64 + 0.5) * step - passed) / length) + shift);
            }
            passed += length;
        }
        let signed = |&point: &Vec2| {
            let to_chord = |[a, b]: [Vec2; 2]| {
                let foot = a + (b - a) * ((point - a).dot(b - a) / a.distance2(b)).clamp(0.0, 1.0);
                (foot.distance(point), (point - a).perp_dot(b - a) / a.distance(b))
            };
            // At a corner, the chord that the point is most squarely beside knows the side.
            let (far, side) = least_by(reference.chords().map(to_chord), |each| each.0 - 1e-9 * each.1.abs())?;
            Some(far.copysign(side))
        };
        map_all(&points, signed).into_iter().flatten().collect()
    }
}
