//! The table of a view's holes.

use super::scheme::size::*;
use super::view::View;
use super::{Layer, Marks, on_layer};
use crate::dimension::Pen;
use crate::figure::*;
use crate::font;
use kernel_adapter::numeric::*;

const TEXT: Pen = Pen(2.5);
const ROW: f64 = 5.0;
/// A longer table goes on in another column.
const MOST_ROWS: usize = 40;

/// Each hole's letter, its distances to the right of the view's zero and above it, and its callout.
pub fn rows(view: &View) -> Vec<[String; 4]> {
    let zero = Vec3::from(
        view.sized.datums.each_ref().map(|datum| datum.as_ref().and_then(Size::place).unwrap_or_default().1),
    );
    let mut tags = Vec::from_iter(view.sized.sizes.iter().filter(|size| matches!(size.form, Form::Tag)));
    tags.sort_by_key(|size| {
        let (letters, number) =
            size.lines[0].split_at(size.lines[0].find(|each: char| each.is_ascii_digit()).unwrap_or(0));
        (letters.len(), letters, number.len(), number)
    });
    let row = |size: &Size| {
        let hole = size.features[0].round?;
        let (at, is_far) =
            (view.at(hole.center - zero), size.features[0].sites.iter().all(|site| site.out.dot(view.frame.z) < 0.0));
        let callout = size.lines[1..].join(", ") + if is_far { ", FROM FAR SIDE" } else { "" };
        Some([size.lines[0].clone(), figures(at.x), figures(at.y), callout])
    };
    tags.into_iter().filter_map(row).collect()
}

/// With its top left corner at the origin.
pub fn marks(rows: &[[String; 4]]) -> Marks {
    let (mut marks, mut left, heading) = (Vec::new(), 0.0, ["HOLE", "X", "Y", "SIZE"].map(String::from));
    for part in rows.chunks(rows.len().div_ceil(rows.len().div_ceil(MOST_ROWS).max(1)).max(1)) {
        let all = Vec::from_iter([&heading].into_iter().chain(part));
        for column in 0..heading.len() {
            let width = all.iter().map(|row| font::width(&row[column], TEXT.0)).fold(0.0, f64::max) + 3.0;
            let mut top = 0.0;
            // Holes that are alike share a cell.
            for run in all.chunk_by(|a, b| column == 3 && a[3] == b[3]) {
                let cell = Rect([[left, left + width], [top - ROW * run.len() as f64, top]]);
                marks.extend([
                    Mark::frame(cell),
                    TEXT.text(&run[0][column], cell.at(0.0, 0.5) + xy(1.5, 0.0), Align::Left),
                ]);
                top = cell.0[1][0];
            }
            left += width;
        }
        left += 3.0;
    }
    on_layer(Layer::Outline, marks).collect()
}
