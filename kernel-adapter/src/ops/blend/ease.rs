//! Where a spine bends more tightly than its ball, as in the crotch of a slanting branch, the middle of the sheet would run
//! backwards and fold although both rails go on.
//!
//! There the middle control point of each section slides along the line in which the two tangent planes meet: back before the
//! bend, and forward after it. The rails and the tangency stay exact, and the fold becomes a tight, smooth bend.

use super::section::Section;
use crate::numeric::*;

/// Every point of a sheet must move on by this share of its centre's way.
const LEAST_SPEED: f64 = 0.03;
const MOST_BENDS: usize = 8;

/// A slide that is `slope` steep at the parameter `middle`, and dies out within `reach` of it.
#[derive(Clone, Copy)]
struct Slide {
    middle: f64,
    reach: f64,
    slope: f64,
}

#[derive(Default)]
pub struct Easing {
    slides: Vec<Slide>,
    /// The length of a closed run.
    period: Option<f64>,
}

impl Easing {
    /// That of a run with these samples, each after its parameter. There is none if no slide can keep it from folding.
    pub fn of(samples: &[(f64, Section)], closed: bool) -> Option<Self> {
        let length = samples[samples.len() - 1].0;
        let mut easing = Self { slides: Vec::new(), period: closed.then_some(length) };
        for _ in 0..MOST_BENDS {
            let speeds = easing.speeds(samples);
            let &(middle, least) = speeds.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
            if least > LEAST_SPEED {
                return Some(easing);
            }
            // A slide is nothing at its own middle, so one about an end of the run keeps the section there.
            let room = if closed { length / 2.0 } else { middle.min(length - middle) };
            let end = (!closed).then_some((if middle < length / 2.0 { 0.0 } else { length }, length));
            let places = [(middle, room)].into_iter().chain(end);
            let reaches = places.flat_map(|(at, room)| (0..24).rev().map(move |steps| (at, room * 0.7f64.powi(steps))));
            let mut slides = reaches.filter(|(at, reach)| (at - middle).abs() < *reach).flat_map(|(middle, reach)| {
                [3.0, 5.0, 9.0].map(|gain| Slide { middle, reach, slope: gain * (2.0 * LEAST_SPEED - least) })
            });
            let mends = |slide: &Slide| {
                let tried = Self { slides: [&easing.slides[..], &[*slide]].concat(), ..easing }.speeds(samples);
                let is_near = |t: f64| easing.apart(t, slide.middle).abs() < slide.reach;
                tried.iter().filter(|speed| is_near(speed.0)).count() > 4
                    && tried.iter().all(|speed| speed.1 > LEAST_SPEED || !is_near(speed.0))
            };
            let found = slides.find(mends)?;
            easing.slides.push(found);
        }
        None
    }

    fn apart(&self, t: f64, middle: f64) -> f64 {
        self.period.map_or(t, |period| nearest_turn(t, middle, period)) - middle
    }

    /// The parameters at which slides start and end.
    pub fn breaks(&self) -> impl Iterator<Item = f64> {
        let ends = self.slides.iter().flat_map(|slide| [slide.middle - slide.reach, slide.middle + slide.reach]);
        ends.map(|t| self.period.map_or(t, |period| t.rem_euclid(period)))
    }

    /// The control points of the section at a parameter.
    pub fn row(&self, t: f64, section: &Section) -> Vec<Vec4> {
        let mut row = section.row();
        for slide in &self.slides {
            let (apart, weight) = (self.apart(t, slide.middle), row[1].w);
            let fade = (1.0 - (apart / slide.reach).powi(2)).max(0.0).powi(3);
            row[1] += (section.heading * (slide.slope * apart * fade * weight)).extend(0.0);
        }
        row
    }

    /// How fast the slowest part of the sheet moves on between each two samples, after the parameter there.
    fn speeds(&self, samples: &[(f64, Section)]) -> Vec<(f64, f64)> {
        let points = |(t, section): &(f64, Section)| {
            let row = self.row(*t, section);
            let point = |v: f64| row[0] * (1.0 - v).powi(2) + row[1] * (2.0 * v * (1.0 - v)) + row[2] * (v * v);
            [0.25, 0.5, 0.75].map(point).map(|point| point.truncate() / point.w)
        };
        let speed = |pair: &[(f64, Section)]| {
            let (heading, [from, to]) =
                (unit(pair[0].1.heading + pair[1].1.heading), [points(&pair[0]), points(&pair[1])]);
            let least = (0..3).map(|i| (to[i] - from[i]).dot(heading)).fold(f64::INFINITY, f64::min);
            ((pair[0].0 + pair[1].0) / 2.0, least / (pair[1].0 - pair[0].0))
        };
        samples.windows(2).map(speed).collect()
    }
}
