//! The least distance between two shapes' surfaces.

use super::Gauge;
use super::cell::{Cell, Owner};
use super::queue::{Node, Queue, bounds};
use crate::geometry::{Path, Probe, Surface};
use crate::numeric::roots::{descend, root};
use crate::numeric::tolerance::{LINEAR, NEAR, PARALLEL};
use crate::numeric::*;
use crate::topology::{Bounded, Shape};
use rustc_hash::FxHashMap;

/// A walk is level where its rate is below this share of the distance, or below the next in mm.
const LEVEL_SHARE: f64 = 1e-10;
const LEVEL_RATE: f64 = 1e-13;
/// Contacts closer than this, in mm, are reported as one.
const DISTINCT: f64 = 1e-3;

/// The most places from which two faces are searched.
const MOST_STARTS: usize = 12;
/// No more than this many pairs of points are kept.
const MOST_CONTACTS: usize = 32;

/// How close two shapes come.
#[derive(Clone, Debug)]
pub struct Distance {
    pub least: f64,
    /// Pairs of points that are so close.
    pub contacts: Vec<[Vec3; 2]>,
    /// Whether the distance is the same all along parallel planes or cylinders.
    pub parallel: bool,
}

/// A cell, with the shape that it belongs to.
type Piece<'a> = (&'a Cell, &'a Shape);

fn nearest((cell, shape): Piece, point: Vec3) -> Vec3 {
    cell.nearest(shape, point)
}

/// The point at which a walk along a path from `start`, always towards a piece, stops coming closer.
fn slide(path: &Path, start: f64, other: Piece) -> Vec3 {
    let receding = |t: f64| {
        let (point, slope) = path.curve().at(t);
        let away = point - nearest(other, point);
        Some(away.dot(unit(slope)))
            .filter(|rate| rate.abs() > LEVEL_SHARE * away.magnitude() + LEVEL_RATE)
            .unwrap_or(0.0)
    };
    let (range, mut at) = (path.range(), (start, receding(start)));
    let (forward, widest) = (at.1 < 0.0, (range[1] - range[0]) / (path.nodes().len() + 2) as f64);
    let (mut step, mut may_wrap) = (widest / 8.0, path.ends()[0].distance(path.ends()[1]) < LINEAR);
    for _ in 0..2 * path.nodes().len() + 10 {
        if at.0 == range[usize::from(forward)] && std::mem::take(&mut may_wrap) {
            at.0 = range[usize::from(!forward)];
        }
        let next = (at.0 + step * sign(forward)).clamp(range[0], range[1]);
        if at.1 == 0.0 || next == at.0 {
            break;
        }
        let next = (next, receding(next));
        if (next.1 < 0.0) != forward {
            return path.curve().point(root(receding, at, next));
        }
        (at, step) = (next, widest.min(2.0 * step));
    }
    path.curve().point(at.0)
}

/// The same over the surface of a piece, towards the other's surface: to the lowest point, or to where they cross.
fn roll((cell, shape): Piece, start: Vec3, other: &Surface) -> Option<Vec3> {
    let Owner::Face(face) = cell.owner else { return None };
    let (surface, rect, mut probe) = (shape.faces()[face].surface(), shape.faces()[face].rect(), Probe::new(other));
    let from = surface.parameters(start, None);
    let side = sign(probe.signed_distance(surface.point(from)).height >= 0.0);
    let mut height = |uv: Vec2| {
        let [point, du, dv] = surface.at(uv);
        let signed = probe.signed_distance(point);
        (signed.height * side, Vec2::new(signed.normal.dot(du), signed.normal.dot(dv)) * side)
    };
    let (to, lowest) = descend(&mut height, from, Vec2::new(rect.width(0), rect.width(1)) / 32.0, 0.0);
    let first = height(from).0;
    let share =
        if lowest < 0.0 { root(|s| height(from + (to - from) * s).0, (0.0, first), (1.0, lowest)) } else { 1.0 };
    Some(surface.point(from + (to - from) * share))
}

/// Pairs of points of two pieces, among which are the nearest round `seeds`. Those are inside both, or on an edge.
pub(super) fn approaches(pieces: [Piece; 2], seeds: [Vec3; 2], reach: f64) -> Vec<[Vec3; 2]> {
    let (mut found, surfaces) = (Vec::new(), pieces.map(|(cell, shape)| cell.surface(shape)));
    for (own, other) in [(0, 1), (1, 0)] {
        let (cell, shape) = pieces[own];
        let paths = cell.paths(shape, cell.bounds().grown(reach));
        let slid = paths.iter().map(|path| slide(path, path.nearest(seeds[other]).0, pieces[other]));
        // Between a plane and a ruled surface, the distance is least along a whole ruling.
        let bulges = |(a, b): &(&Surface, &Surface)| !(a.is_plane() || (a.is_ruled() && b.is_plane()));
        let rolled = surfaces[own].as_ref().zip(surfaces[other].as_ref()).filter(bulges);
        let inner = rolled.and_then(|(_, towards)| roll(pieces[own], seeds[own], towards)).unwrap_or(seeds[own]);
        for point in slid.chain([nearest(pieces[own], inner)]) {
            let mut pair = [point; 2];
            pair[other] = nearest(pieces[other], point);
            found.push(pair);
        }
    }
    found
}

