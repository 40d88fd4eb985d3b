//! The pen, which draws a wire a segment at a time.

use super::call::Call;
use super::given::{Given, give, read};
use super::value::Value;
use crate::failure::{Result, fail};
use kernel_adapter::{Pen, Vec3};

/// The pen after one more segment, which the call may name.
fn draw(given: &Given, segment: impl FnOnce(Pen) -> Result<kernel_adapter::Result<Pen>>) -> Result<Value> {
    let pen = segment(given.this()?)??;
    Ok(if let Some(name) = given.maybe::<String>("name")? { pen.named(&name) } else { pen }.into())
}

/// A point that is given as one, or by its coordinates.
fn point(given: &Given, name: &str) -> Result<Vec3> {
    match given.rest.is_empty() {
        true => given.get(name),
        false => read(name, &Value::Tuple([given.get(name)?].into_iter().chain(given.rest.iter().cloned()).collect())),
    }
}

fn line_by(given: &Given, by: Vec3) -> Result<Value> {
    draw(given, |pen| {
        let end = pen.position() + by;
        Ok(pen.line_to(end))
    })
}

fn arc(given: &Given, pen: Pen) -> Result<kernel_adapter::Result<Pen>> {
    let (end, clockwise) = (given.get("end")?, given.maybe::<bool>("clockwise")?);
    Ok(match (given.maybe::<f64>("radius")?, given.maybe("through")?, given.maybe("center")?) {
        (Some(radius), None, None) => {
            pen.arc_of_radius(end, if clockwise == Some(true) { -radius.abs() } else { radius })
        }
        (None, Some(through), None) if clockwise.is_none() => pen.arc_through(through, end),
        (None, None, Some(center)) => pen.arc_about(end, center, clockwise),
        _ => fail!("give one of radius, through and center. clockwise goes only with a radius or a center"),
    })
}

fn axis(given: &Given) -> Result<Vec3> {
    match given.value("axis").and_then(Value::text).map(str::to_lowercase).as_deref() {
        Some("x") => Ok(Vec3::unit_x()),
        Some("y") => Ok(Vec3::unit_y()),
        _ => given.get("axis"),
    }
}

pub const CALLS: &[Call] = &[
    Call::new(
        "Wire",
        "path(start=(0,0), *more) -> Pen",
        "A pen, which draws in XY. Each of its calls gives a new one. name= names the face that a segment gives.",
        "Wire.path((0, 0)).line_to((20, 0), name=\"sole\").tangent_arc_to((20, 10)).close()",
        |g| give(Pen::new(if g.value("start").is_some() { point(g, "start")? } else { g.place("start")? })),
    ),
    Call::new(
        "pen",
        "line_to(end, *more, name=None) -> Pen",
        "To a point, or to x, y.",
        "pen.line_to((10, 10))",
        |g| draw(g, |pen| Ok(pen.line_to(point(g, "end")?))),
    ),
    Call::new(
        "pen",
        "line_by(by, *more, name=None) -> Pen",
        "By a vector, or by dx, dy.",
        "pen.line_by((0, 10))",
        |g| line_by(g, point(g, "by")?),
    ),
    Call::new(
        "pen",
        "polar(length, angle, name=None) -> Pen",
        "A line at an angle from +X.",
        "pen.polar(10, math.radians(120))",
        |g| {
            let (sin, cos) = g.get::<f64>("angle")?.sin_cos();
            line_by(g, Vec3::new(cos, sin, 0.0) * g.get::<f64>("length")?)
        },
    ),
    Call::new(
        "pen",
        "arc_to(end, radius=None, through=None, center=None, clockwise=None, name=None) -> Pen",
        "By radius it is the shorter arc, anticlockwise unless that is negative. About a center it is the shorter, unless clockwise is given.",
        "pen.arc_to((10, 10), radius=6)",
        |g| draw(g, |pen| arc(g, pen)),
    ),
    Call::new(
        "pen",
        "tangent_arc_to(end, *more, name=None) -> Pen",
        "Carries on with no corner.",
        "pen.tangent_arc_to((15, 5))",
        |g| draw(g, |pen| Ok(pen.tangent_arc_to(point(g, "end")?))),
    ),
    Call::new(
        "pen",
        "spline_to(points, tangent=None, name=None) -> Pen",
        "Carries on smoothly through points. tangent is its direction at the last.",
        "pen.spline_to([(15, 4), (12, 10)], tangent=(0, 1))",
        |g| draw(g, |pen| Ok(pen.spline_to(&g.some("points")?, g.maybe("tangent")?))),
    ),
    Call::new(
        "pen",
        "close(name=None) -> Wire",
        "With a line back to the start, if one is needed.",
        "pen.line_by((0, 5)).close()",
        |g| give(read::<Pen>("the pen", &draw(g, |pen| Ok(pen.home()))?)?.end()),
    ),
    Call::new(
        "pen",
        "mirrored_close(axis) -> Wire",
        "With its mirror image in \"x\", \"y\" or a direction through the origin.",
        "pen.line_to((0, 8)).mirrored_close(\"y\")",
        |g| give(g.this::<Pen>()?.mirrored_close(axis(g)?)),
    ),
    Call::new("pen", "end() -> Wire", "Left open.", "pen.end()", |g| give(g.this::<Pen>()?.end())),
];
