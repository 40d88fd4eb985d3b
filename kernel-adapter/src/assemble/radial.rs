//! The order of faces round an edge that more than two of them share.

use super::{Graph, HalfEdge, ProtoFace};
use crate::geometry::Probe;
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::{CONFUSED_ANGLE, SMOOTH};
use crate::numeric::*;
use smallvec::SmallVec;

/// Curvature counts this little, so that it never outweighs an angle.
const TIE_BREAK: f64 = 0.01;

/// One proto-face's use of a segment.
#[derive(Clone, Copy)]
pub struct Use {
    pub proto: usize,
    /// Its position among the proto-face's half-edges.
    pub at: usize,
    /// Whether the segment runs with the face on its left, seen from outside. If not, material lies anticlockwise of it.
    pub along: bool,
}

/// The uses of each segment.
pub fn uses<'a>(graph: &Graph, protos: impl IntoIterator<Item = (usize, &'a ProtoFace)>) -> Vec<SmallVec<[Use; 2]>> {
    let mut uses: Vec<SmallVec<[Use; 2]>> = vec![SmallVec::new(); graph.segments.len()];
    for (number, proto) in protos {
        for (at, half) in proto.half_edges.iter().enumerate() {
            uses[half.segment].push(Use { proto: number, at, along: half.forward != proto.reversed });
        }
    }
    uses
}

/// The uses of a segment, anticlockwise about it.
pub fn in_turn<'a>(graph: &Graph, segment: usize, uses: &[Use], proto: impl Fn(usize) -> &'a ProtoFace) -> Vec<Use> {
    let (point, tangent) = graph.along(HalfEdge::new(segment, true), 0.47);
    let frame = Frame::new(point, tangent);
    // Faces that are tangent here are followed a little way, to where curvature has parted them.
    let step = 0.05 * uses.iter().map(|used| proto(used.proto).surface.feature_size(point)).fold(1e3, f64::min);
    let (mut round, mut ways): (Vec<(f64, Use)>, Vec<f64>) = Default::default();
    for used in uses {
        let proto = proto(used.proto);
        let mut probe = Probe::new(&proto.surface);
        let ahead =
            point + probe.signed_distance(point).normal.cross(tangent) * step * sign(proto.half_edges[used.at].forward);
        let (signed, own) = (probe.signed_distance(ahead), frame.angle_of(ahead));
        let way = ways.iter().copied().find(|&way| (nearest_turn(own, way, TAU) - way).abs() < SMOOTH).unwrap_or(own);
        // Faces that lie back to back have no material between them.
        let parted = frame.angle_of(ahead - signed.normal * signed.height) + CONFUSED_ANGLE * sign(!used.along);
        round.push(((way + TIE_BREAK * (nearest_turn(parted, way, TAU) - way)).rem_euclid(TAU), *used));
        ways.push(way);
    }
    round.sort_by(|a, b| a.0.total_cmp(&b.0));
    round.into_iter().map(|found| found.1).collect()
}

/// Pairs the faces round a segment so that each pair has material between them.
pub fn pair_up<'a>(
    graph: &Graph,
    segment: usize,
    uses: &[Use],
    proto: impl Fn(usize) -> &'a ProtoFace,
) -> Result<Vec<[Use; 2]>> {
    let mut round = in_turn(graph, segment, uses, proto);
    let shift = usize::from(round[0].along);
    round.rotate_left(shift);
    let pair = |two: &[Use]| (two.len() == 2 && !two[0].along && two[1].along).then(|| [two[0], two[1]]);
    let overlap = || Error::unresolved("the faces round an edge overlap", graph.segments[segment].path.along(0.47).0);
    round.chunks(2).map(pair).collect::<Option<_>>().ok_or_else(overlap)
}

/// Where solids touch along a segment, gives each pair of faces a segment of its own. Gives the segments that were so parted.
pub fn part_touching(graph: &mut Graph, protos: &mut [ProtoFace]) -> Vec<usize> {
    let mut parted = Vec::new();
    for (segment, uses) in uses(graph, protos.iter().enumerate()).iter().enumerate().filter(|(_, uses)| uses.len() > 2)
    {
        let Ok(pairs) = pair_up(graph, segment, uses, |proto| &protos[proto]) else { continue };
        for pair in &pairs[1..] {
            let copy = graph.add_part(segment, graph.segments[segment].path.range(), graph.segments[segment].ends);
            pair.iter().for_each(|used| protos[used.proto].half_edges[used.at].segment = copy);
        }
        parted.push(segment);
    }
    parted
}
