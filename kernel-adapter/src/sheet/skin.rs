//! Finds the two skins of a solid of even thickness, or says where it has none.

use super::depth;
use crate::geometry::Surface;
use crate::numeric::error::{Error, Result};
use crate::numeric::sets::Sets;
use crate::numeric::tolerance::SMOOTH;
use crate::numeric::*;
use crate::query::Gauge;
use crate::query::features::Survey;
use crate::topology::{Convexity, Shape};

/// Thicknesses within this share of each other are the same.
const EVEN: f64 = 1e-3;
/// No point of a rim is more than this many thicknesses from either skin.
const WIDEST_RIM: f64 = 2.0;

pub struct Skins {
    pub thickness: f64,
    /// The faces of each, with the largest first. Countersinks and chamfers have taken more from the second.
    pub faces: [Vec<usize>; 2],
    /// Whether every rim is square to them.
    pub is_square: bool,
}

fn uneven(shape: &Shape, face: usize) -> Error {
    let message =
        "it is no sheet of even thickness with cylindrical bends: this face is neither a side of the sheet nor its rim";
    Error { faces: [(0, face)].into(), ..Error::argument(message).at(shape.faces()[face].middle().0) }
}

impl Skins {
    pub fn of(shape: &Shape, survey: &Survey) -> Result<Self> {
        if shape.solid_count() != 1 {
            return Err(Error::argument(format!("a sheet is one solid, and this has {}", shape.solid_count())));
        }
        let (gauge, count) = (Gauge::new(shape)?, shape.faces().len());
        let areas = Vec::from_iter(shape.faces().iter().map(|face| face.area()));
        let is_flattenable = |face: usize| matches!(survey.surface(face), Surface::Plane(_) | Surface::Cylinder { .. });
        let mut order = Vec::from_iter((0..count).filter(|&face| is_flattenable(face)));
        order.sort_by(|&a, &b| (areas[b] as f32).total_cmp(&(areas[a] as f32)));
        // A point of a face may lie over a countersink, so several are tried.
        let depths = |face: usize| {
            let own = &shape.faces()[face];
            let places = (0..12).map(|i| own.rect().at((0.13 + 0.618 * i as f64).fract(), (i as f64 + 0.5) / 12.0));
            let spots = places.filter(|&uv| own.covers(uv)).map(|uv| (own.surface().point(uv), own.outward(uv)));
            [own.middle()].into_iter().chain(spots).filter_map(|spot| {
                depth(&gauge, spot).filter(|found| found.1.distance(-spot.1) < SMOOTH).map(|found| found.0)
            })
        };
        let largest = *order.first().ok_or_else(|| uneven(shape, 0))?;
        let thickness = depths(largest).next().ok_or_else(|| uneven(shape, largest))?;
        let is_skin =
            |face: usize| is_flattenable(face) && depths(face).any(|deep| (deep - thickness).abs() < EVEN * thickness);
        let spread = |start: usize, sides: &mut [Option<usize>], side: usize| {
            let mut pending = vec![start];
            sides[start] = Some(side);
            while let Some(face) = pending.pop() {
                for next in survey.neighbours[face].iter().filter(|next| next.convexity == Convexity::Smooth) {
                    if let Some(next) = next.face.filter(|&next| sides[next].is_none() && is_skin(next)) {
                        sides[next] = Some(side);
                        pending.push(next);
                    }
                }
            }
        };
        let mut sides = vec![None; count];
        spread(largest, &mut sides, 0);
        let (point, outward) = survey.middle(largest);
        let behind = point - outward * thickness;
        let is_opposite = |&&face: &&usize| {
            let nearest = shape.faces()[face].nearest(behind);
            sides[face].is_none()
                && survey.surface(face).signed_distance(behind).distance < EVEN * thickness
                && shape.faces()[face].normal_at(nearest).is_ok_and(|normal| normal.dot(outward) < -0.9)
        };
        let apart = |face: &&usize| shape.faces()[**face].nearest(behind).distance(behind);
        let opposite = order.iter().filter(is_opposite).min_by(|a, b| apart(a).total_cmp(&apart(b)));
        spread(*opposite.ok_or_else(|| uneven(shape, largest))?, &mut sides, 1);
        let is_square = check_rims(shape, survey, &sides, thickness)?;
        let mut faces =
            [0, 1].map(|side| Vec::from_iter(order.iter().copied().filter(|&face| sides[face] == Some(side))));
        // As it would be on the middle layer, where the two can be compared.
        let area = |face: &usize| match *survey.surface(*face) {
            Surface::Cylinder { radius, .. } => {
                areas[*face] * (1.0 + thickness / 2.0 / radius * sign(survey.is_hollow(*face)))
            }
            _ => areas[*face],
        };
        let [first, second] = [0, 1].map(|side| faces[side].iter().map(area).sum::<f64>());
        if second > first * (1.0 + super::SAME_VOLUME) {
            faces.reverse();
        }
        Ok(Self { thickness, faces, is_square })
    }
}

/// Checks that the faces which are on neither side join the two, and says whether they are square to them.
fn check_rims(shape: &Shape, survey: &Survey, sides: &[Option<usize>], thickness: f64) -> Result<bool> {
    let (mut rims, mut is_square) = (Sets::new(sides.len()), true);
    for face in (0..sides.len()).filter(|&face| sides[face].is_none()) {
        for next in &survey.neighbours[face] {
            match next.face.map(|other| (other, sides[other])) {
                Some((other, None)) => rims.join(face, other),
                _ => is_square &= shape.turn(next.edge).is_some_and(|turn| turn > SMOOTH.cos()),
            }
        }
    }
    let meets_other_side = |&face: &usize| {
        let mut beside = survey.neighbours[face].iter().filter_map(|next| next.face);
        sides[face] == Some(0) && beside.any(|other| sides[other] == Some(1))
    };
    if let Some(face) = (0..sides.len()).find(meets_other_side) {
        return Err(uneven(shape, face));
    }
    for rim in rims.groups().into_iter().filter(|rim| sides[rim[0]].is_none()) {
        let beside = rim.iter().flat_map(|&face| &survey.neighbours[face]).filter_map(|next| next.face);
        let beside = std::collections::BTreeSet::from_iter(beside);
        for &face in &rim {
            let point = survey.middle(face).0;
            let is_near = |side: usize| {
                let mut skin = beside.iter().filter(|&&other| sides[other] == Some(side));
                skin.any(|&other| shape.faces()[other].nearest(point).distance(point) < WIDEST_RIM * thickness)
            };
            if !(is_near(0) && is_near(1)) {
                return Err(uneven(shape, face));
            }
        }
    }
    Ok(is_square)
}
