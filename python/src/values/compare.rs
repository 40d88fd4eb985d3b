//! Truth, identity, equality, order and hashes.

use super::table::hash_of_text;
use super::{Shared, Table, Value, big, range_length};
use crate::{Result, Vm};
use num_bigint::BigInt;
use num_traits::FromPrimitive;
use ruff_python_ast::CmpOp;
use rustc_hash::FxBuildHasher;
use std::cmp::Ordering;
use std::hash::BuildHasher;

/// The order of two numbers, exactly. The inner None is for a NaN.
fn numeric_order(a: &Value, b: &Value) -> Option<Option<Ordering>> {
    if let (Value::Int(a), Value::Int(b)) = (a, b) {
        return Some(Some(a.cmp(b)));
    }
    let (x, y) = (a.number()?, b.number()?);
    let whole = |value: &Value, number: f64| big(value).or_else(|| BigInt::from_f64(number));
    let is_close = x == y && x.abs() >= 2f64.powi(f64::MANTISSA_DIGITS as i32);
    Some(is_close.then(|| Some(whole(a, x)?.cmp(&whole(b, y)?))).flatten().or(x.partial_cmp(&y)))
}

fn holds(operator: CmpOp, order: Option<Ordering>) -> bool {
    order.is_some_and(match operator {
        CmpOp::Lt => Ordering::is_lt,
        CmpOp::LtE => Ordering::is_le,
        CmpOp::Gt => Ordering::is_gt,
        _ => Ordering::is_ge,
    })
}

impl Value {
    /// Numbers and strings have no identity apart from their values.
    pub(crate) fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Big(a), Self::Big(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            (Self::Str(a), Self::Str(b)) => a == b,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other) && self.address() == other.address(),
        }
    }

    pub(crate) fn is_set(&self) -> bool {
        matches!(self.type_name(), "set" | "frozenset" | "dict_keys" | "dict_items")
    }
}

