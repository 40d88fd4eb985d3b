//! Files into the scene.

use crate::failure::{Failure, Result};
use crate::figures::Corners;
use crate::formats::{InputFormat, without_invalid_parts};
use crate::inspect::facts::{Facts, Made};
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Access, Body, Loaded, Makeup, Scene, check_id};
use brep_io::{Component, Contents};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::HashSet;
use std::path::Path;

pub fn tools() -> Vec<Tool> {
    let adds = Effect::Adds(Access::Create);
    let import = "Adds a STEP, IGES, .brep, STL, OBJ, PLY, 3MF or glTF file to the scene, in mm: as one body, or one for each part.";
    vec![
        Tool::new("read_brep", adds, read_brep, "Adds an OpenCASCADE .brep text file to the scene as one body.")
            .aliases(&[("path", "inputPath")]),
        Tool::new("import_file", adds, import_file, import).aliases(&[("bodyId", "idPrefix")]),
    ]
}

/// What is taken of a file's contents, and the facts about that.
fn admit(
    scene: &mut Scene,
    tool: &str,
    path: &str,
    contents: Contents,
    allow_invalid: bool,
) -> Result<(Contents, Facts)> {
    let refusal = |(finding, warnings): (Box<kernel_adapter::Error>, Vec<String>)| {
        let failure = Failure::from(*finding).during(format!("The shape in {path} is invalid"));
        let notes: String = warnings.iter().take(3).map(|warning| format!(" {warning}")).collect();
        Failure { message: format!("{}.{notes} Set allowInvalid to load it anyway.", failure.message), ..failure }
    };
    let contents = if allow_invalid { contents } else { without_invalid_parts(contents).map_err(refusal)? };
    let mut facts = Facts::of(&contents.shape);
    facts.warnings.clone_from(&contents.warnings);
    if scene.existing()?.is_none() {
        scene.edit()?.description = Some(format!("Imported via {tool}"));
    }
    Ok((contents, facts))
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

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Read {
    body_id: String,
    is_valid: bool,
    valid: bool,
    shape_type: &'static str,
    path: String,
    face_count: usize,
    edge_count: usize,
    vertex_count: usize,
    bounding_box: Corners,
    #[serde(flatten)]
    made: Made,
}

fn read_brep(scene: &mut Scene, given: ReadBrep) -> Result<Read> {
    let stem = || {
        Path::new(&given.input_path).file_stem().map_or("imported".into(), |stem| stem.to_string_lossy().into_owned())
    };
    let id = given.body_id.unwrap_or_else(stem);
    scene.require_free(&id)?;
    let contents = scene.settings.read(&given.input_path, InputFormat::Brep)?;
    let (contents, facts) = admit(scene, "read_brep", &given.input_path, contents, given.allow_invalid)?;
    let loaded = Loaded::new(contents.shape);
    let body = scene.add(Body { color: given.color, ..Body::new(&id) }, &id, false, loaded.clone(), Vec::new())?;
    let (shape, valid) = (&loaded.shape, loaded.findings().is_empty());
    Ok(Read {
        body_id: id,
        is_valid: valid,
        valid,
        shape_type: contents.kind,
        path: scene.settings.scene.join(body.file).display().to_string(),
        face_count: shape.faces().len(),
        edge_count: shape.edges().len(),
        vertex_count: shape.vertices().len(),
        bounding_box: shape.bounds().into(),
        made: facts.made(),
    })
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
    /// One body for each part, with its name and colour.
    #[serde(default)]
    split_parts: bool,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Added {
    body_id: String,
    name: Option<String>,
    part_number: Option<String>,
    description: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Imported {
    added_body_ids: Vec<String>,
    added: Vec<Added>,
    body_id: String,
    face_count: usize,
    valid: bool,
    #[serde(flatten)]
    made: Made,
}

/// The components of a file that has no parts of its own are its solids.
fn parts(contents: &Contents) -> Vec<Component> {
    match &contents.components[..] {
        [only] if only.about == Default::default() && only.shape.solid_count() > 1 => {
            (0..only.shape.parts().len()).map(|at| Component::new(only.shape.with_parts(at..at + 1), "")).collect()
        }
        components => components.to_vec(),
    }
}

fn import_file(scene: &mut Scene, given: Import) -> Result<Imported> {
    let contents = scene.settings.read(&given.input_path, given.format.unwrap_or(InputFormat::Auto))?;
    let (contents, facts) = admit(scene, "import_file", &given.input_path, contents, given.allow_invalid)?;
    let whole = Loaded::new(contents.shape.clone());
    let (prefix, valid) = (given.id_prefix.unwrap_or("imported".into()), whole.findings().is_empty());
    check_id(&prefix)?;
    let taken: HashSet<String> = scene.edit()?.bodies.iter().map(Body::key).collect();
    let ids =
        (0..).map(|n| if n == 0 { prefix.clone() } else { format!("{prefix}_{n}") }).filter(|id| !taken.contains(id));
    let groups = if given.split_parts {
        parts(&contents).into_iter().map(|part| vec![part]).collect()
    } else {
        vec![contents.components]
    };
    let (import, mut added) = (scene.state()?.new_number(), Vec::new());
    for (id, group) in ids.zip(groups) {
        let (mut body, mut loaded) = (Body::new(&id), whole.clone());
        if given.split_parts {
            let Component { shape, about, .. } = group[0].clone();
            (body.name, body.color) = (Some(about.name).filter(|name| !name.is_empty()), about.color.map(Vec::from));
            loaded = Loaded::new(shape);
        }
        let body = scene.add(body, &id, false, loaded, Vec::new())?;
        let product = group[0].about.path.last().filter(|_| group.len() == 1);
        let [part_number, description] = [product.map(|of| &of.part_number), product.map(|of| &of.description)]
            .map(|text| text.filter(|text| !text.is_empty()).cloned());
        added.push(Added { body_id: id, name: body.name.clone(), part_number, description });
        scene.keep_makeup(&body, Makeup::imported(group, import))?;
    }
    let added_body_ids: Vec<String> = added.iter().map(|body| body.body_id.clone()).collect();
    let (body_id, face_count) = (added_body_ids[0].clone(), whole.shape.faces().len());
    Ok(Imported { added_body_ids, added, body_id, face_count, valid, made: facts.made() })
}
