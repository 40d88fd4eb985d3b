//! Pockets: plane floors between walls, that can be reached from straight above.

use super::{FoundHole, Neighbour, Survey};
use crate::numeric::*;
use crate::topology::Convexity;
use rustc_hash::FxHashSet;

/// A wall's middle is at least this many mm above its floor.
const LEAST_RISE: f64 = 1e-4;
/// A plane that comes within this many mm of straight above a floor is its roof.
const OVERHEAD: f64 = 1e-3;

/// The sine of the most that a wall may lean.
const STEEP: f64 = 0.35;

#[derive(Clone, Debug)]
pub struct Pocket {
    pub floor: usize,
    /// Rising.
    pub walls: Vec<usize>,
    /// A point of the floor.
    pub place: Vec3,
    /// The way out.
    pub direction: Vec3,
    /// From the floor to the top of the walls.
    pub depth: f64,
    /// Whether the walls leave a side of the floor free.
    pub open: bool,
}

impl Survey<'_> {
    /// The faces that `ends` picks, which are reached over inside corners: at once, or across up to two blends.
    fn reached<'a>(
        &'a self,
        neighbours: impl Iterator<Item = &'a Neighbour>,
        passes: impl Fn(usize) -> bool,
        ends: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        let inward = |neighbour: &Neighbour| {
            neighbour.face.filter(|&face| neighbour.convexity != Convexity::Convex && passes(face))
        };
        let (mut ring, mut seen, mut found): (Vec<usize>, _, Vec<usize>) =
            (neighbours.filter_map(inward).collect(), FxHashSet::default(), Vec::new());
        for _ in 0..3 {
            ring.retain(|&face| seen.insert(face));
            found.extend(ring.extract_if(.., |face| ends(*face)));
            ring = ring.iter().flat_map(|&face| &self.neighbours[face]).filter_map(inward).collect();
        }
        found.sort_unstable();
        found
    }

    fn pocket(&self, floor: usize) -> Option<Pocket> {
        let (up, place) = (self.normal(floor)?, self.middles[floor].0);
        let (height, slope) = (|point: Vec3| (point - place).dot(up), |face: usize| self.middles[face].1.dot(up));
        let rises = |face: usize| height(self.middles[face].0) > LEAST_RISE && slope(face) < 0.99;
        let border = || self.neighbours[floor].iter().filter(|neighbour| neighbour.outer);
        let walls = self.reached(border(), |face| rises(face) && slope(face) > -STEEP, |face| slope(face) < STEEP);
        let open =
            !border().all(|neighbour| neighbour.convexity != Convexity::Convex && neighbour.face.is_some_and(rises));
        let normals: Vec<Vec3> = walls
            .iter()
            .flat_map(|&wall| {
                let face = &self.shape.faces()[wall];
                [0.05, 0.5, 0.95].map(|share| face.outward(face.rect().at(share, share)))
            })
            .collect();
        // A step or a notch has no walls that face each other.
        let facing = normals.iter().any(|a| normals.iter().any(|b| a.dot(*b) < -0.45));
        let roofs =
            || self.reached(walls.iter().flat_map(|&wall| &self.neighbours[wall]), rises, |face| slope(face) < -STEEP);
        let covers = |&roof: &usize| {
            let above = self.shape.faces()[roof].nearest(place + up * height(self.middles[roof].0));
            across(above - place, up).magnitude()
                <= if self.surfaces[roof].is_plane() { OVERHEAD } else { 0.2 * height(above) }
        };
        (facing && !roofs().iter().any(covers)).then(|| {
            let depth = walls.iter().flat_map(|&wall| self.rim(wall)).map(height).fold(0.0, f64::max);
            Pocket { floor, walls, place, direction: up, depth, open }
        })
    }

    /// Its pockets that are no part of `holes`, from the lowest floor up.
    pub fn pockets(&self, holes: &[FoundHole]) -> Vec<Pocket> {
        let mouths = holes.iter().flat_map(|hole| hole.exit.iter().chain([&hole.entry])).flat_map(|mouth| &mouth.faces);
        let drilled: FxHashSet<usize> = holes.iter().flat_map(|hole| &hole.walls).chain(mouths).copied().collect();
        let floors = Vec::from_iter(0..self.surfaces.len());
        let mut found: Vec<Pocket> = map_all(&floors, |&floor| self.pocket(floor)).into_iter().flatten().collect();
        found.retain(|pocket| !pocket.walls.iter().all(|wall| drilled.contains(wall)));
        // Where a wall could be the floor as well, the enclosed or larger face is.
        let area = |pocket: &Pocket| self.shape.faces()[pocket.floor].area() as f32;
        found.sort_by(|a, b| {
            a.open.cmp(&b.open).then(area(b).total_cmp(&area(a))).then(b.direction.z.total_cmp(&a.direction.z))
        });
        let mut taken = FxHashSet::default();
        found.retain(|pocket| {
            let free = !taken.contains(&pocket.floor);
            taken.extend(pocket.walls.iter().copied().filter(|_| free));
            free
        });
        found.sort_by(|a, b| (a.place.z as f32).total_cmp(&(b.place.z as f32)).then(a.floor.cmp(&b.floor)));
        found
    }
}
