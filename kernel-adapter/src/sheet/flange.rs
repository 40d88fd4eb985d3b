//! Flanges and hems.
//!
//! ```text
//!                 ┌─┐ ─┬─
//!            leg  │ │  │ length
//!   z   ──────────╯ │  │          Seen along the edge, x. The sheet is cut back by the setback, and the
//!   │   ────────────╯ ─┴─         bend and the leg are added.
//!   └─y         ├───┤ setback
//! ```
//!
//! Two flanges that meet at a corner keep to their own sides of the plane that halves it. All cuts are square to the sheet.

use super::{Bending, bend_angle, depth, joined};
use crate::geometry::Surface;
use crate::numeric::arguments::{chosen, finite, size};
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::{NEAR, OBLIQUE, SMALLEST};
use crate::numeric::*;
use crate::ops::boolean::Boolean;
use crate::ops::sketch::wire::Wire;
use crate::query::Gauge;
use crate::topology::{Convexity, Shape};

/// The ends of two edges make a corner if they are within this many outside radii of each other.
const CORNER_REACH: f64 = 3.0;

/// Where a flange stands, beside the edge that it is put on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum FlangePosition {
    /// Its outer face is at the edge, so the part keeps its outside size.
    #[default]
    Inside,
    /// Its inner face is at the edge.
    Outside,
    /// Its bend starts at the edge.
    Adjacent,
}

/// A leg that is bent up from an edge of a sheet.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Flange {
    /// On the outside: from where the outer faces would meet, or past a right angle from the crown of the bend.
    pub length: f64,
    /// Towards the face that the edge is on, or away if negative. At π it is a hem.
    pub angle: f64,
    /// Where it stands.
    pub position: FlangePosition,
    /// How far it stays from the edge's ends: first from the one that is lower in X, or else in Y or Z.
    pub insets: [f64; 2],
    /// The width of the slot between its bend and any sheet beside that. With none it is the thickness.
    pub relief: Option<f64>,
    /// Between two flanges at a corner. With none it is a tenth of the thickness.
    pub gap: Option<f64>,
}

impl Flange {
    /// One that stands inside, all along its edge.
    pub fn new(length: f64, angle: f64) -> Self {
        Self { length, angle, position: FlangePosition::Inside, insets: [0.0; 2], relief: None, gap: None }
    }
}

/// A flange at its edge.
struct Site {
    /// At the start of the edge, on the skin that is the inside of the bend.
    frame: Frame,
    skin: usize,
    /// Along x.
    span: Range,
    thickness: f64,
    radius: f64,
    angle: f64,
    setback: f64,
    /// The length of the flat part.
    leg: f64,
    gap: f64,
    relief: f64,
}

/// A ring's sector about the z axis of a frame, from the frame's own plane on.
fn sector(axis: &Frame, radii: Range, angles: Range, length: f64) -> Result<Shape> {
    let at = |ring: usize, share: f64| axis.origin + axis.radial(lerp(angles, share)).0 * radii[ring];
    let sides = [
        Wire::arc(at(0, 0.0), at(0, 0.5), at(0, 1.0))?,
        Wire::polygon(&[at(0, 1.0), at(1, 1.0)], false)?,
        Wire::arc(at(1, 1.0), at(1, 0.5), at(1, 0.0))?,
        Wire::polygon(&[at(1, 0.0), at(0, 0.0)], false)?,
    ];
    Shape::extrude(&Wire::join(&sides)?, &[], axis.z, length)
}

