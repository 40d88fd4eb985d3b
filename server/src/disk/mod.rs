//! All that the server asks of a file system: the real one, or in a browser one in memory.

#[cfg_attr(target_family = "wasm", path = "memory.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "system.rs")]
mod backend;

pub use backend::*;

use std::path::Path;

/// What is at a path, once links are followed.
#[derive(Clone, Copy, PartialEq)]
pub struct Entry {
    /// Whether it is a regular file.
    pub is_file: bool,
    /// Whether it is a folder.
    pub is_folder: bool,
    /// Its size in bytes.
    pub size: u64,
    /// Differs after each write.
    stamp: Stamp,
}

/// Whether there is anything at a path.
pub fn exists(path: &Path) -> bool {
    entry(path).is_ok()
}

/// Whether there is a regular file at a path.
pub fn is_file(path: &Path) -> bool {
    entry(path).is_ok_and(|found| found.is_file)
}

/// Whether there is a folder at a path.
pub fn is_folder(path: &Path) -> bool {
    entry(path).is_ok_and(|found| found.is_folder)
}
