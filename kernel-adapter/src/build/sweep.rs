//! Extrusions and revolutions: one construction, under two kinds of motion.

use super::arguments::{direction, finite, position, size};
use super::{Wire, enclosed_by, profile};
use crate::assemble::{Draft, Graph, Half};
use crate::geometry::{Curve, Form, Freeform, Path, Surface};
use crate::math::*;
use crate::tolerance::{LINEAR, SMALLEST};
use crate::topology::{Face, Shape};
use crate::{Error, Result};

#[derive(Clone, Copy)]
enum Motion {
    Slide { direction: Vec3, length: f64 },
    Turn { axis: Frame, angle: f64 },
}

impl Motion {
    fn velocity(&self, point: Vec3) -> Vec3 {
        match self {
            Self::Slide { direction, .. } => *direction,
            Self::Turn { axis, .. } => axis.z.cross(point - axis.origin),
        }
    }

    fn stands_still(&self, point: Vec3) -> bool {
        self.velocity(point).magnitude() <= LINEAR
    }

    /// Where it ends, unless that is where it starts.
    fn end(&self) -> Result<Option<Transform>> {
        match *self {
            Self::Slide { direction, length } => Transform::translation(direction * length).map(Some),
            Self::Turn { angle: TAU, .. } => Ok(None),
            Self::Turn { axis, angle } => Transform::rotation(axis.origin, axis.z, angle).map(Some),
        }
    }

    /// The path of a point.
    fn rail(&self, point: Vec3) -> Path {
        match *self {
            Self::Slide { direction, length } => Path::new(Curve::Line { origin: point, direction }, [0.0, length]),
            Self::Turn { axis, angle } => {
                let out = across(point - axis.origin, axis.z);
                Path::new(
                    Curve::Circle { frame: Frame::with_x(point - out, axis.z, out), radius: out.magnitude() },
                    [0.0, angle],
                )
            }
        }
    }

    /// The surface that a path sweeps out: an analytic one wherever that is exact.
    fn wall(&self, path: &Path) -> Surface {
        let (middle, tangent) = path.along(0.5);
        let curve = path.curve().clone();
        match (*self, path.curve()) {
            (Self::Slide { direction, .. }, Curve::Line { .. }) => {
                Surface::Plane(Frame::with_x(path.ends()[0], unit(tangent.cross(direction)), tangent))
            }
            (Self::Slide { direction, length }, Curve::Circle { frame, radius })
                if frame.z.cross(direction).magnitude() * length < 1e-9 =>
            {
                Surface::Cylinder { frame: *frame, radius: *radius }
            }
            (Self::Slide { direction, length }, _) => {
                Freeform::surface(Form::Extrusion { curve, direction }, Rect([path.range(), [0.0, length]]))
            }
            (Self::Turn { axis, .. }, _) => {
                let frame = Frame::with_x(axis.origin, axis.z, middle - axis.origin);
                let form = || Form::Revolution { curve, origin: axis.origin, axis: axis.z };
                turned(&frame, path).unwrap_or_else(|| Freeform::surface(form(), Rect([[0.0, TAU], path.range()])))
            }
        }
    }
}

/// The analytic surface of a path that turns about the z axis of a frame, if there is one. The path's middle is in the
/// frame's xz plane.
fn turned(frame: &Frame, path: &Path) -> Option<Surface> {
    const EXACT: f64 = 0.1 * LINEAR;
    let points = [0.0, 0.3, 0.6, 1.0].map(|share| frame.local(path.along(share).0));
    let level = |height: f64| frame.at(frame.origin + frame.z * height);
    let (a, b, in_meridian) = (points[0], points[3], points.iter().all(|point| point.y.abs() < EXACT));
    match *path.curve() {
        Curve::Line { .. } if (a.z - b.z).abs() < EXACT => Some(Surface::Plane(level(a.z))),
        Curve::Line { .. } if in_meridian && (a.x - b.x).abs() < EXACT => {
            Some(Surface::Cylinder { frame: level(a.z), radius: a.x })
        }
        Curve::Line { .. } if in_meridian => {
            Some(Surface::Cone { frame: level(a.z), radius: a.x.max(0.0), angle: ((b.x - a.x) / (b.z - a.z)).atan() })
        }
        Curve::Circle { frame: circle, radius } if in_meridian => match frame.local(circle.origin) {
            center if center.x.abs() < EXACT => Some(Surface::Sphere { frame: level(center.z), radius }),
            center => {
                (center.x > 0.0).then(|| Surface::Torus { frame: level(center.z), major: center.x, minor: radius })
            }
        },
        _ => None,
    }
}

