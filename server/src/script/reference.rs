//! The reference page of the language, made from its table of calls.

use super::call::{self, Call};
use super::{builtins, context, habits, inspect};

const LANGUAGE: &str = "\
- Lengths are mm and angles radians. A point is any sequence of 2 or 3 numbers; points that come back also have `.x`, \
`.y` and `.z`. Directions need not be unit vectors.
- Shapes and wires are values: no call changes one. A result with nothing in it is an error.
- `for`, `if`, `def`, `lambda`, comprehensions, `*args` and f-strings work. There is no `while`, `**`, `is`, `a < b < c`, \
`class`, `try`, generator expression or format spec.
- `fail(\"why\")` stops the script. The scene changes only if the script ends well.
- Every face has a name: that of the step that made it, and its role there. A step is named by `named` or `name=`, else \
by its variable, else by its own text. Repeats are `hole`, `hole[1]`, `hole[2]`. An edge is `plate/+z|boss/side`.";

/// The names that the examples use.
const SETTING: &str =
    "shape = Shape.box(20, 20, 10)\ntool = Shape.cylinder(3, 20)\nwire = Wire.rectangle(20, 10)\nctx = ScriptContext()";

fn row(call: &Call) -> String {
    let example = if call.example.is_empty() { String::new() } else { format!("`{}`", call.example) };
    format!("| `{}{}` | {} | {example} |\n", call.title(), &call.signature[call.name().len()..], call.about)
}

/// The whole language, as Markdown.
pub fn reference() -> String {
    let mut page = format!(
        "# Scripts\n\nScripts are Starlark, a subset of Python.\n\n```python\n{}\n{}\n```\n\n{LANGUAGE}\n\nThe examples below follow:\n\n```python\n{SETTING}\n```\n",
        habits::EXAMPLE,
        habits::EPILOGUE
    );
    let sections: [(&str, &[&str]); 5] = [
        ("Making solids", &["Shape"]),
        ("Shapes", &["shape"]),
        ("Faces and edges", &["face", "edge"]),
        ("Wires and profiles", &["Wire", "wire", "profile"]),
        ("Context and functions", &["ctx", ""]),
    ];
    for (title, owners) in sections {
        page.push_str(&format!("\n## {title}\n\n| Call | Notes | Example |\n| --- | --- | --- |\n"));
        let calls = context::CALLS[..1]
            .iter()
            .filter(|_| owners.contains(&"ctx"))
            .chain(call::all().filter(|call| owners.contains(&call.owner)));
        page.extend(calls.map(row));
    }
    page.push_str("\n## Properties\n\nWires and profiles also have `translated`, `rotated`, `scaled` and `mirrored`.\n\n| Of | Properties |\n| --- | --- |\n");
    for owner in ["shape", "wire", "profile", "face", "edge", "bounds", "point"] {
        let describe = |property: &inspect::Property| {
            if property.about.is_empty() {
                format!("`{}`", property.name)
            } else {
                format!("`{}` ({})", property.name, property.about)
            }
        };
        page.push_str(&format!(
            "| {owner} | {} |\n",
            inspect::properties(owner).map(describe).collect::<Vec<_>>().join(", ")
        ));
    }
    let math: Vec<&str> =
        builtins::CONSTANTS.iter().map(|constant| constant.0).chain(call::of("math").map(Call::name)).collect();
    page + &format!(
        "| `math` | {} |\n| `ScriptContext.Colors` | {} |\n",
        math.join(", "),
        context::COLORS.map(|color| color.0).join(", ")
    )
}
