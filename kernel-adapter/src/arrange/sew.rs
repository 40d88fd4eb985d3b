//! Joins the kept regions along their segments: each edge gets two faces, and neighbours on one surface become one face.
//!
//! Where solids touch along a line, four or more regions share a segment. They are paired so that each pair has material
//! between them, and each pair gets a copy of its own.
//!
//! ```text
//!     ████│           Seen along the line. The two faces of each solid are a pair,
//!     ────●────       so the solids stay separate and each edge has two faces.
//!         │████
//! ```

use super::coincide::interchangeable;
use super::overlay::Overlay;
use super::split::Region;
use crate::assemble::{Graph, ProtoFace, Use, pair_up, uses};
use crate::geometry::{Outline, Pcurve, Surface};
use crate::numeric::error::{Error, Result};
use crate::numeric::sets::Sets;
use crate::numeric::tolerance::fuzz;
use crate::numeric::*;
use crate::topology::Loop;
use smallvec::SmallVec;

/// The pairs of regions that have different segments in one place, as where a solid touches itself along a line.
fn slits(graph: &Graph, uses: &[SmallVec<[Use; 2]>]) -> Vec<[usize; 2]> {
    let ends = |segment: usize| (graph.segments[segment].ends.iter().min(), graph.segments[segment].ends.iter().max());
    let mut segments: Vec<usize> = (0..uses.len()).filter(|&segment| !uses[segment].is_empty()).collect();
    segments.sort_by_key(|&segment| ends(segment));
    let pairs = segments
        .chunk_by(|&a, &b| ends(a) == ends(b))
        .flat_map(|group| (1..group.len()).flat_map(move |i| (0..i).map(move |j| (group[i], group[j]))));
    let twins = pairs.filter(|&(a, b)| graph.runs_along(a, b).is_some());
    twins.flat_map(|(a, b)| uses[a].iter().flat_map(move |a| uses[b].iter().map(|b| [a.proto, b.proto]))).collect()
}

/// A hole of a plane face, on another plane that is the same up to its frame.
fn relaid(hole: &Loop, surface: &Surface, flip: bool) -> Option<Loop> {
    let mut coedges: Vec<_> = hole.coedges().collect();
    if flip {
        coedges.reverse();
    }
    let side = |c: &crate::topology::Coedge| {
        Some((Pcurve::project(surface, c.edge.path(), c.edge.tolerance(), c.edge.reach())?, c.forward != flip))
    };
    let outline = Outline::new(coedges.iter().map(side).collect::<Option<_>>()?, Vec2::zero());
    Some(Loop::new(coedges.iter().map(|coedge| coedge.edge.clone()).collect(), outline, None))
}

fn absorb(into: &mut ProtoFace, mut other: ProtoFace) {
    let flip = into.reversed != other.reversed;
    into.holes.extend(other.take_holes().iter().filter_map(|hole| relaid(hole, &into.surface, flip)));
    into.absorb(other);
}

