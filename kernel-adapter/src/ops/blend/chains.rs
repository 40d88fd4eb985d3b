//! Strings edges into the tangent chains that one stripe runs along.

use super::profile::Profile;
use crate::assemble::HalfEdge;
use crate::geometry::Path;
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::SMOOTH;
use crate::numeric::*;
use crate::ops::local::Workbench;
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, VecDeque};

/// The edges to blend, each with its profile when it is followed forwards.
pub type Wanted = BTreeMap<usize, Profile>;

/// Sharp edges, each carrying on from the last with no corner in the edge or in its faces.
#[derive(Clone)]
pub struct Chain {
    pub half_edges: Vec<HalfEdge>,
    pub profiles: Vec<Profile>,
    pub closed: bool,
    pub convex: bool,
    /// The widest tolerance of its edges.
    pub tolerance: f64,
}

impl Chain {
    /// The position of its first (0) or last (1) edge.
    pub fn last(&self, end: usize) -> usize {
        end * (self.half_edges.len() - 1)
    }

    /// The half-edge that leaves its start (0) or its end (1), along it.
    pub fn spoke(&self, end: usize) -> HalfEdge {
        self.half_edges[self.last(end)].flipped(end == 1)
    }

    /// The vertices at which it ends: none, if it is closed.
    pub fn vertices(&self, bench: &Workbench) -> impl Iterator<Item = usize> {
        (0..2).filter(|_| !self.closed).map(|end| bench.graph.ends(self.spoke(end))[0])
    }

    /// Its parts, when it is cut before the edges at some positions, which are in order.
    pub fn cut(&self, before: &[usize]) -> Vec<Self> {
        let (count, mut ends) = (self.half_edges.len(), before.to_vec());
        match (before.first(), self.closed) {
            (None, _) => return vec![self.clone()],
            (Some(first), true) => ends.push(first + count),
            (Some(_), false) => ends = [&[0], before, &[count]].concat(),
        }
        let part = |ends: &[usize]| {
            let edges = (ends[0]..ends[1]).map(|at| (self.half_edges[at % count], self.profiles[at % count].clone()));
            let (half_edges, profiles) = edges.unzip();
            Self { half_edges, profiles, closed: false, ..*self }
        };
        ends.windows(2).map(part).collect()
    }

    pub fn size(&self) -> f64 {
        self.profiles.iter().map(Profile::size).fold(0.0, f64::max)
    }

    /// The radius of its ball, if that is the same all along.
    pub fn radius(&self) -> Option<f64> {
        let size = self.profiles[0].size();
        self.profiles.iter().all(|profile| matches!(*profile, Profile::Round(radius) if radius == size)).then_some(size)
    }

    pub fn path<'a>(&self, bench: &'a Workbench, at: usize) -> &'a Path {
        &bench.graph.segments[self.half_edges[at].segment].path
    }

    /// How far along it its point nearest another is, in edges.
    pub fn place(&self, bench: &Workbench, point: Vec3) -> f64 {
        let edge = self.nearest(bench, point).0;
        let at = self.half_edges.iter().position(|half| half.segment == edge).unwrap_or(0);
        let (path, [from, to]) = (self.path(bench, at), self.path(bench, at).range());
        at as f64 + 0.5 + ((path.nearest(point).0 - from) / (to - from) - 0.5) * sign(self.half_edges[at].forward)
    }

    /// Its edge that is nearest a point, and the distance.
    pub fn nearest(&self, bench: &Workbench, point: Vec3) -> (usize, f64) {
        let gaps = Vec::from_iter(
            (0..self.half_edges.len()).map(|at| self.path(bench, at).bounds().gap(&Bounds::of([point]))),
        );
        let measured = |at: usize| (self.half_edges[at].segment, self.path(bench, at).nearest(point).1);
        let first = (0..gaps.len()).min_by(|&a, &b| gaps[a].total_cmp(&gaps[b])).unwrap_or(0);
        let nearer = |best: (usize, f64), at: usize| {
            (at != first && gaps[at] < best.1).then(|| measured(at)).filter(|found| found.1 < best.1).unwrap_or(best)
        };
        (0..gaps.len()).fold(measured(first), nearer)
    }
}

/// The sine of the turn between an edge's faces a share of the way along it, positive at an outside corner.
pub fn turn_at(bench: &Workbench, edge: usize, share: f64) -> f64 {
    let Some(faces) = bench.sides[edge].filter(|faces| faces[0] != faces[1]) else { return 0.0 };
    let [a, b] = faces.map(|face| bench.shape.faces()[face].outward(bench.protos[face].pcurves[&edge].along(share)));
    a.cross(b).dot(unit(bench.graph.segments[edge].path.along(share).1))
}

