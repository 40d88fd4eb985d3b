//! Names the steps of a script that the script does not name, by their own text: no other line has a part in it.

use crate::scene::{Origin, hash};
use python::Span;
use std::collections::HashMap;

/// A step is known by this many of the calls that are under way.
const MOST_CALLS: usize = 8;

/// A script's text, and where its lines start.
pub struct Source<'a> {
    pub text: &'a str,
    starts: Vec<usize>,
}

/// Where an expression starts.
pub struct Place<'a> {
    /// From 1.
    pub line: usize,
    /// The whole line, and the part of it before the expression.
    pub text: &'a str,
    pub before: &'a str,
}

impl<'a> Source<'a> {
    pub fn place(&self, span: &Span) -> Place<'a> {
        let start = self.text.floor_char_boundary(span.start);
        let line = self.starts.partition_point(|&own| own <= start);
        let (from, to) = (self.starts[line - 1], self.starts.get(line).copied().unwrap_or(self.text.len()));
        Place { line, text: &self.text[from..to], before: &self.text[from..start] }
    }
}

pub struct Sites<'a> {
    pub source: Source<'a>,
    /// The calls that are under way, the innermost last.
    stack: Vec<Span>,
    turns: HashMap<(u64, u64), usize>,
}

/// A call from its name on, without what it is called on and without spaces.
fn own_text(text: &str) -> String {
    let mut depth = 0;
    let opens = |c: char| {
        depth += i32::from(c == ')') - i32::from(c == '(');
        depth == 0
    };
    let name = text[..text.rfind(opens).unwrap_or(0)].trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len();
    text[name..].split_whitespace().collect()
}

/// The variable that a call's result is the first thing assigned to.
fn variable(call: Place) -> Option<String> {
    let name = call.before.trim().strip_suffix('=')?.trim_end();
    (!name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_')).then(|| name.into())
}

impl<'a> Sites<'a> {
    pub fn new(text: &'a str) -> Self {
        let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { source: Source { text, starts }, stack: Vec::new(), turns: HashMap::new() }
    }

    /// Notes the calls that are under way.
    pub fn enter(&mut self, calls: &[Span]) {
        self.stack = calls[calls.len().saturating_sub(MOST_CALLS)..].into();
    }

    /// The line of the script's own statement that is under way.
    pub fn line(&self) -> usize {
        self.stack.first().map_or(0, |call| self.source.place(call).line)
    }

    fn turn(&mut self, key: u64, subject: u64) -> usize {
        let turns = self.turns.entry((key, subject)).or_default();
        std::mem::replace(turns, *turns + 1)
    }

    /// A step with a name of its own.
    pub fn named(&mut self, name: &str) -> Origin {
        Origin::named(name, self.turn(hash(name), 0))
    }

    /// The step that is under way. Its turns are counted for each `subject` apart. One that `starts` a shape goes by its
    /// variable, if it has one.
    pub fn present(&mut self, kind: &str, starts: bool, subject: u64) -> Origin {
        let text =
            Vec::from_iter(self.stack.iter().rev().map(|call| own_text(&self.source.text[call.start..call.end])))
                .join(" ");
        let variable = self.stack.last().filter(|_| starts).and_then(|call| variable(self.source.place(call)));
        let masked = text.replace(|c: char| c.is_ascii_digit() || ".-".contains(c), "");
        let (key, kin) = (
            hash(format_args!("{variable:?} {text}")),
            hash(variable.as_ref().map_or(masked, |name| format!("{name} {kind}"))),
        );
        let line = self.line() as u32;
        Origin {
            stem: variable.unwrap_or(format!("{kind}_{:04x}", key as u16)),
            key,
            kin,
            turn: self.turn(key, subject),
            line,
        }
    }
}
