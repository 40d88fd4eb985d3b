//! The faces that lie between sheets which have parted.
//!
//! A round join has a tube along each edge that opens, and a part of a `ball` at each vertex that does. Between tangent faces
//! that move unequally there is a riser, square to both.

use super::charts::{analytic, usable};
use super::links::{Joint, Link, Links};
use super::moved::Moved;
use super::sheets::Plan;
use super::side::{Kind, Rail, Side, Tip};
use super::track::{Flank, foot};
use crate::geometry::fit::Net;
use crate::geometry::stretch;
use crate::geometry::{Curve, Knots, Path, Pcurve, Surface};
use crate::numeric::tolerance::{FIT, FREEFORM_FIT, LINEAR, NEAR, OBLIQUE, SMALLEST, SMOOTH};
use crate::numeric::*;
use crate::topology::Entity;
use std::sync::Arc;

/// The arc about `center` from one point to another, or else the straight line.
fn rung(center: Option<Vec3>, [from, to]: [Vec3; 2], axis: Vec3) -> Path {
    let Some(center) = center else { return Path::between(from, to) };
    let frame = Frame::with_x(center, axis, from - center);
    Path::new(Curve::Circle { frame, radius: from.distance(center) }, [0.0, frame.angle_of(to)])
}

/// The cross-section of a bridge.
pub struct Section {
    pub ends: [Vec3; 2],
    /// The point of the old edge, and the axis about which a tube turns from its left face to its right.
    center: Vec3,
    axis: Vec3,
}

impl Section {
    pub fn path(&self, tube: bool) -> Path {
        rung(tube.then_some(self.center), self.ends, self.axis)
    }

    /// As a rational quadratic in two pieces, which can go half way round, or as a line.
    fn row(&self, tube: bool) -> Vec<Vec4> {
        let arms = self.ends.map(|end| end - self.center);
        let quarter = arms[0].cross(arms[1]).dot(self.axis).abs().atan2(arms[0].dot(arms[1])) / 4.0;
        let turned = |quarters: f64| {
            arms[0] * (quarters * quarter).cos() + self.axis.cross(arms[0]) * (quarters * quarter).sin()
        };
        let shoulder = |quarters: f64| (self.center * quarter.cos() + turned(quarters)).extend(quarter.cos());
        let inner = [shoulder(1.0), (self.center + turned(2.0)).extend(1.0), shoulder(3.0)];
        [self.ends[0].extend(1.0)]
            .into_iter()
            .chain(inner.into_iter().filter(|_| tube))
            .chain([self.ends[1].extend(1.0)])
            .collect()
    }
}

/// The ends of bridges, which those that carry on from each other share.
#[derive(Default)]
pub struct Rungs(rustc_hash::FxHashMap<usize, Vec<Arc<Rail>>>);

impl Rungs {
    /// The tip at a point, which is that of a rung at the vertex if one ends there.
    pub fn tip(&self, vertex: usize, point: Vec3) -> Tip {
        let mut tips = self.0.get(&vertex).into_iter().flatten().flat_map(|rail| rail.tips);
        tips.find(|tip| tip.point.distance(point) <= NEAR + 2.0 * tip.tolerance).unwrap_or(Tip::at(point))
    }

    /// The rail along a path at a vertex, and whether it runs the path's way.
    pub fn rail(&mut self, vertex: usize, path: Path, tips: [Tip; 2], tolerance: f64) -> (Arc<Rail>, bool) {
        let known = self.0.entry(vertex).or_default();
        let slack = tolerance + SMOOTH * tips[0].point.distance(tips[1].point);
        let way = |rail: &Arc<Rail>| {
            let ends = [0, 1].into_iter().find(|&i| {
                rail.tips[i].point.distance(tips[0].point) <= tolerance
                    && rail.tips[1 - i].point.distance(tips[1].point) <= tolerance
            })?;
            rail.path.within(path.along(0.5).0, slack).map(|_| (rail.clone(), ends == 0))
        };
        known.iter().find_map(way).unwrap_or_else(|| {
            known.push(Arc::new(Rail {
                path,
                tips,
                tolerance,
                edge: None,
                unchanged: false,
                mitre: false,
                may_overlap: false,
            }));
            (known[known.len() - 1].clone(), true)
        })
    }
}

