//! The solid between some faces and their offsets.
//!
//! Each face gets a copy on its offset surface. Where two meet in a sharp edge, so do their copies. Each edge that has only one
//! of the faces is joined to its copy by a wall, along the normals.

use super::local::{Workbench, or_largest, settle};
use crate::assemble::{HalfEdge, ProtoFace, assemble};
use crate::geometry::fit::Net;
use crate::geometry::{Knots, Path, Surface};
use crate::numeric::arguments::{chosen, finite, size};
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::{FREEFORM_FIT, SMOOTH};
use crate::numeric::*;
use crate::topology::{Entity, Face, FaceId, History, Part, Shape, Tags};
use crate::validate::{Basis, admit};

/// Copies may miss a corner or an edge by this many times its tolerance.
const MOST_MISS: f64 = 10.0;

struct Layer<'a> {
    bench: Workbench<'a>,
    by: f64,
    /// For each face, its offset surface.
    offsets: Vec<Surface>,
    /// For each vertex and each edge, its copy.
    nodes: Vec<usize>,
    segments: Vec<usize>,
}

impl Layer<'_> {
    /// The faces at an edge, each once.
    fn faces_at(&self, edge: usize) -> Vec<usize> {
        let mut faces = Vec::from_iter(self.bench.sides[edge].into_iter().flatten());
        faces.dedup();
        faces
    }

    /// The way from a point to the offsets of the faces that have these normals there.
    fn mitre(&self, normals: &[Vec3]) -> Vec3 {
        let mut distinct = Vec::<Vec3>::new();
        for &normal in normals {
            distinct.extend(
                (normals.len() < 3 || distinct.iter().all(|other| other.distance(normal) > SMOOTH)).then_some(normal),
            );
        }
        // With fewer than three, `settle` would stray sideways by its rounding.
        match distinct[..] {
            [only] => only * self.by,
            [a, b] => (a + b) * (self.by / (1.0 + a.dot(b))),
            _ => settle(Vec3::zero(), |way| distinct.iter().map(move |normal| (way.dot(*normal) - self.by, *normal))).0,
        }
    }

    /// The point near another that is on the offsets of some faces, within a tolerance.
    fn settled(&self, point: Vec3, faces: &[usize], tolerance: f64) -> Option<Vec3> {
        let height = move |face: usize, point: Vec3| {
            let signed = self.offsets[face].signed_distance(point);
            (signed.height, signed.normal)
        };
        let (found, miss) = settle(point, |point| faces.iter().map(move |&face| height(face, point)));
        (miss <= MOST_MISS * tolerance).then_some(found)
    }

    fn copy_vertex(&mut self, vertex: usize) -> Result<usize> {
        let (point, tolerance) = (self.bench.graph.nodes[vertex].point, self.bench.graph.nodes[vertex].tolerance);
        let faces = Vec::from_iter(self.bench.spokes[vertex].iter().flat_map(|spoke| self.faces_at(spoke.segment)));
        let normals = Vec::from_iter(faces.iter().map(|&face| self.bench.outward(face, point)));
        let moved = self.settled(point + self.mitre(&normals), &faces, tolerance);
        let moved = moved
            .ok_or_else(|| Error::unresolved("the offsets of the faces at a vertex do not meet in one point", point))?;
        Ok(self.bench.graph.add_node(moved, tolerance))
    }

    /// The splines of an edge and of its copy.
    fn net(&self, edge: usize) -> Option<Net> {
        let (bench, faces) = (&self.bench, self.faces_at(edge));
        let (segment, range) = (&bench.graph.segments[edge], bench.graph.segments[edge].path.range());
        let lifted = |t: f64| {
            let normal = |&face: &usize| bench.shape.faces()[face].outward(bench.protos[face].pcurves[&edge].at(t).0);
            segment.path.curve().point(t) + self.mitre(&Vec::from_iter(faces.iter().map(normal)))
        };
        // A mitre at an end draws the copy along.
        let pulls = [0, 1].map(|end| bench.graph.nodes[self.nodes[segment.ends[end]]].point - lifted(range[end]));
        let is_direct = faces.len() == 1 && pulls.iter().all(|pull| pull.magnitude() <= MOST_MISS * segment.tolerance);
        let row = |t: f64| {
            let point = lifted(t) + pulls[0] + (pulls[1] - pulls[0]) * ((t - range[0]) / (range[1] - range[0]));
            let point = if is_direct { point } else { self.settled(point, &faces, segment.tolerance)? };
            Some(vec![segment.path.curve().point(t).extend(1.0), point.extend(1.0)])
        };
        let is_ring = segment.ends[0] == segment.ends[1] && segment.path.curve().period().is_some();
        Net::fit(&segment.path.curve().breaks(range), is_ring, FREEFORM_FIT / 2.0, row)
    }

    fn copy_edge(&mut self, edge: usize, net: &Net) -> usize {
        let (path, old) = (net.path(|row| row[1]), self.bench.graph.segments[edge].clone());
        let copy = self
            .bench
            .graph
            .add_segment(path.recognize(FREEFORM_FIT).unwrap_or(path), old.ends.map(|end| self.nodes[end]));
        (self.bench.graph.segments[copy].tolerance, self.bench.graph.segments[copy].fixed_seam) =
            (old.tolerance, old.fixed_seam);
        copy
    }

    /// The wall beside a half-edge that has its face on its left. `posts` join the vertices to their copies.
    fn wall(&self, half: HalfEdge, net: &Net, posts: &[Option<usize>]) -> Option<ProtoFace> {
        let (surface, window) = (net.surface(Knots::bezier(1)?), Rect([net.knots.domain(), [0.0, 1.0]]));
        let (point, normal) = (surface.point(window.at(0.43, 0.5)), surface.normal(window.at(0.43, 0.5)));
        let surface = surface.recognize(&window, FREEFORM_FIT).unwrap_or(surface);
        let is_against = surface.signed_distance(point).normal.dot(normal) < 0.0;
        let [from, to] = self.bench.graph.segments[half.segment].ends;
        let rims = [HalfEdge::new(half.segment, true), HalfEdge::new(self.segments[half.segment], false)];
        let sides = [HalfEdge::new(posts[to]?, true), HalfEdge::new(posts[from]?, false)].into_iter();
        let sides = sides.filter(|_| !net.knots.is_periodic());
        let border = rims.into_iter().chain(sides).map(|half| half.flipped(is_against)).collect();
        Some(ProtoFace::new(surface, is_against != (half.forward != (self.by > 0.0)), border))
    }
}

