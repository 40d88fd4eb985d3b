//! `generate_drawing`.

use crate::assembly::occurrences::{Assembly, Occurrence};
use crate::failure::{Failure, Result, fail};
use crate::fields::unquoted;
use crate::formats::extension;
use crate::naming::names::Names;
use crate::naming::notes;
use crate::protocol::arguments::parse;
use crate::protocol::reply::Pictured;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Body, Format, Note, Scene};
use crate::selection::remap::Mapper;
use kernel_adapter::numeric::both;
use kernel_adapter::topology::originals;
use kernel_adapter::{Entity, Shape, Thread, Vec3};
use render::drawing::spec::{CenterMark, Spec, Switch};
use render::drawing::{Drawing, MOST_INSTANCES, Part, Threaded};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use serde_with::skip_serializing_none;
use std::collections::BTreeMap;

/// The longer side of the picture that comes back, in pixels.
const PICTURE: usize = 1500;
/// The most characters in a text of a spec.
const LONGEST_TEXT: usize = 200;
/// The most faces that an answer names.
const MOST_NAMED: usize = 50;

pub fn tools() -> Vec<Tool> {
    let description = "Writes a technical drawing with hidden lines, and shows the sheet. With no spec it chooses the views and sections, dimensions the part fully, and lists any face that is left undefined.";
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
    /// Any of: sheet {size, orientation, projection, scale}, views ["front", ...], title {title, material, ...}, autoDimensions, sections [{name, plane: {origin, normal}}], dimensions [{type, of or from and to: face names, tolerance or fit}], datums [{label, of}], gdt, surfaceFinish, notes, generalTolerance, detailViews, centerlines, centermarks, cosmeticThreads, tangentEdges, explode. get_api_reference with category "tools" has every field.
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

#[skip_serializing_none]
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
    /// What is written on each view.
    dimensions: BTreeMap<String, Vec<String>>,
    undimensioned_face_count: Option<usize>,
    undimensioned_faces: Option<Vec<String>>,
}

/// A shape as it is drawn: each thread that is cut into it is taken out, and drawn by convention as a recorded one is.
fn part(name: &str, whole: &Shape, notes: Vec<(Note, Vec<usize>)>, warnings: &mut Vec<String>) -> Part {
    let mut part =
        Part { name: name.into(), shape: whole.clone(), threads: Vec::new(), bending: notes::bending(whole) };
    for (note, faces) in notes.into_iter().rev() {
        let Note::Thread { spec, length, modeled, .. } = note else { continue };
        let Ok(mut thread) = spec.parse::<Thread>() else { continue };
        thread.length = length;
        let Ok(mut span) = thread.span(whole, &faces) else { continue };
        if modeled {
            let crests = faces.iter().map(|&face| whole.faces()[face].id());
            let crests = Vec::from_iter(crests.filter_map(|id| part.shape.index().face_numbers.get(&id).copied()));
            match part.shape.without_thread(&crests, &thread) {
                Ok(plain) => {
                    let rod = plain.nearest_face(whole.faces()[faces[0]].middle().0);
                    (span, part.shape) = (rod.and_then(|rod| thread.span(&plain, &[rod])).unwrap_or(span), plain);
                }
                Err(error) => warnings.push(format!("The thread {spec} is drawn as it is cut: {}.", error.message)),
            }
        }
        part.threads.push(Threaded { name: spec.replace('x', "×"), length, span });
    }
    part
}

