//! The thinnest places between faces that do not meet, however small they are.
//!
//! Every two cells that have their backs to each other, and could be nearer than what rays have found, bound a wall
//! from below. The nearest points of their faces are then found exactly.

use super::cell::{Cell, Owner};
use super::distance::approaches;
use super::thickness::{START, WIDEST_TAPER};
use super::{Gauge, Spot, Wall};
use crate::numeric::tolerance::LINEAR;
use crate::numeric::*;
use crate::topology::{Bounded, Convexity};
use rstar::AABB;
use rustc_hash::{FxHashMap, FxHashSet};

/// The most places from which two faces are searched.
const MOST_STARTS: usize = 6;

/// Two cells, their nearest points, and how near their owners can be there.
type Lead<'a> = ([&'a Cell; 2], [Vec3; 2], f64);

fn outward(cell: &Cell) -> Vec3 {
    unit(triangle::normal(cell.corners))
}

impl Gauge {
    /// The faces that have a vertex in common.
    fn neighbours(&self) -> FxHashSet<[usize; 2]> {
        let mut at = FxHashMap::<_, Vec<usize>>::default();
        for (index, face) in self.shape.faces().iter().enumerate() {
            face.coedges().for_each(|used| at.entry(used.ends()[0].id()).or_default().push(index));
        }
        at.values().flat_map(|faces| faces.iter().flat_map(move |&a| faces.iter().map(move |&b| [a, b]))).collect()
    }

    /// The least and the greatest depth of a cell's owner behind another's, where those cells are.
    fn depths(&self, cell: &Cell, behind: &Cell) -> Range {
        let is_flat =
            |cell: &Cell| matches!(cell.owner, Owner::Face(face) if self.shape.faces()[face].surface().is_plane());
        let inward = -outward(behind);
        let depths = cell.corners.map(|corner| (corner - behind.corners[0]).dot(inward));
        // A plane face differs from its cells only sideways.
        let slack = match is_flat(cell) && is_flat(behind) {
            true => cell.slack * outward(cell).cross(inward).magnitude(),
            false => cell.slack + behind.slack,
        };
        [depths.into_iter().fold(f64::MAX, f64::min) - slack, depths.into_iter().fold(f64::MIN, f64::max) + slack]
    }

    /// The cells across the material from one, the nearest of each owner. `worth` says how near two owners must be.
    fn leads<'a>(&'a self, a: &'a Cell, reach: f64, worth: impl Fn(&Cell, &Cell) -> Option<f64>) -> Vec<Lead<'a>> {
        let (near, mut leads) = (a.bounds().grown(reach), Vec::<Lead>::new());
        let around = AABB::from_corners(near.min.into(), near.max.into());
        for b in self.tree().locate_in_envelope_intersecting(&around) {
            let Some(worth) = worth(a, b).filter(|_| outward(a).dot(outward(b)) < -0.1) else { continue };
            if [self.depths(a, b), self.depths(b, a)].iter().any(|depths| depths[0] >= worth || depths[1] <= START) {
                continue;
            }
            let seeds = triangle::closest(a.corners, b.corners);
            let lead = ([a, b], seeds, seeds[0].distance(seeds[1]) - a.slack - b.slack);
            match leads.iter_mut().find(|old| old.0[1].owner == b.owner) {
                _ if lead.2 >= worth => {}
                Some(old) if old.2 <= lead.2 => {}
                Some(old) => *old = lead,
                None => leads.push(lead),
            }
        }
        leads
    }

    /// Whether a wall can end at a spot, coming along `way`: squarely on its face, or on an inside edge as at a notch.
    fn backs(&self, spot: &Spot, way: Vec3) -> bool {
        let notch = |edge: usize| {
            let path = self.shape.edges()[edge].path();
            let square =
                || unit(path.curve().at(path.nearest(spot.point).0).1).dot(way).abs() < (WIDEST_TAPER / 2.0).sin();
            self.shape.edges()[edge].bounding_box().grown(START).contains(spot.point)
                && path.within(spot.point, START).is_some()
                && self.shape.convexity(edge) == Convexity::Concave
                && square()
        };
        let lean = angle_between(spot.normal, way);
        lean <= WIDEST_TAPER / 2.0
            || (lean < PI / 2.0 && spot.face.is_some_and(|face| self.shape.edges_of_face(face).into_iter().any(notch)))
    }

