//! Puts what a script made into the scene.

use super::record;
use crate::assembly::linkage::Linkage;
use crate::assembly::occurrences::Assembly;
use crate::assembly::tree::Parents;
use crate::failure::{Result, excerpt};
use crate::fields::to_json;
use crate::graph::census::Census;
use crate::graph::form::Graph;
use crate::scene::{Body, Choices, Deed, Joint, Language, Loaded, Recipe, Scene, pretty};
use crate::script::{Emitted, Outcome};
use kernel_adapter::Shape;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;
use std::collections::{BTreeMap, BTreeSet};

/// An entry of the manifest's `graphs`.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct GraphEntry {
    id: String,
    file: String,
    source_body_id: Option<String>,
    stats: BTreeMap<&'static str, usize>,
}

/// Puts a script's bodies into the scene. It does not replace those that are `spared`, unless it has their ids.
pub fn install(scene: &mut Scene, emitted: Emitted, spared: &BTreeSet<String>) -> Result<Vec<(Body, Shape)>> {
    let doomed: Vec<bool> = scene
        .edit()?
        .bodies
        .iter()
        .map(|body| (emitted.replace && !spared.contains(&body.key())) || emitted.ids.contains(&body.key()))
        .collect();
    let gone: Vec<String> = scene.remove(|at| doomed[at])?.iter().map(Body::key).collect();
    scene.drop_provenance(&gone)?;
    let (mut made, mut number, taken) = (Vec::new(), 0, scene.edit()?.files());
    for (body, shape) in emitted.bodies {
        while !emitted.replace && taken.contains(&format!("body-{number}.brep")) {
            number += 1;
        }
        let body = scene.add(body, &format!("body-{number}"), false, Loaded::new(shape.clone()), Vec::new())?;
        made.push((body, shape));
        number += 1;
    }
    install_graphs(scene, emitted.graphs, emitted.replace)?;
    let manifest = scene.edit()?;
    if emitted.replace {
        manifest.description = None;
        manifest.other.remove("metadata");
    }
    manifest.description = emitted.description.or(manifest.description.take());
    manifest.other.extend(emitted.metadata.map(|metadata| ("metadata".into(), metadata)));
    let bodies = manifest.bodies.clone();
    Parents::check(&bodies)?;
    install_joints(scene, emitted.joints, emitted.replace)?;
    let mut exact = if emitted.export_step { Assembly::of(scene, bodies)?.components(scene)? } else { Vec::new() };
    exact.retain(|component| component.shape.triangle_count() == 0);
    let step = (!exact.is_empty()).then(|| brep_io::write_step(&exact)).transpose()?;
    scene.keep_step(step)?;
    let digests = made.iter().map(|(body, _)| Ok((body.key(), scene.digest(body)?))).collect::<Result<Vec<_>>>()?;
    let scripted = &mut scene.state()?.scripted;
    gone.iter().for_each(|id| _ = scripted.remove(id));
    scripted.extend(digests);
    Ok(made)
}

/// Adds a script's joints, in place of those with their ids, or with `replace` of all.
fn install_joints(scene: &mut Scene, new: Vec<Joint>, replace: bool) -> Result<()> {
    let joints = &mut scene.state()?.joints;
    joints.retain(|old| !replace && new.iter().all(|joint| joint.id != old.id));
    joints.extend(new);
    if joints.is_empty() { Ok(()) } else { Linkage::of(scene).map(drop) }
}

/// Writes a script's graphs. With `replace`, those of earlier scripts go.
fn install_graphs(scene: &mut Scene, graphs: Vec<(String, Option<String>, Shape)>, replace: bool) -> Result<()> {
    let mut listed = scene.edit()?.other.remove("graphs").and_then(|old| old.as_array().cloned()).unwrap_or_default();
    let numbered = |file: &&str| {
        file.strip_prefix("graph-").and_then(|rest| rest.strip_suffix(".json")?.parse::<u32>().ok()).is_some()
    };
    for old in listed.extract_if(.., |_| replace) {
        old["file"].as_str().filter(numbered).into_iter().for_each(|file| scene.write(file, None));
    }
    let mut files = (0..).map(|number| format!("graph-{number}.json"));
    for (id, body, shape) in graphs {
        let file = files.find(|file| scene.bytes(file).is_ok_and(|bytes| bytes.is_none())).unwrap_or_default();
        let graph = Graph::of(&shape, None);
        let Census { faces, edges, vertices, shells, solids, .. } = graph.stats.topology;
        let stats =
            [("faces", faces), ("edges", edges), ("vertices", vertices), ("shells", shells), ("solids", solids)].into();
        scene.write(&file, Some(pretty(&graph).into_bytes()));
        listed.push(to_json(&GraphEntry { id, file, source_body_id: body, stats }));
    }
    scene.edit()?.other.extend((!listed.is_empty()).then(|| ("graphs".into(), listed.into())));
    Ok(())
}

/// Names the bodies that a script is about to replace, and that no script made as they are.
fn displaced(scene: &mut Scene, emitted: &Emitted) -> Result<Option<String>> {
    let (now, scripted) = (scene.listing()?, &scene.state()?.scripted);
    let goes = |id: &String| emitted.replace || emitted.ids.contains(id);
    let lost = now.iter().filter(|(id, version)| goes(id) && scripted.get(*id) != Some(&version.digest));
    let lost = Vec::from_iter(lost.map(|(id, _)| format!("\"{id}\"")));
    Ok((!lost.is_empty()).then(|| {
        let ids = excerpt(&lost.join(", "));
        format!("This replaced bodies that were imported, or made or edited by tools: {ids}. undo brings them back.")
    }))
}

/// Makes the change that a script stands for, and notes it for `set_parameters`.
pub fn adopt(scene: &mut Scene, source: String, values: Choices, outcome: &mut Outcome) -> Result<Vec<(Body, Shape)>> {
    outcome.warnings.extend(displaced(scene, &outcome.emitted)?);
    scene.keep_script(&source);
    let (state, replace) = (scene.state()?, outcome.emitted.replace);
    let deed = if state.recipe.is_some() && !replace {
        Deed::Addition { source, language: Language::Python, values }
    } else {
        let recipe = Recipe {
            source,
            language: Language::Python,
            values,
            parameters: Vec::new(),
            deeds: Vec::new(),
            outcome: BTreeMap::new(),
        };
        state.recipe = (!outcome.parameters.is_empty()).then_some(recipe);
        Deed::Script
    };
    if let (Some(recipe), declared) = (&mut state.recipe, &outcome.parameters) {
        recipe.parameters.retain(|old| declared.iter().all(|new| old["name"] != new.name));
        recipe.parameters.extend(declared.iter().map(crate::fields::to_json));
    }
    state.features = if replace { 0 } else { state.features };
    if !replace || outcome.reads_bodies {
        record::catch_up(scene)?;
    }
    let made = install(scene, std::mem::take(&mut outcome.emitted), &BTreeSet::new())?;
    record::note(scene, deed).map(|()| made)
}