fn are_parallel(pieces: [Piece; 2], pair: [Vec3; 2]) -> bool {
    let [Some(a), Some(b)] = pieces.map(|(cell, shape)| cell.surface(shape)) else { return false };
    let normals = [a.signed_distance(pair[0]).normal, b.signed_distance(pair[1]).normal];
    let facing =
        normals[0].cross(normals[1]).magnitude() < PARALLEL && across(pair[1] - pair[0], normals[0]).magnitude() < NEAR;
    facing
        && match (&a, &b) {
            (Surface::Cylinder { frame: a, .. }, Surface::Cylinder { frame: b, .. }) => {
                a.z.cross(b.z).magnitude() < PARALLEL
            }
            _ => [a, b].iter().all(|each| matches!(each, Surface::Plane(_) | Surface::Cylinder { .. })),
        }
}

impl Distance {
    fn offer(&mut self, pieces: [Piece; 2], pair: [Vec3; 2]) {
        let apart = pair[0].distance(pair[1]);
        if apart < self.least - LINEAR {
            (self.contacts, self.parallel) = (Vec::new(), false);
        }
        if apart <= self.least + LINEAR {
            self.least = self.least.min(apart);
            self.parallel = self.parallel || are_parallel(pieces, pair);
            let new = self.contacts.len() < MOST_CONTACTS
                && self.contacts.iter().all(|old| old[0].distance(pair[0]) > DISTINCT);
            self.contacts.extend(new.then_some(pair));
        }
    }
}

enum Job<'a> {
    Branches([&'a Node; 2]),
    /// With their nearest points.
    Cells([&'a Cell; 2], [Vec3; 2]),
}

impl Gauge {
    /// How close the surfaces come, whether or not one shape is inside the other. There is no answer if one is empty.
    pub fn distance(&self, other: &Self) -> Option<Distance> {
        let mut found = Distance { least: f64::INFINITY, contacts: Vec::new(), parallel: false };
        let (mut queue, mut starts) = (Queue::new(), FxHashMap::<[Owner; 2], Vec<Vec3>>::default());
        let branches = |pair: [&Node; 2]| bounds(pair[0]).gap(&bounds(pair[1]));
        for a in self.tree().root().children() {
            other.tree().root().children().iter().for_each(|b| queue.push(branches([a, b]), Job::Branches([a, b])));
        }
        let size = |(cell, shape): Piece| match cell.owner {
            Owner::Face(face) => shape.faces()[face].bounding_box().diagonal(),
            Owner::Edge(edge) => shape.edges()[edge].bounding_box().diagonal(),
            Owner::Facet(_) => f64::INFINITY,
        };
        while let Some((bound, job)) = queue.pop() {
            let enough = found.contacts.len() == MOST_CONTACTS;
            let worth = found.least + LINEAR * if enough { -0.01 } else { 1.0 };
            match job {
                _ if bound.max(0.0) > worth => break,
                Job::Branches([Node::Leaf(a), Node::Leaf(b)]) => {
                    let seeds = triangle::closest(a.corners, b.corners);
                    queue.push(seeds[0].distance(seeds[1]) - a.slack - b.slack, Job::Cells([a, b], seeds));
                }
                Job::Branches(pair) => {
                    let weight = |node: &Node| if let Node::Parent(_) = node { bounds(node).diagonal() } else { -1.0 };
                    let wider = usize::from(weight(pair[1]) > weight(pair[0]));
                    let Node::Parent(parent) = pair[wider] else { continue };
                    for child in parent.children() {
                        let next = if wider == 0 { [child, pair[1]] } else { [pair[0], child] };
                        Some(branches(next))
                            .filter(|&gap| gap <= worth)
                            .into_iter()
                            .for_each(|gap| queue.push(gap, Job::Branches(next)));
                    }
                }
                Job::Cells([a, b], seeds) if a.slack + b.slack == 0.0 => {
                    found.offer([(a, &self.shape), (b, &other.shape)], seeds)
                }
                Job::Cells([a, b], seeds) => {
                    let pieces = [(a, &self.shape), (b, &other.shape)];
                    let reach = 0.15 * size(pieces[0]).min(size(pieces[1]));
                    let tried = starts.entry([a.owner, b.owner]).or_default();
                    if tried.len() < MOST_STARTS && tried.iter().all(|old| old.distance(seeds[0]) > reach) {
                        tried.push(seeds[0]);
                        approaches(pieces, seeds, reach).into_iter().for_each(|pair| found.offer(pieces, pair));
                    }
                }
            }
        }
        let least = if found.least <= LINEAR { 0.0 } else { found.least };
        least.is_finite().then_some(Distance { least, ..found })
    }
}
