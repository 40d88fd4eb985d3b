//! What the distances from the old faces say about a point of a sheet.
//!
//! - A point that another face has swept over has changed, and so have both sides of the sheet.
//! - The image of a point of a face has changed on the side that the face came from. The other side is as it was, unless
//!   a mitre may reach there.

use super::Join;
use super::carrier::{Carrier, Shift};
use super::links::{Joint, Link, Links};
use crate::assemble::HalfEdge;
use crate::geometry::Probe;
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::{NEAR, OBLIQUE};
use crate::numeric::*;
use crate::topology::{Bounded, Entity, Place};

/// Distances that differ by less than this share of the move, and the input's gaps, are the same.
const SLACK_SHARE: f64 = 2e-5;

pub struct Judge<'a> {
    pub links: &'a Links<'a>,
    /// Where each face may have swept, and where each edge's mitre may be.
    faces: BoxIndex,
    mitres: BoxIndex,
    pub slack: f64,
    /// Whether any face adds material, and whether any takes it away.
    pub senses: [bool; 2],
}

/// What is known at a point of a piece.
#[derive(Default)]
pub struct Reading {
    /// Whether there is material behind it, and in front of it.
    pub sides: [Option<bool>; 2],
    /// The same, for cells of which nothing else is known.
    pub likely: [Option<bool>; 2],
    /// Whether the point is well inside the result, or well outside.
    pub amid: Option<bool>,
    /// Whether it is the image of a point, and nothing else has come as near.
    pub is_bare: bool,
}

impl Reading {
    /// Whether it is a bare image outside all mitres, and so must bound the result.
    pub fn is_boundary(&self) -> bool {
        self.is_bare && self.likely == [None; 2]
    }

    pub fn amid(material: bool) -> Self {
        Self { sides: [Some(material); 2], likely: [None; 2], amid: Some(material), is_bare: false }
    }
}

/// The point of a face that is nearest another point.
struct Foot {
    point: Vec3,
    /// How far it moves, if that is all the way round it or towards the other point. Otherwise 0.
    rise: f64,
    /// How far it moves along its normal.
    reach: f64,
}

impl Link<'_> {
    /// Whether a point is beyond one of its moved faces, seen from where that came.
    fn is_past(&self, side: usize, point: Vec3, rise: f64, slack: f64) -> bool {
        let (flank, t) = (&self.track.flanks[side], self.track.guide.nearest(point));
        let mut probe = Probe::near(&flank.carrier.surface, Some(flank.carrier.image.at(flank.pcurve.at(t).0)));
        flank.carrier.alive
            && probe.signed_distance(point).height * sign(!flank.carrier.face.is_reversed()) * rise.signum() > slack
    }
}

impl<'a> Judge<'a> {
    pub fn new(links: &'a Links<'a>) -> Self {
        let rises = |carrier: &Carrier| match carrier.shift {
            Shift::Lean(_) => carrier
                .face
                .coedges()
                .flat_map(|used| [0.0, 0.5, 1.0].map(|share| carrier.rise(used.pcurve.along(share))))
                .collect(),
            _ => vec![carrier.rise(Vec2::zero())],
        };
        let most = |sense: f64| links.carriers.iter().flat_map(rises).map(|rise| rise * sense).fold(0.0, f64::max);
        let (senses, gap) =
            ([1.0, -1.0].map(most), links.edges.iter().flatten().map(|link| link.track.tolerance).fold(NEAR, f64::max));
        let size = senses[0].max(senses[1]);
        let zone = |(link, edge): (&Option<Link>, &crate::topology::Edge)| {
            link.as_ref().filter(|link| link.reach > 0.0).map_or(Bounds::EMPTY, |link| edge.bounds().grown(link.reach))
        };
        Self {
            links,
            faces: BoxIndex::new(links.carriers.iter().map(|carrier| carrier.face.bounding_box().grown(1.1 * size))),
            mitres: BoxIndex::new(links.edges.iter().zip(links.bench.shape.edges()).map(zone)),
            slack: SLACK_SHARE * size + 2.0 * gap,
            senses: senses.map(|most| most > NEAR),
        }
    }

    pub fn edges_of(&self, face: usize) -> impl Iterator<Item = (usize, &Link<'a>)> {
        self.links.bench.border(face).filter_map(|half| Some((half.segment, self.links.edges[half.segment].as_ref()?)))
    }

