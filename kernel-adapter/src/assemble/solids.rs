//! Gathers faces into shells, and counts how often shells wind round a point.

use crate::geometry::{Path, Probe};
use crate::intersect::surface_contacts;
use crate::numeric::sets::Sets;
use crate::numeric::tolerance::{OBLIQUE, fuzz};
use crate::numeric::*;
use crate::topology::{Bounded, Face, Place, Shell};
use rustc_hash::FxHashMap;

/// Faces in groups that are joined by their edges.
pub fn connected(faces: &[Face]) -> Vec<Shell> {
    let (mut sets, mut first_at) = (Sets::new(faces.len()), FxHashMap::default());
    for (i, face) in faces.iter().enumerate() {
        face.coedges().for_each(|coedge| sets.join(i, *first_at.entry(coedge.edge.id()).or_insert(i)));
    }
    sets.groups().iter().map(|group| group.iter().map(|&i| faces[i].clone()).collect()).collect()
}

/// How many more times a ray leaves the shells than it enters them, unless it comes near an edge or grazes a face.
/// It starts on just so many faces, which do not count.
fn net_exits(shells: &[&Shell], origin: Vec3, direction: Vec3, length: f64, mut starts_on: usize) -> Option<i32> {
    let (ray, tolerance) = (Path::between(origin, origin + direction * length), fuzz(origin));
    let on_ray = |bounding_box: &Bounds| bounding_box.clip(origin, direction, [0.0, length]).is_some();
    let mut exits = 0;
    for (_, face) in shells.iter().flat_map(|shell| shell.matching(on_ray)) {
        for contact in surface_contacts(&ray, face.surface(), face.bounding_box(), tolerance) {
            let mut probe = Probe::new(face.surface());
            probe.signed_distance(contact.point);
            match face.locate(contact.point, 4.0 * tolerance, probe.last()) {
                Place::Outside => {}
                Place::Inside if contact.slope.abs() > OBLIQUE && contact.t > 0.0 => {
                    exits += if (contact.slope > 0.0) != face.is_reversed() { 1 } else { -1 };
                }
                Place::Inside if contact.t == 0.0 => starts_on = starts_on.checked_sub(1)?,
                _ => return None,
            }
        }
    }
    (starts_on == 0).then_some(exits)
}

/// The winding number of closed shells by each of a dozen rays that gives one, with its direction. For a point on some of
/// their faces, it is that of the side to which the ray leaves.
pub fn windings(shells: &[&Shell], point: Vec3, on_faces: usize) -> impl Iterator<Item = (Vec3, i32)> {
    let bounding_box = Bounds::around(shells.iter().map(|shell| shell.bounding_box()));
    (0..12).map(|i| spread_direction(5 * i % 12, 12)).filter_map(move |direction| match bounding_box.contains(point) {
        true => Some((direction, net_exits(shells, point, direction, 1.1 * bounding_box.diagonal(), on_faces)?)),
        false => Some((direction, 0)),
    })
}

/// Whether a point is inside what the shells bound. There is no answer for a point on them. A ray can slip through a
/// tight bend of a spline, so one that comes near a spline needs a second to agree.
pub fn contains(shells: &[&Shell], point: Vec3) -> Option<bool> {
    let is_sure = |direction: Vec3| {
        let on_ray = |bounding_box: &Bounds| bounding_box.clip(point, direction, [0.0, f64::INFINITY]).is_some();
        shells.iter().flat_map(|shell| shell.matching(on_ray)).all(|(_, face)| face.surface().is_analytic())
    };
    let mut seen = [false; 2];
    let mut answers = windings(shells, point, 0).filter(|found| (0..=1).contains(&found.1));
    let agreed =
        answers.find(|&(direction, count)| std::mem::replace(&mut seen[count as usize], true) || is_sure(direction));
    agreed.map(|found| found.1 == 1).or((seen[0] != seen[1]).then_some(seen[1]))
}
