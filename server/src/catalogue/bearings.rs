//! Deep groove ball bearings, from the XY plane up. The standard gives the bore, the outside and the width; the balls and
//! grooves have usual proportions, and there is no cage or seal.

use super::tables::BEARINGS;
use super::{Maker, ORIGIN, UP, at, row, through};
use crate::failure::{Result, excerpt, fail};
use crate::naming::roles::Roles;
use kernel_adapter::{Pen, Shape};
use std::f64::consts::TAU;

/// A ball's radius, as a share of the ring's whole section and at most of its width.
const BALL: [f64; 2] = [0.285, 0.31];
/// In radii of a ball: the radius of a groove, how far the shoulders are from the centres, and how far those are apart.
const GROOVE: f64 = 1.06;
const SHOULDER: f64 = 0.65;
const SPACING: f64 = 3.2;
const SUFFIXES: [&str; 9] = ["", "Z", "2Z", "ZZ", "RS", "2RS", "2RS1", "2RSH", "2RZ"];

pub fn bearing(number: &str) -> Result<Shape> {
    let number = number.trim().to_uppercase();
    let without =
        |suffix: &&str| number.strip_suffix(suffix).map(|digits| digits.trim_end_matches([' ', '-']).to_string());
    let numbers = Vec::from_iter(
        SUFFIXES.iter().filter_map(without).filter_map(|digits| digits.parse::<u32>().ok()).map(f64::from),
    );
    let Some(&digits) = numbers.iter().find(|digits| BEARINGS.iter().any(|row| row[0] == **digits)).or(numbers.first())
    else {
        fail!("a bearing's number is written like 608 or 6204-2RS, not {}", excerpt(&number))
    };
    let [_, bore, outside, width] = row(&BEARINGS, digits, "ISO 15", "")?;
    let (maker, middle, level) =
        (Maker::new("bearing", format!("Bearing {number}")), (bore + outside) / 4.0, width / 2.0);
    let ball = (BALL[0] * (outside - bore) / 2.0).min(BALL[1] * width);
    let ring = |radius: f64, [seat, bottom, top, name]: [&str; 4]| {
        let (out, lip) = ((radius - middle).signum(), ball * (GROOVE * GROOVE - SHOULDER * SHOULDER).sqrt());
        let (shoulder, edge) = (middle + out * SHOULDER * ball, 0.15 * ball);
        let roles = ["chamfer1", "chamfer2", "shoulder1", "shoulder2", "groove"].map(|role| format!("{name}_{role}"));
        let corners = [
            (shoulder, 0.0, &roles[2][..]),
            (radius - out * edge, 0.0, bottom),
            (radius, edge, &roles[0]),
            (radius, width - edge, seat),
            (radius - out * edge, width, &roles[1]),
            (shoulder, width, top),
            (shoulder, level + lip, &roles[3]),
        ];
        let pen = through(Pen::new(at(shoulder, level - lip))?, &corners)?;
        maker.revolved(
            pen.arc_through(at(middle + out * GROOVE * ball, level), at(shoulder, level - lip))?.named(&roles[4]),
            TAU,
        )
    };
    let rings = [
        ring(outside / 2.0, ["side", "bottom", "top", "outer"])?,
        ring(bore / 2.0, ["bore", "inner_bottom", "inner_top", "inner"])?,
    ];
    let balls = Shape::sphere(at(middle, level), ball)?.circular_pattern(
        ORIGIN,
        UP,
        (TAU * middle / (SPACING * ball)) as usize,
        TAU,
    )?;
    let roles = (0..balls.faces().len()).map(|at| (at, format!("ball{}", at + 1))).collect();
    let balls = maker.origin.solid(&balls.as_one_part(), Roles::Given(roles, Roles::Swept(None).into()));
    Ok(maker.finish(&Shape::compound(&[&rings[..], &[balls]].concat())?))
}
