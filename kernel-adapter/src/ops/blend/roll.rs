//! Rolls a blend along a chain, step by step, and on past its end.
//!
//! A contact that crosses a smooth edge goes on to the face beyond. At a sharp one it stays on its own surface, and leaves it to
//! the arrangement to trim the blend. Where the blend is larger than the bend ahead it cannot follow: it runs straight on, and
//! is cut by the one that comes from the other side.
//!
//! ```text
//!      ━━━━━━━━━━━━━━━●┄┄┄┄      The wall's corner is tighter than the ball, which stays on the planes of
//!      ───────────┬───┼─╲┄┄      the two sides. Their sheets cross in a mitre, and swallow the corner.
//!                 │   ┆  ●
//! ```

use super::Round;
use super::chains::Chain;
use super::events::Event;
use super::overrun::Overrun;
use super::section::{Seat, Section};
use super::support::{Support, Touch};
use crate::assemble::HalfEdge;
use crate::geometry::{Curve, Path};
use crate::numeric::tolerance::{NEAR, SMOOTH};
use crate::numeric::*;
use crate::ops::local::Guide;

/// In one step, neither the heading nor a normal turns by more radians than this.
const MOST_TURN: f64 = 0.36;
const MOST_STEPS: usize = 100_000;
/// No more steps than this in a row get nowhere.
const MOST_IDLE: usize = 8;
/// A blend has stalled once its step is below this share of its size. On exact surfaces it may turn almost on the spot.
pub const LEAST_STEP: f64 = 1e-3;
const LEAST_EXACT_STEP: f64 = 1e-6;
/// It stays clear of a stall by about this share of its size.
const STALL_CLEARANCE: f64 = 0.03;
/// Along a curved guide, a contact must keep up by this share.
const LEAST_ADVANCE: f64 = 0.1;
/// The last step to a pinch starts where the faces are within this many radians of tangent.
pub const PINCH_TURN: f64 = 0.03;
/// A blend that cannot follow its chain runs on by this many times its width.
const RUN_OUT: f64 = 2.37;

/// A stretch of blend on one seat.
#[derive(Clone)]
pub struct Run {
    pub seat: Seat,
    pub sections: Vec<Section>,
    /// The position in the chain of the edge that guides it, if one does.
    pub at: usize,
}

/// The runs of a roll, each with its sections in the order of travel.
pub struct Rolled {
    pub runs: Vec<Run>,
    /// The number of the target that it came to, and whether it got to the end of the chain.
    pub arrived: Option<usize>,
    pub has_passed: bool,
}

pub struct Roller<'a> {
    pub round: &'a Round<'a>,
    pub chain: &'a Chain,
    /// The chain's edges at which the blend turns on the spot. It stops at those.
    pivots: &'a [usize],
    /// The end of the chain that it makes for, and how far past that it goes.
    end: usize,
    overrun: Overrun,
    /// The sections at which it stops, if it comes to them.
    pub targets: &'a [Section],
    /// Those before the current one, and the edges that were crossed after the last of them.
    done: Vec<Run>,
    crossed: Vec<HalfEdge>,
    pub run: Run,
    /// How much farther it goes, once it has left the chain.
    left: Option<f64>,
    pub has_passed: bool,
    /// Whether both contacts have stayed on their faces since then. Nothing ends it while they do: it swallows what lies between.
    is_resting: bool,
    /// The edges that it could not roll over.
    pub barred: Vec<HalfEdge>,
}

/// Whether a blend goes simply from one section to the next, `way` along its heading.
fn follows(seat: &Seat, a: &Section, b: &Section, way: f64) -> bool {
    let (chord, heading) = (b.anchor - a.anchor, unit(a.heading + b.heading) * way);
    let is_exact = seat.guide.as_ref().is_none_or(|guide| matches!(guide.curve(), Curve::Circle { .. }));
    let least = if is_exact { -NEAR } else { LEAST_ADVANCE } * chord.magnitude();
    let keeps_up = |side: usize| {
        let [from, to] = [a, b].map(|section| section.touches[side]);
        angle_between(from.normal, to.normal) < MOST_TURN && (to.point - from.point).dot(heading) > least
    };
    angle_between(a.heading, b.heading) < MOST_TURN
        && chord.dot(heading) > 0.95 * chord.magnitude()
        && (0..2).all(keeps_up)
        && a.width().min(b.width()) > 0.35 * a.width().max(b.width())
}

