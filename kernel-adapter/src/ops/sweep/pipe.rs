//! A profile swept along a path. Each smooth run of the path is one solid; at a corner, two are cut to a mitre and joined.

use super::motion::Motion;
use super::moving_frame::MovingFrame;
use super::{speeds, swept};
use crate::geometry::Curve;
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::{LINEAR, OBLIQUE, PARALLEL, SLACK};
use crate::numeric::*;
use crate::ops::boolean::Boolean;
use crate::ops::sketch::profile;
use crate::ops::sketch::wire::{JOINT, Leg, Wire};
use crate::topology::{Bounded, Face, Shape};

pub(crate) fn motion(leg: &Leg, frenet: bool, reach: f64) -> Result<Motion> {
    let ((start, tangent), span) = (leg.end(0), leg.path.range()[1] - leg.path.range()[0]);
    Ok(match leg.path.curve() {
        Curve::Line { .. } => Motion::Slide { direction: tangent, length: span },
        Curve::Circle { frame, .. } => {
            Motion::Turn { axis: Frame::new(frame.origin, unit((start - frame.origin).cross(tangent))), angle: span }
        }
        _ => Motion::Follow(
            MovingFrame::along(leg, frenet, reach)
                .ok_or_else(|| Error::unresolved("the path cannot be followed", start))?
                .into(),
        ),
    })
}

/// The corner between two legs, unless they are tangent: its point, and the ways in and out.
fn corner(before: &Leg, after: &Leg) -> Option<[Vec3; 3]> {
    Some([after.end(0).0, before.end(1).1, after.end(0).1])
        .filter(|corner| angle_between(corner[1], corner[2]) > PARALLEL)
}

/// Where the profile has got to after some legs, and round the corner to the last.
fn travel(legs: &[Leg], frenet: bool, reach: f64) -> Result<Transform> {
    let mut whole = Transform::identity();
    for pair in legs.windows(2) {
        whole = whole.then(&motion(&pair[0], frenet, reach)?.end()?.unwrap_or(Transform::identity()));
        if let Some([point, a, b]) = corner(&pair[0], &pair[1]) {
            if angle_between(a, b) > 3.0 {
                return Err(Error::argument("the path turns back on itself").at(point));
            }
            whole = whole.then(&Transform::rotation(point, a.cross(b), angle_between(a, b))?);
        }
    }
    Ok(whole)
}

/// Checks that no point of a profile ever moves backwards.
fn check_onward(face: &Face, motions: &[Motion]) -> Result<()> {
    let mut before = Transform::identity();
    for motion in motions {
        let (bounding_box, too_tight) = (face.bounding_box(), "the path bends more tightly than the profile allows");
        if let (Motion::Turn { axis, .. }, Some(plane)) = (motion, face.surface().frame()) {
            let axis = before.inverse().frame(axis);
            if speeds(face.coedges().map(|used| used.edge.path()), plane, &axis)[0] < -LINEAR {
                return Err(Error::invalid(too_tight, before.point(bounding_box.center())));
            }
        }
        let stages = motion.stages(before.point(bounding_box.center()), bounding_box.diagonal() / 4.0)?;
        for pair in stages.windows(2) {
            let (ahead, back) = (before.then(&pair[1]), before.then(&pair[0]).inverse());
            let height = |point: Vec3| face.surface().signed_distance(back.point(ahead.point(point))).height;
            let nodes = face.outer().1.coedges().flat_map(|used| used.edge.path().nodes());
            if let Some(node) = nodes.into_iter().find(|node| height(node.1) <= 0.0) {
                return Err(Error::invalid(too_tight, ahead.point(node.1)));
            }
        }
        before = before.then(&stages[stages.len() - 1]);
    }
    Ok(())
}

