//! Files into and out of the scene.

use super::arguments::name_of;
use super::facts::Facts;
use super::reply::{bbox, present};
use super::script::step_file;
use super::{Effect, Reply, Tool};
use crate::failure::{Failure, Result, fail};
use crate::scene::{Access, Body, Loaded, Scene};
use kernel_adapter::{MeshQuality, Shape};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::path::Path;

pub fn tools() -> Vec<Tool> {
    let adds = Effect::Adds(Access::Create);
    vec![
        Tool::new("read_brep", adds, read_brep, "Adds an OpenCASCADE .brep text file to the scene as one body.")
            .aliases(&[("path", "inputPath")]),
        Tool::new(
            "import_file",
            adds,
            import_file,
            "Adds a file to the scene as one body. Reads OpenCASCADE .brep text.",
        )
        .core()
        .aliases(&[("bodyId", "idPrefix")]),
        Tool::new(
            "export_scene",
            Effect::Exports,
            export_scene,
            "Writes bodies to one file: STEP (AP214, exact), .brep (exact) or binary STL.",
        )
        .core(),
    ]
}

/// Adds a file's contents as a body, and gives what the file calls its shape.
fn import(
    scene: &mut Scene,
    tool: &str,
    path: &str,
    body: Body,
    allow_invalid: bool,
) -> Result<(Body, Loaded, Facts, &'static str)> {
    scene.require_free(&body.key())?;
    let contents = scene.settings.read_brep(path)?;
    let loaded = Loaded::unchecked(contents.shape);
    if let Some(finding) = loaded.findings().first().filter(|_| !allow_invalid) {
        let failure = Failure::from(finding.clone()).during(format!("The shape in {path} is invalid"));
        return Err(Failure {
            message: format!("{}. Set allowInvalid to load it anyway.", failure.message),
            ..failure
        });
    }
    let mut facts = Facts::of(&loaded);
    facts.warnings = contents.warnings;
    facts.warnings.extend(loaded.findings().iter().take(5).map(|finding| format!("Invalid: {finding}.")));
    if scene.existing()?.is_none() {
        scene.edit()?.description = Some(format!("Imported via {tool}"));
    }
    let stem = body.key();
    Ok((scene.add(body, &stem, false, loaded.clone(), Vec::new())?, loaded, facts, contents.kind))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ReadBrep {
    input_path: String,
    /// Default: the file's stem.
    body_id: Option<String>,
    /// RGB or RGBA.
    #[schemars(length(min = 3, max = 4), inner(range(min = 0, max = 1)))]
    color: Option<Vec<f64>>,
    #[serde(default)]
    allow_invalid: bool,
}

fn read_brep(scene: &mut Scene, given: ReadBrep) -> Result<Reply> {
    let stem = || {
        Path::new(&given.input_path).file_stem().map_or("imported".into(), |stem| stem.to_string_lossy().into_owned())
    };
    let body = Body { color: given.color, ..Body::new(&given.body_id.unwrap_or_else(stem)) };
    let (body, loaded, facts, kind) = import(scene, "read_brep", &given.input_path, body, given.allow_invalid)?;
    let (shape, valid) = (&loaded.shape, loaded.findings().is_empty());
    Ok(Reply::json(facts.added_to(json!({
        "bodyId": body.id, "isValid": valid, "valid": valid, "shapeType": kind, "path": scene.settings.scene.join(body.file).to_string_lossy(),
        "faceCount": shape.faces().len(), "edgeCount": shape.edges().len(), "vertexCount": shape.vertices().len(), "boundingBox": bbox(shape.bounds()),
    }))))
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum InputFormat {
    Auto,
    Brep,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Import {
    input_path: String,
    /// Default auto: by the extension.
    format: Option<InputFormat>,
    /// The id is the first free one of <prefix>, <prefix>_1, ... Default: imported.
    id_prefix: Option<String>,
    #[serde(default)]
    allow_invalid: bool,
}

fn import_file(scene: &mut Scene, given: Import) -> Result<Reply> {
    let extension = Path::new(&given.input_path).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if given.format != Some(InputFormat::Brep) && !["brep", "brp"].contains(&extension.as_str()) {
        fail!(
            "Cannot import {}: unknown or unsupported extension \".{extension}\". This release reads .brep and .brp; give format \"brep\" if it is one.",
            given.input_path
        );
    }
    let (prefix, manifest) = (given.id_prefix.unwrap_or("imported".into()), scene.existing()?);
    let mut ids = (0..).map(|n| if n == 0 { prefix.clone() } else { format!("{prefix}_{n}") });
    let id = ids.find(|id| manifest.is_none_or(|manifest| manifest.position(id).is_none())).unwrap_or_default();
    let (_, loaded, facts, _) = import(scene, "import_file", &given.input_path, Body::new(&id), given.allow_invalid)?;
    Ok(Reply::json(facts.added_to(json!({
        "addedBodyIds": [id], "added": [{"bodyId": id}], "bodyId": id, "faceCount": loaded.shape.faces().len(), "valid": loaded.findings().is_empty(),
    }))))
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum OutputFormat {
    Step,
    Brep,
    Stl,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Export {
    format: OutputFormat,
    output_path: String,
    /// Default: all.
    body_ids: Option<Vec<String>>,
    /// For STL, in mm. Default 0.1.
    linear_deflection: Option<f64>,
    /// For STL, in radians. Default 0.5.
    angular_deflection: Option<f64>,
}

fn export_scene(scene: &mut Scene, given: Export) -> Result<Reply> {
    let bodies = scene.bodies(given.body_ids)?;
    if bodies.is_empty() {
        fail!("No bodies to export.");
    }
    scene.settings.permit(&given.output_path)?;
    let shapes: Vec<Shape> = bodies.iter().map(|body| Ok(scene.load(body)?.shape)).collect::<Result<_>>()?;
    let bytes = match given.format {
        OutputFormat::Step => step_file(scene, &bodies)?,
        OutputFormat::Brep => brep_io::write_brep(&Shape::compound(&shapes)?),
        OutputFormat::Stl => {
            let mut quality =
                MeshQuality::new(given.linear_deflection.unwrap_or(0.1), given.angular_deflection.unwrap_or(0.5));
            quality.most_triangles = scene.settings.limits.triangles;
            let mesh = Shape::compound(&shapes)?.mesh(quality)?;
            if mesh.triangles.is_empty() {
                fail!("The bodies have no faces, so an STL file of them would be empty.");
            }
            brep_io::write_stl(&[mesh])
        }
    };
    scene.export(&given.output_path, &bytes)?;
    let text = format!(
        "Exported {} bodies → {} ({}, {} bytes).",
        bodies.len(),
        given.output_path,
        name_of(&given.format),
        bytes.len()
    );
    let ids: Vec<String> = bodies.iter().map(Body::key).collect();
    Ok(Reply::prose(
        text,
        present(
            json!({"outputPath": given.output_path, "exported": ids, "format": given.format, "bytes": bytes.len()}),
        ),
    ))
}
