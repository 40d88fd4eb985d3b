//! The module `math`.

use super::functions::folded;
use super::{Builtin, Given};
use crate::values::{Table, big};
use crate::{Result, Value, Vm};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{FromPrimitive, Signed};
use ruff_python_ast::Operator;
use std::f64::consts;

/// The int that a number is, once it is rounded in some way.
pub fn truncated(value: &Value, round: fn(f64) -> f64) -> Result<Value> {
    match big(value)
        .map_or_else(|| value.real().map(|number| BigInt::from_f64(round(number))), |number| Ok(Some(number)))?
    {
        Some(number) => Ok(number.into()),
        None if value.real()?.is_nan() => raise!(ValueError, "cannot convert float NaN to integer"),
        None => raise!(OverflowError, "cannot convert float infinity to integer"),
    }
}

/// A result, unless finite arguments have given one that is not.
fn checked(arguments: &[f64], result: f64) -> Result<Value> {
    match result {
        _ if result.is_finite() || arguments.iter().any(|argument| argument.is_nan()) => Ok(result.into()),
        _ if result.is_nan() || arguments[0].abs() <= 1.0 => raise!(ValueError, "math domain error"),
        _ if arguments.iter().any(|argument| argument.is_infinite()) => Ok(result.into()),
        _ => raise!(OverflowError, "math range error"),
    }
}

fn reals(items: &[Value]) -> Result<Vec<f64>> {
    items.iter().map(Value::real).collect()
}

fn whole(value: &Value) -> Result<BigInt> {
    big(value).map_or_else(|| value.int().map(BigInt::from), Ok)
}

/// A sum that keeps what each addition rounds off.
fn exact_sum(numbers: &[f64]) -> f64 {
    let mut parts: Vec<f64> = Vec::new();
    for &number in numbers {
        let mut total = number;
        for part in &mut parts {
            let (large, small) = if total.abs() < part.abs() { (*part, total) } else { (total, *part) };
            (total, *part) = (large + small, small - (large + small - large));
        }
        parts.retain(|part| *part != 0.0 && part.is_finite());
        parts.push(total);
    }
    parts.iter().fold(0.0, |sum, part| sum + part)
}

/// The product of the `count` numbers down from `top`. If it `divides`, that over the factorial of `count`.
fn falling(vm: &mut Vm, top: &Value, count: &Value, divides: bool) -> Result<Value> {
    let (top, count) = (top.int()?, count.int()?);
    if top < 0 || count < 0 {
        raise!(ValueError, "the argument must not be negative");
    }
    (0..count.min(top.saturating_add(1))).try_fold(Value::Int(1), |product, at| {
        vm.spend(1)?;
        let product = vm.binary(Operator::Mult, &product, &(top - at).into())?;
        vm.binary(Operator::FloorDiv, &product, &(if divides { at + 1 } else { 1 }).into())
    })
}

fn isclose(_: &mut Vm, a: Given) -> Result<Value> {
    let (x, y) = (a[0].real()?, a[1].real()?);
    let (relative, absolute) =
        (a[2].given().map_or(Ok(1e-9), Value::real)?, a[3].given().map_or(Ok(0.0), Value::real)?);
    Ok((x == y || ((x - y).is_finite() && (x - y).abs() <= absolute.max(relative * x.abs().max(y.abs())))).into())
}

/// Functions of floats, and then others.
macro_rules! functions {
    ($($name:ident($first:ident $(, $more:ident)*) = $value:expr;)* @ $($other:expr,)*) => {
        &[$(Builtin(concat!(stringify!($name), "(", stringify!($first), $(", ", stringify!($more),)* ")"), |_, a| {
            let all = reals(&a.values)?;
            let [$first $(, $more)*] = all[..] else { return Ok(Value::None) };
            checked(&all, $value)
        }),)* $($other,)*]
    };
}

