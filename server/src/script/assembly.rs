//! The calls that mate shapes, and join bodies.

use super::call::Call;
use super::given::{Argument, Given, read};
use super::inspect::picked;
use super::motions::moved;
use super::thing::Thing;
use super::value::Value;
use crate::assembly::mates::{in_words, sole};
use crate::failure::{Result, excerpt, fail};
use crate::scene::{Joint, JointKind};
use kernel_adapter::{Datum, Entity, Mate, Shape, Vec3};

/// A run tells of the freedom of no more mates than this.
const MOST_REPORTS: usize = 50;

impl Argument for Datum {
    const WANTED: &'static str = "a face, an edge, a hole, an axis, a plane or a point";

    fn read(value: &Value) -> Option<Result<Self>> {
        Some(Ok(match value.thing() {
            Some(Thing::Face(shape, index)) => return Some(shape.datum(Entity::Face, *index).map_err(Into::into)),
            Some(Thing::Edge(shape, index)) => return Some(shape.datum(Entity::Edge, *index).map_err(Into::into)),
            // Where a screw's head comes to rest.
            Some(Thing::Hole(_, hole)) => Self::Circle(
                hole.position + hole.axis * hole.entry.counterbores.first().map_or(0.0, |bore| bore[1]),
                -hole.axis,
            ),
            Some(Thing::Axis(origin, direction)) => Self::Axis(*origin, *direction),
            Some(Thing::Plane(plane)) => Self::Plane(plane.origin(), plane.normal()),
            _ if let Some(point) = Vec3::read(value) => return Some(point.map(Self::Point)),
            _ => {
                let all = value.items()?.iter().map(Self::read).collect::<Option<Result<Vec<_>>>>()?;
                return Some(all.and_then(|all| sole(&all, "the list")));
            }
        }))
    }
}

/// A datum of the shape that moves. With none it is the circle that its own XY plane has round the origin.
fn mine(shape: &Shape, value: &Value) -> Result<Datum> {
    let is_foreign = |item: &Value| match item.thing() {
        Some(Thing::Face(of, index)) => !shape.index().face_numbers.contains_key(&of.faces()[*index].id()),
        Some(Thing::Edge(of, index)) => !shape.index().edge_numbers.contains_key(&of.edges()[*index].id()),
        Some(Thing::Hole(of, hole)) => !shape.index().face_numbers.contains_key(&of.faces()[hole.walls[0]].id()),
        _ => false,
    };
    match (value, value.thing()) {
        (Value::None, _) => {
            let by = shape.original().1;
            Ok(Datum::Circle(by.point([0.0; 3].into()), by.direction(-Vec3::unit_z())))
        }
        (Value::Text(name), _) => {
            let entity = [Entity::Face, Entity::Edge, Entity::Vertex][name.matches('|').count().min(2)];
            let all = picked(shape, entity, name)?.into_iter().map(|index| shape.datum(entity, index));
            sole(&all.collect::<kernel_adapter::Result<Vec<_>>>()?, &format!("\"{name}\""))
        }
        // A plane of the shape's own is one that it stands on.
        (_, Some(Thing::Plane(plane))) => Ok(Datum::Plane(plane.origin(), -plane.normal())),
        _ if value.each().iter().any(is_foreign) => {
            fail!("mine must be of the shape that is being moved. Pick it from that, or give its name")
        }
        _ => read("mine", value),
    }
}

/// Gives each mate its own of a list of values. A single value goes to the first that is `wanted`, or else to the first.
fn spread<T: Argument>(
    given: &Given,
    name: &str,
    mates: &mut [Mate],
    wanted: fn(&Mate) -> bool,
    set: fn(&mut Mate, T),
) -> Result<()> {
    let Some(value) = given.value(name) else { return Ok(()) };
    match value.items() {
        Some(items) if items.len() != mates.len() => {
            fail!("{name} must have one value for each of the {} mates", mates.len())
        }
        Some(items) => {
            let each = mates.iter_mut().zip(items).filter(|each| !matches!(each.1, Value::None));
            each.into_iter().try_for_each(|(mate, item)| read(name, item).map(|item| set(mate, item)))
        }
        None => read(name, value).map(|item| set(&mut mates[mates.iter().position(wanted).unwrap_or(0)], item)),
    }
}

