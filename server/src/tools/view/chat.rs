//! The calls of the viewer in a chat. A model does not see them.

use crate::annotate::dimension::pin;
use crate::annotate::measure::linear;
use crate::failure::{Failure, Result, fail};
use crate::figures::{FEW_DIGITS, Xyz, rounded};
use crate::naming::terms::entity_name;
use crate::protocol::arguments::Nothing;
use crate::protocol::reply::Told;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Access, Scene};
use crate::selection::target::Target;
use crate::viewer::host::{self, Chosen};
use crate::viewer::packed::{self, Packed};
use crate::viewer::{Choice, describe};
use kernel_adapter::numeric::angle_between;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;

/// The most that is selected at once.
const MOST_CHOSEN: usize = 200;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new("viewer_scene", Effect::Reads, viewer_scene, "For the viewer: the bodies and the parameters."),
        Tool::new(
            "viewer_meshes",
            Effect::Reads,
            viewer_meshes,
            "For the viewer: the triangles and edges of some bodies.",
        ),
        Tool::new(
            "viewer_explosion",
            Effect::Reads,
            viewer_explosion,
            "For the viewer: how far each face moves when the parts are pulled apart.",
        ),
        Tool::new(
            "viewer_select",
            Effect::Adds(Access::Write),
            viewer_select,
            "For the viewer: notes and measures what a person has clicked.",
        ),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Listed {
    id: String,
    title: String,
    color: [f64; 4],
    /// Changes with its shape.
    digest: String,
}

#[derive(Serialize, JsonSchema)]
struct Listing {
    bodies: Vec<Listed>,
    parameters: Vec<Value>,
}

fn viewer_scene(scene: &mut Scene, _: Nothing) -> Result<Told<Listing>> {
    let mut bodies = Vec::new();
    for body in scene.existing()?.cloned().unwrap_or_default().bodies {
        let (id, digest) = (body.key(), scene.digest(&body)?);
        bodies.push(Listed { title: body.name.clone().unwrap_or(id.clone()), id, color: body.shown_color(), digest });
    }
    let parameters = scene.state()?.recipe.as_ref().map_or(Vec::new(), |recipe| recipe.parameters.clone());
    Ok(Told(format!("{} bodies.", bodies.len()), Listing { bodies, parameters }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Wanted {
    body_ids: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Meshes {
    meshes: Vec<Packed>,
}

fn viewer_meshes(scene: &mut Scene, given: Wanted) -> Result<Told<Meshes>> {
    let most = packed::MOST_TRIANGLES / scene.manifest()?.bodies.len().clamp(1, 50);
    let meshes =
        given.body_ids.iter().map(|id| Packed::of(&scene.loaded(id)?.shape, most)).collect::<Result<Vec<_>>>()?;
    Ok(Told(format!("{} meshes.", meshes.len()), Meshes { meshes }))
}

#[derive(Serialize, JsonSchema)]
struct Explosion {
    /// For each body: for each face, and then for its other triangles.
    shifts: Vec<String>,
}

fn viewer_explosion(scene: &mut Scene, given: Wanted) -> Result<Told<Explosion>> {
    let shapes = given.body_ids.iter().map(|id| Ok(scene.loaded(id)?.shape)).collect::<Result<Vec<_>>>()?;
    let moved = render::exploded(&shapes, 1.0)
        .map_err(|error| Failure::new(format!("Cannot pull the parts apart: {error}.")))?;
    Ok(Told(
        "Done.".into(),
        Explosion { shifts: shapes.iter().zip(&moved).map(|(from, to)| packed::shifts(from, to)).collect() },
    ))
}

#[derive(Deserialize, JsonSchema)]
struct Select {
    #[schemars(length(max = MOST_CHOSEN))]
    selections: Vec<Chosen>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Described {
    selection_id: String,
    description: String,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct Selected {
    selections: Vec<Described>,
    /// Between the last two, in words.
    measurement: Option<String>,
    points: Vec<Xyz>,
}

fn viewer_select(scene: &mut Scene, given: Select) -> Result<Selected> {
    let (mut selections, mut anchors, mut noted) = (Vec::new(), Vec::new(), Vec::new());
    for chosen in given.selections {
        let (target, place) = (Target::by_id(scene, &chosen.body_id)?, chosen.kind.place(chosen.index));
        let (body, choice) = (scene.body(&chosen.body_id)?, Choice { body: chosen.body_id.clone(), place });
        let digest = scene.digest(&body)?;
        if chosen.digest.as_ref().is_some_and(|seen| *seen != digest) {
            fail!("\"{}\" has changed since it was shown.", chosen.body_id);
        } else if let Some((entity, index)) = place.filter(|&(entity, index)| index >= target.shape.count(entity)) {
            fail!("There is no {} {index}: the body has {}.", entity_name(entity), target.shape.count(entity));
        }
        selections.push(Described {
            selection_id: target.register(scene, place)?.0.to_string(),
            description: describe(&choice, &target.shape),
        });
        anchors.extend(place.map(|_| pin(&target, place).anchor));
        noted.push(Chosen { digest: Some(digest), ..chosen });
    }
    host::note_chat(scene, noted)?;
    let [.., from, to] = &anchors[..] else {
        return Ok(Selected { selections, measurement: None, points: Vec::new() });
    };
    let planes = [from, to].map(|anchor| anchor.normal.filter(|_| anchor.surface_type.as_deref() == Some("plane")));
    let angle = planes[0].zip(planes[1]).map(|(a, b)| 180.0 - angle_between(a.vector(), b.vector()).to_degrees());
    let (measurement, points) =
        match (angle.filter(|angle| (1e-6..180.0 - 1e-6).contains(angle)), linear([from, to], true)) {
            (Some(angle), _) => (format!("Angle {}°", rounded(angle, FEW_DIGITS)), Vec::new()),
            (None, found) => {
                let between = found.between.map_or(String::new(), |words| format!(", {words}"));
                (
                    format!("Distance {} mm{between}", rounded(found.value, FEW_DIGITS)),
                    found.points.into_iter().map(Xyz::from).collect(),
                )
            }
        };
    Ok(Selected { selections, measurement: Some(measurement), points })
}
