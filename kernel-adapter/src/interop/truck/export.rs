//! Shapes as the solids that truck-modeling works with.
//!
//! truck has no closed edge, no seam and no analytic surface but the plane. So closed faces and edges are halved, and
//! conics, quadrics and tori become rational splines, which they are exactly.

use crate::assemble::{Graph, HalfEdge, ProtoFace, Ring, halved};
use crate::geometry::fit::Net;
use crate::geometry::{Curve, Form, Knots, Path, Surface};
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::FREEFORM_FIT;
use crate::numeric::*;
use crate::ops::local::Workbench;
use crate::ops::sketch::splines::as_spline;
use crate::topology::{Shape, Shell};
use rustc_hash::FxHashMap;
use truck_modeling as truck;
use truck_modeling::{EuclideanSpace, Point3};

fn curve(path: &Path) -> Option<truck::Curve> {
    if path.curve().is_line() {
        let [from, to] = path.ends().map(Point3::from_vec);
        return Some(truck::Curve::Line(truck::Line(from, to)));
    }
    let net = as_spline(path)?;
    let spline = truck::BSplineCurve::new_unchecked(net.knots.flat().clone(), net.rows.concat());
    Some(truck::Curve::NurbsCurve(truck::NurbsCurve::new(spline)))
}

/// The knots each way, and the rows of control points.
type Patch = ([Knots; 2], Vec<Vec<Vec4>>);

/// A part of an analytic surface of revolution: an arc, scaled to each control point of the profile.
fn turned(surface: &Surface, frame: &Frame, Rect([us, vs]): Rect) -> Option<Patch> {
    let round = as_spline(&Path::new(Curve::Circle { frame: frame.at(Vec3::zero()), radius: 1.0 }, us))?;
    let profile = as_spline(&surface.iso(0, 0.0, vs)?)?;
    let control = |way: Vec4, point: Vec4| {
        let place = frame.local(point.truncate() / point.w);
        ((frame.origin + frame.z * place.z) * way.w + way.truncate() * place.x).extend(way.w) * point.w
    };
    let row = |way: &Vec<Vec4>| profile.rows.iter().map(|point| control(way[0], point[0])).collect();
    let rows = round.rows.iter().map(row).collect();
    Some(([round.knots, profile.knots], rows))
}

/// A part of a sphere with no pole in it, which truck could not mesh round: the stereographic map about its middle. That is the
/// rational quadratic (2s, 2t, 1 − s² − t²) / (1 + s² + t²), whose weights are all positive if it has a knot at 0.
fn domed(surface: &Surface, frame: &Frame, radius: f64, rect: Rect) -> Option<Patch> {
    let way = |u: f64, v: f64| (surface.point(rect.at(u, v)) - frame.origin) / radius;
    let grid = steps([0.0, 1.0], 16).flat_map(|u| steps([0.0, 1.0], 16).map(move |v| (u, v)));
    let widest = grid.map(|(u, v)| angle_between(way(u, v), way(0.5, 0.5))).fold(0.0, f64::max);
    let (own, half) =
        (Frame::new(frame.origin, way(0.5, 0.5)), Some(0.55 * widest).filter(|&angle| angle < 1.4)?.tan());
    // Each control value of s, with that of s².
    let blossoms = [(-half, half * half), (-half / 2.0, 0.0), (half / 2.0, 0.0), (half, half * half)];
    let control = |(s, ss): (f64, f64), (t, tt): (f64, f64)| {
        let arm = own.flat(2.0 * s, 2.0 * t * frame.hand()) + own.z * (1.0 - ss - tt);
        (frame.origin * (1.0 + ss + tt) + arm * radius).extend(1.0 + ss + tt)
    };
    let knots = Knots::new(2, &[(0.0, 3), (0.5, 1), (1.0, 3)], false, 4)?;
    Some(([knots.clone(), knots], blossoms.iter().map(|&s| blossoms.map(|t| control(s, t)).into()).collect()))
}

/// A spline that follows any surface. The pieces along v are those that some lines across it need.
fn fitted(surface: &Surface, Rect([us, vs]): Rect) -> Option<Patch> {
    let at = |u: f64, v: f64| surface.point(Vec2::new(u, v)).extend(1.0);
    let lines = |v: f64| Some(steps(us, 12).map(|u| at(u, v)).collect());
    let breaks = Net::fit(&surface.breaks(1, vs), false, FREEFORM_FIT / 4.0, lines)?.knots.breaks(vs);
    let row = |u: f64| {
        let mut row = vec![at(u, vs[0])];
        for piece in breaks.windows(2) {
            row.extend(Net::fit(piece, false, f64::INFINITY, |v| Some(vec![at(u, v)]))?.rows[1..].concat());
        }
        Some(row)
    };
    let net = Net::fit(&surface.breaks(0, us), false, FREEFORM_FIT, row)?;
    let (degree, count) = (net.knots.degree(), net.rows[0].len());
    let joints: Vec<_> = breaks.iter().map(|&v| (v, degree + usize::from(vs.contains(&v)))).collect();
    Some(([net.knots, Knots::new(degree, &joints, false, count)?], net.rows))
}

