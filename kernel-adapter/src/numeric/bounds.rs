//! Axis-aligned boxes.

use super::*;

/// An axis-aligned box in space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The box that holds nothing.
    pub const EMPTY: Self = Self {
        min: Vec3::new(f64::INFINITY, f64::INFINITY, f64::INFINITY),
        max: Vec3::new(f64::NEG_INFINITY, f64::NEG_INFINITY, f64::NEG_INFINITY),
    };

    /// The least box that holds `points`.
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        Self::around(points.into_iter().map(|point| Self { min: point, max: point }))
    }

    /// The least box that holds `boxes`.
    pub fn around(boxes: impl IntoIterator<Item = Self>) -> Self {
        boxes.into_iter().fold(Self::EMPTY, Self::union)
    }

    /// Whether it holds nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x || self.min.y > self.max.y || self.min.z > self.max.z
    }

    /// Its middle.
    #[inline]
    pub fn center(&self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    /// Its extent along each axis.
    #[inline]
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// The distance between opposite corners.
    #[inline]
    pub fn diagonal(&self) -> f64 {
        self.size().magnitude()
    }

    #[doc(hidden)]
    #[inline]
    pub fn ball(center: Vec3, radius: f64) -> Self {
        Self { min: center, max: center }.grown(radius)
    }

    #[doc(hidden)]
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.zip(other.min, lesser), max: self.max.zip(other.max, greater) }
    }

    #[inline]
    pub(crate) fn common(self, other: Self) -> Self {
        Self { min: self.min.zip(other.min, f64::max), max: self.max.zip(other.max, f64::min) }
    }

    #[doc(hidden)]
    #[inline]
    pub fn grown(self, by: f64) -> Self {
        Self { min: self.min.map(|c| c - by), max: self.max.map(|c| c + by) }
    }

    #[inline]
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        // With no branches, which could not be foreseen.
        let along = |i: usize| (self.min[i] <= other.max[i]) & (other.min[i] <= self.max[i]);
        along(0) & along(1) & along(2)
    }

    /// The least distance between the boxes.
    #[doc(hidden)]
    #[inline]
    pub fn gap(&self, other: &Self) -> f64 {
        self.squared_gap(other).sqrt()
    }

    #[inline]
    pub(crate) fn squared_gap(&self, other: &Self) -> f64 {
        (self.min - other.max).zip(other.min - self.max, |a, b| greater(greater(0.0, a), b)).magnitude2()
    }

    #[inline]
    pub(crate) fn contains(&self, point: Vec3) -> bool {
        self.overlaps(&Self { min: point, max: point })
    }

    #[doc(hidden)]
    #[inline]
    pub fn corners(&self) -> [Vec3; 8] {
        let ends = [self.min, self.max];
        std::array::from_fn(|i| Vec3::new(ends[i & 1].x, ends[(i >> 1) & 1].y, ends[i >> 2].z))
    }

    /// The part of `range` over which a straight line is in the box.
    pub(crate) fn clip(&self, origin: Vec3, direction: Vec3, mut range: Range) -> Option<Range> {
        for i in 0..3 {
            if direction[i] != 0.0 {
                let [a, b] = [self.min[i], self.max[i]].map(|side| (side - origin[i]) / direction[i]);
                range = [range[0].max(a.min(b)), range[1].min(a.max(b))];
            } else if origin[i] < self.min[i] || origin[i] > self.max[i] {
                return None;
            }
        }
        (range[0] <= range[1] && !self.is_empty()).then_some(range)
    }
}

/// A rectangle of a parameter plane: the range of u, then of v.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect(pub [Range; 2]);

impl Rect {
    /// The least rectangle that holds `points`.
    pub fn of(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self::around(points.into_iter().map(|p| Self([[p.x, p.x], [p.y, p.y]])))
    }

    /// The least rectangle that holds `rects`.
    pub fn around(rects: impl IntoIterator<Item = Self>) -> Self {
        rects.into_iter().fold(Self([[f64::INFINITY, f64::NEG_INFINITY]; 2]), |a, b| {
            Self([0, 1].map(|i| [lesser(a.0[i][0], b.0[i][0]), greater(a.0[i][1], b.0[i][1])]))
        })
    }

    /// The point at the given shares of its width and height.
    #[inline]
    pub fn at(&self, u: f64, v: f64) -> Vec2 {
        Vec2::new(lerp(self.0[0], u), lerp(self.0[1], v))
    }

    /// Its extent along `axis`.
    #[inline]
    pub fn width(&self, axis: usize) -> f64 {
        self.0[axis][1] - self.0[axis][0]
    }

    /// Whether it holds `point`.
    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        (0..2).all(|i| self.0[i][0] <= point[i] && point[i] <= self.0[i][1])
    }

    /// The same rectangle as a flat box.
    #[inline]
    pub fn flat(&self) -> Bounds {
        Bounds { min: self.at(0.0, 0.0).extend(0.0), max: self.at(1.0, 1.0).extend(0.0) }
    }
}
