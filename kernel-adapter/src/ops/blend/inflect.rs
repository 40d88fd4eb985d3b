//! An edge may be an outside corner for part of its length and an inside one for the rest, as the mitre of an elbow is. It gets a
//! vertex where its faces are tangent, so that each part has a blend of its own.

use super::chains::{Wanted, turn_at};
use crate::numeric::error::Result;
use crate::numeric::roots::root;
use crate::numeric::tolerance::SMOOTH;
use crate::numeric::*;
use crate::ops::local::Workbench;
use crate::topology::{Entity, History};
use crate::validate::{Basis, admit};

/// The shares of an edge at which it changes from one kind to the other.
fn inflections(bench: &Workbench, edge: usize) -> Vec<f64> {
    let count = 2 * bench.graph.segments[edge].path.nodes().len();
    let mut turns = Vec::from_iter(steps([0.0, 1.0], count).map(|share| (share, turn_at(bench, edge, share))));
    turns.retain(|turn| turn.1.abs() >= SMOOTH);
    let changes = turns
        .windows(2)
        .filter(|pair| pair[0].1 * pair[1].1 < 0.0)
        .map(|pair| root(|share| turn_at(bench, edge, share), pair[0], pair[1]));
    // At a knife edge the turn changes sign too, but the faces are back to back.
    let is_tangent = |share: &f64| {
        let point = bench.graph.segments[edge].path.along(*share).0;
        bench.sides[edge].is_some_and(|[a, b]| bench.outward(a, point).dot(bench.outward(b, point)) > 0.0)
    };
    changes.filter(is_tangent).collect()
}

/// The solid with those vertices on the edges that are wanted, and the same edges of that, if any are needed.
pub fn with_inflections(bench: &Workbench, wanted: &Wanted) -> Result<Option<(History, Wanted)>> {
    let curved = wanted.keys().filter(|&&edge| {
        bench.sides[edge].is_some_and(|faces| faces.iter().any(|&face| !bench.surface(face).is_plane()))
    });
    let cuts = Vec::from_iter(curved.map(|&edge| (edge, inflections(bench, edge))).filter(|cut| !cut.1.is_empty()));
    if cuts.is_empty() {
        return Ok(None);
    }
    let mut edited = bench.clone();
    // A vertex that stands at an inflection already must not be joined away.
    for vertex in wanted.keys().flat_map(|&edge| bench.graph.segments[edge].ends) {
        edited.graph.nodes[vertex].spare = false;
    }
    for (edge, shares) in cuts {
        let (path, tolerance) = (&bench.graph.segments[edge].path, bench.graph.segments[edge].tolerance);
        let stops = Vec::from_iter(
            shares
                .into_iter()
                .map(|share| (lerp(path.range(), share), edited.graph.add_node(path.along(share).0, tolerance))),
        );
        stops.iter().for_each(|stop| edited.graph.nodes[stop.1].spare = false);
        edited.graph.cut(edge, &stops);
    }
    let (faces, tags) = edited.faces(false)?;
    let history =
        History { inputs: vec![bench.shape.clone()], result: admit(&faces, Basis::Surveyed(bench.shape))?, tags };
    let successors = history.successors(0, Entity::Edge);
    let parts = wanted.iter().flat_map(|(&edge, profile)| successors[edge].iter().map(|&part| (part, profile.clone())));
    Ok(Some((history.clone(), parts.collect())))
}
