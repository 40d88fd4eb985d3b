//! A CAD server for language models, as a library: a scene on disk, and the tools that work on it.
//!
//! ```
//! use occtmcp::{Server, Settings};
//! use serde_json::json;
//!
//! let folder = tempfile::tempdir()?;
//! let mut server = Server::new(Settings::new(folder.path()));
//! let code = "ctx = ScriptContext()\nctx.add(Shape.box(1, 2, 3), id='brick')\nctx.emit()";
//! server.call("execute_script", json!({"code": code}))?;
//! let metrics = server.call("compute_metrics", json!({"bodyId": "brick"}))?;
//! assert_eq!(metrics.data["volume"], 6.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A call runs on the caller's thread, with no limit on time or memory. The `occtmcp` program adds those, by making its
//! calls in a child process.

mod annotate;
mod assembly;
mod blends;
mod catalogue;
#[cfg(not(target_family = "wasm"))]
mod disk;
#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub mod disk;
mod edit;
mod failure;
mod fields;
mod figures;
mod files;
mod formats;
mod graph;
mod inspect;
mod lettering;
mod naming;
mod paging;
mod protocol;
mod recipe;
mod scene;
mod selection;

mod script;
mod settings;
mod tools;
#[doc(hidden)]
pub mod viewer;

pub use failure::Failure;
pub use protocol::reply::Reply;
pub use settings::{Limits, Settings};
#[doc(hidden)]
pub use tools::describe_viewer_tools;
pub use tools::{describe_tools, instructions};

use scene::{Scene, Store};

/// Runs tools on one scene directory, which other servers may share.
pub struct Server {
    settings: Settings,
    store: Store,
}

impl Server {
    /// A server for a scene. Nothing is read or written until a tool is called.
    pub fn new(settings: Settings) -> Self {
        Self { store: Store::new(settings.scene.clone()), settings }
    }

    /// Builds a small part and throws it away, so that the first call finds the tables made and the code in memory.
    #[doc(hidden)]
    pub fn warm_up(&self) {
        const CODE: &str = "part = Shape.box(4, 4, 2) - Shape.cylinder(1, 4)";
        _ = tools::Call::new("execute_script", serde_json::json!({"code": CODE}));
        let bodies = script::run_alone(CODE, self.settings.clone()).map(|outcome| outcome.emitted.bodies);
        bodies.iter().flatten().for_each(|(_, shape)| _ = brep_io::write_brep(shape));
    }

    /// Calls a tool with a JSON object of arguments. If it fails, the scene is as it was.
    pub fn call(&mut self, tool: &str, arguments: serde_json::Value) -> Result<Reply, Failure> {
        self.call_with_consent(tool, arguments, || true)
    }

    /// The same, but just before the scene changes `consent` is asked, and can still call the change off.
    pub fn call_with_consent(
        &mut self,
        tool: &str,
        arguments: serde_json::Value,
        consent: impl FnOnce() -> bool,
    ) -> Result<Reply, Failure> {
        let call = tools::Call::new(tool, arguments)?;
        let mut scene = Scene::open(&mut self.store, &self.settings, call.access())?;
        let reply = call.run(&mut scene)?;
        scene.commit(tool, consent).map(|()| reply)
    }
}
