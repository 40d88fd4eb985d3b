//! `ScriptContext`, which gathers a script's bodies, and the calls that talk to whoever runs the script.

use super::Run;
use super::call::Call;
use super::given::Given;
use super::outcome::Condition;
use super::thing::Thing;
use crate::assembly::materials;
use crate::failure::{Failure, Result, fail, suggest};
use crate::scene::{Body, Joint, Particulars};
use kernel_adapter::Shape;
use kernel_adapter::topology::Part;

use super::value::Value;
use std::collections::HashSet;

pub const COLORS: [(&str, [f64; 3]); 12] = [
    ("red", [0.9, 0.2, 0.2]),
    ("green", [0.2, 0.8, 0.3]),
    ("blue", [0.3, 0.5, 0.9]),
    ("yellow", [1.0, 0.9, 0.2]),
    ("orange", [0.9, 0.5, 0.2]),
    ("purple", [0.6, 0.3, 0.8]),
    ("cyan", [0.2, 0.8, 0.9]),
    ("white", [0.9, 0.9, 0.9]),
    ("gray", [0.5, 0.5, 0.5]),
    ("steel", [0.7, 0.7, 0.75]),
    ("brass", [0.8, 0.7, 0.3]),
    ("copper", [0.8, 0.5, 0.3]),
];

pub fn color(name: &str) -> Option<[f64; 4]> {
    COLORS.iter().find(|color| color.0 == name).map(|&(_, [red, green, blue])| [red, green, blue, 1.0])
}

/// The variables that hold the bodies of a script that has no context. The first that is set counts.
pub const RESULTS: [&str; 2] = ["result", "part"];

/// How far a script has come.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Progress {
    #[default]
    Started,
    Gathering,
    Emitted,
}

/// The scene that a script asks for.
#[derive(Default)]
pub struct Emitted {
    pub bodies: Vec<(Body, Shape)>,
    pub ids: HashSet<String>,
    /// Each with its id, and the id of its body.
    pub graphs: Vec<(String, Option<String>, Shape)>,
    pub joints: Vec<Joint>,
    pub description: Option<String>,
    pub metadata: Option<serde_json::Value>,
    pub export_step: bool,
    /// Whether the scene's other bodies go.
    pub replace: bool,
}

fn open(given: &mut Given) -> Result<Value> {
    if std::mem::replace(&mut given.run.progress, Progress::Gathering) != Progress::Started {
        fail!("a script has one context. Add every body to the first.");
    }
    let metadata = given
        .maybe::<Value>("metadata")?
        .map(|metadata| metadata.to_json().filter(|fields| fields["name"].is_string()));
    if metadata == Some(None) {
        fail!("metadata must be a dict with at least a \"name\"");
    }
    let (export_step, replace) = (given.maybe("export_step")?.unwrap_or(true), given.maybe("replace")?.unwrap_or(true));
    given.run.outcome.emitted = Emitted { metadata: metadata.flatten(), export_step, replace, ..Emitted::default() };
    Ok(Thing::Context.into())
}

fn rgba(value: Value) -> Result<Vec<f64>> {
    if let Some(name) = value.text() {
        return color(name).map(Vec::from).ok_or_else(|| {
            Failure::new(format!("there is no colour \"{name}\".{}", suggest(name, COLORS.map(|color| color.0))))
        });
    }
    match value.numbers().filter(|channels| {
        (3..=4).contains(&channels.len()) && channels.iter().all(|channel| (0.0..=1.0).contains(channel))
    }) {
        Some(channels) => Ok(channels.into_iter().chain([1.0]).take(4).collect()),
        None => {
            fail!("color must be one of ScriptContext.Colors, or 3 or 4 numbers from 0 to 1, not {}", value.excerpt())
        }
    }
}

