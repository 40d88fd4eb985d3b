//! Runs the script again with new values, and repeats the edits since on the faces and edges of the same names.

use super::install::install;
use super::record::MOST_DEEDS;
use super::record::catch_up;
use super::seat;
use crate::failure::{Failure, Result, fail};
use crate::fields::{to_json, unquoted};
use crate::inspect::versions::Comparison;
use crate::inspect::versions::MOST_DESCRIBED;
use crate::naming::names::Names;
use crate::scene::{Choices, Deed, Listing, Recipe, Scene, Seat, Signature};
use crate::script;
use crate::script::Outcome;
use kernel_adapter::{Entity, Shape};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// Calls a tool by its name, with its arguments.
pub type Caller = fn(&mut Scene, &str, Value) -> Result<()>;

/// What a replay did.
pub struct Replay {
    pub outcome: Outcome,
    pub repeated_edits: usize,
    pub comparison: Comparison,
    /// What the first few bodies were before.
    pub old_shapes: BTreeMap<String, Shape>,
}

/// The arguments of a feature, with the indices that its faces and edges have now.
fn retargeted(scene: &mut Scene, mut arguments: Value, chosen: &[Vec<Signature>; 2]) -> Result<Value> {
    let (names, mut feature) = (
        Names::of(&scene.loaded(arguments["bodyId"].as_str().unwrap_or_default())?.shape),
        unquoted(arguments["feature"].take()),
    );
    let is_choice = |key: &str, value: &Value| {
        ["selection_ids", "selectionId"].contains(&key)
            || (key == "hole_ref" && value.as_str().is_some_and(|id| id.starts_with("sel:")))
    };
    feature.as_object_mut().into_iter().for_each(|fields| fields.retain(|key, value| !is_choice(key, value)));
    for ((key, entity), signatures) in [("faces", Entity::Face), ("edges", Entity::Edge)].into_iter().zip(chosen) {
        let (mut indices, mut radii) =
            (BTreeMap::new(), feature.get("radii").and_then(Value::as_array).into_iter().flatten());
        for signature in signatures {
            let (found, radius) = (names.recall(entity, signature).0, radii.next().cloned());
            if found.is_empty() {
                return Err(Failure::new(format!("the {} {} is gone.", &key[..4], signature.name))
                    .with("name", signature.name.as_str()));
            }
            indices.extend(found.into_iter().map(|index| (index, radius.clone())));
        }
        feature[key] = to_json(&Vec::from_iter(indices.keys()));
        // Each edge keeps its radius, wherever it now is in the list.
        if let Some(radii) = indices.into_values().collect::<Option<Vec<_>>>().filter(|radii| !radii.is_empty()) {
            feature["radii"] = to_json(&radii);
        }
    }
    arguments["feature"] = feature;
    Ok(arguments)
}

/// Calls a tool again, on the faces and edges that it was on.
fn repeat(
    scene: &mut Scene,
    name: &str,
    mut arguments: Value,
    chosen: Option<&[Vec<Signature>; 2]>,
    seat: Option<&Seat>,
    call: Caller,
) -> Result<()> {
    if let Some(chosen) = chosen {
        arguments = retargeted(scene, arguments, chosen)?;
    }
    let Some(seat) = seat else { return call(scene, name, arguments) };
    let id = |key: &str| arguments[key].as_str().map(String::from);
    let (input, output) = (id("bodyId").unwrap_or_default(), id("outputBodyId"));
    let (before, mut feature) = (scene.loaded(&input)?, unquoted(arguments["feature"].take()));
    seat::follow(seat, &before, &mut feature)?;
    arguments["feature"] = feature;
    call(scene, name, arguments)?;
    seat::confirm(seat, &before.shape, &scene.loaded(&output.unwrap_or(input))?.shape)
}

fn drop_body(scene: &mut Scene, id: &str) -> Result<()> {
    let at = scene.edit()?.position(id);
    scene.remove(|position| Some(position) == at).map(drop)
}

