//! The gate: the only way to obtain a [`Shape`].
//!
//! A shape cannot be made without a [`Verdict`], and only this room makes one. An operation hands its faces to
//! [`admit`], or its cells to [`admit_cells`], and gets a shape or a refusal. What comes from a file is not refused:
//! [`Shape::foreign`] gives it the gate's findings, and no operation takes a shape with a finding other than a crossing.
//!
//! | Rules | Where |
//! | --- | --- |
//! | Vertices lie on their edges and edges on their faces; loops close, do not cross, and are one round the others | `face`, `loops` |
//! | Each edge has two faces, which point the same way; a shell has bulk and faces outward; a void is in its solid | `shells` |
//! | No face folds, or crosses itself or another; solids do not overlap | `clash` |
//!
//! Only what an operation changed is looked at. The search for crossings is spared where there is a proof that it has
//! nothing to find: see [`Basis::Prism`] and [`admit_cells`]. `derived` hands verdicts on to copies and compounds.

mod clash;
mod derived;
mod face;
mod loops;
mod shells;

pub(crate) use face::check_face;
pub(crate) use shells::{shells, solids};

use crate::arrange::{Arrangement, Boundary, Sewing};
use crate::numeric::error::{Error, Result};
use crate::numeric::*;
use crate::topology::{Bounded, Face, Loop, Part, Shape, Shell, Verdict, originals, stance};

