//! Whether two shapes are clear of each other, touch, or share a volume.

use super::cell::{Cell, Owner};
use super::{Distance, Gauge, Hit};
use crate::numeric::error::ErrorKind;
use crate::numeric::tolerance::OBLIQUE;
use crate::numeric::*;
use crate::topology::{Part, Shape};
use rstar::AABB;

/// The share of the smaller shape's diagonal by which it must enter the other: more than a mesh file's rounding.
const LEAST_DEPTH: f64 = 1e-5;

/// How two shapes stand to each other.
#[derive(Clone, Debug)]
pub enum Relation {
    Clear,
    Touching,
    /// With what they have in common, if that can be built.
    Interfering(Option<Shape>),
    /// Two solids meet, and no part of one was found inside the other; but no boolean could confirm it.
    Meeting,
}

impl Gauge {
    /// Every place at which a ray passes through a face.
    pub(super) fn hits(&self, origin: Vec3, direction: Vec3) -> Vec<Hit> {
        let hits = std::cell::RefCell::new(Vec::new());
        self.cast(origin, direction, |hit| {
            hits.borrow_mut().push(*hit);
            false
        });
        hits.into_inner()
    }

    /// Whether a point that is on no face is inside a solid or a closed mesh, whose pieces may overlap.
    fn encloses(&self, point: Vec3) -> bool {
        let (shape, direction) = (&self.shape, spread_direction(3, 11));
        let closed = || shape.triangle_count() > 0 && shape.facets().all(|mesh| mesh.faults().open == 0);
        let winding = || -> f64 {
            let on_facets = self.hits(point, direction).into_iter().filter(|hit| hit.spot.face.is_none());
            on_facets.map(|hit| hit.spot.normal.dot(direction).signum()).sum()
        };
        shape.contains(point) == Some(true) || (*once(&self.closed_mesh, closed) && winding() != 0.0)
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

    /// How far a point is from its surface.
    pub fn distance_from(&self, point: Vec3) -> f64 {
        let (mut least, mut tried) = (f64::INFINITY, Vec::new());
        for (cell, squared) in self.tree().nearest_neighbor_iter_with_distance_2(&point.into()) {
            if squared.sqrt() >= least {
                break;
            } else if !tried.contains(&cell.owner) {
                tried.push(cell.owner);
                least = least.min(cell.nearest(&self.shape, point).distance(point));
            }
        }
        least
    }

    /// Whether a point is inside it by more than `depth`.
    fn buries(&self, point: Vec3, depth: f64) -> bool {
        self.shape.bounding_box().contains(point) && self.distance_from(point) > depth && self.encloses(point)
    }

    /// Whether some of a cell is inside the other shape. Its sides, sunk a little into its own material, are cut where
    /// they pass through the other's surface, so that each piece is all inside or all outside.
    fn cell_enters(&self, cell: &Cell, other: &Self, depth: f64) -> bool {
        let (middle, sunk) = (cell.corners.iter().sum::<Vec3>() / 3.0, unit(triangle::normal(cell.corners)) * -depth);
        let inset = cell.corners.map(|corner| corner + (middle - corner) * 0.01 + sunk);
        triangle::sides(inset).into_iter().filter(|[from, to]| from != to).any(|[from, to]| {
            let (length, way) = (from.distance(to), unit(to - from));
            let mut cuts =
                Vec::from_iter(other.hits(from, way).iter().map(|hit| hit.distance).filter(|&at| at < length));
            cuts.extend([0.0, length]);
            cuts.sort_by(f64::total_cmp);
            cuts.windows(2).map(|piece| from + way * (piece[0] + piece[1]) / 2.0).any(|point| {
                let own = if cell.slack > 0.0 { cell.nearest(&self.shape, point) } else { point - sunk };
                let under = || !matches!(cell.owner, Owner::Edge(_)) && other.buries(own + sunk, depth / 2.0);
                other.buries(own, depth) || (under() && self.encloses(own + sunk))
            })
        })
    }

    /// Whether some of it is inside the other shape, by more than a mesh file's rounding.
    fn enters(&self, other: &Self, contacts: &[[Vec3; 2]]) -> bool {
        let depth = LEAST_DEPTH * self.shape.bounding_box().diagonal().min(other.shape.bounding_box().diagonal());
        let is_near = |cell: &&Cell| {
            let around = cell.bounds().grown(depth);
            let around = AABB::from_corners(around.min.into(), around.max.into());
            other.tree().locate_in_envelope_intersecting(&around).next().is_some()
        };
        // A curved face can dip in between the sides of its cells. Under both surfaces, where they cross, is inside both.
        let crossed = |&[point, _]: &[Vec3; 2]| {
            let normal = |gauge: &Self| Some(gauge.spot(gauge.tree().nearest_neighbor(&point.into())?, point).normal);
            let Some((a, b)) = normal(self).zip(normal(other)).filter(|(a, b)| (a + b).magnitude() > OBLIQUE) else {
                return false;
            };
            let under = point - (a + b) * (2.0 * depth / (1.0 + a.dot(b)));
            self.buries(under, depth) && other.buries(under, depth)
        };
        self.witnesses().into_iter().any(|point| other.buries(point, depth))
            || contacts.iter().any(crossed)
            || Vec::from_iter(self.cells.iter().filter(is_near))
                .chunks(512)
                .any(|cells| map_all(cells, |cell| self.cell_enters(cell, other, depth)).contains(&true))
    }

    /// The gap between two shapes, which is 0 if one is inside the other, and whether their surfaces are apart.
    pub(super) fn gap(&self, other: &Self) -> Option<(Distance, bool)> {
        let distance = self.distance(other)?;
        let held = |inner: &Self, outer: &Self| inner.witnesses().into_iter().find(|&point| outer.encloses(point));
        let apart = distance.least > 0.0;
        let inside = apart.then(|| held(self, other).or_else(|| held(other, self))).flatten();
        Some((
            inside.map_or(distance, |point| Distance { least: 0.0, contacts: vec![[point; 2]], parallel: false }),
            apart,
        ))
    }

    /// That gap, and how they stand.
    pub fn clearance(&self, other: &Self) -> Option<(Distance, Relation)> {
        let (distance, apart) = self.gap(other)?;
        if distance.least > 0.0 {
            return Some((distance, Relation::Clear));
        }
        let solids = [&self.shape, &other.shape].iter().all(|shape| shape.solid_count() == shape.parts().len());
        let entered = || self.enters(other, &distance.contacts) || other.enters(self, &[]);
        let relation = match solids.then(|| self.shape.intersect(&other.shape)) {
            Some(Ok(common)) => Relation::Interfering(Some(common)),
            Some(Err(error)) if error.kind == ErrorKind::Empty => Relation::Touching,
            _ if apart || entered() => Relation::Interfering(None),
            Some(Err(_)) => Relation::Meeting,
            None => Relation::Touching,
        };
        Some((distance, relation))
    }
}
