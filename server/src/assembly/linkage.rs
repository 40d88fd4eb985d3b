//! The scene's joints as a mechanism: which bodies move as one, and what each joint reads.

use super::tree::Parents;
use crate::failure::{Failure, Result, excerpt, fail, suggest};
use crate::scene::{Joint, JointKind, Scene};
use kernel_adapter::numeric::TAU;
use kernel_adapter::numeric::sets::Sets;
use kernel_adapter::{Mechanism, Transform};
use std::collections::{BTreeMap, HashMap, HashSet};

/// One thing that a joint reads. A cylindrical joint has two.
pub struct Reading {
    pub name: String,
    /// The position of its joint, and whether it is that one's slide or its angle.
    pub joint: usize,
    pub slides: bool,
    /// The link that carries it.
    carrier: usize,
}

pub struct Linkage {
    pub joints: Vec<Joint>,
    /// One for each joint of the mechanism.
    pub readings: Vec<Reading>,
    pub mechanism: Mechanism,
    /// By the ids of the bodies that can move.
    links: HashMap<String, usize>,
}

/// The link of each name that a joint has, and how many links there are. What no joint moves is link 0.
fn links_of(joints: &[Joint]) -> (BTreeMap<&str, usize>, usize) {
    let mut numbers = BTreeMap::new();
    for name in joints.iter().flat_map(|joint| &joint.sides).flatten() {
        let next = numbers.len() + 1;
        numbers.entry(name.as_str()).or_insert(next);
    }
    let (mut sets, first) =
        (Sets::new(numbers.len() + 1), |side: &[String]| side.first().map_or(0, |name| numbers[name.as_str()]));
    for joint in joints {
        joint.sides.iter().for_each(|side| side.iter().for_each(|name| sets.join(first(side), numbers[name.as_str()])));
        if joint.kind == JointKind::Fixed {
            sets.join(first(&joint.sides[0]), first(&joint.sides[1]));
        }
    }
    let (ground, mut links) = (sets.find(0), BTreeMap::new());
    for joint in joints.iter().filter(|joint| joint.kind != JointKind::Fixed) {
        let (moved, next) = (sets.find(first(&joint.sides[1])), links.len() + 1);
        links.extend((moved != ground && !links.contains_key(&moved)).then_some((moved, next)));
    }
    (
        numbers.iter().map(|(name, &number)| (*name, links.get(&sets.find(number)).copied().unwrap_or(0))).collect(),
        links.len() + 1,
    )
}

impl Linkage {
    pub fn of(scene: &mut Scene) -> Result<Self> {
        let (joints, bodies) = (scene.state()?.joints.clone(), &scene.manifest()?.bodies);
        let ((named, mut count), parents) = (links_of(&joints), Parents::of(bodies));
        let (mut links, mut known) = (HashMap::new(), HashSet::new());
        for id in bodies.iter().map(|body| body.key()) {
            let holders = [vec![id.as_str()], parents.around(&id)?].concat();
            links.extend(
                holders
                    .iter()
                    .find_map(|name| named.get(name))
                    .filter(|link| **link > 0)
                    .map(|link| (id.clone(), *link)),
            );
            known.extend(holders.into_iter().map(String::from));
        }
        let (mut readings, mut all) = (Vec::new(), Vec::new());
        for (at, joint) in joints.iter().enumerate() {
            if let Some(name) = joint.sides.iter().flatten().find(|name| !known.contains(*name)) {
                let mut known = Vec::from_iter(known.iter().map(String::as_str));
                known.sort_unstable();
                fail!(
                    "The joint \"{}\" holds \"{}\", which is no body and no subassembly.{}",
                    joint.id,
                    excerpt(name),
                    suggest(name, known)
                );
            }
            let [a, b] = joint.sides.each_ref().map(|side| side.first().map_or(0, |name| named[name.as_str()]));
            let steps = match joint.kind {
                JointKind::Fixed => Vec::new(),
                JointKind::Cylindrical if a != b => {
                    vec![(joint.id.clone(), false, [a, count]), (format!("{}.slide", joint.id), true, [count, b])]
                }
                kind => vec![(joint.id.clone(), kind == JointKind::Slider, [a, b])],
            };
            count += steps.len().saturating_sub(1);
            for (name, slides, links) in steps {
                let mut own = kernel_adapter::Joint::new(&name, links, joint.axis[0].into(), joint.axis[1].into());
                (own.slides, own.value, own.limits) =
                    (slides, joint.values[usize::from(slides)], joint.limits[usize::from(slides)]);
                own.follows = joint.lead.filter(|_| slides).map(|lead| (all.len() - 1, lead / TAU));
                readings.push(Reading { name, joint: at, slides, carrier: a });
                all.push(own);
            }
        }
        for (own, reading) in all.iter_mut().zip(&readings).filter(|each| each.1.name == joints[each.1.joint].id) {
            let follows = joints[reading.joint].follows.as_ref();
            own.follows =
                follows.map(|(leader, ratio)| find(&readings, leader).map(|leader| (leader, *ratio))).transpose()?;
        }
        Ok(Self { mechanism: Mechanism::new(all)?, joints, readings, links })
    }

    /// The position of the reading with a name.
    pub fn find(&self, name: &str) -> Result<usize> {
        find(&self.readings, name)
    }

    pub fn link(&self, body: &str) -> usize {
        self.links.get(body).copied().unwrap_or(0)
    }

    pub fn limits(&self, reading: usize) -> Option<[f64; 2]> {
        let Reading { joint, slides, .. } = self.readings[reading];
        self.joints[joint].limits[usize::from(slides)]
    }

    /// The joints as they stand once they read some values, and the motion of each link to there.
    pub fn posed(&self, values: &[f64]) -> (Vec<Joint>, Vec<Transform>) {
        let (mut joints, poses) = (self.joints.clone(), self.mechanism.poses(values));
        for (reading, &value) in self.readings.iter().zip(values) {
            let joint = &mut joints[reading.joint];
            (joint.axis, joint.values[usize::from(reading.slides)]) = (self.joints[reading.joint].axis, value);
            joint.move_axis(&poses[reading.carrier]);
        }
        (joints, poses)
    }
}

fn find(readings: &[Reading], name: &str) -> Result<usize> {
    readings.iter().position(|reading| reading.name == name).ok_or_else(|| {
        let hint = suggest(name, readings.iter().map(|reading| reading.name.as_str()));
        let hint = if hint.is_empty() { " A script makes joints with ctx.joint." } else { &hint };
        Failure::new(format!("There is no joint \"{}\" that moves.{hint}", excerpt(name)))
    })
}
