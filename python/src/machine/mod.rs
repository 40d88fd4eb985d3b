//! The machine that carries out compiled code, and its limits.

mod call;
mod frame;
mod step;

pub use call::{Arguments, Function};
pub use frame::Frame;

use crate::code::Span;
use crate::compile::compile;
use crate::values::{Class, Name, Shared, Table};
use crate::{Error, Host, Result, Value, builtins};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// How deep a script's calls may nest.
const MOST_CALLS: usize = 1000;
/// How deep the machine may call itself: for a generator, a constructor, a key or a list in a list. That takes the thread's
/// own stack. A browser's is small, and a module cannot enlarge it.
const MOST_NESTING: usize = if cfg!(target_family = "wasm") { 100 } else { 200 };
/// No list has more items than this, and no string more bytes.
const MOST_ITEMS: usize = 50_000_000;
/// Copying this many items counts as one step.
const ITEMS_IN_A_STEP: usize = 32;

/// What a script may use.
#[derive(Clone, Copy)]
pub struct Limits {
    /// Calls and turns of loops, in all.
    pub steps: u64,
}

/// One run of a script.
pub struct Vm<'h> {
    pub(crate) host: &'h dyn Host,
    limits: Limits,
    steps: u64,
    calls: usize,
    nesting: usize,
    /// The script's calls that are under way.
    sites: Vec<Span>,
    globals: Shared<Table>,
    /// The host's names and the built-in ones that have been used.
    known: Table,
    pub(crate) modules: Table,
    pub(crate) classes: FxHashMap<Name, Rc<Class>>,
    /// For each address, its number and the value that keeps it.
    pub(crate) identities: FxHashMap<usize, (u64, Value)>,
    /// The containers whose text is being written.
    pub(crate) showing: Vec<Option<usize>>,
}

impl<'h> Vm<'h> {
    pub(crate) fn new(host: &'h dyn Host, limits: Limits) -> Self {
        let (sites, globals, known, modules, classes, identities, showing) = Default::default();
        let vm = Self {
            host,
            limits,
            steps: 0,
            calls: 0,
            nesting: 0,
            sites,
            globals,
            known,
            modules,
            classes,
            identities,
            showing,
        };
        vm.globals.borrow_mut().name("__name__".into(), "__main__".into());
        vm
    }

    /// Runs a script.
    pub fn execute(&mut self, source: &str) -> Result<()> {
        self.run_module(source, false, self.globals.clone())
    }

    /// Runs code of the host's that sets names for the script. No error points into it.
    pub fn prepare(&mut self, source: &str) -> Result<()> {
        self.run_module(source, true, self.globals.clone())
    }

    /// A name that the script has set.
    pub fn variable(&self, name: &str) -> Option<Value> {
        self.globals.borrow().named(name)
    }

    /// The script's calls that are under way, the innermost last.
    pub fn sites(&self) -> &[Span] {
        &self.sites
    }

    pub(crate) fn run_module(&mut self, source: &str, is_library: bool, globals: Shared<Table>) -> Result<()> {
        let function = Function::new(compile(source, is_library)?, Vec::new(), None, globals);
        self.run(Frame::new(Rc::new(function), Vec::new())).map(drop)
    }

    pub(crate) fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps as u64;
        match self.steps <= self.limits.steps {
            true => Ok(()),
            false => Err(Error::limit(format!("the script has taken more than {} steps", self.limits.steps))),
        }
    }

    /// Refuses a list or a string that is too long.
    pub(crate) fn allow(items: usize) -> Result<()> {
        match items <= MOST_ITEMS {
            true => Ok(()),
            false => Err(Error::limit(format!("a list or a string may have at most {MOST_ITEMS} items"))),
        }
    }

    /// The same, and counts the work of making it.
    pub(crate) fn allot(&mut self, items: usize) -> Result<()> {
        Self::allow(items).and_then(|()| self.spend(items / ITEMS_IN_A_STEP))
    }

    /// Does a job that may come back here.
    pub(crate) fn nested<T>(&mut self, job: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MOST_NESTING {
            raise!(
                RecursionError,
                "maximum recursion depth exceeded: generators, objects or containers nest more than {MOST_NESTING} deep"
            );
        }
        self.nesting += 1;
        let result = job(self);
        self.nesting -= 1;
        result
    }

    /// Does a job of the machine's own that nests little, however deep the script has gone.
    pub(crate) fn apart<T>(&mut self, job: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let depths = (std::mem::take(&mut self.nesting), std::mem::take(&mut self.calls));
        let result = job(self);
        (self.nesting, self.calls) = depths;
        result
    }

    fn find_builtin(&mut self, name: &str) -> Result<Option<Value>> {
        match builtins::global(self, name) {
            Some(value) => Ok(Some(value)),
            None => Ok(self.import("builtins")?.attributes().and_then(|names| names.borrow().named(name))),
        }
    }

    /// One of Python's own names.
    pub(crate) fn builtin(&mut self, name: &str) -> Result<Value> {
        self.find_builtin(name)?.ok_or_else(|| Error::new("NameError", name))
    }

    /// The value of a name that a module has not set.
    fn outside(&mut self, name: &Name) -> Result<Option<Value>> {
        if let Some(value) = self.known.named(name) {
            return Ok(Some(value));
        }
        let found = self.host.global(self, name)?.map_or_else(|| self.find_builtin(name), |value| Ok(Some(value)))?;
        Ok(found.inspect(|value| self.known.name(name.clone(), value.clone())))
    }
}
