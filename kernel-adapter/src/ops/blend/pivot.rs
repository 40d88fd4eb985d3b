//! Blends that turn on the spot, round a corner that is no wider than they are.
//!
//! A ball that fills a cylinder or a torus stays where it touches the other face, and gives a piece of sphere. A blend that is
//! larger than a round corner swings about the corner's axis, and gives a cone or a lemon that comes to a point on it. Beyond
//! that point its neighbours meet in a mitre.

use super::Round;
use super::chains::Chain;
use super::corner::sphere;
use super::lay::WEDGE_MARGIN;
use super::piece::{Piece, Side, Wedge};
use super::section::arc;
use super::support::{Support, Touch};
use crate::geometry::{Curve, Path, Surface};
use crate::numeric::roots::root;
use crate::numeric::tolerance::{NEAR, PARALLEL, SMALLEST};
use crate::numeric::*;
use crate::ops::local::settle;
use crate::ops::sweep::motion::Motion;
use crate::topology::Entity;

impl Round<'_> {
    /// The blend of one of a chain's edges, if it cannot roll there but can turn.
    pub(super) fn pivot(&self, chain: &Chain, at: usize) -> Option<Piece> {
        let mut piece = self.filling(chain, at).or_else(|| self.swinging(chain, at))?;
        let edge = chain.half_edges[at].segment;
        let path = &self.bench.graph.segments[edge].path;
        piece.tips.extend(path.nodes().iter().map(|node| node.1));
        piece.bounds = piece.bounds.union(path.bounds());
        (piece.touched, piece.tolerance) = (self.neighbours(chain, at), self.tolerance(chain));
        piece.touched.retain(|&face| piece.supports.len() == 1 || self.is_clear_of(chain, face, &piece.supports));
        Some(Piece { made_for: vec![(Entity::Edge, edge)], ..piece })
    }

    /// The angle by which a pivot that turns through `angle` runs on at one end, if its chain ends there.
    fn overturn(&self, chain: &Chain, at: usize, end: usize, (angle, radius): (f64, f64)) -> f64 {
        match !chain.closed && at == chain.last(end) {
            true => (2.0 * self.overrun(chain, end).margin / radius).min(0.2 * (TAU - angle)),
            false => 0.0,
        }
    }

    fn swinging(&self, chain: &Chain, at: usize) -> Option<Piece> {
        let (half, guide) = (chain.half_edges[at], self.guide(chain.half_edges[at]));
        let (&Curve::Circle { frame, radius }, [from, to]) = (guide.curve(), guide.range()) else { return None };
        let is_coaxial = |face: usize| {
            let (surface, axis) = (&self.support(face).surface, self.support(face).surface.frame());
            axis.is_some_and(|own| {
                let is_centred = surface.is_plane() || across(own.origin - frame.origin, frame.z).magnitude() < NEAR;
                is_centred && own.z.cross(frame.z).magnitude() < PARALLEL
            })
        };
        let faces = [self.bench.left(half), self.bench.right(half)];
        let is_wall = |face: usize| self.support(face).surface.is_ruled() && !self.support(face).surface.is_plane();
        let wall = (0..2).find(|&side| is_wall(faces[side]) && self.support(faces[1 - side]).surface.is_plane());
        let wall = wall.filter(|_| to - from < TAU - NEAR && faces.into_iter().all(is_coaxial))?;
        let [before, after] = [0, 1].map(|end| self.overturn(chain, at, end, (to - from, radius)));
        let (mut seat, (on, along)) = (self.seat(chain, at, faces), guide.at(from - before));
        seat.supports[wall] = Support::tangent(&seat.supports[wall].foot(on));
        let (section, out) = (
            seat.start(from - before, (on, along), seat.supports.each_ref().map(|support| support.foot(on)))?,
            unit(on - frame.origin),
        );
        let (path, reach) = (section.path(), |point: Vec3| (point - frame.origin).dot(out));
        let ends = path.range().map(|t| (t, reach(path.curve().point(t))));
        if ends[1 - wall].1 > -SMALLEST || ends[wall].1 < SMALLEST || matches!(seat.profile, super::Profile::Varying(_))
        {
            return None;
        }
        let mut range = path.range();
        range[1 - wall] = root(|t| reach(path.curve().point(t)), ends[0], ends[1]);
        let motion =
            Motion::Turn { axis: Frame::new(frame.origin, out.cross(along)), angle: before + to - from + after };
        let (first, rails) = (path.part(range), section.contacts().map(|contact| motion.rail(contact)));
        let (last, rail) = (first.transformed(&motion.end().ok()??), rails[wall].clone());
        let spine = motion.rail(section.center.unwrap_or(on));
        let (surface, (middle, across)) = (motion.wall(&first)?, first.along(0.5));
        let bounds = rail.bounds().union(first.bounds());
        let on_wall = Side { rests_on: Some(faces[wall]), ..Side::new(rail.clone(), wall == 1) };
        let border = vec![on_wall, Side::new(first, true), Side::new(last, false)];
        let depth = WEDGE_MARGIN * section.width().max(section.center.map_or(0.0, |center| center.distance(on)));
        let is_round = section.center.is_some();
        let wedge = Wedge::Swept { undercut: f64::INFINITY, guide: rail, spine, rails, is_round, convex: self.convex };
        let piece = Piece::new(surface, (middle, across.cross(along)), border, wedge, depth);
        Some(Piece { bounds, supports: vec![faces[wall]], ..piece })
    }

    fn filling(&self, chain: &Chain, at: usize) -> Option<Piece> {
        let (half, radius) = (chain.half_edges[at], chain.radius()?);
        let (mut faces, lift) = ([self.bench.left(half), self.bench.right(half)], radius * sign(!chain.convex));
        let filled = faces.iter().position(|&face| self.support(face).is_filled(lift))?;
        faces.rotate_left(filled);
        let ([tube, other], middle) = (faces.map(|face| self.support(face)), self.bench.graph.along(half, 0.5).0);
        let mut touch = other.foot(middle);
        let heights = |support: &Support, point: Vec3, touch: &mut Touch| match (
            support.is_filled(lift),
            support.surface.frame(),
        ) {
            (true, Some(frame)) => {
                let (arm, out) = (point - frame.origin, frame.radial(frame.angle_of(point)).0);
                match support.surface {
                    Surface::Torus { major, .. } => vec![(arm.dot(frame.z), frame.z), (arm.dot(out) - major, out)],
                    _ => vec![(arm.dot(frame.x), frame.x), (arm.dot(frame.y), frame.y)],
                }
            }
            _ => {
                *touch = support.touch(point, lift, touch.uv);
                vec![(touch.height, touch.normal)]
            }
        };
        let guess = middle + tube.foot(middle).normal * lift + touch.normal * lift;
        let (center, miss) =
            settle(guess, |point| [heights(tube, point, &mut touch), heights(other, point, &mut touch)].concat());
        // The rim is the tube's own circle about that centre, as far round as the edge goes.
        let (axis, pcurve) =
            (usize::from(tube.surface.is_ruled()), &self.bench.protos[faces[0]].pcurves[&half.segment]);
        let frame = tube.surface.frame()?;
        let place = if axis == 1 { frame.local(center).z } else { frame.angle_of(center) };
        let mut range = pcurve.ends().map(|uv| uv[1 - axis]);
        let is_both = other.is_filled(lift);
        let turn = range[1] - range[0];
        for end in (0..2).filter(|_| !is_both) {
            let own = usize::from((end == 1) == half.forward);
            range[own] += self.overturn(chain, at, end, (turn.abs(), radius)) * turn.signum() * sign(own == 1);
        }
        let (angle, whole) = ((range[1] - range[0]).abs(), tube.surface.iso(axis, place, [0.0, TAU])?);
        let [from, to] = range.map(|t| whole.curve().point(t));
        let apex = match is_both {
            true => {
                let ends = [0.0, 1.0].map(|share| self.bench.graph.along(half, share).0);
                center
                    - other
                        .foot(*ends.iter().max_by(|a, b| a.distance2(center).total_cmp(&b.distance2(center)))?)
                        .normal
                        * lift
            }
            false => touch.point,
        };
        let normal = unit((from - center).cross(whole.curve().at(range[0]).1)) * sign(range[0] < range[1]);
        let (normal, from, to) = if normal.dot(apex - center) > 0.0 { (normal, from, to) } else { (-normal, to, from) };
        let mut arcs = vec![Path::new(
            Curve::Circle { frame: Frame::with_x(center, normal, from - center), radius },
            [0.0, angle.min(TAU)],
        )];
        arcs.extend([arc(center, to, apex), arc(center, apex, from)].into_iter().filter(|_| angle < TAU - NEAR));
        let toward = steps([0.0, 1.0], 8).map(|share| self.bench.graph.along(half, share).0);
        let mut piece = sphere(
            center,
            radius,
            arcs,
            toward.max_by(|a, b| a.distance2(center).total_cmp(&b.distance2(center)))?,
            chain.convex,
        );
        let tolerance = self.tolerance(chain);
        for side in &mut piece.border {
            let is_on = |face: &usize| {
                [0.3, 0.7]
                    .iter()
                    .all(|&share| self.support(*face).foot(side.path.along(share).0).height.abs() <= tolerance)
            };
            side.rests_on = faces.into_iter().find(is_on);
        }
        let rests = is_both || chain.half_edges.len() == 1 || self.is_on(faces[1], &touch, NEAR + tolerance);
        (miss <= tolerance && rests).then(|| Piece { supports: faces.into(), ..piece })
    }

    /// The faces of the edges before and after one of a chain's.
    fn neighbours(&self, chain: &Chain, at: usize) -> Vec<usize> {
        let count = chain.half_edges.len();
        let others =
            [(at > 0, at + count - 1), (at + 1 < count, at + 1)].into_iter().filter(|found| chain.closed || found.0);
        others.flat_map(|(_, other)| self.bench.sides[chain.half_edges[other % count].segment]).flatten().collect()
    }
}
