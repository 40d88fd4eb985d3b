//! The things that bodies are made of, and which of those are the same part.
//!
//! A body has one occurrence for each of its instances or, if it was imported, for each product in its makeup. Occurrences are of
//! one part if their originals have the same form, unless their part numbers or materials say otherwise.

use super::materials;
use crate::failure::Result;
use crate::naming::notes;
use crate::scene::{Body, Particulars, Scene};
use brep_io::Component;
use kernel_adapter::topology::originals;
use kernel_adapter::{Entity, Shape, Transform};
use std::collections::HashMap;

/// Numbers that differ by less than one in this many are the same in two forms.
const FORM_STEPS: f64 = 1e8;

/// One thing that is made or bought.
#[derive(Clone)]
pub struct Part {
    pub name: String,
    pub number: Option<String>,
    pub material: Option<String>,
    /// As it was given.
    pub density: Option<f64>,
}

/// One use of a part.
pub struct Occurrence {
    /// The position of its body among those that were asked for.
    pub body: usize,
    /// Its body's id, with its number there if that has several: `screws[2]`.
    pub label: String,
    /// What it is called in its assembly.
    pub name: String,
    /// The position of its part.
    pub part: usize,
    pub shape: Shape,
    /// The same in the solids that a file gave, or else whole.
    pub components: Vec<Component>,
    /// Whether it has its place in the tree of a file.
    pub is_in_tree: bool,
}

/// Some bodies, taken apart.
pub struct Assembly {
    pub bodies: Vec<Body>,
    pub occurrences: Vec<Occurrence>,
    pub parts: Vec<Part>,
}

impl Part {
    pub fn known_density(&self) -> Option<f64> {
        self.density.or_else(|| materials::density(self.material.as_ref()?))
    }

    /// Takes on what another description of the same form adds, unless they contradict each other.
    fn absorb(&mut self, other: &Self) -> bool {
        fn agree<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> bool {
            a.is_none() || b.is_none() || a == b
        }
        let agrees = agree(&self.number, &other.number)
            && agree(&self.material, &other.material)
            && agree(&self.density, &other.density);
        if agrees {
            (self.number, self.material) =
                (self.number.take().or(other.number.clone()), self.material.take().or(other.material.clone()));
            self.density = self.density.or(other.density);
        }
        agrees
    }
}

/// The same for shapes that are the same where they lie, also after a trip through a file.
fn fingerprint(shape: &Shape) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    for word in String::from_utf8_lossy(&brep_io::write_brep(shape)).split_ascii_whitespace() {
        match word.parse::<f64>() {
            Ok(number) => hasher.update(&((number * FORM_STEPS).round() + 0.0).to_le_bytes()),
            Err(_) => hasher.update(word.as_bytes()),
        };
    }
    hasher.finalize()
}

/// For each of some shapes, a number that is the same for those whose originals have one form.
fn forms<'a>(shapes: impl IntoIterator<Item = &'a Shape>) -> Vec<usize> {
    let (distinct, positions) = originals(shapes);
    let counts = |shape: &Shape| {
        ([Entity::Face, Entity::Edge, Entity::Vertex].map(|entity| shape.count(entity)), shape.triangle_count())
    };
    let (mut alike, mut known) = (HashMap::<_, usize>::new(), HashMap::new());
    distinct.iter().for_each(|shape| *alike.entry(counts(shape)).or_default() += 1);
    let form = |(at, shape): (usize, &&Shape)| {
        if alike[&counts(shape)] > 1 { *known.entry(fingerprint(shape)).or_insert(at) } else { at }
    };
    let forms = Vec::from_iter(distinct.iter().enumerate().map(form));
    positions.into_iter().map(|at| forms[at]).collect()
}

impl Occurrence {
    /// The motion that takes the originals of all its components to their places, if one does.
    fn common_placement(&self) -> Option<Transform> {
        let placement = self.components[0].shape.original().1;
        self.components.iter().all(|each| each.shape.original().1.is_like(&placement)).then_some(placement)
    }

    /// From its part's own coordinates to the world's.
    pub fn placement(&self) -> Transform {
        match self.is_in_tree {
            true => self.components[0].about.placement(),
            false => self.common_placement().unwrap_or(Transform::identity()),
        }
    }

