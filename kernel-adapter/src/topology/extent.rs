//! A box round a face, which is quick to find and a little too large.

use super::{BoxTree, Loop, covers};
use crate::geometry::{Surface, sample_lines};
use crate::numeric::tolerance::SLACK;
use crate::numeric::*;

pub const AXES: [Vec3; 3] = [Vec3::new(1.0, 0.0, 0.0), Vec3::new(0.0, 1.0, 0.0), Vec3::new(0.0, 0.0, 1.0)];

/// The points of a sphere or a torus that may be farthest along an axis.
pub fn round_extremes(surface: &Surface) -> Vec<Vec3> {
    let directions = AXES.into_iter().flat_map(|axis| [axis, -axis]);
    match surface {
        Surface::Sphere { frame, radius } => directions.map(|d| frame.origin + d * *radius).collect(),
        Surface::Torus { frame, major, minor } => {
            let out = |d: Vec3| frame.radial(d.dot(frame.y).atan2(d.dot(frame.x)) + SLACK).0;
            directions.map(|d| frame.origin + out(d) * *major + d * *minor).collect()
        }
        _ => Vec::new(),
    }
}

/// A box that holds the face, tolerances included.
pub fn face_box(surface: &Surface, loops: &BoxTree<Loop>, outer: &Loop) -> Bounds {
    let reach = || outer.coedges().map(|coedge| coedge.edge.reach()).fold(0.0, f64::max);
    if surface.is_ruled() {
        loops.bounding_box()
    } else if surface.is_analytic() {
        // An extreme on the seam counts as on an edge.
        let inside = |point: &Vec3| covers(surface, loops, outer, surface.parameters(*point, None));
        loops.bounding_box().union(Bounds::of(round_extremes(surface).into_iter().filter(inside)).grown(2.0 * reach()))
    } else {
        let [us, vs] = sample_lines(surface, &outer.outline().rect, 8);
        let points = surface.lattice_points(&us, &vs);
        let rows = Vec::from_iter(points.chunks(vs.len()));
        // Between samples the surface strays from the chord by about a quarter of what it does over two steps.
        let along_u = rows.windows(3).flat_map(|w| (0..vs.len()).map(|j| distance_to_chord(w[1][j], w[0][j], w[2][j])));
        let along_v = rows.iter().flat_map(|row| row.windows(3).map(|w| distance_to_chord(w[1], w[0], w[2])));
        let bulge = along_u.chain(along_v).fold(0.0, f64::max);
        loops.bounding_box().union(Bounds::of(points).grown(bulge + 2.0 * reach()))
    }
}
