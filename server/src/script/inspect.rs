//! What scripts can ask of shapes, faces and edges.

use super::call::Call;
use super::given::{Given, give};
use super::thing::Thing;
use super::value::Value;
use crate::failure::{Failure, Result, excerpt, fail, suggest};
use crate::naming::names::Names;
use kernel_adapter::geometry::Curve;
use kernel_adapter::numeric::tolerance::{LINEAR, PARALLEL};
use kernel_adapter::numeric::{InnerSpace, unit};
use kernel_adapter::query::features::Survey;
use kernel_adapter::{Entity, Face, Gauge, Region, Shape, Vec3};
use std::rc::Rc;

/// A run keeps this many shapes ready to be measured.
const MOST_GAUGES: usize = 8;

fn gauge(given: &mut Given, shape: Shape) -> Result<Rc<Gauge>> {
    let gauges = &mut given.run.gauges;
    let known = gauges.iter().position(|known| known.0.address() == shape.address()).map(|at| gauges.remove(at).1);
    let gauge = known.map_or_else(|| Gauge::new(&shape).map(Rc::new), Ok)?;
    gauges.insert(0, (shape, gauge.clone()));
    gauges.truncate(MOST_GAUGES);
    Ok(gauge)
}

fn face<'a>(given: &Given<'a, '_>) -> Result<&'a Face> {
    if let Some(Thing::Face(shape, index)) = given.this {
        Ok(&shape.faces()[*index])
    } else {
        fail!("it works only on a face")
    }
}

/// The entities whose faces fit some patterns; all, if there are none.
fn named(shape: &Shape, entity: Entity, patterns: Vec<String>) -> Result<Vec<usize>> {
    if patterns.is_empty() {
        return Ok((0..shape.count(entity)).collect());
    }
    // A role alone stands for that of any step.
    let whole = Vec::from_iter(
        patterns
            .iter()
            .map(|pattern| if pattern.contains(['/', '*']) { pattern.clone() } else { format!("*/{pattern}") }),
    );
    let whole = Vec::from_iter(whole.iter().map(String::as_str));
    let describe = |step: &mut super::memo::Step| {
        step.text((entity, &patterns));
        step.thing(&Thing::Shape(shape.clone()));
    };
    super::memo::remembered(describe, || {
        let names = Names::of(shape);
        let is_unknown =
            |&(own, whole): &(&String, &&str)| !own.contains('*') && names.find(Entity::Face, &[whole]).is_empty();
        if let Some((unknown, _)) = patterns.iter().zip(&whole).find(is_unknown) {
            let hint = suggest(unknown, names.all().iter().map(String::as_str));
            fail!("no face is named \"{}\".{hint}", excerpt(unknown));
        }
        Ok(names.find(entity, &whole))
    })
}

fn edges(given: &mut Given) -> Result<Value> {
    let shape = given.shape()?;
    let indices = if let Some(Thing::Face(_, face)) = given.this {
        shape.edges_of_face(*face)
    } else {
        let between = given.maybe::<String>("name")?.map(|name| name.split('|').map(String::from).collect());
        named(shape, Entity::Edge, between.unwrap_or(given.list("between")?))?
    };
    Ok(indices
        .into_iter()
        .filter(|&index| !shape.edges()[index].is_degenerate())
        .map(|index| Thing::Edge(shape.clone(), index))
        .collect())
}

fn faces(given: &mut Given) -> Result<Value> {
    let shape = given.shape()?;
    let indices = match given.this {
        Some(Thing::Edge(_, edge)) => Names::of(shape).faces_at(Entity::Edge, *edge).into_iter().collect(),
        Some(Thing::Hole(_, hole)) => hole.walls.clone(),
        _ => named(shape, Entity::Face, Vec::from_iter(given.maybe("name")?))?,
    };
    Ok(indices.into_iter().map(|index| Thing::Face(shape.clone(), index)).collect())
}