/// The bodies that came from elsewhere, and that nothing refers to. They stay as they are.
fn idle_bodies(recipe: &Recipe, now: &Listing) -> BTreeSet<String> {
    let edits =
        Vec::from_iter(recipe.deeds.iter().filter(|deed| matches!(deed, Deed::Tool { .. } | Deed::Addition { .. })));
    let mentions = format!("{}{}", recipe.source, to_json(&edits));
    let idle = |deed: &Deed| {
        let Deed::Put(version) = deed else { return None };
        let id = version.body.key();
        let is_idle = now.get(&id).is_some_and(|now| now.digest == version.digest)
            && !mentions.contains(to_json(&id).to_string().trim_matches('"'));
        is_idle.then_some(id)
    };
    recipe.deeds.iter().skip_while(|deed| **deed != Deed::Script).filter_map(idle).collect()
}

/// Does the recipe's deeds in turn. Gives what its scripts said, and the number of its edits.
fn redo(scene: &mut Scene, recipe: &Recipe, idle: &BTreeSet<String>, call: Caller) -> Result<(Outcome, usize)> {
    let (mut outcome, mut repeated) = (Outcome::default(), 0);
    for deed in &recipe.deeds {
        match deed {
            Deed::Script | Deed::Addition { .. } => {
                let (source, language, values) = match deed {
                    Deed::Addition { source, language, values } => (source, *language, values),
                    _ => (&recipe.source, recipe.language, &recipe.values),
                };
                let mut own = script::run(source, language, values.clone(), true, scene)
                    .map_err(|failure| failure.during("The script failed with these values"))?;
                install(scene, std::mem::take(&mut own.emitted), idle)?;
                outcome.absorb(own);
            }
            Deed::Put(version) if idle.contains(&version.body.key()) => {}
            Deed::Put(version) => drop_body(scene, &version.body.key()).and_then(|()| scene.restore(version))?,
            Deed::Drop { id } if idle.contains(id) => {}
            Deed::Drop { id } => drop_body(scene, id)?,
            Deed::Tool { name, arguments, chosen, seat } => {
                repeated += 1;
                let done = repeat(scene, name, arguments.clone(), chosen.as_ref(), seat.as_deref(), call);
                done.map_err(|failure| {
                    failure.during(format!(
                        "Edit {repeated} since the script ({name}) cannot be repeated with these values"
                    ))
                })?;
            }
        }
    }
    Ok((outcome, repeated))
}

pub fn replay(scene: &mut Scene, values: Choices, call: Caller) -> Result<Replay> {
    scene.manifest()?;
    catch_up(scene)?;
    let Some(mut recipe) = scene.state()?.recipe.take() else {
        fail!(
            "The last script that ran has no param() calls, or was followed by more than {MOST_DEEDS} edits. Run one with execute_script."
        );
    };
    for deed in &mut recipe.deeds {
        if let Deed::Addition { values: own, .. } = deed {
            own.extend(values.clone());
        }
    }
    recipe.values.extend(values.clone());
    let old = scene.listing()?;
    let idle = idle_bodies(&recipe, &old);
    let shapes: BTreeMap<String, _> = old
        .iter()
        .take(MOST_DESCRIBED)
        .filter(|entry| !idle.contains(entry.0))
        .filter_map(|(id, version)| Some((id.clone(), scene.load(&version.body).ok()?.shape)))
        .collect();
    let doomed: Vec<bool> = scene.edit()?.bodies.iter().map(|body| !idle.contains(&body.key())).collect();
    let features = |deed: &&Deed| matches!(deed, Deed::Tool { name, .. } if name == "apply_feature");
    scene.remove(|at| doomed[at])?;
    scene.state()?.features = scene.state()?.features.saturating_sub(recipe.deeds.iter().filter(features).count());
    let (outcome, repeated_edits) = redo(scene, &recipe, &idle, call)?;
    outcome.require_parameters(&values)?;
    let found = Comparison { old, new: scene.listing()? };
    recipe.outcome = found.new.iter().map(|(id, version)| (id.clone(), version.digest.clone())).collect();
    recipe.parameters = outcome.parameters.iter().map(crate::fields::to_json).collect();
    scene.state()?.recipe = Some(recipe);
    Ok(Replay { outcome, repeated_edits, comparison: found, old_shapes: shapes })
}
