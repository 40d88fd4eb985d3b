//! The functions that need no import.

use super::{Builtin, Given, truncated};
use crate::values::{Class, big};
use crate::{Error, Result, Value, Vm};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};
use ruff_python_ast::{CmpOp, Operator};
use std::rc::Rc;

/// A float has no more decimal places than this, on either side of its point.
const MOST_PLACES: i64 = 340;

fn print(vm: &mut Vm, a: Given) -> Result<Value> {
    let parts = a.rest.iter().map(|value| vm.text(value)).collect::<Result<Vec<_>>>()?;
    let [separator, end] = [(0, " "), (1, "\n")].map(|(at, usual)| a[at].some().map_or(Ok(usual), Value::str));
    vm.host.print(&(parts.join(separator?) + end?));
    Ok(Value::None)
}

fn key_of(vm: &mut Vm, key: &Value, item: &Value) -> Result<Value> {
    key.some().map_or(Ok(item.clone()), |key| vm.apply(key, [item.clone()]))
}

/// A merge sort. Rust's own cannot stop at an exception, and may panic if the order is no true one.
fn merged(vm: &mut Vm, mut items: Vec<[Value; 2]>) -> Result<Vec<[Value; 2]>> {
    if items.len() < 2 {
        return Ok(items);
    }
    let (mut all, second) = (Vec::with_capacity(items.len()), items.split_off(items.len() / 2));
    let [mut first, mut second] = [merged(vm, items)?, merged(vm, second)?].map(|half| half.into_iter().peekable());
    while let (Some([a, _]), Some([b, _])) = (first.peek(), second.peek()) {
        vm.spend(1)?;
        all.extend(if vm.compare(CmpOp::Lt, b, a)? { second.next() } else { first.next() });
    }
    all.extend(first.chain(second));
    Ok(all)
}

/// The first argument's items, by the second as a key, and reversed if the third says so. Equal ones keep their order.
pub fn sorted(vm: &mut Vm, a: &Given) -> Result<Vec<Value>> {
    let keyed = vm.collect(&a[0])?.into_iter().map(|item| Ok([key_of(vm, &a[1], &item)?, item]));
    let (mut items, is_reversed) = (keyed.collect::<Result<Vec<_>>>()?, vm.truth(&a[2])?);
    let turn = |items: &mut [[Value; 2]]| is_reversed.then(|| items.reverse());
    turn(&mut items);
    items = merged(vm, items)?;
    turn(&mut items);
    Ok(items.into_iter().map(|[_, item]| item).collect())
}

fn extreme(vm: &mut Vm, a: Given, name: &str, beats: CmpOp) -> Result<Value> {
    let iterator = vm.iterate(&if a.rest.len() == 1 { a.rest[0].clone() } else { Value::tuple(a.rest.clone()) })?;
    let mut best: Option<[Value; 2]> = None;
    while let Some(item) = vm.next(&iterator)? {
        let key = key_of(vm, &a[0], &item)?;
        if best.as_ref().map_or(Ok(true), |best| vm.compare(beats, &key, &best[0]))? {
            best = Some([key, item]);
        }
    }
    let found = best.map(|[_, item]| item).or(a[1].given().cloned());
    found.map_or_else(|| raise!(ValueError, "{name}() arg is an empty sequence"), Ok)
}

pub fn folded(vm: &mut Vm, operator: Operator, items: &Value, mut total: Value) -> Result<Value> {
    let iterator = vm.iterate(items)?;
    while let Some(item) = vm.next(&iterator)? {
        total = vm.binary(operator, &total, &item)?;
    }
    Ok(total)
}

/// Whether some item has a truth.
fn has(vm: &mut Vm, items: &Value, truth: bool) -> Result<bool> {
    let iterator = vm.iterate(items)?;
    while let Some(item) = vm.next(&iterator)? {
        if vm.truth(&item)? == truth {
            return Ok(true);
        }
    }
    Ok(false)
}

fn zip(vm: &mut Vm, sources: &[Value], is_strict: bool) -> Result<Value> {
    let iterators = sources.iter().map(|source| vm.iterate(source)).collect::<Result<Vec<_>>>()?;
    Ok(Value::iterator(move |vm| {
        let mut items = Vec::new();
        for iterator in &iterators {
            match vm.next(iterator)? {
                Some(item) => items.push(item),
                None if !is_strict => return Ok(None),
                None => {}
            }
        }
        if !items.is_empty() && items.len() < iterators.len() {
            raise!(ValueError, "zip() arguments differ in length");
        }
        Ok((!items.is_empty()).then(|| Value::tuple(items)))
    }))
}

fn map(vm: &mut Vm, a: Given) -> Result<Value> {
    let rows = zip(vm, &a.rest, false)?;
    Ok(Value::iterator(move |vm| {
        vm.next(&rows)?.and_then(|row| row.sequence()).map(|row| vm.call(&a[0], row.into())).transpose()
    }))
}

