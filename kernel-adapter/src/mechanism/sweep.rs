//! The first collision and the least clearance of a mechanism's members, while one joint goes through a range.
//!
//! Meshes find the moment, with no gaps between samples: see `skin`. The exact faces then confirm it and give the figures.

use super::clearances::{Gauges, MOST_PAIRS, placed};
use super::joints::LONGEST_STEP;
use super::skin::{Leg, Search, Skin, Watch};
use super::{Fastening, Mechanism, Member};
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::tolerance::{SMALLEST, USUAL_GAP};
use crate::numeric::*;
use crate::query::{Distance, Gauge, Relation};
use crate::topology::{Shape, originals};
use rustc_hash::FxHashMap;

/// A gap is of interest if it may be less than this share of the least so far.
const NEARER: f64 = 0.98;
/// A search goes down to motions of this share of the depth of the skins.
const FINEST: f64 = 0.1;
/// Members that touch at these shares of the range rest or slide on each other.
const SAMPLES: [f64; 4] = [0.0, 0.31, 0.73, 1.0];

/// Two members at one moment.
#[derive(Clone, Debug)]
pub struct Encounter {
    /// By their positions.
    pub members: [usize; 2],
    /// What the joints read.
    pub values: Vec<f64>,
    /// The gap between them.
    pub gap: f64,
    /// Where they are nearest.
    pub place: Vec3,
}

/// What was found. Members of one link are not compared.
#[derive(Default)]
pub struct Sweep {
    /// Where members first come to interfere.
    pub collision: Option<Encounter>,
    /// If there is none, where those that are not in `contacts` are nearest.
    pub nearest: Option<Encounter>,
    /// The pairs that touch all the way, as a shaft does its bearing.
    pub contacts: Vec<[usize; 2]>,
}

/// A mechanism on its way. Times count its legs.
struct Course<'a> {
    mechanism: &'a Mechanism,
    driven: usize,
    /// The joints' values and the links' poses, at the ends and the middles of the legs.
    values: Vec<Vec<f64>>,
    poses: Vec<Vec<Transform>>,
    gauges: Gauges,
    skins: FxHashMap<usize, Skin>,
}

/// Two members of different links.
struct Pair {
    members: [usize; 2],
    links: [usize; 2],
    /// A screw is without its thread.
    shapes: [Shape; 2],
    /// They come no nearer than this.
    bound: f64,
}

/// Finds the earliest time after another at which meshes meet.
struct Meeting {
    after: f64,
    time: Option<f64>,
}

impl Watch for Meeting {
    fn cares(&self, gap: f64, times: Range) -> bool {
        gap <= 0.0 && times[1] > self.after && self.time.is_none_or(|time| times[0] < time)
    }

    fn note(&mut self, _: f64, time: f64, last: bool) {
        if last && time > self.after && self.time.is_none_or(|known| time < known) {
            self.time = Some(time);
        }
    }
}

/// Finds the time at which meshes are nearest, if that is nearer than a gap.
struct Approach {
    gap: f64,
    /// How much wider the gap between the meshes is than that between the faces, or about.
    depth: f64,
    time: Option<f64>,
}

impl Watch for Approach {
    fn cares(&self, gap: f64, _: Range) -> bool {
        gap < NEARER * self.gap + self.depth / 2.0
    }

    fn note(&mut self, gap: f64, time: f64, _: bool) {
        if gap - self.depth < self.gap {
            (self.gap, self.time) = (gap - self.depth, Some(time));
        }
    }
}

