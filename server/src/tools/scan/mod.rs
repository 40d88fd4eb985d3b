//! The tools for scans and meshes.

mod align;
mod chains;
mod deviation;
mod diagnose;
mod fit;
mod overlays;
mod sections;
mod shown;
mod surface;
mod sweep;
mod volume;
mod zones;

use crate::protocol::tool::Tool;

pub fn tools() -> Vec<Tool> {
    let families = [
        fit::tools,
        diagnose::tools,
        align::tools,
        deviation::tools,
        overlays::tools,
        sections::tools,
        volume::tools,
        zones::tools,
        sweep::tools,
        surface::tools,
        chains::tools,
    ];
    families.into_iter().flat_map(|family| family()).collect()
}

/// Only those that fit surfaces.
pub fn fitting() -> Vec<Tool> {
    fit::tools()
}
