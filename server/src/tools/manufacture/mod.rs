//! Tools for those who make the part: outlines to cut, and checks.

mod checks;
mod outline;

use crate::protocol::tool::Tool;

pub fn tools() -> Vec<Tool> {
    [outline::tools, checks::tools].into_iter().flat_map(|file| file()).collect()
}
