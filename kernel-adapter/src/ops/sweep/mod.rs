//! Extrusions, revolutions and sweeps: one construction, under three kinds of motion.

pub mod extrusion;
pub mod motion;
pub mod moving_frame;
pub mod pipe;

use crate::assemble::{Graph, HalfEdge, ProtoFace};
use crate::geometry::Path;
use crate::numeric::arguments::{direction, finite, position, size};
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::tolerance::{LINEAR, PARALLEL, SLACK, SMALLEST};
use crate::numeric::*;
use crate::ops::sketch::profile;
use crate::ops::sketch::wire::Wire;
use crate::ops::solid::{enclosed_by, merged};
use crate::topology::{Face, Shape};
use crate::validate::Basis;
use motion::Motion;

/// A section twists through no more turns than this.
const MOST_TWIST: f64 = 200.0;

pub fn allow_twist(twist: f64) -> Result<f64> {
    match finite("the twist", twist)?.abs() <= MOST_TWIST * TAU {
        true => Ok(twist),
        false => Err(Error::new(
            ErrorKind::Limit,
            format!("a twist is in radians, and of at most {MOST_TWIST} turns, not {twist}"),
        )),
    }
}

/// A copy of a closed chain of edges: each half-edge, and the node that it starts at.
pub type Ring = Vec<(HalfEdge, usize)>;

/// Adds a closed chain of paths, each with whether it is followed forwards. `node` gives the node at the start of each.
pub fn add_ring(
    graph: &mut Graph,
    paths: Vec<(Path, bool)>,
    mut node: impl FnMut(&mut Graph, usize, Vec3) -> usize,
) -> Ring {
    let start = |(i, (path, forward)): (usize, &(Path, bool))| node(graph, i, path.ends()[usize::from(!forward)]);
    let nodes: Vec<usize> = paths.iter().enumerate().map(start).collect();
    let add = |(i, (path, forward)): (usize, (Path, bool))| {
        let ends = [!forward, forward].map(|later| nodes[(i + usize::from(later)) % nodes.len()]);
        (HalfEdge::new(graph.add_segment(path, ends), forward), nodes[i])
    };
    paths.into_iter().enumerate().map(add).collect()
}

/// Adds the faces that a ring sweeps out in one motion, and gives the ring at its end: `home`, if that is given.
fn add_walls(
    graph: &mut Graph,
    protos: &mut Vec<ProtoFace>,
    ring: &Ring,
    motion: &Motion,
    home: Option<&Ring>,
) -> Result<Ring> {
    let (end, count) = (motion.end()?, ring.len());
    let moves: Vec<bool> = ring.iter().map(|corner| !motion.stands_still(graph.nodes[corner.1].point)).collect();
    let paths: Vec<Path> = ring.iter().map(|corner| graph.segments[corner.0.segment].path.clone()).collect();
    let mut next = match (home, end) {
        (None, Some(end)) => {
            let moved =
                paths.iter().zip(ring).map(|(path, corner)| (path.transformed(&end), corner.0.forward)).collect();
            add_ring(graph, moved, |graph, i, point| if moves[i] { graph.add_node(point, 0.0) } else { ring[i].1 })
        }
        _ => home.unwrap_or(ring).clone(),
    };
    let rail = |i: usize| {
        moves[i].then(|| graph.add_segment(motion.rail(graph.nodes[ring[i].1].point), [ring[i].1, next[i].1]))
    };
    let rails: Vec<Option<usize>> = (0..count).map(rail).collect();
    for (i, path) in paths.iter().enumerate() {
        let (from, to) = (rails[i], rails[(i + 1) % count]);
        if path.curve().is_line() && from.is_none() && to.is_none() {
            next[i].0 = ring[i].0;
            continue;
        }
        let (middle, tangent) = path.along(0.43);
        let surface = motion.wall(path).ok_or_else(|| Error::unresolved("no surface fits the profile", middle))?;
        // What would be a seam is left out, unless the surface allows it no other place.
        let keeps_rails = count > 1 || surface.has_fixed_seam(usize::from(matches!(motion, Motion::Turn { .. })));
        from.into_iter().for_each(|rail| graph.segments[rail].fixed_seam = count == 1);
        let rails = [(to, true), (from, false)]
            .map(|(rail, up)| rail.filter(|_| keeps_rails).map(|rail| HalfEdge::new(rail, up)));
        let sides = [end.map(|_| ring[i].0), rails[0], end.map(|_| next[i].0.flipped(true)), rails[1]];
        let outward = tangent.cross(motion.velocity(middle)) * sign(ring[i].0.forward);
        let reversed = surface.signed_distance(middle).normal.dot(outward) < 0.0;
        protos.push(ProtoFace::new(
            surface,
            reversed,
            sides.into_iter().flatten().map(|half| half.flipped(reversed)).collect(),
        ));
    }
    Ok(next)
}

