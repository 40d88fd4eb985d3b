//! Calls, and the binding of arguments to parameters.

use super::frame::{Pause, Scope};
use super::{Frame, Vm};
use crate::code::Code;
use crate::values::{Class, Items, Name, Shared, Table};
use crate::{Error, Result, Value, builtins};
use std::rc::Rc;

/// What a call is given.
#[derive(Clone, Default)]
pub struct Arguments {
    /// By position.
    pub positional: Vec<Value>,
    /// By name.
    pub named: Vec<(Name, Value)>,
}

impl From<Vec<Value>> for Arguments {
    fn from(positional: Vec<Value>) -> Self {
        Self { positional, named: Vec::new() }
    }
}

impl Arguments {
    fn after(mut self, first: Value) -> Self {
        self.positional.insert(0, first);
        self
    }
}

pub struct Function {
    pub code: Rc<Code>,
    /// One for each parameter that has a name, which may be missing.
    defaults: Items,
    pub scope: Option<Shared<Scope>>,
    pub globals: Shared<Table>,
    pub attributes: Shared<Table>,
}

impl Function {
    pub fn new(code: Rc<Code>, defaults: Vec<Value>, scope: Option<Shared<Scope>>, globals: Shared<Table>) -> Self {
        Self { code, defaults: Shared::new(defaults), scope, globals, attributes: Shared::default() }
    }

    /// The values of its parameters.
    fn bind(&self, Arguments { positional: mut slots, named }: Arguments) -> Result<Vec<Value>> {
        let (Code { name, signature, .. }, mut keywords) = (&*self.code, Table::default());
        if slots.len() > signature.positional && !signature.has_rest {
            let (most, plural) = (signature.positional, if signature.positional == 1 { "" } else { "s" });
            raise!(TypeError, "{name}() takes {most} positional argument{plural} but {} were given", slots.len());
        }
        let rest = slots.split_off(signature.positional.min(slots.len()));
        slots.resize(signature.names.len(), Value::Missing);
        for (key, value) in named {
            match (signature.unnamed..slots.len()).find(|&at| signature.names[at] == key) {
                Some(at) if slots[at].given().is_some() => {
                    raise!(TypeError, "{name}() got multiple values for argument '{key}'")
                }
                Some(at) => slots[at] = value,
                None if signature.has_keywords => keywords.name(key, value),
                None => {
                    let error = Error::new("TypeError", format!("{name}() got an unexpected keyword argument '{key}'"));
                    return Err(error.among(&key, signature.names.iter().map(Name::to_string).collect()));
                }
            }
        }
        for (at, slot) in slots.iter_mut().enumerate().filter(|(_, slot)| slot.given().is_none()) {
            let Some(default) = self.defaults.borrow().get(at).and_then(Value::given).cloned() else {
                raise!(TypeError, "{name}() missing a required argument: '{}'", signature.names[at])
            };
            *slot = default;
        }
        slots.extend(signature.has_rest.then(|| Value::tuple(rest)));
        slots.extend(signature.has_keywords.then(|| keywords.into()));
        Ok(slots)
    }
}

impl Vm<'_> {
    /// Makes a call, or gives the frame that will.
    pub(super) fn start(&mut self, callee: Value, arguments: Arguments) -> Result<Pause> {
        self.spend(1)?;
        if let Some(method) = callee.special("__call__") {
            return self.nested(|vm| vm.start(method, arguments.after(callee)));
        }
        Ok(Pause::Return(match callee {
            Value::Function(function) => match Frame::new(function.clone(), function.bind(arguments)?) {
                frame if function.code.is_generator => Value::Generator(Shared::tracked(Some(frame))),
                frame => return Ok(Pause::Call(frame)),
            },
            Value::Method(pair) => {
                let [function, this] = [0, 1].map(|at| pair.borrow()[at].clone());
                return self.start(function, arguments.after(this));
            }
            Value::Builtin(builtin) => builtin.call(self, arguments)?,
            Value::Class(class) => self.nested(|vm| vm.instantiate(&class, arguments))?,
            Value::Object(object) => self.host.call(self, &*object, arguments)?,
            _ => raise!(TypeError, "'{}' object is not callable", callee.type_name()),
        }))
    }

    /// Calls a value.
    pub fn call(&mut self, callee: &Value, arguments: Arguments) -> Result<Value> {
        match self.nested(|vm| vm.start(callee.clone(), arguments))? {
            Pause::Call(frame) => Ok(self.run(frame)?.0),
            Pause::Return(value) | Pause::Yield(value) => Ok(value),
        }
    }

    pub(crate) fn apply<const N: usize>(&mut self, callee: &Value, arguments: [Value; N]) -> Result<Value> {
        self.call(callee, Vec::from(arguments).into())
    }

    fn instantiate(&mut self, class: &Rc<Class>, arguments: Arguments) -> Result<Value> {
        if class.is_builtin {
            return builtins::construct(self, class, arguments);
        }
        let (this, [new, init]) = (Value::Class(class.clone()), ["__new__", "__init__"].map(|name| class.member(name)));
        let instance = match &new {
            Some(new) => self.call(new, arguments.clone().after(this))?,
            None => builtins::new_instance(self, class, arguments.clone())?,
        };
        let is_given = !arguments.positional.is_empty() || !arguments.named.is_empty();
        match (&instance, init) {
            (Value::Instance(own), _) if !own.class.descends_from(class) => {}
            (Value::Instance(_), Some(init)) => drop(self.call(&init, arguments.after(instance.clone()))?),
            (Value::Instance(own), None) if own.base.given().is_none() && new.is_none() && is_given => {
                raise!(TypeError, "{}() takes no arguments", class.name)
            }
            _ => builtins::initialize(self, instance.plain(), arguments)?,
        }
        Ok(instance)
    }
}
