//! The calls that make wires.

use super::call::Call;
use super::given::{Given, give, read};
use super::shapes::alignment;
use super::value::Value;
use crate::failure::{Result, fail};
use kernel_adapter::{Transform, Vec3, Wire};

fn rectangle(given: &mut Given) -> Result<Value> {
    let (width, height) = (given.get("width")?, given.get("height")?);
    let wire = Wire::rectangle(width, height)?;
    let Some(shares) = alignment(given, 2)? else { return Ok(wire.into()) };
    give(wire.transformed(&Transform::translation(Vec3::new(
        (0.5 - shares.x) * width,
        (0.5 - shares.y) * height,
        0.0,
    ))?))
}

fn interpolate(given: &mut Given) -> Result<Value> {
    let (points, listed) = (given.list::<Vec3>("points")?, given.list::<Value>("tangents")?);
    let tangent = |value: &Value| (!matches!(value, Value::None)).then(|| read("each tangent", value)).transpose();
    let mut tangents = listed.iter().map(tangent).collect::<Result<Vec<_>>>()?;
    if tangents.len() == 2 {
        tangents.splice(1..1, vec![None; points.len().saturating_sub(2)]);
    } else if ![0, points.len()].contains(&tangents.len()) {
        fail!("tangents must have 2 items, for the ends, or one for each of the {} points", points.len());
    }
    give(Wire::interpolate_along(&points, &tangents, given.or_default("closed")?))
}

pub const CALLS: &[Call] = &[
    Call::new(
        "Wire",
        "polygon(points, closed=True) -> Wire",
        "Straight lines through points.",
        "Wire.polygon([(0, 0), (30, 0), (0, 20)])",
        |g| give(Wire::polygon(&g.list("points")?, g.maybe("closed")?.unwrap_or(true))),
    ),
    Call::new(
        "Wire",
        "rectangle(width, height, align=None) -> Wire",
        "In the XY plane, centred unless align is given as for a box.",
        "Wire.rectangle(30, 20)",
        rectangle,
    ),
    Call::new(
        "Wire",
        "slot(length, width) -> Wire",
        "Along X, centred, with round ends. The length is overall.",
        "Wire.slot(20, 6)",
        |g| give(Wire::slot(g.get("length")?, g.get("width")?)),
    ),
    Call::new(
        "Wire",
        "regular_polygon(sides, radius) -> Wire",
        "The radius is to the corners. One is on +X.",
        "Wire.regular_polygon(6, 5)",
        |g| give(Wire::regular_polygon(g.get("sides")?, g.get("radius")?)),
    ),
    Call::new(
        "Wire",
        "circle(radius, origin=(0,0,0), normal=(0,0,1)) -> Wire",
        "A whole circle.",
        "Wire.circle(5, origin=(10, 0))",
        |g| give(Wire::circle(g.place("origin")?, g.direction("normal")?, g.get("radius")?)),
    ),
    Call::new(
        "Wire",
        "ellipse(major_radius, minor_radius) -> Wire",
        "Centred, with the first radius along X.",
        "Wire.ellipse(12, 5)",
        |g| give(Wire::ellipse(g.get("major_radius")?, g.get("minor_radius")?)),
    ),
    Call::new("Wire", "line(start, end) -> Wire", "One straight line.", "Wire.line((0, 0), (10, 0))", |g| {
        give(Wire::polygon(&[g.get("start")?, g.get("end")?], false))
    }),
    Call::new(
        "Wire",
        "arc(start, midpoint, end) -> Wire",
        "Part of the circle through three points.",
        "Wire.arc((0, 0), (5, 5), (10, 0))",
        |g| give(Wire::arc(g.get("start")?, g.get("midpoint")?, g.get("end")?)),
    ),
    Call::new(
        "Wire",
        "interpolate(points, closed=False, tangents=None) -> Wire",
        "A smooth curve through points. tangents are its directions at both ends, or at each point, where some may be None.",
        "Wire.interpolate([(0, 0), (10, 4), (20, 0)], tangents=[(0, 1), (1, 0)])",
        interpolate,
    ),
    Call::new(
        "Wire",
        "bezier(points) -> Wire",
        "With these control points.",
        "Wire.bezier([(0, 0), (5, 10), (10, 0)])",
        |g| give(Wire::bezier(&g.list("points")?)),
    ),
    Call::new(
        "Wire",
        "helix(radius, pitch, turns) -> Wire",
        "Right-handed, about +Z, from +X.",
        "Wire.helix(10, 4, 3)",
        |g| give(Wire::helix(g.get("radius")?, g.get("pitch")?, g.get("turns")?)),
    ),
    Call::new(
        "Wire",
        "join(wires) -> Wire",
        "Wires or edges whose ends meet, in any order, as one. Also a + b of open wires.",
        "Wire.join([Wire.line((0, 0), (10, 0)), Wire.arc((10, 0), (5, 5), (0, 0))])",
        |g| give(Wire::join(&g.list("wires")?)),
    ),
    Call::new(
        "Wire",
        "hull(items) -> Wire",
        "A band stretched round points and circles, with true arcs.",
        "Wire.hull([Wire.circle(8), Wire.circle(3, origin=(30, 0)), (10, 15)])",
        |g| give(Wire::hull(&g.list("items")?)),
    ),
    Call::new(
        "Wire",
        "tangent_lines(a, b) -> list[Wire]",
        "Every line that touches two circles, or a point and a circle. The outer ones come first, the left before the right.",
        "Wire.tangent_lines(Wire.circle(8), (20, 0))",
        |g| Ok(Wire::tangent_lines(g.get("a")?, g.get("b")?)?.into_iter().collect()),
    ),
    Call::new(
        "Wire",
        "tangent_arcs(a, b, radius) -> list[Wire]",
        "Every arc from a point, line or circle to another that touches both, the shortest first.",
        "Wire.tangent_arcs(Wire.circle(8), Wire.circle(3, origin=(30, 0)), 40)",
        |g| Ok(Wire::tangent_arcs(g.get("a")?, g.get("b")?, g.get("radius")?)?.into_iter().collect()),
    ),
    Call::new(
        "wire edge",
        "point_at(t) -> Vec",
        "At a share of its length, from 0 to 1.",
        "wire.point_at(0.25)",
        |g| Ok(g.this::<Wire>()?.at(g.get("t")?)?.0.into()),
    ),
    Call::new("wire edge", "tangent_at(t) -> Vec", "Its direction there.", "wire.tangent_at(0.25)", |g| {
        Ok(g.this::<Wire>()?.at(g.get("t")?)?.1.into())
    }),
    Call::new("wire", "reversed() -> Wire", "From its other end.", "wire.reversed()", |g| {
        Ok(g.this::<Wire>()?.reversed().into())
    }),
];
