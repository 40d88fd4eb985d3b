//! Where a path meets a surface or another path.
//!
//! The path's height above the other is split at its extremes into monotone pieces. An extreme within tolerance of
//! zero is a tangency, located by the slope's zero, which rounding disturbs far less than it does a double root.

use crate::geometry::{Curve, Path, Probe, SignedDistance, Surface};
use crate::numeric::roots::root;
use crate::numeric::tolerance::{NOT_ZERO, SLACK};
use crate::numeric::*;

/// A point at which a path crosses or touches something.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub t: f64,
    pub point: Vec3,
    /// The sine of the angle at which it leaves: positive along the normal.
    pub slope: f64,
}

#[derive(Clone, Copy)]
struct Sample {
    t: f64,
    point: Vec3,
    signed: SignedDistance,
    rate: f64,
    speed: f64,
    extreme: bool,
}

struct Search<'a> {
    path: &'a Path,
    region: Bounds,
    tolerance: f64,
    signed: &'a dyn Fn(Vec3) -> SignedDistance,
    feature_size: &'a dyn Fn(Vec3) -> f64,
    /// Samples, in order, between which the height is monotone.
    run: Vec<Sample>,
    found: Vec<Contact>,
    budget: usize,
}

impl Search<'_> {
    fn sample(&self, t: f64) -> Sample {
        let (point, slope) = self.path.curve().at(t);
        let signed = (self.signed)(point);
        Sample { t, point, signed, rate: slope.dot(signed.normal), speed: slope.magnitude(), extreme: false }
    }

    fn misses_region(&self, a: Vec3, b: Vec3) -> bool {
        let bulge = if self.path.curve().is_line() { 0.0 } else { Path::BULGE * a.distance(b) };
        !Bounds::of([a, b]).grown(bulge).overlaps(&self.region)
    }

    fn search(mut self) -> Vec<Contact> {
        let clipped;
        let nodes = if let Curve::Line { origin, direction } = self.path.curve() {
            let Some(range) = self.region.clip(*origin, *direction, self.path.range()) else { return Vec::new() };
            // With room to spare, so that a tangency at the region's side is seen as an extreme.
            let ([from, to], room) = (self.path.range(), 0.01 * self.region.diagonal());
            clipped = [from.max(range[0] - room), to.min(range[1] + room)].map(|t| (t, origin + direction * t));
            &clipped[..]
        } else {
            self.path.nodes()
        };
        let mut last: Option<Sample> = None;
        for pair in nodes.windows(2) {
            if self.misses_region(pair[0].1, pair[1].1) {
                self.flush();
                last = None;
            } else {
                let (a, b) = (last.unwrap_or_else(|| self.sample(pair[0].0)), self.sample(pair[1].0));
                self.cover(a, b, 26);
                last = Some(b);
            }
        }
        self.flush();
        self.found
    }

    /// Whether the height may turn twice between two samples whose slopes agree.
    fn may_wiggle(&self, a: &Sample, b: &Sample) -> bool {
        let mean = (b.signed.height - a.signed.height) / (b.t - a.t);
        // The slope of the cubic through both samples is a parabola with these Bézier ordinates.
        let middle = 3.0 * mean - a.rate - b.rate;
        let clear = a.signed.distance.max(b.signed.distance) > self.tolerance;
        clear && a.rate * b.rate > 0.0 && middle * a.rate < 0.0 && middle * middle > 0.5 * a.rate * b.rate
    }

    fn cover(&mut self, a: Sample, b: Sample, depth: u8) {
        let length = 1.03 * a.point.distance(b.point);
        if a.signed.distance + b.signed.distance > length + 2.0 * self.tolerance {
            return self.flush();
        }
        let flat = a.signed.normal.dot(b.signed.normal) > 0.9 && length <= 0.6 * (self.feature_size)(a.point);
        if (!flat || self.may_wiggle(&a, &b)) && depth > 0 && length > self.tolerance && self.budget > 0 {
            self.budget -= 1;
            let middle = self.sample((a.t + b.t) / 2.0);
            self.cover(a, middle, depth - 1);
            return self.cover(middle, b, depth - 1);
        }
        if self.run.is_empty() {
            self.run.push(a);
        }
        // A turn matters only if the path may come to the surface there.
        let (heights, fall) = ([a.signed.height, b.signed.height], a.rate.abs().max(b.rate.abs()) * (b.t - a.t));
        let is_clear = flat
            && heights[0] * heights[1] > 0.0
            && heights[0].abs().min(heights[1].abs()) > 2.0 * (fall + self.tolerance);
        if (a.rate < 0.0) != (b.rate < 0.0) && !is_clear {
            let t = root(|t| self.sample(t).rate, (a.t, a.rate), (b.t, b.rate));
            self.run.push(Sample { extreme: true, ..self.sample(t) });
        }
        self.run.push(b);
    }

    fn crossing(&self, a: &Sample, b: &Sample) -> Option<Sample> {
        let crosses = (a.signed.height < 0.0) != (b.signed.height < 0.0);
        let t =
            crosses.then(|| root(|t| self.sample(t).signed.height, (a.t, a.signed.height), (b.t, b.signed.height)))?;
        Some(self.sample(t)).filter(|sample| sample.signed.distance <= self.tolerance)
    }

    /// Turns the run into contacts: one for each stretch within tolerance, and one for each crossing between samples.
    fn flush(&mut self) {
        let run = std::mem::take(&mut self.run);
        let near = |sample: &Sample| sample.signed.distance <= self.tolerance;
        let (mut found, mut start) = (Vec::new(), 0);
        for group in run.chunk_by(|a, b| near(a) == near(b)) {
            if near(&group[0]) {
                let end = group.iter().find(|sample| self.path.range().contains(&sample.t));
                let extremes: Vec<&Sample> = group.iter().filter(|sample| sample.extreme).collect();
                let (before, after) = (&run[start.max(1) - 1], &run[(start + group.len()).min(run.len() - 1)]);
                let chosen = end.or(extremes.get(extremes.len() / 2).copied()).copied();
                found.push(chosen.or_else(|| self.crossing(before, after)).unwrap_or(group[group.len() / 2]));
            } else {
                found.extend(group.windows(2).filter_map(|pair| self.crossing(&pair[0], &pair[1])));
            }
            start += group.len();
        }
        let slope = |sample: &Sample| if sample.extreme { 0.0 } else { sample.rate / sample.speed.max(NOT_ZERO) };
        self.found.extend(found.iter().map(|sample| Contact {
            t: sample.t,
            point: sample.point,
            slope: slope(sample),
        }));
    }
}

