//! Posing joints, and sweeping one through a range.

use crate::assembly::linkage::Linkage;
use crate::assembly::occurrences::Assembly;
use crate::edit::copies::put_moved;
use crate::edit::motion::Motion;
use crate::failure::{Failure, Result, fail};
use crate::figures::{Xyz, to_decimals};
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Access, JointKind, Scene};
use kernel_adapter::{Encounter, Transform};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::BTreeMap;

/// A list of bodies or of pairs is cut after this many.
const MOST_LISTED: usize = 200;
/// The decimal places of what a joint reads. The rest is what the solver leaves.
const DECIMALS: i32 = 9;

pub fn tools() -> Vec<Tool> {
    let set = "Poses the joints that ctx.joint made. Loops and ratios follow, and no part is rebuilt. With no values it lists them.";
    let check = "Sweeps a joint through a range, and gives the first collision or else the least clearance. The scene stays as it is.";
    vec![
        Tool::new("set_joints", Effect::Alters(Access::Write), set_joints, set)
            .repeated()
            .aliases(&[("joints", "values")]),
        Tool::new("check_motion", Effect::Reads, check_motion, check).aliases(&[("jointId", "joint")]),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Set {
    /// Radians or mm, by joint id. A cylindrical joint's slide is <id>.slide.
    #[serde(default)]
    values: BTreeMap<String, f64>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct Listed {
    id: String,
    kind: JointKind,
    value: f64,
    limits: Option<[f64; 2]>,
    origin: Xyz,
    direction: Xyz,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Posed {
    joints: Vec<Listed>,
    moved: Vec<String>,
    moved_count: usize,
}

fn set_joints(scene: &mut Scene, Set { values }: Set) -> Result<Posed> {
    let (linkage, mut moved) = (Linkage::of(scene)?, Vec::new());
    let targets = values.iter().map(|(name, value)| Ok((linkage.find(name)?, *value))).collect::<Result<Vec<_>>>()?;
    let values =
        linkage.mechanism.drive(&targets).map_err(|error| Failure::from(error).during("Cannot pose the joints"))?;
    let (joints, poses) = linkage.posed(&values);
    for body in scene.bodies(None)? {
        let by = &poses[linkage.link(&body.key())];
        if !by.is_like(&Transform::identity()) {
            let shape = scene.load(&body)?.shape.transformed(by)?;
            moved.push(put_moved(scene, body, shape, &Motion::rigid(by), by)?.key());
        }
    }
    let listed = |(at, reading): (usize, &crate::assembly::linkage::Reading)| {
        let (joint, value) = (&joints[reading.joint], to_decimals(values[at], DECIMALS));
        let [origin, direction] = joint.axis.map(|vector| kernel_adapter::Vec3::from(vector).into());
        Listed { id: reading.name.clone(), kind: joint.kind, value, limits: linkage.limits(at), origin, direction }
    };
    let (listed, moved_count) = (linkage.readings.iter().enumerate().map(listed).collect(), moved.len());
    if values != linkage.mechanism.values() {
        (scene.state()?.joints, scene.undoable) = (joints, true);
    }
    moved.truncate(MOST_LISTED);
    Ok(Posed { joints: listed, moved, moved_count })
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Check {
    /// Default: the first.
    joint: Option<String>,
    /// Default: its limits, or one turn from where it is.
    from: Option<f64>,
    to: Option<f64>,
    /// Default: all.
    body_ids: Option<Vec<String>>,
}

#[derive(Serialize, JsonSchema)]
struct Moment {
    bodies: [String; 2],
    distance: f64,
    place: Xyz,
    /// What the swept joint reads.
    value: f64,
    /// What they all do.
    pose: BTreeMap<String, f64>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Checked {
    joint: String,
    from: f64,
    to: f64,
    collides: bool,
    first_collision: Option<Moment>,
    /// Among the pairs that are not in contact all the way.
    least_clearance: Option<Moment>,
    /// Pairs that rest, slide or screw on each other.
    in_contact: Vec<[String; 2]>,
}

fn check_motion(scene: &mut Scene, given: Check) -> Result<Checked> {
    let linkage = Linkage::of(scene)?;
    let first = linkage.readings.first().map(|reading| reading.name.clone());
    let Some(joint) = given.joint.or(first) else {
        fail!("The scene has no joints. A script makes them with ctx.joint.")
    };
    let at = linkage.find(&joint)?;
    let (now, limits) = (linkage.mechanism.values()[at], linkage.limits(at));
    let from = given.from.or(limits.map(|limits| limits[0])).unwrap_or(now);
    let turn = (!linkage.readings[at].slides).then_some(from + std::f64::consts::TAU);
    let Some(to) = given.to.or(limits.map(|limits| limits[1])).or(turn) else {
        fail!("\"{joint}\" has no limits: give \"to\".")
    };
    let bodies = scene.bodies(given.body_ids)?;
    let assembly = Assembly::of(scene, bodies)?;
    let links = assembly.occurrences.iter().map(|each| linkage.link(&assembly.bodies[each.body].key()));
    let members = Vec::from_iter(assembly.members(scene)?.into_iter().zip(links));
    let found = linkage.mechanism.sweep(at, [from, to], &members);
    let found =
        found.map_err(|error| Failure::from(error).during(format!("Cannot sweep \"{joint}\" from {from} to {to}")))?;
    let labels = |pair: [usize; 2]| pair.map(|member| assembly.occurrences[member].label.clone());
    let moment = |Encounter { members, values, gap, place }: Encounter| {
        let values = Vec::from_iter(values.into_iter().map(|value| to_decimals(value, DECIMALS)));
        let pose = linkage.readings.iter().map(|reading| reading.name.clone()).zip(values.iter().copied()).collect();
        Moment { bodies: labels(members), distance: gap, place: place.into(), value: values[at], pose }
    };
    Ok(Checked {
        collides: found.collision.is_some(),
        least_clearance: found.collision.clone().or(found.nearest).map(moment),
        first_collision: found.collision.map(moment),
        in_contact: found.contacts.into_iter().take(MOST_LISTED).map(labels).collect(),
        joint,
        from,
        to,
    })
}
