//! Strings half-edges into loops. It works in space, so seams and periods play no part.
//!
//! Round each node the half-edges are sorted by angle, and must leave and arrive in turn. Each that arrives goes on along
//! its neighbour that leaves, with material between the two. Edges that leave in one direction are sorted by where they are
//! farther out.

use super::{Graph, HalfEdge};
use crate::geometry::{Curve, Path, Surface};
use crate::numeric::error::{Error, Result};
use crate::numeric::roots::root;
use crate::numeric::*;

/// How far from a pole the normals round it are taken, as a share of the parameter's range.
const BESIDE_POLE: f64 = 1e-3;

/// Edges that leave a vertex within this angle are compared farther out, where curvature has parted them.
const CLOSE: f64 = 0.1;

/// Where an edge starts turns its direction by no more than this many radians.
const MOST_ASIDE: f64 = 0.01;

/// One end of a half-edge, at a node.
#[derive(Clone, Copy)]
struct Spoke {
    half: usize,
    leaves: bool,
    /// The segment, and which of its ends this is.
    end: (usize, bool),
    angle: f64,
}

/// The normal of the plane in which edges at a point of `surface` are ordered: at an apex, the mean of those round it.
fn view(surface: &Surface, point: Vec3, reach: f64) -> Vec3 {
    let Some(pole) = surface.pole_at(point, reach) else { return surface.signed_distance(point).normal };
    let (round, depth) = match surface {
        Surface::Freeform(freeform) => {
            (freeform.window().0[1 - pole.axis], BESIDE_POLE * freeform.window().width(pole.axis))
        }
        _ => ([0.0, TAU], BESIDE_POLE),
    };
    let inside = pole.value - depth * sign(pole.high);
    let uv = |t: f64| if pole.axis == 1 { Vec2::new(t, inside) } else { Vec2::new(inside, t) };
    unit(steps(round, 8).skip(1).map(|t| surface.normal(uv(t))).sum())
}

/// The way from one end of a path to its first point that is `distance` from there.
fn offshoot(path: &Path, at_end: bool, distance: f64) -> Vec3 {
    let (start, [from, to]) = (path.ends()[usize::from(at_end)], path.range());
    let length = match path.curve() {
        Curve::Line { direction, .. } => distance / direction.magnitude(),
        Curve::Circle { radius, .. } => 2.0 * (distance / (2.0 * radius.abs())).asin(),
        _ => f64::INFINITY,
    };
    if length < to - from {
        return path.curve().point(if at_end { to - length } else { from + length }) - start;
    }
    let nodes = path.nodes();
    let node = |i: usize| nodes[if at_end { nodes.len() - 1 - i } else { i }];
    let beyond = |point: Vec3| point.distance(start) - distance;
    let Some(i) = (1..nodes.len()).find(|&i| beyond(node(i).1) >= 0.0) else { return path.along(0.5).0 - start };
    let [a, b] = [node(i - 1), node(i)].map(|(t, point)| (t, beyond(point)));
    path.curve().point(root(|t| beyond(path.curve().point(t)), a, b)) - start
}

