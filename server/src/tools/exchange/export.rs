//! Bodies out of the scene.

use super::mesh::Fineness;
use crate::assembly::occurrences::Assembly;
use crate::failure::{Result, fail};
use crate::fields::name_of;
use crate::protocol::reply::Told;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Body, Format, Scene};
use brep_io::MeshFormat;
use kernel_adapter::Shape;
use kernel_adapter::topology::Part;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub fn tools() -> Vec<Tool> {
    let export = "Writes bodies to one file. step (AP214), iges and brep are exact; the others are meshes.";
    vec![Tool::new("export_scene", Effect::Exports, export_scene, export).core()]
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum OutputFormat {
    Step,
    Iges,
    Brep,
    Stl,
    Obj,
    Gltf,
    Glb,
    #[serde(rename = "3mf")]
    ThreeMf,
}

impl OutputFormat {
    fn on_disk(&self) -> &'static Format {
        match self {
            Self::Step => Format::STEP,
            Self::Iges => Format::IGES,
            Self::Brep => Format::BREP,
            Self::Stl => Format::STL,
            Self::Obj => Format::OBJ,
            Self::Gltf => Format::GLTF,
            Self::Glb => Format::GLB,
            Self::ThreeMf => Format::THREE_MF,
        }
    }

    /// What a shape has that this format cannot hold, and whether that is all of it.
    fn lacks(&self, shape: &Shape) -> Option<(&'static str, bool)> {
        let (what, is_lost): (_, fn(&&Part) -> bool) = match self {
            Self::Step | Self::Brep => return None,
            Self::Iges => ("points", |part| matches!(part, Part::Vertex(_))),
            _ => ("curves or points", |part| matches!(part, Part::Wire(_) | Part::Edge(_) | Part::Vertex(_))),
        };
        let lost = shape.instances().iter().flat_map(|each| each.original().0.parts()).filter(is_lost).count();
        (lost > 0).then_some((what, lost == shape.part_count()))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Export {
    format: OutputFormat,
    output_path: String,
    /// Default: all.
    body_ids: Option<Vec<String>>,
    #[serde(flatten)]
    fineness: Fineness,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Exported {
    output_path: String,
    exported: Vec<String>,
    format: OutputFormat,
    bytes: usize,
    warnings: Vec<String>,
}

fn export_scene(scene: &mut Scene, given: Export) -> Result<Told<Exported>> {
    let bodies = scene.bodies(given.body_ids)?;
    if bodies.is_empty() {
        fail!("No bodies to export.");
    }
    scene.settings.permit(&given.output_path)?;
    let (mut written, mut warnings) = (Vec::new(), Vec::new());
    for body in bodies {
        match given.format.lacks(&scene.load(&body)?.shape) {
            Some((what, true)) => warnings
                .push(format!("Left out \"{}\": it is only {what}, which this format does not hold.", body.key())),
            lacking => {
                warnings.extend(lacking.map(|(what, _)| format!("Left out the {what} of \"{}\".", body.key())));
                written.push(body);
            }
        }
    }
    if written.is_empty() {
        fail!("No bodies to export: the shapes have no faces. {}", warnings.join(" "));
    }
    let assembly = Assembly::of(scene, written)?;
    let has_tree =
        matches!(given.format, OutputFormat::Step | OutputFormat::Gltf | OutputFormat::Glb | OutputFormat::ThreeMf);
    let (components, bodies) = (if has_tree { assembly.components(scene)? } else { assembly.flat() }, &assembly.bodies);
    let mesh = |format: MeshFormat| brep_io::write_mesh(&components, format, given.fineness.quality(scene));
    let bytes = match given.format {
        OutputFormat::Step => brep_io::write_step(&components)?,
        OutputFormat::Iges => brep_io::write_iges(&components)?,
        OutputFormat::Brep => brep_io::write_brep(&Shape::compound(
            &components.iter().map(|each| each.shape.clone()).collect::<Vec<_>>(),
        )?),
        OutputFormat::Stl => mesh(MeshFormat::Stl)?,
        OutputFormat::Obj => mesh(MeshFormat::Obj)?,
        OutputFormat::Gltf => mesh(MeshFormat::Gltf)?,
        OutputFormat::Glb => mesh(MeshFormat::Glb)?,
        OutputFormat::ThreeMf => mesh(MeshFormat::ThreeMf)?,
    };
    let path = scene.export(&given.output_path, given.format.on_disk(), &bytes)?;
    let (size, ids): (_, Vec<String>) = (bytes.len(), bodies.iter().map(Body::key).collect());
    let text = format!("Exported {} bodies → {path} ({}, {size} bytes).", ids.len(), name_of(&given.format));
    let text = [vec![text], warnings.clone()].concat().join("\n");
    Ok(Told(text, Exported { output_path: path, exported: ids, format: given.format, bytes: size, warnings }))
}
