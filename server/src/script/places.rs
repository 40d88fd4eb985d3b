//! Vectors, planes and patterns of places.

use super::call::Call;
use super::given::{Given, give};
use super::thing::Thing;
use super::value::Value;
use crate::failure::{Result, fail};
use kernel_adapter::numeric::{InnerSpace, TAU};
use kernel_adapter::{Plane, Vec3, Wire, grid, honeycomb};

fn this(given: &Given) -> Result<Vec3> {
    given.this.and_then(Thing::vector).map_or_else(|| fail!("it works only on a vector"), Ok)
}

fn vector(given: &mut Given) -> Result<Value> {
    let is_whole = given.value("y").is_none() && given.value("x").is_some_and(|x| x.number().is_none());
    Ok(if is_whole { given.get("x")? } else { Vec3::new(given.get("x")?, given.get("y")?, given.or_default("z")?) }
        .into())
}

pub const CALLS: &[Call] = &[
    Call::new(
        "",
        "Vec(x, y=None, z=0) -> Vec",
        "Has + - * /, and is a sequence. Points that come back are these.",
        "Vec(1, 2) * 3 - (0, 0, 1)",
        vector,
    ),
    Call::new("point axis", "dot(other) -> float", "", "Vec(1, 2).dot((3, 4))", |g| {
        Ok(this(g)?.dot(g.get("other")?).into())
    }),
    Call::new("point axis", "cross(other) -> Vec", "", "Vec(1, 0).cross((0, 1))", |g| {
        Ok(this(g)?.cross(g.get("other")?).into())
    }),
    Call::new(
        "point axis",
        "unit() -> Vec",
        "The same way, with a length of 1.",
        "Vec(3, 4).unit()",
        |g| match this(g)? {
            vector if vector.magnitude() > 0.0 => Ok(vector.normalize().into()),
            _ => fail!("a vector with no length has no direction"),
        },
    ),
    Call::new(
        "",
        "Plane(origin, normal, x_direction=None) -> Plane",
        "By default its x is level and its y points up. Plane.XY, Plane.YZ and Plane.XZ have the normals +Z, +X and -Y.",
        "Plane((0, 0, 5), (1, 1, 0))",
        |g| give(Plane::new(g.get("origin")?, g.get("normal")?, g.maybe("x_direction")?)),
    ),
    Call::new("plane", "offset(distance) -> Plane", "Moved along its normal.", "Plane.XY.offset(10)", |g| {
        give(g.this::<Plane>()?.offset(g.get("distance")?))
    }),
    Call::new("plane", "point(u, v) -> Vec", "The point that is drawn at (u, v).", "Plane.YZ.point(2, 3)", |g| {
        Ok(g.this::<Plane>()?.point(g.get("u")?, g.get("v")?).into())
    }),
    Call::new(
        "Places",
        "grid(dx, dy, nx, ny) -> list[Vec]",
        "Columns and rows, centred on the origin.",
        "Places.grid(30, 20, 3, 2)",
        |g| Ok(grid([g.get("dx")?, g.get("dy")?], [g.get("nx")?, g.get("ny")?])?.into_iter().collect()),
    ),
    Call::new(
        "Places",
        "hex(spacing, nx, ny) -> list[Vec]",
        "The same as in a honeycomb, each spacing from its neighbours.",
        "Places.hex(6, 4, 3)",
        |g| Ok(honeycomb(g.get("spacing")?, [g.get("nx")?, g.get("ny")?])?.into_iter().collect()),
    ),
    Call::new(
        "Places",
        "polar(radius, count, start=0, angle=math.tau) -> list[Plane]",
        "Round Z, each with its x outward; place i is at start + i * angle / count. A plane serves as its origin where a point is wanted.",
        "Places.polar(20, 6)",
        |g| {
            let angle = g.maybe("angle")?.unwrap_or(TAU);
            Ok(Plane::polar(g.get("radius")?, g.get("count")?, g.or_default("start")?, angle)?.into_iter().collect())
        },
    ),
    Call::new(
        "Places",
        "along(wire, count) -> list[Plane]",
        "At even steps, each with its x along the wire. An open wire has one at each end.",
        "Places.along(wire, 8)",
        |g| Ok(g.get::<Wire>("wire")?.places(g.get("count")?)?.into_iter().collect()),
    ),
];
