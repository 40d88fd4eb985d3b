//! Involute spur gears, from the XY plane up, with a tooth on +X.
//!
//! The teeth are those that ISO 53's rack cuts, if its corners are sharp. Its flank leaves the involute, and its corner a trochoid
//! at the root, which undercuts a small gear as far as its mate needs.

use super::shafts::key_sizes;
use super::{Maker, ORIGIN, UP};
use crate::failure::{Result, fail};
use kernel_adapter::numeric::roots::root;
use kernel_adapter::numeric::steps;
use kernel_adapter::{Shape, Transform, Vec3, Wire};
use std::f64::consts::{PI, TAU};

/// In modules.
const DEDENDUM: f64 = 1.25;
/// The spans of the splines that stand for the involute and for the trochoid.
const SPANS: [usize; 2] = [12, 6];

pub struct Gear {
    pub module: f64,
    pub teeth: usize,
    pub width: f64,
    pub bore: Option<f64>,
    pub keyway: bool,
    pub pressure_angle: f64,
    /// Between two such gears, along the pitch circle. Each tooth is thinner by half of it.
    pub backlash: f64,
}

fn polar((radius, angle): (f64, f64)) -> Vec3 {
    Vec3::new(angle.cos(), angle.sin(), 0.0) * radius
}

impl Gear {
    fn pitch_radius(&self) -> f64 {
        self.module * self.teeth as f64 / 2.0
    }

    /// One side of a tooth from its root to its tip, as radii and angles from its middle: the trochoid, and the involute.
    fn flank(&self) -> [Vec<(f64, f64)>; 2] {
        let (pitch, depth, slope) = (self.pitch_radius(), DEDENDUM * self.module, self.pressure_angle.tan());
        let (base, floor, thickness) =
            (pitch * self.pressure_angle.cos(), pitch - depth, PI * self.module / 2.0 - self.backlash / 2.0);
        let involute = |roll: f64| {
            (base * roll.hypot(1.0), thickness / (2.0 * pitch) + slope - self.pressure_angle - (roll - roll.atan()))
        };
        let roll_at = |radius: f64| ((radius / base).powi(2) - 1.0).max(0.0).sqrt();
        // The rack's corner, when it has gone so far past the line of centres.
        let trochoid =
            |past: f64| (past.hypot(floor), (thickness / 2.0 + depth * slope + past) / pitch - (past / floor).atan());
        let past_at = |radius: f64| (radius * radius - floor * floor).max(0.0).sqrt();
        let undercut = |radius: f64| involute(roll_at(radius)).1 - trochoid(past_at(radius)).1;
        let tip = pitch + self.module;
        let is_undercut = depth > pitch * self.pressure_angle.sin().powi(2);
        let joint = if is_undercut {
            root(undercut, (base, undercut(base).max(0.0)), (tip, undercut(tip)))
        } else {
            trochoid(depth / slope).0
        };
        let upper = Vec::from_iter(steps([roll_at(joint), roll_at(tip)], SPANS[0]).map(involute));
        [steps([0.0, past_at(joint)], SPANS[1]).take(SPANS[1]).map(trochoid).chain([upper[0]]).collect(), upper]
    }

    fn outline(&self) -> Result<Wire> {
        let ([lower, upper], half) = (self.flank(), PI / self.teeth as f64);
        let (foot, tip) = (lower[0], upper[SPANS[0]]);
        if tip.1 * tip.0 < 0.02 * self.module || foot.1 >= half || lower.iter().any(|point| point.1 <= 0.0) {
            fail!("with so few teeth, this pressure angle and this backlash, the teeth are pointed or cut through");
        }
        let curve = |points: &[(f64, f64)], side: f64| {
            Wire::interpolate(
                &Vec::from_iter(points.iter().map(|&(radius, angle)| polar((radius, side * angle)))),
                false,
            )
        };
        let arc = |radius: f64, from: f64, to: f64| {
            Wire::arc(polar((radius, from)), polar((radius, (from + to) / 2.0)), polar((radius, to)))
        };
        let tooth = Wire::join(&[
            curve(&lower, -1.0)?,
            curve(&upper, -1.0)?,
            arc(tip.0, -tip.1, tip.1)?,
            curve(&upper, 1.0)?.reversed(),
            curve(&lower, 1.0)?.reversed(),
            arc(foot.0, foot.1, 2.0 * half - foot.1)?,
        ])?;
        let turned =
            |at: usize| tooth.transformed(&Transform::rotation(ORIGIN, UP, TAU * at as f64 / self.teeth as f64)?);
        Ok(Wire::join(&(0..self.teeth).map(turned).collect::<kernel_adapter::Result<Vec<_>>>()?)?)
    }

    pub fn shape(&self) -> Result<Shape> {
        let Self { module, teeth, width, bore, keyway, pressure_angle, backlash } = *self;
        if !(0.1..=100.0).contains(&module) || !(6..=400).contains(&teeth) {
            fail!("the module must be from 0.1 to 100, and there must be from 6 to 400 teeth");
        } else if !(14.0..=30.0).contains(&(pressure_angle.to_degrees() as f32)) {
            fail!("the pressure angle must be from 14° to 30°, in radians, not {pressure_angle}");
        } else if !(0.0..=0.5 * module).contains(&backlash) {
            fail!("the backlash must be from 0 to half the module, not {backlash}");
        } else if width.is_nan() || width <= 0.0 || (keyway && bore.is_none()) {
            fail!("the width must be above 0, and a keyway needs a bore");
        }
        let hole = bore.map(|bore| format!(" bore {bore}{}", if keyway { " keyed" } else { "" })).unwrap_or_default();
        let angle = Some(pressure_angle.to_degrees() as f32)
            .filter(|&angle| angle != 20.0)
            .map(|angle| format!(" {angle}°"))
            .unwrap_or_default();
        let maker = Maker::new("gear", format!("Spur gear m{module} z{teeth} b{width}{angle}{hole}"));
        let (mut gear, floor) =
            (maker.prism(&self.outline()?, [0.0, width], None)?, self.pitch_radius() - DEDENDUM * module);
        if let Some(bore) = bore {
            let groove =
                keyway.then(|| key_sizes(bore)).transpose()?.map(|[wide, .., deep]| (bore / 2.0 + deep, wide / 2.0));
            if groove.map_or(bore / 2.0, |(out, aside)| out.hypot(aside)) >= floor {
                fail!(
                    "the bore and its keyway must be inside the roots of the teeth, whose diameter is {}",
                    2.0 * floor
                );
            }
            gear = gear.subtract(&maker.rod(-UP, bore / 2.0, width + 2.0, "bore")?)?;
            if let Some((out, aside)) = groove {
                let outline = Wire::rectangle(out, 2.0 * aside)?
                    .transformed(&Transform::translation(Vec3::unit_x() * (out / 2.0))?)?;
                gear = gear.subtract(&maker.prism(&outline, [-1.0, width + 1.0], Some("keyway"))?)?;
            }
        }
        Ok(maker.finish(&gear))
    }
}
