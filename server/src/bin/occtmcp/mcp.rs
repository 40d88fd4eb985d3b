//! MCP on stdio. Calls take their turn; pings and lists do not wait for them.

use crate::app;
use crate::options::{Options, Tools};
use crate::supervisor::Supervisor;
use crate::transport::relay;
use crate::worker::tool_result;
use occtmcp::{Failure, Settings};
use rmcp::model::*;
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};
use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::time::Duration;
use tokio::sync::Mutex;

struct Handler {
    supervisor: Mutex<Supervisor>,
    tools: Vec<Tool>,
    /// The same for a client that shows apps.
    app_tools: Vec<Tool>,
    core_only: bool,
    instructions: String,
}

/// Says every second how long a call has run, if the client asked to hear. It never ends.
async fn report_progress(context: &RequestContext<RoleServer>, tool: &str) -> Value {
    if let Some(token) = context.meta.get_progress_token() {
        for seconds in 1u32.. {
            tokio::time::sleep(Duration::from_secs(1)).await;
            let progress = ProgressNotificationParam::new(token.clone(), seconds.into())
                .with_message(format!("{tool} has run for {seconds} s"));
            _ = context.peer.notify_progress(progress).await;
        }
    }
    std::future::pending().await
}

fn internal(error: serde_json::Error) -> ErrorData {
    ErrorData::internal_error(error.to_string(), None)
}

impl Handler {
    fn tools_for(&self, context: &RequestContext<RoleServer>) -> &[Tool] {
        if app::is_supported(context.client_capabilities()) { &self.app_tools } else { &self.tools }
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let mut capabilities = ServerCapabilities::builder().enable_tools().enable_resources().build();
        capabilities.extensions.get_or_insert_default().insert(app::EXTENSION.into(), Default::default());
        capabilities.tools.iter_mut().for_each(|tools| tools.list_changed = Some(false));
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("occtmcp", env!("CARGO_PKG_VERSION")))
            .with_instructions(&self.instructions)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools_for(&context).to_vec()))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let entries = Vec::from_iter(app::is_supported(context.client_capabilities()).then(app::entry));
        Ok(ListResourcesResult::with_all_items(serde_json::from_value(entries.into()).map_err(internal)?))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        match request.uri == app::URI {
            true => {
                Ok(ReadResourceResult::new(vec![serde_json::from_value(app::contents()).map_err(internal)?]).into())
            }
            false => Err(ErrorData::resource_not_found(format!("The only resource is {}.", app::URI), None)),
        }
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (name, arguments) = (&*request.name, request.arguments.unwrap_or_default());
        let result = if self.core_only && self.tools_for(&context).iter().all(|tool| tool.name != name) {
            tool_result(Err(Failure::new(format!("Unknown tool: {name}. This server was started with --tools core."))))
        } else if name == "ping" && arguments.is_empty() {
            json!({"content": [{"type": "text", "text": "pong"}], "structuredContent": {"message": "pong"}, "isError": false})
        } else {
            let call = async {
                let mut supervisor = self.supervisor.lock().await;
                match context.ct.is_cancelled() {
                    true => tool_result(Err(Failure::new("The call was cancelled."))),
                    false => supervisor.call(name, arguments.into(), context.ct.cancelled()).await,
                }
            };
            tokio::select! {
                result = call => result,
                never = report_progress(&context, name) => never,
            }
        };
        serde_json::from_value::<CallToolResult>(result).map(Into::into).map_err(internal)
    }
}

/// The usual scene or, if another server is using that, the first free one beside it; with the lock that says so.
fn claim_scene() -> (PathBuf, Option<File>) {
    let usual = Settings::usual_scene();
    let claim = |number: usize| {
        let mut scene = usual.clone();
        scene.as_mut_os_string().push(if number == 1 { String::new() } else { format!("-{number}") });
        let own = scene.join(".occtmcp");
        match std::fs::create_dir_all(&own).and_then(|()| File::create(own.join("in-use"))) {
            Ok(file) if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) => None,
            // Where nothing can be written or locked, no work can be lost either.
            file => Some((scene, file.ok())),
        }
    };
    (1..).find_map(claim).unwrap_or((usual.clone(), None))
}

pub async fn serve(options: &Options) -> anyhow::Result<()> {
    let (core_only, mut options) = (options.tools == Tools::Core, options.clone());
    let is_named =
        options.scene.is_some() || std::env::var_os("OCCTMCP_OUTPUT_DIR").is_some_and(|folder| !folder.is_empty());
    let (claim, mut instructions) = ((!is_named).then(claim_scene), occtmcp::instructions(core_only));
    if let Some((scene, _)) = claim.as_ref().filter(|claim| claim.0 != Settings::usual_scene()) {
        let notice = format!("Another server is using the usual scene, so this one's is in {}.", scene.display());
        eprintln!("{notice}");
        (instructions, options.scene) = (format!("{instructions}\n{notice}"), Some(scene.clone()));
    }
    let describe = async {
        anyhow::Ok((serde_json::from_value(occtmcp::describe_tools(core_only).into())?, app::tools(core_only)?))
    };
    // The worker starts up meanwhile.
    let (supervisor, described) = tokio::join!(Supervisor::new(options), describe);
    let ((tools, app_tools), (ours, theirs)) = (described?, tokio::io::duplex(1 << 16));
    let relay = tokio::spawn(relay(ours));
    Handler { supervisor: Mutex::new(supervisor), tools, app_tools, core_only, instructions }
        .serve(tokio::io::split(theirs))
        .await?
        .waiting()
        .await?;
    Ok(relay.await??)
}