    fn foot(&self, face: usize, point: Vec3) -> Foot {
        let (carrier, bench) = (&self.links.carriers[face], self.links.bench);
        let uv = carrier.face.surface().parameters(point, None);
        let on = if carrier.face.covers(uv) { carrier.face.surface().point(uv) } else { carrier.face.nearest(point) };
        let near = |(edge, _): &(usize, &Link)| bench.graph.segments[*edge].path.within(on, self.slack).is_some();
        let Some((edge, link)) = self.edges_of(face).find(near) else {
            let rise = carrier.rise(uv);
            let is_swept = (point - on).dot(carrier.face.outward(uv)) * rise > -self.slack * rise.abs()
                && !self.overhangs(face, point, rise);
            return Foot { point: on, rise: if is_swept { rise } else { 0.0 }, reach: rise.abs() };
        };
        // On the border, where only faces that move alike sweep all round.
        let corner = bench.graph.segments[edge]
            .ends
            .into_iter()
            .find(|&end| bench.graph.nodes[end].point.distance(on) <= 2.0 * self.slack);
        let even = corner.map_or(link.even, |vertex| self.links.spokes(vertex).all(|spoke| spoke.1.even));
        let rise = carrier
            .rise(link.track.flanks[usize::from(link.faces[1] == face)].pcurve.at(link.track.guide.nearest(on)).0);
        let is_round = matches!(carrier.shift, Shift::Even(_)) && self.links.is_uniform;
        let is_swept = even && (is_round || !self.overhangs(face, point, rise));
        Foot { point: on, rise: if is_swept { rise } else { 0.0 }, reach: rise.abs() }
    }

    /// Whether a face has passed over a point.
    pub fn has_swept(&self, face: usize, point: Vec3) -> bool {
        let foot = self.foot(face, point);
        foot.point.distance(point) < foot.rise.abs() - self.slack
    }

    /// Whether a point that a face sweeps is cut off by a neighbour that moves less, as the top of a pyramid is.
    fn overhangs(&self, face: usize, point: Vec3, rise: f64) -> bool {
        let (links, bench) = (self.links, self.links.bench);
        let cuts_off = |vertex: usize, (half, link, _): (HalfEdge, &Link, usize)| {
            let (side, spokes) = (link.slower_side(), || links.spokes(vertex));
            let is_between = |other: &Link| other.faces.contains(&face) && other.faces.contains(&link.faces[side]);
            !link.even
                && link.joint == Joint::Sharp
                && link.turn * rise > 0.0
                && link.faces[side] != face
                && (is_between(link) || !spokes().any(|spoke| is_between(spoke.1)))
                && bench.graph.segments[half.segment].path.within(point, link.reach).is_some()
                && link.is_past(side, point, rise, -self.slack)
        };
        let mut vertices = bench.border(face).map(|half| bench.graph.ends(half)[0]);
        !links.is_uniform && vertices.any(|vertex| links.spokes(vertex).any(|spoke| cuts_off(vertex, spoke)))
    }

    /// The edges whose mitres may reach a point.
    fn mitres_near(&self, point: Vec3) -> impl Iterator<Item = (usize, &Link<'a>)> {
        let near = self
            .mitres
            .overlapping(&Bounds::of([point]))
            .into_iter()
            .filter_map(|edge| Some((edge, self.links.edges[edge].as_ref()?)));
        near.filter(move |(edge, link)| self.links.bench.graph.segments[*edge].path.within(point, link.reach).is_some())
    }

    /// Whether the mitres that may reach a point are known. That of two splines which move unequally may not be.
    pub fn knows_mitres(&self, point: Vec3) -> bool {
        let is_known =
            |(_, link): (usize, &Link)| link.track.flanks.iter().all(|flank| flank.carrier.surface.is_analytic());
        self.links.is_uniform || self.mitres_near(point).all(is_known)
    }

