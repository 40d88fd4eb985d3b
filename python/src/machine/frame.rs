//! A call that is under way, its variables, and the loop that runs it.

use super::{Function, MOST_CALLS, Vm};
use crate::code::{Op, Variable};
use crate::values::{Name, Shared, Table};
use crate::{Error, Result, Value, builtins};
use std::rc::Rc;

#[derive(Default)]
pub struct Scope {
    pub slots: Vec<Value>,
    outer: Option<Shared<Scope>>,
    /// Whether a function has it, so that it may be part of a ring.
    is_captured: bool,
}

pub struct Frame {
    pub function: Rc<Function>,
    pub scope: Shared<Scope>,
    /// Those of the class that it defines.
    pub members: Option<Shared<Table>>,
    pub stack: Vec<Value>,
    /// The place of the next operation, and those of the handlers that are in force.
    pub next: usize,
    pub handlers: Vec<usize>,
    /// How many of the machine's sites are outside it.
    pub sites: usize,
}

/// Why a frame stops.
pub enum Pause {
    Call(Frame),
    Return(Value),
    Yield(Value),
}

impl Frame {
    pub fn new(function: Rc<Function>, mut slots: Vec<Value>) -> Self {
        slots.resize(function.code.slots, Value::Missing);
        let scope = Shared::new(Scope { slots, outer: function.scope.clone(), is_captured: false });
        Self { function, scope, members: None, stack: Vec::new(), next: 0, handlers: Vec::new(), sites: 0 }
    }

    pub fn pop(&mut self) -> Value {
        self.stack.pop().unwrap_or_default()
    }

    /// The top values, the lowest first.
    pub fn pop_all<const N: usize>(&mut self) -> [Value; N] {
        let mut values = [(); N].map(|()| self.pop());
        values.reverse();
        values
    }

    pub fn take(&mut self, count: usize) -> Vec<Value> {
        self.stack.split_off(self.stack.len() - count)
    }

    /// Its scope, for a function that it defines.
    pub fn captured(&self) -> Shared<Scope> {
        if !std::mem::replace(&mut self.scope.borrow_mut().is_captured, true) {
            self.scope.track();
        }
        self.scope.clone()
    }

    fn with_slot<T>(&self, up: usize, at: usize, job: impl FnOnce(&mut Value) -> T) -> T {
        let outer = |scope: Shared<Scope>, _| scope.borrow().outer.clone().unwrap_or_default();
        match up {
            0 => job(&mut self.scope.borrow_mut().slots[at]),
            _ => job(&mut (0..up).fold(self.scope.clone(), outer).borrow_mut().slots[at]),
        }
    }

    fn table(&self, variable: Variable) -> &Shared<Table> {
        self.members.as_ref().filter(|_| matches!(variable, Variable::Member)).unwrap_or(&self.function.globals)
    }

    pub fn load(&self, variable: Variable, name: &str) -> Option<Value> {
        match variable {
            Variable::Slot { up, at } => self.with_slot(up, at, |slot| slot.given().cloned()),
            _ => self.table(variable).borrow().named(name),
        }
    }

    pub fn store(&self, variable: Variable, name: &Name, value: Value) {
        match (variable, value) {
            (Variable::Slot { up, at }, value) => drop(self.with_slot(up, at, |slot| std::mem::replace(slot, value))),
            (_, Value::Missing) => drop(self.table(variable).borrow_mut().unname(name)),
            (_, value) => self.table(variable).borrow_mut().name(name.clone(), value),
        }
    }

    /// The error for a variable that has no value.
    pub fn unset(&self, variable: Variable, name: &str) -> Error {
        if let Variable::Slot { .. } = variable {
            let message = format!("cannot access local variable '{name}' where it is not associated with a value");
            return Error::new("UnboundLocalError", message);
        }
        let local = |op: &Op| if let Op::Store(_, name) = op { Some(name.to_string()) } else { None };
        let code = &self.function.code;
        let locals = code.ops.iter().filter_map(local).chain(code.signature.names.iter().map(Name::to_string));
        let names = locals.chain(self.function.globals.borrow().names()).chain(builtins::names().map(String::from));
        Error::new("NameError", format!("name '{name}' is not defined"))
            .among(name, names.filter(|own| own != name).collect())
    }
}

impl Vm<'_> {
    /// Runs a frame until it returns or yields, and gives it back if it yields. The calls that it makes of the script's own
    /// functions run in this loop, and take none of the thread's stack.
    pub(super) fn run(&mut self, frame: Frame) -> Result<(Value, Option<Frame>)> {
        let (calls, sites) = (self.calls, self.sites.len());
        let outcome = self.nested(|vm| vm.drive(Frame { sites, ..frame }));
        self.calls = calls;
        self.sites.truncate(sites);
        outcome
    }

    fn drive(&mut self, mut frame: Frame) -> Result<(Value, Option<Frame>)> {
        let (mut callers, calls) = (Vec::new(), self.calls);
        loop {
            self.calls = calls + callers.len();
            match self.advance(&mut frame) {
                Ok(Pause::Call(_)) if self.calls >= MOST_CALLS => {
                    let message = format!("maximum recursion depth exceeded: calls nest more than {MOST_CALLS} deep");
                    self.unwind(Error::new("RecursionError", message), &mut frame, &mut callers)?;
                }
                Ok(Pause::Call(inner)) => {
                    callers.push(std::mem::replace(&mut frame, Frame { sites: self.sites.len(), ..inner }))
                }
                Ok(Pause::Yield(value)) => return Ok((value, Some(frame))),
                Ok(Pause::Return(value)) => {
                    let Some(caller) = callers.pop() else { return Ok((value, None)) };
                    frame = caller;
                    frame.stack.push(value);
                    self.sites.truncate(frame.sites);
                }
                Err(error) => self.unwind(error, &mut frame, &mut callers)?,
            }
        }
    }

    /// Goes to the nearest handler of an exception, if these frames have one.
    fn unwind(&mut self, mut error: Error, frame: &mut Frame, callers: &mut Vec<Frame>) -> Result<()> {
        loop {
            self.sites.truncate(frame.sites);
            if let Some(&span) = frame.function.code.spans.get(frame.next - 1) {
                error = error.at(std::iter::once(span).chain(self.sites.iter().rev().copied()));
            }
            if let Some(handler) = frame.handlers.pop().filter(|_| !error.is_limit()) {
                (frame.next, frame.stack) = (handler, vec![self.caught(error)?]);
                return Ok(());
            }
            let Some(caller) = callers.pop() else { return Err(error) };
            *frame = caller;
        }
    }

    /// A generator's next item.
    pub(crate) fn resume(&mut self, generator: &Shared<Option<Frame>>, sent: Value) -> Result<Option<Value>> {
        let Some(mut frame) = generator.take() else { return Ok(None) };
        frame.stack.extend((frame.next > 0).then_some(sent));
        let (value, frame) = match self.run(frame) {
            Err(error) if error.is("StopIteration") => raise!(RuntimeError, "generator raised StopIteration"),
            outcome => outcome?,
        };
        let item = frame.is_some().then_some(value);
        *generator.borrow_mut() = frame;
        Ok(item)
    }
}
