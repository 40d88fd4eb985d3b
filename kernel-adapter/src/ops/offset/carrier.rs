//! The surface that carries a face after its move, long enough to meet its neighbours.
//!
//! Every move is along the face's normals, so each point of the face has an *image*, and its parameters there are an
//! affine function of the old ones. The face's loops can therefore be laid on the new surface as they are.

use super::lean::Lean;
use crate::geometry::{Curve, Form, Freeform, Surface, sample_lines, stretch};
use crate::numeric::error::{Error, Result};

use crate::numeric::tolerance::{NEAR, OBLIQUE, ROUNDING};
use crate::numeric::*;
use crate::ops::local::lengthened;
use crate::topology::{Bounded, Face};

/// A face that shrinks to less than this share of its width all over has no image, as a fillet of the offset's radius.
const USED_UP: f64 = 2e-4;
/// A wider jump than this, in mm, is a crease, which no tolerance may cover.
const ROUGHEST: f64 = 1e-4;

/// How a face moves.
#[derive(Clone, Copy, PartialEq)]
pub enum Shift {
    None,
    /// Outward by this distance.
    Even(f64),
    Lean(Lean),
}

/// An affine map of a parameter plane.
#[derive(Clone, Copy, PartialEq)]
pub struct Affine {
    origin: Vec2,
    columns: [Vec2; 2],
}

impl Affine {
    const IDENTITY: Self = Self { origin: Vec2::new(0.0, 0.0), columns: [Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0)] };

    /// From a function that is affine.
    pub fn of(function: impl Fn(Vec2) -> Vec2) -> Self {
        let origin = function(Vec2::zero());
        Self { origin, columns: [Vec2::unit_x(), Vec2::unit_y()].map(|step| function(step) - origin) }
    }

    pub fn step(&self, step: Vec2) -> Vec2 {
        self.columns[0] * step.x + self.columns[1] * step.y
    }

    pub fn at(&self, uv: Vec2) -> Vec2 {
        self.origin + self.step(uv)
    }
}

pub struct Carrier {
    pub face: Face,
    pub shift: Shift,
    /// The face's own surface, lengthened.
    pub base: Surface,
    /// That surface, moved. It may fold.
    pub surface: Surface,
    /// From the old parameters to the new.
    pub image: Affine,
    /// Whether any of the face is left the right way round.
    pub alive: bool,
    /// The widest jump of the moved surface at a knot. The normals of a fitted spline are not quite continuous.
    pub roughness: f64,
}

/// The direction from an axis in which a profile lies over `range`, if it is in one plane with the axis.
pub fn meridian(curve: &Curve, range: Range, origin: Vec3, axis: Vec3) -> Option<Vec3> {
    let arms = steps(range, 8).map(|t| across(curve.point(t) - origin, axis));
    let out = unit(arms.clone().max_by(|a, b| a.magnitude2().total_cmp(&b.magnitude2()))?);
    arms.into_iter().all(|arm| arm.cross(out).magnitude() < 0.1 * NEAR).then_some(out)
}

/// A surface moved along its normal. A swept one is the sweep of its moved profile.
fn parallel(surface: &Surface, used: Rect, distance: f64) -> Option<Surface> {
    let Surface::Freeform(freeform) = surface else { return surface.offset(distance) };
    let form = match *freeform.form() {
        Form::Extrusion { ref curve, direction } => {
            Form::Extrusion { curve: curve.parallel(distance, direction)?, direction }
        }
        Form::Revolution { ref curve, origin, axis } => match meridian(curve, used.0[1], origin, axis) {
            Some(out) => Form::Revolution { curve: curve.parallel(distance, out.cross(axis))?, origin, axis },
            None => return surface.offset(distance),
        },
        _ => return surface.offset(distance),
    };
    Some(Freeform::surface(form, freeform.window()))
}

