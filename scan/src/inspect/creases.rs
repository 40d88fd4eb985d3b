//! The sharp edges of a mesh, in chains.

use crate::numbers::sort_by_number;
use crate::skin::{NONE, Skin};
use kernel_adapter::numeric::*;
use std::collections::BTreeMap;

/// A ring, or a path from one junction or end to another.
pub struct Crease {
    /// A ring does not repeat its first point.
    pub points: Vec<Vec3>,
    pub is_closed: bool,
    pub length: f64,
    /// For each side: the angle between the normals, and the two triangles.
    pub folds: Vec<(f64, [u32; 2])>,
}

impl Skin {
    /// Of the sides that fold by at least an angle, the longest first.
    pub fn creases(&self, least: f64) -> Vec<Crease> {
        let (mut sides, mut spokes) = (Vec::new(), BTreeMap::<u32, Vec<usize>>::new());
        for (triangle, k) in self.all().flat_map(|triangle| [0, 1, 2].map(|k| (triangle, k))) {
            let other = self.links(triangle)[k];
            let fold =
                (other != NONE && other > triangle).then(|| angle_between(self.normal(triangle), self.normal(other)));
            if let Some(fold) = fold.filter(|&fold| fold >= least - tolerance::SLACK) {
                self.side(triangle, k).into_iter().for_each(|end| spokes.entry(end).or_default().push(sides.len()));
                sides.push(Some((self.side(triangle, k), (fold, [triangle, other]))));
            }
        }
        let (junctions, others): (Vec<_>, Vec<_>) = spokes.iter().partition(|each| each.1.len() != 2);
        let mut creases = Vec::new();
        for (first, mut side) in
            junctions.into_iter().chain(others).flat_map(|(&at, own)| own.iter().map(move |&side| (at, side)))
        {
            let (mut at, mut points, mut folds) = (first, vec![self.point(first)], Vec::new());
            while let Some(([a, b], fold)) = sides[side].take() {
                at = if at == a { b } else { a };
                points.push(self.point(at));
                folds.push(fold);
                if let &[one, other] = &spokes[&at][..] {
                    side = one + other - side;
                }
            }
            let length = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
            points.truncate(points.len() - usize::from(at == first));
            creases.extend((!folds.is_empty()).then_some(Crease { points, is_closed: at == first, length, folds }));
        }
        sort_by_number(&mut creases, |crease| -crease.length);
        creases
    }
}
