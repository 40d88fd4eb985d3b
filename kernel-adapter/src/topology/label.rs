//! Labels that a caller puts on faces. Booleans and motions hand them on, at no cost for faces that they leave alone.

use super::{Face, Part, Shape, Shell};
use std::sync::Arc;

/// Says where a face came from. The kernel looks only at the key.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub name: Arc<str>,
    /// The same for the pieces of one face, and for no others.
    pub key: u64,
    /// The same for faces that were made alike.
    pub kin: u64,
    /// Orders those that have one name and different keys.
    pub rank: u32,
}

#[doc(hidden)]
impl Shape {
    /// The same shape, with new labels on each face. `labels` is given its index.
    pub fn relabelled<I: IntoIterator<Item = Label>>(&self, labels: impl Fn(usize, &Face) -> I) -> Self {
        let face = |face: &Face| face.labelled(labels(self.index().face_numbers[&face.id()], face));
        let shell = |shell: &Shell| shell.iter().map(face).collect();
        let part = |part: &Part| match part {
            Part::Solid(shells) => Part::Solid(shells.iter().map(shell).collect()),
            Part::Shell(each) => Part::Shell(shell(each)),
            Part::Face(each) => Part::Face(face(each)),
            other => other.clone(),
        };
        Self::new(self.parts().iter().map(part).collect(), self.is_apart())
    }
}
