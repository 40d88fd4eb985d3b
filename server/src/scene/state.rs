//! `.occtmcp/state.json`: selections, history and snapshots. The directory is a whole scene without it.
//!
//! Each shape that a body has had is a *revision*, with a number. An edit is a *step* from one revision to another. A
//! selection belongs to the revision that it was made on, and is carried along the steps from there.

use super::{Anchor, Joint, Renaming, Signature, Version};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub const VERSION: u32 = 1;
const MOST_SNAPSHOTS: usize = 10;
/// Steps that no selection needs are kept only up to this many.
const MOST_STEPS: usize = 200;

#[derive(Deserialize)]
pub struct Versioned {
    pub version: u32,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    pub(super) version: u32,
    last_number: u64,
    /// For each body id, its revision and the digest of its file. If the file differs, another program changed it.
    pub revisions: BTreeMap<String, (u64, String)>,
    pub steps: Vec<Step>,
    pub selections: BTreeMap<String, Selection>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Mark>,
    /// For each dimension, what each of its anchors is on.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub pins: BTreeMap<String, BTreeMap<String, Selection>>,
    /// For each body file.
    pub labels: BTreeMap<String, Labelling>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub joints: Vec<Joint>,
    /// The bodies before each of the last changes, the oldest first.
    snapshots: Vec<Snapshot>,
    /// How many features tools have applied since the last script, which gives the next its name.
    pub features: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recipe: Option<Recipe>,
    /// Each with its verdict.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requirements: Vec<serde_json::Value>,
    /// Whether a script wrote `output.step`, so that the next change may remove it; and what it wrote.
    pub wrote_step: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step_digest: Option<String>,
    /// The digest of each body as a script made it. Any other body is work that no script brings back.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub scripted: BTreeMap<String, String>,
}

/// The digest of a body's file, that of the file of its labels, and what makes its own labels of those.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Labelling(
    pub String,
    pub String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")] pub Vec<Renaming>,
);

/// Bodies by id.
pub type Listing = BTreeMap<String, Version>;

/// The bodies that differ from those of the next snapshot, with none for one that was not there yet. The last has all.
type Snapshot = BTreeMap<String, Option<Version>>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub from: u64,
    pub to: u64,
    /// Whether it made a copy beside the original, which selections stay on while it lasts.
    pub copy: bool,
    /// The number of the file of its successors. With none, every index is kept.
    pub file: Option<u64>,
}

/// For faces, edges and vertices: the new indices of each old one.
pub type Successors = [Vec<Vec<usize>>; 3];

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Selection {
    pub revision: u64,
    /// The geometry when it was selected.
    pub anchor: Anchor,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signature: Option<Signature>,
    /// The ids that it had before its body was renamed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former_ids: Vec<String>,
}

/// What a feature said about some faces. Like a selection, it follows them through later edits.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub revision: u64,
    pub faces: Vec<usize>,
    pub note: Note,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Note {
    Hole { id: String },
    Thread { spec: String, length: Option<f64>, inside: bool, modeled: bool },
}

/// The value of a script's parameter.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a parameter's value must be a number, a string or a boolean")]
pub enum Choice {
    Number(f64),
    Bool(bool),
    Text(String),
}

/// By the names of their parameters.
pub type Choices = BTreeMap<String, Choice>;

impl std::fmt::Display for Choice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Text(text) => write!(f, "{:?}", crate::failure::excerpt(text)),
        }
    }
}

impl schemars::JsonSchema for Choice {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Choice".into()
    }

    /// Strict clients take one type or none.
    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"description": "A number, a string or a boolean."})
    }
}

/// What a stored script is written in. A scene that does not say has Starlark, which `script/starlark.py` makes up for.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Language {
    #[default]
    Starlark,
    Python,
}

/// How the scene came to be, from the last script that has parameters on.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub source: String,
    #[serde(default)]
    pub language: Language,
    /// Those that were set from outside.
    pub values: Choices,
    /// What its scripts declare, with the values that they have now, for a viewer's sliders.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<serde_json::Value>,
    pub deeds: Vec<Deed>,
    /// The digest of each body after the last of them.
    pub outcome: BTreeMap<String, String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Deed {
    Script,
    /// A later script that kept the other bodies, with the values that were set for it.
    Addition {
        source: String,
        #[serde(default)]
        language: Language,
        values: Choices,
    },
    /// With the faces and the edges that it was on.
    Tool {
        name: String,
        arguments: serde_json::Value,
        chosen: Option<[Vec<Signature>; 2]>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        seat: Option<Box<Seat>>,
    },
    /// A body came from a file, or from another program.
    Put(Box<Version>),
    Drop {
        id: String,
    },
}

