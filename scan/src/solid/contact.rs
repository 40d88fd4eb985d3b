//! Two primitives that are tangent all along their border. That border is a parallel or a meridian of one of them, so one
//! number says where it is.

use super::layout::Border;
use crate::fit::{Kind, Primitive};
use crate::numbers::{range_of, thinned};
use kernel_adapter::geometry::Curve;
use kernel_adapter::numeric::*;

/// Surfaces that cross at a greater sine along a border are not tried for tangent.
const NEARLY_TANGENT: f64 = 0.45;
const STATIONS: usize = 5;

#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// The first has the parallel or the meridian.
    pub faces: [usize; 2],
    /// The parameter that is constant along it, and its value.
    constant: usize,
    value: f64,
    /// The millimetres to a unit of that.
    rate: f64,
    /// Of the other parameter.
    range: Range,
    /// Whether the normals agree, as 1 or -1, times the length at which their difference counts.
    arm: f64,
}

impl Contact {
    pub fn along(border: &Border, primitives: &[Primitive], arm: f64) -> Option<Self> {
        let mut faces = border.faces;
        let rank = |face: usize| Some([0, 1, 2, 0, 3][primitives.get(face)?.kind as usize]);
        if rank(faces[1])? > rank(faces[0])? {
            faces.reverse();
        }
        let ([lead, other], few) = (faces.map(|face| &primitives[face]), thinned(&border.points, 12));
        let cosines = Vec::from_iter(few.iter().map(|&point| lead.normal(point).dot(other.normal(point))));
        let crossing = cosines.iter().filter(|cosine| 1.0 - *cosine * *cosine > NEARLY_TANGENT.powi(2)).count();
        if rank(faces[0])? == 0 || 4 * crossing > few.len() {
            return None;
        }
        let mut all = Vec::from_iter(border.points.iter().map(|&point| lead.parameters(point)));
        let turns = |k: usize| k == 0 || lead.kind == Kind::Torus;
        for (at, k) in (1..all.len()).flat_map(|at| [(at, 0), (at, 1)]).filter(|each| turns(each.1)) {
            all[at][k] = nearest_turn(all[at][k], all[at - 1][k], TAU);
        }
        let mean = [0, 1].map(|k| all.iter().map(|each| each[k]).sum::<f64>() / all.len() as f64);
        let rates = [
            across(lead.point(mean) - lead.frame.origin, lead.frame.z).magnitude(),
            if turns(1) { lead.second } else { 1.0 },
        ];
        let ranges = [0, 1].map(|k| range_of(all.iter().map(|each| each[k])));
        let constant = usize::from((ranges[1][1] - ranges[1][0]) * rates[1] < (ranges[0][1] - ranges[0][0]) * rates[0]);
        let arm = arm * cosines.iter().sum::<f64>().signum();
        Some(Self {
            faces,
            constant,
            value: mean[constant],
            rate: rates[constant].max(tolerance::SMALLEST),
            range: ranges[1 - constant],
            arm,
        })
    }

    /// Moved sideways, by mm.
    pub fn slid(self, by: f64) -> Self {
        Self { value: self.value + by / self.rate, ..self }
    }

    pub fn point(&self, lead: &Primitive, share: f64) -> Vec3 {
        let mut parameters = [lerp(self.range, share); 2];
        parameters[self.constant] = self.value;
        lead.point(parameters)
    }

    /// Numbers that are all zero if the two are tangent there, in mm.
    pub fn misses(&self, [lead, other]: [&Primitive; 2]) -> Vec<f64> {
        let at_station = |at: usize| {
            let point = self.point(lead, (at as f64 + 0.5) / STATIONS as f64);
            let tilt = lead.normal(point) * self.arm.abs() - other.normal(point) * self.arm;
            [other.height(point), tilt.x, tilt.y, tilt.z]
        };
        (0..STATIONS).flat_map(at_station).collect()
    }

    /// The whole line or circle.
    pub fn curve(&self, lead: &Primitive) -> Curve {
        let (start, Frame { origin, z, .. }) = (self.point(lead, 0.0), lead.frame);
        let circle = |center: Vec3, axis: Vec3| Curve::Circle {
            frame: Frame::with_x(center, axis, start - center),
            radius: start.distance(center),
        };
        match (self.constant, lead.frame.radial(self.value)) {
            (1, _) => circle(origin + z * (start - origin).dot(z), z),
            (_, (out, along)) if lead.kind == Kind::Torus => circle(origin + out * lead.radius, along),
            _ => Curve::Line { origin: start, direction: unit(self.point(lead, 1.0) - start) },
        }
    }
}
