//! Subscripts and slices.

use super::{Items, Value, big, range_length};
use crate::{Error, Result, Vm};
use std::rc::Rc;

/// The start, stop and step that a slice has in a sequence of a length.
pub fn bounds(slice: &[Value], length: i64) -> Result<[i64; 3]> {
    let step = slice[2].some().map_or(Ok(1), Value::int)?.max(-i64::MAX);
    if step == 0 {
        raise!(ValueError, "slice step cannot be zero");
    }
    let limits = if step > 0 { [0, length] } else { [-1, length - 1] };
    let end = |end: usize| match slice[end].some().map(Value::int).transpose()? {
        Some(at) => Ok((if at < 0 { at + length } else { at }).clamp(limits[0], limits[1])),
        None => Ok(limits[usize::from((end == 1) == (step > 0))]),
    };
    Ok([end(0)?, end(1)?, step])
}

fn places(slice: &Items, length: usize) -> Result<impl Iterator<Item = usize> + use<>> {
    let range = bounds(&slice.borrow(), length as i64)?;
    Ok((0..range_length(&range)).map(move |at| (range[0] + at * range[2]) as usize))
}

impl Value {
    /// The place that an index stands for in this sequence, of a length.
    pub(crate) fn place(&self, index: &Self, length: usize) -> Result<usize> {
        let kind = if matches!(self, Self::Str(_)) { "string" } else { self.type_name() };
        if big(index).is_none() {
            raise!(TypeError, "{kind} indices must be integers or slices, not {}", index.type_name());
        }
        let (at, length) = (index.int().unwrap_or(i64::MAX), length as i64);
        if (-length..length).contains(&at) {
            Ok(at.rem_euclid(length) as usize)
        } else {
            raise!(IndexError, "{kind} index out of range")
        }
    }

    /// The part of a string that a slice with no step picks, and the number of letters before it.
    pub(crate) fn part(&self, [start, stop]: [&Self; 2]) -> Result<(String, usize)> {
        let text = self.str()?;
        let [start, stop, _] = bounds(&[start.clone(), stop.clone(), Self::None], text.chars().count() as i64)?;
        Ok((text.chars().take(stop as usize).skip(start as usize).collect(), start as usize))
    }
}

impl Vm<'_> {
    pub(crate) fn item(&mut self, owner: &Value, key: &Value) -> Result<Value> {
        match self.call_special(owner, "__getitem__", [key.clone()])? {
            Some(item) => Ok(item),
            None => self.plain_item(owner, key),
        }
    }

    pub(crate) fn plain_item(&mut self, owner: &Value, key: &Value) -> Result<Value> {
        let plain = &owner.as_sequence();
        Ok(match (plain, key) {
            (Value::Dict(table), _) => match self.look_up(table, key)? {
                Some(value) => value,
                None => self
                    .call_special(owner, "__missing__", [key.clone()])?
                    .ok_or_else(|| Error::new("KeyError", key.clone()))?,
            },
            (Value::List(items) | Value::Tuple(items) | Value::View(_, items), _) => {
                let items = items.borrow();
                let Value::Slice(slice) = key else { return Ok(items[plain.place(key, items.len())?].clone()) };
                let part = Vec::from_iter(places(slice, items.len())?.map(|at| items[at].clone()));
                self.allot(part.len()).map(|()| plain.alike(part))?
            }
            (Value::Str(text), Value::Slice(slice)) => {
                let letters = Vec::from_iter(text.chars());
                String::from_iter(places(slice, letters.len())?.map(|at| letters[at])).into()
            }
            (Value::Str(text), _) => text.chars().nth(plain.place(key, text.chars().count())?).into(),
            (Value::Range(range), Value::Slice(slice)) => {
                let [start, stop, step] = bounds(&slice.borrow(), range_length(range))?;
                let at = |place: i64| range[0].saturating_add(place.saturating_mul(range[2]));
                Value::Range(Rc::new([at(start), at(stop), step.saturating_mul(range[2])]))
            }
            (Value::Range(range), _) => range[0]
                .wrapping_add((plain.place(key, range_length(range) as usize)? as i64).wrapping_mul(range[2]))
                .into(),
            // As in `list[float]`, which only an annotation has a use for.
            (Value::Class(_), _) => owner.clone(),
            _ => raise!(TypeError, "'{}' object is not subscriptable", owner.type_name()),
        })
    }

    /// Sets an item, or with no value deletes it.
    pub(crate) fn set_item(&mut self, owner: &Value, key: &Value, value: Option<Value>) -> Result<()> {
        let done = match &value {
            Some(value) => self.call_special(owner, "__setitem__", [key.clone(), value.clone()])?,
            None => self.call_special(owner, "__delitem__", [key.clone()])?,
        };
        if done.is_some() { Ok(()) } else { self.set_plain_item(owner.plain(), key, value) }
    }

    pub(crate) fn set_plain_item(&mut self, owner: &Value, key: &Value, value: Option<Value>) -> Result<()> {
        match (owner, key, value) {
            (Value::Dict(table), _, Some(value)) => self.insert(table, key.clone(), value)?,
            (Value::Dict(table), _, None) => drop(self.remove(table, key)?),
            (Value::List(items), Value::Slice(slice), value) => {
                let new = value.map(|value| self.collect(&value)).transpose()?;
                replace(&mut items.borrow_mut(), slice, new)?;
            }
            (Value::List(items), _, value) => {
                let mut items = items.borrow_mut();
                let at = owner.place(key, items.len())?;
                match value {
                    Some(value) => items[at] = value,
                    None => drop(items.remove(at)),
                }
            }
            _ => raise!(TypeError, "'{}' object does not support item assignment", owner.type_name()),
        }
        Ok(())
    }
}

/// Puts new items, or none, in place of a slice.
fn replace(items: &mut Vec<Value>, slice: &Items, new: Option<Vec<Value>>) -> Result<()> {
    let ([start, stop, step], places) =
        (bounds(&slice.borrow(), items.len() as i64)?, Vec::from_iter(places(slice, items.len())?));
    match new {
        _ if step == 1 => drop(items.splice(start as usize..stop.max(start) as usize, new.unwrap_or_default())),
        Some(new) if new.len() != places.len() => {
            raise!(
                ValueError,
                "attempt to assign sequence of size {} to extended slice of size {}",
                new.len(),
                places.len()
            )
        }
        Some(new) => places.into_iter().zip(new).for_each(|(at, item)| items[at] = item),
        None => {
            places.into_iter().for_each(|at| items[at] = Value::Missing);
            items.retain(|item| item.given().is_some());
        }
    }
    Ok(())
}
