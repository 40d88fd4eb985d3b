//! Running a script, and running it again with other values.

use crate::failure::{Failure, Result};
use crate::inspect::facts::{Facts, Figures, Made};
use crate::inspect::versions::MOST_DESCRIBED;
use crate::protocol::arguments::Nothing;
use crate::protocol::reply::Told;
use crate::protocol::tool::{Effect, Tool};
use crate::recipe::install::adopt;
use crate::recipe::replay::{Replay, replay};
use crate::scene::{Access, Body, Choices, Language, Scene, pretty};
use crate::script;
use crate::script::{Condition, Emitted, Outcome, Parameter};
use crate::tools::call::call_within;
use crate::tools::scene::bodies::ListedBody;
use kernel_adapter::topology::originals;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// The text of a result describes at most this many bodies.
const MOST_BODIES: usize = 50;
/// And its list has the facts of this many.
const MOST_FACTS: usize = 200;
/// So many bodies that are copies earn a warning.
const MANY_COPIES: usize = 200;

const EXECUTE_SCRIPT: &str = r#"Builds the scene from a Python script, replacing all bodies. Lengths are mm, angles radians. Set part:
plate = Shape.box(60, 40, 6)  # centred; or origin=lowest corner
top = plate.extreme_face((0, 0, 1))
boss = Shape.extrude(Wire.circle(9).on(top), length=14)  # taper=, twist=, until=
part = plate + boss - Shape.cylinder(2, 20, at=(0, 0, -9)).copies(Places.grid(48, 28, 2, 2))
part = part.drilled((0, 0, 17), (0, 0, -1), diameter=8)
part = part.filleted(2, edges=[e for e in part.edges() if e.convexity == "concave"])
Also: Shape.cone, sphere, revolve, sweep, loft; chamfered, shelled, drafted, tapped, embossed, rib; Wire.rectangle, polygon, slot, hull, text, path(p).line_to(q).arc_to(r, radius=5).close(); Plane.XZ, Vec; translated, rotated(axis, angle), mirrored; math, print, param(name, default). Assemblies: ctx = ScriptContext(); ctx.add(shape, id=, color=); ctx.emit(); mated, Parts.screw, ctx.joint. The rest: get_api_reference, category "script"."#;

pub fn tools() -> Vec<Tool> {
    let description = "Runs the script again with new values for its param() calls, and repeats the edits made since on the faces and edges of the same names. Says what changed.";
    vec![
        Tool::new("execute_script", Effect::Alters(Access::Create), execute_script, EXECUTE_SCRIPT)
            .core()
            .aliases(&[("script", "code")]),
        Tool::new(
            "get_script",
            Effect::Reads,
            get_script,
            "Gives the text of the last script that was run, even if it failed.",
        ),
        Tool::new("set_parameters", Effect::Alters(Access::Write), set_parameters, description)
            .aliases(&[("parameters", "values")]),
    ]
}

/// What a script had to say.
#[derive(Serialize, JsonSchema)]
struct Said {
    output: String,
    parameters: Vec<Parameter>,
    requirements: Vec<Condition>,
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    freedom: Option<Vec<String>>,
}

impl From<Outcome> for Said {
    fn from(Outcome { output, parameters, requirements, warnings, freedom, .. }: Outcome) -> Self {
        Self { output, parameters, requirements, warnings, freedom: crate::fields::unless_empty(freedom) }
    }
}

