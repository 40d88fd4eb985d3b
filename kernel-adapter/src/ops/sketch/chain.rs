//! Strings loose curves into wires, and closed wires into a region.

use super::profile::{closed_plane, face};
use super::region::Region;
use super::wire::{JOINT, Leg, Wire};
use crate::geometry::{Curve, Path, Spline};
use crate::numeric::error::{Error, Result};
use crate::numeric::search::BoxIndex;
use crate::numeric::*;
use crate::ops::sketch::splines::as_spline;
use crate::topology::{Bounded, Place};

impl Leg {
    /// How ill it takes to having an end moved.
    fn stiffness(&self) -> u8 {
        match self.path.curve() {
            Curve::Line { .. } => 0,
            Curve::Spline(_) => 1,
            Curve::Circle { .. } => 2,
            _ => 3,
        }
    }

    /// The same with its ends moved a little. A line or an arc stays one.
    fn between(&self, [from, to]: [Vec3; 2]) -> Option<Self> {
        let path = match self.path.curve() {
            _ if from.distance(self.end(0).0).max(to.distance(self.end(1).0)) <= JOINT / 100.0 => {
                return Some(self.clone());
            }
            Curve::Line { .. } => Path::between(from, to),
            Curve::Circle { .. } if from != to => Wire::arc(from, self.point(0.5), to).ok()?.legs.pop()?.path,
            _ => {
                let net = as_spline(&self.path)?;
                let (mut points, last) = (Vec::from_iter(net.rows.iter().map(|row| row[0])), net.rows.len() - 1);
                [points[0], points[last]] =
                    if self.forward { [from, to] } else { [to, from] }.map(|end| end.extend(1.0));
                return Some(Self {
                    path: Path::new(Spline::new(net.knots, &points).into(), [0.0, 1.0]),
                    forward: self.forward,
                });
            }
        };
        Some(Self { path, forward: true })
    }
}

/// A wire of legs that follow each other within a gap. At each joint the stiffer leg stays.
fn snapped(legs: &[Leg], gap: f64) -> Result<Wire> {
    let (count, is_closed) = (legs.len(), legs[0].end(0).0.distance(legs[legs.len() - 1].end(1).0) <= gap);
    let joint = |at: usize| match (&legs[(at + count - 1) % count], &legs[at % count]) {
        (_, after) if at == 0 && !is_closed => after.end(0).0,
        (before, after) if (at == count && !is_closed) || before.stiffness() >= after.stiffness() => before.end(1).0,
        (_, after) => after.end(0).0,
    };
    let moved = |(at, leg): (usize, &Leg)| {
        leg.between([joint(at), joint(at + 1)])
            .ok_or_else(|| Error::unresolved("a gap between two curves cannot be closed", joint(at)))
    };
    legs.iter().enumerate().map(moved).collect::<Result<_>>().map(Wire::new)
}

impl Wire {
    /// The wires that some curves make, in any order and either way round, once gaps up to `gap` are closed. A curve that is
    /// drawn twice counts once. No more than two may meet at a point.
    pub fn chained(curves: &[Self], gap: f64) -> Result<Vec<Self>> {
        let legs =
            Vec::from_iter(curves.iter().flat_map(|wire| &wire.legs).filter(|leg| leg.path.bounds().diagonal() > gap));
        let ends = BoxIndex::new(legs.iter().flat_map(|leg| [0, 1].map(|end| Bounds::of([leg.end(end).0]))));
        // The legs that leave a point, each with its number.
        let leaving = |point: Vec3| {
            let near = ends.overlapping(&Bounds::ball(point, gap)).into_iter();
            let legs =
                near.map(|end| (end / 2, if end % 2 == 0 { legs[end / 2].clone() } else { legs[end / 2].reversed() }));
            legs.filter(move |(_, leg)| leg.end(0).0.distance(point) <= gap)
        };
        let is_repeat = |at: usize| {
            let is_same = |other: &Leg| {
                [0.3, 0.7, 1.0].iter().all(|&share| legs[at].path.within(other.point(share), gap).is_some())
            };
            leaving(legs[at].end(0).0).any(|(number, other)| {
                number < at && is_same(&other) && other.end(1).0.distance(legs[at].end(1).0) <= gap
            })
        };
        let (mut taken, mut wires) = (Vec::from_iter((0..legs.len()).map(is_repeat)), Vec::new());
        for first in 0..legs.len() {
            if std::mem::replace(&mut taken[first], true) {
                continue;
            }
            let mut chain = vec![legs[first].clone()];
            for _ in 0..2 {
                while let Some(end) =
                    Some(chain[chain.len() - 1].end(1).0).filter(|end| end.distance(chain[0].end(0).0) > gap)
                {
                    let mut onward = leaving(end).filter(|(number, _)| !taken[*number]);
                    let Some((number, next)) = onward.next() else { break };
                    if onward.any(|other| other.0 != number) {
                        return Err(Error::argument("more than two curves meet at a point").at(end));
                    }
                    drop(onward);
                    taken[number] = true;
                    chain.push(next);
                }
                chain = chain.iter().rev().map(Leg::reversed).collect();
            }
            wires.push(snapped(&chain, gap)?);
        }
        Ok(wires)
    }
}

impl Region {
    /// What closed wires of one plane enclose. One inside another is a hole, and one inside a hole is an island.
    pub fn enclosed(wires: &[Wire]) -> Result<Self> {
        let Some((first, others)) = wires.split_first() else { return Err(Error::argument("there is no outline")) };
        let plane = closed_plane(first, others)?;
        let faces = wires.iter().map(|wire| face(plane, wire, &[])).collect::<Result<Vec<_>>>()?;
        let index = BoxIndex::new(faces.iter().map(|face| face.bounding_box().grown(JOINT)));
        let round = |at: usize| {
            let point = wires[at].legs[0].point(0.37);
            let near = index.overlapping(&Bounds::of([point])).into_iter();
            Vec::from_iter(near.filter(|&other| other != at && faces[other].locate(point, 0.0, None) == Place::Inside))
        };
        let round = Vec::from_iter((0..wires.len()).map(round));
        let mut pieces = Vec::from_iter(
            wires.iter().zip(&round).map(|(wire, round)| Vec::from_iter((round.len() % 2 == 0).then(|| wire.clone()))),
        );
        for (wire, own) in wires.iter().zip(&round).filter(|(_, round)| round.len() % 2 == 1) {
            let outline = own.iter().find(|&&other| round[other].len() + 1 == own.len());
            pieces[*outline.ok_or_else(|| Error::argument("the outlines cross").at(wire.ends()[0]))?]
                .push(wire.clone());
        }
        pieces.retain(|piece| !piece.is_empty());
        pieces
            .iter()
            .filter(|piece| piece.len() > 1)
            .try_for_each(|piece| face(plane, &piece[0], &piece[1..]).map(drop))?;
        Self::of_pieces(pieces)
    }
}
