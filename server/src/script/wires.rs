//! The calls that make wires.

use super::call::{Call, Given};
use super::object::Thing;
use crate::failure::{Result, fail};
use kernel_adapter::Wire;
use starlark::values::Value;

fn give<'v>(given: &Given<'v, '_, '_>, wire: kernel_adapter::Result<Wire>) -> Result<Value<'v>> {
    given.give(Thing::Wire(wire?))
}

pub const CALLS: &[Call] = &[
    Call::new(
        "Wire",
        "polygon(points, closed=True)",
        "Straight lines through points.",
        "Wire.polygon([(0, 0), (30, 0), (0, 20)])",
        |g| give(g, Wire::polygon(&g.list("points")?, g.maybe("closed")?.unwrap_or(true))),
    ),
    Call::new("Wire", "rectangle(width, height)", "Centred, in the XY plane.", "Wire.rectangle(30, 20)", |g| {
        give(g, Wire::rectangle(g.get("width")?, g.get("height")?))
    }),
    Call::new(
        "Wire",
        "circle(radius, origin=(0,0,0), normal=(0,0,1))",
        "A whole circle.",
        "Wire.circle(5, origin=(10, 0))",
        |g| give(g, Wire::circle(g.place("origin")?, g.direction("normal")?, g.get("radius")?)),
    ),
    Call::new(
        "Wire",
        "ellipse(major_radius, minor_radius)",
        "Centred, with the first radius along X.",
        "Wire.ellipse(12, 5)",
        |g| give(g, Wire::ellipse(g.get("major_radius")?, g.get("minor_radius")?)),
    ),
    Call::new("Wire", "line(start, end)", "One straight line.", "Wire.line((0, 0), (10, 0))", |g| {
        give(g, Wire::polygon(&[g.get("start")?, g.get("end")?], false))
    }),
    Call::new(
        "Wire",
        "arc(start, midpoint, end)",
        "Part of the circle through three points.",
        "Wire.arc((0, 0), (5, 5), (10, 0))",
        |g| give(g, Wire::arc(g.get("start")?, g.get("midpoint")?, g.get("end")?)),
    ),
    Call::new(
        "Wire",
        "interpolate(points, closed=False)",
        "A smooth curve through points.",
        "Wire.interpolate([(0, 0), (10, 4), (20, 0), (10, -6)], closed=True)",
        |g| give(g, Wire::interpolate(&g.list("points")?, g.maybe("closed")?.unwrap_or(false))),
    ),
    Call::new("Wire", "helix(radius, pitch, turns)", "Right-handed, about +Z, from +X.", "Wire.helix(10, 4, 3)", |g| {
        give(g, Wire::helix(g.get("radius")?, g.get("pitch")?, g.get("turns")?))
    }),
    Call::new(
        "Wire",
        "join(wires)",
        "Wires whose ends meet, as one.",
        "Wire.join([Wire.line((0, 0), (10, 0)), Wire.arc((10, 0), (5, 5), (0, 0))])",
        |g| give(g, Wire::join(&g.list("wires")?)),
    ),
    Call::new("wire", "filleted(radius)", "A plane wire with its corners rounded.", "wire.filleted(2)", |g| {
        match g.this {
            Some(Thing::Wire(wire)) => give(g, wire.filleted(g.get("radius")?)),
            _ => fail!("it works only on a wire"),
        }
    }),
];
