//! Calling the built-in classes, and what their instances have in common.

use super::{Builtin, Given, truncated};
use crate::values::{Class, Instance, Shared, Table, big, parse_int};
use crate::{Arguments, Result, Value, Vm};
use std::rc::Rc;

/// What calling a built-in class gives.
pub fn construct(vm: &mut Vm, class: &Class, arguments: Arguments) -> Result<Value> {
    match CONSTRUCTORS.iter().find(|own| own.is_named(&class.name)) {
        Some(constructor) => constructor.call(vm, arguments),
        None => raise!(TypeError, "cannot create '{}' instances", class.name),
    }
}

/// What `object.__new__` does. The arguments are for a built-in ancestor that never changes, such as `tuple`.
pub fn new_instance(vm: &mut Vm, class: &Rc<Class>, arguments: Arguments) -> Result<Value> {
    let base = match class.lineage().find(|own| own.is_builtin && &*own.name != "object") {
        Some(base) if ["list", "dict", "set"].contains(&&*base.name) => construct(vm, base, Arguments::default())?,
        Some(base) if ["tuple", "str", "int", "float", "frozenset"].contains(&&*base.name) => {
            construct(vm, base, arguments)?
        }
        Some(base) => raise!(TypeError, "cannot create instances of a class that descends from '{}'", base.name),
        None => Value::Missing,
    };
    Ok(Value::Instance(Rc::new(Instance { class: class.clone(), attributes: Shared::default(), base })))
}

/// What `__init__` does to a list, a dict or a set.
pub fn initialize(vm: &mut Vm, value: &Value, arguments: Arguments) -> Result<()> {
    if let Value::List(_) | Value::Dict(_) | Value::Set(_) = value {
        let class = vm.class_of(value);
        match (value, construct(vm, &class, arguments)?) {
            (Value::List(own), Value::List(new)) => own.swap(&new),
            (Value::Dict(own), Value::Dict(new)) | (Value::Set(own), Value::Set(new)) => own.swap(&new),
            _ => {}
        }
    }
    Ok(())
}

/// An attribute of a built-in value that is no method.
pub fn field(value: &Value, name: &str) -> Option<Value> {
    let part = || ["start", "stop", "step"].iter().position(|own| *own == name);
    match (value, name) {
        (Value::Function(function), "__name__" | "__qualname__") => Some(Value::Str(function.code.name.clone())),
        (Value::Function(function), "__doc__") => Some(function.code.doc.clone()),
        (Value::Builtin(builtin), "__name__" | "__qualname__") => Some(builtin.name().into()),
        (Value::Range(range), _) => Some(range[part()?].into()),
        (Value::Slice(slice), _) => Some(slice.borrow()[part()?].clone()),
        (Value::Int(_) | Value::Big(_) | Value::Float(_), "real") => Some(value.clone()),
        _ => None,
    }
}

fn int(vm: &mut Vm, a: Given) -> Result<Value> {
    match (vm.call_special(&a[0], "__int__", [])?, a[0].plain()) {
        (Some(number), _) => Ok(number),
        (_, Value::Missing) => Ok(Value::Int(0)),
        (_, Value::Str(text)) => parse_int(text, a[1].given().map_or(Ok(10), Value::int)? as u32),
        (_, plain) => truncated(plain, f64::trunc),
    }
}

fn float(vm: &mut Vm, a: Given) -> Result<Value> {
    match (vm.call_special(&a[0], "__float__", [])?, a[0].plain()) {
        (Some(number), _) => Ok(number),
        (_, Value::Missing) => Ok(Value::Float(0.0)),
        (_, Value::Str(text)) => match text.trim().replace('_', "").parse() {
            Ok(number) => Ok(Value::Float(number)),
            Err(_) => raise!(ValueError, "could not convert string to float: '{text}'"),
        },
        (_, plain) => plain.real().map(Value::Float),
    }
}

/// The start, stop and step that one, two or three arguments stand for.
fn spread(a: &Given) -> [Value; 3] {
    let all = if a[1].given().is_some() { [&a[0], &a[1], &a[2]] } else { [&a[1], &a[0], &a[2]] };
    all.map(|each| each.given().cloned().unwrap_or_default())
}

fn range(_: &mut Vm, a: Given) -> Result<Value> {
    let [start, stop, step] = spread(&a);
    match [start.some().map_or(Ok(0), Value::int)?, stop.int()?, step.some().map_or(Ok(1), Value::int)?] {
        [_, _, 0] => raise!(ValueError, "range() arg 3 must not be zero"),
        range => Ok(Value::Range(Rc::new(range))),
    }
}