impl Site {
    fn new(shape: &Shape, gauge: &Gauge, edge: usize, flange: &Flange, bending: &Bending) -> Result<Self> {
        let (path, faces) = (shape.edges()[edge].path(), &shape.index().faces_at[edge]);
        let unfit = || {
            let message = "a flange needs a straight edge between a flat face of the sheet and its square rim";
            Error { edges: [edge].into(), ..Error::argument(message).at(path.along(0.5).0) }
        };
        let normals = Vec::from_iter(faces.iter().filter_map(|&face| shape.faces()[face].normal()));
        let is_square = normals.len() == 2 && normals[0].dot(normals[1]).abs() < NEAR;
        if !is_square || shape.convexity(edge) != Convexity::Convex {
            return Err(unfit());
        }
        // Under a skin it is less far through the material than under a rim.
        let under = |own: usize| depth(gauge, (path.along(0.47).0 - normals[1 - own] * OBLIQUE, normals[own]));
        let depths = [0, 1].map(|own| under(own).map_or(f64::MAX, |found| found.0));
        let skin = usize::from(depths[1] < depths[0]);
        let (thickness, up, mut ends) = (size("the thickness", depths[skin])?, normals[skin], path.ends());
        if (0..3).map(|axis| ends[1][axis] - ends[0][axis]).find(|rise| rise.abs() > NEAR) < Some(0.0) {
            ends.reverse();
        }
        let (radius, angle) = (bending.radius_for(thickness)?, bend_angle(flange.angle, PI)?);
        let (slope, is_down) = ((angle.min(FRAC_PI_2) / 2.0).tan(), flange.angle < 0.0);
        let frame = Frame {
            origin: ends[0] - up * if is_down { thickness } else { 0.0 },
            x: unit(ends[1] - ends[0]),
            y: normals[1 - skin],
            z: up * sign(!is_down),
        };
        let least = (radius + thickness) * slope;
        if size("the length", flange.length)? < least - NEAR {
            let message = format!("the length is measured outside, and the bend alone takes {least:.6}");
            return Err(Error::argument(message));
        }
        let [first, last] = [finite("an inset", flange.insets[0])?, finite("an inset", flange.insets[1])?];
        let span = [first, ends[0].distance(ends[1]) - last];
        if first.min(last) < 0.0 || span[1] - span[0] < SMALLEST {
            return Err(Error::argument("the insets must not be negative, and must leave some of the edge"));
        }
        let setback = match flange.position {
            FlangePosition::Inside => least,
            FlangePosition::Outside => radius * slope,
            FlangePosition::Adjacent => 0.0,
        };
        let gap = size("the gap", flange.gap.unwrap_or(thickness / 10.0))?;
        let relief = size("the relief", flange.relief.unwrap_or(thickness))?;
        let (skin, leg) = (faces[skin], flange.length - least);
        Ok(Self { frame, skin, span, thickness, radius, angle, setback, leg, gap, relief })
    }

    fn at(&self, x: f64, y: f64, z: f64) -> Vec3 {
        self.frame.origin + self.frame.flat(x, y) + self.frame.z * z
    }

    /// A point of the flange: so far round the bend, so far on from there, and so deep under the inner face.
    fn on(&self, x: f64, turned: f64, onward: f64, deep: f64) -> Vec3 {
        let ((sin, cos), reach) = (turned.sin_cos(), self.radius + deep);
        self.at(x, reach * sin + onward * cos - self.setback, self.radius - reach * cos + onward * sin)
    }

    /// An end of its span, and the way in from there.
    fn end(&self, end: usize) -> (Vec3, Vec3) {
        (self.at(self.span[end], 0.0, 0.0), self.frame.x * sign(end == 0))
    }

    /// A block through the sheet.
    fn block(&self, [x0, x1]: Range, [y0, y1]: Range) -> Result<Shape> {
        let corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(|(x, y)| self.at(x, y, 0.0));
        Shape::extrude(&Wire::polygon(&corners, true)?, &[], -self.frame.z, self.thickness)
    }

    /// A point of the plane that halves the corner at an end, and its normal towards this flange.
    fn mitre(&self, end: usize, all: &[Self]) -> Option<(Vec3, Vec3)> {
        let ((point, way), reach) = (self.end(end), CORNER_REACH * (self.radius + self.thickness));
        all.iter().flat_map(|other| [0, 1].map(|end| other.end(end))).find_map(|(other, its)| {
            let lines = [(point, way), (other, its)].map(|(at, way)| [at - way * reach, at + way * self.gap]);
            let [a, b] = triangle::closest_chords(lines[0], lines[1]);
            let meets = way.cross(its).magnitude() > OBLIQUE && a.distance(b) < self.thickness + NEAR;
            meets.then(|| ((a + b) / 2.0, unit(way - its)))
        })
    }

    /// What has to go of an earlier bend that starts at an end.
    fn earlier_bend(&self, shape: &Shape, end: usize) -> Result<Option<Shape>> {
        let point = self.at(self.span[end], 0.0, 0.0);
        let is_here = |edge: &usize| {
            let near = |own: &Vec3| across(own - point, self.frame.z).magnitude() < NEAR;
            shape.convexity(*edge) == Convexity::Smooth && shape.edges()[*edge].path().ends().iter().any(near)
        };
        let beside = shape.edges_of_face(self.skin).into_iter().filter(is_here);
        for face in beside.flat_map(|edge| shape.index().faces_at[edge].clone()).map(|face| &shape.faces()[face]) {
            let &Surface::Cylinder { frame, radius } = face.surface() else { continue };
            let is_inner = across(face.middle().0 - frame.origin, frame.z).dot(face.middle().1) < 0.0;
            let (inner, deep) = (if is_inner { radius } else { radius - self.thickness }, self.setback + self.gap);
            let start = frame.at(frame.origin + frame.z * frame.local(point).z);
            let radii = [0.9 * inner, inner + 1.1 * self.thickness];
            return sector(&start, radii, face.rect().0[0], -deep * frame.z.dot(self.frame.y).signum()).map(Some);
        }
        Ok(None)
    }

