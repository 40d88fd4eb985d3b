//! The patches at vertices where every sharp edge is blended alike.
//!
//! A ball sits where it touches three or more of a vertex's faces and keeps clear of the rest. If no one ball touches them all
//! there are several, and it rolls from each to the next. Chamfers get a flat patch if their rails cross in one plane. Anywhere
//! else the blends just run into each other.

use super::Round;
use super::chains::Chain;
use super::piece::{Piece, Side, Wedge};
use super::profile::Profile;
use super::roll::Run;
use super::section::{Seat, Section, arc, ball};
use super::support::Touch;
use crate::assemble::HalfEdge;
use crate::geometry::{Curve, Path, Surface};
use crate::intersect::curve_contacts;
use crate::numeric::tolerance::{NEAR, SMALLEST};
use crate::numeric::*;
use crate::ops::local::settle;
use crate::topology::Entity;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// No ball is farther from its vertex than this many times its radius.
const MOST_SETBACK: f64 = 30.0;
/// A vertex with more faces than this gets a ball only if one touches them all.
const MOST_FACES: usize = 24;
/// A wedge reaches this many times as far from its centre as the vertex is.
const WEDGE_MARGIN: f64 = 1.3;

/// A ball at a vertex.
struct Ball {
    center: Vec3,
    /// For each face that it touches: its position round the vertex, its number, and the contact.
    touches: Vec<(usize, usize, Touch)>,
}

#[derive(Default)]
pub struct Corners {
    pub pieces: BTreeMap<usize, Vec<Piece>>,
    /// For an edge that leaves a vertex, the ball at which its stripe starts, with its faces on the left and right.
    starts: FxHashMap<HalfEdge, (Vec3, [(usize, Touch); 2])>,
}

impl Corners {
    pub fn at(&self, vertex: usize) -> &[Piece] {
        self.pieces.get(&vertex).map_or(&[], Vec::as_slice)
    }

    /// The section of the ball at one end of a chain, on its seat.
    pub fn start(&self, round: &Round, chain: &Chain, end: usize) -> Option<Run> {
        let (center, mut sides) = *self.starts.get(&chain.spoke(end)).filter(|_| !chain.closed)?;
        sides.rotate_left(end);
        let (at, section) = (chain.last(end), Section::of_ball(center, sides.map(|side| side.1), chain.convex));
        Some(Run { seat: round.seat(chain, at, sides.map(|side| side.0)), sections: vec![section], at })
    }
}

/// The part of a ball inside some arcs, which run anticlockwise seen from outside the ball.
pub fn sphere(center: Vec3, radius: f64, arcs: Vec<Path>, toward: Vec3, convex: bool) -> Piece {
    let axis = |path: &Path| if let Curve::Circle { frame, .. } = path.curve() { frame.z } else { Vec3::zero() };
    let walls = arcs.iter().take(if arcs[0].range()[1] > PI { 1 } else { arcs.len() }).map(axis).collect();
    let out = unit(arcs.iter().map(|arc| axis(arc) * arc.range()[1]).sum());
    let (surface, top) = (Surface::Sphere { frame: Frame::new(center, out), radius }, center + out * radius);
    let border = arcs.into_iter().map(|arc| Side::new(arc, convex)).collect();
    let (wedge, depth) = (Wedge::Ball { center, radius, walls }, WEDGE_MARGIN * toward.distance(center));
    Piece::new(surface, (top, out * sign(convex)), border, wedge, depth).tipped(vec![toward, top])
}

