//! The stripes of a chain: rolled out from its corners, and from wherever its edges are still bare.

use super::Round;
use super::chains::Chain;
use super::corner::Corners;
use super::piece::Piece;
use super::roll::{Rolled, Roller, Run};
use super::section::Section;
use crate::numeric::error::{Error, Result};
use crate::numeric::sets::Sets;
use crate::numeric::tolerance::{NEAR, SLACK};
use crate::numeric::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The runs of a roll towards the chain's start, in the chain's order.
fn turned_round(mut runs: Vec<Run>) -> Vec<Run> {
    runs.reverse();
    runs.iter_mut().for_each(|run| run.sections.reverse());
    runs
}

/// Runs that follow each other, of which the last of `before` and the first of `after` are on one seat.
fn joined(mut before: Vec<Run>, mut after: Vec<Run>) -> Vec<Run> {
    if let Some(last) = before.pop() {
        after[0].sections.splice(..1, last.sections);
    }
    before.append(&mut after);
    before
}

impl Round<'_> {
    /// The chains in clans, and those in families. A family is on one seat. A clan may roll over smooth edges on to one, so
    /// its stripes must not run over each other.
    pub(super) fn clans(&self) -> Vec<Vec<Vec<&Chain>>> {
        let (bench, mut smooth) = (self.bench, Sets::new(self.bench.protos.len()));
        let joints = bench.sides.iter().zip(&self.turns).filter_map(|(faces, &turn)| faces.filter(|_| turn == 0.0));
        joints.for_each(|[a, b]| smooth.join(a, b));
        let (mut sets, mut first_on) = ([(); 2].map(|()| Sets::new(self.chains.len())), FxHashMap::default());
        for (at, chain) in self.chains.iter().enumerate() {
            let seats = chain.half_edges.iter().map(|&half| [bench.left(half), bench.right(half)]);
            for seat in seats.chain(self.swallowing(chain)) {
                for (level, [a, b]) in [seat, seat.map(|face| smooth.find(face))].into_iter().enumerate() {
                    sets[level].join(at, *first_on.entry((level, a.min(b), a.max(b))).or_insert(at));
                }
            }
        }
        let mut clans = BTreeMap::<usize, Vec<_>>::new();
        for family in sets[0].groups() {
            let clan = clans.entry(sets[1].find(family[0])).or_default();
            clan.push(family.into_iter().map(|at| &self.chains[at]).collect());
        }
        clans.into_values().collect()
    }

    /// The pieces of blend along the chains of a clan.
    pub(super) fn stripes(&self, clan: &[Vec<&Chain>], corners: &Corners) -> Result<Vec<Piece>> {
        let ends = |chain: &&Chain| [0, 1].map(|end| corners.start(self, chain, end));
        let stops = clan.iter().flatten().flat_map(ends).flatten().map(|run| run.sections[0]).collect();
        let mut laid = Laid { round: self, pieces: Vec::new(), family: 0, stops, pivots: Vec::new() };
        for family in clan {
            laid.family = laid.pieces.len();
            family.iter().try_for_each(|chain| laid.cover(chain, corners))?;
        }
        Ok(laid.pieces)
    }
}

/// The stripes so far.
struct Laid<'a> {
    round: &'a Round<'a>,
    pieces: Vec<Piece>,
    /// The position of the first piece of the family that is being laid.
    family: usize,

    /// The sections at which they end, and those of the corners.
    stops: Vec<Section>,
    /// The edges that have a pivot.
    pivots: Vec<usize>,
}

