//! Earlier states of the scene: what has changed since, and the way back.

use super::arguments::Nothing;
use super::facts::Facts;
use super::reply::{merged, present};
use super::{Effect, Reply, Tool};
use crate::failure::{Result, fail};
use crate::naming::face_changes;
use crate::scene::{Access, Body, Listing, Scene};
use kernel_adapter::{ErrorKind, Shape};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

/// The geometry of no more bodies than this is described.
pub const MOST_DESCRIBED: usize = 20;

pub fn tools() -> Vec<Tool> {
    let alters = Effect::Alters(Access::Write);
    let compare = "Says which bodies were added, removed, recoloured or reshaped since an earlier change, with the volume added and removed, and the faces by name.";
    vec![
        Tool::new("compare_versions", Effect::Reads, compare_versions, compare),
        Tool::new(
            "undo",
            alters,
            |scene, _: Nothing| step(scene, false),
            "Takes back the last change, with its selections and annotations. The last 100 are kept.",
        )
        .core(),
        Tool::new(
            "redo",
            alters,
            |scene, _: Nothing| step(scene, true),
            "Makes the last change that was undone again.",
        ),
    ]
}

/// Two states of the scene.
pub struct Comparison {
    pub old: Listing,
    pub new: Listing,
}

/// What is in one shape and not in another, unless that cannot be worked out.
pub fn only_in(shape: &Shape, other: &Shape) -> std::result::Result<Option<Shape>, kernel_adapter::Error> {
    shape.subtract(other).map(Some).or_else(|error| if error.kind == ErrorKind::Empty { Ok(None) } else { Err(error) })
}

impl Comparison {
    pub fn since(scene: &mut Scene, since: usize) -> Result<Self> {
        scene.manifest()?;
        let Some(old) = scene.state()?.snapshot(since) else {
            fail!("Not enough history: {} snapshots are kept, and since is {since}.", scene.state()?.snapshot_count());
        };
        Ok(Self { old, new: scene.listing()? })
    }

    pub fn added(&self) -> Vec<&String> {
        self.new.keys().filter(|id| !self.old.contains_key(*id)).collect()
    }

    pub fn removed(&self) -> Vec<&String> {
        self.old.keys().filter(|id| !self.new.contains_key(*id)).collect()
    }

    pub fn reshaped(&self) -> Vec<&String> {
        let differs = |id: &&String| {
            self.old
                .get(*id)
                .is_some_and(|old| old.digest != self.new[*id].digest || old.body.file != self.new[*id].body.file)
        };
        self.new.keys().filter(differs).collect()
    }

    /// With the fields that differ.
    pub fn restyled(&self) -> Vec<(&String, Vec<&str>)> {
        let fields = |a: &Body, b: &Body| {
            let differs = [
                ("color", a.color != b.color),
                ("name", a.name != b.name),
                ("roughness", a.roughness != b.roughness),
                ("metallic", a.metallic != b.metallic),
            ];
            differs.into_iter().filter_map(|(field, differs)| differs.then_some(field)).collect::<Vec<_>>()
        };
        let all = self.new.iter().filter_map(|(id, new)| Some((id, fields(&self.old.get(id)?.body, &new.body))));
        all.filter(|entry| !entry.1.is_empty()).collect()
    }

    pub fn old_shape(&self, scene: &mut Scene, id: &str) -> Result<Shape> {
        scene.shape_of(&self.old[id])
    }

    /// How the geometry of a reshaped body differs.
    pub fn geometry(&self, scene: &mut Scene, id: &str) -> Result<Value> {
        let (old, new) = (self.old_shape(scene, id)?, scene.load(&self.new[id].body)?.shape);
        let volume = |a: &Shape, b: &Shape| only_in(a, b).ok().map(|only| only.map_or(0.0, |only| only.volume()));
        let (added, change) = (volume(&new, &old), new.volume() - old.volume());
        let removed =
            added.map(|added| Some(added - change).filter(|&removed| removed > 1e-9 * old.volume()).unwrap_or(0.0));
        let volumes = json!({"id": id, "volumeChange": change, "volumeAdded": added, "volumeRemoved": removed});
        Ok(present(merged(volumes, face_changes(&old, &new))))
    }

    pub fn geometries(&self, scene: &mut Scene) -> Vec<Value> {
        let describe =
            |id: &String| self.geometry(scene, id).unwrap_or_else(|failure| json!({"id": id, "note": failure.message}));
        self.reshaped().into_iter().take(MOST_DESCRIBED).map(describe).collect()
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Since {
    /// How many changes back, up to 10. Default 1: before the latest.
    #[schemars(range(min = 1))]
    pub since: Option<usize>,
}

fn compare_versions(scene: &mut Scene, Since { since }: Since) -> Result<Reply> {
    let (since, found) = (since.unwrap_or(1), Comparison::since(scene, since.unwrap_or(1))?);
    let (reshaped, restyled) = (found.reshaped(), found.restyled());
    let same = |id: &&String| {
        found.old.contains_key(*id)
            && reshaped.binary_search(id).is_err()
            && restyled.binary_search_by_key(id, |each| each.0).is_err()
    };
    Ok(Reply::json(json!({
        "since": since, "available": scene.state()?.snapshot_count(), "added": found.added(), "removed": found.removed(),
        "appearanceChanged": restyled.iter().map(|(id, fields)| json!({"id": id, "fields": fields})).collect::<Value>(),
        "fileChanged": reshaped, "unchanged": found.new.keys().filter(same).collect::<Vec<_>>(), "geometry": found.geometries(scene),
    })))
}

fn step(scene: &mut Scene, forward: bool) -> Result<Reply> {
    let old = scene.listing()?;
    let (tool, [undoable, redoable]) = scene.step(forward)?;
    let found = Comparison { old, new: scene.listing()? };
    let mut lines = vec![format!(
        "{} {tool}. {undoable} more can be undone, and {redoable} redone.",
        if forward { "Redid" } else { "Undid" }
    )];
    for id in found.added().into_iter().chain(found.reshaped()).take(MOST_DESCRIBED) {
        lines.extend(scene.load(&found.new[id].body).map(|loaded| Facts::of(&loaded).sentence(id)));
    }
    lines.extend(found.removed().iter().take(MOST_DESCRIBED).map(|id| format!("\"{id}\" is gone.")));
    let data = json!({
        "tool": tool, "canUndo": undoable, "canRedo": redoable, "added": found.added(), "removed": found.removed(), "fileChanged": found.reshaped(),
    });
    Ok(Reply::prose(lines.join("\n"), data))
}
