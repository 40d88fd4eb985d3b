//! Drops vertices that only divide one curve between the same faces.

use super::{Graph, HalfEdge, ProtoFace};
use crate::geometry::fit::fit_within;
use crate::geometry::{Curve, Path};
use crate::numeric::tolerance::{FIT, LINEAR, ROUNDING, SLACK};
use crate::numeric::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

/// Two fitted curves are joined only if their unit tangents differ by less than this.
const KINK: f64 = 1e-5;
/// A joined curve is the old edge again if its parameters agree this closely.
const SAME_RANGE: f64 = 1e-10;

/// The path of `a` carried on, past the end at which they meet, over the path of `b`.
fn continued(graph: &Graph, a: HalfEdge, b: HalfEdge) -> Option<(Path, bool)> {
    let (first, second) = (&graph.segments[a.segment], &graph.segments[b.segment]);
    let (range, curve) = (first.path.range(), first.path.curve());
    let extra = (second.path.range()[1] - second.path.range()[0]) * sign(a.forward);
    let joint = range[usize::from(a.forward)];
    let mut whole = if a.forward { [range[0], joint + extra] } else { [joint + extra, range[1]] };
    // Lines, conics and parts of one spline all run at the same rate in their parameters.
    let tolerance = first.tolerance.max(second.tolerance);
    let follows = |share: &f64| curve.point(joint + extra * share).distance(graph.along(b, *share).0) <= tolerance;
    let fits = match curve.period() {
        Some(period) => whole[1] - whole[0] <= period + SLACK,
        None => whole[0] >= curve.domain()[0] - ROUNDING && whole[1] <= curve.domain()[1] + ROUNDING,
    };
    if fits && [1.0, 0.0, 0.3, 0.62].iter().all(follows) {
        if let Some(period) = curve.period() {
            let turns = ((whole[0] - curve.domain()[0]) / period + ROUNDING).floor() * period;
            whole = [whole[0] - turns, (whole[1] - turns).min(whole[0] - turns + period)];
        }
        return Some((Path::new(curve.clone(), whole), true));
    }
    let fitted =
        |segment: &super::Segment| matches!(segment.path.curve(), Curve::Spline(_)) && segment.tolerance <= LINEAR;
    let (arriving, leaving) = (graph.along(a, 1.0), graph.along(b, 0.0));
    if !fitted(first)
        || !fitted(second)
        || arriving.1.distance(leaving.1) > KINK
        || arriving.0.distance(leaving.0) > 4.0 * FIT
    {
        return None;
    }
    let start = second.path.range()[usize::from(!b.forward)];
    let rate = sign(a.forward == b.forward);
    let mut breaks = curve.breaks(range);
    breaks.extend(
        second
            .path
            .curve()
            .breaks(second.path.range())
            .iter()
            .filter(|&&t| t != start)
            .map(|t| joint + (t - start) * rate),
    );
    breaks.sort_by(f64::total_cmp);
    let point = |t: f64| match (range[0]..=range[1]).contains(&t) {
        true => curve.point(t),
        false => second.path.curve().point(start + (t - joint) * rate),
    };
    Some((Path::new(fit_within(&breaks, 4.0 * FIT, point)?, [breaks[0], breaks[breaks.len() - 1]]), false))
}

