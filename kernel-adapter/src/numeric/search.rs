//! Finding numbered boxes by place.
//!
//! A boolean builds dozens of small indexes and asks each a few questions. So these trees are one array each, split at the
//! median, which takes a fraction of the time that loading an R-tree does.

use super::*;
use smallvec::SmallVec;

/// Up to this many boxes, looking at each is quicker than building a tree.
const FEW: usize = 48;
const LEAF: usize = 8;

/// A balanced tree over a run of the boxes. The halves of node `k` are nodes `2k + 1` and `2k + 2`, and have the halves of
/// its entries.
#[derive(Clone, Debug)]
struct Tree {
    run: std::ops::Range<usize>,
    entries: Vec<(Bounds, usize)>,
    nodes: Vec<Bounds>,
}

fn split(entries: &mut [(Bounds, usize)], nodes: &mut [Bounds], node: usize) {
    if entries.len() <= LEAF {
        nodes[node] = Bounds::around(entries.iter().map(|entry| entry.0));
        return;
    }
    let size = Bounds::of(entries.iter().map(|entry| entry.0.min + entry.0.max)).size();
    let axis = if size.x >= size.y && size.x >= size.z { 0 } else { 1 + usize::from(size.z > size.y) };
    let (half, place) = (entries.len() / 2, |entry: &(Bounds, usize)| entry.0.min[axis] + entry.0.max[axis]);
    entries.select_nth_unstable_by(half, |a, b| place(a).total_cmp(&place(b)));
    split(&mut entries[..half], nodes, 2 * node + 1);
    split(&mut entries[half..], nodes, 2 * node + 2);
    nodes[node] = nodes[2 * node + 1].union(nodes[2 * node + 2]);
}

impl Tree {
    fn new(boxes: &[Bounds], run: std::ops::Range<usize>) -> Self {
        let mut entries = Vec::with_capacity(run.len());
        entries.extend(run.clone().filter(|&i| boxes[i].overlaps(&boxes[i])).map(|i| (boxes[i], i)));
        let mut nodes = vec![Bounds::EMPTY; 2 * entries.len().div_ceil(LEAF).next_power_of_two()];
        split(&mut entries, &mut nodes, 0);
        Self { run, entries, nodes }
    }

    fn overlapping(&self, node: usize, entries: &[(Bounds, usize)], bounds: &Bounds, found: &mut Vec<usize>) {
        if entries.len() <= LEAF {
            return found.extend(entries.iter().filter(|entry| entry.0.overlaps(bounds)).map(|entry| entry.1));
        }
        let (first, second) = entries.split_at(entries.len() / 2);
        for (half, entries) in [(2 * node + 1, first), (2 * node + 2, second)] {
            if self.nodes[half].overlaps(bounds) {
                self.overlapping(half, entries, bounds, found);
            }
        }
    }

    /// Offers a search its boxes, the better half of each node first.
    fn offer(&self, node: usize, entries: &[(Bounds, usize)], search: &mut impl Search) {
        if entries.len() <= LEAF {
            return entries.iter().for_each(|entry| search.offer(&entry.0, entry.1));
        }
        let (first, second) = entries.split_at(entries.len() / 2);
        let half = |node: usize, entries| (search.rank(&self.nodes[node]), node, entries);
        let (a, b) = (half(2 * node + 1, first), half(2 * node + 2, second));
        for (rank, node, entries) in if a.0 <= b.0 { [a, b] } else { [b, a] } {
            if search.wants(rank) {
                self.offer(node, entries, search);
            }
        }
    }
}

/// A search for the boxes of the lowest rank, which wants fewer as it finds some.
trait Search {
    fn rank(&self, bounds: &Bounds) -> f64;
    fn wants(&self, rank: f64) -> bool;
    fn take(&mut self, rank: f64, number: usize);

    #[inline]
    fn offer(&mut self, bounds: &Bounds, number: usize) {
        let rank = self.rank(bounds);
        if self.wants(rank) {
            self.take(rank, number);
        }
    }
}

/// A straight line from a point onward.
struct Ray<'a> {
    origin: Vec3,
    /// One over each coordinate of its direction.
    slowness: Vec3,
    /// Boxes that it enters no sooner are passed over.
    length: f64,
    visit: &'a mut dyn FnMut(usize) -> f64,
}

impl Search for Ray<'_> {
    /// How far along it enters a box.
    #[inline]
    fn rank(&self, bounds: &Bounds) -> f64 {
        let (mut from, mut to) = (0.0, self.length);
        for i in 0..3 {
            let [a, b] = [bounds.min[i], bounds.max[i]].map(|side| (side - self.origin[i]) * self.slowness[i]);
            (from, to) = (greater(from, lesser(a, b)), lesser(to, greater(a, b)));
        }
        if from <= to { from } else { f64::INFINITY }
    }

    fn wants(&self, entry: f64) -> bool {
        entry < self.length
    }

    fn take(&mut self, _: f64, number: usize) {
        self.length = (self.visit)(number);
    }
}

