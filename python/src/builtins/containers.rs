//! The methods of lists, tuples, dicts and sets.

use super::functions::sorted;
use super::types::fill;
use super::{Builtin, Given};
use crate::values::{Items, Shared, Table};
use crate::{Error, Result, Value, Vm};
use ruff_python_ast::{CmpOp, Operator};

impl Given {
    fn list(&self) -> Result<&Items> {
        if let Value::List(items) = self[0].plain() { Ok(items) } else { raise!(TypeError, "this method needs a list") }
    }

    fn table(&self) -> Result<&Shared<Table>> {
        match self[0].plain() {
            Value::Dict(table) | Value::Set(table) | Value::FrozenSet(table) => Ok(table),
            _ => raise!(TypeError, "this method needs a dict or a set"),
        }
    }

    /// Changes the list.
    fn edit(&self, change: impl FnOnce(&mut Vec<Value>)) -> Result<Value> {
        let mut items = self.list()?.borrow_mut();
        change(&mut items);
        Vm::allow(items.len()).map(Value::from)
    }

    fn view(&self, vm: &mut Vm, name: &'static &'static str, pick: fn((Value, Value)) -> Value) -> Result<Value> {
        let pairs = self.table()?.borrow().pairs();
        vm.allot(pairs.len()).map(|()| Value::View(name, Shared::new(pairs.into_iter().map(pick).collect())))
    }

    /// The set, combined with each of the other arguments.
    fn combined(&self, vm: &mut Vm, operator: Operator) -> Result<Value> {
        let own = vm.of_sets(Operator::BitOr, self[0].plain(), &Value::tuple([]))?;
        self.rest.iter().try_fold(own, |all, other| vm.of_sets(operator, &all, other))
    }

    /// Makes the set that.
    fn combine(&self, vm: &mut Vm, operator: Operator) -> Result<Value> {
        for other in &self.rest {
            let other = Value::Set(vm.set_of(other)?);
            vm.in_place(operator, self[0].plain(), &other)?;
        }
        Ok(Value::None)
    }

    fn relates(&self, vm: &mut Vm, operator: CmpOp) -> Result<Value> {
        let other = Value::Set(vm.set_of(&self[1])?);
        Ok(vm.compare(operator, self[0].plain(), &other)?.into())
    }

    fn or_none(&self, at: usize) -> Value {
        self[at].given().cloned().unwrap_or_default()
    }
}

fn index(vm: &mut Vm, a: &Given) -> Result<usize> {
    let length = vm.length(a[0].plain())?.unwrap_or(0);
    let place = |at: usize, usual: i64| {
        let place = a.values.get(at).and_then(Value::given).map_or(Ok(usual), Value::int)?;
        Ok((if place < 0 { place + length } else { place }).clamp(0, length) as usize)
    };
    let (start, stop) = (place(2, 0)?, place(3, length)?);
    match vm.position(a[0].plain(), &a[1], start)?.filter(|&at| at < stop) {
        Some(at) => Ok(at),
        None => raise!(ValueError, "{} is not in {}", vm.repr(&a[1])?, a[0].type_name()),
    }
}

/// A class that descends from a container reaches these through `super()`.
pub static ANY: &[Builtin] = &[
    Builtin("__len__(self)", |vm, a| Ok(vm.length(a[0].plain())?.into())),
    Builtin("__iter__(self)", |vm, a| vm.iterate(a[0].plain())),
    Builtin("__contains__(self, item)", |vm, a| Ok(vm.contains(a[0].plain(), &a[1])?.into())),
    Builtin("__getitem__(self, key)", |vm, a| vm.plain_item(&a[0], &a[1])),
    Builtin("__setitem__(self, key, value)", |vm, a| {
        Ok(vm.set_plain_item(a[0].plain(), &a[1], Some(a[2].clone()))?.into())
    }),
    Builtin("__delitem__(self, key)", |vm, a| Ok(vm.set_plain_item(a[0].plain(), &a[1], None)?.into())),
];

pub static SEQUENCE: &[Builtin] = &[
    Builtin("index(self, value, start=, stop=)", |vm, a| Ok(index(vm, &a)?.into())),
    Builtin("count(self, value)", |vm, a| {
        let items = vm.collect(a[0].plain())?;
        Ok(items.iter().try_fold(0, |count: i64, item| Ok(count + i64::from(vm.same(item, &a[1])?)))?.into())
    }),
];

