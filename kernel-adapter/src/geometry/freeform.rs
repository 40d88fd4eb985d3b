//! Surfaces with no closed form for the nearest point: swept, spline and offset.
//!
//! Whether one closes, and where it has poles, is found by looking at the sides of its window: files often do not say. The
//! nearest point is found by Gauss–Newton steps, from the last answer if the caller has one. Otherwise they start from the
//! nearest nodes of a grid that is fine where the surface bends. Both are worked out when they are first needed.

use super::lattice::{Lines, Visit, point_by_point};
use super::{Curve, Pole, SplineSurface, Surface};
use crate::numeric::roots::least_squares;
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::{LAST_BITS, LINEAR, NEAR, NOT_ZERO, SLACK, noise};
use crate::numeric::*;
use std::sync::{Arc, OnceLock};

/// Keeps a step finite at a pole, and is too small to slow it elsewhere.
const NEWTON_DAMPING: f64 = 1e-13;
/// A step shorter than this share of the distance would not bring the point measurably nearer.
const SETTLED: f64 = 1e-6;

/// At a pole the normal is taken a little way in: by the first of these shares of the way to the middle that has one.
const NUDGES: [f64; 3] = [0.0, 1e-6, 1e-3];
/// Within this share of the window from a pole, rounding spoils the normals, and they are carried on from farther off.
const BESIDE_POLE: f64 = 1e-5;
/// A normal that turns by this many radians in one step has gone over a fold.
const TURNED_OVER: f64 = 2.7;
/// A surface turns by no more radians than this between two lines of its grid.
const HAIRPIN: f64 = 0.6;
/// The work of one step towards the nearest point.
const STEP_WORK: u64 = 4;

/// A search with no start looks at up to this many nodes of the grid.
const MOST_STARTS: usize = 24;

/// Parameters, with the point and the derivatives there.
pub(super) type Foot = (Vec2, [Vec3; 3]);

/// What a search for the nearest point must get right to the last digits.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    /// Its last step is too short for the surface to bend in, and is taken on trust. The derivatives are those before it.
    Place,
    PlaceAndNormal,
}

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

impl Form {
    fn at(&self, uv: Vec2) -> [Vec3; 3] {
        match self {
            Self::Extrusion { curve, direction } => {
                let (point, slope) = curve.at(uv.x);
                [point + direction * uv.y, slope, *direction]
            }
            Self::Revolution { curve, origin, axis } => {
                let ((point, slope), (sin, cos)) = (curve.at(uv.y), uv.x.sin_cos());
                let turn = |v: Vec3| v + across(v, *axis) * (cos - 1.0) + axis.cross(v) * sin;
                let arm = turn(point - origin);
                [origin + arm, axis.cross(arm), turn(slope)]
            }
            Self::Spline(spline) => spline.at(uv),
            Self::Offset { basis, distance } => {
                let [point, du, dv, normal, nu, nv] = basis.with_normal(uv);
                [point + normal * *distance, du + nu * *distance, dv + nv * *distance]
            }
        }
    }

