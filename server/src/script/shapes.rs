//! The calls that make primitives, and combine shapes.

use super::call::Call;
use super::given::{Given, read};
use super::thing::Thing;
use super::value::Value;
use crate::failure::{Failure, Result, fail};
use crate::naming::origin::renamed;
use crate::naming::roles::Roles;
use kernel_adapter::{Boolean, Shape, Vec3};

/// Shapes given one by one, or in lists.
fn tools(given: &Given) -> Result<Vec<Shape>> {
    given.rest.iter().flat_map(Value::each).map(|value| read("each argument", value)).collect()
}

fn boolean(given: &Given, operation: Boolean, tools: &[Shape]) -> Result<Value> {
    given.step(None, || Ok(given.shape()?.boolean(operation, tools)?.0))
}

pub fn compound(given: &Given, shapes: &[Shape]) -> Result<Shape> {
    given.run.host.settings().limits.allow_solids(shapes.iter().map(|shape| shape.part_count()).sum())?;
    Ok(Shape::compound(shapes)?)
}

/// For each of some axes, the share of a box's size that `align` puts before its origin.
pub fn alignment(given: &Given, axes: usize) -> Result<Option<Vec3>> {
    let Some(align) = given.value("align") else { return Ok(None) };
    let share = |word: &Value| {
        ["min", "center", "max"].iter().position(|known| word.text() == Some(known)).map(|at| at as f64 / 2.0)
    };
    match align.each().iter().map(share).collect::<Option<Vec<_>>>() {
        Some(shares) if [1, axes].contains(&shares.len()) => {
            Ok(Some([0, 1, 2].map(|axis| shares[axis % shares.len()]).into()))
        }
        _ => fail!("align must be \"min\", \"center\" or \"max\", or {axes} of those, not {}", align.excerpt()),
    }
}

fn cuboid(given: &Given) -> Result<Shape> {
    let size = Vec3::new(given.get("width")?, given.get("height")?, given.get("depth")?);
    let shares = alignment(given, 3)?.unwrap_or([if given.value("origin").is_some() { 0.0 } else { 0.5 }; 3].into());
    Ok(Shape::cuboid(given.place("origin")? - size.zip(shares, |size, share| size * share), size)?)
}

fn split(given: &mut Given) -> Result<Value> {
    let (shape, by) = (given.shape()?, given.value("by").or(given.value("plane")));
    let pieces = match by {
        Some(by) if let Some(Thing::Shape(tool)) = by.thing() => {
            shape.boolean(Boolean::Split, std::slice::from_ref(tool))?.0
        }
        Some(by) => {
            let (plane, origin) = (read("what is not a shape", by)?, given.origin("split")?);
            origin.fill(&given.shape()?.split_by(&plane)?.0)
        }
        None => given.get("by")?,
    };
    Ok(pieces.solids().into_iter().collect())
}

pub const CALLS: &[Call] = &[
    Call::new(
        "Shape",
        "box(width, height, depth, origin=None, align=None) -> Shape",
        "Along X, Y and Z. Centred, unless origin gives the lowest corner. align says for each axis what is at the origin: min, center or max.",
        "Shape.box(40, 30, 5, align=(\"center\", \"center\", \"min\"))",
        |g| g.solid(Roles::Box, cuboid),
    ),
    Call::new(
        "Shape",
        "cylinder(radius, height, at=(0,0,0), direction=(0,0,1)) -> Shape",
        "at is the middle of the base.",
        "Shape.cylinder(4, 20, at=(10, 0, 0))",
        |g| {
            let axis = g.direction("direction")?;
            g.solid(Roles::Round(axis), |g| {
                Ok(Shape::cylinder(g.place("at")?, axis, g.get("radius")?, g.get("height")?)?)
            })
        },
    ),
    Call::new(
        "Shape",
        "cone(bottom_radius, top_radius, height, at=(0,0,0), direction=(0,0,1)) -> Shape",
        "One radius may be 0.",
        "Shape.cone(8, 0, 12)",
        |g| {
            let (axis, radii) = (g.direction("direction")?, (g.get("bottom_radius")?, g.get("top_radius")?));
            g.solid(Roles::Round(axis), |g| Ok(Shape::cone(g.place("at")?, axis, radii.0, radii.1, g.get("height")?)?))
        },
    ),
    Call::new("Shape", "sphere(radius, center=(0,0,0)) -> Shape", "A ball.", "Shape.sphere(6)", |g| {
        g.solid(Roles::Swept(None), |g| Ok(Shape::sphere(g.place("center")?, g.get("radius")?)?))
    }),
    Call::new(
        "Shape",
        "torus(major_radius, minor_radius, at=(0,0,0), direction=(0,0,1)) -> Shape",
        "A ring.",
        "Shape.torus(20, 3)",
        |g| {
            let radii = (g.get("major_radius")?, g.get("minor_radius")?);
            g.solid(Roles::Swept(None), |g| {
                Ok(Shape::torus(g.place("at")?, g.direction("direction")?, radii.0, radii.1)?)
            })
        },
    ),
    Call::new(
        "Shape",
        "compound(shapes) -> Shape",
        "Several shapes as one, not fused.",
        "Shape.compound([shape, tool])",
        |g| g.step(None, || compound(g, &g.list("shapes")?)),
    ),
    Call::new(
        "Shape",
        "read(path) -> Shape",
        "All that is in a STEP, IGES, .brep, STL, OBJ, PLY, 3MF or glTF file.",
        "",
        |g| {
            let path: String = g.get("path")?;
            let contents = g.run.host.settings().read(&path, crate::formats::InputFormat::Auto)?;
            let invalid = |(finding, _): (Box<kernel_adapter::Error>, _)| {
                Failure::from(*finding).during(format!("the shape in {path} is invalid"))
            };
            let contents = crate::formats::without_invalid_parts(contents).map_err(invalid)?;
            g.run.outcome.warnings.extend(contents.warnings);
            Ok(g.origin("file")?.fill(&contents.shape).into())
        },
    ),
    Call::new(
        "shape",
        "named(name) -> Shape",
        "Names its faces by their roles, as plate/+z, boss/side and boss/top. Names last through every operation.",
        "shape.named(\"plate\")",
        |g| {
            let origin = g.get::<String>("name").and_then(|_| g.origin("shape"))?;
            g.step(Some(&origin), || Ok(renamed(g.shape()?, &origin)))
        },
    ),
    Call::new(
        "shape",
        "union(*others) -> Shape",
        "Also a + b, a | b and a + [b, c]. Many at once is quicker than one by one.",
        "shape.union(tool)",
        |g| boolean(g, Boolean::Union, &tools(g)?),
    ),
    Call::new(
        "shape",
        "subtracting(*others) -> Shape",
        "Also a - b and a - [b, c]. A compound's solids may overlap.",
        "shape.subtracting(tool)",
        |g| boolean(g, Boolean::Subtract, &tools(g)?),
    ),
    Call::new("shape", "intersection(other) -> Shape", "Also a & b.", "shape.intersection(tool)", |g| {
        boolean(g, Boolean::Intersect, &[g.get("other")?])
    }),
    Call::new(
        "shape",
        "split(by=None, plane=None) -> list[Shape]",
        "The solids that a plane or another shape cuts it into.",
        "shape.split(Plane.XY)",
        split,
    ),
];
