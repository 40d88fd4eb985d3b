//! Makes faces of the moved surfaces and their borders. They need not close up, and may cross.

use super::charts::{Chart, charts};
use super::clip::{Clipped, Clipper, Piece, periods};
use super::links::{Joint, Links};
use super::side::{Kind, Rail, Side, Tip};
use crate::assemble::{Graph, HalfEdge, ProtoFace, assemble, regions};
use crate::geometry::fit::fit_within;
use crate::geometry::{Form, Path, Pcurve, Surface};
use crate::numeric::error::{Error, Result};
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::{FREEFORM_FIT, LINEAR, NEAR, SAMPLING_MARGIN, fuzz};
use crate::numeric::*;
use crate::topology::{Edge, Entity, Face, Tags};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A fence that is within this of a face lies on it. The gap is measured, and carried as its tolerance.
const RESTING_GAP: f64 = 2.0 * NEAR;

/// What the sheets for one face, or for the bridge of an edge or a vertex, are cut from.
pub struct Plan {
    pub source: (Entity, usize),
    pub surface: Surface,
    pub reversed: bool,
    pub loops: Vec<Vec<Side>>,
    /// The winding number outside the loops.
    pub base: i32,
    pub charts: Vec<Chart>,
}

/// A plan, with what is left of it in each chart that has anything.
struct Cutout(Plan, Vec<(usize, Clipped)>);

pub struct Sheets {
    pub faces: Vec<Face>,
    /// What each was made for.
    pub sources: Vec<(Entity, usize)>,
    /// Edges that lie on the surface of a face which they do not bound.
    pub incidences: Vec<(Edge, usize)>,
    pub tags: Tags,
}

impl Plan {
    fn cut_out(self) -> Cutout {
        let clip = |(at, chart): (usize, &Chart)| {
            let clipper = Clipper::new(&self.surface, &self.loops, self.base, &chart.fence, chart.rect);
            let clipped = clipper.clipped();
            // A whole sphere or torus has no border.
            let is_whole = || clipper.covers(chart.rect.at(0.43, 0.57));
            (!clipped.pieces.is_empty() || !clipped.spoilt.is_empty() || is_whole()).then_some((at, clipped))
        };
        let parts = self.charts.iter().enumerate().filter_map(clip).collect();
        Cutout(self, parts)
    }
}

impl Cutout {
    /// The edges whose mitres are not all left.
    fn spoilt(&self) -> impl Iterator<Item = usize> {
        let rails =
            self.0.loops.iter().flatten().filter_map(Side::rail).filter(|rail| rail.mitre && self.0.charts.is_empty());
        self.1.iter().flat_map(|part| part.1.spoilt.iter().copied()).chain(rails.filter_map(|rail| rail.edge))
    }
}

/// The graph of the sheets, while it is made.
struct Builder<'a> {
    links: &'a Links<'a>,
    graph: Graph,
    /// The nodes by their place, and by the vertex that has gone there.
    by_place: (BoxIndex, Vec<usize>),
    placed: FxHashMap<usize, usize>,
    segments: FxHashMap<*const Rail, usize>,
    /// Free segments that lie on another face.
    resting: Vec<(usize, usize)>,
}

