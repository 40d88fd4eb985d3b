//! The calls that blend, hollow, drill and otherwise edit a shape.

use super::call::{Call, Given, describe, numbers, read};
use super::object::Thing;
use crate::blends::{Bevel, blended, varying};
use crate::failure::{Result, fail};
use kernel_adapter::numeric::tolerance::USUAL_GAP;
use kernel_adapter::{Blend, Entity, History, Hole, Shape, Thread, Walls};
use starlark::values::Value;

/// An edit of the shape, whose new faces are named after `kind` unless the call names them.
fn edit<'v>(
    given: &mut Given<'v, '_, '_>,
    kind: &str,
    make: impl FnOnce(&Given, &Shape) -> Result<(Shape, History)>,
) -> Result<Value<'v>> {
    let origin = given.origin(kind)?;
    given.step(Some(&origin), || Ok(origin.edit(given.shape()?, &make(given, given.shape()?)?)))
}

/// The indices of one face or edge, or of a list of them. One of an earlier shape counts while it is unchanged.
fn indices(given: &Given, name: &str, entity: Entity) -> Result<Option<Vec<usize>>> {
    given.maybe(name)?.map(|value| indices_in(given, value, name, entity)).transpose()
}

fn indices_in<'v>(given: &Given<'v, '_, '_>, value: Value<'v>, name: &str, entity: Entity) -> Result<Vec<usize>> {
    let (own, wanted) = (given.shape()?.index(), if entity == Entity::Face { "face" } else { "edge" });
    let index = |item: Value| {
        let found = match (Thing::of(item), entity) {
            (Some(Thing::Face(shape, index)), Entity::Face) => own.face_numbers.get(&shape.faces()[*index].id()),
            (Some(Thing::Edge(shape, index)), Entity::Edge) => own.edge_numbers.get(&shape.edges()[*index].id()),
            _ => fail!("{name} must hold {wanted}s, as {wanted}s() gives them, not {}", describe(item)),
        };
        found.map_or_else(
            || fail!("{item} belongs to another shape. Pick {wanted}s from the shape that is being changed"),
            |&index| Ok(index),
        )
    };
    let items = if Thing::of(value).is_some() { vec![value] } else { given.items(name, value)? };
    items.into_iter().map(index).collect()
}

fn edges(given: &Given) -> Result<Vec<usize>> {
    Ok(indices(given, "edges", Entity::Edge)?.unwrap_or((0..given.shape()?.edges().len()).collect()))
}

fn faces(given: &Given, name: &str) -> Result<Vec<usize>> {
    indices(given, name, Entity::Face).map(Option::unwrap_or_default)
}

/// Edges by their indices, each with its blend.
type Blends = Vec<(usize, Blend)>;

fn fillets(given: &Given) -> Result<Blends> {
    let (shape, start, pairs) = (given.shape()?, given.place("start")?, given.list::<Value>("radii")?);
    let on = |edges: Vec<usize>, radius: Value| match numbers(radius) {
        Some(radii) => Ok(Vec::from_iter(edges.into_iter().map(|edge| varying(shape, edge, radii.clone(), start)))),
        None => {
            read("radius", radius).map(|radius| edges.into_iter().map(|edge| (edge, Blend::Fillet(radius))).collect())
        }
    };
    let mut blends = match given.maybe("radius")? {
        Some(radius) => on(edges(given)?, radius)?,
        None if pairs.is_empty() || given.maybe::<Value>("edges")?.is_some() => fail!("it needs a radius"),
        None => Vec::new(),
    };
    for pair in pairs {
        let Ok(&[edges, radius]) = given.items::<Value>("radii", pair).as_deref() else {
            fail!("radii must hold pairs (edges, radius), not {}", describe(pair))
        };
        blends.extend(on(indices_in(given, edges, "radii", Entity::Edge)?, radius)?);
    }
    Ok(blends)
}

