//! The calls that blend, hollow, drill and otherwise edit a shape.

use super::call::Call;
use super::given::{Given, read};
use super::thing::Thing;
use super::value::Value;
use crate::blends::{Bevel, blended, varying};
use crate::catalogue::holes::for_screw;
use crate::failure::{Failure, Result, fail};
use crate::naming::notes::{standard, with_thread};
use crate::naming::roles::Roles;
use crate::scene::Origin;
use kernel_adapter::numeric::tolerance::USUAL_GAP;
use kernel_adapter::{Blend, Boolean, Entity, History, Hole, Shape, Thread, Vec3, Walls};

/// An edit of the shape, whose new faces are named after `kind` unless the call names them.
fn edit(given: &mut Given, kind: &str, make: impl FnOnce(&Given, &Shape) -> Result<(Shape, History)>) -> Result<Value> {
    let origin = given.origin(kind)?;
    given.step(Some(&origin), || Ok(origin.edit(given.shape()?, &make(given, given.shape()?)?)))
}

/// The indices of one face or edge, or of a list of them. One of an earlier shape counts while it is unchanged.
fn indices(given: &Given, name: &str, entity: Entity) -> Result<Option<Vec<usize>>> {
    given.value(name).map(|value| indices_in(given, value, name, entity)).transpose()
}

fn indices_in(given: &Given, value: &Value, name: &str, entity: Entity) -> Result<Vec<usize>> {
    let (own, wanted) = (given.shape()?.index(), if entity == Entity::Face { "face" } else { "edge" });
    let index = |item: &Value| {
        let found = match (item.thing(), entity) {
            (Some(Thing::Face(shape, index)), Entity::Face) => own.face_numbers.get(&shape.faces()[*index].id()),
            (Some(Thing::Edge(shape, index)), Entity::Edge) => own.edge_numbers.get(&shape.edges()[*index].id()),
            _ => fail!("{name} must hold {wanted}s, as {wanted}s() gives them, not {}", item.excerpt()),
        };
        found.map_or_else(
            || fail!("{item} belongs to another shape. Pick {wanted}s from the shape that is being changed"),
            |&index| Ok(index),
        )
    };
    value.each().iter().map(index).collect()
}

fn edges(given: &Given) -> Result<Vec<usize>> {
    Ok(indices(given, "edges", Entity::Edge)?.unwrap_or((0..given.shape()?.edges().len()).collect()))
}

pub fn required_edges(given: &Given, name: &str) -> Result<Vec<usize>> {
    indices_in(given, &given.get(name)?, name, Entity::Edge)
}

fn faces(given: &Given, name: &str) -> Result<Vec<usize>> {
    indices(given, name, Entity::Face).map(Option::unwrap_or_default)
}

/// Edges by their indices, each with its blend.
type Blends = Vec<(usize, Blend)>;

