//! The border of a face's sheet: its rails, and its free edges pushed out by their margins.
//!
//! A free edge is followed by a few chords, and each is moved outward. The border may then cross itself, and the sheet is
//! where it winds round at least once. At an inside corner it goes by way of the old corner, so that what each chord
//! sweeps counts as positive, and a small hole closes.

use super::ball::Collar;
use super::carrier::Carrier;
use super::links::{LONGEST_MITRE, Links};
use super::side::{Kind, Side, Tip};
use super::track::foot;
use crate::assemble::{Ring, Side as RingSide};
use crate::geometry::{Pcurve, Surface};
use crate::numeric::error::Result;
use crate::numeric::tolerance::{NEAR, NOT_ZERO};
use crate::numeric::*;

/// A chord strays from its edge by at most this share of the margin.
const STRAY: f64 = 0.2;
/// Next to a rail the border slants away from it by this share of the margin, so as not to run along its neighbour's.
const SLANT: f64 = 0.3;
/// A border that turns by fewer radians than this goes straight on.
const STRAIGHT_ON: f64 = 0.3;
/// One that turns by more has a spike.
const SPIKE: f64 = 2.0;
/// A margin goes no more than this share of the way round a closed surface.
const MOST_OF_A_TURN: f64 = 0.37;

/// A chord of a free edge, and the step that takes it out to its margin.
#[derive(Clone, Copy)]
struct Strip {
    ends: [Vec2; 2],
    step: Vec2,
    margin: f64,
    /// The chord in space.
    way: Vec3,
    /// The vertex at its end, if it is its edge's last.
    vertex: Option<usize>,
}

enum Stretch {
    Rail(Side),
    Strip(Strip),
}

impl Strip {
    fn chord(&self) -> Vec2 {
        self.ends[1] - self.ends[0]
    }

    fn shifted(&self, by: Vec2) -> Self {
        Self { ends: self.ends.map(|end| end + by), ..*self }
    }

    /// The share of the chord, from one of its ends, at which the border starts after a rail that ends at `tip`.
    fn lead_in(&self, end: usize, tip: Vec2) -> f64 {
        let along = (tip - self.ends[end]).perp_dot(self.step) / self.chord().perp_dot(self.step) * sign(end == 0);
        (along + SLANT * self.margin / self.way.magnitude().max(NEAR)).max(0.0)
    }

    /// Where the border goes from the `tip` of a rail.
    fn after_rail(&self, end: usize, tip: Vec2, rail: &Side) -> Vec2 {
        let may_cross = rail.rail().is_some_and(|rail| rail.may_overlap);
        let back = 2.0 * SLANT * self.margin / self.way.magnitude().max(NEAR);
        let share = if may_cross { (self.lead_in(end, tip) - back).min(0.0) } else { self.lead_in(end, tip).min(0.45) };
        self.ends[end] + self.step + self.chord() * (share * sign(end == 0))
    }

