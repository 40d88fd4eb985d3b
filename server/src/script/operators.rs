//! Operators on shapes, profiles and vectors.

use super::given::Argument;
use super::memo::{Step, remembered};
use super::thing::Thing;
use super::value::Value;
use crate::failure::{Failure, Result};
use kernel_adapter::{Boolean, Region, Shape, Vec3, Wire};

fn of_vectors(symbol: &str, [a, b]: &[Value; 2]) -> Option<Vec3> {
    let vector = |value: &Value| Vec3::read(value).filter(|_| value.numbers().is_some())?.ok();
    match symbol {
        "+" => Some(vector(a)? + vector(b)?),
        "-" => Some(vector(a)? - vector(b)?),
        "*" => vector(a).zip(b.number()).or(vector(b).zip(a.number())).map(|(vector, factor)| vector * factor),
        "/" => Some(vector(a)? / b.number()?),
        _ => None,
    }
}

/// The first operand, and the second or its items.
fn operands<T: Argument>([a, b]: &[Value; 2]) -> Option<Result<Vec<T>>> {
    Some([a].into_iter().chain(b.each()).map(T::read).collect::<Option<Vec<_>>>()?.into_iter().collect())
}

fn of_areas(symbol: &str, both: &[Value; 2]) -> Option<Result<Value>> {
    let operation = match symbol {
        "+" | "|" => Boolean::Union,
        "-" => Boolean::Subtract,
        "&" => Boolean::Intersect,
        _ => return None,
    };
    let solids = |shapes: Vec<Shape>| {
        let describe = |step: &mut Step| {
            step.text(symbol);
            both.iter().for_each(|value| step.value(value));
        };
        let make =
            || Ok(if shapes.len() == 1 { shapes[0].clone() } else { shapes[0].boolean(operation, &shapes[1..])?.0 });
        remembered(describe, make).map(Value::from)
    };
    let regions = |regions: Vec<Region>| {
        Ok(match &regions[1..] {
            [] => regions[0].clone(),
            [other] => regions[0].boolean(operation, other)?,
            others => regions[0].boolean(operation, &Region::union_of(others)?)?,
        }
        .into())
    };
    Some(match both[0].thing()? {
        Thing::Shape(_) => operands(both)?.and_then(solids),
        Thing::Wire(wire) if !wire.is_closed() && symbol == "+" => {
            operands(both)?.and_then(|wires| Ok(Wire::join(&wires)?.into()))
        }
        _ => operands(both)?.and_then(regions),
    })
}

/// The result of an operator, if it has a meaning for these operands.
pub fn operate(symbol: &str, operands: &[Value; 2]) -> Option<Result<Value>> {
    match operands {
        // This is how `sum` starts.
        [Value::Int(0), first] if symbol == "+" => Some(Ok(first.clone())),
        _ if let Some(vector) = of_vectors(symbol, operands) => Some(Ok(vector.into())),
        _ => Some(of_areas(symbol, operands)?.map_err(|failure| failure.during(format!("shape 1 {symbol} shape 2")))),
    }
}

/// Why an operator has none.
pub fn misuse(symbol: &str, [a, b]: &[Value; 2]) -> Failure {
    let wanted = match symbol {
        "+" | "-" => "two shapes, two closed wires or profiles, or two vectors",
        "|" | "&" => "two shapes, or two closed wires or profiles",
        "*" | "/" => "a vector and a number",
        _ => "numbers",
    };
    let is_move = ["+", "-"].contains(&symbol) && b.numbers().is_some();
    let advice = if is_move { " To move one, write: thing.translated(by)" } else { "" };
    Failure::new(format!("{symbol} needs {wanted}, not {} and {}.{advice}", a.excerpt(), b.excerpt()))
}
