//! Scaling by a factor for each axis.
//!
//! Planes stay planes, cylinders become cylinders or the walls of ellipses, and what is round stays so if it is stretched along
//! its axis. Other round surfaces become the rational splines that they are exactly.

use super::local::Workbench;
use super::sketch::region::Region;
use super::sketch::splines::together;
use super::sketch::wire::{Leg, Wire};
use super::sweep::motion::Motion;
use crate::assemble::assemble;
use crate::geometry::fit::fit_surface;
use crate::geometry::{Curve, Form, Freeform, Path, Surface};
use crate::numeric::arguments::{finite, fits, position};
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::{FREEFORM_FIT, LINEAR, NEAR, ROUNDING};
use crate::numeric::*;
use crate::topology::{Face, History, Shape, Tags};
use crate::validate::{Basis, admit};

#[derive(Clone, Copy)]
struct Stretch {
    center: Vec3,
    factors: Vec3,
}

impl Stretch {
    fn new(center: Vec3, factors: Vec3) -> Result<Self> {
        match [factors.x, factors.y, factors.z]
            .into_iter()
            .find(|&factor| !finite("", factor).is_ok_and(|factor| factor > 0.0))
        {
            Some(factor) => Err(Error::argument(format!("each scale must be above 0, not {factor}"))),
            None => Ok(Self { center: position("the centre", center)?, factors }),
        }
    }

    fn vector(&self, vector: Vec3) -> Vec3 {
        vector.zip(self.factors, |a, b| a * b)
    }

    fn point(&self, point: Vec3) -> Vec3 {
        self.center + self.vector(point - self.center)
    }

    fn normal(&self, normal: Vec3) -> Vec3 {
        unit(normal.zip(self.factors, |a, b| a / b))
    }

    fn path(&self, path: &Path) -> Result<Path> {
        path.mapped(|point| self.point(point))
            .ok_or_else(|| Error::unresolved("a curve cannot be stretched", path.ends()[0]))
    }

    /// The surface of a path that turns about an axis, which lies in one plane with it.
    fn round(&self, axis: &Frame, meridian: &Path) -> Option<Surface> {
        let [x, y, z] = [axis.x, axis.y, axis.z].map(|way| self.vector(way));
        if [x.dot(y), x.dot(z), y.dot(z), x.magnitude2() - y.magnitude2()]
            .iter()
            .all(|off| off.abs() < ROUNDING * x.magnitude2())
        {
            return Motion::Turn { axis: Frame::new(self.point(axis.origin), unit(z)), angle: TAU }
                .wall(&self.path(meridian).ok()?);
        }
        let net = |path: &Path| {
            together(&[Leg { path: path.clone(), forward: true }], path.ends()[0].distance(path.ends()[1]) < LINEAR)
        };
        let (mut round, along) =
            (net(&Path::new(Curve::Circle { frame: Plane::XY.0, radius: 1.0 }, [0.0, TAU]))?, net(meridian)?);
        for row in &mut round.rows {
            let (turn, weight) = (row[0].truncate() / row[0].w, row[0].w);
            let turned = |own: &Vec<Vec4>| {
                let (point, out) =
                    (own[0].truncate() / own[0].w, across(own[0].truncate() / own[0].w - axis.origin, axis.z));
                self.point(point + out * (turn.x - 1.0) + axis.z.cross(out) * turn.y).extend(1.0) * (weight * own[0].w)
            };
            *row = along.rows.iter().map(turned).collect();
        }
        Some(round.surface(along.knots))
    }

