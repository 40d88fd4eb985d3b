//! The reference page of the language, made from its table of calls.

use super::call::{self, Call, TOPICS, Topic};
use super::thing::CLASSES;
use super::{context, properties};
use crate::failure::{Result, excerpt, fail, suggest};

pub const EXAMPLE: &str = "width = param(\"width\", 60, min=30, max=120)
plate = Shape.box(width, 40, 6, origin=(0, 0, 0))
boss = Shape.extrude(Wire.circle(9).on(plate.extreme_face((0, 0, 1))), length=14)
part = (plate + boss).drilled((width / 2, 20, 20), (0, 0, -1), diameter=8)";

pub const EPILOGUE: &str = "ctx = ScriptContext()\nctx.add(part, id=\"part\", color=ScriptContext.Colors.steel)\nctx.emit(description=\"What it is\")";

const LANGUAGE: &str = "\
- Lengths are mm and angles radians. A point is any sequence of 2 or 3 numbers. Directions need not be unit vectors.
- Shapes and wires are values: no call changes one. A result with nothing in it is an error. The scene changes only if \
the script ends well.
- A refused operation raises `Refusal`, a `ValueError` that can be caught. It has `cause`, `place`, `edges`, and \
`largest`: a size that works, where one is known.
- Every face has a name: that of the step that made it, and its role there. A step is named by `named` or `name=`, else \
by its variable, else by its own text. Repeats are `hole`, `hole[1]`, `hole[2]`. An edge is `plate/+z|boss/side`.
- There are no files, clocks, random numbers, bytes, complex numbers or `async`. Sets keep the order in which they were filled.
- Our names and `math` need no import; `from occtmcp import *` is for editors.";

/// The names that the examples use.
const SETTING: &str = "shape = Shape.box(20, 20, 10)
tool = Shape.cylinder(3, 20)
wire = Wire.rectangle(20, 10)
sheet = Shape.sheet(wire, 1)
pen = Wire.path((0, 0)).line_to((10, 0))
ctx = ScriptContext()";

const HEAD: &str = "| Call | Notes | Example |\n| --- | --- | --- |\n";

/// Text as a cell of a table.
fn cell(text: &str) -> String {
    text.replace('|', "\\|")
}

fn row(call: &Call) -> String {
    let example = if call.example.is_empty() { String::new() } else { format!("`{}`", call.example) };
    let result = Some(call.result())
        .filter(|result| !["None", "Self", "Any", "NoReturn", call.name(), call.owners].contains(result));
    let result = result
        .filter(|result| !result.eq_ignore_ascii_case(call.owners))
        .map(|result| format!(" -> {result}"))
        .unwrap_or_default();
    let others = call
        .owners
        .split_once(' ')
        .map(|(_, others)| format!(" Also of: {}.", others.replace(' ', ", ")))
        .unwrap_or_default();
    let notes = cell(format!("{}{others}", call.about).trim());
    format!("| `{}{}{result}` | {notes} | {example} |\n", call.title(None), &call.signature()[call.name().len()..])
}

fn language() -> String {
    let modules = Vec::from_iter(python::modules()).join(", ");
    format!(
        "Scripts are Python. What is in `part` or `result` at the end is the scene: a shape, a list, or a dict by id.\n\n```python\n{EXAMPLE}\n```\n\n\
        For colours and names, gather the bodies yourself:\n\n```python\n{EPILOGUE}\n```\n\n{LANGUAGE} The other modules are {}.\n",
        modules.trim_start_matches("math, ")
    )
}

fn setting() -> String {
    format!("The examples below follow:\n\n```python\n{SETTING}\n```\n")
}

fn section((_, title, calls): &Topic) -> String {
    format!("\n## {title}\n\n{HEAD}{}", String::from_iter(calls.iter().copied().flatten().map(row)))
}

fn property_table() -> String {
    let describe = |property: &properties::Property| match property.about {
        "" => format!("`{}`", property.name),
        about => format!("`{}` ({about})", property.name),
    };
    let row = |(_, owner): &(&str, &str)| {
        let all = Vec::from_iter(properties::of(owner).map(describe)).join(", ");
        (!all.is_empty()).then(|| format!("| {owner} | {all} |\n"))
    };
    let (rows, colors) =
        (String::from_iter(CLASSES.iter().filter_map(row)), context::COLORS.map(|color| color.0).join(", "));
    format!("\n## Properties\n\n| Of | Properties |\n| --- | --- |\n{rows}| `ScriptContext.Colors` | {colors} |\n")
}

/// The whole language, as Markdown.
pub fn reference() -> String {
    format!(
        "# Scripts\n\n{}\n{}{}{}",
        language(),
        setting(),
        String::from_iter(TOPICS.iter().map(section)),
        property_table()
    )
}

/// One part of it, or the calls that have a word in their names.
pub fn topic(word: &str) -> Result<String> {
    let wanted = word.trim().to_lowercase();
    let rows = String::from_iter(call::all().filter(|call| call.title(None).to_lowercase().contains(&wanted)).map(row));
    Ok(match TOPICS.iter().find(|topic| topic.0.starts_with(&wanted)) {
        _ if wanted == "language" => language(),
        _ if wanted == "properties" => property_table(),
        Some(topic @ ("asking", ..)) => setting() + &section(topic) + &property_table(),
        Some(topic) => setting() + &section(topic),
        None if !rows.is_empty() => format!("{}\n{HEAD}{rows}", setting()),
        None => {
            let topics = Vec::from_iter(TOPICS.iter().map(|topic| topic.0).chain(["properties", "language"]));
            let nearest =
                Some(suggest(word, call::all().map(Call::name))).filter(|hint| hint.ends_with('?')).unwrap_or_default();
            fail!("There is no topic or call \"{}\".{nearest} The topics are {}.", excerpt(word), topics.join(", "))
        }
    })
}
