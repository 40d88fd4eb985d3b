//! A rectangle of a surface's parameters, known by nine samples.
//!
//! The biquadratic through the samples lies within the hull of its nine control points. The surface strays from it by a
//! cubic term, which shows in how their slopes differ at the samples. So the control points, with that slack, bound the
//! patch far more tightly than a box does.

use crate::geometry::{Curve, SignedDistance, Surface};
use crate::numeric::roots::least_squares;
use crate::numeric::tolerance::{DAMPING, SLACK, noise};
use crate::numeric::*;

/// The most that a flat patch turns along either parameter, in radians. An eighth of a circle is flat.
pub const FLAT: f64 = 0.8;
/// A patch is uneven where its element of area varies by more than this factor, as it does on the way to a fold.
const UNEVEN: f64 = 4.0;
/// Samples are this share inside the rectangle, since a derivative may jump at a knot on its side.
const INSET: f64 = 1e-7;
const SHARES: [f64; 3] = [INSET, 0.5, 1.0 - INSET];
/// A cubic that is zero at three even steps is at most 0.096 of its slope at the ends. The rest is for higher terms.
const SLACK_PER_SLOPE: f64 = 0.25;

/// The samples of each row along u, and of each row along v.
pub const ROWS: [[[usize; 3]; 3]; 2] = [[[0, 3, 6], [1, 4, 7], [2, 5, 8]], [[0, 1, 2], [3, 4, 5], [6, 7, 8]]];

/// Each pair of neighbouring samples.
pub fn steps_between() -> impl Iterator<Item = [usize; 2]> {
    ROWS.into_iter().flatten().flat_map(|[a, b, c]| [[a, b], [b, c]])
}

/// The Bézier ordinates of the biquadratic through nine values.
pub fn ordinates<T>(mut values: [T; 9]) -> [T; 9]
where
    T: Copy + std::ops::Add<Output = T> + std::ops::Mul<f64, Output = T>,
{
    for [a, b, c] in ROWS.into_iter().flatten() {
        values[b] = values[b] * 2.0 + (values[a] + values[c]) * -0.5;
    }
    values
}

/// How far a curve may be from the parabola through its ends and middle, given its slopes at the ends.
fn stray([a, b, c]: [Vec3; 3], [leaving, arriving]: [Vec3; 2]) -> f64 {
    let misses = [leaving - (b * 4.0 - a * 3.0 - c), arriving - (a + c * 3.0 - b * 4.0)];
    SLACK_PER_SLOPE * misses[0].magnitude2().max(misses[1].magnitude2()).sqrt()
}

/// What is within `slack` of the convex hull of some points.
#[derive(Clone)]
pub struct Hull<const N: usize> {
    pub points: [Vec3; N],
    pub slack: f64,
}

impl<const N: usize> Hull<N> {
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.points).grown(self.slack)
    }

    fn extent(&self, direction: Vec3) -> Range {
        let heights = self.points.iter().map(|point| point.dot(direction));
        let [low, high] =
            heights.fold([f64::MAX, f64::MIN], |[low, high], height| [lesser(low, height), greater(high, height)]);
        [low - self.slack, high + self.slack]
    }

    /// Whether a plane square to one of `directions` parts the two by more than `gap`.
    pub fn is_parted<const M: usize>(&self, other: &Hull<M>, gap: f64, directions: &[Vec3]) -> bool {
        directions.iter().map(|&direction| unit(direction)).any(|direction| {
            let (own, others) = (self.extent(direction), other.extent(direction));
            own[0] > others[1] + gap || others[0] > own[1] + gap
        })
    }
}

impl Hull<3> {
    /// Round a nearly straight stretch of a curve.
    pub fn of_arc(curve: &Curve, range: Range) -> Self {
        let [a, b, c] = SHARES.map(|share| curve.at(lerp(range, share)));
        let slopes = [a.1, c.1].map(|slope| slope * (range[1] - range[0]));
        let slack = stray([a.0, b.0, c.0], slopes) + INSET * slopes[0].magnitude();
        Self { points: [a.0, b.0 * 2.0 - (a.0 + c.0) / 2.0, c.0], slack }
    }
}

