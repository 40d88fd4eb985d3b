//! The curve that an edge becomes, as a function of the old edge's parameter.
//!
//! Between tangent faces it is the edge's image. At a corner it is the mitre: the point of both moved surfaces in the plane
//! that is square to the old edge. Either carries on past the edge's ends.

use super::carrier::Carrier;
use crate::geometry::fit::fit_section;
use crate::geometry::{Curve, Path, Pcurve, Probe, Surface};
use crate::intersect::{closed_forms, spanning};

use crate::numeric::tolerance::{FIT, FREEFORM_FIT, GRAZING, MOST_GROWTH, NEAR, ROUNDING, SMOOTH, fuzz, noise};
use crate::numeric::*;
use crate::ops::local::Guide;
use crate::topology::Bounded;

/// Holds a step towards a point of a surface back where that surface is about to fold.
const FOLD_DAMPING: f64 = 1e-10;
/// The number of points of a track that are looked at, if its edge has no more pieces.
const SAMPLES: usize = 6;
const MOST_STEPS: usize = 30;

/// Below this sine the gaps of two surfaces move their intersection more than their shapes do.
const FADING: f64 = 4.0 * SMOOTH;

/// A face beside an edge, and the edge's pcurve on it.
#[derive(Clone)]
pub struct Flank<'a> {
    pub carrier: &'a Carrier,
    pub pcurve: Pcurve,
}

#[derive(Clone)]
pub struct Track<'a> {
    pub guide: Guide,
    pub flanks: Vec<Flank<'a>>,
    /// Whether the images of the edge on its flanks are one curve.
    pub smooth: bool,
    pub tolerance: f64,
}

/// A point of a track, and its parameters on the moved surfaces.
#[derive(Clone, Copy)]
pub struct Station {
    pub t: f64,
    pub point: Vec3,
    pub uvs: [Vec2; 2],
    /// The sine of the angle between the surfaces.
    pub sine: f64,
}

/// The parameters near `uv` of a point that is on a surface. Unlike a search for the nearest point, it goes on through a
/// pole or a fold.
pub fn foot(surface: &Surface, mut uv: Vec2, point: Vec3) -> Vec2 {
    let mut at = surface.at(uv);
    for _ in 0..12 {
        let miss = point - at[0];
        let floor = FOLD_DAMPING * (at[1].magnitude2() + at[2].magnitude2());
        let ([uu, vv], mixed) = ([1, 2].map(|i| at[i].magnitude2() + floor), at[1].dot(at[2]));
        let [u, v] = [1, 2].map(|i| at[i].dot(miss));
        let step = Vec2::new(u * vv - v * mixed, v * uu - u * mixed) / (uu * vv - mixed * mixed);
        if miss.magnitude() <= FIT || (at[1] * step.x + at[2] * step.y).magnitude() <= FIT / 2.0 {
            break;
        }
        let trials = [1.0, 0.3].into_iter().map(|share| (uv + step * share, surface.at(uv + step * share)));
        let Some(nearer) = trials.into_iter().find(|trial| trial.1[0].distance(point) < miss.magnitude()) else {
            break;
        };
        (uv, at) = nearer;
    }
    uv
}

impl Flank<'_> {
    /// The parameter that is constant along the edge, if it runs into a pole of a spline. Nothing else tells its value there.
    fn held(&self) -> Option<usize> {
        let (surface, middle) = (self.carrier.face.surface(), self.pcurve.along(0.5));
        let axis = 1 - surface.poles().first().filter(|_| !surface.is_analytic())?.axis;
        let keeps =
            |share: f64| (self.pcurve.along(share) - middle)[axis].abs() <= NEAR * self.carrier.face.rect().width(axis);
        [0.1, 0.3, 0.7, 0.9].into_iter().all(keeps).then_some(axis)
    }
}

/// The value at `at` of the broken line through some points.
fn interpolated<T: Copy + std::ops::Add<Output = T> + std::ops::Mul<f64, Output = T>>(line: &[(f64, T)], at: f64) -> T {
    let after = line.partition_point(|node| node.0 < at).clamp(1, line.len() - 1);
    let share = (at - line[after - 1].0) / (line[after].0 - line[after - 1].0);
    line[after - 1].1 * (1.0 - share) + line[after].1 * share
}

