//! Statistics of how far one surface is from another.

use crate::figures::Xyz;
use kernel_adapter::Vec3;
use kernel_adapter::numeric::InnerSpace;
use scan::compare::departure::Departure;
use scan::numbers::{Sorted, range_of};
use scan::skin::Skin;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// Of the signed distances that are not in doubt.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Sides {
    signed_min: Option<f64>,
    signed_max: Option<f64>,
    pub ambiguous_fraction: f64,
}

/// The figures for the samples of one surface against another.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Deviation {
    pub max: f64,
    worst_point: Xyz,
    samples: usize,
    mean: f64,
    rms: f64,
    p95: f64,
    signed_mean: Option<f64>,
    #[serde(flatten)]
    sides: Sides,
    signed_samples: usize,
    ambiguous_samples: usize,
}

/// The distances of some samples.
pub struct Distances {
    pub unsigned: Sorted,
    pub signed: Sorted,
}

/// The samples in one slice along an axis.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Slice {
    offset: f64,
    signed_mean: Option<f64>,
    rms: f64,
    samples: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum SignMode {
    #[default]
    Robust,
    Nearest,
}

impl Distances {
    pub fn of(samples: &[Departure]) -> Self {
        Self {
            unsigned: samples.iter().map(|each| each.distance).collect(),
            signed: samples.iter().filter_map(|each| each.signed).collect(),
        }
    }

    /// A figure of the signed ones, if there are any.
    pub fn signed(&self, figure: impl Fn(&Sorted) -> f64) -> Option<f64> {
        (!self.signed.0.is_empty()).then(|| figure(&self.signed))
    }

    pub fn ambiguous(&self) -> usize {
        self.unsigned.0.len() - self.signed.0.len()
    }

    pub fn sides(&self) -> Sides {
        let ambiguous_fraction = self.ambiguous() as f64 / self.unsigned.0.len().max(1) as f64;
        Sides { signed_min: self.signed(Sorted::min), signed_max: self.signed(Sorted::max), ambiguous_fraction }
    }
}

/// The samples of one surface against another, and the figures for them.
pub fn one_way(from: &Skin, to: &Skin, count: usize, mode: SignMode) -> (Vec<Departure>, Deviation) {
    let found = to.departures(from, count, mode == SignMode::Robust);
    // The worst place is often a corner, which no even spread of samples meets.
    let (distances, (worst, max)) = (Distances::of(&found), to.farthest_of(from, &found, count.div_ceil(4)));
    let figures = Deviation {
        max,
        worst_point: worst.into(),
        samples: found.len(),
        mean: distances.unsigned.mean(),
        rms: distances.unsigned.rms(),
        p95: distances.unsigned.quantile(0.95),
        signed_mean: distances.signed(Sorted::mean),
        sides: distances.sides(),
        signed_samples: distances.signed.0.len(),
        ambiguous_samples: distances.ambiguous(),
    };
    (found, figures)
}

pub fn slices(samples: &[Departure], axis: Vec3, count: usize) -> Vec<Slice> {
    let place = |each: &Departure| each.from.point.dot(axis);
    let ([low, high], mut bins) = (range_of(samples.iter().map(place)), vec![Vec::new(); count]);
    let width = (high - low) / count as f64;
    samples.iter().for_each(|each| bins[(((place(each) - low) / width) as usize).min(count - 1)].push(*each));
    let section = |(i, bin): (usize, &Vec<Departure>)| {
        let distances = Distances::of(bin);
        Slice {
            offset: (i as f64 + 0.5) * width,
            signed_mean: distances.signed(Sorted::mean),
            rms: distances.unsigned.rms(),
            samples: bin.len(),
        }
    };
    bins.iter().enumerate().filter(|each| !each.1.is_empty()).map(section).collect()
}