fn particulars(given: &mut Given) -> Result<Particulars> {
    let (material, density) = (given.maybe::<String>("material")?, given.maybe::<f64>("density")?);
    if let Some(density) = density.filter(|density| !density.is_normal() || *density < 0.0) {
        fail!("density must be above 0, in g/cm³, not {density}");
    }
    let warnings = &mut given.run.outcome.warnings;
    let unknown = materials::warning(material.as_deref(), density);
    warnings.extend(unknown.filter(|warning| warnings.len() < 20 && !warnings.contains(warning)));
    Ok(Particulars { part_number: given.maybe("part_number")?, material, density, parent: given.maybe("parent")? })
}

fn add(given: &mut Given, shape: Shape) -> Result<Value> {
    let share = |name: &str| match given.maybe::<f64>(name)? {
        Some(value) if !(0.0..=1.0).contains(&value) => fail!("{name} must be from 0 to 1, not {value}"),
        value => Ok(value),
    };
    let (color, name, roughness, metallic) =
        (given.maybe("color")?.map(rgba).transpose()?, given.maybe("name")?, share("roughness")?, share("metallic")?);
    let (id, particulars): (Option<String>, _) = (given.maybe("id")?, particulars(given)?);
    let (emitted, host) = (&mut given.run.outcome.emitted, &mut given.run.host);
    let taken = |id: &str| emitted.ids.contains(id);
    let mut numbered = (emitted.bodies.len()..).map(|n| format!("body-{n}"));
    let id =
        id.or_else(|| numbered.find(|id| !taken(id) && (emitted.replace || !host.has_body(id)))).unwrap_or_default();
    if given.run.progress == Progress::Emitted {
        fail!("emit has been called already. Add every body before it.");
    } else if id.is_empty() || taken(&id) {
        fail!(
            "each body needs an id of its own, and \"{id}\" {}",
            if id.is_empty() { "is empty" } else { "already exists" }
        );
    }
    let mut body = Body { color, name, roughness, metallic, ..Body::new(&id) };
    body.describe(&particulars);
    emitted.bodies.push((body, shape));
    emitted.ids.insert(id);
    Ok(Value::None)
}

pub fn as_shape(value: Value) -> Result<Shape> {
    Ok(match value.thing() {
        Some(Thing::Shape(shape)) => shape.clone(),
        Some(Thing::Wire(wire)) => wire.to_shape(),
        Some(Thing::Profile(region)) => {
            Shape::compound(&Vec::from_iter(region.wires().map(kernel_adapter::Wire::to_shape)))?
        }
        Some(Thing::Edge(shape, index)) => Shape::foreign(vec![Part::Edge(shape.edges()[*index].clone())]),
        Some(Thing::Face(shape, index)) => Shape::foreign(vec![Part::Face(shape.faces()[*index].clone())]),
        _ => fail!(
            "a body must be a shape, a wire, a face or an edge, not {}. For a list, use add_compound.",
            value.excerpt()
        ),
    })
}

fn add_graphs(given: &mut Given, graphs: Vec<(Option<String>, Option<String>, Shape)>) -> Result<Value> {
    let note = (given.maybe("sqlite")? == Some(true))
        .then(|| "Graphs are written as JSON only: no SQLite file is written.".to_string());
    let outcome = &mut given.run.outcome;
    outcome.warnings.extend(note.filter(|note| !outcome.warnings.contains(note)));
    for (id, body, shape) in graphs {
        let id = id.unwrap_or_else(|| format!("graph-{}", outcome.emitted.graphs.len()));
        outcome.emitted.graphs.push((id, body, shape));
    }
    Ok(Value::None)
}

/// Makes the bodies of a script that has only set a variable: to a shape, a list of shapes, or a dict of them by id.
pub fn emit_variable(run: &mut Run, name: &str, value: Value) -> Result<()> {
    let bodies = match value {
        Value::Dict(entries) => entries.into_iter().map(|(id, body)| (id.printed(), body)).collect(),
        Value::List(items) | Value::Tuple(items) => (0..).map(|at| format!("{name}-{at}")).zip(items).collect(),
        body => vec![(name.into(), body)],
    };
    run.outcome.emitted = Emitted { export_step: true, replace: true, ..Emitted::default() };
    for (id, body) in bodies {
        let arguments = vec![("shape", body), ("id", id.into())];
        ADD.invoke(None, (arguments, Vec::new()), run)
            .map_err(|failure| failure.during(format!("The variable {name}")))?;
    }
    run.progress = Progress::Emitted;
    Ok(())
}

