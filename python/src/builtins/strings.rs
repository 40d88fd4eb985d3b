//! The methods of strings. Places in them are counted in letters.

use super::{Builtin, Given};
use crate::{Result, Value, Vm};

fn list<'a>(parts: impl IntoIterator<Item = &'a str>) -> Value {
    Vec::from_iter(parts.into_iter().map(Value::from)).into()
}

/// A count that has no limit if it is negative or left out.
fn most(value: &Value) -> Result<usize> {
    Ok(usize::try_from(value.given().map_or(Ok(-1), Value::int)?).unwrap_or(usize::MAX - 1))
}

fn split(a: &Given, from_end: bool) -> Result<Value> {
    let (mut text, count, mut parts) = (a[0].str()?, most(&a[2])? + 1, Vec::new());
    match a[1].some().map(Value::str).transpose()? {
        Some("") => raise!(ValueError, "empty separator"),
        Some(separator) if from_end => parts.extend(text.rsplitn(count, separator)),
        Some(separator) => parts.extend(text.splitn(count, separator)),
        None => loop {
            text = if from_end { text.trim_end() } else { text.trim_start() };
            let halves = match from_end {
                true => text.rsplit_once(char::is_whitespace).map(|(rest, part)| (part, rest)),
                false => text.split_once(char::is_whitespace),
            };
            let Some((part, rest)) = halves.filter(|_| parts.len() + 1 < count) else {
                break parts.extend(Some(text).filter(|text| !text.is_empty()));
            };
            parts.push(part);
            text = rest;
        },
    }
    if from_end {
        parts.reverse();
    }
    Ok(list(parts))
}

fn strip(a: &Given, [start, end]: [bool; 2]) -> Result<Value> {
    let letters = a[1].some().map(Value::str).transpose()?;
    let goes = |letter: char| letters.map_or(letter.is_whitespace(), |letters| letters.contains(letter));
    Ok(a[0]
        .str()?
        .trim_start_matches(|letter| start && goes(letter))
        .trim_end_matches(|letter| end && goes(letter))
        .into())
}

fn find(a: &Given, from_end: bool) -> Result<Option<usize>> {
    let ((part, before), wanted) = (a[0].part([&a[2], &a[3]])?, a[1].str()?);
    Ok((if from_end { part.rfind(wanted) } else { part.find(wanted) }).map(|at| before + part[..at].chars().count()))
}

fn index(a: &Given, from_end: bool) -> Result<Value> {
    find(a, from_end)?.map_or_else(|| raise!(ValueError, "substring not found"), |at| Ok(at.into()))
}

fn has_end(a: &Given, test: fn(&str, &str) -> bool) -> Result<Value> {
    let (part, options) = (a[0].part([&a[2], &a[3]])?.0, a[1].sequence().unwrap_or_else(|| vec![a[1].clone()]));
    Ok(options.iter().try_fold(false, |found, option| Ok(found || test(&part, option.str()?)))?.into())
}

fn partition(a: &Given, from_end: bool) -> Result<Value> {
    let (text, separator) = (a[0].str()?, a[1].str()?);
    let parts = match if from_end { text.rsplit_once(separator) } else { text.split_once(separator) } {
        Some((before, after)) => [before, separator, after],
        None if from_end => ["", "", text],
        None => [text, "", ""],
    };
    Ok(Value::tuple(parts.map(Value::from)))
}

/// Fills a string up to a width. `before` gives the share of the spare room that goes first.
fn justified(vm: &mut Vm, a: &Given, before: fn(usize, usize) -> usize) -> Result<Value> {
    let (text, width, fill) =
        (a[0].str()?, a[1].int()?.clamp(0, i32::MAX.into()) as usize, a[2].given().map_or(Ok(" "), Value::str)?);
    if fill.chars().count() != 1 {
        raise!(TypeError, "The fill character must be exactly one character long");
    }
    let spare = vm.allot(width).map(|()| width.saturating_sub(text.chars().count()))?;
    Ok([&fill.repeat(before(spare, width)), text, &fill.repeat(spare - before(spare, width))].concat().into())
}

/// Each letter in the upper case if a test of it and of the one before says so, and else in the lower.
fn cased(a: &Given, is_upper: fn(Option<char>, char) -> bool) -> Result<Value> {
    let (mut text, mut before) = (String::new(), None);
    for letter in a[0].str()?.chars() {
        match is_upper(before.replace(letter), letter) {
            true => text.extend(letter.to_uppercase()),
            false => text.extend(letter.to_lowercase()),
        }
    }
    Ok(text.into())
}

fn is_all(a: &Given, test: fn(char) -> bool) -> Result<Value> {
    Ok((!a[0].str()?.is_empty() && a[0].str()?.chars().all(test)).into())
}

