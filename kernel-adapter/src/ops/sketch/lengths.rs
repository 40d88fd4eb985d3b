//! Places along a wire, by length.

use super::profile::plane_of;
use super::wire::{JOINT, Leg, Wire};
use crate::geometry::Curve;
use crate::numeric::error::{Error, Result};
use crate::numeric::plane::places;
use crate::numeric::roots::root;
use crate::numeric::tolerance::{PARALLEL, SLACK};
use crate::numeric::*;
use crate::topology::Edge;

/// A wire's legs in short parts, each after the length before it.
pub(crate) struct Lengths {
    /// With the number of the leg, and the shares of the way along that.
    parts: Vec<(f64, usize, Range)>,
    legs: Vec<Leg>,
    pub total: f64,
}

impl Lengths {
    pub fn of(wire: &Wire) -> Self {
        let (mut parts, mut total) = (Vec::new(), 0.0);
        for (number, leg) in wire.legs.iter().enumerate() {
            let mut shares = Vec::from_iter(leg.path.nodes().iter().map(|node| leg.share(node.0)));
            shares.sort_by(f64::total_cmp);
            for pair in shares.windows(2) {
                parts.push((total, number, [pair[0], pair[1]]));
                total += leg.part([pair[0], pair[1]]).path.measure().0;
            }
        }
        Self { parts, legs: wire.legs.clone(), total }
    }

    /// The leg that is a length along, and the share of the way along that.
    pub fn place(&self, length: f64) -> (usize, f64) {
        let at = self.parts.partition_point(|part| part.0 <= length).max(1) - 1;
        let ((before, number, [from, to]), after) =
            (self.parts[at], self.parts.get(at + 1).map_or(self.total, |next| next.0));
        let leg = &self.legs[number];
        let beyond = |share: f64| before + leg.part([from, share]).path.measure().0 - length;
        match leg.path.curve() {
            Curve::Ellipse { .. } | Curve::Spline(_) | Curve::Offset(_) if before < length && length < after => {
                (number, root(beyond, (from, before - length), (to, after - length)))
            }
            _ => (number, lerp([from, to], ((length - before) / (after - before)).clamp(0.0, 1.0))),
        }
    }

    /// The point that is a length along, and the unit tangent there.
    pub fn at(&self, length: f64) -> (Vec3, Vec3) {
        let (leg, share) = self.place(length);
        let (point, slope) = self.legs[leg].path.curve().at(self.legs[leg].parameter(share));
        (point, unit(slope) * sign(self.legs[leg].forward))
    }

    /// The lengths at which its parts start, and its own.
    pub fn breaks(&self) -> impl Iterator<Item = f64> {
        self.parts.iter().map(|part| part.0).chain([self.total])
    }

    /// The length at which it passes through a plane, or ends. Of several, that whose point has the least `distance`.
    pub fn crossing(&self, plane: &Frame, distance: impl Fn(Vec3) -> f64) -> f64 {
        let height = |length: f64| plane.local(self.at(length).0).z;
        let heights = Vec::from_iter(self.breaks().map(|length| (length, height(length))));
        let crosses = heights.windows(2).filter(|pair| (pair[0].1 < 0.0) != (pair[1].1 < 0.0));
        let all = [0.0, self.total].into_iter().chain(crosses.map(|pair| root(height, pair[0], pair[1])));
        let measured = all.map(|length| (length, distance(self.at(length).0) + height(length).abs()));
        measured.reduce(|best, next| if next.1 < best.1 - JOINT { next } else { best }).map_or(0.0, |best| best.0)
    }
}

impl Wire {
    /// How long it is.
    pub fn length(&self) -> f64 {
        self.legs.iter().map(|leg| leg.path.measure().0).sum()
    }

    /// The point that is a share of its length along it, from 0 to 1, and the unit tangent there.
    pub fn at(&self, share: f64) -> Result<(Vec3, Vec3)> {
        if !(-SLACK..=1.0 + SLACK).contains(&share) {
            return Err(Error::argument(format!("a share of the length must be from 0 to 1, not {share}")));
        }
        let lengths = Lengths::of(self);
        Ok(lengths.at(share * lengths.total))
    }

    /// `count` planes at even steps along it, each with its x along the wire. An open wire has one at each end.
    pub fn places(&self, count: usize) -> Result<Vec<Plane>> {
        let (lengths, up) = (Lengths::of(self), self.normal().unwrap_or(self.drawing.up));
        let step = lengths.total / (places([count, 1])? - usize::from(!self.is_closed())).max(1) as f64;
        let plane = |(point, along): (Vec3, Vec3)| {
            let normal = Some(across(up, along)).filter(|normal| normal.magnitude() > PARALLEL);
            Plane::new(point, normal.unwrap_or(Frame::new(point, along).x), Some(along))
        };
        (0..count).map(|at| plane(lengths.at(at as f64 * step))).collect()
    }

    /// The normal of its plane, on the side that it was drawn from: +Z, wherever that has been turned to. If it was drawn
    /// upright, on the side from which it runs anticlockwise.
    pub fn normal(&self) -> Result<Vec3> {
        let plane = plane_of(&[self])?;
        let points = Vec::from_iter(
            self.legs.iter().flat_map(|leg| steps([0.0, 1.0], 16).map(|share| leg.point(share) - plane.origin)),
        );
        let winding = || points.windows(2).map(|pair| pair[0].cross(pair[1])).sum::<Vec3>().dot(plane.z);
        Ok(plane.z
            * Some(plane.z.dot(self.drawing.up))
                .filter(|along| along.abs() > PARALLEL)
                .unwrap_or_else(winding)
                .signum())
    }

    /// All that tells it from another wire, as text.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> String {
        format!(
            "{:?}",
            (
                Vec::from_iter(self.legs.iter().map(|leg| (leg.path.curve(), leg.path.range(), leg.forward))),
                &self.drawing
            )
        )
    }
}

impl Edge {
    /// The edge as a wire, from its first vertex to its second.
    pub fn to_wire(&self) -> Wire {
        Wire::of([self.path().clone()])
    }
}
