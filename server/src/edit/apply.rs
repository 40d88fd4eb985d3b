//! Applies a feature to a body: finds the faces and edges that it names, runs it, and keeps its history.

use super::feature::{Chosen, Feature, FeatureKind};
use crate::failure::{Failure, Result, excerpt, fail};
use crate::fields::{name_of, needed, nothing_left};
use crate::inspect::facts::Facts;
use crate::naming::names::Names;
use crate::recipe::seat;
use crate::scene::{Body, Loaded, Makeup, Mark, Note, Origin, Parent, Scene, hash};
use crate::selection::remap::Mapper;
use kernel_adapter::geometry::Surface;
use kernel_adapter::{Boolean, Entity, Face, History, Shape, Thread};

/// What an edit made.
pub struct Edit {
    pub shape: Shape,
    /// With none, the shape is the body's own.
    history: Option<History>,
    /// The body that each input of the history is, if any.
    sources: Vec<Option<Body>>,
    /// The boolean that it was, and that boolean's first input.
    boolean: Option<(Boolean, Shape)>,
    /// What to remember about some faces of the result.
    pub notes: Vec<(Note, Vec<usize>)>,
    warnings: Vec<String>,
}

impl Edit {
    pub fn of(body: &Body, before: &Shape, step: &Origin, made: (Shape, History)) -> Self {
        let (shape, history) = (step.edit(before, &made), made.1);
        Self {
            shape,
            history: Some(history),
            sources: vec![Some(body.clone())],
            boolean: None,
            notes: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn facts(&self, before: &Shape) -> Facts {
        let mut facts = match &self.boolean {
            Some((operation, first)) => Facts::of(&self.shape).after_boolean(*operation, first),
            None => Facts::of(&self.shape).edited(before),
        };
        facts.warnings.extend(self.warnings.iter().cloned());
        facts
    }

    /// Puts it in the scene, in the body's place or as a copy with the id `copy`. Gives the path of its file.
    pub fn store(self, scene: &mut Scene, body: Body, copy: Option<&String>, stem: &str) -> Result<String> {
        let mut parents: Vec<Parent> = Vec::new();
        for (input, source) in self.sources.iter().enumerate().filter_map(|(i, source)| Some((i, source.as_ref()?))) {
            let (revision, copy) = (scene.revision(source)?, copy.is_some() || *source != body);
            let successors =
                self.history.as_ref().and_then(|history| Parent::through(revision, history, input).successors);
            parents.push(Parent { revision, successors, copy });
        }
        parents.dedup_by_key(|origin| origin.revision);
        let makeup = match (self.sources.first().and_then(Option::as_ref), &self.history) {
            (Some(source), Some(history)) => {
                scene.makeup(source)?.edited(&scene.load(source)?.shape, &self.shape, history)
            }
            (Some(source), None) => scene.makeup(source)?,
            (None, _) => Makeup::default(),
        };
        let shape = match self.sources.first().and_then(Option::as_ref) {
            Some(source) => self.shape.keeping_instances_of(&scene.load(source)?.shape),
            None => self.shape,
        };
        let made = match copy {
            Some(new) => scene.add(
                body.derived(new, body.name.clone()),
                &format!("{stem}-{new}"),
                true,
                Loaded::new(shape),
                parents,
            )?,
            None => scene.replace(body, Loaded::new(shape), parents)?,
        };
        if copy.is_some() {
            scene.keep_makeup_of_copy(&made, makeup)?
        } else {
            scene.keep_makeup(&made, makeup)?
        }
        for (note, faces) in self.notes {
            let revision = scene.revision(&made)?;
            scene.state()?.marks.push(Mark { revision, faces, note });
        }
        Ok(scene.settings.scene.join(made.file).to_string_lossy().into())
    }
}

/// The id of the copy, if one is asked for.
pub fn copy_id<'a>(scene: &mut Scene, id: &str, output: &'a Option<String>) -> Result<Option<&'a String>> {
    output.as_ref().filter(|new| *new != id).map(|new| scene.require_free(new).map(|()| new)).transpose()
}

