//! The symbols of geometric tolerances (ISO 1101), surface finish (ISO 1302) and the method of projection.

use super::PEN;
use super::spec::{Angle, Control, Finish, Machining, Tolerance};
use crate::dimension::Pen;
use crate::figure::*;
use crate::font;
use kernel_adapter::numeric::*;

fn line(points: &[(f64, f64)]) -> Mark {
    Mark::Line(points.iter().map(|&(x, y)| xy(x, y)).collect())
}

/// Within one unit of the origin.
fn characteristic(kind: Tolerance) -> Vec<Mark> {
    let (ring, dome) = (
        |radius: f64| Mark::circle(Vec2::zero(), radius),
        Mark::Arc { center: xy(0.0, -0.5), radius: 1.0, angles: [0.0, PI] },
    );
    let arrow = |x: f64| {
        [line(&[(x - 0.4, -0.9), (x + 0.4, 0.9)]), Pen(0.9).head(xy(x + 0.4, 0.9), way(Vec2::zero(), xy(0.4, 0.9)))]
    };
    let slashes = |apart: f64| [-apart, apart].map(|x| line(&[(x - 0.4, -0.9), (x + 0.4, 0.9)]));
    match kind {
        Tolerance::Straightness => vec![line(&[(-1.0, 0.0), (1.0, 0.0)])],
        Tolerance::Flatness => vec![line(&[(-1.0, -0.5), (0.5, -0.5), (1.0, 0.5), (-0.5, 0.5), (-1.0, -0.5)])],
        Tolerance::Circularity => vec![ring(0.8)],
        Tolerance::Cylindricity => [&[ring(0.55)][..], &slashes(0.6)].concat(),
        Tolerance::ProfileOfLine => vec![dome],
        Tolerance::ProfileOfSurface => vec![dome, line(&[(-1.0, -0.5), (1.0, -0.5)])],
        Tolerance::Perpendicularity => vec![line(&[(-1.0, -0.8), (1.0, -0.8)]), line(&[(0.0, -0.8), (0.0, 0.9)])],
        Tolerance::Parallelism => slashes(0.35).into(),
        Tolerance::Angularity => vec![line(&[(1.0, -0.6), (-1.0, -0.6), (0.9, 0.6)])],
        Tolerance::Position => vec![ring(0.6), line(&[(-1.0, 0.0), (1.0, 0.0)]), line(&[(0.0, -1.0), (0.0, 1.0)])],
        Tolerance::Concentricity | Tolerance::Coaxiality => vec![ring(0.45), ring(0.9)],
        Tolerance::Symmetry => {
            [(0.55, 0.5), (1.0, 0.0), (0.55, -0.5)].map(|(half, y)| line(&[(-half, y), (half, y)])).into()
        }
        Tolerance::CircularRunout => arrow(0.0).into(),
        Tolerance::TotalRunout => [&arrow(-0.5)[..], &arrow(0.5), &[line(&[(-0.9, -0.9), (0.1, -0.9)])]].concat(),
    }
}

pub fn pointer(from: Vec2, to: Vec2) -> Vec<Mark> {
    if from.distance(to) < PEN.0 { Vec::new() } else { vec![Mark::Line(vec![from, to]), PEN.head(to, way(from, to))] }
}

/// The height of a frame.
const SIDE: f64 = 2.0 * PEN.0;

fn cell(from: f64, width: f64) -> Mark {
    Mark::frame(Rect([[from, from + width], [-SIDE / 2.0, SIDE / 2.0]]))
}

/// Texts in a row of boxes, which starts at some x.
pub fn boxed<'a>(texts: impl IntoIterator<Item = &'a String>, mut from: f64) -> Vec<Mark> {
    let mut marks = Vec::new();
    for words in texts {
        let width = SIDE.max(font::width(words, PEN.0) + PEN.0);
        marks.extend([cell(from, width), PEN.text(words, xy(from + width / 2.0, 0.0), Align::Middle)]);
        from += width;
    }
    marks
}