impl Link<'_> {
    pub fn section(&self, t: f64) -> Option<Section> {
        let (center, along) = self.track.guide.at(t);
        let end = |side: usize| {
            let Flank { carrier, pcurve } = &self.track.flanks[side];
            match carrier.alive {
                true => Some(self.side(side).at(t)?.point),
                false => Some(center + carrier.face.outward(pcurve.at(t).0) * self.rise()),
            }
        };
        Some(Section { ends: [end(0)?, end(1)?], center, axis: along * self.turn.signum() })
    }

    /// The surface of its bridge, on which u runs along the edge and v from left to right, unless it is analytic.
    fn bridge_surface(&self) -> Option<Surface> {
        let (tube, radius, range) = (self.joint == Joint::Tube, self.rise().abs(), self.span);
        let first = self.section(range[0])?;
        match *self.track.guide.curve() {
            Curve::Line { direction, .. } if tube => {
                return Some(Surface::Cylinder {
                    frame: Frame::with_x(first.center, direction, first.center * 2.0 - first.ends[0] - first.ends[1]),
                    radius,
                });
            }
            Curve::Circle { frame, radius: major } if tube => {
                return Some(Surface::Torus { frame, major, minor: radius });
            }
            _ => {}
        }
        let closed = self.track.guide.curve().period().is_some_and(|period| range[1] - range[0] >= period - NEAR);
        let net =
            Net::fit(&self.track.breaks(range), closed, FREEFORM_FIT / 2.0, |t| Some(self.section(t)?.row(tube)))?;
        let across = if tube { Knots::new(2, &[(0.0, 3), (0.5, 2), (1.0, 3)], false, 5) } else { Knots::bezier(1) };
        let surface = net.surface(across?);
        Some(surface.recognize(&Rect([range, [0.0, 1.0]]), FREEFORM_FIT).filter(|_| !tube).unwrap_or(surface))
    }
}

/// A path as a side on a surface. `guess` gives parameters near those of its point at a share of the way along.
pub fn laid(surface: &Surface, rail: &Arc<Rail>, forward: bool, guess: impl Fn(f64) -> Vec2 + Sync) -> Option<Side> {
    let (path, [from, to]) = (&rail.path, rail.path.range());
    let function = |t: f64| foot(surface, guess((t - from) / (to - from)), path.curve().point(t));
    let pcurve = match surface.is_plane() {
        true => Pcurve::project(surface, path, LINEAR, LINEAR),
        false => Pcurve::follow(
            surface,
            &path.curve().breaks([from, to]),
            if surface.is_analytic() { 4.0 * FIT } else { FREEFORM_FIT },
            function,
        ),
    };
    Some(Side::on_rail(rail, pcurve?, forward))
}

