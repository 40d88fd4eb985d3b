//! How far a blend runs on past the end of its chain: through the faces there, and past the blends that it meets.

use super::Round;
use super::chains::Chain;
use super::section::Section;
use crate::assemble::HalfEdge;
use crate::numeric::tolerance::SMOOTH;
use crate::numeric::*;

/// In widths: the farthest mitre, and the farthest that a blend goes to get through a face.
const MOST_MITRE: f64 = 12.0;
const MOST_OVERRUN: f64 = 150.0;

/// One end of a chain.
pub struct Overrun {
    pub vertex: Vec3,
    /// The way out of the chain.
    pub outward: Vec3,
    /// How far the blend goes once it is through the faces, and how far in all at most.
    pub margin: f64,
    pub most: f64,
    /// The faces that it must get through, each with 1 if that is along the outward normal, and else -1.
    faces: Vec<(usize, f64)>,
    /// Whether a cap or a mitre may end it. If not, it ends only by leaving its faces.
    is_capped: bool,
}

impl Round<'_> {
    pub(super) fn overrun(&self, chain: &Chain, end: usize) -> Overrun {
        let (bench, own) = (self.bench, chain.spoke(end));
        let (vertex, inward) = bench.graph.along(own, 0.0);
        let normals = |spoke: HalfEdge| [bench.left(spoke), bench.right(spoke)].map(|face| bench.outward(face, vertex));
        let width = |spoke: HalfEdge| {
            let [a, b] = normals(spoke);
            self.profiles.get(&spoke.segment).map_or(0.0, |profile| profile.width(angle_between(a, b).min(3.0)))
        };
        let spokes = &bench.spokes[bench.graph.ends(own)[0]];
        let widest = spokes.iter().map(|&spoke| width(spoke)).fold(0.3 * chain.size(), f64::max);
        // Where its rail on one side crosses the next edge there, or the rail of that edge's blend.
        let crossing = |side: usize, spoke: HalfEdge| {
            let (aside, way) = (normals(own)[side].cross(inward) * sign(side == 0), bench.graph.along(spoke, 0.0).1);
            let along = -width(own) * way.dot(inward) - width(spoke);
            if way.dot(aside).abs() > SMOOTH { along / way.dot(aside) } else { widest }
        };
        let beside = [bench.previous(own).flipped(true), bench.next(own.flipped(true))];
        let is_alone = spokes.iter().all(|spoke| *spoke == own || !self.profiles.contains_key(&spoke.segment));
        let mitre = (0..2)
            .filter(|_| !is_alone || spokes.len() < 3)
            .map(|side| crossing(side, beside[side]))
            .fold(0.0, f64::max);
        let others = spokes
            .iter()
            .map(|&spoke| bench.left(spoke))
            .filter(|face| is_alone && ![bench.left(own), bench.right(own)].contains(face));
        let facing =
            others.map(|face| (face, -bench.outward(face, vertex).dot(inward))).filter(|found| found.1.abs() > SMOOTH);
        let is_shallow_mitre = |spoke: &HalfEdge| {
            self.profiles.contains_key(&spoke.segment) && bench.graph.along(*spoke, 0.0).1.dot(inward) < -0.8
        };
        Overrun {
            vertex,
            outward: -inward,
            margin: (1.31 * mitre + 0.83 * widest).min(MOST_MITRE * widest),
            most: MOST_OVERRUN * widest,
            is_capped: spokes.len() < 3
                || spokes
                    .iter()
                    .any(|spoke| self.turns[spoke.segment] * sign(chain.convex) < 0.0 || is_shallow_mitre(spoke)),
            faces: facing.map(|(face, cosine)| (face, cosine.signum())).collect(),
        }
    }
}

impl Overrun {
    /// For each face, how far the last point of a section is short of its surface.
    fn shortfalls(&self, round: &Round, section: &Section) -> impl Iterator<Item = f64> {
        let points = [0.0, 0.5, 1.0].map(|share| section.path().along(share).0);
        let of_face =
            move |&(face, way): &(usize, f64)| points.map(|point| -round.support(face).foot(point).height * way);
        self.faces.iter().map(of_face).map(|each| each.into_iter().fold(0.0, f64::max))
    }

    /// Whether a section is past all that may end the blend while a contact is still on its face.
    pub fn is_through(&self, round: &Round, section: &Section) -> bool {
        self.is_capped && self.shortfalls(round, section).all(|shortfall| shortfall == 0.0)
    }

    /// Whether a step has come nearer to getting through a face, and is not yet through it.
    pub fn is_gaining(&self, round: &Round, from: &Section, to: &Section) -> bool {
        let gains = |(before, after): (f64, f64)| after > 0.0 && after < before - SMOOTH / 4.0 * from.distance(to);
        self.shortfalls(round, from).zip(self.shortfalls(round, to)).any(gains)
    }
}
