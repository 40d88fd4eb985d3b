//! The scene, as one tool call sees it. Changes are gathered here and reach the disk together, or not at all.

mod bodies;
mod change;
mod export;
mod joints;
mod journal;
mod labels;
mod makeup;
mod manifest;
mod origin;
mod sidecars;
mod signature;
mod state;
mod store;

pub use bodies::{Parent, check_id};
pub use export::{Format, Replaced};
pub use joints::{Joint, JointKind};
pub use labels::Version;
pub use makeup::Makeup;
pub use manifest::{Body, Manifest, Particulars};
pub use origin::{Origin, Renaming, hash, numbered};
pub use sidecars::{ANNOTATIONS, ZONES, body_of};
pub use signature::{Anchor, Series, Signature};
pub use state::{
    Choice, Choices, Deed, Language, Listing, Mark, Note, Recipe, Seat, Selection, State, Step, Successors,
};
pub use store::{Access, Loaded, MANIFEST, OWN_FOLDER, Store, digest};

use crate::failure::{Failure, Result, fail};
use crate::settings::Settings;
use crate::{disk, files};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::{BTreeSet, HashMap, HashSet};
use store::Pending;

const STATE: &str = ".occtmcp/state.json";
/// The last script that changed the scene, and any that ran after it but did not.
const SCRIPT: &str = ".occtmcp/script.star";
const ATTEMPT: &str = ".occtmcp/attempt.star";
/// All the bodies of a script, for as long as they stay as it made them.
const STEP_FILE: &str = "output.step";

pub struct Scene<'a> {
    store: &'a mut Store,
    pub settings: &'a Settings,
    /// Each is read when it is first needed, so that a damaged file stops only the tools that need it.
    manifest: Option<Option<Manifest>>,
    state: Option<(State, State)>,
    changed: bool,
    access: Access,
    /// The faces and the edges that this call's feature is on.
    pub chosen: Option<[Vec<Signature>; 2]>,
    /// The face that this call's feature starts on.
    pub seat: Option<Seat>,
    /// The caller's file that this call wrote over.
    pub replaced: Option<Replaced>,
    /// Whether `undo` is to take this call back, though it changes no body or annotation.
    pub undoable: bool,
    pending: Pending,
    /// The files that the manifest has listed during this call, in lower case, once a new one needs a name.
    listed: Option<HashSet<String>>,
    /// The originals that this call has written, by their addresses.
    written: HashMap<usize, labels::Written>,
    lock: Option<disk::Lock>,
}

/// As the scene's files are written: indented, with sorted keys.
pub fn pretty(value: &impl Serialize) -> String {
    let mut value = crate::fields::to_json(value);
    value.sort_all_objects();
    format!("{value:#}")
}

/// The time, as the scene's files give it.
pub fn now() -> String {
    chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Secs, true)
}

impl<'a> Scene<'a> {
    pub fn open(store: &'a mut Store, settings: &'a Settings, access: Access) -> Result<Self> {
        let lock = store.lock(access)?;
        Ok(Self {
            store,
            settings,
            manifest: None,
            state: None,
            changed: false,
            access,
            chosen: None,
            seat: None,
            replaced: None,
            undoable: false,
            pending: Pending::new(),
            listed: None,
            written: HashMap::new(),
            lock,
        })
    }

    /// Lets others change the scene while a call that only reads it waits for something.
    #[cfg(not(target_family = "wasm"))]
    pub fn unlock(&mut self) {
        self.lock.take_if(|_| self.access == Access::Read);
    }

    /// A file of the scene, as this call has left it.
    pub fn bytes(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let path = self.settings.scene.join(name);
        match self.pending.get(name) {
            Some(contents) => Ok(contents.as_ref().map(|new| new.bytes().into())),
            None => disk::exists(&path).then(|| files::read(&path, self.settings.limits.file_bytes)).transpose(),
        }
    }