    fn surface(&self, face: &Face) -> Option<Surface> {
        let (surface, Rect([us, vs])) = (face.surface(), face.rect());
        let wall = |path: &Path, way: Vec3| {
            let (path, way) = (self.path(path).ok()?, self.vector(way));
            Motion::Slide { direction: unit(way), length: way.magnitude() * (vs[1] - vs[0]) }.wall(&path)
        };
        let whole = |axis: usize, range: Range| {
            surface
                .period(axis)
                .filter(|period| range[1] - range[0] > period - NEAR)
                .map_or(range, |period| [range[0], range[0] + period])
        };
        match surface {
            Surface::Plane(frame) => Some(Surface::Plane(Frame::new(self.point(frame.origin), self.normal(frame.z)))),
            Surface::Cylinder { frame, .. } => wall(&surface.iso(1, vs[0], whole(0, us))?, frame.z),
            Surface::Freeform(freeform) => match freeform.form() {
                Form::Spline(spline) => {
                    Some(Freeform::surface(Form::Spline(spline.mapped(|point| self.point(point))), freeform.window()))
                }
                Form::Extrusion { direction, .. } => wall(&surface.iso(1, vs[0], whole(0, us))?, *direction),
                Form::Revolution { origin, axis, .. } => {
                    self.round(&Frame::new(*origin, *axis), &surface.iso(0, us[0], whole(1, vs))?)
                }
                Form::Offset { .. } => {
                    fit_surface(&[surface.breaks(0, us), surface.breaks(1, vs)], FREEFORM_FIT, |uv| {
                        self.point(surface.point(uv))
                    })
                }
            },
            _ => self
                .round(&Frame::new(surface.frame()?.origin, surface.frame()?.z), &surface.iso(0, us[0], whole(1, vs))?),
        }
    }
}

impl Shape {
    /// The shape scaled about a point by a factor along each of X, Y and Z.
    pub fn stretch(&self, center: Vec3, factors: Vec3) -> Result<(Self, History)> {
        let stretch = Stretch::new(center, factors)?;
        fits(Bounds::of(self.bounding_box().corners().map(|corner| stretch.point(corner))))?;
        self.require_workable()?;
        self.edit_each_solid(|solid| Some(solid.stretched(stretch)))
    }

    fn stretched(&self, stretch: Stretch) -> Result<(Self, History)> {
        let (Workbench { mut graph, mut protos, sides, .. }, most) =
            (Workbench::new(self)?, stretch.factors.x.max(stretch.factors.y).max(stretch.factors.z));
        let grown = |tolerance: f64| if tolerance > LINEAR { tolerance * most.max(1.0) } else { tolerance };
        for node in &mut graph.nodes {
            (node.point, node.tolerance, node.original) = (stretch.point(node.point), grown(node.tolerance), None);
        }
        for (segment, _) in graph.segments.iter_mut().zip(sides).filter(|(_, faces)| faces.is_some()) {
            (segment.path, segment.tolerance, segment.original) =
                (stretch.path(&segment.path)?, grown(segment.tolerance), None);
        }
        for (proto, face) in protos.iter_mut().zip(self.faces()) {
            let (middle, outward) = face.middle();
            proto.surface =
                stretch.surface(face).ok_or_else(|| Error::unresolved("a face cannot be stretched", middle))?;
            let reversed =
                proto.surface.signed_distance(stretch.point(middle)).normal.dot(stretch.normal(outward)) < 0.0;
            proto.half_edges.iter_mut().for_each(|half| *half = half.flipped(reversed != proto.reversed));
            (proto.reversed, proto.original, proto.pcurves) = (reversed, None, Default::default());
        }
        let (made, mut tags) = (assemble(&mut graph, &mut protos)?, Tags::default());
        made.tag(&graph, &protos, &mut tags);
        let result = admit(&made.faces, Basis::Nothing)?;
        Ok((result.clone(), History { inputs: vec![self.clone()], result, tags }))
    }
}

impl Wire {
    /// The wire scaled about a point by a factor along each of X, Y and Z.
    pub fn stretched(&self, center: Vec3, factors: Vec3) -> Result<Self> {
        let stretch = Stretch::new(center, factors)?;
        fits(Bounds::of(self.bounds().corners().map(|corner| stretch.point(corner))))?;
        let legs = self.legs.iter().map(|leg| Ok(Leg { path: stretch.path(&leg.path)?, forward: leg.forward }));
        let mut wire = self.with_legs(legs.collect::<Result<_>>()?).facing(stretch.normal(self.drawing.up));
        wire.drawing.names.iter_mut().for_each(|name| name.1 = stretch.point(name.1));
        Ok(wire)
    }
}

impl Region {
    /// The region scaled about a point by a factor along each of X, Y and Z.
    pub fn stretched(&self, center: Vec3, factors: Vec3) -> Result<Self> {
        self.with_wires(|wire| wire.stretched(center, factors))
    }
}
