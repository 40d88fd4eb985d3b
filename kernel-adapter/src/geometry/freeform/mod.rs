//! Surfaces with no closed form for the nearest point: swept, spline and offset.
//!
//! Whether one closes, and where it has poles, is found by looking at the sides of its window: files often do not say.

mod nearest;

pub(super) use nearest::{Aim, Foot};

use super::lattice::{Visit, point_by_point};
use super::offset::raised;
use super::spline_surface::Bending;
use super::{Curve, Pole, SplineSurface, Surface};
use crate::numeric::tolerance::{LINEAR, SLACK};
use crate::numeric::*;
use nearest::Grid;
use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

/// At a pole the normal is taken a little way in: by the first of these shares of the way to the middle that has one.
const NUDGES: [f64; 3] = [0.0, 1e-6, 1e-3];
/// Within this share of the window from a pole, rounding spoils the normals, and they are carried on from farther off.
const BESIDE_POLE: f64 = 1e-5;
/// How a freeform surface is defined.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// u runs along the curve, v along the unit direction.
    Extrusion {
        curve: Curve,
        direction: Vec3,
    },
    /// u is the angle about the axis, v runs along the curve.
    Revolution {
        curve: Curve,
        origin: Vec3,
        axis: Vec3,
    },
    Spline(SplineSurface),
    /// `basis`, moved along its normal.
    Offset {
        basis: Surface,
        distance: f64,
    },
}

/// A curve's point and derivative, carried along a direction to `v`.
fn extruded((point, slope): (Vec3, Vec3), direction: Vec3, v: f64) -> [Vec3; 3] {
    [point + direction * v, slope, direction]
}

/// Turns vectors about a unit vector.
fn turning(axis: Vec3, angle: f64) -> impl Fn(Vec3) -> Vec3 {
    let (sin, cos) = sin_cos(angle);
    move |vector| vector + across(vector, axis) * (cos - 1.0) + axis.cross(vector) * sin
}

impl Form {
    fn at(&self, uv: Vec2) -> [Vec3; 3] {
        match self {
            Self::Extrusion { curve, direction } => extruded(curve.at(uv.x), *direction, uv.y),
            Self::Revolution { curve, origin, axis } => {
                let ((point, slope), turn) = (curve.at(uv.y), turning(*axis, uv.x));
                let arm = turn(point - origin);
                [origin + arm, axis.cross(arm), turn(slope)]
            }
            Self::Spline(spline) => spline.at(uv),
            Self::Offset { basis, distance } => raised(basis.with_normal(uv), *distance),
        }
    }

    /// An offset has none, since that would take third derivatives.
    fn bending_at(&self, uv: Vec2) -> Option<Bending> {
        match self {
            Self::Extrusion { curve, direction } => {
                let [point, slope, bend] = curve.bending_at(uv.x);
                Some([extruded((point, slope), *direction, uv.y), [bend, Vec3::zero(), Vec3::zero()]])
            }
            Self::Revolution { curve, origin, axis } => {
                let [point, slope, bend] = curve.bending_at(uv.y);
                let [arm, dv, dvv] = [point - origin, slope, bend].map(turning(*axis, uv.x));
                Some([[origin + arm, axis.cross(arm), dv], [axis.cross(axis.cross(arm)), axis.cross(dv), dvv]])
            }
            Self::Spline(spline) => Some(spline.bending_at(uv)),
            Self::Offset { .. } => None,
        }
    }

    fn lattice(&self, us: &[f64], vs: &[f64], visit: Visit) {
        match self {
            Self::Spline(spline) => spline.lattice(us, vs, visit),
            Self::Extrusion { curve, direction } => {
                for (i, on_curve) in us.iter().map(|&u| curve.at(u)).enumerate() {
                    vs.iter().enumerate().for_each(|(j, &v)| visit(i, j, extruded(on_curve, *direction, v)));
                }
            }
            Self::Offset { basis: Surface::Freeform(basis), distance }
                if let (Self::Spline(spline), []) = (&basis.form, basis.poles()) =>
            {
                spline.bending_lattice(&basis.wrapped_lines(0, us), &basis.wrapped_lines(1, vs), |i, j, bending| {
                    let regular = basis.with_normal_of(bending).map(|found| raised(found, *distance));
                    visit(i, j, regular.unwrap_or_else(|| self.at(Vec2::new(us[i], vs[j]))));
                })
            }
            _ => point_by_point(us, vs, &|uv| self.at(uv), visit),
        }
    }

    fn is_offset(&self) -> bool {
        matches!(
            self,
            Self::Offset { .. }
                | Self::Extrusion { curve: Curve::Offset(_), .. }
                | Self::Revolution { curve: Curve::Offset(_), .. }
        )
    }

    /// Whether it is an offset that has turned over at `uv`, where it is `new`. No face lies on such a part.
    fn is_folded(&self, uv: Vec2, new: [Vec3; 3]) -> bool {
        let Self::Offset { basis, .. } = self else { return false };
        let old = basis.at(uv);
        let turned = (1..3).any(|i| old[i].dot(new[i]) < 0.0) || old[1].cross(old[2]).dot(new[1].cross(new[2])) < 0.0;
        turned && old[1].cross(old[2]).magnitude() > SLACK * (old[1].magnitude2() + old[2].magnitude2())
    }

