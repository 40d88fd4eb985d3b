//! Whether two shapes are clear of each other, touch, or share a volume.

use super::{Distance, Gauge};
use crate::math::*;
use crate::topology::Part;
use crate::{ErrorKind, Shape};

/// How two shapes stand to each other.
#[derive(Clone, Debug)]
pub enum Relation {
    Clear,
    Touching,
    /// With what they have in common, if that can be built.
    Interfering(Option<Shape>),
    /// Their surfaces meet, and no sample of one is inside the other; but no boolean could confirm it.
    Meeting,
}

impl Gauge {
    /// Whether a point that is on no face is inside a solid or a closed mesh.
    fn encloses(&self, point: Vec3) -> bool {
        let direction = spread_direction(3, 11);
        let leaves = || {
            self.cast(point, direction, |hit| hit.spot.face.is_none())
                .is_some_and(|hit| hit.spot.normal.dot(direction) > 0.0)
        };
        self.shape.contains(point) == Some(true)
            || (self.shape.facets().all(|mesh| mesh.faults().open == 0) && self.shape.triangle_count() > 0 && leaves())
    }

    /// A point of each of its connected pieces.
    fn witnesses(&self) -> Vec<Vec3> {
        let of_part = |part: &Part| match part {
            Part::Mesh(mesh) => {
                let mut sets = sets::Sets::new(mesh.points.len());
                mesh.triangles
                    .iter()
                    .for_each(|each| each.windows(2).for_each(|two| sets.join(two[0] as usize, two[1] as usize)));
                (0..mesh.points.len()).filter(|&i| sets.find(i) == i).map(|i| mesh.points[i]).collect()
            }
            Part::Wire(edges) => edges.iter().take(1).map(|edge| edge.0.path().ends()[0]).collect(),
            Part::Edge(edge) => vec![edge.path().ends()[0]],
            Part::Vertex(vertex) => vec![vertex.point()],
            _ => part.faces().take(1).map(|face| face.outer().1.coedge(0).ends()[0].point()).collect(),
        };
        self.shape.parts().iter().flat_map(of_part).collect()
    }

    /// Whether a point just under its surface is inside the other shape.
    fn sinks_into(&self, other: &Self) -> bool {
        let depth = 1e-5 * self.shape.hull().diagonal();
        self.scatter(2000).iter().any(|spot| other.encloses(spot.point - spot.normal * depth))
    }

    /// The gap between two shapes, which is 0 if one is inside the other, and how they stand.
    pub fn clearance(&self, other: &Self) -> Option<(Distance, Relation)> {
        let mut distance = self.distance(other)?;
        let held = |inner: &Self, outer: &Self| inner.witnesses().into_iter().find(|&point| outer.encloses(point));
        let apart = distance.least > 0.0;
        if apart {
            let Some(point) = held(self, other).or_else(|| held(other, self)) else {
                return Some((distance, Relation::Clear));
            };
            distance = Distance { least: 0.0, contacts: vec![[point; 2]], parallel: false };
        }
        let relation = match self.shape.intersect(&other.shape) {
            Ok(common) => Relation::Interfering(Some(common)),
            Err(error) if error.kind == ErrorKind::Empty => Relation::Touching,
            Err(_) if apart || self.sinks_into(other) || other.sinks_into(self) => Relation::Interfering(None),
            Err(_) => Relation::Meeting,
        };
        Some((distance, relation))
    }
}