pub static LIST: &[Builtin] = &[
    Builtin("append(self, item)", |_, a| a.edit(|items| items.push(a[1].clone()))),
    Builtin("extend(self, items)", |vm, a| vm.collect(&a[1]).and_then(|more| a.edit(|items| items.extend(more)))),
    Builtin("insert(self, index, item)", |_, a| {
        let (at, length) = (a[1].int()?, a.list()?.borrow().len() as i64);
        a.edit(|items| items.insert((if at < 0 { at + length } else { at }).clamp(0, length) as usize, a[2].clone()))
    }),
    Builtin("pop(self, index=)", |_, a| {
        let mut items = a.list()?.borrow_mut();
        if items.is_empty() {
            raise!(IndexError, "pop from empty list");
        }
        let at = a[0].place(a[1].given().unwrap_or(&Value::Int(-1)), items.len())?;
        Ok(items.remove(at))
    }),
    Builtin("remove(self, value)", |vm, a| {
        Ok(index(vm, &a).and_then(|at| vm.set_plain_item(a[0].plain(), &at.into(), None))?.into())
    }),
    Builtin("sort(self, key=, reverse=)", |vm, a| sorted(vm, &a).and_then(|sorted| a.edit(|items| *items = sorted))),
    Builtin("reverse(self)", |_, a| a.edit(|items| items.reverse())),
    Builtin("clear(self)", |_, a| a.edit(Vec::clear)),
    Builtin("copy(self)", |vm, a| Ok(vm.collect(a[0].plain())?.into())),
];

pub static DICT: &[Builtin] = &[
    Builtin("get(self, key, default=)", |vm, a| Ok(vm.look_up(a.table()?, &a[1])?.unwrap_or_else(|| a.or_none(2)))),
    Builtin("keys(self)", |vm, a| a.view(vm, &"dict_keys", |pair| pair.0)),
    Builtin("values(self)", |vm, a| a.view(vm, &"dict_values", |pair| pair.1)),
    Builtin("items(self)", |vm, a| a.view(vm, &"dict_items", |pair| Value::tuple([pair.0, pair.1]))),
    Builtin("pop(self, key, default=)", |vm, a| match a[2].given() {
        Some(default) => Ok(vm.take_out(a.table()?, &a[1])?.unwrap_or(default.clone())),
        None => vm.remove(a.table()?, &a[1]),
    }),
    Builtin("popitem(self)", |_, a| {
        let last = a.table()?.borrow_mut().pop(true);
        last.map(|pair| Value::tuple([pair.0, pair.1]))
            .ok_or_else(|| Error::new("KeyError", "popitem(): dictionary is empty"))
    }),
    Builtin("setdefault(self, key, default=)", |vm, a| match vm.look_up(a.table()?, &a[1])? {
        Some(value) => Ok(value),
        None => vm.insert(a.table()?, a[1].clone(), a.or_none(2)).map(|()| a.or_none(2)),
    }),
    Builtin("update(/, /=, **)", |vm, a| Ok(fill(vm, a.table()?, &a[1], &a)?.into())),
    Builtin("clear(self)", |_, a| a.table().map(|table| table.take()).map(|_| Value::None)),
    Builtin("copy(self)", |_, a| Ok(a.table()?.get().into())),
    Builtin("fromkeys(keys, value=)", |vm, a| {
        let table = Shared::default();
        vm.collect(&a[0])?
            .into_iter()
            .try_for_each(|key| vm.insert(&table, key, a.or_none(1)))
            .map(|()| Value::Dict(table))
    }),
];

pub static FROZEN_SET: &[Builtin] = &[
    Builtin("copy(self)", |vm, a| a.combined(vm, Operator::BitOr)),
    Builtin("union(self, *)", |vm, a| a.combined(vm, Operator::BitOr)),
    Builtin("intersection(self, *)", |vm, a| a.combined(vm, Operator::BitAnd)),
    Builtin("difference(self, *)", |vm, a| a.combined(vm, Operator::Sub)),
    Builtin("symmetric_difference(self, *)", |vm, a| a.combined(vm, Operator::BitXor)),
    Builtin("isdisjoint(self, *)", |vm, a| {
        a.combined(vm, Operator::BitAnd).and_then(|both| Ok((!vm.truth(&both)?).into()))
    }),
    Builtin("issubset(self, other)", |vm, a| a.relates(vm, CmpOp::LtE)),
    Builtin("issuperset(self, other)", |vm, a| a.relates(vm, CmpOp::GtE)),
];

pub static SET: &[Builtin] = &[
    Builtin("add(self, item)", |vm, a| Ok(vm.insert(a.table()?, a[1].clone(), Value::None)?.into())),
    Builtin("remove(self, item)", |vm, a| vm.remove(a.table()?, &a[1])),
    Builtin("discard(self, item)", |vm, a| Ok(vm.take_out(a.table()?, &a[1])?.into())),
    Builtin("pop(self)", |_, a| {
        let first = a.table()?.borrow_mut().pop(false);
        first.map(|pair| pair.0).ok_or_else(|| Error::new("KeyError", "pop from an empty set"))
    }),
    Builtin("clear(self)", |_, a| a.table().map(|table| table.take()).map(|_| Value::None)),
    Builtin("update(self, *)", |vm, a| a.combine(vm, Operator::BitOr)),
    Builtin("intersection_update(self, *)", |vm, a| a.combine(vm, Operator::BitAnd)),
    Builtin("difference_update(self, *)", |vm, a| a.combine(vm, Operator::Sub)),
    Builtin("symmetric_difference_update(self, *)", |vm, a| a.combine(vm, Operator::BitXor)),
];