impl Course<'_> {
    fn legs(&self) -> usize {
        self.poses.len() / 2
    }

    fn values(&self, time: f64) -> Vec<f64> {
        let at = ((2.0 * time) as usize).min(self.values.len() - 2);
        let between = self.values[at]
            .iter()
            .zip(&self.values[at + 1])
            .map(|(&from, &to)| lerp([from, to], 2.0 * time - at as f64));
        let guess = Vec::from_iter(between);
        self.mechanism.settled(guess.clone(), &[self.driven]).unwrap_or(guess)
    }

    fn shapes(&self, pair: &Pair, time: f64) -> Result<[Shape; 2]> {
        let poses = self.mechanism.poses(&self.values(time));
        let [a, b] = [0, 1].map(|side| pair.shapes[side].transformed(&poses[pair.links[side]]));
        Ok([a?, b?])
    }

    fn standing(&self, pair: &Pair, time: f64) -> Result<(Distance, Relation)> {
        let shapes = self.shapes(pair, time)?;
        placed(&self.gauges.with(shapes.each_ref(), Gauge::clearance)?, &shapes[0])
    }

    fn gap(&self, pair: &Pair, time: f64) -> Result<f64> {
        Ok(self.gauges.with(self.shapes(pair, time)?.each_ref(), Gauge::distance)?.least)
    }

    fn interferes(&self, pair: &Pair, time: f64) -> Result<bool> {
        Ok(matches!(self.standing(pair, time)?.1, Relation::Interfering(_)))
    }

    fn encounter(&self, pair: &Pair, time: f64) -> Result<Encounter> {
        let (distance, relation) = self.standing(pair, time)?;
        let place = match relation {
            Relation::Interfering(Some(common)) => common.solids()[0].bounds().center(),
            _ => distance.contacts.first().map_or(Vec3::zero(), |[from, to]| (from + to) / 2.0),
        };
        Ok(Encounter { members: pair.members, values: self.values(time), gap: distance.least, place })
    }

    /// For each of its poses, the motion from the second one's original to where the first one's original sees it.
    fn relative(&self, Pair { links, shapes, .. }: &Pair) -> Vec<Transform> {
        let [a, b] = shapes.each_ref().map(|shape| shape.original().1);
        self.poses.iter().map(|poses| b.then(&poses[links[1]]).then(&a.then(&poses[links[0]]).inverse())).collect()
    }

    fn skins(&self, pair: &Pair) -> [&Skin; 2] {
        pair.shapes.each_ref().map(|shape| &self.skins[&shape.original().0.address()])
    }

    fn prepare(&mut self, pairs: &[Pair]) -> Result<()> {
        let mut new = originals(pairs.iter().flat_map(|pair| &pair.shapes)).0;
        new.retain(|original| !self.skins.contains_key(&original.address()));
        for (skin, original) in map_all(&new, |original| Skin::new(original)).into_iter().zip(&new) {
            self.skins.insert(original.address(), skin?);
        }
        self.gauges.add(new);
        Ok(())
    }

    /// Of each of two shapes, the faces through which the other could come in.
    fn crossable(&self, pair: &Pair, relative: &[Transform]) -> [super::skin::Tree; 2] {
        let ([still, moving], back) = (self.skins(pair), relative[0].inverse());
        [
            still.crossable(&Vec::from_iter(relative.iter().map(|by| back.then(by)))),
            moving.crossable(&Vec::from_iter(relative.iter().map(|by| by.then(&back)))),
        ]
    }

    /// The first time at which two members interfere.
    fn collision(&self, pair: &Pair) -> Result<Option<f64>> {
        if self.interferes(pair, 0.0)? {
            return Ok(Some(0.0));
        }
        let (relative, [a, b]) = (self.relative(pair), self.skins(pair));
        let (trees, mut watch, mut stride) =
            (self.crossable(pair, &relative), Meeting { after: 0.0, time: None }, SMALLEST);
        for at in 0..self.legs() {
            let leg = Leg::of(&relative, at);
            let speed = leg.length(&pair.shapes[1].original().0.bounding_box());
            loop {
                Search { finest: FINEST * (a.depth + b.depth), watch: &mut watch }
                    .run(trees.each_ref(), [leg].into_iter());
                let Some(time) = watch.time.take() else { break };
                // Where a wall is thinner than the depth of its skin, that stands out of it. The true gap says how far is safe.
                let mut next = time;
                while next < time + (a.depth + b.depth) / speed && next <= self.legs() as f64 {
                    match self.standing(pair, next)? {
                        (_, Relation::Interfering(_)) => return self.onset(pair, next, speed).map(Some),
                        (distance, _) => next += distance.least.max(stride) / speed,
                    }
                    stride *= 1.5;
                }
                watch.after = next;
            }
            stride = SMALLEST.max(stride / 2.0);
        }
        Ok(None)
    }

    /// When two members that interfere at a time began to. One goes no further than `speed` in a leg.
    fn onset(&self, pair: &Pair, mut during: f64, speed: f64) -> Result<f64> {
        let (mut back, mut before) =
            (self.skins(pair).iter().map(|skin| 2.0 * skin.depth).sum::<f64>() / speed, during);
        while before > 0.0 && self.interferes(pair, before)? {
            (during, before, back) = (before, (before - back).max(0.0), 2.0 * back);
        }
        while (during - before) * speed > USUAL_GAP / 10.0 {
            let middle = (before + during) / 2.0;
            *(if self.interferes(pair, middle)? { &mut during } else { &mut before }) = middle;
        }
        Ok(during)
    }

    /// The time at which two members are nearest, and their gap then, if that is less than `least`. Their gap is first `start`.
    fn approach(&self, pair: &Pair, start: f64, least: f64) -> Result<Option<(f64, f64)>> {
        let (relative, [a, b]) = (self.relative(pair), self.skins(pair));
        let mut watch = Approach { gap: least.min(start), depth: a.depth + b.depth, time: None };
        // If the motion carries all of one into itself, the gap does not change.
        if self.crossable(pair, &relative).iter().all(|tree| tree.size() > 0) {
            let legs = (0..self.legs()).map(|at| Leg::of(&relative, at));
            Search { finest: watch.depth / 2.0, watch: &mut watch }.run([&a.tree(), &b.tree()], legs);
        }
        let mut found = vec![(0.0, start)];
        if let Some(time) = watch.time {
            // The exact gap, by narrowing in on it.
            let mut best = (time, self.gap(pair, time)?);
            for reach in (1..14).map(|halvings| 0.5f64.powi(halvings)) {
                for time in [best.0 - reach, best.0 + reach].map(|time| time.clamp(0.0, self.legs() as f64)) {
                    best = std::cmp::min_by(best, (time, self.gap(pair, time)?), |a, b| a.1.total_cmp(&b.1));
                }
            }
            found.push(best);
        }
        Ok(found.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).filter(|found| found.1 < least))
    }

    fn is_in_contact(&self, pair: &Pair) -> Result<bool> {
        SAMPLES.iter().try_fold(true, |so_far, share| Ok(so_far && self.gap(pair, share * self.legs() as f64)? == 0.0))
    }

    /// The pairs that move against each other, those that may come nearest first.
    fn pairs(&self, members: &[(Member, usize)]) -> Result<Vec<Pair>> {
        let paths = Vec::from_iter(
            (0..self.poses[0].len()).map(|link| Vec::from_iter(self.poses.iter().map(|poses| poses[link]))),
        );
        let moves = Vec::from_iter(paths.iter().map(|path| path.iter().any(|by| !by.is_like(&path[0]))));
        let swept = map_all(members, |(member, link)| {
            let (own, legs) = (member.shape.rough_box(), if moves[*link] { self.legs() } else { 1 });
            Bounds::around((0..legs).map(|at| Leg::of(&paths[*link], at).swept(&own)))
        });
        let mut pairs = Vec::new();
        for (b, a) in
            (0..members.len()).filter(|&b| moves[members[b].1]).flat_map(|b| (0..members.len()).map(move |a| (b, a)))
        {
            let links = [a, b].map(|at| members[at].1);
            if links[0] != links[1] && (a < b || !moves[links[0]]) {
                let mut shapes = [a, b].map(|at| members[at].0.shape.clone());
                for fastening in Fastening::between([a, b].map(|at| &members[at].0.threads[..]))
                    .iter()
                    .filter(|fastening| fastening.fits())
                {
                    let screw = &mut shapes[fastening.screw];
                    *screw = fastening.without(screw, true)?.unwrap_or(screw.clone());
                }
                pairs.push(Pair { members: [a, b], links, shapes, bound: swept[a].gap(&swept[b]) });
            }
            if pairs.len() > MOST_PAIRS {
                return Err(Error::new(
                    ErrorKind::Limit,
                    format!("more than {MOST_PAIRS} pairs move: choose some bodies"),
                ));
            }
        }
        pairs.sort_by(|a, b| a.bound.total_cmp(&b.bound));
        Ok(pairs)
    }
}