    /// Whether a point is in the mitre of an edge: beyond its faces, and short of their images and of those at its ends.
    fn is_in_mitre(&self, (edge, link): (usize, &Link), point: Vec3) -> bool {
        let (t, rise) = (link.track.guide.nearest(point), link.rise());
        let (on, along) = link.track.guide.at(t);
        let is_beyond = |side: usize| {
            let flank = &link.track.flanks[side];
            let normal = flank.carrier.face.outward(flank.pcurve.at(t).0);
            flank.carrier.moves()
                && (point - on).dot(along.cross(normal)) * sign(side == 0) >= 0.0
                && (point - on).dot(normal) * rise > 0.0
        };
        // At an edge that closes there is a mitre only because one face moves less, and it lies beyond that one.
        let is_overtaken = |side: usize| !link.even && link.turn * rise < 0.0 && side == link.slower_side();
        let is_short = |end: usize| {
            let mut others = self
                .links
                .spokes(self.links.bench.graph.segments[edge].ends[end])
                .filter(|spoke| spoke.0.segment != edge);
            let opens = others.clone().all(|spoke| spoke.1.is_alive() && spoke.1.turn * rise >= -OBLIQUE);
            match opens {
                true => others.all(|spoke| (0..2).all(|side| !spoke.1.is_past(side, point, rise, 0.0))),
                false => t != link.track.guide.range()[end],
            }
        };
        link.meets
            && (0..2).any(is_beyond)
            && (0..2).all(|side| link.is_past(side, point, rise, 0.0) == is_overtaken(side))
            && (0..2).all(is_short)
    }

    pub fn read(&self, source: (Entity, usize), point: Vec3, normal: Vec3) -> Reading {
        let own = (source.0 == Entity::Face).then(|| &self.links.carriers[source.1]);
        let near = self
            .faces
            .overlapping(&Bounds::of([point]))
            .into_iter()
            .filter(|&face| self.links.carriers[face].moves() || own.is_none_or(Carrier::moves));
        let (mut contacts, mut nearest, mut is_crowded) = (Vec::new(), f64::INFINITY, false);
        for face in near {
            let foot = self.foot(face, point);
            let distance = foot.point.distance(point);
            if distance < foot.rise.abs() - self.slack {
                return Reading::amid(foot.rise > 0.0);
            }
            nearest = nearest.min(distance);
            is_crowded |= foot.rise == 0.0 && distance <= foot.reach + self.slack;
            contacts.extend((foot.rise != 0.0 && distance <= foot.rise.abs() + self.slack).then_some(foot));
        }
        let (mut reading, grows) = (Reading::default(), self.senses[0]);
        let is_old = own.is_some_and(|own| !own.moves() && own.face.locate(point, self.slack, None) == Place::Inside);
        let is_clear = || self.mitres_near(point).next().is_none();
        if is_old {
            let unchanged = contacts.is_empty() && is_clear();
            reading.sides = [(unchanged || !self.senses[1]).then_some(true), (unchanged || !grows).then_some(false)];
        } else if is_crowded || contacts.first().is_none_or(|foot| nearest < foot.rise.abs() - self.slack) {
            // It may have passed right through the material, or through a gap.
            let grows =
                contacts.first().map(|foot| foot.rise > 0.0).or((self.senses[0] != self.senses[1]).then_some(grows));
            if let Some(grows) = grows
                && nearest > self.slack
                && self.links.bench.shape.contains(point) == Some(grows)
            {
                return Reading::amid(grows);
            }
        }
        for foot in contacts.iter().filter(|foot| foot.rise.abs() > 4.0 * self.slack) {
            let came_from = unit(foot.point - point).dot(normal);
            let (side, alone) = (
                usize::from(came_from > 0.0),
                contacts.iter().all(|other| other.point.distance(foot.point) <= OBLIQUE * foot.rise.abs()),
            );
            if came_from.abs() > 0.2 {
                reading.sides[side] = Some(foot.rise > 0.0);
                let is_image = alone && came_from.abs() > OBLIQUE.cos() && !is_old;
                reading.is_bare = is_image && !is_crowded;
                reading.sides[1 - side] = reading.sides[1 - side]
                    .or((is_image && nearest > self.slack && is_clear()).then_some(foot.rise < 0.0));
            }
        }
        for side in (0..2).filter(|&side| reading.sides[side].is_none() && self.links.join == Join::Sharp) {
            let beside = point + normal * (4.0 * self.slack * sign(side == 1));
            reading.likely[side] = self
                .mitres_near(beside)
                .find(|&mitre| self.is_in_mitre(mitre, beside))
                .map(|mitre| mitre.1.rise() > 0.0);
        }
        reading
    }

    /// Whether material is added at a point of a sheet, and not taken away.
    pub fn grows(&self, source: (Entity, usize), point: Vec3) -> Option<bool> {
        let own = (source.0 == Entity::Face).then(|| &self.links.carriers[source.1]).filter(|own| own.moves());
        match self.senses {
            [true, true] => own.map(|own| own.rise(own.face.surface().parameters(point, None)) > 0.0),
            [grows, _] => Some(grows),
        }
    }
}
