//! A face covered by flat patches, in a tree of boxes and cones. What its loops trim away is left out.

use super::patch::{Cones, Patch, cut};
use crate::geometry::Pcurve;
use crate::numeric::*;
use crate::topology::{Coedge, EdgeId, Face};
use smallvec::SmallVec;
use std::sync::OnceLock;

/// How often a smooth piece of a surface may be halved. Only next to a singular point is that not enough.
const MOST_HALVINGS: u8 = 12;
/// An edge that is meant to run along a side of a rectangle may miss it by its gap, which is at most this share of the width.
const MISS: f64 = 0.01;

/// A stretch of an edge along which neither of the face's parameters turns back.
#[derive(Clone, Copy)]
struct Stretch<'a> {
    edge: EdgeId,
    pcurve: &'a Pcurve,
    ends: [(f64, Vec2); 2],
}

impl<'a> Stretch<'a> {
    fn all_of(coedge: Coedge<'a>) -> impl Iterator<Item = Self> {
        let Coedge { edge, pcurve, .. } = coedge;
        pcurve.nodes().windows(2).map(move |pair| Self { edge: edge.id(), pcurve, ends: [pair[0], pair[1]] })
    }

    /// Adds its parts that are in `rect`, or stick out of it by little.
    fn clip(self, rect: &Rect, depth: u8, parts: &mut Vec<Self>) {
        let own = Rect::of(self.ends.map(|end| end.1));
        let beyond = |axis: usize, [low, high]: Range| {
            (rect.0[axis][0] - low).max(high - rect.0[axis][1]) / rect.width(axis).max(f64::MIN_POSITIVE)
        };
        if (0..2).any(|axis| beyond(axis, [own.0[axis][1], own.0[axis][0]]) > MISS) {
            return;
        } else if depth == 0 || (0..2).all(|axis| beyond(axis, own.0[axis]) < 0.5) {
            return parts.push(self);
        }
        let t = (self.ends[0].0 + self.ends[1].0) / 2.0;
        let middle = (t, self.pcurve.at(t).0);
        for ends in [[self.ends[0], middle], [middle, self.ends[1]]] {
            Self { ends, ..self }.clip(rect, depth - 1, parts);
        }
    }
}

/// What is in `part` of the stretches of a face's border that are in a larger rectangle, unless `part` is trimmed away.
fn border_in<'a>(face: &Face, part: &Rect, border: &[Stretch<'a>]) -> Option<Vec<Stretch<'a>>> {
    let mut own = Vec::new();
    border.iter().for_each(|stretch| stretch.clip(part, 16, &mut own));
    (!own.is_empty() || border.is_empty() || face.covers(part.at(0.5, 0.5))).then_some(own)
}

/// The least part of `rect` that holds all of the face in it, given the stretches of the border there.
fn trimmed(face: &Face, rect: &Rect, border: &[Stretch]) -> Rect {
    let corners = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].map(|(u, v)| rect.at(u, v));
    let ends = border.iter().flat_map(|stretch| stretch.ends.map(|end| end.1));
    let used = Rect::of(corners.into_iter().filter(|&corner| face.covers(corner)).chain(ends));
    Rect([0, 1].map(|axis| {
        let ([low, high], margin) = (rect.0[axis], 2.0 * MISS * rect.width(axis));
        [greater(low, used.0[axis][0] - margin), lesser(high, used.0[axis][1] + margin)]
    }))
}

/// A flat patch, and the edges of the face that pass through it, each with the range of its parameter there.
pub struct Leaf {
    pub patch: Patch,
    pub edges: SmallVec<[(EdgeId, Range); 2]>,
    halves: OnceLock<Vec<Leaf>>,
}

impl Leaf {
    fn new(patch: Patch, border: &[Stretch]) -> Self {
        let mut edges: SmallVec<[(EdgeId, Range); 2]> = SmallVec::new();
        for stretch in border {
            match edges.last_mut() {
                Some((edge, range)) if *edge == stretch.edge && range[1] == stretch.ends[0].0 => {
                    range[1] = stretch.ends[1].0
                }
                _ => edges.push((stretch.edge, stretch.ends.map(|end| end.0))),
            }
        }
        Self { patch, edges, halves: OnceLock::new() }
    }

    /// Those of its halves that are in its face. They fit that more tightly.
    pub fn halves(&self, face: &Face) -> &[Self] {
        self.halves.get_or_init(|| {
            let passing = face.coedges().filter(|used| self.edges.iter().any(|edge| edge.0 == used.edge.id()));
            let border = Vec::from_iter(passing.flat_map(Stretch::all_of));
            let (rect, axis) = (&self.patch.rect, self.patch.looseness().1);
            let leaf = |half: Rect| Some((border_in(face, &half, &border)?, half));
            let halves = cut(rect, axis, lerp(rect.0[axis], 0.5)).into_iter().filter_map(leaf);
            halves.map(|(border, half)| Self::new(Patch::new(face.surface(), half), &border)).collect()
        })
    }

