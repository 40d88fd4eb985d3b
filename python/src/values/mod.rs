//! Python's values, and what the operators do with them.

mod class;
mod compare;
mod format;
mod index;
mod iterate;
mod number;
mod operators;
mod shared;
mod table;
mod template;
mod text;

pub use class::{Class, Instance};
pub use iterate::range_length;
pub use number::{big, parse_int};
pub use shared::{Shared, sweep};
pub use table::Table;

use crate::builtins::Builtin;
use crate::machine::{Frame, Function};
use crate::{Object, Result, Vm};
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use std::any::Any;
use std::rc::Rc;

pub type Name = Rc<str>;
pub type Items = Shared<Vec<Value>>;
/// Gives an iterator's next item.
pub type Next = Box<dyn FnMut(&mut Vm) -> Result<Option<Value>>>;

/// A value of a script.
#[derive(Clone, Default)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Value {
    #[default]
    None,
    Bool(bool),
    Int(i64),
    /// An int that does not fit the other kind.
    Big(Rc<BigInt>),
    Float(f64),
    Str(Name),
    List(Items),
    Tuple(Items),
    Dict(Shared<Table>),
    Set(Shared<Table>),
    FrozenSet(Shared<Table>),
    /// What a dict's keys, values or items were when they were asked for, with the name of its type.
    View(&'static &'static str, Items),
    /// These two have a start, a stop and a step.
    Range(Rc<[i64; 3]>),
    Slice(Items),
    /// These two are empty while they run, and once they have ended.
    Iterator(Shared<Option<Next>>),
    Generator(Shared<Option<Frame>>),
    Function(Rc<Function>),
    Builtin(&'static Builtin),
    /// A function, and its first argument.
    Method(Items),
    Class(Rc<Class>),
    Instance(Rc<Instance>),
    /// A class, and an instance or a class that descends from it.
    Super(Items),
    Object(Rc<dyn Object>),
    NotImplemented,
    Ellipsis,
    /// In a variable that has not been set, or for an argument that was not given. No script sees it.
    Missing,
}

macro_rules! from {
    ($($type:ty => $make:expr;)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                ($make)(value)
            }
        }
    )*};
}

from! {
    () => |()| Self::None;
    bool => Self::Bool;
    i64 => Self::Int;
    usize => |number| Self::Int(number as i64);
    f64 => Self::Float;
    &str => |text: &str| Self::Str(text.into());
    String => |text: String| Self::Str(text.into());
    char => |letter: char| Self::Str(letter.to_string().into());
    BigInt => |number: BigInt| number.to_i64().map_or_else(|| Self::Big(Rc::new(number)), Self::Int);
    Vec<Value> => |items| Self::List(Shared::tracked(items));
    Table => |table| Self::Dict(Shared::tracked(table));
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::None, Into::into)
    }
}

