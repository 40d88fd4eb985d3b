//! Transforms as `find_correspondences` takes them and `provenance.json` stores them.

use super::arguments::{name_of, needed, nothing_left, parse};
use crate::failure::Result;
use kernel_adapter::{Transform, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Kind {
    Translate,
    Mirror,
    Rotate,
    Scale,
    Compound,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Motion {
    /// translate: offset. mirror: planeNormal, planeOrigin. rotate: axisOrigin, axisDirection, angleDeg. scale: factor, center. compound: steps.
    kind: Kind,
    offset: Option<[f64; 3]>,
    plane_normal: Option<[f64; 3]>,
    plane_origin: Option<[f64; 3]>,
    axis_origin: Option<[f64; 3]>,
    axis_direction: Option<[f64; 3]>,
    angle_deg: Option<f64>,
    factor: Option<f64>,
    center: Option<[f64; 3]>,
    /// Transforms, applied first to last.
    steps: Option<Vec<Map<String, Value>>>,
}

impl Motion {
    pub fn transform(mut self) -> Result<Transform> {
        let kind = &name_of(&self.kind);
        let or_origin = |point: &mut Option<[f64; 3]>| Vec3::from(point.take().unwrap_or_default());
        let transform = match self.kind {
            Kind::Translate => Transform::translation(needed(&mut self.offset, "offset", kind)?.into())?,
            Kind::Mirror => Transform::mirror(
                or_origin(&mut self.plane_origin),
                needed(&mut self.plane_normal, "planeNormal", kind)?.into(),
            )?,
            Kind::Rotate => {
                let (axis, angle) = (
                    needed(&mut self.axis_direction, "axisDirection", kind)?,
                    needed(&mut self.angle_deg, "angleDeg", kind)?,
                );
                Transform::rotation(or_origin(&mut self.axis_origin), axis.into(), angle.to_radians())?
            }
            Kind::Scale => Transform::scaling(or_origin(&mut self.center), needed(&mut self.factor, "factor", kind)?)?,
            Kind::Compound => {
                let mut steps = needed(&mut self.steps, "steps", kind)?.into_iter().map(|step| transform(step.into()));
                steps.try_fold(Transform::identity(), |sum, step| step.map(|step| sum.then(&step)))?
            }
        };
        nothing_left(&self, kind).map(|()| transform)
    }
}

pub fn transform(motion: Value) -> Result<Transform> {
    parse::<Motion>(motion, "transform")?.transform()
}

pub fn rotation(origin: [f64; 3], axis: [f64; 3], angle: f64) -> Value {
    json!({"kind": "rotate", "axisOrigin": origin, "axisDirection": axis, "angleDeg": angle.to_degrees()})
}

/// One motion after another, with no nesting.
pub fn compound(motions: impl IntoIterator<Item = Value>) -> Value {
    let steps =
        motions.into_iter().flat_map(|motion| motion["steps"].as_array().cloned().unwrap_or_else(|| vec![motion]));
    json!({"kind": "compound", "steps": steps.collect::<Value>()})
}

/// The motion that undoes one.
pub fn inverse(motion: &Value) -> Value {
    let mut undo = motion.clone();
    for (key, value) in undo.as_object_mut().into_iter().flatten() {
        let negated = |number: &Value| json!(number.as_f64().map(|number| -number));
        *value = match key.as_str() {
            "offset" => value.as_array().into_iter().flatten().map(negated).collect(),
            "angleDeg" => negated(value),
            "factor" => json!(value.as_f64().map(f64::recip)),
            "steps" => value.as_array().into_iter().flatten().rev().map(inverse).collect(),
            _ => continue,
        };
    }
    undo
}
