//! Makes faces of a patchwork. One that fails does not stop the others.

use super::{Patch, Patchwork};
use crate::assemble::{Graph, HalfEdge, ProtoFace, Ring, assemble_each, open_period, orient, part_touching};
use crate::geometry::Surface;
use crate::numeric::error::{Error, Result};
use crate::numeric::sets::Sets;
use crate::numeric::tolerance::{LINEAR, SMALLEST, WIDEST_FOREIGN_GAP};
use crate::numeric::*;
use crate::topology::Face;
use rustc_hash::FxHashSet;

/// A gap is damage if it is wider than both this share of the faces' diagonal, and the next in mm. Sound files stay under
/// a thousandth of their diagonal.
const DAMAGE_SHARE: f64 = 0.005;
const LEAST_DAMAGE: f64 = 0.1;

/// What became of a patchwork. Nothing has checked the faces.
pub struct Sewn {
    /// For each patch, its face.
    pub faces: Vec<Result<Face>>,
    /// How many loops and faces had to be turned round.
    pub turned: usize,
}

/// A segment, and how far its ends and its middle are from a surface.
type Gaps = (usize, [f64; 3]);

/// A patch's proto-face, and the gaps of each of its half-edges.
fn proto(graph: &Graph, patch: &Patch) -> Result<(ProtoFace, Vec<Gaps>)> {
    let path = |half: &HalfEdge| &graph.segments[half.segment].path;
    let points: Vec<Vec3> = match &patch.carrier {
        super::Carrier::Surface(surface) if !matches!(surface, Surface::Cone { .. }) => Vec::new(),
        _ => [0.5, 0.0, 0.25, 0.75, 1.0]
            .iter()
            .flat_map(|&share| patch.half_edges.iter().map(move |half| path(half).along(share).0))
            .collect(),
    };
    let (surface, same) = patch.carrier.suited(&points).ok_or_else(|| Error::argument("its surface has no area"))?;
    let gaps = |half: &HalfEdge| {
        (half.segment, [0.0, 1.0, 0.43].map(|share| surface.signed_distance(path(half).along(share).0).distance))
    };
    let (gaps, reversed) = (patch.half_edges.iter().map(gaps).collect(), patch.reversed == same);
    let mut proto =
        ProtoFace::new(surface, reversed, patch.half_edges.iter().map(|half| half.flipped(reversed)).collect());
    // A sphere gets the poles that suit its edges, and a seam to match.
    if matches!(proto.surface, Surface::Sphere { .. }) {
        let all: FxHashSet<HalfEdge> = proto.half_edges.iter().copied().collect();
        proto.half_edges.retain(|half| !all.contains(&half.flipped(true)));
    }
    Ok((proto, gaps))
}

/// The rings that run the wrong way, as far as the surface leaves no choice.
fn backwards<'a>(surface: &Surface, rings: &'a [Ring]) -> Vec<&'a Ring> {
    let (bands, flat): (Vec<&Ring>, Vec<&Ring>) = rings.iter().partition(|ring| ring.wraps());
    let closed = surface.poles().len() == 2 || (0..2).all(|axis| open_period(surface, axis).is_some());
    let may_be_outer = |ring: &&Ring| bands.is_empty() && (!closed || ring.area > 0.0 || ring.has_seam());
    let outer = flat.iter().copied().max_by(|a, b| a.area.abs().total_cmp(&b.area.abs())).filter(may_be_outer);
    let is_outer = |ring: &Ring| outer.is_some_and(|outer| std::ptr::eq(outer, ring));
    let mut wrong: Vec<&Ring> = flat.into_iter().filter(|ring| (ring.area > 0.0) != is_outer(ring)).collect();
    for ring in bands.iter().filter(|_| bands.len() <= 2 && !closed) {
        let axis = usize::from(ring.outline.wrap.x == 0.0);
        let height = |ring: &Ring| lerp(ring.outline.rect.0[1 - axis], 0.5);
        let other = bands.iter().find(|other| !std::ptr::eq(**other, *ring)).map(|other| height(other));
        let other = other.or(surface.poles().first().map(|pole| pole.value));
        let has_face_above = (ring.outline.wrap[axis] > 0.0) == (axis == 0);
        wrong.extend(other.filter(|&other| (other > height(ring)) != has_face_above).map(|_| *ring));
    }
    wrong
}