/// Sorts spokes anticlockwise by where they are at one distance from the node. Edges do not cross, so any distance that
/// all of them reach will do, and the farthest tells tangent ones apart best.
fn sort(graph: &Graph, frame: &Frame, flat: f64, spokes: &mut [Spoke], whole: bool) {
    let path = |spoke: &Spoke| &graph.segments[spoke.end.0].path;
    let distance = spokes.iter().map(|spoke| 0.25 * path(spoke).bounds().diagonal()).fold(flat, f64::min);
    let middle = spokes[0].angle;
    for spoke in spokes.iter_mut() {
        let (segment, at_end) = (&graph.segments[spoke.end.0], spoke.end.1);
        // Exact edges may leave a loose vertex side by side. Where each starts counts, as far as its own tolerance does not cover it.
        let aside = segment.path.ends()[usize::from(at_end)] - frame.origin;
        let aside = unit(aside) * (aside.magnitude() - segment.tolerance).clamp(0.0, MOST_ASIDE * distance);
        let way = frame.local_vector(offshoot(&segment.path, at_end, distance) + aside);
        spoke.angle = nearest_turn(way.y.atan2(way.x), middle, TAU);
    }
    // An edge that is used both ways has material on both sides: the arriving half-edge comes first.
    spokes.sort_by(|a, b| a.angle.total_cmp(&b.angle).then(a.end.cmp(&b.end)).then(a.leaves.cmp(&b.leaves)));
    // So have two edges in one place, where a solid touches itself.
    for pair in spokes.chunk_by_mut(|a, b| b.angle - a.angle < tolerance::SLACK).filter(|tied| tied.len() == 2) {
        pair.sort_by_key(|spoke| spoke.leaves);
    }
    if whole {
        let gap = |i: usize| {
            spokes[i].angle - if i == 0 { spokes[spokes.len() - 1].angle - TAU } else { spokes[i - 1].angle }
        };
        let widest = (0..spokes.len()).max_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap_or(0);
        spokes[..widest].iter_mut().for_each(|spoke| spoke.angle += TAU);
        spokes.rotate_left(widest);
    }
    let count = spokes.len();
    for bunch in spokes.chunk_by_mut(|a, b| b.angle - a.angle < CLOSE) {
        if bunch.len() < count && bunch.iter().any(|spoke| spoke.end != bunch[0].end) {
            sort(graph, frame, flat, bunch, false);
        }
    }
}

/// The closed loops that `half_edges` form. At a vertex each loop takes the sharpest turn to the left, so that it stays
/// with one corner of material.
pub fn loops(graph: &Graph, surface: &Surface, half_edges: &[HalfEdge]) -> Result<Vec<Vec<HalfEdge>>> {
    let mut ends: Vec<(usize, Spoke)> = Vec::with_capacity(2 * half_edges.len());
    for (i, &half) in half_edges.iter().enumerate() {
        let spoke = |leaves: bool| Spoke { half: i, leaves, end: (half.segment, leaves != half.forward), angle: 0.0 };
        ends.extend(graph.ends(half).into_iter().zip([spoke(true), spoke(false)]));
    }
    ends.sort_by_key(|end| end.0);
    let (mut next, mut spokes) = (vec![usize::MAX; half_edges.len()], Vec::new());
    for at_node in ends.chunk_by(|a, b| a.0 == b.0) {
        let (point, reach) = (graph.nodes[at_node[0].0].point, 10.0 * graph.reach(at_node[0].0));
        spokes.clear();
        spokes.extend(at_node.iter().map(|end| end.1));
        if spokes.len() > 2 {
            let flat = match surface {
                Surface::Cone { .. } if surface.pole_at(point, reach).is_some() => f64::INFINITY,
                Surface::Torus { minor, .. } if surface.pole_at(point, reach).is_some() => 0.1 * minor,
                _ => 0.3 * surface.feature_size(point),
            };
            sort(graph, &Frame::new(point, view(surface, point, reach)), flat, &mut spokes, true);
        }
        for (i, spoke) in spokes.iter().enumerate() {
            let before = spokes[(i + spokes.len() - 1) % spokes.len()];
            if before.leaves == spoke.leaves {
                return Err(Error::unresolved("the edges at a vertex do not close round a face", point));
            } else if before.leaves {
                next[spoke.half] = before.half;
            }
        }
    }
    let mut loops = Vec::new();
    for first in 0..half_edges.len() {
        let (mut at, mut found) = (first, Vec::new());
        while next[at] != usize::MAX {
            found.push(half_edges[at]);
            at = std::mem::replace(&mut next[at], usize::MAX);
        }
        loops.extend((!found.is_empty()).then_some(found));
    }
    Ok(loops)
}