/// The squared distance and the number of each of some boxes, the nearest first.
pub type Nearest = SmallVec<[(f64, usize); 64]>;

struct Neighbours {
    spot: Bounds,
    count: usize,
    /// Squared.
    reach: f64,
    found: Nearest,
}

impl Search for Neighbours {
    #[inline]
    fn rank(&self, bounds: &Bounds) -> f64 {
        bounds.squared_gap(&self.spot)
    }

    #[inline]
    fn wants(&self, squared: f64) -> bool {
        squared <= self.reach && squared.is_finite()
    }

    #[inline]
    fn take(&mut self, squared: f64, number: usize) {
        self.found.push((squared, number));
        if self.found.len() >= 2 * self.count {
            self.reach = self.found.select_nth_unstable_by_key(self.count - 1, order).1.0;
            self.found.truncate(self.count);
        }
    }
}

/// Squares are not negative, so their bits are in their order.
fn order(&(squared, number): &(f64, usize)) -> (u64, usize) {
    (squared.to_bits(), number)
}

/// Boxes, numbered in the order they were added.
///
/// Each tree holds a run of the boxes and is at least four times the size of the next, so there are few of them and a box is
/// sorted into few.
#[derive(Clone, Debug, Default)]
pub struct BoxIndex {
    boxes: Vec<Bounds>,
    trees: Vec<Tree>,
}

impl BoxIndex {
    pub fn new(boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let mut index = Self { boxes: boxes.into_iter().collect(), trees: Vec::new() };
        index.load();
        index
    }

    pub fn push(&mut self, bounds: Bounds) {
        self.boxes.push(bounds);
        self.load();
    }

    /// The boxes that are in no tree yet.
    fn loose(&self) -> std::ops::Range<usize> {
        self.trees.last().map_or(0, |tree| tree.run.end)..self.boxes.len()
    }

    fn load(&mut self) {
        let mut run = self.loose();
        if run.len() > FEW {
            while let Some(before) = self.trees.pop_if(|tree| tree.run.len() < 4 * run.len()) {
                run.start = before.run.start;
            }
            self.trees.push(Tree::new(&self.boxes, run));
        }
    }

    fn gather(&self, bounds: &Bounds, first: usize, found: &mut Vec<usize>) {
        for tree in self.trees.iter().filter(|tree| tree.nodes[0].overlaps(bounds) && !bounds.is_empty()) {
            tree.overlapping(0, &tree.entries, bounds, found);
        }
        found.retain(|&number| number >= first);
        found.sort_unstable();
        found.extend((self.loose().start.max(first)..self.boxes.len()).filter(|&i| self.boxes[i].overlaps(bounds)));
    }

    /// The numbers of the boxes that overlap `bounds`, rising.
    pub fn overlapping(&self, bounds: &Bounds) -> Vec<usize> {
        let mut found = Vec::new();
        self.gather(bounds, 0, &mut found);
        found
    }

    /// Each pair of overlapping boxes, once, the lower number first.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let (mut done, mut later) = (0, Vec::new());
        std::iter::from_fn(move || {
            while later.is_empty() {
                self.gather(self.boxes.get(done)?, done + 1, &mut later);
                later.reverse();
                done += 1;
            }
            Some((done - 1, later.pop()?))
        })
    }

    /// Visits the boxes that a ray enters, roughly in that order. Each visit gives the length beyond which none is wanted.
    pub fn along(&self, origin: Vec3, direction: Vec3, visit: &mut dyn FnMut(usize) -> f64) {
        let slowness = direction.map(|c| c.recip().clamp(-f64::MAX, f64::MAX));
        self.offer(&mut Ray { origin, slowness, length: f64::INFINITY, visit });
    }

    fn offer(&self, search: &mut impl Search) {
        self.trees.iter().for_each(|tree| tree.offer(0, &tree.entries, search));
        self.loose().filter(|&i| !self.boxes[i].is_empty()).for_each(|i| search.offer(&self.boxes[i], i));
    }

    /// The box round them all.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.trees.iter().map(|tree| tree.nodes[0]).chain(self.loose().map(|i| self.boxes[i])))
    }

    /// Up to `count` of the boxes that are within `reach` of a point. It must be 1 or more.
    pub fn nearest(&self, point: Vec3, reach: f64, count: usize) -> Nearest {
        let mut search =
            Neighbours { spot: Bounds::ball(point, 0.0), count, reach: reach * reach, found: Nearest::new() };
        self.offer(&mut search);
        search.found.sort_unstable_by_key(order);
        search.found.truncate(count);
        search.found
    }
}
