//! Screws, nuts and washers. Each stands on the XY plane, round Z, with a screw's shank below it.

use super::tables::{BUTTON_HEADS, COUNTERSUNK_HEADS, HEXAGONS, SOCKET_HEADS, WASHERS};
use super::{Maker, at, by_standard, row, through};
use crate::failure::{Result, excerpt, fail};
use crate::naming::notes::with_thread;
use kernel_adapter::{Pen, Shape, Thread, ThreadForm, Wire};
use std::f64::consts::TAU;

/// The flat end of a hexagon has this share of the width across its flats, and is chamfered at 30° from there.
const END_SHARE: f64 = 0.95;

#[derive(Clone, Copy, PartialEq)]
pub enum Head {
    Socket,
    /// With whether its shank is partly plain.
    Hexagon(bool),
    Countersunk,
    Button,
}

pub const HEADS: [(&[&str], Head); 5] = [
    (&["ISO 4762", "DIN 912", "socket"], Head::Socket),
    (&["ISO 4017", "hex"], Head::Hexagon(false)),
    (&["ISO 4014", "bolt"], Head::Hexagon(true)),
    (&["ISO 10642", "countersunk"], Head::Countersunk),
    (&["ISO 7380", "ISO 7380-1", "button"], Head::Button),
];

/// A metric thread, and how designations write it.
pub fn metric(size: &str) -> Result<(Thread, String)> {
    let thread: Thread = size.parse()?;
    if thread.form != ThreadForm::Metric {
        fail!("standard fasteners are metric, such as M6, and {} is not", excerpt(size));
    }
    let coarse = format!("M{}", thread.diameter);
    Ok((thread, if coarse.parse().ok() == Some(thread) { coarse } else { thread.to_string() }))
}

impl Maker {
    fn hexagon(&self, across_flats: f64, heights: [f64; 2], role: &str) -> Result<Shape> {
        self.prism(&Wire::regular_polygon(6, across_flats / 3f64.sqrt())?, heights, Some(role))
    }

    /// The part, with a thread on its face that has a role.
    fn threaded(&self, shape: &Shape, role: &str, thread: &Thread, is_cut: bool) -> Result<Shape> {
        let has_role = |face: &usize| shape.faces()[*face].labels().iter().any(|label| label.name.ends_with(role));
        let faces = Vec::from_iter((0..shape.faces().len()).filter(has_role));
        thread.span(shape, &faces)?;
        let shape = with_thread(shape, &faces, thread, is_cut);
        Ok(self.finish(&if is_cut { self.origin.edit(&shape, &shape.thread_faces(&faces, thread)?) } else { shape }))
    }
}

/// The radius of a hexagon's flat end, one beyond its corners, and how far the chamfer falls from the first to the second.
fn chamfer(across_flats: f64) -> [f64; 3] {
    let [end, beyond] = [END_SHARE / 2.0, 0.6].map(|share| share * across_flats);
    [end, beyond, (beyond - end) / 3f64.sqrt()]
}

