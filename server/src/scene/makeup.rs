//! What an imported body is made up of: its parts' names, colours and places in an assembly, kept for export.
//!
//! A makeup holds for one shape of its body. Tools that move or edit the body hand it on to the next.

use super::store::OWN_FOLDER;
use super::{Body, Scene};
use crate::failure::Result;
use brep_io::{About, Component};
use kernel_adapter::topology::{FaceId, Part};
use kernel_adapter::{Boolean, Entity, Face, History, Shape, Transform};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};

/// The key of a body's entry in the manifest that holds the number of its file.
pub const KEY: &str = "makeup";

#[derive(Serialize, Deserialize)]
struct Stored {
    /// Of the body's file when this was written.
    digest: String,
    /// In order, each with how many parts of the shape it has.
    components: Vec<(usize, About)>,
}

/// The components of a body, or none if its file said nothing of any.
#[derive(Clone, Default)]
pub struct Makeup(pub Vec<Component>);

fn face_ids(parts: &[Part]) -> impl Iterator<Item = FaceId> {
    parts.iter().flat_map(Part::faces).map(Face::id)
}

impl Makeup {
    /// That of some components of a file. `import` tells the file's products from those of others.
    pub fn imported(mut components: Vec<Component>, import: u64) -> Self {
        components
            .iter_mut()
            .flat_map(|each| &mut each.about.original)
            .for_each(|key| *key = format!("{import}/{key}"));
        if components.iter().all(|component| component.about == About::default()) {
            return Self::default();
        }
        Self(components).apart(import)
    }

    /// The same, as an assembly of its own, which no other body is part of.
    fn apart(mut self, number: u64) -> Self {
        self.0
            .iter_mut()
            .filter_map(|each| each.about.path.first_mut())
            .for_each(|root| root.key = format!("{number}/{}", root.key));
        self
    }

    /// Whether its solids are separate parts, which an edit must not fuse.
    fn is_assembly(&self) -> bool {
        self.0.len() > 1
    }

    /// A boolean on a body with this makeup.
    pub fn boolean(&self, shape: &Shape, operation: Boolean, tool: &Shape) -> kernel_adapter::Result<(Shape, History)> {
        match self.is_assembly() {
            true => shape.boolean_each(operation, tool),
            false => shape.boolean(operation, std::slice::from_ref(tool)),
        }
    }

    /// That of a row of copies, each moved by its transform.
    pub fn moved(&self, copies: &[Transform]) -> Self {
        let mut all = Vec::new();
        for (copy, by) in copies.iter().enumerate() {
            for mut component in self.0.iter().cloned() {
                // A whole assembly moves by its top instances, and one part of it by its own.
                let depth = if self.is_assembly() { 1 } else { component.about.path.len().saturating_sub(1) };
                component.about.move_instance(depth, by);
                let level = component.about.path.get_mut(depth).filter(|_| copy > 0);
                level.into_iter().for_each(|level| level.key = format!("{}+{copy}", level.key));
                all.push(component);
            }
        }
        Self(all)
    }

    /// That of `after`, which an edit made of `before` as its first input. Each part goes with most of its faces.
    pub fn edited(&self, before: &Shape, after: &Shape, history: &History) -> Self {
        if self.0.is_empty() {
            return Self::default();
        }
        let (successors, mut heirs) = (history.successors(0, Entity::Face), HashMap::new());
        for (number, Component { shape, about, .. }) in self.0.iter().enumerate().rev() {
            let colors = BTreeMap::from_iter(about.face_colors.iter().copied());
            for (own, face) in shape.faces().iter().enumerate() {
                let now = before.index().face_numbers.get(&face.id()).into_iter().flat_map(|&old| &successors[old]);
                heirs.extend(now.map(|&new| (after.faces()[new].id(), (number, colors.get(&own).copied()))));
            }
        }
        let owner = |part: &Part| {
            let mut votes: BTreeMap<usize, usize> = BTreeMap::new();
            part.faces()
                .filter_map(|face| heirs.get(&face.id()))
                .for_each(|heir| *votes.entry(heir.0).or_default() += 1);
            votes.into_iter().rev().max_by_key(|vote| vote.1).map(|vote| vote.0).or((!self.is_assembly()).then_some(0))
        };
        let (owners, mut start) = (Vec::from_iter(after.parts().iter().map(owner)), 0);
        let component = |run: &[Option<usize>]| {
            let mut new = Component::new(after.with_parts(start..start + run.len()), "");
            start += run.len();
            if let Some(old) = run[0].map(|number| &self.0[number]) {
                let color = |(own, face): (usize, &Face)| Some((own, heirs.get(&face.id())?.1?));
                new.about = old.about.clone();
                new.about.face_colors = new.shape.faces().iter().enumerate().filter_map(color).collect();
                new.about.original.take_if(|_| !face_ids(old.shape.parts()).eq(face_ids(new.shape.parts())));
            }
            new
        };
        Self(owners.chunk_by(|a, b| a == b).map(component).collect())
    }
}

impl Body {
    pub(super) fn makeup_file(&self) -> Option<String> {
        Some(format!("{OWN_FOLDER}/makeup/{}.json", self.other.get(KEY)?.as_u64()?))
    }
}

impl Scene<'_> {
    /// Notes the makeup of a body's present shape.
    pub fn keep_makeup(&mut self, body: &Body, Makeup(components): Makeup) -> Result<()> {
        if components.is_empty() {
            body.makeup_file().into_iter().for_each(|file| self.write(&file, None));
            return Ok(());
        }
        let components = components.into_iter().map(|each| (each.shape.part_count(), each.about)).collect();
        let (stored, mut body) = (Stored { digest: self.digest(body)?, components }, body.clone());
        if body.makeup_file().is_none() {
            body.other.insert(KEY.into(), self.state()?.new_number().into());
            let listed = self.edit()?.bodies.iter_mut().rfind(|listed| listed.file == body.file);
            listed.into_iter().for_each(|listed| listed.other.clone_from(&body.other));
        }
        body.makeup_file().into_iter().for_each(|file| self.write(&file, serde_json::to_vec(&stored).ok()));
        Ok(())
    }

    /// The same, for a body that stands beside the one that it was made of.
    pub fn keep_makeup_of_copy(&mut self, body: &Body, makeup: Makeup) -> Result<()> {
        let number = if makeup.0.is_empty() { 0 } else { self.state()?.new_number() };
        self.keep_makeup(body, makeup.apart(number))
    }

    /// If another program has changed the body, only a single part keeps its name and place.
    pub fn makeup(&mut self, body: &Body) -> Result<Makeup> {
        let Some(Stored { digest, mut components }) =
            body.makeup_file().map(|file| self.read_json(&file)).transpose()?.flatten()
        else {
            return Ok(Makeup::default());
        };
        let (shape, mut start) = (self.load(body)?.shape, 0);
        if digest != self.digest(body)? {
            let [(count, about)] = &mut components[..] else { return Ok(Makeup::default()) };
            (*count, about.original, about.face_colors) = (shape.part_count(), None, Vec::new());
        }
        let component = |(count, about): (usize, About)| {
            let mut component = Component::new(shape.with_parts(start..start + count), "");
            (start, component.about) = (start + count, about);
            component
        };
        Ok(Makeup(components.into_iter().map(component).collect()))
    }
}
