//! Taking occurrences out of a body, and putting other parts in their places.

use crate::assembly::occurrences::{Assembly, Occurrence};
use crate::failure::{Result, excerpt, fail, suggest};
use crate::scene::{Body, Loaded, Makeup, Parent, Particulars, Scene};
use brep_io::Component;
use kernel_adapter::Entity;
use std::collections::{BTreeSet, HashSet};

const ENTITIES: [Entity; 3] = [Entity::Face, Entity::Edge, Entity::Vertex];

impl Assembly {
    /// The occurrences that some words stand for: each a label, a number, or the name or the number of a part or an instance.
    fn chosen(&self, words: &[String]) -> Result<BTreeSet<usize>> {
        let names = |at: usize| {
            let (occurrence, part) = (&self.occurrences[at], &self.parts[self.occurrences[at].part]);
            let levels =
                occurrence.components[0].about.path.iter().skip(1).flat_map(|level| [&level.instance, &level.product]);
            [&part.name, &occurrence.label].into_iter().chain(&part.number).chain(levels).map(String::as_str)
        };
        let (mut chosen, all) = (BTreeSet::new(), 0..self.occurrences.len());
        for word in words {
            let found = Vec::from_iter(all.clone().filter(|&at| names(at).any(|name| name == word)));
            let numbered = word.parse().ok().filter(|at| found.is_empty() && all.contains(at));
            if found.is_empty() && numbered.is_none() {
                let known = BTreeSet::from_iter(all.clone().flat_map(names).filter(|name| !name.is_empty()));
                fail!("The body has no part \"{}\".{}", excerpt(word), suggest(word, known));
            }
            chosen.extend(found.into_iter().chain(numbered));
        }
        Ok(chosen)
    }
}

/// The components of some occurrences, given by rising positions.
fn components_of(all: &[Occurrence], some: &[usize]) -> Vec<Component> {
    some.iter().flat_map(|&at| all[at].components.iter().cloned()).collect()
}

/// Some components as a body's shape and its makeup.
fn gathered(components: Vec<Component>, is_filed: bool) -> Result<(Loaded, Makeup)> {
    let shape = Component::compound(&components)?;
    Ok((Loaded::new(shape), Makeup(if is_filed { components } else { Vec::new() })))
}

/// Makes a body of each of the chosen occurrences of one, or of all. Gives their ids, and whether anything is left of it.
pub fn separate(scene: &mut Scene, id: &str, words: Option<&[String]>) -> Result<(Vec<(String, String)>, bool)> {
    let body = scene.body(id)?;
    let assembly = Assembly::of(scene, vec![body.clone()])?;
    let (all, is_filed, revision) = (&assembly.occurrences, !scene.makeup(&body)?.0.is_empty(), scene.revision(&body)?);
    let chosen = words.map_or(Ok((0..all.len()).collect()), |words| assembly.chosen(words))?;
    if all.len() < 2 || chosen.is_empty() {
        fail!("\"{id}\" has {} parts, and {} are chosen: there is nothing to separate.", all.len(), chosen.len());
    }
    let counts = Vec::from_iter(all.iter().map(|each| ENTITIES.map(|entity| each.shape.count(entity))));
    let shape = scene.load(&body)?.shape;
    let adds_up = (0..3).all(|i| counts.iter().map(|count| count[i]).sum::<usize>() == shape.count(ENTITIES[i]));
    // History is only for the selections and marks that there are, and is as long as the whole body for each new one.
    let state = scene.state()?;
    let is_followed = adds_up
        && (state.selections.len() + state.marks.len() > 0)
        && chosen.len() * shape.count(Entity::Edge) < 1 << 20;
    let parents = |some: &[usize], copy: bool| {
        let successors = |i: usize| {
            let mut next = 0..;
            let kept = counts
                .iter()
                .enumerate()
                .flat_map(|(at, count)| std::iter::repeat_n(some.binary_search(&at).is_ok(), count[i]));
            kept.map(|kept| Vec::from_iter(next.by_ref().take(usize::from(kept)))).collect()
        };
        Vec::from_iter(is_followed.then(|| Parent { revision, successors: Some([0, 1, 2].map(successors)), copy }))
    };
    let taken = HashSet::<String>::from_iter(scene.edit()?.bodies.iter().map(Body::key));
    let (ids, mut made) = ((1..).map(|number| format!("{id}_{number}")).filter(|new| !taken.contains(new)), Vec::new());
    for (&at, new) in chosen.iter().zip(ids) {
        let ((loaded, makeup), part) = (gathered(components_of(all, &[at]), is_filed)?, &assembly.parts[all[at].part]);
        let mut entry = body.derived(&new, Some(part.name.clone()));
        entry.color =
            entry.color.or(all[at].components[0].about.color.filter(|_| all[at].components.len() == 1).map(Vec::from));
        let parent = body.particulars().parent.filter(|_| !all[at].is_in_tree);
        entry.describe(&Particulars { part_number: part.number.clone(), parent, ..body.particulars() });
        let entry = scene.add(entry, &new, false, loaded, parents(&[at], true))?;
        scene.keep_makeup(&entry, makeup)?;
        made.push((new, part.name.clone()));
    }
    // They go on moving with the rest.
    for side in scene
        .state()?
        .joints
        .iter_mut()
        .flat_map(|joint| &mut joint.sides)
        .filter(|side| side.iter().any(|name| name == id))
    {
        side.extend(made.iter().map(|made| made.0.clone()));
    }
    let rest = Vec::from_iter((0..all.len()).filter(|at| !chosen.contains(at)));
    if rest.is_empty() {
        let at = scene.edit()?.position(id);
        scene.remove(|position| Some(position) == at)?;
        scene.forget(&[id.into()])?;
    } else {
        let (loaded, makeup) = gathered(components_of(all, &rest), is_filed)?;
        let body = scene.replace(body, loaded, parents(&rest, false))?;
        scene.keep_makeup(&body, makeup)?;
        scene.drop_provenance(&[id.into()])?;
    }
    Ok((made, !rest.is_empty()))
}

