//! Links that are held to each other by joints, and the poses that they take.
//!
//! A tree of the joints gives each link its pose. Every other joint closes a loop, and is an equation, as is each ratio. The
//! driven joints go to their values in short steps, and Newton's method brings the others along, so a linkage stays on its branch.

use super::newton;
use crate::numeric::arguments::{direction, finite, position};
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::tolerance::{ROUNDING, SLACK, SMALLEST};
use crate::numeric::*;
use nalgebra::DMatrix;

const MOST_JOINTS: usize = 200;
const MOST_STATIONS: usize = 20_000;
/// No joint turns by more radians than this in a step, or slides by more than this share of the mechanism's size.
pub(super) const LONGEST_STEP: f64 = 0.1;
/// In the same measure: the first step, which finds the way; the step at which a linkage counts as locked; and that over
/// which slopes are measured.
const FIRST_STEP: f64 = 1e-4;
const SHORTEST_STEP: f64 = 1e-9;
const NUDGE: f64 = 1e-6;
/// A step is too long if it ends further than this share of itself from where it was heading.
const MOST_SWERVE: f64 = 0.2;

/// Lets one link turn about an axis of another, or slide along it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Joint {
    /// What refusals call it.
    pub name: String,
    /// The link that carries it, and the one that it moves. Link 0 stands still.
    pub links: [usize; 2],
    /// A point of its axis and the direction of that, as the links now stand.
    pub axis: [Vec3; 2],
    /// Whether it slides, and does not turn.
    pub slides: bool,
    /// What it now reads, in radians or mm.
    pub value: f64,
    /// Its least and its greatest value.
    pub limits: Option<[f64; 2]>,
    /// Another joint, by its position, and how far this one goes for each unit that the other does.
    pub follows: Option<(usize, f64)>,
}

impl Joint {
    /// One that turns without limit, and reads 0.
    pub fn new(name: &str, links: [usize; 2], origin: Vec3, direction: Vec3) -> Self {
        Self {
            name: name.into(),
            links,
            axis: [origin, direction],
            slides: false,
            value: 0.0,
            limits: None,
            follows: None,
        }
    }

    fn motion(&self, value: f64) -> Transform {
        let ([origin, along], by) = (self.axis, value - self.value);
        if self.slides { Transform::shift(along * by) } else { Transform::turning(origin, along, by) }
    }

    /// The limit that a value is past.
    fn passed(&self, value: f64) -> Option<f64> {
        self.limits.map(|[least, most]| value.clamp(least, most)).filter(|within| (within - value).abs() > SLACK)
    }
}

/// Joints, ready to be moved.
#[derive(Clone, Debug)]
pub struct Mechanism {
    joints: Vec<Joint>,
    links: usize,
    /// The joints that give poses, in order, each with which of its links it gives one to.
    tree: Vec<(usize, usize)>,
    loops: Vec<usize>,
    size: f64,
}

