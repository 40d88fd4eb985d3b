//! Tools for pictures, drawings and the live viewer.

#[cfg(not(target_family = "wasm"))]
mod chat;
pub(super) mod drawing;
#[cfg(not(target_family = "wasm"))]
mod live;
pub mod options;
mod picture;

use crate::protocol::tool::Tool;

pub fn tools() -> Vec<Tool> {
    let files = [
        picture::tools,
        drawing::tools,
        #[cfg(not(target_family = "wasm"))]
        live::tools,
    ];
    files.into_iter().flat_map(|file| file()).collect()
}

pub fn viewer_tools() -> Vec<Tool> {
    cfg_select! {
        target_family = "wasm" => Vec::new(),
        _ => chat::tools(),
    }
}
