//! The modules that a script can import. All but `math` are the Python files beside this one.

use crate::values::{Instance, Shared, Table};
use crate::{Error, Result, Value, Vm, builtins};
use std::rc::Rc;

macro_rules! sources {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!($name, ".py")))),*] };
}

const SOURCES: &[(&str, &str)] = sources!(
    "itertools",
    "functools",
    "dataclasses",
    "typing",
    "collections",
    "operator",
    "enum",
    "copy",
    "abc",
    "types",
    "builtins"
);

/// The names of the modules that can be imported.
pub fn modules() -> impl Iterator<Item = &'static str> {
    ["math"].into_iter().chain(SOURCES.iter().map(|source| source.0)).filter(|name| *name != "builtins")
}

impl Vm<'_> {
    /// One of the modules.
    pub fn import(&mut self, name: &str) -> Result<Value> {
        let name = if name == "collections.abc" { "typing" } else { name };
        if let Some(module) = self.modules.named(name).or_else(|| self.host.module(name)) {
            return Ok(module);
        } else if !["__future__", "builtins"].contains(&name) && modules().all(|known| known != name) {
            return Err(Error::new("ModuleNotFoundError", format!("No module named '{name}'")));
        }
        let (class, attributes) = (self.builtin_class("module"), Shared::<Table>::default());
        let module = Value::Instance(Rc::new(Instance { class, attributes: attributes.clone(), base: Value::Missing }));
        attributes.borrow_mut().name("__name__".into(), name.into());
        self.modules.name(name.into(), module.clone());
        match SOURCES.iter().find(|source| source.0 == name) {
            Some((_, source)) => self.apart(|vm| vm.run_module(source, true, attributes))?,
            None if name == "math" => builtins::math(&mut attributes.borrow_mut()),
            None => attributes.borrow_mut().name("annotations".into(), Value::None),
        }
        Ok(module)
    }
}
