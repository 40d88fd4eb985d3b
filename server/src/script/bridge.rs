//! Joins the table of calls to the interpreter.

use super::thing::{CLASSES, MODULE, Thing, rounded};
use super::value::Value;
use super::{Run, call, operators};
use crate::failure::Failure;
use kernel_adapter::Vec3;
use kernel_adapter::numeric::MetricSpace;
use python::{Arguments, Error, Object, Result, Value as Py, Vm};
use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

/// What a script prints is cut after this many bytes.
const MOST_OUTPUT: usize = 16_000;
/// An argument holds no more values than this, in lists that nest no deeper than that.
const MOST_VALUES: usize = 10_000_000;
const DEEPEST: usize = 32;
/// Coordinates that print alike are equal.
const ALIKE: f64 = 5e-10;

pub struct Bridge<'a>(pub RefCell<Run<'a>>);

fn plain_within(vm: &mut Vm, value: &Py, depth: usize, room: &mut usize) -> Result<Value> {
    *room = room.saturating_sub(1);
    if depth > DEEPEST || *room == 0 {
        let message =
            format!("an argument may hold at most {MOST_VALUES} values, in lists that nest at most {DEEPEST} deep");
        return Err(Error::new("ValueError", message));
    }
    let mut all = |vm: &mut Vm, items: Vec<Py>| {
        items.iter().map(|item| plain_within(vm, item, depth + 1, room)).collect::<Result<Vec<_>>>()
    };
    Ok(match value.plain() {
        Py::None => Value::None,
        Py::Bool(truth) => Value::Bool(*truth),
        Py::Int(number) => Value::Int(*number),
        Py::Str(text) => Value::Text(text.to_string()),
        Py::Object(object) if let Ok(thing) = (object.clone() as Rc<dyn Any>).downcast() => Value::Thing(thing),
        Py::Tuple(_) => Value::Tuple(all(vm, value.sequence().unwrap_or_default())?),
        _ if let Some(number) = value.number() => Value::Float(number),
        _ if let Some(entries) = value.entries() => {
            let (keys, values) = entries.into_iter().unzip();
            Value::Dict(all(vm, keys)?.into_iter().zip(all(vm, values)?).collect())
        }
        _ => match vm.try_iterate(value)? {
            Some(iterator) => vm.collect(&iterator).and_then(|items| all(vm, items)).map(Value::List)?,
            None => Value::Other(vm.repr(value)?, vm.truth(value)?),
        },
    })
}

/// A script's value as a call takes it. This may run the script's own code, which may make calls.
pub fn plain(vm: &mut Vm, value: &Py) -> Result<Value> {
    plain_within(vm, value, 0, &mut { MOST_VALUES })
}

fn scripted(value: Value) -> Py {
    match value {
        Value::Bool(truth) => truth.into(),
        Value::Int(number) => number.into(),
        Value::Float(number) => number.into(),
        Value::Text(text) => text.into(),
        Value::List(items) => Vec::from_iter(items.into_iter().map(scripted)).into(),
        Value::Tuple(items) => Py::tuple(items.into_iter().map(scripted)),
        Value::Thing(thing) => Py::Object(thing),
        Value::None | Value::Dict(_) | Value::Other(..) => Py::None,
    }
}

/// A failure as an exception of a class.
fn raised(class: &'static str) -> impl Fn(Failure) -> Error {
    move |failure| {
        let field = |name: &str| failure.fields.get(name).unwrap_or(&serde_json::Value::Null);
        let place = serde_json::from_value::<[f64; 3]>(field("place").clone()).ok().map(Vec3::from);
        let edges = field("edges").as_array().into_iter().flatten().map(|edge| edge.as_i64().into());
        let details = [
            ("cause", field("cause").as_str().into()),
            ("largest", field("largest").as_f64().into()),
            ("place", scripted(place.into())),
            ("edges", edges.collect::<Vec<Py>>().into()),
        ];
        Error::new(class, failure.message.as_str())
            .caused_by(failure, details.map(|(name, value)| (name.into(), value)).into())
    }
}

