//! Chains of curves: the profiles and paths that solids are swept from.

use super::interpolate::through;
use crate::geometry::fit::fit_within;
use crate::geometry::{Curve, Knots, Path, Spline};
use crate::numeric::arguments::{direction, position, size};
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::tolerance::{FIT, LINEAR, SMALLEST};
use crate::numeric::*;
use crate::topology::{Edge, Part, Shape, Vertex};
use std::collections::VecDeque;
use std::sync::Arc;

/// Ends this close are taken to meet.
pub(crate) const JOINT: f64 = 10.0 * LINEAR;

/// A path of a wire, and whether the wire follows it forwards.
#[derive(Clone, Debug)]
pub(crate) struct Leg {
    pub path: Path,
    pub forward: bool,
}

impl Leg {
    /// The path's parameter a share of the way along the leg.
    pub fn parameter(&self, share: f64) -> f64 {
        lerp(self.path.range(), if self.forward { share } else { 1.0 - share })
    }

    pub fn point(&self, share: f64) -> Vec3 {
        self.path.curve().point(self.parameter(share))
    }

    pub fn reversed(&self) -> Self {
        Self { path: self.path.clone(), forward: !self.forward }
    }

    /// The share of the way along it at which its path has a parameter.
    pub fn share(&self, t: f64) -> f64 {
        (t - self.parameter(0.0)) / (self.parameter(1.0) - self.parameter(0.0))
    }

    /// The leg between two shares of the way along it.
    pub fn part(&self, shares: Range) -> Self {
        let [from, to] = shares.map(|share| self.parameter(share));
        Self { path: self.path.part([from.min(to), from.max(to)]), forward: self.forward }
    }

    /// The point and the unit tangent at the start (0) or the end (1).
    pub fn end(&self, end: usize) -> (Vec3, Vec3) {
        let (point, slope) = self.path.curve().at(self.path.range()[if self.forward { end } else { 1 - end }]);
        (point, unit(slope) * sign(self.forward))
    }
}

/// Curves joined end to end. Like a shape, a wire is a value.
#[derive(Clone, Debug)]
pub struct Wire {
    pub(crate) legs: Vec<Leg>,
    pub(crate) drawing: Drawing,
}

/// What a wire keeps of how it was drawn.
#[derive(Clone, Debug)]
pub(crate) struct Drawing {
    /// Where the Z axis that it was drawn about has gone.
    pub up: Vec3,
    /// For each segment that has a name, that and its middle.
    pub names: Vec<(Arc<str>, Vec3)>,
}

/// The points, without a closing repeat of the first, if there are enough and no two in a row are the same.
fn distinct(points: &[Vec3], closed: bool) -> Result<&[Vec3]> {
    points.iter().try_for_each(|&point| position("a point", point).map(drop))?;
    let points = match points {
        [first, .., last] if closed && first.distance(*last) <= JOINT => &points[..points.len() - 1],
        _ => points,
    };
    let least = if closed { 3 } else { 2 };
    if points.len() < least {
        return Err(Error::argument(format!("at least {least} different points are needed, not {}", points.len())));
    }
    match (1..points.len()).find(|&i| points[i].distance(points[i - 1]) < SMALLEST) {
        Some(i) => Err(Error::argument(format!("points {} and {i} are in the same place", i - 1)).at(points[i])),
        None => Ok(points),
    }
}

impl Wire {
    pub(crate) fn new(legs: Vec<Leg>) -> Self {
        Self { legs, drawing: Drawing { up: Vec3::unit_z(), names: Vec::new() } }
    }

    /// Of paths, each of which starts where the last ends.
    #[doc(hidden)]
    pub fn of(paths: impl IntoIterator<Item = Path>) -> Self {
        Self::new(paths.into_iter().map(|path| Leg { path, forward: true }).collect())
    }

    /// Other legs, which were drawn as it was.
    /// Its curves in order, each with whether it is followed forwards.
    #[doc(hidden)]
    pub fn paths(&self) -> impl Iterator<Item = (&Path, bool)> {
        self.legs.iter().map(|leg| (&leg.path, leg.forward))
    }

    pub(crate) fn with_legs(&self, legs: Vec<Leg>) -> Self {
        Self { legs, drawing: self.drawing.clone() }
    }

    pub(crate) fn facing(mut self, up: Vec3) -> Self {
        self.drawing.up = up;
        self
    }

    /// The Bézier curve with these control points. It is a line if they are in one.
    pub fn bezier(points: &[Vec3]) -> Result<Self> {
        points.iter().try_for_each(|&point| position("a point", point).map(drop))?;
        let knots = Knots::bezier(points.len().saturating_sub(1)).filter(|_| points.len() > 1);
        let Some(knots) = knots else { return Err(Error::argument("a Bézier curve needs from 2 to 26 points")) };
        let (start, end) = (points[0], points[points.len() - 1]);
        if points.iter().all(|&point| distance_to_chord(point, start, end) <= JOINT) {
            return size("the length", start.distance(end)).map(|_| Self::of([Path::between(start, end)]));
        }
        let spline = Spline::new(knots, &Vec::from_iter(points.iter().map(|point| point.extend(1.0))));
        Ok(Self::of([Path::new(spline.into(), [0.0, 1.0])]))
    }

