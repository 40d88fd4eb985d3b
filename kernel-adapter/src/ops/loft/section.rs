//! The sections of a loft, made to match.
//!
//! Each gets a parameter from 0 to 1 that starts where it twists least against the one before, or else at the first guide.
//! All are then cut wherever any has a corner, so that like parts can be joined.

use crate::numeric::error::{Error, Result};
use crate::numeric::roots::minimum;
use crate::numeric::tolerance::{SLACK, SMALLEST};
use crate::numeric::*;
use crate::ops::sketch::profile;
use crate::ops::sketch::wire::{JOINT, Leg, Wire};

pub const SAMPLES: usize = 96;
/// Corners whose parameters are this close are joined to each other.
const ALIKE: f64 = 1e-6;

pub struct Section {
    /// A point has none.
    legs: Vec<Leg>,
    /// How many of them go from each guide to the next.
    pub spans: Vec<usize>,
    /// The parameter at the start of each leg, and 1, before the shift.
    stops: Vec<f64>,
    shift: f64,
    /// At its centre, with z pointing on along the loft.
    pub plane: Frame,
}

impl Section {
    /// The leg at a parameter, and the share of the way along it.
    fn place(&self, at: f64) -> (usize, f64) {
        let at = (at + self.shift).rem_euclid(1.0);
        let i = self.stops.partition_point(|&stop| stop <= at).clamp(1, self.legs.len()) - 1;
        (i, (at - self.stops[i]) / (self.stops[i + 1] - self.stops[i]))
    }

    fn point(&self, at: f64) -> Vec3 {
        if self.is_point() {
            return self.plane.origin;
        }
        let (i, share) = self.place(at);
        self.legs[i].point(share)
    }

    pub fn samples(&self) -> impl Iterator<Item = Vec3> {
        steps([0.0, 1.0], SAMPLES).skip(1).map(|at| self.point(at))
    }

    /// The parameters of its corners.
    fn corners(&self) -> impl Iterator<Item = f64> {
        let smooth = matches!(&self.legs[..], [only] if only.path.curve().period().is_some());
        self.stops[..self.legs.len()]
            .iter()
            .filter(move |_| !smooth)
            .map(|stop| (stop - self.shift + ALIKE).rem_euclid(1.0) - ALIKE)
    }

    pub fn part(&self, [from, to]: Range) -> Leg {
        let (i, middle) = self.place((from + to) / 2.0);
        let half = (to - from) / 2.0 / (self.stops[i + 1] - self.stops[i]);
        let snapped = |share: f64| if (share - share.round()).abs() < 100.0 * ALIKE { share.round() } else { share };
        self.legs[i].part([middle - half, middle + half].map(snapped))
    }

    /// Shifts its parameter to twist least against another section. With `by_corners`, corner must meet corner.
    fn align(&mut self, before: &Self, by_corners: bool) {
        let arms: Vec<Vec3> = before.samples().map(|point| point - before.plane.origin).collect();
        let twist = |shift: f64| {
            -steps([shift, shift + 1.0], SAMPLES)
                .skip(1)
                .zip(&arms)
                .map(|(at, arm)| (self.point(at) - self.plane.origin).dot(*arm))
                .sum::<f64>()
        };
        let least = |shifts: &mut dyn Iterator<Item = f64>| {
            shifts.map(|shift| (shift, twist(shift))).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
        };
        let first = before.corners().next().unwrap_or(-before.shift);
        let cornered = least(&mut self.stops[..self.legs.len()].iter().map(|stop| stop - first));
        if by_corners {
            self.shift = cornered.0;
            return;
        }
        // A shift by whole steps only turns the list of samples round.
        let own = Vec::from_iter(self.samples().map(|point| point - self.plane.origin));
        let turned = |by: usize| -own[by..].iter().chain(&own[..by]).zip(&arms).map(|(a, b)| a.dot(*b)).sum::<f64>();
        let (step, twists) = (1.0 / SAMPLES as f64, (0..SAMPLES).map(|by| (by, turned(by))));
        let rough = twists.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |least| least.0 as f64 * step);
        let free = minimum(twist, [rough - step, rough + step]);
        self.shift = if cornered.1 <= free.1 + SLACK * free.1.abs() { cornered.0 } else { free.0 };
    }

    /// That of a closed plane wire, which runs anticlockwise about the way `onward`.
    fn of(wire: &Wire, onward: Vec3) -> Result<Self> {
        let plane = profile::closed_plane(wire, &[])?;
        let plane = Frame::new(center(wire), plane.z * plane.z.dot(onward).signum());
        let face = profile::face(plane, wire, &[])?;
        let first = face.coedges().find(|used| used.edge.path().ends() == wire.legs[0].path.ends());
        let is_anticlockwise = first.is_none_or(|used| used.forward == wire.legs[0].forward);
        let legs = if is_anticlockwise { wire.legs.clone() } else { wire.reversed().legs };
        Ok(Self { spans: vec![legs.len()], legs, stops: Vec::new(), shift: 0.0, plane })
    }

    pub fn is_point(&self) -> bool {
        self.legs.is_empty()
    }

    /// Its point that is nearest another, after the leg and the share of the way along that.
    pub fn nearest(&self, point: Vec3) -> (usize, f64, Vec3) {
        let feet = self.legs.iter().enumerate().map(|(at, leg)| (at, leg.share(leg.path.nearest(point).0)));
        let feet = feet.map(|(at, share)| (at, share, self.legs[at].point(share)));
        feet.min_by(|a, b| a.2.distance2(point).total_cmp(&b.2.distance2(point))).unwrap_or((0, 0.0, self.plane.origin))
    }

    /// Cuts it at points, and starts it at the first. Gives the order in which it then passes them.
    pub fn cut_at(&mut self, points: &[Vec3]) -> Vec<usize> {
        if let [Leg { path, .. }] = &mut self.legs[..]
            && let Some(period) = path.curve().period()
        {
            let start = path.nearest(points[0]).0;
            *path = path.part([start, start + period]);
        }
        for &point in points {
            let (at, share, foot) = self.nearest(point);
            if (0..2).all(|end| self.legs[at].end(end).0.distance(foot) > JOINT) {
                let halves = [[0.0, share], [share, 1.0]].map(|shares| self.legs[at].part(shares));
                self.legs.splice(at..=at, halves);
            }
        }
        let start = |legs: &[Leg], point: Vec3| {
            (0..legs.len())
                .min_by(|&a, &b| legs[a].end(0).0.distance2(point).total_cmp(&legs[b].end(0).0.distance2(point)))
                .unwrap_or(0)
        };
        let first = start(&self.legs, points[0]);
        self.legs.rotate_left(first);
        let mut starts =
            Vec::from_iter(points.iter().enumerate().map(|(number, &point)| (start(&self.legs, point), number)));
        starts.sort_unstable();
        let ends = starts[1..].iter().map(|start| start.0).chain([self.legs.len()]);
        self.spans = starts.iter().zip(ends).map(|(start, end)| end - start.0).collect();
        starts.into_iter().map(|start| start.1).collect()
    }

    /// Shares its parameter out evenly among its spans, and within those among the legs: by their lengths, unless all are `alike`.
    fn measure(&mut self, alike: bool) {
        let (mut weights, count) =
            (self.legs.iter().map(|leg| if alike { 1.0 } else { leg.path.measure().0 }), self.spans.len());
        self.stops = vec![0.0];
        for (number, &legs) in self.spans.iter().enumerate() {
            let mut sums = vec![0.0];
            weights.by_ref().take(legs).for_each(|weight| sums.push(sums[sums.len() - 1] + weight));
            self.stops.extend(sums[1..].iter().map(|sum| (number as f64 + sum / sums[legs]) / count as f64));
        }
    }
}