/// The solid along legs that are tangent, from a profile at their start. At a corner it runs on, and is cut to a mitre.
fn run(outline: &Wire, legs: &[Leg], corners: [Option<[Vec3; 3]>; 2], frenet: bool, reach: f64) -> Result<Shape> {
    let closed = corners[0].is_none() && legs[0].end(0).0.distance(legs[legs.len() - 1].end(1).0) <= JOINT;
    let overrun =
        corners.map(|corner| corner.map_or(0.0, |[_, a, b]| reach * (1.1 + (angle_between(a, b) / 2.0).tan())));
    let mut motions = legs.iter().map(|leg| motion(leg, frenet, reach)).collect::<Result<Vec<_>>>()?;
    motions.splice(0..0, corners[0].map(|corner| Motion::Slide { direction: corner[2], length: overrun[0] }));
    motions.extend(corners[1].map(|corner| Motion::Slide { direction: corner[1], length: overrun[1] }));
    motions.dedup_by(|next, first| match (next, first) {
        (Motion::Slide { length: more, .. }, Motion::Slide { length, .. }) => (*length += *more, true).1,
        _ => false,
    });
    let outline = outline.transformed(&Transform::translation(legs[0].end(0).1 * -overrun[0])?)?;
    let plane = profile::closed_plane(&outline, &[])?;
    let ahead = plane.z.dot(legs[0].end(0).1);
    if ahead.abs() < OBLIQUE {
        return Err(Error::argument("the path starts in the profile's plane, so the solid would have no thickness"));
    }
    let face = profile::face(Frame::new(plane.origin, plane.z * ahead.signum()), &outline, &[])?;
    if !matches!(motions[..], [Motion::Slide { .. }]) {
        check_onward(&face, &motions)?;
    }
    let mut solid = swept(&face, &motions, closed)?;
    for (end, [point, a, b]) in corners.into_iter().enumerate().filter_map(|(end, corner)| Some((end, corner?))) {
        let size = overrun[end] + 2.0 * reach;
        solid = solid.subtract(&Shape::cylinder(point, (a + b) * sign(end == 1), size, size)?)?;
    }
    Ok(solid)
}

impl Shape {
    /// The solid that a closed plane wire sweeps out along a path, from where it lies. Corners are mitred. With `frenet`
    /// the profile turns with the path's curvature, as a thread's must; otherwise it twists as little as it can.
    pub fn sweep(outline: &Wire, along: &Wire, frenet: bool) -> Result<Self> {
        let (plane, legs) = (profile::closed_plane(outline, &[])?, &along.legs);
        let bounding_box = outline.bounds();
        let (mut at, mut share) = (0, 0.0);
        if plane.local(legs[0].end(0).0).z.abs() > JOINT {
            let feet = legs.iter().map(|leg| leg.path.nearest(bounding_box.center())).enumerate();
            let (i, (t, _)) = feet.min_by(|a, b| a.1.1.total_cmp(&b.1.1)).unwrap_or_default();
            (at, share) = (i, legs[i].share(t));
        }
        let reach =
            bounding_box.corners().iter().map(|corner| corner.distance(legs[at].point(share))).fold(0.0, f64::max);
        // A profile that lies farther along is first taken back to the start.
        let mut way: Vec<Leg> = legs[..at].to_vec();
        way.extend(
            (share > SLACK).then(|| legs[at].part([0.0, share])).into_iter().chain([legs[at].part([share, 1.0])]),
        );
        let mut outline = outline.transformed(&travel(&way, frenet, reach)?.inverse())?;
        let count = legs.len();
        let corner_at = |i: usize| {
            (along.is_closed() || !i.is_multiple_of(count))
                .then(|| corner(&legs[(i + count - 1) % count], &legs[i % count]))
                .flatten()
        };
        let (mut runs, mut first) = (Vec::new(), 0);
        for end in (1..=count).filter(|&end| end == count || corner_at(end).is_some()) {
            runs.push(run(&outline, &legs[first..end], [corner_at(first), corner_at(end)], frenet, reach)?);
            if end < count {
                outline = outline.transformed(&travel(&legs[first..=end], frenet, reach)?)?;
            }
            first = end;
        }
        if runs.len() == 1 { Ok(runs.remove(0)) } else { Ok(runs[0].boolean(Boolean::Union, &runs[1..])?.0) }
    }
}
