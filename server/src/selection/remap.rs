//! Carries selections along the history of edits; else by name; else to the nearest centroid.

use super::id::{MALFORMED, Place, SelectionId};
use super::lookup::{named, registered};
use super::target::Target;
use crate::failure::{Result, fail};
use crate::fields::to_json;
use crate::naming::names::Names;
use crate::naming::notes;
use crate::scene::{Mark, Note, Scene, Selection, State, Step, Successors};
use kernel_adapter::{Entity, Thread, Transform};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// How a selection was followed, from the surest way to the least.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Method {
    History,
    Name,
    Likeness,
    Nearest,
}

/// What became of one selection.
#[derive(Default)]
pub struct Fate {
    pub outputs: Vec<SelectionId>,
    pub method: Option<Method>,
    pub distance: Option<f64>,
    pub note: Option<String>,
}

impl Fate {
    fn lost(note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..Self::default() }
    }

    fn found(outputs: Vec<SelectionId>, method: Method) -> Self {
        Self { outputs, method: Some(method), distance: Some(0.0), note: None }
    }
}

/// The ways from a revision to the bodies that it became, each with that body's id. The best is last: one with no copy
/// on it, and then the latest.
fn routes(state: &State, from: u64) -> Vec<(String, Vec<Step>)> {
    let copies = |route: &[Step]| route.iter().filter(|step| step.copy).count();
    let mut reached: BTreeMap<u64, Vec<Step>> = BTreeMap::from([(from, Vec::new())]);
    for step in &state.steps {
        let route = reached.get(&step.from).map(|route| [&route[..], std::slice::from_ref(step)].concat());
        reached.extend(
            route
                .filter(|route| reached.get(&step.to).is_none_or(|other| copies(route) < copies(other)))
                .map(|route| (step.to, route)),
        );
    }
    let mut routes: Vec<_> = state
        .revisions
        .iter()
        .filter_map(|(id, (revision, _))| Some((id.clone(), reached.get(revision)?.clone())))
        .collect();
    routes.sort_by_key(|(_, route)| (copies(route) == 0, route.last().map(|step| step.to)));
    routes
}

/// The bodies that the marks of tools may be on.
pub fn marked_bodies(state: &State) -> BTreeSet<String> {
    let revisions = BTreeSet::from_iter(state.marks.iter().map(|mark| mark.revision));
    revisions.into_iter().flat_map(|revision| routes(state, revision)).map(|route| route.0).collect()
}

/// The first revision of a body's unbroken run of edits.
fn earliest(state: &State, revision: u64) -> u64 {
    let before =
        |revision: &u64| state.steps.iter().find(|step| step.to == *revision && !step.copy).map(|step| step.from);
    std::iter::successors(Some(revision), before).take(state.steps.len() + 1).last().unwrap_or(revision)
}

/// Follows selections during one call, and keeps what it has read for that.
#[derive(Default)]
pub struct Mapper {
    targets: HashMap<String, Target>,
    steps: HashMap<String, Option<Successors>>,
}

impl Mapper {
    pub fn target(&mut self, scene: &mut Scene, id: &str) -> Result<&mut Target> {
        Ok(match self.targets.entry(id.into()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(empty) => empty.insert(Target::by_id(scene, id)?),
        })
    }

    fn along(&mut self, scene: &Scene, route: &[Step], entity: Entity, index: usize) -> Result<Option<Vec<usize>>> {
        let mut indices = vec![index];
        for path in route.iter().filter_map(Step::path) {
            if !self.steps.contains_key(&path) {
                self.steps.insert(path.clone(), scene.read_json(&path)?);
            }
            let Some(successors) = &self.steps[&path] else { return Ok(None) };
            indices =
                indices.iter().filter_map(|&index| successors[entity as usize].get(index)).flatten().copied().collect();
            indices.sort_unstable();
            indices.dedup();
        }
        Ok(Some(indices))
    }

    /// What history says of an entity of a revision, if it says anything: on any body, or only on one.
    pub fn by_history(
        &mut self,
        scene: &mut Scene,
        revision: u64,
        place: Place,
        only: Option<&str>,
    ) -> Result<Option<Fate>> {
        for (body, route) in
            routes(scene.state()?, revision).into_iter().rev().filter(|route| only.is_none_or(|only| only == route.0))
        {
            // Another program may have changed or removed the body since.
            let end = route.last().map_or(revision, |step| step.to);
            let Some(shape) = self
                .target(scene, &body)
                .ok()
                .filter(|target| target.revision == end)
                .map(|target| target.shape.clone())
            else {
                continue;
            };
            let places = match place {
                None => vec![None],
                Some((entity, index)) => {
                    let Some(indices) = self.along(scene, &route, entity, index)? else { continue };
                    indices
                        .into_iter()
                        .filter(|&index| index < shape.count(entity))
                        .map(|index| Some((entity, index)))
                        .collect()
                }
            };
            let outputs = places.into_iter().map(|place| SelectionId::new(&body, place)).collect();
            return Ok(Some(Fate::found(outputs, Method::History)));
        }
        Ok(None)
    }

