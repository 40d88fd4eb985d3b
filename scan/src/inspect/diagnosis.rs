//! Whether a mesh is sound.

use crate::Result;
use crate::numbers::{Sorted, sort_by_number};
use crate::skin::Skin;
use kernel_adapter::numeric::sets::Sets;
use kernel_adapter::numeric::tolerance::SLACK;
use kernel_adapter::numeric::*;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// How many there are of some fault, and where the first is.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub count: usize,
    pub place: Option<Vec3>,
}

impl FromIterator<Vec3> for Tally {
    fn from_iter<I: IntoIterator<Item = Vec3>>(places: I) -> Self {
        places
            .into_iter()
            .fold(Self::default(), |all, place| Self { count: all.count + 1, place: all.place.or(Some(place)) })
    }
}

pub struct Diagnosis {
    pub triangle_count: usize,
    /// Sides with one triangle, and the chains of those.
    pub open_sides: Tally,
    pub border_count: usize,
    pub branching_sides: Tally,
    /// Vertices at which separate fans of triangles touch.
    pub pinches: Tally,
    /// Sides whose two triangles face opposite ways.
    pub flipped_sides: Tally,
    /// Whether turning triangles over could mend those.
    pub is_orientable: bool,
    pub duplicates: Tally,
    pub degenerates: Tally,
    /// Triangles that pass through another.
    pub crossings: Tally,
    pub euler_characteristic: i64,
    /// The triangle count and the area of each, the largest first.
    pub components: Vec<(usize, f64)>,
    /// Of each triangle, in radians.
    pub least_angles: Sorted,
    /// Each triangle's longest side over its inradius, as a multiple of an equilateral one's.
    pub aspect_ratios: Sorted,
}

impl Skin {
    /// For each point, the first that is within `reach` of it and stands for itself.
    fn representatives(&self, reach: f64) -> Vec<u32> {
        // In cells this wide, most points are not near a wall, and look in one only.
        let (width, mut cells) = (16.0 * reach, FxHashMap::<[i64; 3], Vec<u32>>::default());
        let cell =
            |point: Vec3| Into::<[f64; 3]>::into((point - self.bounds.min) / width).map(|x| (x + 0.37).floor() as i64);
        let first = |(own, &point): (usize, &Vec3)| {
            let (low, high) = (cell(point.map(|x| x - reach)), cell(point.map(|x| x + reach)));
            let near = (low[0]..=high[0])
                .flat_map(|x| (low[1]..=high[1]).flat_map(move |y| (low[2]..=high[2]).map(move |z| [x, y, z])));
            let found = near
                .filter_map(|key| cells.get(&key))
                .flatten()
                .copied()
                .find(|&other| self.point(other).distance(point) <= reach);
            found.unwrap_or_else(|| {
                cells.entry(cell(point)).or_default().push(own as u32);
                own as u32
            })
        };
        self.points.iter().enumerate().map(first).collect()
    }

    /// With points that are within `reach` made one. Also gives the places of the triangles that this closes up.
    pub fn welded(&self, reach: f64) -> Result<(Self, Vec<Vec3>)> {
        let first = self.representatives(reach);
        let joined = self.triangles.iter().map(|each| each.map(|vertex| first[vertex as usize]));
        let (kept, lost): (Vec<_>, Vec<_>) = joined.partition(|[a, b, c]| a != b && b != c && c != a);
        Ok((Self::new(self.points.clone(), kept)?, lost.iter().map(|each| self.point(each[0])).collect()))
    }

    /// Where a side of a triangle passes through the inside of another.
    fn crossing(&self, triangle: u32) -> Option<Vec3> {
        let (own, margin, mut found) = (self.vertices(triangle), 1e-6 * self.size(), None);
        self.near(&Bounds::of(self.corners(triangle)), |other| {
            let (corners, normal) = (self.corners(other), self.normal(other));
            for side in (0..3)
                .map(|k| [own[k], own[(k + 1) % 3]])
                .filter(|side| !side.iter().any(|end| self.vertices(other).contains(end)))
            {
                let [from, to] = side.map(|end| self.point(end));
                let [a, b] = [from, to].map(|end| (end - corners[0]).dot(normal));
                if a.min(b) < -margin && a.max(b) > margin && triangle::pierced(corners, from, to - from).is_some() {
                    found = Some(from + (to - from) * (a / (a - b)));
                }
            }
        });
        found
    }

