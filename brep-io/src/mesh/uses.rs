//! The parts of an assembly on their way to a file that holds each mesh once.

use crate::{Component, Level, WriteError};
use kernel_adapter::Transform;
use rustc_hash::FxHashMap;

/// One occurrence of a part.
pub struct Use<'a> {
    /// By its position.
    pub part: usize,
    /// The way to it from the top of its assembly. With none, the part lies where it is.
    pub path: &'a [Level],
    pub placement: Transform,
}

/// The distinct parts, each in its own coordinates, and a use for each component. Unless `shared`, each is a part.
pub fn parts_and_uses(components: &[Component], shared: bool) -> Result<(Vec<Component>, Vec<Use<'_>>), WriteError> {
    let (mut parts, mut uses, mut known) = (Vec::new(), Vec::new(), FxHashMap::default());
    for component @ Component { about, .. } in components {
        let is_placed = shared && about.path.len() > 1 && about.path.iter().all(|level| level.transform().is_rigid());
        let (path, placement) =
            if is_placed { (&about.path[..], about.placement()) } else { (&[][..], Transform::identity()) };
        let looks = || format!("{:?}", (&about.name, about.color, &about.face_colors, about.roughness, about.metallic));
        let key = about.original.as_ref().filter(|_| is_placed).map(|original| (original, looks()));
        let part = key.map_or(parts.len(), |key| *known.entry(key).or_insert(parts.len()));
        if part == parts.len() {
            parts.push(Component { shape: component.within(&placement)?, about: about.clone() });
        }
        uses.push(Use { part, path, placement });
    }
    Ok((parts, uses))
}
