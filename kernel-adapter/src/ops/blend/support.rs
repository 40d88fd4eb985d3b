//! A surface or an edge that a blend rests on, and where a ball touches it.

use crate::assemble::HalfEdge;
use crate::geometry::{Surface, stretch};
use crate::numeric::roots::least_squares;
use crate::numeric::tolerance::{DAMPING, SMALLEST, noise};
use crate::numeric::*;
use crate::ops::local::{Guide, Workbench, lengthened};
use crate::topology::Face;

/// A contact may be past the end of a spline by this share of its parameters, as the edges of imported faces are.
const PAST_THE_END: f64 = 0.01;
/// A ball has no room on a freeform surface once its centre moves by less than this share of its contact's way.
const LEAST_ROOM: f64 = 0.02;

#[derive(Clone)]
pub struct Support {
    /// None for an edge, and for a plane that stands in for a face which gives out.
    pub face: Option<usize>,
    /// The sharp edge that a ball rolls along, if it is one. Its surface then means nothing.
    pub rim: Option<(HalfEdge, Guide)>,
    /// The face's surface, carried on past the face.
    pub surface: Surface,
    /// 1 if the surface's normal points outward, else -1.
    sense: f64,
}

/// Where a point stands to the surface that is parallel to a support.
#[derive(Clone, Copy)]
pub struct Touch {
    /// How far outside that it is.
    pub height: f64,
    /// The point of the support below it, and the outward normal there.
    pub point: Vec3,
    pub normal: Vec3,
    /// The parameters of that point, if the support is freeform.
    pub uv: Vec2,
    /// Whether the surface goes on there, and bends less tightly than the ball.
    pub has_room: bool,
}

impl Support {
    /// `reach` is how far beyond the face it may be needed.
    pub fn new(number: usize, face: &Face, reach: f64) -> Self {
        let surface = lengthened(face, reach).unwrap_or_else(|| face.surface().clone());
        Self { face: Some(number), rim: None, surface, sense: sign(!face.is_reversed()) }
    }

    /// The tangent plane at a contact.
    pub fn tangent(touch: &Touch) -> Self {
        Self { face: None, rim: None, surface: Surface::Plane(Frame::new(touch.point, touch.normal)), sense: 1.0 }
    }

    /// An edge, with a contact on it.
    pub fn rim(half: HalfEdge, guide: Guide, touch: &Touch) -> Self {
        Self { rim: Some((half, guide)), ..Self::tangent(touch) }
    }

    /// Its face, or the two of its edge.
    pub fn faces(&self, bench: &Workbench) -> impl Iterator<Item = usize> {
        self.face.into_iter().chain(self.rim.iter().flat_map(|rim| bench.sides[rim.0.segment]).flatten())
    }

    /// Its point that is nearest one on or near it, from which to start.
    pub fn foot(&self, point: Vec3) -> Touch {
        let uv = if !self.surface.is_analytic() { self.surface.parameters(point, None) } else { Vec2::zero() };
        self.touch(point, 0.0, uv)
    }

    /// Where a point stands to the surface that is `lift` outside it, about the parameters `uv`.
    pub fn touch(&self, center: Vec3, lift: f64, mut uv: Vec2) -> Touch {
        if let Some((_, guide)) = &self.rim {
            let point = guide.at(guide.beside(center)).0;
            let height = (center.distance(point) - lift.abs()) * lift.signum();
            return Touch { height, point, normal: unit(center - point) * lift.signum(), uv, has_room: true };
        }
        let Surface::Freeform(freeform) = &self.surface else {
            let signed = self.surface.signed_distance(center);
            let (point, normal) = (center - signed.normal * signed.height, signed.normal * self.sense);
            return Touch { height: signed.height * self.sense - lift, point, normal, uv, has_room: true };
        };
        let (window, mut rounds) = (freeform.window(), 0..12);
        let limited = |uv: Vec2, axis: usize| {
            let ([from, to], margin) = (window.0[axis], PAST_THE_END * window.width(axis));
            if self.surface.period(axis).is_some() { uv[axis] } else { uv[axis].clamp(from - margin, to + margin) }
        };
        loop {
            work::spend(8);
            // From far off a nearest point is found only roughly, so the search is on the parallel surface itself.
            let [own, turning] = self.surface.with_raising(uv);
            let lifted = [0, 1, 2].map(|i| own[i] + turning[i] * (lift * self.sense));
            let (miss, normal) = (center - lifted[0], turning[0] * self.sense);
            let mut step = least_squares(lifted[1], lifted[2], miss, DAMPING);
            step /= (0..2).map(|axis| 8.0 * step[axis].abs() / window.width(axis)).fold(1.0, f64::max);
            let is_settled = across(miss, normal).magnitude() <= 20.0 * noise(center) + 1e-4 * miss.magnitude();
            if is_settled || rounds.next().is_none() {
                let has_room = is_settled && stretch(own, lifted).0 > LEAST_ROOM;
                return Touch { height: miss.dot(normal), point: own[0], normal, uv, has_room };
            }
            uv = [0, 1].map(|axis| limited(uv + step, axis)).into();
        }
    }

    /// Whether a contact is where a freeform surface ends.
    pub fn ends_at(&self, touch: &Touch) -> bool {
        let Surface::Freeform(freeform) = &self.surface else { return false };
        let is_past =
            |axis: usize| !(freeform.window().0[axis][0]..freeform.window().0[axis][1]).contains(&touch.uv[axis]);
        (0..2).any(|axis| self.surface.period(axis).is_none() && is_past(axis))
    }

    /// Whether it is a cylinder or a torus that a ball at the height `lift` just fills.
    pub fn is_filled(&self, lift: f64) -> bool {
        match self.surface {
            Surface::Cylinder { frame, radius } | Surface::Torus { frame, minor: radius, .. } => {
                (radius + lift * self.sense * frame.hand()).abs() < SMALLEST
            }
            _ => false,
        }
    }
}
