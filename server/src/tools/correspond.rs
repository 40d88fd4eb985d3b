//! `find_correspondences`: carries selections onto a body that is a moved copy of theirs.

use super::anchor::anchor;
use super::motion::{self, Motion};
use super::remap::Mapper;
use super::reply::{merged, present};
use super::selection::{MALFORMED, SelectionId, Target, registered};
use super::{Effect, Reply, Tool};
use crate::failure::Result;
use crate::scene::{Access, Scene};
use kernel_adapter::Transform;
use kernel_adapter::math::MetricSpace;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

pub fn tools() -> Vec<Tool> {
    let description = "Finds and registers the same faces, edges or vertices on a mirrored, moved or patterned copy of their body. \
        With no transform it uses the one recorded when the copy was made.";
    vec![Tool::new("find_correspondences", Effect::Adds(Access::Write), find_correspondences, description)]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Correspond {
    #[schemars(length(min = 1))]
    source_selection_ids: Vec<String>,
    target_body_id: String,
    transform: Option<Motion>,
    /// How far a centroid may be from its place, as a share of the target's diagonal. Default 0.01.
    #[schemars(range(min = 0))]
    tolerance_mm_fraction: Option<f64>,
}

/// A correspondence lists at most this many copies of a pattern.
const MOST_COPIES: usize = 500;

/// The transforms from a source to each of its copies in the target, and how they were found.
fn infer(
    scene: &mut Scene,
    mapper: &mut Mapper,
    sources: &[SelectionId],
    target: &Target,
    warnings: &mut Vec<String>,
) -> Result<(Vec<Transform>, &'static str)> {
    let fallback = Ok((vec![Transform::identity()], "identity-fallback"));
    let Some(source) = sources.first().map(|id| &id.body).filter(|body| sources.iter().all(|id| id.body == **body))
    else {
        warnings.push("The selections are not all on one body, so no transform was inferred.".into());
        return fallback;
    };
    match scene.provenance(&target.id)? {
        Some(record) if record["sourceBodyId"] == **source => {
            let first = motion::transform(record["transform"].clone())?;
            let step = record["pattern"].get("step").cloned().map_or(Ok(Transform::identity()), motion::transform)?;
            let count = record["pattern"]["count"].as_u64().map_or(1, |count| count as usize).clamp(1, MOST_COPIES);
            return Ok((
                std::iter::successors(Some(first), |last| Some(last.then(&step))).take(count).collect(),
                "provenance",
            ));
        }
        Some(record) => warnings.push(format!(
            "The target was made from {}, not from \"{source}\", so its provenance was not used.",
            record["sourceBodyId"]
        )),
        None => {}
    }
    match mapper.target(scene, source).map(|source| (source.shape.bounds(), target.shape.bounds())) {
        Ok((from, to)) if from.size().distance(to.size()) < 1e-3 * from.diagonal() => {
            return Ok((vec![Transform::translation(to.center() - from.center())?], "bbox-inference"));
        }
        Ok(_) => warnings.push("The bodies' boxes differ in size, so no translation was inferred.".into()),
        Err(failure) => warnings.push(failure.message),
    }
    fallback
}

/// What a source id names now: as history has carried it, else as it was selected, else by its index.
fn source_anchor(scene: &mut Scene, mapper: &mut Mapper, id: &SelectionId) -> Result<Option<Value>> {
    let place = match registered(scene, id)? {
        None => id.place,
        Some((_, selection)) => match mapper
            .by_history(scene, selection.revision, id.place, Some(&id.body))?
            .map(|fate| fate.outputs)
            .as_deref()
        {
            Some([only]) => only.place,
            _ => return Ok(Some(selection.anchor)),
        },
    };
    let source = mapper
        .target(scene, &id.body)
        .ok()
        .filter(|source| place.is_none_or(|(entity, index)| index < source.shape.count(entity)));
    Ok(source.map(|source| anchor(&source.shape, place)))
}

fn find_correspondences(scene: &mut Scene, mut given: Correspond) -> Result<Reply> {
    let spelt = |text: &String| super::selection::ids_of(scene, text).unwrap_or_else(|_| vec![text.clone()]);
    given.source_selection_ids = given.source_selection_ids.iter().flat_map(spelt).collect();
    let body = scene.body(&given.target_body_id)?;
    let (mut target, mut mapper, mut warnings, mut ids) =
        (Target::new(scene, &body)?, Mapper::default(), Vec::new(), Vec::new());
    for id in given.source_selection_ids.iter().map(|text| SelectionId::parse(text)) {
        let known = id.as_ref().map(|id| registered(scene, id)).transpose()?.flatten();
        ids.push(known.map(|known| known.0).or(id));
    }
    let (transforms, found_by) = match given.transform {
        Some(motion) => (vec![motion.transform()?], "explicit"),
        None => infer(scene, &mut mapper, &ids.iter().flatten().cloned().collect::<Vec<_>>(), &target, &mut warnings)?,
    };
    let anchors: Vec<Option<Value>> = ids
        .iter()
        .map(|id| id.as_ref().map_or(Ok(None), |id| source_anchor(scene, &mut mapper, id)))
        .collect::<Result<_>>()?;
    let mut correspondences = Vec::new();
    for ((text, id), anchor) in given.source_selection_ids.iter().zip(&ids).zip(anchors) {
        let mut copies: Vec<(Option<String>, Option<f64>)> = Vec::new();
        for (id, transform) in id.iter().flat_map(|id| transforms.iter().map(move |transform| (id, transform))) {
            let (place, distance) = match (id.place, &anchor) {
                (None, _) => (Some(None), Some(0.0)),
                (Some((entity, _)), Some(anchor)) => {
                    let (index, distance) =
                        target.nearest(entity, anchor, transform, given.tolerance_mm_fraction.unwrap_or(0.01));
                    (index.map(|index| Some((entity, index))), distance)
                }
                _ => (None, None),
            };
            copies.push((
                place.map(|place| target.register(scene, place)).transpose()?.map(|found| found.0.to_string()),
                distance,
            ));
        }
        let (found, distance) = copies.first().cloned().unwrap_or_default();
        let all = (copies.len() > 1).then(|| copies.into_iter().map(|copy| copy.0).collect::<Vec<_>>());
        let facts = present(json!({
            "source": text, "sourceSelectionId": text, "targetSelectionId": found, "fate": if found.is_some() { "matched" } else { "lost" },
            "confidenceMm": distance, "instances": all, "note": id.is_none().then_some(MALFORMED),
        }));
        correspondences.push(merged(facts, json!({"target": found})));
    }
    Ok(Reply::json(json!({"transformSource": found_by, "correspondences": correspondences, "warnings": warnings})))
}
