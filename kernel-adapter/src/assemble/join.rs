//! Drops vertices that only divide one curve between the same faces.

use super::{Draft, Graph, Half};
use crate::geometry::fit::fit_within;
use crate::geometry::{Curve, Path};
use crate::math::*;
use crate::tolerance::{FIT, LINEAR};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

/// The path of `a` carried on, past the end at which they meet, over the path of `b`.
fn continued(graph: &Graph, a: Half, b: Half) -> Option<(Path, bool)> {
    let (first, second) = (&graph.links[a.link], &graph.links[b.link]);
    let (range, curve) = (first.path.range(), first.path.curve());
    let extra = (second.path.range()[1] - second.path.range()[0]) * sign(a.forward);
    let joint = range[usize::from(a.forward)];
    let mut whole = if a.forward { [range[0], joint + extra] } else { [joint + extra, range[1]] };
    // Lines, conics and parts of one spline all run at the same rate in their parameters.
    let tolerance = first.tolerance.max(second.tolerance);
    let follows = |share: &f64| curve.point(joint + extra * share).distance(graph.along(b, *share).0) <= tolerance;
    let fits = match curve.period() {
        Some(period) => whole[1] - whole[0] <= period + 1e-9,
        None => whole[0] >= curve.domain()[0] - 1e-12 && whole[1] <= curve.domain()[1] + 1e-12,
    };
    if fits && [1.0, 0.0, 0.3, 0.62].iter().all(follows) {
        if let Some(period) = curve.period() {
            let turns = ((whole[0] - curve.domain()[0]) / period + 1e-12).floor() * period;
            whole = [whole[0] - turns, (whole[1] - turns).min(whole[0] - turns + period)];
        }
        return Some((Path::new(curve.clone(), whole), true));
    }
    let fitted = |link: &super::Link| matches!(link.path.curve(), Curve::Spline(_)) && link.tolerance <= LINEAR;
    let (arriving, leaving) = (graph.along(a, 1.0), graph.along(b, 0.0));
    if !fitted(first)
        || !fitted(second)
        || arriving.1.distance(leaving.1) > 1e-5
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

/// Replaces `a`, which arrives at a node, and `b`, which leaves it, by one link that runs the way of `a`'s.
fn join(graph: &mut Graph, a: Half, b: Half) -> Option<usize> {
    let (path, same_curve) = continued(graph, a, b)?;
    let mut ends = graph.links[a.link].ends;
    ends[usize::from(a.forward)] = graph.ends(b)[1];
    let mut link = super::Link { path, ends, original: None, ..graph.links[a.link].clone() };
    let (second, root, id) = (&graph.links[b.link], &graph.links[link.root], graph.links.len());
    link.tolerance = link.tolerance.max(second.tolerance);
    link.origins.extend(second.origins.iter().filter(|id| !graph.links[a.link].origins.contains(id)).copied());
    if !same_curve {
        link.root = id;
    } else if root.ends == ends && (0..2).all(|end| (root.path.range()[end] - link.path.range()[end]).abs() < 1e-10) {
        // Where a solid touches itself a link has copies, and only one of them can be the old edge.
        let root = &mut graph.links[link.root];
        (link.path, link.original) =
            (root.path.clone(), root.original.take().filter(|_| root.tolerance >= link.tolerance));
    }
    graph.links.push(link);
    graph.links[a.link].replaced = Some(smallvec![Half::new(id, true)]);
    graph.links[b.link].replaced = Some(SmallVec::new());
    Some(id)
}

/// Whether links take more than two ways from their node. Curves that only touch there keep their vertex, so that
/// edges never meet without one.
fn is_junction(graph: &Graph, links: impl Iterator<Item = usize>) -> bool {
    let mut ways: SmallVec<[usize; 3]> = SmallVec::new();
    let ends = |link: usize| (graph.links[link].ends.iter().min(), graph.links[link].ends.iter().max());
    for link in links {
        let known = |&way: &usize| way == link || (ends(way) == ends(link) && graph.runs_along(way, link).is_some());
        if ways.len() < 3 && !ways.iter().any(known) {
            ways.push(link);
        }
    }
    ways.len() > 2
}

/// Joins links at every spare node where each face that has one of them goes straight on to the other.
pub fn join_links(graph: &mut Graph, drafts: &mut [Draft], pinned: &FxHashSet<usize>) {
    let mut uses: Vec<(usize, usize, usize)> = Vec::new();
    for (i, draft) in drafts.iter().enumerate() {
        for half in &draft.halves {
            let spare = |node: &&usize| graph.nodes[**node].spare && !pinned.contains(node);
            uses.extend(graph.links[half.link].ends.iter().filter(spare).map(|&node| (node, i, half.link)));
        }
    }
    // Newer nodes go first, so that an edge which was cut for nothing becomes itself again.
    uses.sort_unstable_by_key(|&(node, draft, link)| (std::cmp::Reverse(node), draft, link));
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
            let latest = |link: usize| std::iter::successors(Some(link), |link| joined_into.get(link).copied()).last();
            let [Some(a), Some(b)] = [latest(a), latest(b)] else { continue };
            let free = |link: usize| !graph.links[link].frozen && graph.links[link].ends.contains(&node);
            if a != b && free(a) && free(b) && at_node.chunk_by(|a, b| a.1 == b.1).all(same_corner) {
                let (first, second) =
                    (Half::new(a, graph.links[a].ends[1] == node), Half::new(b, graph.links[b].ends[0] == node));
                if let Some(new) = join(graph, first, second) {
                    joined_into.extend([(a, new), (b, new)]);
                }
            }
        }
    }
    if !joined_into.is_empty() {
        drafts.iter_mut().for_each(|draft| draft.halves = graph.current(&draft.halves));
    }
}
