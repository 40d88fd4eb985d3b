//! Dowels, keys and circlips. Each goes up from the XY plane, as it sits on a shaft or in a bore round Z.

use super::tables::{BORE_RINGS, DOWELS, KEYS, SHAFT_RINGS};
use super::{Maker, ORIGIN, UP, at, by_standard, row, through};
use crate::failure::{Result, fail};
use kernel_adapter::{Boolean, Pen, Plane, Shape, Transform, Vec3, Wire};

pub fn dowel(standard: &str, diameter: f64, length: f64) -> Result<Shape> {
    let standard = by_standard(standard, &[(&["ISO 8734", "hardened"], ()), (&["ISO 2338", "unhardened"], ())])?.0;
    let (maker, lead) =
        (Maker::new("dowel", format!("{standard} {diameter}x{length}")), row(&DOWELS, diameter, standard, "")?[1]);
    if length.is_nan() || length <= 2.0 * lead {
        fail!("the length must be above {}, not {length}", 2.0 * lead);
    }
    let (r, end) = (diameter / 2.0, diameter / 2.0 - lead * 15f64.to_radians().tan());
    let corners = [
        (end, 0.0, "bottom"),
        (r, lead, "chamfer1"),
        (r, length - lead, "side"),
        (end, length, "chamfer2"),
        (0.0, length, "top"),
        (0.0, 0.0, "axis"),
    ];
    Ok(maker.finish(&maker.turned(&corners)?))
}

/// The width and the height of the key for a shaft, and the depths of its grooves in that and in the hub.
pub fn key_sizes(shaft: f64) -> Result<[f64; 4]> {
    match KEYS.iter().find(|row| (6.0..=row[0]).contains(&shaft)) {
        Some([_, sizes @ ..]) => Ok(*sizes),
        None => fail!("DIN 6885 has keys for shafts from 6 to {} here, not {shaft}", KEYS[KEYS.len() - 1][0]),
    }
}

/// With round ends, on the +X side of its shaft.
pub fn key(shaft: f64, length: f64) -> Result<Shape> {
    let [width, height, depth, _] = key_sizes(shaft)?;
    let maker = Maker::new("key", format!("DIN 6885 A {width}x{height}x{length}"));
    // Keys of one size are one part, whatever their shafts.
    let lying = maker.finish(&maker.prism(&Wire::slot(length, width)?, [0.0, height], None)?);
    Ok(lying.transformed(&Plane::new(at(shaft / 2.0 - depth, length / 2.0), Vec3::unit_x(), Some(UP))?.placement())?)
}

/// As it sits in its groove, with its gap at +X. The standards leave the outline of its lugs to the maker.
pub fn circlip(standard: &str, size: f64) -> Result<Shape> {
    const RINGS: [(&[&str], bool); 2] = [(&["DIN 471", "shaft"], true), (&["DIN 472", "bore"], false)];
    let (standard, &is_outside) = by_standard(standard, &RINGS)?;
    let [_, high, groove, lug, width, hole] =
        row(if is_outside { &SHAFT_RINGS } else { &BORE_RINGS }, size, standard, "")?;
    let (maker, r, out) =
        (Maker::new("circlip", format!("{standard} {size}x{high}")), groove / 2.0, if is_outside { 1.0 } else { -1.0 });
    let rod = |foot: Vec3, radius: f64, role: &str| maker.rod(foot, radius, high, role);
    let sector = |radii: [f64; 2], half: f64| -> Result<Shape> {
        let corners =
            [(radii[1], 0.0, "bottom"), (radii[1], high, "lug"), (radii[0], high, "top"), (radii[0], 0.0, "seat")];
        let sector = maker.revolved(through(Pen::new(at(radii[0], 0.0))?, &corners)?, 2.0 * half)?;
        Ok(sector.transformed(&Transform::rotation(ORIGIN, UP, -half)?)?)
    };
    let (seat, back) = (rod(ORIGIN, r, "seat")?, rod(at(-out * width / 4.0, 0.0), r + out * 0.75 * width, "side")?);
    let (ring, middle) = (if is_outside { back.subtract(&seat)? } else { seat.subtract(&back)? }, r + out * 0.55 * lug);
    let (gap, span) = (0.15 * lug / middle, 0.9 * lug / middle);
    let eye = |side: f64| {
        rod(Vec3::new((gap + span / 2.0).cos(), side * (gap + span / 2.0).sin(), 0.0) * middle, hole / 2.0, "eye")
    };
    let cuts = [sector([r - out * 0.1, r + out * (lug + 0.1)], gap)?, eye(1.0)?, eye(-1.0)?];
    Ok(maker.finish(&ring.union(&sector([r, r + out * lug], gap + span)?)?.boolean(Boolean::Subtract, &cuts)?.0))
}
