//! Finding numbered boxes by place.

use super::*;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

/// Up to this many boxes, looking at each is quicker than building a tree.
const FEW: usize = 96;

/// Boxes, numbered in the order they were added.
#[derive(Default)]
pub struct BoxIndex {
    boxes: Vec<Bounds>,
    /// Holds the first boxes; the rest wait until there are enough to make loading it again worth while.
    tree: Option<RTree<GeomWithData<Rectangle<[f64; 3]>, usize>>>,
    loaded: usize,
}

fn entry(index: usize, bounds: &Bounds) -> GeomWithData<Rectangle<[f64; 3]>, usize> {
    GeomWithData::new(Rectangle::from_corners(bounds.min.into(), bounds.max.into()), index)
}

impl BoxIndex {
    pub fn new(boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let mut index = Self { boxes: boxes.into_iter().collect(), ..Self::default() };
        index.load();
        index
    }

    pub fn push(&mut self, bounds: Bounds) {
        match &mut self.tree {
            Some(_) if bounds.is_empty() => {}
            Some(tree) if self.boxes.len() < 2 * self.loaded => tree.insert(entry(self.boxes.len(), &bounds)),
            _ => self.tree = None,
        }
        self.boxes.push(bounds);
        if self.tree.is_none() {
            self.load();
        }
    }

    fn load(&mut self) {
        if self.boxes.len() > FEW {
            let real = self.boxes.iter().enumerate().filter(|(_, bounds)| !bounds.is_empty());
            self.tree = Some(RTree::bulk_load(real.map(|(i, bounds)| entry(i, bounds)).collect()));
            self.loaded = self.boxes.len();
        }
    }

    /// The numbers of the boxes that overlap `bounds`, rising.
    pub fn overlapping(&self, bounds: &Bounds) -> Vec<usize> {
        match &self.tree {
            Some(tree) if !bounds.is_empty() => {
                let envelope = AABB::from_corners(bounds.min.into(), bounds.max.into());
                let mut found: Vec<usize> = tree.locate_in_envelope_intersecting(&envelope).map(|e| e.data).collect();
                found.sort_unstable();
                found
            }
            _ => (0..self.boxes.len()).filter(|&i| self.boxes[i].overlaps(bounds)).collect(),
        }
    }

    /// Each pair of overlapping boxes, once, the lower number first.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let later = |i: usize| self.overlapping(&self.boxes[i]).into_iter().filter(move |&j| j > i);
        (0..self.boxes.len()).flat_map(move |i| later(i).map(move |j| (i, j)))
    }
}
