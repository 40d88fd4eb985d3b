//! Tools that read and write other programs' files.

mod assembly;
pub(super) mod export;
pub(super) mod import;
mod mesh;

use crate::protocol::tool::Tool;

pub fn tools() -> Vec<Tool> {
    [import::tools, export::tools, mesh::tools, assembly::tools].into_iter().flat_map(|file| file()).collect()
}
