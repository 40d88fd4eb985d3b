//! The first step of an arrangement: which faces meet where their topology does not say that they do.
//!
//! The edges and vertices that faces have in common are declared incidences. Nothing is marched along them, so tangent
//! neighbours cost no more than others. Any other curve in which two faces meet
//!
//! - ends where an edge of one meets the other, which `edges` finds exactly; or
//! - is closed, or runs from one common vertex to another, which `interior` finds. It also finds a face that folds or
//!   passes through itself.
//!
//! What is reported is a point on both faces, never a failure to prove them apart.

mod edges;
mod interior;
mod patch;
mod tree;

use crate::intersect::SectionVertex;
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::fuzz;
use crate::numeric::*;
use crate::topology::{Bounded, Edge, EdgeId, Face, VertexId};
use interior::FacePair;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::iter::once_with;
use std::sync::OnceLock;
use tree::Tree;

/// How a face meets another, or itself.
#[derive(Clone)]
pub enum Meeting {
    /// It turns straight back on itself here.
    Fold(Vec3),
    /// They pass through each other here, by more than their gaps.
    Crossing(Vec3),
    /// An edge of the other is on the face at this parameter, and does not plainly pass through.
    Touch(Edge, f64),
}

/// A face, with what the survey has worked out about it.
struct Sheet<'a> {
    face: &'a Face,
    /// The widest gap between it and its edges.
    gap: f64,
    edges: FxHashSet<EdgeId>,
    corners: FxHashMap<VertexId, SectionVertex>,
    tree: OnceLock<Option<Tree>>,
}

impl<'a> Sheet<'a> {
    fn new(face: &'a Face) -> Self {
        let (mut gap, mut edges, mut corners) =
            (fuzz(face.bounding_box().center()), FxHashSet::default(), FxHashMap::default());
        for used in face.coedges() {
            let corner = used.ends()[0];
            gap = gap.max(if used.edge.is_degenerate() { 0.0 } else { used.edge.tolerance() });
            edges.insert(used.edge.id());
            corners.insert(corner.id(), SectionVertex { point: corner.point(), tolerance: corner.tolerance() });
        }
        Self { face, gap, edges, corners, tree: OnceLock::new() }
    }

    fn tree(&self) -> Option<&Tree> {
        once(&self.tree, || Tree::of(self.face)).as_ref()
    }
}

/// Faces that are to be searched for meetings. They need not close up.
pub struct Survey<'a> {
    sheets: Vec<Sheet<'a>>,
    face_index: BoxIndex,
    /// Each edge, with the faces that it bounds.
    edges: Vec<(&'a Edge, SmallVec<[usize; 2]>)>,
    edge_index: BoxIndex,
}

impl<'a> Survey<'a> {
    pub fn new(faces: impl IntoIterator<Item = &'a Face>) -> Self {
        let sheets: Vec<Sheet> = faces.into_iter().map(Sheet::new).collect();
        let (mut edges, mut edge_numbers) = (Vec::new(), FxHashMap::default());
        for (number, sheet) in sheets.iter().enumerate() {
            for used in sheet.face.coedges().filter(|used| !used.edge.is_degenerate()) {
                let at = *edge_numbers.entry(used.edge.id()).or_insert(edges.len());
                edges.extend((at == edges.len()).then(|| (used.edge, SmallVec::new())));
                edges[at].1.push(number);
            }
        }
        let face_index = BoxIndex::new(sheets.iter().map(|sheet| sheet.face.bounding_box()));
        let edge_index = BoxIndex::new(edges.iter().map(|edge| edge.0.bounding_box()));
        Self { sheets, face_index, edges, edge_index }
    }

