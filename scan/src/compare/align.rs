//! The rigid motion that lays one skin on another.
//!
//! Iterating closest points finds only the nearest pose that fits, so it starts from many: as the bodies lie, and with their
//! principal axes and their commonest normals matched in every way. The poses race on few samples, and the better go on with
//! more. No pair is dropped in the race, because a keyway or a small hole may be all that tells two poses apart. The winner is
//! then polished without its worst pairs.
//!
//! From a point far off, thousands of a fine scan's triangles are about as near as the nearest. So the race is run on a
//! coarse stand-in, and only its last heat on the scan itself.

use crate::numbers::{Squares, centroid, least_by, rms, sort_by_number, thinned};
use crate::skin::{Moments, Sample, Skin};
use crate::{Error, Result};
use kernel_adapter::numeric::*;

/// Its samples and iterations, and how many poses go on from it.
type Heat = (usize, usize, usize);

const HEATS: [Heat; 2] = [(100, 8, 48), (400, 10, 32)];
/// A skin with more triangles than this has a stand-in, with so many cubes along its diagonal.
const STAND_IN: [usize; 2] = [30_000, 48];
/// The last poses are told apart by this many samples.
const JUDGES: usize = 12_000;
/// Poses whose costs differ by less than this share fit alike, and the one that turns least wins.
const TIE: f64 = 0.002;
/// Two principal axes cannot be told apart if their variances are within this share.
const ROUND: f64 = 0.15;
/// A step that moves no point by more than this share of the residual, or the next of the size, ends the iteration.
const SETTLED: [f64; 2] = [0.01, 1e-10];

#[derive(Clone, Copy)]
pub struct Aligning {
    pub samples: usize,
    /// The share of the pairs that is dropped, the worst first.
    pub trim: f64,
    /// Points that are farther apart make no pair.
    pub reach: f64,
    /// With none, the result is the best of the starting poses.
    pub iterations: usize,
}

#[derive(Clone, Copy)]
pub struct Alignment {
    pub motion: Transform,
    /// Of the distances of the pairs that are kept.
    pub residual: f64,
    pub iterations: usize,
    pub has_converged: bool,
}

impl Skin {
    /// Iterates closest points, each drawn to the plane at its foot. None if too few points have a foot.
    pub fn attract(&self, points: &[Vec3], mut motion: Transform, how: Aligning) -> Option<Alignment> {
        let (mut iterations, mut has_converged) = (0, false);
        loop {
            let pair = |&point: &Vec3| Some((motion.point(point), self.foot_within(motion.point(point), how.reach)?));
            let mut pairs = Vec::from_iter(map_all(points, pair).into_iter().flatten());
            sort_by_number(&mut pairs, |pair| pair.1.distance);
            pairs.truncate(((1.0 - how.trim) * pairs.len() as f64).ceil() as usize);
            let residual = rms(pairs.iter().map(|pair| pair.1.distance));
            if pairs.len() < points.len().min(3) {
                return None;
            } else if has_converged || iterations == how.iterations {
                return Some(Alignment { motion, residual, iterations, has_converged });
            }
            let (center, size) = (centroid(&Vec::from_iter(pairs.iter().map(|pair| pair.0))), self.size() / 2.0);
            let equations = pairs.iter().map(|&(point, foot)| {
                // Beyond an edge, the way to the foot is not the normal there.
                let is_over = foot.height.abs() >= 0.99 * foot.distance || foot.distance < tolerance::NEAR;
                let way = if is_over { foot.at.normal } else { unit(point - foot.at.point) };
                let turn = (point - center).cross(way) / size;
                ([way.x, way.y, way.z, turn.x, turn.y, turn.z], (foot.at.point - point).dot(way), 1.0)
            });
            let [x, y, z, a, b, c] = Squares::of(equations).solve(1e-5)?;
            let (shift, turn) = (Vec3::new(x, y, z), Vec3::new(a, b, c) / size);
            let turning = Transform::rotation(center, turn, turn.magnitude()).unwrap_or(Transform::identity());
            motion = motion.then(&turning).then(&Transform::translation(shift).ok()?);
            has_converged = shift.magnitude() + turn.magnitude() * size < SETTLED[0] * residual + SETTLED[1] * size;
            iterations += 1;
        }
    }

    /// The mean square of the distances of some points after a motion, each up to `reach`.
    fn cost(&self, points: &[Vec3], motion: &Transform, reach: f64) -> f64 {
        let far = |&point: &Vec3| self.foot_within(motion.point(point), reach).map_or(reach, |foot| foot.distance);
        rms(points.iter().map(far)).powi(2)
    }

    /// The turns about each round axis that bring the points which fit worst closest: a keyway into its keyway.
    fn spins(&self, moments: Moments, points: &[Vec3], motion: Transform, reach: f64) -> Vec<Transform> {
        let (mut worst, mut found) = (points.to_vec(), Vec::new());
        let axes = Vec::from_iter((0..3).filter(|&k| moments.is_round_about(k, ROUND)).map(|k| moments.axes()[k]));
        if !axes.is_empty() {
            sort_by_number(&mut worst, |&point| -self.cost(&[point], &motion, reach));
            worst = thinned(&worst[..worst.len().div_ceil(200)], 30);
        }
        for axis in axes {
            let turn =
                |degrees: usize| Transform::rotation(moments.frame.origin, axis, (degrees as f64).to_radians()).ok();
            let poses = Vec::from_iter((0..360).filter_map(turn).map(|turn| motion.then(&turn)));
            let costs = map_all(&poses, |pose| self.cost(&worst, pose, reach));
            let is_dip =
                |&at: &usize| [1, costs.len() - 1].iter().all(|step| costs[at] <= costs[(at + step) % costs.len()]);
            let mut dips = Vec::from_iter((0..costs.len()).filter(is_dip));
            sort_by_number(&mut dips, |&at| costs[at]);
            found.extend(dips.iter().take(12).map(|&at| poses[at]));
        }
        found
    }

