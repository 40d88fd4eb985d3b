//! A full round: the ball that touches a face and both of its sides rolls along, and leaves nothing of the face.

use super::chains::{Wanted, chains, sharpness};
use super::profile::Profile;
use super::round::Round;
use super::{blame, blend_edges};
use crate::assemble::HalfEdge;
use crate::numeric::arguments::chosen;
use crate::numeric::error::{Error, Result};
use crate::numeric::*;
use crate::ops::local::Workbench;
use crate::topology::{History, Shape};

/// A face's longest sharp edge, and the longest of those that face it.
fn long_sides(bench: &Workbench, face: usize) -> Option<[HalfEdge; 2]> {
    let length = |half: &HalfEdge| bench.graph.segments[half.segment].path.measure().0;
    let sharp = Vec::from_iter(bench.border(face).filter(|half| sharpness(bench, half.segment) != 0.0));
    let longest = |halves: &mut dyn Iterator<Item = HalfEdge>| {
        halves.reduce(|a, b| if length(&b) > length(&a) + tolerance::NEAR { b } else { a })
    };
    let first = longest(&mut sharp.iter().copied())?;
    let (middle, along) = bench.graph.along(first, 0.5);
    let is_opposite = |half: &HalfEdge| {
        let path = &bench.graph.segments[half.segment].path;
        unit(path.curve().at(path.nearest(middle).0).1).dot(along) * sign(half.forward) < -0.5
            && sharpness(bench, half.segment) * sharpness(bench, first.segment) > 0.0
    };
    Some([first, longest(&mut sharp.iter().copied().filter(is_opposite))?])
}

impl Shape {
    /// Replaces a face, given by index, by a round that is tangent to it and to the faces along its two long sides: the top of a
    /// rib, or the floor of a slot. Where the face's width varies, so does the radius.
    pub fn full_round(&self, face: usize) -> Result<(Self, History)> {
        let (bench, face) = (Workbench::new(self)?, chosen("face", &[face], self.faces().len())?[0]);
        let sides = long_sides(&bench, face).ok_or_else(|| {
            Error::argument(format!(
                "face {face} has no two opposite edges that are both outside or both inside corners"
            ))
        })?;
        let middle = bench.graph.along(sides[0], 0.5).0;
        let size = bench.graph.segments[sides[1].segment].path.nearest(middle).1 / 2.0;
        let profile = |side: usize| (sides[side].segment, Profile::Full { far: bench.right(sides[1 - side]), size });
        let mut wanted = Wanted::from([0, 1].map(profile));
        let chains = chains(&bench, &Wanted::from([profile(0)]))?;
        let (round, chain) = (Round::new(&bench, &chains), &chains[0]);
        let at = chain.half_edges.iter().position(|half| half.segment == sides[0].segment).unwrap_or(0);
        let (seat, guide) = (
            round.seat(chain, at, [bench.left(chain.half_edges[at]), bench.right(chain.half_edges[at])]),
            round.guide(chain.half_edges[at]),
        );
        let radius = |share: f64| {
            let (on, along) = guide.at(lerp(guide.range(), share));
            let section = seat.start(lerp(guide.range(), share), (on, along), round.feet(chain.half_edges[at], on))?;
            Some(section.center?.distance(section.touches[0].point))
        };
        let own =
            radius(0.5).ok_or_else(|| Error::invalid("no ball touches the face and both of its sides", middle))?;
        if [0.1, 0.3, 0.8]
            .into_iter()
            .all(|share| radius(share).is_some_and(|other| (other - own).abs() < round.tolerance(chain)))
        {
            wanted.values_mut().for_each(|profile| *profile = Profile::Round(own));
        }
        blend_edges(&bench, &wanted).map_err(|error| blame(&bench, &wanted, error))
    }
}