impl Carrier {
    /// `reach` is how far beyond the face its surface may be needed.
    pub fn new(face: &Face, shift: Shift, reach: f64) -> Result<Self> {
        let failed = || Error::unresolved("a face's surface could not be moved", face.middle().0);
        let base = if reach > 0.0 { lengthened(face, reach).ok_or_else(failed)? } else { face.surface().clone() };
        let moved = match shift {
            Shift::None => Some((base.clone(), Affine::IDENTITY)),
            Shift::Lean(lean) => Some(lean.surface(face, &base).ok_or_else(failed)?),
            Shift::Even(distance) => {
                let distance = distance * sign(!face.is_reversed());
                parallel(&base, face.rect(), distance).map(|new| match (&base, &new) {
                    // Its frame may have slid along the axis.
                    (Surface::Cone { frame, angle, .. }, Surface::Cone { frame: slid, .. }) => {
                        let rise = frame.local(slid.origin).z + distance * frame.hand() * angle.sin();
                        (new, Affine { origin: Vec2::new(0.0, -rise / angle.cos()), ..Affine::IDENTITY })
                    }
                    _ => (new, Affine::IDENTITY),
                })
            }
        };
        let alive = moved.is_some();
        let (surface, image) = moved.unwrap_or((base.clone(), Affine::IDENTITY));
        let mut carrier = Self { face: face.clone(), shift, base, surface, image, alive, roughness: 0.0 };
        carrier.roughness = carrier.widest_jump();
        carrier.alive = alive && (shift == Shift::None || carrier.surface.is_plane() || carrier.has_upright_part());
        Ok(carrier)
    }

    fn widest_jump(&self) -> f64 {
        let Surface::Freeform(freeform) = &self.surface else { return 0.0 };
        let (rect, mut widest) = (self.face.rect(), f64::MIN_POSITIVE);
        for axis in (0..2).filter(|_| matches!(freeform.form(), Form::Offset { .. })) {
            let (breaks, aside) = (self.surface.breaks(axis, rect.0[axis]), ROUNDING * rect.width(axis));
            for (knot, other) in breaks[1..breaks.len() - 1]
                .iter()
                .flat_map(|&knot| [0.02, 0.5, 0.98].map(|share| (knot, lerp(rect.0[1 - axis], share))))
            {
                let [before, after] = [knot - aside, knot + aside]
                    .map(|at| self.surface.point(if axis == 0 { Vec2::new(at, other) } else { Vec2::new(other, at) }));
                widest = widest.max(before.distance(after).min(ROUGHEST));
            }
        }
        widest
    }

    fn has_upright_part(&self) -> bool {
        let (face, [us, vs]) = (&self.face, sample_lines(&self.base, &self.face.rect(), 6));
        let rim = face.coedges().filter(|used| used.is_border()).map(|used| used.pcurve.along(0.5));
        let inner = |lines: &[f64]| Vec::from_iter(lines.windows(2).map(|pair| (pair[0] + pair[1]) / 2.0));
        let (us, vs) = (inner(&us), inner(&vs));
        let grid = us.iter().flat_map(|&u| vs.iter().map(move |&v| Vec2::new(u, v))).filter(|&uv| face.covers(uv));
        let near_pole = |uv: Vec2| self.base.pole_at(self.base.point(uv), OBLIQUE * face.bounding_box().diagonal());
        rim.chain(grid).any(|uv| self.stretch(uv).0 > USED_UP && near_pole(uv).is_none())
    }

    pub fn moves(&self) -> bool {
        self.shift != Shift::None
    }

    /// The image of the point of the face at `uv`.
    pub fn moved(&self, uv: Vec2) -> Vec3 {
        self.surface.point(self.image.at(uv))
    }

    /// How far outward that point moves.
    pub fn rise(&self, uv: Vec2) -> f64 {
        match self.shift {
            Shift::None => 0.0,
            Shift::Even(distance) => distance,
            Shift::Lean(_) => (self.moved(uv) - self.base.point(uv)).dot(self.face.outward(uv)),
        }
    }

    /// See [`stretch`].
    pub fn stretch(&self, uv: Vec2) -> (f64, usize) {
        if let (Shift::Even(distance), false) = (self.shift, self.base.is_analytic()) {
            let ([own, raising], lift) = (self.base.with_raising(uv), distance * sign(!self.face.is_reversed()));
            return stretch(own, [0, 1, 2].map(|i| own[i] + raising[i] * lift));
        }
        let [point, du, dv] = self.surface.at(self.image.at(uv));
        let [u, v] = [Vec2::unit_x(), Vec2::unit_y()].map(|step| self.image.step(step));
        stretch(self.base.at(uv), [point, du * u.x + dv * u.y, du * v.x + dv * v.y])
    }
}
