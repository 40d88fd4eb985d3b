//! The viewer as an MCP App: a page that a client shows in the chat. Clients without that extension see nothing of it.

use rmcp::model::{ClientCapabilities, Tool};
use serde_json::{Value, json};

pub const EXTENSION: &str = "io.modelcontextprotocol/ui";
pub const URI: &str = "ui://occtmcp/viewer.html";
const MIME_TYPE: &str = "text/html;profile=mcp-app";
/// `web/build` makes it of `web/app`. It is kept here so that cargo alone builds the server.
const PAGE: &str = include_str!("viewer.html");
/// The tool whose calls open it.
const OPENER: &str = "render_preview";

pub fn is_supported(client: Option<ClientCapabilities>) -> bool {
    let declared = client.and_then(|client| client.extensions?.remove(EXTENSION));
    declared.is_some_and(|own| {
        own.get("mimeTypes").and_then(Value::as_array).is_some_and(|all| all.contains(&MIME_TYPE.into()))
    })
}

/// The list for a client that has the extension. What the page calls is added, for the page alone.
pub fn tools(core_only: bool) -> serde_json::Result<Vec<Tool>> {
    let mut tools = occtmcp::describe_tools(core_only);
    tools
        .iter_mut()
        .filter(|tool| tool["name"] == OPENER)
        .for_each(|tool| tool["_meta"] = json!({"ui": {"resourceUri": URI}}));
    for mut tool in occtmcp::describe_viewer_tools() {
        tool["_meta"] = json!({"ui": {"visibility": ["app"]}});
        tools.extend(tools.iter().all(|old| old["name"] != tool["name"]).then_some(tool));
    }
    serde_json::from_value(tools.into())
}

/// Its entry in `resources/list`.
pub fn entry() -> Value {
    json!({"uri": URI, "name": "viewer", "description": "Turns, cuts and measures the scene.", "mimeType": MIME_TYPE})
}

/// It declares no domains, so a host gives it the strictest content policy.
pub fn contents() -> Value {
    json!({"uri": URI, "mimeType": MIME_TYPE, "text": PAGE, "_meta": {"ui": {"prefersBorder": true}}})
}