fn mated(given: &mut Given) -> Result<Value> {
    let (own, shape) = (given.value("mine").unwrap_or(&Value::None), given.shape()?);
    let is_list = |value: &Value| value.items().is_some() && value.numbers().is_none();
    let pairs = match given.value("to") {
        Some(to) if is_list(own) && is_list(to) && own.each().len() == to.each().len() => {
            own.each().iter().zip(to.each()).collect()
        }
        Some(to) => vec![(own, to)],
        None => {
            match own.each().iter().map(|pair| pair.items().filter(|pair| pair.len() == 2)).collect::<Option<Vec<_>>>()
            {
                Some(pairs) if !pairs.is_empty() => pairs.into_iter().map(|pair| (&pair[0], &pair[1])).collect(),
                _ => fail!("give to, or a list of pairs (mine, theirs)"),
            }
        }
    };
    let mate = |(own, theirs): (&Value, &Value)| Ok(Mate::new(mine(shape, own)?, read("to", theirs)?));
    let mut mates = pairs.into_iter().map(mate).collect::<Result<Vec<_>>>()?;
    spread(given, "offset", &mut mates, Mate::is_facing, |mate, offset| mate.offset = offset)?;
    spread(given, "angle", &mut mates, Mate::is_coaxial, |mate, angle| mate.angle = Some(angle))?;
    spread(given, "flip", &mut mates, Mate::is_facing, |mate, flip| mate.flip = flip)?;
    let (by, freedom) = Mate::solve(&mates)?;
    let (report, reports) = (
        format!("Line {}: the shape is {}.", given.run.sites.line(), in_words(&freedom)),
        &mut given.run.outcome.freedom,
    );
    reports.extend(
        (freedom != Default::default() && reports.len() < MOST_REPORTS && !reports.contains(&report)).then_some(report),
    );
    moved(given, Ok(by))
}

fn joint(given: &mut Given) -> Result<Value> {
    let (id, kind): (String, String) = (given.get("id")?, given.get("kind")?);
    let Ok(kind) = serde_json::from_value::<JointKind>(kind.as_str().into()) else {
        fail!("kind must be \"revolute\", \"slider\", \"cylindrical\" or \"fixed\", not \"{}\"", excerpt(&kind))
    };
    let (origin, direction) = match (given.maybe::<Datum>("axis")?, given.maybe::<Vec3>("at")?) {
        _ if kind == JointKind::Fixed => (Vec3::new(0.0, 0.0, 0.0), Vec3::unit_z()),
        (Some(Datum::Point(direction)), at) if at.is_some() || kind == JointKind::Slider => {
            (at.unwrap_or(direction), direction)
        }
        (Some(datum), at) if let (origin, Some(direction)) = datum.parts() => (at.unwrap_or(origin), direction),
        _ => fail!("it needs an axis: a round face or edge, a hole, or a direction and at"),
    };
    let range = |name: &str| given.maybe::<(f64, f64)>(name).map(|range| range.map(<[f64; 2]>::from));
    let (lead, slide_limits, slides) =
        (given.maybe::<f64>("lead")?, range("slide_limits")?, usize::from(kind == JointKind::Slider));
    let follows = match (given.maybe::<String>("follows")?, given.maybe::<f64>("ratio")?) {
        (None, Some(_)) => fail!("a ratio needs follows: the joint that drives this one"),
        (leader, ratio) => leader.map(|leader| (leader, ratio.unwrap_or(1.0))),
    };
    let sides = [given.some("a")?, given.some("b")?];
    let mut joint = Joint {
        id,
        kind,
        sides,
        axis: [origin.into(), direction.into()],
        values: [0.0; 2],
        limits: [None, slide_limits],
        follows,
        lead,
    };
    (joint.values[slides], joint.limits[slides]) = (given.or_default("value")?, range("limits")?);
    let joints = &mut given.run.outcome.emitted.joints;
    if kind != JointKind::Cylindrical && (lead.is_some() || slide_limits.is_some()) {
        fail!("only a cylindrical joint has a lead and slide_limits");
    } else if kind == JointKind::Fixed && (joint.follows.is_some() || joint.limits[0].is_some()) {
        fail!("a fixed joint has no limits, and follows nothing");
    } else if joint.sides[1].is_empty() {
        fail!("b must name the body or the subassembly that moves");
    } else if joint.id.is_empty() || joint.id.ends_with(".slide") || joints.iter().any(|other| other.id == joint.id) {
        fail!("each joint needs an id of its own, which does not end in .slide");
    }
    joints.push(joint);
    Ok(Value::None)
}

pub const CALLS: &[Call] = &[
    Call::new(
        "shape",
        "mated(mine=None, to=None, offset=0, angle=None, flip=False) -> Shape",
        "A copy that is moved as little as will put mine against to. Plane faces meet, round faces and axes line up, and round edges and holes do both. mine may be a name; with none, the shape stands on its own origin. For several mates give lists, or a list of pairs. offset is a gap, or the distance between axes; angle is about the normal or axis. The answer says what is left free.",
        "Parts.washer(\"ISO 7089\", \"M6\").mated(to=(shape - tool).holes()[0]), tool.mated([\"side\", \"bottom\"], to=[tool.face(\"side\"), shape.face(\"+z\")], offset=[5, 1])",
        mated,
    ),
    Call::new(
        "ctx",
        "joint(id, kind, a, b, axis=None, at=None, limits=None, value=0, follows=None, ratio=None, lead=None, slide_limits=None)",
        "Lets b move on a: revolute, slider, cylindrical or fixed. Each is a body's id, a subassembly or a list of those; what is never a b stands still, as does None. axis is a round face or edge, a hole, a plane, or a direction through at. As built, it reads value. It goes ratio times as far as the joint that it follows. A cylindrical one slides by lead in a turn. set_joints poses them, and check_motion sweeps them.",
        "ctx.add(tool, id=\"pin\"), ctx.joint(\"spin\", \"revolute\", None, \"pin\", tool.face(\"side\"), limits=(0, math.pi))",
        joint,
    ),
];
