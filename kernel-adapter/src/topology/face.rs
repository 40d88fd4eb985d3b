//! Loops and faces.
//!
//! A face is a region of its surface's parameter plane: one anticlockwise loop and any number of clockwise ones. A face
//! that goes all round a closed surface is cut open by a seam, an edge that it uses twice. Where a side of the plane is one
//! point in space, a pole, the loop runs along it on an edge of no length.
//!
//! ```text
//!       apex                    v   pole
//!        /\                     ┌────◄────┐     A cone's side. The seam is one edge in space, with two
//!       /| \               seam ▼   ┌►┐   ▲     pcurves a period apart. The hole runs the other way.
//!      / |o \                   │   └◄┘   │
//!     (__|___)                  └────►────┘ u
//!                               0  base  2π
//! ```

use super::extent::face_box;
use super::{Bounded, BoxTree, Edge, Label, Vertex};
use crate::geometry::sums::Sums;
use crate::geometry::{Form, Outline, Pcurve, Surface};
use crate::numeric::*;
use rustc_hash::FxHashMap;
use std::sync::{Arc, OnceLock};

/// One use of an edge by a loop.
#[derive(Clone, Copy)]
pub struct Coedge<'a> {
    pub edge: &'a Edge,
    pub pcurve: &'a Pcurve,
    pub forward: bool,
    /// Whether the loop uses this edge twice.
    pub seam: bool,
}

impl<'a> Coedge<'a> {
    /// Where it starts and ends, in the direction of travel.
    pub fn ends(&self) -> [&'a Vertex; 2] {
        [!self.forward, self.forward].map(|end| &self.edge.vertices()[usize::from(end)])
    }

    /// Whether it is a seam that can lie nowhere else on the surface.
    pub fn is_fixed_seam(&self, surface: &Surface) -> bool {
        let [from, to] = self.pcurve.ends();
        self.seam && surface.has_fixed_seam(usize::from((to - from).x.abs() > (to - from).y.abs()))
    }

    /// Whether the face really ends here, rather than only its parameter plane.
    pub fn is_border(&self) -> bool {
        !self.seam && !self.edge.is_degenerate()
    }
}

/// A closed chain of edges on a surface.
#[derive(Clone, Debug)]
pub struct Loop(Arc<LoopInner>);

#[derive(Debug)]
struct LoopInner {
    edges: Vec<(Edge, bool)>,
    outline: Outline,
    listing: Option<Vec<usize>>,
    bounding_box: Bounds,
    area: f64,
    sums: OnceLock<Sums>,
}

impl Loop {
    /// From one edge for each side of the outline. `listing` is the order of the edges' indices, if it is another.
    pub fn new(edges: Vec<Edge>, outline: Outline, listing: Option<Vec<usize>>) -> Self {
        let mut uses = FxHashMap::default();
        if edges.len() > 2 {
            edges.iter().for_each(|edge| *uses.entry(edge.id()).or_insert(0) += 1);
        }
        let (bounding_box, area) = (Bounds::around(edges.iter().map(Edge::bounding_box)), outline.area());
        let edges = edges.into_iter().map(|edge| (uses.get(&edge.id()) > Some(&1), edge)).map(|(seam, e)| (e, seam));
        Self(Arc::new(LoopInner {
            edges: edges.collect(),
            outline,
            listing,
            bounding_box,
            area,
            sums: OnceLock::new(),
        }))
    }

    pub fn coedge(&self, side: usize) -> Coedge<'_> {
        let ((edge, seam), (pcurve, forward)) = (&self.0.edges[side], &self.0.outline.sides[side]);
        Coedge { edge, pcurve, forward: *forward, seam: *seam }
    }

    /// In the order of travel.
    pub fn coedges(&self) -> impl DoubleEndedIterator<Item = Coedge<'_>> + Clone {
        (0..self.0.edges.len()).map(|side| self.coedge(side))
    }

    /// In the order of indices.
    pub fn listed(&self) -> impl Iterator<Item = Coedge<'_>> {
        (0..self.0.edges.len()).map(|i| self.coedge(self.listing().map_or(i, |listing| listing[i])))
    }

    pub fn listing(&self) -> Option<&[usize]> {
        self.0.listing.as_deref()
    }

    pub fn outline(&self) -> &Outline {
        &self.0.outline
    }

    /// Its signed area in the parameter plane.
    pub fn area(&self) -> f64 {
        self.0.area
    }

    /// Whether two of the loops have a vertex in common.
    pub(crate) fn any_touch<'a>(loops: impl IntoIterator<Item = &'a Self, IntoIter: Clone>) -> bool {
        let (loops, mut first_at) = (loops.into_iter(), FxHashMap::default());
        let mut corners =
            loops.clone().enumerate().flat_map(|(i, each)| each.coedges().map(move |used| (i, used.ends()[0].id())));
        loops.count() > 1 && corners.any(|(i, vertex)| *first_at.entry(vertex).or_insert(i) != i)
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn sums(&self, surface: &Surface) -> &Sums {
        once(&self.0.sums, || Sums::inside(surface, self.outline()))
    }
}

