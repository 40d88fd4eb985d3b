//! What repeats round an axis: a hexagon's flats, and the faces of a circular pattern, of which only one set gets sizes.

use super::reader::{Reader, Role};
use super::size::*;
use crate::figure::*;
use kernel_adapter::numeric::sets::Sets;
use kernel_adapter::numeric::*;
use std::collections::BTreeMap;

/// The centre and the radius of the circle on which points are evenly spaced.
pub fn pitch_circle(points: &[Vec2]) -> Option<(Vec2, f64)> {
    let (center, step) = (points.iter().sum::<Vec2>() / points.len() as f64, TAU / points.len() as f64);
    let (radius, first) = (points[0].distance(center), heading(points[0] - center));
    let station = |point: &Vec2| ((heading(point - center) - first) / step).round().rem_euclid(points.len() as f64);
    let is_on_step = |point: &Vec2| point.distance(center + polar(first + step * station(point)) * radius) < SHOWN;
    let taken = std::collections::BTreeSet::from_iter(points.iter().map(|point| station(point) as usize));
    (points.len() > 2 && radius > SHOWN && taken.len() == points.len() && points.iter().all(is_on_step))
        .then_some((center, radius))
}

impl Reader<'_> {
    /// The circle within six flats.
    fn hexagon(&self, faces: &[usize]) -> Option<Round> {
        let spots = Vec::from_iter(faces.iter().map(|&face| self.survey.middle(face)));
        let axis = along_axis((0..3).find(|&axis| spots.iter().all(|spot| is_square(spot.1, along_axis(axis))))?);
        // The normals of six flats, each times its distance from the origin, add up to three times the centre.
        let center =
            spots.iter().map(|(point, out)| out * point.dot(*out)).sum::<Vec3>() / 3.0 + axis * spots[0].0.dot(axis);
        let reach = |(point, out): &(Vec3, Vec3)| (point - center).dot(*out);
        let is_regular = spots.iter().all(|spot| is_same(reach(spot), reach(&spots[0])));
        let has_level_flat = spots.iter().any(|spot| axis_of(spot.1).is_some());
        (faces.len() == 6 && is_regular && has_level_flat).then(|| Round {
            center,
            axis,
            radius: reach(&spots[0]).abs(),
        })
    }

    pub fn read_hexagons(&mut self) {
        let mut rings = Sets::new(self.roles.len());
        for (face, normal) in self.open().into_iter().filter_map(|face| Some((face, self.survey.normal(face)?))) {
            let is_next =
                |other: &usize| self.survey.normal(*other).is_some_and(|own| (own.dot(normal) - 0.5).abs() < SQUARE);
            self.beside(face).filter(is_next).for_each(|other| rings.join(face, other));
        }
        for faces in rings.groups().into_iter().filter(|faces| faces.len() == 6) {
            if let Some(round) = self.hexagon(&faces) {
                let feature = Feature { round: Some(round), ..self.model.feature(&faces, Sight::Along(round.axis)) };
                self.centred.push(Size::new(
                    Form::Note,
                    vec![format!("HEX {} A/F", figures(2.0 * round.radius))],
                    feature,
                ));
                self.settle(&faces, Role::Sized);
            }
        }
    }

    /// The axis that has the most round faces about it, by area.
    fn hub(&self) -> Option<(usize, Round)> {
        let mut areas = BTreeMap::new();
        for (face, round) in (0..self.roles.len()).filter_map(|face| Some((face, self.round(face)?))) {
            if let Some(axis) = axis_of(round.axis) {
                let key = (axis, other_axes(axis).map(|side| shown(round.center[side])));
                areas.entry(key).or_insert((0.0, (axis, round))).0 += self.shape.faces()[face].area();
            }
        }
        areas.into_values().max_by(|a, b| a.0.total_cmp(&b.0)).map(|most| most.1)
    }

    /// Finds the circular patterns. What is itself round about a parallel axis is left for a pitch circle.
    pub fn read_circular_patterns(&mut self) {
        let Some((axis, hub)) = self.hub() else { return };
        let (mut alike, [x, y]) = (BTreeMap::<_, Vec<(usize, Vec2)>>::new(), other_axes(axis));
        for face in self.open() {
            let (own, way) =
                (&self.shape.faces()[face], self.round(face).map(|round| round.axis).or(self.survey.normal(face)));
            if way.is_none_or(|way| !is_parallel(way, hub.axis)) {
                let (center, normal) = (own.center() - hub.center, self.survey.normal(face).unwrap_or(Vec3::zero()));
                // The two flanks of a tooth differ only in their hands.
                let key = [own.area().sqrt(), hub.distance(own.center()), center[axis], center.cross(normal)[axis]];
                alike.entry(key.map(|part| shown(part / 10.0))).or_default().push((face, xy(center[x], center[y])));
            }
        }
        let mut noted = Vec::new();
        for all in alike.into_values() {
            let is_plain = |face: usize| {
                self.round(face).map(|round| round.axis).or(self.survey.normal(face)).and_then(axis_of).is_some()
            };
            let circle = pitch_circle(&Vec::from_iter(all.iter().map(|each| each.1)));
            if circle.is_none_or(|circle| circle.0.magnitude() > SHOWN) || all.iter().all(|each| is_plain(each.0)) {
                continue;
            }
            let first = all
                .iter()
                .min_by_key(|each| (!is_plain(each.0), shown(heading(each.1).abs())))
                .map_or(0, |each| each.0);
            all.iter().filter(|each| each.0 != first).for_each(|each| self.roles[each.0] = Role::CopyOf(first));
            self.counts[first] = all.len();
            if self.survey.normal(first).is_some() && !noted.contains(&all.len()) {
                noted.push(all.len());
                self.note("EQ SP".into(), self.feature(&[first], Sight::Along(hub.axis)));
            }
        }
    }
}
