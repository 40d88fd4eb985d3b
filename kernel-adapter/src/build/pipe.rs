//! A profile swept along a path. Each smooth run of the path is one solid; at a corner, two are cut to a mitre and joined.

use super::journey::Journey;
use super::sweep::swept;
use super::wire::{JOINT, Leg};
use super::{Motion, Wire, merged, profile};
use crate::geometry::Curve;
use crate::math::search::BoxIndex;
use crate::math::*;
use crate::topology::{Bounded, Face, Place, Shape};
use crate::{Boolean, Error, Result};

fn motion(leg: &Leg, frenet: bool, reach: f64) -> Result<Motion> {
    let ((start, tangent), span) = (leg.end(0), leg.path.range()[1] - leg.path.range()[0]);
    Ok(match leg.path.curve() {
        Curve::Line { .. } => Motion::Slide { direction: tangent, length: span },
        Curve::Circle { frame, .. } => {
            Motion::Turn { axis: Frame::new(frame.origin, unit((start - frame.origin).cross(tangent))), angle: span }
        }
        _ => Motion::Follow(
            Journey::along(leg, frenet, reach)
                .ok_or_else(|| Error::unresolved("the path cannot be followed", start))?
                .into(),
        ),
    })
}

/// The corner between two legs, unless they are tangent: its point, and the ways in and out.
fn corner(before: &Leg, after: &Leg) -> Option<[Vec3; 3]> {
    Some([after.end(0).0, before.end(1).1, after.end(0).1]).filter(|corner| angle_between(corner[1], corner[2]) > 1e-6)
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

/// Checks that no point of a profile ever moves backwards, or into where the profile has been.
fn check_passage(face: &Face, motions: &[Motion], closed: bool) -> Result<()> {
    let count = (48 / face.coedges().count()).max(2);
    let points: Vec<Vec3> = face
        .coedges()
        .flat_map(|used| steps([0.0, 1.0], count).map(move |share| used.edge.path().along(share).0))
        .collect();
    let (hull, mut stages) = (face.hull(), vec![Transform::identity()]);
    for motion in motions {
        let before = stages[stages.len() - 1];
        stages.extend(
            motion.stages(before.point(hull.center()), hull.diagonal() / 4.0)?[1..]
                .iter()
                .map(|stage| before.then(stage)),
        );
    }
    let back: Vec<Transform> = stages.iter().map(Transform::inverse).collect();
    let placed: Vec<Vec<Vec3>> =
        stages.iter().map(|stage| points.iter().map(|&point| stage.point(point)).collect()).collect();
    let height = |stage: usize, point: Vec3| face.surface().level(back[stage].point(point)).height;
    let slabs = BoxIndex::new(placed.windows(2).map(|pair| Bounds::of(pair.iter().flatten().copied())));
    for (i, points) in placed.iter().enumerate().skip(1) {
        if let Some(&point) = points.iter().find(|&&point| height(i - 1, point) <= 0.0) {
            return Err(Error::invalid("the path bends more tightly than the profile allows", point));
        }
        let apart = |slab: &usize| slab + 1 != i && *slab != i && !(closed && *slab == 0 && i + 1 == placed.len());
        for slab in slabs.overlapping(&Bounds::of(points.iter().copied())).into_iter().filter(apart) {
            let inside = |point: &&Vec3| {
                let [a, b] = [slab, slab + 1].map(|stage| height(stage, **point));
                let [from, to] = [slab, slab + 1].map(|stage| back[stage].point(**point));
                a >= 0.0 && b < 0.0 && face.locate(from + (to - from) * (a / (a - b)), JOINT, None) != Place::Outside
            };
            if let Some(&point) = points.iter().find(inside) {
                return Err(Error::invalid("the sweep runs into itself", point));
            }
        }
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
    if ahead.abs() < 1e-3 {
        return Err(Error::argument("the path starts in the profile's plane, so the solid would have no thickness"));
    }
    let face = profile::face(Frame::new(plane.origin, plane.z * ahead.signum()), &outline, &[])?;
    if !matches!(motions[..], [Motion::Slide { .. }]) {
        check_passage(&face, &motions, closed)?;
    }
    let mut solid = swept(&face, &motions, closed)?;
    if motions.len() > 1 {
        solid = merged(solid, |face| face.surface().is_analytic())?;
    }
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
        let hull = Bounds::around(outline.legs.iter().map(|leg| leg.path.bounds()));
        let (mut at, mut share) = (0, 0.0);
        if plane.local(legs[0].end(0).0).z.abs() > JOINT {
            let feet = legs.iter().map(|leg| leg.path.nearest(hull.center())).enumerate();
            let (i, (t, _)) = feet.min_by(|a, b| a.1.1.total_cmp(&b.1.1)).unwrap_or_default();
            (at, share) = (i, (t - legs[i].parameter(0.0)) / (legs[i].parameter(1.0) - legs[i].parameter(0.0)));
        }
        let reach = hull.corners().iter().map(|corner| corner.distance(legs[at].point(share))).fold(0.0, f64::max);
        // A profile that lies farther along is first taken back to the start.
        let mut way: Vec<Leg> = legs[..at].to_vec();
        way.extend(
            (share > 1e-9).then(|| legs[at].part([0.0, share])).into_iter().chain([legs[at].part([share, 1.0])]),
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
