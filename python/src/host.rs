//! What the program that runs a script adds to the language.

use crate::{Arguments, Result, Value, Vm};
use std::any::Any;

/// All that a script can reach outside itself.
pub trait Host {
    /// Takes what `print` writes.
    fn print(&self, text: &str);

    /// The value of a name that the script has not set. It goes before Python's own.
    fn global(&self, _vm: &mut Vm, _name: &str) -> Result<Option<Value>> {
        Ok(None)
    }

    /// A module of its own, which a script can import.
    fn module(&self, _name: &str) -> Option<Value> {
        None
    }

    /// Calls one of its objects.
    fn call(&self, _vm: &mut Vm, callee: &dyn Object, _arguments: Arguments) -> Result<Value> {
        raise!(TypeError, "'{}' object is not callable", callee.kind())
    }

    /// The result of an operator such as `+`, with one of its objects on either side, if it has one.
    fn operate(&self, _vm: &mut Vm, _symbol: &str, _operands: [&Value; 2]) -> Result<Option<Value>> {
        Ok(None)
    }
}

/// A value of the host's. It never changes.
pub trait Object: Any {
    /// The name of its type.
    fn kind(&self) -> &'static str;

    /// How it prints.
    fn repr(&self) -> String {
        format!("<{}>", self.kind())
    }

    /// One of its attributes.
    fn attribute(&self, _name: &str) -> Result<Option<Value>> {
        Ok(None)
    }

    /// The names of those.
    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    /// Its items, if it is a sequence.
    fn items(&self) -> Option<Vec<Value>> {
        None
    }

    /// Whether it equals another value.
    fn equals(&self, _other: &Value) -> bool {
        false
    }

    /// A value with the hash that it has. Equal objects must give equal ones.
    fn key(&self) -> Value {
        Value::None
    }

    /// Whether a value is an instance of it, if it stands for a type.
    fn has_instance(&self, _value: &Value) -> Option<bool> {
        None
    }
}
