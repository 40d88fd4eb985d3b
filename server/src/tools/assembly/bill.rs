//! `bill_of_materials`.

use crate::assembly::bill::{Line, Mass, csv};
use crate::assembly::occurrences::Assembly;
use crate::failure::Result;
use crate::formats::extension;
use crate::paging::{Paging, page};
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Format, Scene, pretty};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

pub fn tools() -> Vec<Tool> {
    let description = "Lists the parts, with their numbers, quantities, materials and masses in g, and gives the mass, centre and inertia of them all.";
    vec![Tool::new("bill_of_materials", Effect::Exports, bill_of_materials, description)]
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Form {
    Json,
    Csv,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Ask {
    /// Default: all.
    body_ids: Option<Vec<String>>,
    /// List subassemblies too, each with its parts under it.
    #[serde(default)]
    by_level: bool,
    /// Default: by the extension of outputPath, or json.
    format: Option<Form>,
    /// Also write the whole list here.
    output_path: Option<String>,
    /// Lines. Default 200.
    #[schemars(range(min = 1))]
    limit: Option<usize>,
    offset: Option<usize>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Bill {
    items: Vec<Line>,
    part_count: usize,
    instance_count: usize,
    /// If every part has a density.
    total: Option<Mass>,
    csv: Option<String>,
    output_path: Option<String>,
    warnings: Vec<String>,
    #[serde(flatten)]
    paging: Option<Paging>,
}

fn bill_of_materials(scene: &mut Scene, given: Ask) -> Result<Bill> {
    let bodies = scene.bodies(given.body_ids)?;
    let assembly = Assembly::of(scene, bodies)?;
    let paths = given.by_level.then(|| assembly.paths(scene)).transpose()?;
    let is_csv = given
        .format
        .map_or(given.output_path.as_ref().is_some_and(|path| extension(path) == "csv"), |form| form == Form::Csv);
    let mut bill = Bill {
        items: assembly.bill(paths.as_deref()),
        part_count: assembly.parts.len(),
        instance_count: assembly.occurrences.len(),
        total: assembly.mass(),
        csv: None,
        output_path: None,
        warnings: assembly.doubts(),
        paging: None,
    };
    if let Some(path) = &given.output_path {
        // Without a byte-order mark, Excel takes a file for its system's encoding.
        let (format, text) = if is_csv {
            (Format::BILL, format!("\u{feff}{}", csv(&bill.items)?))
        } else {
            (Format::BILL_JSON, pretty(&bill))
        };
        bill.output_path = Some(scene.export(path, format, text.as_bytes())?);
    }
    let (items, paging) = page(bill.items, given.offset, given.limit);
    let csv = (is_csv && given.output_path.is_none()).then(|| csv(&items)).transpose()?;
    Ok(Bill { items, csv, paging: Some(paging), ..bill })
}
