//! Boxes round faces and shapes. A face reaches farthest either on an edge or where its normal is along an axis.

use crate::Facets;
use crate::geometry::Surface;
use crate::math::roots::descend;
use crate::math::*;
use crate::topology::{Bag, Edge, Face, Loop, Shape, covers};

const AXES: [Vec3; 3] = [Vec3::new(1.0, 0.0, 0.0), Vec3::new(0.0, 1.0, 0.0), Vec3::new(0.0, 0.0, 1.0)];

/// The points of a sphere or a torus that may be farthest along an axis.
fn round_extremes(surface: &Surface) -> Vec<Vec3> {
    let directions = AXES.into_iter().flat_map(|axis| [axis, -axis]);
    match surface {
        Surface::Sphere { frame, radius } => directions.map(|d| frame.origin + d * *radius).collect(),
        Surface::Torus { frame, major, minor } => {
            let out = |d: Vec3| frame.radial(d.dot(frame.y).atan2(d.dot(frame.x)) + 1e-9).0;
            directions.map(|d| frame.origin + out(d) * *major + d * *minor).collect()
        }
        _ => Vec::new(),
    }
}

/// Values of each parameter that sample `rect` at least twice in every smooth piece.
pub(crate) fn stations(surface: &Surface, rect: &Rect, least: usize) -> [Vec<f64>; 2] {
    [0, 1].map(|axis| {
        let breaks = surface.breaks(axis, rect.0[axis]);
        let count = least.div_ceil(breaks.len() - 1).max(2);
        let inner = breaks.windows(2).flat_map(|pair| steps([pair[0], pair[1]], count).skip(1));
        [breaks[0]].into_iter().chain(inner).collect()
    })
}

/// A box that holds the face, tolerances included.
pub fn face_hull(surface: &Surface, loops: &Bag<Loop>, outer: &Loop) -> Bounds {
    let reach = || outer.coedges().map(|coedge| coedge.edge.reach()).fold(0.0, f64::max);
    if surface.is_ruled() {
        loops.hull()
    } else if surface.is_analytic() {
        // An extreme on the seam counts as on an edge.
        let inside = |point: &Vec3| covers(surface, loops, outer, surface.parameters(*point, None));
        loops.hull().union(Bounds::of(round_extremes(surface).into_iter().filter(inside)).grown(2.0 * reach()))
    } else {
        let [us, vs] = stations(surface, &outer.outline().rect, 8);
        let rows: Vec<Vec<Vec3>> =
            us.iter().map(|&u| vs.iter().map(|&v| surface.point(Vec2::new(u, v))).collect()).collect();
        // Between samples the surface strays from the chord by about a quarter of what it does over two steps.
        let along_u = rows.windows(3).flat_map(|w| (0..vs.len()).map(|j| distance_to_chord(w[1][j], w[0][j], w[2][j])));
        let along_v = rows.iter().flat_map(|row| row.windows(3).map(|w| distance_to_chord(w[1], w[0], w[2])));
        let bulge = along_u.chain(along_v).fold(0.0, f64::max);
        loops.hull().union(Bounds::of(rows.into_iter().flatten()).grown(bulge + 2.0 * reach()))
    }
}

/// The points inside a face that may be farthest along an axis.
fn inner_extremes(face: &Face) -> Vec<Vec3> {
    let (surface, rect) = (face.surface(), face.rect());
    if surface.is_ruled() || surface.is_analytic() {
        let mut points = round_extremes(surface);
        points.retain(|&point| face.covers(surface.parameters(point, None)));
        return points;
    }
    let [us, vs] = stations(surface, &rect, 8);
    let grid = us.iter().flat_map(|&u| vs.iter().map(move |&v| Vec2::new(u, v)));
    let samples: Vec<(Vec2, Vec3)> = grid.filter(|&uv| face.covers(uv)).map(|uv| (uv, surface.point(uv))).collect();
    let cell = Vec2::new(rect.width(0) / us.len() as f64, rect.width(1) / vs.len() as f64);
    let lowest = |direction: Vec3| {
        let start = samples.iter().min_by(|a, b| a.1.dot(direction).total_cmp(&b.1.dot(direction)))?;
        let height = |uv: Vec2| {
            let [point, du, dv] = surface.at(uv).map(|vector| vector.dot(direction));
            (point, Vec2::new(du, dv))
        };
        let (uv, _) = descend(height, start.0, cell, f64::NEG_INFINITY);
        Some(if face.covers(uv) { surface.point(uv) } else { start.1 })
    };
    AXES.into_iter().flat_map(|axis| [axis, -axis]).filter_map(lowest).collect()
}

impl Face {
    /// A point of the face near its middle, and the outward normal there: the centroid, if the face is plane and has it.
    pub fn middle(&self) -> (Vec3, Vec3) {
        let (surface, rect) = (self.surface(), self.rect());
        let first = if surface.is_plane() { surface.parameters(self.center(), None) } else { rect.at(0.5, 0.5) };
        let inside = |uv: &Vec2| self.locate(surface.point(*uv), 0.0, Some(*uv)) == crate::topology::Place::Inside;
        // Otherwise the middle of the widest stretch of the face along a line across it.
        let widest = || {
            let u = lerp(rect.0[0], 0.499);
            let mut vs: Vec<f64> =
                self.loops().iter().flat_map(|each| each.outline().crossings(surface, 0, u)).map(|c| c.uv.y).collect();
            vs.sort_by(f64::total_cmp);
            let stretch = vs.chunks_exact(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
            stretch.map_or(first, |ends| Vec2::new(u, (ends[0] + ends[1]) / 2.0))
        };
        let uv = Some(first).filter(inside).unwrap_or_else(widest);
        (surface.point(uv), self.outward(uv))
    }

    /// The least box that holds it.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.coedges().map(|coedge| coedge.edge.bounds())).union(Bounds::of(inner_extremes(self)))
    }
}

impl Shape {
    /// The least box that holds it.
    pub fn bounds(&self) -> Bounds {
        let inner = map_all(self.faces(), 64, inner_extremes).into_iter().flatten();
        let points = inner.chain(self.vertices().iter().map(|vertex| vertex.point()));
        Bounds::around(self.edges().iter().map(Edge::bounds).chain(self.facets().map(Facets::bounds)))
            .union(Bounds::of(points))
    }
}
