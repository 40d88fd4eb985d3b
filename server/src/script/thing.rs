//! The values that scripts get from us.

use super::call::{self, Call};
use super::value::Value;
use super::{context, properties};
use crate::failure::Result;
use kernel_adapter::query::features::FoundHole;
use kernel_adapter::{Bounds, Hit, Pen, Plane, Region, Shape, Vec3, Wire};
use std::fmt;
use std::rc::Rc;

/// The module that has all our names. Every script starts with them, but an editor needs them to be imported.
pub const MODULE: &str = "occtmcp";

/// Each class, with the name that the calls of its instances are listed under.
pub const CLASSES: [(&str, &str); 16] = [
    ("Shape", "shape"),
    ("Wire", "wire"),
    ("Profile", "profile"),
    ("Pen", "pen"),
    ("Face", "face"),
    ("Edge", "edge"),
    ("Vec", "point"),
    ("Axis", "axis"),
    ("Plane", "plane"),
    ("Places", "places"),
    ("Parts", "parts"),
    ("Bounds", "bounds"),
    ("Hit", "hit"),
    ("Hole", "hole"),
    ("Bend", "bend"),
    ("ScriptContext", "ctx"),
];

#[derive(Clone, Debug)]
pub enum Thing {
    /// A name that holds calls or constants: the module, a class, or `Colors`.
    Family(&'static str),
    /// A call, and what it was looked up on.
    Method(&'static Call, Option<Box<Thing>>),
    Shape(Shape),
    Wire(Wire),
    Profile(Region),
    Pen(Pen),
    Face(Shape, usize),
    Edge(Shape, usize),
    Point(Vec3),
    /// A point of it, and its direction. It is also that vector.
    Axis(Vec3, Vec3),
    Plane(Plane),
    Bounds(Bounds),
    Hit(Shape, Hit),
    Hole(Shape, Rc<FoundHole>),
    Bend(Rc<kernel_adapter::Bend>),
    Context,
}

impl Thing {
    /// The name that its calls are listed under.
    pub fn owner(&self) -> &'static str {
        match self {
            Self::Family(name) => name,
            Self::Method(..) => "function",
            Self::Shape(_) => "shape",
            Self::Wire(_) => "wire",
            Self::Profile(_) => "profile",
            Self::Pen(_) => "pen",
            Self::Face(..) => "face",
            Self::Edge(..) => "edge",
            Self::Point(_) => "point",
            Self::Axis(..) => "axis",
            Self::Plane(_) => "plane",
            Self::Bounds(_) => "bounds",
            Self::Hit(..) => "hit",
            Self::Hole(..) => "hole",
            Self::Bend(_) => "bend",
            Self::Context => "ctx",
        }
    }

    pub fn vector(&self) -> Option<Vec3> {
        if let Self::Point(vector) | Self::Axis(_, vector) = self { Some(*vector) } else { None }
    }

    pub fn member(&self, name: &str) -> Result<Option<Value>> {
        let method = |owner: &str, this: Option<&Self>| {
            call::find(owner, name).map(|call| Self::Method(call, this.cloned().map(Box::new)).into())
        };
        Ok(match self {
            Self::Family(MODULE) => match CLASSES.iter().find(|class| class.0 == name) {
                Some(class) => Some(Self::Family(class.0).into()),
                None => method("", None).filter(|_| call::of("").any(|call| call.name() == name)),
            },
            Self::Family("ScriptContext") => (name == "Colors").then(|| Self::Family("Colors").into()),
            Self::Family("Colors") => context::color(name).map(|color| Value::Tuple(color.map(Value::Float).into())),
            _ => match properties::find(self.owner(), name) {
                Some(property) => {
                    Some((property.get)(self).map_err(|failure| failure.during(format!("{}.{name}", self.owner())))?)
                }
                None => method(self.owner(), Some(self)),
            },
        })
    }

    pub fn members(&self) -> Vec<String> {
        let constants = match self.owner() {
            MODULE => CLASSES.iter().map(|class| class.0).chain(call::of("").map(Call::name)).collect(),
            "ScriptContext" => vec!["Colors"],
            "Colors" => context::COLORS.iter().map(|color| color.0).collect(),
            owner => properties::of(owner).map(|property| property.name).collect(),
        };
        call::of(self.owner()).map(Call::name).chain(constants).map(String::from).collect()
    }
}

/// A coordinate as it prints.
pub fn rounded(coordinate: f64) -> f64 {
    (coordinate * 1e9).round() / 1e9 + 0.0
}

impl fmt::Display for Thing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let point =
            |point: Vec3| format!("({})", [point.x, point.y, point.z].map(|c| rounded(c).to_string()).join(", "));
        match self {
            Self::Point(at) | Self::Axis(_, at) => f.write_str(&point(*at)),
            Self::Bounds(bounds) => write!(f, "bounds(min={}, max={})", point(bounds.min), point(bounds.max)),
            Self::Plane(plane) => {
                write!(f, "Plane({}, {}, {})", point(plane.origin()), point(plane.normal()), point(plane.axes()[0]))
            }
            Self::Shape(shape) => write!(
                f,
                "<shape: {} solids, {} faces>",
                shape.solid_count(),
                shape.count(kernel_adapter::Entity::Face)
            ),
            Self::Face(_, index) | Self::Edge(_, index) => write!(f, "{}[{index}]", self.owner()),
            Self::Hit(_, hit) => write!(f, "<hit at {}>", point(hit.spot.point)),
            Self::Bend(bend) => write!(f, "<bend of {} with radius {}>", rounded(bend.angle), rounded(bend.radius)),
            Self::Hole(_, hole) => {
                write!(f, "<hole of diameter {} at {}>", rounded(hole.diameter), point(hole.position))
            }
            Self::Method(call, _) => write!(f, "<{}: call it with parentheses>", call.name()),
            other => write!(f, "<{}>", other.owner()),
        }
    }
}
