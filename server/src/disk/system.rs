//! The operating system's files.

use super::Entry;

use std::fs::{self, File};
use std::io::{Result, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{SendError, Sender, channel};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

pub use std::fs::{create_dir_all, read, remove_dir_all, remove_file, rename, write};
pub use std::path::absolute;

/// The time of the last write and, where it is known, the number of the file: clocks tick too slowly to tell a file from
/// the one that it replaced.
pub(super) type Stamp = (Option<SystemTime>, u64);

pub fn entry(path: &Path) -> Result<Entry> {
    let found = path.metadata()?;
    #[cfg(unix)]
    let number = std::os::unix::fs::MetadataExt::ino(&found);
    #[cfg(not(unix))]
    let number = 0;
    let stamp = (found.modified().ok(), number);
    Ok(Entry { is_file: found.is_file(), is_folder: found.is_dir(), size: found.len(), stamp })
}

/// The names in a folder, in order. One that cannot be read has none.
pub fn names(folder: &Path) -> Vec<String> {
    let found = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> = found.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    names
}

/// Replaces a file in one step, so that a failure leaves the old one. The new one has its permissions.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    create_dir_all(folder)?;
    let (mut file, old) = (tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?, path.metadata());
    old.iter().try_for_each(|old| file.as_file().set_permissions(old.permissions()))?;
    file.write_all(bytes)?;
    old.iter().try_for_each(|_| file.as_file().sync_data())?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Writes a file, and waits until the disk has it.
pub fn write_durably(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytes).and_then(|()| file.sync_data())
}

/// Waits until the disk has a file, or a folder's list of names. Not every system can be asked about a folder.
pub fn sync(path: &Path) {
    // Windows syncs only what is open for writing.
    _ = File::options().read(true).write(cfg!(windows)).open(path).and_then(|file| file.sync_all());
}

/// A thread that syncs files and folders while the caller goes on.
pub struct Syncer {
    /// Each comes with a cell that is set when it is done.
    orders: Sender<Order>,
    last: Option<Arc<OnceLock<()>>>,
}

type Order = (Vec<PathBuf>, Arc<OnceLock<()>>);

fn carry_out((paths, done): Order) {
    paths.iter().for_each(|path| sync(path));
    _ = done.set(());
}

impl Syncer {
    pub fn new() -> Self {
        let (orders, taken) = channel();
        // If there is no thread to be had, orders come back.
        _ = std::thread::Builder::new().spawn(move || taken.into_iter().for_each(carry_out));
        Self { orders, last: None }
    }

    pub fn start(&mut self, paths: Vec<PathBuf>) {
        let done = self.last.insert(Arc::default()).clone();
        self.orders.send((paths, done)).unwrap_or_else(|SendError(order)| carry_out(order));
    }

    /// Waits for all that was started.
    pub fn wait(&mut self) {
        _ = self.last.take().map(|done| *done.wait());
    }
}

/// Whether a file may be written to, by its owner's wish and by the system's rules.
pub fn is_writable(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.permissions().readonly())
        && File::options().append(true).open(path).is_ok()
}

/// Gives a file's contents a second name. A link costs nothing, but some disks have none.
pub fn duplicate(from: &Path, to: &Path) -> Result<()> {
    fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop))
}

/// Fails if no file can be made in a folder.
pub fn try_writing_in(folder: &Path) -> Result<()> {
    tempfile::tempfile_in(folder).map(drop)
}

/// Held against other processes until it is dropped.
pub struct Lock {
    _file: File,
}

/// Waits for the lock of a file, which is made if it is missing.
pub fn lock(path: &Path, shared: bool) -> Result<Lock> {
    let file = File::options().read(true).append(true).create(true).open(path)?;
    if shared { file.lock_shared() } else { file.lock() }.map(|()| Lock { _file: file })
}
