//! Joints as the scene stores them: by the names of what they hold, and as that now stands.

use kernel_adapter::Transform;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum JointKind {
    Revolute,
    Slider,
    Cylindrical,
    Fixed,
}

#[skip_serializing_none]
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Joint {
    pub id: String,
    pub kind: JointKind,
    /// The bodies and subassemblies that carry it, or none for the ground; and those that it moves.
    pub sides: [Vec<String>; 2],
    /// A point of it, and its direction.
    pub axis: [[f64; 3]; 2],
    /// Its angle and its slide, each with its limits.
    pub values: [f64; 2],
    pub limits: [Option<[f64; 2]>; 2],
    /// Another joint, and the ratio.
    pub follows: Option<(String, f64)>,
    /// How far a cylindrical one slides in a turn.
    pub lead: Option<f64>,
}

impl Joint {
    pub fn move_axis(&mut self, by: &Transform) {
        self.axis = [by.point(self.axis[0].into()), by.direction(self.axis[1].into())].map(Into::into);
    }
}

/// Takes out the names that are gone. A joint goes with all of one side, and no other follows it any more.
pub fn forget(joints: &mut Vec<Joint>, is_gone: impl Fn(&str) -> bool) {
    joints.retain(|joint| !joint.sides.iter().any(|side| !side.is_empty() && side.iter().all(|name| is_gone(name))));
    let ids = Vec::from_iter(joints.iter().map(|joint| joint.id.clone()));
    for joint in joints {
        joint.sides.iter_mut().for_each(|side| side.retain(|name| !is_gone(name)));
        joint.follows.take_if(|leader| {
            !ids.iter().any(|id| [&leader.0[..], leader.0.trim_end_matches(".slide")].contains(&&id[..]))
        });
    }
}