    pub fn read_json<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let damaged = |error| {
            Failure::new(format!(
                "{} cannot be parsed, and was left alone: {error}. Mend or remove it.",
                self.settings.scene.join(name).display()
            ))
        };
        let Some(bytes) = self.bytes(name)? else { return Ok(None) };
        match files::json(&bytes) {
            // A power cut leaves a file short, or full of zeros. The scene is whole without those of ours.
            Err(error) if name.starts_with(OWN_FOLDER) && (error.is_eof() || bytes.contains(&0)) => Ok(None),
            parsed => parsed.map(Some).map_err(damaged),
        }
    }

    pub fn write(&mut self, name: &str, contents: Option<Vec<u8>>) {
        self.pending.insert(name.into(), contents.map(Into::into));
    }

    /// The manifest, if there is one.
    pub fn existing(&mut self) -> Result<Option<&Manifest>> {
        if self.manifest.is_none() {
            let manifest: Option<Manifest> = self.read_json(MANIFEST)?;
            if let Some(version) = manifest.as_ref().map(|manifest| manifest.version).filter(|&version| version != 1) {
                fail!("{MANIFEST} has version {version}, and this release knows only version 1.");
            }
            self.manifest = Some(manifest);
        }
        Ok(self.manifest.as_ref().and_then(Option::as_ref))
    }

    pub fn manifest(&mut self) -> Result<&Manifest> {
        self.existing()?.ok_or_else(|| Failure::new("No scene loaded. Make one with execute_script or import_file."))
    }

    /// The manifest, to be changed; a new one if there is none. The first call takes the snapshot for `compare_versions`.
    pub fn edit(&mut self) -> Result<&mut Manifest> {
        if !self.changed && self.existing()?.is_some() {
            let snapshot = self.listing()?;
            self.state()?.remember(snapshot);
        }
        self.changed = true;
        self.keep_step(None)?;
        let manifest = self.manifest.get_or_insert_default().get_or_insert_with(Manifest::new);
        manifest.timestamp = now();
        Ok(manifest)
    }

    /// Whether this call has changed the manifest or a body.
    pub fn is_changed(&self) -> bool {
        self.changed
    }

    /// What OCCTMCP keeps in memory. Changes to it are saved with the rest.
    pub fn state(&mut self) -> Result<&mut State> {
        if self.state.is_none() {
            let parsed = self.read_json::<State>(STATE);
            let version = match &parsed {
                Ok(state) => state.as_ref().map(|state| state.version),
                Err(_) => self.read_json::<state::Versioned>(STATE)?.map(|state| state.version),
            };
            if let Some(version) = version.filter(|&version| version != state::VERSION) {
                fail!(
                    "{STATE} has format version {version}, and this release knows only {}. Use a later release.",
                    state::VERSION
                );
            }
            let state = parsed?.unwrap_or_default();
            self.state = Some((state.clone(), state));
        }
        Ok(&mut self.state.get_or_insert_default().1)
    }

    /// Writes `output.step`, or removes the one that a script wrote, unless someone has put their own in its place.
    pub fn keep_step(&mut self, contents: Option<Vec<u8>>) -> Result<()> {
        let state = self.state()?;
        let wrote = std::mem::replace(&mut state.wrote_step, contents.is_some());
        let was = std::mem::replace(&mut state.step_digest, contents.as_deref().map(digest));
        let written_now = self.pending.contains_key(STEP_FILE);
        if contents.is_some() || (wrote && (written_now || was.is_none() || was == self.on_disk(STEP_FILE)?)) {
            self.write(STEP_FILE, contents);
        }
        Ok(())
    }

    pub fn last_script(&self) -> Result<Option<String>> {
        let bytes = self.bytes(ATTEMPT)?.map_or_else(|| self.bytes(SCRIPT), |bytes| Ok(Some(bytes)))?;
        Ok(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    }

    /// Stores a script's text at once, so that it is kept even if the run fails.
    pub fn keep_attempt(&self, source: &str) -> Result<()> {
        let path = self.settings.scene.join(ATTEMPT);
        disk::replace(&path, source.as_bytes()).map_err(|error| files::io_failure("write", &path, error))
    }

    /// Stores the text of a script with the change that it makes.
    pub fn keep_script(&mut self, source: &str) {
        self.write(SCRIPT, Some(source.into()));
        self.write(ATTEMPT, None);
    }

    /// Puts what `tool` changed on the disk.
    pub fn commit(mut self, tool: &str, consent: impl FnOnce() -> bool) -> Result<()> {
        if self.access == Access::Read || (self.lock.is_none() && self.pending.is_empty()) {
            return Ok(());
        }
        let needed = self.state.as_ref().map(|state| state.1.needed_files());
        if let Some((before, mut state)) = self.state.take().filter(|(before, state)| before != state) {
            state.prune();
            if let Some(manifest) = self.manifest.as_ref().and_then(Option::as_ref) {
                let files: BTreeSet<&String> = manifest.bodies.iter().map(|body| &body.file).collect();
                state.labels.retain(|file, _| files.contains(file));
            }
            let used: BTreeSet<String> = state.labels.values().map(|known| labels::file_of(&known.1)).collect();
            let written = Vec::from_iter(
                self.pending.keys().filter(|name| name.starts_with(&format!("{OWN_FOLDER}/labels/"))).cloned(),
            );
            for file in before
                .labels
                .values()
                .map(|known| labels::file_of(&known.1))
                .chain(written)
                .filter(|file| !used.contains(file))
            {
                self.write(&file, None);
            }
            let kept = BTreeSet::from_iter(state.steps.iter().map(|step| step.file));
            for step in before.steps.iter().filter(|old| !kept.contains(&old.file)) {
                step.path().into_iter().for_each(|path| self.write(&path, None));
            }
            self.write(STATE, serde_json::to_vec(&state).ok());
        }
        if let Some(manifest) = self.manifest.take().flatten().filter(|_| self.changed) {
            self.write(MANIFEST, Some(pretty(&manifest).into_bytes()));
            self.store.forget_all_but(&manifest);
        }
        if self.pending.is_empty() {
            return Ok(());
        } else if !consent() {
            fail!("The call was cancelled.");
        }
        self.record(tool, needed)?;
        self.store
            .commit(&self.pending)
            .map_err(|error| files::io_failure("change the scene in", &self.settings.scene, error))
    }
}