impl Mechanism {
    /// Drives a joint, given by position, through a range. Each member is given with its link.
    #[doc(hidden)]
    pub fn sweep(&self, driven: usize, [from, to]: Range, members: &[(Member, usize)]) -> Result<Sweep> {
        let stations = self.stations(self.drive(&[(driven, from)])?, &[(driven, to)], LONGEST_STEP)?;
        if stations.len() < 2 {
            return Err(Error::argument("the range must have a length"));
        }
        let mut values = vec![stations[0].clone()];
        for ends in stations.windows(2) {
            let guess = Vec::from_iter(ends[0].iter().zip(&ends[1]).map(|(from, to)| (from + to) / 2.0));
            values.extend([self.settled(guess.clone(), &[driven]).unwrap_or(guess), ends[1].clone()]);
        }
        let poses = values.iter().map(|values| self.poses(values)).collect();
        let mut course =
            Course { mechanism: self, driven, values, poses, gauges: Gauges::default(), skins: FxHashMap::default() };
        let (pairs, mut found) = (course.pairs(members)?, Sweep::default());
        let near = &pairs[..pairs.partition_point(|pair| pair.bound <= SMALLEST)];
        course.prepare(near)?;
        let met = map_all(near, |pair| Ok((course.collision(pair)?, course.is_in_contact(pair)?)));
        let met = met.into_iter().collect::<Result<Vec<_>>>()?;
        let mut first =
            near.iter().zip(&met).filter_map(|(pair, met)| Some((met.0?, pair))).min_by(|a, b| a.0.total_cmp(&b.0));
        // A screw without its thread is clear of its nut.
        let is_screwed = |pair: &Pair| {
            (0..2).any(|side| pair.shapes[side].address() != members[pair.members[side]].0.shape.address())
        };
        let is_contact =
            |at: usize| met.get(at).is_some_and(|met| met.0.is_none() && (met.1 || is_screwed(&pairs[at])));
        found.contacts = (0..near.len()).filter(|&at| is_contact(at)).map(|at| pairs[at].members).collect();
        // The pair that is nearest at the start most likely is so later, and then spares the others their search.
        let (mut starts, mut least) = (Vec::new(), f64::INFINITY);
        for pair in (0..pairs.len()).filter(|&at| first.is_none() && !is_contact(at)).map(|at| &pairs[at]) {
            if pair.bound < least {
                course.prepare(std::slice::from_ref(pair))?;
                starts.push((course.gap(pair, 0.0)?, pair));
                least = least.min(starts[starts.len() - 1].0);
            }
        }
        starts.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut nearest: Option<(f64, f64, &Pair)> = None;
        for (start, pair) in starts {
            let least = nearest.map_or(f64::INFINITY, |nearest| nearest.1);
            if pair.bound < least {
                nearest = course.approach(pair, start, least)?.map(|(time, gap)| (time, gap, pair)).or(nearest);
            }
        }
        if let Some((time, _, pair)) = nearest {
            // They may overlap by less than their skins are sunk.
            match course.interferes(pair, time)? {
                true => {
                    let last = Leg::of(&course.relative(pair), (time as usize).min(course.legs() - 1));
                    first = Some((
                        course.onset(pair, time, last.length(&pair.shapes[1].original().0.bounding_box()))?,
                        pair,
                    ));
                }
                false => found.nearest = Some(course.encounter(pair, time)?),
            }
        }
        found.collision = first.map(|(time, pair)| course.encounter(pair, time)).transpose()?;
        Ok(found)
    }
}
