//! The area on both sides of a wire.
//!
//! Each smooth run of the wire gets a band so narrow that it cannot fold or cross itself, which then grows like any region.

use super::profile::plane_of;
use super::region::Region;
use super::wire::{JOINT, Leg, Wire};
use crate::geometry::{Curve, Path};
use crate::numeric::arguments::size;
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::{PARALLEL, SMOOTH};
use crate::numeric::*;
use crate::ops::offset::Join;

/// The first band's half width, as a share of the tightest bend, and of the nearest that the run comes to itself.
const NARROW: f64 = 0.3;
/// A run is looked at in steps that turn by this many radians.
const STEP_TURN: f64 = 0.1;

/// The plane of a wire. A straight one must be level, and is then taken to be in a level plane.
fn plane(wire: &Wire) -> Result<Frame> {
    let level = Frame::new(wire.ends()[0], Vec3::unit_z());
    let is_level = |leg: &Leg| leg.path.curve().is_line() && level.local(leg.end(1).0).z.abs() <= JOINT;
    if wire.legs.iter().all(is_level) { Ok(level) } else { plane_of(&[wire]) }
}

/// The least radius of a circle through a point of a run that touches it at another.
fn room(run: &[Leg]) -> f64 {
    let of_leg = |leg: &Leg| {
        let samples = leg.path.curve().samples(leg.path.range(), STEP_TURN);
        let places = Vec::from_iter(samples.windows(2).flat_map(|pair| steps([pair[0].0, pair[1].0], 2)));
        Vec::from_iter(places.into_iter().map(|t| leg.path.curve().at(t)))
    };
    let points = Vec::from_iter(run.iter().flat_map(of_leg));
    let radii = points.iter().flat_map(|&(point, slope)| {
        let chords = points.iter().map(move |other| other.0 - point).filter(|chord| chord.magnitude() > JOINT);
        chords.map(move |chord| chord.magnitude2() / (2.0 * across(chord, unit(slope)).magnitude()))
    });
    radii.fold(f64::INFINITY, f64::min)
}

/// The outline at `half` from a run, with round ends.
fn outline(run: &[Leg], half: f64, normal: Vec3) -> Option<Wire> {
    let (there, mut legs) = (Wire::new(run.to_vec()), Vec::new());
    for way in [there.reversed(), there] {
        for Leg { path, forward } in &way.legs {
            let curve = path.curve().parallel(half * sign(*forward), normal)?;
            legs.push(Leg { path: Path::new(curve, path.range()), forward: *forward });
        }
        let (end, along) = way.legs.last()?.end(1);
        let cap = Curve::Circle { frame: Frame::with_x(end, normal, along.cross(normal)), radius: half };
        legs.push(Leg { path: Path::new(cap, [0.0, PI]), forward: true });
    }
    Some(Wire::new(legs))
}

/// What a sharp corner has beyond a round one, and the wedge of the round one behind that.
fn mitre(before: &Leg, after: &Leg, half: f64, normal: Vec3) -> Result<Wire> {
    let ((corner, a), b) = (before.end(1), after.end(0).1);
    let turn = angle_between(a, b);
    if turn > PI - SMOOTH {
        return Err(Error::argument("the wire turns back on itself").at(corner));
    }
    let [from, to] = [a, b].map(|along| corner + along.cross(normal) * half.copysign(a.cross(b).dot(normal)));
    Wire::polygon(&[corner, from, from + a * (half * (turn / 2.0).tan()), to], true)
}

impl Region {
    /// The area within `distance` of an open plane wire. Its ends are round.
    pub fn around(wire: &Wire, distance: f64, join: Join) -> Result<Self> {
        let (distance, plane) = (size("the distance from an open wire", distance)?, plane(wire)?);
        let is_smooth = |a: &Leg, b: &Leg| angle_between(a.end(1).1, b.end(0).1) <= PARALLEL;
        let mut pieces = Vec::new();
        for run in wire.legs.chunk_by(is_smooth) {
            let gap = run[0].end(0).0.distance(run[run.len() - 1].end(1).0);
            let half = Some(NARROW * room(run).min(gap))
                .filter(|&half| half < distance)
                .map_or(distance, |half| half.min(distance / 2.0));
            let narrow = outline(run, half, plane.z).filter(|_| half > JOINT);
            let narrow = Self::new(
                &narrow.ok_or_else(|| Error::argument("the wire crosses or touches itself").at(run[0].end(0).0))?,
            )?;
            pieces.extend(
                if half < distance { narrow.offset_joined(distance - half, Join::Round)? } else { narrow }.pieces,
            );
        }
        for pair in wire
            .legs
            .windows(2)
            .filter(|pair| join == Join::Sharp && angle_between(pair[0].end(1).1, pair[1].end(0).1) > SMOOTH)
        {
            pieces.push(vec![mitre(&pair[0], &pair[1], distance, plane.z)?]);
        }
        Self { pieces }.merged(&plane)
    }
}
