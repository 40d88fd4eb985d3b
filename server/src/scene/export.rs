//! The one way in which tools write a file that a caller names.

use super::{MANIFEST, OWN_FOLDER, Scene, sidecars};
use crate::failure::{Result, fail};
use crate::formats::extension;
use crate::{disk, files};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::IgnoredAny;
use serde_with::skip_serializing_none;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Holds the files that were replaced, each with a rising number before its name.
const REPLACED: &str = ".occtmcp/replaced";
const MOST_KEPT: usize = 20;
const MOST_KEPT_BYTES: u64 = 256 << 20;

/// A kind of file that tools write.
pub struct Format {
    name: &'static str,
    extensions: &'static [&'static str],
    /// Whether a file's contents are of this kind.
    holds: fn(&[u8]) -> bool,
}

/// The start of a file, after any byte-order mark and blank space.
fn head(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]).trim_start_matches('\u{feff}').trim_start().to_lowercase()
}

fn has_keys(bytes: &[u8], keys: &[&str]) -> bool {
    files::json::<BTreeMap<String, IgnoredAny>>(bytes)
        .is_ok_and(|object| keys.iter().all(|key| object.contains_key(*key)))
}

macro_rules! formats {
    ($($constant:ident $name:literal $extensions:expr, $holds:expr;)*) => {
        impl Format {
            $(pub const $constant: &Self = &Self { name: $name, extensions: &$extensions, holds: $holds };)*
            const ALL: &[&Self] = &[$(Self::$constant),*];
        }
    };
}

formats! {
    STEP "STEP" ["step", "stp", "p21"], |bytes| head(bytes).starts_with("iso-10303-21");
    IGES "IGES" ["iges", "igs"], |bytes| brep_io::read_iges(bytes).is_ok();
    BREP ".brep" ["brep", "brp"], |bytes| ["dbrep_drawableshape", "cascade topology"].iter().any(|start| head(bytes).starts_with(start));
    STL "STL" ["stl"], |bytes| brep_io::read_stl(bytes).is_ok();
    OBJ "OBJ" ["obj"], |bytes| brep_io::read_obj(bytes).is_ok();
    THREE_MF "3MF" ["3mf"], |bytes| brep_io::read_3mf(bytes).is_ok();
    GLTF "glTF" ["gltf"], |bytes| has_keys(bytes, &["asset", "meshes"]);
    GLB "GLB" ["glb"], |bytes| bytes.starts_with(b"glTF");
    PNG "PNG" ["png"], |bytes| bytes.starts_with(b"\x89PNG");
    DXF "DXF" ["dxf"], |bytes| head(bytes).starts_with(['0', '9']) && head(bytes).lines().any(|line| line.trim() == "section");
    SVG "SVG" ["svg"], |bytes| head(bytes).starts_with('<') && head(bytes).contains("<svg") && !head(bytes).contains("<html");
    PDF "PDF" ["pdf"], |bytes| bytes.starts_with(b"%PDF-");
    BILL "a bill of materials in CSV" ["csv"], |bytes| head(bytes).starts_with("item,level,part number,");
    BILL_JSON "a bill of materials in JSON" ["json"], |bytes| has_keys(bytes, &["items", "partCount"]);
    GRAPH "a graph in JSON" ["json"], |bytes| has_keys(bytes, &["nodes", "adjacency"]);
    SESSION "a session in JSON" ["json"], |bytes| has_keys(bytes, &["attributes", "brep"]);
}

/// The extensions of formats that no tool writes, but that a caller may take for one that it does.
const FOREIGN: [&str; 13] =
    ["jpg", "jpeg", "gif", "bmp", "webp", "tif", "tiff", "dwg", "stpz", "xbf", "ply", "star", "py"];

impl Format {
    /// The one that a path's extension stands for.
    pub fn of(path: &str) -> Option<&'static Self> {
        Self::ALL.iter().copied().find(|format| format.extensions.contains(&extension(path).as_str()))
    }
}