/// What a name picks, as faces or between `|` as edges and vertices. A step whose name an earlier part has had too has a number,
/// which may be left out.
pub fn picked(shape: &Shape, entity: Entity, name: &str) -> Result<Vec<usize>> {
    let names = Names::of(shape);
    let spelt = |pattern: &str| {
        let repeat = pattern.replacen('/', "[*]/", 1);
        let has = |pattern: &str| !names.find(Entity::Face, &[pattern]).is_empty();
        if !has(pattern) && has(&repeat) { repeat } else { pattern.into() }
    };
    named(shape, entity, name.split('|').map(spelt).collect())
}

/// The face or the edge that has a name. If that is in pieces, it is the largest.
fn one(given: &mut Given, entity: Entity) -> Result<Value> {
    let (shape, name) = (given.shape()?, given.get::<String>("name")?);
    let (found, names) = (picked(shape, entity, &name)?, Names::of(shape));
    let all = std::collections::BTreeSet::from_iter(found.iter().map(|&index| names.name(entity, index)));
    let size = |&index: &usize| {
        if entity == Entity::Face { shape.faces()[index].area() } else { shape.edges()[index].length() }
    };
    match found.into_iter().max_by(|a, b| size(a).total_cmp(&size(b))).filter(|_| all.len() == 1) {
        Some(index) => Ok(if entity == Entity::Face { Thing::Face } else { Thing::Edge }(shape.clone(), index).into()),
        None if all.is_empty() => fail!("nothing is named \"{}\"", excerpt(&name)),
        None => fail!("\"{}\" fits several: {}", excerpt(&name), excerpt(&Vec::from_iter(all).join(", "))),
    }
}

fn direction(given: &Given, name: &str) -> Result<Vec3> {
    let direction = unit(given.get(name)?);
    if direction.magnitude() > 0.5 { Ok(direction) } else { fail!("{name} must be a vector with a length") }
}