impl<'a> Roller<'a> {
    pub fn new(
        round: &'a Round<'a>,
        (chain, pivots): (&'a Chain, &'a [usize]),
        run: Run,
        end: usize,
        targets: &'a [Section],
    ) -> Self {
        let overrun = round.overrun(chain, end);
        let (done, crossed, barred) = Default::default();
        Self {
            round,
            chain,
            pivots,
            end,
            overrun,
            targets,
            done,
            crossed,
            run,
            left: None,
            has_passed: false,
            is_resting: false,
            barred,
        }
    }

    pub fn way(&self) -> f64 {
        sign(self.end == 1)
    }

    pub fn here(&self) -> Section {
        self.run.sections[self.run.sections.len() - 1]
    }

    pub fn slack(&self) -> f64 {
        10.0 * self.round.tolerance(self.chain)
    }

    /// The pinches that it may come to on its seat: at the chain's end, and where else the two faces have a vertex.
    fn pinches(&self) -> Vec<Section> {
        let (bench, seat) = (self.round.bench, &self.run.seat);
        let mut vertices = Vec::from_iter((!self.chain.closed).then_some(self.overrun.vertex));
        if let ([Some(a), Some(b)], None) = (seat.supports.each_ref().map(|support| support.face), &seat.guide) {
            let size = |face: usize| bench.protos[face].half_edges.len();
            let [small, other] = if size(a) < size(b) { [a, b] } else { [b, a] };
            let is_on_both = |vertex: &usize| bench.spokes[*vertex].iter().any(|&spoke| bench.left(spoke) == other);
            let common = bench.border(small).map(|half| bench.graph.ends(half)[0]).filter(is_on_both);
            vertices.extend(common.map(|vertex| bench.graph.nodes[vertex].point));
        }
        vertices.into_iter().filter_map(|vertex| self.pinch(vertex)).collect()
    }

    /// The section of no width at a vertex, if both supports are tangent there.
    fn pinch(&self, vertex: Vec3) -> Option<Section> {
        let seat = &self.run.seat;
        let lift = seat.lift(seat.profile.radius(vertex)?);
        let mut touches = seat.supports.each_ref().map(|support| support.foot(vertex));
        // An edge touches the ball in any plane that holds it.
        for (side, (_, guide)) in (0..2).filter_map(|side| Some((side, seat.supports[side].rim.as_ref()?))) {
            let (on, along) = guide.at(guide.beside(vertex));
            (touches[side].height, touches[side].normal) =
                (on.distance(vertex), unit(across(touches[1 - side].normal, along)));
        }
        let is_tangent = touches.iter().all(|touch| touch.height.abs() <= self.slack() && touch.has_room)
            && touches[0].normal.distance(touches[1].normal) <= SMOOTH;
        let center = vertex + unit(touches[0].normal + touches[1].normal) * lift;
        touches.iter_mut().for_each(|touch| touch.point = vertex);
        let (t, anchor) = seat.guide.as_ref().map_or((0.0, center), |guide| (guide.range()[self.end], vertex));
        is_tangent.then_some(Section { t, anchor, heading: Vec3::zero(), center: Some(center), touches })
    }

    /// The samples of a step of at most this length, if the blend can take it: its start, perhaps more, and its end.
    fn step(&self, length: &mut f64, pinches: &[Section]) -> Option<Vec<Section>> {
        let (seat, here, way) = (&self.run.seat, self.here(), self.way());
        for pinch in pinches.iter().filter(|pinch| (pinch.anchor - here.anchor).dot(here.heading) * way > 0.0) {
            let (chord, apart) = (unit(pinch.anchor - here.anchor) * way, pinch.anchor.distance(here.anchor));
            if here.turn() < PINCH_TURN && angle_between(chord, here.heading) < PINCH_TURN {
                return Some(vec![here, pinch.seen_from(&here)]);
            }
            *length = length.min(0.6 * apart);
        }
        let next = match &seat.guide {
            Some(guide) => {
                let far = here.t + way * *length / guide.slope(here.t).1.magnitude();
                let stops =
                    guide.knots([here.t.min(far), here.t.max(far)]).into_iter().chain([guide.range()[self.end]]);
                let ahead =
                    stops.filter(|&t| (t - here.t) * way > 0.0 && (far - t) * way > -0.2 * (far - here.t).abs());
                let t = ahead.min_by(|a, b| (a * way).total_cmp(&(b * way))).unwrap_or(far);
                seat.solve(t, guide.at(t), &here)
            }
            None => seat.solve(0.0, (here.anchor + here.heading * (way * *length), here.heading), &here),
        };
        let next = next.filter(|next| follows(seat, &here, next, way))?;
        let middle = seat.between(&here, &next, 0.5).filter(|middle| {
            let strays = middle.anchor.distance(here.cubic(&next, 0.5).0) > 0.005 * here.span(&next) + NEAR;
            follows(seat, &here, middle, way) && follows(seat, middle, &next, way) && (seat.guide.is_some() || !strays)
        })?;
        Some(vec![here, middle, next])
    }

