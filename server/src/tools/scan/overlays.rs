//! `signed_deviation_heatmap` and `overlay_render`.

use super::shown::{Coat, Options, staged};
use crate::failure::{Result, fail};
use crate::figures::SAME_PLACE;
use crate::inspect::deviation::{Distances, Sides, SignMode};
use crate::inspect::scans::{GREY, MEASURING, Scale, positive};
use crate::protocol::reply::Pictured;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Format, Scene};
use crate::tools::view::options::Setting;
use kernel_adapter::numeric::map_all;
use scan::numbers::Sorted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// A large triangle is cut until its sides are no longer than this share of the diagonal, so that a dent in a flat face shows.
const FINEST_SIDE: f64 = 0.015;
const SOLID: [f64; 4] = [0.62, 0.65, 0.68, 1.0];
const AMBER: [f64; 3] = [1.0, 0.65, 0.1];

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "signed_deviation_heatmap",
            Effect::Exports,
            heatmap,
            "Colours a body by its distance from a reference: red outside, blue inside.",
        ),
        Tool::new("overlay_render", Effect::Exports, overlay_render, "Draws a translucent amber body over a grey one."),
    ]
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Saved {
    output_path: String,
    width: usize,
    height: usize,
    mime_type: &'static str,
    warnings: Vec<String>,
}

fn saved<R>(scene: &mut Scene, setting: Setting, path: &str, answer: impl FnOnce(Saved) -> R) -> Result<Pictured<R>> {
    let (png, [width, height]) = (setting.picture()?.png(), setting.options.size);
    let output_path = scene.export(path, Format::PNG, &png)?;
    Ok(Pictured(png, answer(Saved { output_path, width, height, mime_type: "image/png", warnings: setting.warnings })))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Colour {
    from_body_id: String,
    reference_body_id: String,
    output_path: String,
    deflection: Option<f64>,
    #[schemars(range(max = 1000))]
    bands: Option<i64>,
    /// The distance with the full colour. Default: the 95th percentile.
    clamp: Option<f64>,
    sign_mode: Option<SignMode>,
    /// As for render_preview.
    options: Options,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Heatmap {
    #[serde(flatten)]
    saved: Saved,
    bands: usize,
    clamp: f64,
    triangles: usize,
    signed_mean: Option<f64>,
    #[serde(flatten)]
    sides: Sides,
    ambiguous_triangles: usize,
    sign_mode: SignMode,
}

fn heatmap(scene: &mut Scene, given: Colour) -> Result<Pictured<Heatmap>> {
    scene.settings.permit(&given.output_path)?;
    let ([from, to], _) =
        scene.skins([&given.from_body_id, &given.reference_body_id], given.deflection, 5.0 * MEASURING)?;
    let (setting, sign_mode, longest) = (
        staged(scene, &[&given.from_body_id], given.options)?,
        given.sign_mode.unwrap_or_default(),
        FINEST_SIDE * from.size(),
    );
    let from = from.subdivided(longest);
    let departures = map_all(&Vec::from_iter(from.all()), |&each| {
        to.departure(from.sample(each, from.middle(each)), sign_mode == SignMode::Robust)
    });
    let found = Distances::of(&departures);
    // Where nearly all fits exactly, the little that does not sets the scale.
    let usual =
        [found.unsigned.quantile(0.95), found.unsigned.max(), 1.0].into_iter().find(|&far| far > 100.0 * SAME_PLACE);
    let scale = Scale {
        limit: positive("clamp", given.clamp)?.or(usual).unwrap_or(1.0),
        bands: given.bands.unwrap_or(11).max(2) as usize,
    };
    let colors = departures.iter().map(|each| each.signed.map_or(GREY, |signed| scale.color(signed))).collect();
    let legend =
        scale.legend("mm").into_iter().chain((found.ambiguous() > 0).then(|| (GREY, "Side in doubt".into()))).collect();
    saved(scene, setting.coated(&from, Coat { colors, legend, aids: Vec::new() })?, &given.output_path, |saved| {
        Heatmap {
            saved,
            bands: scale.bands,
            clamp: scale.limit,
            triangles: departures.len(),
            signed_mean: found.signed(Sorted::mean),
            sides: found.sides(),
            ambiguous_triangles: found.ambiguous(),
            sign_mode,
        }
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Overlay {
    solid_body_id: String,
    mesh_body_id: String,
    output_path: String,
    /// The mesh's opacity. Default 0.5.
    transparency: Option<f64>,
    /// As for render_preview.
    options: Options,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Overlaid {
    #[serde(flatten)]
    saved: Saved,
    solid_body_id: String,
    mesh_body_id: String,
    transparency: f64,
}

fn overlay_render(scene: &mut Scene, given: Overlay) -> Result<Pictured<Overlaid>> {
    let Overlay { solid_body_id, mesh_body_id, output_path, transparency, options } = given;
    if scene.body(&solid_body_id)? == scene.body(&mesh_body_id)? {
        fail!("solidBodyId and meshBodyId must differ.");
    }
    let (mut setting, transparency) =
        (staged(scene, &[&solid_body_id, &mesh_body_id], options)?, transparency.unwrap_or(0.5).clamp(0.05, 0.95));
    let amber = |opacity: f64| [AMBER[0], AMBER[1], AMBER[2], opacity];
    for (body, drawn) in setting.listed.iter().zip(&mut setting.drawn) {
        drawn.color = if body.key() == mesh_body_id { amber(transparency) } else { SOLID };
    }
    setting.options.legend = vec![(SOLID, solid_body_id.clone()), (amber(1.0), mesh_body_id.clone())];
    saved(scene, setting, &output_path, |saved| Overlaid { saved, solid_body_id, mesh_body_id, transparency })
}