/// The part of a surface that holds `rect`, with the same normal.
fn surface(surface: &Surface, rect: Rect) -> Option<truck::Surface> {
    let clamped = |knots: &Knots| knots.flat().is_clamped(knots.degree());
    let ([us, vs], rows) = match surface {
        Surface::Plane(frame) => {
            let [origin, x, y] = [Vec3::zero(), frame.x, frame.y].map(|way| Point3::from_vec(frame.origin + way));
            return Some(truck::Surface::Plane(truck::Plane::new(origin, x, y)));
        }
        Surface::Freeform(freeform) => match freeform.form() {
            Form::Spline(spline)
                if spline.knots.iter().all(clamped) && (0..2).all(|axis| surface.period(axis).is_none()) =>
            {
                (spline.knots.clone(), spline.points.clone())
            }
            _ => fitted(surface, rect)?,
        },
        Surface::Sphere { frame, radius } if let Some(dome) = domed(surface, frame, *radius, rect) => dome,
        _ => turned(surface, surface.frame()?, rect)?,
    };
    let spline = truck::BSplineSurface::new_unchecked((us.flat().clone(), vs.flat().clone()), rows);
    Some(truck::Surface::NurbsSurface(truck::NurbsSurface::new(spline)))
}

/// The vertices and edges that have been made of a graph's nodes and segments.
struct Maker<'a> {
    graph: &'a Graph,
    vertices: Vec<truck::Vertex>,
    edges: FxHashMap<usize, truck::Edge>,
}

impl Maker<'_> {
    fn edge(&mut self, half: HalfEdge) -> Option<truck::Edge> {
        if !self.edges.contains_key(&half.segment) {
            let segment = &self.graph.segments[half.segment];
            let [from, to] = segment.ends.map(|node| &self.vertices[node]);
            self.edges.insert(half.segment, truck::Edge::new_unchecked(from, to, curve(&segment.path)?));
        }
        self.edges.get(&half.segment).map(|edge| if half.forward { edge.clone() } else { edge.inverse() })
    }

    fn face(&mut self, proto: &ProtoFace, mut rings: Vec<Ring>) -> Option<truck::Face> {
        rings.sort_by(|a, b| b.area.total_cmp(&a.area));
        let wire = |ring: &Ring| ring.half_edges().map(|half| self.edge(half)).collect::<Option<truck::Wire>>();
        let wires = rings.iter().map(wire).collect::<Option<_>>()?;
        let face = truck::Face::new_unchecked(wires, surface(&proto.surface, rings.first()?.outline.rect)?);
        Some(if proto.reversed { face.inverse() } else { face })
    }
}

impl Shape {
    /// Each of its solids as one of truck-modeling's, for truck's own algorithms.
    ///
    /// Faces and edges that close on themselves are cut in two, as truck needs. Planes, quadrics, tori, circles and
    /// ellipses stay exact, as planes and rational splines. Other geometry is followed within 1e-7 mm.
    pub fn to_truck(&self) -> Result<Vec<truck::Solid>> {
        let Workbench { mut graph, protos, .. } = Workbench::new(self)?;
        let cut = |(proto, face): (ProtoFace, &crate::topology::Face)| halved(&mut graph, proto, face.rect());
        let mut pieces = protos.into_iter().zip(self.faces()).map(cut).collect::<Result<Vec<_>>>()?;
        for segment in 0..graph.segments.len() {
            let (ends, path) = (graph.segments[segment].ends, graph.segments[segment].path.clone());
            if ends[0] == ends[1] && graph.segments[segment].replaced.is_none() {
                let middle = graph.add_node(path.along(0.5).0, 0.0);
                graph.cut(segment, &[(lerp(path.range(), 0.5), middle)]);
            }
        }
        let vertices = graph.nodes.iter().map(|node| truck::Vertex::new(Point3::from_vec(node.point))).collect();
        let mut maker = Maker { graph: &graph, vertices, edges: FxHashMap::default() };
        let mut shell = |shell: &Shell| {
            let mut made = truck::Shell::new();
            for face in shell.iter() {
                for proto in &mut pieces[self.index().face_numbers[&face.id()]] {
                    (proto.half_edges, proto.reversed) = (graph.current(&proto.half_edges), face.is_reversed());
                    let rings =
                        proto.rings(&graph)?.iter().flat_map(|ring| ring.unpinched(&graph, &proto.surface)).collect();
                    let unfit = || Error::unresolved("no spline follows a face", face.middle().0);
                    made.push(maker.face(proto, rings).ok_or_else(unfit)?);
                }
            }
            Ok(made)
        };
        let solid =
            |shells: &[Shell]| shells.iter().map(&mut shell).collect::<Result<_>>().map(truck::Solid::new_unchecked);
        self.shells_by_solid().map(solid).collect()
    }
}
