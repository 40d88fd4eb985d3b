//! The calls that make solids of profiles and faces.

use super::call::Call;
use super::given::{Argument, Given, read};
use super::thing::Thing;
use super::value::Value;
use crate::failure::{Result, fail};
use crate::naming::roles::Roles;
use kernel_adapter::numeric::tolerance::SLACK;
use kernel_adapter::numeric::{InnerSpace, TAU};
use kernel_adapter::topology::Part;
use kernel_adapter::{Boolean, Extent, Extrusion, Loft, Region, Shape, Transform, Vec3, Wire};
use std::collections::HashSet;

/// Whether each is one wire. The last faces of the solid are then its ends.
fn are_plain(profiles: &[Region]) -> bool {
    profiles.iter().all(|profile| profile.wires().count() == 1)
}

fn extent(given: &Given, length: Option<f64>) -> Result<Extent> {
    let both = given.or_default("both")?;
    Ok(match given.value("until") {
        Some(_) if both || length.is_some() => fail!("give a length or until, not both"),
        Some(limit) => match limit.thing() {
            Some(Thing::Plane(plane)) => Extent::Plane(*plane),
            Some(Thing::Face(shape, index)) => Extent::Face(shape.faces()[*index].clone()),
            Some(Thing::Shape(shape)) => Extent::Shape(shape.clone()),
            _ => fail!("until must be a face, a plane or a shape, not {}", limit.excerpt()),
        },
        None => (if both { Extent::Both } else { Extent::Length })(length.map_or_else(|| given.get("length"), Ok)?),
    })
}

fn extrude(given: &Given) -> Result<(Shape, Roles)> {
    // A number in the place of the direction is the length.
    let (direction, length) = match (given.value("direction").and_then(Value::number), given.maybe("length")?) {
        (Some(length), None) => (None, Some(length)),
        (_, length) => (given.maybe("direction")?, length),
    };
    let (mut how, holes) = (Extrusion::new(extent(given, length)?), given.some::<Wire>("holes")?);
    (how.direction, how.twist_center) = (direction, given.maybe("twist_center")?);
    (how.taper, how.twist) = (given.or_default("taper")?, given.or_default("twist")?);
    let straight = if let Extent::Length(length) = how.extent { Some(length) } else { None };
    let straight = straight.filter(|_| how.taper == 0.0 && how.twist == 0.0);
    if let (Some(Thing::Wire(outline)), Some(length)) = (given.value("profile").and_then(Value::thing), straight) {
        let shape = Shape::extrude(outline, &holes, direction.map_or_else(|| outline.normal(), Ok)?, length)?;
        let region = Region::of_pieces(vec![[outline.clone()].into_iter().chain(holes).collect()])?;
        return Ok(Roles::Swept(Some(["bottom", "top"])).drawn(shape, &[region]));
    }
    let less = |region: Region, hole: &Wire| region.boolean(Boolean::Subtract, &Region::new(hole)?);
    let region = holes.iter().try_fold(given.get("profile")?, less)?;
    let (shape, roles) = if let Some(length) = straight {
        let along = direction.map_or_else(|| region.normal(), Ok)?;
        (region.extrude(along, length)?, Roles::Prisms(along * length.signum()))
    } else {
        let made = region.extruded(&how)?;
        (made.shape.clone(), Roles::of_extrusion(&made))
    };
    Ok(roles.drawn(shape, &[region]))
}

fn revolve(given: &Given) -> Result<(Shape, Roles)> {
    let (profile, angle): ([Region; 1], f64) = ([given.get("profile")?], given.maybe("angle")?.unwrap_or(TAU));
    let (origin, axis): (Vec3, Vec3) = (given.get("axis_origin")?, given.get("axis_direction")?);
    let shape = profile[0].revolve(origin, axis, angle)?;
    let roles = match (angle.abs() < TAU - SLACK, are_plain(&profile)) {
        (true, false) => {
            let (start, turn) = (profile[0].center()?, Transform::rotation(origin, axis, angle)?);
            let onward = axis.cross(start - origin) * angle;
            Roles::ending(&shape, [(start, -onward), (turn.point(start), turn.direction(onward))])
        }
        (has_ends, _) => Roles::Swept(has_ends.then_some(["start", "end"])),
    };
    Ok(roles.drawn(shape, &profile))
}

fn sweep(given: &Given) -> Result<(Shape, Roles)> {
    let (profiles, along): (Vec<Region>, Wire) = (given.some("profile")?, given.get("along")?);
    let shape = Shape::sweep_through(&profiles, &along, given.or_default("frenet")?, given.or_default("twist")?)?;
    let roles = if along.is_closed() || are_plain(&profiles) {
        Roles::Swept((!along.is_closed()).then_some(["start", "end"]))
    } else {
        let ((start, onward), end) = (along.at(0.0)?, along.at(1.0)?);
        Roles::ending(&shape, [(start, -onward), end])
    };
    Ok(roles.drawn(shape, &profiles))
}