    /// The bend and the leg. What must be cut from the sheet for them is added to `cuts`.
    fn pieces(&self, shape: &Shape, all: &[Self], cuts: &mut Vec<Shape>) -> Result<Vec<Shape>> {
        if self.setback > 0.0 {
            cuts.push(self.block(self.span, [-self.setback, 0.0])?);
        }
        // How far the bend, the root of the leg and its tip stay from each end.
        let mut trims = [[0.0; 3]; 2];
        for (end, trim) in trims.iter_mut().enumerate() {
            let (x, out) = (self.span[end], sign(end == 1));
            let has_sheet = |y: f64| {
                shape.contains(self.at(x + out * 0.01 * self.thickness, y, -self.thickness / 2.0)) != Some(false)
            };
            if let Some((corner, normal)) = self.mitre(end, all) {
                let needs = |turned: f64, onward: f64| {
                    let [inner, outer] = [0.0, self.thickness].map(|deep| self.on(x, turned, onward, deep));
                    let nearest = (inner - corner).dot(normal).min((outer - corner).dot(normal));
                    (self.gap / 2.0 - nearest) / self.end(end).1.dot(normal)
                };
                let bend = [0.0, self.angle.min(FRAC_PI_2), self.angle].map(|turned| needs(turned, 0.0));
                *trim = [bend.into_iter().fold(0.0, f64::max), bend[2], needs(self.angle, self.leg)];
            } else if let Some(bend) = self.earlier_bend(shape, end)? {
                cuts.push(bend);
                *trim = [self.gap; 3];
            } else if has_sheet(self.thickness / 2.0) {
                *trim = [self.relief; 3];
            } else if self.setback > 0.0 && has_sheet(-0.99 * self.setback) {
                cuts.push(self.block([x, x + out * self.relief], [-self.setback - self.relief, 0.0])?);
            }
        }
        let [bend, root, tip] = [0, 1, 2].map(|at| [self.span[0] + trims[0][at], self.span[1] - trims[1][at]]);
        if [bend, root, tip].iter().any(|[from, to]| to - from < SMALLEST) {
            let message = "nothing is left of a flange between its corners. Make it shorter";
            return Err(Error::argument(message).at(self.at(lerp(self.span, 0.5), 0.0, 0.0)));
        }
        let origin = self.at(bend[0], -self.setback, self.radius);
        let axis = Frame { origin, x: -self.frame.z, y: self.frame.y, z: self.frame.x };
        let radii = [self.radius, self.radius + self.thickness];
        let mut pieces = vec![sector(&axis, radii, [0.0, self.angle], bend[1] - bend[0])?];
        if self.leg > SMALLEST {
            let corners = [(root[0], 0.0), (root[1], 0.0), (tip[1], self.leg), (tip[0], self.leg)];
            let outline = Wire::polygon(&corners.map(|(x, onward)| self.on(x, self.angle, onward, 0.0)), true)?;
            pieces.push(Shape::extrude(&outline, &[], axis.radial(self.angle).0, self.thickness)?);
        }
        Ok(pieces)
    }
}

impl Shape {
    /// A sheet with a flange on each of some edges, given by index. Those that meet at a corner are mitred.
    pub fn flanged(&self, edges: &[usize], flange: &Flange, bending: &Bending) -> Result<Self> {
        self.require_workable()?;
        let (gauge, edges) = (Gauge::new(self)?, chosen("edge", edges, self.edges().len())?);
        let site = |&edge: &usize| Site::new(self, &gauge, edge, flange, bending);
        let sites = edges.iter().map(site).collect::<Result<Vec<_>>>()?;
        let (mut cuts, mut pieces) = (Vec::new(), vec![self.clone()]);
        for site in &sites {
            pieces.extend(site.pieces(self, &sites, &mut cuts)?);
        }
        if !cuts.is_empty() {
            pieces[0] = self.boolean(Boolean::Subtract, &cuts).map_err(Error::unnamed)?.0;
        }
        let whole = joined(&pieces, "the flange")?;
        match whole.solid_count() <= self.solid_count() {
            true => Ok(whole),
            false => Err(Error::argument("the sheet is too narrow behind the edge to hold the bend")),
        }
    }
}
