//! Conditions that are checked again after every change.

use super::file::{Annotations, has_id};
use crate::failure::{Failure, Result, fail};
use crate::fields::{name_of, needed, nothing_left, to_json};
use crate::figures::{FEW_DIGITS, rounded};
use crate::inspect::manufacture::{self, Found, UP};
use crate::scene::Scene;
use kernel_adapter::manufacture::{Finding, Tiling};
use kernel_adapter::numeric::tolerance::LINEAR;
use kernel_adapter::query::Relation;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

const CUBIC_MM_IN_A_CUBIC_CM: f64 = 1000.0;

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Kind {
    Wall,
    Size,
    Mass,
    Clearance,
    Dimension,
    Draft,
    Overhang,
    Machining,
}

#[skip_serializing_none]
#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Requirement {
    /// wall: bodyId, min. size: bodyId, maxSize. mass (g): bodyId, density, min or max. clearance: bodyId, otherBodyId, min or max. dimension: dimensionId, min or max. draft: bodyId, direction, minAngle. overhang: bodyId, up, maxAngle, maxBridge. machining: bodyId, toolDiameter, directions, maxDepthRatio. Those three are met when their check_ tool passes.
    kind: Kind,
    /// For reports.
    label: Option<String>,
    body_id: Option<String>,
    other_body_id: Option<String>,
    dimension_id: Option<String>,
    min: Option<f64>,
    max: Option<f64>,
    /// Along X, Y and Z.
    max_size: Option<[f64; 3]>,
    /// In g/cm³.
    #[schemars(range(min = 0))]
    density: Option<f64>,
    direction: Option<[f64; 3]>,
    #[schemars(range(min = 0, max = 45))]
    min_angle: Option<f64>,
    up: Option<[f64; 3]>,
    #[schemars(range(min = 0, max = 89))]
    max_angle: Option<f64>,
    max_bridge: Option<f64>,
    tool_diameter: Option<f64>,
    #[schemars(length(min = 1, max = 32))]
    directions: Option<Vec<[f64; 3]>>,
    max_depth_ratio: Option<f64>,
}

/// What a requirement's subject measures.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Measured {
    Number(f64),
    Size([f64; 3]),
    Word(String),
}

/// A requirement, and how it stands.
#[skip_serializing_none]
#[derive(Clone, Deserialize, Serialize, JsonSchema)]
pub struct Verdict {
    #[serde(flatten)]
    requirement: Requirement,
    value: Option<Measured>,
    pub met: bool,
    pub message: String,
    /// The digests of the bodies that it was reached on. It is stored, and not shown.
    #[schemars(skip)]
    basis: Option<Vec<Option<String>>>,
}

impl Verdict {
    fn shown(&self) -> Self {
        Self { basis: None, ..self.clone() }
    }
}

impl Requirement {
    /// What its check for manufacture finds.
    fn faults(&mut self, tiling: &Tiling) -> Result<Vec<Finding>> {
        Ok(match self.kind {
            Kind::Draft => {
                let least = self.min_angle.take().unwrap_or(manufacture::LEAST_DRAFT);
                tiling.check_draft(self.direction.take().unwrap_or(UP).into(), least.to_radians())?.findings
            }
            Kind::Overhang => {
                let most = self.max_angle.take().unwrap_or(manufacture::MOST_OVERHANG);
                let longest = self.max_bridge.take().unwrap_or(manufacture::LONGEST_BRIDGE);
                let all = tiling.check_overhang(self.up.take().unwrap_or(UP).into(), most.to_radians())?.0.findings;
                all.into_iter().filter(|finding| !manufacture::is_short_bridge(finding, longest)).collect()
            }
            _ => {
                let diameter = needed(&mut self.tool_diameter, "toolDiameter", "machining")?;
                let (directions, deepest) = (self.directions.take(), self.max_depth_ratio.take());
                manufacture::machining(tiling, diameter, directions.as_deref(), deepest)?.findings
            }
        })
    }

