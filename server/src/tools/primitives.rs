//! The visual aids of `annotations.json`: what each kind takes.

use super::arguments::parse;
use crate::failure::{Result, fail, suggest};
use crate::script::{COLORS, color};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

type Point = [f64; 3];

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Trihedron,
    WorkPlane,
    Axis,
    PointCloud,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Trihedron {
    origin: Option<Point>,
    axis_length: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
struct WorkPlane {
    origin: Option<Point>,
    normal: Option<Point>,
    size: Option<f64>,
    color: Option<Value>,
}

#[derive(Deserialize, JsonSchema)]
struct Axis {
    from: Point,
    to: Point,
    radius: Option<f64>,
    color: Option<Value>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct PointCloud {
    #[schemars(length(min = 1, max = 1_000_000))]
    points: Vec<Point>,
    colors: Option<Vec<Value>>,
    point_radius: Option<f64>,
    default_color: Option<Value>,
}

pub fn rgba(field: &str, value: Option<&Value>, default: [f64; 4]) -> Result<[f64; 4]> {
    let channels = |value: &Value| {
        Vec::<f64>::deserialize(value).ok().filter(|all| all.iter().all(|each| (0.0..=1.0).contains(each)))
    };
    match (value.and_then(Value::as_str), value.and_then(channels).as_deref()) {
        _ if value.is_none() => Ok(default),
        (_, Some(&[red, green, blue])) => Ok([red, green, blue, default[3]]),
        (_, Some(&[red, green, blue, opacity])) => Ok([red, green, blue, opacity]),
        (Some(name), _) => match color(name) {
            Some([red, green, blue, _]) => Ok([red, green, blue, default[3]]),
            None => fail!("\"params.{field}\" is no known colour.{}", suggest(name, COLORS.map(|color| color.0))),
        },
        _ => fail!("\"params.{field}\" must be a colour's name, or 3 or 4 numbers from 0 to 1."),
    }
}

fn size(field: &str, value: Option<f64>, default: f64) -> Result<f64> {
    match value.unwrap_or(default) {
        size if size > 0.0 && size <= 1e7 => Ok(size),
        size => fail!("\"params.{field}\" must be above 0 and at most 10,000,000, not {size}."),
    }
}

fn place(field: &str, point: Point) -> Result<kernel_adapter::Vec3> {
    if point.iter().all(|each| each.abs() <= 1e7) {
        Ok(point.into())
    } else {
        fail!("\"params.{field}\" must be within 10,000,000 mm of the origin.")
    }
}

/// What is drawn for a primitive, or what is wrong with its parameters.
pub fn aids(kind: Kind, params: Value) -> Result<Vec<render::Aid>> {
    use render::Aid;
    Ok(match kind {
        Kind::Trihedron => {
            let given: Trihedron = parse(params, "params")?;
            vec![Aid::Axes {
                origin: place("origin", given.origin.unwrap_or_default())?,
                length: size("axisLength", given.axis_length, 10.0)?,
            }]
        }
        Kind::WorkPlane => {
            let given: WorkPlane = parse(params, "params")?;
            let (origin, normal) = (
                place("origin", given.origin.unwrap_or_default())?,
                place("normal", given.normal.unwrap_or([0.0, 0.0, 1.0]))?,
            );
            if kernel_adapter::math::unit(normal) == [0.0; 3].into() {
                fail!("\"params.normal\" must not be the zero vector.");
            }
            vec![Aid::Plane {
                origin,
                normal,
                size: size("size", given.size, 100.0)?,
                color: rgba("color", given.color.as_ref(), [0.5, 0.6, 0.85, 0.25])?,
            }]
        }
        Kind::Axis => {
            let given: Axis = parse(params, "params")?;
            if given.from == given.to {
                fail!("\"params.from\" and \"params.to\" must differ.");
            }
            let ends = [place("from", given.from)?, place("to", given.to)?];
            vec![Aid::Rod {
                ends,
                radius: size("radius", given.radius, 0.5)?,
                color: rgba("color", given.color.as_ref(), [1.0; 4])?,
            }]
        }
        Kind::PointCloud => {
            let given: PointCloud = parse(params, "params")?;
            if given.colors.as_ref().is_some_and(|colors| colors.len() != given.points.len()) {
                fail!("\"params.colors\" must have one colour for each of the {} points.", given.points.len());
            }
            let (radius, usual) = (
                size("pointRadius", given.point_radius, 0.5)?,
                rgba("defaultColor", given.default_color.as_ref(), [1.0, 0.85, 0.2, 1.0])?,
            );
            let ball = |(i, point): (usize, &Point)| {
                Ok(Aid::Ball {
                    center: place("points", *point)?,
                    radius,
                    color: rgba("colors", given.colors.as_ref().map(|colors| &colors[i]), usual)?,
                })
            };
            given.points.iter().enumerate().map(ball).collect::<Result<_>>()?
        }
    })
}
