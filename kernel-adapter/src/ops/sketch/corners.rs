//! Rounds or bevels the corners of a plane wire.

use super::profile::plane_of;
use super::region::Region;
use super::wire::{JOINT, Leg, Wire};
use crate::geometry::{Curve, Path};
use crate::numeric::arguments::size;
use crate::numeric::error::{Error, Result};
use crate::numeric::roots::{least_squares, root};
use crate::numeric::tolerance::PARALLEL;
use crate::numeric::*;

/// The centres found from both legs are one within this share of their distance from the origin.
const SETTLED: f64 = 1e-11;
/// The step of a leg's parameter over which the centre's motion is measured.
const DIFFERENCE_STEP: f64 = 1e-5;

/// A point picks a corner if it is within this share of the shorter leg there.
const PICKING_REACH: f64 = 0.25;

/// What takes the place of the corner between two legs, in a plane with a normal and at a size: a path, and the legs'
/// parameters at its ends.
type Cut = fn([&Leg; 2], Vec3, f64) -> Option<(Path, [f64; 2])>;

/// The line between the points of both legs that are `distance` from their corner.
fn bevel(legs: [&Leg; 2], _: Vec3, distance: f64) -> Option<(Path, [f64; 2])> {
    let at = |leg: Leg| {
        let beyond = |share: f64| leg.point(share).distance(leg.point(0.0)) - distance;
        let far = steps([0.0, 1.0], 16).map(|share| (share, beyond(share))).find(|found| found.1 > -JOINT / 10.0)?;
        Some(leg.parameter(if far.1 > 0.0 { root(beyond, (0.0, -distance), far) } else { far.0 }))
    };
    let at = [at(legs[0].reversed())?, at(legs[1].clone())?];
    Some((Path::between(legs[0].path.curve().point(at[0]), legs[1].path.curve().point(at[1])), at))
}

/// The corners of some wires that are nearest some points; or all, if there are none of those.
fn picked<'a>(wires: impl Iterator<Item = &'a Wire>, points: Option<&[Vec3]>) -> Result<Option<Vec<Vec3>>> {
    let Some(points) = points else { return Ok(None) };
    let reach = |legs: [&Leg; 2]| PICKING_REACH * legs[0].path.measure().0.min(legs[1].path.measure().0);
    let of_wire =
        |wire: &'a Wire| wire.corners().map(|[i, j]| (wire.legs[i].end(1).0, reach([&wire.legs[i], &wire.legs[j]])));
    let corners = Vec::from_iter(wires.flat_map(of_wire));
    let nearest =
        |&point: &Vec3| match corners.iter().min_by(|a, b| a.0.distance2(point).total_cmp(&b.0.distance2(point))) {
            Some(&(corner, reach)) if corner.distance(point) <= reach => Ok(corner),
            Some((corner, _)) => Err(Error::argument(format!(
                "there is no corner there: the nearest is {:.6} away",
                corner.distance(point)
            ))
            .at(point)),
            None => Err(Error::argument("there is no corner").at(point)),
        };
    points.iter().map(nearest).collect::<Result<_>>().map(Some)
}

/// The arc of `radius` that touches both legs at their common corner, and their parameters where it does.
fn rounding(legs: [&Leg; 2], normal: Vec3, radius: f64) -> Option<(Path, [f64; 2])> {
    let (arriving, leaving) = (legs[0].end(1).1, legs[1].end(0).1);
    let axis = normal * sign(arriving.cross(leaving).dot(normal) > 0.0);
    let center = |i: usize, t: f64| {
        let (point, slope) = legs[i].path.curve().at(t);
        point + axis.cross(unit(slope)) * radius * sign(legs[i].forward)
    };
    let mut at = [0, 1].map(|i| legs[i].path.range()[usize::from(legs[i].forward == (i == 0))]);
    for _ in 0..30 {
        let miss = center(1, at[1]) - center(0, at[0]);
        if miss.magnitude() < SETTLED * (1.0 + center(0, at[0]).magnitude()) {
            let (origin, [from, to]) = (center(0, at[0]), [0, 1].map(|i| legs[i].path.curve().point(at[i])));
            let frame = Frame::with_x(origin, axis, from - origin);
            return Some((Path::new(Curve::Circle { frame, radius }, [0.0, frame.angle_of(to)]), at));
        }
        let rate = |i: usize| {
            (center(i, at[i] + DIFFERENCE_STEP) - center(i, at[i] - DIFFERENCE_STEP)) / (2.0 * DIFFERENCE_STEP)
        };
        let step = least_squares(rate(0), -rate(1), miss, 0.0);
        at = [at[0] + step.x, at[1] + step.y];
    }
    None
}

