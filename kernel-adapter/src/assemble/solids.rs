//! Gathers faces into shells, and shells into solids.

use crate::check::{check_bulk, check_closed};
use crate::geometry::{Path, Probe};
use crate::intersect::surface_contacts;
use crate::math::search::BoxIndex;
use crate::math::sets::Sets;
use crate::math::*;
use crate::measure::enclosed_volume;
use crate::tolerance::fuzz;
use crate::topology::{Bounded, Face, Part, Place, Shell};
use crate::{Error, Result};
use rustc_hash::FxHashMap;

/// The connected shells that faces form, which must be closed.
pub fn shells(faces: &[Face]) -> Result<Vec<Shell>> {
    check_closed(faces.iter()).map(|()| connected(faces))
}

/// Faces in groups that are joined by their edges.
pub fn connected(faces: &[Face]) -> Vec<Shell> {
    let (mut sets, mut first_at) = (Sets::new(faces.len()), FxHashMap::default());
    for (i, face) in faces.iter().enumerate() {
        face.coedges().for_each(|coedge| sets.join(i, *first_at.entry(coedge.edge.id()).or_insert(i)));
    }
    sets.groups().iter().map(|group| group.iter().map(|&i| faces[i].clone()).collect()).collect()
}

/// How many more times a ray leaves the shells than it enters them, unless it comes near an edge or grazes a face.
fn net_exits(shells: &[&Shell], origin: Vec3, direction: Vec3, length: f64) -> Option<i32> {
    let (ray, tolerance) = (Path::between(origin, origin + direction * length), fuzz(origin));
    let on_ray = |hull: &Bounds| hull.clip(origin, direction, [0.0, length]).is_some();
    let mut exits = 0;
    for (_, face) in shells.iter().flat_map(|shell| shell.matching(on_ray)) {
        for contact in surface_contacts(&ray, face.surface(), face.hull(), tolerance) {
            let mut probe = Probe::new(face.surface());
            probe.level(contact.point);
            match face.locate(contact.point, 4.0 * tolerance, probe.last) {
                Place::Outside => {}
                Place::Inside if contact.slope.abs() > 1e-3 && contact.t > 0.0 => {
                    exits += if (contact.slope > 0.0) != face.is_reversed() { 1 } else { -1 };
                }
                _ => return None,
            }
        }
    }
    Some(exits)
}

/// Whether a point is inside what the shells bound. There is no answer for a point on them.
pub fn contains(shells: &[&Shell], point: Vec3) -> Option<bool> {
    let hull = Bounds::around(shells.iter().map(|shell| shell.hull()));
    if !hull.contains(point) {
        return Some(false);
    }
    let mut counts =
        (0..12).filter_map(|i| net_exits(shells, point, spread_direction(5 * i % 12, 12), 1.1 * hull.diagonal()));
    counts.find(|count| (0..=1).contains(count)).map(|count| count == 1)
}

/// A void, listed from its first flat face if it has one.
///
/// OpenCASCADE tells a void by a ray along its first face's normal. From a turned face, that ray hits any edge on the
/// axis, and the solid is then found invalid.
fn flat_face_first(void: &Shell) -> Shell {
    match void.iter().position(|face| face.surface().is_plane()) {
        None | Some(0) => void.clone(),
        Some(first) => void.iter().skip(first).chain(void.iter().take(first)).cloned().collect(),
    }
}

/// Solids of closed shells that do not cross: each one that faces inward is a void of the least one round it.
pub fn solids(shells: Vec<Shell>) -> Result<Vec<Part>> {
    let volumes = map_all(&shells, 64, enclosed_volume);
    check_bulk(&shells)?;
    let (outers, voids): (Vec<usize>, Vec<usize>) = (0..shells.len()).partition(|&i| volumes[i] > 0.0);
    let mut solids: Vec<Vec<Shell>> = outers.iter().map(|&i| vec![shells[i].clone()]).collect();
    let index = BoxIndex::new(outers.iter().filter(|_| !voids.is_empty()).map(|&i| shells[i].hull()));
    for void in voids {
        let edges = shells[void].iter().flat_map(Face::coedges).map(|coedge| coedge.edge.path());
        let points: Vec<Vec3> = edges.flat_map(|path| [0.37, 0.71].map(|share| path.along(share).0)).take(24).collect();
        let mut round = index.overlapping(&Bounds::of([points[0]]));
        round.retain(|&i| volumes[outers[i]] > -volumes[void] && volumes[void] < 0.0);
        round.sort_by(|&a, &b| volumes[outers[a]].total_cmp(&volumes[outers[b]]));
        let holds = |i: &usize| points.iter().find_map(|&point| contains(&[&shells[outers[*i]]], point)) != Some(false);
        let owner = round
            .into_iter()
            .find(holds)
            .ok_or_else(|| Error::invalid("a shell is inside out or has no volume", points[0]))?;
        solids[owner].push(flat_face_first(&shells[void]));
    }
    Ok(solids.into_iter().map(Part::Solid).collect())
}
