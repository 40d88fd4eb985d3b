//! Draws a wire a segment at a time.

use super::figure::arc;
use super::wire::{JOINT, Leg, Wire};
use crate::geometry::{Curve, Path};
use crate::numeric::arguments::{direction, position, size};
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::{LINEAR, PARALLEL, SMALLEST};
use crate::numeric::*;

/// A pen has drawn up to a point, and each of its methods gives one that has drawn more. Arcs that are given by a radius or
/// a centre are level.
#[derive(Clone, Debug)]
pub struct Pen {
    drawn: Wire,
    start: Vec3,
}

/// The one line or arc that two legs make, if the second just carries on from the first.
fn merged(a: &Leg, b: &Leg) -> Option<Leg> {
    let (from, to) = (a.end(0).0, b.end(1).0);
    let path = match (a.path.curve(), b.path.curve()) {
        _ if a.end(1).1.distance(b.end(0).1) > PARALLEL => return None,
        (Curve::Line { .. }, Curve::Line { .. }) if distance_to_chord(a.end(1).0, from, to) < LINEAR => {
            Path::between(from, to)
        }
        (Curve::Circle { frame, .. }, Curve::Circle { frame: other, .. })
            if frame.origin.distance(other.origin) < LINEAR =>
        {
            let part = arc(unit((from - frame.origin).cross(a.end(0).1)), frame.origin, from, to);
            if from.distance(to) <= JOINT { part.part([0.0, TAU]) } else { part }
        }
        _ => return None,
    };
    Some(Leg { path, forward: true })
}

impl Pen {
    /// A pen that has drawn nothing.
    pub fn new(start: Vec3) -> Result<Self> {
        Ok(Self { drawn: Wire::new(Vec::new()), start: position("the start", start)? })
    }

    /// Where it is.
    pub fn position(&self) -> Vec3 {
        self.drawn.legs.last().map_or(self.start, |leg| leg.end(1).0)
    }

    /// The way that it is going, once it has drawn something.
    pub fn heading(&self) -> Option<Vec3> {
        self.drawn.legs.last().map(|leg| leg.end(1).1)
    }

    fn then(mut self, more: Wire) -> Self {
        self.drawn.legs.extend(more.legs);
        self
    }

    /// The way from here to the end of a segment.
    fn chord(&self, end: Vec3) -> Result<Vec3> {
        match position("the end", end)? - self.position() {
            chord if chord.magnitude() < SMALLEST => Err(Error::argument("the pen is at that point already").at(end)),
            chord => Ok(chord),
        }
    }

    fn level_chord(&self, end: Vec3) -> Result<Vec3> {
        match self.chord(end)? {
            chord if chord.z.abs() > JOINT => {
                Err(Error::argument("such an arc must be level: give a point that it goes through").at(end))
            }
            chord => Ok(chord),
        }
    }

    /// The same, with a name for the face that its last segment will give.
    pub fn named(mut self, name: &str) -> Self {
        self.drawn.drawing.names.extend(self.drawn.legs.last().map(|leg| (name.into(), leg.point(0.5))));
        self
    }

    /// A straight line.
    pub fn line_to(self, end: Vec3) -> Result<Self> {
        let line = self.chord(end).map(|_| Path::between(self.position(), end))?;
        Ok(self.then(Wire::of([line])))
    }

    /// An arc through a point.
    pub fn arc_through(self, through: Vec3, end: Vec3) -> Result<Self> {
        let arc = Wire::arc(self.position(), through, end)?;
        Ok(self.then(arc))
    }

    /// The shorter arc of a radius. It turns left if that is positive, and right if it is negative.
    pub fn arc_of_radius(self, end: Vec3, radius: f64) -> Result<Self> {
        let (chord, normal) = (self.level_chord(end)?, Vec3::unit_z() * radius.signum());
        let (half, radius) = (chord.magnitude() / 2.0, size("the radius", radius.abs())?);
        if radius < half - LINEAR {
            return Err(Error::argument(format!(
                "a radius of {radius} cannot reach that far: it must be at least {half:.6}"
            ))
            .at(end));
        }
        let center = end - chord / 2.0 + unit(normal.cross(chord)) * (radius * radius - half * half).max(0.0).sqrt();
        let arc = arc(normal, center, self.position(), end);
        Ok(self.then(Wire::of([arc])))
    }