impl Mechanism {
    /// If no joints lead from link 0 to some links, the first of those that carries one stands still too.
    pub fn new(mut joints: Vec<Joint>) -> Result<Self> {
        let count = joints.len();
        if count > MOST_JOINTS {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("a mechanism has at most {MOST_JOINTS} joints, not {count}"),
            ));
        }
        for (at, joint) in joints.iter_mut().enumerate() {
            joint.axis =
                [position("a joint's origin", joint.axis[0])?, direction("a joint's direction", joint.axis[1])?];
            let ([least, most], (leader, ratio)) =
                (joint.limits.unwrap_or([f64::MIN, f64::MAX]), joint.follows.unwrap_or((0, 1.0)));
            let fault = match finite("a joint's value", joint.value)? {
                _ if joint.links[0] == joint.links[1] => "has both its sides on what moves as one",
                _ if joint.links.iter().any(|&link| link > 2 * MOST_JOINTS) => "is on a link with too high a number",
                value if !(least - SLACK <= value && value <= most + SLACK && least <= most) => {
                    "is not between its limits"
                }
                _ if joint.follows.is_some() && (leader == at || leader >= count) => "must follow another joint",
                _ if finite("a ratio", ratio)? == 0.0 => "cannot have a ratio of 0",
                _ => continue,
            };
            return Err(Error::argument(format!("the joint \"{}\" {fault}", joint.name)));
        }
        let links = 1 + joints.iter().flat_map(|joint| joint.links).max().unwrap_or(0);
        let (mut posed, mut waiting, mut tree, mut loops) =
            (vec![false; links], Vec::from_iter(0..count), Vec::new(), Vec::new());
        posed[0] = true;
        while !waiting.is_empty() {
            let next = waiting.iter().position(|&at| joints[at].links.iter().any(|&link| posed[link]));
            let at = waiting.remove(next.unwrap_or(0));
            match joints[at].links.map(|link| std::mem::replace(&mut posed[link], true)) {
                [true, true] => loops.push(at),
                [first, second] => tree.push((at, usize::from(first || !second))),
            }
        }
        let size = Bounds::of(joints.iter().map(|joint| joint.axis[0])).diagonal().max(10.0);
        Ok(Self { joints, links, tree, loops, size })
    }

    /// What its joints read as its links now stand.
    pub fn values(&self) -> Vec<f64> {
        self.joints.iter().map(|joint| joint.value).collect()
    }

    /// For each link, the motion from where it now stands to where it is when the joints have some values.
    ///
    /// # Panics
    /// If there are fewer values than joints.
    pub fn poses(&self, values: &[f64]) -> Vec<Transform> {
        let mut poses = vec![Transform::identity(); self.links];
        for &(at, side) in &self.tree {
            let (Joint { links, .. }, motion) = (&self.joints[at], self.joints[at].motion(values[at]));
            poses[links[side]] = if side == 1 { motion } else { motion.inverse() }.then(&poses[links[1 - side]]);
        }
        poses
    }

    /// What a joint's value is divided by, so that turns and slides can be compared.
    fn measure(&self, joint: usize) -> f64 {
        if self.joints[joint].slides { self.size } else { 1.0 }
    }

    fn apart(&self, a: &[f64], b: &[f64]) -> f64 {
        newton::worst((0..a.len()).map(|at| (a[at] - b[at]) / self.measure(at)))
    }

    /// How far its loops are from closed and its ratios from kept, as shares of its size.
    fn misses(&self, values: &[f64]) -> Vec<f64> {
        let (poses, mut misses) = (self.poses(values), Vec::new());
        for (&at, joint) in self.loops.iter().map(|at| (at, &self.joints[*at])) {
            let (frame, [a, b]) = (Frame::new(joint.axis[0], joint.axis[1]), joint.links);
            let sides = [joint.motion(values[at]).then(&poses[a]), poses[b]];
            let [own, other] =
                sides.map(|by| [by.point(frame.origin) / self.size, by.direction(frame.x), by.direction(frame.z)]);
            misses.extend((0..9).map(|i| own[i / 3][i % 3] - other[i / 3][i % 3]));
        }
        let gone = |at: usize| values[at] - self.joints[at].value;
        for (at, (leader, ratio)) in self.joints.iter().enumerate().filter_map(|(at, joint)| Some((at, joint.follows?)))
        {
            misses.push((gone(at) - ratio * gone(leader)) / self.measure(at).hypot(ratio * self.measure(leader)));
        }
        misses
    }

    /// The nearest values at which all holds together, if there are any. Those of the `driven` joints stay.
    pub(super) fn settled(&self, mut values: Vec<f64>, driven: &[usize]) -> Option<Vec<f64>> {
        let (free, mut misses) =
            (Vec::from_iter((0..values.len()).filter(|at| !driven.contains(at))), self.misses(&values));
        for _ in 0..40 {
            if free.is_empty() || newton::worst(misses.clone()) < ROUNDING / 100.0 {
                break;
            }
            let nudged = |at: usize, by: f64| {
                let mut values = values.clone();
                values[at] += by * self.measure(at);
                self.misses(&values)
            };
            let slopes = free.iter().flat_map(|&at| nudged(at, NUDGE).into_iter().zip(nudged(at, -NUDGE)));
            let slopes = DMatrix::from_iterator(misses.len(), free.len(), slopes.map(|(a, b)| (a - b) / (2.0 * NUDGE)));
            let step = newton::step(&slopes, &misses);
            free.iter().zip(&step).for_each(|(&at, by)| values[at] += by * self.measure(at));
            misses = self.misses(&values);
            if step.amax() < ROUNDING {
                break;
            }
        }
        (newton::worst(misses) * self.size <= SMALLEST).then_some(values)
    }

    fn stopped(&self, targets: &[(usize, f64)], values: &[f64], why: &str) -> Error {
        let reading = |&(at, _): &(usize, f64)| {
            format!("\"{}\" at {}", self.joints[at].name, (values[at] * 1e6).trunc() / 1e6 + 0.0)
        };
        Error::argument(format!("it stops with {}: {why}", Vec::from_iter(targets.iter().map(reading)).join(" and ")))
    }

    /// The values of all joints at short steps, from `start` until some have their targets.
    pub(super) fn stations(&self, start: Vec<f64>, targets: &[(usize, f64)], longest: f64) -> Result<Vec<Vec<f64>>> {
        let (driven, mut end) = (Vec::from_iter(targets.iter().map(|target| target.0)), start.clone());
        for &(at, target) in targets {
            let joint = self.joints.get(at).ok_or_else(|| Error::argument(format!("there is no joint {at}")))?;
            if let Some(limit) = joint.passed(finite("a joint's value", target)?) {
                return Err(Error::argument(format!(
                    "{target} is past the limit of \"{}\", which is {limit}",
                    joint.name
                )));
            }
            end[at] = target;
        }
        let whole = self.apart(&start, &end);
        let (mut rates, mut all) =
            (Vec::from_iter(end.iter().zip(&start).map(|(to, from)| to - from)), vec![start.clone()]);
        let (mut done, mut step) = (0.0, FIRST_STEP / whole);
        while done < 1.0 && whole > 0.0 {
            let (last, share) = (&all[all.len() - 1], if done + 1.01 * step > 1.0 { 1.0 } else { done + step });
            let ahead = |at: usize| match driven.contains(&at) {
                true => end[at] - (end[at] - start[at]) * (1.0 - share),
                false => last[at] + rates[at] * (share - done),
            };
            let guess = Vec::from_iter((0..last.len()).map(ahead));
            let is_smooth = |next: &Vec<f64>| {
                let length = self.apart(last, next);
                length <= longest && (done == 0.0 || self.apart(&guess, next) <= MOST_SWERVE * length + FIRST_STEP)
            };
            let next = self.settled(guess.clone(), &driven).filter(is_smooth);
            let limit =
                next.iter().flatten().zip(&self.joints).find_map(|(&value, joint)| Some((joint, joint.passed(value)?)));
            match (next, limit) {
                (Some(next), None) => {
                    rates = next.iter().zip(last).map(|(to, from)| (to - from) / (share - done)).collect();
                    step = (share - done) * (0.9 * longest / self.apart(last, &next)).min(4.0);
                    done = share;
                    all.push(next);
                }
                _ if step * whole > SHORTEST_STEP => step /= 4.0,
                (_, Some((joint, limit))) => {
                    return Err(self.stopped(
                        targets,
                        last,
                        &format!("\"{}\" is then at its limit, {limit}", joint.name),
                    ));
                }
                _ => return Err(self.stopped(targets, last, "its loops and ratios let it go no further")),
            }
            if all.len() > MOST_STATIONS {
                return Err(Error::new(
                    ErrorKind::Limit,
                    format!("the motion takes more than {MOST_STATIONS} steps: give a shorter one"),
                ));
            }
        }
        Ok(all)
    }

    /// The values of all joints once some, given by position, have been driven to theirs. Others move only as they must.
    pub fn drive(&self, targets: &[(usize, f64)]) -> Result<Vec<f64>> {
        let longest = if self.loops.is_empty() { f64::INFINITY } else { LONGEST_STEP };
        Ok(self.stations(self.values(), targets, longest)?.pop().unwrap_or_default())
    }
}
