//! `apply_feature` and `heal_shape`: edits of one body, with history.

use crate::edit::apply;
use crate::edit::apply::{Edit, copy_id};
use crate::edit::feature::Feature;
use crate::failure::{Failure, Result};
use crate::graph::adjacency::EdgeClass;
use crate::inspect::facts::{Facts, Made};
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Access, Note, Origin, Scene};
use kernel_adapter::Shape;
use kernel_adapter::numeric::tolerance::USUAL_GAP;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

pub fn tools() -> Vec<Tool> {
    let apply = "Edits a body: holes, fillets, chamfers, shells, drafts, threads, ribs, lettering, moving or deleting faces, adding or cutting a polygon. In place unless outputBodyId is given.";
    let heal = "Repairs a body: sews faces into solids, closes gaps, turns faces outward, merges split faces and drops slivers. In place unless outputBodyId is given.";
    vec![
        Tool::new("apply_feature", Effect::Alters(Access::Write), apply_feature, apply)
            .core()
            .aliases(&[("spec", "feature")])
            .repeated(),
        Tool::new("heal_shape", Effect::Alters(Access::Write), heal_shape, heal).repeated(),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Apply {
    body_id: String,
    feature: Feature,
    output_body_id: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct ThreadNote {
    id: String,
    kind: String,
    length: Option<f64>,
    faces: Vec<usize>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Applied {
    body_id: String,
    output_body_id: Option<String>,
    in_place: bool,
    output_path: String,
    fulfilled: Vec<String>,
    /// Always empty: a feature that cannot be made is an error.
    skipped: Vec<String>,
    annotations: Vec<ThreadNote>,
    face_count: usize,
    edge_count: usize,
    #[serde(flatten)]
    made: Made,
}

fn apply_feature(scene: &mut Scene, Apply { body_id, feature, output_body_id }: Apply) -> Result<Applied> {
    let ((body, shape), label) = (scene.operand(&body_id)?, feature.id.clone());
    let copy = copy_id(scene, &body_id, &output_body_id)?;
    let edit = apply::apply(scene, &body, &shape, feature)?;
    let thread = |(note, faces): &(Note, Vec<usize>)| {
        let Note::Thread { spec, length, inside, .. } = note else { return None };
        let kind = format!("thread {spec} {}", if *inside { "inside" } else { "outside" });
        Some(ThreadNote { id: label.clone().unwrap_or("thread".into()), kind, length: *length, faces: faces.clone() })
    };
    Ok(Applied {
        in_place: copy.is_none(),
        annotations: edit.notes.iter().filter_map(thread).collect(),
        face_count: edit.shape.faces().len(),
        edge_count: edit.shape.edges().len(),
        made: edit.facts(&shape).made(),
        output_path: edit.store(scene, body, copy, "applied")?,
        fulfilled: Vec::from_iter(label),
        skipped: Vec::new(),
        body_id,
        output_body_id,
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Heal {
    body_id: String,
    output_body_id: Option<String>,
    /// The widest gap to close and sliver to drop, in mm. Default 0.001.
    tolerance: Option<f64>,
}

#[derive(PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Health {
    face_count: usize,
    edge_count: usize,
    is_valid: bool,
    valid: bool,
    free_edges: usize,
}

impl Health {
    fn of(shape: &Shape) -> Self {
        let (edge_count, valid) = (shape.edges().len(), shape.findings().is_empty());
        let free_edges = (0..edge_count).filter(|&edge| EdgeClass::Boundary.has(shape, edge)).count();
        Self { face_count: shape.faces().len(), edge_count, is_valid: valid, valid, free_edges }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Healed {
    output_path: String,
    before: Health,
    after: Health,
    topology_preserved: bool,
    #[serde(flatten)]
    made: Made,
}

fn heal_shape(scene: &mut Scene, Heal { body_id: id, output_body_id, tolerance }: Heal) -> Result<Healed> {
    let (body, copy) = (scene.body(&id)?, copy_id(scene, &id, &output_body_id)?);
    let (shape, mut repairs) = (scene.load(&body)?.shape, Vec::new());
    let healed = shape.heal_noting(tolerance.unwrap_or(USUAL_GAP), &mut repairs);
    let healed = healed.map_err(|error| Failure::from(error).during(format!("Cannot heal \"{id}\"")))?;
    let (before, after, mut facts) = (Health::of(&shape), Health::of(&healed.0), Facts::of(&healed.0).since(&shape));
    let is_idle = before == after && shape.solid_count() == healed.0.solid_count();
    facts.warnings.extend(is_idle.then(|| "Nothing needed repair.".to_string()).into_iter().chain(repairs));
    let output_path = Edit::of(&body, &shape, &Origin::named(&id, 0), healed).store(scene, body, copy, "heal")?;
    let topology_preserved = (before.face_count, before.edge_count) == (after.face_count, after.edge_count);
    Ok(Healed { output_path, before, after, topology_preserved, made: facts.made() })
}
