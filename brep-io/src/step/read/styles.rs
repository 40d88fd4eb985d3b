//! The colours of solids, shells and faces.

use crate::step::syntax::File;
use crate::step::values::Entity;
use crate::{Color, Result};
use rustc_hash::FxHashMap;

const NAMED: [&str; 8] = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

/// Looks through the layers of a style for its surface's colour and opacity.
fn gather(style: &Entity, depth: usize, budget: &mut usize, found: &mut (Option<[f64; 3]>, f64)) -> Result<()> {
    *budget = budget.checked_sub(1).ok_or_else(|| style.error("is part of a style with too many parts"))?;
    match style.kind {
        "COLOUR_RGB" => _ = found.0.get_or_insert([style.number(1)?, style.number(2)?, style.number(3)?]),
        "DRAUGHTING_PRE_DEFINED_COLOUR" => {
            let bits = NAMED.iter().position(|name| style.text(0).eq_ignore_ascii_case(name));
            found.0 = found.0.or(bits.map(|bits| [0, 1, 2].map(|bit| (bits >> bit & 1) as f64)));
        }
        "SURFACE_STYLE_TRANSPARENT" => found.1 = 1.0 - style.number(0)?,
        kind if [
            "PRESENTATION_STYLE_",
            "SURFACE_STYLE_USAGE",
            "SURFACE_SIDE_",
            "SURFACE_STYLE_FILL",
            "SURFACE_STYLE_RENDERING",
            "FILL_AREA_STYLE",
        ]
        .iter()
        .any(|start| kind.starts_with(start)) =>
        {
            for inner in style
                .values
                .iter()
                .flat_map(|value| [value].into_iter().chain(value.items()))
                .filter(|value| value.id().is_some())
            {
                gather(&style.follow(inner)?, style.deeper(depth)?, budget, found)?;
            }
        }
        _ => {}
    }
    Ok(())
}

/// The colour of each item that has one, by its number.
pub fn colors(file: &File) -> Result<FxHashMap<u64, Color>> {
    let mut colors = FxHashMap::default();
    for styled in file.all(&["STYLED_ITEM"]).chain(file.all(&["OVER_RIDING_STYLED_ITEM"])) {
        let (styled, mut found, mut budget) = (styled?, (None, 1.0), 200);
        styled.each(1).try_for_each(|style| gather(&style?, 0, &mut budget, &mut found))?;
        let color =
            found.0.map(|[red, green, blue]| [red, green, blue, found.1].map(|channel| channel.clamp(0.0, 1.0)));
        colors.extend(styled.value(2).id().zip(color));
    }
    Ok(colors)
}