    /// The points by which the border gets from this strip to the next. It takes in the `far` points on the way.
    fn round_to(&self, next: &Self, far: &[Vec2]) -> Vec<Vec2> {
        let (corner, [a, b]) = (self.ends[1], [self.chord(), next.chord()]);
        let (from, to, margin) = (corner + self.step, corner + next.step, self.margin.max(next.margin));
        let (turn, angle) = (a.perp_dot(b), angle_between(self.way, next.way));
        let lengths = [self.way, next.way].map(|way| way.magnitude().max(NEAR));
        let [ahead, behind] = [(to - from).perp_dot(b) / turn, (from - to).perp_dot(a) / turn];
        let room = |i: usize, share: f64| -0.45 <= share && share * lengths[i] <= 1.5 * margin;
        // A short cut takes a piece out of the strips, and must leave no hole: neither's end may reach far along the other.
        let along = |strip: &Self| ((to - from).perp_dot(strip.step) / strip.chord().perp_dot(strip.step)).abs();
        let is_short = along(self).max(along(next)) < 0.45;
        let outside =
            |point: &&Vec2| self.step.perp_dot(**point - corner) > 0.0 && (**point - corner).perp_dot(next.step) > 0.0;
        let apex = far.iter().filter(outside).max_by(|p, q| p.distance2(corner).total_cmp(&q.distance2(corner)));
        match apex.filter(|apex| turn > 0.0 && apex.distance(corner) > (from + to - corner * 2.0).magnitude()) {
            Some(apex) => vec![from, corner + (apex - corner) * 1.3 + (self.step + next.step) / 2.0, to],
            None if room(0, ahead) && room(1, behind) && (turn > 0.0 || is_short) => vec![from + a * ahead],
            None if angle < 0.3 && is_short => {
                vec![if self.margin > next.margin { from } else { to }]
            }
            None if turn > 0.0 || angle > 3.0 => {
                let more = margin * (angle / 3.0).tan().min(1.0);
                let wide = [from + a * (more / lengths[0]), to - b * (more / lengths[1])];
                let turns_on = |[first, last]: [Vec2; 2]| (first - corner).perp_dot(last - corner) > 0.0;
                // Near a pole the strips may cross, although the border turns outward.
                if turns_on([from, to]) || turns_on(wide) { wide.into() } else { vec![from, corner, to] }
            }
            None => vec![from, corner, to],
        }
    }
}

/// Adds the fewest points after the first whose chords pass all the others within `tolerance`.
fn simplify(points: &[(Vec2, [Vec3; 2])], tolerance: f64, kept: &mut Vec<Vec2>) {
    let (first, last) = (points[0].0, points[points.len() - 1].0);
    let stray = |&(uv, [du, dv]): &(Vec2, [Vec3; 2])| {
        let in_space = |other: Vec2| du * (other.x - uv.x) + dv * (other.y - uv.y);
        distance_to_chord(Vec3::zero(), in_space(first), in_space(last))
    };
    match points.iter().map(stray).enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((at, most)) if most > tolerance && at > 0 && at + 1 < points.len() => {
            simplify(&points[..=at], tolerance, kept);
            simplify(&points[at..], tolerance, kept);
        }
        _ => kept.push(last),
    }
}

impl Carrier {
    /// The strip of a chord, which is given in the old parameters.
    fn strip(&self, ends: [Vec2; 2], margin: f64) -> Strip {
        let (middle, chord) = ((ends[0] + ends[1]) / 2.0, ends[1] - ends[0]);
        let ([_, du, dv], [_, new_du, new_dv]) = (self.base.at(middle), self.surface.at(self.image.at(middle)));
        let (old, new) = (|step: Vec2| du * step.x + dv * step.y, |step: Vec2| new_du * step.x + new_dv * step.y);
        let (right, way) = (Vec2::new(chord.y, -chord.x), old(chord));
        let skew = if way.magnitude() > NEAR { old(right).dot(way) / way.magnitude2() } else { 0.0 };
        let square = right - chord * skew;
        let step = self.image.step(square);
        let step = step * (margin / new(step).magnitude().max(0.25 * old(square).magnitude()).max(NOT_ZERO));
        let within =
            |axis: usize| self.surface.period(axis).map_or(1.0, |period| MOST_OF_A_TURN * period / step[axis].abs());
        let ends = ends.map(|end| self.image.at(end));
        let moved = new(ends[1] - ends[0]);
        let way = if moved.dot(way) > 0.25 * way.magnitude2() || way.magnitude() <= NEAR { moved } else { way * 0.25 };
        Strip { ends, step: step * within(0).min(within(1)).min(1.0), margin, way, vertex: None }
    }

    fn strips(&self, pcurve: &Pcurve, forward: bool, margin: f64) -> Vec<Strip> {
        let sample = |(_, uv): (f64, Vec3)| {
            let [_, du, dv] = self.base.at(uv.truncate());
            (uv.truncate(), [du, dv])
        };
        let mut points = Vec::from_iter(pcurve.curve().samples(pcurve.range(), 0.1).into_iter().map(sample));
        if !forward {
            points.reverse();
        }
        let size = Bounds::of(points.iter().map(|point| self.base.point(point.0))).diagonal();
        let mut kept = vec![points[0].0];
        simplify(&points, (STRAY * margin).min(0.15 * size).max(NEAR), &mut kept);
        kept.windows(2).map(|pair| self.strip([pair[0], pair[1]], margin)).collect()
    }
}