pub const CALLS: &[Call] = &[
    Call::new(
        "shape",
        "faces(name=None) -> list[Face]",
        "In index order: all, or those of a name or a role. * stands for any text.",
        "shape.named(\"block\").faces(name=\"block/*z\")",
        faces,
    ),
    Call::new(
        "shape",
        "edges(between=None, name=None) -> list[Edge]",
        "In index order, without degenerate edges: all, those between faces of two names, or those of faces of one.",
        "shape.named(\"block\").edges(between=(\"block/+z\", \"block/*x\"))",
        edges,
    ),
    Call::new(
        "shape",
        "face(name) -> Face",
        "The one of a name or a role, or its largest piece.",
        "shape.face(\"+z\")",
        |g| one(g, Entity::Face),
    ),
    Call::new("shape", "edge(name) -> Edge", "The same for an edge.", "tool.edge(\"top|side\")", |g| {
        one(g, Entity::Edge)
    }),
    Call::new("shape", "vertices() -> list[Vec]", "", "shape.vertices()", |g| {
        Ok(g.shape()?.vertices().iter().map(|vertex| vertex.point()).collect())
    }),
    Call::new("shape", "solids() -> list[Shape]", "", "shape.solids()", |g| {
        Ok(g.shape()?.solids().into_iter().collect())
    }),
    Call::new(
        "shape",
        "holes() -> list[Hole]",
        "As recognize_features finds them.",
        "(shape - tool).holes()[0].diameter",
        |g| {
            let shape = g.shape()?;
            Ok(Survey::new(shape).holes().into_iter().map(|hole| Thing::Hole(shape.clone(), Rc::new(hole))).collect())
        },
    ),
    Call::new(
        "shape",
        "extreme_face(direction) -> Face",
        "The face whose centre lies farthest that way; of several that are level, the first.",
        "shape.extreme_face((0, 0, 1))",
        |g| {
            let (shape, direction) = (g.shape()?, direction(g, "direction")?);
            let reaches = Vec::from_iter(shape.faces().iter().map(|face| face.center().dot(direction)));
            let level = reaches.iter().copied().fold(f64::MIN, f64::max) - LINEAR;
            let farthest = reaches.iter().position(|&reach| reach >= level);
            Ok(Thing::Face(shape.clone(), farthest.ok_or_else(|| Failure::new("the shape has no faces"))?).into())
        },
    ),
    Call::new("shape", "nearest_face(point) -> Face", "", "shape.nearest_face((0, 0, 6))", |g| {
        Ok(Thing::Face(g.this()?, g.shape()?.nearest_face(g.get("point")?)?).into())
    }),
    Call::new("shape", "nearest_edge(point) -> Edge", "Seams do not count.", "shape.nearest_edge((10, 0, 5))", |g| {
        Ok(Thing::Edge(g.this()?, g.shape()?.nearest_edge(g.get("point")?)?).into())
    }),
    Call::new("shape", "section(plane) -> Profile", "Where a plane cuts it.", "shape.section(Plane.XZ)", |g| {
        give(g.shape()?.section(&g.get("plane")?))
    }),
    Call::new(
        "shape",
        "silhouette(plane) -> Profile",
        "Its shadow on a plane.",
        "(shape + tool).silhouette(Plane.XZ)",
        |g| give(g.shape()?.silhouette(&g.get("plane")?)),
    ),
    Call::new(
        "shape",
        "ray(origin, direction) -> list[Hit]",
        "Where a ray passes through faces, in order.",
        "shape.ray((0, 0, 50), (0, 0, -1))[0].point",
        |g| {
            let (shape, origin, direction): (Shape, _, _) = (g.this()?, g.get("origin")?, g.get("direction")?);
            Ok(gauge(g, shape.clone())?
                .ray(origin, direction)?
                .into_iter()
                .map(|hit| Thing::Hit(shape.clone(), hit))
                .collect())
        },
    ),
    Call::new(
        "shape",
        "distance_to(other) -> float",
        "To a shape or a point: 0 if they touch or overlap.",
        "shape.distance_to(tool.translated((20, 0, 0)))",
        |g| {
            let (shape, other): (Shape, Value) = (g.this()?, g.get("other")?);
            if other.numbers().is_none() {
                let other = gauge(g, super::context::as_shape(other)?)?;
                return give(gauge(g, shape)?.distance_to(&other));
            }
            let point: Vec3 = g.get("other")?;
            let foot = shape.faces()[shape.nearest_face(point)?].nearest(point);
            Ok(if shape.solid_count() > 0 && shape.covers(point)? { 0.0 } else { (foot - point).magnitude() }.into())
        },
    ),
    Call::new("shape", "overlap(other) -> float", "The volume in common: 0 when clear.", "shape.overlap(tool)", |g| {
        give(g.shape()?.common_volume(&g.get("other")?))
    }),
    Call::new("shape", "contains(point) -> bool", "Inside, or on a face.", "shape.contains((1, 2, 3))", |g| {
        give(g.shape()?.covers(g.get("point")?))
    }),
    Call::new("face", "edges() -> list[Edge]", "", "shape.faces()[0].edges()", edges),
    Call::new(
        "face",
        "normal_at(point) -> Vec",
        "Outward, at its nearest point.",
        "tool.faces()[0].normal_at((3, 0, 5))",
        |g| give(face(g)?.normal_at(g.get("point")?)),
    ),
    Call::new(
        "face",
        "outline() -> Profile",
        "Of a plane face, which itself serves as a profile.",
        "shape.faces()[0].outline().offset(-1)",
        |g| g.this::<Region>().map(Value::from),
    ),
    Call::new(
        "edge hole",
        "faces() -> list[Face]",
        "Those that meet in it; a hole's walls.",
        "shape.edges()[0].faces()",
        faces,
    ),
    Call::new(
        "edge",
        "is_parallel_to(axis) -> bool",
        "Whether it is a line that runs that way.",
        "shape.edges()[0].is_parallel_to((0, 0, 1))",
        |g| {
            let (axis, Some(Thing::Edge(shape, index))) = (direction(g, "axis")?, g.this) else {
                fail!("it works only on an edge")
            };
            let curve = shape.edges()[*index].path().curve();
            Ok(matches!(curve, Curve::Line { direction, .. } if direction.cross(axis).magnitude() < PARALLEL).into())
        },
    ),
];
