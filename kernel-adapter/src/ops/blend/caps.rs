//! The faces that must grow to close a wedge.
//!
//! Where an edge that turns the other way passes under a blend, the face beyond it falls away and leaves the wedge open. A *cap*
//! is a generous patch of that face's surface, which the arrangement trims like any sheet.
//!
//! ```text
//!          │╲   ┆ cap           The fillet at the foot of a boss overhangs its plate.
//!     boss │ ╲__┆___ sheet      The plate's side is carried up to meet it.
//!      ────┴────┐
//!         plate │
//! ```

use super::Round;
use super::piece::{Piece, Side};
use crate::assemble::HalfEdge;
use crate::geometry::{Curve, Path, Pcurve, Surface};
use crate::intersect::curve_contacts;
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::{NEAR, OBLIQUE};
use crate::numeric::*;
use crate::topology::Face;
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};

/// A cap follows a wedge for this many times its depth from the edge, and passes it by this share of that depth.
const REACH: f64 = 2.3;
const MARGIN: f64 = 0.137;
/// A cap that would go more than this share of the way round a closed surface goes all round.
const MOST_OF_A_TURN: f64 = 0.5;
/// Two rails leave an edge at one vertex if they are within this share of the way along it. The gap is that vertex's tolerance.
const SAME_POINT: f64 = 1e-3;

/// A patch on the surface of a face. Its border runs anticlockwise about the surface's own normal.
pub struct Cap {
    pub face: usize,
    pub surface: Surface,
    pub border: Vec<Side>,
    pub bounds: Bounds,
}

pub struct Mitre {
    edge: usize,
    vertex: usize,
    pub point: Vec3,
    pub gap: f64,
}

/// Where a face is needed.
struct Need {
    /// A box in the face's own frame, so that the pose of the part does not change it, and the way back from there.
    zone: Bounds,
    to_world: Transform,
    /// A point of the face there, and the edges over which it grows.
    point: Vec3,
    edges: Vec<usize>,
}

impl Need {
    fn corners(&self) -> [Vec3; 8] {
        self.zone.corners().map(|corner| self.to_world.point(corner))
    }
}

/// The motion that takes the world's axes to those of a face.
fn placement(face: &Face) -> Transform {
    let tangent = || {
        let [point, along, other] = face.surface().at(face.rect().at(0.5, 0.5));
        Frame::with_x(point, unit(along.cross(other)), along)
    };
    let frame = face.surface().frame().map_or_else(tangent, |frame| Frame::with_x(frame.origin, frame.z, frame.x));
    Transform::between(&Frame::with_x(Vec3::zero(), Vec3::unit_z(), Vec3::unit_x()), &frame)
}

/// The disc on a sphere that covers a zone.
fn disc(frame: &Frame, radius: f64, need: &Need) -> Vec<Side> {
    let axis = unit(need.point - frame.origin);
    let widest =
        need.corners().map(|corner| angle_between(corner - frame.origin, axis)).into_iter().fold(0.0, f64::max);
    let (sin, cos) = widest.min(0.93 * PI).sin_cos();
    let circle = Curve::Circle { frame: Frame::new(frame.origin + axis * (radius * cos), axis), radius: radius * sin };
    vec![Side::new(Path::new(circle, [0.0, TAU]), frame.hand() > 0.0)]
}

/// The sides of a rectangle of parameters, but for those that are points or seams.
fn rectangle(surface: &Surface, rect: Rect) -> Option<Vec<Side>> {
    let mut border = Vec::new();
    for (axis, end) in [(1, 0), (0, 1), (1, 1), (0, 0)] {
        let (value, range) = (rect.0[axis][end], rect.0[1 - axis]);
        let [from, to] = range.map(|t| if axis == 0 { Vec2::new(value, t) } else { Vec2::new(t, value) });
        let is_seam = surface.period(axis).is_some_and(|period| rect.width(axis) > period - NEAR);
        let is_pole = surface.poles().iter().any(|pole| pole.axis == axis && pole.value == value);
        if !is_seam && !is_pole {
            let side = Side::new(surface.iso(axis, value, range)?, (axis == 1) == (end == 0));
            border.push(Side { pcurve: Some(Pcurve::straight(from, to, range)), ..side });
        }
    }
    Some(border)
}