fn loft(given: &Given) -> Result<(Shape, Roles)> {
    let (items, mut how) = (given.list::<Value>("profiles")?, Loft::default());
    let tip = |item: Option<&Value>| item.filter(|item| item.numbers().is_some()).and_then(Vec3::read).transpose();
    how.tips = [tip(items.first())?, tip(items.iter().skip(1).next_back())?];
    let inner = how.tips[0].iter().count()..items.len() - how.tips[1].iter().count();
    let profiles = inner.map(|at| read(format_args!("profiles[{at}]"), &items[at])).collect::<Result<Vec<Region>>>()?;
    (how.ruled, how.taut, how.guides) = (given.or_default("ruled")?, given.or_default("taut")?, given.some("guides")?);
    how.directions = [given.maybe("start_direction")?, given.maybe("end_direction")?];
    let shape = Shape::lofted(&profiles, &how)?;
    if how.tips == [None; 2] && are_plain(&profiles) {
        return Ok(Roles::Swept(Some(["start", "end"])).drawn(shape, &profiles));
    }
    let middles = profiles.iter().map(|profile| profile.bounds().center());
    let middles = Vec::from_iter(how.tips[0].into_iter().chain(middles).chain(how.tips[1]));
    let ends = [(0, 1), (middles.len() - 1, middles.len() - 2)];
    let ends = ends.map(|(own, next)| (middles[own], (middles[own] - middles[next]).normalize()));
    Ok(Roles::ending(&shape, ends).drawn(shape, &profiles))
}

fn thicken(given: &mut Given) -> Result<Value> {
    let (mut faces, mut seen) = (Vec::new(), HashSet::new());
    for item in given.get::<Value>("faces")?.each() {
        match item.thing() {
            Some(Thing::Face(shape, index)) => faces.push(shape.faces()[*index].clone()),
            Some(Thing::Shape(shape)) => faces.extend_from_slice(shape.faces()),
            _ => fail!("faces must hold faces, not {}", item.excerpt()),
        }
    }
    faces.retain(|face| seen.insert(face.id()));
    let (all, origin) = (Vec::from_iter(0..faces.len()), given.origin("thicken")?);
    let loose = Shape::foreign(vec![Part::Shell(faces.into_iter().collect())]);
    given.step(Some(&origin), || Ok(origin.edit(&loose, &loose.thicken(&all, given.get("by")?)?)))
}

pub const CALLS: &[Call] = &[
    Call::new(
        "Shape",
        "extrude(profile, direction=None, length=None, holes=(), taper=0, twist=0, both=False, until=None, twist_center=None) -> Shape",
        "Of a closed wire, a profile or a plane face; along its normal by default. A positive taper narrows. twist is the whole angle, about the centroid. both goes the length each way. until is a face, a plane or a shape.",
        "Shape.extrude(wire, length=5, holes=[Wire.circle(2)], taper=math.radians(3))",
        |g| g.solid_with_roles(extrude),
    ),
    Call::new(
        "Shape",
        "revolve(profile, axis_origin, axis_direction, angle=math.tau) -> Shape",
        "The profile must stay on one side of the axis.",
        "Shape.revolve(wire, (-20, 0, 0), (0, 1, 0))",
        |g| g.solid_with_roles(revolve),
    ),
    Call::new(
        "Shape",
        "sweep(profile, along, frenet=False, twist=0) -> Shape",
        "The profile starts where it lies; corners are mitred. With frenet it turns with the path's curvature, as on a helix. Several profiles, each where the path passes through it, or a twist need an open path with no corner.",
        "Shape.sweep(Wire.circle(2), Wire.polygon([(0, 0, 0), (0, 0, 20), (15, 0, 20)], closed=False))",
        |g| g.solid_with_roles(sweep),
    ),
    Call::new(
        "Shape",
        "loft(profiles, ruled=False, taut=False, start_direction=None, end_direction=None, guides=()) -> Shape",
        "Through profiles, which may be unlike and have holes; an end may be a point. Smooth, or straight if ruled. A taut one never overshoots. Guides are wires that touch every profile.",
        "Shape.loft([wire, Wire.circle(4, origin=(0, 0, 15)), (0, 0, 25)], taut=True)",
        |g| g.solid_with_roles(loft),
    ),
    Call::new(
        "Shape",
        "thicken(faces, by) -> Shape",
        "The solid between faces and their offsets: outward, or inward if negative.",
        "Shape.thicken(tool.faces()[0], 1)",
        thicken,
    ),
    Call::new(
        "Shape",
        "fill(edges) -> Face",
        "A face on a closed loop of edges or wires in space, within 1e-4 of it.",
        "Shape.fill(Wire.polygon([(0, 0, 0), (10, 0, 2), (10, 10, 0), (0, 10, 2)]))",
        |g| {
            let sheet = g.solid(Roles::Swept(None), |g| Ok(Shape::fill(&Wire::join(&g.some("edges")?)?)?))?;
            Ok(Thing::Face(read("the face", &sheet)?, 0).into())
        },
    ),
];
