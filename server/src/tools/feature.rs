//! `apply_feature`: each kind makes a tool solid, and one boolean applies it.

use super::arguments::{name_of, needed, nothing_left};
use super::facts::Facts;
use super::{Effect, Reply, Tool};
use crate::failure::{Failure, Result, fail};
use crate::scene::{Access, Body, Loaded, Origin, Scene};
use kernel_adapter::math::{InnerSpace, unit};
use kernel_adapter::{Boolean, Shape, Vec3, Wire};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

pub fn tools() -> Vec<Tool> {
    let description = "Drills a hole in a body, adds or cuts an extruded or revolved polygon, or combines it with another body. In place unless outputBodyId is given.";
    vec![
        Tool::new("apply_feature", Effect::Alters(Access::Write), apply_feature, description)
            .core()
            .aliases(&[("spec", "feature")]),
    ]
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Hole,
    Extrude,
    Revolve,
    Boolean,
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Operation {
    Union,
    Subtract,
    Intersect,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Feature {
    /// hole: axis_point, axis_direction, diameter, depth. extrude: profile_points_2d, plane_origin, plane_normal, length, op. revolve: profile_points_2d, axis_origin, axis_direction, angle_deg, op. boolean: op, left, right.
    kind: Kind,
    id: Option<String>,
    /// Where the hole starts.
    axis_point: Option<[f64; 3]>,
    /// For a hole, into the material.
    axis_direction: Option<[f64; 3]>,
    diameter: Option<f64>,
    /// Default: through everything.
    depth: Option<f64>,
    /// extrude: [u, v] with u = Z × normal (X if the normal is +Z), v = normal × u. revolve: [x, z] in the XZ plane.
    #[schemars(length(min = 3))]
    profile_points_2d: Option<Vec<[f64; 2]>>,
    plane_origin: Option<[f64; 3]>,
    plane_normal: Option<[f64; 3]>,
    length: Option<f64>,
    axis_origin: Option<[f64; 3]>,
    /// Default 360.
    angle_deg: Option<f64>,
    /// Default for extrude and revolve: union.
    op: Option<Operation>,
    /// A body id, or "@input" (default) for this body.
    left: Option<String>,
    /// A body id, or "@input".
    right: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Apply {
    body_id: String,
    feature: Feature,
    output_body_id: Option<String>,
}

/// An input of the boolean, and the body that it is, if any.
type Input = (Shape, Option<Body>);

impl Feature {
    fn profile(&mut self, kind: &str, origin: Vec3, u: Vec3, v: Vec3) -> Result<Wire> {
        let points = needed(&mut self.profile_points_2d, "profile_points_2d", kind)?;
        Ok(Wire::polygon(&points.iter().map(|[a, b]| origin + u * *a + v * *b).collect::<Vec<_>>(), true)?)
    }

    /// The boolean that it stands for. The fields that its kind uses are taken out.
    fn plan(&mut self, scene: &mut Scene, own: Input, kind: &str) -> Result<(Operation, [Input; 2])> {
        let vector = |value: &mut Option<[f64; 3]>, field: &str| needed(value, field, kind).map(Vec3::from);
        let tool = match self.kind {
            Kind::Hole => {
                let (at, along) =
                    (vector(&mut self.axis_point, "axis_point")?, vector(&mut self.axis_direction, "axis_direction")?);
                let diameter = needed(&mut self.diameter, "diameter", kind)?;
                if diameter <= 0.0 {
                    fail!("the diameter must be above 0, not {diameter}");
                }
                let tool = own.0.drill(at, along, diameter / 2.0, self.depth.take())?;
                return Ok((Operation::Subtract, [own, (tool, None)]));
            }
            Kind::Extrude => {
                let (origin, normal) = (
                    vector(&mut self.plane_origin, "plane_origin")?,
                    unit(vector(&mut self.plane_normal, "plane_normal")?),
                );
                if normal.magnitude() == 0.0 {
                    fail!("plane_normal must not be the zero vector");
                }
                let u = unit(
                    if normal.truncate().magnitude() < 1e-9 { Vec3::unit_y() } else { Vec3::unit_z() }.cross(normal),
                );
                Shape::extrude(
                    &self.profile(kind, origin, u, normal.cross(u))?,
                    &[],
                    normal,
                    needed(&mut self.length, "length", kind)?,
                )?
            }
            Kind::Revolve => {
                let (origin, axis) = (
                    vector(&mut self.axis_origin, "axis_origin")?,
                    vector(&mut self.axis_direction, "axis_direction")?,
                );
                let profile = self.profile(kind, Vec3::from([0.0; 3]), Vec3::unit_x(), Vec3::unit_z())?;
                Shape::revolve(&profile, origin, axis, self.angle_deg.take().unwrap_or(360.0).to_radians())?
            }
            Kind::Boolean => {
                let mut input = |id: Option<String>| match id.filter(|id| id != "@input") {
                    Some(id) => scene.operand(&id).map(|(body, shape)| (shape, Some(body))),
                    None => Ok(own.clone()),
                };
                let inputs = [input(self.left.take())?, input(Some(needed(&mut self.right, "right", kind)?))?];
                return Ok((needed(&mut self.op, "op", kind)?, inputs));
            }
        };
        Ok((self.op.take().unwrap_or(Operation::Union), [own, (tool, None)]))
    }
}

fn apply_feature(scene: &mut Scene, Apply { body_id: id, mut feature, output_body_id }: Apply) -> Result<Reply> {
    let ((body, shape), kind, label) = (scene.operand(&id)?, name_of(&feature.kind), feature.id.take());
    let copy = output_body_id.clone().filter(|new| *new != id);
    copy.iter().try_for_each(|new| scene.require_free(new))?;
    let failed = |failure: Failure| failure.during(format!("The {kind} feature failed on \"{id}\""));
    let (operation, inputs) = feature.plan(scene, (shape, Some(body.clone())), &kind).map_err(failed)?;
    nothing_left(&feature, &kind)?;
    let operation = [Boolean::Union, Boolean::Subtract, Boolean::Intersect][operation as usize];
    let (result, history) =
        inputs[0].0.boolean(operation, std::slice::from_ref(&inputs[1].0)).map_err(|error| failed(error.into()))?;
    let mut origins: Vec<Origin> = Vec::new();
    for (input, source) in inputs.iter().enumerate().filter_map(|(i, input)| Some((i, input.1.as_ref()?))) {
        origins.push(Origin {
            copy: copy.is_some() || *source != body,
            ..Origin::through(scene.revision(source)?, &history, input)
        });
    }
    origins.dedup_by_key(|origin| origin.revision);
    let loaded = Loaded::valid(result.clone());
    let facts = Facts::of(&loaded).after_boolean(operation, &inputs[0].0);
    let made = match &copy {
        Some(new) => {
            scene.add(body.derived(new, body.name.clone()), &format!("applied-{new}"), true, loaded, origins)?
        }
        None => scene.replace(body, loaded, origins)?,
    };
    Ok(Reply::json(facts.added_to(json!({
        "bodyId": id, "outputBodyId": output_body_id, "inPlace": copy.is_none(), "outputPath": scene.settings.scene.join(made.file).to_string_lossy(),
        "fulfilled": Vec::from_iter(label), "skipped": [], "annotations": [], "faceCount": result.faces().len(), "edgeCount": result.edges().len(),
    }))))
}