    /// What it is about, what that measures now, and whether it is met.
    fn check(mut self, scene: &mut Scene) -> Result<(String, Measured, bool)> {
        let (kind, label) = (&name_of(&self.kind), self.label.take());
        let has_limits = matches!(self.kind, Kind::Wall | Kind::Mass | Kind::Clearance | Kind::Dimension);
        let (least, most) = if has_limits { (self.min.take(), self.max.take()) } else { (None, None) };
        if has_limits && least.or(most).is_none() {
            fail!("The kind \"{kind}\" needs \"min\" or \"max\".");
        }
        let within = |value: f64| {
            least.is_none_or(|least| value >= least - LINEAR) && most.is_none_or(|most| value <= most + LINEAR)
        };
        let judged = |value: f64| (Measured::Number(rounded(value, FEW_DIGITS)), within(value));
        let id = if self.kind == Kind::Dimension {
            needed(&mut self.dimension_id, "dimensionId", kind)?
        } else {
            needed(&mut self.body_id, "bodyId", kind)?
        };
        let mut subject = format!("{kind} of \"{id}\"");
        let (value, met) = match self.kind {
            Kind::Wall => {
                let least = scene.loaded(&id)?.gauge()?.walls(8).iter().map(|wall| wall.thickness).reduce(f64::min);
                judged(least.ok_or_else(|| Failure::new(format!("\"{id}\" has no walls.")))?)
            }
            Kind::Size => {
                let (size, most) =
                    (scene.loaded(&id)?.shape.bounds().size(), needed(&mut self.max_size, "maxSize", kind)?);
                (
                    Measured::Size([0, 1, 2].map(|axis| rounded(size[axis], FEW_DIGITS))),
                    (0..3).all(|axis| size[axis] <= most[axis] + LINEAR),
                )
            }
            Kind::Mass => judged(
                scene.loaded(&id)?.shape.volume() * needed(&mut self.density, "density", kind)?
                    / CUBIC_MM_IN_A_CUBIC_CM,
            ),
            Kind::Clearance => {
                let other = needed(&mut self.other_body_id, "otherBodyId", kind)?;
                subject = format!("{subject} and \"{other}\"");
                match scene.loaded(&id)?.clearance(&scene.loaded(&other)?)? {
                    (_, Relation::Interfering(_)) => (Measured::Word("interfering".into()), false),
                    (distance, _) => judged(distance.least),
                }
            }
            Kind::Draft | Kind::Overhang | Kind::Machining => {
                let shape = scene.loaded(&id)?.shape;
                let faults = self.faults(&Tiling::new(&shape)?)?;
                let worst = faults
                    .first()
                    .map(|worst| format!("{} faults, the worst {}", faults.len(), Found::of(worst, &shape).phrase()));
                (Measured::Word(worst.unwrap_or("no faults".into())), faults.is_empty())
            }
            Kind::Dimension => {
                let all = Annotations::read(scene)?.dimensions;
                let value =
                    all.iter().find(|record| has_id(record, &id)).and_then(|record| record.get("value")?.as_f64());
                judged(value.ok_or_else(|| Failure::new(format!("There is no dimension \"{id}\" with a value.")))?)
            }
        };
        nothing_left(&self, kind).map(|()| (label.unwrap_or(subject), value, met))
    }

    /// The digests of its bodies, unless it depends on more.
    fn basis(&self, scene: &mut Scene) -> Option<Vec<Option<String>>> {
        let ids = [self.body_id.as_ref()?].into_iter().chain(&self.other_body_id);
        Some(ids.map(|id| scene.body(id).and_then(|body| scene.digest(&body)).ok()).collect())
    }

    fn judge(&self, scene: &mut Scene) -> Result<Verdict> {
        let (subject, value, met) = self.clone().check(scene)?;
        let limits =
            [("at least", to_json(&self.min)), ("at most", to_json(&self.max)), ("at most", to_json(&self.max_size))];
        let wanted = limits.iter().filter(|limit| !limit.1.is_null()).map(|(words, limit)| format!("{words} {limit}"));
        let message = match (&value, Vec::from_iter(wanted).join(" and ")) {
            (Measured::Word(found), wanted) if wanted.is_empty() => format!("{subject} has {found}"),
            (_, wanted) => format!("{subject} is {}, and must be {wanted}", to_json(&value)),
        };
        Ok(Verdict { requirement: self.clone(), value: Some(value), met, message, basis: self.basis(scene) })
    }
}

fn stored(scene: &mut Scene) -> Result<Vec<Verdict>> {
    Ok(scene.state()?.requirements.iter().filter_map(|entry| Verdict::deserialize(entry).ok()).collect())
}

/// How each requirement stood when it was last checked.
pub fn verdicts(scene: &mut Scene) -> Result<Vec<Verdict>> {
    Ok(stored(scene)?.iter().map(Verdict::shown).collect())
}

/// Checks these, and stores them in place of the scene's.
pub fn require(scene: &mut Scene, requirements: &[Requirement]) -> Result<()> {
    let judge = |(i, each): (usize, &Requirement)| match each.judge(scene) {
        Ok(verdict) => Ok(to_json(&verdict)),
        Err(failure) => Err(failure.during(format!("requirements[{i}]"))),
    };
    let judged = requirements.iter().enumerate().map(judge).collect::<Result<_>>()?;
    scene.state()?.requirements = judged;
    scene.undoable = true;
    Ok(())
}

/// Checks those whose bodies have changed. Gives the ones that were broken or mended.
pub fn check_again(scene: &mut Scene) -> Result<Vec<Verdict>> {
    let (mut all, mut turned) = (stored(scene)?, Vec::new());
    for verdict in &mut all {
        let (requirement, was_met) = (verdict.requirement.clone(), verdict.met);
        if verdict.basis.is_none() || verdict.basis != requirement.basis(scene) {
            *verdict = requirement.judge(scene).unwrap_or_else(|failure| {
                let message = format!("{} cannot be checked: {failure}", name_of(&requirement.kind));
                Verdict { requirement, value: None, met: false, message, basis: None }
            });
            turned.extend((verdict.met != was_met).then(|| verdict.shown()));
        }
    }
    scene.state()?.requirements = all.iter().map(to_json).collect();
    Ok(turned)
}
