//! Dimensions, which are pinned to faces, edges, vertices or picked points, and are measured afresh when those change.

use super::file::{Annotations, Record, put};
use super::measure;
use super::measure::Measurement;
use crate::failure::{Failure, Result, excerpt, fail};
use crate::fields::{name_of, to_json, to_object};
use crate::figures::{DIGITS, Xyz, rounded};
use crate::naming::terms::centroid;
use crate::scene::{Scene, Selection, body_of};
use crate::selection::id::{Place, SelectionId};
use crate::selection::lookup::{ids_of, registered};
use crate::selection::remap::Mapper;
use crate::selection::target::{Target, USUAL_REACH};
use kernel_adapter::geometry::{Curve, Surface};
use kernel_adapter::numeric::{Frame, MetricSpace};
use kernel_adapter::{Entity, Shape};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum DimensionKind {
    Linear,
    Angular,
    Radial,
}

impl DimensionKind {
    fn roles(self) -> &'static [&'static str] {
        match self {
            Self::Linear => &["from", "to"],
            Self::Angular => &["armA", "apex", "armB"],
            Self::Radial => &["circularEdge"],
        }
    }
}

#[skip_serializing_none]
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Dimension {
    pub kind: DimensionKind,
    /// Selection ids by role. linear: from, to. angular: armA, apex, armB. radial: circularEdge.
    pub anchors: BTreeMap<String, String>,
    /// Replaces the drawn text.
    pub label: Option<String>,
    pub show_diameter: Option<bool>,
    /// Measure from the centres of circles and round faces, not from points on them.
    pub use_centers: Option<bool>,
    pub id: Option<String>,
}

/// What each anchor of a dimension is on, by its role.
pub type Pins = BTreeMap<String, Selection>;

/// What a dimension measures now. Its record has these keys too.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    pub value: f64,
    anchor_points: Vec<Xyz>,
    measured: Option<String>,
}

/// The circle that an edge lies on, also if it is stored as a spline.
pub fn circle(shape: &Shape, edge: usize) -> Option<(Frame, f64)> {
    let edge = &shape.edges()[edge];
    let plain = (!edge.path().curve().is_analytic())
        .then(|| edge.path().recognize(kernel_adapter::numeric::tolerance::recognition(edge.reach())))
        .flatten();
    if let Curve::Circle { frame, radius } = plain.as_ref().unwrap_or(edge.path()).curve() {
        Some((*frame, *radius))
    } else {
        None
    }
}

/// What a dimension needs to know of an entity.
pub fn pin(target: &Target, place: Place) -> Selection {
    let mut pin = target.selection(place);
    match place {
        Some((Entity::Edge, edge)) => {
            if let Some((frame, radius)) = circle(&target.shape, edge) {
                let anchor = &mut pin.anchor;
                (anchor.circle_center, anchor.radius, anchor.axis) =
                    (Some(frame.origin.into()), Some(radius), Some(frame.z.into()));
            }
        }
        Some((Entity::Face, face)) => {
            let face = &target.shape.faces()[face];
            if let Surface::Cylinder { frame, .. } | Surface::Cone { frame, .. } = face.surface() {
                pin.anchor.axis_point = Some((frame.origin + frame.z * frame.local(face.center()).z).into());
            }
        }
        _ => {}
    }
    pin
}

impl Dimension {
    /// Writes its anchors and what it measures into its record.
    fn fill(&self, record: &mut Record, pins: &Pins) -> Result<Reading> {
        let anchor = |role: usize| &pins[self.kind.roles()[role]].anchor;
        let centers = self.use_centers == Some(true);
        let Measurement { value, points, between } = match self.kind {
            DimensionKind::Linear => measure::linear([0, 1].map(anchor), centers),
            DimensionKind::Angular => measure::angular([0, 1, 2].map(anchor), centers)?,
            DimensionKind::Radial => measure::radial(anchor(0), self.show_diameter == Some(true))?,
        };
        let reading = Reading {
            value: rounded(value, DIGITS - 1),
            anchor_points: points.into_iter().map(Xyz::from).collect(),
            measured: between,
        };
        record.remove("lost");
        record.extend(to_object(&reading));
        record.insert("anchors".into(), to_json(&self.anchors));
        Ok(reading)
    }

    /// Puts it among the annotations, in place of any with that id.
    pub fn store(&self, scene: &mut Scene, all: &mut Annotations, id: &str, pins: Pins) -> Result<Reading> {
        let mut record = to_object(self);
        record.insert("id".into(), id.into());
        let reading = self.fill(&mut record, &pins)?;
        scene.state()?.pins.insert(id.into(), pins);
        put(&mut all.dimensions, record);
        Ok(reading)
    }

