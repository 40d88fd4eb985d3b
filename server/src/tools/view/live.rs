//! What a person has selected in a live viewer, and pointing things out to them.

use crate::failure::{Failure, Result, fail};
use crate::naming::terms::entity_name;
use crate::protocol::arguments::Nothing;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Access, Anchor, Scene};
use crate::selection::target::Target;
use crate::viewer::host::{self, Chosen, Highlight, Published, Response};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use serde_with::skip_serializing_none;

pub fn tools() -> Vec<Tool> {
    let get =
        "Gives what a person has clicked in the viewer in the chat, or in that of occtmcp view, as selection ids.";
    let highlight = "Selects a body or an entity in the live viewer, for a person to see.";
    vec![
        Tool::new("get_selection", Effect::Adds(Access::Write), get_selection, get),
        Tool::new("highlight_selection", Effect::Adds(Access::Read), highlight_selection, highlight),
    ]
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Clicked {
    /// Its `bodyId`, `kind`, `index` and `uid`, as the viewer wrote them.
    #[serde(flatten)]
    entry: Map<String, Value>,
    selection_id: Option<String>,
    anchor: Option<Anchor>,
    error: Option<String>,
}

#[skip_serializing_none]
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct InViewer {
    state: &'static str,
    note: Option<&'static str>,
    revision: Option<u64>,
    updated_at: Option<String>,
    host: Option<Value>,
    selections: Option<Vec<Clicked>>,
}

fn register(scene: &mut Scene, entry: Value) -> Result<(String, Anchor)> {
    let entry =
        Chosen::deserialize(entry).map_err(|error| Failure::new(format!("The entry cannot be read: {error}.")))?;
    let (target, place) = (Target::by_id(scene, &entry.body_id)?, entry.kind.place(entry.index));
    if let Some((entity, index)) = place.filter(|&(entity, index)| index >= target.shape.count(entity)) {
        fail!("There is no {} {index}: the body has {}.", entity_name(entity), target.shape.count(entity));
    }
    target.register(scene, place).map(|(id, anchor)| (id.to_string(), anchor))
}

fn get_selection(scene: &mut Scene, _: Nothing) -> Result<InViewer> {
    let in_chat = host::chosen_in_chat(scene).map(|chosen| (chosen, Some(json!({"hostName": "chat"}))));
    let in_window = match host::is_live(&scene.settings.scene) {
        // Other programs' viewers write this file too, so each entry is checked by itself.
        true => match scene.read_json(host::SELECTION)? {
            Some(chosen) => Some((chosen, scene.read_json(host::HOST).ok().flatten())),
            None => fail!("A viewer is running, but it has written no {}.", host::SELECTION),
        },
        false => None,
    };
    let latest = in_chat
        .into_iter()
        .chain(in_window)
        .max_by_key(|(chosen, _)| (!chosen.selections.is_empty(), chosen.updated_at.clone()));
    let Some((Published { revision, updated_at, selections }, host)) = latest else {
        let note = Some(
            "No viewer has this scene open, and nothing is selected in the chat. A person starts one with: occtmcp view",
        );
        return Ok(InViewer { state: "noHost", note, ..InViewer::default() });
    };
    let clicked = |mut entry: Map<String, Value>| {
        entry.retain(|key, value| ["bodyId", "kind", "index", "uid"].contains(&key.as_str()) && !value.is_null());
        match register(scene, entry.clone().into()) {
            Ok((id, anchor)) => Clicked { entry, selection_id: Some(id), anchor: Some(anchor), error: None },
            Err(failure) => Clicked { entry, selection_id: None, anchor: None, error: Some(failure.message) },
        }
    };
    let selections = Some(selections.into_iter().map(clicked).collect());
    Ok(InViewer {
        state: "hostRunning",
        note: None,
        revision: Some(revision),
        updated_at: Some(updated_at),
        host,
        selections,
    })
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

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct Highlighted {
    id: Option<String>,
    #[serde(flatten)]
    response: Response,
}

fn highlight_selection(scene: &mut Scene, Ask { wanted, timeout_seconds }: Ask) -> Result<Highlighted> {
    if !host::is_live(&scene.settings.scene) {
        return Ok(Highlighted { id: None, response: Response::new("noHost", None) });
    }
    scene.unlock();
    let (id, response) = host::ask(scene, &wanted, timeout_seconds.unwrap_or(5.0))?;
    Ok(Highlighted { id: Some(id), response })
}
