//! Charts of numbers: histograms, lines, and contours that are laid over each other.

use crate::canvas::{Canvas, Ink};
use crate::dimension::Pen;
use crate::figure::*;
use crate::{Color, Picture, font};
use kernel_adapter::numeric::*;

const SIZE: [usize; 2] = [800, 450];
const TEXT: Pen = Pen(10.0);
const BLACK: Color = [0.1, 0.1, 0.1, 1.0];
const GRID: Color = [0.88, 0.88, 0.88, 1.0];

pub enum Trace {
    /// The ends and the height of each.
    Bars(Vec<(Range, f64)>),
    Lines(Vec<Vec<Vec2>>),
    /// Dashed lines across the chart, square to one of its axes.
    Limits(usize, Vec<f64>),
}

pub struct Chart {
    pub title: String,
    /// What x and y are.
    pub axes: [String; 2],
    /// Each with its name in the legend, which may be empty.
    pub traces: Vec<(Trace, Color, String)>,
    /// Whether x and y have one scale.
    pub is_true_to_shape: bool,
}

/// Round values in a range, and how each is written.
fn ticks(range: Range, most: f64) -> impl Iterator<Item = (f64, String)> {
    let power = 10f64.powf(((range[1] - range[0]) / most).log10().floor());
    let step = [1.0, 2.0, 5.0, 10.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|step| range[1] - range[0] <= most * step)
        .unwrap_or(power);
    let decimals = (-(step.log10() + 1e-9).floor()).max(0.0) as usize;
    ((range[0] / step).ceil() as i64..=(range[1] / step).floor() as i64)
        .take(50)
        .map(move |at| (at as f64 * step, format!("{:.decimals$}", at as f64 * step)))
}

impl Chart {
    fn extent(&self, plot: &Rect) -> Rect {
        let mut ranges = Rect::of(self.traces.iter().flat_map(|(trace, ..)| match trace {
            Trace::Bars(bars) => {
                bars.iter().flat_map(|(ends, height)| [xy(ends[0], 0.0), xy(ends[1], *height)]).collect()
            }
            Trace::Lines(lines) => lines.concat(),
            Trace::Limits(..) => Vec::new(),
        }))
        .0;
        for (axis, values) in self
            .traces
            .iter()
            .filter_map(|each| if let Trace::Limits(axis, values) = &each.0 { Some((*axis, values)) } else { None })
        {
            values.iter().for_each(|&value| ranges[axis] = [ranges[axis][0].min(value), ranges[axis][1].max(value)]);
        }
        let ranges = ranges.map(|range| if range[0] <= range[1] { range } else { [0.0, 1.0] });
        let rates =
            [0, 1].map(|k| 1.08 * (ranges[k][1] - ranges[k][0]).max(1e-4 + 1e-6 * ranges[k][1].abs()) / plot.width(k));
        let half =
            |k: usize| plot.width(k) / 2.0 * if self.is_true_to_shape { rates[0].max(rates[1]) } else { rates[k] };
        Rect([0, 1].map(|k| [-1.0, 1.0].map(|side| lerp(ranges[k], 0.5) + side * half(k))))
    }

    pub fn picture(&self) -> Picture {
        let plot = Rect([[80.0, SIZE[0] as f64 - 20.0], [48.0, SIZE[1] as f64 - 56.0]]);
        let (shown, mut canvas) = (self.extent(&plot), Canvas::new(SIZE, vec![[255; 4]; SIZE[0] * SIZE[1]], 1.0));
        let share = |axis: usize, value: f64| (value - shown.0[axis][0]) / shown.width(axis);
        let place = |point: Vec2| plot.at(share(0, point.x), share(1, point.y));
        let across = |axis: usize, value: f64| {
            [0.0, 1.0].map(|end| if axis == 0 { plot.at(share(0, value), end) } else { plot.at(end, share(1, value)) })
        };
        let mut paint = |marks: &[Mark], color: Color, width: f64, dashes: &[f64]| {
            canvas.paint(marks, Ink { color, width, dashes, halo: None })
        };
        for (axis, (value, words)) in (0..2).flat_map(|axis| ticks(shown.0[axis], 8.0).map(move |tick| (axis, tick))) {
            paint(&[Mark::Line(across(axis, value).into())], GRID, 1.0, &[]);
            let (shift, align) = [(xy(0.0, -12.0), Align::Middle), (xy(-6.0, 0.0), Align::Right)][axis];
            paint(&[TEXT.text(&words, across(axis, value)[0] + shift, align)], BLACK, 1.0, &[]);
        }
        let mut legend = plot.at(0.0, 1.0) + xy(0.0, 14.0);
        for (trace, color, name) in &self.traces {
            let bar = |&([from, to], height): &(Range, f64)| {
                Mark::Solid(
                    [
                        xy(from, 0.0),
                        xy(lerp([from, to], 0.92), 0.0),
                        xy(lerp([from, to], 0.92), height),
                        xy(from, height),
                    ]
                    .map(place)
                    .into(),
                )
            };
            let line = |points: &Vec<Vec2>| {
                if let [only] = points[..] {
                    Mark::circle(place(only), 1.5)
                } else {
                    Mark::Line(points.iter().copied().map(place).collect())
                }
            };
            let (marks, dashes): (Vec<Mark>, &[f64]) = match trace {
                Trace::Bars(bars) => (bars.iter().filter(|each| each.1 > 0.0).map(bar).collect(), &[]),
                Trace::Lines(lines) => (lines.iter().map(line).collect(), &[]),
                Trace::Limits(axis, values) => {
                    (values.iter().map(|&value| Mark::Line(across(*axis, value).into())).collect(), &[6.0, 5.0])
                }
            };
            paint(&marks, *color, 1.6, dashes);
            if !name.is_empty() {
                paint(&[Mark::Line(vec![legend, legend + xy(20.0, 0.0)])], *color, 2.5, dashes);
                paint(&[TEXT.text(name, legend + xy(27.0, 0.0), Align::Left)], BLACK, 1.0, &[]);
                legend.x += font::width(name, TEXT.0) + 50.0;
            }
        }
        let labels = [
            Mark::frame(plot),
            Pen(12.0).text(&self.title, plot.at(0.0, 1.0) + xy(0.0, 38.0), Align::Left),
            TEXT.text(&self.axes[0], plot.at(0.5, 0.0) - xy(0.0, 33.0), Align::Middle),
            Mark::Text(Text::new(&self.axes[1], xy(14.0, plot.at(0.0, 0.5).y), Align::Middle, TEXT.0, FRAC_PI_2)),
        ];
        paint(&labels, BLACK, 1.0, &[]);
        canvas.finish()
    }
}

/// Pictures one under another, on white.
pub fn stacked(pictures: &[Picture]) -> Option<Picture> {
    let width = pictures.iter().map(|each| each.size[0]).max()?;
    let rows = pictures.iter().flat_map(|each| each.pixels.chunks(each.size[0]));
    let pixels =
        Vec::from_iter(rows.flat_map(|row| row.iter().copied().chain(std::iter::repeat([255; 4])).take(width)));
    Some(Picture { size: [width, pixels.len() / width], pixels, unlabelled: 0 })
}
