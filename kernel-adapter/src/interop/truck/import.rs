//! Shapes from the solids that truck-modeling builds.

use crate::assemble::{Graph, HalfEdge, ProtoFace, assemble};
use crate::geometry::fit::fit_within;
use crate::geometry::{Curve, Form, Freeform, Knots, Path, Spline, SplineSurface, Surface};
use crate::measure::enclosed_volume;
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::{FIT, FREEFORM_FIT};
use crate::numeric::*;
use crate::topology::{Face, Shape};
use crate::validate::{Basis, admit};
use rustc_hash::FxHashMap;
use truck_modeling as truck;
use truck_modeling::{BoundedCurve, EuclideanSpace, Matrix, ParametricCurve};

fn knots(flat: &truck::KnotVec, degree: usize) -> Option<Knots> {
    let distinct: Vec<(f64, usize)> = flat.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect();
    Knots::new(degree, &distinct, false, flat.len() - degree - 1)
}

/// truck has no circles, so they are recognised among its splines.
fn path(curve: truck::Curve) -> Option<Path> {
    let range: Range = curve.range_tuple().into();
    let curve = if let truck::Curve::IntersectionCurve(_) = curve {
        fit_within(&range, FREEFORM_FIT, |t| curve.subs(t).to_vec())?
    } else {
        let spline = curve.lift_up();
        Curve::from(Spline::new(knots(spline.knot_vec(), spline.degree())?, spline.control_points()))
    };
    let path = Path::new(curve, range);
    Some(path.recognize(FIT).unwrap_or(path))
}

fn surface(surface: &truck::Surface) -> Option<Surface> {
    let spline = |spline: &truck::BSplineSurface<Vec4>| {
        let knots = [knots(spline.uknot_vec(), spline.udegree())?, knots(spline.vknot_vec(), spline.vdegree())?];
        let domain = Rect(knots.each_ref().map(Knots::domain));
        Some((Form::Spline(SplineSurface::new(knots, spline.control_points())), domain))
    };
    let (form, used) = match surface {
        truck::Surface::Plane(plane) => {
            return Some(Surface::Plane(Frame::new(plane.origin().to_vec(), plane.normal())));
        }
        truck::Surface::BSplineSurface(plain) => {
            let rows =
                plain.control_points().iter().map(|row| row.iter().map(|point| point.to_homogeneous()).collect());
            spline(&truck::BSplineSurface::new_unchecked(plain.knot_vecs().clone(), rows.collect()))?
        }
        truck::Surface::NurbsSurface(rational) => spline(rational.non_rationalized())?,
        truck::Surface::RevolutedCurve(placed) => {
            let (turned, by) =
                (placed.entity(), Transform::from_rows([0, 1, 2].map(|i| placed.transform().row(i).into()))?);
            let profile = path(turned.entity_curve().clone())?.transformed(&by);
            let (origin, axis) = (by.point(turned.origin().to_vec()), by.direction(turned.axis()));
            (Form::Revolution { curve: profile.curve().clone(), origin, axis }, Rect([[0.0, TAU], profile.range()]))
        }
    };
    let surface = Freeform::surface(form, used);
    Some(surface.recognize(&used, FIT).unwrap_or(surface))
}

impl Shape {
    /// A solid that truck-modeling built, once it has passed the validity check. Splines that are lines, circles,
    /// planes, cylinders, cones, spheres or tori become those.
    pub fn from_truck(solid: &truck::Solid) -> Result<Self> {
        admit(&faces(solid)?, Basis::Nothing)
    }

    /// The same of one that may be inside out, and whether it is.
    pub(super) fn either_way(solid: &truck::Solid) -> Result<(Self, bool)> {
        let faces = faces(solid)?;
        let is_inverted = enclosed_volume(&faces.iter().cloned().collect()) < 0.0;
        Ok((admit(&Vec::from_iter(faces.iter().map(|face| face.flipped(is_inverted))), Basis::Nothing)?, is_inverted))
    }
}

fn faces(solid: &truck::Solid) -> Result<Vec<Face>> {
    let unknown =
        || Error::argument("the solid has a malformed spline, or a surface that is sheared or unevenly scaled");
    let (mut graph, mut protos) = (Graph::default(), Vec::new());
    let (mut nodes, mut segments) = (FxHashMap::default(), FxHashMap::default());
    for edge in solid.edge_iter() {
        if let std::collections::hash_map::Entry::Vacant(entry) = segments.entry(edge.id()) {
            let ends = [edge.absolute_front(), edge.absolute_back()];
            let ends =
                ends.map(|end| *nodes.entry(end.id()).or_insert_with(|| graph.add_node(end.point().to_vec(), 0.0)));
            entry.insert(graph.add_segment(path(edge.curve()).ok_or_else(unknown)?, ends));
        }
    }
    for face in solid.face_iter() {
        let (theirs, edges) = (face.oriented_surface(), face.edge_iter().collect::<Vec<_>>());
        let ours = surface(&theirs).ok_or_else(unknown)?;
        let half_edges: Vec<HalfEdge> =
            edges.iter().map(|edge| HalfEdge::new(segments[&edge.id()], edge.orientation())).collect();
        let point = graph.along(*half_edges.first().ok_or_else(unknown)?, 0.5).0;
        let (u, v) = truck::SearchParameter::search_parameter(&theirs, truck::Point3::from_vec(point), None, 100)
            .ok_or_else(|| Error::invalid("an edge misses its face", point))?;
        let reversed = truck::ParametricSurface3D::normal(&theirs, u, v).dot(ours.signed_distance(point).normal) < 0.0;
        protos.push(ProtoFace::new(
            ours,
            reversed,
            half_edges.into_iter().map(|half| half.flipped(reversed)).collect(),
        ));
    }
    Ok(assemble(&mut graph, &mut protos)?.faces)
}
