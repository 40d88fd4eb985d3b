//! Areas of a plane: their corners and offsets, text, and outlines from files.

use super::call::Call;
use super::given::{Given, give};
use super::thing::Thing;
use super::value::Value;
use crate::failure::{Result, fail};
use crate::lettering::lettering;
use crate::naming::roles::Roles;
use kernel_adapter::{Region, Vec3, Wire};

fn text(given: &Given) -> Result<Region> {
    let align = given
        .maybe::<String>("align")?
        .map_or(Some(0), |align| ["left", "center", "right"].iter().position(|known| *known == align));
    let Some(align) = align else { fail!("align must be \"left\", \"center\" or \"right\"") };
    let font = given.maybe::<String>("font")?.map(|path| given.run.host.settings().bytes(&path)).transpose()?;
    lettering(
        &given.get::<String>("text")?,
        given.get("height")?,
        given.place("at")?,
        align as f64 / 2.0,
        font.as_deref(),
    )
}

fn offset(given: &mut Given) -> Result<Value> {
    let (by, join) = (given.get("by")?, given.or_default("join")?);
    match given.this {
        Some(Thing::Wire(wire)) if !wire.is_closed() => give(Region::around(wire, by, join)),
        _ => give(given.this::<Region>()?.offset_joined(by, join)),
    }
}

type Cut<T> = fn(&T, f64, Option<&[Vec3]>) -> kernel_adapter::Result<T>;

fn corners(given: &Given, size: &str, of_wire: Cut<Wire>, of_region: Cut<Region>) -> Result<Value> {
    let (size, at) = (given.get(size)?, given.value("at").map(|_| given.some("at")).transpose()?);
    match given.this {
        Some(Thing::Wire(wire)) => give(of_wire(wire, size, at.as_deref())),
        _ => give(of_region(&given.this()?, size, at.as_deref())),
    }
}

pub const CALLS: &[Call] = &[
    Call::new(
        "Wire",
        "text(text, height, at=(0,0,0), align=\"left\", font=None) -> Profile",
        "Letters in the XY plane, from the baseline at at. height is that of a capital; align may be center or right. font is a TrueType or OpenType file.",
        "Wire.text(\"A1\", 5)",
        |g| Ok(text(g)?.into()),
    ),
    Call::new(
        "Shape",
        "text(text, height, depth, at=(0,0,0), align=\"left\", font=None) -> Shape",
        "The same extruded along Z, to add or subtract.",
        "shape - Shape.text(\"OK\", 6, -0.5, at=(0, -3, 5), align=\"center\")",
        |g| {
            let depth: f64 = g.get("depth")?;
            g.solid(Roles::Prisms(Vec3::unit_z() * depth), |g| Ok(text(g)?.extrude(Vec3::unit_z(), depth)?))
        },
    ),
    Call::new(
        "Wire",
        "read(path, layer=None) -> Profile",
        "What the closed outlines of a DXF or SVG file enclose, in mm. One inside another is a hole. layer is a DXF layer, or the id or label of an SVG element.",
        "",
        |g| {
            let outline =
                g.run.host.settings().outline(&g.get::<String>("path")?, g.maybe::<String>("layer")?.as_deref())?;
            g.run.outcome.warnings.extend(outline.warnings);
            Ok(outline.region.into())
        },
    ),
    Call::new(
        "wire profile",
        "filleted(radius, at=None) -> Self",
        "With its corners rounded: all, or those nearest some points.",
        "wire.filleted(2, at=[(10, 5), (-10, 5)])",
        |g| corners(g, "radius", Wire::filleted_at, Region::filleted_at),
    ),
    Call::new(
        "wire profile",
        "chamfered(distance, at=None) -> Self",
        "The same, cut straight.",
        "wire.chamfered(1)",
        |g| corners(g, "distance", Wire::chamfered_at, Region::chamfered_at),
    ),
    Call::new(
        "wire profile",
        "offset(by, join=\"sharp\") -> Profile",
        "What it encloses, grown outward; inward if negative. Pieces may part, merge or vanish. join=\"round\" rounds the corners that open. Of an open wire, the band on both sides. a + b, a - b and a & b of closed wires give profiles too.",
        "wire.offset(2) - wire",
        offset,
    ),
    Call::new("profile", "wires() -> list[Wire]", "Its outlines and holes.", "(wire - Wire.circle(2)).wires()", |g| {
        Ok(g.this::<Region>()?.wires().cloned().collect())
    }),
];