impl Vm<'_> {
    /// Whether `if` takes a value for true.
    pub fn truth(&mut self, value: &Value) -> Result<bool> {
        Ok(match value {
            Value::Bool(truth) => *truth,
            Value::None | Value::Missing => false,
            Value::Str(text) => !text.is_empty(),
            _ => match (self.call_special(value, "__bool__", [])?, value.number()) {
                (Some(answer), _) => matches!(answer, Value::Bool(true)),
                (None, Some(number)) => number != 0.0,
                (None, None) => matches!(value, Value::Class(_)) || self.length(value)? != Some(0),
            },
        })
    }

    /// Equality as containers have it.
    pub(crate) fn same(&mut self, a: &Value, b: &Value) -> Result<bool> {
        Ok(a.is(b) || self.equal(a, b)?)
    }

    /// What the class of either value says of both, by the method that each has the name of.
    pub(crate) fn ask_both(&mut self, [a, b]: [&Value; 2], names: [&str; 2]) -> Result<Option<Value>> {
        for (this, other, name) in [(a, b, names[0]), (b, a, names[1])] {
            let answer = self.call_special(this, name, [other.clone()])?;
            if answer.as_ref().is_some_and(|answer| !matches!(answer, Value::NotImplemented)) {
                return Ok(answer);
            }
        }
        Ok(None)
    }

    /// The first items of two sequences that differ.
    fn difference(&mut self, a: &Shared<Vec<Value>>, b: &Shared<Vec<Value>>) -> Result<Option<[Value; 2]>> {
        for at in 0.. {
            let Some((a, b)) = a.borrow().get(at).cloned().zip(b.borrow().get(at).cloned()) else { break };
            self.spend(1)?;
            if !self.nested(|vm| vm.same(&a, &b))? {
                return Ok(Some([a, b]));
            }
        }
        Ok(None)
    }

    /// Whether each entry of one table is in another.
    fn is_within(&mut self, inner: &Shared<Table>, outer: &Shared<Table>) -> Result<bool> {
        let pairs = inner.borrow().pairs();
        for (key, value) in pairs {
            self.spend(1)?;
            if !self.nested(|vm| vm.look_up(outer, &key)?.map_or(Ok(false), |other| vm.same(&value, &other)))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn set_order(&mut self, a: &Value, b: &Value) -> Result<Option<Ordering>> {
        let (a, b) = (self.set_of(a)?, self.set_of(b)?);
        let order = a.borrow().count().cmp(&b.borrow().count());
        Ok((if order.is_le() { self.is_within(&a, &b)? } else { self.is_within(&b, &a)? }).then_some(order))
    }

    pub(crate) fn equal(&mut self, a: &Value, b: &Value) -> Result<bool> {
        match self.ask_both([a, b], ["__eq__"; 2])? {
            Some(answer) => self.truth(&answer),
            None => self.plainly_equal(a.plain(), b.plain()),
        }
    }

    pub(crate) fn plainly_equal(&mut self, a: &Value, b: &Value) -> Result<bool> {
        Ok(match (a, b) {
            (Value::Object(object), other) | (other, Value::Object(object)) => a.is(b) || object.equals(other),
            (Value::List(a), Value::List(b))
            | (Value::Tuple(a), Value::Tuple(b))
            | (Value::Slice(a), Value::Slice(b))
            | (Value::Method(a), Value::Method(b)) => {
                let lengths = [a, b].map(|items| items.borrow().len());
                lengths[0] == lengths[1] && self.difference(a, b)?.is_none()
            }
            (Value::Dict(a), Value::Dict(b)) => {
                let counts = [a, b].map(|table| table.borrow().count());
                counts[0] == counts[1] && self.is_within(a, b)?
            }
            (Value::Range(a), Value::Range(b)) => {
                let length = range_length(a);
                length == range_length(b) && (length == 0 || a[0] == b[0]) && (length < 2 || a[2] == b[2])
            }
            _ if a.is_set() && b.is_set() => self.set_order(a, b)? == Some(Ordering::Equal),
            _ => numeric_order(a, b).map_or_else(|| a.is(b), |order| order == Some(Ordering::Equal)),
        })
    }

    fn ordered(&mut self, operator: CmpOp, a: &Value, b: &Value) -> Result<bool> {
        let names = match operator {
            CmpOp::Lt => ["__lt__", "__gt__"],
            CmpOp::LtE => ["__le__", "__ge__"],
            CmpOp::Gt => ["__gt__", "__lt__"],
            _ => ["__ge__", "__le__"],
        };
        if let Some(answer) = self.ask_both([a, b], names)? {
            return self.truth(&answer);
        }
        let order = match (&a.as_sequence(), &b.as_sequence()) {
            (Value::Str(a), Value::Str(b)) => Some(a.cmp(b)),
            (Value::List(a), Value::List(b)) | (Value::Tuple(a), Value::Tuple(b)) => match self.difference(a, b)? {
                Some([a, b]) => return self.nested(|vm| vm.ordered(operator, &a, &b)),
                None => Some(a.borrow().len().cmp(&b.borrow().len())),
            },
            (a, b) if a.is_set() && b.is_set() => self.set_order(a, b)?,
            _ => match numeric_order(a, b) {
                Some(order) => order,
                None => raise!(
                    TypeError,
                    "'{operator}' not supported between instances of '{}' and '{}'",
                    a.type_name(),
                    b.type_name()
                ),
            },
        };
        Ok(holds(operator, order))
    }

    pub(crate) fn compare(&mut self, operator: CmpOp, a: &Value, b: &Value) -> Result<bool> {
        match operator {
            CmpOp::Eq => self.equal(a, b),
            CmpOp::NotEq => match self.ask_both([a, b], ["__ne__"; 2])? {
                Some(answer) => self.truth(&answer),
                None => self.equal(a, b).map(|equal| !equal),
            },
            CmpOp::Is | CmpOp::IsNot => Ok(a.is(b) == (operator == CmpOp::Is)),
            CmpOp::In | CmpOp::NotIn => Ok(self.contains(b, a)? == (operator == CmpOp::In)),
            _ => self.ordered(operator, a, b),
        }
    }

    /// A number for each value that is asked about, in turn. Addresses would differ from run to run.
    pub(crate) fn identity(&mut self, value: &Value) -> Result<u64> {
        let (Some(address), count) = (value.address(), self.identities.len() as u64) else { return self.hash(value) };
        Ok(self.identities.entry(address).or_insert_with(|| (count + 1, value.clone())).0)
    }

    pub(crate) fn hash(&mut self, value: &Value) -> Result<u64> {
        let mixed = |number: u64| FxBuildHasher.hash_one(number);
        Ok(match (value.special("__hash__"), value.plain()) {
            (Some(Value::None), _) | (None, Value::List(_) | Value::Dict(_) | Value::Set(_) | Value::View(..)) => {
                raise!(TypeError, "unhashable type: '{}'", value.type_name())
            }
            (Some(method), _) => mixed(self.apply(&method, [value.clone()])?.real()?.to_bits()),
            (_, Value::Str(text)) => hash_of_text(text),
            (_, Value::Object(object)) => self.hash(&object.key())?,
            (_, Value::Tuple(items) | Value::Slice(items)) => {
                let next = |vm: &mut Self, hash: u64, item: &Value| Ok(mixed(hash ^ vm.nested(|vm| vm.hash(item))?));
                self.spend(items.borrow().len())?;
                items.get().iter().try_fold(1, |hash, item| next(self, hash, item))?
            }
            (_, Value::FrozenSet(table)) => {
                let keys = table.borrow().keys();
                keys.iter().try_fold(2, |hash, key| Ok(hash ^ self.nested(|vm| vm.hash(key))?))?
            }
            (_, Value::Range(range)) => range_length(range) as u64,
            (_, Value::None | Value::NotImplemented | Value::Ellipsis | Value::Missing | Value::Method(_)) => 0,
            (_, plain) => match plain.number() {
                Some(number) => {
                    let bits = (number + 0.0).to_bits();
                    mixed(bits ^ (bits >> 32))
                }
                None => mixed(self.identity(plain)?),
            },
        })
    }
}
