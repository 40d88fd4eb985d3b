//! `generate_drawing`.

use crate::assembly::occurrences::{Assembly, Occurrence};
use crate::failure::{Failure, Result, fail};
use crate::fields::unquoted;
use crate::formats::extension;
use crate::protocol::arguments::parse;
use crate::protocol::reply::Pictured;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Body, Format, Mark, Note, Scene};
use crate::selection::remap::Mapper;
use render::drawing::spec::{CenterMark, Spec, Switch};
use render::drawing::{Drawing, MOST_INSTANCES, Part};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The longer side of the picture that comes back, in pixels.
const PICTURE: usize = 1500;
/// The most characters in a text of a spec.
const LONGEST_TEXT: usize = 200;

pub fn tools() -> Vec<Tool> {
    let description = "Writes a technical drawing with hidden lines, and shows the sheet. With no spec it has three views and an isometric, overall sizes, hole positions and callouts.";
    vec![Tool::new("generate_drawing", Effect::Exports, generate_drawing, description)]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Draw {
    /// Default: the whole scene.
    body_id: Option<String>,
    /// Several get balloons and a parts list.
    body_ids: Option<Vec<String>>,
    /// .dxf, .svg or .pdf.
    output_path: String,
    /// Any of: sheet {size, orientation, projection, scale}, views ["front", ...], title {title, material, ...}, autoDimensions, sections [{name, plane: {origin, normal}}], dimensions, detailViews, centerlines, centermarks, cosmeticThreads, surfaceFinish, gdt, tangentEdges, explode. get_api_reference with category "tools" has every field.
    spec: Option<Map<String, Value>>,
}

/// Refuses numbers and texts that no sheet could hold.
fn check_sizes(value: &Value, path: &str) -> Result<()> {
    match value {
        Value::Number(number)
            if number.as_f64().is_none_or(|number| number.abs() > kernel_adapter::numeric::tolerance::LARGEST) =>
        {
            fail!("\"{path}\" must be within ±10,000,000.")
        }
        Value::String(text) if text.chars().count() > LONGEST_TEXT => {
            fail!("\"{path}\" has more than {LONGEST_TEXT} characters.")
        }
        Value::Array(items) => {
            items.iter().enumerate().try_for_each(|(i, item)| check_sizes(item, &format!("{path}[{i}]")))
        }
        Value::Object(fields) => {
            fields.iter().try_for_each(|(key, inner)| check_sizes(inner, &format!("{path}.{key}")))
        }
        _ => Ok(()),
    }
}

/// A spec, also from its short forms: a sheet's size, a title, or the name of a view alone. With `full_size`, the
/// scale is 1:1 unless it gives one: parts are cut from a DXF file as they stand in it.
fn spec(given: Map<String, Value>, full_size: bool) -> Result<Spec> {
    let mut given: Value = given
        .into_iter()
        .map(|(key, value)| {
            (key, Some(unquoted(value.clone())).filter(|inner| inner.is_object() || inner.is_array()).unwrap_or(value))
        })
        .collect();
    check_sizes(&given, "spec")?;
    let lengthen = |value: Option<&mut Value>, key: &str| {
        value
            .filter(|value| value.is_string())
            .into_iter()
            .for_each(|value| *value = Value::from_iter([(key, value.take())]))
    };
    lengthen(given.get_mut("sheet"), "size");
    lengthen(given.get_mut("title"), "title");
    given
        .get_mut("views")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
        .for_each(|view| lengthen(Some(view), "name"));
    if full_size && (given["sheet"].is_null() || given["sheet"].is_object()) && given["sheet"]["scale"].is_null() {
        given["sheet"]["scale"] = "1:1".into();
    }
    if let Some(Value::String(size)) = given.pointer_mut("/sheet/size") {
        size.make_ascii_lowercase();
    }
    let placed: Option<Vec<CenterMark>> = given
        .get_mut("centermarks")
        .filter(|marks| marks.is_array())
        .map(|marks| parse(marks.take(), "spec.centermarks"))
        .transpose()?;
    let spec: Spec = parse(given, "spec")?;
    Ok(placed.map_or(spec.clone(), |placed_centermarks| Spec {
        centermarks: Some(Switch::None),
        placed_centermarks,
        ..spec
    }))
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Drawn {
    output_path: String,
    file_size: usize,
    scale_label: String,
    warnings: Vec<String>,
    views: Vec<String>,
    view_origins: Vec<[f64; 2]>,
    view_count: usize,
    section_count: usize,
    detail_count: usize,
    component_count: usize,
    body_count: usize,
    part_count: usize,
}

/// Each occurrence, under the name of its part; or each body whole, if there are too many of those.
fn parts(scene: &mut Scene, bodies: Vec<Body>) -> Result<Vec<Part>> {
    let (assembly, mut mapper) = (Assembly::of(scene, bodies)?, Mapper::default());
    if assembly.bodies.is_empty() {
        fail!("No bodies to draw.");
    } else if (2..=MOST_INSTANCES).contains(&assembly.occurrences.len()) {
        let part = |each: &Occurrence| Part {
            shape: each.shape.clone(),
            name: assembly.parts[each.part].name.clone(),
            threads: Vec::new(),
        };
        return Ok(assembly.occurrences.iter().map(part).collect());
    }
    let thread = |mark: Mark| match mark.note {
        Note::Thread { spec, length, .. } => Some((*mark.faces.first()?, spec.replace('x', "×"), length)),
        Note::Hole { .. } => None,
    };
    let whole = |body: &Body| {
        let threads = mapper.marks_on(scene, &body.key())?.into_iter().rev().filter_map(thread).collect();
        Ok(Part { shape: scene.load(body)?.shape, name: body.name.clone().unwrap_or(body.key()), threads })
    };
    assembly.bodies.iter().take(MOST_INSTANCES + 1).map(whole).collect()
}

fn generate_drawing(scene: &mut Scene, given: Draw) -> Result<Pictured<Drawn>> {
    let ending = extension(&given.output_path);
    let (write, format): (fn(&Drawing) -> Vec<u8>, _) = match ending.as_str() {
        "dxf" => (Drawing::dxf, Format::DXF),
        "svg" => (Drawing::svg, Format::SVG),
        "pdf" => (Drawing::pdf, Format::PDF),
        _ => fail!("\"outputPath\" must end in .dxf, .svg or .pdf."),
    };
    scene.settings.permit(&given.output_path)?;
    let (spec, ids) = (
        spec(given.spec.unwrap_or_default(), ending == "dxf")?,
        given.body_ids.filter(|ids| !ids.is_empty()).or(given.body_id.map(|id| vec![id])),
    );
    let bodies = ids.map_or(scene.bodies(None), |ids| ids.iter().map(|id| scene.body(id)).collect())?;
    let (body_count, parts) = (bodies.len(), parts(scene, bodies)?);
    let drawing =
        Drawing::new(&parts, &spec).map_err(|error| Failure::new(format!("Cannot make the drawing: {error}.")))?;
    let bytes = write(&drawing);
    let path = scene.export(&given.output_path, format, &bytes)?;
    let png = drawing.picture(PICTURE).png();
    let (views, view_origins): (Vec<_>, _) = drawing.views.into_iter().unzip();
    let drawn = Drawn {
        output_path: path,
        file_size: bytes.len(),
        scale_label: drawing.scale,
        warnings: drawing.warnings,
        view_count: views.len(),
        views,
        view_origins,
        section_count: spec.sections.map_or(0, |all| all.len()),
        detail_count: spec.detail_views.map_or(0, |all| all.len()),
        component_count: parts.len(),
        body_count,
        part_count: if parts.len() > 1 { parts.len() } else { 0 },
    };
    Ok(Pictured(png, drawn))
}
