//! Lays a freeform region out in a plane, with its angles kept as well as may be.
//!
//! A patch, with or without holes, gets the least squares conformal map. A band gets two harmonic functions: one that rises from
//! border to border, and one that gains 1 on the way round.

use crate::numbers::{SparseSquares, least_by, range_of, sort_by_number};
use crate::skin::Skin;
use kernel_adapter::numeric::sets::Sets;
use kernel_adapter::numeric::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// The weight of an equation that fixes a value.
const FIXED: f64 = 1e8;

pub struct Chart {
    pub vertices: Vec<u32>,
    /// Of each vertex, from 0 to 1.
    pub places: Vec<Vec2>,
    /// Whether u closes.
    pub is_band: bool,
    pub numbers: FxHashMap<u32, usize>,
}

/// The gradients, in its plane, of the three functions that are 1 at one corner of a triangle; and its area.
fn gradients(skin: &Skin, triangle: u32) -> Option<([Vec2; 3], f64)> {
    let (corners, area) = (skin.corners(triangle), skin.area(triangle));
    let frame = (skin.height(triangle) > 1e-7 * skin.size()).then(|| Frame::new(corners[0], skin.normal(triangle)))?;
    let opposite = |k: usize| frame.local_vector(corners[(k + 2) % 3] - corners[(k + 1) % 3]);
    Some(([0, 1, 2].map(|k| Vec2::new(-opposite(k).y, opposite(k).x) / (2.0 * area)), area))
}

struct Piece<'a> {
    skin: &'a Skin,
    triangles: &'a [u32],
    own: FxHashSet<u32>,
    numbers: &'a FxHashMap<u32, usize>,
}

