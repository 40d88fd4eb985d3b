//! Moving and combining bodies.

use crate::edit::copies::move_body;
use crate::edit::motion::Motion;
use crate::failure::{Failure, Result, fail};
use crate::fields::name_of;
use crate::inspect::facts::{Facts, Made};
use crate::protocol::reply::Told;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Access, Body, Loaded, Parent, Scene};
use kernel_adapter::Boolean;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

pub fn tools() -> Vec<Tool> {
    let alters = Effect::Alters(Access::Write);
    vec![
        Tool::new(
            "transform_body",
            alters,
            transform_body,
            "Moves, then turns, then scales a body, or a copy of it. Indices are kept.",
        )
        .core()
        .repeated(),
        Tool::new(
            "boolean_op",
            alters,
            boolean_op,
            "Combines two bodies into a new one. subtract is a minus b; split cuts a by b and keeps all of a's pieces.",
        )
        .core()
        .repeated(),
    ]
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct Named {
    id: Option<String>,
    name: Option<String>,
}

/// The answer of a tool that says in prose what it made.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Constructed {
    message: String,
    body_id: String,
    file: String,
    bodies: Vec<Named>,
    #[serde(flatten)]
    made: Made,
}

pub fn constructed(scene: &mut Scene, message: String, body: Body, facts: &Facts) -> Result<Told<Constructed>> {
    let bodies =
        scene.manifest()?.bodies.iter().map(|body| Named { id: body.id.clone(), name: body.name.clone() }).collect();
    let text = format!("{message}\n{}", facts.sentence(&body.key()));
    Ok(Told(text, Constructed { message, body_id: body.key(), file: body.file, bodies, made: facts.made() }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Move {
    body_id: String,
    translate: Option<[f64; 3]>,
    /// Axis x, y, z, then the angle in radians.
    rotate_axis_angle: Option<[f64; 4]>,
    /// Radians about fixed X, then Y, then Z.
    rotate_euler_xyz: Option<[f64; 3]>,
    scale: Option<f64>,
    /// The centre of turning and scaling. Default: the world origin.
    pivot: Option<[f64; 3]>,
    /// Default: true, unless outputBodyId is given.
    in_place: Option<bool>,
    output_body_id: Option<String>,
}

impl Move {
    fn motion(&self) -> Motion {
        let center = self.pivot.unwrap_or_default();
        let euler = self
            .rotate_euler_xyz
            .into_iter()
            .flat_map(|[x, y, z]| [[1.0, 0.0, 0.0, x], [0.0, 1.0, 0.0, y], [0.0, 0.0, 1.0, z]]);
        let turns = self
            .rotate_axis_angle
            .into_iter()
            .chain(euler)
            .map(|[x, y, z, angle]| Motion::rotation(center, [x, y, z], angle));
        let (shift, scale) = (
            self.translate.map(|offset| Motion::Translate { offset }),
            self.scale.map(|factor| Motion::Scale { factor, center }),
        );
        Motion::chain(shift.into_iter().chain(turns).chain(scale))
    }
}

fn transform_body(scene: &mut Scene, given: Move) -> Result<Told<Constructed>> {
    let (id, copy) = (&given.body_id, given.output_body_id.as_deref().filter(|_| given.in_place != Some(true)));
    if copy.is_none() && given.in_place == Some(false) {
        fail!("With inPlace false, give an outputBodyId for the copy.");
    }
    let (body, facts) = move_body(scene, id, given.motion(), copy)?;
    let message = match copy {
        None => format!("Transformed \"{id}\" in place ({}).", body.file),
        Some(new) => format!("Transformed \"{id}\" → new body \"{new}\" → {}", body.file),
    };
    constructed(scene, message, body, &facts)
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Operation {
    Union,
    Subtract,
    Intersect,
    Split,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Combine {
    op: Operation,
    a_body_id: String,
    b_body_id: String,
    /// Default: <op>-<a>-<b>. An input's id replaces that input.
    output_body_id: Option<String>,
    #[serde(default)]
    remove_inputs: bool,
}

fn boolean_op(scene: &mut Scene, given: Combine) -> Result<Told<Constructed>> {
    let (op, ids) = (name_of(&given.op), [given.a_body_id, given.b_body_id]);
    let ((a, first), (b, second)) = (scene.operand(&ids[0])?, scene.operand(&ids[1])?);
    let new = given.output_body_id.unwrap_or_else(|| format!("{op}-{}-{}", ids[0], ids[1]));
    if !ids.contains(&new) {
        scene.require_free(&new)?;
    }
    let operation = [Boolean::Union, Boolean::Subtract, Boolean::Intersect, Boolean::Split][given.op as usize];
    let step = format!("Boolean {op} of \"{}\" (shape 1) and \"{}\" (shape 2) failed", ids[0], ids[1]);
    let makeup = scene.makeup(&a)?;
    let (shape, history) =
        makeup.boolean(&first, operation, &second).map_err(|error| Failure::from(error).during(step))?;
    let makeup = makeup.edited(&first, &shape, &history);
    let (facts, loaded) =
        (Facts::of(&shape).after_boolean(operation, &first), Loaded::new(shape.keeping_instances_of(&first)));
    let mut parents =
        vec![Parent::through(scene.revision(&a)?, &history, 0), Parent::through(scene.revision(&b)?, &history, 1)];
    parents.dedup_by_key(|parent| parent.revision);
    let gone: Vec<String> = ids.iter().filter(|id| given.remove_inputs || **id == new).cloned().collect();
    let manifest = scene.manifest()?;
    let positions: Vec<usize> = gone.iter().filter_map(|id| manifest.position(id)).collect();
    scene.remove(|at| positions.contains(&at))?;
    let body = scene.add(
        a.derived(&new, a.name.as_ref().map(|name| format!("{op} {name}"))),
        &format!("{op}-{new}"),
        true,
        loaded,
        parents,
    )?;
    if gone.contains(&ids[0]) {
        scene.keep_makeup(&body, makeup)?
    } else {
        scene.keep_makeup_of_copy(&body, makeup)?
    }
    scene.drop_provenance(&gone)?;
    let removed = if given.remove_inputs { "; inputs removed" } else { "" };
    constructed(
        scene,
        format!("Boolean {op}({}, {}) → \"{new}\" ({}){removed}.", ids[0], ids[1], body.file),
        body,
        &facts,
    )
}