    /// Leaves the chain, to go straight on for a little way.
    fn run_out(&mut self) {
        self.left.get_or_insert(RUN_OUT * self.here().width().max(self.chain.size()));
    }

    /// Stays on its seat, short of the edges that it was to cross. If the chain goes on beyond them, it leaves the chain.
    fn bar(&mut self) {
        let bench = self.round.bench;
        let is_beside_chain = |crossed: &HalfEdge| {
            self.chain
                .half_edges
                .iter()
                .any(|half| bench.sides[half.segment].is_some_and(|faces| faces.contains(&bench.right(*crossed))))
        };
        if self.crossed.iter().any(is_beside_chain) || self.next_edge().is_some() {
            let left = self.left.take();
            self.run_out();
            self.left = self.left.map(|more| more.max(left.unwrap_or(0.0)));
        }
        self.barred.append(&mut self.crossed);
    }

    /// Starts a new run where the current one has got to, if the blend fits there.
    fn reseat(&mut self, seat: Seat, touches: [Touch; 2], at: usize, t: f64) -> bool {
        let here = self.here();
        let plane = seat.guide.as_ref().map_or((here.anchor, here.heading), |guide| guide.at(t));
        let first = seat.solve(t, plane, &Section { touches, ..here });
        let first = first.filter(|first| first.distance(&here) < 10.0 * SMOOTH * self.chain.size() + self.slack());
        let started = first.map(|first| std::mem::replace(&mut self.run, Run { seat, sections: vec![first], at }));
        started.map(|before| self.done.push(before)).is_some()
    }

    /// Rolls over edges, and on to the chain's next edge if its guide ends. Gives whether it goes on.
    fn roll_over(&mut self, exits: &[(usize, HalfEdge)], next: Option<usize>) -> bool {
        let (bench, here, mut seat, mut touches) =
            (self.round.bench, self.here(), self.run.seat.clone(), self.here().touches);
        let mut is_smooth = true;
        for &(side, half) in exits {
            let (touch, [own, beyond]) = (here.touches[side], self.round.feet(half, here.touches[side].point));
            let (guide, turn) = (self.round.guide(half), beyond.normal.distance(touch.normal));
            // A ball that met an edge square on would turn about one point of it. A mitre does as well there.
            let advance = guide.at(guide.beside(touch.point)).1.dot(here.heading).abs();
            let rolls = turn >= SMOOTH
                && self.round.turns[half.segment] * sign(seat.convex) < 0.0
                && seat.guide.is_none()
                && advance > turn / 2.0
                && advance * turn > LEAST_STEP;
            seat.supports[side] =
                if rolls { Support::rim(half, guide, &own) } else { self.round.support(bench.right(half)).clone() };
            (touches[side], is_smooth) = (if rolls { touch } else { beyond }, is_smooth && (rolls || turn < SMOOTH));
        }
        let is_filled =
            |support: &Support| self.chain.radius().is_some_and(|radius| support.is_filled(seat.lift(radius)));
        let is_pivot = |&edge: &usize| {
            let is_entered = |&(_, half): &(usize, HalfEdge)| {
                bench.sides[edge].is_some_and(|faces| faces.contains(&bench.right(half)))
            };
            exits.iter().any(is_entered)
                && self.chain.nearest(bench, here.anchor).1
                    > 0.5 * bench.graph.segments[edge].path.nearest(here.anchor).1 - NEAR
        };
        if self.pivots.iter().any(is_pivot) {
            return false;
        }
        let (may_pass, mut t) = (is_smooth && !seat.supports.iter().any(is_filled), here.t);
        if let Some(next) = next {
            let guide = self.round.guide(self.chain.half_edges[next]);
            (t, seat.profile, seat.guide) =
                (guide.range()[1 - self.end], self.chain.profiles[next].clone(), Some(guide));
        }
        self.crossed = exits.iter().map(|exit| exit.1).collect();
        if !(may_pass && self.reseat(seat, touches, next.unwrap_or(self.run.at), t)) {
            self.bar();
        }
        true
    }

    /// Drops the ever shorter steps before a stall that is off the faces. A contact races there, and no spline follows it.
    fn back_off(&mut self) {
        let (last, near) = (self.here(), STALL_CLEARANCE * self.chain.size());
        while let [_, .., before, _] = self.run.sections[..]
            && before.span(&last) < near
            && last.turn() > PINCH_TURN
            && !self.rests(&before)
        {
            self.run.sections.pop();
        }
    }

