//! Format specs, such as `>8.2f`.

use super::{Value, big};
use crate::{Error, Result, Vm};
use num_traits::Signed;

/// No field is wider than this, or has more digits.
const WIDEST: usize = 10_000;

#[derive(Default)]
pub struct Spec {
    pub fill: Option<char>,
    pub align: Option<char>,
    pub sign: Option<char>,
    /// `z`, `#` and `0`.
    pub no_negative_zero: bool,
    pub alternate: bool,
    pub zeros: bool,
    pub width: usize,
    pub grouping: Option<char>,
    pub precision: Option<usize>,
    pub kind: Option<char>,
}

/// Takes the first letter of some text, if it is one of those given.
pub fn take(text: &mut &str, letters: &str) -> Option<char> {
    let letter = text.chars().next().filter(|&letter| letters.contains(letter))?;
    *text = &text[letter.len_utf8()..];
    Some(letter)
}

pub fn take_number(text: &mut &str) -> Option<usize> {
    let digits = std::iter::from_fn(|| take(text, "0123456789")?.to_digit(10));
    digits.map(|digit| digit as usize).reduce(|number, digit| number.saturating_mul(10).saturating_add(digit))
}

/// The digits and the power of ten of Rust's exponent form.
fn parts(text: &str) -> (&str, i32) {
    text.split_once('e').map_or((text, 0), |(digits, power)| (digits, power.parse().unwrap_or(0)))
}

fn with_exponent((digits, power): (&str, i32)) -> String {
    format!("{digits}e{}{:02}", if power < 0 { '-' } else { '+' }, power.abs())
}

/// The shortest text that reads back as a number, which is not negative.
pub fn shortest(number: f64) -> String {
    match number {
        _ if !number.is_finite() => number.to_string().to_lowercase(),
        _ if number == 0.0 || (1e-4..1e16).contains(&number) => format!("{number:?}"),
        _ => with_exponent(parts(&format!("{number:e}"))),
    }
}

impl Spec {
    fn parse(whole: &str) -> Result<Self> {
        let (mut text, mut spec) = (whole, Self::default());
        if let (Some(fill), Some('<' | '>' | '=' | '^')) = (text.chars().next(), text.chars().nth(1)) {
            (spec.fill, text) = (Some(fill), &text[fill.len_utf8()..]);
        }
        let text = &mut text;
        (spec.align, spec.sign) = (take(text, "<>=^"), take(text, "+- "));
        [spec.no_negative_zero, spec.alternate, spec.zeros] = ["z", "#", "0"].map(|flag| take(text, flag).is_some());
        (spec.width, spec.grouping) = (take_number(text).unwrap_or(0), take(text, ",_"));
        (spec.precision, spec.kind) = (take(text, ".").and_then(|_| take_number(text)), take(text, "bcdeEfFgGnosxX%"));
        if text.is_empty() { Ok(spec) } else { raise!(ValueError, "Invalid format specifier '{whole}'") }
    }

    /// `g`, or with `keeps_point` a precision and no letter.
    fn general(&self, number: f64, keeps_point: bool) -> String {
        let digits = self.precision.unwrap_or(6).max(1);
        let exponential = format!("{number:.*e}", digits - 1);
        let trimmed = |text: &str| match text.contains('.') && !self.alternate {
            true => text.trim_end_matches('0').trim_end_matches('.').to_string(),
            false => text.to_string(),
        };
        let (mantissa, power) = parts(&exponential);
        if power < -4 || power >= digits as i32 - i32::from(keeps_point) {
            return with_exponent((&trimmed(mantissa), power));
        }
        let text = trimmed(&format!("{number:.*}", (digits as i32 - 1 - power) as usize));
        if keeps_point && !text.contains('.') { text + ".0" } else { text }
    }

    fn float(&self, number: f64) -> Option<String> {
        let digits = self.precision.unwrap_or(6);
        Some(match self.kind.map(|kind| kind.to_ascii_lowercase()) {
            Some('%') => format!("{:.digits$}%", 100.0 * number).to_lowercase(),
            None | Some('e' | 'f' | 'g' | 'n') if !number.is_finite() => shortest(number),
            Some('f') => format!("{number:.digits$}"),
            Some('e') => with_exponent(parts(&format!("{number:.digits$e}"))),
            Some('g' | 'n') => self.general(number, false),
            None if self.precision.is_some() => self.general(number, true),
            None => shortest(number),
            Some(_) => return None,
        })
    }

