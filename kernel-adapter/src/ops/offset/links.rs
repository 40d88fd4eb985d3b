//! What becomes of each edge and vertex, as far as its own faces can tell.
//!
//! A vertex is *placed* if its moved faces have a point in common, and none of its edges shrinks to nothing. An edge between
//! placed vertices is a rail that both of its sheets share. Any other sharp edge is *free*: its sheets run on past each other
//! by a margin, and the arrangement finds out what meets what. Tangent faces must never overlap, so their edge is always a
//! rail, and runs on as a *spur* into the margin.
//!
//! ```text
//!      ┌┄┄┄┄┄┄┄┄┄┬┄┄┄┄┄┄┄┐  the margin of a free edge
//!      ┆  ┌──────┼────┐  ┆
//!      ┆  │      │    │  ┆  │ a tangent edge, and its spur
//! ```

use super::Join;
use super::ball::{Collar, collars};
use super::carrier::{Carrier, Shift};
use super::side::Rail;
use super::track::{Flank, Track};
use crate::assemble::HalfEdge;
use crate::geometry::Pcurve;
use crate::numeric::error::Result;
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::{LINEAR, SMOOTH};
use crate::numeric::*;
use crate::ops::local::{Guide, Workbench};
use crate::topology::{Bounded, Edge};
use std::sync::Arc;

/// No margin follows a mitre that is farther than this many times the move.
pub const LONGEST_MITRE: f64 = 30.0;
/// The shares of an edge at which its faces are compared.
const SHARES: [f64; 5] = [0.03, 0.27, 0.5, 0.73, 0.97];

/// How the sheets of an edge are to meet.
#[derive(Clone, Copy, PartialEq)]
pub enum Joint {
    Smooth,
    Sharp,
    /// A new face lies between them: a tube round a corner, or a riser between tangent faces that move unequally.
    Tube,
    Riser,
}

pub type Rails = [Option<(Arc<Rail>, Pcurve)>; 2];

pub struct Link<'a> {
    pub track: Track<'a>,
    /// The faces on its left and right.
    pub faces: [usize; 2],
    pub joint: Joint,
    /// The sine of the turn at its middle, positive at an outside corner.
    pub turn: f64,
    /// Whether both faces move alike.
    pub even: bool,
    /// The farthest that any face at its ends moves there.
    pub size: f64,
    /// On each side, its rail and the pcurve of that. A free edge has none.
    pub rails: Rails,
    /// How far each sheet runs on, if it is free.
    pub margins: [f64; 2],
    /// How far from the old edge its sheets may bound the result.
    pub reach: f64,
    /// Whether its moved faces are known to meet all along it.
    pub meets: bool,
    /// The parameters of the old edge that its rails span.
    pub span: Range,
}

#[derive(Clone, Default)]
pub struct Corner {
    pub size: f64,
    /// Where it goes, if it is placed, and the parameter there of each of its spokes.
    pub place: Option<(Vec3, Vec<f64>)>,
    /// Otherwise the points in which some of its faces meet.
    pub hints: Vec<Vec3>,
}

pub struct Links<'a> {
    pub bench: &'a Workbench<'a>,
    pub carriers: &'a [Carrier],
    pub join: Join,
    /// Whether all faces move alike.
    pub is_uniform: bool,
    /// None for a seam or a pole.
    pub edges: Vec<Option<Link<'a>>>,
    pub corners: Vec<Corner>,
    pub collars: Vec<Collar>,
}

impl<'a> Link<'a> {
    fn new(bench: &Workbench, carriers: &'a [Carrier], edge: usize, sizes: &[f64], join: Join) -> Option<Self> {
        let (faces, segment) = (bench.sides[edge]?, &bench.graph.segments[edge]);
        let flank = |face: usize| Flank { carrier: &carriers[face], pcurve: bench.protos[face].pcurves[&edge].clone() };
        let (guide, size) =
            (Guide::new(segment.path.clone(), true), sizes[segment.ends[0]].max(sizes[segment.ends[1]]));
        let track = Track { guide, flanks: faces.map(flank).into(), smooth: false, tolerance: 2.0 * segment.tolerance };
        let (rails, margins) = Default::default();
        let mut link = Self {
            track,
            faces,
            joint: Joint::Sharp,
            turn: 0.0,
            even: true,
            size,
            rails,
            margins,
            reach: 0.0,
            meets: true,
            span: segment.path.range(),
        };
        let (mut tangent, leans) = (true, faces.iter().any(|&face| matches!(carriers[face].shift, Shift::Lean(_))));
        let varies = leans || faces.iter().any(|&face| !carriers[face].base.is_plane());
        for share in SHARES.into_iter().filter(|&share| size > 0.0 && (varies || share == 0.5)) {
            let [(a, rise), (b, other)] = [0, 1].map(|i| {
                let Flank { carrier, pcurve } = &link.track.flanks[i];
                (carrier.face.outward(pcurve.along(share)), carrier.rise(pcurve.along(share)))
            });
            let turn = a.cross(b).dot(unit(segment.path.along(share).1));
            tangent &= turn.abs() < SMOOTH && a.dot(b) > 0.0;
            link.even &= (rise - other).abs() <= LINEAR + SMOOTH * SMOOTH * rise.abs();
            link.size = link.size.max(rise.abs()).max(other.abs());
            link.turn = if turn.abs() > link.turn.abs() { turn } else { link.turn };
        }

        link.joint = match tangent {
            true if link.even => Joint::Smooth,
            true if !leans => Joint::Riser,
            false if join == Join::Round && link.even && link.rise() * link.turn > 0.0 => Joint::Tube,
            _ => Joint::Sharp,
        };
        link.track.smooth = link.joint != Joint::Sharp;
        Some(link)
    }