    /// The range of parameter `axis` over which it is defined: one period, if it repeats.
    pub fn domain(&self, axis: usize) -> Range {
        match (self, axis) {
            (Self::Extrusion { curve, .. }, 0) | (Self::Revolution { curve, .. }, 1) => curve.domain(),
            (Self::Spline(spline), _) => spline.knots[axis].domain(),
            (Self::Offset { basis: Surface::Freeform(basis), .. }, _) => basis.form.domain(axis),
            _ if self.repeats(axis) => [0.0, TAU],
            _ => [f64::NEG_INFINITY, f64::INFINITY],
        }
    }

    /// Whether parameter `axis` may run on for ever round a closed surface.
    pub fn repeats(&self, axis: usize) -> bool {
        match (self, axis) {
            (Self::Extrusion { curve, .. }, 0) | (Self::Revolution { curve, .. }, 1) => curve.period().is_some(),
            (Self::Extrusion { .. }, _) => false,
            (Self::Revolution { .. }, _) => true,
            (Self::Spline(spline), _) => spline.knots[axis].is_periodic(),
            (Self::Offset { basis, .. }, _) => basis.period(axis).is_some() && !basis.has_fixed_seam(axis),
        }
    }

    pub(super) fn angle_breaks(range: Range) -> Vec<f64> {
        steps(range, (((range[1] - range[0]) / FRAC_PI_2 - SLACK).ceil() as usize).clamp(1, 4096)).collect()
    }

    pub(super) fn breaks(&self, axis: usize, range: Range) -> Vec<f64> {
        match (self, axis) {
            (Self::Extrusion { curve, .. }, 0) | (Self::Revolution { curve, .. }, 1) => curve.breaks(range),
            (Self::Extrusion { .. }, _) => range.to_vec(),
            (Self::Revolution { .. }, _) => Self::angle_breaks(range),
            (Self::Spline(spline), _) => spline.knots[axis].breaks(range),
            (Self::Offset { basis, .. }, _) => basis.breaks(axis, range),
        }
    }
}

/// A freeform surface, with what is worked out once about it.
#[derive(Debug)]
pub struct Freeform {
    form: Form,
    /// The finite part of the parameter plane that faces use.
    window: Rect,
    borders: OnceLock<Borders>,
    grid: OnceLock<Grid>,
}

#[derive(Debug)]
struct Borders {
    periods: [Option<f64>; 2],
    poles: Vec<Pole>,
    /// How far a search may go: a little past the domain, since an edge with a gap can lie just off the surface.
    limits: [Range; 2],
}

impl PartialEq for Freeform {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.form == other.form
    }
}

impl Freeform {
    /// The surface, for faces that lie in `used`.
    pub fn surface(form: Form, used: Rect) -> Surface {
        let window = Rect([0, 1].map(|axis| match (&form, axis, form.domain(axis)) {
            (Form::Revolution { .. }, 1, _) => used.0[1],
            (.., domain) if (domain[1] - domain[0]).is_finite() => domain,
            _ => used.0[axis],
        }));
        Surface::Freeform(Arc::new(Self { form, window, borders: OnceLock::new(), grid: OnceLock::new() }))
    }

    pub fn form(&self) -> &Form {
        &self.form
    }

    pub fn window(&self) -> Rect {
        self.window
    }

    /// A value of parameter `axis`, moved by whole periods into the window.
    fn wrapped(&self, axis: usize, value: f64) -> f64 {
        let [from, to] = self.window.0[axis];
        let period = (value < from - SLACK || value > to + SLACK).then(|| self.period(axis)).flatten();
        period.map_or(value, |period| from + (value - from).rem_euclid(period))
    }

    pub(super) fn at(&self, uv: Vec2) -> [Vec3; 3] {
        self.form.at(Vec2::new(self.wrapped(0, uv.x), self.wrapped(1, uv.y)))
    }

    fn with_normal_of(&self, [[point, du, dv], [duu, duv, dvv]]: Bending) -> Option<[Vec3; 6]> {
        let (normal, area) = (self.is_regular(du, dv).then(|| du.cross(dv))?, du.cross(dv).magnitude());
        let (normal, shrinking) = (normal / area, area.recip());
        let turn = |growth: Vec3| across(growth, normal) * shrinking;
        Some([point, du, dv, normal, turn(duu.cross(dv) + du.cross(duv)), turn(duv.cross(dv) + du.cross(dvv))])
    }