    /// Of the mesh with its points welded within `reach`.
    pub fn diagnosis(&self, reach: f64) -> Result<Diagnosis> {
        let (skin, closed_up) = self.welded(reach)?;
        let (sides, count) = (skin.sorted_sides(), skin.triangles.len());
        let rounds = || sides.chunk_by(|a, b| a.0 == b.0);
        let middle = |round: &[([u32; 2], u32, u8)]| (skin.point(round[0].0[0]) + skin.point(round[0].0[1])) / 2.0;
        let rises = |side: &([u32; 2], u32, u8)| skin.side(side.1, side.2.into()) == side.0;
        let corner = |triangle: u32, vertex: u32| {
            3 * triangle as usize + skin.vertices(triangle).iter().position(|&each| each == vertex).unwrap_or(0)
        };
        // A triangle has two senses. A surface is orientable if no walk leads from one to the other.
        let (mut parts, mut senses, mut fans, mut borders) =
            (Sets::new(count), Sets::new(2 * count), Sets::new(3 * count), Sets::new(skin.points.len()));
        for round in rounds() {
            for other in &round[1..] {
                parts.join(round[0].1 as usize, other.1 as usize);
                round[0].0.into_iter().for_each(|end| fans.join(corner(round[0].1, end), corner(other.1, end)));
            }
            match round {
                [only] => borders.join(only.0[0] as usize, only.0[1] as usize),
                [a, b] => (0..2).for_each(|sense| {
                    senses
                        .join(2 * a.1 as usize + sense, 2 * b.1 as usize + (sense ^ usize::from(rises(a) == rises(b))))
                }),
                _ => {}
            }
        }
        let mut fan_counts = vec![0; skin.points.len()];
        (0..3 * count)
            .filter(|&at| fans.find(at) == at)
            .for_each(|at| fan_counts[skin.triangles[at / 3][at % 3] as usize] += 1);
        let open = || rounds().filter(|round| round.len() == 1);
        let border_ends = FxHashSet::from_iter(open().flat_map(|round| round[0].0));
        let border_groups = FxHashSet::from_iter(border_ends.iter().map(|&end| borders.find(end as usize)));
        let mut seen = FxHashSet::default();
        let is_repeat = |triangle: &u32| {
            let mut key = skin.vertices(*triangle);
            key.sort_unstable();
            !seen.insert(key)
        };
        let (flat, sound): (Vec<u32>, Vec<u32>) =
            skin.all().partition(|&triangle| skin.height(triangle) <= SLACK * skin.size());
        let component =
            |group: Vec<usize>| (group.len(), group.into_iter().map(|triangle| skin.area(triangle as u32)).sum());
        let mut components = Vec::from_iter(parts.groups().into_iter().map(component));
        sort_by_number(&mut components, |each: &(usize, f64)| -each.1);
        let lengths =
            |triangle: u32| Sorted::from_iter(triangle::sides(skin.corners(triangle)).map(|[a, b]| a.distance(b))).0;
        let least_angle = |&triangle: &u32| {
            (2.0 * skin.area(triangle) / lengths(triangle)[1..].iter().product::<f64>()).min(1.0).asin()
        };
        let aspect = |&triangle: &u32| lengths(triangle).iter().sum::<f64>() / (skin.height(triangle) * 12f64.sqrt());
        let crossings: Vec<Vec3> = sound.par_iter().filter_map(|&triangle| skin.crossing(triangle)).collect();
        Ok(Diagnosis {
            triangle_count: self.triangles.len(),
            open_sides: open().map(middle).collect(),
            // Holes that touch at a corner make one group, with a loop more for each side beyond its vertices.
            border_count: border_groups.len() + open().count().saturating_sub(border_ends.len()),
            branching_sides: rounds().filter(|round| round.len() > 2).map(middle).collect(),
            pinches: skin.points.iter().zip(&fan_counts).filter(|each| *each.1 > 1).map(|each| *each.0).collect(),
            flipped_sides: rounds()
                .filter(|round| matches!(round, [a, b] if rises(a) == rises(b)))
                .map(middle)
                .collect(),
            is_orientable: (0..count).all(|triangle| senses.find(2 * triangle) != senses.find(2 * triangle + 1)),
            duplicates: skin.all().filter(is_repeat).map(|triangle| skin.middle(triangle)).collect(),
            degenerates: flat.iter().map(|&triangle| skin.middle(triangle)).chain(closed_up).collect(),
            crossings: crossings.into_iter().collect(),
            euler_characteristic: fan_counts.iter().filter(|&&fans| fans > 0).count() as i64 - rounds().count() as i64
                + count as i64,
            components,
            least_angles: sound.iter().map(least_angle).collect(),
            aspect_ratios: sound.iter().map(aspect).collect(),
        })
    }
}
