//! Text as an area of the XY plane.

use crate::failure::{Result, fail};
use kernel_adapter::numeric::*;
use kernel_adapter::{Region, Wire};
use render::font::{Contour, Typeface, is_hole};

const LONGEST_TEXT: usize = 500;
/// From one line of text to the next, in heights of a capital.
const LEADING: f64 = 1.6;

/// The area of some lines of text, each of which has the share `before` of its width to the left of `at`. `font` is a file's bytes.
pub fn lettering(words: &str, height: f64, at: Vec3, before: f64, font: Option<&[u8]>) -> Result<Region> {
    let Some(typeface) = font.map_or(Some(Typeface::built_in()), Typeface::parse) else {
        fail!("the font is not a TrueType or OpenType file with outlines")
    };
    if words.chars().count() > LONGEST_TEXT || words.trim().is_empty() || height.is_nan() || height < 0.1 {
        fail!("the text must have from 1 to {LONGEST_TEXT} characters, and a height of at least 0.1");
    } else if let Some(missing) = words.lines().flat_map(str::chars).find(|&each| !typeface.has(each)) {
        fail!("the typeface has no {missing:?}");
    }
    let mut pieces: Vec<(Rect, Vec<Wire>)> = Vec::new();
    for (row, line) in words.lines().enumerate() {
        let start = Vec2::new(typeface.width(line) * before, LEADING * row as f64);
        let curve = |points: &Vec<Vec2>| {
            Wire::bezier(&Vec::from_iter(points.iter().map(|point| at + (point - start).extend(0.0) * height)))
        };
        let (mut contours, first): (Vec<Contour>, _) = (typeface.outlines(line), pieces.len());
        contours.sort_by_key(is_hole);
        for contour in contours {
            let wire = Wire::join(&contour.iter().map(curve).collect::<kernel_adapter::Result<Vec<_>>>()?)?;
            let rect = Rect::of(contour.iter().map(|piece| piece[0]));
            let holds = |piece: &&mut (Rect, _)| {
                is_hole(&contour) && piece.0.contains(rect.at(0.0, 0.0)) && piece.0.contains(rect.at(1.0, 1.0))
            };
            match pieces[first..].iter_mut().filter(holds).min_by(|a, b| a.0.width(0).total_cmp(&b.0.width(0))) {
                Some(piece) => piece.1.push(wire),
                None => pieces.push((rect, vec![wire])),
            }
        }
    }
    Ok(Region::of_pieces(pieces.into_iter().map(|piece| piece.1).collect())?)
}
