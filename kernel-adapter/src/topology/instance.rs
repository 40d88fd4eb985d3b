//! Moved copies and compounds, which remember what they are made of. Their own faces are made only if something asks for them.

use super::{Label, Mover, Part, Shape};
use crate::numeric::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Arc, OnceLock};

/// A change of labels that waits, with an instance's faces, until it is needed.
pub trait Relabel: std::any::Any + std::fmt::Debug + Send + Sync {
    /// The new labels of the face with an index.
    fn labels(&self, face: usize, old: &[Label]) -> Vec<Label>;
}

/// How a shape comes by its parts.
#[derive(Debug)]
pub(crate) enum Lineage {
    Own,
    /// The original has parts of its own, and the placement is rigid.
    Instance {
        original: Shape,
        placement: Transform,
        relabels: Vec<Arc<dyn Relabel>>,
    },
    /// No member is a compound. `ends` counts their parts, up to and with each.
    Compound {
        members: Vec<Shape>,
        ends: Vec<usize>,
        are_separate: OnceLock<bool>,
    },
}

impl Lineage {
    pub fn compound(members: Vec<Shape>) -> Self {
        let ends = members.iter().scan(0, |sum, member| Some(*sum + member.part_count()).inspect(|end| *sum = *end));
        Self::Compound { ends: ends.collect(), members, are_separate: OnceLock::new() }
    }

    /// The parts of the shape that has it.
    pub(super) fn unfold(&self, shape: &Shape) -> Vec<Part> {
        match self {
            Self::Own => Vec::new(),
            Self::Instance { original, placement, .. } => {
                let labels = |face: &super::Face| shape.labels_of(original.index().face_numbers[&face.id()]);
                let mut mover = Mover::new(placement).labelling(&labels);
                original.parts().iter().map(|part| mover.part(part).expect("only scaling can fail")).collect()
            }
            Self::Compound { members, .. } => {
                map_all(members, |member| _ = member.parts());
                members.iter().flat_map(Shape::parts).cloned().collect()
            }
        }
    }
}

/// Whether each is all solids or meshes, and shares nothing with another. What has no faces of its own yet shares none.
fn are_separate(members: &[Shape]) -> bool {
    let (mut shapes, mut vertices) = (FxHashSet::default(), FxHashSet::default());
    members.iter().all(|member| {
        member.original().0.parts().iter().all(|part| matches!(part, Part::Solid(_) | Part::Mesh(_)))
            && shapes.insert(member.address())
            && (!member.is_unfolded() || member.vertices().iter().all(|vertex| vertices.insert(vertex.id())))
    })
}

impl Shape {
    /// The solid things that a compound or a pattern was made of, in order. Any other shape is its own one instance.
    pub fn instances(&self) -> &[Self] {
        match self.lineage() {
            Lineage::Compound { members, are_separate: known, .. } if *once(known, || are_separate(members)) => members,
            _ => std::slice::from_ref(self),
        }
    }

    /// The shape that it is a moved and turned copy of, and that motion. If it is no such copy, itself and no motion.
    pub fn original(&self) -> (&Self, Transform) {
        match self.lineage() {
            Lineage::Instance { original, placement, .. } => (original, *placement),
            _ => (self, Transform::identity()),
        }
    }

    /// Whether it is neither an instance nor made of several.
    pub(crate) fn is_one_part(&self) -> bool {
        self.instances()[0].original().0.address() == self.address()
    }

    /// What it is made of, whether or not those share anything.
    pub(crate) fn members(&self) -> &[Self] {
        if let Lineage::Compound { members, .. } = self.lineage() { members } else { std::slice::from_ref(self) }
    }

    /// The parts of its members, each where its original has it.
    pub(crate) fn original_parts(&self) -> impl Iterator<Item = &Part> {
        self.members().iter().flat_map(|member| member.original().0.parts())
    }
}

#[doc(hidden)]
impl Shape {
    pub fn part_count(&self) -> usize {
        self.members().iter().map(|member| member.original().0.parts().len()).sum()
    }

    /// Whether it is a moved and turned copy of another shape.
    pub fn is_instance(&self) -> bool {
        matches!(self.lineage(), Lineage::Instance { .. })
    }

    /// What turns the labels of its original into its own.
    pub fn relabels(&self) -> &[Arc<dyn Relabel>] {
        if let Lineage::Instance { relabels, .. } = self.lineage() { relabels } else { &[] }
    }

    /// The labels of a face of a shape that is one instance.
    pub fn labels_of(&self, face: usize) -> Vec<Label> {
        let first = self.original().0.faces().get(face).map(|face| face.labels().to_vec()).unwrap_or_default();
        self.relabels().iter().fold(first, |old, relabel| relabel.labels(face, &old))
    }

    /// A box that holds it, which costs an instance none of its faces.
    pub fn rough_box(&self) -> Bounds {
        let of_member = |member: &Self| match member.original() {
            (original, _) if original.bounding_box().is_empty() => Bounds::EMPTY,
            (original, by) => Bounds::of(original.bounding_box().corners().map(|corner| by.point(corner))),
        };
        Bounds::around(self.members().iter().map(of_member))
    }
}

/// The originals of some instances, each once, and for each instance the position of its own among those.
pub fn originals<'a>(instances: impl IntoIterator<Item = &'a Shape>) -> (Vec<&'a Shape>, Vec<usize>) {
    let (mut distinct, mut known) = (Vec::new(), FxHashMap::default());
    let position = |instance: &'a Shape| {
        let original = instance.original().0;
        *known.entry(original.address()).or_insert_with(|| {
            distinct.push(original);
            distinct.len() - 1
        })
    };
    let positions = instances.into_iter().map(position).collect();
    (distinct, positions)
}

/// The same for pairs of instances that are of the same originals, and stand alike to each other.
pub(crate) fn stance([a, b]: [&Shape; 2]) -> impl std::hash::Hash + Eq + Copy + Send + Sync + use<> {
    let ((a, from), (b, to)) = (a.original(), b.original());
    let rounded = |[x, y, z, shift]: [f64; 4]| [x * 1e12, y * 1e12, z * 1e12, shift * 1e9].map(|c| c.round() as i64);
    (a.address(), b.address(), to.then(&from.inverse()).rows().map(rounded))
}
