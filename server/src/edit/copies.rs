//! Bodies that are moved, mirrored or patterned, and the record of what each copy came from.

use super::motion::Motion;
use crate::failure::Result;
use crate::fields::to_json;
use crate::inspect::facts::Facts;
use crate::scene::{Body, Loaded, Mark, Origin, Parent, Scene};
use crate::selection::remap::Mapper;
use kernel_adapter::{Entity, Shape, Transform};
use serde::Serialize;
use serde_json::{Map, Value};
use serde_with::skip_serializing_none;

/// The copies of a pattern. The first is where the source is.
#[derive(Serialize)]
pub struct Repetition {
    /// From one copy to the next.
    pub step: Motion,
    pub count: usize,
}

/// A record of `provenance.json`.
#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Provenance {
    pub source_body_id: String,
    pub transform: Motion,
    pub pattern: Option<Repetition>,
}

impl Provenance {
    pub fn read(mut record: Map<String, Value>) -> Result<Self> {
        let mut take = |key: &str| record.remove(key).unwrap_or_default();
        let (source, transform, pattern) = (take("sourceBodyId"), take("transform"), take("pattern"));
        let step = pattern.get("step").cloned().map(Motion::read).transpose()?;
        Ok(Self {
            source_body_id: source.as_str().unwrap_or_default().into(),
            transform: Motion::read(transform)?,
            pattern: step
                .map(|step| Repetition { step, count: pattern["count"].as_u64().map_or(1, |count| count as usize) }),
        })
    }

    /// From the source to each of its copies, up to some number of them.
    pub fn transforms(&self, most: usize) -> Result<Vec<Transform>> {
        let first = self.transform.transform()?;
        let Some(Repetition { step, count }) = &self.pattern else { return Ok(vec![first]) };
        let step = step.transform()?;
        Ok(std::iter::successors(Some(first), |last| Some(last.then(&step))).take((*count).clamp(1, most)).collect())
    }
}

/// The step that makes a copy of a body. Its faces have the same names, and are told from the source's if they meet.
fn copy_of(id: &str) -> Origin {
    Origin { line: 1, ..Origin::named(id, 0) }
}

/// Gives a body the shape that a motion has made of its own.
pub fn put_moved(scene: &mut Scene, body: Body, moved: Shape, motion: &Motion, by: &Transform) -> Result<Body> {
    let makeup = scene.makeup(&body)?.moved(&[*by]);
    let parents = vec![Parent { revision: scene.revision(&body)?, successors: None, copy: false }];
    let body = scene.replace(body, Loaded::new(moved), parents)?;
    scene.keep_makeup(&body, makeup)?;
    scene.amend_provenance(&body.key(), |record, is_source| {
        if let Some(Ok(old)) = record.get("transform").cloned().map(Motion::read) {
            let steps = if is_source { [motion.inverse(), old] } else { [old, motion.clone()] };
            let whole = Motion::chain(steps);
            record["transform"] = to_json(&whole.shortened().unwrap_or(whole));
        }
    })?;
    Ok(body)
}

/// Moves a body, or a copy of it with the id `copy`.
pub fn move_body(scene: &mut Scene, id: &str, motion: Motion, copy: Option<&str>) -> Result<(Body, Facts)> {
    let (body, shape) = scene.operand(id)?;
    let moved = motion.transform().and_then(|by| Ok((shape.transformed(&by)?, by)));
    let (moved, by) = moved.map_err(|failure| failure.during(format!("Cannot transform \"{id}\"")))?;
    let facts = Facts::of(&moved).since(&shape);
    let Some(new) = copy else {
        // A joint's axis goes with the body that carries it.
        let joints =
            scene.state()?.joints.iter_mut().filter(|joint| joint.sides[0].first().is_some_and(|first| first == id));
        joints.for_each(|joint| joint.move_axis(&by));
        return Ok((put_moved(scene, body, moved, &motion, &by)?, facts));
    };
    let makeup = scene.makeup(&body)?.moved(&[by]);
    let parents = vec![Parent { revision: scene.revision(&body)?, successors: None, copy: true }];
    scene.require_free(new)?;
    let moved = Loaded::new(copy_of(new).copies(&moved, 1));
    let copy = scene.add(body.derived(new, body.name.clone()), &format!("xform-{new}"), true, moved, parents)?;
    scene.keep_makeup_of_copy(&copy, makeup)?;
    scene.set_provenance(new, to_json(&Provenance { source_body_id: id.into(), transform: motion, pattern: None }))?;
    Ok((copy, facts))
}

/// Adds `copies`, a mirror image or a pattern of a body, as the body `new`. The marks on its faces are copied too.
pub fn add_copies(
    scene: &mut Scene,
    kind: &str,
    new: &str,
    copies: &Shape,
    record: Provenance,
) -> Result<(Body, Facts)> {
    let (source, shape) = scene.operand(&record.source_body_id)?;
    let count = copies.part_count() / shape.part_count().max(1);
    let (labelled, name) =
        (copy_of(new).copies(copies, count), source.name.as_ref().map(|name| format!("{kind} {name}")));
    let facts = Facts::of(&labelled);
    let body =
        scene.add(source.derived(new, name), &format!("{kind}-{new}"), true, Loaded::new(labelled), Vec::new())?;
    let makeup = scene.makeup(&source)?.moved(&record.transforms(usize::MAX)?);
    scene.keep_makeup_of_copy(&body, makeup)?;
    let (revision, firsts) =
        (scene.revision(&body)?, (0..copies.count(Entity::Face)).step_by(shape.count(Entity::Face).max(1)));
    for Mark { faces, note, .. } in Mapper::default().recorded_on(scene, &source.key())? {
        let copied = |first: usize| Mark {
            revision,
            faces: faces.iter().map(|face| first + face).collect(),
            note: note.clone(),
        };
        scene.state()?.marks.extend(firsts.clone().map(copied));
    }
    scene.set_provenance(new, to_json(&record)).map(|()| (body, facts))
}
