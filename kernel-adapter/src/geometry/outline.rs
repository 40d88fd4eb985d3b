//! A closed chain of pcurves in a parameter plane, with material on its left.

use super::{Pcurve, Surface};
use crate::numeric::quadrature::gauss;
use crate::numeric::search::BoxIndex;
use crate::numeric::*;
use smallvec::SmallVec;
use std::sync::{Arc, OnceLock};

/// A line this near the parameter at which a wrapping outline starts is moved clear of it.
const JOINT_WIDTH: f64 = 1e-10;
/// An outline with more spans is searched by place.
const MANY_SPANS: usize = 64;

/// Pcurves end to end. Where two do not quite meet, a straight bridge stands in the gap.
#[derive(Clone, Debug)]
pub struct Outline {
    /// Each pcurve, and whether it is followed forwards.
    pub sides: Vec<(Pcurve, bool)>,
    /// From its start to its end: zero, unless it goes round a closed surface.
    pub wrap: Vec2,
    pub rect: Rect,
    /// Only a long one has it.
    atlas: Option<Arc<OnceLock<Atlas>>>,
}

/// A stretch of an outline, in the direction of travel, along which neither parameter turns back.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub side: usize,
    pub from: (f64, Vec2),
    pub to: (f64, Vec2),
    /// Whether it is the bridge after that side.
    pub bridge: bool,
}

/// Where a parameter line crosses an outline.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub side: usize,
    /// The parameter of that side's pcurve, and its point.
    pub t: f64,
    pub uv: Vec2,
    /// Whether the line, followed upwards, enters the material here.
    pub enters: bool,
}

/// A smooth piece of an outline, in the direction of travel.
#[derive(Clone, Copy)]
pub(super) enum Piece<'a> {
    /// From one parameter to another, with so many Gauss points.
    Along(&'a Pcurve, [f64; 2], usize),
    Bridge([Vec2; 2]),
}

impl Piece<'_> {
    /// The point a share of the way along, and the derivative by that share.
    fn at(self, share: f64) -> (Vec2, Vec2) {
        match self {
            Self::Along(pcurve, [from, to], _) => {
                let (uv, slope) = pcurve.at(from + (to - from) * share);
                (uv, slope * (to - from))
            }
            Self::Bridge([from, to]) => (from + (to - from) * share, to - from),
        }
    }

    pub fn start(self) -> Vec2 {
        self.at(0.0).0
    }

    pub fn middle(self) -> Vec2 {
        self.at(0.5).0
    }

    /// Its v, if it runs along u.
    pub fn level(self) -> Option<f64> {
        let Self::Along(pcurve, ..) = self else { return None };
        pcurve.is_level().then(|| pcurve.ends()[0].y)
    }

    /// The points and the weighted steps of a rule for integrals along it.
    pub fn points(self) -> impl Iterator<Item = (Vec2, Vec2)> {
        gauss(0.0, 1.0, if let Self::Along(.., count) = self { count } else { 1 }).map(move |(share, weight)| {
            let (uv, slope) = self.at(share);
            (uv, slope * weight)
        })
    }
}

/// The spans of a long outline, found by place.
#[derive(Debug)]
struct Atlas {
    spans: Vec<Span>,
    index: BoxIndex,
    /// The parameter whose lines cross fewer of them.
    axis: usize,
}

impl Atlas {
    fn new(outline: &Outline) -> Self {
        let spans = Vec::from_iter(outline.spans());
        let travel = |axis: usize| spans.iter().map(|span| (span.to.1 - span.from.1)[axis].abs()).sum::<f64>();
        let axis = usize::from(travel(1) * outline.rect.width(0) < travel(0) * outline.rect.width(1));
        Self { index: BoxIndex::new(spans.iter().map(|span| Rect::of([span.from.1, span.to.1]).flat())), spans, axis }
    }