/// A feature control frame, with the middle of its left side at the origin.
pub fn control(given: &Control) -> Vec<Mark> {
    let symbol = characteristic(given.symbol).into_iter().map(|mark| mark.placed(0.35 * SIDE, xy(SIDE / 2.0, 0.0)));
    let texts = [&given.tolerance].into_iter().chain(given.datums.iter().flatten());
    symbol.chain([cell(0.0, SIDE)]).chain(boxed(texts, SIDE)).collect()
}

/// A mark of surface finish, with its point at the origin.
pub fn finish(given: &Finish) -> Vec<Mark> {
    let words = format!("Ra {}", figures(given.ra));
    let width = [&words].into_iter().chain(&given.method).map(|words| font::width(words, PEN.0)).fold(0.0, f64::max);
    let mut marks = vec![
        line(&[(-2.4, 4.2), (0.0, 0.0), (5.2, 9.0), (7.2 + width, 9.0)]),
        PEN.text(&words, xy(6.2, 6.4), Align::Left),
    ];
    marks.extend(given.method.iter().map(|method| PEN.text(method, xy(6.2, 11.6), Align::Left)));
    marks.extend(match given.symbol.unwrap_or(Machining::MachiningRequired) {
        Machining::MachiningRequired => Some(line(&[(-2.4, 4.2), (2.4, 4.2)])),
        Machining::MachiningProhibited => Some(Mark::circle(xy(0.0, 2.8), 1.4)),
        Machining::Any => None,
    });
    marks
}

/// A sign that the typeface lacks, within one unit of the origin.
fn sign_marks(sign: char) -> Vec<Mark> {
    use Tolerance::*;
    let kinds = [
        Straightness,
        Cylindricity,
        ProfileOfLine,
        ProfileOfSurface,
        Perpendicularity,
        Position,
        Symmetry,
        TotalRunout,
        Flatness,
    ];
    match sign {
        'Ⓐ'..='Ⓩ' => {
            let letter = char::from(b'A' + (sign as u32 - 'Ⓐ' as u32) as u8).to_string();
            vec![Mark::circle(Vec2::zero(), 1.0), Pen(1.0).text(&letter, Vec2::zero(), Align::Middle)]
        }
        '⌴' => vec![line(&[(-0.9, 0.6), (-0.9, -0.6), (0.9, -0.6), (0.9, 0.6)])],
        '⌵' => vec![line(&[(-0.9, 0.4), (0.0, -0.6), (0.9, 0.4)])],
        '⌲' => vec![line(&[(-0.9, 0.5), (0.9, 0.0), (-0.9, -0.5), (-0.9, 0.5)]), line(&[(-1.0, 0.0), (1.0, 0.0)])],
        '⌳' => vec![line(&[(-0.9, 0.4), (0.9, -0.5), (-0.9, -0.5), (-0.9, 0.4)])],
        _ => font::SIGNS
            .chars()
            .zip(kinds)
            .filter(|known| known.0 == sign)
            .flat_map(|known| characteristic(known.1))
            .collect(),
    }
}

/// What draws the signs of a text, for which the typeface leaves gaps.
pub fn signs(text: &Text) -> Vec<Mark> {
    let (along, mut at, mut marks) = (polar(text.angle), text.start(), Vec::new());
    for (each, _, advance) in font::glyphs(&text.words) {
        let middle = at + (along * (advance / 2.0) + left(along) * 0.5) * text.height;
        let own = if font::is_sign(each) { sign_marks(each) } else { Vec::new() };
        marks.extend(own.iter().map(|mark| mark.turned(text.angle).placed(0.7 * text.height, middle)));
        at += along * (advance * text.height);
    }
    marks
}

/// A cone from the side, and from its narrow end. In third angle that view stands at the narrow end.
pub fn projection(angle: Angle, at: Vec2) -> Vec<Mark> {
    let side = sign(angle == Angle::Third);
    let cone = line(&[(-3.5, 1.75), (3.5, 3.5), (3.5, -3.5), (-3.5, -1.75), (-3.5, 1.75)])
        .placed(1.0, at + xy(5.0 * side, 0.0));
    vec![cone, Mark::circle(at - xy(5.0 * side, 0.0), 1.75), Mark::circle(at - xy(5.0 * side, 0.0), 3.5)]
}
