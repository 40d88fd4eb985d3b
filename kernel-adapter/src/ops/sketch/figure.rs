//! Points, lines and circles of one plane, and the lines and arcs that touch two of them.

use super::wire::{JOINT, Wire};
use crate::geometry::{Curve, Path};
use crate::numeric::arguments::{position, size};
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::{PARALLEL, SMALLEST};
use crate::numeric::*;

/// Something to construct from. [`Wire::figure`] gives those of lines and circles.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Figure {
    /// A point.
    Point(Vec3),
    /// The endless line through two points.
    Line([Vec3; 2]),
    /// A circle about a plane's origin, with its radius.
    Circle(Plane, f64),
}

/// A figure in the coordinates of a plane. A point is a circle with no radius.
#[derive(Clone, Copy)]
pub(super) enum Flat {
    Circle(Vec2, f64),
    /// With its unit normal, and its distance from the origin along that.
    Line(Vec2, f64),
}

fn left(way: Vec2) -> Vec2 {
    Vec2::new(-way.y, way.x)
}

/// The plane of some figures, which is a circle's or else level, and the figures in it.
pub(super) fn flattened(figures: &[Figure]) -> Result<(Plane, Vec<Flat>)> {
    let points = |figure: &Figure| match *figure {
        Figure::Point(point) => vec![point],
        Figure::Line(ends) => ends.into(),
        Figure::Circle(plane, radius) => vec![plane.origin(), plane.point(radius, 0.0), plane.point(0.0, radius)],
    };
    let all = figures.iter().flat_map(points).map(|point| position("a point", point)).collect::<Result<Vec<_>>>()?;
    let circle = figures
        .iter()
        .find_map(|figure| if let Figure::Circle(plane, _) = figure { Some(plane.normal()) } else { None });
    let spanned = || {
        let normal = super::profile::plane_of(&[&Wire::polygon(&all, false).ok()?]).ok()?.z;
        Some(if normal.z < 0.0 { -normal } else { normal })
    };
    let origin = *all.first().ok_or_else(|| Error::argument("no point or circle was given"))?;
    let plane = Plane::new(origin, circle.or_else(spanned).unwrap_or(Vec3::unit_z()), None)?;
    if let Some(&off) = all.iter().find(|&&point| plane.0.local(point).z.abs() > JOINT) {
        return Err(Error::argument("the points, lines and circles must be in one plane").at(off));
    }
    let flat = |figure: &Figure| match (*figure, |point: Vec3| plane.0.local(point).truncate()) {
        (Figure::Point(point), local) => Flat::Circle(local(point), 0.0),
        (Figure::Circle(own, radius), local) => Flat::Circle(local(own.origin()), radius),
        (Figure::Line([a, b]), local) => {
            let normal = left(local(b) - local(a)).normalize();
            Flat::Line(normal, normal.dot(local(a)))
        }
    };
    Ok((plane, figures.iter().map(flat).collect()))
}

impl Flat {
    /// Where the centre of a circle of a radius may be, for it to touch this. Each comes with the side that it is on.
    fn loci(self, radius: f64) -> Vec<(Self, f64)> {
        let locus = |side: f64| match self {
            Self::Circle(center, own) => {
                (Self::Circle(center, (own + side * radius).abs()), (own + side * radius).signum())
            }
            Self::Line(normal, distance) => (Self::Line(normal, distance + side * radius), side),
        };
        let is_point = matches!(self, Self::Circle(_, 0.0));
        [1.0, -1.0].into_iter().take(if is_point { 1 } else { 2 }).map(locus).collect()
    }

    fn contact(self, center: Vec2, side: f64) -> Vec2 {
        match self {
            Self::Circle(own, radius) => own + (center - own).normalize() * (side * radius),
            Self::Line(normal, distance) => center - normal * (center.dot(normal) - distance),
        }
    }