const ADD: Call = Call::new(
    "ctx",
    "add(shape, id=None, color=None, name=None, roughness=None, metallic=None, part_number=None, material=None, density=None, parent=None)",
    "Adds a shape, a wire, a face or an edge as a body. Moved copies of one shape are instances of one part. Common materials have densities, in g/cm³. parent is a body's id, or a subassembly such as \"gearbox/input\".",
    "ctx.add(shape, id=\"block\", color=ScriptContext.Colors.brass)",
    |g| add(g, as_shape(g.get("shape")?)?),
);

pub const CALLS: &[Call] = &[
    Call::new(
        "",
        "ScriptContext(export_step=True, metadata=None, replace=True) -> ScriptContext",
        "Gathers the bodies. export_step also writes output.step. With replace=False the scene's other bodies stay.",
        "",
        open,
    ),
    ADD,
    Call::new(
        "ctx",
        "add_compound(shapes, id=None, color=None, name=None, roughness=None, metallic=None, part_number=None, material=None, density=None, parent=None)",
        "Adds several shapes as one body.",
        "ctx.add_compound([shape, tool], id=\"pair\")",
        |g| {
            let shapes: Vec<Shape> = g.list("shapes")?.into_iter().map(as_shape).collect::<Result<_>>()?;
            add(g, super::shapes::compound(g, &shapes)?)
        },
    ),
    Call::new(
        "ctx",
        "add_graph(graph, id=None, source_body_id=None, sqlite=False)",
        "Writes the topology of a shape as graph-<n>.json, in the form of graph_ml. No SQLite file is written.",
        "ctx.add_graph(shape)",
        |g| add_graphs(g, vec![(g.maybe("id")?, g.maybe("source_body_id")?, g.get("graph")?)]),
    ),
    Call::new(
        "ctx",
        "add_graphs_for_all_shapes(sqlite=False)",
        "The same for each body that was added so far.",
        "ctx.add_graphs_for_all_shapes()",
        |g| {
            let bodies = g
                .run
                .outcome
                .emitted
                .bodies
                .iter()
                .map(|(body, shape)| (None, body.id.clone(), shape.clone()))
                .collect();
            add_graphs(g, bodies)
        },
    ),
    Call::new("ctx", "body(id) -> Shape", "The shape of a body that was in the scene before the script.", "", |g| {
        let id: String = g.get("id")?;
        let shape = g.run.host.body(&id)?;
        g.run.outcome.reads_bodies = true;
        Ok(shape.into())
    }),
    Call::new(
        "ctx",
        "emit(description=None)",
        "Ends the gathering. The scene changes once the script has ended well.",
        "",
        |g| {
            g.run.outcome.emitted.description = g.maybe("description")?;
            g.run.progress = Progress::Emitted;
            Ok(Value::None)
        },
    ),
    Call::new(
        "",
        "param(name, default, min=None, max=None, choices=None) -> Any",
        "A number, a string or a boolean that can be set from outside.",
        "param(\"width\", 60, min=30, max=120), param(\"size\", \"M6\", choices=[\"M5\", \"M6\"])",
        super::parameters::param,
    ),
    Call::new("", "fail(*reasons) -> NoReturn", "Stops the script.", "", |g| {
        fail!("{}", Vec::from_iter(g.rest.iter().map(Value::printed)).join(" "))
    }),
    Call::new(
        "",
        "require(condition, message)",
        "Reported with every run, met or not. It does not stop the script.",
        "require(shape.volume < 5000, \"light enough\")",
        |g| {
            let (met, message) = (g.value("condition").is_some_and(Value::truth), g.get("message")?);
            g.run.outcome.requirements.push(Condition { met, message });
            Ok(Value::None)
        },
    ),
];
