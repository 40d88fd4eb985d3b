//! Follows the intersection of two faces that has no closed form, from vertex to vertex.
//!
//! Each step goes along the tangent, and Newton's method brings it back onto both surfaces. A step is taken only if the
//! curve turns little, keeps its sense and keeps the angle between the surfaces, so steps shrink towards a point of
//! tangency and never jump to the next branch. Such a point becomes a vertex.
//!
//! ```text
//!     ●──·──·──·──·─·─··●··─·──·──●      ● at the ends: where an edge of one face passes through the other
//!                       :                ● in the middle: a tangency, where branches cross. Those that
//!                       ·──·──●            leave it are picked up on a small ring round it
//! ```
//!
//! Branches that start at a vertex are followed first. `seeds` then gives points on the closed ones, which no edge leads
//! to. `trace` makes a curve of the samples of each branch.

use super::pair::{CurvePoint, Pair, SectionVertex};
use super::seeds;
use super::trace::guide;
use crate::geometry::Path;
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::{GRAZING, MOST_GROWTH};
use crate::numeric::*;
use crate::topology::{Edge, Place};

/// The share of an edge's size that is stepped along a tangent, to see whether the edge goes that way.
const TRIAL_STEP: f64 = 1e-3;
/// The sine below which a branch is not followed even from a tangency: its direction is rounding.
const FAINTEST_CROSSING: f64 = 1e-7;

const MOST_STEPS: usize = 5000;
const MOST_BRANCHES: usize = 20_000;

#[derive(Clone, Copy)]
#[allow(clippy::large_enum_variant, reason = "nearly all are regular")]
enum Target<'a> {
    /// The surfaces cross here. A branch has been followed backwards, forwards.
    Regular(CurvePoint<'a>, [bool; 2]),
    /// They touch, and branches are picked up at this distance.
    Singular(f64),
}

enum End {
    Vertex(usize),
    Closed,
    Left,
}

fn heading(sample: CurvePoint<'_>, sense: f64) -> CurvePoint<'_> {
    CurvePoint { tangent: sample.tangent * sense, ..sample }
}

fn reversed<'a>(samples: &[CurvePoint<'a>]) -> Vec<CurvePoint<'a>> {
    samples.iter().rev().map(|sample| heading(*sample, -1.0)).collect()
}

/// Whether a point is on one of some edges, for surfaces that cross at an angle with this sine. The flatter that is, the
/// farther their gaps let their intersection stray from the edge.
pub fn is_along(edges: &[&Edge], point: Vec3, sine: f64) -> bool {
    edges.iter().any(|edge| edge.path().within(point, 4.0 * edge.reach() / sine.max(GRAZING)).is_some())
}

/// What the caller knows of how two faces meet.
pub struct Foreknown<'a> {
    /// The edges in which they are known to meet. Nothing is marched along those.
    pub edges: &'a [&'a Edge],
    /// The parameters of each face within which there may be sections that pass no vertex, if there may be any.
    pub rings_in: &'a dyn Fn() -> Option<[Rect; 2]>,
    /// Whether the gate will search the result for crossings.
    pub is_checked: bool,
}

pub struct Marcher<'a, 'b> {
    known: &'b Foreknown<'b>,
    pair: &'b Pair<'a>,
    vertices: &'b mut Vec<SectionVertex>,
    targets: Vec<Target<'a>>,
    found: Vec<(Path, [usize; 2])>,
}

impl<'a, 'b> Marcher<'a, 'b> {
    /// Every branch inside both faces, with the vertices at its ends. Vertices are added as they are found.
    pub fn branches(
        pair: &'b Pair<'a>,
        vertices: &'b mut Vec<SectionVertex>,
        known: &'b Foreknown<'b>,
    ) -> Result<Vec<(Path, [usize; 2])>> {
        let mut marcher = Self { known, pair, vertices, targets: Vec::new(), found: Vec::new() };
        marcher.targets = (0..marcher.vertices.len()).map(|vertex| marcher.target(vertex)).collect();
        let (mut next, mut seeds) = (0, None);
        while marcher.found.len() < MOST_BRANCHES {
            if next < marcher.targets.len() {
                marcher.leave(next)?;
                next += 1;
            } else if let Some(seed) = seeds
                .get_or_insert_with(|| (known.rings_in)().map_or(Vec::new(), |parts| seeds::all_over(pair, parts)))
                .pop()
            {
                marcher.through(seed, false)?;
            } else {
                return Ok(marcher.found);
            }
        }
        Err(Error::unresolved("two faces meet in too many curves", pair.region.center()))
    }

