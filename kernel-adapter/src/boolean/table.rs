//! The shared table of a boolean: the operands, and one graph of the faces that are near another operand.

use crate::assemble::{Draft, Graph, Half};
use crate::geometry::Probe;
use crate::math::search::BoxIndex;
use crate::math::*;
use crate::tolerance::fuzz;
use crate::topology::{Bounded, Edge, EdgeId, Face, Place, Shape, Shell, Vertex, VertexId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Solids that are known not to overlap each other.
pub struct Operand<'a> {
    pub input: usize,
    pub shells: Vec<&'a Shell>,
    pub hull: Bounds,
}

/// A face that is near another operand.
pub struct Active<'a> {
    pub operand: usize,
    /// The number of its shell in the operand, and its position in the shell.
    pub slot: (usize, usize),
    pub face: &'a Face,
    pub draft: Draft,
    /// The least tolerance of its edges: how well its surface is known.
    pub tolerance: f64,
    /// Links that lie on its surface and may run across it, each with the face that it comes from.
    pub imprints: Vec<(usize, usize)>,
    /// The faces of other operands on the same surface.
    pub twins: Vec<usize>,
}

/// What the boolean knows of a node.
pub struct Spot {
    /// How near something must come to be at the node.
    pub reach: f64,
    /// The operand that has it to itself, if one does.
    pub owner: Option<usize>,
}

/// What the boolean knows of a link that it started with or found.
#[derive(Default)]
pub struct Track {
    /// A face that it bounds, or none for a section.
    pub face: Option<usize>,
    /// Nodes that are known to be on it.
    pub nodes: SmallVec<[usize; 2]>,
}

#[derive(Default)]
pub struct Table<'a> {
    pub operands: Vec<Operand<'a>>,
    pub operand_index: BoxIndex,
    pub faces: Vec<Active<'a>>,
    pub face_index: BoxIndex,
    pub graph: Graph,
    pub spots: Vec<Spot>,
    pub node_index: BoxIndex,
    pub tracks: Vec<Track>,
    /// For each link, whether it is on more than one operand.
    pub shared: Vec<bool>,
}

impl Active<'_> {
    /// Where a point is in the face, if it is within `reach` of the surface.
    pub fn place(&self, point: Vec3, reach: f64) -> Place {
        let mut probe = Probe::new(self.face.surface());
        let near =
            self.face.hull().grown(reach).contains(point) && probe.level(point).distance <= reach + self.tolerance;
        if near { self.face.locate(point, reach, probe.last) } else { Place::Outside }
    }
}

/// What is remembered while one operand is loaded.
struct Loading {
    operand: usize,
    /// Nothing outside it can change.
    zone: Bounds,
    nodes: FxHashMap<VertexId, usize>,
    links: FxHashMap<EdgeId, usize>,
}

