//! `occtmcp run` and `occtmcp call`.

use crate::options::Options;
use crate::supervisor::Supervisor;
use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use std::io::Write;
use std::path::{Path, PathBuf};

/// The text and the data of a call that worked.
async fn succeed(supervisor: &mut Supervisor, tool: &str, arguments: Value) -> Result<(String, Value)> {
    let mut result = supervisor.call(tool, arguments, std::future::pending()).await;
    let text = result["content"][0]["text"].as_str().unwrap_or_default().to_string();
    if result["isError"] == true { bail!(text) } else { Ok((text, result["structuredContent"].take())) }
}

/// A reader that stops early, such as `head`, is no error.
fn print(text: &str) {
    _ = writeln!(std::io::stdout(), "{text}");
}

pub async fn call(options: &Options, tool: &str, arguments: Option<&str>) -> Result<()> {
    let arguments = serde_json::from_str(arguments.unwrap_or("{}")).context("The arguments are not JSON")?;
    succeed(&mut Supervisor::new(options.clone()).await, tool, arguments).await.map(|(text, _)| print(&text))
}

/// The call that writes a file.
fn export(path: &Path) -> Result<(&'static str, Value)> {
    let name = path.to_str().with_context(|| format!("{} is not Unicode", path.display()))?;
    Ok(match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "png" => ("render_preview", json!({"outputPath": name})),
        "dxf" | "svg" | "pdf" => ("generate_drawing", json!({"outputPath": name})),
        "step" | "stp" => ("export_scene", json!({"outputPath": name, "format": "step"})),
        "csv" => ("bill_of_materials", json!({"outputPath": name})),
        "igs" => ("export_scene", json!({"outputPath": name, "format": "iges"})),
        format @ ("brep" | "iges" | "stl" | "obj" | "3mf" | "gltf" | "glb") => {
            ("export_scene", json!({"outputPath": name, "format": format}))
        }
        _ => bail!(
            "Cannot tell what to write to {name}: the extension must be .step, .stp, .iges, .igs, .brep, .stl, .obj, .3mf, .gltf, .glb, .png, .dxf, .svg, .pdf or .csv."
        ),
    })
}

pub async fn run(options: &Options, script: &Path, values: &[(String, String)], outputs: &[PathBuf]) -> Result<()> {
    let exports: Vec<_> = outputs.iter().map(|path| export(path)).collect::<Result<_>>()?;
    let unreadable = || format!("Cannot read {} as UTF-8 text", script.display());
    if script.metadata().with_context(unreadable)?.len() > options.settings().limits.file_bytes {
        bail!("{} is larger than {} MiB (--max-file-mb).", script.display(), options.max_file_mb);
    }
    let (code, scratch) = (std::fs::read_to_string(script).with_context(unreadable)?, tempfile::tempdir()?);
    let mut supervisor = Supervisor::new(Options {
        scene: Some(options.scene.clone().unwrap_or(scratch.path().into())),
        ..options.clone()
    })
    .await;
    let parameters: Value = values.iter().cloned().collect();
    let (_, built) =
        succeed(&mut supervisor, "execute_script", json!({"code": code, "parameters": parameters})).await?;
    print(&["output", "summary"].map(|key| built[key].as_str().unwrap_or_default()).concat());
    for ((tool, arguments), path) in exports.into_iter().zip(outputs) {
        let verb = if path.exists() { "Replaced" } else { "Wrote" };
        succeed(&mut supervisor, tool, arguments).await?;
        print(&format!("{verb} {}", path.display()));
    }
    Ok(())
}
