//! Turns proto-faces into faces. Whatever did not change is the input's own entity.
//!
//! Laying out one face can change its neighbours: a new seam cuts an edge that they share, and a measured gap widens its
//! tolerance. So `settle` goes round until nothing changes, the curved faces first, since only they have seams. Vertices,
//! edges and faces are made after that, each once.

use super::gaps::{Needs, widest_gap};
use super::join::join_segments;
use super::seams::open_up;
use super::{Graph, HalfEdge, ProtoFace, Ring, Side};
use crate::geometry::{Outline, Surface};
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::{FIT, NEAR};
use crate::numeric::*;
use crate::topology::{Edge, Face, Loop, Tags, Vertex};
use rustc_hash::{FxHashMap, FxHashSet};

/// A ring that starts within this share of a period before the surface does is not moved on by a turn.
const PAST_START: f64 = 1e-7;

/// The work of laying out one edge and measuring its gaps.
const SEGMENT_WORK: u64 = 50;

/// The faces made of proto-faces, in their order, and the vertex or edge of each node or segment that they use.
pub struct Assembly {
    pub faces: Vec<Face>,
    /// For each face, the loops that were made for it. Its others are an input's own.
    pub fresh: Vec<Vec<Loop>>,
    pub vertices: Vec<Option<Vertex>>,
    pub edges: Vec<Option<Edge>>,
}

impl Assembly {
    /// Notes what each face, edge and vertex was made of.
    pub fn tag(&self, graph: &Graph, protos: &[ProtoFace], tags: &mut Tags) {
        for (proto, face) in protos.iter().zip(&self.faces) {
            tags.faces.extend(proto.origins.iter().map(|&origin| (origin, face.id())));
        }
        for (segment, edge) in
            graph.segments.iter().zip(&self.edges).filter_map(|(segment, edge)| Some((segment, edge.as_ref()?)))
        {
            tags.edges.extend(segment.origins.iter().map(|&origin| (origin, edge.id())));
        }
        for (node, vertex) in
            graph.nodes.iter().zip(&self.vertices).filter_map(|(node, vertex)| Some((node, vertex.as_ref()?)))
        {
            tags.vertices.extend(node.origins.iter().map(|&origin| (origin, vertex.id())));
        }
    }
}

/// A proto-face's rings, and the half-edges that they were laid out for.
type Layout = Option<(Vec<HalfEdge>, Vec<Ring>)>;

/// The rings of the curved proto-faces before any has a seam, found side by side. One that fails is left for `open_up` to
/// report, and a sphere must wait until it has its poles.
fn lay_ahead(graph: &Graph, protos: &mut [ProtoFace]) -> Vec<Layout> {
    let is_ready = |(_, proto): &(usize, &mut ProtoFace)| {
        !matches!(proto.surface, Surface::Plane(_) | Surface::Sphere { .. }) && graph.original_face(proto).is_none()
    };
    let mut layouts = vec![None; protos.len()];
    let lay = |(i, proto): (usize, &mut ProtoFace)| {
        (i, proto.rings(graph).ok().map(|rings| (proto.half_edges.clone(), rings)))
    };
    for (i, layout) in map_each(protos.iter_mut().enumerate().filter(is_ready), lay) {
        layouts[i] = layout;
    }
    layouts
}