/// Replaces `a`, which arrives at a node, and `b`, which leaves it, by one segment that runs the way of `a`'s.
fn join(graph: &mut Graph, a: HalfEdge, b: HalfEdge) -> Option<usize> {
    let (path, same_curve) = continued(graph, a, b)?;
    let mut ends = graph.segments[a.segment].ends;
    ends[usize::from(a.forward)] = graph.ends(b)[1];
    let mut segment = super::Segment { path, ends, original: None, ..graph.segments[a.segment].clone() };
    let (second, root, id) = (&graph.segments[b.segment], &graph.segments[segment.root], graph.segments.len());
    segment.tolerance = segment.tolerance.max(second.tolerance);
    segment.origins.extend(second.origins.iter().filter(|id| !graph.segments[a.segment].origins.contains(id)).copied());
    if !same_curve {
        segment.root = id;
    } else if root.ends == ends
        && (0..2).all(|end| (root.path.range()[end] - segment.path.range()[end]).abs() < SAME_RANGE)
    {
        // Where a solid touches itself a segment has copies, and only one of them can be the old edge.
        let root = &mut graph.segments[segment.root];
        (segment.path, segment.original) =
            (root.path.clone(), root.original.take().filter(|_| root.tolerance >= segment.tolerance));
    }
    graph.segments.push(segment);
    graph.segments[a.segment].replaced = Some(smallvec![HalfEdge::new(id, true)]);
    graph.segments[b.segment].replaced = Some(SmallVec::new());
    Some(id)
}

/// Whether segments take more than two ways from their node. Curves that only touch there keep their vertex, so that
/// edges never meet without one.
fn is_junction(graph: &Graph, segments: impl Iterator<Item = usize>) -> bool {
    let mut ways: SmallVec<[usize; 3]> = SmallVec::new();
    let ends = |segment: usize| (graph.segments[segment].ends.iter().min(), graph.segments[segment].ends.iter().max());
    for segment in segments {
        let known =
            |&way: &usize| way == segment || (ends(way) == ends(segment) && graph.runs_along(way, segment).is_some());
        if ways.len() < 3 && !ways.iter().any(known) {
            ways.push(segment);
        }
    }
    ways.len() > 2
}

/// Joins segments at every spare node where each face that has one of them goes straight on to the other.
pub fn join_segments(graph: &mut Graph, protos: &mut [ProtoFace], pinned: &FxHashSet<usize>) {
    let mut uses: Vec<(usize, usize, usize)> = Vec::new();
    for (i, proto) in protos.iter().enumerate() {
        for half in &proto.half_edges {
            let spare = |node: &&usize| graph.nodes[**node].spare && !pinned.contains(node);
            uses.extend(graph.segments[half.segment].ends.iter().filter(spare).map(|&node| (node, i, half.segment)));
        }
    }
    // Newer nodes go first, so that an edge which was cut for nothing becomes itself again.
    uses.sort_unstable_by_key(|&(node, proto, segment)| (std::cmp::Reverse(node), proto, segment));
    let mut joined_into: FxHashMap<usize, usize> = FxHashMap::default();
    for at_node in uses.chunk_by(|a, b| a.0 == b.0) {
        let node = at_node[0].0;
        if at_node.len() > 4 && is_junction(graph, at_node.iter().map(|used| used.2)) {
            continue;
        }
        for corner in at_node.chunk_by(|a, b| a.1 == b.1) {
            let &[(_, _, a), (_, _, b)] = corner else { continue };
            let same_corner = |other: &[(usize, usize, usize)]| {
                other.iter().all(|used| used.2 != a && used.2 != b) || other.iter().map(|used| used.2).eq([a, b])
            };
            let latest = |segment: usize| {
                std::iter::successors(Some(segment), |segment| joined_into.get(segment).copied()).last()
            };
            let [Some(a), Some(b)] = [latest(a), latest(b)] else { continue };
            let free = |segment: usize| !graph.segments[segment].frozen && graph.segments[segment].ends.contains(&node);
            if a != b && free(a) && free(b) && at_node.chunk_by(|a, b| a.1 == b.1).all(same_corner) {
                let (first, second) = (
                    HalfEdge::new(a, graph.segments[a].ends[1] == node),
                    HalfEdge::new(b, graph.segments[b].ends[0] == node),
                );
                if let Some(new) = join(graph, first, second) {
                    joined_into.extend([(a, new), (b, new)]);
                }
            }
        }
    }
    if !joined_into.is_empty() {
        protos.iter_mut().for_each(|proto| graph.update(&mut proto.half_edges));
    }
}
