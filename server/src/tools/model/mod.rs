//! Tools that make and change bodies.

mod construction;
mod feature;
mod pattern;
mod primitive;
mod reference;
pub(super) mod script;

use crate::protocol::tool::Tool;

pub fn tools() -> Vec<Tool> {
    [script::tools, reference::tools, construction::tools, pattern::tools, primitive::tools, feature::tools]
        .into_iter()
        .flat_map(|file| file())
        .collect()
}
