//! Extrusions that taper, twist, go both ways or end on something.

use super::motion::Motion;
use super::moving_frame::MovingFrame;
use super::{allow_twist, swept};
use crate::geometry::Curve;
use crate::numeric::arguments::{direction, finite, position, size};
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::tolerance::{NEAR, OBLIQUE, PARALLEL};
use crate::numeric::*;
use crate::ops::boolean::Boolean;
use crate::ops::sketch::profile;
use crate::ops::sketch::region::Region;
use crate::ops::sketch::wire::Wire;
use crate::topology::{Entity, Face, History, Part, Shape};

/// A section twists by no more radians than this between two breaks of its motion.
const TWIST_STEP: f64 = 0.6;
/// A prism that is to be cut goes on past its limit by this share of the way.
const OVERSHOOT: f64 = 0.137;

/// How far an extrusion goes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Extent {
    /// This far, and backwards if it is negative.
    Length(f64),
    /// This far to each side of its profile.
    Both(f64),
    /// Up to a plane.
    Plane(Plane),
    /// Up to a face, or to the whole plane of a plane one.
    Face(Face),
    /// Up to where it first meets a shape.
    Shape(Shape),
}

/// How a profile is extruded.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Extrusion {
    /// How far it goes.
    pub extent: Extent,
    /// With none, the profile's normal; or the other way, if its limit lies wholly behind it.
    pub direction: Option<Vec3>,
    /// The angle at which its walls lean. A positive one narrows it.
    pub taper: f64,
    /// The angle through which its section turns, right-handed, on its way from the profile to an end.
    pub twist: f64,
    /// What that is about. With none, the profile's centroid.
    pub twist_center: Option<Vec3>,
}

impl Extrusion {
    /// A plain one along the profile's normal.
    pub fn new(extent: Extent) -> Self {
        Self { extent, direction: None, taper: 0.0, twist: 0.0, twist_center: None }
    }
}

/// An extruded solid.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Extruded {
    /// The solid.
    pub shape: Shape,
    /// The indices of the faces at its start, and of those at its end.
    pub ends: [Vec<usize>; 2],
}

impl Extruded {
    /// A solid that goes along `way` between two planes with a normal.
    fn between(shape: Shape, normal: Vec3, way: Vec3) -> Self {
        let faces = |side: f64| {
            let is_end = |face: &Face| {
                face.normal().is_some_and(|own| own.distance(normal * (side * normal.dot(way).signum())) < PARALLEL)
            };
            (0..shape.faces().len()).filter(|&at| is_end(&shape.faces()[at])).collect()
        };
        Self { ends: [-1.0, 1.0].map(faces), shape }
    }

    fn after(&self, (shape, history): (Shape, History)) -> Self {
        let now = history.successors(0, Entity::Face);
        Self { shape, ends: self.ends.each_ref().map(|end| end.iter().flat_map(|&face| now[face].clone()).collect()) }
    }

    /// What is left of it, from its start up to a tool.
    fn cut(&self, operation: Boolean, tool: Shape) -> Result<Self> {
        let (pieces, history) = self.shape.boolean(operation, &[tool]).map_err(|error| match error.kind {
            ErrorKind::Empty => Error::argument("the profile is not short of what it is to end on"),
            _ => error.unnamed(),
        })?;
        let (own, all) = (history.successors(0, Entity::Face).concat(), self.after((pieces, history)));
        let number = |face: &Face| all.shape.index().face_numbers[&face.id()];
        let has = |solid: &Shape, end: usize| {
            solid.faces().iter().find(|face| all.ends[end].contains(&number(face))).cloned()
        };
        let kept = Vec::from_iter(all.shape.solids().into_iter().filter(|solid| has(solid, 0).is_some()));
        if let Some(far) = kept.iter().find_map(|solid| has(solid, 1)) {
            return Err(Error::argument("a part of the profile misses what it is to end on").at(far.middle().0));
        } else if kept.is_empty() {
            return Err(Error::argument("the profile is not short of what it is to end on"));
        }
        let shape = Shape::compound(&kept)?;
        let faces = |test: &dyn Fn(usize) -> bool| {
            (0..shape.faces().len()).filter(|&at| test(number(&shape.faces()[at]))).collect()
        };
        Ok(Self { ends: [faces(&|face| all.ends[0].contains(&face)), faces(&|face| !own.contains(&face))], shape })
    }
}

