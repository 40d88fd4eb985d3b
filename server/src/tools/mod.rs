//! The tools, in a folder for each family. Each is one function from typed arguments to a typed result, and holds no engine.

mod annotate;
mod assembly;
mod call;
mod exchange;
mod graph;
mod inspect;
mod manufacture;
mod model;
mod scan;
mod scene;
mod select;
mod view;

pub(crate) use call::Call;

use crate::failure::{Failure, Result, excerpt, suggest};
use crate::fields::to_json;
use crate::protocol::tool::{Description, Tool};
use serde_json::Value;
use std::sync::LazyLock;

/// What a client should know before its first call, if it has all the tools or only those of everyday modelling.
pub fn instructions(core_only: bool) -> String {
    let everyday = "Exact solid modelling, in millimetres with Z up. The scene is a list of bodies, kept on disk.
Build with execute_script; get_api_reference with category \"script\" has the whole language.
Check with compute_metrics and query_topology, and look with render_preview.
Edit by running a changed script, or with apply_feature, boolean_op and transform_body. Deliver with export_scene.
A call that fails changes nothing, and says what to try.";
    let more = "\nLoad STEP, IGES, .brep, STL, OBJ, PLY, 3MF or glTF with import_file. Indices change with edits; names (plate/+z, or plate/+z|boss/side for an edge) do not, and work wherever a selection id does. set_parameters runs the script again with new param() values and repeats later edits. undo takes back a change. For assemblies, see get_api_reference with topic \"assemblies\", then set_joints, check_motion, analyze_clearance and bill_of_materials. For the shop: generate_drawing, export_outline, check_machining, check_draft, check_overhang, and the topic \"sheets\". For a scan or an STL: mesh_diagnose, align_bodies, measure_deviation, and fit_solid to make it editable.";
    [everyday, if core_only { "" } else { more }].concat()
}

static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    let families = [
        model::tools,
        scene::tools,
        assembly::tools,
        inspect::tools,
        exchange::tools,
        select::tools,
        annotate::tools,
        view::tools,
        manufacture::tools,
        scan::tools,
        graph::tools,
    ];
    // The page has no use for most of them, and is smaller without.
    let in_page = [
        model::script::tools,
        inspect::metrics::tools,
        exchange::import::tools,
        exchange::export::tools,
        view::drawing::tools,
        scan::fitting,
    ];
    if cfg!(target_family = "wasm") { &in_page[..] } else { &families[..] }.iter().flat_map(|family| family()).collect()
});

/// The calls of the viewer in a chat, which are in no list that a model reads.
static VIEWER_TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(view::viewer_tools);

fn find(name: &str) -> Result<&'static Tool> {
    let unknown = || {
        Failure::new(format!("Unknown tool: {}.{}", excerpt(name), suggest(name, TOOLS.iter().map(|tool| tool.name))))
    };
    TOOLS
        .iter()
        .find(|tool| tool.name == name)
        .or_else(|| VIEWER_TOOLS.iter().find(|tool| tool.name == name))
        .ok_or_else(unknown)
}

fn descriptions(core_only: bool) -> Vec<Description> {
    TOOLS.iter().filter(|tool| tool.is_core || !core_only).map(|tool| tool.describe(core_only)).collect()
}

/// The tools, as MCP's `tools/list` gives them: all, or only those of everyday modelling.
pub fn describe_tools(core_only: bool) -> Vec<Value> {
    descriptions(core_only).iter().map(to_json).collect()
}

/// The tools that the viewer in a chat calls.
pub fn describe_viewer_tools() -> Vec<Value> {
    VIEWER_TOOLS.iter().chain(find("set_parameters")).map(|tool| to_json(&tool.describe(true))).collect()
}