    /// What its body, its file and its labels say that it is.
    fn description(&self, body: &Body, is_alone: bool) -> Part {
        let (about, Particulars { part_number, material, density, .. }) =
            (&self.components[0].about, body.particulars());
        let (leaf, text) = (about.path.last(), |text: &String| Some(text.clone()).filter(|text| !text.is_empty()));
        let property = |key: &str| leaf.and_then(|leaf| leaf.properties[0].get(key)).and_then(text);
        let (designation, usual) =
            notes::standard(&self.components[0].shape).map(|[name, material]| (name, material)).unzip();
        let filed =
            if self.components.len() > 1 { leaf.and_then(|leaf| text(&leaf.product)) } else { text(&about.name) };
        let names = [body.name.clone().filter(|_| is_alone), filed, designation.clone(), body.name.clone()];
        Part {
            name: names.into_iter().flatten().next().unwrap_or(body.key()),
            number: part_number
                .filter(|_| is_alone || leaf.is_none())
                .or(leaf.and_then(|leaf| text(&leaf.part_number)))
                .or(property("partNumber"))
                .or(designation),
            density: density.or(property("density")
                .filter(|_| material.is_none())
                .and_then(|text| text.parse().ok())
                .filter(|density: &f64| density.is_normal() && *density > 0.0)),
            material: material.or(property("material")).or(usual),
        }
    }
}

/// The components of each occurrence of a body.
fn groups(scene: &mut Scene, body: &Body) -> Result<Vec<Vec<Component>>> {
    let filed = scene.makeup(body)?.0;
    if !filed.is_empty() {
        let is_same = |a: &Component, b: &Component| !a.about.path.is_empty() && a.about.path == b.about.path;
        return Ok(filed.chunk_by(is_same).map(<[Component]>::to_vec).collect());
    }
    let shape = scene.load(body)?.shape;
    // Different things under one number are one part, as a welded frame is.
    let is_one =
        body.particulars().part_number.is_some() && forms(shape.instances()).windows(2).any(|two| two[0] != two[1]);
    let instances = if is_one { std::slice::from_ref(&shape) } else { shape.instances() };
    Ok(instances.iter().map(|instance| vec![Component::new(instance.clone(), "")]).collect())
}

impl Assembly {
    pub fn of(scene: &mut Scene, bodies: Vec<Body>) -> Result<Self> {
        let (mut occurrences, mut descriptions, mut roots) = (Vec::new(), Vec::new(), HashMap::<String, usize>::new());
        for (at, body) in bodies.iter().enumerate() {
            let groups = groups(scene, body)?;
            let is_alone = groups.len() == 1;
            for (number, components) in groups.into_iter().enumerate() {
                let shape = Component::compound(&components)?;
                let numbered = |name: String| if is_alone { name } else { format!("{name}[{number}]") };
                let (label, name, path) = (
                    numbered(body.key()),
                    numbered(body.name.clone().unwrap_or(body.key())),
                    &components[0].about.path,
                );
                path.first().into_iter().for_each(|root| *roots.entry(root.key.clone()).or_default() += 1);
                let is_in_tree = !(path.is_empty() || (is_alone && body.particulars().parent.is_some()));
                occurrences.push(Occurrence { body: at, label, name, part: 0, shape, components, is_in_tree });
                descriptions.push(occurrences[occurrences.len() - 1].description(body, is_alone));
            }
        }
        // The file of a single part has no tree to keep.
        for occurrence in occurrences.iter_mut().filter(|occurrence| occurrence.is_in_tree) {
            occurrence.is_in_tree =
                !matches!(&occurrence.components[0].about.path[..], [root] if roots[&root.key] == 1);
        }
        let mut forms = forms(occurrences.iter().flat_map(|each| &each.components).map(|each| &each.shape)).into_iter();
        let (mut parts, mut known) = (Vec::<Part>::new(), HashMap::<_, Vec<usize>>::new());
        for (at, (occurrence, description)) in occurrences.iter_mut().zip(descriptions).enumerate() {
            let form = Vec::from_iter(forms.by_ref().take(occurrence.components.len()));
            let is_rigid = occurrence.common_placement().is_some();
            // Products that a file keeps apart stay so.
            let filed = Vec::from_iter(occurrence.components.iter().map(|each| each.about.name.clone()));
            let same = known.entry((form, filed, (!is_rigid).then_some(at))).or_default();
            occurrence.part =
                same.iter().copied().find(|&part| parts[part].absorb(&description)).unwrap_or(parts.len());
            if occurrence.part == parts.len() {
                same.push(parts.len());
                parts.push(description);
            }
        }
        Ok(Self { bodies, occurrences, parts })
    }
}
