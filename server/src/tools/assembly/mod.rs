//! Tools on parts and how they go together.

mod bill;
mod joints;
mod mate;
mod parts;

use crate::protocol::tool::Tool;

pub fn tools() -> Vec<Tool> {
    [mate::tools, joints::tools, bill::tools, parts::tools].into_iter().flat_map(|file| file()).collect()
}
