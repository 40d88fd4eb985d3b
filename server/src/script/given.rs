//! Reads the arguments of a call, and remembers the steps that make shapes.

use super::call::Call;
use super::thing::Thing;
use super::value::Value;
use super::{Run, memo};
use crate::failure::{Failure, Result, fail};
use crate::naming::roles::Roles;
use crate::scene::Origin;
use kernel_adapter::{Figure, Join, Pen, Plane, Region, Shape, Vec3, Wire};

/// What an argument can be read as.
pub trait Argument: Sized {
    const WANTED: &'static str;

    /// Nothing, if it is of another kind.
    fn read(value: &Value) -> Option<Result<Self>> {
        Self::of(value.thing()?)
    }

    fn of(_: &Thing) -> Option<Result<Self>> {
        None
    }
}

/// Those that are read from any value.
macro_rules! plain {
    ($($type:ty, $wanted:literal, |$value:ident| $read:expr;)*) => {$(
        impl Argument for $type {
            const WANTED: &'static str = $wanted;
            fn read($value: &Value) -> Option<Result<Self>> {
                $read.map(Ok)
            }
        }
    )*};
}

/// Those that are made of ours.
macro_rules! made {
    ($($type:ty, $wanted:literal, { $($pattern:pat $(if $guard:expr)? => $make:expr,)* };)*) => {$(
        impl Argument for $type {
            const WANTED: &'static str = $wanted;
            fn of(thing: &Thing) -> Option<Result<Self>> {
                let made: kernel_adapter::Result<Self> = match thing {
                    $($pattern $(if $guard)? => $make,)*
                    _ => return None,
                };
                Some(made.map_err(Failure::from))
            }
        }
    )*};
}

plain! {
    Value, "a value", |value| Some(value.clone());
    f64, "a number", |value| value.number();
    usize, "a whole number that is not negative", |value| value.number().filter(|n| *n >= 0.0 && n.fract() == 0.0).map(|n| n as usize);
    bool, "True or False", |value| if let Value::Bool(truth) = value { Some(*truth) } else { None };
    String, "a string", |value| value.text().map(String::from);
    Vec3, "a sequence of 2 or 3 numbers", |value| match (value.thing(), value.numbers().as_deref()) {
        (Some(Thing::Plane(plane)), _) => Some(plane.origin()),
        (_, Some(&[x, y])) => Some(Vec3::new(x, y, 0.0)),
        (_, Some(&[x, y, z])) => Some(Vec3::new(x, y, z)),
        _ => None,
    };
    Join, "\"sharp\" or \"round\"", |value| match value.text()? {
        "sharp" => Some(Join::Sharp),
        "round" => Some(Join::Round),
        _ => None,
    };
    (f64, f64), "a pair of numbers", |value| <[f64; 2]>::try_from(value.numbers()?).ok().map(Into::into);
}

made! {
    Shape, "a shape", { Thing::Shape(shape) => Ok(shape.clone()), };
    Pen, "a pen", { Thing::Pen(pen) => Ok(pen.clone()), };
    Plane, "a plane or a plane face", {
        Thing::Plane(plane) => Ok(*plane),
        Thing::Face(shape, index) => shape.faces()[*index].plane(),
    };
    Wire, "a wire", {
        Thing::Wire(wire) => Ok(wire.clone()),
        Thing::Pen(pen) => pen.clone().end(),
        Thing::Edge(shape, index) => Ok(shape.edges()[*index].to_wire()),
        Thing::Profile(region) if region.wires().count() == 1 => Ok(region.wires().next()?.clone()),
    };
    Region, "a closed wire, a profile or a plane face", {
        Thing::Profile(region) => Ok(region.clone()),
        Thing::Wire(wire) => Region::new(wire),
        Thing::Pen(pen) => pen.clone().end().and_then(|wire| Region::new(&wire)),
        Thing::Face(shape, index) => shape.faces()[*index].outline(),
    };
}

impl Argument for Figure {
    const WANTED: &'static str = "a point, a line or a circle";

    fn read(value: &Value) -> Option<Result<Self>> {
        Vec3::read(value)
            .map(|point| point.map(Self::Point))
            .or_else(|| Some(Wire::read(value)?.and_then(|wire| Ok(wire.figure()?))))
    }
}

pub fn read<T: Argument>(name: impl std::fmt::Display, value: &Value) -> Result<T> {
    T::read(value).unwrap_or_else(|| fail!("{name} must be {}, not {}", T::WANTED, value.excerpt()))
}

/// The items of a sequence that is, or is in, the argument `name`.
pub fn items<T: Argument>(name: &str, value: &Value) -> Result<Vec<T>> {
    let Some(items) = value.items() else { fail!("{name} must be a list, not {}", value.excerpt()) };
    items.iter().enumerate().map(|(at, item)| read(format_args!("{name}[{at}]"), item)).collect()
}