impl Object for Thing {
    fn kind(&self) -> &'static str {
        CLASSES.iter().find(|class| class.1 == self.owner()).map_or(self.owner(), |class| class.0)
    }

    fn repr(&self) -> String {
        self.to_string()
    }

    fn attribute(&self, name: &str) -> Result<Option<Py>> {
        Ok(self.member(name).map_err(raised("Refusal"))?.map(scripted))
    }

    fn names(&self) -> Vec<String> {
        self.members()
    }

    fn items(&self) -> Option<Vec<Py>> {
        self.vector().map(|vector| [vector.x, vector.y, vector.z].map(Py::Float).into())
    }

    fn equals(&self, other: &Py) -> bool {
        let is_alike = |a: Vec3, b: Vec3| (0..3).all(|axis| (a[axis] - b[axis]).abs() <= ALIKE);
        match (self, other.object::<Self>()) {
            (Self::Face(a, i), Some(Self::Face(b, j))) => a.faces()[*i].id() == b.faces()[*j].id(),
            (Self::Edge(a, i), Some(Self::Edge(b, j))) => a.edges()[*i].id() == b.edges()[*j].id(),
            (Self::Family(a), Some(Self::Family(b))) => a == b,
            (Self::Plane(a), Some(Self::Plane(b))) => {
                is_alike(a.origin(), b.origin()) && a.axes().iter().zip(b.axes()).all(|(a, b)| a.distance(b) <= ALIKE)
            }
            (_, thing) => {
                let numbers = || other.sequence()?.iter().map(Py::number).collect::<Option<Vec<_>>>();
                let theirs =
                    thing.and_then(Self::vector).or_else(|| <[f64; 3]>::try_from(numbers()?).ok().map(Vec3::from));
                self.vector().zip(theirs).is_some_and(|(own, theirs)| is_alike(own, theirs))
            }
        }
    }

    fn key(&self) -> Py {
        let place = match self {
            Self::Shape(shape) => Some(shape.bounding_box().center()),
            Self::Face(shape, index) => Some(shape.faces()[*index].center()),
            Self::Edge(shape, index) => Some(shape.edges()[*index].center()),
            Self::Plane(plane) => Some(plane.origin()),
            other => other.vector(),
        };
        place.map(|place| Py::tuple([place.x, place.y, place.z].map(|coordinate| rounded(coordinate).into()))).into()
    }

    fn has_instance(&self, value: &Py) -> Option<bool> {
        let (class, owner) = CLASSES.iter().find(|class| class.0 == self.owner())?;
        Some(
            value
                .object::<Self>()
                .is_some_and(|thing| thing.owner() == *owner || (*class == "Vec" && thing.vector().is_some())),
        )
    }
}

impl python::Host for Bridge<'_> {
    fn print(&self, text: &str) {
        let output = &mut self.0.borrow_mut().outcome.output;
        if output.len() <= MOST_OUTPUT {
            output.push_str(text);
            if output.len() > MOST_OUTPUT {
                output.truncate(output.floor_char_boundary(MOST_OUTPUT));
                output.push_str(&format!("\n(The output is cut after {MOST_OUTPUT} bytes.)\n"));
            }
        }
    }

    fn module(&self, name: &str) -> Option<Py> {
        (name == MODULE).then(|| scripted(Thing::Family(MODULE).into()))
    }

    fn global(&self, vm: &mut Vm, name: &str) -> Result<Option<Py>> {
        if name == "math" { vm.import(name).map(Some) } else { Thing::Family(MODULE).attribute(name) }
    }

    fn call(&self, vm: &mut Vm, callee: &dyn Object, arguments: Arguments) -> Result<Py> {
        let (call, this) = match (callee as &dyn Any).downcast_ref() {
            Some(Thing::Method(call, this)) => (*call, this.as_deref()),
            Some(Thing::Family(class)) if let Some(call) = call::find("", class) => (call, None),
            _ => {
                let members = Some(callee.names().join(", ")).filter(|names| !names.is_empty());
                let members = members.map(|names| format!(" It has: {names}.")).unwrap_or_default();
                return Err(Error::new("TypeError", format!("{} cannot be called.{members}", callee.repr())));
            }
        };
        let positional = arguments.positional.iter().map(|value| plain(vm, value)).collect::<Result<_>>()?;
        let named =
            arguments.named.iter().map(|(name, value)| Ok((&**name, plain(vm, value)?))).collect::<Result<_>>()?;
        let titled = |failure: Failure| failure.during(call.title(this.map(Thing::owner)));
        let bound = call.bind(positional, named).map_err(titled).map_err(raised("TypeError"))?;
        let mut run = self.0.borrow_mut();
        run.sites.enter(vm.sites());
        call.invoke(this, bound, &mut run).map(scripted).map_err(titled).map_err(raised("Refusal"))
    }

    fn operate(&self, vm: &mut Vm, symbol: &str, [a, b]: [&Py; 2]) -> Result<Option<Py>> {
        let operands = [plain(vm, a)?, plain(vm, b)?];
        if symbol == "/" && operands[1].number() == Some(0.0) {
            return Err(Error::new("ZeroDivisionError", "division by zero"));
        }
        match operators::operate(symbol, &operands) {
            Some(result) => result.map(|value| Some(scripted(value))).map_err(raised("Refusal")),
            None => Err(raised("TypeError")(operators::misuse(symbol, &operands))),
        }
    }
}