    /// An arc about a centre. With no way given it is the shorter, and a half circle is anticlockwise.
    pub fn arc_about(self, end: Vec3, center: Vec3, clockwise: Option<bool>) -> Result<Self> {
        let (start, _) = (self.position(), (self.level_chord(end)?, self.level_chord(center)?));
        let [from, to] = [start, end].map(|point| point - center);
        if (from.magnitude() - to.magnitude()).abs() > JOINT {
            let message = format!(
                "the arc starts {:.6} from its centre, and ends {:.6} from it",
                from.magnitude(),
                to.magnitude()
            );
            return Err(Error::argument(message).at(end));
        }
        let clockwise = clockwise.unwrap_or(unit(from).cross(unit(to)).z < -PARALLEL);
        Ok(self.then(Wire::of([arc(Vec3::unit_z() * sign(!clockwise), center, start, end)])))
    }

    /// An arc that carries on from the last segment with no corner.
    pub fn tangent_arc_to(self, end: Vec3) -> Result<Self> {
        let heading = self.heading().ok_or_else(|| Error::argument("a tangent arc needs a segment before it"))?;
        let (chord, start) = (self.chord(end)?, self.position());
        match across(chord, heading) {
            aside if aside.magnitude() > JOINT => {
                let center = start + aside * (chord.magnitude2() / (2.0 * aside.magnitude2()));
                Ok(self.then(Wire::of([arc(unit(heading.cross(aside)), center, start, end)])))
            }
            _ if chord.dot(heading) > 0.0 => self.line_to(end),
            _ => Err(Error::argument("no tangent arc reaches a point that is straight behind the pen").at(end)),
        }
    }

    /// A smooth curve through points that carries on from the last segment, and that may be given a direction at its end.
    pub fn spline_to(self, points: &[Vec3], tangent: Option<Vec3>) -> Result<Self> {
        let mut tangents = vec![None; points.len() + 1];
        (tangents[0], tangents[points.len()]) = (self.heading(), tangent);
        let spline = Wire::interpolate_along(&[&[self.position()], points].concat(), &tangents, false)?;
        Ok(self.then(spline))
    }

    /// What it has drawn.
    pub fn end(self) -> Result<Wire> {
        if self.drawn.legs.is_empty() { Err(Error::argument("the pen has drawn nothing")) } else { Ok(self.drawn) }
    }

    /// A straight line to a point, unless it is there.
    fn reach(self, end: Vec3) -> Result<Self> {
        if self.position().distance(end) <= JOINT { Ok(self) } else { self.line_to(end) }
    }

    /// The same, back to its start.
    pub fn home(self) -> Result<Self> {
        let start = self.start;
        self.reach(start)
    }

    /// What it has drawn and the mirror image of that in a level axis through the origin, as one closed wire. Ends that are
    /// off the axis are joined straight across it.
    pub fn mirrored_close(self, axis: Vec3) -> Result<Wire> {
        let mirror =
            Transform::mirror(Vec3::zero(), direction("the axis, seen from above,", Vec3::unit_z().cross(axis))?)?;
        let image = self.clone().end()?.transformed(&mirror)?.reversed();
        let (names, own) = (image.drawing.names.clone(), self.drawn.legs.len());
        let mut wire = self.reach(image.ends()[0])?.then(image).home()?.end()?;
        wire.drawing.names.extend(names);
        // A line or an arc that crosses the axis squarely is one piece.
        for at in [own - 1, usize::MAX] {
            let (at, count) = (at.min(wire.legs.len() - 1), wire.legs.len());
            if let Some(leg) = merged(&wire.legs[at], &wire.legs[(at + 1) % count]).filter(|_| count > 1) {
                wire.legs[at] = leg;
                wire.legs.remove((at + 1) % count);
            }
        }
        Ok(wire)
    }
}
