//! Paints marks onto pixels.

use crate::figure::*;
use crate::{Color, Picture, font};
use kernel_adapter::numeric::*;
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, StrokeDash, Transform};

pub struct Canvas {
    pixmap: Pixmap,
    /// From a figure's units to pixels.
    scale: f32,
}

/// How marks are painted.
#[derive(Clone, Copy)]
pub struct Ink<'a> {
    pub color: Color,
    pub width: f64,
    pub dashes: &'a [f64],
    /// A colour that is put round each mark, to part it from what is behind.
    pub halo: Option<Color>,
}

fn path(mark: &Mark) -> Option<tiny_skia::Path> {
    let mut path = PathBuilder::new();
    if let Mark::Text(text) = mark {
        let (mut start, along, typeface) = (text.start(), polar(text.angle) * text.height, font::Typeface::built_in());
        for (each, _, advance) in font::glyphs(&text.words) {
            let place = |point: Vec2| (start + along * point.x + left(along) * point.y).map(|c| c as f32);
            for contour in typeface.outlines(&each.to_string()).into_iter().filter(|_| !font::is_sign(each)) {
                path.move_to(place(contour[0][0]).x, place(contour[0][0]).y);
                // Its curves are lines and parabolas.
                for curve in contour {
                    let (control, end) = (place(curve[1]), place(curve[curve.len() - 1]));
                    path.quad_to(control.x, control.y, end.x, end.y);
                }
                path.close();
            }
            start += along * advance;
        }
    } else {
        for (i, point) in mark.points().into_iter().map(|point| point.map(|c| c as f32)).enumerate() {
            if i == 0 { path.move_to(point.x, point.y) } else { path.line_to(point.x, point.y) }
        }
    }
    path.finish()
}

impl Canvas {
    /// From pixels whose colours are stored times their opacity.
    pub fn new(size: [usize; 2], pixels: Vec<[u8; 4]>, scale: f64) -> Self {
        let size = tiny_skia::IntSize::from_wh(size[0] as u32, size[1] as u32);
        let pixmap = size.and_then(|size| Pixmap::from_vec(pixels.into_flattened(), size));
        Self { pixmap: pixmap.expect("a canvas has as many pixels as its size says"), scale: scale as f32 }
    }

    pub fn paint<'a>(&mut self, marks: impl IntoIterator<Item = &'a Mark>, ink: Ink) {
        let place = Transform::from_row(self.scale, 0.0, 0.0, -self.scale, 0.0, self.pixmap.height() as f32);
        let paint = |color: Color| {
            let (mut paint, [red, green, blue, opacity]) =
                (Paint::default(), color.map(|channel| (channel * 255.0).round() as u8));
            paint.set_color_rgba8(red, green, blue, opacity);
            paint
        };
        let stroke = |width: f64| Stroke {
            width: width as f32,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        let paths: Vec<(bool, tiny_skia::Path)> = marks
            .into_iter()
            .filter_map(|mark| Some((matches!(mark, Mark::Solid(_) | Mark::Text(_)), path(mark)?)))
            .collect();
        if let Some(halo) = ink.halo {
            paths.iter().for_each(|(_, path)| {
                self.pixmap.stroke_path(path, &paint(halo), &stroke(ink.width + 2.2), place, None)
            });
        }
        let dashed = Stroke {
            dash: StrokeDash::new(ink.dashes.iter().map(|&dash| dash as f32).collect(), 0.0),
            ..stroke(ink.width)
        };
        for (filled, path) in &paths {
            if *filled {
                self.pixmap.fill_path(path, &paint(ink.color), FillRule::Winding, place, None);
            } else {
                self.pixmap.stroke_path(path, &paint(ink.color), &dashed, place, None);
            }
        }
    }

    /// Its pixels, with their colours times their opacity.
    pub fn bytes(&self) -> &[u8] {
        self.pixmap.data()
    }

    pub fn finish(self) -> Picture {
        let plain = |pixel: &tiny_skia::PremultipliedColorU8| {
            let color = pixel.demultiply();
            [color.red(), color.green(), color.blue(), color.alpha()]
        };
        let size = [self.pixmap.width() as usize, self.pixmap.height() as usize];
        Picture { size, pixels: self.pixmap.pixels().iter().map(plain).collect(), unlabelled: 0 }
    }
}
