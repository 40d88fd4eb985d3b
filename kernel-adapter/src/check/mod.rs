//! The validity gate that every operation ends in.
//!
//! A solid is valid when its vertices lie on their edges and its edges on their faces, within their tolerances; the
//! loops of each face close, do not cross, and are one outer loop round the others; each shell uses every edge as often
//! forwards as backwards; no shell is flat; and it holds a positive volume. An edit checks only the loops that it
//! made.

mod clash;
mod crossing;

pub(crate) use clash::check_clear;

use crate::geometry::Surface;
use crate::math::search::BoxIndex;
use crate::math::*;
use crate::measure::{enclosed_volume, mean_thickness};
use crate::tolerance::{LINEAR, noise};
use crate::topology::{Edge, Face, Loop, Shape, Shell};
use crate::{Error, Result};
use crossing::find_crossing;
use rustc_hash::FxHashMap;

fn require(gap: f64, tolerance: f64, what: &str, place: Vec3) -> Result<()> {
    // Files round their tolerances to a few digits.
    if gap <= tolerance * 1.001 + 4.0 * noise(place) {
        return Ok(());
    }
    Err(Error::invalid(format!("{what} by {gap:.3e}, more than its tolerance of {tolerance:.3e}"), place))
}

fn check_edge(edge: &Edge) -> Result<()> {
    edge.vertices().iter().zip(edge.path().ends()).try_for_each(|(vertex, end)| {
        let tolerance = vertex.tolerance().max(edge.tolerance());
        require(vertex.point().distance(end), tolerance, "a vertex misses the end of its edge", vertex.point())
    })
}

fn check_loop(surface: &Surface, each: &Loop) -> Result<()> {
    for (coedge, next) in each.coedges().zip(each.coedges().cycle().skip(1)) {
        let (edge, corner) = (coedge.edge, coedge.ends()[1].clone());
        check_edge(edge)?;
        // OpenCASCADE measures a gap at 23 places, and so sets tolerances that a closer look can exceed.
        let (gap, place) = coedge.trace.gap(surface, edge.path());
        require(gap / 2.0, edge.reach(), "an edge misses its face", place)?;
        if corner.id() != next.ends()[0].id() {
            return Err(Error::invalid("a loop is not closed", corner.point()));
        }
        // Both ends are at the vertex. If they are a period apart, the point between them is not.
        let (end, start) =
            (coedge.trace.ends()[usize::from(coedge.forward)], next.trace.ends()[usize::from(!next.forward)]);
        let gap = surface.point(end + (start - end) * 0.37).distance(corner.point());
        require(gap / 3.0, edge.reach(), "a loop is open in its surface's parameters", corner.point())?;
    }
    Ok(())
}

/// Checks `loops` of a face. The face's other loops are known to be sound and clear of them.
pub(crate) fn check_loops(face: &Face, loops: &[Loop]) -> Result<()> {
    let (surface, outer) = (face.surface(), &face.outer().1);
    for each in loops {
        check_loop(surface, each)?;
        let place = || each.coedge(0).ends()[0].point();
        if each.area().is_nan() || (each.area() > 0.0) != each.is(outer) {
            return Err(Error::invalid("a loop runs the wrong way round its face", place()));
        }
        let inside = |share: &f64| outer.outline().winding(each.coedge(0).trace.along(*share)) != 0;
        if !each.is(outer) && ![0.37, 0.61, 0.13].iter().any(inside) {
            return Err(Error::invalid("a hole lies outside its face", place()));
        }
    }
    let holes: Vec<&Loop> = loops.iter().filter(|each| !each.is(outer)).collect();
    for (a, b) in
        BoxIndex::new(holes.iter().map(|hole| hole.outline().rect.flat())).pairs().flat_map(|(a, b)| [(a, b), (b, a)])
    {
        let spots = [0.37, 0.61, 0.13].map(|share| holes[a].coedge(0).trace.along(share));
        if spots.iter().all(|&uv| holes[b].outline().winding(uv) != 0) {
            return Err(Error::invalid("a hole lies inside another", surface.point(spots[0])));
        }
    }
    match find_crossing(surface, loops) {
        Some(place) => Err(Error::invalid("the edges of a face cross", place)),
        None => Ok(()),
    }
}

/// Checks that faces close up, each pointing the same way as its neighbours.
pub(crate) fn check_closed<'a>(faces: impl Iterator<Item = &'a Face> + Clone) -> Result<()> {
    let uses = || faces.clone().flat_map(|face| face.coedges().map(|coedge| (coedge, face.is_reversed())));
    let mut counts: FxHashMap<_, [usize; 2]> = FxHashMap::default();
    for (coedge, reversed) in uses().filter(|(coedge, _)| !coedge.edge.is_degenerate()) {
        counts.entry(coedge.edge.id()).or_default()[usize::from(coedge.forward != reversed)] += 1;
    }
    for (coedge, _) in uses() {
        let fault = match counts.get(&coedge.edge.id()) {
            Some([a, b]) if (a + b) % 2 == 1 => "a shell is open: an edge has no face on one side",
            Some([a, b]) if a != b => "neighbouring faces point opposite ways",
            _ => continue,
        };
        return Err(Error::invalid(fault, coedge.edge.path().along(0.5).0));
    }
    Ok(())
}

/// Checks that no closed shell is only faces back to back, whose volume is a matter of rounding.
pub(crate) fn check_bulk(shells: &[Shell]) -> Result<()> {
    match shells.iter().find(|shell| mean_thickness(shell) < LINEAR) {
        Some(flat) => Err(Error::invalid("a shell is flat, and has no volume", flat.hull().center())),
        None => Ok(()),
    }
}

fn check_solid(shells: &[Shell]) -> Result<()> {
    shells.iter().try_for_each(|shell| check_closed(shell.iter()))?;
    check_bulk(shells)?;
    let volumes: Vec<f64> = shells.iter().map(enclosed_volume).collect();
    let place = shells.first().map_or(Vec3::zero(), |shell| shell.hull().center());
    if volumes.iter().filter(|&&volume| volume > 0.0).count() > 1 {
        return Err(Error::invalid("a solid has more than one outer shell", place));
    }
    let volume: f64 = volumes.iter().sum();
    if volume > 0.0 { Ok(()) } else { Err(Error::invalid("a solid is inside out or has no volume", place)) }
}

impl Shape {
    /// What is wrong with it: at most one finding for each face and each solid. A valid shape has none.
    pub fn check(&self) -> Vec<Error> {
        let of_face = |face: &Face| check_loops(face, &face.loops().iter().cloned().collect::<Vec<_>>()).err();
        let faces = map_all(self.faces(), 16, of_face).into_iter().enumerate();
        let mut findings: Vec<Error> =
            faces.filter_map(|(i, error)| Some(Error { faces: [(0, i)].into(), ..error? })).collect();
        let loose = self.edges().iter().zip(&self.index().faces_at).filter(|(_, faces)| faces.is_empty());
        findings.extend(loose.filter_map(|(edge, _)| check_edge(edge).err()));
        let solids: Vec<&[Shell]> = self.shells_by_solid().collect();
        findings.extend(map_all(&solids, 16, |shells| check_solid(shells).err()).into_iter().flatten());
        findings
    }

    /// Where faces of one of its solids run into each other. No operation gives that, but a file may hold it.
    #[doc(hidden)]
    pub fn clash(&self) -> Option<Error> {
        check_clear(self, &self.faces().iter().map(Face::id).collect(), &|_| true).err()
    }

    pub(crate) fn checked(self) -> Result<Self> {
        self.check().into_iter().next().map_or(Ok(self), Err)
    }
}
