//! What a call is given, and what it gives back.

use super::thing::Thing;
use crate::failure::excerpt;
use kernel_adapter::{Bounds, Pen, Plane, Region, Shape, Vec3, Wire};
use std::fmt;
use std::rc::Rc;

/// A script's value, as it was when the call was made.
#[derive(Clone, Debug)]
pub enum Value {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    /// A list, or all that some other iterable has given.
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Dict(Vec<(Value, Value)>),
    Thing(Rc<Thing>),
    /// Anything else: how it prints, and whether it counts as true.
    Other(String, bool),
}

macro_rules! from {
    ($($type:ty => $make:expr;)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                ($make)(value).into()
            }
        }
    )*};
}

from! {
    bool => Self::Bool;
    f64 => Self::Float;
    String => Self::Text;
    Thing => |thing| Self::Thing(Rc::new(thing));
    Shape => Thing::Shape;
    Wire => Thing::Wire;
    Region => Thing::Profile;
    Pen => Thing::Pen;
    Plane => Thing::Plane;
    Vec3 => Thing::Point;
    Bounds => Thing::Bounds;
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::None, Into::into)
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl Value {
    pub fn thing(&self) -> Option<&Thing> {
        if let Self::Thing(thing) = self { Some(thing) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<&[Self]> {
        if let Self::List(items) | Self::Tuple(items) = self { Some(items) } else { None }
    }

    /// Its items, or else itself alone.
    pub fn each(&self) -> &[Self] {
        self.items().unwrap_or(std::slice::from_ref(self))
    }

    /// The numbers of a sequence or a vector.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        match self.thing().and_then(Thing::vector) {
            Some(vector) => Some(vec![vector.x, vector.y, vector.z]),
            None => self.items()?.iter().map(Self::number).collect(),
        }
    }

    pub fn truth(&self) -> bool {
        match self {
            Self::None => false,
            Self::Bool(truth) | Self::Other(_, truth) => *truth,
            Self::Int(_) | Self::Float(_) => self.number() != Some(0.0),
            Self::Text(text) => !text.is_empty(),
            Self::List(items) | Self::Tuple(items) => !items.is_empty(),
            Self::Dict(entries) => !entries.is_empty(),
            Self::Thing(_) => true,
        }
    }

    pub fn to_json(&self) -> Option<serde_json::Value> {
        Some(match self {
            Self::None => serde_json::Value::Null,
            Self::Bool(truth) => (*truth).into(),
            Self::Int(number) => (*number).into(),
            Self::Float(number) => (*number).into(),
            Self::Text(text) => text.as_str().into(),
            Self::List(items) | Self::Tuple(items) => items.iter().map(Self::to_json).collect::<Option<_>>()?,
            Self::Dict(entries) => {
                entries.iter().map(|(key, value)| Some((key.printed(), value.to_json()?))).collect::<Option<_>>()?
            }
            Self::Thing(_) | Self::Other(..) => self.numbers()?.into(),
        })
    }

    /// As `print` would write it.
    pub fn printed(&self) -> String {
        self.text().map_or_else(|| self.to_string(), String::from)
    }

    /// The start of it, to quote in a message.
    pub fn excerpt(&self) -> String {
        excerpt(&self.to_string())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |items: &[Self]| Vec::from_iter(items.iter().map(Self::to_string)).join(", ");
        match self {
            Self::None => f.write_str("None"),
            Self::Bool(truth) => f.write_str(if *truth { "True" } else { "False" }),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::List(items) => write!(f, "[{}]", joined(items)),
            Self::Tuple(items) => write!(f, "({}{})", joined(items), if items.len() == 1 { "," } else { "" }),
            Self::Dict(entries) => {
                write!(
                    f,
                    "{{{}}}",
                    Vec::from_iter(entries.iter().map(|(key, value)| format!("{key}: {value}"))).join(", ")
                )
            }
            Self::Thing(thing) => write!(f, "{thing}"),
            Self::Other(text, _) => f.write_str(text),
        }
    }
}