impl Links<'_> {
    fn bridge(&self, edge: usize, link: &Link, rungs: &mut Rungs) -> Option<Plan> {
        let (surface, tube, range) = (link.bridge_surface()?, link.joint == Joint::Tube, link.span);
        let middle = link.section(lerp(range, 0.5))?;
        // Parameters all over the bridge, each found from the last so that they skip no period.
        let on_analytic = |along: f64, share: f64| {
            let point = |along: f64, share: f64| {
                link.section(lerp(range, along)).map_or(middle.center, |section| {
                    match section.ends[0].distance(section.ends[1]) > NEAR {
                        true => section.path(tube).along(share).0,
                        false => section.ends[0],
                    }
                })
            };
            let direct = |along: f64, share: f64| match surface {
                Surface::Torus { frame, major, .. } => {
                    let arm = point(along, share) - (frame.origin + frame.radial(lerp(range, along)).0 * major);
                    Vec2::new(lerp(range, along), arm.dot(frame.z).atan2(arm.dot(frame.radial(lerp(range, along)).0)))
                }
                _ => surface.parameters(point(along, share), None),
            };
            let way = steps([0.5, along], 3).map(|along| direct(along, 0.5)).chain([direct(along, share)]);
            way.reduce(|last, uv| surface.nearest_turn(uv, last)).unwrap_or(Vec2::zero())
        };
        let place = |along: f64, share: f64| {
            if surface.is_analytic() { on_analytic(along, share) } else { Vec2::new(lerp(range, along), share) }
        };
        let (rails, mut sides) = ([0, 1].map(|side| link.rails[side].as_ref().map(|rail| &rail.0)), Vec::new());
        let tip = |side: usize, end: usize| {
            rails[side].map(|rail| rail.tips[end]).or_else(|| Some(Tip::at(link.section(range[end])?.ends[side])))
        };
        // Anticlockwise in `place`: along the left face, across, back along the right, and across again.
        for (side, end) in [(0, 1), (1, 0)] {
            let share = side as f64;
            sides.push(match rails[side] {
                Some(rail) => laid(&surface, rail, side == 0, |along| place(along, share))?,
                None => {
                    let ends = [(place(0.0, share), tip(side, 0)?), (place(1.0, share), tip(side, 1)?)];
                    Side::straight(Kind::Free, [ends[side], ends[1 - side]])
                }
            });
            let (section, tips) = (link.section(range[end])?, [tip(0, end)?, tip(1, end)?]);
            if tips[0].point.distance(tips[1].point) > SMALLEST {
                let vertex = self.bench.graph.segments[edge].ends[end];
                let (rail, same) = rungs.rail(
                    vertex,
                    section.path(tube),
                    tips,
                    link.track.tolerance.max(2.0 * (tips[0].tolerance + tips[1].tolerance)),
                );
                sides.push(laid(&surface, &rail, same == (end == 1), |share| {
                    place(end as f64, if same { share } else { 1.0 - share })
                })?);
            }
        }
        // Seen from outside, the bridge is on the right of the left face's edge: its border runs back along that.
        let [along, across] = [(0.01, 0.0), (0.0, 0.01)].map(|(a, b)| place(0.5 + a, 0.5 + b) - place(0.5, 0.5));
        let reversed = along.perp_dot(across) > 0.0;
        if !reversed {
            sides = sides.iter().rev().map(Side::flipped).collect();
        }
        let rect = Rect::around(sides.iter().map(|side| side.pcurve.rect()));
        let is_seam = |side: &Side| {
            side.rail().is_some_and(|rail| {
                sides.iter().filter(|other| other.rail().is_some_and(|other| Arc::ptr_eq(rail, other))).count() > 1
            })
        };
        let seams = Vec::from_iter(sides.iter().map(is_seam));
        sides
            .iter_mut()
            .zip(seams)
            .filter(|(_, seam)| *seam && !surface.has_fixed_seam(0))
            .for_each(|(side, _)| side.kind = Kind::Seam);
        let charts = match &surface {
            Surface::Freeform(_) => {
                let shrink = |uv: Vec2| {
                    let ([point, du, dv], speed) = (surface.at(uv), link.track.guide.slope(uv.x).1);
                    (stretch([point, speed, dv], [point, du, dv]).0, 0)
                };
                // Its rails are the sides of its surface, so nothing is to be cut off there.
                let room = (usable(&surface, rect, [false; 2]).0, [const { [Kind::Seam, Kind::Seam] }; 2]);
                let pad = |axis: usize| {
                    if surface.period(axis).is_some() {
                        room.0.0[axis]
                    } else {
                        [-OBLIQUE, 1.0 + OBLIQUE].map(|share| lerp(rect.0[axis], share))
                    }
                };
                let before = |uv: Vec2| link.track.guide.at(uv.x).0;
                let moved = Moved {
                    surface: &surface,
                    before: &before,
                    stretch: &shrink,
                    roughness: 0.0,
                    own: rect,
                    profile: None,
                    part: &|rect| surface.resized(rect),
                };
                moved.charts((Rect([0, 1].map(pad)), room.1))?
            }
            _ => vec![analytic(&surface, rect)],
        };
        Some(Plan { source: (Entity::Edge, edge), surface, reversed, loops: vec![sides], base: 0, charts })
    }

    /// A plan for each tube, riser and ball, or else the place where one cannot be made.
    pub fn bridges(&self) -> Result<Vec<Plan>, Vec3> {
        let (mut rungs, mut plans) = (Rungs::default(), Vec::new());
        for (edge, link) in self
            .edges
            .iter()
            .enumerate()
            .filter_map(|(edge, link)| Some((edge, link.as_ref().filter(|link| link.is_bridged())?)))
        {
            plans.push(self.bridge(edge, link, &mut rungs).ok_or(link.track.guide.at(lerp(link.span, 0.5)).0)?);
        }
        plans.extend((0..self.corners.len()).filter_map(|vertex| self.ball(vertex, &mut rungs)));
        Ok(plans)
    }
}
