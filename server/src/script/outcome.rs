//! What a script has to say, beside the bodies that it makes.

use super::{Emitted, Parameter};
use crate::failure::{Result, excerpt, fail, suggest};
use crate::scene::Choices;
use schemars::JsonSchema;
use serde::Serialize;

/// What `require` was told.
#[derive(Serialize, JsonSchema)]
pub struct Condition {
    pub met: bool,
    pub message: String,
}

/// What a script that ended well has to say.
#[derive(Default)]
pub struct Outcome {
    pub emitted: Emitted,
    pub output: String,
    pub parameters: Vec<Parameter>,
    pub requirements: Vec<Condition>,
    pub warnings: Vec<String>,
    /// What mates leave free.
    pub freedom: Vec<String>,
    /// Whether it used bodies that were in the scene before it.
    pub reads_bodies: bool,
}

impl Outcome {
    /// Refuses a value for a parameter that it does not have.
    pub fn require_parameters(&self, given: &Choices) -> Result<()> {
        let declared = || self.parameters.iter().map(|parameter| parameter.name.as_str());
        match given.keys().find(|name| declared().all(|known| known != *name)) {
            Some(unknown) => {
                fail!("The script has no param(\"{}\").{}", excerpt(unknown), suggest(unknown, declared()))
            }
            None => Ok(()),
        }
    }

    /// Adds what a later script had to say.
    pub fn absorb(&mut self, later: Self) {
        self.output.push_str(&later.output);
        self.parameters.extend(later.parameters);
        self.requirements.extend(later.requirements);
        self.warnings.extend(later.warnings);
        self.freedom.extend(later.freedom);
    }

    pub fn verdicts(&self) -> impl Iterator<Item = String> {
        self.requirements.iter().map(|Condition { met, message }| {
            format!("Requirement {}: {message}", if *met { "met" } else { "NOT MET" })
        })
    }
}
