//! Lays loops out in the parameter plane, and finds what a parameter line meets of them.
//!
//! On a closed surface a pcurve is known only up to whole periods. Each is shifted to start where the last one ended. If
//! the loop then ends a period from where it began, it goes round the surface: it *wraps*, and bounds a band together with
//! another such ring or a pole.
//!
//! ```text
//!     v │ ◄─────────────────   wraps, by -2π
//!       │      ┌─►─┐
//!       │      └─◄─┘           a hole: its area is negative
//!       │ ─────────────────►   wraps, by +2π
//!       └───────────────────── u
//! ```

use super::{Graph, HalfEdge, ProtoFace, walk};
use crate::geometry::{Crossing, Curve, Outline, Pcurve, Pole, Surface};
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::ROUNDING;
use crate::numeric::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Two visits to a pole are at one point of the parameter plane within this.
const SAME_PARAMETERS: f64 = 1e-6;
/// A seam leans by between these two shares of a period: less is rounding, and more is no mere gap.
const LEAST_LEAN: f64 = 1e-10;
const MOST_LEAN: f64 = 1e-7;
/// A way along a pole that is shorter than this, in parameters, gets no edge.
const SHORTEST_POLE: f64 = 1e-7;

/// What one side of a ring stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    HalfEdge(HalfEdge),
    /// The way along a pole, at this node.
    Pole(usize),
}

/// A loop in the parameter plane. One that goes round a closed surface ends a period from where it starts.
#[derive(Clone)]
pub struct Ring {
    pub sides: Vec<Side>,
    pub outline: Outline,
    /// Its signed area, or 0 if it wraps.
    pub area: f64,
}

impl Ring {
    pub fn wraps(&self) -> bool {
        !self.outline.wrap.is_zero()
    }

    pub fn half_edges(&self) -> impl Iterator<Item = HalfEdge> {
        self.sides.iter().filter_map(|side| if let Side::HalfEdge(half) = side { Some(*half) } else { None })
    }

    pub fn has_seam(&self) -> bool {
        let mut seen = rustc_hash::FxHashSet::default();
        self.half_edges().any(|half| !seen.insert(half.segment))
    }

    /// The same border as rings that pass no point of the parameter plane twice, which is how files have it: where a
    /// hole touches another loop, it is still a loop of its own.
    pub fn unpinched(&self, graph: &Graph, surface: &Surface) -> Vec<Self> {
        let ring = |sides: &[usize]| {
            let outline = Outline::new(sides.iter().map(|&i| self.outline.sides[i].clone()).collect(), Vec2::zero());
            Self { sides: sides.iter().map(|&i| self.sides[i]).collect(), area: outline.area(), outline }
        };
        let (count, mut rings, mut open) = (self.sides.len(), Vec::new(), Vec::<usize>::new());
        let mut visits: FxHashMap<usize, SmallVec<[usize; 2]>> = FxHashMap::default();
        for side in 0..count {
            let (node, uv) = (self.end_node(graph, (side + count - 1) % count), self.outline.start(side));
            // Across a seam or along a pole, one node is at several points of the plane.
            let same = |&earlier: &usize| {
                let before = self.outline.start(earlier);
                periods_between(surface, before, uv).is_zero()
                    && (before.distance(uv) < SAME_PARAMETERS
                        || surface.pole_at(graph.nodes[node].point, 10.0 * graph.reach(node)).is_none())
            };
            let visits = visits.entry(node).or_default();
            if let Some(from) =
                visits.iter().copied().filter(same).find_map(|earlier| open.binary_search(&earlier).ok())
            {
                rings.push(ring(&open.split_off(from)));
            }
            visits.push(side);
            open.push(side);
        }
        rings.push(if rings.is_empty() { self.clone() } else { ring(&open) });
        rings
    }

    /// The node at which a side ends.
    pub fn end_node(&self, graph: &Graph, side: usize) -> usize {
        match self.sides[side] {
            Side::HalfEdge(half) => graph.ends(half)[1],
            Side::Pole(node) => node,
        }
    }
}

/// The period along `axis`, unless poles close the surface off before it repeats.
pub fn open_period(surface: &Surface, axis: usize) -> Option<f64> {
    surface.period(axis).filter(|_| surface.poles().iter().all(|pole| pole.axis != axis))
}

/// The whole periods that bring `from` nearest `to`.
fn periods_between(surface: &Surface, from: Vec2, to: Vec2) -> Vec2 {
    [0, 1].map(|axis| surface.period(axis).map_or(0.0, |p| ((to - from)[axis] / p).round() * p)).into()
}

