//! The step that made a face, and the labels that it gives. The `naming` room builds on this.

use kernel_adapter::Shape;
use kernel_adapter::topology::{Label, Relabel};
use serde::{Deserialize, Serialize};
use std::any::Any;
use std::sync::Arc;

/// A role that is named after other faces is cut to this many bytes, so that names do not double with each step.
const LONGEST_ROLE: usize = 100;

/// The same on every system and in every release, because scenes store it.
pub fn hash(text: impl std::fmt::Display) -> u64 {
    blake3::hash(text.to_string().as_bytes()).as_bytes().first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes))
}

/// A step that makes faces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub stem: String,
    /// Tells it from every other step.
    pub key: u64,
    /// Stays the same when only numbers in it are changed.
    pub kin: u64,
    /// How many times it has been taken before.
    pub turn: usize,
    pub line: u32,
}

/// A name with the number of a copy after its stem. The first copy has none.
pub fn numbered(name: &str, turn: usize) -> String {
    let (stem, rest) = name.split_at(name.find('/').unwrap_or(name.len()));
    if turn == 0 { name.into() } else { format!("{stem}[{turn}]{rest}") }
}

impl Origin {
    /// A step that has been given its name.
    pub fn named(name: &str, turn: usize) -> Self {
        // These characters have a meaning in names.
        let stem: String =
            name.chars().take(60).map(|c| if "/|*".contains(c) || c.is_control() { '_' } else { c }).collect();
        Self { key: hash(&stem), kin: hash(&stem), stem, turn, line: 0 }
    }

    pub fn label(&self, role: &str, sources: &[&Label]) -> Label {
        let key = |own: u64, part: fn(&&Label) -> u64| {
            hash(format_args!(
                "{own} {} {role} {:?}",
                self.turn,
                std::collections::BTreeSet::from_iter(sources.iter().map(part))
            ))
        };
        let mut after = sources.iter().map(|source| &*source.name).collect::<Vec<_>>().join("&");
        if after.len() > LONGEST_ROLE {
            after = format!("{:08x}", hash(&after) as u32);
        }
        let name =
            if sources.is_empty() { format!("{}/{role}", self.stem) } else { format!("{}/{role}({after})", self.stem) };
        Label {
            name: numbered(&name, self.turn).into(),
            key: key(self.key, |source| source.key),
            kin: key(self.kin, |source| source.kin),
            rank: self.line,
        }
    }

    /// The same shape, in which faces that have no label are named by their indices.
    pub fn fill(&self, shape: &Shape) -> Shape {
        let is_bare = |instance: &Shape| {
            instance.original().0.faces().iter().any(|face| face.labels().is_empty())
                && !Renaming::of(instance).iter().any(|renaming| matches!(renaming, Renaming::Fill(..)))
        };
        if !shape.instances().iter().any(is_bare) {
            return shape.clone();
        }
        shape.with_each(|instance, before| {
            if is_bare(instance) { Renaming::Fill(self.clone(), before).on(instance) } else { instance.clone() }
        })
    }

    /// A shape that it moved, or `count` copies of one in a row.
    pub fn copies(&self, shape: &Shape, count: usize) -> Shape {
        let copy = |number: usize| Renaming::Copy(self.key, self.turn, number, self.line);
        if shape.instances().len().is_multiple_of(count) {
            let mut numbers =
                (0..count).flat_map(|number| std::iter::repeat_n(number, shape.instances().len() / count));
            return shape.with_each(|instance, _| copy(numbers.next().unwrap_or(0)).on(instance));
        }
        let each = (shape.faces().len() / count).max(1);
        shape.relabelled(|index, face| copy(index / each).labels(index, face.labels()))
    }
}

/// What makes an instance's labels of its original's. It is stored in their place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Renaming {
    /// The key, the turn, the copy's number and the line of a step that copies.
    Copy(u64, usize, usize, u32),
    /// A step that names bare faces by their indices, which start from a number.
    Fill(Origin, usize),
}

impl Renaming {
    /// Those that wait on an instance.
    pub fn of(instance: &Shape) -> Vec<Self> {
        instance.relabels().iter().filter_map(|relabel| (&**relabel as &dyn Any).downcast_ref().cloned()).collect()
    }

    pub fn on(self, instance: &Shape) -> Shape {
        instance.relabelled_by(Arc::new(self))
    }
}

impl Relabel for Renaming {
    fn labels(&self, face: usize, old: &[Label]) -> Vec<Label> {
        let (key, turn, number, line) = match *self {
            Self::Fill(ref origin, first) if old.is_empty() => {
                return vec![origin.label(&format!("face{}", first + face), &[])];
            }
            Self::Fill(..) => return old.into(),
            Self::Copy(key, turn, number, line) => (key, turn, number, line),
        };
        let is_first = turn == 0 && number == 0;
        let copy = |label: &Label| Label {
            name: if is_first { label.name.clone() } else { numbered(&numbered(&label.name, turn), number).into() },
            key: hash(format_args!("{} {key} {turn} {number}", label.key)),
            kin: if is_first { label.kin } else { hash(format_args!("{} {turn} {number}", label.kin)) },
            rank: label.rank.saturating_add(line),
        };
        old.iter().map(copy).collect()
    }
}
