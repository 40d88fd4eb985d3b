//! Where the round features are: by coordinates, on a pitch circle, or in a table of holes.

use super::patterns::pitch_circle;
use super::places::even_step;
use super::reader::{Reader, Role};
use super::size::*;
use crate::figure::*;
use kernel_adapter::numeric::*;
use std::collections::BTreeSet;

/// Holes that need more coordinates than this on one view go into a table, if it has room for them.
const MOST_COORDINATES: usize = 14;
const MOST_ROWS: usize = 120;

fn rounds(size: &Size) -> impl Iterator<Item = (&Feature, Round)> {
    size.features.iter().filter_map(|feature| Some((feature, feature.round?)))
}

/// The axis that all of its features run along.
fn common_axis(size: &Size) -> Option<usize> {
    axis_of(rounds(size).next()?.1.axis)
}

/// Its pitch circle, unless its features are at the corners of an upright square.
fn circle_of(size: &Size) -> Option<Round> {
    let (axis, first) = (common_axis(size)?, rounds(size).next()?.1);
    let [x, y] = other_axes(axis);
    let points = Vec::from_iter(rounds(size).map(|(_, round)| xy(round.center[x], round.center[y])));
    let (middle, radius) = pitch_circle(&points)?;
    let mut center = first.center;
    (center[x], center[y]) = (middle.x, middle.y);
    let is_square = points.len() == 4 && is_same((points[0] - middle).x.abs(), (points[0] - middle).y.abs());
    (!is_square).then_some(Round { center, axis: along_axis(axis), radius })
}

/// A, B and so on to Z, and then AA.
pub fn letters(number: usize) -> String {
    let before = (number / 26).checked_sub(1).map(letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (number % 26) as u8))
}

