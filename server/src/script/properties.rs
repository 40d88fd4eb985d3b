//! What is read from a value with no parentheses.

use super::given::Argument;
use super::thing::Thing;
use super::value::Value;
use crate::failure::{Result, fail};
use crate::figures::{DIGITS, rounded};
use crate::naming::names::Names;
use crate::naming::terms::{convexity, curve_type, surface_type};
use kernel_adapter::geometry::Curve;
use kernel_adapter::numeric::InnerSpace;
use kernel_adapter::{Entity, Plane, Region, Wire};

pub struct Property {
    /// With spaces between them.
    owners: &'static str,
    pub name: &'static str,
    /// Its type, as Python writes it.
    pub kind: &'static str,
    pub about: &'static str,
    pub get: fn(&Thing) -> Result<Value>,
}

pub fn of(owner: &str) -> impl Iterator<Item = &'static Property> {
    PROPERTIES.iter().filter(move |property| property.belongs_to(owner))
}

pub fn find(owner: &str, name: &str) -> Option<&'static Property> {
    PROPERTIES.iter().find(|property| property.name == name && property.belongs_to(owner))
}

impl Property {
    fn belongs_to(&self, owner: &str) -> bool {
        self.owners.split(' ').any(|own| own == owner)
    }
}

fn seen_as<T: Argument>(thing: &Thing) -> Result<T> {
    T::of(thing).unwrap_or_else(|| fail!("it is not {}", T::WANTED))
}

/// A type as scripts spell it: in lower case, without the word that the wire format ends it with.
fn short(name: &str) -> String {
    name.trim_end_matches("Surface").trim_end_matches("Curve").to_lowercase()
}

/// For each pattern of a thing and its owners: the names, types, notes and values of its properties.
macro_rules! properties {
    ($($owners:literal $pattern:pat => { $($name:ident: $kind:literal $($about:literal)? = $value:expr;)* })*) => {
        &[$($(Property {
            owners: $owners,
            name: stringify!($name),
            kind: $kind,
            about: concat!($($about)?),
            #[allow(unused_variables, unreachable_patterns, clippy::needless_question_mark)]
            get: |this| match this {
                $pattern => Ok($value.into()),
                _ => Ok(Value::None),
            },
        },)*)*]
    };
}

const PROPERTIES: &[Property] = properties! {
    "shape" Thing::Shape(shape) => {
        volume: "float" = rounded(shape.volume(), DIGITS);
        area: "float" = rounded(shape.area(), DIGITS);
        center: "Vec" "the centroid" = shape.inertia().map(|inertia| inertia.center);
        bounds: "Bounds" = shape.bounds();
    }
    "face" this @ Thing::Face(shape, at) => {
        area: "float" = shape.faces()[*at].area();
        center: "Vec" = shape.faces()[*at].center();
        bounds: "Bounds" = shape.faces()[*at].bounds();
        surface_type: "str" "plane, cylinder, cone, sphere, torus, bspline, ..." = short(surface_type(&shape.faces()[*at]));
        normal: "Vec | Any" "outward; None unless plane" = shape.faces()[*at].normal();
        plane: "Plane" "at its centre, with the outward normal" = seen_as::<Plane>(this)?;
        radius: "float | Any" "of a cylinder, a sphere or a torus's tube; else None" = shape.faces()[*at].radius();
        axis: "Axis | Any" "None unless round" = shape.faces()[*at].axis().map(|(origin, direction)| Thing::Axis(origin, direction));
        name: "str" "where it came from" = Names::of(shape).name(Entity::Face, *at);
    }
    "edge" Thing::Edge(shape, at) => {
        center: "Vec" = shape.edges()[*at].center();
        bounds: "Bounds" = shape.edges()[*at].bounds();
        curve_type: "str" "line, circle, ellipse, bspline, ..." = short(curve_type(&shape.edges()[*at]));
        length: "float" = shape.edges()[*at].length();
        radius: "float | Any" "None unless a circle" =
            if let Curve::Circle { radius, .. } = shape.edges()[*at].path().curve() { Some(*radius) } else { None };
        arc_center: "Vec | Any" = shape.edges()[*at].arc_center();
        convexity: "str" "convex, concave or smooth" = convexity(shape.convexity(*at)).to_string();
        name: "str" = Names::of(shape).name(Entity::Edge, *at);
    }
    "wire edge" this => {
        start: "Vec" = seen_as::<Wire>(this)?.ends()[0];
        end: "Vec" = seen_as::<Wire>(this)?.ends()[1];
    }
    "wire" Thing::Wire(wire) => {
        length: "float" = wire.length();
        bounds: "Bounds" = wire.bounds();
        is_closed: "bool" = wire.is_closed();
    }
    "profile" Thing::Profile(region) => {
        bounds: "Bounds" = region.bounds();
    }
    "wire profile" this => {
        area: "float" = seen_as::<Region>(this)?.area()?;
        center: "Vec" "the centroid of that" = seen_as::<Region>(this)?.center()?;
        normal: "Vec" = seen_as::<Region>(this)?.normal()?;
    }
    "pen" Thing::Pen(pen) => {
        position: "Vec" = pen.position();
    }
    "bounds" Thing::Bounds(bounds) => {
        min: "Vec" = bounds.min;
        max: "Vec" = bounds.max;
        size: "Vec" = bounds.size();
        center: "Vec" = bounds.center();
    }
    "point axis" Thing::Point(vector) | Thing::Axis(_, vector) => {
        x: "float" = vector.x;
        y: "float" = vector.y;
        z: "float" = vector.z;
        length: "float" = vector.magnitude();
    }
    "axis" Thing::Axis(origin, direction) => {
        origin: "Vec" = *origin;
        direction: "Vec" "which it also is itself" = *direction;
    }
    "plane" Thing::Plane(plane) => {
        origin: "Vec" = plane.origin();
        normal: "Vec" = plane.normal();
        x_direction: "Vec" = plane.axes()[0];
        y_direction: "Vec" = plane.axes()[1];
    }
    "Plane" _ => {
        XY: "Plane" = Plane::XY;
        YZ: "Plane" = Plane::YZ;
        XZ: "Plane" = Plane::XZ;
    }
    "hit" Thing::Hit(shape, hit) => {
        point: "Vec" = hit.spot.point;
        normal: "Vec" "outward" = hit.spot.normal;
        face: "Face" = hit.spot.face.map(|face| Thing::Face(shape.clone(), face));
        distance: "float" = hit.distance;
    }
    "bend" Thing::Bend(bend) => {
        line: "list[Vec]" "its middle, in the flat pattern" = Value::from_iter(bend.line);
        angle: "float" = bend.angle;
        radius: "float" = bend.radius;
        fixed: "Vec" "a point on the side that stays" = bend.fixed;
        allowance: "float" "its width when flat" = bend.allowance;
        deduction: "float" "the outside lengths less the flat one" = bend.deduction;
    }
    "hole" Thing::Hole(shape, hole) => {
        position: "Vec" "the middle of its entry" = hole.position;
        axis: "Axis" "into the material" = Thing::Axis(hole.position, hole.axis);
        diameter: "float" = hole.diameter;
        radius: "float" = hole.diameter / 2.0;
        depth: "float" = hole.depth;
        through: "bool" = hole.exit.is_some();
        face: "Face" "its wall" = Thing::Face(shape.clone(), hole.walls[0]);
    }
};