/// The directions of a piece of surface.
#[derive(Clone, Copy)]
pub struct Cones {
    pub normal: Cone,
    /// Of the derivatives along u and along v.
    pub tangents: [Cone; 2],
}

impl Cones {
    pub fn union(self, other: Self) -> Self {
        let tangents = [0, 1].map(|axis| self.tangents[axis].union(other.tangents[axis]));
        Self { normal: self.normal.union(other.normal), tangents }
    }

    /// Whether no two places of the piece can be one point. The way between them is a mixture of a derivative along u
    /// and one along v, which cannot cancel unless they are parallel.
    pub fn is_one_to_one(&self) -> bool {
        /// Cones are of samples, and the derivatives may turn a little farther between those.
        const MARGIN: f64 = 0.15;
        !self.tangents[0].may_be_parallel(&self.tangents[1], MARGIN)
    }
}

#[derive(Clone)]
pub struct Patch {
    pub rect: Rect,
    pub points: [Vec3; 9],
    /// The surface's own, at unit length; zero at a pole.
    pub normals: [Vec3; 9],
    pub hull: Hull<9>,
    pub cones: Cones,
    /// Along each parameter: how far it is from flat and even, where 1 is the limit.
    pub roughness: [f64; 2],
}

/// How far unit vectors at the samples turn along a parameter, in the row where they turn most.
pub fn turn(directions: &[Vec3; 9], axis: usize) -> f64 {
    let apart = |a: usize, b: usize| match directions[a].is_zero() || directions[b].is_zero() {
        true => 0.0,
        false => directions[a].distance(directions[b]),
    };
    ROWS[axis].iter().map(|&[a, b, c]| apart(a, b) + apart(b, c)).fold(0.0, f64::max)
}

fn sample_place(rect: &Rect, sample: usize) -> Vec2 {
    rect.at(SHARES[sample / 3], SHARES[sample % 3])
}

impl Patch {
    pub fn new(surface: &Surface, rect: Rect) -> Self {
        let ([us, vs], mut samples) =
            (rect.0.map(|range| SHARES.map(|share| lerp(range, share))), [[Vec3::zero(); 3]; 9]);
        surface.lattice(&us, &vs, &mut |i, j, at| samples[3 * i + j] = at);
        let points = samples.map(|sample| sample[0]);
        let slopes = [0, 1].map(|axis| samples.map(|sample| sample[1 + axis] * rect.width(axis)));
        let size = slopes.iter().flatten().map(|slope| slope.magnitude2()).fold(0.0, f64::max).sqrt();
        let poles = surface.poles();
        let at_pole = points.map(|point| poles.iter().any(|pole| pole.point.distance(point) < 100.0 * INSET * size));
        let direction = |i: usize, vector: Vec3| if at_pole[i] { Vec3::zero() } else { unit(vector) };
        let areas: [Vec3; 9] = std::array::from_fn(|i| slopes[0][i].cross(slopes[1][i]));
        let normals = std::array::from_fn(|i| direction(i, areas[i]));
        let tangents = slopes.map(|slopes| std::array::from_fn::<_, 9, _>(|i| direction(i, slopes[i])));
        let strays = [0, 1].map(|axis| {
            let of_row = |row: &[usize; 3]| stray(row.map(|i| points[i]), [row[0], row[2]].map(|i| slopes[axis][i]));
            ROWS[axis].iter().map(of_row).fold(0.0, f64::max)
        });
        let unevenness = |row: &[usize; 3]| {
            let sizes = row.iter().filter(|&&i| !at_pole[i]).map(|&i| areas[i].magnitude());
            sizes.clone().fold(0.0, f64::max) / sizes.fold(f64::MAX, f64::min).max(f64::MIN_POSITIVE) / UNEVEN
        };
        let roughness = [0, 1].map(|axis| {
            let turn = [&normals, &tangents[0], &tangents[1]].map(|each| turn(each, axis) / FLAT);
            ROWS[axis].iter().map(unevenness).map(|ratio| ratio.min(2.0)).chain(turn).fold(0.0, f64::max)
        });
        let hull = Hull { points: ordinates(points), slack: strays[0] + strays[1] + INSET * size };
        let cones = Cones { normal: Cone::of(&normals), tangents: tangents.each_ref().map(|each| Cone::of(each)) };
        Self { rect, points, normals, hull, cones, roughness }
    }