fn filter(vm: &mut Vm, a: Given) -> Result<Value> {
    let iterator = vm.iterate(&a[1])?;
    Ok(Value::iterator(move |vm| {
        while let Some(item) = vm.next(&iterator)? {
            if key_of(vm, &a[0], &item).and_then(|verdict| vm.truth(&verdict))? {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }))
}

fn reversed(vm: &mut Vm, a: Given) -> Result<Value> {
    if let Some(iterator) = vm.call_special(&a[0], "__reversed__", [])? {
        return Ok(iterator);
    } else if vm.length(&a[0])?.is_none() {
        raise!(TypeError, "'{}' object is not reversible", a[0].type_name());
    }
    Ok(Value::over(vm.collect(&a[0])?.into_iter().rev()))
}

fn round(vm: &mut Vm, a: Given) -> Result<Value> {
    let Some(places) = a[1].some() else {
        return vm.call_special(&a[0], "__round__", [])?.map_or_else(|| truncated(&a[0], f64::round_ties_even), Ok);
    };
    if let Some(answer) = vm.call_special(&a[0], "__round__", [places.clone()])? {
        return Ok(answer);
    }
    Ok(match (big(&a[0]), places.int()?.clamp(-MOST_PLACES, MOST_PLACES)) {
        (Some(number), 0..) => number.into(),
        (Some(number), places) => {
            let unit = BigInt::from(10).pow(places.unsigned_abs() as u32);
            let (count, rest) = number.div_mod_floor(&unit);
            let is_up = (rest * 2, count.is_odd()) > (unit.clone(), false);
            ((count + i32::from(is_up)) * unit).into()
        }
        (None, places @ 0..) => format!("{:.*}", places as usize, a[0].real()?).parse().unwrap_or(f64::NAN).into(),
        (None, places) => {
            let unit = 10f64.powi((-places as i32).min(f64::MAX_10_EXP));
            ((a[0].real()? / unit).round_ties_even() * unit).into()
        }
    })
}

fn pow(vm: &mut Vm, a: Given) -> Result<Value> {
    match [0, 1, 2].map(|at| big(&a[at])) {
        _ if a[2].some().is_none() => vm.binary(Operator::Pow, &a[0], &a[1]),
        [Some(base), Some(power), Some(modulus)] if !power.is_negative() && !modulus.is_zero() => {
            vm.spend((power.bits() * modulus.bits() / 64) as usize).map(|()| base.modpow(&power, &modulus).into())
        }
        _ => raise!(
            ValueError,
            "pow() with a modulus needs ints, a power that is not negative and a modulus that is not 0"
        ),
    }
}

fn abs(vm: &mut Vm, a: Given) -> Result<Value> {
    let plain = || big(&a[0]).map_or_else(|| Ok(a[0].real()?.abs().into()), |number| Ok(number.abs().into()));
    vm.call_special(&a[0], "__abs__", [])?.map_or_else(plain, Ok)
}

/// Whether a class, which a value may be an instance of, is one of some types or descends from one.
fn is_among(vm: &mut Vm, class: &Rc<Class>, value: &Value, types: &Value) -> Result<bool> {
    match types {
        Value::Class(other) => Ok(class.descends_from(other)
            || (other.is_builtin && &*other.name == "type" && matches!(value, Value::Class(_)))),
        Value::None => Ok(&*class.name == "NoneType"),
        Value::Object(object) if let Some(answer) = object.has_instance(value) => Ok(answer),
        Value::Tuple(all) => all.get().iter().try_fold(false, |found, each| {
            vm.spend(1)?;
            Ok(found || vm.nested(|vm| is_among(vm, class, value, each))?)
        }),
        _ => raise!(TypeError, "isinstance() arg 2 must be a type, a tuple of types, or a union"),
    }
}

fn isinstance(vm: &mut Vm, a: Given) -> Result<Value> {
    if let Some(answer) = vm.call_special(&a[1], "__instancecheck__", [a[0].clone()])? {
        return Ok(answer);
    }
    let class = vm.class_of(&a[0]);
    Ok(is_among(vm, &class, &a[0], &a[1])?.into())
}

/// An attribute, if there is one. A property or `__getattr__` says that there is none by raising an exception.
fn probe(vm: &mut Vm, a: &Given) -> Result<Option<Value>> {
    vm.find_attribute(&a[0], a[1].str()?)
        .or_else(|error| if error.is("AttributeError") { Ok(None) } else { Err(error) })
}

pub static FUNCTIONS: &[Builtin] = &[
    Builtin("len(items)", |vm, a| match vm.length(&a[0])? {
        Some(length) => Ok(length.into()),
        None => raise!(TypeError, "object of type '{}' has no len()", a[0].type_name()),
    }),
    Builtin("print(*, sep=, end=, flush=)", print),
    Builtin("repr(value)", |vm, a| Ok(vm.repr(&a[0])?.into())),
    Builtin("format(value, spec=)", |vm, a| {
        Ok(vm.format(&a[0], None, a[1].given().map_or(Ok(""), Value::str)?)?.into())
    }),
    Builtin("bin(number)", |vm, a| Ok(vm.format(&a[0], None, "#b")?.into())),
    Builtin("oct(number)", |vm, a| Ok(vm.format(&a[0], None, "#o")?.into())),
    Builtin("hex(number)", |vm, a| Ok(vm.format(&a[0], None, "#x")?.into())),
    Builtin("chr(code)", |_, a| match u32::try_from(a[0].int()?).ok().and_then(char::from_u32) {
        Some(letter) => Ok(letter.into()),
        None => raise!(ValueError, "chr() arg is not a character's code"),
    }),
    Builtin("ord(letter)", |_, a| match a[0].str()?.parse::<char>() {
        Ok(letter) => Ok((letter as usize).into()),
        Err(_) => raise!(TypeError, "ord() expected a character"),
    }),
    Builtin("abs(number)", abs),
    Builtin("round(number, ndigits=)", round),
    Builtin("pow(base, exp, mod=)", pow),
    Builtin("divmod(a, b)", |vm, a| {
        Ok(Value::tuple([vm.binary(Operator::FloorDiv, &a[0], &a[1])?, vm.binary(Operator::Mod, &a[0], &a[1])?]))
    }),
    Builtin("sum(items, start=)", |vm, a| {
        folded(vm, Operator::Add, &a[0], a[1].given().cloned().unwrap_or(Value::Int(0)))
    }),
    Builtin("min(*, key=, default=)", |vm, a| extreme(vm, a, "min", CmpOp::Lt)),
    Builtin("max(*, key=, default=)", |vm, a| extreme(vm, a, "max", CmpOp::Gt)),
    Builtin("any(items)", |vm, a| Ok(has(vm, &a[0], true)?.into())),
    Builtin("all(items)", |vm, a| Ok((!has(vm, &a[0], false)?).into())),
    Builtin("sorted(items, key=, reverse=)", |vm, a| Ok(sorted(vm, &a)?.into())),
    Builtin("reversed(items)", reversed),
    Builtin("zip(*, strict=)", |vm, a| vm.truth(&a[0]).and_then(|is_strict| zip(vm, &a.rest, is_strict))),
    Builtin("map(function, *)", map),
    Builtin("filter(function, items)", filter),
    Builtin("enumerate(iterable, start=)", |vm, a| {
        let numbers = Value::over((a[1].given().map_or(Ok(0), Value::int)?..i64::MAX).map(Value::Int));
        zip(vm, &[numbers, a[0].clone()], false)
    }),
    Builtin("iter(items)", |vm, a| vm.iterate(&a[0])),
    Builtin("next(iterator, default=)", |vm, a| {
        vm.next(&a[0])?.or(a[1].given().cloned()).ok_or_else(|| Error::new("StopIteration", Value::Missing))
    }),
    Builtin("isinstance(value, types)", isinstance),
    Builtin("issubclass(class, types)", |vm, a| match &a[0] {
        Value::Class(class) => Ok(is_among(vm, class, &Value::None, &a[1])?.into()),
        _ => raise!(TypeError, "issubclass() arg 1 must be a class"),
    }),
    Builtin("callable(value)", |_, a| {
        let is_function = matches!(a[0], Value::Function(_) | Value::Builtin(_) | Value::Method(_) | Value::Class(_));
        Ok((is_function || a[0].special("__call__").is_some() || a[0].type_name() == "function").into())
    }),
    Builtin("getattr(value, name, default=)", |vm, a| match a[2].given() {
        Some(default) => Ok(probe(vm, &a)?.unwrap_or(default.clone())),
        None => vm.attribute(&a[0], a[1].str()?),
    }),
    Builtin("hasattr(value, name)", |vm, a| Ok(probe(vm, &a)?.is_some().into())),
    Builtin("setattr(owner, name, value)", |vm, a| Ok(vm.set_attribute(&a[0], a[1].str()?, a[2].clone())?.into())),
    Builtin("delattr(owner, name)", |vm, a| Ok(vm.delete_attribute(&a[0], a[1].str()?)?.into())),
    Builtin("vars(value)", |vm, a| vm.attribute(&a[0], "__dict__")),
    Builtin("dir(value)", |vm, a| Ok(Vec::from_iter(vm.attribute_names(&a[0]).into_iter().map(Value::from)).into())),
    Builtin("id(value)", |vm, a| Ok((vm.identity(&a[0])? as i64).into())),
    Builtin("hash(value)", |vm, a| Ok(a[0].int().or_else(|_| vm.hash(&a[0]).map(|hash| hash as i64))?.into())),
];
