//! Boxes, cylinders, cones, spheres and tori, with their faces in OpenCASCADE's order.

mod designation;
mod hole;
mod plain;
mod thread;

pub use designation::{Thread, ThreadForm};
pub use hole::Hole;
pub use thread::ThreadSpan;

use crate::assemble::{Graph, HalfEdge, ProtoFace};
use crate::geometry::{Curve, Path, Surface};
use crate::numeric::arguments::{direction, finite, position, size};
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::SLACK;
use crate::numeric::*;
use crate::ops::solid::enclosed_by;
use crate::topology::Shape;
use crate::validate::Basis;

fn placed(at: Vec3, axis: Vec3) -> Result<Frame> {
    Ok(Frame::new(position("the position", at)?, direction("the direction", axis)?))
}

impl Shape {
    /// A box from its lowest corner. Its faces are -X, +X, -Y, +Y, -Z and +Z, in that order.
    pub fn cuboid(corner: Vec3, extent: Vec3) -> Result<Self> {
        let extent =
            Vec3::new(size("the width", extent.x)?, size("the height", extent.y)?, size("the depth", extent.z)?);
        let corners = Bounds { min: position("the origin", corner)?, max: corner + extent }.corners();
        let mut graph = Graph::default();
        corners.iter().for_each(|&point| _ = graph.add_node(point, 0.0));
        let mut segments = [[None; 8]; 8];
        let mut protos = Vec::new();
        for (axis, high) in (0..3).flat_map(|axis| [(axis, false), (axis, true)]) {
            // Corner numbers have one bit for each axis.
            let (first, u, v) = (usize::from(high) << axis, 1 << ((axis + 1) % 3), 1 << ((axis + 2) % 3));
            let round = if high {
                [first, first + u, first + u + v, first + v]
            } else {
                [first, first + v, first + u + v, first + u]
            };
            let half_edges = (0..4).map(|i| (round[i], round[(i + 1) % 4])).map(|(from, to)| {
                let (a, b) = (from.min(to), from.max(to));
                HalfEdge::new(
                    *segments[a][b]
                        .get_or_insert_with(|| graph.add_segment(Path::between(corners[a], corners[b]), [a, b])),
                    from < to,
                )
            });
            let mut normal = Vec3::zero();
            normal[axis] = sign(high);
            protos.push(ProtoFace::new(
                Surface::Plane(Frame::new(corners[first], normal)),
                false,
                half_edges.collect(),
            ));
        }
        enclosed_by(graph, protos, Basis::Prism)
    }

    /// A cylinder, from the middle of its base. Its faces are the side, the top and the base.
    pub fn cylinder(base: Vec3, axis: Vec3, radius: f64, height: f64) -> Result<Self> {
        Self::cone(base, axis, size("the radius", radius)?, radius, height)
    }

    /// A cone, from the middle of its base. One radius may be 0.
    pub fn cone(base: Vec3, axis: Vec3, bottom_radius: f64, top_radius: f64, height: f64) -> Result<Self> {
        let (frame, height) = (placed(base, axis)?, size("the height", height)?);
        for (name, radius, other) in
            [("the bottom radius", bottom_radius, top_radius), ("the top radius", top_radius, bottom_radius)]
        {
            if finite(name, radius)? != 0.0 || other == 0.0 {
                size(name, radius)?;
            }
        }
        let side = match top_radius - bottom_radius {
            flare if flare.abs() < SLACK => Surface::Cylinder { frame, radius: bottom_radius },
            flare => Surface::Cone { frame, radius: bottom_radius, angle: flare.atan2(height) },
        };
        let (mut graph, mut protos) = (Graph::default(), vec![ProtoFace::new(side, false, Vec::new())]);
        for (radius, top) in [(top_radius, true), (bottom_radius, false)].into_iter().filter(|end| end.0 > 0.0) {
            let frame = if top { frame.at(frame.origin + frame.z * height) } else { frame };
            let node = graph.add_node(frame.origin + frame.x * radius, 0.0);
            let rim = graph.add_segment(Path::new(Curve::Circle { frame, radius }, [0.0, TAU]), [node; 2]);
            protos[0].half_edges.push(HalfEdge::new(rim, !top));
            protos.push(ProtoFace::new(Surface::Plane(frame), !top, vec![HalfEdge::new(rim, true)]));
        }
        enclosed_by(graph, protos, Basis::Prism)
    }

    /// A sphere.
    pub fn sphere(center: Vec3, radius: f64) -> Result<Self> {
        let surface = Surface::Sphere { frame: placed(center, Vec3::unit_z())?, radius: size("the radius", radius)? };
        enclosed_by(Graph::default(), vec![ProtoFace::new(surface, false, Vec::new())], Basis::Prism)
    }

    /// A ring whose tube, of the minor radius, follows a circle of the major one.
    pub fn torus(center: Vec3, axis: Vec3, major_radius: f64, minor_radius: f64) -> Result<Self> {
        let (major, minor) = (size("the major radius", major_radius)?, size("the minor radius", minor_radius)?);
        if major - minor < crate::numeric::tolerance::SMALLEST {
            return Err(Error::argument(format!(
                "the minor radius ({minor}) must be below the major radius ({major}), or the ring cuts itself"
            )));
        }
        enclosed_by(
            Graph::default(),
            vec![ProtoFace::new(Surface::Torus { frame: placed(center, axis)?, major, minor }, false, Vec::new())],
            Basis::Prism,
        )
    }
}