impl Piece<'_> {
    /// The sides of each border, the longest first.
    fn borders(&self) -> Vec<Vec<(u32, usize)>> {
        let sides = self.triangles.iter().flat_map(|&triangle| [0, 1, 2].map(|k| (triangle, k)));
        let sides = Vec::from_iter(sides.filter(|&(triangle, k)| !self.own.contains(&self.skin.links(triangle)[k])));
        let (mut loops, mut first) = (Sets::new(sides.len()), FxHashMap::default());
        for (at, end) in
            sides.iter().enumerate().flat_map(|(at, side)| self.skin.side(side.0, side.1).map(|end| (at, end)))
        {
            loops.join(at, *first.entry(end).or_insert(at));
        }
        let mut borders = Vec::from_iter(
            loops.groups().into_iter().map(|group| Vec::from_iter(group.into_iter().map(|at| sides[at]))),
        );
        let length = |&(triangle, k): &(u32, usize)| {
            self.skin.corners(triangle)[k].distance(self.skin.corners(triangle)[(k + 1) % 3])
        };
        sort_by_number(&mut borders, |border| -border.iter().map(length).sum::<f64>());
        borders
    }

    /// Equations for `count` unknowns at each vertex, none of which is left quite free.
    fn squares(&self, count: usize) -> SparseSquares<1> {
        let mut squares = SparseSquares::new(count * self.numbers.len());
        for (side, k) in self
            .triangles
            .iter()
            .flat_map(|&triangle| [0, 1, 2].map(|k| self.skin.side(triangle, k)))
            .flat_map(|side| (0..count).map(move |k| (side, k)))
        {
            squares.add(
                &[(count * self.numbers[&side[0]] + k, 1.0), (count * self.numbers[&side[1]] + k, -1.0)],
                [0.0],
                1e-10,
            );
        }
        squares
    }

    /// The smoothest function that has some values, and that `jumps` along some sides.
    fn harmonic(&self, fixed: impl Iterator<Item = (u32, f64)>, jumps: &FxHashMap<[u32; 2], f64>) -> Option<Vec<f64>> {
        let mut squares = self.squares(1);
        fixed.for_each(|(vertex, value)| squares.add(&[(self.numbers[&vertex], 1.0)], [value], FIXED));
        for (&triangle, (slopes, area)) in
            self.triangles.iter().filter_map(|each| Some((each, gradients(self.skin, *each)?)))
        {
            let [a, b, c] = self.skin.vertices(triangle);
            let jump = |to: u32| jumps.get(&[a, to]).copied().unwrap_or(0.0);
            let known = slopes[1] * jump(b) + slopes[2] * jump(c);
            (0..2).for_each(|k| {
                squares.add(&[0, 1, 2].map(|at| (self.numbers[&[a, b, c][at]], slopes[at][k])), [-known[k]], area)
            });
        }
        Some(squares.solve()?.into_flattened())
    }

    /// The sides that a path of triangles crosses from one border to another, each both ways.
    fn cut(&self, from: (u32, usize), to: (u32, usize)) -> FxHashMap<[u32; 2], f64> {
        let (mut came, mut waiting) =
            (FxHashMap::from_iter([(from.0, from.1)]), std::collections::VecDeque::from([from.0]));
        while let Some(at) = waiting.pop_front() {
            for other in self.skin.neighbours(at).filter(|other| self.own.contains(other)) {
                came.entry(other).or_insert_with(|| {
                    waiting.push_back(other);
                    self.skin.links(other).iter().position(|&each| each == at).unwrap_or(0)
                });
            }
        }
        let path = std::iter::successors(Some(to.0), |&at| (at != from.0).then(|| self.skin.links(at)[came[&at]]));
        let [last, first] = self.skin.side(to.0, to.1);
        let crossed = path.map(|at| self.skin.side(at, came[&at])).chain([[first, last]]);
        crossed.flat_map(|[a, b]| [([a, b], 1.0), ([b, a], -1.0)]).collect()
    }

    fn band(&self, borders: &[Vec<(u32, usize)>]) -> Option<Vec<Vec2>> {
        let vertex = |side: &(u32, usize)| self.skin.vertices(side.0)[side.1];
        let rims = (0..2).flat_map(|k| borders[k].iter().map(move |side| (vertex(side), k as f64)));
        let (us, vs) = (
            self.harmonic([(vertex(&borders[0][0]), 0.0)].into_iter(), &self.cut(borders[0][0], borders[1][0]))?,
            self.harmonic(rims, &FxHashMap::default())?,
        );
        Some(us.into_iter().zip(vs).map(|(u, v)| Vec2::new(u.rem_euclid(1.0), v.clamp(0.0, 1.0))).collect())
    }

    fn patch(&self, border: &[(u32, usize)]) -> Option<Vec<Vec2>> {
        let rim = || border.iter().map(|side| self.skin.vertices(side.0)[side.1]);
        let farthest = |from: u32| least_by(rim(), |&vertex| -self.skin.point(vertex).distance(self.skin.point(from)));
        let (first, mut squares) = (farthest(rim().next()?)?, self.squares(2));
        for (vertex, u) in [(first, 0.0), (farthest(first)?, 1.0)] {
            (0..2).for_each(|k| squares.add(&[(2 * self.numbers[&vertex] + k, 1.0)], [[u, 0.0][k]], FIXED));
        }
        // Cauchy and Riemann's equations.
        for (&triangle, (slopes, area)) in
            self.triangles.iter().filter_map(|each| Some((each, gradients(self.skin, *each)?)))
        {
            let unknowns = self.skin.vertices(triangle).map(|vertex| 2 * self.numbers[&vertex]);
            for (k, sense) in [(0, -1.0), (1, 1.0)] {
                let terms =
                    [0, 1, 2].map(|at| [(unknowns[at], slopes[at][k]), (unknowns[at] + 1, sense * slopes[at][1 - k])]);
                squares.add(terms.as_flattened(), [0.0], area);
            }
        }
        let flat =
            Vec::from_iter(squares.solve()?.as_flattened().as_chunks::<2>().0.iter().map(|&place| Vec2::from(place)));
        // It is turned to fill its rectangle best, which lays the sides of a strip along the parameters.
        let turned = |place: Vec2, angle: f64| {
            Vec2::new(place.x * angle.cos() + place.y * angle.sin(), place.y * angle.cos() - place.x * angle.sin())
        };
        let rect = |angle: f64| Rect::of(rim().map(|vertex| turned(flat[self.numbers[&vertex]], angle)));
        let angle = least_by(steps([0.0, FRAC_PI_2], 360), |&angle| rect(angle).width(0) * rect(angle).width(1))?;
        let ranges = [0, 1].map(|k| range_of(flat.iter().map(|&place| turned(place, angle)[k])));
        Some(
            flat.iter()
                .map(|&place| {
                    Vec2::from([0, 1].map(|k| (turned(place, angle)[k] - ranges[k][0]) / (ranges[k][1] - ranges[k][0])))
                })
                .collect(),
        )
    }
}

impl Chart {
    /// Or else why it has none.
    pub fn new(skin: &Skin, triangles: &[u32]) -> Result<Self, &'static str> {
        let vertices = skin.vertices_of(triangles);
        let numbers = FxHashMap::from_iter(vertices.iter().copied().zip(0..));
        let piece = Piece { skin, triangles, own: triangles.iter().copied().collect(), numbers: &numbers };
        let borders = piece.borders();
        let sides = (3 * triangles.len() + borders.iter().map(Vec::len).sum::<usize>()) / 2;
        if borders.is_empty() {
            return Err("is closed, with no edge at which to lay it open");
        } else if vertices.len() + triangles.len() + borders.len() < sides + 2 {
            return Err("has handles, or borders that touch");
        }
        let facing = triangles.iter().map(|&each| triangle::normal(skin.corners(each))).sum::<Vec3>().magnitude()
            / skin.area_of(triangles);
        let is_band = borders.len() > 1 && facing < if borders.len() == 2 { 0.9 } else { 0.4 };
        let places = if is_band { piece.band(&borders) } else { piece.patch(&borders[0]) };
        let places = places.filter(|places| places.iter().all(|place| place.x.is_finite() && place.y.is_finite()));
        Ok(Self { places: places.ok_or("cannot be laid flat")?, vertices, is_band, numbers })
    }
}
