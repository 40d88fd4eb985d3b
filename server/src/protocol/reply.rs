//! What a tool answers, and the reply that is made of it.

use crate::fields::to_object;
use crate::figures::tidied;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

/// A tool's answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reply {
    /// For a reader: prose, or `data` as JSON.
    pub text: String,
    /// The same facts as an object.
    pub data: Value,
    /// A picture, as a PNG file.
    pub png: Option<Vec<u8>>,
}

/// A result that is also told in words. Without this, the text of a reply is its result as JSON.
pub struct Told<R>(pub String, pub R);

/// A result with a picture, as a PNG file. With no bytes, none was asked for.
pub struct Pictured<R>(pub Vec<u8>, pub R);

/// A reply that can still be added to.
pub struct Unsent {
    data: Map<String, Value>,
    prose: Option<String>,
    png: Option<Vec<u8>>,
}

/// What a tool's function may give: a result, by itself or in a [`Told`] or a [`Pictured`].
pub trait Answer {
    type Result: JsonSchema;
    const HAS_PICTURE: bool = false;

    fn unsent(self) -> Unsent;
}

impl<R: Serialize + JsonSchema> Answer for R {
    type Result = R;

    fn unsent(self) -> Unsent {
        Unsent { data: to_object(&self), prose: None, png: None }
    }
}

impl<R: Serialize + JsonSchema> Answer for Told<R> {
    type Result = R;

    fn unsent(self) -> Unsent {
        Unsent { prose: Some(self.0), ..self.1.unsent() }
    }
}

impl<R: Serialize + JsonSchema> Answer for Pictured<R> {
    type Result = R;
    const HAS_PICTURE: bool = true;

    fn unsent(self) -> Unsent {
        Unsent { png: Some(self.0).filter(|png| !png.is_empty()), ..self.1.unsent() }
    }
}

impl Unsent {
    /// Adds the keys of `more`, and the lines that tell of them. A list that it has already is lengthened.
    pub fn add(&mut self, more: &impl Serialize, lines: &[String]) {
        for (key, value) in to_object(more) {
            match (self.data.entry(key).or_insert(Value::Null), value) {
                (Value::Array(own), Value::Array(added)) => own.extend(added),
                (own, value) => *own = value,
            }
        }
        if let Some(prose) = &mut self.prose {
            prose.extend(lines.iter().flat_map(|line| ["\n", line]));
        }
    }

    pub fn into_reply(self) -> Reply {
        let mut data = tidied(self.data.into());
        data.sort_all_objects();
        Reply { text: self.prose.unwrap_or_else(|| data.to_string()), data, png: self.png }
    }
}