    /// What a selection is on now: on any body, or only on one. An id that was never registered is an index of today.
    pub fn resolve(&mut self, scene: &mut Scene, text: &str, only: Option<String>) -> Result<Vec<SelectionId>> {
        let Some(id) = SelectionId::parse(text) else { return named(scene, text, only.as_deref()) };
        let mut outputs = match registered(scene, &id)? {
            Some((id, selection)) => match self.by_history(scene, selection.revision, id.place, only.as_deref())? {
                Some(fate) => fate.outputs,
                None => {
                    Some(self.follow(scene, id, Some(selection), 0.0)?)
                        .filter(|fate| fate.method == Some(Method::Name))
                        .unwrap_or_default()
                        .outputs
                }
            },
            None => {
                let shape = &self.target(scene, &id.body)?.shape;
                Vec::from_iter(
                    (id.is_plain() && id.place.is_none_or(|(entity, index)| index < shape.count(entity))).then_some(id),
                )
            }
        };
        outputs.retain(|id| only.as_ref().is_none_or(|only| *only == id.body));
        if outputs.is_empty() {
            fail!("{text} is not on this body, or is gone since it was selected. Select it again");
        }
        Ok(outputs)
    }

    /// The marks that are on a body, each with the faces that it has now: first its script's, and then those of tools.
    pub fn marks_on(&mut self, scene: &mut Scene, body: &str) -> Result<Vec<Mark>> {
        let target = self.target(scene, body)?;
        let noted = notes::threads(&target.shape).into_iter().map(|(note, faces)| Mark {
            revision: target.revision,
            faces,
            note,
        });
        Ok([noted.collect(), self.recorded_on(scene, body)?].concat())
    }

    /// Only those of tools.
    pub fn recorded_on(&mut self, scene: &mut Scene, body: &str) -> Result<Vec<Mark>> {
        let mut marks = scene.state()?.marks.clone();
        for mark in &mut marks {
            for face in std::mem::take(&mut mark.faces) {
                let fate = self.by_history(scene, mark.revision, Some((Entity::Face, face)), Some(body))?;
                mark.faces.extend(fate.into_iter().flat_map(|fate| fate.outputs).filter_map(|id| Some(id.place?.1)));
            }
        }
        // A face that was scaled or moved to another size has lost its thread.
        for mark in marks.iter_mut().filter(|mark| !mark.faces.is_empty()) {
            if let Note::Thread { spec, .. } = &mark.note {
                let (shape, thread) = (&self.target(scene, body)?.shape, spec.parse::<Thread>()?);
                mark.faces.retain(|&face| thread.is_inside(shape, face).is_ok());
            }
        }
        Ok(marks.into_iter().filter(|mark| !mark.faces.is_empty()).collect())
    }

    /// What became of what an id or a name stands for.
    pub fn fate(&mut self, scene: &mut Scene, text: &str, share: f64) -> Result<Fate> {
        let Some(id) = SelectionId::parse(text) else {
            let found = |outputs| Fate::found(outputs, Method::Name);
            return Ok(if text.contains('/') {
                named(scene, text, None).map_or_else(|failure| Fate::lost(failure.message), found)
            } else {
                Fate::lost(MALFORMED)
            });
        };
        let (id, known) = registered(scene, &id)?.map_or((id, None), |known| (known.0, Some(known.1)));
        self.follow(scene, id, known, share)
    }

    /// What became of an entity, given what was known of it when it was selected.
    pub fn follow(&mut self, scene: &mut Scene, id: SelectionId, known: Option<Selection>, share: f64) -> Result<Fate> {
        let now = self.target(scene, &id.body).map(|target| target.revision);
        if id.place.is_none() && now.is_ok() {
            return Ok(Fate::found(vec![id], Method::History));
        }
        let revision = match (&known, &now) {
            (Some(selection), _) => selection.revision,
            (None, Ok(now)) => earliest(scene.state()?, *now),
            (None, Err(failure)) => return Ok(Fate::lost(&failure.message)),
        };
        let edited = scene.state()?.steps.iter().any(|step| step.from == revision);
        if let Some(fate) =
            self.by_history(scene, revision, id.place, None)?.filter(|_| known.is_some() || (edited && id.is_plain()))
        {
            let note = known.is_none().then(|| {
                "It was never selected, so its index was read as from before the body's first recorded edit.".into()
            });
            return Ok(Fate { note, ..fate });
        }
        let Some((selection, (entity, _))) = known.zip(id.place) else {
            return Ok(Fate::lost("It is not registered. Pick it with select_topology first."));
        };
        let target = match self.target(scene, &id.body) {
            Ok(target) => target,
            Err(failure) => return Ok(Fate::lost(failure.message)),
        };
        let (names, at) = (Names::of(&target.shape), |index| SelectionId::new(&id.body, Some((entity, index))));
        let (found, sure) =
            selection.signature.as_ref().map(|signature| names.recall(entity, signature)).unwrap_or_default();
        if !found.is_empty() {
            return Ok(Fate::found(
                found.into_iter().map(at).collect(),
                if sure { Method::Name } else { Method::Likeness },
            ));
        }
        // Where names still hold, an entity that has another is another, however near it is.
        let (index, distance) = target.nearest(entity, &selection.anchor, &Transform::identity(), share);
        let in_force = selection.signature.as_ref().is_some_and(|signature| names.shares_origin(signature));
        let note = (in_force || index.is_none())
            .then(|| format!("Nothing is named {} any more.", to_json(&selection.anchor.name)));
        let outputs = index.filter(|_| !in_force).map(at).into_iter().collect();
        Ok(Fate { outputs, method: Some(if in_force { Method::Name } else { Method::Nearest }), distance, note })
    }
}