/// What is known of faces before the gate looks at them.
#[derive(Clone, Copy)]
pub(crate) enum Basis<'a> {
    Nothing,
    /// They bound what one valid plane face sweeps out along a straight line, or round an axis that it does not cross.
    /// No point is swept twice, so they cannot cross.
    Prism,
    /// They are an edit of this shape. The faces that they still share with it are as valid as they were.
    Edit(&'a Shape),
    /// The same, and the survey of an arrangement has just found that the new ones meet nothing but their neighbours.
    Surveyed(&'a Shape),
}

impl<'a> Basis<'a> {
    /// What is known of a boundary in an arrangement of the edited faces of `input`.
    pub fn after(arrangement: &Arrangement, input: &'a Shape) -> Self {
        if arrangement.has_crossings() { Self::Edit(input) } else { Self::Surveyed(input) }
    }
}

/// Checks the new loops of some faces, and works out the integrals that their shells will be checked by.
fn check_made(made: &[(Face, Vec<Loop>)]) -> Result<()> {
    let check = |(face, fresh): &(Face, Vec<Loop>)| {
        face::check_loops(face, fresh)?;
        map_all(fresh, |each| _ = each.sums(face.surface()));
        Ok(())
    };
    map_all(made, check).into_iter().collect()
}

/// A shape whose faces and shells have passed, unless it has a crossing that its inputs did not have. `is_new` picks the
/// faces that may have one.
fn seal(parts: Vec<Part>, inputs: &[Shape], is_new: Option<clash::Pick>, apart: bool) -> Result<Shape> {
    let flagged: Vec<Bounds> = inputs.iter().flat_map(clash::flagged_faces).map(Face::bounding_box).collect();
    let suspect = |face: &Face| {
        is_new.is_some_and(|is_new| is_new(face))
            || flagged.iter().any(|bounding_box| bounding_box.overlaps(&face.bounding_box()))
    };
    let shape = Shape::new(parts, Verdict { apart, ..Verdict::default() });
    if !shape.parts().is_empty() {
        crate::numeric::arguments::fits(shape.bounding_box())?;
    }
    let mut findings = Vec::new();
    if flagged.is_empty() && is_new.is_some() {
        clash::first_crossing(&shape, &suspect).map_or(Ok(()), |fresh| Err(fresh.unnamed()))?;
    } else if !flagged.is_empty() {
        findings = clash::crossings(&shape, &suspect);
        let fresh = findings.iter().find(|found| !inputs.iter().any(|input| clash::had(input, found)));
        fresh.map_or(Ok(()), |fresh| Err(fresh.clone().unnamed()))?;
    }
    _ = shape.verdict().findings.set(findings);
    Ok(shape)
}

/// The solids that some faces enclose, if those are valid.
pub(crate) fn admit(faces: &[Face], basis: Basis) -> Result<Shape> {
    let inputs =
        if let Basis::Edit(input) | Basis::Surveyed(input) = basis { std::slice::from_ref(input) } else { &[] };
    inputs.iter().try_for_each(Shape::require_workable)?;
    let is_new = |face: &Face| !inputs.iter().any(|input| input.index().face_numbers.contains_key(&face.id()));
    let with_loops = |face: &Face| (face.clone(), Vec::from_iter(face.loops().iter().cloned()));
    check_made(&Vec::from_iter(faces.iter().filter(|face| is_new(face)).map(with_loops)))?;
    let parts = solids(shells(faces)?)?;
    let (proven, alone) = (matches!(basis, Basis::Prism), parts.len() == 1);
    let searched = proven || matches!(basis, Basis::Surveyed(_));
    let shape = seal(parts, inputs, (!searched).then_some(&is_new), proven || alone)?;
    if !proven {
        shape.shells_by_solid().try_for_each(shells::check_voids)?;
    }
    let may_overlap = || inputs.iter().any(|input| input.overlap().is_some());
    if !shape.is_apart() && !may_overlap() {
        clash::overlap(&shape, &is_new).map_or(Ok(()), |overlap| Err(overlap.unnamed()))?;
        _ = shape.verdict().overlap.set(None);
    }
    Ok(shape)
}

/// The solids inside boundaries of an arrangement's cells. A void belongs to a shell of its own group.
///
/// Every face of an arrangement has been cut by every other that it meets, so none is left to cross.
pub(crate) fn admit_cells(groups: Vec<Vec<Boundary>>, inputs: &[Shape]) -> Result<Shape> {
    let (mut parts, apart) = (Vec::new(), matches!(&groups[..], [only] if only.len() == 1));
    for group in groups {
        let mut closed: Vec<Shell> = Vec::new();
        for boundary in group {
            let made: &[(Face, Vec<Loop>)] = boundary.made();
            check_made(made)?;
            for sewing in boundary.shells() {
                match sewing {
                    Sewing::Kept(shell) => closed.push(shell.clone()),
                    Sewing::Patched(shell) => {
                        shells::check_patch(made, &|edge| boundary.is_new(edge))?;
                        closed.push(shell.clone());
                    }
                    Sewing::Loose(faces) => closed.extend(shells(faces)?),
                }
            }
        }
        parts.extend(solids(closed)?);
    }
    let shape = seal(parts, inputs, None, apart)?;
    _ = shape.verdict().overlap.set(None);
    Ok(shape)
}

/// What breaks the rules of faces and shells: at most one finding for each face and each solid.
fn faults(shape: &Shape) -> Vec<Error> {
    let faces = map_all(shape.faces(), |face| check_face(face).err()).into_iter().enumerate();
    let mut findings: Vec<Error> =
        faces.filter_map(|(i, error)| Some(Error { faces: [(0, i)].into(), ..error? })).collect();
    let loose = shape.edges().iter().zip(&shape.index().faces_at).filter(|(_, faces)| faces.is_empty());
    findings.extend(loose.filter_map(|(edge, _)| face::check_edge(edge).err()));
    let solids: Vec<&[Shell]> = shape.shells_by_solid().collect();
    findings.extend(map_all(&solids, |solid| shells::check_solid(solid).err()).into_iter().flatten());
    findings
}

/// Every rule, on a shape of which nothing is known. Crossings mean nothing until the other rules hold.
fn examine(shape: &Shape) -> Vec<Error> {
    let faults = faults(shape);
    let found = if faults.is_empty() { clash::crossings(shape, &|_| true) } else { faults };
    if found.is_empty() {
        shape.shells_by_solid().filter_map(|solid| shells::check_voids(solid).err()).collect()
    } else {
        found
    }
}

impl Shape {
    /// What is wrong with it: at most one finding for each face and each solid. A valid shape has none.
    ///
    /// The result of an operation on valid shapes is valid. A shape from a file may be anything, and is examined when it
    /// is first asked.
    pub fn check(&self) -> Vec<Error> {
        self.findings().to_vec()
    }

    /// Where two of its solids overlap, if any do. The members of a compound may, and the volume that they share then
    /// counts once for each.
    pub fn overlap(&self) -> Option<&Error> {
        let may_overlap = || !self.is_apart() && self.require_workable().is_ok() && !self.repeats_what_is_clear();
        once(&self.verdict().overlap, || may_overlap().then(|| clash::overlap(self, &|_| true))?).as_ref()
    }

    /// Whether it is instances that are near each other in only a few ways, in none of which they overlap.
    fn repeats_what_is_clear(&self) -> bool {
        let (all, mut ways) = (self.instances(), rustc_hash::FxHashMap::default());
        if self.is_one_part() || originals(all).0.iter().any(|original| original.overlap().is_some()) {
            return false;
        }
        for (a, b) in search::BoxIndex::new(all.iter().map(Self::rough_box)).pairs() {
            ways.entry(stance([&all[a], &all[b]])).or_insert([a, b]);
            if 2 * ways.len() >= all.len() {
                return false;
            }
        }
        let is_clear = |pair: &[usize; 2]| {
            Self::compound(&pair.map(|at| all[at].clone())).is_ok_and(|two| two.overlap().is_none())
        };
        ways.values().all(is_clear)
    }

    /// [`Shape::check`], without a copy.
    #[doc(hidden)]
    pub fn findings(&self) -> &[Error] {
        once(&self.verdict().findings, || self.verdict().source.findings(self)).as_slice()
    }

    /// Refuses a shape that nothing can be made of. One whose only fault is a crossing can be edited elsewhere.
    #[doc(hidden)]
    pub fn require_workable(&self) -> Result<()> {
        self.findings().iter().find(|finding| !finding.is_crossing()).cloned().map_or(Ok(()), Err)
    }

    /// A shape of parts that no operation made. It may be invalid, and its findings say so.
    #[doc(hidden)]
    pub fn foreign(parts: Vec<Part>) -> Self {
        Self::new(parts, Verdict::default())
    }

    pub(crate) fn is_apart(&self) -> bool {
        self.verdict().apart
    }
}
