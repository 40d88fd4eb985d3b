//! Pictures of the scene, and what is under their pixels.

use super::options::{Options, Setting, setting};
use crate::failure::{Failure, Result, fail};
use crate::fields::unless_empty;
use crate::figures::{Xyz, tag};
use crate::protocol::reply::Pictured;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Access, Anchor, Format, Scene, Selection};
use crate::selection::id::SelectionId;
use crate::selection::target::Target;
use kernel_adapter::Entity;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

pub fn tools() -> Vec<Tool> {
    let description = "Draws the scene. The picture comes back inline and is saved as a PNG file.";
    vec![
        Tool::new("render_preview", Effect::Exports, render_preview, description)
            .core()
            .aliases(&[("camera", "options.camera")]),
        Tool::new(
            "pick_surface_point",
            Effect::Adds(Access::Write),
            pick_surface_point,
            "Gives the exact point and the face under a pixel of render_preview's picture. The point can anchor a dimension.",
        ),
    ]
}

fn undrawn(error: render::Error) -> Failure {
    Failure::new(format!("Cannot draw the scene: {error}."))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Preview {
    /// Default: preview.png in the scene directory.
    output_path: Option<String>,
    /// Default: all.
    body_ids: Option<Vec<String>>,
    options: Option<Options>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Rendered {
    output_path: String,
    image_path: String,
    width: usize,
    height: usize,
    mime_type: &'static str,
    file_size: usize,
    warnings: Option<Vec<String>>,
}

fn render_preview(scene: &mut Scene, preview: Preview) -> Result<Pictured<Rendered>> {
    let Setting { drawn, options, mut warnings, .. } =
        setting(scene, preview.body_ids, preview.options.unwrap_or_default())?;
    let path = preview.output_path.unwrap_or_else(|| scene.settings.scene.join("preview.png").display().to_string());
    scene.settings.permit(&path)?;
    let picture = render::draw(&drawn, &options).map_err(undrawn)?;
    let (png, left_out) = (picture.png(), picture.unlabelled);
    warnings.extend(
        (left_out > 0).then(|| format!("{left_out} labels had no room. Draw a larger picture, or look closer.")),
    );
    let path = scene.export(&path, Format::PNG, &png)?;
    let ([width, height], warnings) = (options.size, unless_empty(warnings));
    let rendered = Rendered {
        output_path: path.clone(),
        image_path: path,
        width,
        height,
        mime_type: "image/png",
        file_size: png.len(),
        warnings,
    };
    Ok(Pictured(png, rendered))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Pick {
    /// Pixels from the left edge.
    screen_x: f64,
    /// Pixels from the top edge.
    screen_y: f64,
    /// For the point. Default: pick:<bodyId>#<hex8>.
    id: Option<String>,
    /// As given to render_preview, as are the options.
    body_ids: Option<Vec<String>>,
    options: Option<Options>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Spot {
    body_id: String,
    point: Xyz,
    normal: Xyz,
    distance: f64,
    selection_id: String,
    face_index: Option<usize>,
    face_selection_id: Option<String>,
    surface_type: Option<String>,
    name: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct UnderPixel {
    hit: bool,
    note: Option<String>,
    #[serde(flatten)]
    spot: Option<Spot>,
}

fn pick_surface_point(scene: &mut Scene, given: Pick) -> Result<UnderPixel> {
    if given.options.as_ref().is_some_and(|options| options.explode.is_some_and(|factor| factor != 0.0)) {
        fail!("The points of an exploded picture are not the scene's. Pick from one with no explode.");
    }
    let Setting { listed, drawn, options, .. } = setting(scene, given.body_ids, given.options.unwrap_or_default())?;
    let Some(picked) = render::pick(&drawn, &options, [given.screen_x, given.screen_y]).map_err(undrawn)? else {
        let [width, height] = options.size;
        let note = format!("No surface is under that pixel of the {width} by {height} picture.");
        return Ok(UnderPixel { hit: false, note: Some(note), spot: None });
    };
    let target = Target::new(scene, &listed[picked.body])?;
    let id = given.id.unwrap_or(format!("pick:{}#{}", target.id, tag(scene.state()?.new_number())));
    if SelectionId::parse(&id).is_some() {
        fail!("\"id\" must not be that of a face, an edge or a vertex.");
    }
    let face = picked.face.map(|face| target.register(scene, Some((Entity::Face, face)))).transpose()?;
    let anchor = Anchor { center: Some(picked.point.into()), body_id: Some(target.id.clone()), ..Anchor::default() };
    scene.state()?.selections.insert(id.clone(), Selection { anchor, ..target.selection(None) });
    let (face_selection_id, anchor) = face.map(|(id, anchor)| (id.to_string(), anchor)).unzip();
    let Anchor { surface_type, name, .. } = anchor.unwrap_or_default();
    let spot = Spot {
        body_id: target.id,
        point: picked.point.into(),
        normal: picked.normal.into(),
        distance: picked.distance,
        selection_id: id,
        face_index: picked.face,
        face_selection_id,
        surface_type,
        name,
    };
    Ok(UnderPixel { hit: true, note: None, spot: Some(spot) })
}
