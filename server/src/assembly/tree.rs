//! Subassemblies, and the occurrences in them as files hold those.

use super::occurrences::{Assembly, Occurrence};
use crate::failure::{Result, excerpt, fail};
use crate::scene::{Body, Scene};
use brep_io::{Component, Level};
use kernel_adapter::Transform;
use std::collections::{HashMap, HashSet};

const DEEPEST: usize = 50;

/// What the bodies of a scene are in. A body that is the parent of others heads a subassembly of its own name.
pub struct Parents {
    /// By id: the subassemblies that a body's entry names, the innermost first; or the body that it names.
    named: HashMap<String, Vec<String>>,
    heads: HashSet<String>,
}

impl Parents {
    pub fn of(bodies: &[Body]) -> Self {
        let ids = HashSet::<String>::from_iter(bodies.iter().map(Body::key));
        let named = |body: &Body| {
            let mut holders = body.holders().split_off(1);
            holders.truncate(holders.iter().position(|name| ids.contains(name)).map_or(usize::MAX, |at| at + 1));
            (body.key(), holders)
        };
        let named = HashMap::<String, Vec<String>>::from_iter(bodies.iter().map(named));
        Self { heads: named.values().flatten().filter(|name| ids.contains(*name)).cloned().collect(), named }
    }

    /// The subassemblies that a body is in, the innermost first.
    pub fn around(&self, id: &str) -> Result<Vec<&str>> {
        let mut all = Vec::from_iter(self.heads.get(id).map(String::as_str));
        let mut next = self.named.get(id);
        while let Some(names) = next {
            all.extend(names.iter().map(String::as_str));
            if all.len() > DEEPEST {
                fail!(
                    "\"{}\" is inside itself, or in more than {DEEPEST} subassemblies: look at its parent.",
                    excerpt(id)
                );
            }
            next = names.last().and_then(|last| self.named.get(last));
        }
        Ok(all)
    }

    /// Refuses bodies of which one is inside itself.
    pub fn check(bodies: &[Body]) -> Result<()> {
        let parents = Self::of(bodies);
        bodies.iter().try_for_each(|body| parents.around(&body.key()).map(drop))
    }
}

fn level(key: String, product: &str, placement: &Transform) -> Level {
    let mut level = Level::default();
    (level.key, level.product, level.instance, level.placement) =
        (key, product.into(), product.into(), placement.rows());
    level
}

impl Assembly {
    /// Its components as they lie, each under its own name.
    pub fn flat(&self) -> Vec<Component> {
        let of_occurrence = |occurrence: &Occurrence| {
            let (body, mut components) = (&self.bodies[occurrence.body], occurrence.components.clone());
            let is_whole = components.len() == 1 && occurrence.label == body.key();
            for about in components.iter_mut().map(|component| &mut component.about) {
                about.color = body.rgba().or(about.color);
                (about.roughness, about.metallic) =
                    (body.roughness.or(about.roughness), body.metallic.or(about.metallic));
                if about.name.is_empty() || (is_whole && body.name.is_some()) {
                    about.name.clone_from(&occurrence.name);
                }
            }
            components
        };
        self.occurrences.iter().flat_map(of_occurrence).collect()
    }

    /// For each occurrence, the way from the top of one tree to its product. One thing by itself has no assembly round it.
    pub fn paths(&self, scene: &mut Scene) -> Result<Vec<Vec<Level>>> {
        let (manifest, still) = (scene.manifest()?, Transform::identity());
        let (parents, mut paths) = (Parents::of(&manifest.bodies), Vec::new());
        for (at, occurrence) in self.occurrences.iter().enumerate() {
            let (part, filed) = (&self.parts[occurrence.part], &occurrence.components[0].about.path);
            let around = parents.around(&self.bodies[occurrence.body].key())?.into_iter().rev();
            let title = |name: &str| {
                if parents.heads.contains(name) {
                    format!("{name} assembly")
                } else {
                    name.rsplit('/').next().unwrap_or(name).into()
                }
            };
            let mut path = Vec::from_iter(around.map(|name| level(format!("in {name}"), &title(name), &still)));
            if occurrence.is_in_tree {
                path.extend(filed.iter().cloned());
            } else {
                let mut leaf = level(format!("use {at}"), &part.name, &occurrence.placement());
                leaf.instance.clone_from(&occurrence.name);
                filed.last().into_iter().for_each(|old| {
                    (leaf.description, leaf.properties) = (old.description.clone(), old.properties.clone())
                });
                path.push(leaf);
            }
            if let Some(leaf) = path.last_mut() {
                leaf.part_number = part.number.clone().unwrap_or_default();
                let density = part.density.map(|density| ("density".into(), density.to_string()));
                leaf.properties[0].extend(
                    part.material.clone().map(|material| ("material".into(), material)).into_iter().chain(density),
                );
            }
            paths.push(path);
        }
        if paths.windows(2).any(|two| two[0][0].key != two[1][0].key) {
            let named = manifest.other.get("metadata").and_then(|metadata| metadata["name"].as_str());
            let root = level("scene".into(), named.or(manifest.description.as_deref()).unwrap_or("Assembly"), &still);
            for path in &mut paths {
                path[0].instance =
                    Some(&path[0].instance).filter(|name| !name.is_empty()).unwrap_or(&path[0].product).clone();
                path.insert(0, root.clone());
            }
        }
        paths.iter_mut().for_each(|path| path[0].placement = still.rows());
        Ok(paths)
    }

    /// Its components in their tree, with each part under its one name.
    pub fn components(&self, scene: &mut Scene) -> Result<Vec<Component>> {
        let (mut all, mut first) = (self.flat(), 0);
        for (occurrence, path) in self.occurrences.iter().zip(self.paths(scene)?) {
            let count = occurrence.components.len();
            for (number, Component { about, shape, .. }) in all[first..first + count].iter_mut().enumerate() {
                if !occurrence.is_in_tree && count == 1 && (path.len() > 1 || about.name == occurrence.label) {
                    about.name.clone_from(&self.parts[occurrence.part].name);
                }
                about.path.clone_from(&path);
                let is_placed = shape.original().1.is_like(&about.placement());
                about.original = is_placed.then(|| format!("{}/{number}", occurrence.part));
            }
            first += count;
        }
        Ok(all)
    }
}
