//! Where along an axis a profile stays the same.

use crate::compare::profile::Profile;
use crate::numbers::{most, rms};
use kernel_adapter::numeric::*;

/// How a profile differs from another.
#[derive(Clone, Copy, Default)]
pub struct Change {
    /// Of its centroid.
    pub shift: f64,
    /// Of its shape, both ways, with the centroids together.
    pub rms: f64,
    pub most: f64,
    pub length: f64,
}

impl Change {
    fn between(first: &Profile, second: &Profile) -> Self {
        let shift = second.centroid() - first.centroid();
        let apart = [first.outside(second, shift), second.outside(first, -shift)].concat();
        let (rms, most) = (rms(apart.clone()), most(apart.into_iter().map(f64::abs)));
        Self { shift: shift.magnitude(), rms, most, length: second.length() - first.length() }
    }
}

/// Stations in a row.
pub struct Run {
    pub stations: std::ops::Range<usize>,
    pub is_constant: bool,
}

/// The runs of profiles that match their first, and between those the runs that match nothing. For each profile that is not
/// empty, also its change from the first of the constant run that it is in or follows.
pub fn runs(profiles: &[Profile], most_rms: f64, most_shift: f64) -> (Vec<Run>, Vec<Option<Change>>) {
    let (mut runs, mut changes, mut first, mut last) = (Vec::<Run>::new(), vec![None; profiles.len()], 0, None);
    while let Some(start) = (first..profiles.len()).find(|&at| !profiles[at].is_empty()) {
        let alike = profiles[start + 1..]
            .iter()
            .take_while(|each| !each.is_empty())
            .map(|each| Change::between(&profiles[start], each));
        let alike = Vec::from_iter(alike.take_while(|change| change.rms <= most_rms && change.shift <= most_shift));
        let is_constant = !alike.is_empty();
        first = start + 1 + alike.len();
        last = if is_constant { Some(start) } else { last.or(Some(start)) };
        changes[start] = last.map(|last| Change::between(&profiles[last], &profiles[start]));
        (start + 1..).zip(alike).for_each(|(at, change)| changes[at] = Some(change));
        match runs.last_mut() {
            Some(run) if !run.is_constant && !is_constant && run.stations.end == start => run.stations.end = first,
            _ => runs.push(Run { stations: start..first, is_constant }),
        }
    }
    (runs, changes)
}
