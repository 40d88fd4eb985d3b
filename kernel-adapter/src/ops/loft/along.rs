//! A sweep whose section changes, or twists: a loft that is made straight, and then bent along the path.

use super::section::{matched, sections};
use super::skin::{Bend, Course, solid};
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::{PARALLEL, SMALLEST};
use crate::numeric::*;
use crate::ops::sketch::lengths::Lengths;
use crate::ops::sketch::profile::closed_plane;
use crate::ops::sketch::wire::Wire;
use crate::ops::sweep::pipe::motion;
use crate::topology::Shape;

/// The section twists by no more radians than this between two breaks.
const TWIST_STEP: f64 = 0.7;

pub fn swept(profiles: &[Wire], path: &Wire, frenet: bool, twist: f64) -> Result<Shape> {
    let corner = path.legs.windows(2).find(|pair| angle_between(pair[0].end(1).1, pair[1].end(0).1) > PARALLEL);
    if let Some(place) = corner.map(|pair| pair[1].end(0).0).or(path.is_closed().then(|| path.ends()[0])) {
        return Err(
            Error::argument("with a twist or several profiles, the path must be open and have no corner").at(place)
        );
    }
    let (lengths, (start, heading)) = (Lengths::of(path), path.legs[0].end(0));
    let place =
        |wire: &Wire| Ok(lengths.crossing(&closed_plane(wire, &[])?, |point| point.distance(wire.bounds().center())));
    let mut placed = profiles.iter().map(|wire| Ok((place(wire)?, wire))).collect::<Result<Vec<_>>>()?;
    placed.sort_by(|a, b| a.0.total_cmp(&b.0));
    let corners = placed
        .iter()
        .flat_map(|(length, wire)| wire.bounds().corners().map(|corner| corner.distance(lengths.at(*length).0)));
    let (reach, mut legs, mut before) = (corners.fold(0.0, f64::max), Vec::new(), Transform::identity());
    for leg in &path.legs {
        let motion = motion(leg, frenet, reach)?;
        let end = motion.end()?.unwrap_or(Transform::identity());
        legs.push((before, motion.rail(leg.end(0).0).range(), motion));
        before = before.then(&end);
    }
    // From the straight loft's section at a length to the path.
    let bent = |length: f64| {
        let (leg, share) = lengths.place(length);
        let (before, range, motion) = &legs[leg];
        let turned = Transform::shift(heading * -length).then(&Transform::rotation(
            start,
            heading,
            twist * length / lengths.total,
        )?);
        Ok(turned.then(before).then(&motion.at(lerp(*range, share))?))
    };
    let straight = placed.iter().map(|&(length, wire)| Ok((length, wire.transformed(&bent(length)?.inverse())?)));
    let mut straight = straight.collect::<Result<Vec<_>>>()?;
    // The first and the last profile go on as they are to the ends of the path.
    for (end, length) in [0.0, lengths.total].into_iter().enumerate() {
        let (own, wire) = &straight[end * (straight.len() - 1)];
        if (length - own).abs() > SMALLEST {
            let copy = wire.transformed(&Transform::shift(heading * (length - own)))?;
            straight.insert(end * straight.len(), (length, copy));
        }
    }
    let (stations, wires): (Vec<f64>, Vec<Wire>) = straight.into_iter().unzip();
    let (mut sections, [first, last]) = (sections(&wires, [None; 2])?, [stations[0], stations[stations.len() - 1]]);
    let cuts = matched(&mut sections, false)?;
    let chords = stations.windows(2).map(|pair| pair[1] - pair[0]).chain([0.0]).collect();
    let course = Course::new(&sections, [None; 2]).spaced(chords).taut();
    let turns = steps([first, last], (twist.abs() / TWIST_STEP).ceil().max(1.0) as usize);
    let inner =
        lengths.breaks().chain(turns).chain(stations).filter(|length| (first..last - SMALLEST).contains(length));
    let mut breaks = Vec::from_iter(inner.chain([last]).map(|length| length - first));
    breaks.sort_by(f64::total_cmp);
    breaks.dedup_by(|next, before| *next - *before < SMALLEST);
    let moved = |t: f64, _: &[Vec3], points: &mut [Vec3]| {
        bent(first + t).ok().map(|by| points.iter_mut().for_each(|point| *point = by.point(*point)))
    };
    solid(&sections, &cuts, &[course], Some(&Bend { breaks, moved: &moved, ends: [bent(first)?, bent(last)?] }))
}