impl Value {
    /// A tuple of some items.
    pub fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Tuple(Shared::new(items.into_iter().collect()))
    }

    pub(crate) fn method(function: Self, this: Self) -> Self {
        Self::Method(Shared::new(vec![function, this]))
    }

    /// The host's value that it is, if that is of a type.
    pub fn object<T: Object>(&self) -> Option<&T> {
        let Self::Object(object) = self else { return None };
        (&**object as &dyn Any).downcast_ref()
    }

    /// Itself, or the built-in value that it is, if its class descends from one such as `tuple`.
    pub fn plain(&self) -> &Self {
        match self {
            Self::Instance(instance) => instance.base.given().unwrap_or(self),
            _ => self,
        }
    }

    pub(crate) fn given(&self) -> Option<&Self> {
        (!matches!(self, Self::Missing)).then_some(self)
    }

    /// Itself, unless it is None or was not given.
    pub(crate) fn some(&self) -> Option<&Self> {
        (!matches!(self, Self::Missing | Self::None)).then_some(self)
    }

    /// The number that it is, if it is one.
    pub fn number(&self) -> Option<f64> {
        match self.plain() {
            Self::Bool(truth) => Some(f64::from(*truth)),
            Self::Int(number) => Some(*number as f64),
            Self::Big(number) => number.to_f64(),
            Self::Float(number) => Some(*number),
            _ => None,
        }
    }

    pub(crate) fn real(&self) -> Result<f64> {
        match self.number() {
            Some(number) if number.is_infinite() && matches!(self, Self::Big(_)) => {
                raise!(OverflowError, "int too large to convert to float")
            }
            Some(number) => Ok(number),
            None => raise!(TypeError, "must be real number, not {}", self.type_name()),
        }
    }

    pub(crate) fn int(&self) -> Result<i64> {
        match self.plain() {
            Self::Bool(truth) => Ok((*truth).into()),
            Self::Int(number) => Ok(*number),
            Self::Big(_) => raise!(OverflowError, "int too large to be a count or an index"),
            _ => raise!(TypeError, "'{}' object cannot be interpreted as an integer", self.type_name()),
        }
    }

    pub(crate) fn str(&self) -> Result<&str> {
        match self.plain() {
            Self::Str(text) => Ok(text),
            _ => raise!(TypeError, "must be str, not {}", self.type_name()),
        }
    }

    /// The items of a list or a tuple.
    pub fn sequence(&self) -> Option<Vec<Self>> {
        if let Self::List(items) | Self::Tuple(items) = self.plain() { Some(items.get()) } else { None }
    }

    /// The keys and values of a dict.
    pub fn entries(&self) -> Option<Vec<(Self, Self)>> {
        if let Self::Dict(table) = self.plain() { Some(table.borrow().pairs()) } else { None }
    }

    /// Those that can be set.
    pub(crate) fn attributes(&self) -> Option<&Shared<Table>> {
        match self {
            Self::Instance(instance) => Some(&instance.attributes),
            Self::Class(class) if !class.is_builtin => Some(&class.attributes),
            Self::Function(function) => Some(&function.attributes),
            _ => None,
        }
    }

    /// What tells it from an equal value, if anything does.
    pub(crate) fn address(&self) -> Option<usize> {
        Some(match self {
            Self::List(items) | Self::Tuple(items) | Self::View(_, items) => items.address(),
            Self::Slice(items) | Self::Method(items) | Self::Super(items) => items.address(),
            Self::Dict(table) | Self::Set(table) | Self::FrozenSet(table) => table.address(),
            Self::Iterator(next) => next.address(),
            Self::Generator(frame) => frame.address(),
            Self::Range(range) => Rc::as_ptr(range).addr(),
            Self::Function(function) => Rc::as_ptr(function).addr(),
            Self::Builtin(builtin) => std::ptr::from_ref(*builtin).addr(),
            Self::Class(class) => Rc::as_ptr(class).addr(),
            Self::Instance(instance) => Rc::as_ptr(instance).addr(),
            Self::Object(object) => Rc::as_ptr(object).addr(),
            _ => return None,
        })
    }

    /// The name of its class.
    pub fn type_name(&self) -> &str {
        match self {
            Self::None | Self::Missing => "NoneType",
            Self::Bool(_) => "bool",
            Self::Int(_) | Self::Big(_) => "int",
            Self::Float(_) => "float",
            Self::Str(_) => "str",
            Self::List(_) => "list",
            Self::Tuple(_) => "tuple",
            Self::Dict(_) => "dict",
            Self::Set(_) => "set",
            Self::FrozenSet(_) => "frozenset",
            Self::View(name, _) => name,
            Self::Range(_) => "range",
            Self::Slice(_) => "slice",
            Self::Iterator(_) => "iterator",
            Self::Generator(_) => "generator",
            Self::Function(_) => "function",
            Self::Builtin(_) => "builtin_function_or_method",
            Self::Method(_) => "method",
            Self::Class(_) => "type",
            Self::Instance(instance) => &instance.class.name,
            Self::Super(_) => "super",
            Self::Object(object) => object.kind(),
            Self::NotImplemented => "NotImplementedType",
            Self::Ellipsis => "ellipsis",
        }
    }
}
