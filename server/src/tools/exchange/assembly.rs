//! The product tree of a file, and named values on it.

use crate::failure::{Failure, Result, fail};
use crate::formats::{InputFormat, extension, unreadable};
use crate::inspect::tree;
use crate::inspect::tree::{MOST_NODES, Node};
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Format, Scene};
use brep_io::Properties;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::path::Path;

pub fn tools() -> Vec<Tool> {
    let inspect = "Gives the tree of a STEP file, a body or the scene: names, colours, placements and named values. Other files are one level.";
    let set = "Copies a STEP file, with named values set on the document or on one component. inspect_assembly reads them back.";
    vec![
        Tool::new("inspect_assembly", Effect::Reads, inspect_assembly, inspect),
        Tool::new("set_assembly_metadata", Effect::Exports, set_metadata, set),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Inspect {
    body_id: Option<String>,
    /// Any file that import_file reads. It wins over bodyId.
    input_path: Option<String>,
    /// 0 is the root alone. Default: all levels.
    depth: Option<usize>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Assembly {
    name: Option<String>,
    root: Node,
    total_components: usize,
    total_instances: usize,
    total_references: usize,
    note: Option<String>,
}

fn inspect_assembly(scene: &mut Scene, Inspect { body_id, input_path, depth }: Inspect) -> Result<Assembly> {
    let of_step = |bytes: Vec<u8>, path: &str, name: &str| {
        Ok::<_, Failure>(tree::of_step(
            &brep_io::read_step_tree(&bytes).map_err(unreadable(path))?,
            name,
            depth.unwrap_or(usize::MAX),
        ))
    };
    let (root, tally) = match (&input_path, &body_id) {
        (Some(path), _) => {
            let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
            match InputFormat::Auto.of(path)? {
                InputFormat::Step => of_step(scene.settings.bytes(path)?, path, &name)?,
                format => tree::of_components(&scene.settings.read(path, format)?.components, &name),
            }
        }
        (None, id) => {
            let bodies = scene.bodies(id.clone().map(|id| vec![id]))?;
            let Some(name) = bodies.first().map(|first| if id.is_some() { first.file.clone() } else { "scene".into() })
            else {
                fail!("The scene is empty. Give an inputPath.")
            };
            let components = crate::assembly::occurrences::Assembly::of(scene, bodies)?.components(scene)?;
            let is_exact = components.iter().all(|component| component.shape.triangle_count() == 0);
            if is_exact && components.iter().any(|component| component.about.path.len() > 1) {
                of_step(brep_io::write_step(&components)?, &name, &name)?
            } else {
                tree::of_components(&components, &name)
            }
        }
    };
    Ok(Assembly {
        name: root.name.clone(),
        root,
        total_components: tally.nodes,
        total_instances: tally.leaves,
        total_references: tally.references,
        note: tally.cut.then(|| format!("The tree is cut after {MOST_NODES} nodes. Give a smaller depth.")),
    })
}

#[derive(Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Scope {
    #[default]
    Document,
    Component,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    /// On a component, also its new name.
    title: Option<String>,
    drawn_by: Option<String>,
    material: Option<String>,
    revision: Option<String>,
    part_number: Option<String>,
    weight: Option<f64>,
    custom_attrs: Option<Properties>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SetMetadata {
    /// .step or .stp, as is outputPath.
    input_path: String,
    output_path: String,
    /// Default: document, whose values are on its first root.
    scope: Option<Scope>,
    /// The n of label_<n> in inspect_assembly.
    component_id: Option<u64>,
    metadata: Metadata,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Amended {
    output_path: String,
    applied: Properties,
}

fn set_metadata(
    scene: &mut Scene,
    SetMetadata { input_path, output_path, scope, component_id, metadata }: SetMetadata,
) -> Result<Amended> {
    if let Some(path) =
        [&input_path, &output_path].into_iter().find(|path| !["step", "stp"].contains(&extension(path).as_str()))
    {
        fail!(
            "Named values are kept in STEP, so {path} must end in .step or .stp. OpenCASCADE's binary .xbf is neither read nor written."
        );
    }
    let bytes = scene.settings.bytes(&input_path)?;
    let tree = brep_io::read_step_tree(&bytes).map_err(unreadable(&input_path))?;
    let known = |id: u64| {
        tree.products.iter().any(|product| product.label == id || product.instances.iter().any(|used| used.label == id))
    };
    let (label, name) = match (scope.unwrap_or_default(), component_id) {
        (Scope::Document, _) => (tree.products[tree.roots[0]].label, None),
        (Scope::Component, Some(id)) if known(id) => (id, metadata.title.clone()),
        (Scope::Component, Some(id)) => fail!("Component not found: label_{id}. inspect_assembly lists the file's."),
        (Scope::Component, None) => {
            fail!("The scope \"component\" needs componentId: the n of label_<n> in inspect_assembly.")
        }
    };
    let Metadata { title, drawn_by, material, revision, part_number, weight, custom_attrs } = metadata;
    let standard = [
        ("title", title),
        ("drawnBy", drawn_by),
        ("material", material),
        ("revision", revision),
        ("partNumber", part_number),
        ("weight", weight.map(|weight| weight.to_string())),
    ];
    let mut applied = custom_attrs.unwrap_or_default();
    applied.extend(standard.into_iter().filter_map(|(key, value)| Some((key.into(), value?))));
    if applied.contains_key("") {
        fail!("The name of a custom attribute must not be empty.");
    }
    let output_path = scene.export(
        &output_path,
        Format::STEP,
        &brep_io::amend_step(&bytes, label, name.as_deref(), &applied).map_err(unreadable(&input_path))?,
    )?;
    Ok(Amended { output_path, applied })
}
