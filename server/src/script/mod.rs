//! The modelling language: Python, with shapes, wires and a context.
//!
//! Every call is one entry of a table, with its parameters, its description and an example. Binding arguments, error
//! messages, the reference page and the stubs for editors all come from that table. Only `bridge` and `errors` know the
//! interpreter: a call gets and gives plain values.

mod assembly;
mod bridge;
mod call;
mod context;
mod errors;
mod features;
mod given;
mod inspect;
mod memo;
mod motions;
mod operators;
mod outcome;
mod parameters;
mod parts;
mod pen;
mod places;
mod profiles;
mod properties;
mod reference;
mod shapes;
mod sheets;
mod sites;
mod stubs;
mod sweeps;
mod thing;
mod value;
mod wires;

pub use context::{COLORS, Emitted, color};
pub use outcome::{Condition, Outcome};
pub use parameters::Parameter;
pub use reference::{reference, topic};
pub use stubs::stubs;

use crate::failure::{Result, fail};
use crate::scene::{Choices, Language, Scene};
use crate::settings::Settings;
use kernel_adapter::{Gauge, Shape};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

/// What a script can reach outside itself.
trait Host {
    fn body(&mut self, id: &str) -> Result<Shape>;
    fn has_body(&mut self, id: &str) -> bool;
    fn settings(&self) -> &Settings;
}

impl Host for Scene<'_> {
    fn body(&mut self, id: &str) -> Result<Shape> {
        Ok(self.operand(id)?.1)
    }

    fn has_body(&mut self, id: &str) -> bool {
        self.existing().ok().flatten().is_some_and(|manifest| manifest.position(id).is_some())
    }

    fn settings(&self) -> &Settings {
        self.settings
    }
}

impl Host for Settings {
    fn body(&mut self, _: &str) -> Result<Shape> {
        fail!("There is no scene.")
    }

    fn has_body(&mut self, _: &str) -> bool {
        false
    }

    fn settings(&self) -> &Settings {
        self
    }
}

/// One run of a script.
struct Run<'a> {
    host: &'a mut dyn Host,
    /// The values that were set from outside.
    given: Choices,
    progress: context::Progress,
    outcome: Outcome,
    sites: sites::Sites<'a>,
    /// Those of the last few shapes that were measured.
    gauges: Vec<(Shape, Rc<Gauge>)>,
    /// The standard parts that it has made, by their calls.
    parts: HashMap<String, value::Value>,
}

/// Runs a script. It reads the scene and files, and changes nothing. With `again`, steps of the last run are reused.
pub fn run(source: &str, language: Language, given: Choices, again: bool, scene: &mut Scene) -> Result<Outcome> {
    run_in(source, language, given, again, scene)
}

/// Runs a script that has no scene to read.
pub fn run_alone(source: &str, mut settings: Settings) -> Result<Outcome> {
    run_in(source, Language::Python, Choices::default(), false, &mut settings)
}

fn run_in(source: &str, language: Language, given: Choices, again: bool, host: &mut dyn Host) -> Result<Outcome> {
    // As in Python, every kind of line end is a line feed, also inside a string.
    let source = &source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let steps = host.settings().limits.script_steps;
    let (progress, outcome, gauges, parts) = Default::default();
    let bridge = bridge::Bridge(RefCell::new(Run {
        host,
        given,
        progress,
        outcome,
        sites: sites::Sites::new(source),
        gauges,
        parts,
    }));
    memo::start(again);
    let ended = python::run(&bridge, python::Limits { steps }, |vm| {
        if language == Language::Starlark {
            vm.prepare(include_str!("starlark.py"))?;
        }
        vm.execute(source)?;
        let has_context = bridge.0.borrow().progress != context::Progress::Started;
        let set =
            context::RESULTS.into_iter().filter(|_| !has_context).find_map(|name| Some((name, vm.variable(name)?)));
        set.map(|(name, value)| Ok((name, bridge::plain(vm, &value)?))).transpose()
    });
    memo::finish(ended.is_ok());
    let mut run = bridge.0.into_inner();
    match ended {
        Ok(Some((name, value))) => context::emit_variable(&mut run, name, value)?,
        Ok(None) => {}
        Err(report) => {
            let (mut failure, output) = (errors::explain(&report, &run.sites.source), run.outcome.output);
            failure.message.extend((!output.is_empty()).then(|| format!("\n\nOutput:\n{output}")));
            return Err(failure);
        }
    }
    if run.progress != context::Progress::Emitted {
        let advice =
            if run.progress == context::Progress::Started { "Set a variable called part, or end" } else { "End" };
        fail!("The script never called emit, so the scene is unchanged. {advice} it with:\n{}", reference::EPILOGUE);
    }
    Ok(run.outcome)
}
