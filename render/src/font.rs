//! The built-in typeface, DejaVu Sans, and the outlines of any. Text is sized by the height of its capitals.

use kernel_adapter::numeric::Vec2;
use std::sync::LazyLock;
use ttf_parser::{Face, GlyphId};

pub(crate) static FACE: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the font is built in"));
/// The height of its capitals, in its own units.
pub(crate) const CAPITAL: f64 = 1493.0;

/// The size of the font whose capitals have this height.
pub(crate) fn em(height: f64) -> f64 {
    height * f64::from(FACE.units_per_em()) / CAPITAL
}

/// The signs of drawings that it lacks, besides the circled letters. Those of tolerances come first.
pub(crate) const SIGNS: &str = "⏤⌭⌒⌓⟂⌖⌯⌰⏥⌴⌵⌲⌳";

/// Whether a character is left as a gap, which a drawing fills with lines.
pub(crate) fn is_sign(character: char) -> bool {
    ('Ⓐ'..='Ⓩ').contains(&character) || SIGNS.contains(character)
}

/// Each character with its glyph, and its advance as a share of the height.
pub(crate) fn glyphs(text: &str) -> impl Iterator<Item = (char, GlyphId, f64)> {
    text.chars().map(|each| {
        let glyph = FACE.glyph_index(if is_sign(each) { ' ' } else { each }).unwrap_or_default();
        (each, glyph, if is_sign(each) { 1.7 } else { f64::from(FACE.glyph_hor_advance(glyph).unwrap_or(0)) / CAPITAL })
    })
}

/// How long a line of text is.
pub fn width(text: &str, height: f64) -> f64 {
    glyphs(text).map(|glyph| glyph.2).sum::<f64>() * height
}

/// Whether the built-in typeface can draw a character.
pub fn has(character: char) -> bool {
    FACE.glyph_index(character).is_some()
}

/// A closed outline, as the control points of each of its Bézier curves.
pub type Contour = Vec<Vec<Vec2>>;

/// Twice the area of its control polygon: above 0 if that runs anticlockwise.
fn area(contour: &Contour) -> f64 {
    contour.iter().flat_map(|curve| curve.windows(2)).map(|pair| pair[0].perp_dot(pair[1])).sum()
}

/// Whether one of [`Typeface::outlines`] has the ink outside it.
pub fn is_hole(contour: &Contour) -> bool {
    area(contour) > 0.0
}

#[derive(Default)]
struct Tracer {
    contours: Vec<Contour>,
    start: [f32; 2],
    at: [f32; 2],
}

impl Tracer {
    fn add(&mut self, points: &[[f32; 2]]) {
        let start = std::mem::replace(&mut self.at, points[points.len() - 1]);
        let curve = [start].into_iter().chain(points.iter().copied()).map(|point| point.map(f64::from).into());
        self.contours
            .last_mut()
            .filter(|_| start != self.at)
            .into_iter()
            .zip([curve])
            .for_each(|(last, curve)| last.push(curve.collect()));
    }
}

impl ttf_parser::OutlineBuilder for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.contours.push(Vec::new());
        (self.start, self.at) = ([x, y], [x, y]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add(&[[x, y]]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.add(&[[x1, y1], [x, y]]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.add(&[[x1, y1], [x2, y2], [x, y]]);
    }

    fn close(&mut self) {
        self.add(&[self.start]);
    }
}

/// A font, whose capitals are taken to be 1 high.
pub struct Typeface<'a> {
    face: Face<'a>,
    capital: f64,
}

impl<'a> Typeface<'a> {
    /// DejaVu Sans.
    pub fn built_in() -> Self {
        Self { face: FACE.clone(), capital: CAPITAL }
    }

    /// That of a TrueType or OpenType file, or the first of a collection.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let face = Face::parse(bytes, 0).ok()?;
        let drawn = face.glyph_index('H').and_then(|glyph| face.glyph_bounding_box(glyph)).map(|bounds| bounds.y_max);
        let capital = drawn.or(face.capital_height().filter(|&height| height > 0)).unwrap_or(face.ascender());
        (capital > 0).then(|| Self { face, capital: capital.into() })
    }

    /// Whether it can draw a character.
    pub fn has(&self, character: char) -> bool {
        self.face.glyph_index(character).is_some()
    }

    fn advance(&self, character: char) -> f64 {
        f64::from(self.face.glyph_hor_advance(self.face.glyph_index(character).unwrap_or_default()).unwrap_or(0))
            / self.capital
    }

    /// How long a line of text is.
    pub fn width(&self, text: &str) -> f64 {
        text.chars().map(|each| self.advance(each)).sum()
    }

    /// The outlines of a line of text that starts at the origin. Those round ink run clockwise.
    pub fn outlines(&self, text: &str) -> Vec<Contour> {
        let (mut all, mut at) = (Vec::new(), Vec2::new(0.0, 0.0));
        for each in text.chars() {
            let mut tracer = Tracer::default();
            self.face.outline_glyph(self.face.glyph_index(each).unwrap_or_default(), &mut tracer);
            // PostScript outlines run the other way round from TrueType's.
            let is_reversed = tracer.contours.iter().map(area).sum::<f64>() > 0.0;
            for mut contour in tracer.contours.into_iter().filter(|contour| contour.len() > 1) {
                contour.iter_mut().flatten().for_each(|point| *point = *point / self.capital + at);
                if is_reversed {
                    contour.reverse();
                    contour.iter_mut().for_each(|curve| curve.reverse());
                }
                all.push(contour);
            }
            at.x += self.advance(each);
        }
        all
    }
}
