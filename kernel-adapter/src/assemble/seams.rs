//! Cuts a face that goes round a closed surface open, so that it lies flat in the parameter plane.
//!
//! A seam runs along a parameter line from one wrapping ring or pole to the other, through holes if it must. Lines are
//! tried through the rings' vertices and through the gaps between them, and the one that splits the fewest edges wins.
//!
//! ```text
//!     ──────●───────────┬──────     The left line ends at vertices that are there already, and costs nothing.
//!           ┆          ╭┴╮          The right one would cut both rings, and the hole twice.
//!           ┆          ╰┬╯
//!     ──────●───────────┴──────
//! ```

use super::rings::{Interval, clear_lines, intervals, on_line, open_period};
use super::{Graph, HalfEdge, ProtoFace, Ring, Side, regions};
use crate::geometry::Surface;
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::SLACK;
use crate::numeric::*;
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

/// A seam shorter than this many mm is avoided: it would be a sliver of an edge.
const SHORT_SEAM: f64 = 1e-3;

/// A line is looked at this share of a period to either side, to see what it does at a vertex.
const ASIDE: f64 = 1e-6;

#[derive(Clone, Copy)]
enum Anchor {
    Node(usize),
    /// A new node, at this parameter of a segment.
    Cut(usize, f64),
    /// A pole, or any point of a surface with no edges yet.
    Free,
}

struct Plan {
    line: f64,
    seams: Vec<(Range, [Anchor; 2])>,
    cost: f64,
}

struct Planner<'a> {
    graph: &'a Graph,
    surface: &'a Surface,
    rings: Vec<&'a Ring>,
    axis: usize,
    period: f64,
    /// The nodes that other seams end at.
    pinned: &'a FxHashSet<usize>,
    /// Whether to cut along all of the line, and not only as much as opens the face.
    everywhere: bool,
}

