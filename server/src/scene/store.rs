//! The scene directory: its lock, and the bodies parsed so far.

use super::change::Changes;
use super::{Manifest, Version};
use crate::failure::{Failure, Result};
use crate::{disk, files};
use kernel_adapter::Shape;
use kernel_adapter::query::{Distance, Gauge, Relation};

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub const MANIFEST: &str = "manifest.json";
pub const OWN_FOLDER: &str = ".occtmcp";

/// What a tool does with the scene.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    /// Changes it, if it is there.
    Write,
    Create,
}

/// A body's shape, and what has been worked out about it.
#[derive(Clone)]
pub struct Loaded {
    pub shape: Shape,
    gauge: Arc<OnceLock<kernel_adapter::Result<Gauge>>>,
}

impl Loaded {
    pub fn new(shape: Shape) -> Self {
        Self { shape, gauge: Arc::default() }
    }

    pub fn gauge(&self) -> Result<&Gauge> {
        kernel_adapter::numeric::once(&self.gauge, || Gauge::new(&self.shape))
            .as_ref()
            .map_err(|error| error.clone().into())
    }

    /// The gap between it and another body, and how they stand to each other.
    pub fn clearance(&self, other: &Self) -> Result<(Distance, Relation)> {
        self.gauge()?.clearance(other.gauge()?).ok_or_else(|| Failure::new("A body is empty, so it has no distance."))
    }

    pub fn findings(&self) -> &[kernel_adapter::Error] {
        self.shape.findings()
    }
}

/// The new contents of a file.
#[derive(Clone)]
pub struct Contents {
    pub own: Vec<u8>,
    /// What it has in common with other files, and where in its own bytes that goes.
    pub shared: Option<(usize, Arc<[u8]>)>,
    pub digest: String,
}

impl From<Vec<u8>> for Contents {
    fn from(own: Vec<u8>) -> Self {
        Self { digest: digest(&own), own, shared: None }
    }
}

impl Contents {
    pub fn len(&self) -> usize {
        self.own.len() + self.shared.as_ref().map_or(0, |shared| shared.1.len())
    }

    pub fn around(shared: &Arc<[u8]>, [before, after]: [Vec<u8>; 2]) -> Self {
        let digest = digest(&[&before, &shared[..], &after].concat());
        Self { digest, shared: Some((before.len(), shared.clone())), own: [before, after].concat() }
    }

    pub fn bytes(&self) -> Cow<'_, [u8]> {
        spliced(&self.own, self.shared.as_ref().map(|shared| (shared.0, &shared.1[..])))
    }
}

/// Some bytes with others put in at a position.
pub fn spliced<'a>(own: &'a [u8], shared: Option<(usize, &[u8])>) -> Cow<'a, [u8]> {
    shared.map_or(own.into(), |(at, shared)| [&own[..at], shared, &own[at..]].concat().into())
}

/// For each file of a change, its new contents, or none to delete it.
pub type Pending = BTreeMap<String, Option<Contents>>;

pub struct Store {
    folder: PathBuf,
    changes: Changes,
    /// Whether the files were looked at for tears. Once is enough: a power cut ends every process.
    mended: bool,
    /// For each body file: what was there when it was last read, and the digest of its contents.
    digests: HashMap<String, (disk::Entry, String)>,
    /// For each body file, the last shape that it was seen to hold.
    shapes: HashMap<String, (Version, Loaded)>,
    /// The originals of those, by the digests of their text and of their labels. Each is parsed once, for all its instances.
    pub(super) originals: RefCell<HashMap<(String, Option<String>), Shape>>,
}

pub fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].into()
}

/// Whether a name leads only downward from the scene directory.
pub fn stays_inside(name: &str) -> bool {
    !name.is_empty()
        && Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

impl Store {
    pub fn new(folder: PathBuf) -> Self {
        let (digests, shapes, originals) = Default::default();
        Self { changes: Changes::new(&folder), folder, mended: false, digests, shapes, originals }
    }

    fn take_lock(&self, access: Access) -> io::Result<disk::Lock> {
        let own = self.folder.join(OWN_FOLDER);
        if access == Access::Create || (access == Access::Write && disk::is_folder(&self.folder)) {
            disk::create_dir_all(&own)?;
        }
        {
            let lock = disk::lock(&own.join("lock"), access == Access::Read)?;
            if !self.changes.is_unfinished() {
                return Ok(lock);
            }
        }
        let lock = disk::lock(&own.join("lock"), false)?;
        self.changes.finish().map(|()| lock)
    }

    /// Waits for other servers, and finishes what a dead one left half done.
    pub fn lock(&mut self, access: Access) -> Result<Option<disk::Lock>> {
        match self.take_lock(access) {
            Ok(lock) => {
                if !std::mem::replace(&mut self.mended, true) {
                    self.changes.mend();
                }
                if access == Access::Create {
                    // What stops this is reported when there is a change to make.
                    _ = self.changes.prepare();
                }
                Ok(Some(lock))
            }
            // A scene that cannot be written to, or that no server has changed, can still be read.
            Err(_) if access == Access::Read && !self.changes.is_unfinished() => Ok(None),
            Err(_) if access == Access::Write && !disk::is_folder(&self.folder) => Ok(None),
            Err(error) => Err(files::io_failure("lock the scene in", &self.folder, error)),
        }
    }

    pub fn commit(&mut self, contents: &Pending) -> io::Result<()> {
        contents.keys().for_each(|name| _ = self.digests.remove(name));
        self.changes.commit(contents)
    }

    /// The digest of a body file's contents.
    pub fn digest(&mut self, file: &str, most: u64) -> Result<String> {
        let path = self.folder.join(file);
        let stamp = disk::entry(&path).map_err(|error| files::io_failure("read", &path, error))?;
        if self.digests.get(file).is_none_or(|known| known.0 != stamp) {
            self.digests.insert(file.into(), (stamp, digest(&files::read(&path, most)?)));
        }
        Ok(self.digests[file].1.clone())
    }

    /// A body's shape, if it is the last one that its file was seen to hold.
    pub fn known(&self, version: &Version) -> Option<Loaded> {
        let known = self.shapes.get(&version.body.file)?;
        (known.0.digest == version.digest && known.0.labels == version.labels && known.0.renamings == version.renamings)
            .then(|| known.1.clone())
    }

    pub fn keep(&mut self, version: &Version, loaded: Loaded) {
        self.shapes.insert(version.body.file.clone(), (version.clone(), loaded));
    }

    pub fn forget_all_but(&mut self, manifest: &Manifest) {
        let listed: HashSet<&String> = manifest.bodies.iter().map(|body| &body.file).collect();
        self.shapes.retain(|file, _| listed.contains(file));
        self.digests.retain(|file, _| listed.contains(file));
        let used: HashSet<usize> = self.shapes.values().map(|known| known.1.shape.original().0.address()).collect();
        self.originals.get_mut().retain(|_, original| used.contains(&original.address()));
    }
}
