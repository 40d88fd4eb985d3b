//! What may happen to a blend in the course of a step, and where.

use super::chains::continuation;
use super::roll::{LEAST_STEP, Roller};
use super::section::Section;
use crate::assemble::HalfEdge;
use crate::numeric::roots::root;
use crate::numeric::tolerance::{NEAR, SMOOTH};
use crate::numeric::*;
use crate::ops::local::Guide;
use crate::topology::Place;

/// A smooth edge is carried on by this many times the size, for a contact that is off its face.
const SPUR: f64 = 4.0;

/// What ends a step early.
#[derive(Clone, Copy, PartialEq)]
pub enum Event {
    /// A contact leaves its face.
    Exit(usize, HalfEdge),
    /// One that is on an edge goes on to the next.
    Along(usize, HalfEdge),
    /// It arrives at the target with this number.
    Target(usize),
    /// A contact crosses a knot, beyond which one polynomial would not follow it.
    Knot,
}

impl Roller<'_> {
    /// The first share of a step at which something that was positive turns negative, and the section there.
    fn zero(&self, samples: &[(f64, Section)], slack: f64, value: impl Fn(&Section) -> f64) -> Option<(f64, Section)> {
        let (first, last) = (&samples[0].1, &samples[samples.len() - 1].1);
        let values = Vec::from_iter(samples.iter().map(|(share, section)| (*share, value(section))));
        let after = (1..values.len()).find(|&i| values[i - 1].1 >= -slack && values[i].1 < -slack)?;
        let at = |share: f64| self.run.seat.between(first, last, share);
        let share = match values[after - 1] {
            (share, before) if before <= 0.0 => share,
            before => root(|share| at(share).as_ref().map_or(0.0, &value), before, values[after]),
        };
        Some((share, at(share)?))
    }

    /// Whether it matters that a contact crosses an edge: a smooth one, a crease that grows out of this chain, or a brink on the way.
    fn may_cross(&self, half: HalfEdge) -> bool {
        let (round, chain) = (self.round, self.chain);
        let is_at_end = || chain.vertices(round.bench).any(|vertex| round.bench.graph.ends(half).contains(&vertex));
        let is_brink =
            || self.run.seat.guide.is_none() && !self.has_passed && round.is_brink(half.segment) && !is_at_end();
        !self.barred.contains(&half) && (round.turns[half.segment] == 0.0 || round.is_crease(half, chain) || is_brink())
    }

    /// Where a ball that rolls along an edge comes to rest on the face that is on the right of a half of it.
    fn landing(&self, samples: &[(f64, Section)], side: usize, half: HalfEdge) -> Option<(f64, Section)> {
        let overhang = |section: &Section| {
            let (touch, path) = (section.touches[side], &self.round.bench.graph.segments[half.segment].path);
            let along = unit(path.curve().at(path.nearest(touch.point).0).1) * sign(half.forward);
            (section.anchor - touch.point).dot(self.round.feet(half, touch.point)[1].normal.cross(along))
        };
        self.zero(samples, self.slack(), overhang)
    }

    /// Where a contact leaves its face over an edge in a step.
    fn exit_over(&self, samples: &[(f64, Section)], side: usize, half: HalfEdge) -> Option<(f64, Section)> {
        let (bench, contacts) =
            (self.round.bench, Bounds::of(samples.iter().map(|sample| sample.1.touches[side].point)));
        let (segment, spur) = (&bench.graph.segments[half.segment], SPUR * self.chain.size());
        if !segment.path.bounds().grown(spur + 0.1 * contacts.diagonal()).overlaps(&contacts) {
            return None;
        }
        let (guide, slack) = (Guide::new(segment.path.clone(), half.forward), self.slack() + segment.tolerance);
        // How far inside the edge the contact is, and how fast it is coming in.
        let inside = |section: &Section| {
            let touch = section.touches[side];
            let (on, along) = guide.at(guide.beside(touch.point));
            let inward = touch.normal.cross(along);
            ((touch.point - on).dot(inward), section.heading.dot(inward) * self.way())
        };
        let (first, last) = (&samples[0].1, &samples[samples.len() - 1].1);
        let at = |share: f64| Some((share, self.run.seat.between(first, last, share)?));
        // A long step could pass in and out over a small bend, and any step over the top of one.
        let bends = (segment.path.nodes().len() - 2) as f64 * contacts.diagonal() / segment.path.bounds().diagonal();
        let finer =
            (bends > 2.0).then(|| steps([0.0, 1.0], bends.min(64.0) as usize).map(at).collect::<Option<Vec<_>>>());
        let mut samples = finer.flatten().unwrap_or_else(|| samples.to_vec());
        let values = Vec::from_iter(samples.iter().map(|sample| inside(&sample.1)));
        for i in (1..samples.len()).rev().filter(|&i| values[i - 1].1 < -SMOOTH && values[i].1 > SMOOTH) {
            let fall = samples[i].1.distance(&samples[i - 1].1) * (values[i].1 - values[i - 1].1);
            if (-slack..fall).contains(&values[i - 1].0.min(values[i].0)) {
                let rate = |share: f64| at(share).map_or(0.0, |sample| inside(&sample.1).1);
                let lowest = at(root(rate, (samples[i - 1].0, values[i - 1].1), (samples[i].0, values[i].1)));
                samples.splice(i..i, lowest);
            }
        }
        let (share, found) = self.zero(&samples, slack, |section| inside(section).0)?;
        let point = found.touches[side].point;
        let is_on_spur = || {
            self.round.turns[half.segment] == 0.0
                && segment.path.within(point, spur).is_some()
                && guide.at(guide.beside(point)).0.distance(point) <= 2.0 * slack
                && bench.shape.faces()[bench.left(half)].locate(point, slack, None) == Place::Outside
        };
        // It may only brush the end of the edge, and stay on its face.
        let brushes = || {
            let onward = point + found.heading * (self.way() * 100.0 * slack);
            segment.path.ends().iter().any(|end| end.distance(point) <= 2.0 * slack)
                && bench.shape.faces()[bench.left(half)].locate(onward, slack, None) != Place::Outside
        };
        ((segment.path.within(point, 2.0 * slack).is_some() || is_on_spur()) && !brushes()).then_some((share, found))
    }

    /// The section at which a step ends, and all that happens there.
    pub fn events(&self, samples: &[Section]) -> (Section, Vec<Event>) {
        let (first, last, mut found) = (&samples[0], &samples[samples.len() - 1], Vec::new());
        let samples = &Vec::from_iter(steps([0.0, 1.0], samples.len() - 1).zip(samples.iter().copied()));
        for (side, support) in self.run.seat.supports.iter().enumerate() {
            let edges = support.face.into_iter().flat_map(|face| self.round.crossable(face));
            for half in edges.filter(|half| self.may_cross(*half)) {
                found.extend(self.exit_over(samples, side, half).map(|exit| (exit, Event::Exit(side, half))));
            }
            for half in support.rim.iter().flat_map(|rim| HalfEdge::both(rim.0.segment)) {
                found.extend(self.landing(samples, side, half).map(|exit| (exit, Event::Exit(side, half))));
            }
            if let Some((half, guide)) = &support.rim {
                let way = (last.touches[side].point - first.touches[side].point)
                    .dot(guide.at(guide.beside(first.touches[side].point)).1)
                    > 0.0;
                let (vertex, along) = guide.at(guide.range()[usize::from(way)]);
                let end = self.zero(samples, 0.0, |section| (vertex - section.anchor).dot(along) * sign(way));
                let next =
                    continuation(self.round.bench, half.flipped(!way)).filter(|next| next.segment != half.segment);
                found.extend(
                    end.filter(|end| end.1.touches[side].point.distance(vertex) < self.slack())
                        .zip(next.map(|next| Event::Along(side, next))),
                );
            }
            for axis in (0..2).filter(|_| !support.surface.is_analytic() && !last.is_pinch()) {
                let [from, to] = [first, last].map(|section| section.touches[side].uv[axis]);
                let mut knots = support.surface.breaks(axis, [from.min(to), from.max(to)]);
                knots.retain(|knot| {
                    (LEAST_STEP..1.0).contains(&((knot - from) / (to - from))) && (to - from).abs() > NEAR
                });
                let knot = if from < to { knots.first() } else { knots.last() };
                let crossing = knot
                    .and_then(|knot| self.zero(samples, 0.0, |at| (knot - at.touches[side].uv[axis]) / (to - from)));
                found.extend(crossing.map(|crossing| (crossing, Event::Knot)));
            }
        }
        // Another stripe may end in the same pinch, and comes to it from a side of its own.
        for (number, target) in self.targets.iter().enumerate().filter(|(_, target)| !target.is_pinch()) {
            let short_of =
                |section: &Section| (target.anchor - section.anchor).dot(target.heading) * self.way() - self.slack();
            if short_of(first) > 0.0 && target.anchor.distance(first.anchor) < 1.1 * first.span(last) + self.slack() {
                let arrival =
                    self.zero(samples, 0.0, short_of).filter(|found| found.1.distance(target) < 1e3 * self.slack());
                found.extend(arrival.map(|arrival| (arrival, Event::Target(number))));
            }
        }
        let Some(&((_, reached), _)) = found.iter().min_by(|a, b| a.0.0.total_cmp(&b.0.0)) else {
            return (*last, Vec::new());
        };
        found.retain(|((_, section), _)| section.anchor.distance(reached.anchor) <= 3.0 * self.slack());
        let exact = found.iter().find(|found| matches!(found.1, Event::Exit(..))).map_or(reached, |found| found.0.1);
        (exact, found.into_iter().map(|found| found.1).collect())
    }

    /// The edges that a contact is on and is about to cross.
    pub fn exits_here(&self) -> Vec<(usize, HalfEdge)> {
        let (bench, here, mut exits) = (self.round.bench, self.here(), Vec::new());
        for (side, face) in (0..2).filter_map(|side| Some((side, self.run.seat.supports[side].face?))) {
            let is_crossed = |half: &HalfEdge| {
                let (segment, touch) = (&bench.graph.segments[half.segment], here.touches[side]);
                segment.path.within(touch.point, 3.0 * self.slack() + segment.tolerance).is_some_and(|t| {
                    let inward = touch.normal.cross(unit(segment.path.curve().at(t).1)) * sign(half.forward);
                    inward.dot(here.heading) * self.way() < -0.1
                })
            };
            exits.extend(
                self.round
                    .crossable(face)
                    .filter(|half| self.may_cross(*half))
                    .find(is_crossed)
                    .map(|half| (side, half)),
            );
        }
        exits
    }
}
