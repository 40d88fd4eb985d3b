//! Sheet metal: flanges, hems, bends and flat patterns.
//!
//! A sheet is a solid like any other, and keeps no record of how it was made. It has two *skins*, one thickness apart, and
//! *rims* between them. Where it bends, its length is kept on the neutral layer, which lies the K factor's share of the
//! thickness from the inside.

mod flange;
mod fold;
mod skin;
mod unfold;

pub use flange::{Flange, FlangePosition};
pub use unfold::{Bend, FlatPattern};

use crate::numeric::arguments::{finite, size};
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::SLACK;
use crate::numeric::*;
use crate::ops::boolean::Boolean;
use crate::ops::offset::Join;
use crate::ops::sketch::region::Region;
use crate::ops::sketch::wire::Wire;
use crate::query::Gauge;
use crate::topology::Shape;

/// Volumes that should add up may differ by this share.
const SAME_VOLUME: f64 = 1e-7;

/// How a sheet is bent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bending {
    /// On the inside of a bend. With none it is the thickness.
    pub radius: Option<f64>,
    /// Where the neutral layer lies: 0 on the inside of a bend, and 1 on the outside.
    pub k_factor: f64,
}

impl Default for Bending {
    fn default() -> Self {
        Self { radius: None, k_factor: 0.44 }
    }
}

impl Bending {
    /// Checks it, and gives the inside radius for a thickness.
    pub fn radius_for(&self, thickness: f64) -> Result<f64> {
        if !(0.0..=1.0).contains(&self.k_factor) {
            return Err(Error::argument(format!("the K factor must be from 0 to 1, not {}", self.k_factor)));
        }
        size("the bend radius", self.radius.unwrap_or(size("the thickness", thickness)?))
    }
}

/// The size of an angle to bend through.
fn bend_angle(angle: f64, most: f64) -> Result<f64> {
    match finite("the angle", angle)?.abs() {
        size if (1e-3..=most + SLACK).contains(&size) => Ok(size.min(most)),
        _ => Err(Error::argument(format!("the angle is in radians, from 0.001 to {most:.4} either way, not {angle}"))),
    }
}

/// Of the two normals of a sheet, the one that is nearer to +Z, or else to +Y or +X.
fn upward(normal: Vec3) -> Vec3 {
    normal * [normal.z, normal.y, normal.x].into_iter().find(|part| part.abs() > 1e-6).map_or(1.0, f64::signum)
}

/// How far it is through the material from a point of a face, and the normal where that ends.
fn depth(gauge: &Gauge, (point, outward): (Vec3, Vec3)) -> Option<(f64, Vec3)> {
    let hit = gauge.cast(point + outward * 1e-4, -outward, |hit| hit.spot.normal.dot(outward) < 0.0)?;
    Some(((point - hit.spot.point).dot(outward), hit.spot.normal))
}

/// The union of pieces that may touch, but not overlap.
fn joined(pieces: &[Shape], what: &str) -> Result<Shape> {
    let whole = pieces[0].boolean(Boolean::Union, &pieces[1..]).map_err(Error::unnamed)?.0;
    let apart: f64 = pieces.iter().map(Shape::volume).sum();
    if apart - whole.volume() > SAME_VOLUME * apart {
        let overlap = apart - whole.volume();
        return Err(Error::argument(format!("{what} would run into the sheet: they share {overlap:.4} mm³")));
    }
    Ok(whole)
}

impl Shape {
    /// A sheet `width` wide that follows an open plane wire, which is its middle layer. The wire's corners become bends.
    pub fn sheet_along(path: &Wire, width: f64, thickness: f64, bending: &Bending) -> Result<Self> {
        let half = size("the thickness", thickness)? / 2.0;
        let middle = path.filleted(bending.radius_for(thickness)? + half)?;
        let ends = [middle.at(0.0)?, middle.at(1.0)?];
        let normal = path.normal()?;
        // The band round the wire has round ends, which are cut off.
        let cap = |(end, (point, tangent)): (usize, (Vec3, Vec3))| {
            let (out, aside) = (tangent * sign(end == 1) * 1.01 * half, normal.cross(tangent) * 1.01 * half);
            Region::new(&Wire::polygon(
                &[point - aside, point + aside, point + aside + out, point - aside + out],
                true,
            )?)
        };
        let caps = ends.into_iter().enumerate().map(cap).collect::<Result<Vec<_>>>()?;
        let band = Region::around(&middle, half, Join::Round)?.boolean(Boolean::Subtract, &Region::union_of(&caps)?)?;
        let sheet = band.extrude(normal, width)?;
        match (sheet.volume() / (middle.length() * thickness * width.abs()) - 1.0).abs() < SAME_VOLUME {
            true => Ok(sheet),
            false => Err(Error::argument("the sheet would run into itself")),
        }
    }
}
