//! The rules of one face: its vertices lie on its edges and those on its surface, within their tolerances; its loops
//! close, do not cross or double back, and are one outer loop round the others.

use super::loops::{find_crossing, find_spike};
use crate::geometry::Surface;
use crate::numeric::error::{Defect, Result};
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::noise;
use crate::numeric::*;
use crate::topology::{Edge, Face, Loop};

fn require(gap: f64, tolerance: f64, (defect, what): (Defect, &str), place: Vec3) -> Result<()> {
    // Files round their tolerances to a few digits.
    if gap <= tolerance * 1.001 + 4.0 * noise(place) {
        return Ok(());
    }
    Err(defect.at(format!("{what} by {gap:.3e}, more than its tolerance of {tolerance:.3e}"), place))
}

pub fn check_edge(edge: &Edge) -> Result<()> {
    edge.vertices().iter().zip(edge.path().ends()).try_for_each(|(vertex, end)| {
        let tolerance = vertex.tolerance().max(edge.tolerance());
        require(
            vertex.point().distance(end),
            tolerance,
            (Defect::VertexOffEdge, "a vertex misses the end of its edge"),
            vertex.point(),
        )
    })
}

fn check_loop(surface: &Surface, each: &Loop) -> Result<()> {
    for (coedge, next) in each.coedges().zip(each.coedges().cycle().skip(1)) {
        let (edge, corner) = (coedge.edge, coedge.ends()[1].clone());
        check_edge(edge)?;
        // OpenCASCADE measures a gap at 23 places, and so sets tolerances that a closer look can exceed.
        let (gap, place) = coedge.pcurve.gap(surface, edge.path());
        require(gap / 2.0, edge.reach(), (Defect::EdgeOffFace, "an edge misses its face"), place)?;
        if corner.id() != next.ends()[0].id() {
            return Err(Defect::OpenLoop.at("a loop is not closed", corner.point()));
        }
        // Both ends are at the vertex. If they are a period apart, the point between them is not.
        let (end, start) =
            (coedge.pcurve.ends()[usize::from(coedge.forward)], next.pcurve.ends()[usize::from(!next.forward)]);
        let gap = surface.point(end + (start - end) * 0.37).distance(corner.point());
        require(
            gap / 3.0,
            edge.reach(),
            (Defect::OpenLoop, "a loop is open in its surface's parameters"),
            corner.point(),
        )?;
    }
    Ok(())
}

/// Checks `loops` of a face. The face's other loops are known to be sound and clear of them.
pub fn check_loops(face: &Face, loops: &[Loop]) -> Result<()> {
    let (surface, outer) = (face.surface(), &face.outer().1);
    let checked = map_all(loops, |each| check_loop(surface, each));
    for (each, checked) in loops.iter().zip(checked) {
        checked?;
        let place = || each.coedge(0).ends()[0].point();
        if each.area().is_nan() || (each.area() > 0.0) != each.is(outer) {
            return Err(Defect::MisplacedLoop.at("a loop runs the wrong way round its face", place()));
        }
        if let Some(place) = find_spike(face, each) {
            return Err(Defect::LoopsCross.at("the edges of a face lie on each other", place));
        }
        let inside = |share: &f64| outer.outline().winding(each.coedge(0).pcurve.along(*share)) != 0;
        if !each.is(outer) && ![0.37, 0.61, 0.13].iter().any(inside) {
            return Err(Defect::MisplacedLoop.at("a hole lies outside its face", place()));
        }
    }
    let holes: Vec<&Loop> = loops.iter().filter(|each| !each.is(outer)).collect();
    for (a, b) in
        BoxIndex::new(holes.iter().map(|hole| hole.outline().rect.flat())).pairs().flat_map(|(a, b)| [(a, b), (b, a)])
    {
        let spots = [0.37, 0.61, 0.13].map(|share| holes[a].coedge(0).pcurve.along(share));
        if spots.iter().all(|&uv| holes[b].outline().winding(uv) != 0) {
            return Err(Defect::MisplacedLoop.at("a hole lies inside another", surface.point(spots[0])));
        }
    }
    match find_crossing(surface, loops) {
        Some(place) => Err(Defect::LoopsCross.at("the edges of a face cross", place)),
        None => Ok(()),
    }
}

pub fn check_face(face: &Face) -> Result<()> {
    check_loops(face, &face.loops().iter().cloned().collect::<Vec<_>>())
}
