//! The edges of a solid as mere neighbourhoods, whose curves are found once its faces have settled.

use crate::assemble::ProtoFace;
use crate::geometry::Surface;
use crate::numeric::error::{Defect, Error, Result};
use crate::numeric::tolerance::{LINEAR, SMOOTH};
use crate::numeric::*;
use crate::ops::local::{Guide, Meeting, Workbench, lengthened};
use crate::topology::{Bounded, Entity, Face, History, Shape};
use std::collections::{BTreeMap, BTreeSet};

/// A surface is lengthened by this many times the move, or the size of the gap.
const LENGTHENING: f64 = 2.0;

/// What is to become of a face.
pub enum Fate {
    Stays,
    Moves,
    Goes,
}

/// An edge to be.
#[derive(Clone)]
pub struct Adjacency {
    /// The edges that it stands for, and where the first of them was.
    pub segments: Vec<usize>,
    pub guide: Option<Guide>,
    pub ends: [usize; 2],
    /// The faces on its left and right.
    pub sides: [usize; 2],
    /// If they are tangent and stay so, the surface that the guide is on.
    pub smooth_on: Option<Surface>,
    pub tolerance: f64,
}

#[derive(Clone)]
pub struct Skeleton<'a> {
    pub bench: Workbench<'a>,
    pub adjacencies: BTreeMap<usize, Adjacency>,
    /// For each face: whether it has a new surface, whether it goes, and how many edges it has lost.
    pub changed: Vec<bool>,
    pub going: Vec<bool>,
    pub losses: Vec<usize>,
    /// The nodes whose places are still to be found.
    pub unplaced: BTreeSet<usize>,
}

impl Adjacency {
    pub fn meeting<'a>(&'a self, bench: &'a Workbench) -> Meeting<'a> {
        let above = self.guide.as_ref().zip(self.smooth_on.as_ref());
        Meeting { surfaces: self.sides.map(|face| bench.surface(face)), above, tolerance: 2.0 * self.tolerance }
    }

    /// Whether it has always ended where it starts.
    pub fn is_ring(&self, bench: &Workbench) -> bool {
        self.segments
            .first()
            .is_some_and(|&segment| bench.graph.segments[segment].ends[0] == bench.graph.segments[segment].ends[1])
    }

    /// The guide's parameters at its ends.
    pub fn span(&self, bench: &Workbench) -> Option<Range> {
        let guide = self.guide.as_ref()?;
        Some([0, 1].map(|end| guide.station(bench.graph.nodes[self.ends[end]].point, guide.range()[end])))
    }
}

impl<'a> Skeleton<'a> {
    /// `shift` is how the faces that move do so.
    pub fn new(shape: &'a Shape, fates: Vec<Fate>, shift: Vec3) -> Result<Self> {
        let (mut bench, count) = (Workbench::new(shape)?, fates.len());
        let changed: Vec<bool> = fates.iter().map(|fate| matches!(fate, Fate::Moves)).collect();
        let going: Vec<bool> = fates.iter().map(|fate| matches!(fate, Fate::Goes)).collect();
        let gap = (0..count).filter(|&face| going[face]).map(|face| shape.faces()[face].bounding_box().diagonal());
        bench.lengthen_round(|face| changed[face] || going[face], LENGTHENING * gap.fold(shift.magnitude(), f64::max));
        let (mut adjacencies, mut unplaced) = (BTreeMap::new(), BTreeSet::new());
        for (id, sides) in bench.sides.iter().enumerate().filter_map(|(id, sides)| Some((id, (*sides)?))) {
            let (segment, moved) = (&bench.graph.segments[id], sides.into_iter().find(|&face| changed[face]));
            let by = Transform::shift(if moved.is_some() { shift } else { Vec3::zero() });
            let smooth_on =
                (bench.turn(id, 0.43).abs() < SMOOTH).then(|| bench.surface(moved.unwrap_or(sides[0])).clone());
            let smooth_on = smooth_on.map(|surface| if shift.is_zero() { surface } else { surface.transformed(&by) });
            let guide = Some(Guide::new(
                if shift.is_zero() { segment.path.clone() } else { segment.path.transformed(&by) },
                true,
            ));
            unplaced.extend(segment.ends.into_iter().filter(|_| moved.is_some()));
            adjacencies.insert(
                id,
                Adjacency {
                    segments: vec![id],
                    guide,
                    ends: segment.ends,
                    sides,
                    smooth_on,
                    tolerance: segment.tolerance,
                },
            );
        }
        for (face, fate) in fates.into_iter().enumerate() {
            match fate {
                Fate::Stays => {}
                Fate::Goes => bench.protos[face].origins.clear(),
                Fate::Moves => bench.shift_face(face, shift),
            }
        }
        for adjacency in adjacencies.values_mut() {
            let middle = adjacency
                .guide
                .as_ref()
                .filter(|_| adjacency.smooth_on.is_some())
                .map(|guide| guide.at(lerp(guide.range(), 0.43)));
            let stays = !adjacency.sides.iter().any(|&face| changed[face] || going[face]);
            if !stays && middle.is_some_and(|(point, along)| adjacency.meeting(&bench).onto(point, along).is_none()) {
                adjacency.smooth_on = None;
            }
        }
        Ok(Self { bench, adjacencies, changed, going, losses: vec![0; count], unplaced })
    }

