//! Joins the sides of regions that look into one cell.
//!
//! Round each segment, every region faces the next. At the free edge of a sheet the next is the region itself, so a sheet
//! that ends inside a cell has that cell on both sides, and parts nothing.

use super::classify::Classification;
use super::overlay::Overlay;
use super::split::Region;
use crate::assemble::{Graph, HalfEdge, ProtoFace, Segment, Use, in_turn, inner_points, uses};
use crate::numeric::error::Result;
use crate::numeric::sets::Sets;
use crate::numeric::*;

/// A part of a face that nothing crosses.
pub struct Piece<'a> {
    /// Its number among all regions.
    pub number: usize,
    /// The operand of its face, and the position of that in its shell.
    pub operand: usize,
    pub face: usize,

    /// The walls behind it and in front of it.
    pub walls: [usize; 2],
    /// Whether another face lies on it, and points the other way.
    pub is_two_sided: bool,
    /// Whether its face meets others anywhere but along its own edges.
    pub is_cut: bool,
    graph: &'a Graph,
    proto: &'a ProtoFace,
}

impl Piece<'_> {
    /// Its vertices, each with a number that all pieces there share.
    pub fn corners(&self) -> impl Iterator<Item = (usize, Vec3)> {
        self.proto
            .half_edges
            .iter()
            .map(|&half| self.graph.ends(half)[0])
            .map(|node| (node, self.graph.nodes[node].point))
    }

    /// The segments of its border.
    pub fn border(&self) -> impl Iterator<Item = &Segment> {
        self.proto.half_edges.iter().map(|half| &self.graph.segments[half.segment])
    }

    /// Whether a point is within `reach` of its border.
    pub fn has_beside_border(&self, point: Vec3, reach: f64) -> bool {
        self.proto.half_edges.iter().any(|half| self.graph.segments[half.segment].path.within(point, reach).is_some())
    }

    /// Some points inside it, each with the outward normal.
    pub fn points(&self) -> Result<Vec<(Vec3, Vec3)>> {
        let mut proto = self.proto.clone();
        let rings = proto.rings(self.graph)?;
        let inside = inner_points(&proto.surface, &Vec::from_iter(&rings)).into_iter();
        Ok(inside.map(|uv| (proto.surface.point(uv), proto.surface.normal(uv) * sign(!proto.reversed))).collect())
    }
}

impl Overlay<'_> {
    pub fn pieces<'s>(&'s self, regions: &'s [Region], classifications: &[Classification]) -> Vec<Piece<'s>> {
        let piece = |(number, (region, classification)): (usize, (&'s Region, &Classification))| Piece {
            number,
            operand: self.faces[region.face].operand,
            face: self.faces[region.face].slot.1,

            walls: classification.sides.each_ref().map(|side| side.wall),
            is_two_sided: classification.on.iter().any(|on| !on.1),
            is_cut: region.proto.half_edges.iter().any(|half| self.shared[half.segment]),
            graph: &self.graph,
            proto: &region.proto,
        };
        regions
            .iter()
            .zip(classifications)
            .enumerate()
            .filter(|(_, (region, found))| found.leads(region))
            .map(piece)
            .collect()
    }

    /// The sides that face each other round a segment, with that segment. Side `s` of region `r` has the number `2r + s`.
    pub fn facing(&self, regions: &[Region], classifications: &[Classification]) -> Vec<([usize; 2], usize)> {
        let leading = regions.iter().enumerate().filter(|(i, region)| classifications[*i].leads(region));
        let mut pairs = Vec::new();
        let (mut uses, mut passers) = (uses(&self.graph, leading.map(|(i, region)| (i, &region.proto))), Vec::new());
        // A sheet that stops short of parting a face passes through it along a segment that the face's regions do not have.
        for (face, active) in self.faces.iter().enumerate() {
            for &(segment, _) in &active.imprints {
                let has_it = |used: &Use| {
                    regions
                        .get(used.proto)
                        .is_some_and(|region| region.face == face || active.twins.contains(&region.face))
                };
                if !uses[segment].iter().any(has_it) {
                    let (proto, reversed) = (regions.len() + passers.len(), active.proto.reversed);
                    uses[segment].extend([0, 1].map(|at| Use { proto, at, along: (at == 0) != reversed }));
                    passers.push(ProtoFace::new(
                        active.proto.surface.clone(),
                        reversed,
                        HalfEdge::both(segment).into(),
                    ));
                }
            }
        }
        let proto = |i: usize| regions.get(i).map_or_else(|| &passers[i - regions.len()], |region| &region.proto);
        for (segment, here) in uses.iter().enumerate() {
            let round = if here.len() > 2 { in_turn(&self.graph, segment, here, proto) } else { here.to_vec() };
            for (from, to) in round.iter().zip(round.iter().cycle().skip(1)) {
                let [a, b] = [(from.proto, usize::from(from.along)), (to.proto, usize::from(!to.along))];
                let windings =
                    |(region, side): (usize, usize)| Some(&classifications.get(region)?.sides[side].windings);
                if windings(a).is_some() && windings(a) == windings(b) {
                    pairs.push(([2 * a.0 + a.1, 2 * b.0 + b.1], segment));
                }
            }
        }
        pairs
    }

    /// Gives each side the number of the closed wall that it is part of. A cell with voids has several such walls.
    pub fn number_cells(&self, regions: &[Region], classifications: &mut [Classification]) {
        let mut sets = Sets::new(2 * regions.len());
        self.facing(regions, classifications).into_iter().for_each(|([a, b], _)| sets.join(a, b));
        for (i, side) in classifications.iter_mut().flat_map(|classification| &mut classification.sides).enumerate() {
            side.wall = sets.find(i);
        }
    }
}