/// Lays out every proto-face that has changed, until that changes no other. `fail` may let one go without rings.
fn settle(
    graph: &mut Graph,
    protos: &mut [ProtoFace],
    fail: &mut dyn FnMut(usize, Error) -> Result<()>,
) -> Result<Vec<Layout>> {
    work::spend(SEGMENT_WORK * graph.segments.len() as u64);
    let most = widest_gap(graph);
    let mut layouts: Vec<Layout> = vec![None; protos.len()];
    let mut pinned = FxHashSet::default();
    for round in 0..=protos.len() + 1 {
        let mut held = pinned.clone();
        for proto in protos.iter_mut() {
            graph.update(&mut proto.half_edges);
            held.extend(graph.original_face(proto).iter().flat_map(|_| &proto.seam_nodes));
        }
        let known = graph.segments.len();
        if round == 0 {
            join_segments(graph, protos, &held);
            pinned
                .extend(protos.iter().filter(|d| graph.original_face(d).is_some()).flat_map(|d| d.seam_nodes.clone()));
        }
        let mut ahead = if round == 0 { lay_ahead(graph, protos) } else { Vec::new() }.into_iter();
        let mut fresh = Vec::new();
        for (i, (proto, layout)) in protos.iter_mut().zip(&mut layouts).enumerate() {
            graph.update(&mut proto.half_edges);
            let rings = ahead.next().flatten().filter(|laid| laid.0 == proto.half_edges).map(|laid| laid.1);
            if layout.is_none() && graph.original_face(proto).is_none() && !proto.surface.is_plane() {
                proto.original = None;
                proto.aim_poles(graph);
                let rings =
                    open_up(graph, proto, rings, &mut pinned).or_else(|error| fail(i, error).map(|()| Vec::new()))?;
                *layout = Some((proto.half_edges.clone(), rings));
                fresh.push(i);
            }
        }
        if graph.segments.len() > known {
            protos.iter_mut().for_each(|proto| graph.update(&mut proto.half_edges));
            held.extend(&pinned);
            join_segments(graph, protos, &held);
        }
        let (mut waiting, mut to_lay) = (false, Vec::new());
        for (i, (proto, layout)) in protos.iter_mut().zip(&layouts).enumerate() {
            let stale =
                layout.as_ref().map_or_else(|| graph.original_face(proto).is_none(), |laid| laid.0 != proto.half_edges);
            if stale && layout.is_none() && !proto.surface.is_plane() {
                waiting = true;
            } else if stale {
                proto.original = None;
                to_lay.push((i, proto));
            }
        }
        for (i, rings) in map_each(to_lay, |(i, proto)| (i, proto.rings(graph))) {
            let rings = rings.or_else(|error| fail(i, error).map(|()| Vec::new()))?;
            layouts[i] = Some((protos[i].half_edges.clone(), rings));
            fresh.push(i);
        }
        if fresh.is_empty() && !waiting {
            return Ok(layouts);
        }
        fresh.sort_unstable();
        fresh.dedup();
        let measure = |&i: &usize| layouts[i].as_ref().map(|laid| Needs::of(graph, &protos[i].surface, &laid.1));
        for (needs, &i) in map_all(&fresh, measure).into_iter().zip(&fresh) {
            needs.map_or(Ok(()), |needs| needs.meet(graph, most)).or_else(|error| fail(i, error))?;
        }
    }
    Err(Error::unresolved("the faces could not be brought to agree", graph.nodes[0].point))
}

/// Moves rings by whole periods: the outer one to where its surface starts, the others into it.
fn gather(surface: &Surface, rings: &[Ring], outer: usize) -> Vec<Outline> {
    let rect = rings[outer].outline.rect;
    let shift = Vec2::from([0, 1].map(|axis| {
        let Some(period) = super::rings::open_period(surface, axis) else { return 0.0 };
        let start = if let Surface::Freeform(freeform) = surface { freeform.form().domain(axis)[0] } else { 0.0 };
        let place =
            if surface.has_fixed_seam(axis) { lerp(rect.0[axis], 0.5) } else { rect.0[axis][0] + PAST_START * period };
        -((place - start) / period).floor() * period
    }));
    let border = rings[outer].outline.shifted(shift);
    let inside = |ring: &Ring| {
        let uv = ring.outline.sides[0].0.along(0.371);
        let closed = (0..2).any(|axis| surface.period(axis).is_some());
        ring.outline
            .shifted(closed.then(|| border.enclosed(surface, uv)).flatten().map_or(Vec2::zero(), |lift| lift - uv))
    };
    rings.iter().enumerate().map(|(i, ring)| if i == outer { border.clone() } else { inside(ring) }).collect()
}

/// Moves a hole's pcurves by their error of fit, so that it meets the loop that it touches in one point of the parameter plane.
/// If it reaches over by however little, OpenCASCADE's mesher finds that the loops cross, and leaves the face out.
fn seated(surface: &Surface, hole: &Loop, others: &[Loop]) -> Loop {
    fn corners(of: &Loop) -> impl Iterator<Item = (&Vertex, Vec2)> {
        of.coedges().enumerate().map(|(side, used)| (used.ends()[0], of.outline().start(side)))
    }
    let own = FxHashMap::from_iter(corners(hole).map(|(vertex, uv)| (vertex.id(), uv)));
    let mut shared = others.iter().flat_map(corners).filter_map(|(vertex, to)| Some((*own.get(&vertex.id())?, to)));
    let is_misfit =
        |&(from, to): &(Vec2, Vec2)| from.distance(to) < NEAR && surface.point(from).distance(surface.point(to)) < FIT;
    let Some((from, to)) = shared.find(is_misfit) else { return hole.clone() };
    Loop::new(hole.coedges().map(|used| used.edge.clone()).collect(), hole.outline().shifted(to - from), None)
}

