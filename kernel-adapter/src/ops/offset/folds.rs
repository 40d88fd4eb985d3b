//! The charts of a spline surface that folds where it is moved farther than the radius of a bend.
//!
//! The surface is scanned along the parameter in which it folds. A fold either runs right across, or narrows to a point,
//! a *swallowtail*. On both sides of a fold the surface passes through itself in a *crease*, which is left to the
//! arrangement, except near a swallowtail: there the sheets are too nearly tangent, and the crease is traced here.
//!
//! ```text
//!          ┆░░░░░░░┆           The parameter plane. ░ is folded.
//!          ┆░░░░░░░┆           ┆ the fences of the two charts
//!        ╲┄┘░░░░░░░└┄╱         ╲ ╱ both sides of the crease, which are one rail in space
//!     left ╲ ░░░░░ ╱ right
//!            ╲ ░ ╱
//!              │               │ the ridge: a smooth rail
//! ```

use super::charts::{Chart, sampled, short_of_fold, upright};
use super::clip::periods;
use super::crease::Crease;
use super::moved::Moved;
use super::side::{Kind, Rail, Side, Tip};
use crate::geometry::fit::fit_within;
use crate::geometry::{Path, Surface};
use crate::numeric::roots::minimum;
use crate::numeric::tolerance::{FREEFORM_FIT, LINEAR, NEAR, OBLIQUE};
use crate::numeric::*;

/// How often the step between two scans is halved, where a fence would stray from its fold.
pub const MOST_HALVINGS: u8 = 5;

/// Samples that are all stretched by more than this have no fold between them.
pub const FAR_FROM_FOLDING: f64 = 0.5;

/// Where a fold crosses one line of the scan.
#[derive(Clone, Copy)]
pub struct Cut {
    pub line: f64,
    /// From one fence to the other.
    pub range: Range,
    /// The place and the value of the least stretch.
    pub bottom: (f64, f64),
}

impl Cut {
    /// With one that is farther along its line.
    pub fn joined(self, next: Self) -> Self {
        Self { range: [self.range[0], next.range[1]], ..if self.bottom.1 < next.bottom.1 { self } else { next } }
    }
}

pub struct Scan<'a> {
    pub surface: &'a Surface,
    pub moved: &'a Moved<'a>,
    /// The parameter along which the surface folds.
    pub axis: usize,
    pub rect: Rect,
    pub steps: Vec<f64>,
}

/// A line between two charts, by the sides that each has along it, in the direction in which the scan moves on.
pub type Divide = [Vec<Side>; 2];

/// The end of a fold: the point at which the ridge stops, and the crease from there.
type Tail = ((Vec2, Tip), Option<Crease>);