/// Each occurrence, under the name of its part; or each body whole, if there are too many of those.
fn parts(scene: &mut Scene, bodies: Vec<Body>, warnings: &mut Vec<String>) -> Result<Vec<Part>> {
    let (assembly, mut mapper) = (Assembly::of(scene, bodies)?, Mapper::default());
    if assembly.bodies.is_empty() {
        fail!("No bodies to draw.");
    } else if (2..=MOST_INSTANCES).contains(&assembly.occurrences.len()) {
        let (distinct, positions) = originals(assembly.occurrences.iter().map(|each| &each.shape));
        let known = Vec::from_iter(distinct.into_iter().map(|shape| part("", shape, notes::threads(shape), warnings)));
        let placed = |(each, at): (&Occurrence, usize)| {
            let (own, place, name) = (&known[at], each.shape.original().1, assembly.parts[each.part].name.clone());
            let moved = |thread: &Threaded| Threaded { span: thread.span.moved(&place), ..thread.clone() };
            let shape = if own.threads.is_empty() { each.shape.clone() } else { own.shape.transformed(&place)? };
            Ok(Part { name, shape, threads: own.threads.iter().map(moved).collect(), bending: own.bending })
        };
        return assembly.occurrences.iter().zip(positions).map(placed).collect();
    }
    let whole = |body: &Body| {
        let notes = mapper.marks_on(scene, &body.key())?.into_iter().map(|mark| (mark.note, mark.faces)).collect();
        Ok(part(&body.name.clone().unwrap_or(body.key()), &scene.load(body)?.shape, notes, warnings))
    };
    assembly.bodies.iter().take(MOST_INSTANCES + 1).map(whole).collect()
}

/// A point of each thing that a name or a selection id stands for, on the bodies that are drawn.
fn points_of(scene: &mut Scene, name: &str, drawn: &[String]) -> Result<Vec<(Entity, Vec3)>> {
    let only = if let [only] = drawn { Some(only.clone()) } else { None };
    let point = |id: crate::selection::id::SelectionId, scene: &mut Scene| {
        let shape = scene.loaded(&id.body)?.shape;
        Ok(match id.place.filter(|_| drawn.contains(&id.body)) {
            Some((Entity::Face, at)) => (Entity::Face, shape.faces()[at].middle().0),
            Some((Entity::Edge, at)) => (Entity::Edge, shape.edges()[at].path().along(0.5).0),
            Some((Entity::Vertex, at)) => (Entity::Vertex, shape.vertices()[at].point()),
            None => fail!("it is no face, edge or vertex of a body in the drawing"),
        })
    };
    Mapper::default().resolve(scene, name, only)?.into_iter().map(|id| point(id, scene)).collect()
}

fn face_names(shape: &Shape, faces: &[usize]) -> Vec<String> {
    let names = Names::of(shape);
    faces.iter().take(MOST_NAMED).map(|&face| names.name(Entity::Face, face)).collect()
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
    let (keys, mut warnings) = (Vec::from_iter(bodies.iter().map(Body::key)), Vec::new());
    let (body_count, parts) = (bodies.len(), parts(scene, bodies, &mut warnings)?);
    let mut find = |name: &str| points_of(scene, name, &keys).map_err(|failure| failure.message);
    let drawing = Drawing::new(&parts, &spec, &mut find);
    let drawing = drawing.map_err(|error| Failure::new(format!("Cannot make the drawing: {error}.")))?;
    let (bytes, png) = both(|| write(&drawing), || drawing.picture(PICTURE).png());
    let (path, file_size) = (scene.export(&given.output_path, format, &bytes)?, bytes.len());
    let (views, view_origins): (Vec<_>, _) = drawing.views.into_iter().unzip();
    let drawn = Drawn {
        output_path: path,
        file_size,
        scale_label: drawing.scale,
        warnings: [warnings, drawing.warnings].concat(),
        view_count: views.len(),
        views,
        view_origins,
        section_count: drawing.section_count,
        detail_count: spec.detail_views.map_or(0, |all| all.len()),
        component_count: parts.len(),
        body_count,
        part_count: if parts.len() > 1 { parts.len() } else { 0 },
        dimensions: drawing.words.into_iter().collect(),
        undimensioned_face_count: drawing.unfixed.as_ref().map(Vec::len),
        undimensioned_faces: drawing.unfixed.map(|faces| face_names(&parts[0].shape, &faces)),
    };
    Ok(Pictured(png, drawn))
}
