//! Files in memory. A folder is there while it holds a file.

use super::Entry;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io::{ErrorKind, Result};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The number of the write.
pub(super) type Stamp = u64;

type File = (Rc<[u8]>, Stamp);

thread_local! {
    static FILES: RefCell<BTreeMap<PathBuf, File>> = RefCell::default();
    static WRITES: Cell<Stamp> = const { Cell::new(0) };
}

fn file(path: &Path) -> Result<File> {
    FILES.with_borrow(|files| files.get(path).cloned()).ok_or(ErrorKind::NotFound.into())
}

/// The files in a folder and in those below it, in order.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    FILES.with_borrow(|files| {
        let from = files.range(folder.to_path_buf()..).map(|file| file.0);
        from.take_while(|path| path.starts_with(folder)).cloned().collect()
    })
}

/// What is at a path.
pub fn entry(path: &Path) -> Result<Entry> {
    match file(path) {
        Ok((bytes, stamp)) => Ok(Entry { is_file: true, is_folder: false, size: bytes.len() as u64, stamp }),
        Err(error) if files_under(path).is_empty() => Err(error),
        Err(_) => Ok(Entry { is_file: false, is_folder: true, size: 0, stamp: 0 }),
    }
}

/// The names in a folder, in order.
pub fn names(folder: &Path) -> Vec<String> {
    let name = |path: &PathBuf| Some(path.strip_prefix(folder).ok()?.iter().next()?.to_string_lossy().into_owned());
    let mut names: Vec<String> = files_under(folder).iter().filter_map(name).collect();
    names.dedup();
    names
}

/// A file's contents.
pub fn read(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    Ok(file(path.as_ref())?.0.to_vec())
}

/// Makes a file, or replaces it.
pub fn write(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
    WRITES.set(WRITES.get() + 1);
    FILES.with_borrow_mut(|files| files.insert(path.as_ref().into(), (bytes.as_ref().into(), WRITES.get())));
    Ok(())
}

pub use write as replace;

pub fn write_durably(path: &Path, bytes: &[u8]) -> Result<()> {
    write(path, bytes)
}

pub(crate) fn sync(_: &Path) {}

pub(crate) struct Syncer;

impl Syncer {
    pub fn new() -> Self {
        Self
    }

    pub fn start(&mut self, _: Vec<PathBuf>) {}

    pub fn wait(&mut self) {}
}

pub(crate) fn is_writable(_: &Path) -> bool {
    true
}

/// Deletes a file.
pub fn remove_file(path: impl AsRef<Path>) -> Result<()> {
    FILES.with_borrow_mut(|files| files.remove(path.as_ref())).map(drop).ok_or(ErrorKind::NotFound.into())
}

pub(crate) fn remove_dir_all(folder: impl AsRef<Path>) -> Result<()> {
    files_under(folder.as_ref()).iter().try_for_each(remove_file)
}

pub(crate) fn duplicate(from: &Path, to: &Path) -> Result<()> {
    file(from).map(|file| _ = FILES.with_borrow_mut(|files| files.insert(to.into(), file)))
}

pub(crate) fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> Result<()> {
    duplicate(from.as_ref(), to.as_ref()).and_then(|()| remove_file(from))
}

pub(crate) fn absolute(path: &Path) -> Result<PathBuf> {
    Ok(Path::new("/").join(path))
}

pub(crate) fn create_dir_all(_: impl AsRef<Path>) -> Result<()> {
    Ok(())
}

pub(crate) use create_dir_all as try_writing_in;

/// No other process can reach these files.
pub struct Lock;

pub(crate) fn lock(_: &Path, _shared: bool) -> Result<Lock> {
    Ok(Lock)
}
