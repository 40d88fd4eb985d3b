//! Transforms as `find_correspondences` takes them and `provenance.json` stores them.

use crate::failure::Result;
use crate::fields::{name_of, needed, nothing_left};
use crate::protocol::arguments::parse;
use kernel_adapter::Transform;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A record of a rigid motion has no more steps than this.
const MOST_STEPS: usize = 16;

#[derive(Clone, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Motion {
    Translate {
        offset: [f64; 3],
    },
    Mirror {
        plane_normal: [f64; 3],
        plane_origin: [f64; 3],
    },
    Rotate {
        axis_origin: [f64; 3],
        axis_direction: [f64; 3],
        angle_deg: f64,
    },
    Scale {
        factor: f64,
        center: [f64; 3],
    },
    /// Applied first to last.
    Compound {
        steps: Vec<Motion>,
    },
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Kind {
    Translate,
    Mirror,
    Rotate,
    Scale,
    Compound,
}

/// A motion as it is written. Strict clients take no choice of schemas, so one object has the fields of every kind.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MotionFields {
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

impl MotionFields {
    pub fn motion(mut self) -> Result<Motion> {
        let kind = &name_of(&self.kind);
        let motion = match self.kind {
            Kind::Translate => Motion::Translate { offset: needed(&mut self.offset, "offset", kind)? },
            Kind::Mirror => Motion::Mirror {
                plane_normal: needed(&mut self.plane_normal, "planeNormal", kind)?,
                plane_origin: self.plane_origin.take().unwrap_or_default(),
            },
            Kind::Rotate => Motion::Rotate {
                axis_origin: self.axis_origin.take().unwrap_or_default(),
                axis_direction: needed(&mut self.axis_direction, "axisDirection", kind)?,
                angle_deg: needed(&mut self.angle_deg, "angleDeg", kind)?,
            },
            Kind::Scale => Motion::Scale {
                factor: needed(&mut self.factor, "factor", kind)?,
                center: self.center.take().unwrap_or_default(),
            },
            Kind::Compound => {
                let steps = needed(&mut self.steps, "steps", kind)?.into_iter().map(|step| Motion::read(step.into()));
                Motion::Compound { steps: steps.collect::<Result<_>>()? }
            }
        };
        nothing_left(&self, kind).map(|()| motion)
    }
}

impl Motion {
    pub fn read(value: Value) -> Result<Self> {
        parse::<MotionFields>(value, "transform")?.motion()
    }

    /// By an angle in radians.
    pub fn rotation(axis_origin: [f64; 3], axis_direction: [f64; 3], angle: f64) -> Self {
        Self::Rotate { axis_origin, axis_direction, angle_deg: angle.to_degrees() }
    }

    /// A turn about the origin and a move, which do what a rigid transform does.
    pub fn rigid(by: &Transform) -> Self {
        let ((axis, angle), offset) = (by.axis_and_angle(), by.point([0.0; 3].into()).into());
        Self::chain([Self::rotation([0.0; 3], axis.into(), angle), Self::Translate { offset }])
    }

    /// The same in two steps, if it is rigid and has grown long.
    pub fn shortened(&self) -> Option<Self> {
        let is_long = matches!(self, Self::Compound { steps } if steps.len() > MOST_STEPS);
        self.transform().ok().filter(|by| is_long && by.is_rigid()).map(|by| Self::rigid(&by))
    }

    /// One motion after another, with no nesting.
    pub fn chain(motions: impl IntoIterator<Item = Self>) -> Self {
        let steps = motions
            .into_iter()
            .flat_map(|motion| if let Self::Compound { steps } = motion { steps } else { vec![motion] });
        Self::Compound { steps: steps.collect() }
    }

    pub fn inverse(&self) -> Self {
        match self.clone() {
            Self::Translate { offset } => Self::Translate { offset: offset.map(|each| -each) },
            mirror @ Self::Mirror { .. } => mirror,
            Self::Rotate { axis_origin, axis_direction, angle_deg } => {
                Self::Rotate { axis_origin, axis_direction, angle_deg: -angle_deg }
            }
            Self::Scale { factor, center } => Self::Scale { factor: factor.recip(), center },
            Self::Compound { steps } => Self::Compound { steps: steps.iter().rev().map(Self::inverse).collect() },
        }
    }

    pub fn transform(&self) -> Result<Transform> {
        Ok(match *self {
            Self::Translate { offset } => Transform::translation(offset.into())?,
            Self::Mirror { plane_normal, plane_origin } => Transform::mirror(plane_origin.into(), plane_normal.into())?,
            Self::Rotate { axis_origin, axis_direction, angle_deg } => {
                Transform::rotation(axis_origin.into(), axis_direction.into(), angle_deg.to_radians())?
            }
            Self::Scale { factor, center } => Transform::scaling(center.into(), factor)?,
            Self::Compound { ref steps } => steps
                .iter()
                .try_fold(Transform::identity(), |sum, step| step.transform().map(|step| sum.then(&step)))?,
        })
    }
}