impl Scan<'_> {
    pub fn uv(&self, along: f64, line: f64) -> Vec2 {
        if self.axis == 0 { Vec2::new(along, line) } else { Vec2::new(line, along) }
    }

    pub fn stretch(&self, along: f64, line: f64) -> f64 {
        (self.moved.stretch)(self.uv(along, line)).0
    }

    pub fn roughness(&self) -> f64 {
        self.moved.roughness
    }

    /// The folds that a line crosses.
    pub fn cuts(&self, line: f64) -> Vec<Cut> {
        let (function, whole) = (|along: f64| self.stretch(along, line), self.rect.0[self.axis]);
        let samples = sampled(&self.steps, &function);
        let ends = [whole[0]]
            .into_iter()
            .chain(upright(&samples, &function, short_of_fold).into_iter().flatten())
            .chain([whole[1]]);
        let cut =
            |range: &[f64]| {
                let inside = samples.iter().filter(|sample| range[0] <= sample.0 && sample.0 <= range[1]);
                let bottom = *inside.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|bottom| bottom.1 <= 0.0)?;
                // A fold that runs back by no more than the gaps of an edge is only how the surface was fitted.
                let [from, to] = [range[0], range[1]].map(|along| self.surface.point(self.uv(along, line)));
                let depth =
                    || self.surface.at(self.uv(bottom.0, line))[1 + self.axis].magnitude() * (range[1] - range[0]);
                (from.distance(to).max(depth()) > NEAR || (range[0] == whole[0] && range[1] == whole[1]))
                    .then_some(Cut { line, range: [range[0], range[1]], bottom })
            };
        Vec::from_iter(ends).chunks_exact(2).filter_map(cut).collect()
    }

    /// More lines, through the folds that lie wholly between two of the given ones.
    pub fn lines_through_hollows(&self, lines: &[f64]) -> Vec<f64> {
        let around = |values: &[f64], at: usize| [values[at.max(1) - 1], values[(at + 1).min(values.len() - 1)]];
        let through = |at: usize| {
            let (samples, beside) = (sampled(&self.steps, &|along| self.stretch(along, lines[at])), around(lines, at));
            let (places, values): (Vec<f64>, Vec<f64>) = samples.into_iter().unzip();
            let is_hollow = |&i: &usize| {
                let others = || beside.map(|line| self.stretch(places[i], line));
                (0.0..FAR_FROM_FOLDING).contains(&values[i])
                    && around(&values, i).into_iter().all(|other| values[i] <= other)
                    && others().into_iter().all(|other| values[i] <= other)
                    && others().into_iter().any(|other| 2.0 * values[i] < other)
            };
            let descend = |i: usize| {
                let (mut line, mut bottom) = (lines[at], (places[i], values[i]));
                for _ in 0..2 {
                    line = minimum(|line| self.stretch(bottom.0, line), beside).0;
                    bottom = self.bottom(line, around(&places, i));
                }
                (bottom.1 < 0.0).then_some(line)
            };
            Vec::from_iter((0..places.len()).filter(is_hollow).filter_map(descend))
        };
        (0..lines.len()).flat_map(through).collect()
    }

    /// All that a line crosses of the folds that reach into `range`.
    pub fn cut(&self, line: f64, range: Range) -> Option<Cut> {
        let near = self.cuts(line).into_iter().filter(|cut| cut.range[0] <= range[1] && range[0] <= cut.range[1]);
        near.reduce(Cut::joined)
    }

    /// The place and the value of the least stretch of a line within `range`.
    pub fn bottom(&self, line: f64, range: Range) -> (f64, f64) {
        minimum(|along| self.stretch(along, line), range)
    }

    /// Adds cuts up to `to`, so close that straight fences between them keep clear of the fold and of its crease.
    fn fill(&self, cuts: &mut Vec<Cut>, to: Cut, range: Range, halvings: u8) {
        let from = cuts[cuts.len() - 1];
        let strays = |middle: &Cut| {
            let inside = |end: &usize| middle.range[*end] != self.rect.0[self.axis][*end];
            (0..2).filter(inside).any(|end| {
                let there = self.stretch((from.range[end] + to.range[end]) / 2.0, middle.line);
                !(0.3..3.0).contains(&(there / self.stretch(middle.range[end], middle.line)))
            })
        };
        // Where a fold has spread to the side, the last of the surface beside it ends somewhere between the lines.
        let at_side = |cut: &Cut| [0, 1].map(|end| cut.range[end] == self.rect.0[self.axis][end]);
        match (halvings > 0)
            .then(|| self.cut((from.line + to.line) / 2.0, range))
            .flatten()
            .filter(|middle| at_side(&from) != at_side(&to) || strays(middle))
        {
            Some(middle) => [middle, to].into_iter().for_each(|next| self.fill(cuts, next, range, halvings - 1)),
            None => cuts.push(to),
        }
    }

    pub fn stop(&self, along: f64, line: f64) -> (Vec2, Tip) {
        (self.uv(along, line), Tip::at(self.surface.point(self.uv(along, line))))
    }

    /// Adds a rail that both charts share: a ridge, or the crease of a swept surface, which is `aside` on the second.
    fn add_rail(&self, divide: &mut Divide, ends: [(Vec2, Tip); 2], aside: Vec2) -> Option<()> {
        let mut side = Side::straight(Kind::Free, ends);
        let (range, point) = (side.pcurve.range(), |t: f64| self.surface.point(side.pcurve.at(t).0));
        let path = match self.moved.profile {
            Some(axis) => self.surface.iso(axis, ends[0].0[axis], range)?,
            None => Path::new(
                fit_within(&side.pcurve.breaks_on(self.surface), FREEFORM_FIT.max(self.roughness()), point)?,
                range,
            ),
        };
        let tolerance = LINEAR + 2.0 * self.roughness();
        side.kind = Kind::Rail(
            Rail { path, tips: side.tips, tolerance, edge: None, unchanged: false, mitre: false, may_overlap: false }
                .into(),
        );
        divide[1].push(side.shifted(aside));
        divide[0].push(side);
        Some(())
    }

    /// Where the profile of a swept surface crosses itself round a fold, if both places are on the face.
    fn profile_crossing(&self, cut: &Cut) -> Option<[Vec2; 2]> {
        let (own, closed) = (self.moved.own.0[self.axis], periods(self.surface)[self.axis].is_some());
        let is_own = |uv: &Vec2| self.rect.contains(*uv) && (closed || (own[0]..=own[1]).contains(&uv[self.axis]));
        self.moved.profile.and_then(|_| self.crossing_beside(cut)).filter(|pair| pair.iter().all(is_own))
    }

    /// Where the fence at one end of a cut stands. A fold that reaches the side leaves no chart there.
    fn post(&self, along: f64, line: f64) -> (Vec2, Tip) {
        let range = self.rect.0[self.axis];
        let outside =
            (0..2).find(|&end| along == range[end]).map(|end| lerp(range, end as f64 + OBLIQUE * sign(end == 1)));
        self.stop(outside.unwrap_or(along), line)
    }

    /// The end of a fold towards a line that is clear of it. One that comes in from the side has no crease.
    fn tail(&self, fold: &mut Vec<Cut>, end: usize, mut clear: f64, range: Range) -> Tail {
        for _ in 0..MOST_HALVINGS {
            let line = (clear + fold[end * (fold.len() - 1)].line) / 2.0;
            match self.cut(line, range) {
                Some(cut) => fold.insert(end * fold.len(), cut),
                None => clear = line,
            }
        }
        let (last, whole) = (fold[end * (fold.len() - 1)], self.rect.0[self.axis]);
        let side = whole.into_iter().find(|side| (side - last.bottom.0).abs() < OBLIQUE * (whole[1] - whole[0]));
        match side.is_none().then(|| Crease::start(self, fold, clear)).flatten() {
            Some(crease) => (self.stop(crease.tip()[self.axis], crease.tip()[1 - self.axis]), Some(crease)),
            None => (self.post(side.unwrap_or(last.bottom.0), clear), None),
        }
    }

    /// The sides along a fold: its crease as far as that can be traced, and fences where it cannot.
    fn round_fold(&self, found: &[Cut], range: Range, tails: &[Option<Tail>; 2]) -> Option<Divide> {
        let (starts, whole) = (tails.each_ref().map(|tail| tail.as_ref()?.1.as_ref()), self.rect.0[1 - self.axis]);
        if let Some(all) = starts[0].zip(starts[1]).and_then(|(first, last)| first.joined(self, last)) {
            return Some(all.sides(self)?.map(|side| vec![side]));
        }
        let crease = |end: usize| {
            starts[end].map_or(Some(None), |start| {
                let farther = tails[1 - end].is_none().then(|| start.carried_to(self, whole[1 - end])).flatten();
                farther.as_ref().unwrap_or(start).sides(self).map(Some)
            })
        };
        let (creases, mut fold) = ([crease(0)?, crease(1)?], vec![found[0]]);
        found[1..].iter().for_each(|&cut| self.fill(&mut fold, cut, range, MOST_HALVINGS));
        Some([0, 1].map(|side| {
            let [first, last] = creases.each_ref().map(|crease| Some(crease.as_ref()?[side].clone()));
            let tips = [(&first, &tails[0]), (&last, &tails[1])]
                .map(|(crease, tail)| crease.as_ref().map(|side| side.end(1)).or(tail.as_ref().map(|tail| tail.0)));
            let between = |cut: &&Cut| {
                (0..2).all(|i| {
                    tips[i].is_none_or(|tip| {
                        (cut.line - tip.0[1 - self.axis]) * sign(i == 0) > NEAR * (whole[1] - whole[0])
                    })
                })
            };
            let posts = fold.iter().filter(between).map(|cut| self.post(cut.range[side], cut.line));
            let stops = Vec::from_iter(tips[0].into_iter().chain(posts).chain(tips[1]));
            let fences = stops.windows(2).map(|pair| Side::straight(Kind::Free, [pair[0], pair[1]]));
            first.into_iter().chain(fences).chain(last.map(|side| side.flipped())).collect()
        }))
    }

    /// The divide along the folds that lie in `range`, which the given lines cross or miss.
    pub fn divide(&self, lines: &[f64], range: Range) -> Option<Divide> {
        let (cuts, whole) =
            (Vec::from_iter(lines.iter().map(|&line| (line, self.cut(line, range)))), self.rect.0[1 - self.axis]);
        let (mut divide, mut ridge, mut at) = (Divide::default(), None, 0);
        if let Some([a, b]) =
            cuts.first().and_then(|line| self.profile_crossing(&Cut { line: lerp(whole, 0.5), ..line.1? }))
        {
            let aside = self.uv((b - a)[self.axis], 0.0);
            return self.add_rail(&mut divide, whole.map(|line| self.stop(a[self.axis], line)), aside).map(|()| divide);
        }
        for run in cuts.chunk_by(|a, b| a.1.is_some() == b.1.is_some()) {
            let clear = [at.max(1) - 1, at + run.len()].map(|i| cuts.get(i).filter(|line| line.1.is_none()));
            let mut found = Vec::from_iter(run.iter().filter_map(|line| line.1));
            at += run.len();
            if found.is_empty() {
                continue;
            }
            let tails = [0, 1].map(|end| clear[end].map(|clear| self.tail(&mut found, end, clear.0, range)));
            if let Some((start, _)) = tails[0] {
                self.add_rail(
                    &mut divide,
                    [ridge.unwrap_or_else(|| self.stop(start.0[self.axis], whole[0])), start],
                    Vec2::zero(),
                )?;
            }
            for (sides, more) in divide.iter_mut().zip(self.round_fold(&found, range, &tails)?) {
                sides.extend(more);
            }
            ridge = tails[1].as_ref().map(|tail| tail.0);
        }
        if let Some(start) = ridge.or_else(|| divide[0].is_empty().then(|| self.stop(lerp(range, 0.5), whole[0]))) {
            self.add_rail(&mut divide, [start, self.stop(start.0[self.axis], whole[1])], Vec2::zero())?;
        }
        Some(divide)
    }

    /// The chart between two lines of sides.
    pub fn chart(&self, low: &[Side], high: &[Side], kinds: &[Kind; 2]) -> Option<Chart> {
        let [first, last] = [0, 1].map(|end| [low, high].map(|sides| sides[end * (sides.len() - 1)].end(end)));
        let mut fence = vec![Side::straight(kinds[0].clone(), first)];
        fence.extend_from_slice(high);
        fence.push(Side::straight(kinds[1].clone(), [last[1], last[0]]));
        fence.extend(low.iter().rev().map(Side::flipped));
        if self.axis == 1 {
            fence = fence.iter().rev().map(Side::flipped).collect();
        }
        let mut rect = Rect::around(fence.iter().map(|side| side.pcurve.rect()));
        rect.0[1 - self.axis] = self.rect.0[1 - self.axis];
        Some(Chart { surface: self.moved.part(rect)?, rect, fence })
    }
}
