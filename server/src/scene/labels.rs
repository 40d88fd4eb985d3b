//! A body's file, and beside it the labels of its faces, which that has no place for.
//!
//! The instances of a part share the text of its faces and the file of their labels, in memory and on the way to the disk.

use super::state::Labelling;
use super::store::{Contents, OWN_FOLDER, digest};
use super::{Body, Listing, Origin, Renaming, Scene, hash};
use crate::failure::Result;
use kernel_adapter::Shape;
use kernel_adapter::topology::{Label, originals};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::sync::Arc;

/// A body as it is at one time. Its files are kept for as long as the state refers to them.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub body: Body,
    pub digest: String,
    /// The digest of the file of its labels.
    pub labels: Option<String>,
    /// If it is one instance, those are its original's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub renamings: Vec<Renaming>,
}

/// The labels of each face.
type Table = Vec<Vec<(String, u64, u64, u32)>>;

/// A file of labels.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Whole(Table),
    /// A table for each original, and for each instance the position of its own.
    Instances {
        tables: Vec<Table>,
        instances: Vec<(usize, Vec<Renaming>)>,
    },
}

/// What the files of an original's instances have in common.
pub struct Written {
    /// It keeps its address while it is held here.
    _original: Shape,
    core: Arc<[u8]>,
    labels: Contents,
}

pub fn file_of(digest: &str) -> String {
    format!("{OWN_FOLDER}/labels/{digest}.json")
}

/// Names the faces that have no label by their indices, in a way that holds only for this very file.
pub fn filled(shape: &Shape, body: &Body, digest: &str) -> Shape {
    Origin { key: hash(digest), kin: hash(digest), ..Origin::named(&body.key(), 0) }.fill(shape)
}

fn table(shape: &Shape) -> Table {
    let row = |label: &Label| (label.name.to_string(), label.key, label.kin, label.rank);
    shape.faces().iter().map(|face| face.labels().iter().map(row).collect()).collect()
}

fn labelled(shape: &Shape, table: &Table) -> Shape {
    let label = |(name, key, kin, rank): &(String, u64, u64, u32)| Label {
        name: name.as_str().into(),
        key: *key,
        kin: *kin,
        rank: *rank,
    };
    if table.len() == shape.faces().len() {
        shape.relabelled(|index, _| table[index].iter().map(label))
    } else {
        shape.clone()
    }
}

fn renamed(instance: Shape, renamings: &[Renaming]) -> Shape {
    renamings.iter().fold(instance, |instance, renaming| renaming.clone().on(&instance))
}

impl Stored {
    fn of(shape: &Shape) -> Contents {
        let (distinct, positions) = originals(shape.instances());
        let stored = match shape.instances() {
            [_] => Self::Whole(table(distinct[0])),
            all => Self::Instances {
                tables: distinct.into_iter().map(table).collect(),
                instances: positions.into_iter().zip(all.iter().map(Renaming::of)).collect(),
            },
        };
        serde_json::to_vec(&stored).unwrap_or_default().into()
    }

    fn put_on(&self, shape: &Shape) -> Result<Shape> {
        let (tables, instances) = match self {
            Self::Whole(table) => return Ok(labelled(shape, table)),
            Self::Instances { tables, instances } => (tables, instances),
        };
        if instances.len() != shape.instances().len() || instances.iter().any(|instance| instance.0 >= tables.len()) {
            return Ok(shape.clone());
        }
        let (mut known, mut all) = (HashMap::new(), Vec::new());
        for ((original, placement), (table, renamings)) in shape.instances().iter().map(Shape::original).zip(instances)
        {
            let original =
                known.entry((original.address(), table)).or_insert_with(|| labelled(original, &tables[*table]));
            all.push(renamed(original.transformed(&placement)?, renamings));
        }
        Ok(Shape::compound(&all)?)
    }
}

impl Scene<'_> {
    pub fn version(&mut self, body: &Body) -> Result<Version> {
        let digest = self.digest(body)?;
        // A damaged state does not keep a body from being read.
        let known = self.state().ok().and_then(|state| state.labels.get(&body.file)).filter(|known| known.0 == digest);
        let (labels, renamings) = known.map(|known| (known.1.clone(), known.2.clone())).unzip();
        Ok(Version { body: body.clone(), digest, labels, renamings: renamings.unwrap_or_default() })
    }

    /// Every body. Of those with one id the first counts, and one whose file cannot be read has an empty digest.
    pub fn listing(&mut self) -> Result<Listing> {
        let bodies = self.existing()?.map(|manifest| manifest.bodies.clone()).unwrap_or_default();
        let version = |body| {
            self.version(&body).unwrap_or(Version { body, digest: String::new(), labels: None, renamings: Vec::new() })
        };
        Ok(bodies.into_iter().rev().map(version).map(|version| (version.body.key(), version)).collect())
    }

    fn written(&mut self, original: &Shape) -> &Written {
        self.written.entry(original.address()).or_insert_with(|| Written {
            _original: original.clone(),
            core: brep_io::brep_core(&brep_io::write_brep(original)).into(),
            labels: Stored::of(original),
        })
    }

    /// The file of a body with a shape.
    pub(super) fn file_with(&mut self, shape: &Shape) -> Contents {
        if !shape.is_instance() {
            return brep_io::write_brep(shape).into();
        }
        let (original, by) = shape.original();
        Contents::around(&self.written(original).core, brep_io::brep_wrapping(&by))
    }

    /// Keeps the labels of a body whose file has the digest `contents`.
    pub(super) fn keep_labels(&mut self, body: &Body, contents: &str, shape: &Shape) -> Result<Version> {
        let (original, renamings) = (shape.original().0, Renaming::of(shape));
        let file = if shape.is_instance() { self.written(original).labels.clone() } else { Stored::of(shape) };
        let own = file.digest.clone();
        self.pending.insert(file_of(&own), Some(file));
        self.state()?.labels.insert(body.file.clone(), Labelling(contents.into(), own.clone(), renamings.clone()));
        Ok(Version { body: body.clone(), digest: contents.into(), labels: Some(own), renamings })
    }

    /// The shape that a body has or had, with its labels.
    pub fn shape_of(&self, version: &Version) -> Result<Shape> {
        self.labelled(version, &self.former(&version.body.file, &version.digest)?)
    }

    pub(super) fn labelled(
        &self,
        Version { body, digest: own, labels, renamings }: &Version,
        bytes: &[u8],
    ) -> Result<Shape> {
        let parse = |bytes: &[u8]| {
            let shape = brep_io::read_brep(bytes).map_err(crate::formats::unreadable(&body.file))?.shape;
            let stored = labels
                .as_ref()
                .and_then(|own| serde_json::from_slice::<Stored>(&self.former(&file_of(own), own).ok()?).ok());
            stored.map_or(Ok(shape.clone()), |stored| stored.put_on(&shape))
        };
        let Some((text, placement)) = brep_io::unplaced_brep(bytes) else {
            return Ok(filled(&parse(bytes)?, body, own));
        };
        let key = (digest(&text), labels.clone());
        let known = self.store.originals.borrow().get(&key).cloned();
        let original = known.map_or_else(|| parse(&text), Ok)?;
        self.store.originals.borrow_mut().insert(key, original.clone());
        Ok(filled(&renamed(original.transformed(&placement)?, renamings), body, own))
    }
}