    /// The point, its derivatives, the normal and its derivatives, unless it is an offset. At a pole they are limits.
    pub(super) fn with_normal(&self, uv: Vec2) -> Option<[Vec3; 6]> {
        let uv = Vec2::new(self.wrapped(0, uv.x), self.wrapped(1, uv.y));
        let at = |uv: Vec2| self.with_normal_of(self.form.bending_at(uv)?);
        let is_beside = |pole: &&Pole| (uv[pole.axis] - pole.value).abs() < BESIDE_POLE * self.window.width(pole.axis);
        let Some(pole) = self.poles().iter().find(is_beside) else { return at(uv) };
        let mut step = Vec2::zero();
        step[pole.axis] = pole.value - BESIDE_POLE * self.window.width(pole.axis) * sign(pole.high) - uv[pole.axis];
        let ([point, du, dv], [.., normal, nu, nv]) = (self.form.at(uv), at(uv + step)?);
        let share = (uv[pole.axis] - pole.value) / (uv[pole.axis] + step[pole.axis] - pole.value);
        let [su, sv] = if pole.axis == 0 { [1.0, share] } else { [share, 1.0] };
        Some([point, du, dv, unit(normal - nu * step.x - nv * step.y), nu * su, nv * sv])
    }

    /// Whether two derivatives give a normal.
    pub(super) fn is_regular(&self, du: Vec3, dv: Vec3) -> bool {
        let [du, dv] = [du * self.window.width(0), dv * self.window.width(1)];
        du.cross(dv).magnitude2() > (SLACK * (du.magnitude2() + dv.magnitude2())).powi(2)
    }

    fn wrapped_lines<'a>(&self, axis: usize, lines: &'a [f64]) -> Cow<'a, [f64]> {
        let wrapped = lines.iter().map(|&line| self.wrapped(axis, line));
        if wrapped.clone().eq(lines.iter().copied()) { lines.into() } else { wrapped.collect() }
    }

    pub(super) fn lattice(&self, us: &[f64], vs: &[f64], visit: Visit) {
        self.form.lattice(&self.wrapped_lines(0, us), &self.wrapped_lines(1, vs), visit);
    }

    pub(super) fn normal(&self, uv: Vec2) -> Vec3 {
        let regular = |nudge: f64| {
            let [_, du, dv] = self.at(uv + (self.window.at(0.5, 0.5) - uv) * nudge);
            self.is_regular(du, dv).then(|| unit(du.cross(dv)))
        };
        NUDGES.into_iter().find_map(regular).unwrap_or(Vec3::unit_z())
    }

    pub(super) fn period(&self, axis: usize) -> Option<f64> {
        self.borders().periods[axis]
    }

    pub(super) fn poles(&self) -> &[Pole] {
        &self.borders().poles
    }

    fn point_at(&self, axis: usize, value: f64, other: f64) -> [Vec3; 3] {
        self.form.at(if axis == 0 { Vec2::new(value, other) } else { Vec2::new(other, value) })
    }

    fn borders(&self) -> &Borders {
        self.borders.get_or_init(|| {
            let mut borders = Borders { periods: [None; 2], poles: Vec::new(), limits: self.window.0 };
            for axis in 0..2 {
                let (range, domain) = (self.window.0[axis], self.form.domain(axis));
                let side = |value| steps(self.window.0[1 - axis], 7).map(move |t| self.point_at(axis, value, t)[0]);
                let breaks = self.form.breaks(axis, range);
                let spans = [breaks[1] - breaks[0], breaks[breaks.len() - 1] - breaks[breaks.len() - 2]];
                let mut has_pole = false;
                for end in 0..2 {
                    let (value, high, sides) = (range[end], end == 1, Bounds::of(side(range[end])));
                    let margin = (spans[end] / 4.0).min(0.02 * (range[1] - range[0])) * sign(high);
                    let open = self.form.repeats(axis) || domain[end].is_infinite();
                    borders.limits[axis][end] = if open { f64::INFINITY * sign(high) } else { domain[end] + margin };
                    if sides.diagonal() < 20.0 * LINEAR {
                        borders.poles.push(Pole { axis, value, high, point: sides.center() });
                        borders.limits[axis][end] = value;
                        has_pole = true;
                    }
                }
                let meets = || side(range[0]).zip(side(range[1])).all(|(a, b)| a.distance(b) < 100.0 * LINEAR);
                if self.form.repeats(axis) {
                    borders.periods[axis] = Some(domain[1] - domain[0]);
                } else if !has_pole && meets() {
                    borders.periods[axis] = Some(range[1] - range[0]);
                    borders.limits[axis] = [f64::NEG_INFINITY, f64::INFINITY];
                }
            }
            borders
        })
    }

    pub(super) fn transformed(&self, by: &Transform, stretch: Vec2) -> Surface {
        let hand = sign(!by.mirrors());
        let form = match &self.form {
            Form::Extrusion { curve, direction } => {
                Form::Extrusion { curve: curve.transformed(by), direction: by.direction(*direction) }
            }
            Form::Revolution { curve, origin, axis } => Form::Revolution {
                curve: curve.transformed(by),
                origin: by.point(*origin),
                axis: by.direction(*axis) * hand,
            },
            Form::Spline(spline) => Form::Spline(spline.mapped(|p| by.point(p))),
            Form::Offset { basis, distance } => {
                Form::Offset { basis: basis.transformed(by), distance: distance * by.scale() * hand }
            }
        };
        Self::surface(form, Rect([0, 1].map(|axis| self.window.0[axis].map(|t| t * stretch[axis]))))
    }
}
