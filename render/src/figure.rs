//! Flat marks, with Y up: what drawings are made of, and what is written over pictures.

use crate::font;
use kernel_adapter::numeric::tolerance::ROUNDING;
use kernel_adapter::numeric::*;

/// Of the last digit shown: what a half gains, so that it always rounds up.
const HALF_UP: f64 = 1e-3;

pub fn xy(x: f64, y: f64) -> Vec2 {
    Vec2::new(x, y)
}

pub fn polar(angle: f64) -> Vec2 {
    xy(angle.cos(), angle.sin())
}

pub fn heading(vector: Vec2) -> f64 {
    vector.y.atan2(vector.x)
}

/// A quarter turn anticlockwise.
pub fn left(vector: Vec2) -> Vec2 {
    xy(-vector.y, vector.x)
}

pub fn way(from: Vec2, to: Vec2) -> Vec2 {
    if from.distance(to) > ROUNDING { (to - from).normalize() } else { xy(1.0, 0.0) }
}

/// A number as a drawing shows it.
pub fn figures(number: f64) -> String {
    // Sizes in inches often end in a half, which noise must not round both ways.
    ((number * 1e3 + HALF_UP).round() / 1e3 + 0.0).to_string()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Debug)]
pub struct Text {
    /// On its baseline.
    pub at: Vec2,
    pub align: Align,
    pub height: f64,
    pub angle: f64,
    /// With no control characters.
    pub words: String,
}

impl Text {
    /// Text that is centred, up and down, on `at`.
    pub fn new(words: &str, at: Vec2, align: Align, height: f64, angle: f64) -> Self {
        let words = words
            .chars()
            .map(|each| if each.is_control() || ('\u{fffe}'..='\u{ffff}').contains(&each) { ' ' } else { each })
            .collect();
        Self { at: at - left(polar(angle)) * (height / 2.0), align, height, angle, words }
    }

    pub fn width(&self) -> f64 {
        font::width(&self.words, self.height)
    }

    pub fn start(&self) -> Vec2 {
        self.at - polar(self.angle) * (self.width() * f64::from(self.align as u8) / 2.0)
    }
}

#[derive(Clone, Debug)]
pub enum Mark {
    /// Straight from each point to the next.
    Line(Vec<Vec2>),
    /// Anticlockwise.
    Arc {
        center: Vec2,
        radius: f64,
        angles: Range,
    },
    /// Filled; it has three or four corners.
    Solid(Vec<Vec2>),
    Text(Text),
}

impl Mark {
    pub fn circle(center: Vec2, radius: f64) -> Self {
        Self::Arc { center, radius, angles: [0.0, TAU] }
    }

    pub fn frame(rect: Rect) -> Self {
        Self::Line([(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0)].map(|(u, v)| rect.at(u, v)).into())
    }

    /// Points along it, or the corners of its text.
    pub fn points(&self) -> Vec<Vec2> {
        match self {
            Self::Line(points) | Self::Solid(points) => points.clone(),
            Self::Arc { center, radius, angles } => steps(*angles, 1 + ((angles[1] - angles[0]) * 24.0) as usize)
                .map(|angle| center + polar(angle) * *radius)
                .collect(),
            Self::Text(text) => {
                let (start, along, up) =
                    (text.start(), polar(text.angle) * text.width(), left(polar(text.angle)) * text.height);
                vec![start - up * 0.25, start + along - up * 0.25, start + along + up * 1.1, start + up * 1.1]
            }
        }
    }

    /// Turned anticlockwise about the origin.
    pub fn turned(&self, angle: f64) -> Self {
        let turn = |point: &Vec2| polar(angle) * point.x + left(polar(angle)) * point.y;
        match self {
            Self::Line(points) => Self::Line(points.iter().map(turn).collect()),
            Self::Solid(points) => Self::Solid(points.iter().map(turn).collect()),
            Self::Arc { center, radius, angles } => {
                Self::Arc { center: turn(center), radius: *radius, angles: angles.map(|end| end + angle) }
            }
            Self::Text(text) => Self::Text(Text { at: turn(&text.at), angle: text.angle + angle, ..text.clone() }),
        }
    }