/// The shift of the next pcurve after the turn at a pole, which is made with the surface on the left.
fn round_pole(surface: &Surface, pole: &Pole, last: &(Pcurve, bool), next: &(Pcurve, bool), turns_back: bool) -> Vec2 {
    let (axis, sense) = (1 - pole.axis, sign((pole.axis == 1) != pole.high));
    // A little way out, where two edges that leave in one direction have parted.
    let from = last.0.along(if last.1 { 0.97 } else { 0.03 });
    let to = next.0.along(if next.1 { 0.03 } else { 0.97 });
    let mut target = from;
    if let Some(period) = surface.period(axis) {
        target[axis] += sense * if turns_back { period } else { ((to - from)[axis] * sense).rem_euclid(period) };
    }
    periods_between(surface, to, target)
}

/// Leans each free seam to meet its neighbours exactly. Where a surface's speed varies, a gap that a vertex covers in
/// space can be too wide in the parameters for other programs to tell which edge comes next.
fn lean_seams(surface: &Surface, sides: &[Side], pcurves: &mut [(Pcurve, bool)]) {
    let count = sides.len();
    for i in 0..count {
        let (Side::HalfEdge(half), (pcurve, forward)) = (sides[i], &pcurves[i]) else { continue };
        let ([from, to], range) = (pcurve.ends(), pcurve.range());
        let is_across = |&axis: &usize| from[axis] == to[axis] && !surface.has_fixed_seam(axis);
        let Some((axis, period)) = (0..2).filter(is_across).find_map(|axis| Some((axis, surface.period(axis)?))) else {
            continue;
        };
        let [before, after] = [count - 1, 1].map(|step| &pcurves[(i + step) % count]);
        let tips = [before.0.ends()[usize::from(before.1)], after.0.ends()[usize::from(!after.1)]];
        let mut ends = [from, to];
        for (end, tip) in [!*forward, *forward].into_iter().zip(tips) {
            let slight = (LEAST_LEAN..MOST_LEAN).contains(&((tip - from)[axis].abs() / period));
            ends[usize::from(end)][axis] = if slight { tip[axis] } else { from[axis] };
        }
        if ends != [from, to] && pcurve.curve().is_line() && sides.contains(&Side::HalfEdge(half.flipped(true))) {
            pcurves[i].0 = Pcurve::straight(ends[0], ends[1], range);
        }
    }
}

impl ProtoFace {
    fn pcurve(&mut self, graph: &Graph, id: usize) -> Result<Pcurve> {
        if let Some(known) = self.pcurves.get(&id) {
            return Ok(known.clone());
        }
        let pcurve = self.new_pcurve(graph, id)?;
        self.pcurves.insert(id, pcurve.clone());
        Ok(pcurve)
    }

    fn new_pcurve(&self, graph: &Graph, id: usize) -> Result<Pcurve> {
        let segment = &graph.segments[id];
        let range = segment.path.range();
        let spans = |pcurve: &&Pcurve| pcurve.range()[0] <= range[0] && range[1] <= pcurve.range()[1];
        let gap = segment.ends.iter().map(|&node| graph.nodes[node].tolerance).fold(segment.tolerance, f64::max);
        let inherited = self.pcurves.get(&segment.root).filter(spans).map(|whole| whole.shortened(range));
        let pcurve = inherited.or_else(|| Pcurve::project(&self.surface, &segment.path, segment.tolerance, gap));
        pcurve.ok_or_else(|| Error::unresolved("an edge could not be laid on its face", segment.path.along(0.5).0))
    }