impl Wire {
    /// The numbers of the legs on both sides of each corner.
    fn corners(&self) -> impl Iterator<Item = [usize; 2]> {
        let count = self.legs.len();
        let joints = (0..count - usize::from(!self.is_closed())).map(move |i| [i, (i + 1) % count]);
        joints.filter(|&[i, j]| i != j && angle_between(self.legs[i].end(1).1, self.legs[j].end(0).1) > PARALLEL)
    }

    /// The wire with those of its corners cut that are `chosen`, or else the place at which there is no room.
    fn with_cuts(
        &self,
        cut: Cut,
        (normal, size): (Vec3, f64),
        chosen: Option<&[Vec3]>,
    ) -> std::result::Result<Self, Vec3> {
        let mut ranges: Vec<Range> = self.legs.iter().map(|leg| leg.path.range()).collect();
        let mut arcs: Vec<Option<Path>> = vec![None; self.legs.len()];
        for [i, j] in
            self.corners().filter(|&[i, _]| chosen.is_none_or(|chosen| chosen.contains(&self.legs[i].end(1).0)))
        {
            let (a, b) = (&self.legs[i], &self.legs[j]);
            let (arc, at) = cut([a, b], normal, size).ok_or(a.end(1).0)?;
            (ranges[i][usize::from(a.forward)], ranges[j][usize::from(!b.forward)], arcs[i]) =
                (at[0], at[1], Some(arc));
        }
        let mut legs = Vec::new();
        for ((leg, range), arc) in self.legs.iter().zip(ranges).zip(arcs) {
            let (whole, slack) = (leg.path.range(), 0.1 * JOINT / leg.path.along(0.5).1.magnitude());
            if range[1] < range[0] - slack || range[0] < whole[0] - slack || range[1] > whole[1] + slack {
                return Err(leg.path.along(0.5).0);
            }
            legs.extend(
                (range[1] > range[0] + slack).then(|| Leg { path: leg.path.part(range), forward: leg.forward }),
            );
            legs.extend(arc.map(|path| Leg { path, forward: true }));
        }
        Ok(self.with_legs(legs))
    }

    fn cut(&self, cut: Cut, (name, wanted): (&str, f64), chosen: Option<&[Vec3]>) -> Result<Self> {
        let wanted = size(&format!("the {name}"), wanted)?;
        if self.corners().next().is_none() {
            return Ok(self.clone());
        }
        let normal = plane_of(&[self])?.z;
        self.with_cuts(cut, (normal, wanted), chosen).map_err(|place| {
            let mut range = [0.0, wanted];
            for _ in 0..40 {
                let middle = lerp(range, 0.5);
                range[usize::from(self.with_cuts(cut, (normal, middle), chosen).is_err())] = middle;
            }
            let works = (range[0] * 1e4).floor() / 1e4;
            let message = format!("a {name} of {wanted} does not fit the corners (the largest that works is {works})");
            Error::argument(message).at(place)
        })
    }

    /// A plane wire with its corners rounded.
    pub fn filleted(&self, radius: f64) -> Result<Self> {
        self.filleted_at(radius, None)
    }

    /// The same, but only at the corners that some points are at or near, if those are given.
    pub fn filleted_at(&self, radius: f64, at: Option<&[Vec3]>) -> Result<Self> {
        self.cut(rounding, ("radius", radius), picked([self].into_iter(), at)?.as_deref())
    }

    /// The same with bevels, whose ends are `distance` from their corners.
    pub fn chamfered_at(&self, distance: f64, at: Option<&[Vec3]>) -> Result<Self> {
        self.cut(bevel, ("distance", distance), picked([self].into_iter(), at)?.as_deref())
    }
}

impl Region {
    fn cut(&self, cut: Cut, size: (&str, f64), at: Option<&[Vec3]>) -> Result<Self> {
        let whole = self.apart()?;
        let chosen = picked(whole.wires(), at)?;
        whole.with_wires(|wire| wire.cut(cut, size, chosen.as_deref()))
    }

    /// [`Wire::filleted_at`], for its outlines and holes.
    pub fn filleted_at(&self, radius: f64, at: Option<&[Vec3]>) -> Result<Self> {
        self.cut(rounding, ("radius", radius), at)
    }

    /// [`Wire::chamfered_at`], for its outlines and holes.
    pub fn chamfered_at(&self, distance: f64, at: Option<&[Vec3]>) -> Result<Self> {
        self.cut(bevel, ("distance", distance), at)
    }
}
