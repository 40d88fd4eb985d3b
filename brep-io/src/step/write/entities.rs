//! The numbered lines of a STEP file, and its ways of writing values.

use std::fmt::{Display, Write};

pub struct Entities {
    pub lines: String,
    count: usize,
}

impl Entities {
    /// None yet. The first gets the number after `count`.
    pub fn after(count: usize) -> Self {
        Self { lines: String::new(), count }
    }

    /// Adds an entity and gives its number.
    pub fn add(&mut self, entity: impl Display) -> usize {
        self.count += 1;
        _ = writeln!(self.lines, "#{}={entity};", self.count);
        self.count
    }
}

/// A real always has a point, and its exponent a capital E.
pub fn real(value: f64) -> String {
    let mut buffer = zmij::Buffer::new();
    let digits = buffer.format(value + 0.0);
    match digits.split_once('e') {
        Some((mantissa, exponent)) => format!("{mantissa}{}E{exponent}", if mantissa.contains('.') { "" } else { "." }),
        None => digits.into(),
    }
}

pub fn logical(value: bool) -> &'static str {
    if value { ".T." } else { ".F." }
}

pub fn tuple(items: impl IntoIterator<Item = impl ToString>) -> String {
    format!("({})", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(","))
}

/// References to entities.
pub fn list(ids: impl IntoIterator<Item = usize>) -> String {
    tuple(ids.into_iter().map(|id| format!("#{id}")))
}

/// A string, with everything but printable ASCII escaped.
pub fn text(text: &str) -> String {
    let escape = |c: char| match c {
        '\'' | '\\' => format!("{c}{c}"),
        ' '..='~' => c.to_string(),
        ..='\u{ffff}' => format!("\\X2\\{:04X}\\X0\\", u32::from(c)),
        _ => format!("\\X4\\{:08X}\\X0\\", u32::from(c)),
    };
    format!("'{}'", text.chars().map(escape).collect::<String>())
}
