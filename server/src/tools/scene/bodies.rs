//! Tools on the list of bodies.

use crate::failure::{Result, fail};
use crate::fields::to_object;
use crate::paging::page;
use crate::protocol::arguments::Nothing;
use crate::protocol::reply::Told;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Access, Body, Scene, pretty};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;
use std::collections::BTreeMap;

pub fn tools() -> Vec<Tool> {
    let alters = Effect::Alters(Access::Write);
    vec![
        Tool::new("get_scene", Effect::Reads, get_scene, "Lists the scene's bodies and files.").core(),
        Tool::new(
            "export_model",
            Effect::Reads,
            export_model,
            "Lists the model files in the scene directory. To write one, use export_scene.",
        ),
        Tool::new("remove_body", alters, remove_body, "Removes a body, with its file, selections and annotations.")
            .core(),
        Tool::new("clear_scene", alters, clear_scene, "Removes every body."),
        Tool::new("rename_body", alters, rename_body, "Changes a body's id. Its selections and history follow.")
            .repeated(),
        Tool::new(
            "set_appearance",
            alters,
            set_appearance,
            "Changes a body's colour, opacity, finish or display name.",
        )
        .repeated(),
    ]
}

/// A body as results list it.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListedBody {
    id: Option<String>,
    name: Option<String>,
    color: Option<Vec<f64>>,
    brep_file: String,
    roughness: Option<f64>,
    metallic: Option<f64>,
}

