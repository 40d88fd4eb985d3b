//! Measures how far the edges of a face miss it and each other, and gives them tolerances to match.
//!
//! An edge's tolerance covers the distance between its curve and its pcurves' images. A vertex's covers the ends of both,
//! and also the stretch along which two edges that leave it cannot be told apart: another program would find that they
//! cross there.

use super::{Graph, HalfEdge, Ring, Side};
use crate::geometry::{Curve, Pcurve, Surface};
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::{CONFUSED, CONFUSED_ANGLE, LINEAR, MOST_GROWTH, SAMPLING_MARGIN, SMOOTH, noise};
use crate::numeric::*;

/// The widest gap that tolerance may cover. More means that something was joined that should not be.
pub fn widest_gap(graph: &Graph) -> f64 {
    let carried =
        graph.nodes.iter().map(|node| node.tolerance).chain(graph.segments.iter().map(|segment| segment.tolerance));
    (MOST_GROWTH * carried.fold(2.0 * LINEAR, f64::max)).max(2.0 * graph.allowance)
}

/// One end of a pcurve.
#[derive(Clone, Copy)]
struct Tip<'a> {
    node: usize,
    segment: usize,
    pcurve: &'a Pcurve,
    end: usize,
}

/// The parameters up to which two pcurves that leave one vertex still cross, or are apart only by rounding.
///
/// Curves that are off by `e` cross at about `e` over the angle between them, and tangent ones at about its square root,
/// so their vertex cannot be placed more sharply than that. Splines within [`CONFUSED`] of each other count as one
/// curve too, unless they are a `lone` pair that is straight that far, and so plainly just the tip of a spike.
fn blur(surface: &Surface, tips: [Tip; 2], tolerance: f64, lone: bool) -> Option<[f64; 2]> {
    let ends = tips.map(|tip| tip.pcurve.range()[tip.end]);
    let [(start, slope), (other, other_slope)] = [0, 1].map(|i| tips[i].pcurve.at(ends[i]));
    let [point, du, dv] = surface.at(start);
    let in_space = |step: Vec2| du * step.x + dv * step.y;
    let [along, beside] =
        [(slope, tips[0]), (other_slope, tips[1])].map(|(slope, tip)| unit(in_space(slope)) * sign(tip.end == 0));
    let (gap, rounding, sine) =
        (in_space(other - start).magnitude(), 2.0 * noise(point), along.cross(beside).magnitude());
    let conics = tips.map(|tip| tip.pcurve.curve()).iter().all(|curve| curve.is_analytic() && !curve.is_line())
        && !tips.iter().all(|tip| matches!(tip.pcurve.curve(), Curve::Circle { .. }));
    if gap > MOST_GROWTH * tolerance || (gap + rounding < 0.1 * tolerance * sine && !(conics && sine < SMOOTH)) {
        return None;
    } else if sine > 0.1 {
        let ahead = [other_slope, slope].map(|by| (other - start).perp_dot(by) / slope.perp_dot(other_slope));
        return (0..2).all(|i| ahead[i] * sign(tips[i].end == 0) > 0.0).then(|| [0, 1].map(|i| ends[i] + ahead[i]));
    }
    let sideways = unit(du.cross(dv)).cross(along);
    // Where a pcurve has come `distance` along, and how far to the side it is there, unless that is much of its length.
    let aside = |i: usize, distance: f64| {
        let (range, mut t, mut found) = (tips[i].pcurve.range(), ends[i], Vec3::zero());
        for _ in 0..4 {
            let (uv, slope) = tips[i].pcurve.at(t);
            found = in_space(uv - start);
            t += (distance - found.dot(along)) / in_space(slope).dot(along);
        }
        ((t - ends[i]).abs() < 0.02 * (range[1] - range[0])).then(|| (t, found.dot(sideways)))
    };
    let distances = (0..48).filter(|_| along.dot(beside) > 0.0).map(|i| tolerance * 0.3 * 1.4f64.powi(i));
    let pairs = distances.map_while(|distance| Some((distance, aside(0, distance)?, aside(1, distance)?)));
    let apart: Vec<([f64; 2], f64, f64)> = pairs.map(|(distance, a, b)| ([a.0, b.0], a.1 - b.1, distance)).collect();
    let side = apart.last()?.1.signum();
    let parted = |by: f64, angle: f64| {
        let together = apart.iter().rposition(|&(_, gap, distance)| gap * side <= by.max(angle * distance))?;
        Some(apart.get(together + 1)?.0)
    };
    let bowed = |&[t, _]: &[f64; 2]| {
        let [middle, far] = [(ends[0] + t) / 2.0, t].map(|t| surface.point(tips[0].pcurve.at(t).0) - point);
        middle.cross(unit(far)).magnitude() > LINEAR
    };
    let width = CONFUSED * du.cross(dv).magnitude() * slope.magnitude() / in_space(slope).magnitude();
    let angles = [CONFUSED_ANGLE, 0.0].into_iter().filter(|_| tips.iter().any(|tip| !tip.pcurve.curve().is_analytic()));
    let confused = angles.into_iter().find_map(|angle| parted(width + rounding, angle));
    // Unlike conics have no closed form for where they meet. Those that bend alike are one curve while within tolerance.
    let bend_alike = |&[t, _]: &[f64; 2]| in_space(tips[0].pcurve.at(t).0 - start).dot(sideways).abs() > LINEAR;
    let merged = || conics.then(|| parted(2.0 * LINEAR, 0.0))?.filter(bend_alike);
    confused.filter(|found| !lone || bowed(found)).or_else(merged).or_else(|| parted(rounding, 0.0))
}

