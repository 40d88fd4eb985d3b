//! The rules of shells and solids, and the sorting of closed shells into solids.

use super::clash::{skin, winding_fault};
use crate::assemble::{connected, contains};
use crate::measure::{enclosed_volume, mean_thickness};
use crate::numeric::error::{Defect, Result};
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::{LINEAR, SLACK};
use crate::numeric::*;
use crate::topology::{Coedge, Edge, Face, Loop, Part, Shell};
use rustc_hash::FxHashMap;

/// Checks that each edge is used once in each sense, seen from outside. One that is not `whole` here may lack a use.
fn check_uses<'a>(uses: impl Iterator<Item = (Coedge<'a>, bool)> + Clone, whole: impl Fn(&Edge) -> bool) -> Result<()> {
    let uses = uses.filter(|(coedge, _)| !coedge.edge.is_degenerate());
    let mut counts: FxHashMap<_, [usize; 2]> = FxHashMap::default();
    for (coedge, reversed) in uses.clone() {
        counts.entry(coedge.edge.id()).or_default()[usize::from(coedge.forward != reversed)] += 1;
    }
    for (Coedge { edge, .. }, _) in uses {
        let [forward, backward] = counts[&edge.id()];
        let (defect, fault) = match forward + backward {
            1 if whole(edge) => (Defect::OpenShell, "a shell is open: an edge has no face on one side".into()),
            2 if forward != backward => (Defect::Misoriented, "neighbouring faces point opposite ways".into()),
            count @ 3.. => (Defect::BranchingEdge, format!("an edge has {count} faces")),
            _ => continue,
        };
        return Err(defect.at::<String>(fault, edge.path().along(0.5).0));
    }
    Ok(())
}

fn check_closed<'a>(faces: impl Iterator<Item = &'a Face> + Clone) -> Result<()> {
    check_uses(faces.flat_map(|face| face.coedges().map(|coedge| (coedge, face.is_reversed()))), |_| true)
}

/// Checks new loops that were put into a closed shell. Their old edges may have their other uses in the rest of it.
pub(super) fn check_patch(made: &[(Face, Vec<Loop>)], is_new: &dyn Fn(&Edge) -> bool) -> Result<()> {
    let uses = made
        .iter()
        .flat_map(|(face, loops)| loops.iter().flat_map(Loop::coedges).map(|coedge| (coedge, face.is_reversed())));
    check_uses(uses, is_new)
}

/// The connected shells that faces form, which must be closed.
pub fn shells(faces: &[Face]) -> Result<Vec<Shell>> {
    let (shells, checked) = both(|| connected(faces), || check_closed(faces.iter()));
    checked.map(|()| shells)
}

/// Checks that no closed shell is only faces back to back, whose volume is a matter of rounding.
fn check_bulk(shells: &[Shell]) -> Result<()> {
    match shells.iter().find(|shell| mean_thickness(shell) < LINEAR) {
        Some(flat) => Err(Defect::FlatShell.at("a shell is flat, and has no volume", flat.bounding_box().center())),
        None => Ok(()),
    }
}

/// Checks shells that are said to be one solid.
pub(super) fn check_solid(shells: &[Shell]) -> Result<()> {
    shells.iter().try_for_each(|shell| check_closed(shell.iter()))?;
    if shells.len() > 1 {
        check_closed(shells.iter().flat_map(Shell::iter))?;
    }
    check_bulk(shells)?;
    let volumes: Vec<f64> = shells.iter().map(enclosed_volume).collect();
    let place = shells.first().map_or(Vec3::zero(), |shell| shell.bounding_box().center());
    if volumes.iter().filter(|&&volume| volume > 0.0).count() > 1 {
        return Err(Defect::SecondOuterShell.at("a solid has more than one outer shell", place));
    }
    let volume: f64 = volumes.iter().sum();
    if volume > 0.0 { Ok(()) } else { Err(Defect::InsideOut.at("a solid is inside out or has no volume", place)) }
}

/// Checks that each void of a solid whose shells do not cross is a hole in its material, and not in the air.
pub(super) fn check_voids(shells: &[Shell]) -> Result<()> {
    let all = Vec::from_iter(shells);
    let voids = shells.iter().filter(|shell| shells.len() > 1 && enclosed_volume(shell) < 0.0);
    for face in voids.filter_map(|void| void.iter().next()) {
        let (point, outward) = face.middle();
        if winding_fault(&all, point + outward * skin(face)).is_some() {
            return Err(Defect::StrayVoid.at("a void lies outside its solid", point));
        }
    }
    Ok(())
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

/// Solids of closed shells: each one that faces inward is a void of the least one round it.
pub fn solids(shells: Vec<Shell>) -> Result<Vec<Part>> {
    let volumes = map_all(&shells, enclosed_volume);
    check_bulk(&shells)?;
    let (outers, voids): (Vec<usize>, Vec<usize>) = (0..shells.len()).partition(|&i| volumes[i] > 0.0);
    let mut solids: Vec<Vec<Shell>> = outers.iter().map(|&i| vec![shells[i].clone()]).collect();
    let index = BoxIndex::new(outers.iter().filter(|_| !voids.is_empty()).map(|&i| shells[i].bounding_box()));
    for void in voids {
        let edges = shells[void].iter().flat_map(Face::coedges).map(|coedge| coedge.edge.path());
        let on_edges = edges.flat_map(|path| [0.37, 0.71].map(|share| path.along(share).0)).take(24);
        let points = Vec::from_iter(on_edges.chain(shells[void].iter().take(2).map(|face| face.middle().0)));
        let mut round = index.overlapping(&shells[void].bounding_box());
        // A piece that was split out of the void is as large as the void, but for rounding.
        round.retain(|&i| volumes[outers[i]] > -volumes[void] * (1.0 + SLACK) && volumes[void] < 0.0);
        round.sort_by(|&a, &b| volumes[outers[a]].total_cmp(&volumes[outers[b]]));
        // A void that breaks out still belongs to its solid, where the crossing will be found.
        let holds = |i: &usize| {
            let mut answers = points.iter().filter_map(|&point| contains(&[&shells[outers[*i]]], point)).peekable();
            answers.peek().is_none() || answers.any(|inside| inside)
        };
        let owner = round
            .into_iter()
            .find(holds)
            .ok_or_else(|| Defect::InsideOut.at("a shell is inside out or has no volume", points[0]))?;
        solids[owner].push(flat_face_first(&shells[void]));
    }
    Ok(solids.into_iter().map(Part::Solid).collect())
}
