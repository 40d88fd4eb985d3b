//! A tool: one function from typed arguments to a typed result. All else about it comes from those types.

use super::arguments;
use super::arguments::parse;
use super::reply::{Answer, Unsent};
use super::schema::{input_schema, output_schema, shorten};
use crate::failure::Result;
use crate::scene::{Access, Scene};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_with::skip_serializing_none;

/// What a tool does to the world.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Reads,
    /// Writes a file that the caller names, over any of its format.
    Exports,
    /// Adds to the scene or its selections.
    Adds(Access),
    /// May change or remove what is in the scene.
    Alters(Access),
}

/// A call whose arguments have been checked.
pub type Job = Box<dyn FnOnce(&mut Scene) -> Result<Unsent>>;

pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    effect: Effect,
    /// Whether it is one of the tools of everyday modelling.
    pub is_core: bool,
    /// Whether it is done again when the script runs with new parameters.
    pub is_repeated: bool,
    /// Other spellings of arguments, each with where it belongs, as `name` or `parent.name`.
    aliases: &'static [(&'static str, &'static str)],
    has_picture: bool,
    pub input_schema: fn() -> Value,
    pub output_schema: fn() -> Value,
    bind: Box<dyn Fn(Value) -> Result<Job> + Send + Sync>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Hints {
    read_only_hint: bool,
    destructive_hint: bool,
    open_world_hint: bool,
}

/// An entry of MCP's `tools/list`.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Description {
    name: &'static str,
    description: &'static str,
    input_schema: Value,
    output_schema: Option<Value>,
    annotations: Option<Hints>,
}

impl Description {
    /// With only what a model needs to make a call.
    pub fn bare(self) -> Self {
        Self { output_schema: None, annotations: None, ..self }
    }
}

impl Tool {
    pub fn new<A, R>(
        name: &'static str,
        effect: Effect,
        run: fn(&mut Scene, A) -> Result<R>,
        description: &'static str,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema + 'static,
        R: Answer + 'static,
    {
        let bind = move |arguments: Value| {
            let arguments: A = parse(arguments, "")?;
            Ok(Box::new(move |scene: &mut Scene| run(scene, arguments).map(R::unsent)) as Job)
        };
        Self {
            name,
            description,
            effect,
            is_core: false,
            is_repeated: false,
            aliases: &[],
            has_picture: R::HAS_PICTURE,
            input_schema: input_schema::<A>,
            output_schema: output_schema::<R::Result>,
            bind: Box::new(bind),
        }
    }

    pub fn core(self) -> Self {
        Self { is_core: true, ..self }
    }

    pub fn repeated(self) -> Self {
        Self { is_repeated: true, ..self }
    }

    pub fn aliases(self, aliases: &'static [(&'static str, &'static str)]) -> Self {
        Self { aliases, ..self }
    }

    pub fn access(&self) -> Access {
        match self.effect {
            Effect::Reads | Effect::Exports => Access::Read,
            Effect::Adds(access) | Effect::Alters(access) => access,
        }
    }

    /// A call's arguments, each under its proper name.
    pub fn respell(&self, arguments: Value) -> Result<Value> {
        arguments::respell(arguments, self.aliases).map_err(|failure| failure.during(self.name))
    }

    /// Checks arguments that have their proper names.
    pub fn bind(&self, arguments: Value) -> Result<Job> {
        (self.bind)(arguments).map_err(|failure| failure.during(self.name))
    }

    /// With `brief`, the bounds of numbers and lists are left out.
    ///
    /// Only the core tools declare their results: those of all would double the list, which a model reads in every chat.
    /// An answer with a picture has no structured part, and so no schema for one.
    pub fn describe(&self, brief: bool) -> Description {
        let mut input_schema = (self.input_schema)();
        if brief {
            shorten(&mut input_schema);
        }
        let annotations = Some(Hints {
            read_only_hint: self.effect == Effect::Reads,
            destructive_hint: matches!(self.effect, Effect::Alters(_) | Effect::Exports),
            open_world_hint: false,
        });
        let output_schema = (self.is_core && !self.has_picture).then(self.output_schema);
        Description { name: self.name, description: self.description, input_schema, output_schema, annotations }
    }
}
