//! The paper: its border, its title block and its list of parts.

use super::spec::{Angle, Orientation, Paper, Size, Title};
use super::{Layer, Marks, on_layer, symbols};
use crate::dimension::Pen;
use crate::figure::*;
use crate::font;
use kernel_adapter::numeric::tolerance::NEAR;
use kernel_adapter::numeric::*;

const BLOCK_WIDTH: f64 = 180.0;
const ROW: f64 = 9.0;
const LIST_ROW: f64 = 6.0;
/// The height of the text of notes.
const NOTE: f64 = 2.8;

pub struct Sheet {
    pub size: Vec2,
    pub angle: Angle,
    frame: Rect,
    border: bool,
    symbol: bool,
}

/// Text that keeps within a width: smaller if need be, and then cut.
fn fitted(words: &str, at: Vec2, height: f64, width: f64) -> Mark {
    let height = (height * width / font::width(words, height)).clamp(1.5, height);
    let fits = |used: &mut f64, glyph: (char, _, f64)| {
        *used += glyph.2 * height;
        (*used <= width + NEAR).then_some(glyph.0)
    };
    let mut kept: String = font::glyphs(words).scan(0.0, fits).collect();
    if kept.len() < words.len() {
        kept.pop();
        kept.push('…');
    }
    Pen(height).text(&kept, at, Align::Left)
}

impl Sheet {
    pub fn new(given: Option<&Paper>, size: Size) -> Self {
        let sides = [1189.0, 841.0, 594.0, 420.0, 297.0, 210.0];
        let at = size as usize;
        let upright = given.and_then(|paper| paper.orientation) == Some(Orientation::Portrait);
        let size = if upright { xy(sides[at + 1], sides[at]) } else { xy(sides[at], sides[at + 1]) };
        let (border, symbol) =
            given.map_or((true, true), |paper| (paper.border != Some(false), paper.projection_symbol != Some(false)));
        let angle = given.and_then(|paper| paper.projection).unwrap_or(Angle::Third);
        Self { size, angle, frame: Rect([[20.0, size.x - 10.0], [10.0, size.y - 10.0]]), border, symbol }
    }

    /// Where views may go.
    pub fn room(&self) -> Rect {
        Rect(self.frame.0.map(|[low, high]| [low + 4.0, high - 4.0]))
    }

    /// How many rows a list of parts has, in two columns if it is long.
    fn list_rows(parts: usize) -> usize {
        match parts {
            0 => 0,
            1..=6 => 1 + parts,
            _ => 1 + parts.div_ceil(2),
        }
    }

    /// What the title block and the list of parts take up.
    pub fn block(&self, parts: usize) -> Rect {
        let corner = self.frame.at(1.0, 0.0);
        Rect::of([corner, corner + xy(-BLOCK_WIDTH, 4.0 * ROW + LIST_ROW * Self::list_rows(parts) as f64)])
    }

    /// Numbered notes above those, and the box of all three.
    pub fn notes(&self, notes: &[String], parts: usize) -> (Marks, Rect) {
        let (block, mut lines) = (self.block(parts), Vec::<(f64, String)>::new());
        for (number, note) in (1..).zip(notes) {
            lines.push((1.0, format!("{number}.")));
            for word in note.split_whitespace() {
                match lines
                    .last_mut()
                    .filter(|line| font::width(&format!("{} {word}", line.1), NOTE) < BLOCK_WIDTH - 8.0)
                {
                    Some(line) => line.1 += &format!(" {word}"),
                    None => lines.push((6.0, word.into())),
                }
            }
        }
        let at = |indent: f64, row: usize| block.at(0.0, 1.0) + xy(indent, 1.6 * NOTE * (row as f64 + 0.8));
        let line = |(row, (indent, words)): (usize, &(f64, String))| {
            (Layer::Text, fitted(words, at(*indent, row), NOTE, BLOCK_WIDTH - indent))
        };
        let top = if lines.is_empty() { block.at(0.0, 1.0) } else { at(0.0, lines.len()) };
        (lines.iter().rev().enumerate().map(line).collect(), Rect::of([block.at(1.0, 0.0), top]))
    }

