//! Cuts a chain of points into the longest lines and arcs that stay within a tolerance.

use crate::fit::circle;
use crate::numbers::{centroid, most, spreads};
use kernel_adapter::numeric::*;

/// An arc turns by no more than this from one point to the next, so the corners of a hexagon make none.
const WIDEST_STEP: f64 = 0.9;

#[derive(Clone, Copy)]
pub struct Arc {
    /// Its z is the axis that it turns about, and its x points at the start.
    pub frame: Frame,
    pub radius: f64,
    pub turn: f64,
}

#[derive(Clone)]
pub struct Segment {
    /// Its first and last point. In a closed chain the last may be beyond the end, and counts on from the start.
    pub ends: [usize; 2],
    /// None for a line.
    pub arc: Option<Arc>,
    pub residuals: Vec<f64>,
}

fn arc(points: &[Vec3]) -> Option<(Arc, Vec<f64>)> {
    let middle = centroid(points);
    let plane = Frame::new(middle, spreads(points.iter().map(|&point| (point - middle, 1.0)))[0].1);
    let (center, radius) = circle(&Vec::from_iter(points.iter().map(|&point| plane.local(point).truncate())))?;
    let center = middle + plane.flat(center.x, center.y);
    let step = |pair: &[Vec3]| {
        let [a, b] = [pair[0], pair[1]].map(|point| across(point - center, plane.z));
        a.cross(b).dot(plane.z).atan2(a.dot(b))
    };
    let turn: f64 = points.windows(2).map(step).sum();
    let frame = Frame::with_x(center, plane.z * turn.signum(), points[0] - center);
    let residual = |&point: &Vec3| (frame.local(point).truncate().magnitude() - radius).hypot(frame.local(point).z);
    let is_round = points.windows(2).all(|pair| step(pair).abs() <= WIDEST_STEP);
    is_round.then(|| (Arc { frame, radius, turn: turn.abs() }, points.iter().map(residual).collect()))
}

/// The line or the arc of some points, if either is within the tolerance.
fn segment(points: &[Vec3], ends: [usize; 2], tolerance: f64) -> Option<Segment> {
    let own = &points[ends[0]..=ends[1]];
    let line = Vec::from_iter(own.iter().map(|&point| distance_to_chord(point, own[0], own[own.len() - 1])));
    let bent = (own.len() > 3)
        .then(|| arc(own))
        .flatten()
        .filter(|(_, residuals)| 2.0 * most(residuals.clone()) + tolerance::SLACK < most(line.clone()));
    let (arc, residuals) = bent.map_or((None, line), |(arc, residuals)| (Some(arc), residuals));
    (most(residuals.clone()) <= tolerance).then_some(Segment { ends, arc, residuals })
}

/// From `first` to `last`. A segment is lengthened until several points in a row fail it.
fn greedily(points: &[Vec3], [mut first, last]: [usize; 2], tolerance: f64) -> Vec<Segment> {
    let mut segments = Vec::new();
    while first < last {
        let mut best = Segment { ends: [first, first + 1], arc: None, residuals: vec![0.0; 2] };
        for end in first + 2..=last {
            match segment(points, [first, end], tolerance) {
                Some(longer) => best = longer,
                None if end > best.ends[1] + 3 => break,
                None => {}
            }
        }
        first = best.ends[1];
        segments.push(best);
    }
    segments
}

/// A greedy segment runs on past a tangent joint for as long as the tolerance lets it. This moves each joint back while the
/// two segments gain by it.
fn settle(points: &[Vec3], segments: &mut [Segment], tolerance: f64) {
    let cost = |pair: &[Segment]| pair.iter().flat_map(|each| &each.residuals).map(|each| each * each).sum::<f64>();
    for at in (0..2).flat_map(|_| (1..segments.len()).rev()).collect::<Vec<_>>() {
        let (first, [joint, last]) = (segments[at - 1].ends[0], segments[at].ends);
        for earlier in (first + 1..joint).rev() {
            let [Some(a), Some(b)] = [[first, earlier], [earlier, last]].map(|ends| segment(points, ends, tolerance))
            else {
                break;
            };
            if cost(&[a.clone(), b.clone()]) < cost(&segments[at - 1..=at]) {
                [segments[at - 1], segments[at]] = [a, b];
            }
        }
    }
}

/// A closed chain is cut at a joint of its own, wherever its points start.
pub fn segments(points: &[Vec3], is_closed: bool, tolerance: f64) -> Vec<Segment> {
    let (count, twice) = (points.len(), [points, points, &points[..1]].concat());
    let from = |first: usize| {
        let mut found = greedily(&twice, [first, first + count - usize::from(!is_closed)], tolerance);
        settle(&twice, &mut found, tolerance);
        found
    };
    match from(0) {
        plain if !is_closed || plain.len() == 1 => plain,
        plain => from(plain[plain.len() / 2].ends[0]),
    }
}