/// The solid that a plane face sweeps out. The face's normal points the way that it moves.
fn sweep(profile: &Face, motion: Motion) -> Result<Shape> {
    let (end, mut graph, mut drafts) = (motion.end()?, Graph::default(), Vec::new());
    let mut caps: [Vec<Half>; 2] = Default::default();
    for each in profile.loops().iter() {
        // For each corner: its node at the start and at the end, and the rail between them.
        let corner = |point: Vec3| {
            let start = graph.add_node(point, 0.0);
            let moves = !motion.stands_still(point);
            let last = end.filter(|_| moves).map_or(start, |end| graph.add_node(end.point(point), 0.0));
            ([start, last], moves.then(|| Half::new(graph.add_link(motion.rail(point), [start, last]), true)))
        };
        let corners: Vec<_> = each.coedges().map(|coedge| coedge.ends()[0].point()).map(corner).collect();
        for (i, coedge) in each.coedges().enumerate() {
            let (path, from, to) = (coedge.edge.path(), corners[i], corners[(i + 1) % corners.len()]);
            let mut copy = |path: Path, at: usize| {
                let ends = if coedge.forward { [from.0[at], to.0[at]] } else { [to.0[at], from.0[at]] };
                Half::new(graph.add_link(path, ends), coedge.forward)
            };
            let (middle, tangent) = path.along(0.43);
            let on_axis = path.curve().is_line() && from.1.is_none() && to.1.is_none();
            let first = copy(path.clone(), 0);
            let last = end.filter(|_| !on_axis).map_or(first, |end| copy(path.transformed(&end), 1));
            caps[0].push(first);
            caps[1].push(last);
            if on_axis {
                continue;
            }
            let surface = motion.wall(path);
            // What would be a seam is left out, unless the surface allows it no other place.
            let keeps = |seam: bool, axis: usize| !seam || surface.has_fixed_seam(axis);
            let along = usize::from(matches!(motion, Motion::Turn { .. }));
            let rails = keeps(corners.len() == 1, along);
            let sides = [
                end.map(|_| first),
                to.1.filter(|_| rails),
                end.map(|_| last.flipped(true)),
                from.1.filter(|_| rails).map(|rail| rail.flipped(true)),
            ];
            if let Some(rail) = from.1 {
                graph.links[rail.link].fixed_seam = corners.len() == 1;
            }
            let outward = tangent.cross(motion.velocity(middle)) * sign(coedge.forward);
            let reversed = surface.level(middle).normal.dot(outward) < 0.0;
            drafts.push(Draft::new(
                surface,
                reversed,
                sides.into_iter().flatten().map(|half| half.flipped(reversed)).collect(),
            ));
        }
    }
    if let Some(end) = end {
        let [first, last] = caps;
        drafts.extend([
            Draft::new(profile.surface().clone(), true, first),
            Draft::new(profile.surface().transformed(&end), false, last),
        ]);
    }
    enclosed_by(graph, drafts)
}

impl Shape {
    /// The solid that a closed plane wire, less its holes, sweeps out along a straight line.
    pub fn extrude(outline: &Wire, holes: &[Wire], along: Vec3, length: f64) -> Result<Self> {
        size("the length", finite("the length", length)?.abs())?;
        let (direction, length) = (direction("the direction", along)? * length.signum(), length.abs());
        let plane = profile::closed_plane(outline, holes)?;
        if plane.z.dot(direction).abs() * length < SMALLEST {
            return Err(Error::argument(
                "the direction lies in the profile's plane, so the solid would have no thickness",
            ));
        }
        let plane = Frame::new(plane.origin, plane.z * plane.z.dot(direction).signum());
        sweep(&profile::face(plane, outline, holes)?, Motion::Slide { direction, length })
    }

    /// The solid that a closed plane wire sweeps out as it turns about an axis, by up to a full turn.
    pub fn revolve(outline: &Wire, origin: Vec3, axis: Vec3, angle: f64) -> Result<Self> {
        let axis = Frame::new(
            position("the axis origin", origin)?,
            direction("the axis direction", axis)? * finite("the angle", angle)?.signum(),
        );
        let angle = match angle.abs() {
            turn if (turn - TAU).abs() < 1e-9 => TAU,
            turn if turn > 1e-6 && turn < TAU => turn,
            _ => {
                return Err(Error::argument(format!(
                    "the angle must be above 0 and at most a full turn (2π radians), not {angle}"
                )));
            }
        };
        let (motion, plane) = (Motion::Turn { axis, angle }, profile::closed_plane(outline, &[])?);
        // How fast a point leaves the profile's plane is linear in its place, and must have one sign.
        let (gradient, at_origin) = (plane.z.cross(axis.z), motion.velocity(plane.origin).dot(plane.z));
        if gradient.magnitude() < 1e-6 {
            return Err(Error::argument(
                "the axis is square to the profile's plane, so the solid would have no thickness",
            ));
        }
        let gauge = Frame::with_x(plane.origin, plane.z, gradient);
        let flat =
            outline.legs.iter().map(|leg| Path::new(leg.path.curve().flattened(&gauge), leg.path.range()).bounds());
        let extent = Bounds::around(flat);
        let [least, most] = [extent.min.x, extent.max.x].map(|x| at_origin + x * gradient.magnitude());
        if least < -LINEAR && most > LINEAR {
            let message = format!(
                "the profile lies on both sides of the axis, by {:.6} on one and {most:.6} on the other",
                -least
            );
            return Err(Error::argument(message));
        }
        sweep(&profile::face(Frame::new(plane.origin, plane.z * (least + most).signum()), outline, &[])?, motion)
    }
}