impl Bounded for Loop {
    fn bounding_box(&self) -> Bounds {
        self.0.bounding_box
    }
}

/// The kind of surface that a face lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum SurfaceType {
    Plane,
    Cylinder,
    Cone,
    Sphere,
    Torus,
    Bezier,
    BSpline,
    Revolution,
    Extrusion,
    Offset,
}

/// Where a point of a face's surface is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Inside,
    Border,
    Outside,
}

/// Tells faces apart while they live. It is an address: never store, print or order by one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FaceId(usize);

/// A bounded piece of a surface, with an outer side.
#[derive(Clone, Debug)]
pub struct Face {
    inner: Arc<FaceInner>,
    reversed: bool,
    labels: Option<Arc<[Label]>>,
}

#[derive(Debug)]
struct FaceInner {
    surface: Surface,
    loops: BoxTree<Loop>,
    outer: (usize, Loop),
    loops_touch: bool,
    bounding_box: Bounds,
    sums: OnceLock<Sums>,
}

impl Bounded for Face {
    fn bounding_box(&self) -> Bounds {
        self.inner.bounding_box
    }
}

impl Face {
    /// The kind of its surface.
    pub fn surface_type(&self) -> SurfaceType {
        match self.surface() {
            Surface::Plane(_) => SurfaceType::Plane,
            Surface::Cylinder { .. } => SurfaceType::Cylinder,
            Surface::Cone { .. } => SurfaceType::Cone,
            Surface::Sphere { .. } => SurfaceType::Sphere,
            Surface::Torus { .. } => SurfaceType::Torus,
            Surface::Freeform(freeform) => match freeform.form() {
                Form::Extrusion { .. } => SurfaceType::Extrusion,
                Form::Revolution { .. } => SurfaceType::Revolution,
                Form::Spline(spline) if spline.bezier => SurfaceType::Bezier,
                Form::Spline(_) => SurfaceType::BSpline,
                Form::Offset { .. } => SurfaceType::Offset,
            },
        }
    }

    /// Its outward normal, if it is plane.
    pub fn normal(&self) -> Option<Vec3> {
        self.surface().is_plane().then(|| self.outward(Vec2::zero()))
    }
}

#[doc(hidden)]
impl Face {
    /// The face inside `loops`, unless there are none. `reversed` says that the surface's normal points inward.
    pub fn new(surface: Surface, loops: BoxTree<Loop>, reversed: bool) -> Option<Self> {
        let (at, outer) = loops.iter().enumerate().max_by(|a, b| a.1.area().total_cmp(&b.1.area()))?;
        let (outer, loops_touch) = ((at, outer.clone()), Loop::any_touch(loops.iter()));
        Some(Self::with_outer(surface, loops, outer, loops_touch, reversed))
    }

    /// The same, given the outer loop with its position, and whether any loops touch.
    pub(crate) fn with_outer(
        surface: Surface,
        loops: BoxTree<Loop>,
        outer: (usize, Loop),
        loops_touch: bool,
        reversed: bool,
    ) -> Self {
        let bounding_box = face_box(&surface, &loops, &outer.1);
        Self {
            inner: Arc::new(FaceInner { surface, loops, outer, loops_touch, bounding_box, sums: OnceLock::new() }),
            reversed,
            labels: None,
        }
    }

    pub fn id(&self) -> FaceId {
        FaceId(Arc::as_ptr(&self.inner) as usize)
    }

    pub fn surface(&self) -> &Surface {
        &self.inner.surface
    }

