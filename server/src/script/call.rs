//! The table of calls, and the binding of a script's arguments to one.

use super::given::Given;
use super::thing::Thing;
use super::value::Value;
use super::{
    Run, assembly, context, features, inspect, motions, parts, pen, places, profiles, shapes, sheets, sweeps, wires,
};
use crate::failure::{Result, excerpt, fail, suggest};

pub type Body = fn(&mut Given) -> Result<Value>;

#[derive(Debug)]
pub struct Call {
    /// What it is called on, with spaces between: classes, kinds of value, or nothing.
    pub owners: &'static str,
    /// As the reference shows it: `name(required, optional=default, *rest) -> Result`.
    declaration: &'static str,
    pub about: &'static str,
    /// An expression, which the tests run.
    pub example: &'static str,
    body: Body,
}

/// A part of the reference: its name, its title and its calls.
pub type Topic = (&'static str, &'static str, &'static [&'static [Call]]);

pub const TOPICS: [Topic; 8] = [
    ("solids", "Making solids", &[shapes::CALLS, sweeps::CALLS]),
    ("edits", "Editing a shape", &[features::CALLS]),
    ("sheets", "Sheet metal", &[sheets::CALLS]),
    ("places", "Vectors, planes and placing", &[places::CALLS, motions::CALLS]),
    ("sketches", "Wires, profiles and the pen", &[wires::CALLS, pen::CALLS, profiles::CALLS]),
    ("asking", "Asking the shape", &[inspect::CALLS]),
    ("context", "Bodies and parameters", &[context::CALLS]),
    ("assemblies", "Mates, joints and standard parts", &[assembly::CALLS, parts::CALLS]),
];

pub fn all() -> impl Iterator<Item = &'static Call> {
    TOPICS.iter().flat_map(|topic| topic.2).copied().flatten()
}

/// Names match whatever their case and underscores, so that Swift's spellings work too. Brackets end one.
fn same_name(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|name| {
        name.bytes().take_while(|&byte| byte != b'(').filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase())
    });
    a.eq(b)
}

pub fn of(owner: &str) -> impl Iterator<Item = &'static Call> {
    all().filter(move |call| call.owners.split(' ').any(|own| own == owner))
}

pub fn find(owner: &str, name: &str) -> Option<&'static Call> {
    let initial = name.bytes().next()?;
    let mut named = all().filter(|call| {
        call.declaration.as_bytes()[0].eq_ignore_ascii_case(&initial) && same_name(call.declaration, name)
    });
    named.find(|call| call.owners.split(' ').any(|own| own == owner))
}

/// The arguments of a call: those that have a parameter, and those for a `*` parameter.
pub type Bound = (Vec<(&'static str, Value)>, Vec<Value>);

impl Call {
    pub const fn new(
        owners: &'static str,
        declaration: &'static str,
        about: &'static str,
        example: &'static str,
        body: Body,
    ) -> Self {
        Self { owners, declaration, about, example, body }
    }

    pub fn name(&self) -> &'static str {
        self.declaration.split('(').next().unwrap_or_default()
    }

    pub fn signature(&self) -> &'static str {
        self.declaration.split(" -> ").next().unwrap_or_default()
    }

    /// The type of what it gives.
    pub fn result(&self) -> &'static str {
        self.declaration.split_once(" -> ").map_or("None", |parts| parts.1)
    }

    /// Its parameters, each as it is written. The commas inside a default have no space after them.
    pub fn parameters(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.signature()[self.name().len() + 1..self.signature().len() - 1]
            .split(", ")
            .filter(|parameter| !parameter.is_empty())
    }

    /// Its name after that of an owner: its first, unless one is given.
    pub fn title(&self, owner: Option<&str>) -> String {
        match owner.or(self.owners.split(' ').next()).unwrap_or_default() {
            "" => self.name().into(),
            owner => format!("{owner}.{}", self.name()),
        }
    }

    /// An argument's name may be singular or plural.
    pub fn bind(&self, mut positional: Vec<Value>, named: Vec<(&str, Value)>) -> Result<Bound> {
        let (signature, names) =
            (self.signature(), self.parameters().map(|parameter| parameter.split('=').next().unwrap_or(parameter)));
        let leading = names.clone().take_while(|name| !name.starts_with('*'));
        let rest = positional.split_off(leading.clone().count().min(positional.len()));
        if !rest.is_empty() && !signature.contains('*') {
            fail!("too many arguments. The call is {signature}");
        }
        let mut bound = Vec::from_iter(leading.zip(positional));
        for (given, value) in named {
            let is_plural = |name: &&str| {
                [(*name, given), (given, *name)].iter().any(|(one, many)| many.strip_suffix('s') == Some(one))
            };
            match names.clone().find(|name| same_name(name, given)).or(names.clone().find(is_plural)) {
                None => fail!(
                    "there is no argument \"{}\".{} The call is {signature}",
                    excerpt(given),
                    suggest(given, names.clone())
                ),
                Some(name) if bound.iter().any(|bound| bound.0 == name) => {
                    fail!("{name} is given twice. The call is {signature}")
                }
                Some(name) => bound.push((name, value)),
            }
        }
        match self.parameters().find(|name| !name.contains(['=', '*']) && bound.iter().all(|bound| bound.0 != *name)) {
            Some(name) => fail!("{name} is missing. The call is {signature}"),
            None => Ok((bound, rest)),
        }
    }

    pub(super) fn invoke(&'static self, this: Option<&Thing>, (bound, rest): Bound, run: &mut Run) -> Result<Value> {
        (self.body)(&mut Given { call: self, this, run, bound, rest })
    }
}
