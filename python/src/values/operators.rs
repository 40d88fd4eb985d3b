//! Which of numbers, sequences, sets, classes and the host an operator goes to.

use super::number::arithmetic;
use super::{Shared, Value, big};
use crate::{Result, Vm};
use ruff_python_ast::{Operator, UnaryOp};

impl Vm<'_> {
    pub(crate) fn unary(&mut self, operator: UnaryOp, value: &Value) -> Result<Value> {
        let name = match operator {
            UnaryOp::Not => return Ok((!self.truth(value)?).into()),
            UnaryOp::USub => "__neg__",
            UnaryOp::UAdd => "__pos__",
            UnaryOp::Invert => "__invert__",
        };
        if let Some(answer) = self.call_special(value, name, [])? {
            return Ok(answer);
        }
        let factor = Value::Int(if operator == UnaryOp::USub { -1 } else { 1 });
        let result = match (operator, value.plain()) {
            (UnaryOp::Invert, _) => big(value).map(|number| (!number).into()),
            (_, Value::Object(_)) => self.host.operate(self, "*", [value, &factor])?,
            (_, plain) => arithmetic(Operator::Mult, plain, &factor)?,
        };
        result.map_or_else(|| raise!(TypeError, "bad operand type for unary {operator}: '{}'", value.type_name()), Ok)
    }

    pub(crate) fn binary(&mut self, operator: Operator, a: &Value, b: &Value) -> Result<Value> {
        if [a, b].iter().any(|value| matches!(value, Value::Instance(_) | Value::Class(_)))
            && let Some(answer) = self.ask_both([a, b], [operator.dunder(), operator.reflected_dunder()])?
        {
            return Ok(answer);
        }
        let result = match (a.plain(), b.plain()) {
            (a, b) if let Some(number) = arithmetic(operator, a, b)? => Some(number),
            (Value::Str(template), _) if operator == Operator::Mod => Some(self.interpolate(template, b)?.into()),
            // A union of types is good for `isinstance`, and so is a tuple of them.
            _ if operator == Operator::BitOr && is_type(a) && is_type(b) => Some(Value::tuple([a.clone(), b.clone()])),
            (Value::Object(_), _) | (_, Value::Object(_)) => self.host.operate(self, operator.as_str(), [a, b])?,
            (a, b) => self.of_containers(operator, a, b)?,
        };
        let refuse = || {
            raise!(TypeError, "unsupported operand type(s) for {operator}: '{}' and '{}'", a.type_name(), b.type_name())
        };
        result.map_or_else(refuse, Ok)
    }

    /// An operator such as `+=`, which changes a list, a set or a dict.
    pub(crate) fn in_place(&mut self, operator: Operator, a: &Value, b: &Value) -> Result<Value> {
        if let Some(answer) = self.call_special(a, operator.in_place_dunder(), [b.clone()])? {
            return Ok(answer);
        }
        match (operator, a.plain()) {
            (Operator::Add, Value::List(items)) => {
                let more = self.collect(b)?;
                items.borrow_mut().extend(more);
            }
            (Operator::BitOr, Value::Dict(table)) => self.update(table, b)?,
            (Operator::BitOr, Value::Set(table)) if b.plain().is_set() => {
                self.collect(b)?.into_iter().try_for_each(|item| self.insert(table, item, Value::None))?;
            }
            (_, own) => match (own, self.binary(operator, a, b)?) {
                (Value::List(own), Value::List(result)) => *own.borrow_mut() = result.take(),
                (Value::Set(own), Value::Set(result)) => *own.borrow_mut() = result.take(),
                (_, result) => return Ok(result),
            },
        }
        Ok(a.clone())
    }

    fn of_containers(&mut self, operator: Operator, a: &Value, b: &Value) -> Result<Option<Value>> {
        Ok(Some(match (operator, a, b) {
            (Operator::Add, Value::Str(a), Value::Str(b)) => {
                self.allot(a.len() + b.len()).map(|()| [&**a, b].concat())?.into()
            }
            (Operator::Add, Value::List(first), Value::List(second))
            | (Operator::Add, Value::Tuple(first), Value::Tuple(second)) => {
                self.allot(first.borrow().len() + second.borrow().len())?;
                a.alike([&first.borrow()[..], &second.borrow()].concat())
            }
            (Operator::Mult, Value::Int(_) | Value::Bool(_), _) if b.number().is_none() => {
                return self.of_containers(operator, b, a);
            }
            (Operator::Mult, Value::Str(text), _) => text.repeat(self.repeats(text.len(), b)?).into(),
            (Operator::Mult, Value::List(items) | Value::Tuple(items), _) => {
                let (items, length) = (items.get(), items.borrow().len());
                a.alike(items.iter().cycle().take(length * self.repeats(length, b)?).cloned().collect())
            }
            (Operator::BitOr, Value::Dict(first), Value::Dict(_)) => {
                let merged = Shared::tracked(first.get());
                self.update(&merged, b).map(|()| Value::Dict(merged))?
            }
            (Operator::BitOr | Operator::BitAnd | Operator::BitXor | Operator::Sub, ..) if a.is_set() && b.is_set() => {
                self.of_sets(operator, a, b)?
            }
            _ => return Ok(None),
        }))
    }

    fn repeats(&mut self, length: usize, count: &Value) -> Result<usize> {
        if big(count).is_none() {
            raise!(TypeError, "can't multiply sequence by non-int of type '{}'", count.type_name());
        }
        let count = usize::try_from(count.int()?.max(0)).unwrap_or(usize::MAX);
        self.allot(length.saturating_mul(count)).map(|()| count)
    }

    pub(crate) fn of_sets(&mut self, operator: Operator, a: &Value, b: &Value) -> Result<Value> {
        let (sets, result) = ([self.set_of(a)?, self.set_of(b)?], Shared::default());
        for side in 0..2 {
            let keys = sets[side].borrow().keys();
            for key in keys {
                let is_in_both = self.look_up(&sets[1 - side], &key)?.is_some();
                let stays = match operator {
                    Operator::BitAnd => is_in_both,
                    Operator::BitXor => !is_in_both,
                    Operator::Sub => !is_in_both && side == 0,
                    _ => true,
                };
                if stays {
                    self.insert(&result, key, Value::None)?;
                }
            }
        }
        Ok(if matches!(a, Value::FrozenSet(_)) { Value::FrozenSet(result) } else { Value::Set(result) })
    }
}

fn is_type(value: &Value) -> bool {
    match value {
        Value::Class(_) | Value::None | Value::Tuple(_) => true,
        Value::Object(object) => object.has_instance(value).is_some(),
        _ => false,
    }
}
