//! Threads, cut into a rod or a bore.
//!
//! A thread's phase follows from its axis alone, so a bolt and a nut that are modelled on one axis mate where they stand.

use super::designation::{COARSE, Thread};
use crate::geometry::Surface;
use crate::numeric::arguments::{chosen, size};
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::tolerance::NEAR;
use crate::numeric::*;
use crate::ops::boolean::Boolean;
use crate::ops::sketch::profile;
use crate::ops::sketch::wire::Wire;
use crate::ops::sweep::motion::Motion;
use crate::ops::sweep::moving_frame::MovingFrame;
use crate::ops::sweep::swept;
use crate::topology::{Convexity, Entity, History, Shape};

const MOST_TURNS: f64 = 200.0;

/// A thread, and where it is on a shape.
#[derive(Clone, Copy, Debug)]
pub struct ThreadSpan {
    pub(crate) thread: Thread,
    /// On its axis.
    pub(crate) ends: [Vec3; 2],
    /// Whether it runs out at each, and so goes on through any chamfer there.
    pub(crate) open: [bool; 2],
    pub(crate) is_inside: bool,
    /// Of its rod or its bore.
    pub(crate) radius: f64,
}

impl ThreadSpan {
    /// Its ends, on its axis.
    pub fn ends(&self) -> [Vec3; 2] {
        self.ends
    }

    /// Whether it runs out at each end, and does not stop.
    pub fn runs_out(&self) -> [bool; 2] {
        self.open
    }

    /// The radius of its crests, and that of its roots.
    pub fn radii(&self) -> [f64; 2] {
        [self.radius, if self.is_inside { self.thread.diameter / 2.0 } else { self.thread.minor_radius() }]
    }

    /// The same after a rigid motion of its shape.
    pub fn moved(&self, by: &Transform) -> Self {
        Self { ends: self.ends.map(|end| by.point(end)), ..*self }
    }
}

/// Where a thread goes.
struct Seat {
    /// At the point of the axis that is nearest the world's origin.
    axis: Frame,
    radius: f64,
    inside: bool,
    /// The heights of the thread's ends, and whether each is open.
    heights: Range,
    open: [bool; 2],
}

impl Thread {
    /// The inside thread whose root has this radius and pitch, and ends so far from the mouth unless it runs out.
    pub(crate) fn of_root(radius: f64, pitch: f64, reach: Option<f64>) -> Self {
        let to = |value: f64, parts: f64| (value * parts).round() / parts;
        let standard =
            COARSE.iter().map(|size| size.0).rfind(|size| (-0.02..pitch / 4.0).contains(&(2.0 * radius - size)));
        let diameter = standard.unwrap_or(to(2.0 * radius - 0.06 * pitch, 100.0));
        Self { length: reach.map(|reach| to(reach + 0.565 * pitch, 10.0)), ..Self::metric(diameter, to(pitch, 100.0)) }
    }

    fn seat(&self, shape: &Shape, number: usize) -> Result<Seat> {
        let face = &shape.faces()[chosen("face", &[number], shape.faces().len())?[0]];
        let &Surface::Cylinder { frame, radius } = face.surface() else {
            return Err(Error::argument(format!("a thread needs a cylinder, and face {number} is not one")));
        };
        let up = frame.z * frame.z.dot(Vec3::new(0.137, 0.371, 1.0)).signum();
        let (axis, inside) = (Frame::new(across(frame.origin, up), up), face.is_reversed() == (frame.hand() > 0.0));
        let (minor, major) = (self.minor_radius(), self.diameter / 2.0);
        let fits = if inside {
            [minor - 0.1 * self.pitch, major - 0.1 * self.pitch]
        } else {
            [minor + 0.1 * self.pitch, major + NEAR]
        };
        if !(fits[0]..=fits[1]).contains(&radius) {
            let (what, usual) = if inside { ("bore", self.tap_drill()) } else { ("rod", self.diameter) };
            let found = (2.0 * radius) as f32;
            return Err(Error::argument(format!(
                "{self} needs a {what} of diameter {}, and face {number} has {found}",
                usual as f32
            )));
        }
        self.allowance(inside)?;
        let [a, b] = face.rect().0[1].map(|v| axis.local(frame.origin + frame.z * v).z);
        let mut heights = [a.min(b), a.max(b)];
        let at_end =
            |edge: usize, end: usize| (axis.local(shape.edges()[edge].center()).z > lerp(heights, 0.5)) == (end == 1);
        let mut open = [0, 1].map(|end| {
            !shape
                .edges_of_face(number)
                .into_iter()
                .any(|edge| at_end(edge, end) && shape.convexity(edge) == Convexity::Concave)
        });
        let length = self.length.map(|length| size("the thread's length", length)).transpose()?;
        // A chamfer at an open end takes up to a pitch off the face.
        let room = heights[1] - heights[0];
        let allowance = self.pitch * open.iter().filter(|&&open| open).count() as f64;
        if let Some(length) = length.filter(|&length| length > room + allowance + NEAR) {
            return Err(Error::argument(format!(
                "a thread {length} long does not fit on face {number}, which is {} long",
                room as f32
            )));
        }
        if let Some(length) = length.filter(|&length| length < heights[1] - heights[0] - NEAR) {
            let from = usize::from(open[1] || !open[0]);
            (heights[1 - from], open[1 - from]) = (heights[from] - length * sign(from == 1), false);
        }
        Ok(Seat { axis, radius, inside, heights, open })
    }