impl Region {
    /// The solids that it sweeps out as it goes through a range of lengths along `way`, and turns by `rate` for each.
    fn twisted(&self, axis: &Frame, range: Range, rate: f64) -> Result<Shape> {
        let frame = |length: f64| Frame::with_x(axis.origin + axis.z * length, axis.z, axis.radial(rate * length).0);
        let reach = self.bounds().corners().iter().map(|corner| corner.distance(axis.origin)).fold(0.0, f64::max);
        let breaks = Vec::from_iter(steps(range, (rate.abs() * (range[1] - range[0]) / TWIST_STEP).ceil() as usize));
        let motion = MovingFrame::new(&breaks, false, reach, frame)
            .ok_or_else(|| Error::unresolved("the twist cannot be followed", axis.origin))?;
        let (motion, start) = ([Motion::Follow(motion.into())], Transform::between(&frame(0.0), &frame(range[0])));
        self.hollowed(|wire: &Wire| match (wire.transformed(&start)?, wire.legs[0].path.curve()) {
            // A circle about the axis still gives a cylinder.
            (moved, Curve::Circle { frame, .. })
                if wire.legs.len() == 1 && frame.origin.distance(axis.origin) < NEAR =>
            {
                Shape::extrude(&moved, &[], axis.z, range[1] - range[0])
            }
            (moved, _) => swept(&profile::face(Frame::new(moved.ends()[0], axis.z), &moved, &[])?, &motion, false),
        })
    }

    /// The prism from its plane up to a limit.
    fn until(&self, limit: &Extent, way: Vec3, may_turn: bool) -> Result<(Extruded, Vec3)> {
        let (own, corners) = (self.plane()?, self.bounds().corners());
        let (plane, tool) = match limit {
            Extent::Face(face) if face.normal().is_none() => {
                (None, Some((Boolean::Split, Shape::foreign(vec![Part::Face(face.clone())]))))
            }
            Extent::Shape(shape) => (None, Some((Boolean::Subtract, shape.clone()))),
            Extent::Face(face) => (Some(face.plane()?), None),
            Extent::Plane(plane) => (Some(*plane), None),
            Extent::Length(_) | Extent::Both(_) => (None, None),
        };
        let lengths = match (plane, &tool) {
            (Some(plane), _) if plane.normal().dot(way).abs() > OBLIQUE => {
                corners.map(|corner| -plane.0.local(corner).z / plane.normal().dot(way))
            }
            (_, Some((_, tool))) => tool.bounding_box().corners().map(|corner| own.local(corner).z / own.z.dot(way)),
            _ => return Err(Error::argument("the direction runs along the plane that it is to end on")),
        };
        let side = sign(!may_turn || lengths.iter().any(|&length| length > NEAR));
        let (way, farthest) = (way * side, lengths.iter().map(|length| length * side).fold(0.0, f64::max));
        if farthest <= NEAR {
            return Err(Error::argument("what the extrusion is to end on does not lie ahead of the profile"));
        }
        let prism = Extruded::between(self.extrude(way, farthest * (1.0 + OVERSHOOT))?, own.z, way);
        let beyond =
            |plane: Plane| prism.shape.half_space(plane.origin(), plane.normal() * plane.normal().dot(way).signum());
        let (operation, tool) =
            tool.map_or_else(|| beyond(plane.unwrap_or(Plane::XY)).map(|tool| (Boolean::Subtract, tool)), Ok)?;
        Ok((prism.cut(operation, tool)?, way))
    }

    /// [`Region::extrude`], with more to choose.
    pub fn extruded(&self, how: &Extrusion) -> Result<Extruded> {
        let (plane, twist, taper) = (self.plane()?, allow_twist(how.twist)?, finite("the taper", how.taper)?);
        let way = direction("the direction", how.direction.map_or_else(|| self.normal(), Ok)?)?;
        if (twist != 0.0 || taper != 0.0) && way.cross(plane.z).magnitude() > PARALLEL {
            return Err(Error::argument("with a taper or a twist, the direction must be square to the profile"));
        } else if twist != 0.0 && (taper != 0.0 || !matches!(how.extent, Extent::Length(_) | Extent::Both(_))) {
            return Err(Error::argument(
                "a twist needs a length, and can have no taper. Sweep through several profiles for both",
            ));
        }
        let is_both = matches!(how.extent, Extent::Both(_));
        let (plain, way) = match how.extent {
            Extent::Length(length) | Extent::Both(length) => {
                let (way, length) = (way * finite("the length", length)?.signum(), size("the length", length.abs())?);
                let from = if is_both { -length } else { 0.0 };
                let shape = if twist == 0.0 {
                    self.transformed(&Transform::shift(way * from))?.extrude(way, length - from)?
                } else {
                    let center =
                        position("the centre of the twist", how.twist_center.map_or_else(|| self.center(), Ok)?)?;
                    self.twisted(
                        &Frame::new(center - plane.z * plane.local(center).z, way),
                        [from, length],
                        twist / length,
                    )?
                };
                (Extruded::between(shape, plane.z, way), way)
            }
            ref limit => self.until(limit, way, how.direction.is_none())?,
        };
        if taper == 0.0 {
            return Ok(plain);
        }
        let walls = Vec::from_iter(
            (0..plain.shape.faces().len()).filter(|face| !plain.ends.iter().any(|end| end.contains(face))),
        );
        let draft = if is_both { Shape::draft_parted } else { Shape::draft };
        Ok(plain.after(draft(&plain.shape, &walls, way, taper, plane.origin).map_err(Error::unnamed)?))
    }
}