    /// Finds what its anchors are on now, and gives them the ids that those have.
    pub fn pin_anchors(&mut self, scene: &mut Scene) -> Result<Pins> {
        let (kind, roles, mut mapper, mut pins) =
            (name_of(&self.kind), self.kind.roles(), Mapper::default(), Pins::new());
        if let Some(role) = roles.iter().find(|role| !self.anchors.contains_key(**role)) {
            fail!("anchors is missing \"{role}\": a {kind} dimension needs {}.", roles.join(", "));
        }
        for (role, text) in &mut self.anchors {
            if !roles.contains(&role.as_str()) {
                fail!("A {kind} dimension has no anchor \"{}\": it needs {}.", excerpt(role), roles.join(", "));
            }
            *text = match &ids_of(scene, text)?[..] {
                [only] => only.clone(),
                several => fail!(
                    "{} have the name {}. Choose one: {}.",
                    several.len(),
                    excerpt(text),
                    excerpt(&several.join(", "))
                ),
            };
            let known = match SelectionId::parse(text) {
                Some(id) => registered(scene, &id)?.map(|(id, selection)| (id.to_string(), selection)),
                None => scene.state()?.selections.get(text).map(|selection| (text.clone(), selection.clone())),
            };
            let (id, old) = known.ok_or_else(|| {
                Failure::new(format!(
                    "The anchor {} is not registered. Pick it with select_topology first.",
                    excerpt(text)
                ))
            })?;
            let Some((id, pin)) = carried(scene, &mut mapper, &id, &old)? else {
                fail!("The anchor {id} is gone since it was selected. Select it again.")
            };
            *text = id;
            pins.insert(role.clone(), pin);
        }
        Ok(pins)
    }
}

/// Where an anchor is now, with its id there; or nothing, if it is lost.
fn carried(scene: &mut Scene, mapper: &mut Mapper, text: &str, old: &Selection) -> Result<Option<(String, Selection)>> {
    let Some(id) = SelectionId::parse(text) else {
        // A picked point holds for as long as it is on its body.
        let (Some(spot), Some(body)) = (old.anchor.center.map(Xyz::vector), old.anchor.body_id.as_deref()) else {
            return Ok(None);
        };
        let body = body_of(text).unwrap_or(body);
        let Ok(revision) = mapper.target(scene, body).map(|target| target.revision) else { return Ok(None) };
        let on = revision == old.revision
            || scene.loaded(body)?.gauge()?.distance_from(spot) < kernel_adapter::numeric::tolerance::SMALLEST;
        return Ok(on.then(|| (text.into(), Selection { revision, ..old.clone() })));
    };
    let (was, mut best) = (old.anchor.centroid.unwrap_or_default().vector(), None::<(f64, String, Selection)>);
    for id in mapper.follow(scene, id, Some(old.clone()), USUAL_REACH)?.outputs {
        let target = mapper.target(scene, &id.body)?;
        let apart = id.place.map_or(0.0, |(entity, index)| centroid(&target.shape, entity, index).distance(was));
        if best.as_ref().is_none_or(|best| apart < best.0) {
            best = Some((apart, id.to_string(), pin(target, id.place)));
        }
    }
    Ok(best.map(|(_, id, pin)| (id, pin)))
}

/// Pins a dimension that another program wrote to what its ids mean now.
fn adopted(scene: &mut Scene, mapper: &mut Mapper, dimension: &Dimension) -> Option<Pins> {
    let one = |role: &&str| {
        let id = SelectionId::parse(dimension.anchors.get(*role)?)?;
        let target = mapper.target(scene, &id.body).ok()?;
        id.place
            .is_none_or(|(entity, index)| index < target.shape.count(entity))
            .then(|| (role.to_string(), pin(target, id.place)))
    };
    dimension.kind.roles().iter().map(one).collect()
}

/// Carries a dimension's record onto the present bodies. Says whether it stays: it goes when a body of its does.
pub fn follow(scene: &mut Scene, mapper: &mut Mapper, record: &mut Record) -> Result<bool> {
    let Ok(mut dimension) = serde_json::from_value::<Dimension>(record.clone().into()) else { return Ok(true) };
    let (id, roles) = (dimension.id.clone().unwrap_or_default(), dimension.kind.roles());
    let known = scene
        .state()?
        .pins
        .get(&id)
        .filter(|pins| roles.iter().all(|role| pins.contains_key(*role) && dimension.anchors.contains_key(*role)))
        .cloned();
    let Some(mut pins) = known else {
        let pins = adopted(scene, mapper, &dimension);
        scene.state()?.pins.extend(pins.map(|pins| (id, pins)));
        return Ok(true);
    };
    let (mut moved, mut lost) = (false, false);
    for (role, pin) in &mut pins {
        let Some(text) = dimension.anchors.get_mut(role) else { continue };
        let body = body_of(text).or(pin.anchor.body_id.as_deref()).and_then(|body| scene.body(body).ok());
        if body.as_ref().is_some_and(|body| scene.revision(body).is_ok_and(|now| now == pin.revision)) {
            continue;
        }
        match carried(scene, mapper, text, pin)? {
            Some(now) => ((*text, *pin), moved) = (now, true),
            None if body.is_none() => return Ok(false),
            None => lost = true,
        }
    }
    if lost || (moved && dimension.fill(record, &pins).is_err()) {
        record.retain(|key, _| key != "value" && key != "anchorPoints");
        record.extend([("lost".into(), true.into()), ("anchors".into(), to_json(&dimension.anchors))]);
    }
    scene.state()?.pins.insert(id, pins);
    Ok(true)
}