/// The tolerances that one face needs.
pub struct Needs {
    /// For each use of a segment: its gap, and that at each of its nodes.
    segments: Vec<(usize, f64, [f64; 2])>,
    nodes: Vec<(usize, f64)>,
}

impl Needs {
    pub fn of(graph: &Graph, surface: &Surface, rings: &[Ring]) -> Self {
        let sides = rings.iter().flat_map(|ring| ring.sides.iter().zip(&ring.outline.sides));
        let sides = sides.filter_map(|(side, (pcurve, _))| {
            if let Side::HalfEdge(HalfEdge { segment, .. }) = side { Some((*segment, pcurve)) } else { None }
        });
        let need = |(id, pcurve): (usize, &Pcurve)| {
            let segment = &graph.segments[id];
            let at_end = |end: usize| {
                let node = graph.nodes[segment.ends[end]].point;
                node.distance(segment.path.ends()[end]).max(node.distance(surface.point(pcurve.ends()[end])))
            };
            (id, pcurve.gap(surface, &segment.path).0, [at_end(0), at_end(1)])
        };
        let mut needs =
            Self { segments: map_all(&Vec::from_iter(sides.clone()), |&side| need(side)), nodes: Vec::new() };
        if sides.clone().all(|side| side.1.curve().is_line()) {
            return needs;
        }
        let mut tips: Vec<Tip> = sides
            .flat_map(|(segment, pcurve)| {
                [0, 1].map(|end| Tip { node: graph.segments[segment].ends[end], segment, pcurve, end })
            })
            .collect();
        tips.sort_by_key(|tip| tip.node);
        for at_node in tips.chunk_by(|a, b| a.node == b.node) {
            let node = at_node[0].node;
            let pairs = (1..at_node.len()).flat_map(|i| (0..i).map(move |j| [at_node[i], at_node[j]]));
            let new = pairs.filter(|pair| pair.iter().any(|tip| graph.original(tip.segment).is_none()));
            // The vertex is about to get a tolerance that reaches the ends of its pcurves.
            let reach = |tip: &Tip| {
                graph.segments[tip.segment]
                    .tolerance
                    .max(graph.nodes[node].point.distance(surface.point(tip.pcurve.ends()[tip.end])))
            };
            let tolerance = at_node.iter().map(reach).fold(graph.nodes[node].tolerance, f64::max);
            let blurred = |pair| blur(surface, pair, tolerance, at_node.len() == 2);
            for (tip, t) in new.filter_map(|pair| Some(pair.into_iter().zip(blurred(pair)?))).flatten() {
                let points = [graph.segments[tip.segment].path.curve().point(t), surface.point(tip.pcurve.at(t).0)];
                needs.nodes.extend(points.map(|point| (node, 1.05 * point.distance(graph.nodes[node].point))));
            }
        }
        needs
    }

    /// Widens tolerances to cover what was measured. What is frozen stays as it is, for the check to judge.
    pub fn meet(self, graph: &mut Graph, most: f64) -> Result<()> {
        self.segments.into_iter().try_for_each(|need| cover(graph, need, most))?;
        for (node, needed) in self.nodes {
            let node = &mut graph.nodes[node];
            if !node.frozen && needed > node.tolerance {
                (node.tolerance, node.original) = (needed, None);
            }
        }
        Ok(())
    }
}

fn cover(graph: &mut Graph, (id, gap, at_ends): (usize, f64, [f64; 2]), most: f64) -> Result<()> {
    let widest = at_ends.into_iter().fold(gap, f64::max);
    if widest.is_nan() || widest > most {
        return Err(Error::unresolved(
            format!("an edge misses its face by {widest:.2e}"),
            graph.segments[id].path.along(0.5).0,
        ));
    }
    let kept = graph.original(id).is_some();
    let segment = &mut graph.segments[id];
    if !segment.frozen && gap * if kept { 1.0 } else { SAMPLING_MARGIN } > segment.tolerance {
        (segment.tolerance, segment.original) = (gap * SAMPLING_MARGIN, None);
    }
    let least = if kept && segment.original.is_some() { 0.0 } else { segment.tolerance };
    for (node, gap) in segment.ends.into_iter().zip(at_ends) {
        let node = &mut graph.nodes[node];
        let needed = least.max(gap * if node.original.is_some() { 1.0 } else { 1.05 });
        if !node.frozen && needed > node.tolerance && !(kept && gap <= segment.tolerance && least == 0.0) {
            (node.tolerance, node.original) = (needed.max(1.05 * gap), None);
        }
    }
    Ok(())
}
