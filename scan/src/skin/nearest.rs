//! Nearest points and rays. The triangles say where to look, and an exact face gives the nearest point itself.

use super::{Sample, Skin};
use kernel_adapter::Face;
use kernel_adapter::numeric::tolerance::{SLACK, noise};
use kernel_adapter::numeric::*;

/// The place on a skin that is nearest a point.
#[derive(Clone, Copy, Debug)]
pub struct Foot {
    pub at: Sample,
    pub distance: f64,
    /// Of the point, along the normal there.
    pub height: f64,
}

impl Foot {
    /// Its distance, which is positive outside.
    pub fn signed(&self) -> f64 {
        self.distance.copysign(self.height)
    }
}

impl Skin {
    fn face(&self, triangle: u32) -> Option<(u32, &Face)> {
        let faces = self.faces.as_ref()?;
        faces.of_triangle.get(triangle as usize).map(|&face| (face, &faces.shape.faces()[face as usize]))
    }

    /// A point of a triangle, or the nearest one of the face that it stands for.
    pub fn sample(&self, triangle: u32, point: Vec3) -> Sample {
        match self.face(triangle) {
            Some((_, face)) => {
                let point = face.nearest(point);
                let normal = face.surface().signed_distance(point).normal * sign(!face.is_reversed());
                Sample { point, normal, triangle }
            }
            None => Sample { point, normal: self.normal(triangle), triangle },
        }
    }

    /// The nearest foot within `reach` that is `wanted`, in the boxes that are `kept`. Each triangle or face offers one.
    pub fn foot_where(
        &self,
        point: Vec3,
        mut reach: f64,
        is_kept: impl Fn(&Bounds) -> bool,
        is_wanted: impl Fn(&Foot) -> bool,
    ) -> Option<Foot> {
        let (slack, tie) = (self.faces.as_ref().map_or(0.0, |faces| faces.slack), SLACK + 16.0 * noise(point));
        let (spot, mut best, mut tried) = (Bounds { min: point, max: point }, None::<Foot>, Vec::new());
        let rank = |bounds: &Bounds| if is_kept(bounds) { bounds.gap(&spot) - slack } else { f64::INFINITY };
        self.tree().search(reach, rank, |triangle| {
            let corners = self.corners(triangle);
            if Bounds::of(corners).gap(&spot) - slack > reach + tie {
                return reach;
            }
            let (on, face) = (triangle::nearest(corners, point), self.face(triangle).map(|face| face.0));
            if on.distance(point) - slack <= reach && face.is_none_or(|face| !tried.contains(&face)) {
                tried.extend(face);
                let at = self.sample(triangle, if face.is_some() { point } else { on });
                let foot = Foot { at, distance: at.point.distance(point), height: (point - at.point).dot(at.normal) };
                // At an edge, the face that the point is most squarely over knows the side.
                let beats = |old: Foot| foot.distance < old.distance - tie || foot.height.abs() > old.height.abs();
                if foot.distance <= reach && best.is_none_or(beats) && is_wanted(&foot) {
                    (best, reach) = (Some(foot), foot.distance + tie);
                }
            }
            reach
        });
        best
    }

    pub fn foot_within(&self, point: Vec3, reach: f64) -> Option<Foot> {
        self.foot_where(point, reach, |_| true, |_| true)
    }

    pub fn distance(&self, point: Vec3) -> f64 {
        self.foot_within(point, f64::INFINITY).map_or(f64::INFINITY, |foot| foot.distance)
    }

    /// How far a ray goes to the first triangle that it leaves the inside through. `direction` is a unit vector.
    pub fn exit(&self, origin: Vec3, direction: Vec3) -> Option<f64> {
        let (inverse, margin, mut best) = (direction.map(f64::recip), SLACK * self.size(), f64::INFINITY);
        let entry = |bounds: &Bounds| {
            let Bounds { min, max } = bounds.grown(margin);
            let [from, to] = (0..3).fold([0.0, f64::INFINITY], |[from, to], k| {
                let [a, b] = [min[k], max[k]].map(|side| (side - origin[k]) * inverse[k]);
                [a.min(b).max(from), a.max(b).min(to)]
            });
            if from <= to { from } else { f64::INFINITY }
        };
        self.tree().search(best, entry, |triangle| {
            let corners = self.corners(triangle);
            let met = triangle::pierced(corners, origin, direction);
            best = met
                .filter(|&far| far > margin && triangle::normal(corners).dot(direction) > 0.0)
                .map_or(best, |far| far.min(best));
            best
        });
        best.is_finite().then_some(best)
    }

    /// Visits at least the triangles that come into a box.
    pub fn near(&self, region: &Bounds, mut visit: impl FnMut(u32)) {
        let meets = |other: &Bounds| (0..3).all(|k| other.min[k] <= region.max[k] && region.min[k] <= other.max[k]);
        self.tree().search(
            0.0,
            |other| f64::from(!meets(other)),
            |triangle| {
                visit(triangle);
                0.0
            },
        );
    }
}
