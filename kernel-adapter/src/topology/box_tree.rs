//! An ordered list of things in space that is cheap to search by place and to copy with a few changes.
//!
//! The items keep their order, which gives faces their indices, and each run of them has a box. An edit copies only the
//! path from the root to the runs that change. So drilling one more hole in a plate costs the logarithm of their number.
//!
//! ```text
//!    before ─► [ A  B  C ]       [ A  B' C ] ◄─ after      A and C are shared, with their boxes and integrals.
//! ```

use crate::geometry::sums::Sums;
use crate::numeric::{Bounds, once};
use smallvec::SmallVec;
use std::iter::Peekable;
use std::sync::{Arc, OnceLock};

/// The most items, or smaller trees, that a tree holds itself.
const WIDTH: usize = 16;

/// Something with a box round it.
pub trait Bounded: Clone {
    /// A box that holds it, tolerances included.
    fn bounding_box(&self) -> Bounds;
}

/// A tree of runs of items, each run with its box. An edited copy shares the branches that did not change.
#[derive(Clone, Debug)]
pub struct BoxTree<T> {
    bounding_box: Bounds,
    len: usize,
    held: Held<T>,
}

#[derive(Clone, Debug)]
enum Held<T> {
    Items(Arc<[T]>),
    /// All of one depth, and the integrals over their items once those are known.
    Branches(Arc<[BoxTree<T>]>, Arc<OnceLock<Sums>>),
}

impl<T: Bounded> FromIterator<T> for BoxTree<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::over(Self::leaves(items.into_iter().collect()))
    }
}

/// Runs of at most [`WIDTH`].
fn runs<T>(all: Vec<T>) -> impl Iterator<Item = Arc<[T]>> {
    let mut rest = all.into_iter();
    std::iter::from_fn(move || (rest.len() > 0).then(|| rest.by_ref().take(WIDTH).collect()))
}

/// The items of a tree whose boxes pass a test, or all of them if there is none.
#[derive(Clone)]
struct Walk<'a, T, F> {
    test: Option<F>,
    above: SmallVec<[std::slice::Iter<'a, BoxTree<T>>; 4]>,
    items: std::slice::Iter<'a, T>,
    position: usize,
}

impl<'a, T: Bounded, F: Fn(&Bounds) -> bool> Iterator for Walk<'a, T, F> {
    type Item = (usize, &'a T);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            for item in self.items.by_ref() {
                self.position += 1;
                if self.test.as_ref().is_none_or(|test| test(&item.bounding_box())) {
                    return Some((self.position - 1, item));
                }
            }
            match self.above.last_mut()?.next() {
                None => _ = self.above.pop(),
                Some(tree) if self.test.as_ref().is_some_and(|test| !test(&tree.bounding_box)) => {
                    self.position += tree.len
                }
                Some(BoxTree { held: Held::Items(items), .. }) => self.items = items.iter(),
                Some(BoxTree { held: Held::Branches(trees, _), .. }) => self.above.push(trees.iter()),
            }
        }
    }
}

impl<T: Bounded> BoxTree<T> {
    fn leaves(items: Vec<T>) -> Vec<Self> {
        let leaf = |run: Arc<[T]>| Self {
            bounding_box: Bounds::around(run.iter().map(T::bounding_box)),
            len: run.len(),
            held: Held::Items(run),
        };
        runs(items).map(leaf).collect()
    }

    fn branches(trees: Vec<Self>) -> Vec<Self> {
        let branch = |run: Arc<[Self]>| Self {
            bounding_box: Bounds::around(run.iter().map(Self::bounding_box)),
            len: run.iter().map(Self::len).sum(),
            held: Held::Branches(run, Arc::default()),
        };
        runs(trees).map(branch).collect()
    }

    /// One tree of several that have one depth.
    fn over(mut trees: Vec<Self>) -> Self {
        while trees.len() > 1 {
            trees = Self::branches(trees);
        }
        trees.pop().unwrap_or_else(|| Self { bounding_box: Bounds::EMPTY, len: 0, held: Held::Items(Arc::new([])) })
    }

    pub fn bounding_box(&self) -> Bounds {
        self.bounding_box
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
            Held::Branches(trees, _) => walk.above.push(trees.iter()),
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
            Held::Branches(trees, known) => *once(known, || trees.iter().map(|tree| tree.sums(of)).sum()),
        }
    }

    /// The trees of its depth that take its place. Its first item is at `start`.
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
            Held::Branches(trees, _) => {
                let (mut edited, mut end) = (Vec::with_capacity(trees.len() + 1), start);
                for tree in trees.iter() {
                    end += tree.len;
                    let more = if end == start + self.len { std::mem::take(&mut added) } else { Vec::new() };
                    if !more.is_empty() || changes.peek().is_some_and(|change| change.0 < end) {
                        edited.extend(tree.edit(end - tree.len, changes, more));
                    } else {
                        edited.push(tree.clone());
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
