//! The point of a freeform surface that is nearest another.
//!
//! It is found by Gauss–Newton steps, from the last answer if the caller has one. Otherwise they start from the nearest nodes
//! of a grid that is fine where the surface bends, and is laid when it is first needed.

use super::{Form, Freeform};
use crate::numeric::roots::{least_squares, normal_equations};
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::{LAST_BITS, LINEAR, NEAR, NOT_ZERO, SLACK, noise};
use crate::numeric::*;

/// Keeps a step finite at a pole, and is too small to slow it elsewhere.
const NEWTON_DAMPING: f64 = 1e-13;
/// A step shorter than this share of the distance would not bring the point measurably nearer.
const SETTLED: f64 = 1e-6;

/// A bend shortens a step by a factor in this range.
const STIFFNESS: Range = [0.2, 50.0];

/// A normal that turns by this many radians in one step has gone over a fold.
const TURNED_OVER: f64 = 2.7;
/// A surface turns by no more radians than this between two lines of its grid.
const HAIRPIN: f64 = 0.6;
/// The work of one step towards the nearest point.
const STEP_WORK: u64 = 4;

/// A search with no start looks at up to this many nodes of the grid.
const MOST_STARTS: usize = 24;

/// Parameters, with the point and the derivatives there.
pub(in crate::geometry) type Foot = (Vec2, [Vec3; 3]);

/// What a search for the nearest point must get right to the last digits.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::geometry) enum Aim {
    /// Its last step is too short for the surface to bend in, and is taken on trust. The derivatives are those before it.
    Place,
    PlaceAndNormal,
}

/// Points all over the window, from which searches start.
#[derive(Debug)]
pub(super) struct Grid {
    lines: [Vec<f64>; 2],
    /// Each v of the first u, then each of the next.
    nodes: BoxIndex,
    widest_cell: f64,
    feature_size: f64,
    /// Whether some of the points are left out, since the surface has folded there.
    has_folds: bool,
}

/// A Gauss–Newton step takes the surface for flat, so a point that is off a bend is come to ever more slowly. This corrects the step
/// by a secant: over the `last` one, the derivatives turned away from the point by `turning`. Those that are not `free` are zero.
fn allowing_for_bend(step: Vec2, free: [Vec3; 2], miss: Vec3, (last, turning): (Vec2, Vec2)) -> Vec2 {
    let squared_length = |step: Vec2| (free[0] * step.x + free[1] * step.y).magnitude2();
    // It is known only once the point is above the surface, and if the last step had a fair part across the bend.
    if 4.0 * squared_length(step) >= miss.magnitude2() {
        return step;
    }
    let turning = Vec2::from([0, 1].map(|axis| if free[axis].is_zero() { 0.0 } else { turning[axis] }));
    let way = normal_equations(free[0], free[1], turning, NEWTON_DAMPING);
    let (along_last, along_way) = (turning.dot(last), turning.dot(way));
    if along_last.powi(2) > 0.01 * squared_length(last) * along_way {
        let stiffness = (1.0 + along_way / along_last).clamp(STIFFNESS[0], STIFFNESS[1]);
        return step - way * (turning.dot(step) / along_way * (1.0 - stiffness.recip()));
    }
    step
}

impl Freeform {
    pub(in crate::geometry) fn feature_size(&self) -> f64 {
        self.grid().feature_size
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
            let (mut points, mut are_left_out) = (Vec::with_capacity(us.len() * vs.len()), Vec::new());
            self.form.lattice(&us, &vs, &mut |i, j, at| {
                points.push(at[0]);
                are_left_out.push(!at[0].magnitude2().is_finite() || self.form.is_folded(Vec2::new(us[i], vs[j]), at));
            });
            let diagonals = cells.filter(|&[i, j]| i > 0 && j > 0).map(|[i, j]| i * vs.len() + j);
            let widest_cell = diagonals.map(|k| points[k].distance(points[k - vs.len() - 1])).fold(0.0, f64::max);
            let size = Bounds::of(points.iter().copied()).diagonal();
            let node = |(&point, &is_left_out): (&Vec3, &bool)| {
                if is_left_out { Bounds::EMPTY } else { Bounds::ball(point, 0.0) }
            };
            let (nodes, has_folds) =
                (BoxIndex::new(points.iter().zip(&are_left_out).map(node)), are_left_out.contains(&true));
            let feature_size = u_reach.min(v_reach).min(size).max(size / 100.0);
            Grid { has_folds, lines: [us, vs], nodes, widest_cell, feature_size }
        })
    }

    /// Whether it may come within `reach` of a point. This is far quicker than finding how near it comes.
    pub(crate) fn may_reach(&self, point: Vec3, reach: f64) -> bool {
        let grid = self.grid();
        grid.has_folds || !grid.nodes.nearest(point, reach + grid.widest_cell, 1).is_empty()
    }

    pub(in crate::geometry) fn foot_at(&self, uv: Vec2) -> Foot {
        (uv, self.at(uv))
    }

    /// Its point that is nearest `point`.
    pub(in crate::geometry) fn project(&self, point: Vec3, aim: Aim) -> Foot {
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
    pub(in crate::geometry) fn settle(&self, point: Vec3, (mut uv, mut at): Foot, aim: Aim) -> Foot {
        let [low, high] = [0, 1].map(|end| Vec2::from(self.borders().limits.map(|limits| limits[end])));
        let clamp = |uv: Vec2| high.zip(low.zip(uv, greater), lesser);
        let mut before = None::<Foot>;
        for _ in 0..30 {
            work::spend(STEP_WORK);
            let (miss, mut free) = (point - at[0], [at[1], at[2]]);
            let mut step = least_squares(at[1], at[2], miss, NEWTON_DAMPING);
            for axis in 0..2 {
                if clamp(uv + step)[axis] == uv[axis] && step[axis].abs() > LAST_BITS {
                    let along = at[2 - axis];
                    (step[axis], step[1 - axis]) = (0.0, miss.dot(along) / along.magnitude2().max(NOT_ZERO));
                    (free[axis], free[1 - axis]) = (Vec3::zero(), along);
                }
            }
            if let Some((from, [_, du, dv])) = before {
                let turning = [du - at[1], dv - at[2]].map(|change| change.dot(miss));
                step = allowing_for_bend(step, free, miss, (uv - from, turning.into()));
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
                Some(nearer) => (before, (uv, at)) = (Some((uv, at)), nearer),
                None => break,
            }
        }
        (uv, at)
    }
}