    fn lattice(&self, us: &[f64], vs: &[f64], visit: Visit) {
        match self {
            Self::Spline(spline) => spline.lattice(us, vs, visit),
            Self::Extrusion { curve, direction } => {
                for (i, (point, slope)) in us.iter().map(|&u| curve.at(u)).enumerate() {
                    vs.iter().enumerate().for_each(|(j, &v)| visit(i, j, [point + direction * v, slope, *direction]));
                }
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

    /// Whether it is an offset that has turned over at `uv`. No face lies on such a part.
    fn is_folded(&self, uv: Vec2) -> bool {
        let Self::Offset { basis, .. } = self else { return false };
        let (old, new) = (basis.at(uv), self.at(uv));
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

/// Points all over the window, from which searches start.
#[derive(Debug)]
struct Grid {
    lines: [Vec<f64>; 2],
    /// Each v of the first u, then each of the next.
    nodes: BoxIndex,
    widest_cell: f64,
    feature_size: f64,
    /// Whether some of the points are left out, since the surface has folded there.
    has_folds: bool,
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

    /// The point, its derivatives, the normal and its derivatives, if it is a spline. At a pole they are limits.
    pub(super) fn with_normal(&self, uv: Vec2) -> Option<[Vec3; 6]> {
        let Form::Spline(spline) = &self.form else { return None };
        let uv = Vec2::new(self.wrapped(0, uv.x), self.wrapped(1, uv.y));
        let at = |uv: Vec2| {
            let ([point, du, dv], [duu, duv, dvv]) = spline.bending_at(uv);
            let (area, normal) = (du.cross(dv).magnitude(), self.regular_normal(du, dv)?);
            let turn = |growth: Vec3| across(growth, normal) * area.recip();
            Some([point, du, dv, normal, turn(duu.cross(dv) + du.cross(duv)), turn(duv.cross(dv) + du.cross(dvv))])
        };
        let is_beside = |pole: &&Pole| (uv[pole.axis] - pole.value).abs() < BESIDE_POLE * self.window.width(pole.axis);
        let Some(pole) = self.poles().iter().find(is_beside) else { return at(uv) };
        let mut step = Vec2::zero();
        step[pole.axis] = pole.value - BESIDE_POLE * self.window.width(pole.axis) * sign(pole.high) - uv[pole.axis];
        let ([point, du, dv], [.., normal, nu, nv]) = (spline.at(uv), at(uv + step)?);
        let share = (uv[pole.axis] - pole.value) / (uv[pole.axis] + step[pole.axis] - pole.value);
        let [su, sv] = if pole.axis == 0 { [1.0, share] } else { [share, 1.0] };
        Some([point, du, dv, unit(normal - nu * step.x - nv * step.y), nu * su, nv * sv])
    }

    fn regular_normal(&self, du: Vec3, dv: Vec3) -> Option<Vec3> {
        let [du, dv] = [du * self.window.width(0), dv * self.window.width(1)];
        let (area, least) = (du.cross(dv), SLACK * (du.magnitude2() + dv.magnitude2()));
        (area.magnitude2() > least * least).then(|| unit(area))
    }

    pub(super) fn lattice(&self, us: &[f64], vs: &[f64], visit: Visit) {
        let wrapped = |axis: usize, lines: &[f64]| Lines::from_iter(lines.iter().map(|&line| self.wrapped(axis, line)));
        self.form.lattice(&wrapped(0, us), &wrapped(1, vs), visit);
    }

    pub(super) fn normal(&self, uv: Vec2) -> Vec3 {
        let regular = |nudge: f64| {
            let [_, du, dv] = self.at(uv + (self.window.at(0.5, 0.5) - uv) * nudge);
            self.regular_normal(du, dv)
        };
        NUDGES.into_iter().find_map(regular).unwrap_or(Vec3::unit_z())
    }

    pub(super) fn period(&self, axis: usize) -> Option<f64> {
        self.borders().periods[axis]
    }

    pub(super) fn poles(&self) -> &[Pole] {
        &self.borders().poles
    }

    pub(super) fn feature_size(&self) -> f64 {
        self.grid().feature_size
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

    /// Grid lines across `axis`, and the least radius to which the surface bends between them.
    fn lines(&self, axis: usize) -> (Vec<f64>, f64) {
        let others: Vec<f64> = steps(self.window.0[1 - axis], 4).collect();
        let (mut lines, mut reach) = (vec![self.window.0[axis][0]], f64::INFINITY);
        for span in self.form.breaks(axis, self.window.0[axis]).windows(2) {
            let (span, mut turn) = ([span[0], span[1]], 0.0f64);
            for &other in &others {
                let [a, b, c] = [0.001, 0.5, 0.999].map(|s| self.point_at(axis, lerp(span, s), other));
                let bend = angle_between(a[axis + 1], b[axis + 1]) + angle_between(b[axis + 1], c[axis + 1]);
                let length = a[0].distance(b[0]) + b[0].distance(c[0]);
                if length > 100.0 * LINEAR {
                    let twist = angle_between(a[1].cross(a[2]), c[1].cross(c[2]));
                    (turn, reach) = (turn.max(bend), reach.min(length / twist.max(SLACK)));
                }
            }
            let count = (turn / 0.3).max(8.0 * (span[1] - span[0]) / self.window.width(axis));
            // A hairpin needs lines of its own, or its two sides would be taken for one sheet.
            let tangent = |value: f64| self.point_at(axis, value, others[2])[axis + 1];
            let mut waiting = Vec::from_iter(
                steps(span, (count.ceil() as usize).clamp(1, 32)).rev().filter(|&value| value > span[0]),
            );
            while let (Some(&next), Some(&last)) = (waiting.last(), lines.last()) {
                let is_bent =
                    || angle_between(tangent(lerp([last, next], 0.001)), tangent(lerp([last, next], 0.999))) > HAIRPIN;
                match turn > HAIRPIN && next - last > (span[1] - span[0]) / 1000.0 && is_bent() {
                    true => waiting.push((last + next) / 2.0),
                    false => lines.extend(waiting.pop()),
                }
            }
        }
        (lines, reach)
    }

    fn grid(&self) -> &Grid {
        self.grid.get_or_init(|| {
            let [(us, u_reach), (vs, v_reach)] = [0, 1].map(|axis| self.lines(axis));
            let cells = (0..us.len()).flat_map(|i| (0..vs.len()).map(move |j| [i, j]));
            let mut points = Vec::with_capacity(us.len() * vs.len());
            self.form.lattice(&us, &vs, &mut |_, _, at| points.push(at[0]));
            let diagonals = cells.clone().filter(|&[i, j]| i > 0 && j > 0).map(|[i, j]| i * vs.len() + j);
            let widest_cell = diagonals.map(|k| points[k].distance(points[k - vs.len() - 1])).fold(0.0, f64::max);
            let size = Bounds::of(points.iter().copied()).diagonal();
            let mut has_folds = false;
            let nodes = BoxIndex::new(points.iter().zip(cells).map(|(&point, [i, j])| {
                let is_left_out = !point.magnitude2().is_finite() || self.form.is_folded(Vec2::new(us[i], vs[j]));
                has_folds |= is_left_out;
                if is_left_out { Bounds::EMPTY } else { Bounds::ball(point, 0.0) }
            }));
            let feature_size = u_reach.min(v_reach).min(size).max(size / 100.0);
            Grid { has_folds, lines: [us, vs], nodes, widest_cell, feature_size }
        })
    }

    /// Whether it may come within `reach` of a point. This is far quicker than finding how near it comes.
    pub(super) fn may_reach(&self, point: Vec3, reach: f64) -> bool {
        let grid = self.grid();
        grid.has_folds || !grid.nodes.nearest(point, reach + grid.widest_cell, 1).is_empty()
    }

    pub(super) fn foot_at(&self, uv: Vec2) -> Foot {
        (uv, self.at(uv))
    }

    /// Its point that is nearest `point`.
    pub(super) fn project(&self, point: Vec3, aim: Aim) -> Foot {
        let grid = self.grid();
        let cell = |node: usize| [node / grid.lines[1].len(), node % grid.lines[1].len()];
        let from =
            |[i, j]: [usize; 2]| self.settle(point, self.foot_at(Vec2::new(grid.lines[0][i], grid.lines[1][j])), aim);
        let Some(&(_, first)) = grid.nodes.nearest(point, f64::INFINITY, 1).first() else {
            return self.settle(point, self.foot_at(self.window.at(0.5, 0.5)), aim);
        };
        let mut best = from(cell(first));
        let mut least = best.1[0].distance(point);
        if least < LINEAR {
            return best;
        }
        // A thin part has several sheets close by, so each cell that is no neighbour of an earlier one gets a try.
        let mut tried = smallvec::SmallVec::<[[usize; 2]; MOST_STARTS]>::new();
        for (squared, node) in grid.nodes.nearest(point, least + grid.widest_cell, MOST_STARTS) {
            let own @ [i, j] = cell(node);
            if least < LINEAR || squared.sqrt() > least + grid.widest_cell {
                break;
            }
            if node != first && !tried.iter().any(|cell| cell[0].abs_diff(i) <= 1 && cell[1].abs_diff(j) <= 1) {
                let found = from(own);
                if found.1[0].distance(point) < least {
                    (best, least) = (found, found.1[0].distance(point));
                }
            }
            let on_pole = self.poles().iter().any(|pole| grid.lines[pole.axis][own[pole.axis]] == pole.value);
            if !on_pole && !grid.has_folds {
                tried.push(own);
            }
        }
        best
    }

    /// Gauss–Newton towards the nearest point about a start, with steps shortened until they come nearer.
    pub(super) fn settle(&self, point: Vec3, (mut uv, mut at): Foot, aim: Aim) -> Foot {
        let limits = self.borders().limits;
        let clamp = |uv: Vec2| Vec2::from([0, 1].map(|axis| uv[axis].max(limits[axis][0]).min(limits[axis][1])));
        for _ in 0..30 {
            work::spend(STEP_WORK);
            let miss = point - at[0];
            let mut step = least_squares(at[1], at[2], miss, NEWTON_DAMPING);
            for axis in 0..2 {
                if clamp(uv + step)[axis] == uv[axis] && step[axis].abs() > LAST_BITS {
                    let along = at[2 - axis];
                    (step[axis], step[1 - axis]) = (0.0, miss.dot(along) / along.magnitude2().max(NOT_ZERO));
                }
            }
            for axis in (0..2).filter(|&axis| axis == 0 || !matches!(self.form, Form::Extrusion { .. })) {
                step[axis] = step[axis].clamp(-self.window.width(axis) / 4.0, self.window.width(axis) / 4.0);
            }
            let length = (at[1] * step.x + at[2] * step.y).magnitude();
            if length.is_nan() || length <= noise(point) + SETTLED * miss.magnitude() {
                break;
            }
            let is_slight = |axis: usize| step[axis].abs() < NEAR * self.window.width(axis);
            if aim == Aim::Place && miss.magnitude() < NEAR && is_slight(0) && is_slight(1) {
                let step = clamp(uv + step) - uv;
                return (uv + step, [at[0] + at[1] * step.x + at[2] * step.y, at[1], at[2]]);
            }
            let trials = [1.0, 0.5, 0.15, 0.02].into_iter().map(|share| clamp(uv + step * share));
            // No step goes over the fold of an offset, beyond which the surface lies back on itself.
            let normal = at[1].cross(at[2]);
            let is_nearer = |next: &[Vec3; 3]| {
                next[0].distance2(point) < miss.magnitude2()
                    && !(self.form.is_offset() && angle_between(next[1].cross(next[2]), normal) > TURNED_OVER)
            };
            match trials.map(|uv| (uv, self.at(uv))).find(|(_, at)| is_nearer(at)) {
                Some(nearer) => (uv, at) = nearer,
                None => break,
            }
        }
        (uv, at)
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