    /// The parameters of a sample.
    pub fn place(&self, sample: usize) -> Vec2 {
        sample_place(&self.rect, sample)
    }

    /// From side to side through its middle, along a parameter.
    pub fn chord(&self, axis: usize) -> Vec3 {
        self.points[ROWS[axis][1][2]] - self.points[ROWS[axis][1][0]]
    }

    /// The parameter along which it is longer.
    pub fn long_axis(&self) -> usize {
        usize::from(self.chord(1).magnitude2() > self.chord(0).magnitude2())
    }

    /// Roughly how far its hull is from its face, and the parameter to which most of that is due. Its length counts a little, since a
    /// flat patch may reach past the face's border.
    pub fn looseness(&self) -> (f64, usize) {
        let sag = |&[a, b, c]: &[usize; 3]| distance_to_chord(self.points[b], self.points[a], self.points[c]);
        let [u, v] =
            [0, 1].map(|axis| ROWS[axis].iter().map(sag).fold(0.0, f64::max) + 0.02 * self.chord(axis).magnitude());
        (u + v + self.hull.slack, usize::from(v > u))
    }

    pub fn halves(&self, surface: &Surface, axis: usize) -> [Self; 2] {
        cut(&self.rect, axis, lerp(self.rect.0[axis], 0.5)).map(|half| Self::new(surface, half))
    }

    /// The normals of planes that may part it from something else: its own, and those across its sides.
    pub fn parting_directions(&self) -> [Vec3; 3] {
        let normal = self.cones.normal.axis;
        [normal, normal.cross(self.chord(0)), normal.cross(self.chord(1))]
    }

    pub fn is_parted(&self, other: &Self, gap: f64) -> bool {
        let askew = self.chord(self.long_axis()).cross(other.chord(other.long_axis()));
        let ([a, b, c], [d, e, f]) = (self.parting_directions(), other.parting_directions());
        self.hull.is_parted(&other.hull, gap, &[a, d, b, c, e, f, askew])
    }

    /// Where a point stands to this patch alone, whatever other sheets of its surface are nearer, and the parameters of
    /// its foot. Past the patch's sides the height is that above a tangent plane.
    pub fn signed_distance(&self, surface: &Surface, point: Vec3) -> (SignedDistance, Vec2) {
        let (rect, arm) = (&self.rect, point - self.points[4]);
        let limits = [self.place(0), self.place(8)];
        let clamp = |uv: Vec2| Vec2::from([0, 1].map(|axis| uv[axis].max(limits[0][axis]).min(limits[1][axis])));
        let share = least_squares(self.chord(0), self.chord(1), arm, SLACK);
        let mut uv = clamp(rect.at(0.5 + share.x, 0.5 + share.y));
        let mut at = surface.at(uv);
        for _ in 0..8 {
            let miss = point - at[0];
            let step = clamp(uv + least_squares(at[1], at[2], miss, DAMPING)) - uv;
            let length = (at[1] * step.x + at[2] * step.y).magnitude();
            if length.is_nan() || length <= noise(point) + 0.01 * miss.magnitude() {
                break;
            }
            uv += step;
            at = surface.at(uv);
        }
        let normal = unit(at[1].cross(at[2]));
        (SignedDistance { height: (point - at[0]).dot(normal), distance: point.distance(at[0]), normal }, uv)
    }
}

/// The two parts of a rectangle on either side of a value of one parameter.
pub fn cut(rect: &Rect, axis: usize, value: f64) -> [Rect; 2] {
    let mut parts = [*rect; 2];
    (parts[0].0[axis][1], parts[1].0[axis][0]) = (value, value);
    parts
}