    fn crossings(self, other: Self) -> Vec<Vec2> {
        match (self, other) {
            (Self::Line(a, p), Self::Line(b, q)) => {
                Vec::from_iter((a.perp_dot(b).abs() > PARALLEL).then(|| (left(a) * q - left(b) * p) / a.perp_dot(b)))
            }
            (Self::Line(normal, distance), Self::Circle(center, radius))
            | (Self::Circle(center, radius), Self::Line(normal, distance)) => {
                let apart = distance - center.dot(normal);
                let (foot, half) = (center + normal * apart, (radius * radius - apart * apart).max(0.0).sqrt());
                let count = if radius < SMALLEST || apart.abs() > radius + JOINT / 10.0 {
                    0
                } else {
                    1 + usize::from(half > SMALLEST)
                };
                [half, -half].into_iter().take(count).map(|way| foot + left(normal) * way).collect()
            }
            (Self::Circle(a, r), Self::Circle(b, s)) if a.distance(b) > SMALLEST && s > SMALLEST => {
                let (apart, normal) = (a.distance(b), (b - a).normalize());
                Self::Line(normal, normal.dot(a) + (apart * apart + r * r - s * s) / (2.0 * apart)).crossings(self)
            }
            _ => Vec::new(),
        }
    }
}

/// The arc about a centre of a plane that starts at one point, and goes anticlockwise to another.
pub(super) fn arc(normal: Vec3, center: Vec3, from: Vec3, to: Vec3) -> Path {
    let frame = Frame::with_x(center, normal, from - center);
    Path::new(Curve::Circle { frame, radius: from.distance(center) }, [0.0, frame.angle_of(to)])
}

impl Wire {
    /// The line or the circle that it lies on.
    pub fn figure(&self) -> Result<Figure> {
        match (&self.legs[..], self.legs[0].path.curve()) {
            ([_], Curve::Line { .. }) => Ok(Figure::Line(self.ends())),
            ([_], Curve::Circle { frame, radius }) => {
                Ok(Figure::Circle(Plane::new(frame.origin, self.normal()?, None)?, *radius))
            }
            _ => Err(Error::argument("the wire must be one line, circle or arc").at(self.ends()[0])),
        }
    }

    /// Every line from a point or a circle to another that touches the circles. The outer ones come first, and of a pair
    /// that on the left of the way from `a` to `b`.
    pub fn tangent_lines(a: Figure, b: Figure) -> Result<Vec<Self>> {
        let (plane, flat) = flattened(&[a, b])?;
        let [Flat::Circle(from, r), Flat::Circle(to, s)] = flat[..] else {
            return Err(Error::argument("a tangent line goes between points and circles"));
        };
        let (apart, mut lines) = (from.distance(to), Vec::<[Vec2; 2]>::new());
        for (s, side) in [(s, 1.0), (s, -1.0), (-s, 1.0), (-s, -1.0)] {
            let (along, cosine) = ((to - from) / apart, (r - s) / apart);
            let normal = along * cosine + left(along) * (side * (1.0 - cosine * cosine).sqrt());
            let ends = [from + normal * r, to + normal * s];
            let is_new = lines.iter().all(|other| other[0].distance(ends[0]) + other[1].distance(ends[1]) > SMALLEST);
            lines.extend((is_new && (r - s).abs() < apart - JOINT).then_some(ends));
        }
        let line = |ends: [Vec2; 2]| {
            Ok(Self::polygon(&ends.map(|end| plane.point(end.x, end.y)), false)?.facing(plane.normal()))
        };
        lines.into_iter().map(line).collect()
    }

    /// Every arc of a radius that goes from one figure to another and touches both. Each is the shorter way round its circle,
    /// and the shortest comes first.
    pub fn tangent_arcs(a: Figure, b: Figure, radius: f64) -> Result<Vec<Self>> {
        let ((plane, flat), radius, mut arcs) = (flattened(&[a, b])?, size("the radius", radius)?, Vec::new());
        for (first, second) in
            flat[0].loci(radius).into_iter().flat_map(|a| flat[1].loci(radius).into_iter().map(move |b| (a, b)))
        {
            for center in first.0.crossings(second.0) {
                let (from, to) = (flat[0].contact(center, first.1), flat[1].contact(center, second.1));
                let normal = plane.normal() * sign((from - center).perp_dot(to - center) >= 0.0);
                let [center, from, to] = [center, from, to].map(|point| plane.point(point.x, point.y));
                arcs.extend(
                    (from.distance(to) > SMALLEST)
                        .then(|| Self::of([arc(normal, center, from, to)]).facing(plane.normal())),
                );
            }
        }
        arcs.sort_by_key(|arc| (arc.length() / JOINT).round() as i64);
        Ok(arcs)
    }
}