    /// Whether an adjacency is still the edge that it was.
    fn is_untouched(&self, adjacency: &Adjacency) -> bool {
        let [segment] = adjacency.segments[..] else { return false };
        let same = self.bench.sides[segment] == Some(adjacency.sides)
            && self.bench.graph.segments[segment].ends == adjacency.ends;
        same && !adjacency.sides.iter().any(|&face| self.changed[face]) && self.bench.graph.original(segment).is_some()
    }

    /// Points that lead from an adjacency's start to its end.
    fn waypoints(&self, adjacency: &Adjacency) -> Option<Vec<Vec3>> {
        let [first, last] = adjacency.ends.map(|node| self.bench.graph.nodes[node].point);
        let mut points = vec![first];
        if let Some((guide, span)) =
            adjacency.guide.as_ref().zip(adjacency.span(&self.bench)).filter(|found| !found.0.curve().is_line())
        {
            let (meeting, count) = (adjacency.meeting(&self.bench), guide.breaks(span).len().clamp(3, 2000));
            for (point, along) in steps(span, count).take(count).skip(1).map(|t| guide.at(t)) {
                points.push(meeting.onto(point, along)?);
            }
        }
        points.push(last);
        Some(points)
    }

    pub fn finish(mut self) -> Result<(Shape, History)> {
        self.settle()?;
        let (kept, new): (Vec<&Adjacency>, Vec<&Adjacency>) =
            self.adjacencies.values().partition(|adjacency| self.is_untouched(adjacency));
        let curve = |adjacency: &&Adjacency| adjacency.meeting(&self.bench).through(&self.waypoints(adjacency)?);
        let (paths, kept): (_, BTreeSet<usize>) =
            (map_all(&new, curve), kept.iter().map(|adjacency| adjacency.segments[0]).collect());
        (0..self.bench.sides.len())
            .filter(|segment| !kept.contains(segment))
            .for_each(|segment| self.bench.remove(segment));
        for (adjacency, path) in new.into_iter().zip(paths) {
            let place = self.bench.graph.nodes[adjacency.ends[0]].point;
            let id = self.bench.add_edge(
                path.ok_or_else(|| Error::invalid("two faces would no longer meet", place))?,
                adjacency.ends,
                adjacency.sides,
            );
            let segment = &mut self.bench.graph.segments[id];
            segment.origins.extend(adjacency.segments.iter().map(|&old| self.bench.shape.edges()[old].id()));
            segment.fixed_seam = adjacency.sides[0] == adjacency.sides[1];
        }
        let shape = self.bench.shape;
        let (result, history) = self.bench.untangled(self.changed.contains(&true))?;
        for (old, successors) in shape.faces().iter().zip(history.successors(0, Entity::Face)) {
            if let Some(place) = successors.into_iter().find_map(|new| lapped(old, &result.faces()[new])) {
                return Err(Defect::FacesCross.at("faces run into each other", place));
            }
        }
        Ok((result, history))
    }

    /// Moves a node, unless it is there already.
    pub fn put(&mut self, node: usize, point: Vec3) {
        let node = &mut self.bench.graph.nodes[node];
        if node.point.distance(point) > 0.01 * LINEAR {
            (node.point, node.original) = (point, None);
        }
    }
}

/// Where a face that went most of the way round its surface has grown past a full turn. Its edges then bound the gap
/// between its old ends, which is a sound face but not the one that was meant.
fn lapped(old: &Face, new: &Face) -> Option<Vec3> {
    let middle = new.surface().point(new.rect().at(0.5, 0.5));
    let in_gap = |axis: usize| {
        let (period, was) = (old.surface().period(axis).filter(|_| new.surface().period(axis).is_some())?, old.rect());
        let center = was.at(0.5, 0.5)[axis];
        let apart = || (nearest_turn(old.surface().parameters(middle, None)[axis], center, period) - center).abs();
        (was.width(axis) - new.rect().width(axis) > period / 2.0 && apart() > was.width(axis) / 2.0).then_some(middle)
    };
    (0..2).find_map(in_gap)
}

impl Workbench<'_> {
    /// Lengthens the surfaces of some faces, and of all that share a vertex with them.
    fn lengthen_round(&mut self, is_edited: impl Fn(usize) -> bool, reach: f64) {
        let at_vertices = self.spokes.iter().map(|spokes| spokes.iter().map(|&half| self.left(half)));
        let near = BTreeSet::from_iter(at_vertices.filter(|faces| faces.clone().any(&is_edited)).flatten());
        for face in near {
            lengthened(&self.shape.faces()[face], reach).into_iter().for_each(|long| self.protos[face].surface = long);
        }
    }

    /// Moves the surface of one of the shape's faces. All of its edges have to be made again.
    fn shift_face(&mut self, face: usize, by: Vec3) {
        let old = &mut self.protos[face];
        let moved = ProtoFace::new(old.surface.transformed(&Transform::shift(by)), old.reversed, Vec::new());
        *old = ProtoFace { origins: std::mem::take(&mut old.origins), ..moved };
    }
}