/// A file that a call wrote over.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Replaced {
    pub path: String,
    /// Where its old contents are, unless they were too large to keep.
    pub old_contents: Option<String>,
}

impl Scene<'_> {
    /// Keeps the old contents of a file, and lets go of the oldest that no longer fit.
    fn keep_replaced(&self, path: &Path, bytes: &[u8]) -> Result<Option<PathBuf>> {
        let (folder, mut room) = (self.settings.scene.join(REPLACED), MOST_KEPT_BYTES.checked_sub(bytes.len() as u64));
        if room.is_none() {
            return Ok(None);
        }
        let older = disk::names(&folder);
        let last = older.iter().filter_map(|name| name.split('-').next()?.parse::<u64>().ok()).max().unwrap_or(0);
        let part = |part: Option<&std::ffi::OsStr>| files::name_part(&part.unwrap_or_default().to_string_lossy());
        let kept = folder.join(format!("{:08}-{}.{}", last + 1, part(path.file_stem()), part(path.extension())));
        // A second name for the same file has its permissions too.
        disk::create_dir_all(&folder)
            .and_then(|()| disk::duplicate(path, &kept))
            .map_err(|error| files::io_failure("keep the file that would be replaced in", &folder, error))?;
        for (rank, old) in older.iter().rev().map(|name| folder.join(name)).enumerate() {
            room = room.and_then(|room| room.checked_sub(disk::entry(&old).map_or(0, |found| found.size)));
            if room.is_none() || rank + 1 >= MOST_KEPT {
                _ = disk::remove_file(old);
            }
        }
        Ok(Some(kept))
    }

    fn is_own(&mut self, real: &Path) -> Result<bool> {
        let Some(inside) = self.settings.in_scene(real).map(|inside| inside.to_string_lossy().to_lowercase()) else {
            return Ok(false);
        };
        let listed = self.existing()?.is_some_and(|manifest| manifest.files().contains(&inside));
        Ok(listed || inside.starts_with(OWN_FOLDER) || inside == MANIFEST || sidecars::NAMES.contains(&inside.as_str()))
    }

    /// Writes a file, and gives its absolute path. It replaces only a writable file of the same format, or an empty one.
    pub fn export(&mut self, given: &str, format: &Format, bytes: &[u8]) -> Result<String> {
        let (real, named, ending) = (self.settings.permit(given)?, files::absolute(given)?, extension(given));
        let (path, name) = (named.display().to_string(), format.name);
        if self.is_own(&real)? {
            fail!("{path} is one of the scene's own files. Choose another path.");
        } else if disk::entry(&real).is_ok_and(|found| !found.is_file) {
            fail!("{path} is not a regular file. Give the path of a file to write.");
        } else if named.is_symlink() {
            fail!("{path} is a link, and was left alone. Give the path of the file itself.");
        } else if !format.extensions.contains(&ending.as_str())
            && (Format::of(given).is_some() || FOREIGN.contains(&ending.as_str()))
        {
            fail!("This writes {name}, and .{ending} is another format's extension. Use .{}.", format.extensions[0]);
        }
        let old = disk::exists(&real).then(|| files::read(&real, self.settings.limits.file_bytes)).transpose()?;
        if old.is_some() && !disk::is_writable(&real) {
            fail!("{path} is read-only, and was left alone. Choose another path.");
        }
        let old = old.filter(|old| !old.is_empty());
        if old.as_ref().is_some_and(|old| old != bytes && !(format.holds)(old)) {
            fail!("{path} is there already and is not {name}, so it was left alone. Choose another path.");
        }
        let kept = old.map(|old| self.keep_replaced(&real, &old)).transpose()?;
        disk::replace(&real, bytes).map_err(|error| files::io_failure("write", &real, error))?;
        self.replaced =
            kept.map(|kept| Replaced { path: path.clone(), old_contents: kept.map(|kept| kept.display().to_string()) });
        Ok(path)
    }
}
