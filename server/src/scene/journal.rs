//! The last changes, each as the digests of its files before and after, and the contents that they replaced.
//!
//! Undoing a change puts those files back, so it needs to know nothing of what the tool did.

use super::store::{MANIFEST, OWN_FOLDER, digest};
use super::{ANNOTATIONS, ATTEMPT, STEP_FILE, Scene};
use crate::failure::{Failure, Result, fail};
use crate::{disk, files};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const JOURNAL: &str = ".occtmcp/journal.json";
/// Holds former contents, each under its digest.
const PAST: &str = ".occtmcp/past";
const MOST_CHANGES: usize = 100;

#[derive(Serialize, Deserialize)]
struct Change {
    tool: String,
    /// For each file, the digest to go back to and the one that it should have now. A missing file has none.
    files: BTreeMap<String, [Option<String>; 2]>,
}

#[derive(Default, Serialize, Deserialize)]
struct Journal {
    /// The next to undo is last.
    done: Vec<Change>,
    /// The next to redo is last.
    undone: Vec<Change>,
}

impl Scene<'_> {
    pub(super) fn on_disk(&mut self, name: &str) -> Result<Option<String>> {
        disk::is_file(&self.settings.scene.join(name)).then(|| self.store.digest(name, u64::MAX)).transpose()
    }

    /// Keeps the present contents of the files that are about to change.
    fn archive(&mut self, tool: &str) -> Result<Change> {
        let (mut files, past) = (BTreeMap::new(), self.settings.scene.join(PAST));
        for name in Vec::from_iter(self.pending.keys().filter(|name| *name != ATTEMPT).cloned()) {
            let (before, after) = (self.on_disk(&name)?, self.pending[&name].as_ref().map(|new| new.digest.clone()));
            if let Some(kept) =
                before.as_ref().map(|before| past.join(before)).filter(|kept| before != after && !disk::exists(kept))
            {
                let stored =
                    disk::create_dir_all(&past).and_then(|()| disk::duplicate(&self.settings.scene.join(&name), &kept));
                stored.map_err(|error| files::io_failure("write", &kept, error))?;
            }
            files.extend((before != after).then_some((name, [before, after])));
        }
        Ok(Change { tool: tool.into(), files })
    }

    /// Notes the pending files as a change, if they change the scene. Former contents that are `needed` stay.
    pub(super) fn record(&mut self, tool: &str, needed: Option<BTreeSet<String>>) -> Result<()> {
        if self.pending.contains_key(JOURNAL)
            || !(self.undoable || [MANIFEST, ANNOTATIONS].iter().any(|name| self.pending.contains_key(*name)))
        {
            return Ok(());
        }
        let mut done = self.read_json::<Journal>(JOURNAL)?.unwrap_or_default().done;
        done.push(self.archive(tool)?);
        done.drain(..done.len().saturating_sub(MOST_CHANGES));
        if let Some(mut needed) = needed {
            needed
                .extend(done.iter().flat_map(|change| change.files.values()).filter_map(|digests| digests[0].clone()));
            for name in disk::names(&self.settings.scene.join(PAST)) {
                self.pending.extend((!needed.contains(&name)).then(|| (format!("{PAST}/{name}"), None)));
            }
        }
        self.write(JOURNAL, serde_json::to_vec(&Journal { done, undone: Vec::new() }).ok());
        Ok(())
    }

    /// What a file once held, or still holds.
    pub fn former(&self, name: &str, wanted: &str) -> Result<Vec<u8>> {
        let places =
            [name.into(), format!("{PAST}/{wanted}")].into_iter().filter(|place| super::store::stays_inside(place));
        let mut on_disk = places
            .filter_map(|place| files::read(&self.settings.scene.join(place), self.settings.limits.file_bytes).ok());
        let new = self.pending.get(name).and_then(Option::as_ref).filter(|new| new.digest == wanted);
        let found = new.map(|new| new.bytes().into()).or_else(|| on_disk.find(|bytes| digest(bytes) == wanted));
        found.ok_or_else(|| {
            Failure::new(format!("The earlier contents of {name} are no longer in the scene directory."))
        })
    }

    /// Undoes the last change, or redoes the last that was undone. Gives its tool, and how many more there are each way.
    pub fn step(&mut self, forward: bool) -> Result<(String, [usize; 2])> {
        let (mut journal, verb) =
            (self.read_json::<Journal>(JOURNAL)?.unwrap_or_default(), if forward { "redo" } else { "undo" });
        let (from, to) =
            if forward { (&mut journal.undone, &mut journal.done) } else { (&mut journal.done, &mut journal.undone) };
        let Some(change) = from.pop() else { fail!("There is nothing to {verb}.") };
        let later = self.state().ok().cloned();
        (self.manifest, self.state, self.pending) = Default::default();
        for (name, [wanted, expected]) in change.files {
            let (now, contents) = (self.on_disk(&name)?, wanted.map(|wanted| self.former(&name, &wanted)).transpose());
            if name == STEP_FILE {
                // It is only a copy of the bodies, which its user is free to move or to replace.
                if now.is_none() || now == expected {
                    self.write(&name, contents.unwrap_or_default());
                }
            } else if !name.starts_with(OWN_FOLDER) && now != expected {
                fail!("Cannot {verb} {}: another program has changed {name} since.", change.tool);
            } else {
                self.write(&name, contents?);
            }
        }
        self.write(ATTEMPT, None);
        if let Some((later, state)) = later.zip(self.state().ok()) {
            state.honour(later);
        }
        to.push(self.archive(&change.tool)?);
        self.write(JOURNAL, serde_json::to_vec(&journal).ok());
        Ok((change.tool, [journal.done.len(), journal.undone.len()]))
    }
}