/// Lays a proto-face's edges on its surface, and says how many loops it had to turn round.
fn lay(graph: &Graph, proto: &mut ProtoFace) -> Result<usize> {
    proto.aim_poles(graph);
    // A loop with a seam that runs the wrong way does not close at the seam's ends.
    let (rings, turned) = match proto.rings(graph) {
        Ok(rings) => (rings, 0),
        Err(error) => {
            proto.half_edges.iter_mut().for_each(|half| *half = half.flipped(true));
            (proto.rings(graph).map_err(|_| error)?, 1)
        }
    };
    let wrong = backwards(&proto.surface, &rings);
    let flipped: FxHashSet<HalfEdge> = wrong.iter().flat_map(|ring| ring.half_edges()).collect();
    proto.half_edges.iter_mut().for_each(|half| *half = half.flipped(flipped.contains(half)));
    Ok(turned + wrong.len())
}

/// Refuses a face that is not where its edges are. Tolerance could cover any gap, but the solid would be a guess.
fn require_close_fit(face: &Face, size: f64) -> Result<()> {
    let widest = (DAMAGE_SHARE * size).max(LEAST_DAMAGE);
    match face.coedges().map(|used| used.edge).find(|edge| edge.reach() > widest) {
        Some(edge) => Err(Error::invalid(
            format!("an edge misses a face or a vertex by {:.2} mm", edge.reach()),
            edge.path().along(0.5).0,
        )),
        None => Ok(()),
    }
}

impl Patchwork {
    pub fn sew(&self) -> Sewn {
        let mut graph = Graph::default();
        self.points.iter().for_each(|&point| _ = graph.add_node(point, 0.0));
        // Some programs give a closed edge two vertices in one place.
        let mut same = Sets::new(self.points.len());
        for (path, [from, to]) in &self.edges {
            if self.points[*from].distance(self.points[*to]) < LINEAR && path.bounds().diagonal() > SMALLEST {
                same.join(*from, *to);
            }
        }
        self.edges.iter().for_each(|(path, ends)| _ = graph.add_segment(path.clone(), ends.map(|end| same.find(end))));
        let protos = map_all(&self.patches, |patch| proto(&graph, patch));
        for &(segment, [start, end, middle]) in protos.iter().flatten().flat_map(|proto| &proto.1) {
            let segment = &mut graph.segments[segment];
            segment.tolerance = segment.tolerance.max(start).max(end).max(middle);
            for (&node, (tip, gap)) in segment.ends.iter().zip(segment.path.ends().into_iter().zip([start, end])) {
                let node = &mut graph.nodes[node];
                (node.tolerance, node.spare) =
                    (node.tolerance.max(node.point.distance(tip) + gap).max(segment.tolerance), false);
            }
        }
        let size = Bounds::around(self.edges.iter().map(|edge| Bounds::of([0.0, 0.3, 0.6].map(|s| edge.0.along(s).0))))
            .diagonal();
        graph.allowance = self.allowance.max(WIDEST_FOREIGN_GAP * size);
        let laid = map_each(protos, |proto| {
            let mut proto = proto?.0;
            lay(&graph, &mut proto).map(|turned| (proto, turned))
        });
        let mut turned = laid.iter().flatten().map(|laid| laid.1).sum();
        let (mut protos, mut outcomes) = (Vec::new(), Vec::new());
        laid.into_iter().for_each(|laid| outcomes.push(laid.map(|laid| protos.push(laid.0))));
        part_touching(&mut graph, &mut protos);
        turned += orient(graph.segments.len(), &mut protos);
        let mut faces = assemble_each(&mut graph, &mut protos).into_iter();
        let next = |outcome: Result<()>| {
            let face = outcome.and_then(|()| faces.next().unwrap_or_else(|| Err(Error::argument("it was lost"))))?;
            require_close_fit(&face, size).map(|()| face)
        };
        Sewn { faces: outcomes.into_iter().map(next).collect(), turned }
    }
}