    /// How far outward its faces move at its middle: that one which moves farther.
    pub fn rise(&self) -> f64 {
        let rises = self.track.flanks.iter().map(|flank| flank.carrier.rise(flank.pcurve.along(0.5)));
        rises.fold(0.0, |most, rise| if rise.abs() > most.abs() { rise } else { most })
    }

    /// The side of the face that moves less far that way.
    pub fn slower_side(&self) -> usize {
        let flank = &self.track.flanks[0];
        usize::from(flank.carrier.rise(flank.pcurve.along(0.5)) == self.rise())
    }

    pub fn moves(&self) -> bool {
        self.track.flanks.iter().any(|flank| flank.carrier.moves())
    }

    pub fn is_alive(&self) -> bool {
        self.track.flanks.iter().all(|flank| flank.carrier.alive)
    }

    pub fn is_bridged(&self) -> bool {
        self.joint == Joint::Tube || (self.joint == Joint::Riser && self.is_alive())
    }

    pub fn is_on_one_surface(&self) -> bool {
        let [a, b] = [0, 1].map(|side| &self.track.flanks[side]);
        a.carrier.surface.is_analytic()
            && a.carrier.surface.is_same(
                &b.carrier.surface,
                a.carrier.moved(a.pcurve.along(0.5)),
                a.carrier.face.bounding_box().diagonal(),
                self.track.tolerance,
            )
    }

    /// Whether it is a rail whatever becomes of its vertices.
    pub fn is_always_rail(&self) -> bool {
        self.is_bridged() || (self.joint == Joint::Smooth && self.is_alive())
    }

    /// The image of the edge on one side alone.
    pub fn side(&self, side: usize) -> Track<'a> {
        Track { flanks: vec![self.track.flanks[side].clone()], smooth: true, ..self.track.clone() }
    }
}

impl<'a> Links<'a> {
    pub fn new(bench: &'a Workbench<'a>, carriers: &'a [Carrier], sizes: &[f64], join: Join) -> Result<Self> {
        let (all_edges, all_vertices) = (Vec::from_iter(0..bench.sides.len()), Vec::from_iter(0..sizes.len()));
        let is_uniform = carriers.iter().all(|carrier| carrier.shift == carriers[0].shift);
        let edges = map_all(&all_edges, |&edge| Link::new(bench, carriers, edge, sizes, join));
        let mut links = Self {
            bench,
            carriers,
            join,
            is_uniform,
            edges,
            corners: Vec::new(),
            collars: collars(bench.shape, carriers, join),
        };

        let corner = |&vertex: &usize| Corner {
            size: sizes[vertex],
            place: links.place(vertex, sizes[vertex]),
            hints: Vec::new(),
        };
        links.corners = map_all(&all_vertices, corner);
        let spent = Vec::from_iter(all_edges.iter().copied().filter(|&edge| links.is_spent(edge)));
        for vertex in spent.into_iter().flat_map(|edge| bench.graph.segments[edge].ends) {
            let corner = &mut links.corners[vertex];
            corner.hints.extend(corner.place.take().map(|place| place.0));
        }
        for &vertex in &all_vertices {
            if links.corners[vertex].place.is_none() && links.corners[vertex].hints.is_empty() {
                links.corners[vertex].hints = links.hints(vertex);
            }
        }
        let loose = Vec::from_iter((0..sizes.len()).filter(|&vertex| links.corners[vertex].place.is_none()));
        if join == Join::Sharp && !loose.is_empty() {
            let edges = BoxIndex::new(bench.shape.edges().iter().map(Edge::bounding_box));
            for (more, &vertex) in
                map_all(&loose, |&vertex| links.later_corners(vertex, &edges)).into_iter().zip(&loose)
            {
                links.corners[vertex].hints.extend(more);
            }
        }
        let rails = map_all(&all_edges, |&edge| links.rails(edge));
        for (edge, rails) in rails.into_iter().enumerate() {
            if let Some(link) = &mut links.edges[edge] {
                (link.rails, link.span) = rails?;
            }
        }
        all_edges.into_iter().for_each(|edge| links.measure(edge));
        Ok(links)
    }

    /// The edges that leave a vertex, each with its link and the end that is there.
    pub fn spokes(&self, vertex: usize) -> impl Iterator<Item = (HalfEdge, &Link<'a>, usize)> + Clone {
        let spoke = |&half: &HalfEdge| Some((half, self.edges[half.segment].as_ref()?, usize::from(!half.forward)));
        self.bench.spokes[vertex].iter().filter_map(spoke)
    }

    /// Each face at a vertex, with the vertex's parameters on it.
    pub fn faces_at(&self, vertex: usize) -> Vec<(usize, Vec2)> {
        let of_spoke = |(_, link, end): (HalfEdge, &Link, usize)| {
            [0, 1].map(|i| (link.faces[i], link.track.flanks[i].pcurve.ends()[end]))
        };
        let mut faces = Vec::from_iter(self.spokes(vertex).flat_map(of_spoke));
        faces.sort_by_key(|face| face.0);
        faces.dedup_by_key(|face| face.0);
        faces
    }
}
