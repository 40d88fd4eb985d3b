//! The first section of a stripe, and the faces that it really rests on.

use super::Round;
use super::chains::Chain;
use super::roll::Run;
use super::section::{Seat, Section};
use super::support::{Support, Touch};
use crate::assemble::HalfEdge;
use crate::numeric::tolerance::{NEAR, OBLIQUE};
use crate::numeric::*;
use crate::topology::Place;

/// A ball reaches over no more faces than this, to two that are up to this many radians apart.
const MOST_SWALLOWED: usize = 6;
const MOST_TURN: f64 = 2.6;
/// It moves by less than this many times its radius to do so.
const MOST_MOVE: f64 = 2.0;

impl Round<'_> {
    pub(super) fn seat(&self, chain: &Chain, at: usize, faces: [usize; 2]) -> Seat {
        let (profile, half) = (chain.profiles[at].clone(), chain.half_edges[at]);
        let far = if let super::Profile::Full { far, .. } = profile { Some(self.support(far).clone()) } else { None };
        let (supports, guide) =
            (faces.map(|face| self.support(face).clone()), chain.radius().is_none().then(|| self.guide(half)));
        Seat { supports, profile, convex: chain.convex, guide, far }
    }

    /// The face that a contact on the surface of one belongs to: that beyond a smooth edge, if it has crossed one.
    pub fn face_under(&self, face: usize, touch: &Touch) -> usize {
        let measured = |half: HalfEdge| {
            let path = &self.bench.graph.segments[half.segment].path;
            let (t, distance) = path.nearest(touch.point);
            let (on, along) = path.curve().at(t);
            (half, distance, (touch.point - on).dot(touch.normal.cross(unit(along))) * sign(half.forward))
        };
        let smooth = self.crossable(face).filter(|half| self.turns[half.segment] == 0.0).map(measured);
        let Some((half, distance, inside)) = smooth.min_by(|a, b| a.1.total_cmp(&b.1)) else { return face };
        let own = &self.bench.shape.faces()[face];
        let has_crossed = inside < -NEAR - self.bench.graph.segments[half.segment].tolerance
            && own.locate(touch.point, NEAR, None) == Place::Outside
            && own.nearest(touch.point).distance(touch.point) > distance - NEAR;
        if has_crossed { self.bench.right(half) } else { face }
    }

    /// A run's ball on other supports, in the same plane.
    fn moved(&self, run: &Run, supports: [Support; 2], along: Vec3) -> Option<Run> {
        let (section, seat) = (run.sections[0], Seat { supports, ..run.seat.clone() });
        let touches = [0, 1].map(|side| seat.supports[side].foot(section.touches[side].point));
        let section = seat.solve(section.t, (section.anchor, along), &Section { touches, ..section })?;
        (section.heading.dot(along) > 0.0).then(|| Run { seat, sections: vec![section], at: run.at })
    }

    fn with_support(&self, run: &Run, side: usize, support: Support, along: Vec3) -> Option<Run> {
        let mut supports = run.seat.supports.clone();
        supports[side] = support;
        self.moved(run, supports, along)
    }

    /// The edge of a face that runs beside a ball and is nearest a point, but for one.
    fn edge_beside(&self, face: usize, point: Vec3, along: Vec3, but: Option<usize>) -> Option<HalfEdge> {
        let measured = |half: HalfEdge| {
            let path = &self.bench.graph.segments[half.segment].path;
            let (t, distance) = path.nearest(point);
            (Some(half.segment) != but && unit(path.curve().at(t).1).dot(along).abs() > 0.5).then_some((half, distance))
        };
        self.bench.border(face).filter_map(measured).min_by(|a, b| a.1.total_cmp(&b.1)).map(|found| found.0)
    }

    /// The ball that rests beyond the narrow faces that one contact has run off, or on a brink. It passes no edge that turns
    /// its own way and is not blended.
    fn reaching_over(&self, run: &Run, side: usize, (edge, along): (usize, Vec3)) -> Option<Run> {
        let (touch, radius) = (run.sections[0].touches[side], run.seat.profile.size());
        let mut face =
            run.seat.supports[side].face.filter(|&face| run.seat.guide.is_none() && !self.is_on(face, &touch, NEAR))?;
        let mut passed: Vec<HalfEdge> = Vec::new();
        while passed.len() < MOST_SWALLOWED {
            let half = self.edge_beside(face, touch.point, along, passed.last().map(|half| half.segment))?;
            let is_barred =
                self.turns[half.segment] * sign(self.convex) > 0.0 && !self.profiles.contains_key(&half.segment);
            face = Some(self.bench.right(half))
                .filter(|&beyond| !is_barred && run.seat.supports[1 - side].face != Some(beyond))?;
            passed.push(half);
            let is_clear = |found: &Run| {
                let section = &found.sections[0];
                let [left, right] = section.contacts().map(|contact| unit(contact - section.anchor));
                let is_under = |edge: usize| {
                    let path = &self.bench.graph.segments[edge].path;
                    let arm = path.curve().point(path.nearest(section.anchor).0) - section.anchor;
                    arm.magnitude() > radius - NEAR
                        && arm.dot(across(right, left)) > 0.0
                        && arm.dot(across(left, right)) > 0.0
                };
                section.turn() < MOST_TURN
                    && section.anchor.distance(run.sections[0].anchor) < MOST_MOVE * radius
                    && passed.iter().map(|half| half.segment).chain([edge]).all(is_under)
            };
            let on_face = self.with_support(run, side, self.support(face).clone(), along);
            if let Some(found) =
                on_face.filter(|found| self.is_on(face, &found.sections[0].touches[side], NEAR) && is_clear(found))
            {
                return Some(found);
            } else if passed.len() == 1 && self.is_brink(half.segment) {
                return self.with_support(run, side, Support::rim(half, self.guide(half), &touch), along);
            }
        }
        None
    }

    /// The faces that a blend may rest on at a point of one: that face or, if it bends too tightly, those beyond its smooth edges.
    fn faces_with_room(&self, chain: &Chain, face: usize, point: Vec3) -> Vec<usize> {
        let (mut faces, mut at) = (vec![face], 0);
        while let Some(&face) = faces.get(at).filter(|_| faces.len() < 2 * MOST_SWALLOWED) {
            let is_tight = self.bends_tightly(chain, face, self.support(face).foot(point).point);
            let is_near = |half: &HalfEdge| {
                self.turns[half.segment] == 0.0
                    && self.bench.graph.segments[half.segment].path.within(point, MOST_MOVE * chain.size()).is_some()
            };
            for beyond in self.crossable(face).filter(|_| is_tight).filter(is_near).map(|half| self.bench.right(half)) {
                faces.extend((!faces.contains(&beyond)).then_some(beyond));
            }
            at += 1;
        }
        faces
    }

    /// The blend beside a point of an edge, and whether it swallows other edges there.
    pub(super) fn seed(&self, chain: &Chain, at: usize, share: f64) -> Option<(Run, bool)> {
        let (half, guide) = (chain.half_edges[at], self.guide(chain.half_edges[at]));
        let (own, t) = ([self.bench.left(half), self.bench.right(half)], lerp(guide.range(), share));
        let (on, along) = guide.at(t);
        let [lefts, rights] = own.map(|face| self.faces_with_room(chain, face, on));
        let start = |faces: [usize; 2]| {
            let feet = if faces == own { self.feet(half, on) } else { faces.map(|face| self.support(face).foot(on)) };
            let seat = self.seat(chain, at, faces);
            let section = seat.start(t, (on, along), feet)?;
            let rests = |side: usize| faces[side] == own[side] || self.is_on(faces[side], &section.touches[side], NEAR);
            (0..2).all(rests).then(|| (faces, Run { sections: vec![section], seat, at }))
        };
        // A ball on two other faces would round the corner between those, which was not asked for.
        let pairs = lefts.iter().map(|&left| [left, own[1]]).chain(rights[1..].iter().map(|&right| [own[0], right]));
        let (mut faces, mut run) = pairs.filter(|faces| faces[0] != faces[1]).find_map(start)?;
        for _ in 0..8 {
            let beyond = [0, 1].map(|side| self.face_under(faces[side], &run.sections[0].touches[side]));
            let moved =
                (beyond != faces).then(|| self.moved(&run, beyond.map(|face| self.support(face).clone()), along));
            let Some(moved) = moved.flatten() else { break };
            (faces, run) = (beyond, moved);
        }
        let reach = |seed: (Run, bool), side: usize| {
            self.reaching_over(&seed.0, side, (half.segment, along)).map_or(seed, |run| (run, true))
        };
        Some((0..2).fold((run, false), reach))
    }

    /// The faces that the ball rests on in the middle of a chain. If it swallows others, so may that of another chain.
    pub(super) fn swallowing(&self, chain: &Chain) -> Option<[usize; 2]> {
        let seed = (self.chains.len() > 1 && chain.radius().is_some())
            .then(|| self.seed(chain, chain.half_edges.len() / 2, 0.47))??
            .0;
        Some([seed.seat.supports[0].face?, seed.seat.supports[1].face?])
    }

    /// The chain that a point is on.
    pub(super) fn chain_at(&self, point: Vec3) -> Option<&Chain> {
        self.chains.iter().find(|chain| chain.nearest(self.bench, point).1 < NEAR + chain.tolerance)
    }

    /// Whether a face bends more tightly than a chain's blend, at one of its points.
    fn bends_tightly(&self, chain: &Chain, face: usize, point: Vec3) -> bool {
        let (support, lift) = (self.support(face), chain.size() * sign(!chain.convex));
        let foot = support.foot(point);
        let touch = support.touch(point + foot.normal * lift, lift, foot.uv);
        !touch.has_room || touch.point.distance(point) > OBLIQUE * chain.size()
    }

    /// Whether one of the faces at a point of a chain does.
    pub(super) fn is_tight(&self, chain: &Chain, point: Vec3) -> bool {
        let faces = self.bench.sides[chain.nearest(self.bench, point).0];
        faces.into_iter().flatten().any(|face| self.bends_tightly(chain, face, point))
    }
}
