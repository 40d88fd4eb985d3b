//! What a person has selected in a live viewer, and pointing things out to them.

use super::arguments::Nothing;
use super::reply::{merged, present};
use super::selection::Target;
use super::{Effect, Reply, Tool, entity_name};
use crate::disk;
use crate::failure::{Failure, Result, fail};
use crate::scene::{Access, Scene};
use crate::viewer::host::{self, Highlight, Kind};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use std::time::Instant;

pub fn tools() -> Vec<Tool> {
    let get = "Gives what a person has clicked in the live viewer (occtmcp view), as selection ids.";
    let highlight = "Selects a body or an entity in the live viewer, for a person to see.";
    vec![
        Tool::new("get_selection", Effect::Adds(Access::Write), get_selection, get),
        Tool::new("highlight_selection", Effect::Adds(Access::Read), highlight_selection, highlight),
    ]
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Published {
    revision: u64,
    updated_at: String,
    selections: Vec<Value>,
}

fn register(scene: &mut Scene, entry: &Value) -> Result<Value> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Entry {
        body_id: String,
        kind: Kind,
        index: usize,
    }
    let entry =
        Entry::deserialize(entry).map_err(|error| Failure::new(format!("The entry cannot be read: {error}.")))?;
    let (body, place) = (scene.body(&entry.body_id)?, entry.kind.place(entry.index));
    let target = Target::new(scene, &body)?;
    if let Some((entity, index)) = place.filter(|&(entity, index)| index >= target.shape.count(entity)) {
        fail!("There is no {} {index}: the body has {}.", entity_name(entity), target.shape.count(entity));
    }
    let (id, anchor) = target.register(scene, place)?;
    Ok(json!({"selectionId": id.to_string(), "anchor": anchor}))
}

fn get_selection(scene: &mut Scene, _: Nothing) -> Result<Reply> {
    if !host::is_live(&scene.settings.scene) {
        return Ok(Reply::json(
            json!({"state": "noHost", "note": "No viewer has this scene open. A person starts one with: occtmcp view"}),
        ));
    }
    let Some(Published { revision, updated_at, selections }) = scene.read_json(host::SELECTION)? else {
        fail!("A viewer is running, but it has written no {}.", host::SELECTION);
    };
    let about: Option<Value> = scene.read_json(host::HOST).ok().flatten();
    let resolved = |entry: Value| {
        let found = register(scene, &entry).unwrap_or_else(|failure| json!({"error": failure.message}));
        merged(
            present(["bodyId", "kind", "index", "uid"].map(|key| (key, entry[key].clone())).into_iter().collect()),
            found,
        )
    };
    let selections: Value = selections.into_iter().map(resolved).collect();
    Ok(Reply::json(
        json!({"state": "hostRunning", "revision": revision, "updatedAt": updated_at, "host": about, "selections": selections}),
    ))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Ask {
    #[serde(flatten)]
    wanted: Highlight,
    /// Default 5.
    #[schemars(range(min = 0))]
    timeout_seconds: Option<f64>,
}

fn highlight_selection(scene: &mut Scene, Ask { wanted, timeout_seconds }: Ask) -> Result<Reply> {
    if !host::is_live(&scene.settings.scene) {
        return Ok(Reply::json(json!({"outcome": "noHost"})));
    }
    scene.unlock();
    let (id, start) = (uuid::Uuid::new_v4().to_string(), Instant::now());
    let [request, answer] = [host::REQUESTS, host::ANSWERS].map(|folder| format!("{folder}/{id}.json"));
    host::write_json(&scene.settings.scene.join(&request), &merged(json!(wanted), json!({"id": id})))?;
    let outcome = loop {
        match scene.read_json::<Value>(&answer) {
            Ok(Some(found)) if found["outcome"].is_string() => {
                break json!({"outcome": found["outcome"], "reason": found["reason"]});
            }
            Ok(Some(_)) => break json!({"outcome": "error", "reason": "The viewer's answer has no outcome."}),
            Err(failure) => break json!({"outcome": "error", "reason": failure.message}),
            Ok(None) if start.elapsed().as_secs_f64() >= timeout_seconds.unwrap_or(5.0) => {
                break json!({"outcome": "timeout"});
            }
            Ok(None) => std::thread::sleep(host::GLANCE),
        }
    };
    [request, answer].iter().for_each(|name| _ = disk::remove_file(scene.settings.scene.join(name)));
    Ok(Reply::json(merged(outcome, json!({"id": id}))))
}
