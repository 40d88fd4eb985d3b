//! One round of blends, from its chains to the solid.

use super::chains::{Chain, sharpness};
use super::faces::Faces;
use super::piece::{Piece, Side};
use super::profile::Profile;
use super::support::{Support, Touch};
use crate::arrange::{Arrangement, Operand};
use crate::assemble::HalfEdge;
use crate::numeric::error::{Error, Result};
use crate::numeric::search::BoxIndex;

use crate::numeric::tolerance::{LINEAR, SMOOTH, fuzz};
use crate::numeric::*;
use crate::ops::local::{Guide, Workbench};
use crate::topology::{Bounded, Entity, History, Place, Shape, Shell, Tags};
use crate::validate::{Basis, admit};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::OnceLock;

/// A spline is lengthened by this many times the largest blend.
const LENGTHENING: f64 = 5.0;
const LEAST_TURN: f64 = 0.1;
/// In radians: the most that an edge may turn for a ball to roll along it, and that a swallowed corner may.
const STEEPEST_BRINK: f64 = 0.6;
const WIDEST_CORNER: f64 = 2.2;

pub fn does_not_fit(place: Vec3) -> Error {
    Error::invalid("the blend does not fit between the faces of its edge", place)
}

/// What every part of a round needs to know.
pub struct Round<'a> {
    pub bench: &'a Workbench<'a>,
    pub chains: &'a [Chain],
    /// Whether it takes material away.
    pub convex: bool,
    /// The profile of each edge that it blends.
    pub profiles: FxHashMap<usize, &'a Profile>,
    /// The [`sharpness`] of every edge.
    pub turns: Vec<f64>,
    size: f64,
    supports: Vec<OnceLock<(Support, Vec<HalfEdge>)>>,
    face_index: BoxIndex,
    /// The vertices at which a chain carries on.
    joints: FxHashSet<usize>,
}