    /// Straight lines through the points, and back to the first if `closed`. A point that repeats the last is skipped.
    pub fn polygon(points: &[Vec3], closed: bool) -> Result<Self> {
        let mut points = points.to_vec();
        points.dedup_by(|a, b| a.distance(*b) <= JOINT);
        let points = distinct(&points, closed)?;
        let count = points.len() - usize::from(!closed);
        Ok(Self::of((0..count).map(|i| Path::between(points[i], points[(i + 1) % points.len()]))))
    }

    /// A rectangle in the XY plane, centred on the origin.
    pub fn rectangle(width: f64, height: f64) -> Result<Self> {
        let (x, y) = (size("the width", width)? / 2.0, size("the height", height)? / 2.0);
        Self::polygon(&[(-x, -y), (x, -y), (x, y), (-x, y)].map(|(x, y)| Vec3::new(x, y, 0.0)), true)
    }

    /// A circle.
    pub fn circle(center: Vec3, normal: Vec3, radius: f64) -> Result<Self> {
        let frame = Frame::new(position("the origin", center)?, direction("the normal", normal)?);
        Ok(Self::of([Path::new(Curve::Circle { frame, radius: size("the radius", radius)? }, [0.0, TAU])])
            .facing(frame.z))
    }

    /// An ellipse in the XY plane, centred on the origin, with the first radius along X.
    pub fn ellipse(along_x: f64, along_y: f64) -> Result<Self> {
        let (a, b) = (size("the major radius", along_x)?, size("the minor radius", along_y)?);
        let frame = Frame::with_x(Vec3::zero(), Vec3::unit_z(), if a >= b { Vec3::unit_x() } else { Vec3::unit_y() });
        let curve = if a == b {
            Curve::Circle { frame, radius: a }
        } else {
            Curve::Ellipse { frame, major: a.max(b), minor: a.min(b) }
        };
        Ok(Self::of([Path::new(curve, [0.0, TAU])]))
    }

    /// The arc of a circle from `start` through `midpoint` to `end`.
    pub fn arc(start: Vec3, midpoint: Vec3, end: Vec3) -> Result<Self> {
        distinct(&[start, midpoint, end], true)?;
        match Curve::circle_through(start, midpoint, end) {
            Some(circle @ Curve::Circle { frame, .. }) => Ok(Self::of([Path::new(circle, [0.0, frame.angle_of(end)])])),
            _ => Err(Error::argument("the three points of an arc must not be in a line").at(midpoint)),
        }
    }

    /// A smooth curve through the points: a cubic spline with continuous curvature.
    pub fn interpolate(points: &[Vec3], closed: bool) -> Result<Self> {
        Self::interpolate_along(points, &[], closed)
    }

    /// The same, with the directions that it has at its first points, as far as those are given. Its curvature may jump there.
    pub fn interpolate_along(points: &[Vec3], tangents: &[Option<Vec3>], closed: bool) -> Result<Self> {
        let tangents = tangents.iter().map(|way| way.map(|way| direction("a tangent", way)).transpose());
        match (distinct(points, closed)?, tangents.collect::<Result<Vec<_>>>()?) {
            (points @ [_, _], tangents) if tangents.iter().all(Option::is_none) => Self::polygon(points, false),
            (points, tangents) => {
                let path =
                    through(points, &tangents, closed).ok_or_else(|| Error::argument("no curve fits the points"))?;
                Ok(Self::of([path]))
            }
        }
    }

    /// A slot along X with round ends, centred on the origin. The length is overall.
    pub fn slot(length: f64, width: f64) -> Result<Self> {
        let (radius, reach) = (size("the width", width)? / 2.0, (size("the length", length)? - width) / 2.0);
        if reach < -JOINT {
            return Err(Error::argument(format!(
                "a slot's length is overall, so it must be at least its width of {width}"
            )));
        }
        let end = |x: f64| Self::circle(Vec3::new(x, 0.0, 0.0), Vec3::unit_z(), radius)?.figure();
        Self::hull(&[end(-reach)?, end(reach)?])
    }

    /// A regular polygon round the origin of the XY plane, with a corner `radius` along +X.
    pub fn regular_polygon(sides: usize, radius: f64) -> Result<Self> {
        let corners = Plane::polar(size("the radius", radius)?, sides, 0.0, TAU)?;
        Self::polygon(&Vec::from_iter(corners.iter().map(Plane::origin)), true)
    }