fn class(vm: &mut Vm, a: Given) -> Result<Value> {
    let Some(bases) = a[1].sequence() else { return Ok(Value::Class(vm.class_of(&a[0]))) };
    let members = Shared::default();
    vm.update(&members, &a[2])?;
    let class = vm.new_class(a[0].str()?.into(), &bases, members, None)?;
    vm.announce(&class, a[1].clone(), Vec::new()).map(|()| Value::Class(class))
}

fn items(vm: &mut Vm, source: &Value) -> Result<Value> {
    Ok(source.given().map_or(Ok(Vec::new()), |source| vm.collect(source))?.into())
}

/// Adds the entries of a dict or of pairs, if there are any, and then some named arguments.
pub fn fill(vm: &mut Vm, table: &Shared<Table>, source: &Value, a: &Given) -> Result<()> {
    source.given().map_or(Ok(()), |source| vm.update(table, source))?;
    a.named.iter().cloned().for_each(|(name, value)| table.borrow_mut().name(name, value));
    Ok(())
}

pub static CONSTRUCTORS: &[Builtin] = &[
    Builtin("bool(value=)", |vm, a| Ok(vm.truth(&a[0])?.into())),
    Builtin("int(value=, base=)", int),
    Builtin("float(value=)", float),
    Builtin("str(object=)", |vm, a| Ok(a[0].given().map_or(Ok(String::new()), |value| vm.text(value))?.into())),
    Builtin("list(items=)", |vm, a| items(vm, &a[0])),
    Builtin("tuple(items=)", |vm, a| Ok(Value::tuple(items(vm, &a[0])?.sequence().unwrap_or_default()))),
    Builtin("set(items=)", |vm, a| items(vm, &a[0]).and_then(|items| vm.set_of(&items)).map(Value::Set)),
    Builtin("frozenset(items=)", |vm, a| items(vm, &a[0]).and_then(|items| vm.set_of(&items)).map(Value::FrozenSet)),
    Builtin("dict(/=, **)", |vm, a| {
        let table = Shared::default();
        fill(vm, &table, &a[0], &a).map(|()| Value::Dict(table))
    }),
    Builtin("range(first, second=, step=)", range),
    Builtin("slice(first, second=, step=)", |_, a| Ok(Value::Slice(Shared::new(spread(&a).into())))),
    Builtin("type(value, bases=, members=)", class),
    Builtin("super(class, instance)", |_, a| Ok(Value::Super(Shared::new(a.values)))),
    Builtin("object()", |vm, _| {
        let class = vm.builtin_class("object");
        new_instance(vm, &class, Arguments::default())
    }),
];

pub static OBJECT: &[Builtin] = &[
    Builtin("__new__(class, *, **)", |vm, a| match a[0].clone() {
        Value::Class(class) => new_instance(vm, &class, a.others()),
        _ => raise!(TypeError, "__new__() needs a class"),
    }),
    Builtin("__init__(self, *, **)", |vm, a| Ok(initialize(vm, &a[0].plain().clone(), a.others())?.into())),
    Builtin("__init_subclass__(*, **)", |_, _| Ok(Value::None)),
    Builtin("__setattr__(self, name, value)", |vm, a| Ok(vm.put_attribute(&a[0], a[1].str()?, a[2].clone())?.into())),
    Builtin("__repr__(self)", |vm, a| Ok(vm.plain_repr(a[0].plain())?.into())),
    Builtin("__eq__(self, other)", |vm, a| Ok(vm.plainly_equal(a[0].plain(), a[1].plain())?.into())),
    Builtin("__hash__(self)", |vm, a| Ok((vm.identity(a[0].plain())? as i64).into())),
];

pub static NUMBER: &[Builtin] = &[
    Builtin("is_integer(self)", |_, a| Ok((a[0].real()?.fract() == 0.0).into())),
    Builtin("bit_length(self)", |_, a| Ok(big(&a[0]).map(|number| number.bits() as i64).into())),
];

pub static GENERATOR: &[Builtin] = &[Builtin("send(self, value)", |vm, a| match &a[0] {
    Value::Generator(frame) if let Some(item) = vm.resume(frame, a[1].clone())? => Ok(item),
    _ => Err(crate::Error::new("StopIteration", Value::Missing)),
})];