fn contacts(
    path: &Path,
    region: Bounds,
    tolerance: f64,
    signed: &dyn Fn(Vec3) -> SignedDistance,
    feature_size: &dyn Fn(Vec3) -> f64,
) -> Vec<Contact> {
    let region = region.grown(tolerance);
    let search =
        Search { path, region, tolerance, signed, feature_size, run: Vec::new(), found: Vec::new(), budget: 20_000 };
    let mut found = search.search();
    found.retain(|contact| region.contains(contact.point));
    found
}

/// Where `path` comes within `tolerance` of `surface`, inside `region`.
pub fn surface_contacts(path: &Path, surface: &Surface, region: Bounds, tolerance: f64) -> Vec<Contact> {
    if let (Curve::Line { direction, .. }, Surface::Plane(_)) = (path.curve(), surface) {
        let ([from, to], [a, b]) = (path.range(), path.ends().map(|end| surface.signed_distance(end)));
        let t = match (a.distance <= tolerance, b.distance <= tolerance) {
            (true, _) => from,
            (_, true) => to,
            _ if a.height * b.height < 0.0 => lerp([from, to], a.height / (a.height - b.height)),
            _ => return Vec::new(),
        };
        return vec![Contact { t, point: path.curve().point(t), slope: direction.dot(a.normal) }];
    }
    contacts(path, region, tolerance, &|point| surface.signed_distance(point), &|point| surface.feature_size(point))
}

