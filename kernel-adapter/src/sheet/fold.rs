//! Bends a flat part of a sheet about a line. The band that the bend takes is cut out, wrapped round the bend's inside, and
//! thickened. What lies beyond it is turned.

use super::{Bending, SAME_VOLUME, bend_angle, depth, joined, upward};
use crate::geometry::Surface;
use crate::numeric::arguments::{direction, position};
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::tolerance::{NEAR, PARALLEL};
use crate::numeric::*;
use crate::ops::boolean::Boolean;
use crate::ops::emboss::wrapped_faces;
use crate::ops::sketch::region::Region;
use crate::ops::sketch::wire::Wire;
use crate::query::Gauge;
use crate::topology::{Face, Place, Shape};

/// The strip of a flat sheet that becomes a bend.
struct Band {
    /// At the start of the line, with x along it, on the skin that will be the inside. z points out of that.
    frame: Frame,
    width: f64,
    region: Region,
    block: Shape,
}

impl Band {
    /// Whether a solid is joined to its side at low y, and to the other.
    fn joins(&self, solid: &Shape) -> [bool; 2] {
        [-1.0, 1.0].map(|side| {
            solid.faces().iter().any(|face| {
                face.normal().is_some_and(|normal| normal.distance(self.frame.y * -side) < PARALLEL)
                    && (self.frame.local(face.center()).y - side * self.width / 2.0).abs() < NEAR
                    && self.block.faces().iter().any(|own| {
                        let lies_on = |a: &Face, b: &Face| b.locate(a.middle().0, NEAR, None) != Place::Outside;
                        own.normal().is_some_and(|normal| normal.dot(self.frame.y) * side > 0.99)
                            && (self.frame.local(own.center()).y - side * self.width / 2.0).abs() < NEAR
                            && (lies_on(own, face) || lies_on(face, own))
                    })
            })
        })
    }
}

impl Shape {
    /// The thinnest flat face that a line passes over, with the thickness under it.
    fn under_line(&self, line: [Vec3; 2]) -> Result<(&Face, f64)> {
        let gauge = Gauge::new(self)?;
        let holds = |face: &&Face| {
            face.normal().is_some_and(|normal| line.iter().all(|end| (end - face.center()).dot(normal).abs() < NEAR))
                && steps([0.0, 1.0], 257)
                    .any(|share| face.locate(line[0] + (line[1] - line[0]) * share, NEAR, None) == Place::Inside)
        };
        let found = self.faces().iter().filter(holds).filter_map(|face| Some((face, depth(&gauge, face.middle())?.0)));
        found
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .ok_or_else(|| Error::argument("the line does not lie on a flat face of the sheet").at(line[0]))
    }

    /// A sheet that is bent about a line on one of its flat faces. The line is the middle of the bend, and only the parts that it
    /// passes over are bent. The side of it with the point `fixed` stays, or else the heavier side. With a positive angle the
    /// other turns up: towards +Z, or on an upright face towards +Y or else +X.
    pub fn bent(&self, line: [Vec3; 2], angle: f64, fixed: Option<Vec3>, bending: &Bending) -> Result<Self> {
        self.require_workable()?;
        let along = direction("the line", position("the line", line[1])? - position("the line", line[0])?)?;
        let (face, thickness) = self.under_line(line)?;
        let (radius, turn, normal) = (bending.radius_for(thickness)?, bend_angle(angle, 1.95 * PI)?, face.middle().1);
        let (inward, neutral) = (upward(normal) * angle.signum(), radius + bending.k_factor * thickness);
        let sunk = Transform::shift(normal * if inward.dot(normal) > 0.0 { 0.0 } else { -thickness });
        let (frame, width) = (Frame::with_x(sunk.point(line[0]), inward, along), neutral * turn);
        let reach = self.bounding_box().union(Bounds::of(line)).diagonal();
        let corners = [(-1.0, -0.5), (1.0, -0.5), (1.0, 0.5), (-1.0, 0.5)];
        let strip = Wire::polygon(&corners.map(|(x, y)| frame.origin + frame.flat(x * reach, y * width)), true)?;
        let mut region = face.outline()?.transformed(&sunk)?.boolean(Boolean::Intersect, &Region::new(&strip)?)?;
        region.pieces.retain(|piece| {
            let places = piece[0].legs.iter().flat_map(|leg| [0.0, 0.5].map(|share| frame.local(leg.point(share))));
            let bounds = Bounds::of(places);
            bounds.max.x > NEAR && bounds.min.x < line[0].distance(line[1]) - NEAR
        });
        let band = Band { frame, width, block: region.extrude(-inward, thickness)?, region };
        let rest = match self.subtract(&band.block) {
            Err(error) if error.kind == ErrorKind::Empty => Vec::new(),
            rest => rest.map_err(Error::unnamed)?.solids(),
        };
        let refuse = |message: &str| Err(Error::argument(message).at((line[0] + line[1]) / 2.0));
        let kept: f64 = rest.iter().map(Self::volume).sum();
        if (kept + band.block.volume() - self.volume()).abs() > SAME_VOLUME * self.volume() {
            return refuse("the sheet is not of even thickness where it would bend");
        }
        let mut sides = [Vec::new(), Vec::new()];
        for solid in rest {
            match band.joins(&solid) {
                [true, true] => return refuse("the sheet would tear: the line must go right across what it bends"),
                [false, false] => return refuse("the bend would run into another, or leave a piece loose"),
                [_, is_high] => sides[usize::from(is_high)].push(solid),
            }
        }
        let weight = |side: usize| sides[side].iter().map(Self::volume).sum::<f64>();
        let stays = usize::from(fixed.map_or(weight(1) > weight(0), |point| frame.local(point).y > 0.0));
        let onward = frame.y * sign(stays == 0);
        let start = frame.origin - onward * (width / 2.0);
        let axis = Frame { origin: start + inward * radius, x: -inward, y: onward, z: onward.cross(inward) };
        let wrap = |point: Vec3| {
            let turned = (point - start).dot(onward) / neutral;
            axis.origin + axis.z * (point - start).dot(axis.z) + axis.radial(turned).0 * radius
        };
        let inside =
            wrapped_faces(&band.region, &frame, (&Surface::Cylinder { frame: axis, radius }, true), neutral, wrap)?;
        let motion = Transform::shift(onward * -width).then(&Transform::turning(axis.origin, axis.z, turn));
        let mut pieces = sides[stays].clone();
        pieces.push(inside.thicken(&Vec::from_iter(0..inside.faces().len()), -thickness)?.0);
        for solid in &sides[1 - stays] {
            pieces.push(solid.transformed(&motion)?);
        }
        joined(&pieces, "the part that turns")
    }
}