    /// Goes on where no step can be taken: on the last seat, or on a tangent plane. Gives whether it can.
    fn stall(&mut self) -> bool {
        self.back_off();
        let (here, count, seat) = (self.here(), self.run.sections.len(), &self.run.seat);
        let is_real = seat.supports.iter().all(|support| support.face.is_some());
        if count == 1
            && is_real
            && (!self.crossed.is_empty() || self.left.is_none())
            && let Some(before) = self.done.pop()
        {
            self.run = before;
            self.bar();
            return true;
        }
        let before = &self.run.sections[count.saturating_sub(2)];
        let strain = |side: usize| match &seat.supports[side] {
            support if support.ends_at(&here.touches[side]) => PI,
            support if support.surface.is_plane() => -1.0,
            _ => angle_between(here.touches[side].normal, before.touches[side].normal),
        };
        let (side, mut seat) = (usize::from(strain(1) > strain(0)), seat.clone());
        let is_hopeless = strain(side) < 0.0 || here.turn() < PINCH_TURN;
        seat.supports[side] = Support::tangent(&here.touches[side]);
        seat.guide = seat.guide.map(|_| Guide::new(Path::between(here.anchor, here.anchor + here.heading), true));
        self.run_out();
        !is_hopeless && self.reseat(seat, here.touches, self.run.at, 0.0)
    }

    /// Whether nothing has ended it at a section: both contacts are on their faces, or one is and it is not through those
    /// at the chain's end. A guide cannot be followed so far unless it is exact.
    fn rests(&self, section: &Section) -> bool {
        let is_on = |(support, touch): &(&Support, &Touch)| {
            support.faces(self.round.bench).any(|face| self.round.is_on(face, touch, self.slack()))
        };
        let count = self.run.seat.supports.iter().zip(&section.touches).filter(is_on).count();
        self.run.seat.guide.as_ref().is_none_or(|guide| guide.curve().is_analytic())
            && (count == 2 || (count == 1 && !self.overrun.is_through(self.round, section)))
    }

    /// Counts a step against the overrun, if it ends past the chain's end.
    fn note_progress(&mut self, from: &Section, to: &Section) {
        self.is_resting = self.is_resting && self.rests(to);
        let Overrun { vertex, outward, margin, most, .. } = self.overrun;
        let [before, after] = [from, to].map(|section| (section.anchor - vertex).dot(outward));
        let travel = (0..2).map(|side| from.touches[side].point.distance(to.touches[side].point)).sum::<f64>() / 2.0;
        let is_at_end = || {
            let point = from.anchor + (to.anchor - from.anchor) * (before / (before - after)).clamp(0.0, 1.0);
            let share = if before > 0.0 { 0.999 } else { 0.75 };
            self.chain.nearest(self.round.bench, point).1
                >= share * point.distance(vertex) - 0.03 * travel * f64::from(before <= 0.0)
        };
        let is_gaining = || to.anchor.distance(vertex) < most && self.overrun.is_gaining(self.round, from, to);
        let is_last = self.run.at == self.chain.last(self.end);
        let has_passed = || match &self.run.seat.guide {
            Some(guide) => is_last && (to.t - guide.range()[self.end]) * self.way() >= 0.0,
            None => after > 0.0 && is_at_end(),
        };
        match self.left {
            Some(_) if self.is_resting || (self.has_passed && is_gaining()) => {}
            Some(left) => self.left = Some(left - travel),
            None if !self.chain.closed && has_passed() => {
                self.is_resting = self.rests(to);
                (self.left, self.has_passed) =
                    (Some(margin - if self.is_resting || is_gaining() { 0.0 } else { after.min(0.5 * margin) }), true);
            }
            None => {}
        }
    }

    /// Whether it has gone far enough past the end, or has lost sight of the chain.
    fn is_spent(&self) -> bool {
        let (here, size) = (self.here(), self.chain.size());
        let reach = 2.5 * size / (here.turn() / 2.0).cos().max(0.03) + 2.0 * self.overrun.margin;
        let apart =
            if self.run.seat.guide.is_none() { self.chain.nearest(self.round.bench, here.anchor).1 } else { 0.0 };
        // A ball may climb out of a narrow gap, and far above both of its faces.
        let is_above = |(support, touch): (&Support, &Touch)| {
            let mut faces = support.faces(self.round.bench).map(|face| &self.round.bench.shape.faces()[face]);
            faces.all(|face| face.nearest(touch.point).distance(touch.point) > RUN_OUT * size)
        };
        (apart > 2.5 * size && self.run.seat.supports.iter().zip(&here.touches).all(is_above))
            || self
                .left
                .map_or_else(|| apart > reach && !self.rests(&here), |left| left < 0.05 * self.overrun.margin.min(size))
    }

