//! Exceptions on their way, and the report of one that nothing caught.

use crate::{Object, Span, Value, Vm};
use std::any::Any;
use std::rc::Rc;

/// Returns an exception of a built-in class.
macro_rules! raise {
    ($class:ident, $($message:tt)*) => { return Err($crate::Error::new(stringify!($class), format!($($message)*))) };
}

/// The attribute in which a caught exception keeps its trace, in case it is raised again.
const TRACE: &str = "__traceback__";

/// The outcome of anything that a script does.
pub type Result<T> = std::result::Result<T, Error>;

/// An exception that has been raised, or a limit that has been reached.
pub struct Error(Box<(Raised, Trace)>);

enum Raised {
    /// The name of a built-in class, and its argument. The instance is made only if it is wanted.
    Named(&'static str, Value),
    Instance(Value),
    /// No handler catches this.
    Limit(String),
}

#[derive(Clone, Default)]
struct Trace {
    spans: Vec<Span>,
    unknown: Option<(String, Vec<String>)>,
    cause: Option<Rc<dyn Any>>,
    details: Vec<(String, Value)>,
}

impl Object for Trace {
    fn kind(&self) -> &'static str {
        "traceback"
    }
}

/// Why a script stopped.
#[derive(Debug)]
pub struct Report {
    /// The class of the exception. There is none if a limit was reached.
    pub class: Option<String>,
    /// What the exception says.
    pub message: String,
    /// The expression that failed, and then the calls that led there.
    pub spans: Vec<Span>,
    /// A name that was not found, with those that there are.
    pub unknown: Option<(String, Vec<String>)>,
    /// What the host gave to [`Error::caused_by`].
    pub cause: Option<Rc<dyn Any>>,
}

impl Error {
    /// An exception of a built-in class, such as `ValueError`.
    pub fn new(class: &'static str, argument: impl Into<Value>) -> Self {
        Self(Box::new((Raised::Named(class, argument.into()), Trace::default())))
    }

    /// The end of a script that has reached a limit. It cannot be caught.
    pub fn limit(message: String) -> Self {
        Self(Box::new((Raised::Limit(message), Trace::default())))
    }

    /// The same with something for the host to find in the report, and with attributes for a handler to read.
    pub fn caused_by(mut self, cause: impl Any, details: Vec<(String, Value)>) -> Self {
        self.0.1.cause = Some(Rc::new(cause));
        self.0.1.details = details;
        self
    }

    pub(crate) fn among(mut self, name: &str, names: Vec<String>) -> Self {
        self.0.1.unknown = Some((name.into(), names));
        self
    }

    /// Notes where it happened, unless that is known.
    pub(crate) fn at(mut self, spans: impl Iterator<Item = Span>) -> Self {
        if self.0.1.spans.is_empty() {
            self.0.1.spans = spans.collect();
        }
        self
    }

    pub(crate) fn is_limit(&self) -> bool {
        matches!(self.0.0, Raised::Limit(_))
    }

    pub(crate) fn is(&self, class: &str) -> bool {
        match &self.0.0 {
            Raised::Named(own, _) => *own == class,
            Raised::Instance(Value::Instance(instance)) => instance.class.lineage().any(|own| &*own.name == class),
            _ => false,
        }
    }
}

impl Vm<'_> {
    /// What `raise` makes of a class or an instance.
    pub(crate) fn raised(&mut self, value: Value) -> Result<Error> {
        let value = if matches!(value, Value::Class(_)) { self.apply(&value, [])? } else { value };
        let trace = value.attributes().and_then(|attributes| attributes.borrow().named(TRACE));
        let trace = trace.as_ref().and_then(Value::object::<Trace>).cloned().unwrap_or_default();
        match Error(Box::new((Raised::Instance(value), trace))) {
            error if error.is("BaseException") => Ok(error),
            _ => raise!(TypeError, "exceptions must derive from BaseException"),
        }
    }

    /// The instance that a handler gets.
    pub(crate) fn caught(&mut self, error: Error) -> Result<Value> {
        let (raised, mut trace) = *error.0;
        let instance = match raised {
            Raised::Named(class, argument) => {
                let class = self.builtin(class)?;
                self.apart(|vm| vm.call(&class, Vec::from_iter(argument.given().cloned()).into()))?
            }
            Raised::Instance(instance) => instance,
            Raised::Limit(message) => return Err(Error::limit(message)),
        };
        if let Some(attributes) = instance.attributes() {
            let mut attributes = attributes.borrow_mut();
            trace.details.drain(..).for_each(|(name, value)| attributes.name(name.into(), value));
            attributes.name(TRACE.into(), Value::Object(Rc::new(trace)));
        }
        Ok(instance)
    }

    pub(crate) fn report(&mut self, error: Error) -> Report {
        let Trace { spans, unknown, cause, .. } = error.0.1.clone();
        let (class, message) = match error.0.0 {
            Raised::Limit(message) => (None, message),
            Raised::Named(class, Value::Str(message)) if class != "KeyError" => {
                (Some(class.into()), message.to_string())
            }
            _ => {
                let instance = self.caught(error).unwrap_or_default();
                (Some(instance.type_name().into()), self.text(&instance).unwrap_or_default())
            }
        };
        Report { class, message, spans, unknown, cause }
    }
}