/// A line or a conic that is followed the other way.
fn backwards(curve: &Curve) -> Curve {
    let over = |frame: &Frame| Frame { y: -frame.y, z: -frame.z, ..*frame };
    match curve {
        Curve::Line { origin, direction } => Curve::Line { origin: *origin, direction: -*direction },
        Curve::Circle { frame, radius } => Curve::Circle { frame: over(frame), radius: *radius },
        &Curve::Ellipse { ref frame, major, minor } => Curve::Ellipse { frame: over(frame), major, minor },
        &Curve::Hyperbola { ref frame, major, minor } => Curve::Hyperbola { frame: over(frame), major, minor },
        Curve::Parabola { frame, focal } => Curve::Parabola { frame: over(frame), focal: *focal },
        other => other.clone(),
    }
}

/// The part of a line or a conic that passes the stations in order, and its parameter at each.
fn through(curve: Curve, stations: &[Station], slack: [f64; 2]) -> Option<(Path, Vec<f64>)> {
    let region = Bounds::of(stations.iter().map(|station| station.point));
    let path = spanning(curve, &region.grown(slack[1] + 0.1 * region.diagonal()))?;
    let at = |(i, station): (usize, &Station)| {
        path.within(station.point, slack[usize::from(i == 0 || i + 1 == stations.len())])
    };
    let mut along = stations.iter().enumerate().map(at).collect::<Option<Vec<f64>>>()?;
    for i in (1..along.len()).filter(|_| path.curve().period().is_some()) {
        along[i] = nearest_turn(along[i], along[i - 1], TAU);
    }
    if along.windows(2).all(|pair| pair[0] > pair[1]) {
        return through(backwards(path.curve()), stations, slack).filter(|_| path.curve().is_analytic());
    }
    let turns = path.curve().period().map_or(0.0, |period| (along[0] / period + ROUNDING).floor() * period);
    along.iter_mut().for_each(|at| *at -= turns);
    along.windows(2).all(|pair| pair[0] < pair[1]).then(|| (path.part([along[0], along[along.len() - 1]]), along))
}

