//! The holes that screws go in.

use super::fasteners::{HEADS, Head, metric};
use super::row;
use super::tables::{BUTTON_HEADS, CLEARANCES, COUNTERBORES, COUNTERSUNK_HEADS, HEXAGONS};
use crate::failure::{Result, excerpt, fail};
use kernel_adapter::{Hole, Thread};

/// A counterbore for a hexagon is this many times as wide as that is across its flats, to take a socket wrench. One for a button
/// head is this many times as wide as the head.
const WRENCH_ROOM: f64 = 1.8;
const HEAD_ROOM: f64 = 1.1;

/// The hole of a kind for a screw, which is a size or a designation; and its thread, if it is tapped.
pub fn for_screw(screw: &str, kind: &str, fit: &str) -> Result<(Hole, Option<Thread>)> {
    let (head, size) = match HEADS.iter().find_map(|(names, head)| Some((*head, screw.strip_prefix(names[0])?.trim())))
    {
        Some((head, sizes)) => (Some(head), sizes.rsplit_once('x').map_or(sizes, |sizes| sizes.0)),
        None => (None, screw),
    };
    if kind == "tapped" {
        let thread: Thread = size.parse()?;
        return Ok((Hole::new(thread.tap_drill() / 2.0), Some(thread)));
    }
    let Some(column) = ["close", "normal", "loose"].iter().position(|known| *known == fit) else {
        fail!("fit must be \"close\", \"normal\" or \"loose\", not \"{}\"", excerpt(fit))
    };
    let d = metric(size)?.0.diameter;
    let mut hole = Hole::new(row(&CLEARANCES, d, "ISO 273", "M")?[1 + column] / 2.0);
    let above = COUNTERBORES.iter().find(|row| row[0] >= d).map_or(0.0, |row| row[2]);
    match (kind, head) {
        ("clearance", _) => {}
        ("countersunk", None | Some(Head::Countersunk)) => {
            hole.countersink =
                Some((row(&COUNTERSUNK_HEADS, d, "ISO 10642", "M")?[1] / 2.0, std::f64::consts::FRAC_PI_2));
        }
        ("counterbored", None | Some(Head::Socket)) => {
            hole.counterbore = Some((row(&COUNTERBORES, d, "DIN 974-1", "M")?[1] / 2.0, d + above))
        }
        ("counterbored", Some(Head::Hexagon(_))) => {
            let [_, width, high, ..] = row(&HEXAGONS, d, "ISO 4017", "M")?;
            hole.counterbore = Some(((WRENCH_ROOM * width).ceil() / 2.0, high + above));
        }
        ("counterbored", Some(Head::Button)) => {
            let [_, wide, high, ..] = row(&BUTTON_HEADS, d, "ISO 7380", "M")?;
            hole.counterbore = Some(((HEAD_ROOM * wide).ceil() / 2.0, high + above));
        }
        ("counterbored" | "countersunk", _) => fail!("the head of {screw} does not go in a {kind} hole"),
        _ => fail!(
            "kind must be \"clearance\", \"tapped\", \"counterbored\" or \"countersunk\", not \"{}\"",
            excerpt(kind)
        ),
    }
    Ok((hole, None))
}
