//! A rib: a thin wall that fills the space from a line to a body.
//!
//! ```text
//!      ██╲               The line is lengthened into the body at each end that points at it, and is swept
//!      ██ ╲  line        towards the body and far beyond. Of that slab, less the body, the pieces that
//!      ██ ↙╲             are next to the line are the rib.
//!      ████████
//! ```

use crate::geometry::Path;
use crate::numeric::arguments::{direction, size};
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::tolerance::{NEAR, OBLIQUE, PARALLEL};
use crate::numeric::*;
use crate::ops::boolean::Boolean;
use crate::ops::sketch::wire::{Leg, Wire};
use crate::query::Gauge;
use crate::topology::{History, Shape};

/// The line is tried at this many places along each of its legs.
const SAMPLES: usize = 8;

fn samples(path: &Wire) -> impl Iterator<Item = Vec3> {
    path.legs.iter().flat_map(|leg| (0..SAMPLES).map(|at| leg.point((at as f64 + 0.47) / SAMPLES as f64)))
}

/// How far a line must go on from an end to be well inside the body, if it comes to that.
fn lengthening(gauge: &Gauge, (end, outward): (Vec3, Vec3), thickness: f64) -> Result<Option<f64>> {
    let hits = gauge.ray(end - outward * (10.0 * NEAR), outward)?;
    Ok(match &hits[..] {
        [entry, exit, ..] if entry.spot.normal.dot(outward) < -OBLIQUE => {
            Some(entry.distance + thickness.min((exit.distance - entry.distance) / 2.0))
        }
        _ => None,
    })
}

impl Shape {
    /// The normal of a rib's plane. A straight line is in the plane that it was put on, or else in an upright one.
    fn rib_normal(&self, path: &Wire, toward: Option<Vec3>) -> Result<Vec3> {
        let ([start, end], up) = (path.ends(), path.drawing.up);
        let (chord, is_placed) = (unit(end - start), up.cross(Vec3::unit_z()).magnitude() > PARALLEL);
        if path
            .legs
            .iter()
            .any(|leg| [0.3, 1.0].iter().any(|&share| across(leg.point(share) - start, chord).magnitude() > NEAR))
        {
            return path.normal();
        }
        let ways = toward
            .into_iter()
            .chain(is_placed.then(|| up.cross(chord)))
            .chain([Vec3::unit_z(), self.bounding_box().center() - start]);
        let mut normals = ways.map(|way| chord.cross(unit(way)));
        normals
            .find(|normal| normal.magnitude() > OBLIQUE)
            .map(unit)
            .ok_or_else(|| Error::argument("give the direction in which the rib fills"))
    }

    /// The tool that, added, makes a rib.
    pub fn rib_tool(&self, path: &Wire, thickness: f64, toward: Option<Vec3>) -> Result<Self> {
        let (thickness, toward) =
            (size("the thickness", thickness)?, toward.map(|way| direction("the direction", way)).transpose()?);
        if path.is_closed() {
            return Err(Error::argument("a rib's path must be open").at(path.ends()[0]));
        }
        let (normal, gauge, [start, end]) = (self.rib_normal(path, toward)?, Gauge::new(self)?, path.ends());
        let points = Vec::from_iter(samples(path).filter(|&point| self.contains(point) == Some(false)));
        // Towards the body is the way in which more of the line meets it, or else meets it sooner.
        let reach = |way: Vec3| {
            let hits = Vec::from_iter(points.iter().filter_map(|&point| gauge.cast(point, way, |_| true)));
            (points.len() - hits.len(), hits.iter().map(|hit| hit.distance).sum::<f64>())
        };
        let aside = unit(normal.cross(end - start));
        let way = toward.map_or_else(|| aside * sign(reach(aside) <= reach(-aside)), |way| unit(across(way, normal)));
        let mut legs = path.legs.clone();
        for (at, (point, outward)) in [legs[0].reversed().end(1), legs[legs.len() - 1].end(1)].into_iter().enumerate() {
            if let Some(length) =
                lengthening(&gauge, (point, outward), thickness)?.filter(|_| outward.dot(way).abs() < 1.0 - OBLIQUE)
            {
                let more = Leg { path: Path::between(point, point + outward * length), forward: at == 1 };
                legs.insert(at * legs.len(), more);
            }
        }
        let (line, far) = (Wire::new(legs), 2.0 * self.bounding_box().union(path.bounds()).diagonal());
        let ([from, to], floor) = (line.ends(), |point: Vec3| point + way * (far - (point - start).dot(way)));
        let outline = Wire::join(&[line, Wire::polygon(&[to, floor(to), floor(from), from], false)?])?;
        let slab = Self::extrude(
            &outline.transformed(&Transform::shift(normal * (-thickness / 2.0)))?,
            &[],
            normal,
            thickness,
        )?;
        let no_room = || Error::new(ErrorKind::Empty, "there is no space between the path and the body").at(start);
        let pieces = crate::ops::solid::merged(&slab)?
            .subtract(self)
            .map_err(|error| if error.kind == ErrorKind::Empty { no_room() } else { error.unnamed() })?;
        let is_rib = |piece: &Self| points.iter().any(|&point| piece.faces_through(point, NEAR).next().is_some());
        let rib = Self::compound(&Vec::from_iter(pieces.solids().into_iter().filter(is_rib))).map_err(|_| no_room())?;
        match rib.vertices().iter().map(|vertex| vertex.point() - start).find(|arm| arm.dot(way) > far - NEAR) {
            Some(arm) => {
                let place = path.legs[0].path.curve().point(path.legs[0].path.nearest(start + across(arm, way)).0);
                Err(Error::argument(
                    "a part of the rib meets nothing of the body: end its path on faces that are wider than the rib",
                )
                .at(place))
            }
            None => Ok(rib),
        }
    }

    /// Adds a rib that fills from an open plane wire to the body, and is `thickness` thick about the wire's plane. It fills along
    /// `toward`, or else square to the wire's chord. Input 1 of the history is the [`rib_tool`](Self::rib_tool).
    pub fn rib(&self, path: &Wire, thickness: f64, toward: Option<Vec3>) -> Result<(Self, History)> {
        self.boolean(Boolean::Union, &[self.rib_tool(path, thickness, toward)?])
    }
}
