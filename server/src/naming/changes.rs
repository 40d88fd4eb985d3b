//! What became of a shape's faces, by name.

use super::Names;
use kernel_adapter::math::{InnerSpace, MetricSpace};
use kernel_adapter::{Entity, Shape};
use serde_json::Value;
use std::collections::BTreeSet;

/// The names of the faces that appeared, vanished, moved to another surface, or have another outline on the same one.
pub fn face_changes(old: &Shape, new: &Shape) -> Value {
    const MOST_NAMES: usize = 20;
    let (before, after) = (Names::of(old), Names::of(new));
    let (mut unmatched, mut lists) = (BTreeSet::from_iter(0..new.faces().len()), <[BTreeSet<String>; 4]>::default());
    for (index, face) in old.faces().iter().enumerate() {
        if let Some(untouched) = new.index().face_numbers.get(&face.id()) {
            unmatched.remove(untouched);
            continue;
        }
        let (heirs, (point, normal)) =
            (after.recall(Entity::Face, &before.signature(Entity::Face, index)).0, face.middle());
        let stays = |heir: &usize| {
            let level = new.faces()[*heir].surface().level(point);
            level.distance < 1e-6 && level.normal.cross(normal).magnitude() < 1e-6
        };
        let same = |heir: &usize| {
            (new.faces()[*heir].area() / face.area() - 1.0).abs() < 1e-9
                && new.faces()[*heir].center().distance(face.center()) < 1e-6
        };
        let list = [heirs.is_empty(), !heirs.iter().all(stays), !heirs.iter().all(same)].iter().position(|&is| is);
        list.into_iter().for_each(|list| _ = lists[1 + list].insert(before.name(Entity::Face, index)));
        heirs.iter().for_each(|heir| _ = unmatched.remove(heir));
    }
    lists[0] = unmatched.into_iter().map(|face| after.name(Entity::Face, face)).collect();
    let cut = |names: BTreeSet<String>| {
        let more = names.len().checked_sub(MOST_NAMES + 1).map(|more| format!("and {} more", more + 1));
        Vec::from_iter(names.into_iter().take(MOST_NAMES).chain(more))
    };
    ["facesAppeared", "facesVanished", "facesMoved", "facesResized"].into_iter().zip(lists.map(cut)).collect()
}