fn center(wire: &Wire) -> Vec3 {
    let parts = wire.legs.iter().map(|leg| leg.path.measure());
    let (length, moment) =
        parts.fold((0.0, Vec3::zero()), |sum, (length, center)| (sum.0 + length, sum.1 + center * length));
    moment / length
}

/// The sections of some wires, and of the points that may come before and after them. They are not yet matched.
pub fn sections(wires: &[Wire], tips: [Option<Vec3>; 2]) -> Result<Vec<Section>> {
    let centers = Vec::from_iter(tips[0].into_iter().chain(wires.iter().map(center)).chain(tips[1]));
    let onward = |at: usize| centers[(at + 1).min(centers.len() - 1)] - centers[at.max(1) - 1];
    let numbered = wires.iter().zip(tips[0].iter().count()..);
    let mut sections = numbered.map(|(wire, at)| Section::of(wire, onward(at))).collect::<Result<Vec<_>>>()?;
    for (end, tip) in (0..2).filter_map(|end| Some((end, tips[end]?))) {
        let plane = sections[end * (sections.len() - 1)].plane.at(tip);
        let point = Section { legs: Vec::new(), spans: Vec::new(), stops: vec![0.0], shift: 0.0, plane };
        sections.insert(end * sections.len(), point);
    }
    Ok(sections)
}

/// Gives the sections their parameters, and turns them to twist least unless they are `guided`. Gives the parameters at which
/// all are cut.
pub fn matched(sections: &mut [Section], guided: bool) -> Result<Vec<f64>> {
    let mut spans = sections.iter().filter(|section| !section.is_point()).map(|section| &section.spans);
    let alike = spans.next().is_some_and(|first| spans.all(|other| other == first));
    sections.iter_mut().for_each(|section| section.measure(alike));
    for at in 1..sections.len() {
        let [before, section] = &mut sections[at - 1..=at] else { continue };
        if !guided && !before.is_point() && !section.is_point() {
            section.align(before, alike && section.legs.len() > 1);
        }
        let is_behind =
            |(a, b): &(Vec3, Vec3)| (b - a).dot(section.plane.z).min((b - a).dot(before.plane.z)) < SMALLEST;
        if let Some((point, _)) = before.samples().zip(section.samples()).find(is_behind) {
            return Err(
                Error::argument(format!("profile {at} does not lie wholly beyond profile {}", at - 1)).at(point)
            );
        }
    }
    let mut cuts: Vec<f64> = sections.iter().flat_map(Section::corners).collect();
    cuts.sort_by(f64::total_cmp);
    cuts.dedup_by(|a, b| *a - *b < ALIKE);
    cuts.extend(cuts.is_empty().then_some(0.0));
    cuts.push(cuts[0] + 1.0);
    Ok(cuts)
}