/// The faces and edges that a feature names, as they are on the body now.
fn chosen(scene: &mut Scene, feature: &mut Feature, body: &Body, shape: &Shape) -> Result<Chosen> {
    let named = feature.faces.is_some()
        || feature.edges.is_some()
        || feature.selection_ids.is_some()
        || feature.selection_id.is_some();
    let (mut faces, mut edges) = (feature.faces.take().unwrap_or_default(), feature.edges.take().unwrap_or_default());
    let mut mapper = Mapper::default();
    for id in feature.selection_ids.take().into_iter().flatten().chain(feature.selection_id.take()) {
        for found in mapper.resolve(scene, &id, Some(body.key()))? {
            match found.place {
                Some((Entity::Face, index)) => faces.push(index),
                Some((Entity::Edge, index)) => edges.push(index),
                _ => fail!("{id} is not a face or an edge"),
            }
        }
    }
    match faces.iter().find(|&&face| face >= shape.faces().len()) {
        Some(face) => fail!("there is no face {face}: the body has {}", shape.faces().len()),
        None => {
            let (names, there) = (Names::of(shape), |edge: &&usize| **edge < shape.edges().len());
            let signatures = || {
                [(Entity::Face, faces.clone()), (Entity::Edge, edges.iter().filter(there).copied().collect())]
                    .map(|(entity, all)| all.into_iter().map(|index| names.signature(entity, index)).collect())
            };
            scene.chosen = (named && scene.state()?.recipe.is_some()).then(signatures);
            Ok(named.then_some((faces, edges)))
        }
    }
}

fn only_faces(chosen: Chosen, kind: &str) -> Result<Vec<usize>> {
    match chosen.unwrap_or_default() {
        (faces, edges) if edges.is_empty() => Ok(faces),
        _ => fail!("the kind \"{kind}\" takes faces, not edges"),
    }
}

fn thread(scene: &mut Scene, feature: &mut Feature, body: &Body, shape: &Shape, step: &Origin) -> Result<Edit> {
    let hole = feature.hole_ref.take_if(|name| !name.starts_with("sel:"));
    feature.selection_ids.get_or_insert_default().extend(feature.hole_ref.take());
    let mut faces = only_faces(chosen(scene, feature, body, shape)?, "thread")?;
    if let Some(name) = hole {
        let marks = Mapper::default().marks_on(scene, &body.key())?;
        let found = marks.into_iter().rfind(|mark| mark.note == Note::Hole { id: name.clone() });
        faces.extend(
            found
                .ok_or_else(|| Failure::new(format!("the body has no hole with the id \"{}\"", excerpt(&name))))?
                .faces,
        );
    }
    let (Some(&first), Some(thread)) = (faces.first(), feature.thread()?) else {
        return if faces.is_empty() {
            fail!("a thread needs a cylindrical face")
        } else {
            needed(&mut None, "thread_spec", "thread")
        };
    };
    let (inside, modeled) = (thread.is_inside(shape, first)?, feature.modeled.take().unwrap_or(false));
    if faces
        .iter()
        .map(|&face| thread.is_inside(shape, face))
        .collect::<kernel_adapter::Result<Vec<_>>>()?
        .contains(&!inside)
    {
        fail!("the faces must be all bores or all rods");
    }
    let note = Note::Thread { spec: thread.to_string(), length: thread.length, inside, modeled };
    if !modeled {
        return Ok(Edit {
            warnings: Vec::new(),
            shape: shape.clone(),
            history: None,
            sources: vec![Some(body.clone())],
            boolean: None,
            notes: faces.into_iter().map(|face| (note.clone(), vec![face])).collect(),
        });
    }
    let (result, history) = shape.thread_faces(&faces, &thread)?;
    let now = history.successors(0, Entity::Face);
    let notes = faces.iter().map(|&face| (note.clone(), now[face].clone())).collect();
    Ok(Edit { notes, ..Edit::of(body, shape, step, (result, history)) })
}