impl Track<'_> {
    fn clamped(&self, t: f64) -> f64 {
        t.max(self.guide.range()[0]).min(self.guide.range()[1])
    }

    /// A flank's pcurve, carried straight on past its ends.
    fn straight_on(&self, flank: &Flank, t: f64) -> Vec2 {
        let (uv, slope) = flank.pcurve.at(self.clamped(t));
        uv + slope * (t - self.clamped(t))
    }

    /// The old parameters of the edge on a flank. Past its ends it keeps to its own curve if that goes on, and else to a
    /// parameter line of a freeform flank, as a loft's edges and a blend's do.
    fn old_parameters(&self, flank: &Flank, t: f64) -> Vec2 {
        let (end, guess, curve) = (self.clamped(t), self.straight_on(flank, t), self.guide.curve());
        if end == t {
            return guess;
        }
        let goes_on = curve.period().is_some() || !curve.domain().contains(&end);
        let rank = |flank: &&Flank| (flank.carrier.base.is_analytic(), !flank.pcurve.curve().is_line());
        let lead = self.flanks.iter().min_by_key(rank).filter(|_| !goes_on);
        let old = |t: f64| lead.map_or(self.guide.at(t).0, |lead| lead.carrier.base.point(self.straight_on(lead, t)));
        let base = &flank.carrier.base;
        foot(base, guess, base.point(flank.pcurve.at(end).0) + old(t) - old(end))
    }

    /// The image on the flank whose normals are best known.
    fn image(&self, t: f64) -> Station {
        let mut uvs = [Vec2::zero(); 2];
        for (uv, flank) in uvs.iter_mut().zip(&self.flanks) {
            *uv = flank.carrier.image.at(self.old_parameters(flank, t));
        }
        let lead = usize::from(self.flanks[self.flanks.len() - 1].carrier.roughness < self.flanks[0].carrier.roughness);
        Station { t, point: self.flanks[lead].carrier.surface.point(uvs[lead]), uvs, sine: 0.0 }
    }

    /// The point half way between the images of the edge, in the plane that is square to it.
    fn between_images(&self, t: f64) -> Vec3 {
        let (end, (on, along)) = (self.clamped(t), self.guide.at(t));
        let middle = self.flanks.iter().map(|flank| flank.carrier.moved(flank.pcurve.at(end).0)).sum::<Vec3>() / 2.0;
        on + across(middle - self.guide.at(end).0, along)
    }

    fn probes(&self, t: f64) -> [Probe<'_>; 2] {
        [0, 1].map(|i| {
            let Flank { carrier, .. } = self.flanks[i];
            Probe::near(&carrier.surface, Some(carrier.image.at(self.straight_on(&self.flanks[i], t))))
        })
    }

    /// Newton's method on the sum and the difference of the heights, whose gradients are square to each other. The second
    /// is damped, so that the point stays at the images where the edge fades into a tangency.
    fn mitre(&self, t: f64) -> Option<Station> {
        let (end, (on, along), start) = (self.clamped(t), self.guide.at(t), self.between_images(t));
        let (mut point, mut probes) = (start, self.probes(t));
        let senses = [0, 1].map(|i| sign(!self.flanks[i].carrier.face.is_reversed()));
        let size = self.flanks.iter().map(|flank| flank.carrier.face.bounding_box().diagonal()).sum::<f64>();
        let mut last = (point, f64::INFINITY);
        for round in 0..24 {
            let [a, b] = [0, 1].map(|i| probes[i].signed_distance(point));
            let (heights, normals) =
                ([a.height * senses[0], b.height * senses[1]], [a.normal * senses[0], b.normal * senses[1]]);
            let turn = normals[0].cross(normals[1]).dot(along);
            let miss = a.height.abs().max(b.height.abs());
            if miss <= 16.0 * noise(point) || round == 23 || (round > 3 && miss < FIT / 10.0) {
                let was = [0, 1].map(|i| self.flanks[i].carrier.face.outward(self.flanks[i].pcurve.at(end).0));
                let same_branch = turn * was[0].cross(was[1]).dot(self.guide.at(end).1) > -GRAZING * GRAZING;
                let on_both = a.distance.max(b.distance)
                    <= self.tolerance
                        + fuzz(point)
                        + self.flanks.iter().map(|flank| flank.carrier.roughness).sum::<f64>();
                let uvs = probes.map(|probe| probe.parameters(point));
                return (on_both && same_branch).then_some(Station { t, point, uvs, sine: turn.abs() });
            }
            let [sum, difference] = [1.0, -1.0].map(|way| normals[0] + normals[1] * way);
            let [x, y] = [sum, difference].map(|gradient| across(gradient, along));
            let [xx, yy] = [x, y].map(|gradient| gradient.magnitude2() + GRAZING * GRAZING);
            let (xy, wanted) = (x.dot(y), [heights[0] + heights[1], heights[0] - heights[1]]);
            let step =
                (x * (wanted[0] * yy - wanted[1] * xy) + y * (wanted[1] * xx - wanted[0] * xy)) / (xx * yy - xy * xy);
            // A step that has made things worse is taken half way back.
            if miss > last.1 {
                point = (point + last.0) / 2.0;
            } else {
                (last, point) = ((point, miss), point - step);
            }
            if point.magnitude2().is_nan() || point.distance(on) > MOST_GROWTH * (size + start.distance(on)) {
                break;
            }
        }
        None
    }

    pub fn at(&self, t: f64) -> Option<Station> {
        if self.smooth { Some(self.image(t)) } else { self.mitre(t) }
    }

    /// How far a station is from the farthest of its surfaces.
    pub fn gap(&self, station: &Station) -> f64 {
        let gap = |(flank, uv): (&Flank, Vec2)| {
            let surface = &flank.carrier.surface;
            surface.point(foot(surface, uv, station.point)).distance(station.point)
        };
        self.flanks.iter().zip(station.uvs).map(gap).fold(0.0, f64::max)
    }

    /// Cuts `range` into pieces on each of which the track is smooth.
    pub fn breaks(&self, range: Range) -> Vec<f64> {
        let (mut breaks, least) = (self.guide.breaks(range), GRAZING * (range[1] - range[0]));
        for flank in self.flanks.iter().filter(|flank| !flank.carrier.base.is_analytic()) {
            if flank.pcurve.curve().is_line() {
                breaks.extend(flank.pcurve.breaks_on(&flank.carrier.base));
            }
        }
        breaks.extend(self.guide.range().into_iter().filter(|_| !self.guide.curve().is_analytic()));
        breaks.retain(|&t| range[0] + least < t && t < range[1] - least);
        breaks.sort_by(f64::total_cmp);
        breaks.dedup_by(|a, b| *a - *b < least);
        [&range[..1], &breaks, &range[1..]].concat()
    }

    fn is_between_planes(&self) -> bool {
        self.flanks.iter().all(|flank| flank.carrier.surface.is_plane()) && self.guide.curve().is_line()
    }

    /// Stations all along `range`, each of which may be missing.
    pub fn stations(&self, range: Range) -> Vec<Option<Station>> {
        let breaks = self.breaks(range);
        let count = if self.is_between_planes() { 1 } else { SAMPLES.div_ceil(breaks.len() - 1) };
        let inner = breaks.windows(2).flat_map(|pair| steps([pair[0], pair[1]], count).skip(1));
        map_all(&Vec::from_iter([range[0]].into_iter().chain(inner)), |&t| self.at(t))
    }

    /// The lines and conics that it may be, the likeliest first.
    fn candidates(&self, stations: &[Station]) -> impl Iterator<Item = Curve> {
        let [first, last] = [stations[0].point, stations[stations.len() - 1].point];
        let stays = self.flanks.iter().all(|flank| !flank.carrier.moves()) && self.guide.curve().is_analytic();
        let like_before = match *self.guide.curve() {
            ref curve if stays => Some(curve.clone()),
            Curve::Circle { frame, .. } => {
                let middle = stations[stations.len() / 2].point;
                let out = across(middle - frame.origin, frame.z);
                Some(Curve::Circle { frame: frame.at(middle - out), radius: out.magnitude() })
            }
            _ => (first != last).then(|| Curve::Line { origin: first, direction: unit(last - first) }),
        };
        let region = Bounds::of(stations.iter().map(|station| station.point));
        let known = move |_| match &self.flanks[..] {
            [a, b] if !self.smooth => {
                closed_forms([&a.carrier.surface, &b.carrier.surface], &region.grown(region.diagonal()))
            }
            _ => Vec::new(),
        };
        like_before.into_iter().chain(std::iter::once(()).flat_map(known))
    }

    fn fit_tolerance(&self) -> f64 {
        let analytic = self.flanks.iter().all(|flank| flank.carrier.surface.is_analytic());
        if analytic && self.guide.curve().is_analytic() { FIT } else { FREEFORM_FIT.max(self.tolerance / 20.0) }
    }

    /// The stretch from the first of some stations over which a sharp edge rises out of a tangency, if it does.
    fn fade<'s>(&self, mut stations: impl Iterator<Item = &'s Station>) -> Option<[Station; 2]> {
        let first = *stations.next().filter(|first| !self.smooth && first.sine < SMOOTH)?;
        let nearer = |from: &Station| self.at(lerp([first.t, from.t], 0.6)).filter(|next| next.sine > FADING);
        let clear = stations.find(|station| station.sine > FADING).copied();
        Some([first, std::iter::successors(clear, nearer).take(MOST_STEPS).last()?])
    }

    /// The point at `t`, if that is in a fade. There the track keeps its course beside the images of its edge, and is not
    /// led astray by where the surfaces happen to cross.
    fn in_fade(&self, fade: &[Station; 2], t: f64) -> Option<Station> {
        let share = Some((t - fade[0].t) / (fade[1].t - fade[0].t)).filter(|share| (0.0..1.0).contains(share))?;
        let [from, to] = fade.map(|station| station.point - self.between_images(station.t));
        let point = self.between_images(t) + from + (to - from) * share;
        let mut probes = self.probes(t);
        let [a, b] = probes.each_mut().map(|probe| probe.signed_distance(point));
        let point = point - (a.normal * a.height + b.normal * b.height) / 2.0;
        Some(Station { t, point, uvs: probes.map(|probe| probe.parameters(point)), sine: share * fade[1].sine })
    }

    /// The track over `range` as a path, with its pcurve on each flank, unless it breaks off or turns back. Faces are seldom
    /// exactly tangent, so a smooth track is bent a little to reach its `ends`.
    pub fn laid(&self, range: Range, ends: [Vec3; 2]) -> Option<(Path, Vec<Pcurve>)> {
        let mut stations = self.stations(range).into_iter().collect::<Option<Vec<_>>>()?;
        let reach = 2.0 * self.tolerance;
        let misses = [ends[0] - stations[0].point, ends[1] - stations[stations.len() - 1].point];
        let bends = [0, 1].map(|end| {
            (range[end], if self.smooth && misses[end].magnitude() > reach { misses[end] } else { Vec3::zero() })
        });
        stations.iter_mut().for_each(|station| station.point += interpolated(&bends, station.t));
        let is_onward = |line: &[(f64, Vec3)]| {
            self.smooth
                || line
                    .windows(2)
                    .all(|pair| (pair[1].1 - pair[0].1).dot(self.guide.at(lerp([pair[0].0, pair[1].0], 0.5)).1) > 0.0)
        };
        if !is_onward(&Vec::from_iter(stations.iter().map(|station| (station.t, station.point)))) {
            return None;
        }
        let roughness = self.flanks.iter().map(|flank| flank.carrier.roughness);
        let tolerance =
            self.fit_tolerance().max(if self.smooth { roughness.fold(f64::MAX, f64::min) } else { roughness.sum() });
        let slack = [2.0 * tolerance + 50.0 * noise(stations[0].point), reach];
        let exact = self.candidates(&stations).find_map(|curve| through(curve, &stations, slack));
        let (path, along) = exact.or_else(|| {
            let fades =
                Vec::from_iter([self.fade(stations.iter()), self.fade(stations.iter().rev())].into_iter().flatten());
            let mut breaks = self.breaks(range);
            breaks.retain(|&t| fades.iter().all(|[from, to]| (t - from.t) * (t - to.t) >= 0.0));
            breaks.extend(fades.iter().map(|fade| fade[1].t));
            breaks.sort_by(f64::total_cmp);
            breaks.dedup();
            let point = |t: f64| {
                let station = fades.iter().find_map(|fade| self.in_fade(fade, t)).or_else(|| self.at(t))?;
                Some((station.point + interpolated(&bends, t), if self.smooth { 1.0 } else { station.sine }))
            };
            let curve = fit_section(&breaks, point, |point| tolerance + 50.0 * noise(point))?;
            let marks = Vec::from_iter(
                curve
                    .breaks(range)
                    .windows(2)
                    .flat_map(|pair| steps([pair[0], pair[1]], 4).skip(1))
                    .map(|t| (t, curve.point(t))),
            );
            let path = is_onward(&[&[(range[0], curve.point(range[0]))], &marks[..]].concat())
                .then(|| Path::new(curve, range))?;
            let simple = path
                .recognize(4.0 * tolerance)
                .and_then(|simple| through(simple.curve().clone(), &stations, [8.0 * tolerance, reach]));
            simple.or_else(|| Some((path, stations.iter().map(|station| station.t).collect())))
        })?;
        let old = Vec::from_iter(along.iter().zip(&stations).map(|(&at, station)| (at, station.t)));
        let pcurve = |(i, flank): (usize, &Flank)| {
            let surface = &flank.carrier.surface;
            if surface.is_plane() {
                return Pcurve::project(surface, &path, self.tolerance, self.tolerance);
            }
            let plain = |t: f64| flank.carrier.image.at(self.straight_on(flank, t));
            let aside = Vec::from_iter(stations.iter().map(|station| (station.t, station.uvs[i] - plain(station.t))));
            let guess = |t: f64| plain(t) + interpolated(&aside, t);
            let held =
                flank.held().filter(|_| self.smooth).map(|axis| (axis, plain(lerp(self.guide.range(), 0.5))[axis]));
            let function = |at: f64| {
                let mut uv = foot(surface, guess(interpolated(&old, at)), path.curve().point(at));
                held.into_iter().for_each(|(axis, value)| uv[axis] = value);
                uv
            };
            let breaks = if path.curve().is_analytic() && surface.is_analytic() {
                path.range().to_vec()
            } else {
                path.curve().breaks(path.range())
            };
            let pcurve =
                Pcurve::follow(surface, &breaks, tolerance.max(4.0 * FIT).max(flank.carrier.roughness), function)?;
            (pcurve.gap(surface, &path).0
                <= MOST_GROWTH * self.tolerance.max(tolerance).max(flank.carrier.roughness)
                    + SMOOTH * (bends[0].1.magnitude() + bends[1].1.magnitude()))
            .then_some(pcurve)
        };
        let pcurves = map_all(&Vec::from_iter(self.flanks.iter().enumerate()), |&flank| pcurve(flank))
            .into_iter()
            .collect::<Option<_>>()?;
        Some((path, pcurves))
    }
}

impl Track<'_> {
    /// Whether a station is where its surfaces are defined.
    pub fn is_inside(&self, station: &Station) -> bool {
        self.flanks.iter().zip(station.uvs).all(|(flank, uv)| match &flank.carrier.surface {
            surface @ Surface::Freeform(freeform) => (0..2).all(|axis| {
                let [from, to] = freeform.window().0[axis];
                surface.period(axis).is_some() || (from < uv[axis] && uv[axis] < to)
            }),
            _ => true,
        })
    }
}