    pub fn face(&self, number: usize) -> &'a Face {
        self.sheets[number].face
    }

    /// Covers the freeform ones of some faces with patches now, on all threads. Otherwise each thread that came to one would.
    pub fn prepare(&self, is_wanted: impl Fn(usize) -> bool) {
        let is_needed = |&face: &usize| is_wanted(face) && !self.face(face).surface().is_analytic();
        map_all(&Vec::from_iter((0..self.sheets.len()).filter(is_needed)), |&face| _ = self.sheets[face].tree());
    }

    /// The widest gap between a face and its edges.
    pub fn gap(&self, face: usize) -> f64 {
        self.sheets[face].gap
    }

    /// Whether the insides of two faces pass through each other.
    pub fn cross(&self, a: usize, b: usize) -> bool {
        FacePair::new(&self.sheets[a], &self.sheets[b]).crossing().is_some()
    }

    /// Whether two faces plainly have no point in common.
    pub fn are_apart(&self, a: usize, b: usize) -> bool {
        FacePair::new(&self.sheets[a], &self.sheets[b]).are_apart()
    }

    /// The parameters within which a face may come into a box, if it may.
    pub fn part_in(&self, face: usize, bounds: &Bounds) -> Option<Rect> {
        let mut part = None::<Rect>;
        self.sheets[face].tree()?.find_near(bounds, &mut |leaf| {
            part = Some(Rect::around(part.into_iter().chain([leaf.patch.rect])));
            None::<()>
        });
        part
    }

    /// The first answer of `look` for any face, in their order. They are looked at side by side, a run at a time.
    pub fn find<T: Send>(&self, look: impl Fn(usize) -> Option<T> + Sync) -> Option<T> {
        let numbers = Vec::from_iter(0..self.sheets.len());
        numbers.chunks(256).find_map(|run| map_all(run, |&face| look(face)).into_iter().flatten().next())
    }

    /// The answer of `look` for each face.
    pub fn map<T: Send>(&self, look: impl Fn(usize) -> T + Sync) -> Vec<T> {
        map_all(&Vec::from_iter(0..self.sheets.len()), |&face| look(face))
    }

    /// The meetings of a face, each with the other face, in the pairs that are `wanted`. Each pair is searched from one
    /// side for crossings, and from both for the other's edges. Each of these searches waits until it is asked for.
    pub fn meetings<'s>(
        &'s self,
        face: usize,
        wanted: &'s (impl Fn(usize, usize) -> bool + Sync),
    ) -> impl Iterator<Item = (usize, Meeting)> + 's {
        let (sheet, hull) = (&self.sheets[face], self.face(face).bounding_box());
        let own = wanted(face, face).then(|| FacePair::new(sheet, sheet)).into_iter().filter_map(move |pair| {
            // A plane, a quadric or a torus is one sheet, which cannot fold or pass through itself.
            let freeform = Some(&pair).filter(|_| !sheet.face.surface().is_analytic());
            let crossing = || pair.lap().or_else(|| freeform?.self_crossing()).map(Meeting::Crossing);
            Some((face, freeform.and_then(FacePair::fold).map(Meeting::Fold).or_else(crossing)?))
        });
        let pierced = once_with(move || {
            let edges = self.edge_index.overlapping(&hull).into_iter().map(|at| &self.edges[at]);
            let is_wanted = |faces: &[usize]| !faces.contains(&face) && faces.iter().any(|&other| wanted(face, other));
            map_all(&Vec::from_iter(edges.filter(|edge| is_wanted(&edge.1))), |(edge, faces)| {
                let others = faces.iter().filter(|&&other| wanted(face, other));
                let with_each = |met: Meeting| others.clone().map(move |&other| (other, met.clone()));
                Vec::from_iter(sheet.meetings_with(edge).into_iter().flat_map(with_each))
            })
        });
        let crossed = once_with(move || {
            let mut others = self.face_index.overlapping(&hull);
            others.retain(|&other| other > face && wanted(face, other));
            map_all(&others, |&other| {
                Some((other, Meeting::Crossing(FacePair::new(sheet, &self.sheets[other]).crossing()?)))
            })
        });
        own.chain(pierced.flatten().flatten()).chain(crossed.flatten().flatten())
    }
}