impl Planner<'_> {
    /// Where one end of a stretch of the line is, and what ending a seam there costs, given the same end on the lines
    /// to either side.
    fn anchor(&self, line: f64, beside: [&Interval; 2], end: usize) -> Option<(Anchor, f64, f64)> {
        let middle = (beside[0].range[end] + beside[1].range[end]) / 2.0;
        let (Some((ring, a)), Some((other, b))) = (beside[0].ends[end], beside[1].ends[end]) else {
            return (beside[0].ends[end].is_none() && beside[1].ends[end].is_none()).then_some((
                Anchor::Free,
                middle,
                0.0,
            ));
        };
        let (ring, along) = ((ring == other).then_some(self.rings[ring])?, 1 - self.axis);
        let place = |uv: Vec2| self.surface.nearest_turn(uv, on_line(self.axis, line, middle));
        for side in [a.side, b.side] {
            let (node, uv) =
                (ring.end_node(self.graph, side), place(ring.outline.start((side + 1) % ring.sides.len())));
            let miss = self.surface.point(on_line(self.axis, line, uv[along])).distance(self.graph.nodes[node].point);
            let spread = (beside[0].range[end] - beside[1].range[end]).abs()
                + 200.0 * ASIDE * (beside[0].range[1] - beside[0].range[0]);
            let here = (uv[self.axis] - line).abs() < ASIDE * self.period && (uv[along] - middle).abs() <= spread;
            if here && miss <= self.graph.nodes[node].tolerance {
                return Some((Anchor::Node(node), uv[along], if self.pinned.contains(&node) { 0.0 } else { 0.01 }));
            }
        }
        let (pcurve, _) = &ring.outline.sides[(a.side == b.side).then_some(a.side)?];
        let half = match ring.sides[a.side] {
            Side::Pole(node) => return Some((Anchor::Node(node), middle, 0.5)),
            Side::HalfEdge(half) => half,
        };
        let segment = &self.graph.segments[half.segment];
        let t = pcurve.solve((a.t, a.uv), (b.t, b.uv), self.axis, nearest_turn(line, a.uv[self.axis], self.period));
        let point = segment.path.curve().point(t);
        let clear = |node: &usize| self.graph.nodes[*node].point.distance(point) > 20.0 * self.graph.reach(*node);
        let between = (a.uv - b.uv)[self.axis].abs() < 4.0 * ASIDE * self.period;
        // The one vertex of a closed edge can move instead, unless another seam holds it.
        let moves = segment.ends[0] == segment.ends[1] && !self.pinned.contains(&segment.ends[0]);
        let found = (Anchor::Cut(half.segment, t), place(pcurve.at(t).0)[along], if moves { 0.3 } else { 1.0 });
        (between && !segment.frozen && segment.ends.iter().all(clear)).then_some(found)
    }

    /// The fewest stretches that join the two wrapping rings or poles, or else that go once round the surface.
    fn chain(&self, line: f64, stretches: &[Interval]) -> Option<Vec<usize>> {
        // A place is a ring, or a pole, in one copy of the parameter plane.
        let place = |stretch: &Interval, end: usize| match stretch.ends[end] {
            None => (self.rings.len() + end, [0, 0]),
            Some((ring, crossing)) => {
                let apart = on_line(self.axis, line, stretch.range[end]) - crossing.uv;
                (ring, [0, 1].map(|axis| self.surface.period(axis).map_or(0, |p| (apart[axis] / p).round() as i32)))
            }
        };
        let terminal = |ring: usize| self.rings.get(ring).is_none_or(|ring| ring.wraps());
        let mut ends = stretches.iter().flat_map(|stretch| [place(stretch, 0).0, place(stretch, 1).0]);
        let start = ends.find(|&ring| terminal(ring)).unwrap_or(place(stretches.first()?, 0).0);
        let (mut queue, mut seen) = (VecDeque::from([(start, [0, 0], Vec::new())]), FxHashSet::default());
        while let Some((ring, copy, mut taken)) = queue.pop_front().filter(|_| seen.len() < 4096) {
            if if terminal(start) { terminal(ring) && ring != start } else { ring == start && copy != [0, 0] } {
                taken.sort_unstable();
                taken.dedup();
                return Some(taken);
            }
            for (i, end) in (0..stretches.len()).flat_map(|i| [(i, 0), (i, 1)]) {
                let (from, to) = (place(&stretches[i], end), place(&stretches[i], 1 - end));
                let next =
                    if terminal(start) { copy } else { [0, 1].map(|axis| copy[axis] + to.1[axis] - from.1[axis]) };
                if from.0 == ring && seen.insert((to.0, next)) {
                    queue.push_back((to.0, next, [&taken[..], &[i]].concat()));
                }
            }
        }
        None
    }

    fn plan(&self, line: f64) -> Option<Plan> {
        let [below, above] =
            [-ASIDE, ASIDE].map(|aside| intervals(self.surface, &self.rings, self.axis, line + aside * self.period));
        if below.is_empty() && above.is_empty() && !self.rings.iter().any(|ring| ring.wraps()) {
            let range = match (&self.surface.poles()[..], self.surface) {
                ([low, high], _) => [low.value, high.value],
                (_, Surface::Freeform(freeform)) => freeform.window().0[1 - self.axis],
                _ => [0.0, open_period(self.surface, 1 - self.axis)?],
            };
            return Some(Plan { line, seams: vec![(range, [Anchor::Free; 2])], cost: 0.0 });
        }
        // A line that grazes an edge or runs along one meets different things on its two sides.
        let alike = |(a, b): (&Interval, &Interval)| {
            let ends = |stretch: &Interval| stretch.range.map(|at| self.surface.point(on_line(self.axis, line, at)));
            let size = self.surface.at(on_line(self.axis, line, lerp(a.range, 0.5)))[1 + self.axis].magnitude();
            (0..2).all(|end| ends(a)[end].distance(ends(b)[end]) < 100.0 * ASIDE * self.period * size)
        };
        let twin = |stretch: &Interval| above.iter().find(|other| alike((stretch, other)));
        if below.len() != above.len() {
            return None;
        }
        let mut plan = Plan { line, seams: Vec::new(), cost: -0.05 };
        for i in if self.everywhere { (0..below.len()).collect() } else { self.chain(line, &below)? } {
            let mut other = *twin(&below[i])?;
            let turn = open_period(self.surface, 1 - self.axis)
                .map_or(0.0, |p| nearest_turn(other.range[0], below[i].range[0], p) - other.range[0]);
            other.range = other.range.map(|at| at + turn);
            let (from, to) = (self.anchor(line, [&below[i], &other], 0)?, self.anchor(line, [&below[i], &other], 1)?);
            let length = self.surface.at(on_line(self.axis, line, (from.1 + to.1) / 2.0))[2 - self.axis].magnitude()
                * (to.1 - from.1);
            plan.cost += 0.05 + from.2 + to.2 + if length < SHORT_SEAM { 10.0 } else { 0.0 };
            plan.seams.push(([from.1, to.1], [from.0, to.0]));
        }
        Some(plan)
    }

    fn best(&self) -> Option<Plan> {
        let mut corners: Vec<(bool, f64)> = Vec::new();
        for ring in self.rings.iter().filter(|ring| ring.wraps()) {
            let corner = |side: usize| {
                let uv = ring.outline.start((side + 1) % ring.sides.len());
                (!self.pinned.contains(&ring.end_node(self.graph, side)), uv[self.axis])
            };
            corners.extend((0..ring.sides.len()).map(corner));
        }
        corners.sort_by_key(|corner| corner.0);
        let start =
            if let Surface::Freeform(freeform) = self.surface { freeform.window().0[self.axis][0] } else { 0.0 };
        let gaps =
            std::iter::once(()).flat_map(|()| clear_lines(self.surface, &self.rings, self.axis).into_iter().take(12));
        let lines = corners.iter().map(|corner| corner.1).take(12).chain([start]).chain(gaps);
        let mut best: Option<Plan> = None;
        for plan in lines
            .take(if self.surface.has_fixed_seam(self.axis) { 1 + corners.len() } else { 32 })
            .filter_map(|line| self.plan(line))
        {
            let in_place = (nearest_turn(plan.line, start, self.period) - start).abs() < SLACK;
            if (in_place || !self.surface.has_fixed_seam(self.axis))
                && best.as_ref().is_none_or(|best| plan.cost < best.cost - SLACK)
            {
                best = Some(plan);
            }
            if best.as_ref().is_some_and(|best| best.cost < 0.03) {
                break;
            }
        }
        best
    }
}

