//! `create_primitive`.

use super::construction::{Constructed, constructed};
use crate::failure::{Failure, Result};
use crate::fields::{name_of, needed, nothing_left};
use crate::inspect::facts::Facts;
use crate::naming::roles::Roles;
use crate::protocol::reply::Told;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Access, Body, Loaded, Origin, Scene};
use kernel_adapter::{Shape, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub fn tools() -> Vec<Tool> {
    let description = "Adds a box, cylinder, cone, sphere or torus as a body, with no script.";
    let aliases = &[("id", "bodyId"), ("type", "kind"), ("at", "origin")];
    vec![Tool::new("create_primitive", Effect::Adds(Access::Create), create_primitive, description).aliases(aliases)]
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Solid {
    Box,
    Cylinder,
    Cone,
    Sphere,
    Torus,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Primitive {
    /// box: size, or width, height and depth along X, Y and Z. cylinder: radius, height. cone: bottomRadius, topRadius, height. sphere: radius. torus: majorRadius, minorRadius.
    kind: Solid,
    /// Default: the kind.
    body_id: Option<String>,
    size: Option<[f64; 3]>,
    width: Option<f64>,
    height: Option<f64>,
    depth: Option<f64>,
    radius: Option<f64>,
    bottom_radius: Option<f64>,
    top_radius: Option<f64>,
    major_radius: Option<f64>,
    minor_radius: Option<f64>,
    /// A box's lowest corner, without which it is centred; the middle of a base; or a centre.
    origin: Option<[f64; 3]>,
    /// The axis. Default +Z.
    direction: Option<[f64; 3]>,
}

fn create_primitive(scene: &mut Scene, mut given: Primitive) -> Result<Told<Constructed>> {
    let (kind, origin) = (&name_of(&given.kind), given.origin.take().map(Vec3::from));
    let (id, at) = (given.body_id.take().unwrap_or(kind.clone()), origin.unwrap_or([0.0; 3].into()));
    let axis = given.direction.take_if(|_| !matches!(given.kind, Solid::Box)).map_or(Vec3::unit_z(), Vec3::from);
    scene.require_free(&id)?;
    let (shape, roles) = match given.kind {
        Solid::Box => {
            let size = match given.size.take() {
                Some(size) => size.into(),
                None => Vec3::new(
                    needed(&mut given.width, "width", kind)?,
                    needed(&mut given.height, "height", kind)?,
                    needed(&mut given.depth, "depth", kind)?,
                ),
            };
            (Shape::cuboid(origin.unwrap_or(size / -2.0), size), Roles::Box)
        }
        Solid::Cylinder => (
            Shape::cylinder(
                at,
                axis,
                needed(&mut given.radius, "radius", kind)?,
                needed(&mut given.height, "height", kind)?,
            ),
            Roles::Round(axis),
        ),
        Solid::Cone => {
            let radii =
                (needed(&mut given.bottom_radius, "bottomRadius", kind)?, given.top_radius.take().unwrap_or(0.0));
            (Shape::cone(at, axis, radii.0, radii.1, needed(&mut given.height, "height", kind)?), Roles::Round(axis))
        }
        Solid::Sphere => (Shape::sphere(at, needed(&mut given.radius, "radius", kind)?), Roles::Round(axis)),
        Solid::Torus => (
            Shape::torus(
                at,
                axis,
                needed(&mut given.major_radius, "majorRadius", kind)?,
                needed(&mut given.minor_radius, "minorRadius", kind)?,
            ),
            Roles::Round(axis),
        ),
    };
    nothing_left(&given, kind)?;
    let shape = shape.map_err(|error| Failure::from(error).during(format!("Cannot make the {kind}")))?;
    let shape = Origin::named(&id, 0).solid(&shape, roles);
    let (facts, body) = (Facts::of(&shape), scene.add(Body::new(&id), &id, false, Loaded::new(shape), Vec::new())?);
    constructed(scene, format!("Added the {kind} \"{id}\" ({}).", body.file), body, &facts)
}
