//! Faces that fold or cross, and solids that overlap.
//!
//! The survey of an arrangement says where faces would have to be split. A plain crossing settles the matter. A touch
//! does not: a valid solid may touch itself along a line, and two blocks may overlap with no face passing through the
//! inside of another. There the winding number beside the touch decides, which is 0 or 1 everywhere in a valid solid.

use crate::arrange::{Meeting, Survey, coincide};
use crate::assemble::windings;
use crate::geometry::Probe;
use crate::numeric::error::{Defect, Error};
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::{MOST_GROWTH, fuzz};
use crate::numeric::*;
use crate::topology::{Bounded, Edge, Face, Part, Place, Shape, Shell};

/// Picks faces.
pub type Pick<'a> = &'a (dyn Fn(&Face) -> bool + Sync);

/// A point this many gaps from a face is beyond doubt on one side of it.
const SKIN_IN_GAPS: f64 = 20.0;

pub(super) fn skin(face: &Face) -> f64 {
    SKIN_IN_GAPS
        * face.outer().1.coedges().map(|used| used.edge.tolerance()).fold(fuzz(face.bounding_box().center()), f64::max)
}

/// The winding number of closed shells at a point, if three rays agree that it is neither 0 nor 1.
pub(super) fn winding_fault(shells: &[&Shell], point: Vec3) -> Option<i32> {
    let mut counts = windings(shells, point, 0).map(|found| found.1);
    let first = counts.next().filter(|count| !(0..=1).contains(count))?;
    (counts.next()? == first && counts.next()? == first).then_some(first)
}

/// Points of a face that are `reach` from the point of its edge at `t`, inward and either way along, each with the
/// outward normal.
fn beside(face: &Face, edge: &Edge, t: f64, reach: f64) -> Vec<(Vec3, Vec3)> {
    let [from, to] = edge.path().range();
    let (point, slope) = edge.path().curve().at(t);
    let near = face.loops().overlapping(Bounds::of([point])).flat_map(|(_, each)| each.coedges());
    let places = near.filter(|used| used.edge.id() == edge.id()).flat_map(|used| {
        let along = [t - reach / slope.magnitude(), t + reach / slope.magnitude()];
        along.into_iter().filter(|t| (from..=to).contains(t)).map(move |t| {
            let (uv, step) = used.pcurve.sidestep(face.surface(), t, 0.83 * reach * sign(used.forward));
            uv + step
        })
    });
    places.filter(|&uv| face.covers(uv)).map(|uv| (face.surface().point(uv), face.outward(uv))).collect()
}

/// The place where an edge of the second face touches the first, how far from a face is beyond doubt there, and points
/// of the second face beside it.
fn surroundings(survey: &Survey, faces: [usize; 2], edge: &Edge, t: f64) -> (Vec3, f64, Vec<(Vec3, Vec3)>) {
    let skin = SKIN_IN_GAPS * survey.gap(faces[0]).max(survey.gap(faces[1]));
    let size = faces
        .map(|face| survey.face(face).bounding_box().diagonal())
        .into_iter()
        .fold(edge.bounds().diagonal(), f64::min);
    (edge.path().curve().point(t), skin, beside(survey.face(faces[1]), edge, t, (0.003 * size).max(5.0 * skin)))
}

/// What a meeting of two faces of one part means. Only a solid has shells, and an inside.
fn judge(survey: &Survey, faces: [usize; 2], meeting: Meeting, shells: &[&Shell]) -> Option<Error> {
    let (edge, t) = match meeting {
        Meeting::Fold(place) => return Some(Defect::Fold.at("a face folds over", place)),
        Meeting::Crossing(place) if faces[0] == faces[1] => {
            return Some(Defect::SelfCrossing.at("a face passes through itself", place));
        }
        Meeting::Crossing(place) => return Some(Defect::FacesCross.at("faces run into each other", place)),
        Meeting::Touch(edge, t) => (edge, t),
    };
    let ((place, skin, points), [touched, other]) =
        (surroundings(survey, faces, &edge, t), faces.map(|i| survey.face(i)));
    let gap = skin / SKIN_IN_GAPS;
    let lies_on = |&(point, _): &(Vec3, Vec3)| {
        let mut probe = Probe::new(touched.surface());
        probe.signed_distance(point).distance <= gap && touched.locate(point, skin, probe.last()) == Place::Inside
    };
    let is_wrong = |&(point, outward): &(Vec3, Vec3)| {
        [-skin, skin].into_iter().any(|rise| winding_fault(shells, point + outward * rise).is_some())
    };
    // Faces that are only tangent have parted a little farther on.
    let farther =
        |&(point, _): &(Vec3, Vec3)| beside(other, &edge, t, 30.0 * point.distance(place)).iter().any(lies_on);
    if points.iter().find(|point| lies_on(point)).is_some_and(|point| coincide(touched, other, gap) || farther(point)) {
        return Some(Defect::FacesCross.at("faces lie on each other", place));
    }
    points.iter().any(is_wrong).then(|| Defect::FacesCross.at("faces run into each other", place))
}

/// The faces that are suspects or come near one.
fn around<'a>(faces: impl Iterator<Item = &'a Face> + Clone, suspect: Pick) -> Vec<&'a Face> {
    let bounding_boxes = BoxIndex::new(faces.clone().filter(|face| suspect(face)).map(Face::bounding_box));
    faces.filter(|face| suspect(face) || !bounding_boxes.overlapping(&face.bounding_box()).is_empty()).collect()
}