fn sew(graph: &mut Graph, proto: &mut ProtoFace, axis: usize, plan: Plan, pinned: &mut FxHashSet<usize>) -> Option<()> {
    let mut cuts: Vec<(usize, f64, usize)> = Vec::new();
    for (range, anchors) in plan.seams {
        let path = proto.surface.iso(axis, plan.line, range)?;
        let ends = [0, 1].map(|end| match anchors[end] {
            Anchor::Node(node) => node,
            Anchor::Cut(segment, t) => {
                // Both sides of an earlier seam are cut at one place.
                let (point, tolerance) =
                    (graph.segments[segment].path.curve().point(t), graph.segments[segment].tolerance);
                let known = cuts
                    .iter()
                    .find(|cut| cut.0 == segment && graph.nodes[cut.2].point.distance(point) < graph.reach(cut.2));
                known.map(|cut| cut.2).unwrap_or_else(|| {
                    cuts.push((segment, t, graph.add_node(point, tolerance)));
                    graph.nodes.len() - 1
                })
            }
            Anchor::Free => {
                let point = path.ends()[end];
                let known =
                    proto.seam_nodes.iter().find(|&&node| graph.nodes[node].point.distance(point) <= graph.reach(node));
                known.copied().unwrap_or_else(|| {
                    proto.seam_nodes.push(graph.add_node(point, 0.0));
                    graph.nodes.len() - 1
                })
            }
        });
        pinned.extend(ends);
        let segment = graph.add_segment(path, ends);
        let [from, to] = range.map(|at| on_line(axis, plan.line, at));
        proto.pcurves.insert(segment, crate::geometry::Pcurve::straight(from, to, range));
        proto.half_edges.extend(HalfEdge::both(segment));
    }
    cuts.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    for of_segment in cuts.chunk_by(|a, b| a.0 == b.0) {
        graph.segments[of_segment[0].0].ends.into_iter().for_each(|node| graph.nodes[node].spare = true);
        graph.cut(of_segment[0].0, &of_segment.iter().map(|cut| (cut.1, cut.2)).collect::<Vec<_>>());
    }
    graph.update(&mut proto.half_edges);
    Some(())
}