fn chamfers(given: &Given) -> Result<Blends> {
    let (shape, faces) = (given.shape()?, faces(given, "faces")?);
    let edges = match indices(given, "edges", Entity::Edge)? {
        None if !faces.is_empty() => faces.iter().flat_map(|&face| shape.edges_of_face(face)).collect(),
        _ => edges(given)?,
    };
    Bevel { distance: given.get("distance")?, distance2: given.maybe("distance2")?, angle: given.maybe("angle")? }
        .on(shape, &edges, &faces)
}

fn blend<'v>(given: &mut Given<'v, '_, '_>, kind: &str, blends: fn(&Given) -> Result<Blends>) -> Result<Value<'v>> {
    if !given.maybe("skip_failed")?.unwrap_or(false) {
        return edit(given, kind, |given, shape| Ok(shape.blend(&blends(given)?)?));
    }
    // A remembered step would not say again what it has left sharp.
    let (made, warnings) = blended(given.shape()?, &blends(given)?, true)?;
    given.run.outcome.warnings.extend(warnings);
    edit(given, kind, |_, _| Ok(made))
}

fn walls(given: &Given) -> Result<Walls> {
    let mut walls = Walls::new(given.get("thickness")?);
    (walls.open, walls.join) = (faces(given, "open_faces")?, given.join()?);
    walls.outward = given.maybe("outward")?.unwrap_or(false);
    for pair in given.list::<Value>("thicknesses")? {
        let Ok(&[faces, thickness]) = given.items::<Value>("thicknesses", pair).as_deref() else {
            fail!("thicknesses must hold pairs (faces, thickness), not {}", describe(pair))
        };
        let thickness = read("a thickness", thickness)?;
        walls
            .thicknesses
            .extend(indices_in(given, faces, "thicknesses", Entity::Face)?.into_iter().map(|face| (face, thickness)));
    }
    Ok(walls)
}

fn drilled<'v>(given: &mut Given<'v, '_, '_>) -> Result<Value<'v>> {
    let (origin, along, mut hole) = (given.origin("hole")?, given.get("direction")?, Hole::new(given.get("radius")?));
    (hole.depth, hole.point_angle) = (given.maybe("depth")?, given.maybe("point_angle")?);
    (hole.counterbore, hole.countersink) = (given.maybe("counterbore")?, given.maybe("countersink")?);
    let tool = |shape: &Shape| {
        Ok::<_, crate::failure::Failure>(
            origin.solid(&shape.drill(given.get("at")?, along, &hole)?, crate::naming::origin::Roles::Drill(along)),
        )
    };
    given.step(Some(&origin), || Ok(given.shape()?.subtract(&tool(given.shape()?)?)?))
}

fn threaded<'v>(given: &mut Given<'v, '_, '_>) -> Result<Value<'v>> {
    let [face] = faces(given, "face")?[..] else { fail!("a thread needs one cylindrical face") };
    let mut thread: Thread = given.get::<String>("spec")?.parse()?;
    thread.length = given.maybe("length")?;
    edit(given, "thread", |_, shape| Ok(shape.thread(face, &thread)?))
}

