//! Finding, loading, adding, replacing and removing bodies.

use super::store::{Contents, stays_inside};
use super::{Body, Loaded, Scene, Step, Successors, Version};
use crate::disk;
use crate::failure::{Failure, Result, excerpt, fail, suggest};
use crate::files::name_part;
use kernel_adapter::{Entity, History, Shape};
use std::collections::HashSet;

const LONGEST_ID: usize = 1000;

/// A revision that a new shape was made of.
pub struct Parent {
    pub revision: u64,
    /// None if every index is kept.
    pub successors: Option<Successors>,
    pub copy: bool,
}

impl Parent {
    pub fn through(revision: u64, history: &History, input: usize) -> Self {
        let successors = [Entity::Face, Entity::Edge, Entity::Vertex].map(|entity| history.successors(input, entity));
        Self { revision, successors: Some(successors), copy: false }
    }
}

pub fn check_id(id: &str) -> Result<()> {
    if id.is_empty() || id.len() > LONGEST_ID {
        fail!("A body id must have from 1 to {LONGEST_ID} bytes.");
    }
    Ok(())
}

impl Scene<'_> {
    pub fn body(&mut self, id: &str) -> Result<Body> {
        let manifest = self.manifest()?;
        let missing = || {
            let hint = suggest(id, manifest.bodies.iter().filter_map(|body| body.id.as_deref()));
            Failure::new(format!("Body not found: {}.{hint}", excerpt(id)))
        };
        manifest.position(id).map(|at| manifest.bodies[at].clone()).ok_or_else(missing)
    }

    /// The bodies with these ids, in the manifest's order; all of them if no ids are given.
    pub fn bodies(&mut self, ids: Option<Vec<String>>) -> Result<Vec<Body>> {
        let (ids, manifest) = (ids.unwrap_or_default(), self.manifest()?);
        let known = HashSet::<&str>::from_iter(manifest.bodies.iter().filter_map(|body| body.id.as_deref()));
        let (wanted, missing): (Vec<&str>, Vec<&str>) =
            ids.iter().map(String::as_str).partition(|id| known.contains(id));
        if let Some(first) = missing.first() {
            fail!(
                "Body ids not found: {}.{}",
                excerpt(&missing.join(", ")),
                suggest(first, manifest.bodies.iter().filter_map(|body| body.id.as_deref()))
            );
        }
        let wanted = HashSet::<&str>::from_iter(wanted);
        Ok(manifest
            .bodies
            .iter()
            .filter(|body| ids.is_empty() || body.id.as_deref().is_some_and(|id| wanted.contains(id)))
            .cloned()
            .collect())
    }

    /// Refuses an id that a new body cannot have.
    pub fn require_free(&mut self, id: &str) -> Result<()> {
        check_id(id)?;
        if self.existing()?.is_some_and(|manifest| manifest.position(id).is_some()) {
            fail!("A body with the id \"{id}\" already exists. Choose another id, or remove that body first.");
        }
        Ok(())
    }

    /// Whether a file of the manifest is in the scene directory, also once links are followed.
    fn owns(&self, file: &str) -> bool {
        let folder = self.settings.scene.join(file).parent().map(std::path::Path::canonicalize);
        let plain = std::path::Path::new(file).components().count() == 1;
        stays_inside(file)
            && (plain
                || folder
                    .zip(self.settings.scene.canonicalize().ok())
                    .is_some_and(|(f, scene)| f.is_ok_and(|f| f.starts_with(scene))))
    }

    pub fn digest(&mut self, body: &Body) -> Result<String> {
        let path = self.settings.scene.join(&body.file);
        if let Some(Some(new)) = self.pending.get(&body.file) {
            return Ok(new.digest.clone());
        } else if !self.owns(&body.file) {
            fail!("The file of body \"{}\" is outside the scene directory: {}", body.key(), body.file);
        } else if !disk::exists(&path) {
            fail!("BREP file missing: {}", path.display());
        } else if path.is_symlink() {
            self.settings.permit(&path.to_string_lossy())?;
        }
        self.store.digest(&body.file, self.settings.limits.file_bytes)
    }

    pub fn load(&mut self, body: &Body) -> Result<Loaded> {
        let version = self.version(body)?;
        if let Some(known) = self.store.known(&version) {
            return Ok(known);
        }
        let loaded = Loaded::new(self.labelled(&version, &self.bytes(&body.file)?.unwrap_or_default())?);
        self.store.keep(&version, loaded.clone());
        Ok(loaded)
    }

    /// The shape of the body with an id.
    pub fn loaded(&mut self, id: &str) -> Result<Loaded> {
        self.body(id).and_then(|body| self.load(&body))
    }

    /// A body to make something of, with its shape, which must be valid but for crossings.
    pub fn operand(&mut self, id: &str) -> Result<(Body, Shape)> {
        let body = self.body(id)?;
        let loaded = self.load(&body)?;
        match loaded.shape.require_workable() {
            Err(finding) => {
                Err(Failure::from(finding).during(format!("Body \"{id}\" is invalid, so nothing can be made of it")))
            }
            Ok(()) => Ok((body, loaded.shape)),
        }
    }

    /// The number of a body's present shape.
    pub fn revision(&mut self, body: &Body) -> Result<u64> {
        let (digest, state) = (self.digest(body)?, self.state()?);
        if state.revisions.get(&body.key()).is_none_or(|known| known.1 != digest) {
            let number = state.new_number();
            state.revisions.insert(body.key(), (number, digest));
        }
        Ok(state.revisions[&body.key()].0)
    }

    /// A name for a new file that is no other body's, and no file's that the scene does not list.
    fn free_name(&mut self, stem: &str) -> Result<String> {
        let mut listed = self.listed.take().map_or_else(|| self.edit().map(|manifest| manifest.files()), Ok)?;
        let is_free = |name: &String| {
            let path = self.settings.scene.join(name);
            let unused = || !(listed.contains(&name.to_lowercase()) || disk::exists(&path) || path.is_symlink());
            self.pending.get(name).map_or_else(unused, Option::is_none)
        };
        let mut names = (1..).map(|n| if n == 1 { format!("{stem}.brep") } else { format!("{stem}-{n}.brep") });
        let name = names.find(is_free).unwrap_or_default();
        listed.insert(name.to_lowercase());
        self.listed = Some(listed);
        Ok(name)
    }

    fn store_shape(&mut self, body: &Body, contents: Contents, mut loaded: Loaded, parents: Vec<Parent>) -> Result<()> {
        let (digest, to) = (contents.digest.clone(), self.state()?.new_number());
        loaded.shape = super::labels::filled(&loaded.shape, body, &digest);
        let version = self.keep_labels(body, &digest, &loaded.shape)?;
        self.store.keep(&version, loaded);
        self.pending.insert(body.file.clone(), Some(contents));
        self.state()?.revisions.insert(body.key(), (to, digest));
        for Parent { revision, successors, copy } in parents {
            let file = successors.is_some().then_some(self.state()?.new_number());
            let step = Step { from: revision, to, copy, file };
            step.path().into_iter().for_each(|path| self.write(&path, serde_json::to_vec(&successors).ok()));
            self.state()?.steps.push(step);
        }
        Ok(())
    }

    /// Adds a body whose id is free. Its file is `<stem>.brep`, with a part of its digest after the stem if `tagged`.
    pub fn add(
        &mut self,
        mut body: Body,
        stem: &str,
        tagged: bool,
        loaded: Loaded,
        parents: Vec<Parent>,
    ) -> Result<Body> {
        self.edit()?;
        let contents = self.file_with(&loaded.shape);
        let tag = if tagged { format!("-{}", contents.digest[..8].to_uppercase()) } else { String::new() };
        body.file = self.free_name(&format!("{}{tag}", name_part(stem)))?;
        self.store_shape(&body, contents, loaded, parents)?;
        self.edit()?.bodies.push(body.clone());
        Ok(body)
    }

    /// Gives a body a new shape, in its own file unless another body shares that.
    pub fn replace(&mut self, mut body: Body, loaded: Loaded, parents: Vec<Parent>) -> Result<Body> {
        if self.edit()?.bodies.iter().filter(|other| other.file == body.file).count() > 1 {
            body.file = self.free_name(&name_part(&body.key()))?;
            let manifest = self.edit()?;
            manifest.position(&body.key()).into_iter().for_each(|at| manifest.bodies[at].file.clone_from(&body.file));
        }
        let contents = self.file_with(&loaded.shape);
        self.store_shape(&body, contents, loaded, parents).map(|()| body)
    }

    /// Puts a changed entry in the place of the one with an id.
    pub fn change_entry(&mut self, id: &str, body: Body) -> Result<()> {
        let manifest = self.edit()?;
        manifest.position(id).into_iter().for_each(|at| manifest.bodies[at] = body.clone());
        Ok(())
    }

    /// Adds a body that was in the scene before.
    pub fn restore(&mut self, version: &Version) -> Result<()> {
        let (loaded, mut body) = (Loaded::new(self.shape_of(version)?), version.body.clone());
        body.other.remove(super::makeup::KEY);
        self.add(body, version.body.file.trim_end_matches(".brep"), false, loaded, Vec::new()).map(drop)
    }

    /// Takes out the bodies at the positions that `doomed` picks, with their files.
    pub fn remove(&mut self, doomed: impl Fn(usize) -> bool) -> Result<Vec<Body>> {
        let manifest = self.edit()?;
        let (gone, kept): (Vec<_>, Vec<_>) =
            std::mem::take(&mut manifest.bodies).into_iter().enumerate().partition(|body| doomed(body.0));
        manifest.bodies = kept.into_iter().map(|body| body.1).collect();
        let shared = manifest.files();
        self.listed = None;
        for (_, body) in &gone {
            if self.owns(&body.file) && !shared.contains(&body.file.to_lowercase()) {
                self.write(&body.file, None);
            }
            body.makeup_file().into_iter().for_each(|file| self.write(&file, None));
            self.state()?.revisions.remove(&body.key());
        }
        Ok(gone.into_iter().map(|body| body.1).collect())
    }
}