    fn target(&self, vertex: usize) -> Target<'a> {
        let SectionVertex { point, tolerance } = self.vertices[vertex];
        let has_apex = self.pair.faces.map(|face| seeds::apex_at(face.surface(), point, 10.0 * tolerance).is_some());
        let crossing = |sample: &CurvePoint| {
            sample.sine > 5.0 * GRAZING
                && sample.point.distance(point) <= MOST_GROWTH * tolerance
                && has_apex == [false; 2]
        };
        if let Some(sample) = self.pair.relax(point, None, self.pair.probes()).filter(crossing) {
            return Target::Regular(sample, [false; 2]);
        }
        let smooth = (0..2).filter(|&i| !has_apex[i]).map(|i| self.pair.faces[i].surface().feature_size(point));
        let reach = smooth.fold(self.pair.region.diagonal(), f64::min);
        let others = self.vertices.iter().map(|other| other.point.distance(point)).filter(|&apart| apart > 0.0);
        Target::Singular(others.map(|apart| 0.25 * apart).fold(0.04 * reach, f64::min))
    }

    fn add_vertex(&mut self, point: Vec3) -> usize {
        self.vertices.push(SectionVertex { point, tolerance: self.pair.tolerance });
        self.targets.push(self.target(self.vertices.len() - 1));
        self.vertices.len() - 1
    }

    /// Whether a declared edge leaves a sample in the given sense.
    fn is_declared(&self, start: &CurvePoint, sense: f64) -> bool {
        self.known.edges.iter().any(|edge| {
            let step = TRIAL_STEP * edge.bounds().diagonal().min(self.pair.feature_size(start.point));
            edge.path().within(start.point + start.tangent * (sense * step), 0.05 * step + edge.reach()).is_some()
        })
    }

    /// Follows the branches that leave a vertex.
    fn leave(&mut self, vertex: usize) -> Result<()> {
        if let Target::Singular(radius) = self.targets[vertex] {
            let seeds = seeds::around(self.pair, self.vertices[vertex].point, radius);
            return seeds.into_iter().try_for_each(|seed| self.through(seed, true));
        }
        for way in [1, 0] {
            if let Target::Regular(start, followed) = &mut self.targets[vertex]
                && !std::mem::replace(&mut followed[way], true)
            {
                let start = *start;
                if self.is_declared(&start, sign(way == 1)) {
                    continue;
                }
                if let (samples, End::Vertex(end)) = self.follow(start, sign(way == 1), false)? {
                    self.keep(&samples, [vertex, end])?;
                }
            }
        }
        Ok(())
    }

    /// Follows the branch through a point, unless it is known.
    fn through(&mut self, seed: Vec3, near_vertex: bool) -> Result<()> {
        let slack = 20.0 * self.pair.tolerance;
        let on_known = |point: Vec3, slack: f64| self.found.iter().any(|(path, _)| path.within(point, slack).is_some());
        if !self.pair.region.contains(seed) || on_known(seed, slack) {
            return Ok(());
        }
        let Some(start) = self.pair.relax(seed, None, self.pair.probes()) else { return Ok(()) };
        let places = self.pair.places(&start);
        let inside = if near_vertex { !places.contains(&Place::Outside) } else { places == [Place::Inside; 2] };
        let clearance = |(vertex, target): (&SectionVertex, &Target)| match target {
            Target::Singular(radius) => vertex.point.distance(start.point) - 0.5 * radius,
            Target::Regular(sample, _) => sample.point.distance(start.point) - slack,
        };
        if !inside
            || start.sine < if near_vertex { FAINTEST_CROSSING } else { GRAZING }
            || self.vertices.iter().zip(&self.targets).any(|vertex| clearance(vertex) < 0.0)
            || is_along(self.known.edges, start.point, start.sine)
            || on_known(start.point, slack / (100.0 * start.sine).clamp(0.1, 1.0))
        {
            return Ok(());
        }
        // A branch that leaves a face with no vertex there has slipped past an edge, and dropping it could hide an overlap.
        let stray = || match near_vertex {
            true => Ok(()),
            false => Err(Error::unresolved("the curve in which two faces meet leaves one at no edge", start.point)),
        };
        match self.follow(start, 1.0, true)? {
            (samples, End::Closed) => {
                let vertex = self.add_vertex(start.point);
                self.targets[vertex] = Target::Regular(start, [true; 2]);
                self.keep(&samples, [vertex; 2])
            }
            (ahead, End::Vertex(last)) => match self.follow(start, -1.0, false)? {
                (behind, End::Vertex(first)) => self.keep(&[&reversed(&behind), &ahead[1..]].concat(), [first, last]),
                _ => stray(),
            },
            _ => stray(),
        }
    }

    /// Whether the curve runs simply from one sample to the other. Both head the way of travel.
    fn joins(&self, a: &CurvePoint<'a>, b: &CurvePoint<'a>, sense: f64) -> bool {
        let (chord, length) = (unit(b.point - a.point), a.point.distance(b.point));
        let straight = a.tangent.dot(b.tangent) > 0.85 && chord.dot(a.tangent).min(chord.dot(b.tangent)) > 0.93;
        let alike = |x: f64, y: f64| x.min(y) > 0.35 * x.max(y);
        straight && alike(a.sine, b.sine) && {
            let (point, slope) = guide(a, b, 0.5);
            self.pair.relax(point, Some(slope), a.probes).is_some_and(|middle| {
                middle.point.distance(point) < 0.005 * length + self.pair.fit_tolerance()
                    && middle.tangent.dot(unit(slope)) * sense > 0.99
                    && middle.sine > 0.6 * a.sine.min(b.sine)
            })
        }
    }

    /// Takes the last step, to a vertex within `step`, if there is one. Otherwise shortens `step` so as to pass none.
    fn arrive(
        &mut self,
        here: &CurvePoint<'a>,
        sense: f64,
        home: Option<CurvePoint<'a>>,
        step: &mut f64,
    ) -> Option<(CurvePoint<'a>, End)> {
        let place = |(vertex, target): (&SectionVertex, &Target)| match target {
            Target::Regular(sample, _) => sample.point,
            Target::Singular(_) => vertex.point,
        };
        let places = self.vertices.iter().zip(&self.targets).map(place).chain(home.map(|home| home.point));
        let mut ahead: Vec<(f64, usize, Vec3)> = (places.enumerate())
            .map(|(i, point)| (point.distance(here.point), i, point))
            .filter(|&(apart, i, _)| apart <= 2.0 * *step || matches!(self.targets.get(i), Some(Target::Singular(_))))
            .filter(|&(apart, _, point)| apart > 0.0 && (point - here.point).dot(here.tangent) > 0.8 * apart)
            .collect();
        ahead.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (apart, i, point) in ahead {
            let sample = match self.targets.get(i) {
                Some(&Target::Singular(radius)) => {
                    let chord = (point - here.point) / apart;
                    if apart <= 1.5 * radius && chord.dot(here.tangent) > 0.98 {
                        let tangent = chord * (2.0 * chord.dot(here.tangent)) - here.tangent;
                        return Some((CurvePoint { point, tangent, sine: 0.0, probes: here.probes }, End::Vertex(i)));
                    }
                    *step = step.min(0.5 * apart);
                    continue;
                }
                Some(Target::Regular(sample, _)) => heading(*sample, sense),
                None => heading(home?, sense),
            };
            if apart <= 1.3 * *step {
                if self.joins(here, &sample, sense) {
                    let Some(Target::Regular(_, followed)) = self.targets.get_mut(i) else {
                        return Some((sample, End::Closed));
                    };
                    followed[usize::from(sense < 0.0)] = true;
                    return Some((sample, End::Vertex(i)));
                }
                *step = 0.5 * apart;
            }
        }
        None
    }

    /// Adds a vertex where the surfaces touch, if the curve is heading for such a point.
    fn look_for_tangency(&mut self, here: &CurvePoint<'a>) {
        let reach = self.pair.feature_size(here.point);
        let known = |point: Vec3, within: f64| {
            let mut singular =
                self.vertices.iter().zip(&self.targets).filter(|vertex| matches!(vertex.1, Target::Singular(_)));
            singular.any(|(vertex, _)| vertex.point.distance(point) < within)
        };
        if !known(here.point, 0.05 * reach)
            && let Some(point) = self.pair.touching_point(here).filter(|&point| !known(point, 0.02 * reach))
        {
            self.add_vertex(point);
        }
    }

    fn follow(&mut self, start: CurvePoint<'a>, sense: f64, may_close: bool) -> Result<(Vec<CurvePoint<'a>>, End)> {
        let mut samples = vec![heading(start, sense)];
        let mut step = 0.3 * self.pair.feature_size(start.point);
        for _ in 0..MOST_STEPS {
            let here = samples[samples.len() - 1];
            step = step.min(0.6 * self.pair.feature_size(here.point));
            if let Some((last, end)) = self.arrive(&here, sense, may_close.then_some(start), &mut step) {
                samples.push(last);
                return Ok((samples, end));
            }
            let ahead = here.point + here.tangent * step;
            let next = self.pair.relax(ahead, Some(here.tangent), here.probes).map(|next| heading(next, sense));
            if let Some(next) = next.filter(|next| self.joins(&here, next, sense)) {
                if self.pair.places(&next).contains(&Place::Outside) {
                    return Ok((samples, End::Left));
                }
                if next.sine < 0.1 && next.sine < here.sine {
                    self.look_for_tangency(&next);
                }
                step *= if next.tangent.dot(here.tangent) > 0.97 { 1.7 } else { 1.0 };
                samples.push(next);
            } else if step > 2.0 * self.pair.tolerance {
                step *= 0.5;
            } else if self.pair.places(&here) != [Place::Inside; 2] {
                // A bounded surface ends with its face.
                return Ok((samples, End::Left));
            } else if self.known.is_checked && samples.iter().all(|sample| sample.sine < GRAZING) {
                // The faces touch along a line, and cross only by their gaps. If they do more, the gate will find it.
                return Ok((samples, End::Left));
            } else {
                break;
            }
        }
        Err(Error::unresolved(
            "the curve in which two faces meet could not be followed",
            samples[samples.len() - 1].point,
        ))
    }

    fn keep(&mut self, samples: &[CurvePoint<'a>], ends: [usize; 2]) -> Result<()> {
        let path = self.pair.path(samples);
        let path = path.ok_or_else(|| Error::unresolved("no curve fits where two faces meet", samples[0].point))?;
        self.found.push((path, ends));
        Ok(())
    }
}