/// The same for a short path, and only that sheet of a freeform surface which is about the parameters `near`.
pub fn sheet_contacts(path: &Path, surface: &Surface, near: Vec2, region: Bounds, tolerance: f64) -> Vec<Contact> {
    let probe = std::cell::RefCell::new(Probe::near(surface, Some(near)));
    contacts(path, region, tolerance, &|point| probe.borrow_mut().signed_distance(point), &|point| {
        surface.feature_size(point)
    })
}

/// Where `path` comes within `tolerance` of `other`. Both lie on `surface`.
pub fn curve_contacts(path: &Path, other: &Path, surface: &Surface, tolerance: f64) -> Vec<Contact> {
    match (path.curve(), other.curve()) {
        (Curve::Line { origin, direction }, Curve::Line { origin: through, direction: along }) => {
            let normal = direction.cross(*along);
            let t = (through - origin).cross(*along).dot(normal) / normal.magnitude2();
            let ([from, to], slope) = (path.range(), normal.magnitude());
            let point = path.curve().point(t);
            let meets = slope > SLACK && (from..=to).contains(&t) && other.within(point, tolerance).is_some();
            return meets.then_some(Contact { t, point, slope }).into_iter().collect();
        }
        // Concentric circles overlap or miss; either way they gain no vertex.
        (Curve::Circle { frame: a, .. }, Curve::Circle { frame: b, radius })
            if a.origin.distance(b.origin) + a.z.cross(b.z).magnitude() * radius < tolerance =>
        {
            return Vec::new();
        }
        _ => {}
    }
    let signed = |point: Vec3| {
        let (t, distance) = other.nearest(point);
        let (foot, tangent) = other.curve().at(t);
        let normal = unit(surface.signed_distance(foot).normal.cross(tangent));
        SignedDistance { height: (point - foot).dot(normal), distance, normal }
    };
    let chords = other.nodes().windows(2).map(|pair| pair[0].1.distance(pair[1].1));
    let reach = 2.0 * chords.sum::<f64>() / (other.nodes().len() - 1) as f64;
    contacts(path, other.bounds().grown(tolerance), tolerance, &signed, &|_| reach)
}

/// How much of a path lies on a surface.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coincidence {
    Not,
    /// Only a bounded surface can end under a path that lies on it.
    Partly,
    Wholly,
}

/// Whether `path` lies on `surface`. Only its part in `region` is looked at closely.
pub fn coincidence(path: &Path, surface: &Surface, region: Bounds, tolerance: f64) -> Coincidence {
    let on = |point: Vec3| surface.signed_distance(point).distance <= tolerance;
    let shares = [0.43, 0.0, 1.0, 0.17, 0.71, 0.29, 0.88];
    let count = if path.curve().is_line() && surface.is_plane() { 3 } else { shares.len() };
    if surface.is_analytic() && path.curve().is_analytic() {
        return if shares[..count].iter().all(|&share| on(path.along(share).0)) {
            Coincidence::Wholly
        } else {
            Coincidence::Not
        };
    }
    let region = region.grown(tolerance);
    let range = match path.curve() {
        Curve::Line { origin, direction } => region.clip(*origin, *direction, path.range()).unwrap_or(path.range()),
        _ => path.range(),
    };
    let is_on = |t: f64| Some(path.curve().point(t)).is_some_and(|point| region.contains(point) && on(point));
    // Of any two neighbours one is odd, so the even ones are seldom needed.
    let state = |i: usize| is_on(lerp(range, i as f64 / 12.0));
    let mut states: [bool; 13] = std::array::from_fn(|i| i % 2 == 1 && state(i));
    if !states.contains(&true) {
        return Coincidence::Not;
    }
    (0..states.len()).step_by(2).for_each(|i| states[i] = state(i));
    if states.iter().all(|&on| on) {
        Coincidence::Wholly
    } else if states.windows(2).any(|pair| pair[0] && pair[1]) {
        Coincidence::Partly
    } else {
        Coincidence::Not
    }
}