impl From<Body> for ListedBody {
    fn from(Body { id, name, color, file, roughness, metallic, .. }: Body) -> Self {
        Self { id, name, color, brep_file: file, roughness, metallic }
    }
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Contents {
    description: Option<String>,
    bodies: Vec<ListedBody>,
    files: Vec<String>,
    body_count: usize,
    note: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct List {
    /// Bodies, and files. Default 200.
    #[schemars(range(min = 1))]
    limit: Option<usize>,
    offset: Option<usize>,
}

fn get_scene(scene: &mut Scene, List { limit, offset }: List) -> Result<Told<Contents>> {
    let (mut manifest, (files, of_files)) =
        (scene.manifest()?.clone(), page(crate::disk::names(&scene.settings.scene), offset, limit));
    let of_bodies;
    (manifest.bodies, of_bodies) = page(manifest.bodies, offset, limit);
    let (body_count, note) = (of_bodies.matched, of_bodies.note.or(of_files.note));
    let mut text = format!("Current scene:\n{}\n\nOutput files: {}", pretty(&manifest), files.join(", "));
    text.extend(note.iter().map(|note| format!("\n\nIt has {body_count} bodies. {note}")));
    let bodies = manifest.bodies.into_iter().map(ListedBody::from).collect();
    Ok(Told(text, Contents { description: manifest.description, bodies, files, body_count, note }))
}

#[derive(Serialize, JsonSchema)]
struct Files {
    files: Vec<String>,
}

fn export_model(scene: &mut Scene, _: Nothing) -> Result<Told<Files>> {
    const MODELS: [&str; 10] = ["step", "stp", "brep", "stl", "obj", "json", "iges", "igs", "gltf", "glb"];
    let is_model = |name: &String| {
        name.rsplit_once('.').is_some_and(|(_, extension)| MODELS.contains(&extension.to_lowercase().as_str()))
    };
    let files: Vec<String> = crate::disk::names(&scene.settings.scene)
        .into_iter()
        .filter(is_model)
        .map(|name| scene.settings.scene.join(name).display().to_string())
        .collect();
    if files.is_empty() {
        fail!("No model files found in {}. Run execute_script first.", scene.settings.scene.display());
    }
    Ok(Told(format!("Exported model files:\n{}", files.join("\n")), Files { files }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Remove {
    body_id: String,
}

#[derive(Serialize, JsonSchema)]
struct Removed {
    removed: String,
    remaining: usize,
}

fn remove_body(scene: &mut Scene, Remove { body_id }: Remove) -> Result<Told<Removed>> {
    let (body, at) = (scene.body(&body_id)?, scene.manifest()?.position(&body_id));
    scene.remove(|position| Some(position) == at)?;
    scene.forget(std::slice::from_ref(&body_id))?;
    let remaining = scene.manifest()?.bodies.len();
    let text = format!("Removed body \"{body_id}\" (file: {}). Remaining: {remaining}.", body.file);
    Ok(Told(text, Removed { removed: body_id, remaining }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Clear {
    /// Keep the snapshots that compare_versions uses.
    #[serde(default)]
    keep_history: bool,
}

#[derive(Serialize, JsonSchema)]
struct Cleared {
    cleared: usize,
}

fn clear_scene(scene: &mut Scene, Clear { keep_history }: Clear) -> Result<Told<Cleared>> {
    scene.manifest()?;
    let gone: Vec<String> = scene.remove(|_| true)?.iter().map(Body::key).collect();
    scene.write("provenance.json", None);
    scene.forget(&gone)?;
    scene.edit()?.description = Some("(cleared)".into());
    let state = scene.state()?;
    state.selections.clear();
    (state.recipe, state.requirements) = (None, Vec::new());
    if !keep_history {
        state.forget_snapshots();
    }
    let text =
        format!("Cleared {} bodies from scene.{}", gone.len(), if keep_history { "" } else { " History reset." });
    Ok(Told(text, Cleared { cleared: gone.len() }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Rename {
    body_id: String,
    new_body_id: String,
}

#[derive(Serialize, JsonSchema)]
struct Ids {
    from: String,
    to: String,
}

#[derive(Serialize, JsonSchema)]
struct Renamed {
    renamed: Ids,
}

fn rename_body(scene: &mut Scene, Rename { body_id: old, new_body_id: new }: Rename) -> Result<Told<Renamed>> {
    let body = scene.body(&old)?;
    scene.require_free(&new)?;
    scene.change_entry(&old, Body { id: Some(new.clone()), ..body })?;
    scene.rename_references(&old, &new)?;
    Ok(Told(format!("Renamed \"{old}\" → \"{new}\"."), Renamed { renamed: Ids { from: old, to: new } }))
}

#[skip_serializing_none]
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Appearance {
    #[serde(skip_serializing)]
    body_id: String,
    /// RGB or RGBA.
    #[schemars(length(min = 3, max = 4), inner(range(min = 0, max = 1)))]
    color: Option<Vec<f64>>,
    #[schemars(range(min = 0, max = 1))]
    opacity: Option<f64>,
    #[schemars(range(min = 0, max = 1))]
    roughness: Option<f64>,
    #[schemars(range(min = 0, max = 1))]
    metallic: Option<f64>,
    /// The display name.
    name: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Updated {
    updated: String,
    #[serde(flatten)]
    fields: Appearance,
}

fn set_appearance(scene: &mut Scene, mut given: Appearance) -> Result<Told<Updated>> {
    let mut body = scene.body(&given.body_id)?;
    if to_object(&given).is_empty() {
        fail!("No appearance fields provided. Give at least one of color, opacity, roughness, metallic and name.");
    }
    if given.color.is_some() || given.opacity.is_some() {
        let mut color = body.rgba().unwrap_or([0.7, 0.7, 0.7, 1.0]);
        color.iter_mut().zip(given.color.iter().flatten()).for_each(|(channel, new)| *channel = *new);
        color[3] = given.opacity.unwrap_or(color[3]);
        body.color = Some(color.into());
    }
    (body.roughness, body.metallic) = (given.roughness.or(body.roughness), given.metallic.or(body.metallic));
    (body.name, given.color) = (given.name.clone().or(body.name), given.color.and(body.color.clone()));
    scene.change_entry(&given.body_id, body)?;
    let line = |(key, value): (String, Value)| {
        format!("\n  {key}: {}", value.as_str().map_or(value.to_string(), String::from))
    };
    let lines: String = BTreeMap::from_iter(to_object(&given)).into_iter().map(line).collect();
    let updated = given.body_id.clone();
    Ok(Told(format!("Updated appearance of \"{updated}\":{lines}"), Updated { updated, fields: given }))
}
