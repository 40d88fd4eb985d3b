//! Makes a loft pass through curves that touch all its sections.
//!
//! A guide is some way from the spline that the loft would have had there. Between the sections every point is moved by a
//! mixture of those ways: by the affine map that fits them best, so that what is smooth stays so, and by what that leaves over
//! near each guide.

use super::section::{Section, matched};
use super::skin::{Bend, Course, solid};
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::{NOT_ZERO, SLACK, USUAL_GAP};
use crate::numeric::*;
use crate::ops::sketch::interpolate::{slopes, stations, with_slopes};
use crate::ops::sketch::lengths::Lengths;
use crate::ops::sketch::wire::Wire;
use crate::topology::Shape;
use nalgebra::{Matrix2, Vector2};

/// The share that each of some points of a plane has in how another moves.
fn shares(anchors: &[Vec2], point: Vec2) -> Option<Vec<f64>> {
    let middle = anchors.iter().sum::<Vec2>() / anchors.len() as f64;
    let arm = |point: &Vec2| Vector2::new(point.x - middle.x, point.y - middle.y);
    let spread: Matrix2<f64> = anchors.iter().map(|anchor| arm(anchor) * arm(anchor).transpose()).sum();
    let inverse = (spread + Matrix2::identity() * (SLACK * (1.0 + spread.trace()))).try_inverse()?;
    let affine = |point: &Vec2, own: &Vec2| 1.0 / anchors.len() as f64 + arm(point).dot(&(inverse * arm(own)));
    let nearest = anchors.iter().map(|anchor| anchor.distance2(point)).fold(f64::INFINITY, f64::min) + NOT_ZERO;
    let nearness =
        Vec::from_iter(anchors.iter().map(|anchor| (nearest / (anchor.distance2(point) + NOT_ZERO)).powi(2)));
    let share = |(number, own): (usize, &Vec2)| {
        let left = anchors
            .iter()
            .enumerate()
            .map(|(at, anchor)| nearness[at] * (f64::from(at == number) - affine(anchor, own)));
        affine(&point, own) + left.sum::<f64>() / nearness.iter().sum::<f64>()
    };
    Some(anchors.iter().enumerate().map(share).collect())
}

/// For each section, how far along a guide it is touched, and its own point there.
fn contacts(number: usize, guide: &Lengths, sections: &[Section]) -> Result<(Vec<f64>, Vec<Vec3>)> {
    let contact = |(at, section): (usize, &Section)| {
        let length = guide.crossing(&section.plane, |point| section.nearest(point).2.distance(point));
        match (guide.at(length).0, section.nearest(guide.at(length).0).2) {
            (point, foot) if point.distance(foot) <= USUAL_GAP => Ok((length, foot)),
            (point, foot) => {
                Err(Error::argument(format!("guide {number} misses profile {at} by {:.6}", point.distance(foot)))
                    .at(foot))
            }
        }
    };
    sections.iter().enumerate().map(contact).collect()
}

pub fn guided(mut sections: Vec<Section>, guides: &[Wire], course: impl Fn(&[Section]) -> Course) -> Result<Shape> {
    let guides = Vec::from_iter(guides.iter().map(Lengths::of));
    let contacts = guides
        .iter()
        .enumerate()
        .map(|(number, guide)| contacts(number, guide, &sections))
        .collect::<Result<Vec<_>>>()?;
    let mut order = None;
    for (at, section) in sections.iter_mut().enumerate().filter(|(_, section)| !section.is_point()) {
        let own = section.cut_at(&Vec::from_iter(contacts.iter().map(|contact| contact.1[at])));
        if *order.get_or_insert(own.clone()) != own || section.spans.contains(&0) {
            return Err(Error::argument(format!("the guides meet or cross each other by profile {at}"))
                .at(section.plane.origin));
        }
    }
    let (cuts, first) = (matched(&mut sections, true)?, usize::from(sections[0].is_point()));
    let (course, flat) = (course(&sections), |point: Vec3| sections[first].plane.local(point).truncate());
    let smooth =
        |points: &[Vec3]| with_slopes(points, &slopes(points, &course.chords, &[], false), &course.chords, false);
    // How far along the guide is; where the loft would be; and the gaps at the sections, which are not made up for.
    let splines = |(guide, (lengths, feet)): (&Lengths, &(Vec<f64>, Vec<Vec3>))| {
        let gaps = Vec::from_iter(lengths.iter().zip(feet).map(|(&length, foot)| guide.at(length).0 - foot));
        Some([
            smooth(&Vec::from_iter(lengths.iter().map(|&length| Vec3::unit_x() * length)))?,
            course.spline(feet)?,
            smooth(&gaps)?,
        ])
    };
    let splines = guides.iter().zip(&contacts).map(splines).collect::<Option<Vec<_>>>();
    let anchors = Vec::from_iter(contacts.iter().map(|contact| flat(contact.1[first])));
    let moved = |t: f64, crossings: &[Vec3], points: &mut [Vec3]| {
        let way = |(guide, [length, own, gap]): (&Lengths, &[crate::geometry::Spline; 3])| {
            guide.at(length.at(t).0.x).0 - own.at(t).0 - gap.at(t).0
        };
        let ways = Vec::from_iter(guides.iter().zip(splines.as_ref()?).map(way));
        for (point, &crossing) in points.iter_mut().zip(crossings) {
            *point +=
                shares(&anchors, flat(crossing))?.into_iter().zip(&ways).map(|(share, way)| way * share).sum::<Vec3>();
        }
        Some(())
    };
    let bend = Bend { breaks: stations(&course.chords, false), moved: &moved, ends: [Transform::identity(); 2] };
    solid(&sections, &cuts, std::slice::from_ref(&course), Some(&bend))
}