    /// Scaled about the origin, and then shifted.
    pub fn placed(&self, scale: f64, shift: Vec2) -> Self {
        let moved = |points: &[Vec2]| points.iter().map(|point| point * scale + shift).collect();
        match self {
            Self::Line(points) => Self::Line(moved(points)),
            Self::Solid(points) => Self::Solid(moved(points)),
            Self::Arc { center, radius, angles } => {
                Self::Arc { center: center * scale + shift, radius: radius * scale, angles: *angles }
            }
            Self::Text(text) => {
                Self::Text(Text { at: text.at * scale + shift, height: text.height * scale, ..text.clone() })
            }
        }
    }
}

pub fn extent<'a>(marks: impl IntoIterator<Item = &'a Mark>) -> Rect {
    Rect::of(marks.into_iter().flat_map(Mark::points))
}

pub fn overlap(a: &Rect, b: &Rect, gap: f64) -> bool {
    (0..2).all(|axis| a.0[axis][0] < b.0[axis][1] + gap && b.0[axis][0] < a.0[axis][1] + gap)
}

/// Places that are as near as can be to rising `wanted` ones, each at least its step after the one before.
pub fn spread(wanted: &[f64], step: impl Fn(usize) -> f64) -> Vec<f64> {
    let offsets: Vec<f64> = (0..wanted.len())
        .scan(0.0, |sum, i| Some(*sum + if i == 0 { 0.0 } else { step(i) }).inspect(|next| *sum = *next))
        .collect();
    // Runs that press on each other move together, to their mean.
    let mut runs: Vec<(f64, usize)> = Vec::new();
    for (place, offset) in wanted.iter().zip(&offsets) {
        let mut run = (place - offset, 1);
        while let Some(before) = runs.pop_if(|before| before.0 / before.1 as f64 > run.0 / run.1 as f64) {
            run = (run.0 + before.0, run.1 + before.1);
        }
        runs.push(run);
    }
    runs.iter()
        .flat_map(|run| std::iter::repeat_n(run.0 / run.1 as f64, run.1))
        .zip(offsets)
        .map(|(base, offset)| base + offset)
        .collect()
}

/// The stretches of the level line at `y` that are inside closed chains of segments, which come in any order. Each
/// is given by the segments at its ends.
pub fn inside(segments: impl Iterator<Item = [Vec2; 2]>, y: f64) -> Vec<[[Vec2; 2]; 2]> {
    let mut crossed: Vec<[Vec2; 2]> = segments.filter(|[a, b]| (a.y < y) != (b.y < y)).collect();
    crossed.sort_by(|a, b| at_height(*a, y).x.total_cmp(&at_height(*b, y).x));
    crossed.chunks_exact(2).map(|two| [two[0], two[1]]).collect()
}

pub fn at_height([a, b]: [Vec2; 2], y: f64) -> Vec2 {
    xy(a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y), y)
}

/// Parallel lines that fill closed chains of segments.
pub fn hatch(segments: &[[Vec2; 2]], angle: f64, spacing: f64) -> Vec<[Vec2; 2]> {
    let (along, up) = (polar(angle), left(polar(angle)));
    let turned: Vec<[Vec2; 2]> = segments.iter().map(|ends| ends.map(|end| xy(end.dot(along), end.dot(up)))).collect();
    let [low, high] = Rect::of(turned.iter().flatten().copied()).0[1].map(|y| (y / spacing).floor() as i64);
    let row = |y: f64| {
        inside(turned.iter().copied(), y)
            .into_iter()
            .map(move |ends| ends.map(|end| along * at_height(end, y).x + up * y))
    };
    (low..=high).flat_map(|i| row((i as f64 + 0.37) * spacing)).collect()
}

/// For each of the parts in a section, by its number: how far its hatching is turned, and its share of the usual spacing.
pub fn hatch_style(part: usize) -> (f64, f64) {
    let turn = [0.0, FRAC_PI_2][part % 2] + [0.0, -PI / 12.0, PI / 12.0, -PI / 6.0, PI / 6.0][part / 6 % 5];
    (turn, [1.0, 0.65, 0.4][part / 2 % 3])
}
