//! Finds where a solid runs into itself. A boolean cannot make that happen; an edit that moves faces can.

use crate::intersect::{Lie, common_point, lie, surface_contacts};
use crate::math::search::BoxIndex;
use crate::math::*;
use crate::tolerance::fuzz;
use crate::topology::{Bounded, Edge, Face, FaceId, Place, Shape};
use crate::{Error, Result};
use rustc_hash::FxHashSet;

/// A point at which an edge passes through a face, or lies in it.
fn piercing(edge: &Edge, face: &Face) -> Option<Vec3> {
    let (path, hull) = (edge.path(), face.hull());
    let tolerance = edge.tolerance() + fuzz(hull.center());
    let inside = |point: &Vec3| face.locate(*point, 10.0 * edge.reach() + tolerance, None) == Place::Inside;
    if lie(path, face.surface(), hull, tolerance) == Lie::Wholly {
        return [0.5, 0.15, 0.85].into_iter().map(|share| path.along(share).0).find(inside);
    }
    let contacts = surface_contacts(path, face.surface(), hull, tolerance).into_iter();
    contacts.filter(|contact| contact.slope.abs() > 1e-3).map(|contact| contact.point).find(inside)
}

fn find_clash(solid: &Shape, fresh: &FxHashSet<FaceId>, is_new: &(dyn Fn(&Edge) -> bool + Sync)) -> Option<Vec3> {
    let (index, boxes) = (solid.index(), BoxIndex::new(solid.faces().iter().map(Face::hull)));
    let is_fresh = |face: usize| fresh.contains(&index.faces[face].id());
    let mut jobs = Vec::new();
    for (number, edge) in index.edges.iter().enumerate().filter(|(_, edge)| !edge.is_degenerate()) {
        let others = boxes.overlapping(&edge.hull()).into_iter().filter(|face| !index.faces_at[number].contains(face));
        jobs.extend(others.filter(|&face| is_fresh(face) || is_new(edge)).map(|face| (edge, face)));
    }
    let pierced = map_all(&jobs, 64, |&(edge, face)| piercing(edge, &index.faces[face]));
    // A bulge can come through a face without any edge doing so.
    let corners = |face: usize| index.faces[face].coedges().map(|coedge| coedge.ends()[0].id());
    let may_bulge = |&(a, b): &(usize, usize)| {
        let [first, second] = [a, b].map(|face| index.faces[face].surface());
        let straight = (first.is_plane() && second.is_ruled()) || (second.is_plane() && first.is_ruled());
        let (few, many) = if first.is_plane() { (b, a) } else { (a, b) };
        (is_fresh(a) || is_fresh(b)) && !straight && {
            let own: Vec<_> = corners(few).collect();
            !corners(many).any(|corner| own.contains(&corner))
        }
    };
    pierced.into_iter().flatten().next().or_else(|| {
        let pairs: Vec<_> = boxes.pairs().filter(may_bulge).collect();
        map_all(&pairs, 8, |&(a, b)| common_point([&index.faces[a], &index.faces[b]])).into_iter().flatten().next()
    })
}

/// Checks that the faces on new surfaces, and the new edges, are clear of the rest of their solids.
pub(crate) fn check_clear(
    shape: &Shape,
    fresh: &FxHashSet<FaceId>,
    is_new: &(dyn Fn(&Edge) -> bool + Sync),
) -> Result<()> {
    let solids = if shape.parts().len() == 1 { vec![shape.clone()] } else { shape.solids() };
    match solids.iter().find_map(|solid| find_clash(solid, fresh, is_new)) {
        Some(place) => Err(Error::invalid("faces would run into each other", place)),
        None => Ok(()),
    }
}