pub static METHODS: &[Builtin] = &[
    Builtin("join(self, parts)", |vm, a| {
        let (parts, separator) = (vm.collect(&a[1])?, a[0].str()?);
        let parts = parts.iter().map(Value::str).collect::<Result<Vec<_>>>()?;
        vm.allot(parts.iter().fold(0, |sum: usize, part| sum.saturating_add(part.len() + separator.len())))?;
        Ok(parts.join(separator).into())
    }),
    Builtin("format(/, *, **)", |vm, a| Ok(vm.fill(a[0].str()?, &a.rest, &a.named)?.into())),
    Builtin("split(self, sep=, maxsplit=)", |_, a| split(&a, false)),
    Builtin("rsplit(self, sep=, maxsplit=)", |_, a| split(&a, true)),
    Builtin("splitlines(self)", |_, a| Ok(list(a[0].str()?.lines()))),
    Builtin("partition(self, sep)", |_, a| partition(&a, false)),
    Builtin("rpartition(self, sep)", |_, a| partition(&a, true)),
    Builtin("strip(self, chars=)", |_, a| strip(&a, [true, true])),
    Builtin("lstrip(self, chars=)", |_, a| strip(&a, [true, false])),
    Builtin("rstrip(self, chars=)", |_, a| strip(&a, [false, true])),
    Builtin("removeprefix(self, prefix)", |_, a| {
        Ok(a[0].str()?.strip_prefix(a[1].str()?).unwrap_or(a[0].str()?).into())
    }),
    Builtin("removesuffix(self, suffix)", |_, a| {
        Ok(a[0].str()?.strip_suffix(a[1].str()?).unwrap_or(a[0].str()?).into())
    }),
    Builtin("replace(self, old, new, count=)", |vm, a| {
        let (text, old, new, most) = (a[0].str()?, a[1].str()?, a[2].str()?, most(&a[3])?);
        vm.allot(text.matches(old).take(most).count().saturating_mul(new.len()).saturating_add(text.len()))?;
        Ok(text.replacen(old, new, most).into())
    }),
    Builtin("find(self, sub, start=, end=)", |_, a| Ok(find(&a, false)?.map_or(-1, |at| at as i64).into())),
    Builtin("rfind(self, sub, start=, end=)", |_, a| Ok(find(&a, true)?.map_or(-1, |at| at as i64).into())),
    Builtin("index(self, sub, start=, end=)", |_, a| index(&a, false)),
    Builtin("rindex(self, sub, start=, end=)", |_, a| index(&a, true)),
    Builtin("count(self, sub, start=, end=)", |_, a| {
        Ok(a[0].part([&a[2], &a[3]])?.0.matches(a[1].str()?).count().into())
    }),
    Builtin("startswith(self, prefix, start=, end=)", |_, a| has_end(&a, |text, end| text.starts_with(end))),
    Builtin("endswith(self, suffix, start=, end=)", |_, a| has_end(&a, |text, end| text.ends_with(end))),
    Builtin("ljust(self, width, fill=)", |vm, a| justified(vm, &a, |_, _| 0)),
    Builtin("rjust(self, width, fill=)", |vm, a| justified(vm, &a, |spare, _| spare)),
    Builtin("center(self, width, fill=)", |vm, a| justified(vm, &a, |spare, width| spare / 2 + (spare & width & 1))),
    Builtin("zfill(self, width)", |vm, a| {
        let (text, width) = (a[0].str()?, a[1].int()?.clamp(0, i32::MAX.into()) as usize);
        let (sign, digits) = text.split_at(usize::from(text.starts_with(['-', '+'])));
        vm.allot(width)
            .map(|()| [sign, &"0".repeat(width.saturating_sub(text.chars().count())), digits].concat().into())
    }),
    Builtin("upper(self)", |_, a| Ok(a[0].str()?.to_uppercase().into())),
    Builtin("lower(self)", |_, a| Ok(a[0].str()?.to_lowercase().into())),
    Builtin("casefold(self)", |_, a| Ok(a[0].str()?.to_uppercase().to_lowercase().into())),
    Builtin("capitalize(self)", |_, a| cased(&a, |before, _| before.is_none())),
    Builtin("title(self)", |_, a| cased(&a, |before, _| !before.is_some_and(char::is_alphabetic))),
    Builtin("swapcase(self)", |_, a| cased(&a, |_, letter| letter.is_lowercase())),
    Builtin("isalpha(self)", |_, a| is_all(&a, char::is_alphabetic)),
    Builtin("isalnum(self)", |_, a| is_all(&a, char::is_alphanumeric)),
    Builtin("isdigit(self)", |_, a| is_all(&a, |letter| letter.is_ascii_digit())),
    Builtin("isdecimal(self)", |_, a| is_all(&a, |letter| letter.is_ascii_digit())),
    Builtin("isnumeric(self)", |_, a| is_all(&a, char::is_numeric)),
    Builtin("isspace(self)", |_, a| is_all(&a, char::is_whitespace)),
    Builtin("isupper(self)", |_, a| {
        a[0].str().map(|text| (text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)).into())
    }),
    Builtin("islower(self)", |_, a| {
        a[0].str().map(|text| (text.contains(char::is_lowercase) && !text.contains(char::is_uppercase)).into())
    }),
    // Python has no such method. Scripts in stored scenes call it.
    Builtin("elems(self)", |vm, a| Ok(vm.collect(&a[0])?.into())),
];