    fn ring(&mut self, graph: &Graph, half_edges: &[HalfEdge]) -> Result<Ring> {
        let mut pcurves: Vec<(Pcurve, bool)> = Vec::with_capacity(half_edges.len());
        let (mut sides, mut wrap) = (Vec::with_capacity(half_edges.len()), Vec2::zero());
        let poles = self.surface.poles();
        for i in 0..=half_edges.len() {
            let half = half_edges[i % half_edges.len()];
            let next = if i < half_edges.len() {
                (self.pcurve(graph, half.segment)?, half.forward)
            } else {
                pcurves[0].clone()
            };
            let (node, start) = (graph.ends(half)[0], next.0.ends()[usize::from(!half.forward)]);
            let mut shift = Vec2::zero();
            if let Some(last) = pcurves.last() {
                let end = last.0.ends()[usize::from(last.1)];
                let at_node = |pole: &&Pole| pole.point.distance(graph.nodes[node].point) <= 10.0 * graph.reach(node);
                let nearer =
                    |a: &&Pole, b: &&Pole| (a.value - end[a.axis]).abs().total_cmp(&(b.value - end[b.axis]).abs());
                shift = periods_between(&self.surface, start, end);
                if let Some(pole) = poles.iter().filter(at_node).min_by(nearer) {
                    shift = round_pole(&self.surface, pole, last, &next, half_edges[i - 1] == half.flipped(true));
                    let length = (start + shift).distance(end);
                    if length > SHORTEST_POLE {
                        pcurves.push((Pcurve::straight(end, start + shift, [0.0, length]), true));
                        sides.push(Side::Pole(node));
                    }
                }
            } else if let [low, high] = &poles[..] {
                // Between two poles only one period is the surface.
                let mut middle = next.0.along(0.5);
                middle[low.axis] = (low.value + high.value) / 2.0;
                shift = periods_between(&self.surface, next.0.along(0.5), middle);
            }
            if i < half_edges.len() {
                pcurves.push((next.0.shifted(shift), half.forward));
                sides.push(Side::HalfEdge(half));
            } else {
                wrap = shift;
            }
        }
        if !self.surface.is_analytic() && wrap.is_zero() {
            lean_seams(&self.surface, &sides, &mut pcurves);
        }
        let outline = Outline::new(pcurves, wrap);
        Ok(Ring { sides, area: if wrap.is_zero() { outline.area() } else { 0.0 }, outline })
    }

    /// The segments whose pcurves are missing, and may have to be fitted.
    fn unfitted(&self, graph: &Graph) -> impl Iterator<Item = usize> {
        let halves = if self.surface.is_plane() { &[] } else { &self.half_edges[..] };
        let segments = halves.iter().map(|half| half.segment);
        let is_plain = |id: usize| self.surface.is_analytic() && graph.segments[id].path.curve().is_line();
        segments.filter(move |id| !is_plain(*id) && !self.pcurves.contains_key(id))
    }

    /// Their pcurves, which are most of the work of laying it out, and are found side by side.
    fn fit_pcurves(&self, graph: &Graph) -> Result<Vec<(usize, Pcurve)>> {
        let mut unfitted = Vec::from_iter(self.unfitted(graph));
        unfitted.sort_unstable();
        unfitted.dedup();
        map_all(&unfitted, |&id| Ok((id, self.new_pcurve(graph, id)?))).into_iter().collect()
    }

    /// Its border as rings.
    pub fn rings(&mut self, graph: &Graph) -> Result<Vec<Ring>> {
        self.rings_of(graph, &walk::loops(graph, &self.surface, &self.half_edges)?)
    }

    /// The same, given the loops of its half-edges.
    pub fn rings_of(&mut self, graph: &Graph, loops: &[Vec<HalfEdge>]) -> Result<Vec<Ring>> {
        self.fit_pcurves(graph)?.into_iter().for_each(|(id, pcurve)| _ = self.pcurves.insert(id, pcurve));
        loops.iter().map(|half_edges| self.ring(graph, half_edges)).collect()
    }

    /// Turns a sphere so that its poles are clear of the edges, which spares degenerate edges and strained pcurves.
    /// The axis of a circular edge is best: it makes that edge a parameter line.
    pub fn aim_poles(&mut self, graph: &Graph) {
        const CLEAR: f64 = 0.25;
        let Surface::Sphere { frame, radius } = self.surface else { return };
        let paths = || self.half_edges.iter().map(|half| &graph.segments[half.segment].path);
        let clearance = |axis: Vec3| {
            let poles = [radius, -radius].map(|out| frame.origin + axis * out);
            paths().flat_map(|path| poles.map(|pole| path.nearest(pole).1 / radius)).fold(CLEAR, f64::min)
        };
        let circles = paths().filter_map(|path| match path.curve() {
            Curve::Circle { frame, .. } => Some(frame.z),
            _ => None,
        });
        let mut best = (-1.0, frame.z);
        for axis in circles.take(3).chain([frame.z]).chain((0..24).map(|i| spread_direction(i, 48))) {
            let found = clearance(axis);
            best = if found > 1.5 * best.0 { (found, axis) } else { best };
            if best.0 >= CLEAR / 1.5 {
                break;
            }
        }
        if best.1.cross(frame.z).magnitude() > ROUNDING {
            let turned = Frame::new(frame.origin, best.1);
            self.surface = Surface::Sphere { frame: Frame { y: turned.y * frame.hand(), ..turned }, radius };
            self.pcurves.clear();
        }
    }
}

/// A stretch of a parameter line that is in the material. An end with no crossing is at a pole.
#[derive(Clone, Copy)]
pub struct Interval {
    pub range: Range,
    /// The ring at each end, and how it is crossed.
    pub ends: [Option<(usize, Crossing)>; 2],
}

