//! The calls that give standard parts.

use super::call::Call;
use super::given::Given;
use super::value::Value;
use crate::catalogue::gears::Gear;
use crate::catalogue::{bearings, fasteners, shafts};
use crate::failure::Result;
use kernel_adapter::Shape;

/// The backlash of a gear that is given none, in modules.
const BACKLASH: f64 = 0.05;

/// A run makes each part once, so that all its uses are instances of one.
fn part(given: &mut Given, make: fn(&Given) -> Result<Shape>) -> Result<Value> {
    let key = format!("{} {:?}", given.call.name(), given.bound);
    if !given.run.parts.contains_key(&key) {
        let made = given.step(None, || make(given))?;
        given.run.parts.insert(key.clone(), made);
    }
    Ok(given.run.parts[&key].clone())
}

fn text(given: &Given, name: &str) -> Result<String> {
    given.get(name)
}

fn gear(given: &Given) -> Result<Shape> {
    let module = given.get("module")?;
    Gear {
        module,
        teeth: given.get("teeth")?,
        width: given.get("width")?,
        bore: given.maybe("bore")?.filter(|&bore| bore != 0.0),
        keyway: given.or_default("keyway")?,
        pressure_angle: given.maybe("pressure_angle")?.unwrap_or(20f64.to_radians()),
        backlash: given.maybe("backlash")?.unwrap_or(BACKLASH * module),
    }
    .shape()
}

pub const CALLS: &[Call] = &[
    Call::new(
        "Parts",
        "screw(standard, size, length, cut_thread=False) -> Shape",
        "ISO 4762 (socket head), 4017 and 4014 (hex), 10642 (countersunk) or 7380 (button), from M2 to M24 where it has the size. Its head is on XY and its shank below. Faces: seat, shank, top, tip. The thread is recorded.",
        "Parts.screw(\"ISO 4762\", \"M6\", 20)",
        |g| {
            part(g, |g| {
                fasteners::screw(
                    &text(g, "standard")?,
                    &text(g, "size")?,
                    g.get("length")?,
                    g.or_default("cut_thread")?,
                )
            })
        },
    ),
    Call::new(
        "Parts",
        "nut(standard, size, cut_thread=False) -> Shape",
        "ISO 4032, or 4035 (thin). It and those below stand on XY, round Z, and have faces such as bottom, top, bore and side.",
        "Parts.nut(\"ISO 4032\", \"M6\")",
        |g| part(g, |g| fasteners::nut(&text(g, "standard")?, &text(g, "size")?, g.or_default("cut_thread")?)),
    ),
    Call::new("Parts", "washer(standard, size) -> Shape", "ISO 7089.", "Parts.washer(\"ISO 7089\", \"M6\")", |g| {
        part(g, |g| fasteners::washer(&text(g, "standard")?, &text(g, "size")?))
    }),
    Call::new(
        "Parts",
        "dowel(standard, diameter, length) -> Shape",
        "ISO 8734 or 2338.",
        "Parts.dowel(\"ISO 8734\", 5, 20)",
        |g| part(g, |g| shafts::dowel(&text(g, "standard")?, g.get("diameter")?, g.get("length")?)),
    ),
    Call::new(
        "Parts",
        "key(diameter, length) -> Shape",
        "DIN 6885 A, as it sits at +X in a shaft of that diameter round Z. Subtract it for its groove.",
        "Parts.key(12, 20)",
        |g| part(g, |g| shafts::key(g.get("diameter")?, g.get("length")?)),
    ),
    Call::new(
        "Parts",
        "circlip(standard, diameter) -> Shape",
        "DIN 471 for a shaft, or 472 for a bore. Its face seat has the groove's radius.",
        "Parts.circlip(\"DIN 471\", 12)",
        |g| part(g, |g| shafts::circlip(&text(g, "standard")?, g.get("diameter")?)),
    ),
    Call::new(
        "Parts",
        "bearing(number) -> Shape",
        "A ball bearing of the series 60, 62, 63, 68 or 69.",
        "Parts.bearing(\"608\")",
        |g| part(g, |g| bearings::bearing(&g.get::<Value>("number")?.printed())),
    ),
    Call::new(
        "Parts",
        "gear(module, teeth, width, bore=None, keyway=False, pressure_angle=None, backlash=None) -> Shape",
        "An involute spur gear, with a tooth and the keyway at +X. The defaults are 20°, and 0.05 modules between two.",
        "Parts.gear(2, 17, 8, bore=10, keyway=True)",
        |g| part(g, gear),
    ),
];
