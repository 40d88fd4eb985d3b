//! A compiled function: operations on a stack, which is empty between statements.

use crate::values::{Name, Value};
use ruff_python_ast::{CmpOp, ConversionFlag, Operator, UnaryOp};
use std::rc::Rc;

/// A part of a script's text, in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    /// Its first byte.
    pub start: usize,
    /// The byte after its last.
    pub end: usize,
}

impl From<ruff_text_size::TextRange> for Span {
    fn from(range: ruff_text_size::TextRange) -> Self {
        Self { start: range.start().into(), end: range.end().into() }
    }
}

/// Where a name's value is kept.
#[derive(Clone, Copy)]
pub enum Variable {
    /// In the scope that is `up` levels out.
    Slot {
        up: usize,
        at: usize,
    },
    Global,
    /// In the class that is being defined. If it is there, a load skips the next operation, which looks farther out.
    Member,
}

/// The comments show the top of the stack, before and after.
pub enum Op {
    Push(Value),
    Pop,
    /// Copies the value that has this many above it.
    Copy(usize),
    /// Puts the top value under this many others.
    Sink(usize),
    Load(Variable, Name),
    Store(Variable, Name),
    Delete(Variable, Name),
    /// A built-in name, whatever the script has called so.
    Builtin(&'static str),
    Attribute(Name),
    /// value, owner →
    SetAttribute(Name),
    DeleteAttribute(Name),
    /// owner, key → item
    Item,
    /// value, owner, key →
    SetItem,
    DeleteItem,
    /// This many values → list
    List(usize),
    /// list, value → list
    Append,
    Extend,
    /// list → tuple, set or slice
    ToTuple,
    ToSet,
    ToSlice,
    Dict,
    /// dict, key, value → dict
    Insert,
    /// dict, dict → dict. If it is for the arguments of a call, no key may be in both.
    Merge(bool),
    /// sequence → its items, the first on top. The one at `star` is a list of the rest.
    Unpack {
        count: usize,
        star: Option<usize>,
    },
    Unary(UnaryOp),
    Binary {
        operator: Operator,
        in_place: bool,
    },
    Compare(CmpOp),
    /// value, spec → string
    Format(ConversionFlag),
    /// This many strings → string
    Join(usize),
    /// callee, this many arguments, and one for each name → result
    Call(usize, Vec<Name>),
    /// callee, list, dict → result
    Apply,
    /// The list of its defaults → function
    Function(Rc<Code>),
    /// The list of its bases, its keywords → class
    Class(Rc<Code>),
    Import(Name),
    /// module →
    ImportAll,
    Iterate,
    /// iterator → item, or a jump if it has no more
    Next(usize),
    /// Counts a turn of a `while` loop.
    Turn,
    Jump(usize),
    JumpIf(bool, usize),
    /// Jumps to the place whose number is on the stack, at the end of a `finally`.
    JumpBack,
    /// From here on an exception is pushed, with a jump.
    Try(usize),
    EndTry,
    Raise,
    /// value → what is sent
    Yield,
    Return,
}

/// A function's parameters. They have its first slots: those with names, then `*args`, then `**kwargs`.
#[derive(Default)]
pub struct Signature {
    pub names: Vec<Name>,
    /// How many of those can be given only by position, and how many at all.
    pub unnamed: usize,
    pub positional: usize,
    pub has_rest: bool,
    pub has_keywords: bool,
}

#[derive(Default)]
pub struct Code {
    pub name: Name,
    pub doc: Value,
    pub signature: Signature,
    pub slots: usize,
    pub ops: Vec<Op>,
    /// One for each operation. The library's code has none, so that errors point into the script.
    pub spans: Vec<Span>,
    pub is_generator: bool,
}