    /// A number's sign and prefix, its digits, and how many of those go in a group.
    fn number(&self, value: &Value) -> Result<Option<(String, String, usize)>> {
        let radix = match self.kind {
            None | Some('d' | 'n') => Some((10, "")),
            Some('x' | 'X') => Some((16, "0x")),
            Some('o') => Some((8, "0o")),
            Some('b') => Some((2, "0b")),
            _ => None,
        };
        let (is_negative, prefix, digits, group) = match big(value).zip(radix) {
            Some(_) if self.precision.is_some() => {
                raise!(ValueError, "Precision not allowed in integer format specifier")
            }
            Some((number, (radix, prefix))) => {
                (number.is_negative(), prefix, number.abs().to_str_radix(radix), if radix == 10 { 3 } else { 4 })
            }
            None => {
                let number = value.real()?;
                let Some(digits) = self.float(number.abs()) else { return Ok(None) };
                let is_dropped = number.is_nan() || (self.no_negative_zero && digits.parse() == Ok(0.0));
                (number.is_sign_negative() && !is_dropped, "", digits, 3)
            }
        };
        let sign = if is_negative { Some('-') } else { self.sign.filter(|&sign| sign != '-') };
        Ok(Some((String::from_iter(sign) + if self.alternate { prefix } else { "" }, digits, group)))
    }

    fn grouped(&self, digits: &str, size: usize, least: usize) -> String {
        let Some(mark) = self.grouping else { return digits.into() };
        let end = digits.find(|letter: char| !letter.is_digit(if size == 3 { 10 } else { 16 })).unwrap_or(digits.len());
        let (mut whole, rest) = (digits[..end].chars().rev(), &digits[end..]);
        let mut letters = Vec::new();
        while let Some(digit) = whole.next().or((letters.len() + rest.len() < least).then_some('0')) {
            letters.extend((letters.len() % (size + 1) == size).then_some(mark).into_iter().chain([digit]));
        }
        String::from_iter(letters.into_iter().rev()) + rest
    }

    fn padded(&self, head: &str, body: &str, usual: char) -> String {
        let fill = self.fill.unwrap_or(if self.zeros { '0' } else { ' ' }).to_string();
        let spare = self.width.saturating_sub(head.len() + body.chars().count());
        let (before, between) = match self.align.unwrap_or(usual) {
            '<' => (0, 0),
            '^' => (spare / 2, 0),
            '=' => (0, spare),
            _ => (spare, 0),
        };
        [&fill.repeat(before), head, &fill.repeat(between), body, &fill.repeat(spare - before - between)].concat()
    }

    /// A string or a number in this form.
    pub fn apply(&self, value: &Value) -> Result<String> {
        if self.width.max(self.precision.unwrap_or(0)) > WIDEST {
            return Err(Error::limit(format!("a format may have a width and a precision of at most {WIDEST}")));
        }
        let written = match (value, self.kind) {
            (Value::Str(text), None | Some('s')) => {
                Some(self.padded("", &String::from_iter(text.chars().take(self.precision.unwrap_or(usize::MAX))), '<'))
            }
            (Value::Str(_), _) => None,
            (_, Some('c')) => {
                char::from_u32(value.int()? as u32).map(|letter| self.padded("", &letter.to_string(), '>'))
            }
            _ => self.number(value)?.map(|(head, digits, size)| {
                let is_filled = self.zeros && self.align.is_none();
                let digits =
                    self.grouped(&digits, size, if is_filled { self.width.saturating_sub(head.len()) } else { 0 });
                let text = self.padded(&head, &digits, if self.zeros { '=' } else { '>' });
                if self.kind.is_some_and(char::is_uppercase) { text.to_uppercase() } else { text }
            }),
        };
        let refuse = || {
            raise!(
                ValueError,
                "Unknown format code '{}' for object of type '{}'",
                self.kind.unwrap_or('s'),
                value.type_name()
            )
        };
        written.map_or_else(refuse, Ok)
    }
}

impl Vm<'_> {
    /// What `format` gives, after the conversion `s` or `r` if there is one.
    pub(crate) fn format(&mut self, value: &Value, conversion: Option<char>, spec: &str) -> Result<String> {
        let value = &match conversion {
            None => value.clone(),
            Some('s') => self.text(value)?.into(),
            Some(_) => self.repr(value)?.into(),
        };
        match (self.call_special(value, "__format__", [spec.into()])?, value.plain()) {
            (Some(text), _) => text.str().map(String::from),
            _ if spec.is_empty() => self.text(value),
            (_, plain) if plain.number().is_some() || plain.str().is_ok() => Spec::parse(spec)?.apply(plain),
            (_, Value::Object(object)) if let Some(items) = object.items() => {
                let items = items.iter().map(|item| self.format(item, None, spec)).collect::<Result<Vec<_>>>()?;
                Ok(format!("({})", items.join(", ")))
            }
            _ => raise!(TypeError, "unsupported format string passed to {}.__format__", value.type_name()),
        }
    }
}