fn combine(
    scene: &mut Scene,
    feature: &mut Feature,
    (shape, body): (&Shape, &Body),
    (label, step): (Option<&String>, &Origin),
    kind: &str,
) -> Result<Edit> {
    let (own, thread) =
        ((shape.clone(), Some(body.clone())), if feature.kind == FeatureKind::Hole { feature.thread()? } else { None });
    let (operation, [first, second]) = if feature.kind == FeatureKind::Boolean {
        let mut input = |id: Option<String>| match id.filter(|id| id != "@input") {
            Some(id) => scene.operand(&id).map(|(body, shape)| (shape, Some(body))),
            None => Ok(own.clone()),
        };
        let inputs = [input(feature.left.take())?, input(Some(needed(&mut feature.right, "right", kind)?))?];
        (needed(&mut feature.op, "op", kind)?.into(), inputs)
    } else {
        let is_on_face = matches!(feature.kind, FeatureKind::Emboss | FeatureKind::Extrude);
        let faces = if is_on_face { only_faces(chosen(scene, feature, body, shape)?, kind)? } else { Vec::new() };
        let (operation, tool, roles) = feature.tool(shape, (&faces, thread.as_ref()), kind)?;
        (operation, [own, (step.solid(&tool, roles), None)])
    };
    let (shape, history) = first
        .1
        .as_ref()
        .map_or(Ok(Makeup::default()), |body| scene.makeup(body))?
        .boolean(&first.0, operation, &second.0)?;
    // A hole's bore is the narrowest cylinder of its tool.
    let radius = |(index, face): (usize, &Face)| {
        if let Surface::Cylinder { radius, .. } = face.surface() { Some((index, *radius)) } else { None }
    };
    let bore =
        second.0.faces().iter().enumerate().filter_map(radius).min_by(|a, b| a.1.total_cmp(&b.1)).map(|bore| bore.0);
    let bore = bore.filter(|_| feature.kind == FeatureKind::Hole);
    let mut notes = Vec::from_iter(label.map(|id| Note::Hole { id: id.clone() }));
    if let Some((thread, face)) =
        thread.zip(bore.and_then(|bore| history.successors(1, Entity::Face)[bore].first().copied()))
    {
        let inside = thread.to_string().parse::<Thread>()?.is_inside(&shape, face)?;
        notes.push(Note::Thread { spec: thread.to_string(), length: thread.length, inside, modeled: false });
    }
    let notes = notes
        .into_iter()
        .filter_map(|note| Some((note, history.successors(1, Entity::Face).swap_remove(bore?))))
        .collect();
    Ok(Edit {
        warnings: Vec::new(),
        shape,
        history: Some(history),
        sources: vec![first.1, second.1],
        boolean: Some((operation, first.0)),
        notes,
    })
}

/// The step that names the faces of the next feature.
fn next_step(scene: &mut Scene, label: Option<&String>, kind: &str) -> Result<Origin> {
    let state = scene.state()?;
    state.features += 1;
    let named = Origin::named(&label.cloned().unwrap_or(format!("{kind}{}", state.features)), 0);
    Ok(Origin { key: hash(format_args!("{} {}", named.key, state.features)), line: u32::MAX, ..named })
}

/// Runs a feature on a body's shape. The scene has the result once that is stored.
pub fn apply(scene: &mut Scene, body: &Body, shape: &Shape, mut feature: Feature) -> Result<Edit> {
    use FeatureKind::*;
    let (kind, label) = (&name_of(&feature.kind), feature.id.take());
    let step = &next_step(scene, label.as_ref(), kind)?;
    let (start, is_placed) = (feature.start(), matches!(feature.kind, Hole | Extrude | Revolve));
    let mut run = || match feature.kind {
        Hole | Extrude | Revolve | Boolean | Emboss | Rib => {
            combine(scene, &mut feature, (shape, body), (label.as_ref(), step), kind)
        }
        Thread => thread(scene, &mut feature, body, shape, step),
        Fillet | Chamfer => {
            let chosen = chosen(scene, &mut feature, body, shape)?;
            let (made, warnings) = feature.blend(shape, chosen, kind)?;
            Ok(Edit { warnings, ..Edit::of(body, shape, step, made) })
        }
        Scale | Trim => Ok(Edit::of(body, shape, step, feature.reshape(shape, &[], kind)?)),
        FullRound | Shell | Draft | MoveFace | DeleteFace | Thicken => {
            let faces = only_faces(chosen(scene, &mut feature, body, shape)?, kind)?;
            Ok(Edit::of(body, shape, step, feature.reshape(shape, &faces, kind)?))
        }
    };
    let edit = run().map_err(|failure| failure.during(format!("The {kind} feature failed on \"{}\"", body.key())))?;
    nothing_left(&feature, kind)?;
    if is_placed && scene.state()?.recipe.is_some() {
        scene.seat = Some(seat::of(&scene.load(body)?, &edit.shape, start.as_ref()));
    }
    Ok(edit)
}