    /// The wall between two points of two cells' owners, if there is one.
    fn bridge(&self, cells: [&Cell; 2], ends: [Vec3; 2]) -> Option<Wall> {
        let ([from, to], thickness) = ([0, 1].map(|end| self.spot(cells[end], ends[end])), ends[0].distance(ends[1]));
        let way = Some((ends[1] - ends[0]) / thickness).filter(|_| thickness > START)?;
        let unbroken = || {
            self.cast(from.point + way * START, way, |_| true).is_none_or(|hit| hit.distance > thickness - 3.0 * START)
        };
        let uv = || from.face.map(|face| self.shape.faces()[face].surface().parameters(from.point, None));
        (self.backs(&from, -way) && self.backs(&to, way) && unbroken()).then(|| Wall { from, uv: uv(), to, thickness })
    }

    /// The thinnest wall between the owners of some leads.
    fn narrowest(&self, mut leads: Vec<Lead>) -> Option<Wall> {
        leads.sort_by(|a, b| a.2.total_cmp(&b.2));
        let size = |cell: &Cell| {
            if let Owner::Face(face) = cell.owner { self.shape.faces()[face].bounding_box().diagonal() } else { 0.0 }
        };
        let (mut best, mut tried) = (None::<Wall>, Vec::<Vec3>::new());
        for (cells, seeds, bound) in leads {
            let reach = 0.15 * size(cells[0]).min(size(cells[1]));
            if tried.len() == MOST_STARTS || best.is_some_and(|best| best.thickness <= bound) {
                break;
            } else if tried.iter().all(|old| old.distance(seeds[0]) > reach) {
                tried.push(seeds[0]);
                let mut pairs = match cells[0].slack + cells[1].slack > 0.0 {
                    true => approaches(cells.map(|cell| (cell, &self.shape)), seeds, reach),
                    false => vec![seeds],
                };
                pairs.retain(|pair| best.is_none_or(|best| pair[0].distance(pair[1]) < best.thickness));
                pairs.sort_by(|a, b| a[0].distance(a[1]).total_cmp(&b[0].distance(b[1])));
                best = pairs.into_iter().find_map(|pair| self.bridge(cells, pair)).or(best);
            }
        }
        best
    }

    /// The walls that are thinner than all that are `known`, or between exact faces thinner than `limit` and than those
    /// known between the same faces.
    pub(super) fn ligaments(&self, known: &[Wall], limit: f64) -> Vec<Wall> {
        let least = known.iter().map(|wall| wall.thickness).fold(self.shape.bounding_box().diagonal(), f64::min);
        let (neighbours, reach, mut found) =
            (self.neighbours(), least.max(limit), FxHashMap::<[usize; 2], f64>::default());
        for (wall, (a, b)) in known.iter().filter_map(|wall| Some((wall, wall.from.face.zip(wall.to.face)?))) {
            found
                .entry([a.min(b), a.max(b)])
                .and_modify(|old| *old = old.min(wall.thickness))
                .or_insert(wall.thickness);
        }
        let worth = |a: &Cell, b: &Cell| match (a.owner, b.owner) {
            (Owner::Face(a), Owner::Face(b)) if a < b && !neighbours.contains(&[a, b]) => {
                Some(found.get(&[a, b]).map_or(reach, |known| known.min(reach)) - LINEAR)
            }
            // Flat triangles that stand for a curved wall are always a little nearer somewhere.
            (Owner::Facet(a), Owner::Facet(b)) if a < b => Some(0.99 * least),
            _ => None,
        };
        let mut groups = std::collections::BTreeMap::<_, Vec<Lead>>::new();
        let reach_of = |cell: &Cell| if matches!(cell.owner, Owner::Face(_)) { reach } else { least };
        for lead in map_all(&self.cells, |cell| self.leads(cell, reach_of(cell), worth)).into_iter().flatten() {
            groups.entry(lead.0.map(|cell| cell.owner)).or_default().push(lead);
        }
        let groups = Vec::from_iter(groups.into_values());
        map_all(&groups, |leads| self.narrowest(leads.clone())).into_iter().flatten().collect()
    }
}