/// The least and the greatest speed at which paths leave their plane as it turns about an axis. It is linear in place.
pub fn speeds<'a>(paths: impl Iterator<Item = &'a Path>, plane: &Frame, axis: &Frame) -> Range {
    let (gradient, at_origin) = (plane.z.cross(axis.z), axis.z.cross(plane.origin - axis.origin).dot(plane.z));
    let gauge = Frame::with_x(plane.origin, plane.z, gradient);
    let extent = Bounds::around(paths.map(|path| Path::new(path.curve().flattened(&gauge), path.range()).bounds()));
    [extent.min.x, extent.max.x].map(|x| at_origin + x * gradient.magnitude())
}

/// The solid that a plane face sweeps out in some motions, which bring it back to its start if `closed`. The face's
/// normal points the way that each of its points moves.
pub fn swept(profile: &Face, motions: &[Motion], closed: bool) -> Result<Shape> {
    let (mut graph, mut protos) = (Graph::default(), Vec::new());
    let mut caps = [true, false].map(|reversed| ProtoFace::new(profile.surface().clone(), reversed, Vec::new()));
    for each in profile.loops().iter() {
        let paths = each.coedges().map(|coedge| (coedge.edge.path().clone(), coedge.forward)).collect();
        let first = add_ring(&mut graph, paths, |graph, _, point| graph.add_node(point, 0.0));
        let mut ring = first.clone();
        for (i, motion) in motions.iter().enumerate() {
            ring = add_walls(
                &mut graph,
                &mut protos,
                &ring,
                motion,
                (closed && i + 1 == motions.len()).then_some(&first),
            )?;
        }
        caps.iter_mut()
            .zip([first, ring])
            .for_each(|(cap, ring)| cap.half_edges.extend(ring.iter().map(|corner| corner.0)));
    }
    for end in motions.iter().map(Motion::end) {
        caps[1].surface = caps[1].surface.transformed(&end?.unwrap_or(Transform::identity()));
    }
    protos.extend(caps.into_iter().filter(|_| !closed));
    match motions {
        [Motion::Slide { .. } | Motion::Turn { .. }] => enclosed_by(graph, protos, Basis::Prism),
        [_] => enclosed_by(graph, protos, Basis::Nothing),
        _ => merged(&enclosed_by(graph, protos, Basis::Nothing)?),
    }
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
        swept(&profile::face(plane, outline, holes)?, &[Motion::Slide { direction, length }], false)
    }

    /// The solid that a closed plane wire sweeps out as it turns about an axis, by up to a full turn.
    pub fn revolve(outline: &Wire, origin: Vec3, axis: Vec3, angle: f64) -> Result<Self> {
        let axis = Frame::new(
            position("the axis origin", origin)?,
            direction("the axis direction", axis)? * finite("the angle", angle)?.signum(),
        );
        let angle = match angle.abs() {
            turn if (turn - TAU).abs() < SLACK => TAU,
            turn if turn > PARALLEL && turn < TAU => turn,
            _ => {
                return Err(Error::argument(format!(
                    "the angle must be above 0 and at most a full turn (2π radians), not {angle}"
                )));
            }
        };
        let (motion, plane) = (Motion::Turn { axis, angle }, profile::closed_plane(outline, &[])?);
        let gradient = plane.z.cross(axis.z);
        if gradient.magnitude() < PARALLEL {
            return Err(Error::argument(
                "the axis is square to the profile's plane, so the solid would have no thickness",
            ));
        }
        let [least, most] = speeds(outline.legs.iter().map(|leg| &leg.path), &plane, &axis);
        if least < -LINEAR && most > LINEAR {
            let message = format!(
                "the profile lies on both sides of the axis, by {:.6} on one and {most:.6} on the other",
                -least
            );
            return Err(Error::argument(message));
        }
        swept(
            &profile::face(Frame::new(plane.origin, plane.z * (least + most).signum()), outline, &[])?,
            &[motion],
            angle == TAU,
        )
    }
}
