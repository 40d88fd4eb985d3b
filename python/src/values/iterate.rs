//! Iteration, length and membership.

use super::{Shared, Value};
use crate::{Result, Vm};

pub fn range_length(&[start, stop, step]: &[i64; 3]) -> i64 {
    let (span, step) = ((i128::from(stop) - i128::from(start)) * i128::from(step.signum()), i128::from(step).abs());
    ((span.max(0) + step - 1) / step).try_into().unwrap_or(i64::MAX)
}

impl Value {
    pub(crate) fn iterator(next: impl FnMut(&mut Vm) -> Result<Option<Self>> + 'static) -> Self {
        Self::Iterator(Shared::new(Some(Box::new(next))))
    }

    pub(crate) fn over(mut items: impl Iterator<Item = Self> + 'static) -> Self {
        Self::iterator(move |_| Ok(items.next()))
    }

    /// The built-in value that it is. A sequence of the host's is a tuple.
    pub(crate) fn as_sequence(&self) -> Self {
        match self {
            Self::Object(object) if let Some(items) = object.items() => Self::tuple(items),
            _ => self.plain().clone(),
        }
    }

    /// A tuple if it is one, and else a list.
    pub(crate) fn alike(&self, items: Vec<Self>) -> Self {
        if matches!(self, Self::Tuple(_)) { Self::tuple(items) } else { items.into() }
    }
}

impl Vm<'_> {
    /// An iterator over a value, if it can have one.
    pub fn try_iterate(&mut self, value: &Value) -> Result<Option<Value>> {
        if let Some(iterator) = self.call_special(value, "__iter__", [])? {
            return Ok(Some(iterator));
        }
        let mut at = 0;
        Ok(Some(match value.as_sequence() {
            own @ (Value::Iterator(_) | Value::Generator(_)) => own,
            Value::List(items) | Value::Tuple(items) | Value::View(_, items) => {
                Value::over((0..).map_while(move |at| items.borrow().get(at).cloned()))
            }
            Value::Str(text) => Value::over(std::iter::from_fn(move || {
                text[at..].chars().next().inspect(|letter| at += letter.len_utf8()).map(Value::from)
            })),
            Value::Range(range) => Value::over(
                (0..range_length(&range)).map(move |at| range[0].wrapping_add(at.wrapping_mul(range[2])).into()),
            ),
            Value::Dict(table) | Value::Set(table) | Value::FrozenSet(table) => {
                let count = table.borrow().count();
                Value::iterator(move |_| match table.borrow() {
                    table if table.count() != count => raise!(RuntimeError, "dictionary changed size during iteration"),
                    table => Ok(table.from(at).inspect(|entry| at = entry.0 + 1).map(|entry| entry.1.clone())),
                })
            }
            own if own.special("__getitem__").is_some() => Value::iterator(move |vm| {
                at += 1;
                vm.item(&own, &(at - 1).into())
                    .map(Some)
                    .or_else(|error| if error.is("IndexError") { Ok(None) } else { Err(error) })
            }),
            _ => return Ok(None),
        }))
    }

    pub(crate) fn iterate(&mut self, value: &Value) -> Result<Value> {
        self.try_iterate(value)?.map_or_else(|| raise!(TypeError, "'{}' object is not iterable", value.type_name()), Ok)
    }

    pub(crate) fn next(&mut self, iterator: &Value) -> Result<Option<Value>> {
        self.spend(1)?;
        match iterator {
            Value::Iterator(shared) => {
                let Some(mut next) = shared.take() else { return Ok(None) };
                let item = self.nested(|vm| next(vm));
                *shared.borrow_mut() = (!matches!(item, Ok(None))).then_some(next);
                item
            }
            Value::Generator(frame) => self.resume(frame, Value::None),
            _ => match self.call_special(iterator, "__next__", []) {
                Ok(None) => raise!(TypeError, "'{}' object is not an iterator", iterator.type_name()),
                Err(error) if error.is("StopIteration") => Ok(None),
                item => item,
            },
        }
    }

    /// All the items of a value that can be iterated over.
    pub fn collect(&mut self, value: &Value) -> Result<Vec<Value>> {
        if let Value::List(items) | Value::Tuple(items) = value {
            return self.allot(items.borrow().len()).map(|()| items.get());
        }
        let (iterator, mut items) = (self.iterate(value)?, Vec::new());
        while let Some(item) = self.next(&iterator)? {
            Self::allow(items.len())?;
            items.push(item);
        }
        Ok(items)
    }

    pub(crate) fn length(&mut self, value: &Value) -> Result<Option<i64>> {
        if let Some(length) = self.call_special(value, "__len__", [])? {
            return length.int().map(Some);
        }
        Ok(Some(match value.as_sequence() {
            Value::Str(text) => text.chars().count() as i64,
            Value::List(items) | Value::Tuple(items) | Value::View(_, items) => items.borrow().len() as i64,
            Value::Dict(table) | Value::Set(table) | Value::FrozenSet(table) => table.borrow().count() as i64,
            Value::Range(range) => range_length(&range),
            _ => return Ok(None),
        }))
    }

    /// The place of the first item that equals one, from a place on.
    pub(crate) fn position(&mut self, all: &Value, wanted: &Value, from: usize) -> Result<Option<usize>> {
        let (iterator, mut at) = (self.iterate(all)?, 0);
        while let Some(item) = self.next(&iterator)? {
            if at >= from && self.same(&item, wanted)? {
                return Ok(Some(at));
            }
            at += 1;
        }
        Ok(None)
    }

    pub(crate) fn contains(&mut self, all: &Value, item: &Value) -> Result<bool> {
        if let Some(answer) = self.call_special(all, "__contains__", [item.clone()])? {
            return self.truth(&answer);
        }
        match (all.plain(), item) {
            (Value::Str(text), _) => Ok(text.contains(item.str()?)),
            (Value::Dict(table) | Value::Set(table) | Value::FrozenSet(table), _) => {
                Ok(self.look_up(table, item)?.is_some())
            }
            (Value::Range(range), &Value::Int(number)) => {
                let (way, step) = (i128::from(number) - i128::from(range[0]), i128::from(range[2]));
                Ok(way % step == 0 && (0..range_length(range).into()).contains(&(way / step)))
            }
            _ => Ok(self.position(all, item, 0)?.is_some()),
        }
    }

    /// Exactly `count` items. The one at `star` is a list of all that the others leave.
    pub(crate) fn unpack(&mut self, value: &Value, count: usize, star: Option<usize>) -> Result<Vec<Value>> {
        let Some(iterator) = self.try_iterate(value)? else {
            raise!(TypeError, "cannot unpack non-iterable {} object", value.type_name())
        };
        let (mut items, least) = (Vec::new(), count - star.iter().count());
        while let Some(item) = self.next(&iterator)? {
            if star.is_none() && items.len() == count {
                raise!(ValueError, "too many values to unpack (expected {count})");
            }
            Self::allow(items.len())?;
            items.push(item);
        }
        if items.len() < least {
            let at_least = if star.is_some() { "at least " } else { "" };
            raise!(ValueError, "not enough values to unpack (expected {at_least}{least}, got {})", items.len());
        }
        if let Some(star) = star {
            let rest = Vec::from_iter(items.drain(star..star + items.len() - least));
            items.insert(star, rest.into());
        }
        Ok(items)
    }
}