impl<'a> Table<'a> {
    pub fn load(inputs: &'a [Shape]) -> Self {
        let mut table = Self::default();
        for (input, shape) in inputs.iter().enumerate() {
            let operand = |shells: Vec<&'a Shell>| Operand {
                input,
                hull: Bounds::around(shells.iter().map(|s| s.hull())),
                shells,
            };
            match shape.is_apart() {
                true => table.operands.push(operand(shape.shells_by_solid().flatten().collect())),
                false => table.operands.extend(shape.shells_by_solid().map(|shells| operand(shells.iter().collect()))),
            }
        }
        table.operand_index = BoxIndex::new(table.operands.iter().map(|operand| operand.hull));
        for operand in 0..table.operands.len() {
            let mut loading = Loading {
                operand,
                zone: table.zone(operand),
                nodes: FxHashMap::default(),
                links: FxHashMap::default(),
            };
            for (number, shell) in table.operands[operand].shells.clone().into_iter().enumerate() {
                for (position, face) in shell.overlapping(loading.zone) {
                    table.load_face(&mut loading, face, (number, position));
                }
            }
        }
        table.face_index = BoxIndex::new(table.faces.iter().map(|active| active.face.hull()));
        table
    }

    /// Where other operands are, and all of each closed face there, since its seam may have to move.
    fn zone(&self, operand: usize) -> Bounds {
        let own = &self.operands[operand];
        let others = self.operand_index.overlapping(&own.hull).into_iter().filter(|&other| other != operand);
        let near = Bounds::around(others.map(|other| self.operands[other].hull.common(own.hull)));
        let faces = own.shells.iter().flat_map(|shell| shell.overlapping(near)).map(|(_, face)| face);
        let closed = faces.filter(|face| (0..2).any(|axis| face.surface().period(axis).is_some()));
        near.union(Bounds::around(closed.map(Face::hull)))
    }

    pub fn add_node(&mut self, point: Vec3, reach: f64) -> usize {
        self.spots.push(Spot { reach, owner: None });
        self.node_index.push(Bounds::ball(point, reach));
        self.graph.add_node(point, 0.0)
    }

    /// The nearest node that a point with this tolerance is at.
    pub fn node_at(&self, point: Vec3, tolerance: f64, accept: impl Fn(usize) -> bool) -> Option<usize> {
        let apart = |node: usize| self.graph.nodes[node].point.distance(point);
        let near = self.node_index.overlapping(&Bounds::ball(point, tolerance)).into_iter();
        near.filter(|&node| apart(node) <= tolerance + self.spots[node].reach && accept(node))
            .min_by(|&a, &b| apart(a).total_cmp(&apart(b)))
    }

    /// Notes that a point of another operand is at a node.
    pub fn meet_at(&mut self, node: usize, point: Vec3, tolerance: f64) {
        let reach = tolerance + self.graph.nodes[node].point.distance(point).min(tolerance);
        self.spots[node] = Spot { reach: self.spots[node].reach.max(reach), owner: None };
        self.graph.nodes[node].spare = true;
    }

    fn load_vertex(&mut self, loading: &mut Loading, vertex: &Vertex) -> usize {
        if let Some(&node) = loading.nodes.get(&vertex.id()) {
            return node;
        }
        let (point, tolerance) = (vertex.point(), vertex.tolerance().max(fuzz(vertex.point())));
        let frozen = !loading.zone.overlaps(&Bounds::ball(point, tolerance));
        let foreign = |node: usize| {
            self.spots[node].owner != Some(loading.operand)
                || self.graph.nodes[node].point.distance(point) < fuzz(point)
        };
        let node = match (!frozen).then(|| self.node_at(point, tolerance, foreign)).flatten() {
            Some(node) if self.spots[node].owner == Some(loading.operand) => node,
            Some(node) => {
                self.meet_at(node, point, tolerance);
                node
            }
            None => {
                self.spots.push(Spot { reach: tolerance, owner: Some(loading.operand) });
                self.node_index.push(if frozen { Bounds::EMPTY } else { Bounds::ball(point, tolerance) });
                let id = self.graph.add_node(point, vertex.tolerance());
                let node = &mut self.graph.nodes[id];
                (node.original, node.frozen, node.spare) = (Some(vertex.clone()), frozen, false);
                id
            }
        };
        self.graph.nodes[node].origins.push(vertex.id());
        loading.nodes.insert(vertex.id(), node);
        node
    }

    fn load_edge(&mut self, loading: &mut Loading, edge: &Edge) -> usize {
        if let Some(&link) = loading.links.get(&edge.id()) {
            return link;
        }
        let ends = edge.vertices().each_ref().map(|vertex| self.load_vertex(loading, vertex));
        let id = self.graph.add_link(edge.path().clone(), ends);
        let link = &mut self.graph.links[id];
        (link.tolerance, link.original, link.frozen) =
            (edge.tolerance(), Some(edge.clone()), !edge.hull().overlaps(&loading.zone));
        link.origins.push(edge.id());
        self.tracks.push(Track { face: Some(self.faces.len()), ..Track::default() });
        loading.links.insert(edge.id(), id);
        id
    }

    fn load_face(&mut self, loading: &mut Loading, face: &'a Face, slot: (usize, usize)) {
        let surface = face.surface();
        let mut draft = Draft::new(surface.clone(), face.is_reversed(), Vec::new());
        let zone = if surface.is_plane() && !face.loops_touch() { loading.zone } else { face.hull() };
        let mut loops: Vec<_> = face.loops().overlapping(zone).collect();
        if let Err(at) = loops.binary_search_by_key(&face.outer().0, |found| found.0) {
            loops.insert(at, (face.outer().0, &face.outer().1));
        }
        if loops.len() < face.loops().len() {
            draft.base = Some((face.clone(), loops.iter().map(|found| found.0).collect()));
        }
        let (mut edges, mut tolerance) = (Vec::new(), f64::INFINITY);
        for coedge in loops.iter().flat_map(|found| found.1.coedges()) {
            tolerance = tolerance.min(coedge.edge.tolerance());
            let fixed_seam = coedge.is_fixed_seam(surface);
            if coedge.is_border() || fixed_seam {
                let link = self.load_edge(loading, coedge.edge);
                self.graph.links[link].fixed_seam |= fixed_seam;
                draft.halves.push(Half::new(link, coedge.forward));
                draft.traces.insert(link, coedge.trace.clone());
                edges.push(coedge.edge.id());
            } else {
                for vertex in coedge.edge.vertices() {
                    let node = self.load_vertex(loading, vertex);
                    self.graph.nodes[node].spare = true;
                    draft.seam_nodes.extend((!draft.seam_nodes.contains(&node)).then_some(node));
                }
            }
        }
        draft.original = Some((face.clone(), edges));
        draft.origins.push(face.id());
        self.faces.push(Active {
            operand: loading.operand,
            slot,
            face,
            draft,
            tolerance,
            imprints: Vec::new(),
            twins: Vec::new(),
        });
    }

    /// The operand of the edge that a link was cut from.
    pub fn owner(&self, link: usize) -> Option<usize> {
        self.tracks[self.graph.links[link].root].face.map(|face| self.faces[face].operand)
    }

    pub fn link_hull(&self, link: usize) -> Bounds {
        self.graph.links[link].path.bounds().grown(2.0 * self.graph.links[link].tolerance)
    }
}