/// How a hole, an extrusion or a revolution sat on its body.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Seat {
    /// The face that it started on, with a point of that face and the feature's direction.
    pub start: Option<(Signature, [[f64; 3]; 2])>,
    /// How many solids and voids it added.
    pub shells: i64,
}

impl Default for State {
    fn default() -> Self {
        let (revisions, steps, selections, marks, pins, labels, snapshots, requirements) = Default::default();
        let (last_number, features, recipe, wrote_step, step_digest, scripted, joints) = Default::default();
        Self {
            version: VERSION,
            last_number,
            revisions,
            steps,
            selections,
            marks,
            pins,
            labels,
            joints,
            snapshots,
            features,
            recipe,
            requirements,
            wrote_step,
            step_digest,
            scripted,
        }
    }
}

impl Selection {
    /// Whether two selections that would have one id are of one thing.
    pub fn is_of_same_entity(&self, other: &Self) -> bool {
        match (&self.signature, &other.signature) {
            (Some(own), Some(others)) => self.revision == other.revision || own.is_same(others),
            _ => true,
        }
    }
}

impl Step {
    pub fn path(&self) -> Option<String> {
        self.file.map(|number| format!(".occtmcp/history/{number}.json"))
    }
}

impl State {
    pub fn new_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }

    /// Keeps the ids and numbers that a later state handed out, so that none is given to something else.
    pub fn honour(&mut self, later: Self) {
        self.last_number = self.last_number.max(later.last_number);
        for (id, selection) in later.selections {
            let renamed = selection.former_ids.iter().any(|former| self.selections.contains_key(former));
            if !renamed && self.selections.get(&id).is_none_or(|own| !own.is_of_same_entity(&selection)) {
                self.selections.insert(id, selection);
            }
        }
    }

    pub fn remember(&mut self, bodies: Listing) {
        let next: Snapshot = bodies.into_iter().map(|(id, version)| (id, Some(version))).collect();
        if let Some(last) = self.snapshots.last_mut() {
            last.extend(Vec::from_iter(next.keys().filter(|id| !last.contains_key(*id)).map(|id| (id.clone(), None))));
            last.retain(|id, version| next.get(id) != Some(version));
        }
        self.snapshots.push(next);
        self.snapshots.drain(..self.snapshots.len().saturating_sub(MOST_SNAPSHOTS));
    }

    pub fn forget_snapshots(&mut self) {
        self.snapshots.clear();
    }

    pub fn snapshot_count(&self) -> usize {
        self.snapshots.len()
    }

    /// The bodies as they were some changes ago, if that is remembered.
    pub fn snapshot(&self, ago: usize) -> Option<Listing> {
        let mut bodies = Snapshot::new();
        for earlier in self.snapshots[self.snapshots.len().checked_sub(ago)?..].iter().rev() {
            bodies.extend(earlier.clone());
        }
        Some(bodies.into_iter().filter_map(|(id, version)| Some((id, version?))).collect())
    }

    /// The digests of the body files that it refers to, which must outlast their bodies.
    pub fn needed_files(&self) -> BTreeSet<String> {
        let put = self
            .recipe
            .iter()
            .flat_map(|recipe| &recipe.deeds)
            .filter_map(|deed| if let Deed::Put(version) = deed { Some(&**version) } else { None });
        self.snapshots
            .iter()
            .flat_map(|snapshot| snapshot.values().flatten())
            .chain(put)
            .flat_map(|version| version.labels.iter().chain([&version.digest]))
            .cloned()
            .collect()
    }

    /// The revisions that lead to a body that is still there.
    pub fn living_line(&self) -> BTreeSet<u64> {
        let mut line: BTreeSet<u64> = self.revisions.values().map(|revision| revision.0).collect();
        for step in self.steps.iter().rev() {
            line.extend(line.contains(&step.to).then_some(step.from));
        }
        line
    }

    /// Drops the steps that lead nowhere, and old ones that no selection has still to take.
    pub fn prune(&mut self) {
        let (line, mut old) = (self.living_line(), self.steps.len().saturating_sub(MOST_STEPS));
        let mut needed: BTreeSet<u64> = self.selections.values().map(|selection| selection.revision).collect();
        self.marks.retain(|mark| line.contains(&mark.revision));
        needed.extend(self.marks.iter().map(|mark| mark.revision));
        self.steps.retain(|step| {
            let wanted = old == 0 || needed.contains(&step.from);
            needed.extend(needed.contains(&step.from).then_some(step.to));
            old = old.saturating_sub(1);
            wanted && line.contains(&step.to)
        });
    }
}