    /// A right-handed helix about +Z that starts on +X.
    pub fn helix(radius: f64, pitch: f64, turns: f64) -> Result<Self> {
        const MOST_TURNS: f64 = 10_000.0;
        let (radius, pitch, turns) =
            (size("the radius", radius)?, size("the pitch", pitch)?, size("the number of turns", turns)?);
        if turns > MOST_TURNS {
            return Err(Error::new(ErrorKind::Limit, format!("a helix has at most {MOST_TURNS} turns, not {turns}")));
        }
        size("the height", pitch * turns)?;
        let breaks: Vec<f64> = steps([0.0, TAU * turns], (12.0 * turns).ceil() as usize).collect();
        let curve = fit_within(&breaks, FIT, |t| Vec3::new(radius * t.cos(), radius * t.sin(), pitch * t / TAU));
        Ok(Self::of([Path::new(curve.ok_or_else(|| Error::argument("no curve fits the helix"))?, [0.0, TAU * turns])]))
    }

    /// One wire of several whose ends meet, in any order and either way round.
    pub fn join(wires: &[Self]) -> Result<Self> {
        let (first, rest) = wires.split_first().ok_or_else(|| Error::argument("there are no wires to join"))?;
        let (mut legs, mut rest) = (VecDeque::from(first.legs.clone()), VecDeque::from_iter(rest.iter().enumerate()));
        while let Some(&(number, next)) = rest.front() {
            let ours = [legs[0].end(0).0, legs[legs.len() - 1].end(1).0];
            let gaps = |wire: &Self| {
                [(1, 0), (1, 1), (0, 1), (0, 0)].map(|(at, end)| (at, end, ours[at].distance(wire.ends()[end])))
            };
            let meets = |(place, &(_, wire)): (usize, &(usize, &Self))| {
                gaps(wire)
                    .into_iter()
                    .find(|way| way.2 <= JOINT)
                    .map(|(at, end, _)| (place, at, wire.followed(end == 0)))
            };
            let Some((place, at, more)) = rest.iter().enumerate().find_map(meets) else {
                let least = gaps(next).into_iter().map(|way| way.2).fold(f64::INFINITY, f64::min);
                let message = format!("wire {} misses the ends of the others by {least:.6}", number + 1);
                return Err(Error::argument(message).at(next.ends()[0]));
            };
            rest.remove(place);
            more.into_iter()
                .for_each(|leg| if at == 1 { legs.push_back(leg) } else { legs.push_front(leg.reversed()) });
        }
        let names = wires.iter().flat_map(|wire| wire.drawing.names.clone()).collect();
        Ok(Self { legs: legs.into(), drawing: Drawing { names, ..first.drawing } })
    }

    /// Its legs from its start, or from its end.
    fn followed(&self, forward: bool) -> Vec<Leg> {
        if forward { self.legs.clone() } else { self.legs.iter().rev().map(Leg::reversed).collect() }
    }

    /// The same wire from its other end.
    pub fn reversed(&self) -> Self {
        self.with_legs(self.followed(false))
    }

    /// The least box that holds it.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.legs.iter().map(|leg| leg.path.bounds()))
    }

    /// Where it starts and ends.
    pub fn ends(&self) -> [Vec3; 2] {
        [self.legs[0].end(0).0, self.legs[self.legs.len() - 1].end(1).0]
    }

    /// Whether it ends where it starts.
    pub fn is_closed(&self) -> bool {
        self.ends()[0].distance(self.ends()[1]) <= JOINT
    }

    /// A moved, turned, mirrored or scaled copy.
    pub fn transformed(&self, by: &Transform) -> Result<Self> {
        let legs: Vec<Leg> =
            self.legs.iter().map(|leg| Leg { path: leg.path.transformed(by), forward: leg.forward }).collect();
        let names = self.drawing.names.iter().map(|(name, place)| (name.clone(), by.point(*place))).collect();
        let moved = Self { legs, drawing: Drawing { up: by.direction(self.drawing.up), names } };
        crate::numeric::arguments::fits(moved.bounds()).map(|()| moved)
    }

    /// The wire as a shape with edges and no faces.
    pub fn to_shape(&self) -> Shape {
        let mut vertices: Vec<Vertex> = self.legs.iter().map(|leg| Vertex::new(leg.end(0).0, JOINT)).collect();
        vertices.push(if self.is_closed() { vertices[0].clone() } else { Vertex::new(self.ends()[1], 0.0) });
        let edge = |(i, leg): (usize, &Leg)| {
            let ends = [!leg.forward, leg.forward].map(|later| vertices[i + usize::from(later)].clone());
            (Edge::new(leg.path.clone(), ends, 0.0), leg.forward)
        };
        Shape::foreign(vec![Part::Wire(self.legs.iter().enumerate().map(edge).collect())])
    }
}