/// Puts the part of the body `with` where that of the body `id` is, or `everywhere` that it is. Gives the bodies that changed.
pub fn replace(scene: &mut Scene, id: &str, with: &str, everywhere: bool) -> Result<Vec<String>> {
    let ids = [id, with].map(String::from);
    let bodies =
        scene.bodies(Some(ids.clone().into())).and_then(|two| if everywhere { scene.bodies(None) } else { Ok(two) })?;
    let assembly = Assembly::of(scene, bodies)?;
    let sole = |id: &str| {
        let own = Vec::from_iter(assembly.occurrences.iter().filter(|each| assembly.bodies[each.body].key() == id));
        match own.iter().all(|each| each.part == own[0].part) {
            true => Ok(own[0]),
            false => fail!("\"{id}\" holds different parts. Take out the one that you mean with separate_parts."),
        }
    };
    let (old, new) = (sole(id)?.part, sole(with)?);
    let (part, source, mut changed) = (&assembly.parts[new.part], &assembly.bodies[new.body], Vec::new());
    let pieces =
        new.components.iter().map(|each| each.within(&new.placement())).collect::<kernel_adapter::Result<Vec<_>>>()?;
    for run in assembly.occurrences.chunk_by(|a, b| a.body == b.body) {
        let mut body = assembly.bodies[run[0].body].clone();
        if body.key() == with || run.iter().all(|each| each.part != old) {
            continue;
        }
        let mut components = Vec::new();
        for occurrence in run {
            components.extend(occurrence.components.iter().filter(|_| occurrence.part != old).cloned());
            for (piece, model) in pieces.iter().zip(&new.components).filter(|_| occurrence.part == old) {
                let mut component = Component::new(piece.transformed(&occurrence.placement())?, &part.name);
                (component.about.color, component.about.face_colors) =
                    (source.rgba().or(model.about.color), model.about.face_colors.clone());
                component.about.path.clone_from(&occurrence.components[0].about.path);
                if let Some(leaf) = component.about.path.last_mut() {
                    (leaf.product, leaf.part_number) = (part.name.clone(), part.number.clone().unwrap_or_default());
                    (leaf.description, leaf.properties[0]) =
                        (String::new(), part.material.iter().map(|name| ("material".into(), name.clone())).collect());
                }
                components.push(component);
            }
        }
        if run.iter().all(|each| each.part == old) {
            (body.name, body.color) = (Some(part.name.clone()), source.color.clone());
            let (part_number, material) = (part.number.clone(), part.material.clone());
            body.describe(&Particulars { part_number, material, density: part.density, ..body.particulars() });
            scene.change_entry(&body.key(), body.clone())?;
        }
        let (loaded, makeup) = gathered(components, !scene.makeup(&body)?.0.is_empty())?;
        let body = scene.replace(body, loaded, Vec::new())?;
        scene.keep_makeup(&body, makeup)?;
        changed.push(body.key());
    }
    scene.drop_provenance(&changed).map(|()| changed)
}
