//! Arithmetic. An int is a machine word for as long as it fits one.

use super::Value;
use crate::{Error, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Num, Signed, ToPrimitive, Zero};
use ruff_python_ast::Operator;

/// An int has no more bits than this, so that one step takes no long time.
const MOST_BITS: u64 = 1 << 16;

fn allow_bits(bits: u64) -> Result<()> {
    if bits <= MOST_BITS { Ok(()) } else { Err(Error::limit(format!("an int may have at most {MOST_BITS} bits"))) }
}

/// An int or a bool, at any size.
pub fn big(value: &Value) -> Option<BigInt> {
    if let Value::Big(number) = value.plain() { Some((**number).clone()) } else { value.int().ok().map(BigInt::from) }
}

/// What `int` makes of text. With a base of 0 a prefix tells the base.
pub fn parse_int(text: &str, base: u32) -> Result<Value> {
    let lower = text.trim().to_ascii_lowercase();
    allow_bits(lower.len() as u64)?;
    let digits = lower.strip_prefix(['-', '+']).unwrap_or(&lower);
    let prefixed = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().filter(|prefix| base == 0 || base == prefix.1);
    let found = prefixed.filter_map(|(prefix, radix)| Some((digits.strip_prefix(prefix)?, radix))).next();
    let (digits, radix) = found.unwrap_or((digits, if base == 0 { 10 } else { base }));
    let is_plain = (2..=36).contains(&radix)
        && digits.split('_').skip(usize::from(found.is_some() && digits.starts_with('_'))).all(|part| !part.is_empty())
        && !digits.contains(['-', '+']);
    match is_plain.then(|| BigInt::from_str_radix(&digits.replace('_', ""), radix).ok()).flatten() {
        Some(number) => Ok(if lower.starts_with('-') { -number } else { number }.into()),
        None => raise!(ValueError, "invalid literal for int() with base {base}: '{text}'"),
    }
}

fn of_words(operator: Operator, a: i64, b: i64) -> Option<i64> {
    match operator {
        Operator::Add => a.checked_add(b),
        Operator::Sub => a.checked_sub(b),
        Operator::Mult => a.checked_mul(b),
        Operator::FloorDiv if b > 0 => Some(a.div_euclid(b)),
        Operator::Mod if b > 0 => Some(a.rem_euclid(b)),
        Operator::Pow => a.checked_pow(b.try_into().ok()?),
        Operator::BitAnd => Some(a & b),
        Operator::BitOr => Some(a | b),
        Operator::BitXor => Some(a ^ b),
        _ => None,
    }
}

fn of_ints(operator: Operator, a: &BigInt, b: &BigInt) -> Result<Option<BigInt>> {
    let count = || b.to_u32().unwrap_or(u32::MAX - u32::from(b.is_even()));
    let result = match operator {
        Operator::Add => a + b,
        Operator::Sub => a - b,
        Operator::Mult => a * b,
        Operator::FloorDiv if b.is_zero() => raise!(ZeroDivisionError, "integer division or modulo by zero"),
        Operator::Mod if b.is_zero() => raise!(ZeroDivisionError, "integer modulo by zero"),
        Operator::Div if b.is_zero() => raise!(ZeroDivisionError, "division by zero"),
        Operator::FloorDiv => a.div_floor(b),
        Operator::Mod => a.mod_floor(b),
        Operator::Pow if !b.is_negative() => {
            allow_bits(a.bits().saturating_sub(1) * u64::from(count())).map(|()| a.pow(count()))?
        }
        Operator::LShift | Operator::RShift if b.is_negative() => raise!(ValueError, "negative shift count"),
        Operator::LShift => allow_bits(count().into()).map(|()| a << count())?,
        Operator::RShift => a >> count(),
        Operator::BitAnd => a & b,
        Operator::BitOr => a | b,
        Operator::BitXor => a ^ b,
        _ => return Ok(None),
    };
    allow_bits(result.bits()).map(|()| Some(result))
}

/// The remainder, which has the sign of the divisor, and the quotient that goes with it.
fn divided(a: f64, b: f64) -> (f64, f64) {
    let rest = a % b;
    let rest = if rest == 0.0 {
        0f64.copysign(b)
    } else if (rest < 0.0) != (b < 0.0) {
        rest + b
    } else {
        rest
    };
    (rest, ((a - rest) / b).round().copysign(a / b))
}

fn of_floats(operator: Operator, a: f64, b: f64) -> Result<Option<f64>> {
    Ok(Some(match operator {
        Operator::Add => a + b,
        Operator::Sub => a - b,
        Operator::Mult => a * b,
        Operator::Div | Operator::FloorDiv | Operator::Mod if b == 0.0 => {
            raise!(ZeroDivisionError, "float division by zero")
        }
        Operator::Div => a / b,
        Operator::FloorDiv => divided(a, b).1,
        Operator::Mod => divided(a, b).0,
        Operator::Pow => match a.powf(b) {
            power if power.is_finite() || !a.is_finite() || !b.is_finite() => power,
            _ if a == 0.0 => raise!(ZeroDivisionError, "0.0 cannot be raised to a negative power"),
            power if power.is_nan() => raise!(ValueError, "a negative number has no real power of {b}"),
            _ => raise!(OverflowError, "the result of ** is too large"),
        },
        _ => return Ok(None),
    }))
}

/// The result of an operator, if both values are numbers that have it.
pub fn arithmetic(operator: Operator, a: &Value, b: &Value) -> Result<Option<Value>> {
    match (a, b) {
        (&Value::Int(a), &Value::Int(b)) if let Some(result) = of_words(operator, a, b) => {
            return Ok(Some(result.into()));
        }
        (&Value::Bool(a), &Value::Bool(b))
            if matches!(operator, Operator::BitAnd | Operator::BitOr | Operator::BitXor) =>
        {
            return Ok(Some((of_words(operator, a.into(), b.into()) == Some(1)).into()));
        }
        _ if a.number().is_none() || b.number().is_none() => return Ok(None),
        (Value::Float(_), _) | (_, Value::Float(_)) => {}
        (_, &Value::Int(divisor)) if operator == Operator::Div && divisor != 0 => {}
        _ => {
            if let Some(result) = big(a).zip(big(b)).map_or(Ok(None), |(a, b)| of_ints(operator, &a, &b))? {
                return Ok(Some(result.into()));
            }
        }
    }
    Ok(of_floats(operator, a.real()?, b.real()?)?.map(Value::Float))
}
