//! Tools that measure bodies and change nothing.

mod distance;
pub(super) mod metrics;
mod recognize;
mod thickness;
mod topology;

use crate::protocol::tool::Tool;

pub fn tools() -> Vec<Tool> {
    [metrics::tools, topology::tools, distance::tools, thickness::tools, recognize::tools]
        .into_iter()
        .flat_map(|file| file())
        .collect()
}