pub const CALLS: &[Call] = &[
    Call::new(
        "shape",
        "drilled(at, direction, radius, depth=None, counterbore=None, countersink=None, point_angle=None, name=None)",
        "A hole from at; through everything, with no depth. counterbore is (radius, depth), countersink (radius, angle).",
        "shape.drilled((0, 0, 5), (0, 0, -1), 2, countersink=(4, math.pi / 2))",
        drilled,
    ),
    Call::new(
        "shape",
        "filleted(radius=None, edges=None, name=None, radii=(), start=None, skip_failed=False)",
        "All edges by default. Smooth ones are ignored; it follows tangent edges. A list of radii varies along each edge, from the end nearer start, or the origin. radii holds pairs (edges, radius). skip_failed leaves sharp what cannot be rounded, with a warning.",
        "shape.filleted(2, edges=shape.extreme_face((0, 0, 1)).edges())",
        |g| blend(g, "fillet", fillets),
    ),
    Call::new(
        "shape",
        "chamfered(distance, edges=None, name=None, distance2=None, angle=None, faces=None, skip_failed=False)",
        "Like filleted. With distance2 or angle, distance and angle are measured on faces, or on the face that all the edges have.",
        "shape.chamfered(2, edges=shape.extreme_face((0, 0, 1)).edges(), distance2=1)",
        |g| blend(g, "chamfer", chamfers),
    ),
    Call::new(
        "shape",
        "full_round(face, name=None)",
        "A round in place of a rib's top or a slot's floor, tangent to its long sides.",
        "[s.full_round(s.extreme_face((0, 0, 1))) for s in [Shape.box(20, 4, 10)]]",
        |g| {
            let [face] = faces(g, "face")?[..] else { fail!("a full round needs one face") };
            edit(g, "fillet", |_, shape| Ok(shape.full_round(face)?))
        },
    ),
    Call::new(
        "shape",
        "shelled(thickness, open_faces=(), name=None, thicknesses=(), outward=False, join=\"sharp\")",
        "Hollow, with the wall inside its faces, or outside. thicknesses holds pairs (faces, thickness). What is too thin for a cavity stays solid.",
        "shape.shelled(2, open_faces=[shape.extreme_face((0, 0, 1))], thicknesses=[(shape.extreme_face((0, 0, -1)), 3)])",
        |g| edit(g, "shell", |g, shape| Ok(shape.hollow(&walls(g)?)?)),
    ),
    Call::new(
        "shape",
        "offset(by, faces=None, name=None, join=\"sharp\")",
        "Every face, or those given, moved outward; inward if negative. join=\"round\" rounds the edges that open.",
        "shape.offset(-1)",
        |g| {
            edit(g, "offset", |g, shape| {
                let faces = indices(g, "faces", Entity::Face)?.unwrap_or((0..shape.faces().len()).collect());
                Ok(shape.offset_joined(&faces, g.get("by")?, g.join()?)?)
            })
        },
    ),
    Call::new(
        "shape",
        "drafted(faces, direction, angle, neutral_point, name=None, parting=False)",
        "A positive angle narrows it along direction; with parting, both ways from neutral_point. Tangent faces lean too.",
        "shape.drafted(shape.faces()[:4], (0, 0, 1), math.radians(3), (0, 0, -5))",
        |g| {
            let (way, angle, neutral) = (g.get("direction")?, g.get("angle")?, g.get("neutral_point")?);
            let draft = if g.maybe("parting")?.unwrap_or(false) { Shape::draft_parted } else { Shape::draft };
            edit(g, "draft", |g, shape| Ok(draft(shape, &faces(g, "faces")?, way, angle, neutral)?))
        },
    ),
    Call::new(
        "shape",
        "with_faces_moved(faces, by)",
        "Those faces moved by a vector, and their neighbours made to meet them.",
        "shape.with_faces_moved([shape.extreme_face((1, 0, 0))], (5, 0, 0))",
        |g| edit(g, "move", |g, shape| Ok(shape.move_faces(&faces(g, "faces")?, g.get("by")?)?)),
    ),
    Call::new(
        "shape",
        "without_faces(faces)",
        "A hole, pocket, boss or blend taken away.",
        "[s.without_faces(s.faces()[6:]) for s in [shape - tool]]",
        |g| edit(g, "patch", |g, shape| Ok(shape.delete_faces(&faces(g, "faces")?)?)),
    ),
    Call::new(
        "shape",
        "threaded(face, spec, length=None, name=None)",
        "An ISO metric thread, cut into a rod of its diameter or a tap-drilled bore, from the open end.",
        "tool.threaded(tool.faces()[0], \"M6\", length=4)",
        threaded,
    ),
    Call::new(
        "shape",
        "healed(tolerance=0.001)",
        "Gaps closed, slivers dropped and split faces merged.",
        "shape.healed()",
        |g| edit(g, "heal", |g, shape| Ok(shape.heal(g.maybe("tolerance")?.unwrap_or(USUAL_GAP))?)),
    ),
];