/// That turn at a place where the edge is sharp, or 0 if its faces are tangent all along.
pub fn sharpness(bench: &Workbench, edge: usize) -> f64 {
    [0.5, 0.1, 0.9]
        .into_iter()
        .map(|share| turn_at(bench, edge, share))
        .find(|turn| turn.abs() >= SMOOTH)
        .unwrap_or(0.0)
}

/// The sharp half that carries on smoothly from the end of another. None does through a point where the faces are tangent.
pub fn continuation(bench: &Workbench, half: HalfEdge) -> Option<HalfEdge> {
    let (point, tangent) = bench.graph.along(half, 1.0);
    let normals = |half: HalfEdge| [bench.left(half), bench.right(half)].map(|face| bench.outward(face, point));
    let carries_on = |way: HalfEdge| {
        let (own, next) = (normals(half), normals(way));
        own[0].distance(own[1]) > SMOOTH
            && (0..2).all(|side| own[side].distance(next[side]) < SMOOTH)
            && sharpness(bench, way.segment) * sharpness(bench, half.segment) > 0.0
    };
    let mut ways = bench.spokes[bench.graph.ends(half)[1]].iter().copied();
    ways.find(|&way| bench.graph.along(way, 0.0).1.distance(tangent) < 10.0 * SMOOTH && carries_on(way))
}

/// A profile for each of a chain's edges. One that was not asked for takes after those before and behind it.
fn profiles(bench: &Workbench, halves: &[HalfEdge], closed: bool, wanted: &Wanted) -> Result<Vec<Profile>> {
    let (count, point) = (halves.len(), |at: usize, end: usize| bench.graph.along(halves[at], end as f64).0);
    let given = |at: usize| wanted.get(&halves[at].segment).map(|profile| profile.flipped(!halves[at].forward));
    let next_given = |at: usize, end: usize| {
        let mut others = (0..if closed { count } else { [at + 1, count - at][end] })
            .map(|steps| (steps, (at + [count - steps, steps][end]) % count));
        others.find_map(|(steps, other)| {
            given(other).map(|profile| (steps as f64, profile.radius(point(other, 1 - end)), profile))
        })
    };
    let profile = |at: usize| match [next_given(at, 0), next_given(at, 1)] {
        [Some((back, Some(from), _)), Some((ahead, Some(to), _))] if back > 0.0 && from != to => {
            let mut radii = Vec::from([back - 1.0, back].map(|steps| lerp([from, to], steps / (back + ahead - 1.0))));
            radii.rotate_left(usize::from(!halves[at].forward));
            Some(Profile::varying(&bench.graph.segments[halves[at].segment].path, radii))
        }
        [before, after] => before.or(after).map(|(steps, radius, profile)| match (radius, &profile) {
            (Some(radius), Profile::Varying(_)) if steps > 0.0 => Profile::Round(radius),
            _ => profile,
        }),
    };
    let profiles = Vec::from_iter((0..count).filter_map(profile));
    let steps_at = |&at: &usize| !profiles[at].leads_to(&profiles[(at + 1) % count], point(at, 1));
    match (0..count - usize::from(!closed)).find(steps_at) {
        Some(at) => {
            let message = "edges that carry on from each other need blends of one size where they meet";
            Err(Error {
                edges: [at, (at + 1) % count].map(|at| halves[at].segment).into(),
                ..Error::argument(message).at(point(at, 1))
            })
        }
        None => Ok(profiles),
    }
}

/// The chains of some edges, which carry on along any others.
pub fn chains(bench: &Workbench, wanted: &Wanted) -> Result<Vec<Chain>> {
    let (mut taken, mut chains) = (FxHashSet::default(), Vec::new());
    for &edge in wanted.keys() {
        let turn = sharpness(bench, edge);
        if turn == 0.0 || !taken.insert(edge) {
            continue;
        }
        let mut halves = VecDeque::from([HalfEdge::new(edge, true)]);
        let mut onward = |half: HalfEdge| continuation(bench, half).filter(|way| taken.insert(way.segment));
        while let Some(next) = onward(halves[halves.len() - 1]) {
            halves.push_back(next);
        }
        while let Some(next) = onward(halves[0].flipped(true)) {
            halves.push_front(next.flipped(true));
        }
        let (closed, half_edges) =
            (continuation(bench, halves[halves.len() - 1]) == Some(halves[0]), Vec::from(halves));
        let tolerance = half_edges.iter().map(|half| bench.graph.segments[half.segment].tolerance).fold(0.0, f64::max);
        chains.push(Chain {
            tolerance,
            profiles: profiles(bench, &half_edges, closed, wanted)?,
            half_edges,
            closed,
            convex: turn > 0.0,
        });
    }
    Ok(chains)
}
