//! Single questions about a shape. For many about one, keep a [`Gauge`].

use super::{Gauge, Hit};
use crate::geometry::{Curve, Form, Surface};
use crate::numeric::arguments::{direction, position};
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::tolerance::NEAR;
use crate::numeric::*;
use crate::topology::{Bounded, Edge, Face, Shape};

/// The first of the items that are nearest a point. Each is given by its number, a box round it, and a way to measure it.
fn nearest(
    point: Vec3,
    boxes: impl Iterator<Item = (usize, Bounds)>,
    distance: impl Fn(usize) -> f64,
) -> Option<usize> {
    let mut gaps = Vec::from_iter(boxes.map(|(at, bounds)| (bounds.gap(&Bounds::of([point])), at)));
    gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut least, mut found) = (f64::INFINITY, Vec::new());
    for (gap, at) in gaps {
        if gap <= least + NEAR {
            found.push((distance(at), at));
            least = least.min(found[found.len() - 1].0);
        }
    }
    found.into_iter().filter(|found| found.0 <= least + NEAR).map(|found| found.1).min()
}

impl Gauge {
    /// The places at which a ray passes through a face, in order. One on an edge counts once.
    pub fn ray(&self, origin: Vec3, along: Vec3) -> Result<Vec<Hit>> {
        let mut hits = self.hits(position("the origin", origin)?, direction("the direction", along)?);
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        hits.dedup_by(|next, hit| {
            next.distance - hit.distance < NEAR && next.spot.normal.dot(along) * hit.spot.normal.dot(along) > 0.0
        });
        Ok(hits)
    }

    /// How far its shape is from that of another: 0 if they touch or overlap.
    pub fn distance_to(&self, other: &Self) -> Result<f64> {
        self.gap(other).map(|gap| gap.0.least).ok_or_else(|| Error::argument("a shape has nothing to measure from"))
    }
}

impl Shape {
    /// The index of the face that is nearest a point.
    pub fn nearest_face(&self, point: Vec3) -> Result<usize> {
        let (boxes, point) =
            (self.faces().iter().map(Bounded::bounding_box).enumerate(), position("the point", point)?);
        nearest(point, boxes, |at| self.faces()[at].nearest(point).distance(point))
            .ok_or_else(|| Error::argument("the shape has no faces"))
    }

    /// The index of the edge that is nearest a point. Seams do not count.
    pub fn nearest_edge(&self, point: Vec3) -> Result<usize> {
        let edges = (0..self.edges().len()).filter(|&at| !self.is_seam_or_pole(at));
        let (boxes, point) = (edges.map(|at| (at, self.edges()[at].bounding_box())), position("the point", point)?);
        nearest(point, boxes, |at| self.edges()[at].path().nearest(point).1)
            .ok_or_else(|| Error::argument("the shape has no edges"))
    }

    /// The volume that it has in common with another: 0 if they are clear of each other, or only touch.
    pub fn common_volume(&self, other: &Self) -> Result<f64> {
        match self.intersect(other) {
            Err(error) if error.kind == ErrorKind::Empty => Ok(0.0),
            common => Ok(common?.volume()),
        }
    }

    /// Whether a point is inside it, or on one of its faces.
    pub fn covers(&self, point: Vec3) -> Result<bool> {
        if self.solid_count() == 0 {
            return Err(Error::argument("only a solid has an inside"));
        }
        Ok(self.faces_through(position("the point", point)?, NEAR).next().is_some()
            || self.contains(point) != Some(false))
    }
}

impl Face {
    /// The radius of a cylinder or a sphere, or that of a torus's tube.
    pub fn radius(&self) -> Option<f64> {
        match *self.surface() {
            Surface::Cylinder { radius, .. }
            | Surface::Sphere { radius, .. }
            | Surface::Torus { minor: radius, .. } => Some(radius),
            _ => None,
        }
    }

    /// The axis of a round face: its point that is level with the face's centroid, or the centre of a sphere or a torus; and its
    /// direction.
    pub fn axis(&self) -> Option<(Vec3, Vec3)> {
        let (origin, along) = match self.surface() {
            Surface::Sphere { frame, .. } | Surface::Torus { frame, .. } => return Some((frame.origin, frame.z)),
            Surface::Cylinder { frame, .. } | Surface::Cone { frame, .. } => (frame.origin, frame.z),
            Surface::Freeform(freeform) if let Form::Revolution { origin, axis, .. } = freeform.form() => {
                (*origin, *axis)
            }
            _ => return None,
        };
        Some((origin + along * (self.center() - origin).dot(along), along))
    }

    /// The outward normal at its point that is nearest another.
    pub fn normal_at(&self, point: Vec3) -> Result<Vec3> {
        Ok(self.outward(self.surface().parameters(self.nearest(position("the point", point)?), None)))
    }
}

impl Edge {
    /// The centre of its circle or ellipse.
    pub fn arc_center(&self) -> Option<Vec3> {
        if let Curve::Circle { frame, .. } | Curve::Ellipse { frame, .. } = self.path().curve() {
            Some(frame.origin)
        } else {
            None
        }
    }
}
