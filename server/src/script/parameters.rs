//! `param`: the values that can be set from outside a script.

use super::given::Given;
use super::value::Value;
use crate::failure::{Result, fail};
use crate::scene::Choice;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

/// A value that `param` declared.
#[skip_serializing_none]
#[derive(PartialEq, Serialize, JsonSchema)]
pub struct Parameter {
    pub name: String,
    pub value: Choice,
    pub default: Choice,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub choices: Option<Vec<Choice>>,
    /// True if its default is a whole number, and not a float.
    pub integer: Option<bool>,
}

fn choice(name: &str, value: &Value) -> Result<Choice> {
    match value {
        Value::Bool(truth) => Ok(Choice::Bool(*truth)),
        Value::Text(text) => Ok(Choice::Text(text.clone())),
        _ => value.number().map_or_else(
            || fail!("{name} must be a number, a string, True or False, not {}", value.excerpt()),
            |number| Ok(Choice::Number(number)),
        ),
    }
}

/// A value from outside as one of the default's kind. On a command line all are text.
fn conformed(name: &str, given: &Choice, default: &Choice) -> Result<Choice> {
    let text = match given {
        Choice::Text(text) => text.clone(),
        other => other.to_string(),
    };
    match (default, text.trim().to_lowercase().as_str()) {
        (Choice::Text(_), _) => Ok(Choice::Text(text)),
        (Choice::Bool(_), word @ ("true" | "1" | "false" | "0")) => Ok(Choice::Bool(matches!(word, "true" | "1"))),
        (Choice::Bool(_), _) => fail!("\"{name}\" must be true or false, not {given}"),
        (Choice::Number(_), digits) => match digits.parse() {
            Ok(number) if f64::is_finite(number) => Ok(Choice::Number(number)),
            _ => fail!("\"{name}\" must be a number, not {given}"),
        },
    }
}

impl Parameter {
    fn check(&self) -> Result<()> {
        let Self { name, value, choices, .. } = self;
        match (value, self.min, self.max) {
            _ if let Some(choices) = choices.as_ref().filter(|choices| !choices.contains(value)) => {
                fail!(
                    "\"{name}\" is {value}, and must be one of {}",
                    Vec::from_iter(choices.iter().map(Choice::to_string)).join(", ")
                )
            }
            (Choice::Number(number), Some(least), _) if *number < least => {
                fail!("\"{name}\" is {value}, and must be at least {least}")
            }
            (Choice::Number(number), _, Some(most)) if *number > most => {
                fail!("\"{name}\" is {value}, and must be at most {most}")
            }
            (Choice::Number(_), ..) | (_, None, None) => Ok(()),
            _ => fail!("only a number can have a min or a max"),
        }
    }
}

pub fn param(given: &mut Given) -> Result<Value> {
    let (name, written): (String, Value) = (given.get("name")?, given.get("default")?);
    super::memo::enable();
    let default = choice("default", &written)?;
    let value = given.run.given.get(&name).map_or(Ok(default.clone()), |value| conformed(&name, value, &default))?;
    let choices =
        given.list::<Value>("choices")?.iter().map(|value| choice("each choice", value)).collect::<Result<Vec<_>>>()?;
    let (min, max, choices) = (given.maybe("min")?, given.maybe("max")?, crate::fields::unless_empty(choices));
    let integer = matches!(written, Value::Int(_)).then_some(true);
    let (entry, known) = (
        Parameter { name, value: value.clone(), default, min, max, choices, integer },
        &mut given.run.outcome.parameters,
    );
    entry.check()?;
    if known.iter().any(|known| known.name == entry.name && known.default != entry.default) {
        fail!("\"{}\" is declared twice, with different defaults", entry.name);
    }
    known.extend((!known.contains(&entry)).then_some(entry));
    Ok(match value {
        Choice::Number(number) if matches!(written, Value::Int(_)) && number == number as i64 as f64 => {
            Value::Int(number as i64)
        }
        Choice::Number(number) => number.into(),
        Choice::Bool(truth) => truth.into(),
        Choice::Text(text) => text.into(),
    })
}