fn face(graph: &Graph, made: &Assembly, proto: &ProtoFace, rings: &[Ring]) -> Result<(Face, Vec<Loop>)> {
    let place = || proto.half_edges.first().map_or(Vec3::zero(), |&half| graph.along(half, 0.5).0);
    let flat = !rings.iter().any(Ring::wraps);
    let rings: &[Ring] = &rings.iter().flat_map(|ring| ring.unpinched(graph, &proto.surface)).collect::<Vec<_>>();
    let outer = (0..rings.len()).find(|&i| flat && rings[i].area > 0.0);
    let outer = outer.ok_or_else(|| Error::unresolved("a face has no outer loop", place()))?;
    let mut fresh = Vec::with_capacity(rings.len());
    for (ring, outline) in rings.iter().zip(gather(&proto.surface, rings, outer)) {
        let edge = |(side, (pcurve, _)): (&Side, &(crate::geometry::Pcurve, bool))| match *side {
            Side::HalfEdge(half) => made.edges[half.segment].clone(),
            Side::Pole(node) => {
                made.vertices[node].clone().map(|at| Edge::degenerate(at, pcurve.range(), graph.nodes[node].tolerance))
            }
        };
        let edges = ring.sides.iter().zip(&outline.sides).map(edge).collect::<Option<_>>();
        fresh.push(Loop::new(edges.ok_or_else(|| Error::unresolved("a face lost an edge", place()))?, outline, None));
    }
    fresh[..=outer].rotate_right(1);
    let touching = Loop::any_touch(&fresh);
    if touching && !proto.surface.is_plane() {
        (1..fresh.len()).for_each(|i| fresh[i] = seated(&proto.surface, &fresh[i], &fresh[..i]));
    }
    let (border, holes) = (fresh[0].clone(), proto.holes.iter().chain(&fresh[1..]).cloned());
    let (loops, at) = match &proto.base {
        Some((base, seen)) => {
            let at = base.outer().0;
            let changes = seen.iter().map(|&i| (i, (i == at).then(|| border.clone())));
            (base.loops().edited(changes, holes.collect()), at - seen.partition_point(|&i| i < at))
        }
        None => ([border.clone()].into_iter().chain(holes).collect(), 0),
    };
    let face = Face::with_outer(proto.surface.clone(), loops, (at, border), touching, proto.reversed);
    Ok((face, fresh))
}

/// A face, with those of its loops that are new.
type Finished = Result<(Face, Vec<Loop>)>;

/// The vertices and edges, and what becomes of each proto-face.
fn make(graph: &Graph, protos: &[ProtoFace], layouts: &[Layout]) -> (Assembly, Vec<Finished>) {
    let mut made = Assembly {
        faces: Vec::new(),
        fresh: Vec::new(),
        vertices: vec![None; graph.nodes.len()],
        edges: vec![None; graph.segments.len()],
    };
    for half in protos.iter().flat_map(|proto| &proto.half_edges) {
        let segment = &graph.segments[half.segment];
        let ends = segment.ends.map(|id| {
            let node = &graph.nodes[id];
            let new = || node.original.clone().unwrap_or_else(|| Vertex::new(node.point, node.tolerance));
            made.vertices[id].get_or_insert_with(new).clone()
        });
        let new = || {
            graph
                .original(half.segment)
                .cloned()
                .unwrap_or_else(|| Edge::new(segment.path.shortened(), ends, segment.tolerance))
        };
        made.edges[half.segment].get_or_insert_with(new);
    }
    let jobs: Vec<(&ProtoFace, &Layout)> = protos.iter().zip(layouts).collect();
    let faces = map_all(&jobs, |(proto, layout)| match (layout, &proto.original) {
        (None, Some((face, _))) => Ok((face.flipped(face.is_reversed() != proto.reversed), Vec::new())),
        _ => face(graph, &made, proto, layout.as_ref().map_or(&[], |laid| &laid.1)),
    });
    (made, faces)
}

/// Makes the faces of `protos`. Whether they are valid is for the gate to say.
pub fn assemble(graph: &mut Graph, protos: &mut [ProtoFace]) -> Result<Assembly> {
    let layouts = settle(graph, protos, &mut |_, error| Err(error))?;
    let (made, faces) = make(graph, protos, &layouts);
    let (faces, fresh) = faces.into_iter().collect::<Result<_>>()?;
    Ok(Assembly { faces, fresh, ..made })
}

/// Makes each face that can be made.
pub fn assemble_each(graph: &mut Graph, protos: &mut [ProtoFace]) -> Vec<Result<Face>> {
    let mut faults: Vec<Option<Error>> = vec![None; protos.len()];
    let mut note = |i: usize, error: Error| {
        faults[i].get_or_insert(error);
        Ok(())
    };
    match settle(graph, protos, &mut note) {
        Ok(layouts) => make(graph, protos, &layouts)
            .1
            .into_iter()
            .zip(faults)
            .map(|(face, fault)| fault.map_or(face.map(|made| made.0), Err))
            .collect(),
        Err(error) => vec![Err(error); protos.len()],
    }
}