    /// Checks that it suits a face, given by index, and says whether it would be an inside thread.
    pub fn is_inside(&self, shape: &Shape, face: usize) -> Result<bool> {
        self.seat(shape, face).map(|seat| seat.inside)
    }

    /// Where it lies on some faces of one cylinder, given by index. If there are several, they are the crests of a cut thread.
    pub fn span(&self, shape: &Shape, faces: &[usize]) -> Result<ThreadSpan> {
        let whole = Self { length: self.length.filter(|_| faces.len() == 1), ..*self };
        let seats = faces.iter().map(|&face| whole.seat(shape, face)).collect::<Result<Vec<_>>>()?;
        let first = seats.first().ok_or_else(|| Error::argument("a thread needs a face"))?;
        let end = |end: usize| {
            let last = seats.iter().max_by(|a, b| ((a.heights[end] - b.heights[end]) * sign(end == 1)).total_cmp(&0.0));
            last.map(|seat| (seat.axis.origin + seat.axis.z * seat.heights[end], seat.open[end]))
                .unwrap_or((first.axis.origin, false))
        };
        let ends = [0, 1].map(end);
        Ok(ThreadSpan {
            thread: *self,
            ends: ends.map(|end| end.0),
            open: ends.map(|end| end.1),
            is_inside: first.inside,
            radius: first.radius,
        })
    }

    /// The groove. It is deeper than the basic profile by the allowance of its class, and by a clearance for the other part's crests.
    fn groove(&self, seat: &Seat) -> Result<Shape> {
        let (pitch, axis, major, hand) = (self.pitch, seat.axis, self.diameter / 2.0, sign(!self.left_handed));
        let (inward, shift, slope) = (sign(seat.inside), self.allowance(seat.inside)? / 2.0, self.flank().tan());
        // The radii of the groove's floor, of its mouth, and of where its flanks would meet.
        let root = if seat.inside { major } else { self.minor_radius() } + inward * shift;
        let (floor, mouth) = (root + inward * self.clearance(seat.inside), seat.radius - inward * 0.03 * pitch);
        let apex = self.pitch_radius() + inward * (shift + pitch / (4.0 * slope));
        // It runs out through an open end and its chamfer, and stops short of a shoulder or a floor.
        let heights =
            [0, 1].map(|end| seat.heights[end] + pitch * sign(end == 1) * if seat.open[end] { 1.37 } else { -0.61 });
        let turns = heights.map(|height| height / pitch + if seat.inside { 0.5 } else { 0.0 });
        if !(0.25..=MOST_TURNS).contains(&(turns[1] - turns[0])) {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("a modelled thread has from 1 to {MOST_TURNS} turns, not {:.1}", turns[1] - turns[0]),
            ));
        }
        let frame = |turn: f64| {
            Frame::with_x(
                axis.origin + axis.z * (heights[0] + (turn - turns[0]) * pitch),
                axis.z,
                axis.radial(hand * TAU * turn).0,
            )
        };
        let (start, breaks) =
            (frame(turns[0]), steps(turns, (10.0 * (turns[1] - turns[0])).ceil() as usize).collect::<Vec<_>>());
        let corner = |(radius, side): (f64, f64)| {
            start.origin + start.x * radius + axis.z * (side * (radius - apex).abs() * slope)
        };
        let outline = Wire::polygon(&[(floor, -1.0), (mouth, -1.0), (mouth, 1.0), (floor, 1.0)].map(corner), true)?;
        let moving_frame = MovingFrame::new(&breaks, false, major, frame)
            .ok_or_else(|| Error::unresolved("no helix fits the thread", start.origin))?;
        swept(
            &profile::face(Frame::new(start.origin, start.y * hand), &outline, &[])?,
            &[Motion::Follow(moving_frame.into())],
            false,
        )
    }
}

impl Shape {
    /// Cuts a thread into a cylindrical face, given by index: a rod of the nominal diameter, or a bore of the tap drill's.
    pub fn thread(&self, face: usize, thread: &Thread) -> Result<(Self, History)> {
        self.thread_faces(&[face], thread)
    }

    /// The same, into each of several faces.
    pub fn thread_faces(&self, faces: &[usize], thread: &Thread) -> Result<(Self, History)> {
        let faces = chosen("face", faces, self.faces().len())?;
        let grooves = faces.iter().map(|&face| thread.groove(&thread.seat(self, face)?)).collect::<Result<Vec<_>>>()?;
        let (result, mut history) = self.boolean(Boolean::Subtract, &grooves)?;
        for (at, &face) in faces.iter().enumerate() {
            let flanks = history.successors(at + 1, Entity::Face).into_iter().flatten();
            history.tags.made.extend(flanks.map(|flank| (Entity::Face, face, result.faces()[flank].id())));
        }
        Ok((result, history))
    }
}
