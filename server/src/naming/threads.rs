//! A script's threads. Each is noted in one more label of its face, and so follows that until the body is in the scene.

use crate::scene::{Note, hash};
use kernel_adapter::topology::Label;
use kernel_adapter::{Shape, Thread};
use std::collections::BTreeMap;

/// No step has an empty name, so no other label has this.
const START: &str = "//thread;";

pub fn is_note(label: &Label) -> bool {
    label.name.contains(START)
}

/// A shape that has a thread noted on some of its faces.
pub fn noted(shape: &Shape, faces: &[usize], thread: &Thread, is_cut: bool) -> Shape {
    let length = thread.length.map(|length| length.to_string()).unwrap_or_default();
    shape.relabelled(|index, face| {
        let note = face.labels().first().filter(|_| faces.contains(&index)).map(|own| {
            let name = format!("{START}{thread};{length};{is_cut};");
            Label {
                key: hash(format_args!("{name} {}", own.key)),
                kin: hash(format_args!("{name} {}", own.kin)),
                name: name.into(),
                rank: own.rank,
            }
        });
        Vec::from_iter(face.labels().iter().cloned().chain(note))
    })
}

/// The threads that are noted on a shape and still suit their faces, each with those.
pub fn notes(shape: &Shape) -> Vec<(Note, Vec<usize>)> {
    let mut found: BTreeMap<u64, (&str, Vec<usize>)> = BTreeMap::new();
    for (index, face) in shape.faces().iter().enumerate() {
        if let Some((key, text)) =
            face.labels().iter().rev().find_map(|label| Some((label.key, label.name.split_once(START)?.1)))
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