/// The crossings within a part that a suspect has a share in: one for each face, or only the first.
fn crossings_in(shape: &Shape, part: &Part, suspect: Pick, only_first: bool) -> Vec<Error> {
    let faces = around(Vec::from_iter(part.faces()).into_iter(), suspect);
    let (suspects, survey) = (Vec::from_iter(faces.iter().map(|face| suspect(face))), Survey::new(faces));
    let shells = if let Part::Solid(shells) = part { Vec::from_iter(shells) } else { Vec::new() };
    let wanted = |a: usize, b: usize| suspects[a] || suspects[b];
    let look = |face: usize| {
        let mut meetings = survey.meetings(face, &wanted);
        meetings.find_map(|(other, meeting)| Some((judge(&survey, [face, other], meeting, &shells)?, [face, other])))
    };
    survey.prepare(|face| suspects[face]);
    let found = if only_first { vec![survey.find(look)] } else { survey.map(look) };
    let mut seen = std::collections::BTreeSet::new();
    let named = |(error, faces): (Error, [usize; 2])| {
        let numbers = faces.map(|face| (0, shape.index().face_numbers[&survey.face(face).id()]));
        let numbers = std::collections::BTreeSet::from(numbers);
        seen.insert(numbers.clone()).then(|| Error { faces: numbers.into_iter().collect(), ..error })
    };
    found.into_iter().flatten().filter_map(named).collect()
}

/// Where suspects fold, or cross other faces of their part: at most one finding for each face.
pub(super) fn crossings(shape: &Shape, suspect: Pick) -> Vec<Error> {
    map_all(shape.parts(), |part| crossings_in(shape, part, suspect, false)).into_iter().flatten().collect()
}

pub(super) fn first_crossing(shape: &Shape, suspect: Pick) -> Option<Error> {
    shape.parts().iter().find_map(|part| crossings_in(shape, part, suspect, true).pop())
}

/// The faces of a shape that its findings name.
pub(super) fn flagged_faces(shape: &Shape) -> impl Iterator<Item = &Face> {
    shape.findings().iter().flat_map(|finding| &finding.faces).map(|&(_, face)| &shape.faces()[face])
}

/// Whether an input had a crossing already: as many of its faces pass through the place, and its findings name one.
pub(super) fn had(input: &Shape, crossing: &Error) -> bool {
    let reach = flagged_faces(input).map(skin).fold(0.0, f64::max) * MOST_GROWTH / SKIN_IN_GAPS;
    let through = Vec::from_iter(crossing.place.into_iter().flat_map(|place| input.faces_through(place.into(), reach)));
    let flagged = |face: &usize| input.findings().iter().any(|finding| finding.faces.contains(&(0, *face)));
    through.len() >= crossing.faces.len() && through.iter().any(flagged)
}

/// Whether a point near a face is under it.
fn is_behind(face: &Face, point: Vec3) -> bool {
    let mut probe = Probe::new(face.surface());
    (probe.signed_distance(point).height < 0.0) != face.is_reversed() && face.covers(probe.parameters(point))
}

/// A place where two solids overlap, of which one has a suspect.
fn overlap_of(solids: [&[Shell]; 2], suspect: Pick) -> Option<Vec3> {
    let (both, bounding_boxes) = (Vec::from_iter(solids.into_iter().flatten()), solids.map(hull_of));
    let is_shared = |(point, outward): (Vec3, Vec3), skin: f64| winding_fault(&both, point - outward * skin) > Some(1);
    // One may be wholly inside the other.
    let fits = |i: &usize| {
        bounding_boxes[*i]
            .corners()
            .iter()
            .all(|&corner| bounding_boxes[1 - i].grown(0.1 * bounding_boxes[*i].diagonal()).contains(corner))
    };
    for face in (0..2).filter(fits).filter_map(|i| solids[i].first()?.iter().next()) {
        let middle = face.middle();
        if is_shared(middle, skin(face)) {
            return Some(middle.0);
        }
    }
    let near = |i: usize| {
        solids[i].iter().flat_map(move |shell| shell.overlapping(bounding_boxes[1 - i])).map(|found| found.1)
    };
    let (count, survey) = (near(0).count(), Survey::new(near(0).chain(near(1))));
    let wanted =
        |a: usize, b: usize| (a < count) != (b < count) && (suspect(survey.face(a)) || suspect(survey.face(b)));
    survey.find(|face| {
        survey.meetings(face, &wanted).find_map(|(other, meeting)| match meeting {
            Meeting::Fold(place) | Meeting::Crossing(place) => Some(place),
            Meeting::Touch(edge, t) => {
                let (place, skin, points) = surroundings(&survey, [face, other], &edge, t);
                let sunk =
                    points.into_iter().filter(|&(point, outward)| is_behind(survey.face(face), point - outward * skin));
                sunk.into_iter().any(|point| is_shared(point, skin)).then_some(place)
            }
        })
    })
}

fn hull_of(solid: &[Shell]) -> Bounds {
    Bounds::around(solid.iter().map(Shell::bounding_box))
}

/// The first two solids of a shape that overlap, of which one has a suspect.
pub(super) fn overlap(shape: &Shape, suspect: Pick) -> Option<Error> {
    let solids = Vec::from_iter(shape.shells_by_solid());
    let suspects = Vec::from_iter(solids.iter().map(|solid| solid.iter().flat_map(Shell::iter).any(suspect)));
    // Solids that only rest on each other have boxes that overlap by no more than their tolerances.
    let core = |solid: &&[Shell]| hull_of(solid).grown(-solid.iter().flat_map(Shell::iter).next().map_or(0.0, skin));
    let index = BoxIndex::new(solids.iter().map(core));
    index.pairs().filter(|&(a, b)| suspects[a] || suspects[b]).find_map(|(a, b)| {
        let place = overlap_of([solids[a], solids[b]], suspect)?;
        Some(Defect::Overlap.at(format!("solids {} and {} overlap", a + 1, b + 1), place))
    })
}
