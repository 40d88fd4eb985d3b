//! What a script knows of a shape besides its form: its threads, which standard part it is, and how it is bent. Each is noted in one more label
//! of a face, and so follows that through edits.

use crate::figures::SAME_MEASURE;
use crate::scene::{Note, hash};
use kernel_adapter::topology::{Label, originals};
use kernel_adapter::{Bending, Shape, Thread};
use std::collections::BTreeMap;

/// No step has an empty name, so no other label has these.
const THREAD: &str = "//thread;";
const PART: &str = "//part;";
const SHEET: &str = "//sheet;";

pub fn is_note(label: &Label) -> bool {
    [THREAD, PART, SHEET].iter().any(|start| label.name.contains(start))
}

fn noted(shape: &Shape, faces: &[usize], name: &str) -> Shape {
    shape.relabelled(|index, face| {
        let note = face.labels().first().filter(|_| faces.contains(&index)).map(|own| Label {
            key: hash(format_args!("{name} {}", own.key)),
            kin: hash(format_args!("{name} {}", own.kin)),
            name: name.into(),
            rank: own.rank,
        });
        Vec::from_iter(face.labels().iter().cloned().chain(note))
    })
}

/// A shape that has a thread noted on some of its faces.
pub fn with_thread(shape: &Shape, faces: &[usize], thread: &Thread, is_cut: bool) -> Shape {
    let length = thread.length.map(|length| length.to_string()).unwrap_or_default();
    noted(shape, faces, &format!("{THREAD}{thread};{length};{is_cut};"))
}

/// The threads that are noted on a shape and still suit their faces, each with those.
pub fn threads(shape: &Shape) -> Vec<(Note, Vec<usize>)> {
    let (distinct, positions) = originals(shape.instances());
    let (known, mut first, mut all) = (Vec::from_iter(distinct.iter().copied().map(own_threads)), 0, Vec::new());
    for at in positions {
        all.extend(
            known[at].iter().map(|(note, faces)| (note.clone(), faces.iter().map(|face| first + face).collect())),
        );
        first += distinct[at].faces().len();
    }
    all
}

fn own_threads(shape: &Shape) -> Vec<(Note, Vec<usize>)> {
    let mut found: BTreeMap<u64, (&str, Vec<usize>)> = BTreeMap::new();
    for (index, face) in shape.faces().iter().enumerate() {
        if let Some((key, text)) =
            face.labels().iter().rev().find_map(|label| Some((label.key, label.name.split_once(THREAD)?.1)))
        {
            found.entry(key).or_insert((text, Vec::new())).1.push(index);
        }
    }
    let note = |(text, faces): (&str, Vec<usize>)| {
        let [spec, length, is_cut, _] = Vec::from_iter(text.split(';'))[..] else { return None };
        let inside = spec.parse::<Thread>().ok()?.is_inside(shape, faces[0]).ok()?;
        Some((
            Note::Thread { spec: spec.into(), length: length.parse().ok(), inside, modeled: is_cut == "true" },
            faces,
        ))
    };
    found.into_values().filter_map(note).collect()
}

/// A shape that is sheet metal. The note is on its largest face, which no edit is likely to take all of.
pub fn as_sheet(shape: &Shape, bending: &Bending) -> Shape {
    let largest = (0..shape.faces().len()).max_by(|&a, &b| shape.faces()[a].area().total_cmp(&shape.faces()[b].area()));
    let radius = bending.radius.map(|radius| radius.to_string()).unwrap_or_default();
    noted(shape, largest.as_slice(), &format!("{SHEET}{radius};{};", bending.k_factor))
}

/// How a shape is bent: as is noted on it, or else as is usual.
pub fn bending(shape: &Shape) -> Bending {
    let mut labels = shape.faces().iter().flat_map(|face| face.labels());
    let mut bending = Bending::default();
    if let Some((radius, rest)) = labels.find_map(|label| label.name.split_once(SHEET)?.1.split_once(';')) {
        bending.radius = radius.parse().ok();
        bending.k_factor = rest.split(';').next().and_then(|factor| factor.parse().ok()).unwrap_or(bending.k_factor);
    }
    bending
}

/// A shape that is a standard part, for as long as its volume stays the same.
pub fn as_standard(shape: &Shape, designation: &str, material: &str) -> Shape {
    noted(shape, &[0], &format!("{PART}{designation};{material};{};", shape.volume()))
}

/// The designation and the material of the standard part that a shape is, if it is one.
pub fn standard(shape: &Shape) -> Option<[String; 2]> {
    let original = shape.original().0;
    let text = original.faces().first()?.labels().iter().find_map(|label| Some(label.name.split_once(PART)?.1))?;
    let [designation, material, volume, _] = Vec::from_iter(text.split(';'))[..] else { return None };
    ((original.volume() / volume.parse::<f64>().ok()? - 1.0).abs() < SAME_MEASURE)
        .then(|| [designation.into(), material.into()])
}
