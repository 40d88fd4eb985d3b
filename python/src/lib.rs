//! Runs ordinary Python, with no access to the machine, within a number of steps, and with the same result each time.
//!
//! ```
//! use python::{Host, Limits};
//!
//! struct Console(std::cell::RefCell<String>);
//!
//! impl Host for Console {
//!     fn print(&self, text: &str) {
//!         self.0.borrow_mut().push_str(text);
//!     }
//! }
//!
//! let console = Console(Default::default());
//! python::run(&console, Limits { steps: 1000 }, |vm| vm.execute("print(f'{2 ** 0.5:.3f}')")).unwrap();
//! assert_eq!(*console.0.borrow(), "1.414\n");
//! ```
//!
//! Ruff's parser reads the text, `compile` turns that into operations on a stack, and `machine` carries those out. What
//! must be quick is in `builtins`. The rest of the library is Python, in `library`, and is compiled when it is first used.

#[macro_use]
mod error;

mod builtins;
mod code;
mod compile;
mod host;
mod library;
mod machine;
mod values;

pub use code::Span;
pub use error::{Error, Report, Result};
pub use host::{Host, Object};
pub use library::modules;
pub use machine::{Arguments, Limits, Vm};
pub use values::Value;

/// Does a job on a new machine. Lists and other containers that it made are empty afterwards.
pub fn run<T>(
    host: &dyn Host,
    limits: Limits,
    job: impl FnOnce(&mut Vm) -> Result<T>,
) -> std::result::Result<T, Box<Report>> {
    let mut vm = Vm::new(host, limits);
    let outcome = job(&mut vm).map_err(|error| Box::new(vm.report(error)));
    values::sweep();
    outcome
}