impl Reader<'_> {
    /// Whether a round touches the face from which a coordinate is measured, so that its radius gives that.
    fn rests_on_datum(&self, feature: &Feature, axis: usize) -> bool {
        let is_datum =
            |face: usize| self.level(face).is_some_and(|own| own.0 == axis && is_same(own.1, self.bounds.min[axis]));
        feature.faces.iter().any(|&face| self.roles[face] == Role::Centred && self.tangents(face).any(is_datum))
    }

    /// An axis that is square to only one of X, Y and Z needs an angle too.
    fn place_slanted(&mut self, feature: &Feature, round: Round) {
        let Some(edge_on) = (0..3).find(|&axis| is_square(round.axis, along_axis(axis))) else {
            return self.settle(&feature.faces, Role::Open);
        };
        let mut feature = Feature { count: 1, ..feature.clone() };
        feature.sites.iter_mut().for_each(|site| site.sight = Sight::Along(along_axis(edge_on)));
        let rounds = (0..self.roles.len()).filter_map(|face| self.round(face));
        let hubs = rounds.filter(|own| axis_of(own.axis) == Some(edge_on));
        let mut on_hubs = hubs.map(|hub| hub.center + hub.axis * hub.height(round.center));
        let meeting = on_hubs.rfind(|&point| round.distance(point) < SHOWN && point.distance(round.center) > SHOWN);
        let apex = meeting.unwrap_or(round.center);
        (0..3).for_each(|axis| self.place(axis, apex, Some(along_axis(edge_on)), &feature));
        self.angle(apex, meeting.map_or(round.axis, |point| round.center - point), &feature);
    }

    fn place_on_circle(&mut self, size: &mut Size, circle: Round) {
        let axes = other_axes(axis_of(circle.axis).unwrap_or(0));
        let aside = |round: Round| {
            axes.map(|axis| (round.center - circle.center)[axis].abs()).into_iter().fold(f64::MAX, f64::min)
        };
        let Some((first, round)) = rounds(size).min_by_key(|each| shown(aside(each.1))) else { return };
        let all = Feature { faces: size.faces().collect(), round: Some(circle), ..first.clone() };
        axes.into_iter().for_each(|axis| self.place(axis, circle.center, Some(circle.axis), &all));
        if aside(round) > SHOWN {
            self.angle(circle.center, across(round.center - circle.center, circle.axis), &all);
        }
        size.lines.push(format!("EQ SP ON ⌀{}", figures(2.0 * circle.radius)));
    }

    /// Where a round is square to one of some axes, if its centre is so far off that the sheet would be mostly empty.
    fn summit(&self, round: Round, axes: &[usize]) -> Option<Vec3> {
        let is_far = |point: Vec3| self.bounds.gap(&Bounds::of([point])) > self.bounds.diagonal();
        let ways = axes.iter().flat_map(|&axis| [along_axis(axis), -along_axis(axis)]);
        ways.map(|way| round.center + way * round.radius).find(|&point| is_far(round.center) && !is_far(point))
    }

    fn place_each(&mut self, size: &Size) {
        for (feature, round) in rounds(size) {
            let axes = match axis_of(round.axis) {
                Some(axis) => other_axes(axis).to_vec(),
                None if round.axis.is_zero() => vec![0, 1, 2],
                None => {
                    self.place_slanted(feature, round);
                    continue;
                }
            };
            if let Some(summit) = self.summit(round, &axes) {
                axes.into_iter().for_each(|axis| self.place(axis, summit, None, feature));
                continue;
            }
            let zone = match size.form {
                Form::Hole { mouth, .. } => Bounds::ball(round.center, mouth),
                _ => Bounds::of([round.center]),
            };
            for axis in Vec::from_iter(axes.into_iter().filter(|&axis| !self.rests_on_datum(feature, axis))) {
                let form = Form::Place { axis, value: round.center[axis], through: Some(round.axis) };
                self.sizes.push(Size::new(form, Vec::new(), Feature { zone, ..feature.clone() }));
            }
        }
    }

    /// Places the features that have centres.
    pub fn read_centres(&mut self) {
        let mut all = super::gathered(std::mem::take(&mut self.centred));
        let is_loose = |size: &Size| matches!(size.form, Form::Hole { .. }) && circle_of(size).is_none();
        let is_crowded = [0, 1, 2].map(|axis| {
            let holes = || all.iter().filter(|size| is_loose(size) && common_axis(size) == Some(axis));
            let coordinates = holes().flat_map(|size| {
                other_axes(axis).into_iter().flat_map(move |side| {
                    let own = BTreeSet::from_iter(rounds(size).map(|(_, round)| shown(round.center[side])));
                    let is_row = even_step(&Vec::from_iter(own.iter().map(|&value| value as f64 * SHOWN))).is_some();
                    own.into_iter().take(if is_row { 1 } else { usize::MAX }).map(move |value| (side, value))
                })
            });
            BTreeSet::from_iter(coordinates).len() > MOST_COORDINATES
                && holes().map(|size| size.features.len()).sum::<usize>() <= MOST_ROWS
        });
        let tabled =
            all.extract_if(.., |size| is_loose(size) && common_axis(size).is_some_and(|axis| is_crowded[axis]));
        for (kind, mut size) in Vec::from_iter(tabled).into_iter().enumerate() {
            size.features
                .sort_by_key(|feature| feature.round.map(|round| [0, 1, 2].map(|axis| shown(round.center[axis]))));
            for (number, feature) in (1..).zip(size.features) {
                let lines = [format!("{}{number}", letters(kind))].into_iter().chain(size.lines.iter().cloned());
                self.sizes.push(Size::new(Form::Tag, lines.collect(), feature));
            }
        }
        for mut size in all {
            match circle_of(&size) {
                Some(circle) => {
                    self.place_on_circle(&mut size, circle);
                    self.pitch_circles.push(circle);
                }
                None => self.place_each(&size),
            }
            size.lines.extend(size.features.iter().any(|feature| feature.count > 1).then(|| "EQ SP".into()));
            self.sizes.push(size);
        }
    }
}