    /// Those that reach the line on which parameter `axis` is `value`.
    fn on_line(&self, axis: usize, value: f64) -> impl Iterator<Item = Span> {
        let mut line = Rect([[f64::NEG_INFINITY, f64::INFINITY]; 2]);
        line.0[axis] = [value; 2];
        let corner = |end: usize| Vec3::new(line.0[0][end], line.0[1][end], 0.0);
        self.index.overlapping(&Bounds { min: corner(0), max: corner(1) }).into_iter().map(|at| self.spans[at])
    }
}

impl Outline {
    pub fn new(sides: Vec<(Pcurve, bool)>, wrap: Vec2) -> Self {
        let end = sides.first().map(|(pcurve, forward)| Rect::of([pcurve.ends()[usize::from(!forward)] + wrap]));
        let atlas = (sides.iter().map(|side| side.0.nodes().len() - 1).sum::<usize>() > MANY_SPANS).then(Arc::default);
        Self { rect: Rect::around(sides.iter().map(|side| side.0.rect()).chain(end)), sides, wrap, atlas }
    }

    fn atlas(&self) -> Option<&Atlas> {
        Some(self.atlas.as_ref()?.get_or_init(|| Atlas::new(self)))
    }

    pub fn shifted(&self, by: Vec2) -> Self {
        Self::new(self.sides.iter().map(|(pcurve, forward)| (pcurve.shifted(by), *forward)).collect(), self.wrap)
    }

    /// Where a side starts.
    pub fn start(&self, side: usize) -> Vec2 {
        let (pcurve, forward) = &self.sides[side];
        pcurve.ends()[usize::from(!forward)]
    }

