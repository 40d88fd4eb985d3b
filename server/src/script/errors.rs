//! What a script's author is told when it stops.

use super::reference::{EPILOGUE, EXAMPLE};
use super::sites::Source;
use super::thing::{MODULE, Thing};
use crate::failure::{Failure, excerpt, suggest};
use python::Report;

/// A message names this many of the calls that led to it.
const MOST_CALLERS: usize = 3;

fn looks_like_swift(line: &str) -> bool {
    ["import OCCTSwift", "import ScriptHarness", "guard let ", "try ctx.", "let ctx = "]
        .iter()
        .any(|start| line.trim_start().starts_with(start))
}

/// What may be done about it.
fn advice(report: &Report, line: &str) -> String {
    match (report.class.as_deref(), &report.unknown) {
        (Some("NameError"), Some((name, _))) if python::modules().any(|module| module == name) => {
            format!(" Write: import {name}")
        }
        (Some("NameError"), Some((name, known))) => {
            let ours = Thing::Family(MODULE).members();
            Some(suggest(name, ours.iter().chain(known).map(String::as_str)))
                .filter(|hint| hint.ends_with('?'))
                .unwrap_or_default()
        }
        (_, Some((name, known))) => suggest(name, known.iter().map(String::as_str)),
        (Some("ModuleNotFoundError"), _) => format!(
            " Shape, Wire and the rest are there with no import. The modules are {}.",
            Vec::from_iter(python::modules()).join(", ")
        ),
        (Some("SyntaxError"), _) if let Some(("let" | "var", rest)) = line.split_once(' ') => {
            format!(" Scripts are Python. Write: {rest}")
        }
        (None, _) if report.message.ends_with("steps") => {
            " Calls and turns of loops are limited (--max-script-steps): is a loop endless?".into()
        }
        _ => String::new(),
    }
}

/// An error with its place, its source line and the calls that led there.
pub fn explain(report: &Report, source: &Source) -> Failure {
    let is_unread = matches!(report.class.as_deref(), Some("SyntaxError" | "ModuleNotFoundError"));
    if is_unread && source.text.lines().any(looks_like_swift) {
        return Failure::new(format!(
            "This is Swift. Scripts here have the same shape, in Python:\n\n{EXAMPLE}\n{EPILOGUE}"
        ));
    }
    let place = report.spans.first().map(|span| source.place(span));
    let line = place.as_ref().map_or("", |place| place.text.trim());
    let mut failure =
        report.cause.as_ref().and_then(|cause| cause.downcast_ref::<Failure>()).cloned().unwrap_or_else(|| {
            let said = Vec::from_iter(
                report.class.iter().chain([&report.message]).filter(|text| !text.is_empty()).map(|text| excerpt(text)),
            );
            let advice = advice(report, line);
            Failure::new(format!("{}{}{advice}", said.join(": "), if advice.is_empty() { "" } else { "." }))
        });
    let Some(place) = place else { return failure };
    let column = place.before.chars().count() + 1;
    failure.message = format!("Line {}, column {column}: {}\n    {}", place.line, failure.message, excerpt(line));
    let mut callers = Vec::from_iter(report.spans.iter().map(|span| source.place(span)));
    callers.dedup_by_key(|caller| caller.line);
    for caller in callers.iter().skip(1).take(MOST_CALLERS) {
        failure.message.push_str(&format!("\nCalled from line {}: {}", caller.line, excerpt(caller.text.trim())));
    }
    failure.with("line", place.line).with("column", column)
}
