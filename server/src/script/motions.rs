//! The calls that move, scale and copy things.

use super::call::Call;
use super::given::{Argument, Given, give, read};
use super::thing::Thing;
use super::value::Value;
use crate::failure::{Result, fail};
use kernel_adapter::numeric::TAU;
use kernel_adapter::{Plane, Region, Shape, Transform, Vec3};

/// Copies of the shape. A line that copies one shape over and over numbers the copies.
fn copied(given: &mut Given, count: usize, make: impl FnOnce(&Given, &Shape) -> Result<Shape>) -> Result<Value> {
    given.run.host.settings().limits.allow_solids(count.saturating_mul(given.shape()?.part_count()))?;
    let subject = given.shape()?.instances()[0].labels_of(0).first().map_or(0, |label| label.key);
    let origin = given.run.sites.present("copy", false, subject);
    given.step(Some(&origin), || Ok(origin.copies(&make(given, given.shape()?)?, count)))
}

pub fn moved(given: &mut Given, by: kernel_adapter::Result<Transform>) -> Result<Value> {
    match given.this {
        Some(Thing::Wire(wire)) => give(wire.transformed(&by?)),
        Some(Thing::Profile(region)) => give(region.transformed(&by?)),
        Some(Thing::Plane(plane)) => give(plane.transformed(&by?)),
        Some(Thing::Point(point)) => Ok(by?.point(*point).into()),
        _ => copied(given, 1, |_, shape| Ok(shape.transformed(&by?)?)),
    }
}

fn scaled(given: &mut Given) -> Result<Value> {
    let (center, by) = (given.place("center")?, given.get::<Value>("by")?);
    let factors = match by.numbers().as_deref() {
        Some(&[x, y]) => Vec3::new(x, y, 1.0),
        Some(&[x, y, z]) => Vec3::new(x, y, z),
        _ => return moved(given, Transform::scaling(center, read("by", &by)?)),
    };
    match given.this {
        Some(Thing::Wire(wire)) => give(wire.stretched(center, factors)),
        Some(Thing::Profile(region)) => give(region.stretched(center, factors)),
        _ => {
            let origin = given.origin("scale")?;
            given.step(Some(&origin), || Ok(origin.edit(given.shape()?, &given.shape()?.stretch(center, factors)?)))
        }
    }
}

fn copies(given: &mut Given) -> Result<Value> {
    let placement = |place: &Value| match Plane::read(place) {
        Some(plane) => Ok(plane?.placement()),
        None => Ok(Transform::translation(read("each place", place)?)?),
    };
    let places = given.list::<Value>("places")?.iter().map(placement).collect::<Result<Vec<_>>>()?;
    if places.is_empty() {
        fail!("there are no places");
    } else if given.shape().is_err() {
        let region: Region = given.this()?;
        return give(Region::union_of(
            &places.iter().map(|by| region.transformed(by)).collect::<kernel_adapter::Result<Vec<_>>>()?,
        ));
    }
    copied(given, places.len(), |_, shape| {
        Ok(Shape::compound(
            &places.iter().map(|by| shape.transformed(by)).collect::<kernel_adapter::Result<Vec<_>>>()?,
        )?)
    })
}

const MOVABLE: &str = "shape wire profile plane point";

pub const CALLS: &[Call] = &[
    Call::new(
        MOVABLE,
        "on(plane) -> Self",
        "What was drawn in XY, moved on to a plane or a plane face.",
        "wire.on(shape.extreme_face((1, 0, 0)))",
        |g| moved(g, Ok(g.get::<Plane>("plane")?.placement())),
    ),
    Call::new(MOVABLE, "translated(by) -> Self", "A moved copy.", "shape.translated((10, 0, 0))", |g| {
        moved(g, Transform::translation(g.get("by")?))
    }),
    Call::new(
        MOVABLE,
        "rotated(axis, angle, origin=(0,0,0)) -> Self",
        "A copy turned right-handed about an axis.",
        "shape.rotated((0, 0, 1), math.pi / 4)",
        |g| moved(g, Transform::rotation(g.place("origin")?, g.get("axis")?, g.get("angle")?)),
    ),
    Call::new(
        MOVABLE,
        "mirrored(plane_normal, plane_origin=(0,0,0)) -> Self",
        "The mirror image alone. A plane may stand for both arguments.",
        "shape.mirrored((1, 0, 0)), wire.mirrored(Plane.XZ.offset(3))",
        |g| match g.value("plane_normal").and_then(Plane::read).transpose()? {
            Some(plane) => {
                moved(g, Transform::mirror(g.maybe("plane_origin")?.unwrap_or(plane.origin()), plane.normal()))
            }
            None => moved(g, Transform::mirror(g.place("plane_origin")?, g.get("plane_normal")?)),
        },
    ),
    Call::new(
        "shape wire profile",
        "scaled(by, center=(0,0,0)) -> Self",
        "A copy scaled evenly, or by a factor for each of X, Y and Z.",
        "wire.scaled(2), tool.scaled((2, 1, 1))",
        scaled,
    ),
    Call::new(
        "shape",
        "copies(places) -> Shape",
        "A compound of copies: moved by each point, or put on each plane.",
        "tool.copies(Places.grid(12, 12, 2, 2))",
        copies,
    ),
    Call::new(
        "wire profile",
        "copies(places) -> Profile",
        "The same, as one profile.",
        "Wire.slot(6, 2).copies(Places.polar(10, 5))",
        copies,
    ),
    Call::new(
        "shape",
        "linear_pattern(direction, spacing, count) -> Shape",
        "A compound of copies, the original first.",
        "tool.linear_pattern((1, 0, 0), 10, 4)",
        |g| {
            copied(g, g.get("count")?, |g, shape| {
                Ok(shape.linear_pattern(g.get("direction")?, g.get("spacing")?, g.get("count")?)?)
            })
        },
    ),
    Call::new(
        "shape",
        "circular_pattern(axis_point, axis_direction, count, angle=math.tau) -> Shape",
        "A compound; copy i is turned by i * angle / count.",
        "tool.circular_pattern((20, 0, 0), (0, 0, 1), 6)",
        |g| {
            let (count, angle) = (g.get("count")?, g.maybe("angle")?.unwrap_or(TAU));
            copied(g, count, |g, shape| {
                Ok(shape.circular_pattern(g.get("axis_point")?, g.get("axis_direction")?, count, angle)?)
            })
        },
    ),
];