impl Builder<'_> {
    /// Tips that are in one place get one node, but a vertex that stays keeps its own.
    fn node(&mut self, tip: Tip) -> usize {
        let (graph, ball) = (&mut self.graph, Bounds::ball(tip.point, fuzz(tip.point) + tip.tolerance));
        if let Some(&known) = tip.vertex.and_then(|vertex| self.placed.get(&vertex)) {
            return known;
        }
        let stays = tip.vertex.filter(|&vertex| graph.nodes[vertex].point == tip.point);
        let ball = if tip.vertex.is_some() { Bounds::ball(tip.point, fuzz(tip.point)) } else { ball };
        let known =
            self.by_place.0.overlapping(&ball).first().map(|&at| self.by_place.1[at]).filter(|_| stays.is_none());
        let node = known.unwrap_or_else(|| {
            let node = stays.unwrap_or_else(|| graph.add_node(tip.point, 0.0));
            self.by_place.0.push(ball);
            self.by_place.1.push(node);
            node
        });
        match tip.vertex {
            Some(vertex) => {
                self.placed.insert(vertex, node);
                let old = graph.nodes[vertex].clone();
                graph.nodes[node].spare = old.spare;
                graph.nodes[node].origins.extend(old.origins.into_iter().filter(|_| node != vertex));
            }
            None => graph.nodes[node].tolerance = graph.nodes[node].tolerance.max(tip.tolerance),
        }
        node
    }

    fn segment(&mut self, rail: &Arc<Rail>) -> usize {
        if let Some(&known) = self.segments.get(&Arc::as_ptr(rail)).or(rail.edge.as_ref().filter(|_| rail.unchanged)) {
            return known;
        }
        let ends = rail.tips.map(|tip| self.node(tip));
        let id = self.graph.add_segment(rail.path.clone(), ends);
        let old =
            rail.edge.map(|edge| (self.graph.segments[edge].origins.clone(), self.graph.segments[edge].fixed_seam));
        let segment = &mut self.graph.segments[id];
        (segment.origins, segment.fixed_seam) = old.unwrap_or_default();
        segment.tolerance = rail.tolerance;
        self.segments.insert(Arc::as_ptr(rail), id);
        id
    }

    /// Cuts each rail wherever one of its sheets has cut it.
    fn cut_rails<'p>(&mut self, pieces: impl Iterator<Item = &'p Piece>) {
        let mut cuts: Vec<(usize, f64, usize)> = Vec::new();
        for (piece, rail) in pieces.filter_map(|piece| Some((piece, piece.side.rail()?))) {
            let segment = self.segment(rail);
            for end in (0..2).filter(|&end| piece.range[end] != rail.path.range()[end]) {
                cuts.push((segment, piece.range[end], self.node(piece.tips[end])));
            }
        }
        cuts.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        cuts.dedup_by_key(|cut| (cut.0, cut.2));
        for of_segment in cuts.chunk_by(|a, b| a.0 == b.0) {
            self.graph.cut(of_segment[0].0, &Vec::from_iter(of_segment.iter().map(|cut| (cut.1, cut.2))));
        }
    }

    /// Where a fold reaches a smooth edge, the fence beside it starts out on the neighbour. They part too slowly for their
    /// crossing to be followed, so the fence stands for it.
    fn note_resting(&mut self, face: usize, segment: usize) {
        let (links, path) = (self.links, &self.graph.segments[segment].path);
        let smooth = links
            .bench
            .border(face)
            .filter_map(|half| links.edges[half.segment].as_ref())
            .filter(|link| link.joint == Joint::Smooth && link.is_alive());
        let gap = |other: usize| {
            let gaps = [0.5, 0.0, 1.0, 0.25, 0.75]
                .into_iter()
                .map(|share| links.carriers[other].surface.signed_distance(path.along(share).0).distance);
            gaps.into_iter()
                .try_fold(0.0, |widest, gap| (gap <= RESTING_GAP).then_some(gap.max(widest)))
                .map(|gap| (other, gap))
        };
        if let Some((other, gap)) = smooth.flat_map(|link| link.faces).filter(|&other| other != face).find_map(gap) {
            let tolerance = &mut self.graph.segments[segment].tolerance;
            *tolerance = tolerance.max(SAMPLING_MARGIN * gap);
            self.resting.push((segment, other));
        }
    }

    /// Adds a piece to the border of a proto-face on a chart. A free one comes with its path.
    fn add(&mut self, proto: &mut ProtoFace, piece: &Piece, path: Option<Path>, lift: Vec2) {
        let mut add = |segment: usize, pcurve: Pcurve| {
            proto.half_edges.push(HalfEdge::new(segment, piece.side.forward));
            proto.pcurves.insert(segment, pcurve.shifted(lift));
        };
        match (piece.side.rail(), path) {
            (Some(rail), _) => {
                let whole = HalfEdge::new(self.segment(rail), true);
                for part in self.graph.current(&[whole]) {
                    let range = self.graph.segments[part.segment].path.range();
                    if (piece.range[0]..=piece.range[1]).contains(&lerp(range, 0.5)) {
                        add(part.segment, piece.side.pcurve.part(range));
                    }
                }
            }
            (None, Some(path)) => {
                let (ends, [from, to]) =
                    (piece.tips.map(|tip| self.node(tip)), piece.range.map(|t| piece.side.pcurve.at(t).0));
                // Beside a fold, sides that are far apart in the parameters can be one line in space, and must not be joined.
                ends.into_iter().for_each(|node| self.graph.nodes[node].spare &= proto.surface.is_analytic());
                if ends[0] != ends[1] || path.bounds().diagonal() > 4.0 * self.graph.reach(ends[0]) {
                    add(self.graph.add_segment(path.clone(), ends), Pcurve::straight(from, to, path.range()));
                }
            }
            (None, None) => {}
        }
    }

    fn protos(&mut self, Cutout(plan, parts): &Cutout, paths: Vec<Vec<Option<Path>>>) -> Result<Vec<ProtoFace>> {
        let mut protos = Vec::new();
        for ((chart, clipped), paths) in parts.iter().map(|(at, clipped)| (&plan.charts[*at], clipped)).zip(paths) {
            let mut proto = ProtoFace::new(chart.surface.clone(), plan.reversed, Vec::new());
            if let (Entity::Face, face) = plan.source {
                proto.origins = self.links.bench.protos[face].origins.clone();
            }
            for (piece, path) in clipped.pieces.iter().zip(paths) {
                let (middle, wanted) = (piece.side.pcurve.at(lerp(piece.range, 0.5)).0, chart.rect.at(0.5, 0.5));
                let cut_open =
                    |axis: usize| periods(&plan.surface)[axis].filter(|_| periods(&chart.surface)[axis].is_none());
                let lift = [0, 1].map(|axis| {
                    cut_open(axis).map_or(0.0, |period| nearest_turn(middle[axis], wanted[axis], period) - middle[axis])
                });
                let (count, is_free) = (proto.half_edges.len(), path.is_some() && !plan.surface.is_analytic());
                self.add(&mut proto, piece, path, lift.into());
                if let ((Entity::Face, face), Some(half)) =
                    (plan.source, proto.half_edges.get(count).filter(|_| is_free))
                {
                    self.note_resting(face, half.segment);
                }
            }
            if proto.half_edges.is_empty() {
                protos.extend(clipped.pieces.is_empty().then_some(proto));
            } else if clipped.whole {
                protos.push(proto);
            } else {
                let rings = proto.rings(&self.graph)?;
                protos.extend(
                    regions(&self.graph, &proto.surface, &rings)?.iter().map(|group| proto.part(&rings, group)),
                );
            }
        }
        Ok(protos)
    }
}

