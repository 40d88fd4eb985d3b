//! Fillets and chamfers as scripts and `apply_feature` ask for them.

use crate::failure::{Result, fail};
use kernel_adapter::numeric::MetricSpace;
use kernel_adapter::{Blend, History, Shape, Vec3};

/// How a chamfer is measured: a distance, and perhaps a second one or an angle in radians.
pub struct Bevel {
    pub distance: f64,
    pub distance2: Option<f64>,
    pub angle: Option<f64>,
}

impl Bevel {
    /// The chamfers of some edges. The first distance and the angle are measured on one of `faces`, or else on the one face
    /// that all the edges have.
    pub fn on(&self, shape: &Shape, edges: &[usize], faces: &[usize]) -> Result<Vec<(usize, Blend)>> {
        let faces_at = |edge: usize| shape.index().faces_at.get(edge).map_or(&[][..], |faces| faces);
        let mut faces = faces.to_vec();
        if let (true, Some(&first)) = (faces.is_empty(), edges.first()) {
            faces.extend(faces_at(first).iter().filter(|face| edges.iter().all(|&edge| faces_at(edge).contains(face))));
        }
        let face = |edge: usize| match Vec::from_iter(faces_at(edge).iter().filter(|face| faces.contains(face)))[..] {
            [&only] => Ok(only),
            _ => fail!("choose just one of the two faces of edge {edge}: the first distance is measured on it"),
        };
        let blend = |edge: usize| match (self.distance, self.distance2, self.angle) {
            (distance, None, None) => Ok(Blend::Chamfer(distance)),
            (distance, Some(other), None) => Ok(Blend::Uneven { face: face(edge)?, distances: [distance, other] }),
            (distance, None, Some(angle)) => Ok(Blend::Angled { face: face(edge)?, distance, angle }),
            _ => fail!("a chamfer takes a second distance or an angle, not both"),
        };
        edges.iter().map(|&edge| Ok((edge, blend(edge)?))).collect()
    }
}

/// The fillet of an edge whose radius passes through `radii`, from the end that is nearer `start`.
pub fn varying(shape: &Shape, edge: usize, mut radii: Vec<f64>, start: Vec3) -> (usize, Blend) {
    let ends = shape.edges().get(edge).map(|edge| edge.path().ends());
    if ends.is_some_and(|[first, last]| last.distance(start) < first.distance(start)) {
        radii.reverse();
    }
    (edge, Blend::Varying(radii))
}

/// The blended shape, and a warning for each reason why edges were left sharp if `skip_failed`.
pub fn blended(shape: &Shape, blends: &[(usize, Blend)], skip_failed: bool) -> Result<((Shape, History), Vec<String>)> {
    if !skip_failed {
        return Ok((shape.blend(blends)?, Vec::new()));
    }
    let made = shape.blend_where_possible(blends)?;
    let warning = |alike: &[(usize, kernel_adapter::Error)]| {
        let edges = Vec::from_iter(alike.iter().map(|(edge, _)| format!("edge[{edge}]")));
        format!("Left sharp: {}, since {}.", edges.join(", "), alike[0].1.message)
    };
    let warnings = made.skipped.chunk_by(|a, b| a.1.message == b.1.message).map(warning).collect();
    Ok(((made.shape, made.history), warnings))
}