/// The stretches of material along the line on which parameter `axis` is `value`, if it crosses any of `rings`.
pub fn intervals(surface: &Surface, rings: &[&Ring], axis: usize, value: f64) -> Vec<Interval> {
    const SAME: f64 = 1e-9;
    let (along, period) = (1 - axis, open_period(surface, 1 - axis));
    let of_ring = |i: usize| rings[i].outline.crossings(surface, axis, value).map(move |crossing| (i, crossing));
    let place = |crossing: &Crossing| period.map_or(crossing.uv[along], |p| crossing.uv[along].rem_euclid(p));
    let mut all: Vec<(usize, Crossing)> = (0..rings.len()).flat_map(of_ring).collect();
    all.sort_by(|a, b| place(&a.1).total_cmp(&place(&b.1)));
    // Where edges touch, the line enters and leaves at one place, in either order. Outside the material that is nothing.
    let bunches: Vec<&[(usize, Crossing)]> = all.chunk_by(|a, b| place(&b.1) - place(&a.1) <= SAME).collect();
    let net = |bunch: &[(usize, Crossing)]| bunch.iter().map(|crossing| sign(crossing.1.enters)).sum::<f64>();
    let mut inside = bunches.iter().map(|bunch| net(bunch)).find(|&net| net != 0.0).is_none_or(|net| net < 0.0);
    let counts = |bunch: &&[(usize, Crossing)]| {
        inside = if net(bunch) == 0.0 { inside } else { net(bunch) > 0.0 };
        inside || net(bunch) != 0.0
    };
    let all: Vec<(usize, Crossing)> = bunches.into_iter().filter(counts).flatten().copied().collect();
    let pole = |high: bool| surface.poles().iter().find(|p| p.axis == along && p.high == high).map(|p| p.value);
    let mut found = Vec::new();
    for (i, enter) in all.iter().enumerate().filter(|(_, crossing)| crossing.1.enters) {
        let from = place(&enter.1);
        let again = all.iter().filter_map(|crossing| Some((place(&crossing.1) + period?, crossing)));
        let mut later = all[i + 1..].iter().map(|crossing| (place(&crossing.1), crossing)).chain(again);
        // An edge with material on both sides is left and entered at one place.
        match later.find(|(at, crossing)| !crossing.1.enters && *at > from + SAME) {
            Some((to, leave)) => found.push(Interval { range: [from, to], ends: [Some(*enter), Some(*leave)] }),
            None => found.extend(pole(true).map(|to| Interval { range: [from, to], ends: [Some(*enter), None] })),
        }
    }
    let first = all.iter().take_while(|c| place(&c.1) <= place(&all[0].1) + SAME).find(|c| !c.1.enters);
    if let Some((leave, from)) = first.zip(pole(false)) {
        found.insert(0, Interval { range: [from, place(&leave.1)], ends: [None, Some(*leave)] });
    }
    found
}

/// Values of parameter `axis` midway between the places where rings turn or have a vertex, the widest gap first.
pub fn clear_lines(surface: &Surface, rings: &[&Ring], axis: usize) -> Vec<f64> {
    let period = open_period(surface, axis);
    let nodes = rings.iter().flat_map(|ring| &ring.outline.sides).flat_map(|side| side.0.nodes());
    let mut places: Vec<f64> = nodes.map(|node| period.map_or(node.1[axis], |p| node.1[axis].rem_euclid(p))).collect();
    places.sort_by(f64::total_cmp);
    places.extend(places.first().zip(period).map(|(first, period)| first + period));
    let mut gaps: Vec<Range> =
        places.windows(2).map(|pair| [pair[0], pair[1]]).filter(|gap| gap[1] - gap[0] > ROUNDING).collect();
    // Rounded, so that of gaps that are equal but for noise the first wins.
    gaps.sort_by(|a, b| ((b[1] - b[0]) as f32).total_cmp(&((a[1] - a[0]) as f32)));
    // Along an edge that is a parameter line but for its fit, there is no room between the places.
    let least = gaps.first().map_or(0.0, |widest| tolerance::PARALLEL * (widest[1] - widest[0]));
    gaps.into_iter().filter(|gap| gap[1] - gap[0] > least).map(|gap| lerp(gap, 0.5)).collect()
}

/// The parameters at `along` on the line where parameter `axis` is `value`.
pub fn on_line(axis: usize, value: f64, along: f64) -> Vec2 {
    if axis == 0 { Vec2::new(value, along) } else { Vec2::new(along, value) }
}