    /// The poses that go on from a heat.
    fn race(
        &self,
        points: &[Vec3],
        poses: &[Transform],
        (count, iterations, kept): Heat,
        how: Aligning,
    ) -> Vec<Transform> {
        let (few, heat) =
            (thinned(points, count), Aligning { trim: 0.0, iterations: iterations.min(how.iterations), ..how });
        let ran = map_all(poses, |&pose| {
            self.attract(&few, pose, heat).map(|ran| (ran.motion, self.cost(&few, &ran.motion, how.reach)))
        });
        let mut ran = Vec::from_iter(ran.into_iter().flatten());
        sort_by_number(&mut ran, |each| each.1);
        let (mut best, worst) =
            (Vec::<Transform>::new(), ran.first().map_or(0.0, |first| 3.0 * first.1) + (0.005 * self.size()).powi(2));
        for (pose, _) in ran.into_iter().filter(|each| each.1 <= worst) {
            let is_near = |other: &Transform| {
                few.iter().all(|&point| other.point(point).distance(pose.point(point)) < 0.003 * self.size())
            };
            best.extend((best.len() < kept && !best.iter().any(is_near)).then_some(pose));
        }
        best
    }

    /// Samples of another skin, this one's moments, and the poses that are left for the last heat or the judges.
    fn finalists(&self, moving: &Self, how: Aligning) -> Result<(Vec<Vec3>, Moments, Vec<Transform>)> {
        let stand_ins = map_all(&[self, moving], |skin| {
            (skin.triangles.len() > STAND_IN[0]).then(|| skin.coarsened(STAND_IN[1]))?
        });
        let (rough, other) = (stand_ins[0].as_ref().unwrap_or(self), stand_ins[1].as_ref().unwrap_or(moving));
        let (samples, own) = (moving.scatter(JUDGES.max(how.samples)), rough.scatter(2000));
        let points = Vec::from_iter(samples.iter().map(|sample| sample.point));
        let frames = [
            [other.moments().frame, rough.moments().frame],
            [normal_frame(other, &samples), normal_frame(rough, &own)],
        ];
        let matched =
            frames.iter().flat_map(|[from, to]| quarter_turns(to).map(move |to| Transform::between(from, &to)));
        let centred = Transform::translation(rough.moments().frame.origin - other.moments().frame.origin)?;
        let poses = Vec::from_iter([Transform::identity(), centred].into_iter().chain(matched));
        let poses = HEATS.into_iter().fold(poses, |poses, heat| rough.race(&points, &poses, heat, how));
        Ok((points, rough.moments(), poses))
    }

    /// The motion that takes another skin onto this one.
    pub fn align(&self, moving: &Self, how: Aligning) -> Result<Alignment> {
        let (points, moments, mut poses) = self.prepare_during(|| self.finalists(moving, how))?;
        if self.triangles.len() > STAND_IN[0] {
            poses = self.race(&points, &poses, HEATS[1], how);
        }
        let judged = |poses: &[Transform]| map_all(poses, |pose| (*pose, self.cost(&points, pose, how.reach)));
        let apart = || Error::new(format!("in no pose do the bodies come within {} of each other", how.reach));
        let mut finals = judged(&poses);
        let leader = least_by(finals.iter().copied(), |each| each.1).ok_or_else(apart)?;
        finals.extend(judged(&self.race(&points, &self.spins(moments, &points, leader.0, how.reach), HEATS[1], how)));
        let least = finals.iter().map(|each| each.1).fold(f64::INFINITY, f64::min);
        let tied = finals.into_iter().filter(|each| each.1 <= (1.0 + TIE) * least + (1e-6 * self.size()).powi(2));
        let winner = least_by(tied, |each| each.0.axis_and_angle().1).ok_or_else(apart)?.0;
        self.attract(&thinned(&points, how.samples), winner, how).ok_or_else(apart)
    }
}

/// The normals that most samples have, the commonest first. Opposite ones count as one.
pub fn common_normals(samples: &[Sample], count: usize) -> Vec<Vec3> {
    let (mut left, mut found) = (Vec::from_iter(thinned(samples, 600).iter().map(|sample| sample.normal)), Vec::new());
    let is_like = |a: &Vec3, b: Vec3| a.dot(b).abs() > 0.985;
    while let Some(best) = left
        .iter()
        .copied()
        .max_by_key(|&own| left.iter().filter(|other| is_like(other, own)).count())
        .filter(|_| found.len() < count)
    {
        found.push(unit(left.iter().filter(|other| is_like(other, best)).map(|other| other * other.dot(best)).sum()));
        left.retain(|other| !is_like(other, best) && *other != best && !other.is_zero());
    }
    found
}

/// At its centroid, with z along its commonest normal and x towards the next that is well apart.
fn normal_frame(skin: &Skin, samples: &[Sample]) -> Frame {
    let (normals, principal) = (common_normals(samples, 6), skin.moments().frame);
    let second = normals.iter().find(|other| other.dot(normals[0]).abs() < 0.8);
    second.map_or(principal, |&x| Frame::with_x(principal.origin, normals[0], x))
}

/// The 24 frames that have the same axes, in any order and sense.
fn quarter_turns(frame: &Frame) -> impl Iterator<Item = Frame> {
    let ways = [frame.x, frame.y, frame.z, -frame.x, -frame.y, -frame.z];
    (0..36).filter(|at| at / 6 % 3 != at % 3).map(move |at| Frame::with_x(frame.origin, ways[at / 6], ways[at % 6]))
}
