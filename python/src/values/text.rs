//! `str` and `repr`.

use super::Value;
use super::format::shortest;
use crate::{Result, Vm};

fn quoted(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let escaped = |letter: char| match letter {
        '\\' | '\n' | '\r' | '\t' => letter.escape_default().to_string(),
        _ if letter == quote => format!("\\{quote}"),
        _ if letter.is_control() || letter == '\u{a0}' => format!("\\x{:02x}", u32::from(letter)),
        _ => letter.into(),
    };
    format!("{quote}{}{quote}", String::from_iter(text.chars().map(escaped)))
}

impl Vm<'_> {
    /// What `str` gives.
    pub fn text(&mut self, value: &Value) -> Result<String> {
        match (self.call_special(value, "__str__", [])?, value.plain()) {
            (Some(text), _) => text.str().map(String::from),
            (None, Value::Str(text)) => Ok(text.to_string()),
            _ => self.repr(value),
        }
    }

    /// What `repr` gives. It shows no address, because that would differ from run to run.
    pub fn repr(&mut self, value: &Value) -> Result<String> {
        match self.call_special(value, "__repr__", [])? {
            Some(text) => text.str().map(String::from),
            None => self.plain_repr(value.plain()),
        }
    }

    /// The entries of a container, between commas.
    fn listed(&mut self, owner: &Value, entries: Vec<(Value, Value)>) -> Result<String> {
        if self.showing.contains(&owner.address()) {
            return Ok("...".into());
        }
        self.showing.push(owner.address());
        let mut text = String::new();
        let written = entries.iter().try_for_each(|(key, value)| {
            text.extend((!text.is_empty()).then_some(", "));
            text += &self.nested(|vm| vm.repr(key))?;
            if let Some(value) = value.given() {
                text += ": ";
                text += &self.nested(|vm| vm.repr(value))?;
            }
            self.spend(1).and(Self::allow(text.len()))
        });
        self.showing.pop();
        written.map(|()| text)
    }

    pub(crate) fn plain_repr(&mut self, value: &Value) -> Result<String> {
        let mut listed =
            |items: Vec<Value>| self.listed(value, items.into_iter().map(|item| (item, Value::Missing)).collect());
        Ok(match value {
            Value::None | Value::Missing => "None".into(),
            Value::Bool(truth) => if *truth { "True" } else { "False" }.into(),
            Value::Int(number) => number.to_string(),
            Value::Big(number) => number.to_string(),
            Value::Float(number) => format!(
                "{}{}",
                if number.is_sign_negative() && !number.is_nan() { "-" } else { "" },
                shortest(number.abs())
            ),
            Value::Str(text) => quoted(text),
            Value::List(items) => format!("[{}]", listed(items.get())?),
            Value::Tuple(items) => {
                format!("({}{})", listed(items.get())?, if items.borrow().len() == 1 { "," } else { "" })
            }
            Value::View(name, items) => format!("{name}([{}])", listed(items.get())?),
            Value::Slice(items) => format!("slice({})", listed(items.get())?),
            Value::Set(table) | Value::FrozenSet(table) => match (listed(table.get().keys())?, value) {
                (text, _) if text.is_empty() => format!("{}()", value.type_name()),
                (text, Value::Set(_)) => format!("{{{text}}}"),
                (text, _) => format!("frozenset({{{text}}})"),
            },
            Value::Dict(table) => format!("{{{}}}", self.listed(value, table.get().pairs())?),
            Value::Range(range) if range[2] == 1 => format!("range({}, {})", range[0], range[1]),
            Value::Range(range) => format!("range({}, {}, {})", range[0], range[1], range[2]),
            Value::Class(class) => format!("<class '{}'>", class.name),
            Value::Function(function) => format!("<function {}>", function.code.name),
            Value::Builtin(builtin) => format!("<built-in function {}>", builtin.name()),
            Value::Object(object) => object.repr(),
            Value::NotImplemented => "NotImplemented".into(),
            Value::Ellipsis => "Ellipsis".into(),
            _ => format!("<{} object>", value.type_name()),
        })
    }
}