impl Round<'_> {
    /// The sharp edges that leave a vertex, clockwise from outside, if there are three or more and all are blended.
    fn blended_spokes(&self, vertex: usize) -> Option<Vec<HalfEdge>> {
        let spokes = &self.bench.spokes[vertex];
        let round = std::iter::successors(spokes.first().copied(), |spoke| Some(self.bench.next(spoke.flipped(true))));
        let sharp = Vec::from_iter(round.take(spokes.len()).filter(|spoke| self.turns[spoke.segment] != 0.0));
        (sharp.len() > 2 && sharp.iter().all(|spoke| self.profiles.contains_key(&spoke.segment))).then_some(sharp)
    }

    /// The ball that touches some of a vertex's faces, or those beyond their smooth edges, and enters none of the others.
    fn ball(&self, vertex: Vec3, faces: &[usize], chosen: &[usize], lift: f64, tolerance: f64) -> Option<Ball> {
        let mut own = Vec::from_iter(chosen.iter().map(|&at| faces[at]));
        let mut touches = Vec::from_iter(own.iter().map(|&face| self.support(face).foot(vertex)));
        let mut center = settle(vertex, |point| {
            touches.iter().map(move |touch| ((point - vertex).dot(touch.normal) - lift, touch.normal))
        })
        .0;
        for round in 0.. {
            let supports = Vec::from_iter(own.iter().map(|&face| self.support(face).clone()));
            center = ball(&supports, &mut touches, lift, center, None).filter(|_| round < 8)?;
            let beyond = Vec::from_iter(own.iter().zip(&touches).map(|(&face, touch)| self.face_under(face, touch)));
            if beyond == own {
                break;
            }
            touches = beyond.iter().zip(&touches).map(|(&face, touch)| self.support(face).foot(touch.point)).collect();
            own = beyond;
        }
        let mut all = Vec::new();
        for (at, &face) in faces.iter().enumerate() {
            let other = || (face, self.support(face).touch(center, lift, self.support(face).foot(vertex).uv));
            let (face, touch) = chosen.iter().position(|&own| own == at).map_or_else(other, |i| (own[i], touches[i]));
            if touch.height * lift.signum() < -4.0 * tolerance {
                return None;
            }
            all.extend((touch.height.abs() <= 4.0 * tolerance).then_some((at, face, touch)));
        }
        let is_apart =
            (0..all.len()).all(|i| all[..i].iter().all(|other| other.2.point.distance(all[i].2.point) > SMALLEST));
        (is_apart && center.distance(vertex) < MOST_SETBACK * lift.abs()).then_some(Ball { center, touches: all })
    }

    /// The stretch of blend between two balls that touch the same two faces.
    fn bridge(&self, chain: &Chain, balls: [&Ball; 2], sides: [usize; 2]) -> Option<Vec<Piece>> {
        let touch = |ball: &Ball, at: usize| ball.touches.iter().find(|touch| touch.0 == at).copied();
        let section = |ball: &Ball| {
            Some(Section::of_ball(ball.center, [touch(ball, sides[0])?.2, touch(ball, sides[1])?.2], chain.convex))
        };
        let (mut sections, faces) = (
            vec![section(balls[0])?, section(balls[1])?],
            [touch(balls[0], sides[0])?.1, touch(balls[0], sides[1])?.1],
        );
        sections.rotate_left(usize::from((balls[1].center - balls[0].center).dot(section(balls[0])?.heading) < 0.0));
        self.sheets(
            chain,
            vec![Run { seat: Seat { guide: None, ..self.seat(chain, 0, faces) }, sections, at: 0 }],
            false,
        )
    }

    /// The balls at a vertex, and the blends between them.
    fn round_corner(&self, vertex: usize, chain: &Chain, corners: &mut Corners) -> Option<()> {
        let (spokes, radius, tolerance) = (self.blended_spokes(vertex)?, chain.radius()?, self.tolerance(chain));
        let is_alike =
            |spoke: &HalfEdge| matches!(*self.profiles[&spoke.segment], Profile::Round(own) if own == radius);
        let (count, point) =
            (Some(spokes.len()).filter(|_| spokes.iter().all(is_alike))?, self.bench.graph.nodes[vertex].point);
        let (faces, mut balls) =
            (Vec::from_iter(spokes.iter().map(|&spoke| self.bench.left(spoke))), Vec::<Ball>::new());
        let triples = (2..count).flat_map(|k| (1..k).flat_map(move |j| (0..j).map(move |i| [i, j, k])));
        for triple in triples.take(if count > MOST_FACES { 1 } else { usize::MAX }) {
            if !balls.iter().any(|ball| triple.iter().all(|at| ball.touches.iter().any(|touch| touch.0 == *at))) {
                balls.extend(self.ball(point, &faces, &triple, radius * sign(!chain.convex), tolerance));
            }
        }
        let (mut pieces, mut starts, mut waiting) = (Vec::new(), Vec::new(), BTreeMap::new());
        for ball in &balls {
            let pairs = || ball.touches.iter().zip(ball.touches.iter().cycle().skip(1));
            for (from, to) in pairs() {
                if (from.0 + 1) % count == to.0 {
                    starts.push((spokes[from.0], (ball.center, [(from.1, from.2), (to.1, to.2)])));
                } else if let Some(other) = waiting.remove(&[to.0, from.0]) {
                    pieces.extend(self.bridge(chain, [ball, other], [from.0, to.0])?);
                } else {
                    waiting.insert([from.0, to.0], ball);
                }
            }
            let side = |(from, to): (&(_, _, Touch), &(_, _, Touch))| match chain.convex {
                true => arc(ball.center, to.2.point, from.2.point),
                false => arc(ball.center, from.2.point, to.2.point),
            };
            let supports = ball.touches.iter().map(|touch| touch.1).collect();
            pieces.push(Piece {
                supports,
                tolerance,
                ..sphere(ball.center, radius, pairs().map(side).collect(), point, chain.convex)
            });
        }
        pieces.iter_mut().for_each(|piece| piece.made_for = vec![(Entity::Vertex, vertex)]);
        (starts.len() == count && waiting.is_empty()).then(|| {
            corners.starts.extend(starts);
            corners.pieces.insert(vertex, pieces);
        })
    }

    /// The chains, cut where they pass a vertex that has a ball. A third edge fades into such a vertex.
    pub(super) fn chains_between_balls(&self) -> Vec<Chain> {
        let cut = |chain: &Chain| {
            let has_ball = |&at: &usize| {
                let vertex = self.bench.graph.ends(chain.half_edges[at])[0];
                self.round_corner(vertex, chain, &mut Corners::default()).is_some()
            };
            chain.cut(&Vec::from_iter((usize::from(!chain.closed)..chain.half_edges.len()).filter(has_ball)))
        };
        self.chains.iter().flat_map(cut).collect()
    }

    pub(super) fn round_corners(&self) -> Corners {
        let mut corners = Corners::default();
        let ends = BTreeMap::from_iter(
            self.chains.iter().flat_map(|chain| chain.vertices(self.bench).map(move |vertex| (vertex, chain))),
        );
        ends.into_iter().for_each(|(vertex, chain)| _ = self.round_corner(vertex, chain, &mut corners));
        corners
    }

    /// The flat patch at a vertex. `stripes` gives the pieces of an edge's chain.
    pub(super) fn flat_corner<'p>(&self, vertex: usize, stripes: impl Fn(usize) -> &'p [Piece]) -> Option<Piece> {
        let (spokes, point) = (self.blended_spokes(vertex)?, self.bench.graph.nodes[vertex].point);
        let rails = |spoke: HalfEdge, face: usize| {
            let flat = stripes(spoke.segment)
                .iter()
                .filter(|piece| matches!(piece.wedge, Wedge::Swept { is_round: false, .. }));
            flat.flat_map(move |piece| {
                piece.border.iter().filter(move |side| side.rests_on == Some(face)).map(move |side| (piece, &side.path))
            })
        };
        let crossing = |at: usize| {
            let (face, next) = (self.bench.right(spokes[at]), spokes[(at + 1) % spokes.len()]);
            let pairs = rails(spokes[at], face).flat_map(|a| rails(next, face).map(move |b| (a, b)));
            let found = pairs.flat_map(|((own, a), (other, b))| {
                curve_contacts(a, b, &self.support(face).surface, own.tolerance + other.tolerance)
                    .into_iter()
                    .map(move |contact| (contact.point, own))
            });
            found.min_by(|a, b| a.0.distance2(point).total_cmp(&b.0.distance2(point)))
        };
        let (mut points, chamfers): (Vec<Vec3>, Vec<&Piece>) =
            (0..spokes.len()).map(crossing).collect::<Option<_>>()?;
        points.reverse();
        let (middle, outward) = (
            points.iter().sum::<Vec3>() / points.len() as f64,
            unit((points[1] - points[0]).cross(points[2] - points[0])),
        );
        let tolerance = chamfers.iter().map(|piece| piece.tolerance).fold(0.0, f64::max);
        let toward = outward * sign(self.convex);
        if points.iter().any(|corner| (corner - middle).dot(outward).abs() > tolerance)
            || (point - middle).dot(toward) < NEAR
        {
            return None;
        }
        // It meets a plane in one of its own sides, and must reach past anything curved.
        let scale = if chamfers.iter().all(|piece| piece.surface.is_plane()) { 1.0 } else { 1.63 };
        points.iter_mut().for_each(|corner| *corner += (*corner - middle) * (scale - 1.0));
        let side = |at: usize| Side::new(Path::between(points[at], points[(at + 1) % points.len()]), true);
        let (surface, border) = (Surface::Plane(Frame::new(middle, outward)), (0..points.len()).map(side).collect());
        let depth = WEDGE_MARGIN * points.iter().map(|corner| corner.distance(point)).fold(0.0, f64::max);
        let piece =
            Piece::new(surface, (middle, outward), border, Wedge::Tip { vertex: point, on: middle, toward }, depth);
        Some(Piece { tolerance, made_for: vec![(Entity::Vertex, vertex)], ..piece.tipped(vec![point]) })
    }
}