    /// Whether it has come back to where an earlier run began and got somewhere, so that it would go round for ever.
    fn has_lapped(&self) -> bool {
        let faces = |run: &Run| run.seat.supports.each_ref().map(|support| support.face);
        let start = &self.run.sections[0];
        self.done.iter().filter(|run| faces(run) == faces(&self.run) && run.at == self.run.at).any(|run| {
            let [first, last] = [0, run.sections.len() - 1].map(|at| run.sections[at].distance(start) < self.slack());
            first && !last
        })
    }

    /// The chain's next edge, if the guide ends here.
    fn next_edge(&self) -> Option<usize> {
        let (count, at) = (self.chain.half_edges.len(), self.run.at);
        let has_ended = self.run.seat.guide.as_ref().is_some_and(|guide| {
            (guide.range()[self.end] - self.here().t) * self.way() * guide.slope(self.here().t).1.magnitude()
                <= 3.0 * self.slack()
        });
        (has_ended && self.left.is_none() && (self.chain.closed || at != self.chain.last(self.end)))
            .then(|| (at + if self.end == 1 { 1 } else { count - 1 }) % count)
    }

    pub fn roll(mut self) -> Rolled {
        let (size, mut arrived, mut idle) = (self.chain.size(), None, 0);
        let (mut length, mut pinches, mut seats) = (size, Vec::new(), usize::MAX);
        for _ in 0..MOST_STEPS {
            if std::mem::replace(&mut seats, self.done.len()) != self.done.len() {
                if self.has_lapped() {
                    break;
                }
                (length, pinches) = (size, self.pinches());
            }
            let (here, vertex) = (self.here(), self.overrun.vertex);
            let ahead = (vertex - here.anchor).dot(here.heading) * self.way();
            let to_end =
                if ahead > 0.0 && !self.chain.closed { ahead + 0.5 * self.overrun.margin } else { f64::INFINITY };
            length =
                length.min(self.left.map_or(to_end, |left| {
                    left.max(0.1 * size) + if self.has_passed { 0.3 * ahead.abs() } else { 0.0 }
                }));
            let Some(samples) = self.step(&mut length, &pinches) else {
                let is_exact = self.run.seat.supports.iter().all(|support| support.surface.is_analytic());
                length *= 0.4;
                if length < size * if is_exact { LEAST_EXACT_STEP } else { LEAST_STEP } && !self.stall() {
                    break;
                }
                continue;
            };
            let (mut reached, events) = self.events(&samples);
            arrived =
                events.iter().find_map(|event| if let Event::Target(number) = *event { Some(number) } else { None });
            if let Some(target) = arrived.map(|number| self.targets[number]) {
                let t = self.run.seat.guide.as_ref().map_or(0.0, |guide| guide.station(target.anchor, reached.t));
                reached = self.run.seat.solve(t, (target.anchor, target.heading), &reached).unwrap_or(reached);
            }
            idle = if reached.distance(&here) > self.slack() { 0 } else { idle + 1 };
            if idle > MOST_IDLE {
                break;
            } else if reached.anchor != here.anchor {
                self.run.sections.push(reached);
                self.note_progress(&here, &reached);
            }
            let exit = |event: &Event| if let Event::Exit(side, half) = *event { Some((side, half)) } else { None };
            let next = self.next_edge();

            let exits = if next.is_some() { self.exits_here() } else { events.iter().filter_map(exit).collect() };
            for &event in &events {
                if let Event::Along(side, half) = event {
                    let mut seat = self.run.seat.clone();
                    seat.supports[side] = Support::rim(half, self.round.guide(half), &reached.touches[side]);
                    self.reseat(seat, reached.touches, self.run.at, 0.0);
                }
            }
            let changes = next.is_some() || !exits.is_empty();
            if arrived.is_some() || reached.is_pinch() || self.is_spent() || (changes && !self.roll_over(&exits, next))
            {
                break;
            }
            let bend = (0..2).map(|side| angle_between(here.touches[side].normal, reached.touches[side].normal));
            let bend = bend.fold(angle_between(here.heading, reached.heading), f64::max);
            length *= if events.is_empty() {
                (0.85 * MOST_TURN / bend).clamp(1.0, if bend < NEAR { 100.0 } else { 2.5 })
            } else {
                1.0
            };
        }
        let has_passed = self.has_passed || (!self.chain.closed && self.here().contacts() == [self.overrun.vertex; 2]);
        self.done.push(self.run);
        Rolled { runs: self.done, arrived, has_passed }
    }
}
