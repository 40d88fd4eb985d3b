//! The functions and methods that are written in Rust. Each is one entry of a table, with its signature.

mod containers;
mod functions;
mod math;
mod strings;
mod types;

pub use math::{math, truncated};
pub use types::{construct, field, initialize, new_instance};

use crate::values::Name;
use crate::{Arguments, Error, Result, Value, Vm};

/// A call's arguments, in the order of the signature. One that was left out is missing.
pub struct Given {
    values: Vec<Value>,
    /// Those for `*` and `**`.
    rest: Vec<Value>,
    named: Vec<(Name, Value)>,
}

impl std::ops::Index<usize> for Given {
    type Output = Value;

    fn index(&self, at: usize) -> &Value {
        &self.values[at]
    }
}

impl Given {
    fn others(self) -> Arguments {
        Arguments { positional: self.rest, named: self.named }
    }
}

/// A signature such as `max(*, key=, default=)`, in which `=` marks what may be left out, and its function.
pub struct Builtin(&'static str, fn(&mut Vm, Given) -> Result<Value>);

impl Builtin {
    pub fn name(&self) -> &'static str {
        self.0.split('(').next().unwrap_or_default()
    }

    fn is_named(&self, name: &str) -> bool {
        self.0.strip_prefix(name).is_some_and(|rest| rest.starts_with('('))
    }

    pub fn call(&self, vm: &mut Vm, Arguments { positional: mut values, mut named }: Arguments) -> Result<Value> {
        let name = self.name();
        let all =
            self.0[name.len() + 1..self.0.len() - 1].split(',').map(str::trim_start).filter(|each| !each.is_empty());
        let parameters = smallvec::SmallVec::<[&str; 6]>::from_iter(all);
        let leading = parameters.iter().take_while(|each| !each.starts_with('*')).count();
        if values.len() > leading && !parameters.contains(&"*") {
            raise!(TypeError, "{name}() takes at most {leading} arguments ({} given)", values.len());
        }
        let rest = values.split_off(leading.min(values.len()));
        for parameter in parameters.iter().filter(|each| !each.starts_with('*')).skip(values.len()) {
            match named.iter().position(|pair| *pair.0 == *parameter.trim_end_matches('=')) {
                Some(at) => values.push(named.remove(at).1),
                None if parameter.ends_with('=') => values.push(Value::Missing),
                None => raise!(TypeError, "{name}() missing a required argument: '{parameter}'"),
            }
        }
        if let Some((key, _)) = named.first().filter(|_| !parameters.contains(&"**")) {
            let names = parameters.iter().map(|each| each.trim_end_matches('=').to_string()).collect();
            return Err(Error::new("TypeError", format!("{name}() got an unexpected keyword argument '{key}'"))
                .among(key, names));
        }
        (self.1)(vm, Given { values, rest, named })
    }
}

/// Those of a built-in class.
pub fn methods(class: &str) -> impl Iterator<Item = &'static Builtin> + use<> {
    let tables: [&[Builtin]; 3] = match class {
        "object" => [types::OBJECT, &[], &[]],
        "int" | "float" => [types::NUMBER, &[], &[]],
        "generator" => [types::GENERATOR, &[], &[]],
        "str" => [strings::METHODS, containers::ANY, &[]],
        "list" => [containers::LIST, containers::SEQUENCE, containers::ANY],
        "tuple" | "range" => [containers::SEQUENCE, containers::ANY, &[]],
        "dict" => [containers::DICT, containers::ANY, &[]],
        "set" => [containers::SET, containers::FROZEN_SET, containers::ANY],
        "frozenset" => [containers::FROZEN_SET, containers::ANY, &[]],
        _ => [&[], &[], &[]],
    };
    tables.into_iter().flatten()
}

pub fn method(class: &str, name: &str) -> Option<Value> {
    methods(class).find(|method| method.is_named(name)).map(Value::Builtin)
}

/// The names that need no import, but for those of the library's `builtins.py`.
pub fn names() -> impl Iterator<Item = &'static str> {
    functions::FUNCTIONS.iter().chain(types::CONSTRUCTORS).map(Builtin::name)
}

pub fn global(vm: &mut Vm, name: &str) -> Option<Value> {
    match name {
        "NotImplemented" => Some(Value::NotImplemented),
        "Ellipsis" => Some(Value::Ellipsis),
        _ if types::CONSTRUCTORS.iter().any(|own| own.is_named(name)) => Some(Value::Class(vm.builtin_class(name))),
        _ => functions::FUNCTIONS.iter().find(|function| function.is_named(name)).map(Value::Builtin),
    }
}
