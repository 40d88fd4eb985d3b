//! Where planes cut a skin.

use super::Skin;
use kernel_adapter::numeric::*;
use std::collections::{BTreeMap, BTreeSet};

/// A chain of points in a plane. Seen from the plane's normal, the material is on its left.
#[derive(Clone, Debug)]
pub struct Contour {
    /// A closed one ends with its first point.
    pub points: Vec<Vec2>,
    pub is_closed: bool,
}

impl Contour {
    pub fn chords(&self) -> impl Iterator<Item = [Vec2; 2]> + Clone {
        self.points.windows(2).map(|pair| [pair[0], pair[1]])
    }

    pub fn length(&self) -> f64 {
        self.chords().map(|[a, b]| a.distance(b)).sum()
    }

    /// Negative round a hole, and 0 if it is open.
    pub fn area(&self) -> f64 {
        self.chords().filter(|_| self.is_closed).map(|[a, b]| a.perp_dot(b) / 2.0).sum()
    }
}

/// Chains the pieces of a cut, each of which leads from one side of a triangle to another.
fn chains(mut onward: BTreeMap<[u32; 2], Vec<[u32; 2]>>, place: impl Fn([u32; 2]) -> Vec2) -> Vec<Contour> {
    let reached = BTreeSet::from_iter(onward.values().flatten().copied());
    let (tips, others): (Vec<_>, Vec<_>) = onward.keys().copied().partition(|side| !reached.contains(side));
    let mut contours = Vec::new();
    for first in tips.into_iter().chain(others) {
        let (mut points, mut at) = (vec![place(first)], first);
        while let Some(next) = onward.get_mut(&at).and_then(Vec::pop) {
            points.push(place(next));
            at = next;
        }
        points.dedup();
        contours.extend((points.len() > 1).then_some(Contour { points, is_closed: at == first }));
    }
    contours
}

impl Skin {
    /// The contours at each of some rising heights in a frame, in its x and y.
    pub fn slices(&self, frame: &Frame, levels: &[f64]) -> Vec<Vec<Contour>> {
        let local = Vec::from_iter(self.points.iter().map(|&point| frame.local(point)));
        let (height, mut cuts) =
            (|vertex: u32| local[vertex as usize].z, vec![BTreeMap::<_, Vec<_>>::new(); levels.len()]);
        for triangle in self.all() {
            let [low, high] = crate::numbers::range_of(self.vertices(triangle).map(height));
            for at in levels.partition_point(|&level| level <= low)..levels.partition_point(|&level| level <= high) {
                let sides = [0, 1, 2].map(|k| self.side(triangle, k));
                let rising = |[from, to]: &[u32; 2]| height(*from) < levels[at] && height(*to) >= levels[at];
                let (down, up) =
                    (sides.map(|[from, to]| [to, from]).into_iter().find(rising), sides.into_iter().find(rising));
                if let Some((down, up)) = down.zip(up) {
                    cuts[at].entry(down).or_default().push(up);
                }
            }
        }
        let contours = |(cut, &level)| {
            chains(cut, |side: [u32; 2]| {
                let [from, to] = side.map(|vertex| local[vertex as usize]);
                (from + (to - from) * ((level - from.z) / (to.z - from.z))).truncate()
            })
        };
        cuts.into_iter().zip::<&[f64]>(levels).map(contours).collect()
    }

    /// From its lowest to its highest point in a frame.
    pub fn extent(&self, frame: &Frame) -> Range {
        crate::numbers::range_of(self.points.iter().map(|&point| (point - frame.origin).dot(frame.z)))
    }
}
