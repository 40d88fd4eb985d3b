//! The coordinates of a part: each is given once, from one datum for each axis, and a row by its first and its step.

use super::reader::Reader;
use super::size::*;
use crate::figure::figures;
use std::collections::BTreeMap;

/// Fewer than this are no row.
const SHORTEST_ROW: usize = 5;

/// The step of rising coordinates that make a row.
pub fn even_step(values: &[f64]) -> Option<f64> {
    let step = (values.last()? - values[0]) / (values.len() - 1) as f64;
    let is_even = values.iter().enumerate().all(|(at, value)| (value - values[0] - step * at as f64).abs() < SHOWN);
    // A step that is rounded must not add up to an error.
    let is_exact = (shown(step) as f64 * SHOWN - step).abs() * (values.len() as f64) < SHOWN;
    (values.len() >= SHORTEST_ROW && is_even && is_exact).then_some(step)
}

fn through_key(size: &Size) -> Option<Option<usize>> {
    if let Form::Place { through, .. } = size.form { through.map(axis_of) } else { None }
}

fn merged(sizes: impl IntoIterator<Item = Size>) -> Option<Size> {
    sizes.into_iter().reduce(|mut all, next| {
        all.features.extend(next.features);
        all.lines = if all.lines.is_empty() { next.lines } else { all.lines };
        all
    })
}

impl Reader<'_> {
    /// What the places of a row have in common.
    fn kin(&self, size: &Size) -> [i64; 2] {
        let (feature, axis) = (&size.features[0], size.place().map_or(0, |place| place.0));
        match feature.round {
            Some(round) => [shown(round.radius), self.survey.is_hollow(feature.faces[0]).into()],
            None => [shown(self.shape.faces()[feature.faces[0]].area() / 10.0), shown(feature.sites[0].out[axis])],
        }
    }

    /// Leaves one size for each place.
    pub fn merge_places(&mut self) {
        let mut rows = BTreeMap::<_, BTreeMap<i64, Vec<Size>>>::new();
        for size in Vec::from_iter(self.sizes.extract_if(.., |size| size.place().is_some())) {
            let (axis, value) = size.place().unwrap_or_default();
            rows.entry((axis, through_key(&size), self.kin(&size)))
                .or_default()
                .entry(shown(value))
                .or_default()
                .push(size);
        }
        let mut places = BTreeMap::<_, Vec<Size>>::new();
        for ((axis, through, _), row) in rows {
            let mut row = Vec::from_iter(row.into_values().filter_map(merged));
            if let Some(step) = even_step(&Vec::from_iter(row.iter().filter_map(|size| Some(size.place()?.1)))) {
                row[0].lines = vec![format!("{}× EVERY {}", row.len(), figures(step))];
                let others = Vec::from_iter(row.drain(1..).flat_map(|size| Vec::from_iter(size.faces())));
                row[0].features[0].faces.extend(others);
            }
            for size in row {
                let key = (axis, shown(size.place().unwrap_or_default().1), through, size.lines.clone());
                places.entry(key).or_default().push(size);
            }
        }
        self.sizes.extend(places.into_values().filter_map(merged));
    }

    /// What an axis is measured from: the part's lowest face, or the centre of the round that is there, or its highest face.
    pub fn datum(&self, axis: usize) -> Option<Size> {
        let rank = |size: &&Size| {
            let (value, is_centre) = (size.place().unwrap_or_default().1, through_key(size).is_some());
            let radius = size.features.iter().filter_map(|feature| Some(feature.round?.radius)).fold(0.0, f64::max);
            let on_spindle =
                |spindle: Round| is_square(spindle.axis, along_axis(axis)) && is_same(spindle.center[axis], value);
            (
                self.spindle.is_some_and(on_spindle),
                !is_centre && is_same(value, self.bounds.min[axis]),
                is_centre && value - radius < self.bounds.min[axis] + SHOWN,
                !is_centre && is_same(value, self.bounds.max[axis]),
                shown(size.faces().map(|face| self.shape.faces()[face].area()).sum()),
            )
        };
        self.sizes.iter().filter(|size| size.place().is_some_and(|place| place.0 == axis)).max_by_key(rank).cloned()
    }
}
