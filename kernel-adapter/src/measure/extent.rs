//! Boxes round faces and shapes. A face reaches farthest either on an edge or where its normal is along an axis.

use crate::geometry::sample_lines;
use crate::numeric::roots::descend;
use crate::numeric::*;
use crate::topology::extent::{AXES, round_extremes};
use crate::topology::{Edge, Face, Facets, Lineage, Shape};

/// Samples are gone through in so many passes, of which the first already comes near the extreme.
const STRIDE: usize = 37;

/// The points inside a face that may be farthest along an axis.
fn inner_extremes(face: &Face) -> Vec<Vec3> {
    let (surface, rect) = (face.surface(), face.rect());
    if surface.is_ruled() || surface.is_analytic() {
        let mut points = round_extremes(surface);
        points.retain(|&point| face.covers(surface.parameters(point, None)));
        return points;
    }
    let [us, vs] = sample_lines(surface, &rect, 8);
    let grid = us.iter().flat_map(|&u| vs.iter().map(move |&v| Vec2::new(u, v)));
    let samples = Vec::from_iter(grid.zip(surface.lattice_points(&us, &vs)));
    let cell = Vec2::new(rect.width(0) / us.len() as f64, rect.width(1) / vs.len() as f64);
    let lowest = |direction: Vec3| {
        // Few samples are lower than all before them, and only those are looked up in the face.
        let mut start = None::<(Vec2, Vec3)>;
        for &sample in (0..STRIDE).flat_map(|first| samples.iter().skip(first).step_by(STRIDE)) {
            if start.is_none_or(|start| sample.1.dot(direction) < start.1.dot(direction)) && face.covers(sample.0) {
                start = Some(sample);
            }
        }
        let start = start?;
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

impl Bounds {
    /// The least box that holds some shapes.
    pub fn of_shapes<'a>(shapes: impl IntoIterator<Item = &'a Shape>) -> Self {
        let mut all =
            Vec::from_iter(shapes.into_iter().flat_map(Shape::instances).map(|each| (each.rough_box(), each)));
        // The outermost first, so that most of the others are seen to add nothing.
        let whole = Self::around(all.iter().map(|each| each.0));
        let depth = |own: &Self| {
            (0..3).map(|i| (own.min[i] - whole.min[i]).min(whole.max[i] - own.max[i])).fold(f64::MAX, f64::min)
        };
        all.sort_by(|a, b| depth(&a.0).total_cmp(&depth(&b.0)));
        let (mut found, mut known) = (Self::EMPTY, rustc_hash::FxHashMap::default());
        for (rough, instance) in all {
            if !(rough.is_empty() || (found.contains(rough.min) && found.contains(rough.max))) {
                let (original, by) = instance.original();
                let (turn, shift) = (by.unshifted(), by.point(Vec3::zero()));
                let turned = known.entry((original.address(), turn.rows().map(|row| row.map(f64::to_bits))));
                let Self { min, max } = *turned.or_insert_with(|| original.turned_bounds(&turn));
                found = found.union(Self { min: min + shift, max: max + shift });
            }
        }
        found
    }
}

impl Shape {
    /// The least box that holds it.
    pub fn bounds(&self) -> Bounds {
        Bounds::of_shapes([self])
    }

    fn turned_bounds(&self, turn: &Transform) -> Bounds {
        if *turn != Transform::identity() {
            let lineage = Lineage::Instance { original: self.clone(), placement: *turn, relabels: Vec::new() };
            return Self::descended(lineage, None, Default::default()).turned_bounds(&Transform::identity());
        }
        let inner = map_all(self.faces(), inner_extremes).into_iter().flatten();
        let points = inner.chain(self.vertices().iter().map(|vertex| vertex.point()));
        Bounds::around(self.edges().iter().map(Edge::bounds).chain(self.facets().map(Facets::bounds)))
            .union(Bounds::of(points))
    }
}