impl Links<'_> {
    fn stretches(&self, face: usize, ring: &Ring) -> Vec<Stretch> {
        let (carrier, proto, mut stretches) = (&self.carriers[face], &self.bench.protos[face], Vec::new());
        for (at, (side, (pcurve, forward))) in ring.sides.iter().zip(&ring.outline.sides).enumerate() {
            let (vertex, margin) = (
                ring.end_node(&self.bench.graph, at),
                match *side {
                    RingSide::HalfEdge(half) => {
                        let Some(link) = &self.edges[half.segment] else { continue };
                        let which = usize::from(half.forward == proto.reversed);
                        if let Some((rail, laid)) = &link.rails[which] {
                            let lift =
                                carrier.image.step(pcurve.along(0.5) - link.track.flanks[which].pcurve.along(0.5));
                            stretches.push(Stretch::Rail(Side::on_rail(rail, laid.shifted(lift), *forward)));
                            continue;
                        }
                        link.margins[which]
                    }
                    RingSide::Pole(vertex) => {
                        if let Some(Collar { side, .. }) =
                            self.collars.iter().find(|collar| (collar.face, collar.vertex) == (face, vertex))
                        {
                            let start = side.end(0).0;
                            stretches.push(Stretch::Rail(side.shifted(
                                carrier.surface.nearest_turn(start, carrier.image.at(pcurve.ends()[0])) - start,
                            )));
                            continue;
                        }
                        let ends = [0.0, 0.4].map(|share| carrier.moved(pcurve.along(share)));
                        if self.corners[vertex].place.is_some() || ends[0].distance(ends[1]) < NEAR {
                            continue;
                        }
                        let poles = carrier.surface.poles();
                        let apex = poles.iter().map(|pole| pole.point.distance(ends[0])).min_by(f64::total_cmp);
                        1.2 * apex.unwrap_or(0.0) + 2.0 * self.corners[vertex].size
                    }
                },
            );
            let mut strips = carrier.strips(pcurve, *forward, margin);
            strips.last_mut().into_iter().for_each(|last| last.vertex = Some(vertex));
            stretches.extend(strips.into_iter().map(Stretch::Strip));
        }
        stretches
    }

    /// Takes its spur off a rail where the border goes straight on or turns inward. The next margin covers that spur, and the
    /// border would cut into the face on its way back from the tip.
    fn without_spur(&self, carrier: &Carrier, rail: &Side, end: usize, strip: &Strip, lift: Vec2) -> Option<Side> {
        let (edge, which) = (rail.rail()?.edge?, if rail.forward { end } else { 1 - end });
        let (link, path) = (self.edges[edge].as_ref()?, &rail.rail()?.path);
        let has_spur = !link.is_bridged()
            && rail.tips[which].vertex.is_none()
            && link.span[which] != link.track.guide.range()[which];
        let (corner, mut range) = (strip.ends[1 - end] + lift, rail.pcurve.range());
        range[which] = has_spur.then(|| path.nearest(carrier.surface.point(corner)).0)?;
        let ([_, du, dv], (_, slope)) = (carrier.surface.at(corner), rail.pcurve.at(range[which]));
        let (along, chord) = (slope * sign(rail.forward), strip.chord());
        let turn = angle_between(du * along.x + dv * along.y, du * chord.x + dv * chord.y);
        let goes_on = turn < STRAIGHT_ON || (along.perp_dot(chord) * sign(end == 1) < 0.0 && turn < PI - STRAIGHT_ON);
        let mut tips = rail.tips;
        tips[which] = Tip { tolerance: rail.rail()?.tolerance, ..Tip::at(path.curve().point(range[which])) };
        (goes_on && range[0] < range[1]).then(|| Side { pcurve: rail.pcurve.part(range), tips, ..rail.clone() })
    }

    /// The nearest vertex that a spike of a face points at. If the faces on both sides of the spike draw apart, it runs on as
    /// a strip between them.
    fn ahead_of_spike(&self, face: usize, vertex: usize, ways: [Vec3; 2]) -> Option<Vec3> {
        let (graph, corner) = (&self.bench.graph, &self.corners[vertex]);
        let (tip, aim) = (graph.nodes[vertex].point, unit(ways[0]) - unit(ways[1]));
        let is_spike = corner.place.is_none() && angle_between(ways[0], ways[1]) > SPIKE;
        let others =
            is_spike.then(|| self.bench.border(face))?.map(|half| graph.nodes[graph.ends(half)[0]].point - tip);
        let ahead = others.filter(|way| {
            (NEAR..LONGEST_MITRE * corner.size).contains(&way.magnitude())
                && angle_between(*way, aim) < 2.0 * STRAIGHT_ON
        });
        ahead.min_by(|a, b| a.magnitude2().total_cmp(&b.magnitude2())).map(|way| tip + way)
    }

    /// The points at which the border turns between two stretches. The second is `lift` away.
    fn turning_points(&self, face: usize, pair: [&Stretch; 2], lift: Vec2) -> Vec<Vec2> {
        let carrier = &self.carriers[face];
        match pair {
            [Stretch::Rail(_), Stretch::Rail(_)] => Vec::new(),
            [Stretch::Rail(rail), Stretch::Strip(strip)] => {
                vec![strip.shifted(lift).after_rail(0, rail.end(1).0, rail)]
            }
            [Stretch::Strip(strip), Stretch::Rail(rail)] => vec![strip.after_rail(1, rail.end(0).0 + lift, rail)],
            [Stretch::Strip(strip), Stretch::Strip(next)] => {
                let corners = strip.vertex.iter().map(|&vertex| &self.corners[vertex]);
                let hints = corners.flat_map(|corner| corner.place.iter().map(|place| &place.0).chain(&corner.hints));
                let ahead = strip.vertex.and_then(|vertex| self.ahead_of_spike(face, vertex, [strip.way, next.way]));
                let far = Vec::from_iter(hints.chain(&ahead).map(|&hint| foot(&carrier.surface, strip.ends[1], hint)));
                strip.round_to(&next.shifted(lift), &far)
            }
        }
    }

    /// One loop of the border, and the way from its start to its end.
    fn border_loop(&self, face: usize, ring: &Ring) -> (Vec<Side>, Vec2) {
        let (carrier, mut stretches) = (&self.carriers[face], self.stretches(face, ring));
        let wrap = carrier.image.step(ring.outline.wrap);
        let lift = |from: usize, to: usize, onward: bool| {
            if (to > from) == onward { Vec2::zero() } else { wrap * sign(onward) }
        };
        for (at, end) in (0..stretches.len()).flat_map(|at| [(at, 0), (at, 1)]) {
            let next = (at + [stretches.len() - 1, 1][end]) % stretches.len();
            if let (Stretch::Rail(rail), Stretch::Strip(strip)) = (&stretches[at], &stretches[next])
                && let Some(short) = self.without_spur(carrier, rail, end, strip, lift(at, next, end == 1))
            {
                stretches[at] = Stretch::Rail(short);
            }
        }
        // A strip that a rail has got past, margins and all, would lead the border back across that rail.
        let passed = |stretches: &[Stretch], at: usize, end: usize| {
            let [before, after] = [stretches.len() - 1, 1].map(|step| (at + step) % stretches.len());
            let [rail, other] = if end == 0 { [before, after] } else { [after, before] };
            matches!([rail, at, other].map(|i| &stretches[i]), [Stretch::Rail(side), Stretch::Strip(strip), Stretch::Strip(other)] if strip.lead_in(end, side.end(1 - end).0 + lift(at, rail, end == 1)) > strip.lead_in(end, strip.ends[1 - end] + other.step).max(1.0))
        };
        while let Some(at) = (0..stretches.len()).find(|&at| passed(&stretches, at, 0) || passed(&stretches, at, 1)) {
            stretches.remove(at);
        }
        // Each stop is where a side starts, with that side if it is a rail.
        let mut stops: Vec<((Vec2, Tip), Option<&Side>)> = Vec::new();
        for (at, stretch) in stretches.iter().enumerate() {
            if let Stretch::Rail(side) = stretch {
                stops.extend([(side.end(0), Some(side)), (side.end(1), None)]);
            }
            let next = (at + 1) % stretches.len();
            let points = self.turning_points(face, [stretch, &stretches[next]], lift(at, next, true));
            stops.extend(points.into_iter().map(|uv| ((uv, Tip::at(carrier.surface.point(uv))), None)));
        }
        let side = |at: usize| {
            let ((from, rail), next) = (stops[at], (at + 1) % stops.len());
            let (to, before) = (
                (stops[next].0.0 + lift(at, next, true), stops[next].0.1),
                stops[(at + stops.len() - 1) % stops.len()],
            );
            let is_joint = before.1.is_some() && stops[next].1.is_some() && from.1.point == to.1.point;
            rail.cloned().or_else(|| (!is_joint && from.0 != to.0).then(|| Side::straight(Kind::Free, [from, to])))
        };
        ((0..stops.len()).filter_map(side).collect(), wrap)
    }

    /// The closed loops of a face's sheet, and how often it covers what they do not wind round.
    pub fn border(&self, face: usize) -> Result<(Vec<Vec<Side>>, i32)> {
        let (rings, surface) =
            (self.bench.protos[face].clone().rings(&self.bench.graph)?, &self.carriers[face].surface);
        let mut loops =
            Vec::from_iter(rings.iter().map(|ring| self.border_loop(face, ring)).filter(|each| !each.0.is_empty()));
        let is_alone = |collar: &&Collar| {
            collar.face == face && rings.iter().all(|ring| !ring.sides.contains(&RingSide::Pole(collar.vertex)))
        };
        loops.extend(
            self.collars
                .iter()
                .filter(is_alone)
                .map(|Collar { side, .. }| (vec![side.clone()], side.end(1).0 - side.end(0).0)),
        );
        let rect = Rect::around(loops.iter().flat_map(|each| &each.0).map(|side| side.pcurve.rect()));
        let net: Vec2 = loops.iter().map(|each| each.1).sum();
        for (sides, wrap) in loops.iter_mut().filter(|each| !each.1.is_zero()) {
            // Two bands that are closed to one line cancel beyond them. A lone one is closed beyond the pole on its left.
            let axis = usize::from(wrap.x.abs() > wrap.y.abs());
            let high = if axis == 1 { net.x > 0.0 } else { net.y < 0.0 };
            let (mut line, pad) = (rect.0[axis][usize::from(high)], 0.01 * (1.0 + rect.width(axis)) * sign(high));
            let window = if let Surface::Freeform(freeform) = surface {
                Some(freeform.window().0[axis][usize::from(high)])
            } else {
                None
            };
            let pole = || surface.poles().iter().find(|pole| pole.high == high).map(|pole| pole.value);
            if let Some(end) = window.or_else(pole).filter(|_| net.magnitude() > NEAR) {
                line = if high { line.max(end) } else { line.min(end) };
            }
            let [start, end] = [Vec2::zero(), *wrap].map(|lift| sides[0].end(0).0 + lift);
            let [mut out, mut back] = [end, start];
            (out[axis], back[axis]) = (line + pad, line + pad);
            sides.extend([[end, out], [out, back], [back, start]].map(|ends| Side::between(surface, Kind::Seam, ends)));
        }
        let unbounded = rings.iter().all(|ring| !ring.wraps() && ring.area <= 0.0);
        Ok((loops.into_iter().map(|each| each.0).collect(), i32::from(unbounded)))
    }
}
