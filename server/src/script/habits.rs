//! Habits from Python and Swift: each either works, or gets an error with what to write instead.

use super::{builtins, call};
use crate::failure::{Failure, Result, fail};

/// How deep brackets may nest. The parser recurses on them.
const DEEPEST_BRACKETS: usize = 200;

pub const EPILOGUE: &str = "ctx = ScriptContext()\nctx.add(part, id=\"part\", color=ScriptContext.Colors.steel)\nctx.emit(description=\"What it is\")";

pub const EXAMPLE: &str = "width = param(\"width\", 60, min=30, max=120)
plate = Shape.box(width, 40, 6, origin=(0, 0, 0))
boss = Shape.cylinder(9, 14, at=(width / 2, 20, 6))
part = (plate + boss).drilled((width / 2, 20, 20), (0, 0, -1), radius=4)";

/// The statement that does what an import of `math` does.
fn math_import(statement: &str) -> Option<String> {
    let words: Vec<&str> =
        statement.split('#').next()?.split([' ', ',', '(', ')', '\t']).filter(|word| !word.is_empty()).collect();
    let bind = |names: &mut dyn Iterator<Item = (&str, &str)>| {
        names.map(|(name, own)| format!("{name} = math.{own}")).collect::<Vec<_>>().join("; ")
    };
    match words[..] {
        ["import", "math"] => Some("pass".into()),
        ["import", "math", "as", name] => Some(format!("{name} = math")),
        ["from", "math", "import", "*"] => {
            let names = call::of("math").map(call::Call::name).chain(builtins::CONSTANTS.map(|constant| constant.0));
            Some(bind(&mut names.map(|name| (name, name))))
        }
        ["from", "math", "import", ref names @ ..] if !names.is_empty() => {
            let items = names.chunk_by(|a, b| *a == "as" || *b == "as");
            Some(bind(&mut items.map(|item| (item[item.len() - 1], item[0]))))
        }
        _ => None,
    }
}

fn looks_like_swift(line: &str) -> bool {
    ["import OCCTSwift", "import ScriptHarness", "guard let ", "try ctx.", "let ctx = "]
        .iter()
        .any(|start| line.starts_with(start))
}

/// A line without its strings and its comment.
fn code_of(line: &str) -> String {
    let (mut code, mut quote, mut escaped) = (String::new(), None, false);
    for c in line.chars() {
        match (quote, c) {
            (None, '#') => break,
            (None, '"' | '\'') => quote = Some(c),
            (None, _) => code.push(c),
            (Some(open), _) if c == open && !escaped => quote = None,
            _ => {}
        }
        escaped = c == '\\' && !escaped;
    }
    code
}

/// The source as Starlark takes it, with every line where it was.
pub fn translate(source: &str) -> Result<String> {
    let (mut translated, mut depth) = (String::with_capacity(source.len() + 1), 0usize);
    for (number, line) in source.trim_start_matches('\u{feff}').lines().enumerate() {
        let statement = line.trim_start_matches([' ', '\t']);
        if looks_like_swift(statement) {
            fail!(
                "This is Swift. Scripts here have the same shape, in Starlark, a subset of Python:\n\n{EXAMPLE}\n{EPILOGUE}"
            );
        }
        for c in code_of(line).chars() {
            depth = (depth + usize::from("([{".contains(c))).saturating_sub(usize::from(")]}".contains(c)));
            if depth > DEEPEST_BRACKETS {
                return Err(Failure::new(format!(
                    "Line {}: brackets nest more than {DEEPEST_BRACKETS} deep.",
                    number + 1
                ))
                .with("line", number + 1));
            }
        }
        translated.push_str(&line[..line.len() - statement.len()].replace('\t', "        "));
        let import = (statement.starts_with("import ") || statement.starts_with("from "))
            .then(|| math_import(statement))
            .flatten();
        translated.push_str(import.as_deref().unwrap_or(statement));
        translated.push('\n');
    }
    Ok(translated)
}

/// One of Starlark's messages, in terms that a script's author knows.
pub fn reword(message: &str) -> String {
    let message = crate::failure::excerpt(
        &message.replace("Object of type `cad`", "This value").replace("`cad`", "a shape or one of its parts"),
    );
    match message.split_once(" here, expected one of") {
        Some((cause, _)) => cause.into(),
        None if message.contains("ticks") => format!(
            "{message}. A script's calls and turns of loops are limited (--max-script-steps): is a loop endless?"
        ),
        None if message.contains("call stack overflow") => {
            format!("calls nest more than {} deep: does a function call itself without end?", super::DEEPEST)
        }
        None => message,
    }
}

/// What to write instead of a line that failed.
pub fn hint(line: &str, message: &str, while_parsing: bool) -> Option<String> {
    let code = code_of(line);
    let words: Vec<&str> =
        code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
    let (has, starts) = (|word: &str| words.contains(&word), |word: &str| words.first() == Some(&word));
    let has_spec = line
        .split(['{', '%'])
        .skip(1)
        .any(|field| field.split('}').next().is_some_and(|field| field.contains(':') || field.starts_with('.')));
    let formats = line.contains("f\"") || line.contains("f'") || line.contains(".format(") || code.contains('%');
    let missing = ["filleted", "chamfered", "shelled", "offset", "drafted", "sweep", "loft", "named"]
        .into_iter()
        .find(|name| message.contains(&format!("no attribute `{name}`")));
    Some(match () {
        () if missing.is_some() => format!(
            "This release has no {} on shapes. get_api_reference with category \"script\" lists what it has.",
            missing?
        ),
        () if formats && has_spec && (while_parsing || message.to_lowercase().contains("format")) => {
            "There are no format specs. Write: text = str(round(value, 2))".into()
        }
        () if message.contains("`isinstance`") => "Write: type(value) == \"list\"".into(),
        () if message.contains("no attribute `sort`") => "Write: items = sorted(items, key=...)".into(),
        () if !while_parsing => return None,
        () if starts("while") => {
            "There is no while. Write:\n    for _ in range(10000):\n        if not (condition):\n            break"
                .into()
        }
        () if starts("class") => {
            "There are no classes. Write functions, and keep values together with: struct(width=10, height=5)".into()
        }
        () if ["try", "except", "finally"].into_iter().any(starts) => {
            "There is no try: an error ends the script. Test first with: if condition:".into()
        }
        () if starts("raise") || starts("assert") => "Write: if not (condition): fail(\"what is wrong\")".into(),
        () if starts("import") || starts("from") => {
            "Nothing can be imported but math. Shape, Wire and ScriptContext are there already: remove the line.".into()
        }
        () if starts("global") || starts("nonlocal") => {
            "A function cannot assign outside itself. Return the value: total = add_to(total)".into()
        }
        () if starts("let") || starts("var") => {
            format!("Scripts are Starlark, a subset of Python. Write: {}", line.trim()[3..].trim())
        }
        () if has("is") => {
            format!("There is no \"is\". Write: {}", line.trim().replace(" is not ", " != ").replace(" is ", " == "))
        }
        () if code.contains("**") && !message.contains("kwargs") => {
            "There is no **. For x ** y write: pow(x, y)".into()
        }
        () if has("for") && !starts("for") && message.contains("for") => {
            "There are no generator expressions. Use a list: sum([f(x) for x in items])".into()
        }
        () if code.matches(['<', '>']).count() + code.matches("==").count() > 1 => {
            "Comparisons do not chain. For a < b < c write: a < b and b < c".into()
        }
        () if formats => {
            "Only a name can stand in an f-string's braces. Write: value = a + b, and then f\"{value}\"".into()
        }
        () => return None,
    })
}
