//! From text to operations.
//!
//! Whatever outlives an expression, such as a loop's iterator or the exception that is being handled, has a slot of its own.
//! So the stack is empty between statements, and a jump out of a block has nothing to tidy.

mod bindings;
mod blocks;
mod definitions;
mod expressions;
mod nesting;
mod patterns;
mod statements;

use crate::code::{Code, Op, Span, Variable};
use crate::values::{Name, Value};
use crate::{Error, Result};
use blocks::Block;
use ruff_text_size::Ranged;
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, Copy, Default, PartialEq)]
enum Kind {
    #[default]
    Module,
    Function,
    Class,
}

/// A module, function or class that is being compiled.
#[derive(Default)]
struct Unit {
    kind: Kind,
    code: Code,
    /// Its own names, and then those of each comprehension that is under way. One with no slot is global.
    names: Vec<FxHashMap<Name, Option<usize>>>,
    blocks: Vec<Block>,
}

struct Compiler<'a> {
    source: &'a str,
    is_library: bool,
    unit: Unit,
    outer: Vec<Unit>,
    /// What is being compiled.
    span: Span,
}

fn syntax_error(message: &str, span: Span) -> Error {
    Error::new("SyntaxError", message).at([span].into_iter())
}

pub fn compile(source: &str, is_library: bool) -> Result<Rc<Code>> {
    nesting::check(source)?;
    let parsed = ruff_python_parser::parse_module(source)
        .map_err(|error| syntax_error(&error.error.to_string(), error.location.into()))?;
    let mut compiler = Compiler { source, is_library, unit: Unit::default(), outer: Vec::new(), span: Span::default() };
    compiler.unit(Kind::Module, "<module>", |compiler| compiler.body(parsed.suite()))
}

impl Compiler<'_> {
    fn refuse<T>(&self, message: &str) -> Result<T> {
        Err(syntax_error(message, self.span))
    }

    /// Compiles something, whose operations point to its text.
    fn within(&mut self, node: &impl Ranged, job: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let outer = std::mem::replace(&mut self.span, node.range().into());
        job(self)?;
        self.span = outer;
        Ok(())
    }

    fn unit(&mut self, kind: Kind, name: &str, job: impl FnOnce(&mut Self) -> Result<()>) -> Result<Rc<Code>> {
        let code = Code { name: name.into(), ..Code::default() };
        let unit = Unit { kind, code, names: vec![FxHashMap::default()], blocks: Vec::new() };
        self.outer.push(std::mem::replace(&mut self.unit, unit));
        job(self)?;
        self.emit_all([Op::Push(Value::None), Op::Return]);
        Ok(Rc::new(std::mem::replace(&mut self.unit, self.outer.pop().unwrap_or_default()).code))
    }

    /// Adds an operation, and gives its place.
    fn emit(&mut self, op: Op) -> usize {
        self.unit.code.ops.push(op);
        self.unit.code.spans.extend((!self.is_library).then_some(self.span));
        self.here() - 1
    }

    fn emit_all(&mut self, ops: impl IntoIterator<Item = Op>) {
        ops.into_iter().for_each(|op| _ = self.emit(op));
    }

    fn push(&mut self, value: impl Into<Value>) {
        self.emit(Op::Push(value.into()));
    }

    fn here(&self) -> usize {
        self.unit.code.ops.len()
    }

    /// Makes some jumps come here.
    fn land(&mut self, jumps: impl IntoIterator<Item = usize>) {
        let here = self.here();
        for jump in jumps {
            if let Op::Jump(to) | Op::JumpIf(_, to) | Op::Next(to) | Op::Try(to) = &mut self.unit.code.ops[jump] {
                *to = here;
            }
        }
    }

    fn slot(&mut self) -> usize {
        self.unit.code.slots += 1;
        self.unit.code.slots - 1
    }

    fn put(&mut self, at: usize) {
        self.emit(Op::Store(Variable::Slot { up: 0, at }, Name::default()));
    }

    fn get(&mut self, at: usize) {
        self.emit(Op::Load(Variable::Slot { up: 0, at }, Name::default()));
    }

    /// Moves the top of the stack to a new slot.
    fn keep(&mut self) -> usize {
        let at = self.slot();
        self.put(at);
        at
    }

    /// Gives a name a slot in the innermost scope, unless it has one.
    fn declare(&mut self, name: &str) {
        let scope = self.unit.names.len() - 1;
        if !self.unit.names[scope].contains_key(name) {
            let at = self.slot();
            self.unit.names[scope].insert(name.into(), Some(at));
        }
    }

    /// Where a name is kept, if it is no member of a class.
    fn resolve(&self, name: &str) -> Variable {
        let units = std::iter::once(&self.unit).chain(self.outer.iter().rev()).enumerate();
        let mut scopes = units.flat_map(|(up, unit)| unit.names.iter().rev().map(move |names| (up, names)));
        let found = scopes.find_map(|(up, names)| Some(names.get(name)?.map(|at| Variable::Slot { up, at })));
        found.flatten().unwrap_or(Variable::Global)
    }

    fn is_member(&self, name: &str) -> bool {
        self.unit.kind == Kind::Class && self.unit.names.iter().all(|names| !names.contains_key(name))
    }

    fn variable(&self, name: &str) -> Variable {
        if self.is_member(name) { Variable::Member } else { self.resolve(name) }
    }

    fn load(&mut self, name: &str) {
        self.emit_all(self.is_member(name).then(|| Op::Load(Variable::Member, name.into())));
        self.emit(Op::Load(self.resolve(name), name.into()));
    }

    fn store(&mut self, name: &str) {
        self.emit(Op::Store(self.variable(name), name.into()));
    }
}
