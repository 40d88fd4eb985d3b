//! Templates: `text % values`, and `text.format(...)`.

use super::format::{Spec, take, take_number};
use super::{Name, Value};
use crate::builtins::truncated;
use crate::{Error, Result, Vm};

/// The arguments of `format`, and how many fields have had no name so far.
struct Fields<'a> {
    positional: &'a [Value],
    named: &'a [(Name, Value)],
    used: usize,
}

impl Vm<'_> {
    pub(crate) fn interpolate(&mut self, template: &str, values: &Value) -> Result<String> {
        let all = if let Value::Tuple(items) = values.as_sequence() { items.get() } else { vec![values.clone()] };
        // A point that stands alone may be meant as one value, or as its coordinates.
        let is_one = matches!(values, Value::Object(_)) && template.replace("%%", "").matches('%').count() == 1;
        let (mut all, mut text, mut rest) =
            (if is_one { vec![values.clone()] } else { all }.into_iter(), String::new(), template);
        while let Some((before, after)) = rest.split_once('%') {
            (text, rest) = (text + before, after);
            let mut next =
                || all.next().ok_or_else(|| Error::new("TypeError", "not enough arguments for format string"));
            let mut keyed = None;
            if let Some((key, after)) = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
                (keyed, rest) = (Some(self.item(values, &key.into())?), after);
            }
            let flags = String::from_iter(std::iter::from_fn(|| take(&mut rest, "-+ #0")));
            let mut count = |rest: &mut &str| match take(rest, "*") {
                Some(_) => next()?.int().map(|count| Some(count.unsigned_abs() as usize)),
                None => Ok(take_number(rest)),
            };
            let width = count(&mut rest)?.unwrap_or(0);
            let precision = if take(&mut rest, ".").is_some() { count(&mut rest)?.or(Some(0)) } else { None };
            let Some(kind) = take(&mut rest, "%diuoxXeEfFgGcrsa") else {
                raise!(ValueError, "unsupported format character after %")
            };
            if kind == '%' {
                text.push('%');
                continue;
            }
            let zeros = flags.contains('0') && !flags.contains('-') && !"rsac".contains(kind);
            let spec = Spec {
                align: (!zeros).then_some(if flags.contains('-') { '<' } else { '>' }),
                sign: ['+', ' '].into_iter().find(|&sign| flags.contains(sign)),
                alternate: flags.contains('#'),
                zeros,
                width,
                precision,
                ..Spec::default()
            };
            text += &self.converted(&keyed.map_or_else(next, Ok)?, kind, spec)?;
            Self::allow(text.len())?;
        }
        if all.next().is_some() && values.entries().is_none() {
            raise!(TypeError, "not all arguments converted during string formatting");
        }
        Ok(text + rest)
    }

    fn converted(&mut self, value: &Value, kind: char, spec: Spec) -> Result<String> {
        match (kind, value.plain()) {
            ('s' | 'r' | 'a', _) | ('c', Value::Str(_)) => {
                spec.apply(&self.format(value, Some(if kind == 'c' { 's' } else { kind }), "")?.into())
            }
            ('d' | 'i' | 'u', plain) => {
                let whole = truncated(plain, f64::trunc)?;
                let digits = Spec { sign: spec.sign, zeros: true, ..Spec::default() };
                let Some(least) = spec.precision else { return spec.apply(&whole) };
                let width = least + usize::from(spec.sign.is_some() || whole.real()? < 0.0);
                Spec { precision: None, ..spec }.apply(&Spec { width, ..digits }.apply(&whole)?.into())
            }
            (_, plain) => plain.real().and_then(|_| Spec { kind: Some(kind), ..spec }.apply(plain)),
        }
    }

    pub(crate) fn fill(&mut self, template: &str, positional: &[Value], named: &[(Name, Value)]) -> Result<String> {
        self.filled(template, &mut Fields { positional, named, used: 0 })
    }

    fn filled(&mut self, template: &str, fields: &mut Fields) -> Result<String> {
        let (mut text, mut rest) = (String::new(), template);
        while let Some(at) = rest.find(['{', '}']) {
            (text, rest) = (text + &rest[..at], &rest[at..]);
            if rest.starts_with("{{") || rest.starts_with("}}") {
                (text, rest) = (text + &rest[..1], &rest[2..]);
                continue;
            }
            let mut depth = 0;
            let closes = |letter: char| {
                depth += i32::from(letter == '{') - i32::from(letter == '}');
                depth <= 0
            };
            let Some(end) = rest.find(closes).filter(|&end| end > 0) else {
                raise!(ValueError, "Single '{}' encountered in format string", &rest[..1])
            };
            let (field, spec) = rest[1..end].split_once(':').unwrap_or((&rest[1..end], ""));
            let (path, conversion) = field.split_once('!').unwrap_or((field, ""));
            let (value, spec) = (self.field(path, fields)?, self.nested(|vm| vm.filled(spec, fields))?);
            (text, rest) = (text + &self.format(&value, conversion.chars().next(), &spec)?, &rest[end + 1..]);
            Self::allow(text.len())?;
        }
        Ok(text + rest)
    }

    /// The value of a field such as `0`, `p.x` or `sizes[1]`.
    fn field(&mut self, path: &str, fields: &mut Fields) -> Result<Value> {
        let mut steps = path.split(['.', '[']);
        let first = steps.next().unwrap_or_default();
        fields.used += usize::from(first.is_empty());
        let start = match if first.is_empty() { Ok(fields.used - 1) } else { first.parse() } {
            Ok(at) => fields.positional.get(at).ok_or_else(|| {
                Error::new("IndexError", format!("Replacement index {at} out of range for positional args tuple"))
            }),
            Err(_) => fields
                .named
                .iter()
                .find(|pair| &*pair.0 == first)
                .map(|pair| &pair.1)
                .ok_or_else(|| Error::new("KeyError", first)),
        };
        steps.try_fold(start?.clone(), |value, step| match step.strip_suffix(']') {
            Some(key) => self.item(&value, &key.parse::<i64>().map_or_else(|_| key.into(), Value::Int)),
            None => self.attribute(&value, step),
        })
    }
}