fn fillets(given: &Given) -> Result<Blends> {
    let (shape, start, pairs) = (given.shape()?, given.place("start")?, given.list::<Value>("radii")?);
    let on = |edges: Vec<usize>, radius: &Value| match radius.numbers() {
        Some(radii) => Ok(Vec::from_iter(edges.into_iter().map(|edge| varying(shape, edge, radii.clone(), start)))),
        None => {
            read("radius", radius).map(|radius| edges.into_iter().map(|edge| (edge, Blend::Fillet(radius))).collect())
        }
    };
    let mut blends = match given.value("radius") {
        Some(radius) => on(edges(given)?, radius)?,
        None if pairs.is_empty() || given.maybe::<Value>("edges")?.is_some() => fail!("it needs a radius"),
        None => Vec::new(),
    };
    for pair in pairs {
        let Some([edges, radius]) = pair.items() else {
            fail!("radii must hold pairs (edges, radius), not {}", pair.excerpt())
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

fn blend(given: &mut Given, kind: &str, blends: fn(&Given) -> Result<Blends>) -> Result<Value> {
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
    (walls.open, walls.join) = (faces(given, "open_faces")?, given.or_default("join")?);
    walls.outward = given.maybe("outward")?.unwrap_or(false);
    for pair in given.list::<Value>("thicknesses")? {
        let Some([faces, thickness]) = pair.items() else {
            fail!("thicknesses must hold pairs (faces, thickness), not {}", pair.excerpt())
        };
        let thickness = read("a thickness", thickness)?;
        walls
            .thicknesses
            .extend(indices_in(given, faces, "thicknesses", Entity::Face)?.into_iter().map(|face| (face, thickness)));
    }
    Ok(walls)
}

/// An edit that adds or subtracts a tool, which has the new faces.
fn with_tool(
    given: &mut Given,
    (kind, operation): (&str, Boolean),
    tool: impl FnOnce(&Given, &Shape, &Origin) -> Result<Shape>,
) -> Result<Value> {
    let origin = given.origin(kind)?;
    given.step(Some(&origin), || Ok(given.shape()?.boolean(operation, &[tool(given, given.shape()?, &origin)?])?.0))
}

/// A hole, which may have a thread recorded on its wall.
fn drilled(given: &mut Given, radius: f64, thread: Option<Thread>) -> Result<Value> {
    let mut hole = Hole::new(radius);
    (hole.depth, hole.point_angle) = (given.maybe("depth")?, given.maybe("point_angle")?);
    (hole.counterbore, hole.countersink) = (given.maybe("counterbore")?, given.maybe("countersink")?);
    with_holes(given, &hole, thread)
}

/// The shape with a hole at each place that it is given.
fn with_holes(given: &mut Given, hole: &Hole, thread: Option<Thread>) -> Result<Value> {
    let (along, places) = (given.get("direction")?, given.some::<Vec3>("at")?);
    with_tool(given, ("hole", Boolean::Subtract), |_, shape, origin| {
        let tool = |&at: &Vec3| {
            let tool = origin.solid(&shape.drill(at, along, hole)?, Roles::Drill(along));
            let wall = (0..tool.faces().len()).filter(|&face| tool.faces()[face].radius() == Some(hole.radius));
            Ok(thread.map_or(tool.clone(), |thread| with_thread(&tool, &Vec::from_iter(wall), &thread, false)))
        };
        let tools = Shape::compound(&places.iter().map(tool).collect::<Result<Vec<_>>>()?)?;
        Ok(if places.len() > 1 { origin.copies(&tools, places.len()) } else { tools })
    })
}

fn screw_hole(given: &mut Given) -> Result<Value> {
    let screw = match given.get::<Value>("screw")?.thing() {
        Some(Thing::Shape(shape)) if let Some([designation, _]) = standard(shape) => designation,
        _ => given
            .get("screw")
            .map_err(|_| Failure::new("screw must be a size such as \"M6\", or what Parts.screw gives"))?,
    };
    let word = |name: &str, usual: &str| given.maybe::<String>(name).map(|word| word.unwrap_or(usual.into()));
    let (mut hole, mut thread) = for_screw(&screw, &word("kind", "clearance")?, &word("fit", "normal")?)?;
    hole.depth = given.maybe("depth")?;
    thread.iter_mut().for_each(|thread| thread.length = hole.depth);
    with_holes(given, &hole, thread)
}

fn thread(given: &Given) -> Result<Thread> {
    let mut thread: Thread = given.get::<String>("spec")?.parse()?;
    thread.length = given.maybe("length")?;
    Ok(thread)
}

fn tapped(given: &mut Given) -> Result<Value> {
    let (mut thread, depth) = (thread(given)?, given.maybe::<f64>("depth")?);
    if let Some(length) =
        thread.length.filter(|&length| length.is_nan() || length <= 0.0 || depth.is_some_and(|depth| length > depth))
    {
        fail!("the thread's length must be above 0 and no more than the depth, not {length}");
    }
    thread.length = thread.length.or(depth);
    drilled(given, thread.tap_drill() / 2.0, Some(thread))
}

fn threaded(given: &mut Given) -> Result<Value> {
    let (faces, thread, origin) = (faces(given, "faces")?, thread(given)?, given.origin("thread")?);
    given.step(Some(&origin), || {
        let shape = with_thread(given.shape()?, &faces, &thread, true);
        Ok(origin.edit(&shape, &shape.thread_faces(&faces, &thread)?))
    })
}

fn embossed(given: &mut Given) -> Result<Value> {
    let ([face], depth) = (&faces(given, "face")?[..], given.get::<f64>("depth")?) else { fail!("it needs one face") };
    with_tool(
        given,
        ("emboss", if depth > 0.0 { Boolean::Union } else { Boolean::Subtract }),
        |given, shape, origin| {
            let tool = shape.relief(&given.get("profile")?, *face, depth)?;
            Ok(origin.solid(&tool, Roles::of_relief(&tool, &shape.faces()[*face], depth)))
        },
    )
}

pub const CALLS: &[Call] = &[
    Call::new(
        "shape",
        "drilled(at, direction, radius=None, depth=None, counterbore=None, countersink=None, point_angle=None, name=None, diameter=None) -> Shape",
        "A hole from at, which may be a list of places; through everything, with no depth. counterbore is (radius, depth), countersink (radius, angle).",
        "shape.drilled((0, 0, 5), (0, 0, -1), 2, countersink=(4, math.pi / 2))",
        |g| match (g.maybe::<f64>("radius")?, g.maybe::<f64>("diameter")?) {
            (Some(_), Some(_)) => fail!("give a radius or a diameter, not both"),
            (_, Some(diameter)) => drilled(g, diameter / 2.0, None),
            _ => drilled(g, g.get("radius")?, None),
        },
    ),
    Call::new(
        "shape",
        "tapped(at, direction, spec, depth=None, length=None, counterbore=None, countersink=None, point_angle=None, name=None) -> Shape",
        "A hole of the tap drill's size, whose thread is recorded and not cut. length is the thread's, if that is less than the depth.",
        "shape.tapped((0, 0, 5), (0, 0, -1), \"M6\", 8)",
        tapped,
    ),
    Call::new(
        "shape",
        "screw_hole(at, direction, screw, kind=\"clearance\", depth=None, fit=\"normal\", name=None) -> Shape",
        "The hole for a size or a Parts.screw: clearance (close, normal or loose), tapped, counterbored or countersunk.",
        "shape.screw_hole([(-5, 0, 5), (5, 0, 5)], (0, 0, -1), \"M4\", \"counterbored\")",
        screw_hole,
    ),
    Call::new(
        "shape",
        "filleted(radius=None, edges=None, name=None, radii=(), start=None, skip_failed=False) -> Shape",
        "All edges by default. Smooth ones are ignored; it follows tangent edges. A list of radii varies along each edge, from the end nearer start, or the origin. radii holds pairs (edges, radius). skip_failed leaves sharp what cannot be rounded, with a warning.",
        "shape.filleted(2, edges=shape.extreme_face((0, 0, 1)).edges())",
        |g| blend(g, "fillet", fillets),
    ),
    Call::new(
        "shape",
        "chamfered(distance, edges=None, name=None, distance2=None, angle=None, faces=None, skip_failed=False) -> Shape",
        "Like filleted. With distance2 or angle, distance and angle are measured on faces, or on the face that all the edges have.",
        "shape.chamfered(2, edges=shape.extreme_face((0, 0, 1)).edges(), distance2=1)",
        |g| blend(g, "chamfer", chamfers),
    ),
    Call::new(
        "shape",
        "full_round(face, name=None) -> Shape",
        "A round in place of a rib's top or a slot's floor, tangent to its long sides.",
        "[s.full_round(s.extreme_face((0, 0, 1))) for s in [Shape.box(20, 4, 10)]]",
        |g| {
            let [face] = faces(g, "face")?[..] else { fail!("a full round needs one face") };
            edit(g, "fillet", |_, shape| Ok(shape.full_round(face)?))
        },
    ),
    Call::new(
        "shape",
        "shelled(thickness, open_faces=(), name=None, thicknesses=(), outward=False, join=\"sharp\") -> Shape",
        "Hollow, with the wall inside its faces, or outside. thicknesses holds pairs (faces, thickness). What is too thin for a cavity stays solid.",
        "shape.shelled(2, open_faces=[shape.extreme_face((0, 0, 1))], thicknesses=[(shape.extreme_face((0, 0, -1)), 3)])",
        |g| edit(g, "shell", |g, shape| Ok(shape.hollow(&walls(g)?)?)),
    ),
    Call::new(
        "shape",
        "offset(by, faces=None, name=None, join=\"sharp\") -> Shape",
        "Every face, or those given, moved outward; inward if negative. join=\"round\" rounds the edges that open.",
        "shape.offset(-1)",
        |g| {
            edit(g, "offset", |g, shape| {
                let faces = indices(g, "faces", Entity::Face)?.unwrap_or((0..shape.faces().len()).collect());
                Ok(shape.offset_joined(&faces, g.get("by")?, g.or_default("join")?)?)
            })
        },
    ),
    Call::new(
        "shape",
        "drafted(faces, direction, angle, neutral_point, name=None, parting=False) -> Shape",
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
        "with_faces_moved(faces, by) -> Shape",
        "Those faces moved by a vector, and their neighbours made to meet them.",
        "shape.with_faces_moved([shape.extreme_face((1, 0, 0))], (5, 0, 0))",
        |g| edit(g, "move", |g, shape| Ok(shape.move_faces(&faces(g, "faces")?, g.get("by")?)?)),
    ),
    Call::new(
        "shape",
        "without_faces(faces) -> Shape",
        "A hole, pocket, boss or blend taken away.",
        "[s.without_faces(s.faces()[6:]) for s in [shape - tool]]",
        |g| edit(g, "patch", |g, shape| Ok(shape.delete_faces(&faces(g, "faces")?)?)),
    ),
    Call::new(
        "shape",
        "threaded(faces, spec, length=None, name=None) -> Shape",
        "A thread cut into rods of its diameter or tap-drilled bores, from the open end: M8, M8x1-6g, M8-LH, 1/4-20 UNC, Tr12x3 or G1/4.",
        "tool.threaded(tool.faces()[0], \"M6\", length=4)",
        threaded,
    ),
    Call::new(
        "shape",
        "embossed(profile, face, depth, name=None) -> Shape",
        "Raises a profile on a face; engraves it if depth is negative. It is projected along its normal, or wrapped round a cylinder or a cone: on the side that its normal points to, or at the front if it lies across the axis.",
        "tool.embossed(Wire.text(\"A\", 3, at=(0, 8), align=\"center\").on(Plane.XZ), tool.faces()[0], 0.3)",
        embossed,
    ),
    Call::new(
        "shape",
        "rib(path, thickness, direction=None, name=None) -> Shape",
        "Fills from an open plane wire to the body, along direction or else square to the wire.",
        "(shape + tool).rib(Wire.line((3, 0, 12), (9, 0, 5)), 2)",
        |g| {
            with_tool(g, ("rib", Boolean::Union), |g, shape, origin| {
                Ok(origin.solid(
                    &shape.rib_tool(&g.get("path")?, g.get("thickness")?, g.maybe("direction")?)?,
                    Roles::Swept(None),
                ))
            })
        },
    ),
    Call::new(
        "shape",
        "healed(tolerance=0.001) -> Shape",
        "Gaps closed, slivers dropped and split faces merged.",
        "shape.healed()",
        |g| edit(g, "heal", |g, shape| Ok(shape.heal(g.maybe("tolerance")?.unwrap_or(USUAL_GAP))?)),
    ),
];