/// Adds the seams that a proto-face needs, and gives its rings. `known` are those that it has now, if they have been laid.
pub fn open_up(
    graph: &mut Graph,
    proto: &mut ProtoFace,
    mut known: Option<Vec<Ring>>,
    pinned: &mut FxHashSet<usize>,
) -> Result<Vec<Ring>> {
    for round in 0.. {
        let rings = known.take().map_or_else(|| proto.rings(graph), Ok)?;
        let wrapping = rings.iter().find(|ring| ring.wraps());
        if wrapping.is_none() && rings.iter().any(|ring| ring.area > 0.0) {
            return Ok(rings);
        }
        let axis = wrapping.map_or(0, |ring| usize::from(ring.outline.wrap.x == 0.0));
        let plan = proto.surface.period(axis).filter(|_| round < 2).and_then(|period| {
            Planner {
                graph,
                surface: &proto.surface,
                rings: rings.iter().collect(),
                axis,
                period,
                pinned,
                everywhere: false,
            }
            .best()
        });
        if plan.and_then(|plan| sew(graph, proto, axis, plan, pinned)).is_none() {
            break;
        }
    }
    let place = proto.half_edges.first().map_or(proto.surface.point(Vec2::zero()), |&half| graph.along(half, 0.5).0);
    Err(Error::unresolved("a face has no outer loop, and no seam gives it one", place))
}

/// A proto-face as faces of one turn each, if an edge winds round it again and again, as round the crest of a thread. Other
/// programs measure and mesh a face of many turns badly.
pub fn turns(graph: &mut Graph, mut proto: ProtoFace) -> Result<Vec<ProtoFace>> {
    let winds =
        |half: &HalfEdge| proto.pcurves.get(&half.segment).is_some_and(|pcurve| pcurve.rect().width(0) > 1.5 * TAU);
    if proto.surface.is_plane() || !proto.surface.is_analytic() || !proto.half_edges.iter().any(winds) {
        return Ok(vec![proto]);
    }
    graph.update(&mut proto.half_edges);
    let (rings, mut pinned) = (proto.rings(graph)?, FxHashSet::default());
    let planner = Planner {
        graph,
        surface: &proto.surface,
        rings: rings.iter().collect(),
        axis: 0,
        period: TAU,
        pinned: &pinned,
        everywhere: true,
    };
    if planner.best().and_then(|plan| sew(graph, &mut proto, 0, plan, &mut pinned)).is_none() {
        return Ok(vec![proto]);
    }
    let rings = proto.rings(graph)?;
    Ok(regions(graph, &proto.surface, &rings)?.iter().map(|group| proto.part(&rings, group)).collect())
}

/// A proto-face as faces that go about half way round their surface at most, so that none has a seam. It covers `rect`.
pub fn halved(graph: &mut Graph, mut proto: ProtoFace, rect: Rect) -> Result<Vec<ProtoFace>> {
    let wide = |axis: &usize| proto.surface.period(*axis).is_some_and(|period| rect.width(*axis) > 0.9 * period);
    let (axes, mut pinned): (Vec<usize>, _) = ((0..2).filter(wide).collect(), FxHashSet::default());
    if !axes.is_empty() {
        graph.update(&mut proto.half_edges);
        open_up(graph, &mut proto, None, &mut pinned)?;
    }
    let mut protos = vec![proto];
    for axis in axes {
        for mut proto in std::mem::take(&mut protos) {
            graph.update(&mut proto.half_edges);
            let (rings, surface) = (proto.rings(graph)?, proto.surface.clone());
            let outer = rings.iter().max_by(|a, b| a.area.total_cmp(&b.area)).map_or(rect, |ring| ring.outline.rect);
            let period = surface.period(axis).unwrap_or(TAU);
            let planner = Planner {
                graph,
                surface: &surface,
                rings: rings.iter().collect(),
                axis,
                period,
                pinned: &pinned,
                everywhere: true,
            };
            let plan = [0.5, 0.463, 0.541, 0.419, 0.593]
                .into_iter()
                .find_map(|share| planner.plan(lerp(outer.0[axis], share)));
            let uncut =
                || Error::unresolved("a closed face could not be cut in two", surface.point(outer.at(0.5, 0.5)));
            plan.and_then(|plan| sew(graph, &mut proto, axis, plan, &mut pinned)).ok_or_else(uncut)?;
            let rings = proto.rings(graph)?;
            protos.extend(regions(graph, &surface, &rings)?.iter().map(|group| proto.part(&rings, group)));
        }
    }
    Ok(protos)
}