    pub fn loops(&self) -> &BoxTree<Loop> {
        &self.inner.loops
    }

    /// The outer loop and its position among the loops.
    pub fn outer(&self) -> &(usize, Loop) {
        &self.inner.outer
    }

    /// Whether two of its loops have a vertex in common, so that neither can be looked at without the other.
    pub(crate) fn loops_touch(&self) -> bool {
        self.inner.loops_touch
    }

    /// The part of the parameter plane that it covers.
    pub fn rect(&self) -> Rect {
        self.outer().1.outline().rect
    }

    pub fn coedges(&self) -> impl Iterator<Item = Coedge<'_>> + Clone {
        self.loops().iter().flat_map(Loop::coedges)
    }

    pub fn is_reversed(&self) -> bool {
        self.reversed
    }

    /// The same face, turned inside out if `flip`.
    pub fn flipped(&self, flip: bool) -> Self {
        Self { reversed: self.reversed != flip, ..self.clone() }
    }

    /// Where it came from. A face that was merged from several has one for each, the first operand's first.
    pub fn labels(&self) -> &[Label] {
        self.labels.as_deref().unwrap_or_default()
    }

    /// The same face, with the first few of these labels that differ.
    pub fn labelled(&self, labels: impl IntoIterator<Item = Label>) -> Self {
        const MOST: usize = 16;
        let mut kept: Vec<Label> = Vec::new();
        labels.into_iter().for_each(|label| {
            kept.extend((kept.len() < MOST && kept.iter().all(|old| old.key != label.key)).then_some(label))
        });
        Self { inner: self.inner.clone(), reversed: self.reversed, labels: (!kept.is_empty()).then(|| kept.into()) }
    }

    pub fn outward(&self, uv: Vec2) -> Vec3 {
        self.surface().normal(uv) * sign(!self.reversed)
    }

    /// Whether the point of the surface at `uv` is in the face.
    pub fn covers(&self, uv: Vec2) -> bool {
        covers(self.surface(), self.loops(), &self.outer().1, uv)
    }

    /// Where `point`, which lies on the surface, is. It is on the border within `slack` more than the border's own
    /// tolerance. `near` is a guess at its parameters.
    pub fn locate(&self, point: Vec3, slack: f64, near: Option<Vec2>) -> Place {
        if !self.bounding_box().grown(slack).contains(point) {
            return Place::Outside;
        }
        let mut on_seam = false;
        for coedge in self.loops().overlapping(Bounds::ball(point, slack)).flat_map(|(_, found)| found.coedges()) {
            let at_end = |vertex: &Vertex| vertex.point().distance2(point) <= (vertex.tolerance() + slack).powi(2);
            let edge = coedge.edge;
            if edge.vertices().iter().any(at_end) || edge.path().within(point, edge.tolerance() + slack).is_some() {
                if coedge.is_border() {
                    return Place::Border;
                }
                on_seam = true;
            }
        }
        if on_seam || self.covers(self.surface().parameters(point, near)) { Place::Inside } else { Place::Outside }
    }

    /// Its point that is nearest `point`.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        let uv = self.surface().parameters(point, None);
        if self.covers(uv) {
            return self.surface().point(uv);
        }
        let (spot, mut best) = (Bounds::of([point]), (f64::INFINITY, point));
        for path in self.coedges().map(|used| used.edge.path()) {
            if path.bounds().gap(&spot) < best.0 {
                let (t, distance) = path.nearest(point);
                best = if distance < best.0 { (distance, path.curve().point(t)) } else { best };
            }
        }
        best.1
    }

    pub(crate) fn sums(&self) -> &Sums {
        once(&self.inner.sums, || self.loops().sums(&|each| *each.sums(self.surface())))
    }
}

pub(crate) fn covers(surface: &Surface, loops: &BoxTree<Loop>, outer: &Loop, uv: Vec2) -> bool {
    let Some(uv) = outer.outline().enclosed(surface, uv) else { return false };
    // A hole in a curved surface may bulge out of the box of its edges.
    let point = surface.is_plane().then(|| surface.point(uv));
    let mut holes =
        loops.matching(|bounding_box| point.is_none_or(|point| bounding_box.contains(point))).map(|(_, hole)| hole);
    !holes.any(|hole| !hole.is(outer) && hole.outline().rect.contains(uv) && hole.outline().winding(uv) != 0)
}
