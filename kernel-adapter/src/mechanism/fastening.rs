//! A screw in a thread. Both are modelled as plain cylinders, which overlap where their threads would mesh.

use crate::numeric::error::{ErrorKind, Result};
use crate::numeric::tolerance::{OBLIQUE, SMALLEST, USUAL_GAP};
use crate::numeric::*;
use crate::ops::primitive::{Thread, ThreadSpan};
use crate::ops::sketch::wire::Wire;
use crate::topology::Shape;

/// An outside thread of one shape that lies in an inside thread of another.
#[derive(Clone, Copy, Debug)]
pub struct Fastening {
    /// The outside thread, and the inside one.
    pub threads: [Thread; 2],
    /// Which of the two shapes has the outside one.
    pub screw: usize,
    /// Over which they overlap.
    pub length: f64,
    axis: Frame,
    /// Along that, with their chamfers: the outside thread's ends, and the inside one's.
    heights: [Range; 2],
    bore: f64,
}

impl Fastening {
    fn new(rod: &ThreadSpan, bore: &ThreadSpan, screw: usize) -> Option<Self> {
        let axis = Frame::new(rod.ends[0], unit(rod.ends[1] - rod.ends[0]));
        let way = unit(bore.ends[1] - bore.ends[0]);
        let is_in_line = way.cross(axis.z).magnitude() < OBLIQUE
            && across(bore.ends[0] - axis.origin, axis.z).magnitude() < USUAL_GAP;
        let heights = |span: &ThreadSpan, run_out: f64| {
            let beyond = unit(span.ends[1] - span.ends[0]) * (run_out * span.thread.pitch);
            let [a, b] =
                [0, 1].map(|end| axis.local(span.ends[end] + beyond * (sign(end == 1) * f64::from(span.open[end]))).z);
            [a.min(b), a.max(b)]
        };
        let [own, other] = [rod, bore].map(|span| heights(span, 0.0));
        let (length, threads) = (own[1].min(other[1]) - own[0].max(other[0]), [rod.thread, bore.thread]);
        let heights = [rod, bore].map(|span| heights(span, 1.0));
        let meet = heights[0][1].min(heights[1][1]) - heights[0][0].max(heights[1][0]) > SMALLEST;
        (is_in_line && meet).then_some(Self {
            threads,
            screw,
            length: length.max(0.0),
            axis,
            heights,
            bore: bore.radius,
        })
    }

    /// All between two shapes that have these threads.
    pub(super) fn between(spans: [&[ThreadSpan]; 2]) -> Vec<Self> {
        let pairs = [0, 1].into_iter().flat_map(|screw| {
            let rods = spans[screw].iter().filter(|span| !span.is_inside);
            rods.flat_map(move |rod| {
                spans[1 - screw].iter().filter(|span| span.is_inside).map(move |bore| (rod, bore, screw))
            })
        });
        pairs.filter_map(|(rod, bore, screw)| Self::new(rod, bore, screw)).collect()
    }

    /// Whether the threads have one form, size, pitch and hand.
    pub fn fits(&self) -> bool {
        let [a, b] = self.threads;
        (a.form, a.left_handed) == (b.form, b.left_handed)
            && (a.diameter - b.diameter).abs() + (a.pitch - b.pitch).abs() < SMALLEST
    }

    /// A shape less the tube in which the threads mesh: where both are, or else `all_along` the screw's. Nothing, if that is
    /// all of it.
    pub(super) fn without(&self, shape: &Shape, all_along: bool) -> Result<Option<Shape>> {
        let [own, other] = self.heights;
        let [from, to] = if all_along { own } else { [own[0].max(other[0]), own[1].min(other[1])] };
        // A cut thread's flanks reach a little further in than its bore, and its root a little further out than its screw.
        let (inner, outer) =
            (self.bore - 0.2 * self.threads[0].pitch, self.threads[0].diameter / 2.0 + 0.01 * self.threads[0].pitch);
        let corner = |(out, up): (f64, f64)| self.axis.origin + self.axis.x * out + self.axis.z * up;
        let section = Wire::polygon(&[(inner, from), (outer, from), (outer, to), (inner, to)].map(corner), true)?;
        match shape.subtract(&Shape::revolve(&section, self.axis.origin, self.axis.z, TAU)?) {
            Err(error) if error.kind == ErrorKind::Empty => Ok(None),
            left => left.map(Some),
        }
    }
}
