//! Planes to draw on, and patterns of places.

use super::arguments::{direction, finite, position};
use super::error::{Error, ErrorKind, Result};
use super::tolerance::PARALLEL;
use super::*;

/// A pattern has no more places than this.
const MOST_PLACES: usize = 1_000_000;

/// A plane with an origin and an x axis. What is drawn in XY is moved on to it by its [`placement`](Self::placement).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane(pub(crate) Frame);

const fn of_axes([x, y, z]: [[f64; 3]; 3]) -> Plane {
    const fn vector([x, y, z]: [f64; 3]) -> Vec3 {
        Vec3::new(x, y, z)
    }
    Plane(Frame { origin: Vec3::new(0.0, 0.0, 0.0), x: vector(x), y: vector(y), z: vector(z) })
}

/// How many places a pattern of rows and columns has.
pub fn places([columns, rows]: [usize; 2]) -> Result<usize> {
    match columns.saturating_mul(rows) {
        0 => Err(Error::argument("a count must be at least 1")),
        count @ ..=MOST_PLACES => Ok(count),
        count => Err(Error::new(ErrorKind::Limit, format!("a pattern has at most {MOST_PLACES} places, not {count}"))),
    }
}

/// Rows of points in the XY plane, centred on the origin. Every other row is moved along by `stagger`.
fn lattice(steps: [f64; 2], counts: [usize; 2], stagger: f64) -> Result<Vec<Vec3>> {
    let point = |at: usize| {
        let (column, row) = (at % counts[0], at / counts[0]);
        position(
            "a place",
            Vec3::new(column as f64 * steps[0] + (row % 2) as f64 * stagger, row as f64 * steps[1], 0.0),
        )
    };
    let points = (0..places(counts)?).map(point).collect::<Result<Vec<_>>>()?;
    let center = Bounds::of(points.iter().copied()).center();
    Ok(points.into_iter().map(|point| point - center).collect())
}

/// Columns and rows of points in the XY plane, so far apart, and centred on the origin. They go row by row.
pub fn grid(spacing: [f64; 2], counts: [usize; 2]) -> Result<Vec<Vec3>> {
    lattice(spacing, counts, 0.0)
}

/// The same as in a honeycomb: each is `spacing` from six others.
pub fn honeycomb(spacing: f64, counts: [usize; 2]) -> Result<Vec<Vec3>> {
    lattice([spacing, spacing * 0.75f64.sqrt()], counts, spacing / 2.0)
}

impl Plane {
    /// With the normal +Z.
    pub const XY: Self = of_axes([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);
    /// With the normal +X, and its x along +Y.
    pub const YZ: Self = of_axes([[0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]);
    /// With the normal −Y, and its y along +Z.
    pub const XZ: Self = of_axes([[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, -1.0, 0.0]]);

    /// With no `x_direction` its x is level, so that its y points up. If the plane itself is level, its x is +X.
    pub fn new(origin: Vec3, normal: Vec3, x_direction: Option<Vec3>) -> Result<Self> {
        let normal = direction("the normal", normal)?;
        let level = Some(Vec3::unit_z().cross(normal)).filter(|x| x.magnitude() > PARALLEL).unwrap_or(Vec3::unit_x());
        match direction("the x direction", x_direction.unwrap_or(level))? {
            x if x.cross(normal).magnitude() < PARALLEL => {
                Err(Error::argument("the x direction must not be along the normal"))
            }
            x => Ok(Self(Frame::with_x(position("the origin", origin)?, normal, x))),
        }
    }

    /// `count` planes round the Z axis, each with its x pointing outward. Plane `i` is at `start + i * angle / count`.
    pub fn polar(radius: f64, count: usize, start: f64, angle: f64) -> Result<Vec<Self>> {
        let plane = |at: usize| {
            let out = Self::XY.0.radial(finite("the angle", start + angle * at as f64 / count as f64)?).0;
            Self::new(out * radius, Vec3::unit_z(), Some(out))
        };
        (0..places([count, 1])?).map(plane).collect()
    }

    /// Its origin.
    pub fn origin(&self) -> Vec3 {
        self.0.origin
    }

    /// Its x axis, its y axis and its normal.
    pub fn axes(&self) -> [Vec3; 3] {
        [self.0.x, self.0.y, self.0.z]
    }

    /// Its unit normal.
    pub fn normal(&self) -> Vec3 {
        self.0.z
    }

    /// The point that has these coordinates in it.
    pub fn point(&self, u: f64, v: f64) -> Vec3 {
        self.0.origin + self.0.flat(u, v)
    }

    /// The same, moved along its normal.
    pub fn offset(&self, distance: f64) -> Result<Self> {
        Ok(Self(self.0.at(position("the origin", self.0.origin + self.0.z * distance)?)))
    }

    /// A moved, turned or mirrored copy. Its normal and its x follow, and it stays right-handed.
    pub fn transformed(&self, by: &Transform) -> Result<Self> {
        Self::new(by.point(self.0.origin), by.direction(self.0.z), Some(by.direction(self.0.x)))
    }

    /// The motion that takes the XY plane to it.
    pub fn placement(&self) -> Transform {
        Transform::between(&Self::XY.0, &self.0)
    }
}