impl Round<'_> {
    /// Where a piece's rails on a face cross one of its edges.
    fn crossings(&self, piece: &Piece, face: usize, edge: usize) -> Vec<Vec3> {
        let segment = &self.bench.graph.segments[edge];
        let rails = piece.border.iter().filter(|side| {
            side.path.bounds().grown(NEAR).overlaps(&segment.path.bounds())
                && side.rests_on.is_some_and(|own| self.are_alike(own, face))
        });
        let contacts = rails.flat_map(|rail| {
            curve_contacts(&rail.path, &segment.path, &self.support(face).surface, piece.tolerance + segment.tolerance)
        });
        contacts.filter(|contact| contact.slope.abs() > OBLIQUE).map(|contact| contact.point).collect()
    }

    /// The sharp edges at which two blends meet in a mitre and whose rails leave them at about one point, each with that
    /// point and how near it they pass. Such blends close each other.
    pub(super) fn mitres(&self, pieces: &[Piece], index: &BoxIndex) -> Vec<Mitre> {
        let mitre = |vertex: usize| {
            let (spokes, place) = (&self.bench.spokes[vertex], self.bench.graph.nodes[vertex].point);
            let mut others = spokes.iter().filter(|spoke| !self.profiles.contains_key(&spoke.segment));
            let third = *others
                .next()
                .filter(|third| spokes.len() == 3 && others.next().is_none() && self.turns[third.segment] != 0.0)?;
            let near = Vec::from_iter(
                index
                    .overlapping(&Bounds::of([place]))
                    .into_iter()
                    .map(|at| &pieces[at])
                    .filter(|piece| piece.holds(place)),
            );
            let [left, right] = [self.bench.left(third), self.bench.right(third)].map(|face| {
                let crossings = near.iter().flat_map(|piece| self.crossings(piece, face, third.segment));
                crossings.min_by(|a, b| a.distance2(place).total_cmp(&b.distance2(place)))
            });
            let (point, gap) = ((left? + right?) / 2.0, left?.distance(right?));
            (gap < SAME_POINT * point.distance(place)).then_some(Mitre { edge: third.segment, vertex, point, gap })
        };
        let ends = self.chains.iter().flat_map(|chain| &chain.half_edges).flat_map(|&half| self.bench.graph.ends(half));
        BTreeSet::from_iter(ends).into_iter().filter_map(mitre).collect()
    }

    /// Where the face beyond a half-edge that passes under a piece is needed.
    fn need(&self, piece: &Piece, half: HalfEdge) -> Option<Need> {
        let path = &self.bench.graph.segments[half.segment].path;
        let mut under = self.crossings(piece, self.bench.left(half), half.segment);
        let feet = piece
            .border
            .iter()
            .flat_map(|side| side.ends)
            .chain([piece.sample.0])
            .map(|point| path.curve().point(path.nearest(point).0));
        let samples = steps([0.0, 1.0], 4 * path.nodes().len()).map(|share| path.along(share).0);
        under.extend(samples.chain(feet).filter(|&point| piece.hides(point)));
        let (point, to_world) = (*under.first()?, placement(&self.bench.shape.faces()[self.bench.right(half)]));
        let view = to_world.inverse();
        let zone = Bounds::of(under.iter().map(|&point| view.point(point)))
            .grown(REACH * piece.depth / self.turns[half.segment].abs())
            .common(piece.bounds_in(&view));
        Some(Need { zone: zone.grown(MARGIN * piece.depth), to_world, point, edges: vec![half.segment] })
    }

    /// The parameters that cover a zone, as far as the surface goes. It stops at a smooth edge, where the next face's cap starts.
    fn rect(&self, face: usize, need: &Need) -> Rect {
        let (surface, bench) = (&self.support(face).surface, self.bench);
        let start =
            surface.nearest_turn(surface.parameters(need.point, None), bench.shape.faces()[face].rect().at(0.5, 0.5));
        let mut rect =
            Rect::of(need.corners().map(|corner| surface.parameters(corner, Some(start))).into_iter().chain([start]));
        for axis in 0..2 {
            let period = surface.period(axis).filter(|_| !surface.has_fixed_seam(axis));
            let mut limits = match (surface, period) {
                (Surface::Freeform(freeform), None) => freeform.window().0[axis],
                _ => [f64::NEG_INFINITY, f64::INFINITY],
            };
            surface
                .poles()
                .iter()
                .filter(|pole| pole.axis == axis)
                .for_each(|pole| limits[usize::from(pole.high)] = pole.value);
            let (own, meets) = (bench.shape.faces()[face].rect().0[axis], |edge: usize| {
                let ends = bench.graph.segments[edge].ends;
                need.edges.iter().any(|&grown| bench.graph.segments[grown].ends.iter().any(|end| ends.contains(end)))
            });
            for half in bench.border(face).filter(|half| {
                self.turns[half.segment] == 0.0 && meets(half.segment) && !self.are_alike(face, bench.right(*half))
            }) {
                let range = bench.protos[face].pcurves[&half.segment].rect().0[axis];
                let is_along = |end: &usize| range.iter().all(|value| (value - own[*end]).abs() < NEAR);
                (0..2).filter(is_along).for_each(|end| limits[end] = own[end]);
            }
            if let Some(period) = period.filter(|period| rect.width(axis) > MOST_OF_A_TURN * period) {
                let from = if limits[0].is_finite() {
                    limits[0]
                } else if limits[1].is_finite() {
                    limits[1] - 0.9 * period
                } else {
                    own[0]
                };
                rect.0[axis] =
                    [from, from + period * if limits.iter().any(|limit| limit.is_finite()) { 0.9 } else { 1.0 }];
            }
            rect.0[axis] = [rect.0[axis][0].max(limits[0]), rect.0[axis][1].min(limits[1])];
        }
        rect
    }

    /// The caps that some pieces need.
    pub(super) fn caps(&self, pieces: &[Piece], mitres: &[Mitre]) -> Vec<Cap> {
        let rims = FxHashSet::from_iter(pieces.iter().flat_map(|piece| &piece.border).filter_map(|side| side.along));
        let opposite = Vec::from_iter(
            (0..self.turns.len()).filter(|edge| self.turns[*edge] * sign(self.convex) < 0.0 && !rims.contains(edge)),
        );
        let edge_index = BoxIndex::new(opposite.iter().map(|&edge| self.bench.graph.segments[edge].path.bounds()));
        let mitred = FxHashSet::from_iter(mitres.iter().map(|mitre| (mitre.edge, mitre.vertex)));
        let is_end =
            |vertex: usize| self.bench.spokes[vertex].iter().any(|spoke| self.profiles.contains_key(&spoke.segment));
        let mut needs: BTreeMap<usize, Vec<Need>> = BTreeMap::new();
        for piece in pieces {
            let near = edge_index.overlapping(&piece.reach()).into_iter().flat_map(|at| HalfEdge::both(opposite[at]));
            let hides = |vertex: usize| piece.hides(self.bench.graph.nodes[vertex].point);
            // An edge of one of its supports, or any that leaves a hidden end of a blended edge.
            let opens = |half: &HalfEdge| {
                let ends = self.bench.graph.ends(*half);
                !piece.supports.contains(&self.bench.right(*half))
                    && (piece.supports.contains(&self.bench.left(*half))
                        || ends.into_iter().any(|end| is_end(end) && hides(end)))
                    && !ends.into_iter().any(|end| mitred.contains(&(half.segment, end)) && hides(end))
            };
            for (half, mut need) in near.filter(opens).filter_map(|half| Some((half, self.need(piece, half)?))) {
                let of_face = needs.entry(self.bench.right(half)).or_default();
                while let Some(at) = of_face.iter().position(|other| other.zone.overlaps(&need.zone)) {
                    let other = of_face.remove(at);
                    need.zone = need.zone.union(other.zone);
                    need.edges.extend(other.edges);
                }
                of_face.push(need);
            }
        }
        let cap = |(face, need): (usize, &Need)| {
            let surface = self.support(face).surface.clone();
            let border = match &surface {
                Surface::Sphere { frame, radius } => disc(frame, *radius, need),
                _ => rectangle(
                    &surface,
                    Some(self.rect(face, need)).filter(|rect| rect.width(0).min(rect.width(1)) > NEAR)?,
                )?,
            };
            let bounds = Bounds::around(border.iter().map(|side| side.path.bounds())).union(Bounds::of(need.corners()));
            Some(Cap { face, surface, border, bounds })
        };
        needs.iter().flat_map(|(&face, needs)| needs.iter().map(move |need| (face, need))).filter_map(cap).collect()
    }
}