    pub(super) fn next_start(&self, side: usize) -> Vec2 {
        if side + 1 < self.sides.len() { self.start(side + 1) } else { self.start(0) + self.wrap }
    }

    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.sides.iter().enumerate().flat_map(move |(side, (pcurve, forward))| {
            let (nodes, last) = (pcurve.nodes(), pcurve.nodes().len() - 1);
            let node = move |i: usize| nodes[if *forward { i } else { last - i }];
            let next = self.next_start(side);
            let bridge = Span { side, from: node(last), to: (node(last).0, next), bridge: true };
            let along = (0..last).map(move |i| Span { side, from: node(i), to: node(i + 1), bridge: false });
            along.chain((bridge.from.1 != next).then_some(bridge))
        })
    }

    fn cross(&self, span: &Span, axis: usize, value: f64) -> Crossing {
        let (a, b, pcurve) = (span.from.1, span.to.1, &self.sides[span.side].0);
        let (t, uv) = if span.bridge {
            (span.from.0, a + (b - a) * ((value - a[axis]) / (b[axis] - a[axis])))
        } else {
            let t = pcurve.solve(span.from, span.to, axis, value);
            (t, pcurve.at(t).0)
        };
        Crossing { side: span.side, t, uv, enters: (b[axis] > a[axis]) == (axis == 0) }
    }

    /// Visits the spans that pass from one side of a parameter line to the other.
    fn straddling(&self, axis: usize, value: f64, mut visit: impl FnMut(&Span)) {
        let mut offer = |span: Span| {
            if (span.from.1[axis] <= value) != (span.to.1[axis] <= value) {
                visit(&span);
            }
        };
        match self.atlas() {
            Some(atlas) => atlas.on_line(axis, value).for_each(&mut offer),
            None => self.spans().for_each(&mut offer),
        }
    }

    /// Where it crosses the line of `surface` on which parameter `axis` is `value`.
    pub fn crossings(&self, surface: &Surface, axis: usize, value: f64) -> impl Iterator<Item = Crossing> + use<> {
        // Where one that wraps ends and starts again, rounding could let the line slip between the two.
        let at_joint = self.wrap[axis] != 0.0
            && (nearest_turn(value, self.start(0)[axis], self.wrap[axis]) - self.start(0)[axis]).abs() < JOINT_WIDTH;
        let (value, mut found) = (if at_joint { value + 2.0 * JOINT_WIDTH } else { value }, SmallVec::<[_; 4]>::new());
        for lift in lifts(surface, axis, value, self.rect.0[axis]) {
            self.straddling(axis, lift, |span| found.push(self.cross(span, axis, lift)));
        }
        found.into_iter()
    }

    /// How often it winds anticlockwise round `uv`.
    pub fn winding(&self, uv: Vec2) -> i32 {
        let axis = self.atlas().filter(|_| self.wrap.is_zero()).map_or(0, |atlas| atlas.axis);
        let (along, mut winding) = (1 - axis, 0);
        self.straddling(axis, uv[axis], |span| {
            let (a, b) = (span.from.1[along], span.to.1[along]);
            if a.min(b) > uv[along] || (a.max(b) > uv[along] && self.cross(span, axis, uv[axis]).uv[along] > uv[along])
            {
                winding += if (span.to.1[axis] < span.from.1[axis]) == (axis == 0) { 1 } else { -1 };
            }
        });
        winding
    }

    /// Parameters of the same point of `surface` as `uv` that it winds round, in either sense.
    pub fn enclosed(&self, surface: &Surface, uv: Vec2) -> Option<Vec2> {
        let mut reach = self.rect;
        // Of the many turns of a thread, only those at this v can hold it.
        if self.atlas.is_some() && self.wrap.is_zero() {
            for axis in (0..2).filter(|&axis| surface.period(axis).is_some() && surface.period(1 - axis).is_none()) {
                let mut beside = Rect::of([]);
                self.straddling(1 - axis, uv[1 - axis], |span| {
                    beside = Rect::around([beside, Rect::of([span.from.1, span.to.1])])
                });
                reach.0[axis] = beside.0[axis];
            }
        }
        let column = |u: f64| lifts(surface, 1, uv.y, reach.0[1]).map(move |v| Vec2::new(u, v));
        lifts(surface, 0, uv.x, reach.0[0]).flat_map(column).find(|&lift| self.winding(lift) != 0)
    }

    /// Its pieces, in the order of travel. `cut` gives a side's breaks, and the Gauss points for each piece.
    pub(super) fn pieces(&self, cut: impl Fn(&Pcurve) -> (Vec<f64>, usize)) -> Vec<Piece<'_>> {
        let mut pieces = Vec::with_capacity(2 * self.sides.len());
        for (side, (pcurve, forward)) in self.sides.iter().enumerate() {
            let (mut breaks, count) = cut(pcurve);
            if !forward {
                breaks.reverse();
            }
            pieces.extend(breaks.windows(2).map(|pair| Piece::Along(pcurve, [pair[0], pair[1]], count)));
            let (end, next) = (pcurve.ends()[usize::from(*forward)], self.next_start(side));
            pieces.extend((end != next).then_some(Piece::Bridge([end, next])));
        }
        pieces
    }

    /// The area that it goes round in the parameter plane: positive if anticlockwise.
    pub fn area(&self) -> f64 {
        let (mut area, mut last, base) = (0.0, Vec2::zero(), self.start(0));
        for (pcurve, forward) in &self.sides {
            let [from, to] = [!forward, *forward].map(|end| pcurve.ends()[usize::from(end)] - base);
            area += (last.perp_dot(from - last) + from.perp_dot(to - from)) / 2.0 + pcurve.bulge() * sign(*forward);
            last = to;
        }
        area
    }
}

/// The values of parameter `axis` that equal `value` up to whole periods, and fall within a range.
fn lifts(surface: &Surface, axis: usize, value: f64, [low, high]: Range) -> impl Iterator<Item = f64> + use<> {
    let period = surface.period(axis);
    let first = period.map_or(value, |period| value + ((low - value) / period).ceil() * period);
    let all = (0..if period.is_some() { 4096 } else { 1 }).map(move |k| first + f64::from(k) * period.unwrap_or(0.0));
    all.take_while(move |&lift| low <= lift && lift <= high)
}