/// What a call gives, from what the kernel has.
pub fn give(made: kernel_adapter::Result<impl Into<Value>>) -> Result<Value> {
    Ok(made?.into())
}

/// A call with its arguments.
pub struct Given<'a, 'r> {
    pub call: &'static Call,
    pub this: Option<&'a Thing>,
    pub(super) run: &'a mut Run<'r>,
    pub(super) bound: Vec<(&'static str, Value)>,
    /// The arguments for a `*` parameter.
    pub rest: Vec<Value>,
}

impl Given<'_, '_> {
    /// An argument, unless it is left out or is `None`.
    pub fn value(&self, name: &str) -> Option<&Value> {
        self.bound.iter().find(|bound| bound.0 == name && !matches!(bound.1, Value::None)).map(|bound| &bound.1)
    }

    pub fn maybe<T: Argument>(&self, name: &str) -> Result<Option<T>> {
        self.value(name).map(|value| read(name, value)).transpose()
    }

    pub fn get<T: Argument>(&self, name: &str) -> Result<T> {
        self.maybe(name)?
            .ok_or_else(|| Failure::new(format!("{name} is missing or None. The call is {}", self.call.signature())))
    }

    /// False, zero or the like, if it is left out.
    pub fn or_default<T: Argument + Default>(&self, name: &str) -> Result<T> {
        Ok(self.maybe(name)?.unwrap_or_default())
    }

    pub fn place(&self, name: &str) -> Result<Vec3> {
        Ok(self.maybe(name)?.unwrap_or(Vec3::new(0.0, 0.0, 0.0)))
    }

    pub fn direction(&self, name: &str) -> Result<Vec3> {
        Ok(self.maybe(name)?.unwrap_or(Vec3::unit_z()))
    }

    /// The items of a sequence; none, if it is left out.
    pub fn list<T: Argument>(&self, name: &str) -> Result<Vec<T>> {
        self.value(name).map_or(Ok(Vec::new()), |value| items(name, value))
    }

    /// The same, where one item may stand for a list of it.
    pub fn some<T: Argument>(&self, name: &str) -> Result<Vec<T>> {
        self.value(name).and_then(T::read).map_or_else(|| self.list(name), |one| Ok(vec![one?]))
    }

    /// What it was called on.
    pub fn this<T: Argument>(&self) -> Result<T> {
        self.this.and_then(T::of).unwrap_or_else(|| fail!("it works only on {}", T::WANTED))
    }

    /// The same if that is a shape, or else the shape that it is of.
    pub fn shape(&self) -> Result<&Shape> {
        match self.this {
            Some(Thing::Shape(shape) | Thing::Face(shape, _) | Thing::Edge(shape, _) | Thing::Hole(shape, _)) => {
                Ok(shape)
            }
            _ => fail!("it works only on a shape"),
        }
    }

    /// The step that this call is: by the name that it is given, or else by its text.
    pub fn origin(&mut self, kind: &str) -> Result<Origin> {
        Ok(match self.maybe::<String>("name")? {
            Some(name) if name.is_empty() => fail!("name must not be empty"),
            Some(name) => self.run.sites.named(&name),
            None => self.run.sites.present(kind, self.call.owners == "Shape", 0),
        })
    }

    /// The shape that a step makes, unless the last run made it from the same arguments.
    pub fn step(&self, origin: Option<&Origin>, make: impl FnOnce() -> Result<Shape>) -> Result<Value> {
        let describe = |step: &mut memo::Step| {
            step.text((self.call.signature(), origin, Vec::from_iter(self.bound.iter().map(|bound| bound.0))));
            self.this.into_iter().for_each(|this| step.thing(this));
            self.bound.iter().map(|bound| &bound.1).chain(&self.rest).for_each(|value| step.value(value));
            // A file may have changed since.
            step.unknown |= self.value("font").is_some();
        };
        memo::remembered(describe, make).map(Value::from)
    }

    /// A solid from nothing.
    pub fn solid(&mut self, roles: Roles, make: impl FnOnce(&Self) -> Result<Shape>) -> Result<Value> {
        self.solid_with_roles(|given| Ok((make(given)?, roles)))
    }

    /// The same, if the roles of its faces are known only once it is made.
    pub fn solid_with_roles(&mut self, make: impl FnOnce(&Self) -> Result<(Shape, Roles)>) -> Result<Value> {
        let origin = self.origin(self.call.name())?;
        self.step(Some(&origin), || make(self).map(|(shape, roles)| origin.solid(&shape, roles)))
    }
}
