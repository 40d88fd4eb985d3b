//! An ordered list of things in space that is cheap to search by place and to copy with a few changes.

use crate::math::Bounds;
use crate::measure::Sums;
use smallvec::SmallVec;
use std::iter::Peekable;
use std::sync::{Arc, OnceLock};

/// The most items, or smaller bags, that a bag holds itself.
const WIDTH: usize = 16;

/// Something with a box round it.
pub trait Bounded: Clone {
    /// A box that holds it, tolerances included.
    fn hull(&self) -> Bounds;
}

/// A tree of runs of items, each run with its box. An edited copy shares the branches that did not change.
#[derive(Clone, Debug)]
pub struct Bag<T> {
    hull: Bounds,
    len: usize,
    held: Held<T>,
}

#[derive(Clone, Debug)]
enum Held<T> {
    Items(Arc<[T]>),
    /// All of one depth, and the integrals over their items once those are known.
    Bags(Arc<[Bag<T>]>, Arc<OnceLock<Sums>>),
}

impl<T: Bounded> FromIterator<T> for Bag<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::over(Self::leaves(items.into_iter().collect()))
    }
}

/// Runs of at most [`WIDTH`].
fn runs<T>(all: Vec<T>) -> impl Iterator<Item = Arc<[T]>> {
    let mut rest = all.into_iter();
    std::iter::from_fn(move || (rest.len() > 0).then(|| rest.by_ref().take(WIDTH).collect()))
}

/// The items of a bag whose boxes pass a test, or all of them if there is none.
#[derive(Clone)]
struct Walk<'a, T, F> {
    test: Option<F>,
    above: SmallVec<[std::slice::Iter<'a, Bag<T>>; 4]>,
    items: std::slice::Iter<'a, T>,
    position: usize,
}

impl<'a, T: Bounded, F: Fn(&Bounds) -> bool> Iterator for Walk<'a, T, F> {
    type Item = (usize, &'a T);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            for item in self.items.by_ref() {
                self.position += 1;
                if self.test.as_ref().is_none_or(|test| test(&item.hull())) {
                    return Some((self.position - 1, item));
                }
            }
            match self.above.last_mut()?.next() {
                None => _ = self.above.pop(),
                Some(bag) if self.test.as_ref().is_some_and(|test| !test(&bag.hull)) => self.position += bag.len,
                Some(Bag { held: Held::Items(items), .. }) => self.items = items.iter(),
                Some(Bag { held: Held::Bags(bags, _), .. }) => self.above.push(bags.iter()),
            }
        }
    }
}

impl<T: Bounded> Bag<T> {
    fn leaves(items: Vec<T>) -> Vec<Self> {
        let leaf = |run: Arc<[T]>| Self {
            hull: Bounds::around(run.iter().map(T::hull)),
            len: run.len(),
            held: Held::Items(run),
        };
        runs(items).map(leaf).collect()
    }

    fn branches(bags: Vec<Self>) -> Vec<Self> {
        let branch = |run: Arc<[Self]>| Self {
            hull: Bounds::around(run.iter().map(Self::hull)),
            len: run.iter().map(Self::len).sum(),
            held: Held::Bags(run, Arc::default()),
        };
        runs(bags).map(branch).collect()
    }

    /// One bag of several that have one depth.
    fn over(mut bags: Vec<Self>) -> Self {
        while bags.len() > 1 {
            bags = Self::branches(bags);
        }
        bags.pop().unwrap_or_else(|| Self { hull: Bounds::EMPTY, len: 0, held: Held::Items(Arc::new([])) })
    }

    pub fn hull(&self) -> Bounds {
        self.hull
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    fn walk<F>(&self, test: Option<F>) -> Walk<'_, T, F> {
        let mut walk = Walk { test, above: SmallVec::new(), items: [].iter(), position: 0 };
        match &self.held {
            Held::Items(items) => walk.items = items.iter(),
            Held::Bags(bags, _) => walk.above.push(bags.iter()),
        }
        walk
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.walk(None::<fn(&Bounds) -> bool>).map(|found| found.1)
    }

    /// The items whose boxes pass `test`, with their positions. A box must pass if a box inside it does.
    pub fn matching(&self, test: impl Fn(&Bounds) -> bool + Copy) -> impl Iterator<Item = (usize, &T)> {
        self.walk(Some(test))
    }

    pub fn overlapping(&self, bounds: Bounds) -> impl Iterator<Item = (usize, &T)> {
        self.matching(move |other| other.overlaps(&bounds))
    }

    /// The integrals over all items. Branches remember theirs, so `of` must always give the same for an item.
    pub(crate) fn sums(&self, of: &impl Fn(&T) -> Sums) -> Sums {
        match &self.held {
            Held::Items(items) => items.iter().map(of).sum(),
            Held::Bags(bags, known) => *known.get_or_init(|| bags.iter().map(|bag| bag.sums(of)).sum()),
        }
    }

    /// The bags of its depth that take its place. Its first item is at `start`.
    fn edit(
        &self,
        start: usize,
        changes: &mut Peekable<impl Iterator<Item = (usize, Option<T>)>>,
        mut added: Vec<T>,
    ) -> Vec<Self> {
        match &self.held {
            Held::Items(items) => {
                let edit = |(at, item): (usize, &T)| {
                    changes.next_if(|change| change.0 == at).map_or_else(|| Some(item.clone()), |change| change.1)
                };
                Self::leaves((start..).zip(items.iter()).filter_map(edit).chain(added).collect())
            }
            Held::Bags(bags, _) => {
                let (mut edited, mut end) = (Vec::with_capacity(bags.len() + 1), start);
                for bag in bags.iter() {
                    end += bag.len;
                    let more = if end == start + self.len { std::mem::take(&mut added) } else { Vec::new() };
                    if !more.is_empty() || changes.peek().is_some_and(|change| change.0 < end) {
                        edited.extend(bag.edit(end - bag.len, changes, more));
                    } else {
                        edited.push(bag.clone());
                    }
                }
                Self::branches(edited)
            }
        }
    }

    /// A copy in which the items at some rising positions are replaced or dropped, and `added` follow the rest.
    pub fn edited(&self, changes: impl IntoIterator<Item = (usize, Option<T>)>, added: Vec<T>) -> Self {
        Self::over(self.edit(0, &mut changes.into_iter().peekable(), added))
    }
}
