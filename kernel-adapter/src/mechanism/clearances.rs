//! How the pairs of many shapes stand. Pairs of instances that stand alike are measured once.

use super::Fastening;
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::search::BoxIndex;
use crate::numeric::*;
use crate::ops::primitive::ThreadSpan;
use crate::query::{Distance, Gauge, Relation};
use crate::topology::{Shape, stance};
use rustc_hash::FxHashMap;

/// No more pairs than this are measured.
pub(super) const MOST_PAIRS: usize = 1_000_000;
/// Pairs that may be among the nearest are measured this many at a time.
const BATCH: usize = 32;

/// A shape, with the threads that are recorded on it.
#[derive(Clone)]
pub struct Member {
    pub(super) shape: Shape,
    pub(super) threads: Vec<ThreadSpan>,
}

impl Member {
    /// A compound counts as one part.
    pub fn new(shape: &Shape, threads: Vec<ThreadSpan>) -> Self {
        Self { shape: if shape.members().len() > 1 { shape.as_one_part() } else { shape.clone() }, threads }
    }
}

/// How two members stand.
#[derive(Clone)]
pub struct Clearance {
    /// The gap between them.
    pub distance: Distance,
    /// Threads that fit each other only touch, and are no part of what two shapes have in common.
    pub relation: Relation,
    /// The threads of one that are in those of the other.
    pub fastenings: Vec<Fastening>,
}

impl Clearance {
    /// From what their gauges have found.
    pub fn new(members: [&Member; 2], (distance, mut relation): (Distance, Relation)) -> Result<Self> {
        let fastenings = Fastening::between(members.map(|member| &member.threads[..]));
        for fastening in fastenings.iter().filter(|fastening| fastening.fits()) {
            if let Relation::Interfering(Some(common)) = &relation {
                relation = fastening
                    .without(common, false)?
                    .map_or(Relation::Touching, |left| Relation::Interfering(Some(left)));
            }
        }
        Ok(Self { distance, relation, fastenings })
    }
}

/// The gauges of originals, by their addresses.
#[derive(Default)]
pub(super) struct Gauges(FxHashMap<usize, (Shape, Result<Gauge>)>);

impl Gauges {
    pub fn add<'a>(&mut self, shapes: impl IntoIterator<Item = &'a Shape>) {
        let mut new = crate::topology::originals(shapes).0;
        new.retain(|original| !self.0.contains_key(&original.address()));
        self.0.extend(map_all(&new, |&original| (original.address(), (original.clone(), Gauge::new(original)))));
    }

    /// Those of two shapes that were added, where the original of the first stands.
    pub fn with<T>(&self, [a, b]: [&Shape; 2], measure: impl FnOnce(&Gauge, &Gauge) -> Option<T>) -> Result<T> {
        let [own, other] = [a, b].map(|shape| self.0[&shape.original().0.address()].1.as_ref().map_err(Error::clone));
        let other = other?.moved(&b.original().1.then(&a.original().1.inverse()))?;
        measure(own?, &other).ok_or_else(|| Error::argument("a shape is empty, so it has no distance"))
    }
}

/// What was found where an original stands, for an instance of it.
pub(super) fn placed((distance, relation): &(Distance, Relation), instance: &Shape) -> Result<(Distance, Relation)> {
    let by = instance.original().1;
    let contacts = distance.contacts.iter().map(|pair| pair.map(|point| by.point(point))).collect();
    let relation = match relation {
        Relation::Interfering(Some(common)) => Relation::Interfering(Some(common.transformed(&by)?)),
        other => other.clone(),
    };
    Ok((Distance { contacts, ..*distance }, relation))
}

/// The pairs of members that may meet, and enough others that the `count` nearest are among them.
pub fn nearest_pairs(members: &[Member], count: usize) -> Result<Vec<([usize; 2], Result<Clearance>)>> {
    let boxes = Vec::from_iter(members.iter().map(|member| member.shape.rough_box()));
    let (mut gauges, mut known, mut found) =
        (Gauges::default(), FxHashMap::default(), Vec::<(_, Result<Clearance>)>::new());
    let shapes = |pair: &[usize; 2]| pair.map(|at| &members[at].shape);
    let (whole, mut reach, mut done, mut least) =
        (Bounds::around(boxes.clone()).diagonal(), 0.0, -1.0, Vec::<f64>::new());
    let last_wanted = |least: &[f64]| least.get(count.max(1) - 1).copied().unwrap_or(f64::INFINITY);
    while done < whole.min(last_wanted(&least)) {
        let near =
            Vec::from_iter(BoxIndex::new(boxes.iter().map(|own| own.grown(reach / 2.0))).pairs().take(MOST_PAIRS + 1));
        if near.len() > MOST_PAIRS {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("more than {MOST_PAIRS} pairs are near each other: choose some bodies"),
            ));
        }
        let mut waiting = Vec::from_iter(near.into_iter().map(|(a, b)| (boxes[a].gap(&boxes[b]), [a, b])));
        waiting.retain(|pair| done < pair.0 && pair.0 <= reach);
        waiting.sort_by(|a, b| a.0.total_cmp(&b.0));
        for batch in waiting.chunks(if reach == 0.0 { MOST_PAIRS } else { BATCH }) {
            if batch[0].0 > 0.0 && batch[0].0 >= last_wanted(&least) {
                break;
            }
            let new = FxHashMap::from_iter(batch.iter().rev().map(|pair| (stance(shapes(&pair.1)), pair.1)));
            let new = Vec::from_iter(new.into_iter().filter(|way| !known.contains_key(&way.0)));
            gauges.add(new.iter().flat_map(|way| shapes(&way.1)));
            known.extend(map_all(&new, |(way, pair)| (*way, gauges.with(shapes(pair), Gauge::clearance))));
            let judged = map_all(batch, |&(_, pair)| {
                let measured = known[&stance(shapes(&pair))].as_ref().map_err(Error::clone);
                (
                    pair,
                    measured
                        .and_then(|own| Clearance::new(pair.map(|at| &members[at]), placed(own, shapes(&pair)[0])?)),
                )
            });
            least.extend(judged.iter().map(|pair| pair.1.as_ref().map_or(0.0, |found| found.distance.least)));
            least.sort_by(f64::total_cmp);
            least.truncate(count.max(1));
            found.extend(judged);
        }
        (done, reach) = (reach, (2.0 * reach).max(whole / 1024.0));
    }
    Ok(found)
}