    /// Whether one stretch of an edge passes through both.
    pub fn shares_an_edge(&self, other: &Self) -> bool {
        let near = |a: &Range, b: &Range| (a[0] - b[1]).max(b[0] - a[1]) <= (a[1] - a[0]).max(b[1] - b[0]);
        self.edges.iter().any(|own| other.edges.iter().any(|others| own.0 == others.0 && near(&own.1, &others.1)))
    }
}

pub enum Branch {
    Leaf(Box<Leaf>),
    Fork(Box<[Tree; 2]>),
}

pub struct Tree {
    pub rect: Rect,
    pub bounds: Bounds,
    pub cones: Cones,
    pub branch: Branch,
}

impl Tree {
    /// There is none for a face of no area.
    pub fn of(face: &Face) -> Option<Self> {
        let (rect, border) = (face.rect(), Vec::from_iter(face.coedges().flat_map(Stretch::all_of)));
        let breaks = [0, 1].map(|axis| face.surface().breaks(axis, rect.0[axis]));
        let has_area = rect.width(0) > 0.0 && rect.width(1) > 0.0;
        has_area.then(|| Self::grow(face, rect, [&breaks[0], &breaks[1]], &border, MOST_HALVINGS))?
    }

    /// The tree of a rectangle with these breaks, and these stretches of the border in it.
    fn grow(face: &Face, mut rect: Rect, breaks: [&[f64]; 2], border: &[Stretch], halvings: u8) -> Option<Self> {
        let widest = usize::from(breaks[1].len() > breaks[0].len());
        let (axis, value, halvings) = if breaks[widest].len() > 2 {
            (widest, breaks[widest][breaks[widest].len() / 2], halvings)
        } else {
            let mut patch = Patch::new(face.surface(), rect);
            // A surface may fold just beyond the border, as an offset does. Halving alone would follow that fold down to slivers.
            if patch.cones.normal.angle > FRAC_PI_2 && !border.is_empty() {
                let tight = trimmed(face, &rect, border);
                if tight.0 != rect.0 {
                    (rect, patch) = (tight, Patch::new(face.surface(), tight));
                }
            }
            let axis = usize::from(patch.roughness[1] > patch.roughness[0]);
            if halvings == 0 || patch.roughness[axis] <= 1.0 {
                return Some(Self::leaf(Leaf::new(patch, border)));
            }
            (axis, lerp(rect.0[axis], 0.5), halvings - 1)
        };
        let halves = cut(&rect, axis, value);
        let grow = |side: usize| {
            let (half, mut breaks) = (halves[side], breaks);
            let middle = breaks[axis].len() / 2;
            if breaks[axis].len() > 2 {
                breaks[axis] = [&breaks[axis][..=middle], &breaks[axis][middle..]][side];
            }
            Self::grow(face, half, breaks, &border_in(face, &half, border)?, halvings)
        };
        match both(|| grow(0), || grow(1)) {
            (Some(a), Some(b)) => {
                let (bounds, cones) = (a.bounds.union(b.bounds), a.cones.union(b.cones));
                Some(Self { rect, bounds, cones, branch: Branch::Fork(Box::new([a, b])) })
            }
            (a, b) => a.or(b),
        }
    }

    fn leaf(leaf: Leaf) -> Self {
        let Patch { rect, cones, .. } = leaf.patch;
        Self { rect, bounds: leaf.patch.hull.bounds(), cones, branch: Branch::Leaf(Box::new(leaf)) }
    }

    /// The first answer of `look` at the leaves whose boxes overlap `bounds`.
    pub fn find_near<T>(&self, bounds: &Bounds, look: &mut impl FnMut(&Leaf) -> Option<T>) -> Option<T> {
        match &self.branch {
            _ if !self.bounds.overlaps(bounds) => None,
            Branch::Leaf(leaf) => look(leaf),
            Branch::Fork(halves) => halves.iter().find_map(|half| half.find_near(bounds, look)),
        }
    }

    /// The first answer of `look` at pairs of leaves within `gap` of each other, but for those of branches that are
    /// `clear`.
    pub fn find_pair<T>(
        &self,
        other: &Self,
        gap: f64,
        clear: &impl Fn(&Self, &Self) -> bool,
        look: &impl Fn(&Leaf, &Leaf) -> Option<T>,
    ) -> Option<T> {
        if !self.bounds.grown(gap).overlaps(&other.bounds) || clear(self, other) {
            return None;
        }
        let smaller = self.bounds.size().magnitude2() < other.bounds.size().magnitude2();
        match (&self.branch, &other.branch, smaller) {
            (Branch::Leaf(a), Branch::Leaf(b), _) => look(a, b),
            (Branch::Leaf(_), Branch::Fork(halves), _) | (_, Branch::Fork(halves), true) => {
                halves.iter().find_map(|half| self.find_pair(half, gap, clear, look))
            }
            (Branch::Fork(halves), ..) => halves.iter().find_map(|half| half.find_pair(other, gap, clear, look)),
        }
    }
}