impl Overlay<'_> {
    fn continues(&self, graph: &Graph, segment: usize, a: &Region, b: &Region) -> bool {
        let point = graph.segments[segment].path.along(0.5).0;
        let outward =
            |region: &Region| region.proto.surface.signed_distance(point).normal * sign(!region.proto.reversed);
        let (first, second) = (self.faces[a.face].face, self.faces[b.face].face);
        first.surface_type() == second.surface_type()
            && outward(a).dot(outward(b)) > 0.999
            && interchangeable(first, second, 0.5 * fuzz(point))
    }

    /// The faces of the result, each with the active face whose place it takes.
    pub fn sew(&self, graph: &mut Graph, mut regions: Vec<Region>) -> Result<Vec<Region>> {
        const DROPPED: usize = usize::MAX;
        let mut uses = uses(graph, regions.iter().map(|region| &region.proto).enumerate());
        for (segment, uses) in graph.segments.iter().zip(&uses).filter(|(segment, _)| !segment.frozen) {
            if 2 * uses.iter().filter(|used| used.along).count() != uses.len() {
                return Err(Error::unresolved("the result would be open along an edge", segment.path.along(0.5).0));
            }
        }
        let is_unsurveyed = |segment: usize| {
            let mut operands =
                uses[segment].iter().map(|used| &self.operands[self.faces[regions[used.proto].face].operand]);
            operands.any(|operand| operand.tangled && !operand.surveyed)
        };
        let shared: Vec<usize> = (0..uses.len())
            .filter(|&segment| !uses[segment].is_empty() && (self.shared[segment] || is_unsurveyed(segment)))
            .collect();
        let (mut sets, mut dropped) = (Sets::new(regions.len()), Vec::new());
        let mut waiting = shared.clone();
        // A face cannot have two edges in one place, so the faces on either side of a slit stay apart.
        let slits = slits(graph, &uses);
        // Where more than two faces meet, merging some may show that others are one face, touched along the segment.
        for _ in 0..8 {
            let before = dropped.len();
            for &segment in &waiting {
                let here = &mut uses[segment];
                let mut pairs = here
                    .iter()
                    .filter(|a| a.along)
                    .flat_map(|a| here.iter().filter(|b| !b.along).map(move |b| [*a, *b]));
                let mut gone = pairs.find(|[a, b]| sets.find(a.proto) == sets.find(b.proto));
                if gone.is_none() && !here.is_empty() {
                    let pairs = if let [a, b] = here[..] {
                        vec![[a, b]]
                    } else {
                        pair_up(graph, segment, here, |i| &regions[i].proto)?
                    };
                    gone = pairs
                        .into_iter()
                        .find(|[a, b]| self.continues(graph, segment, &regions[a.proto], &regions[b.proto]));
                }
                let on_fixed_seam = |used: &Use| {
                    graph.segments[segment].fixed_seam
                        && (0..2).any(|axis| regions[used.proto].proto.surface.has_fixed_seam(axis))
                };
                let mut across_slit = |pair: &[Use; 2]| {
                    let [a, b] = pair.map(|used| sets.find(used.proto));
                    a != b && slits.iter().any(|slit| [[a, b], [b, a]].contains(&slit.map(|region| sets.find(region))))
                };
                if let Some(pair) = gone.filter(|pair| !on_fixed_seam(&pair[0]) && !across_slit(pair)) {
                    sets.join(pair[0].proto, pair[1].proto);
                    here.retain(|used| pair.iter().all(|gone| (gone.proto, gone.at) != (used.proto, used.at)));
                    dropped.extend(pair);
                    graph.segments[segment].ends.into_iter().for_each(|node| graph.nodes[node].spare = true);
                }
            }
            waiting.retain(|&segment| {
                uses[segment].len() > 2
                    || (uses[segment].len() == 2
                        && dropped[before..]
                            .iter()
                            .any(|d: &Use| regions[d.proto].proto.half_edges[d.at].segment == segment))
            });
            if dropped.len() == before {
                break;
            }
        }
        // An old edge between two faces that have become one elsewhere would be left as a slit.
        for (segment, here) in uses.iter().enumerate() {
            let (old, &[a, b]) = (&graph.segments[segment], &here[..]) else { continue };
            if !self.shared[segment]
                && !old.frozen
                && !old.fixed_seam
                && regions[a.proto].face != regions[b.proto].face
                && sets.find(a.proto) == sets.find(b.proto)
            {
                old.ends.into_iter().for_each(|node| graph.nodes[node].spare = true);
                dropped.extend([a, b]);
            }
        }
        for segment in shared.into_iter().filter(|&segment| uses[segment].len() > 2) {
            for pair in pair_up(graph, segment, &uses[segment], |i| &regions[i].proto)?.into_iter().skip(1) {
                let copy = graph.add_part(segment, graph.segments[segment].path.range(), graph.segments[segment].ends);
                pair.iter().for_each(|used| regions[used.proto].proto.half_edges[used.at].segment = copy);
            }
        }
        dropped.iter().for_each(|used| regions[used.proto].proto.half_edges[used.at].segment = DROPPED);
        let mut regions: Vec<Option<Region>> = regions.into_iter().map(Some).collect();
        let merged = sets.groups().into_iter().map(|group| {
            let mut members: Vec<Region> = group.into_iter().filter_map(|i| regions[i].take()).collect();
            let keeper = members.iter().position(|region| region.proto.base.is_some()).unwrap_or(0);
            let mut region = members.remove(keeper);
            for other in members {
                absorb(&mut region.proto, other.proto);
            }
            region.proto.half_edges.retain(|half| half.segment != DROPPED);
            region
        });
        Ok(merged.collect())
    }
}
