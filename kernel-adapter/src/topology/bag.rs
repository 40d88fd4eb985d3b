//! An ordered list of things in space that is cheap to search by place and to copy with a few changes.

use crate::math::Bounds;
use std::sync::Arc;

const CHUNK: usize = 32;

/// Something with a box round it.
pub trait Bounded: Clone {
    /// A box that holds it, tolerances included.
    fn hull(&self) -> Bounds;
}

/// Items in chunks, each chunk with its box. An edited copy shares the chunks that did not change.
#[derive(Clone, Debug)]
pub struct Bag<T> {
    chunks: Arc<[(Bounds, Arc<[T]>)]>,
    hull: Bounds,
}

fn chunked<T: Bounded>(items: &[T]) -> impl Iterator<Item = (Bounds, Arc<[T]>)> {
    items.chunks(CHUNK).map(|chunk| (Bounds::around(chunk.iter().map(T::hull)), chunk.into()))
}

impl<T: Bounded> FromIterator<T> for Bag<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::of_chunks(chunked(&items.into_iter().collect::<Vec<T>>()).collect())
    }
}

impl<T: Bounded> Bag<T> {
    fn of_chunks(chunks: Vec<(Bounds, Arc<[T]>)>) -> Self {
        Self { hull: Bounds::around(chunks.iter().map(|chunk| chunk.0)), chunks: chunks.into() }
    }

    pub fn hull(&self) -> Bounds {
        self.hull
    }

    pub fn len(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.1.len()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.chunks.iter().flat_map(|chunk| chunk.1.iter())
    }

    /// The items whose boxes pass `test`, with their positions. A box must pass if a box inside it does.
    pub fn matching(&self, test: impl Fn(&Bounds) -> bool + Copy) -> impl Iterator<Item = (usize, &T)> {
        let starts = self.chunks.iter().scan(0, |next, chunk| Some(std::mem::replace(next, *next + chunk.1.len())));
        let near = starts.zip(self.chunks.iter()).filter(move |(_, chunk)| test(&chunk.0));
        near.flat_map(|(start, chunk)| (start..).zip(chunk.1.iter())).filter(move |(_, item)| test(&item.hull()))
    }

    pub fn overlapping(&self, bounds: Bounds) -> impl Iterator<Item = (usize, &T)> {
        self.matching(move |other| other.overlaps(&bounds))
    }

    /// A copy in which the items at some rising positions are replaced or dropped, and `added` follow the rest.
    pub fn edited(&self, changes: impl IntoIterator<Item = (usize, Option<T>)>, mut added: Vec<T>) -> Self {
        let mut changes = changes.into_iter().peekable();
        let (mut chunks, mut start) = (Vec::with_capacity(self.chunks.len() + 1), 0);
        for (i, chunk) in self.chunks.iter().enumerate() {
            let end = start + chunk.1.len();
            let grows = i + 1 == self.chunks.len() && chunk.1.len() < CHUNK && !added.is_empty();
            if grows || changes.peek().is_some_and(|change| change.0 < end) {
                let edit = |(at, item): (usize, &T)| {
                    changes.next_if(|c| c.0 == at).map_or_else(|| Some(item.clone()), |c| c.1)
                };
                let mut items: Vec<T> = (start..).zip(chunk.1.iter()).filter_map(edit).collect();
                if grows {
                    items.append(&mut added);
                }
                chunks.extend(chunked(&items));
            } else {
                chunks.push(chunk.clone());
            }
            start = end;
        }
        chunks.extend(chunked(&added));
        Self::of_chunks(chunks)
    }
}
