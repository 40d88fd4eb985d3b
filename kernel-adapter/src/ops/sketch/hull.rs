//! The convex hull of points and circles.
//!
//! A line is turned once round them all. It rests on one at a time, and gives an arc of that. Where it comes to rest on the
//! next, it gives the straight piece between the two.

use super::figure::{Figure, Flat, flattened};
use super::wire::{JOINT, Wire};
use crate::geometry::{Curve, Path};
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::tolerance::SLACK;
use crate::numeric::*;

/// The angle of the line's normal at the start. Drawings seldom have an edge there.
const START: f64 = -1.683_741;
/// The work grows as the square of the count.
const MOST_FIGURES: usize = 10_000;

fn normal(angle: f64) -> Vec2 {
    Vec2::new(angle.cos(), angle.sin())
}

/// The circles that the line rests on, each with the angle at which it comes to it.
fn rests(circles: &[(Vec2, f64)]) -> Vec<((Vec2, f64), f64)> {
    let reach = |circle: &(Vec2, f64)| circle.0.dot(normal(START)) + circle.1;
    let mut rests =
        Vec::from_iter(circles.iter().max_by(|a, b| reach(a).total_cmp(&reach(b))).map(|&first| (first, START)));
    while let Some(&((center, radius), angle)) = rests.last() {
        let turn_to = |&other: &(Vec2, f64)| {
            let (way, apart) = (other.0 - center, other.0.distance(center));
            let turn = way.y.atan2(way.x) - ((radius - other.1) / apart).acos() - angle;
            (apart > (radius - other.1).abs() + JOINT).then_some((other, (turn + SLACK).rem_euclid(TAU) - SLACK))
        };
        let least = circles.iter().filter_map(turn_to).map(|found| found.1).fold(f64::INFINITY, f64::min);
        let far = |found: &((Vec2, f64), f64)| found.0.0.dot(normal(angle + least + FRAC_PI_2));
        let next = circles
            .iter()
            .filter_map(turn_to)
            .filter(|found| found.1 <= least + SLACK)
            .max_by(|a, b| far(a).total_cmp(&far(b)));
        match next.filter(|_| angle + least < START + TAU && rests.len() <= 2 * circles.len()) {
            Some((circle, turn)) => rests.push((circle, angle + turn)),
            None => break,
        }
    }
    rests
}

impl Wire {
    /// The outline of a band stretched round points and circles of one plane: true arcs, and the lines that touch them.
    pub fn hull(figures: &[Figure]) -> Result<Self> {
        if figures.len() > MOST_FIGURES {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("a hull is of at most {MOST_FIGURES} points and circles"),
            ));
        }
        let (plane, flat) = flattened(figures)?;
        let circle = |flat: Flat| if let Flat::Circle(center, radius) = flat { Some((center, radius)) } else { None };
        let circles = flat.into_iter().map(circle).collect::<Option<Vec<_>>>();
        let mut rests =
            rests(&circles.ok_or_else(|| Error::argument("a hull is of points and circles, and of no endless line"))?);
        // The last is the first again, and takes its arc over.
        rests.drain(..usize::from(rests.len() > 1));
        let touch = |(center, radius): (Vec2, f64), angle: f64| {
            plane.point(center.x, center.y) + plane.0.radial(angle).0 * radius
        };
        let mut paths = Vec::new();
        for (at, &(own, from)) in rests.iter().enumerate() {
            let (next, to) = rests.get(at + 1).copied().unwrap_or((rests[0].0, rests[0].1 + TAU));
            let frame = Frame::with_x(plane.point(own.0.x, own.0.y), plane.normal(), plane.0.radial(from).0);
            paths.extend(
                (own.1 * (to - from) > JOINT)
                    .then(|| Path::new(Curve::Circle { frame, radius: own.1 }, [0.0, to - from])),
            );
            paths.extend((rests.len() > 1).then(|| Path::between(touch(own, to), touch(next, to))));
        }
        if paths.len() < 3 && paths.iter().all(|path| path.curve().is_line()) {
            return Err(Error::argument("the hull encloses no area: its points are in a line").at(plane.origin()));
        }
        Ok(Self::of(paths).facing(plane.normal()))
    }
}