impl<'a> Round<'a> {
    pub fn new(bench: &'a Workbench<'a>, chains: &'a [Chain]) -> Self {
        let joints = |chain: &'a Chain| {
            chain.half_edges.iter().skip(usize::from(!chain.closed)).map(|&half| bench.graph.ends(half)[0])
        };
        Self {
            bench,
            chains,
            convex: chains[0].convex,
            profiles: chains
                .iter()
                .flat_map(|chain| chain.half_edges.iter().map(|half| half.segment).zip(&chain.profiles))
                .collect(),
            turns: map_all(&Vec::from_iter(0..bench.sides.len()), |&edge| sharpness(bench, edge)),
            size: chains.iter().map(Chain::size).fold(0.0, f64::max),
            supports: bench.protos.iter().map(|_| OnceLock::new()).collect(),
            face_index: BoxIndex::new(bench.shape.faces().iter().map(Bounded::bounding_box)),
            joints: chains.iter().flat_map(joints).collect(),
        }
    }

    /// Whether two faces face the same way, if they are on one surface.
    pub fn agreement(&self, face: usize, other: usize) -> Option<bool> {
        let [a, b] = [face, other].map(|face| &self.bench.shape.faces()[face]);
        let on_first = || a.surface().point(a.rect().at(0.5, 0.5));
        let is_same = a.surface().is_analytic()
            && a.surface_type() == b.surface_type()
            && a.surface().is_same(b.surface(), on_first(), a.bounding_box().diagonal(), 0.0);
        is_same.then(|| self.bench.outward(face, on_first()).dot(self.bench.outward(other, on_first())) > 0.0)
    }

    /// Whether they are, and do.
    pub fn are_alike(&self, face: usize, other: usize) -> bool {
        face == other || self.agreement(face, other) == Some(true)
    }

    /// Whether an edge is smooth where it leaves a chain, and sharp beyond.
    pub fn is_crease(&self, half: HalfEdge, chain: &Chain) -> bool {
        let (bench, joints) = (self.bench, chain.half_edges.iter().skip(usize::from(!chain.closed)));
        let mut joints =
            joints.map(|&own| bench.graph.ends(own)[0]).filter(|joint| bench.graph.ends(half).contains(joint));
        self.turns[half.segment] != 0.0 && joints.next().is_some()
    }

    fn prepared(&self, face: usize) -> &(Support, Vec<HalfEdge>) {
        once(&self.supports[face], || {
            let bench = self.bench;
            let fades_at_joint = |half: HalfEdge| {
                let mut joints = bench
                    .graph
                    .ends(half)
                    .into_iter()
                    .filter(|end| self.joints.contains(end))
                    .map(|end| bench.graph.nodes[end].point);
                joints.any(|joint| {
                    bench.outward(bench.left(half), joint).distance(bench.outward(bench.right(half), joint))
                        < 2.0 * SMOOTH
                })
            };
            // A face may be pinched in two at a vertex of a chain.
            let at_joints =
                bench.border(face).map(|half| bench.graph.ends(half)[0]).filter(|vertex| self.joints.contains(vertex));
            let mut faces = Vec::from_iter(
                at_joints.flat_map(|vertex| &bench.spokes[vertex]).map(|&spoke| bench.left(spoke)).chain([face]),
            );
            faces.sort_unstable();
            faces.dedup();
            let border =
                faces.into_iter().filter(|&other| self.are_alike(face, other)).flat_map(|face| bench.border(face));
            let crossable = border.filter(|&half| {
                (self.turns[half.segment] == 0.0 || fades_at_joint(half) || self.is_brink(half.segment))
                    && (bench.left(half) == face || !self.are_alike(face, bench.right(half)))
            });
            // A cap must go the farther, the less its edge turns.
            let turns =
                bench.border(face).map(|half| self.turns[half.segment] * sign(!self.convex)).filter(|&turn| turn > 0.0);
            let reach = LENGTHENING * self.size / turns.fold(1.0, f64::min).max(LEAST_TURN);
            (Support::new(face, &bench.shape.faces()[face], reach), crossable.collect())
        })
    }

    pub fn support(&self, face: usize) -> &Support {
        &self.prepared(face).0
    }

    /// The edges of a face at which a contact may have to change faces: the smooth ones, and those that are smooth where they
    /// leave a chain.
    pub fn crossable(&self, face: usize) -> impl Iterator<Item = HalfEdge> {
        self.prepared(face).1.iter().copied()
    }

    /// Whether a contact is on a face, or on another of the same surface.
    pub fn is_on(&self, face: usize, touch: &Touch, slack: f64) -> bool {
        let mut near = self
            .face_index
            .overlapping(&Bounds::ball(touch.point, slack))
            .into_iter()
            .filter(|&other| self.are_alike(face, other));
        near.any(|other| {
            self.bench.shape.faces()[other].locate(touch.point, slack, Some(touch.uv).filter(|_| other == face))
                != Place::Outside
        })
    }

    /// The contacts on the left and right of a half-edge at one of its points.
    pub fn feet(&self, half: HalfEdge, point: Vec3) -> [Touch; 2] {
        let t = self.bench.graph.segments[half.segment].path.nearest(point).0;
        [self.bench.left(half), self.bench.right(half)].map(|face| {
            match self.bench.left(half) == self.bench.right(half) {
                true => self.support(face).foot(point),
                false => self.support(face).touch(point, 0.0, self.bench.protos[face].pcurves[&half.segment].at(t).0),
            }
        })
    }

    /// Whether a ball rolls along an edge that it comes to. The face beyond falls away too gently for a cap.
    pub fn is_brink(&self, edge: usize) -> bool {
        let is_gentle = || {
            let (half, point) = (HalfEdge::new(edge, true), self.bench.graph.segments[edge].path.along(0.5).0);
            self.bench.outward(self.bench.left(half), point).dot(self.bench.outward(self.bench.right(half), point))
                > STEEPEST_BRINK.cos()
        };
        self.turns[edge] * sign(self.convex) < 0.0 && self.turns[edge].abs() < STEEPEST_BRINK && is_gentle()
    }

    /// An edge as a line or a circle, if it is one.
    pub fn guide(&self, half: HalfEdge) -> Guide {
        let segment = &self.bench.graph.segments[half.segment];
        let simpler =
            (!segment.path.curve().is_analytic()).then(|| segment.path.recognize(segment.tolerance)).flatten();
        Guide::new(simpler.unwrap_or_else(|| segment.path.clone()), half.forward)
    }

    fn pieces(&self) -> Result<Vec<Piece>> {
        let corners = self.round_corners();
        let clans = self.clans();
        let stripes = map_all(&clans, |clan| self.stripes(clan, &corners));
        let stripes = stripes.into_iter().collect::<Result<Vec<_>>>()?;
        let mut of_edge: FxHashMap<usize, &[Piece]> = FxHashMap::default();
        for (clan, pieces) in clans.iter().zip(&stripes) {
            of_edge.extend(
                clan.iter().flatten().flat_map(|chain| &chain.half_edges).map(|half| (half.segment, &pieces[..])),
            );
        }
        let vertices =
            std::collections::BTreeSet::from_iter(self.chains.iter().flat_map(|chain| chain.vertices(self.bench)));
        let flat =
            Vec::from_iter(vertices.into_iter().filter_map(|vertex| self.flat_corner(vertex, |edge| of_edge[&edge])));
        Ok(stripes.into_iter().chain(corners.pieces.into_values()).flatten().chain(flat).collect())
    }

    /// Lets each piece rest as well on those of some faces, in their boxes, that are on the surface of one of its supports.
    fn add_supports(&self, pieces: &mut [Piece], boxes: &BoxIndex, face_of: impl Fn(usize) -> usize) {
        for piece in pieces {
            for other in boxes.overlapping(&piece.reach()).into_iter().map(&face_of) {
                let is_new = !piece.supports.contains(&other);
                if is_new && piece.supports.iter().any(|&own| self.are_alike(own, other)) {
                    piece.supports.push(other);
                }
            }
        }
    }

    /// Refuses blends that are too large for the part: one that rests on nothing, or two that overrun each other from opposite
    /// sides of a face and so make the part smaller.
    fn check_room(
        &self,
        pieces: &[Piece],
        rails: &[Vec<(crate::topology::EdgeId, usize)>],
        history: &History,
        later: &Tags,
    ) -> Result<()> {
        let (kept, faces) =
            (FxHashSet::from_iter(later.edges.iter().map(|pair| pair.0)), history.successors(0, Entity::Face));
        if self.convex
            && rails.iter().flatten().next().is_some()
            && !rails.iter().flatten().any(|rail| kept.contains(&rail.0))
            && faces.iter().any(|face| !face.is_empty())
        {
            return Err(Error::invalid(
                "there is no room: the blend is wider than both of its faces",
                pieces[0].sample.0,
            ));
        }
        let mut on_lost: std::collections::BTreeMap<usize, Vec<(&Piece, Vec3)>> = Default::default();
        for (piece, side) in pieces.iter().flat_map(|piece| piece.border.iter().map(move |side| (piece, side))) {
            let lost = side.rests_on.filter(|&face| self.convex && faces[face].is_empty());
            lost.into_iter().for_each(|face| on_lost.entry(face).or_default().push((piece, side.path.along(0.5).0)));
        }
        for (face, here) in on_lost {
            let pairs = (1..here.len()).flat_map(|i| (0..i).map(move |j| [i, j])).map(|pair| pair.map(|at| here[at]));
            for [(a, from), (b, to)] in pairs {
                // A narrow face across a corner may be swallowed. One at the end of a wall may not.
                let [near, far] = [a, b].map(|piece| self.wall_normal(piece, face));
                let is_opposite = a.sample.1.dot(from - to) * b.sample.1.dot(from - to) < 0.0
                    && !self.share_a_vertex(a, b)
                    && near.zip(far).is_none_or(|(near, far)| angle_between(near, far) > WIDEST_CORNER);
                if is_opposite && a.hides(to) && b.hides(from) {
                    return Err(Error::invalid(
                        "there is no room: two blends overrun each other across a face",
                        (from + to) / 2.0,
                    ));
                }
            }
        }
        Ok(())
    }

    /// The outward normal of the other face that a piece rests on.
    fn wall_normal(&self, piece: &Piece, face: usize) -> Option<Vec3> {
        let normal = |side: &Side| {
            Some(self.bench.outward(side.rests_on.filter(|&other| other != face)?, side.path.along(0.5).0))
        };
        piece.border.iter().find_map(normal)
    }

    fn share_a_vertex(&self, a: &Piece, b: &Piece) -> bool {
        let ends = |piece: &Piece| {
            let of = |&(entity, index): &(Entity, usize)| {
                if entity == Entity::Edge { self.bench.graph.segments[index].ends } else { [index; 2] }
            };
            Vec::from_iter(piece.made_for.iter().flat_map(of))
        };
        ends(a).iter().any(|end| ends(b).contains(end))
    }

    pub fn run(&self) -> Result<(Shape, History)> {
        let (input, mut pieces) = (self.bench.shape, self.pieces()?);
        if pieces.is_empty() {
            return Err(does_not_fit(self.chains[0].path(self.bench, 0).along(0.5).0));
        }
        self.add_supports(&mut pieces, &self.face_index, |face| face);
        let index = BoxIndex::new(pieces.iter().map(Piece::reach));
        let mitres = self.mitres(&pieces, &index);
        let caps = self.caps(&pieces, &mitres);
        self.add_supports(&mut pieces, &BoxIndex::new(caps.iter().map(|cap| cap.bounds)), |cap| caps[cap].face);
        let Faces { old, new, rails, mut known, tags } = self.faces(&pieces, &caps)?;
        known.vertices.extend(mitres.iter().filter(|mitre| mitre.gap > LINEAR).map(|mitre| (mitre.point, mitre.gap)));
        let [old, new] = [old, new].map(Shell::from_iter);
        // The cells tell what is inside, so no face needs a winding number.
        let operands = vec![
            Operand { closed: false, ..Operand::solids([&old]) },
            Operand { surveyed: false, ..Operand::sheets(&new) },
        ];
        let arrangement = Arrangement::new(operands, known)?;
        let (material, mut later) = (self.choose(&arrangement, &pieces, &caps, &index)?, Tags::default());
        let is_material = |side: &crate::arrange::Side| material.contains(&side.wall);
        let result = admit(&arrangement.into_boundary(&is_material, &mut later)?.into_faces(), Basis::Edit(input))?;
        if result.solid_count() != input.solid_count() {
            return Err(Error::invalid("there is no room: the blend would cut through the part", pieces[0].sample.0));
        }
        let history =
            History { inputs: vec![input.clone()], result: result.clone(), tags: tags.then(&later, input, &result) };
        self.check_room(&pieces, &rails, &history, &later)?;
        Ok((result, history))
    }

    /// How well the edges of a chain are known.
    pub fn tolerance(&self, chain: &Chain) -> f64 {
        chain.tolerance.max(fuzz(self.bench.graph.along(chain.half_edges[0], 0.0).0))
    }
}