/// Its length is that of its shank, or of all of it if it is countersunk.
pub fn screw(standard: &str, size: &str, length: f64, is_cut: bool) -> Result<Shape> {
    let ((standard, &head), (mut thread, size)) = (by_standard(standard, &HEADS)?, metric(size)?);
    let (maker, d, tip) =
        (Maker::new("screw", format!("{standard} {size}x{length}")), thread.diameter, 0.6 * thread.pitch);
    let sunk = if head == Head::Countersunk { (row(&COUNTERSUNK_HEADS, d, standard, "M")?[1] - d) / 2.0 } else { 0.0 };
    if length.is_nan() || length < sunk + 2.0 * thread.pitch {
        fail!("the length must be at least {}, not {length}", (sunk + 2.0 * thread.pitch) as f32);
    }
    let shank = [(d / 2.0 - tip, -length, "tip"), (d / 2.0, tip - length, "point"), (d / 2.0, -sunk, "shank")];
    let body = |head: &[(f64, f64, &str)]| maker.turned(&[&shank, head, &[(0.0, -length, "axis")]].concat());
    let socketed = |body: Shape, top: f64, width: f64, depth: f64| -> Result<Shape> {
        Ok(body.subtract(&maker.hexagon(width, [top - depth, top + 1.0], "socket")?)?)
    };
    let (shape, threaded) = match head {
        Head::Socket => {
            let [_, wide, high, width, depth, longest] = row(&SOCKET_HEADS, d, standard, "M")?;
            let (r, edge) = (wide / 2.0, 0.1 * d);
            let body =
                body(&[(r, 0.0, "seat"), (r, high - edge, "head"), (r - edge, high, "chamfer"), (0.0, high, "top")])?;
            (socketed(body, high, width, depth)?, (length > longest).then_some(2.0 * d + 12.0))
        }
        Head::Countersunk => {
            let [_, cone, wide, width, depth] = row(&COUNTERSUNK_HEADS, d, standard, "M")?;
            let body =
                body(&[(wide / 2.0, (wide - cone) / 2.0, "seat"), (wide / 2.0, 0.0, "head"), (0.0, 0.0, "top")])?;
            (
                socketed(body, 0.0, width, depth)?,
                (length > sunk + 2.0 * d + 12.0 + 7.0 * thread.pitch).then_some(2.0 * d + 12.0),
            )
        }
        Head::Button => {
            let [_, wide, high, width, depth] = row(&BUTTON_HEADS, d, standard, "M")?;
            let (r, flat, rim) = (wide / 2.0, 0.65 * width, 0.2 * high);
            let center = (flat * flat + high * high - r * r - rim * rim) / (2.0 * (high - rim));
            let pen =
                through(Pen::new(at(0.0, -length))?, &[&shank[..], &[(r, 0.0, "seat"), (r, rim, "head")]].concat())?;
            let between = (flat + r) / 2.0;
            let through_dome = at(between, center + (r * r + (rim - center).powi(2) - between * between).sqrt());
            let pen = pen.arc_through(through_dome, at(flat, high))?.named("dome");
            (
                socketed(
                    maker.revolved(through(pen, &[(0.0, high, "top"), (0.0, -length, "axis")])?, TAU)?,
                    high,
                    width,
                    depth,
                )?,
                None,
            )
        }
        Head::Hexagon(is_bolt) => {
            let [_, width, high, ..] = row(&HEXAGONS, d, standard, "M")?;
            let [end, beyond, fall] = chamfer(width);
            let body = body(&[
                (beyond, 0.0, "seat"),
                (beyond, high - fall, "head"),
                (end, high, "chamfer"),
                (0.0, high, "top"),
            ])?;
            let threaded = 2.0 * d
                + if length <= 125.0 {
                    6.0
                } else if length <= 200.0 {
                    12.0
                } else {
                    25.0
                };
            (body.intersect(&maker.hexagon(width, [-length - 1.0, high + 1.0], "flat")?)?, is_bolt.then_some(threaded))
        }
    };
    thread.length = threaded.filter(|&threaded| threaded < length - sunk).map(|threaded| threaded - tip);
    maker.threaded(&shape, "/shank", &thread, is_cut)
}

pub fn nut(standard: &str, size: &str, is_cut: bool) -> Result<Shape> {
    const NUTS: [(&[&str], usize); 2] = [(&["ISO 4032", "hex"], 3), (&["ISO 4035", "thin"], 4)];
    let ((standard, &column), (thread, size)) = (by_standard(standard, &NUTS)?, metric(size)?);
    let (maker, sizes) =
        (Maker::new("nut", format!("{standard} {size}")), row(&HEXAGONS, thread.diameter, standard, "M")?);
    let (high, [end, beyond, fall], bore) = (sizes[column], chamfer(sizes[1]), thread.tap_drill() / 2.0);
    let sink = 0.6 * thread.pitch;
    let body = maker.turned(&[
        (end, 0.0, "bottom"),
        (beyond, fall, "chamfer1"),
        (beyond, high - fall, "side"),
        (end, high, "chamfer2"),
        (bore + sink, high, "top"),
        (bore, high - sink, "countersink2"),
        (bore, sink, "bore"),
        (bore + sink, 0.0, "countersink1"),
    ])?;
    maker.threaded(&body.intersect(&maker.hexagon(sizes[1], [-1.0, high + 1.0], "flat")?)?, "/bore", &thread, is_cut)
}

pub fn washer(standard: &str, size: &str) -> Result<Shape> {
    let (standard, thread) = (by_standard(standard, &[(&["ISO 7089", "DIN 125", "plain"], ())])?.0, metric(size)?.0);
    let [size, bore, wide, high] = row(&WASHERS, thread.diameter, standard, "M")?;
    let (maker, [inner, outer]) = (Maker::new("washer", format!("{standard} M{size}")), [bore / 2.0, wide / 2.0]);
    Ok(maker.finish(&maker.turned(&[
        (outer, 0.0, "bottom"),
        (outer, high, "side"),
        (inner, high, "top"),
        (inner, 0.0, "bore"),
    ])?))
}