/// The path in space of a pcurve that is straight.
pub fn path_of(surface: &Surface, pcurve: &Pcurve) -> Option<Path> {
    let (range, [from, to]) = (pcurve.range(), pcurve.ends());
    let along = (0..2).find(|&axis| from[axis] == to[axis]).filter(|&axis| surface.is_analytic() || (axis == 0 && surface.is_ruled()) || matches!(surface, Surface::Freeform(swept) if axis == 1 && matches!(swept.form(), Form::Revolution { .. })));
    match along {
        _ if surface.is_plane() => Some(Path::between(surface.point(from), surface.point(to))),
        Some(axis) => surface.iso(axis, from[axis], range),
        None => fit_within(&pcurve.breaks_on(surface), FREEFORM_FIT, |t| surface.point(pcurve.at(t).0))
            .map(|curve| Path::new(curve, range)),
    }
}

impl Links<'_> {
    /// Whether a face keeps its surface and all of its edges.
    fn is_untouched(&self, face: usize) -> bool {
        let stays = |half: HalfEdge| {
            self.edges[half.segment]
                .iter()
                .flat_map(|link| &link.rails)
                .all(|rail| rail.as_ref().is_some_and(|rail| rail.0.unchanged))
        };
        !self.carriers[face].moves() && self.bench.border(face).all(stays)
    }

    fn cutout(&self, face: usize) -> Result<Option<Cutout>> {
        let carrier = &self.carriers[face];
        if !carrier.alive || self.is_untouched(face) {
            return Ok(None);
        }
        let ((loops, base), surface) = (self.border(face)?, carrier.surface.clone());
        let rect = match base {
            0 => Rect::around(loops.iter().flatten().map(|side| side.pcurve.rect())),
            _ => Rect::of([0.0, 1.0].map(|share| carrier.image.at(carrier.face.rect().at(share, share)))),
        };
        let charts =
            if loops.is_empty() && base == 0 { Some(Vec::new()) } else { charts(carrier, rect, [base > 0; 2]) };
        let charts = charts.ok_or_else(|| {
            Error::unresolved("the folds of a moved face could not be followed", carrier.face.middle().0)
        })?;
        Ok(Some(
            Plan { source: (Entity::Face, face), surface, reversed: carrier.face.is_reversed(), loops, base, charts }
                .cut_out(),
        ))
    }

    /// The cutout of each face that changes. An edge whose mitre is spoilt on one of them is set free.
    fn cutouts(&mut self) -> Result<Vec<Option<Cutout>>> {
        let (mut cutouts, mut stale) =
            (Vec::from_iter(self.carriers.iter().map(|_| None)), Vec::from_iter(0..self.carriers.len()));
        while !stale.is_empty() {
            for (cutout, &face) in map_all(&stale, |&face| self.cutout(face)).into_iter().zip(&stale) {
                cutouts[face] = cutout?;
            }
            let spoilt = Vec::from_iter(stale.iter().flat_map(|&face| &cutouts[face]).flat_map(Cutout::spoilt));
            stale = spoilt.iter().flat_map(|&edge| self.bench.sides[edge]).flatten().collect();
            stale.sort_unstable();
            stale.dedup();
            std::collections::BTreeSet::from_iter(spoilt).into_iter().for_each(|edge| self.free(edge));
        }
        Ok(cutouts)
    }

    pub fn sheets(&mut self) -> Result<Sheets> {
        let mut cutouts = self.cutouts()?;
        let bridges =
            self.bridges().map_err(|place| Error::unresolved("no face fits between two moved faces", place))?;
        cutouts.extend(bridges.into_iter().map(|plan| Some(plan.cut_out())));
        let paths = map_all(&cutouts, |cutout| {
            let of_part = |(_, clipped): &(usize, Clipped)| {
                let path = |piece: &Piece| {
                    matches!(piece.side.kind, Kind::Free)
                        .then(|| path_of(&cutout.as_ref()?.0.surface, &piece.side.pcurve.part(piece.range)))?
                };
                clipped.pieces.iter().map(path).collect()
            };
            Vec::from_iter(cutout.iter().flat_map(|cutout| &cutout.1).map(of_part))
        });
        let (by_place, placed, segments) = Default::default();
        let mut builder =
            Builder { links: self, graph: self.bench.graph.clone(), by_place, placed, segments, resting: Vec::new() };
        builder.graph.allowance = self
            .edges
            .iter()
            .flatten()
            .flat_map(|link| link.rails.iter().flatten())
            .flat_map(|rail| rail.0.tips)
            .map(|tip| tip.tolerance)
            .fold(LINEAR, f64::max);
        for tip in self
            .edges
            .iter()
            .flatten()
            .flat_map(|link| link.rails.iter().flatten())
            .flat_map(|rail| rail.0.tips)
            .filter(|tip| tip.vertex.is_some())
        {
            builder.node(tip);
        }
        builder.cut_rails(cutouts.iter().flatten().flat_map(|cutout| &cutout.1).flat_map(|part| &part.1.pieces));
        let (mut protos, mut sources) = (Vec::new(), Vec::new());
        for (at, (cutout, paths)) in cutouts.iter().zip(paths).enumerate() {
            match cutout {
                Some(cutout) => protos.extend(builder.protos(cutout, paths)?),
                None => protos.extend(self.carriers[at].alive.then(|| self.bench.protos[at].clone())),
            }
            sources.resize(protos.len(), cutout.as_ref().map_or((Entity::Face, at), |cutout| cutout.0.source));
        }
        let Builder { mut graph, resting, .. } = builder;
        let (made, mut tags) = (assemble(&mut graph, &mut protos)?, Tags::default());
        made.tag(&graph, &protos, &mut tags);
        // A sheet may cover one of its own rails, which its neighbour still has for an edge.
        let mut incidences = Vec::new();
        let mut sheets_of = vec![Vec::new(); self.carriers.len()];
        sources
            .iter()
            .enumerate()
            .filter(|source| source.1.0 == Entity::Face)
            .for_each(|(at, source)| sheets_of[source.1].push(at));
        for (segment, uses) in crate::assemble::uses(&graph, protos.iter().enumerate()).into_iter().enumerate() {
            let old = graph.segments[segment]
                .origins
                .first()
                .filter(|_| uses.len() == 1)
                .map(|id| self.bench.shape.index().edge_numbers[id]);
            for face in old
                .and_then(|edge| self.edges[edge].as_ref())
                .filter(|link| !link.is_bridged())
                .into_iter()
                .flat_map(|link| link.faces)
            {
                let alone = sheets_of[face].iter().all(|&at| protos[at].surface == protos[sheets_of[face][0]].surface);
                let others = sheets_of[face].iter().filter(|&&at| {
                    alone
                        && sources[at] != sources[uses[0].proto]
                        && protos[at].surface.is_analytic()
                        && protos[at].surface.poles().is_empty()
                });
                incidences.extend(others.filter_map(|&at| Some((made.edges[segment].clone()?, at))));
            }
        }
        for (segment, face) in resting {
            let parts = graph
                .current(&[HalfEdge::new(segment, true)])
                .into_iter()
                .filter_map(|half| made.edges[half.segment].as_ref());
            incidences.extend(parts.flat_map(|edge| sheets_of[face].iter().map(|&at| (edge.clone(), at))));
        }
        Ok(Sheets { faces: made.faces, sources, incidences, tags })
    }
}
