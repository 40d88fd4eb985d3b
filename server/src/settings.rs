//! Where a server works, and how much it takes on.

use crate::failure::{Result, fail};
use std::path::PathBuf;

/// The sizes past which a call is refused.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Solids in a shape.
    pub solids: usize,
    /// Bytes in a file that is read.
    pub file_bytes: u64,
    /// Triangles in a mesh.
    pub triangles: usize,
    /// Pixels along a side of a picture.
    pub pixels: usize,
    /// Calls and turns of loops in a script.
    pub script_steps: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { solids: 100_000, file_bytes: 1 << 30, triangles: 20_000_000, pixels: 8192, script_steps: 100_000_000 }
    }
}

impl Limits {
    pub(crate) fn allow_solids(&self, count: usize) -> Result<()> {
        if count > self.solids {
            fail!("That would be {count} solids in one shape; the limit is {} (--max-solids).", self.solids);
        }
        Ok(())
    }
}

/// How a server is set up.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The scene directory. It is created by the first change.
    pub scene: PathBuf,
    /// If there are any, tools read and write only under these folders and the scene directory.
    pub allowed: Vec<PathBuf>,
    /// The sizes past which a call is refused.
    pub limits: Limits,
    /// Whether pictures are drawn on a GPU, if there is one.
    pub gpu: bool,
}

impl Settings {
    /// The usual limits, and no bounds on paths.
    pub fn new(scene: impl Into<PathBuf>) -> Self {
        Self { scene: scene.into(), allowed: Vec::new(), limits: Limits::default(), gpu: true }
    }

    /// The scene directory that OCCTMCP would use: `OCCTMCP_OUTPUT_DIR`, else its folder in iCloud Drive if that is set
    /// up, else `~/.occtswift-scripts/output`.
    pub fn usual_scene() -> PathBuf {
        let home = std::env::home_dir().unwrap_or_default();
        let cloud = home.join("Library/Mobile Documents/com~apple~CloudDocs");
        match std::env::var_os("OCCTMCP_OUTPUT_DIR").filter(|folder| !folder.is_empty()) {
            Some(folder) => folder.into(),
            None if cloud.is_dir() => cloud.join("OCCTSwiftScripts/output"),
            None => home.join(".occtswift-scripts/output"),
        }
    }
}