static FUNCTIONS: &[Builtin] = functions! {
    sin(x) = x.sin(); cos(x) = x.cos(); tan(x) = x.tan();
    asin(x) = x.asin(); acos(x) = x.acos(); atan(x) = x.atan(); atan2(y, x) = y.atan2(x);
    sinh(x) = x.sinh(); cosh(x) = x.cosh(); tanh(x) = x.tanh();
    asinh(x) = x.asinh(); acosh(x) = x.acosh(); atanh(x) = x.atanh();
    sqrt(x) = x.sqrt(); cbrt(x) = x.cbrt(); exp(x) = x.exp(); exp2(x) = x.exp2(); pow(x, y) = x.powf(y);
    log10(x) = x.log10(); log2(x) = x.log2(); log1p(x) = x.ln_1p(); expm1(x) = x.exp_m1();
    radians(x) = x.to_radians(); degrees(x) = x.to_degrees();
    fabs(x) = x.abs(); fmod(x, y) = x % y; copysign(x, y) = x.copysign(y);
    remainder(x, y) = x - y * (x / y).round_ties_even(); ldexp(x, i) = x * i.exp2();
    @
    Builtin("log(x, base=)", |_, a| {
        let (x, base) = (a[0].real()?, a[1].given().map(Value::real).transpose()?);
        checked(&[x], x.ln() / base.map_or(1.0, f64::ln))
    }),
    Builtin("floor(x)", |_, a| truncated(&a[0], f64::floor)),
    Builtin("ceil(x)", |_, a| truncated(&a[0], f64::ceil)),
    Builtin("trunc(x)", |_, a| truncated(&a[0], f64::trunc)),
    Builtin("modf(x)", |_, a| a[0].real().map(|x| Value::tuple([x.fract().copysign(x), x.trunc()].map(Value::Float)))),
    Builtin("isnan(x)", |_, a| Ok(a[0].real()?.is_nan().into())),
    Builtin("isinf(x)", |_, a| Ok(a[0].real()?.is_infinite().into())),
    Builtin("isfinite(x)", |_, a| Ok(a[0].real()?.is_finite().into())),
    Builtin("isclose(a, b, rel_tol=, abs_tol=)", isclose),
    Builtin("hypot(*)", |_, a| Ok(reals(&a.rest)?.into_iter().fold(0.0, f64::hypot).into())),
    Builtin("dist(p, q)", |vm, a| match (reals(&vm.collect(&a[0])?)?, reals(&vm.collect(&a[1])?)?) {
        (p, q) if p.len() == q.len() => Ok(p.iter().zip(q).map(|(a, b)| a - b).fold(0.0, f64::hypot).into()),
        _ => raise!(ValueError, "both points must have the same number of dimensions"),
    }),
    Builtin("fsum(items)", |vm, a| Ok(exact_sum(&reals(&vm.collect(&a[0])?)?).into())),
    Builtin("prod(items, start=)", |vm, a| folded(vm, Operator::Mult, &a[0], a[1].given().cloned().unwrap_or(Value::Int(1)))),
    Builtin("factorial(n)", |vm, a| falling(vm, &a[0], &a[0], false)),
    Builtin("perm(n, k=)", |vm, a| falling(vm, &a[0], a[1].some().unwrap_or(&a[0]), false)),
    Builtin("comb(n, k)", |vm, a| falling(vm, &a[0], &a[1], true)),
    Builtin("gcd(*)", |_, a| Ok(a.rest.iter().try_fold(BigInt::ZERO, |all, each| Ok(all.gcd(&whole(each)?)))?.into())),
    Builtin("lcm(*)", |vm, a| a.rest.iter().try_fold(Value::Int(1), |all, each| {
        let (own, next) = (whole(&all)?, whole(each)?.abs());
        let common = own.gcd(&next).max(1.into());
        vm.binary(Operator::Mult, &all, &(next / common).into())
    })),
    Builtin("isqrt(n)", |_, a| match whole(&a[0])? {
        number if number.is_negative() => raise!(ValueError, "isqrt() argument must be nonnegative"),
        number => Ok(number.sqrt().into()),
    }),
};

pub fn math(names: &mut Table) {
    let constants =
        [("pi", consts::PI), ("tau", consts::TAU), ("e", consts::E), ("inf", f64::INFINITY), ("nan", f64::NAN)];
    constants.into_iter().for_each(|(name, value)| names.name(name.into(), value.into()));
    FUNCTIONS.iter().for_each(|function| names.name(function.name().into(), Value::Builtin(function)));
}
