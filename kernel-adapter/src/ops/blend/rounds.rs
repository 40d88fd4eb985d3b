//! Which chains are blended together, and which wait to roll over the blends of others.
//!
//! Where inside and outside edges meet at a vertex, the odd one out goes first. Of three fillets with two radii, the larger go
//! first. All the chains of one round add material, or all take it away.

use super::chains::{Chain, Wanted, sharpness};
use crate::assemble::HalfEdge;
use crate::numeric::sets::Sets;
use crate::numeric::tolerance::SMALLEST;
use crate::numeric::*;
use crate::ops::local::Workbench;
use crate::topology::{Entity, History};
use std::collections::BTreeMap;

/// An edge that a blend has swallowed is looked for within this many times the size of that blend.
const SWALLOWED_REACH: f64 = 2.0;
/// The cosine above which one edge runs alongside another.
const ALONGSIDE: f64 = 0.95;

/// Those of the chains at a vertex that go first, and the others.
fn order_at(bench: &Workbench, chains: &[Chain], vertex: usize, here: &[usize]) -> (Vec<usize>, Vec<usize>) {
    let radii = Vec::from_iter(here.iter().filter_map(|&i| chains[i].radius()));
    if here.iter().any(|&i| chains[i].convex != chains[here[0]].convex) {
        let turns = bench.spokes[vertex].iter().map(|spoke| sharpness(bench, spoke.segment));
        let mostly_convex = turns.filter(|&turn| turn != 0.0).map(f64::signum).sum::<f64>() >= 0.0;
        here.iter().partition(|&&i| chains[i].convex != mostly_convex)
    } else if let [a, b, c] = radii[..]
        && (a == b || b == c || a == c)
    {
        here.iter().partition(|&&i| chains[i].size() == a.max(b).max(c))
    } else {
        (here.to_vec(), Vec::new())
    }
}

/// The chains of the next round, and the rest.
pub fn next(bench: &Workbench, chains: Vec<Chain>) -> (Vec<Chain>, Vec<Chain>) {
    let mut ends: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (i, chain) in chains.iter().enumerate() {
        chain.vertices(bench).for_each(|vertex| ends.entry(vertex).or_default().push(i));
    }
    let (mut groups, mut orders) = (Sets::new(chains.len()), Vec::new());
    for (&vertex, here) in &ends {
        let (first, then) = order_at(bench, &chains, vertex, here);
        [&first, &then].into_iter().flat_map(|alike| alike.windows(2)).for_each(|pair| groups.join(pair[0], pair[1]));
        orders.extend(first.first().copied().zip(then.first().copied()));
    }
    let (group, mut waits) = (Vec::from_iter((0..chains.len()).map(|i| groups.find(i))), vec![false; chains.len()]);
    let mut leads = waits.clone();
    for (first, then) in
        orders.into_iter().map(|(first, then)| (group[first], group[then])).filter(|order| order.0 != order.1)
    {
        (leads[first], waits[then]) = (true, true);
    }
    // What no other waits for goes as late as it can, so that blends of one kind meet in one round.
    let is_delayed =
        [false, true].map(|convex| (0..chains.len()).any(|i| waits[group[i]] && chains[i].convex == convex));
    (0..chains.len()).for_each(|i| waits[group[i]] |= !leads[group[i]] && is_delayed[usize::from(chains[i].convex)]);
    // Where all wait for each other, none does. Inside edges go first, as in a foundry.
    let is_stuck = group.iter().all(|&group| waits[group]);
    let is_ready = |i: usize| is_stuck || !waits[group[i]];
    let has_leader = (0..chains.len()).any(|i| is_ready(i) && leads[group[i]]);
    let convex =
        (0..chains.len()).filter(|&i| is_ready(i) && (leads[group[i]] || !has_leader)).all(|i| chains[i].convex);
    let (now, later): (Vec<_>, Vec<_>) =
        chains.into_iter().enumerate().partition(|(i, chain)| is_ready(*i) && chain.convex == convex);
    (now.into_iter().map(|chain| chain.1).collect(), later.into_iter().map(|chain| chain.1).collect())
}

/// What has become of the chains that waited, after a round with blends up to `size`. A new edge joins them if it cuts off the
/// corner between two of them, or stands where one was swallowed, wholly or in part.
pub fn carried_over(before: &Workbench, after: &Workbench, history: &History, later: &[Chain], size: f64) -> Wanted {
    let (edges, faces) = (history.successors(0, Entity::Edge), history.successors(0, Entity::Face));
    let (mut wanted, mut is_new) = (Wanted::new(), vec![true; after.sides.len()]);
    edges.iter().flatten().for_each(|&edge| is_new[edge] = false);
    for (chain, at) in later.iter().flat_map(|chain| (0..chain.half_edges.len()).map(move |at| (chain, at))) {
        let (half, path) = (chain.half_edges[at], chain.path(before, at));
        let middle = |edge: usize| after.graph.along(HalfEdge::new(edge, true), 0.5);
        // Where a part of the old edge is left, a new one must run alongside the part that is not.
        let runs_beside_loss = |(point, way): (Vec3, Vec3)| {
            let (foot, along) = path.curve().at(path.nearest(point).0);
            let is_left = |&part: &usize| after.graph.segments[part].path.within(foot, SMALLEST).is_some();
            unit(way).dot(unit(along)).abs() > ALONGSIDE && !edges[half.segment].iter().any(is_left)
        };
        let stands_in = |&edge: &usize| {
            is_new[edge]
                && sharpness(after, edge) * sign(chain.convex) > 0.0
                && path.within(middle(edge).0, SWALLOWED_REACH * size).is_some()
                && (edges[half.segment].is_empty() || runs_beside_loss(middle(edge)))
        };
        let beside = [before.left(half), before.right(half)].into_iter();
        let others = beside.flat_map(|face| &faces[face]).flat_map(|&face| after.border(face)).map(|half| half.segment);
        for edge in edges[half.segment].iter().copied().chain(others.filter(stands_in)) {
            let is_along = path.curve().at(path.nearest(middle(edge).0).0).1.dot(middle(edge).1) > 0.0;
            wanted.insert(edge, chain.profiles[at].flipped(is_along != half.forward));
        }
    }
    let bridge = |half: HalfEdge| {
        let [from, to] = [after.previous(half), after.next(half)];
        let is_alike = |way: HalfEdge| sharpness(after, way.segment) * sharpness(after, half.segment) > 0.0;
        let profile = wanted.get(&from.segment).filter(|profile| profile.radius(Vec3::zero()).is_none())?;
        (wanted.contains_key(&to.segment) && is_alike(from) && is_alike(to))
            .then(|| (half.segment, profile.flipped(from.forward != half.forward)))
    };
    let new = (0..is_new.len()).filter(|&edge| is_new[edge] && after.sides[edge].is_some());
    let bridges = Vec::from_iter(new.filter_map(|edge| HalfEdge::both(edge).into_iter().find_map(bridge)));
    wanted.extend(bridges);
    wanted
}