#[derive(Deserialize, JsonSchema)]
struct Execute {
    /// The whole script.
    code: String,
    /// Echoed in the result.
    description: Option<String>,
    /// Values for the script's param() calls, by name.
    parameters: Option<Choices>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct Built {
    #[serde(flatten)]
    body: ListedBody,
    facts: Option<Figures>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct Executed {
    description: Option<String>,
    bodies: Vec<Built>,
    summary: String,
    #[serde(flatten)]
    said: Said,
}

fn execute_script(scene: &mut Scene, arguments: Execute) -> Result<Told<Executed>> {
    scene.keep_attempt(&arguments.code)?;
    let is_new = scene.existing()?.is_none();
    let failed = |failure: Failure| Failure { message: format!("Script failed.\n\n{}", failure.message), ..failure };
    let values = arguments.parameters.unwrap_or_default();
    let mut outcome = script::run(&arguments.code, Language::Python, values.clone(), false, scene).map_err(failed)?;
    outcome.require_parameters(&values).map_err(failed)?;
    let Emitted { bodies, graphs, joints, .. } = &outcome.emitted;
    let made = if bodies.is_empty() && graphs.is_empty() && joints.is_empty() && !is_new {
        outcome.warnings.push("The script added no bodies, so the scene is unchanged. clear_scene empties it.".into());
        Vec::new()
    } else {
        adopt(scene, arguments.code, values, &mut outcome)?
    };
    let spare = made.len() - originals(made.iter().map(|(_, shape)| shape)).0.len();
    outcome.warnings.extend((spare >= MANY_COPIES).then(|| {
        format!("{spare} bodies are copies of others, and each has a file of its own. As one body, from shape.copies or ctx.add_compound, they are stored once.")
    }));
    let (folder, manifest) = (scene.settings.scene.display().to_string(), scene.manifest()?);
    let title = arguments.description.map(|description| format!(" ({description})")).unwrap_or_default();
    let listing = match manifest.bodies.len() {
        ..=MOST_BODIES => pretty(manifest),
        count => format!("({count} bodies: see get_scene)"),
    };
    let facts = Vec::from_iter(made.iter().take(MOST_FACTS).map(|(_, shape)| Facts::of(shape)));
    let sentences = made.iter().zip(&facts).take(MOST_BODIES).map(|((body, _), facts)| facts.sentence(&body.key()));
    let summary = sentences
        .chain(outcome.warnings.iter().chain(&outcome.freedom).cloned())
        .chain(outcome.verdicts())
        .collect::<Vec<_>>()
        .join("\n");
    let output = format!("{}Script output: {} bodies written to {folder}", outcome.output, made.len());
    let text =
        format!("Script executed successfully.{title}\n\nOutput:\n{output}\n\nManifest:\n{listing}\n\n{summary}");
    let built = |(rank, (body, _)): (usize, (Body, _))| Built {
        body: body.into(),
        facts: facts.get(rank).map(|facts| facts.figures.clone()),
    };
    let bodies = made.into_iter().enumerate().map(built).collect();
    Ok(Told(text, Executed { description: manifest.description.clone(), bodies, summary, said: outcome.into() }))
}

#[derive(Serialize, JsonSchema)]
struct Script {
    source: String,
}

fn get_script(scene: &mut Scene, _: Nothing) -> Result<Told<Script>> {
    let source = scene.last_script()?.ok_or_else(|| Failure::new("No script has been executed in this scene."))?;
    Ok(Told(source.clone(), Script { source }))
}

#[derive(Deserialize, JsonSchema)]
struct Set {
    /// Such as {"width": 80}. The others stay as they are.
    values: Choices,
}

#[derive(Serialize, JsonSchema)]
struct Changed {
    id: String,
    #[serde(flatten)]
    made: Made,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Rebuilt {
    repeated_edits: usize,
    changed: Vec<Changed>,
    added: Vec<String>,
    removed: Vec<String>,
    #[serde(flatten)]
    said: Said,
}

fn set_parameters(scene: &mut Scene, Set { values }: Set) -> Result<Told<Rebuilt>> {
    let Replay { outcome, repeated_edits, comparison, old_shapes } = replay(scene, values, call_within)?;
    let (mut lines, mut changed) =
        (vec![format!("Ran the script again, and repeated {repeated_edits} edits.")], Vec::new());
    for id in comparison.reshaped().into_iter().chain(comparison.added()).take(MOST_DESCRIBED) {
        let mut facts = Facts::of(&scene.loaded(&id)?.shape);
        if let Some(before) = old_shapes.get(&id) {
            facts = facts.edited(before);
        }
        lines.push(facts.sentence(&id));
        changed.push(Changed { id, made: facts.made() });
    }
    lines.extend(outcome.verdicts().chain(outcome.warnings.iter().cloned()));
    let (added, removed) = (comparison.added(), comparison.removed());
    Ok(Told(lines.join("\n"), Rebuilt { repeated_edits, changed, added, removed, said: outcome.into() }))
}