/// A face or an edge, and a face that was made for it.
type MadeFor = (Entity, usize, FaceId);

/// The solids on some loose faces, and for each of their faces the face or the edge that it was made for. Those that take the place
/// of the faces themselves come first.
fn layer(loose: &Shape, by: f64) -> Result<(Shape, Vec<MadeFor>)> {
    let offset = |face: &Face| {
        let moved = face.surface().offset(by * sign(!face.is_reversed()));
        moved.ok_or_else(|| Error::invalid("a face bends more tightly than the thickness allows", face.middle().0))
    };
    let offsets = loose.faces().iter().map(offset).collect::<Result<_>>()?;
    let mut layer = Layer { bench: Workbench::of_faces(loose), by, offsets, nodes: Vec::new(), segments: Vec::new() };
    let mut nets = Vec::new();
    layer.nodes = (0..loose.vertices().len()).map(|vertex| layer.copy_vertex(vertex)).collect::<Result<_>>()?;
    let unfit =
        |edge: usize| Error::unresolved("no offset of an edge was found", loose.edges()[edge].path().along(0.5).0);
    for edge in 0..loose.edges().len() {
        let net = layer.bench.sides[edge].map(|_| layer.net(edge).ok_or_else(|| unfit(edge))).transpose()?;
        let copy = net.as_ref().map_or(edge, |net| layer.copy_edge(edge, net));
        layer.segments.push(copy);
        nets.push(net);
    }
    let all = Vec::from_iter((0..loose.faces().len()).flat_map(|face| layer.bench.border(face)));
    let used = rustc_hash::FxHashSet::from_iter(all.iter().copied());
    let (free, mut posts) = (
        Vec::from_iter(all.into_iter().filter(|half| !used.contains(&half.flipped(true)))),
        vec![None; layer.nodes.len()],
    );
    for vertex in free
        .iter()
        .flat_map(|half| loose.edges()[half.segment].vertices())
        .map(|vertex| loose.index().vertex_numbers[&vertex.id()])
    {
        let (graph, ends) = (&mut layer.bench.graph, [vertex, layer.nodes[vertex]]);
        let [from, to] = ends.map(|node| graph.nodes[node].point);
        posts[vertex].get_or_insert_with(|| graph.add_segment(Path::between(from, to), ends));
    }
    let (mut protos, mut sources) = (Vec::new(), Vec::new());
    for is_copy in [false, true] {
        for (face, own) in layer.bench.protos.iter().enumerate() {
            let mut proto =
                ProtoFace::new(own.surface.clone(), own.reversed != (is_copy != (by > 0.0)), own.half_edges.clone());
            if is_copy {
                proto.surface = layer.offsets[face].clone();
                proto.half_edges.iter_mut().for_each(|half| half.segment = layer.segments[half.segment]);
            } else {
                proto.pcurves = own.pcurves.clone();
            }
            protos.push(proto);
            sources.push((Entity::Face, face));
        }
    }
    for half in free {
        protos.push(
            nets[half.segment]
                .as_ref()
                .and_then(|net| layer.wall(half, net, &posts))
                .ok_or_else(|| unfit(half.segment))?,
        );
        sources.push((Entity::Edge, half.segment));
    }
    let faces = assemble(&mut layer.bench.graph, &mut protos)?.faces;
    let shape = admit(&faces, Basis::Nothing).map_err(Error::unnamed)?;

    Ok((shape, sources.into_iter().zip(&faces).map(|((entity, index), face)| (entity, index, face.id())).collect()))
}

impl Shape {
    /// The solid between faces, given by index, and their offsets: outward, or inward if `by` is negative. They may be loose.
    pub fn thicken(&self, faces: &[usize], by: f64) -> Result<(Self, History)> {
        let (faces, amount) =
            (chosen("face", faces, self.faces().len())?, size("the thickness", finite("the thickness", by)?.abs())?);
        let loose = Self::foreign(vec![Part::Shell(faces.iter().map(|&face| self.faces()[face].clone()).collect())]);
        let (result, made) = or_largest("thickness", amount, |amount| layer(&loose, amount.copysign(by)))?;
        let (mut tags, (own, others)) = (Tags::default(), made.split_at(faces.len()));
        tags.faces.extend(own.iter().map(|&(_, face, new)| (loose.faces()[face].id(), new)));
        tags.made.extend(others.iter().map(|&(entity, at, new)| match entity {
            Entity::Face => (entity, self.index().face_numbers[&loose.faces()[at].id()], new),
            _ => (entity, self.index().edge_numbers[&loose.edges()[at].id()], new),
        }));
        Ok((result.clone(), History { inputs: vec![self.clone()], result, tags }))
    }
}
