//! Paints a stage, in bands of rows that share the threads, with nine samples to a pixel.

use crate::stage::{Stage, Triangle};
use crate::{Mode, Options};
use kernel_adapter::math::*;
use rayon::prelude::*;

/// Samples along each side of a pixel.
const SAMPLES: usize = 3;
/// Rows of pixels in a band.
const BAND: usize = 16;
/// In pixels.
const LINE_WIDTH: f64 = 1.3;

/// Colours are stored times their opacity.
type Paint = [f32; 4];

fn premultiplied(color: [f64; 4]) -> Paint {
    [color[0] * color[3], color[1] * color[3], color[2] * color[3], color[3]].map(|channel| channel as f32)
}

/// A key light over the viewer's left shoulder, a weaker one from the right, and one at the eye.
fn lit(color: [f64; 4], normal: Vec3, gloss: f64) -> Paint {
    let (key, fill) = (Vec3::new(-0.36, 0.72, 0.593), Vec3::new(0.8, -0.1, 0.592));
    let light = 0.3 + 0.56 * normal.dot(key).max(0.0) + 0.1 * normal.dot(fill).max(0.0) + 0.24 * normal.z.max(0.0);
    let highlight = gloss * normal.dot(Vec3::new(-0.202, 0.403, 0.893)).max(0.0).powi(48);
    let [red, green, blue] = [0, 1, 2].map(|channel| (color[channel] * light + highlight).min(1.0));
    premultiplied([red, green, blue, color[3]])
}

struct Band {
    width: usize,
    rows: std::ops::Range<usize>,
    colors: Vec<Paint>,
    nearness: Vec<f64>,
}

impl Band {
    /// Calls `visit` with each sample in a triangle, and the weights of its corners there.
    fn cover(&mut self, corners: [Vec3; 3], mut visit: impl FnMut(&mut Paint, &mut f64, [f64; 3])) {
        let [a, b, c] = corners.map(|corner| corner.truncate() * SAMPLES as f64 - Vec2::new(0.500_13, 0.500_07));
        let area = (b - a).perp_dot(c - a);
        let (top, bottom) =
            (a.y.min(b.y).min(c.y).ceil().max(self.rows.start as f64), a.y.max(b.y).max(c.y).floor() + 1.0);
        for row in (top as usize..(bottom as usize).min(self.rows.end)).filter(|_| area != 0.0) {
            // Each weight is linear along the row, and the triangle is where none is negative.
            let weights = [(b, c), (c, a), (a, b)]
                .map(|(p, q)| ((q - p).perp_dot(Vec2::new(0.0, row as f64) - p) / area, (p.y - q.y) / area));
            let (mut from, mut to) = (0.0f64, self.width as f64 - 1.0);
            for (start, rate) in weights {
                if rate > 0.0 {
                    from = from.max(-start / rate)
                } else if rate < 0.0 {
                    to = to.min(-start / rate)
                }
            }
            for column in from.ceil() as usize..(to.floor() + 1.0) as usize {
                let at = (row - self.rows.start) * self.width + column;
                visit(
                    &mut self.colors[at],
                    &mut self.nearness[at],
                    weights.map(|(start, rate)| start + rate * column as f64),
                );
            }
        }
    }

    fn triangle(&mut self, triangle: &Triangle, gloss: f64) {
        let [a, b, c] = triangle.corners;
        // A face gives way by as much as it rises within the width of a line, so that its edges lie on top of it.
        let normal = (b - a).cross(c - a);
        let give = (0.6 * LINE_WIDTH * normal.truncate().magnitude() / normal.z.abs())
            .min(a.z.max(b.z).max(c.z) - a.z.min(b.z).min(c.z));
        self.cover(triangle.corners, |color, nearest, weights| {
            let nearness = a.z * weights[0] + b.z * weights[1] + c.z * weights[2] - give;
            if nearness > *nearest {
                let paint = lit(triangle.color, unit((0..3).map(|i| triangle.normals[i] * weights[i]).sum()), gloss);
                *color = std::array::from_fn(|channel| paint[channel] + color[channel] * (1.0 - paint[3]));
                *nearest = if paint[3] >= 1.0 { nearness } else { *nearest };
            }
        });
    }

    fn line(&mut self, [a, b]: [Vec3; 2], ink: Paint) {
        let along = unit((b - a).truncate().extend(0.0)) * (LINE_WIDTH / 2.0);
        let (aside, a, b) = (Vec3::new(-along.y, along.x, 0.0), a - along / 2.0, b + along / 2.0);
        for corners in [[a - aside, b - aside, b + aside], [a - aside, b + aside, a + aside]] {
            self.cover(corners, |color, nearest, weights| {
                if (0..3).map(|i| corners[i].z * weights[i]).sum::<f64>() >= *nearest {
                    *color = ink;
                }
            });
        }
    }

    fn pixel(&self, row: usize, column: usize) -> [u8; 4] {
        let samples =
            (0..SAMPLES).flat_map(|i| &self.colors[(row * SAMPLES + i) * self.width + column * SAMPLES..][..SAMPLES]);
        let sum =
            samples.fold([0.0; 4], |sum: Paint, sample| std::array::from_fn(|channel| sum[channel] + sample[channel]));
        let opacity = sum[3].max(1e-6);
        [sum[0] / opacity, sum[1] / opacity, sum[2] / opacity, sum[3] / (SAMPLES * SAMPLES) as f32]
            .map(|channel| (channel * 255.0).round() as u8)
    }
}

/// For each band, the items that reach into it, in order.
fn by_band<T>(items: &[T], bands: usize, corners: impl Fn(&T) -> &[Vec3]) -> Vec<Vec<&T>> {
    let mut lists = vec![Vec::new(); bands];
    for item in items {
        let reach = Bounds::of(corners(item).iter().copied());
        let [first, last] = [reach.min.y - LINE_WIDTH, reach.max.y + LINE_WIDTH + BAND as f64]
            .map(|y| ((y / BAND as f64) as usize).min(bands));
        lists[first..last.max(first)].iter_mut().for_each(|list| list.push(item));
    }
    lists
}

pub fn paint(stage: &Stage, options: &Options) -> Vec<[u8; 4]> {
    let [width, height] = options.size;
    let triangles = by_band(&stage.triangles, height.div_ceil(BAND), |triangle| &triangle.corners);
    let lines = by_band(&stage.lines, height.div_ceil(BAND), |line| line);
    let [red, green, blue, opacity] = options.background;
    let on_dark = options.mode != Mode::ShadedWithEdges && opacity > 0.5 && red + green + blue < 1.2;
    let ink = if on_dark { [0.85, 0.87, 0.9, 1.0] } else { [0.09, 0.1, 0.12, 1.0] };
    let mut pixels = vec![[0; 4]; width * height];
    pixels.par_chunks_mut(width * BAND).enumerate().for_each(|(i, pixels)| {
        let (first, count) = (i * BAND * SAMPLES, pixels.len() * SAMPLES * SAMPLES);
        let (colors, nearness) = (vec![premultiplied(options.background); count], vec![f64::NEG_INFINITY; count]);
        let mut band =
            Band { width: width * SAMPLES, rows: first..first + pixels.len() / width * SAMPLES, colors, nearness };
        triangles[i]
            .iter()
            .for_each(|triangle| band.triangle(triangle, if options.mode == Mode::Rendered { 0.45 } else { 0.12 }));
        lines[i].iter().for_each(|line| band.line(**line, ink));
        pixels.iter_mut().enumerate().for_each(|(at, pixel)| *pixel = band.pixel(at / width, at % width));
    });
    pixels
}