    pub fn marks(&self, title: Option<&Title>, names: &[(&str, usize)], scale: &str) -> Marks {
        let (corner, field) = (self.block(0).at(0.0, 0.0), |field: fn(&Title) -> &Option<String>| {
            title.and_then(|title| field(title).as_deref()).unwrap_or_default()
        });
        let heading = Some(field(|title| &title.title))
            .filter(|heading| !heading.is_empty())
            .unwrap_or(if let [(only, 1)] = names { only } else { "Assembly" });
        let rows: [&[(&str, &str, f64)]; 4] = [
            &[
                ("DRAWING NUMBER", field(|t| &t.drawing_number), 60.0),
                ("REVISION", field(|t| &t.revision), 20.0),
                ("DATE", field(|t| &t.date_of_issue), 30.0),
                ("LANGUAGE", field(|t| &t.language), 20.0),
                ("SHEET", field(|t| &t.sheet_number), 20.0),
                ("UNITS", "mm", 30.0),
            ],
            &[
                ("OWNER", field(|t| &t.owner), 60.0),
                ("CREATED BY", field(|t| &t.creator), 50.0),
                ("APPROVED BY", field(|t| &t.approver), 40.0),
                ("SCALE", scale, 30.0),
            ],
            &[
                ("MATERIAL", field(|t| &t.material), 60.0),
                ("DOCUMENT TYPE", field(|t| &t.document_type), 50.0),
                ("WEIGHT", field(|t| &t.weight), 40.0),
            ],
            &[("TITLE", heading, 150.0)],
        ];
        let mut marks = vec![Mark::frame(self.block(0))];
        for (row, cells) in rows.into_iter().enumerate() {
            let mut at = corner + xy(0.0, ROW * row as f64);
            for &(name, value, width) in cells {
                marks.extend([
                    Mark::frame(Rect::of([at, at + xy(width, ROW)])),
                    Pen(1.4).text(name, at + xy(1.2, 7.4), Align::Left),
                ]);
                marks.extend(
                    (!value.is_empty())
                        .then(|| fitted(value, at + xy(2.0, 3.3), if row == 3 { 3.8 } else { 2.8 }, width - 4.0)),
                );
                at.x += width;
            }
        }
        marks.extend(
            self.symbol.then(|| symbols::projection(self.angle, corner + xy(165.0, 3.0 * ROW))).into_iter().flatten(),
        );
        let names = if let [(_, 1)] = names { &[] } else { names };
        let (count, width) =
            (Self::list_rows(names.len()), if names.len() > 6 { BLOCK_WIDTH / 2.0 } else { BLOCK_WIDTH });
        for (column, row) in
            (0..(BLOCK_WIDTH / width) as usize).flat_map(|column| (0..count).map(move |row| (column, row)))
        {
            let (number, at) =
                (column * (count - 1) + row, corner + xy(width * column as f64, 4.0 * ROW + LIST_ROW * row as f64));
            let Some(words) = (if row == 0 {
                Some(["ITEM".into(), "PART".into(), "QTY".into()])
            } else {
                names.get(number - 1).map(|(name, count)| [number.to_string(), name.to_string(), count.to_string()])
            }) else {
                continue;
            };
            for (words, [from, to]) in words.iter().zip([[0.0, 14.0], [14.0, width - 14.0], [width - 14.0, width]]) {
                marks.extend([
                    Mark::frame(Rect::of([at + xy(from, 0.0), at + xy(to, LIST_ROW)])),
                    fitted(words, at + xy(from + 2.0, LIST_ROW / 2.0), 2.5, to - from - 4.0),
                ]);
            }
        }
        marks
            .into_iter()
            .map(|mark| (Layer::Title, mark))
            .chain(on_layer(Layer::Border, self.border.then(|| Mark::frame(self.frame))))
            .collect()
    }
}