impl Laid<'_> {
    fn add(&mut self, chain: &Chain, runs: Vec<Run>, closed: bool) -> Result<()> {
        let ends = [runs.first().and_then(|run| run.sections.first()), runs.last().and_then(|run| run.sections.last())];
        self.stops.extend(ends.into_iter().flatten());
        let place = runs[0].sections[0].touches[0].point;
        let sheets = self
            .round
            .sheets(chain, runs, closed)
            .ok_or_else(|| Error::unresolved("no surface fits the blend", place))?;
        self.pieces.extend(sheets);
        Ok(())
    }

    fn has(&self, run: &Run) -> bool {
        let ways = [run.sections[0], run.sections[0].flipped()];
        self.pieces.iter().any(|piece| ways.iter().any(|section| piece.has_section(section)))
    }

    /// Whether a run is on the faces of a chain. One that has gone on to others may have passed some of the chain by.
    fn keeps_to(&self, chain: &Chain, run: &Run) -> bool {
        let (bench, faces) = (self.round.bench, run.seat.supports.each_ref().map(|support| support.face));
        chain.half_edges.iter().any(|&half| faces == [bench.left(half), bench.right(half)].map(Some))
    }

    /// Rolls towards an end of a chain. Gives the runs in the chain's order; whether it came to `home`; and whether it got to
    /// that end, or to the `corner` there.
    fn roll(
        &self,
        chain: &Chain,
        start: Run,
        end: usize,
        home: Section,
        corner: Option<Section>,
    ) -> (Vec<Run>, bool, bool) {
        let targets = Vec::from_iter(
            [home].into_iter().chain(corner).chain(self.stops.iter().flat_map(|&stop| [stop, stop.flipped()])),
        );
        let Rolled { runs, arrived, has_passed } =
            Roller::new(self.round, (chain, &self.pivots), start, end, &targets).roll();
        let is_done = (arrived == Some(0) || if corner.is_some() { arrived == Some(1) } else { has_passed })
            && runs.iter().all(|run| self.keeps_to(chain, run));
        (if end == 0 { turned_round(runs) } else { runs }, arrived == Some(0), is_done)
    }

    /// Lays the stripe through a seed, both ways, and gives whether it covers the whole chain.
    fn lay(&mut self, chain: &Chain, seed: Run, corners: [Option<Section>; 2]) -> Result<bool> {
        let (mut ahead, is_home, is_done) = self.roll(chain, seed.clone(), 1, seed.sections[0], corners[1]);
        if is_home {
            let last = ahead.split_off(ahead.len().max(2) - 1);
            return self.add(chain, joined(last, ahead), true).map(|()| true);
        }
        let far = ahead.last().and_then(|run| run.sections.last()).map_or(seed.sections[0], |far| *far);
        let (behind, closed, is_back) = self.roll(chain, seed, 0, far, corners[0]);
        self.add(chain, joined(behind, ahead), closed).map(|()| is_done && is_back)
    }

    /// Lays stripes until all of a chain's edges are under them, or under its corners.
    fn cover(&mut self, chain: &Chain, corners: &Corners) -> Result<()> {
        let (round, bench, count) = (self.round, self.round.bench, chain.half_edges.len());
        for (at, pivot) in (0..count).filter_map(|at| Some((at, round.pivot(chain, at)?))) {
            self.pivots.push(chain.half_edges[at].segment);
            self.pieces.push(pivot);
        }
        let starts = [0, 1].map(|end| corners.start(round, chain, end));
        let ends = starts.each_ref().map(|start| start.as_ref().map(|run| run.sections[0]));
        // Lengths that are equal but for rounding keep their order.
        let length = |at: usize| {
            (chain.path(bench, at).nodes().windows(2).map(|pair| pair[0].1.distance(pair[1].1)).sum::<f64>() / NEAR)
                .round()
        };
        let is_short = |balls: [Section; 2]| {
            let setback = |(vertex, ball): (usize, Section)| bench.graph.nodes[vertex].point.distance(ball.anchor);
            (0..count).map(length).sum::<f64>() * NEAR
                < 2.0 * chain.vertices(bench).zip(balls).map(setback).sum::<f64>()
        };
        // The balls at the ends of a short chain may have met, or passed each other.
        if let [Some(from), Some(to)] = ends
            && (to.anchor - from.anchor).dot(from.heading) < 10.0 * round.tolerance(chain)
            && chain.place(bench, from.anchor) >= chain.place(bench, to.anchor) - SLACK
            && is_short([from, to])
        {
            return Ok(());
        }
        for (end, start) in starts.into_iter().enumerate() {
            let Some(start) = start.filter(|start| !self.has(start)) else { continue };
            let (runs, _, is_done) = self.roll(chain, start.clone(), 1 - end, start.sections[0], ends[1 - end]);
            self.add(chain, runs, false)?;
            if is_done {
                return Ok(());
            }
        }
        let mut order = Vec::from_iter((0..count).filter(|&at| !self.pivots.contains(&chain.half_edges[at].segment)));
        order.sort_by(|&a, &b| length(b).total_cmp(&length(a)));
        let balls = Vec::from_iter(chain.vertices(bench).flat_map(|vertex| corners.at(vertex)));
        for at in order {
            let (guide, places) = (round.guide(chain.half_edges[at]), 2 * chain.path(bench, at).nodes().len() - 1);
            let shares = (0..places).map(|i| (((i + places / 2) % places) as f64 + 0.47) / places as f64);
            for share in [0.0].into_iter().filter(|_| chain.closed && count == 1).chain(shares) {
                let point = guide.at(lerp(guide.range(), share)).0;
                if !self.pieces[self.family..].iter().chain(balls.iter().copied()).any(|piece| piece.holds(point))
                    && let Some((seed, swallows)) = round.seed(chain, at, share).filter(|seed| !self.has(&seed.0))
                    && self.lay(chain, seed, ends)?
                    && !swallows
                {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}
