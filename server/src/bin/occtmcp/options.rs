//! The command line.

use clap::{Parser, Subcommand, ValueEnum};
use occtmcp::{Limits, Settings};
use std::path::PathBuf;

/// A CAD server for language models. With no command, serves MCP on stdio.
#[derive(Clone, Parser)]
#[command(name = "occtmcp", version)]
pub struct Options {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// The scene directory [default: $OCCTMCP_OUTPUT_DIR, else ~/.occtswift-scripts/output]
    #[arg(long, global = true, value_name = "DIR")]
    pub scene: Option<PathBuf>,
    /// Which tools to offer
    #[arg(long, global = true, value_enum, default_value_t = Tools::All)]
    pub tools: Tools,
    /// Let tools read and write only under this folder and the scene directory; may be repeated
    #[arg(long, global = true, value_name = "DIR")]
    pub allow: Vec<PathBuf>,
    /// Draw pictures on the processor, even if there is a GPU
    #[arg(long, global = true)]
    pub no_gpu: bool,
    /// Seconds that a call may take
    #[arg(long, global = true, value_name = "SECONDS", default_value_t = 120.0, value_parser = seconds)]
    pub timeout: f64,
    /// Memory that a call may use, in MiB (enforced on Linux)
    #[arg(long, global = true, value_name = "MIB", default_value_t = 4096)]
    pub max_memory_mb: u64,
    /// Solids in a shape
    #[arg(long, global = true, value_name = "N", default_value_t = Limits::default().solids)]
    pub max_solids: usize,
    /// Size of a file that is read, in MiB
    #[arg(long, global = true, value_name = "MIB", default_value_t = Limits::default().file_bytes >> 20)]
    pub max_file_mb: u64,
    /// Triangles in a mesh
    #[arg(long, global = true, value_name = "N", default_value_t = Limits::default().triangles)]
    pub max_triangles: usize,
    /// Pixels along a side of a picture
    #[arg(long, global = true, value_name = "N", default_value_t = Limits::default().pixels)]
    pub max_pixels: usize,
    /// Calls and turns of loops in a script
    #[arg(long, global = true, value_name = "N", default_value_t = Limits::default().script_steps)]
    pub max_script_steps: u64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Tools {
    /// Every tool
    All,
    /// The dozen tools of everyday modelling
    Core,
}

#[derive(Clone, Subcommand)]
pub enum Command {
    /// Build a script, print its bodies' facts, and write files. Leaves the usual scene alone unless --scene is given
    Run {
        /// The script's file
        script: PathBuf,
        /// A value for one of the script's param() calls
        #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
        set: Vec<(String, String)>,
        /// A file to write, by its extension: .step, .iges, .brep, .stl, .obj, .3mf, .gltf, .glb, .png, .dxf, .svg or .pdf
        #[arg(short, long, value_name = "FILE")]
        output: Vec<PathBuf>,
    },
    /// Call one tool on the scene
    Call {
        /// The tool's name
        tool: String,
        /// Its arguments, as a JSON object
        #[arg(value_name = "JSON")]
        arguments: Option<String>,
    },
    /// Open a window that follows the scene, and in which a person can select things
    View,
    /// Run the calls of a parent process
    #[command(hide = true)]
    Worker,
}

fn seconds(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|seconds| (1e-3..=1e7).contains(seconds))
        .ok_or("expected a number from 0.001 to 10000000".into())
}

fn assignment(text: &str) -> Result<(String, String), String> {
    let parsed = text.split_once('=').map(|(name, value)| (name.trim().into(), value.into()));
    parsed.ok_or("expected a name, = and a value, such as width=80".into())
}

impl Options {
    pub fn settings(&self) -> Settings {
        let scene = self.scene.clone().unwrap_or_else(Settings::usual_scene);
        let mut settings = Settings::new(std::path::absolute(&scene).unwrap_or(scene));
        settings.allowed.clone_from(&self.allow);
        settings.gpu = !self.no_gpu;
        let limits = &mut settings.limits;
        (limits.solids, limits.triangles, limits.pixels) = (self.max_solids, self.max_triangles, self.max_pixels);
        (limits.file_bytes, limits.script_steps) = (self.max_file_mb.saturating_mul(1 << 20), self.max_script_steps);
        settings
    }

    /// The arguments that start a worker with these options.
    pub fn for_worker(&self) -> Vec<std::ffi::OsString> {
        let numbers = [
            ("max-memory-mb", self.max_memory_mb),
            ("max-solids", self.max_solids as u64),
            ("max-file-mb", self.max_file_mb),
            ("max-triangles", self.max_triangles as u64),
            ("max-pixels", self.max_pixels as u64),
            ("max-script-steps", self.max_script_steps),
        ];
        let folders = self
            .scene
            .iter()
            .map(|scene| ("--scene=", scene))
            .chain(self.allow.iter().map(|folder| ("--allow=", folder)));
        let folders = folders.map(|(flag, folder)| [flag.as_ref(), folder.as_os_str()].into_iter().collect());
        ["worker".into()]
            .into_iter()
            .chain(numbers.map(|(flag, value)| format!("--{flag}={value}").into()))
            .chain(folders)
            .chain(self.no_gpu.then(|| "--no-gpu".into()))
            .collect()
    }
}
