//! `render_preview`.

use super::{Effect, Reply, Tool};
use crate::failure::{Failure, Result, fail};
use crate::scene::Scene;
use render::{Camera, Mode, Side};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

pub fn tools() -> Vec<Tool> {
    let description = "Draws the scene. The picture comes back inline and is saved as a PNG file.";
    vec![
        Tool::new("render_preview", Effect::Exports, render_preview, description)
            .core()
            .aliases(&[("camera", "options.camera")]),
    ]
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Preset {
    Iso,
    Front,
    Back,
    Left,
    Right,
    Top,
    Bottom,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Display {
    ShadedWithEdges,
    Shaded,
    Rendered,
    Flat,
    Wireframe,
    Xray,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Options {
    /// Default iso, from (+1, -1, +1). front is from -Y.
    camera: Option<Preset>,
    /// With cameraTarget, replaces the preset.
    camera_position: Option<[f64; 3]>,
    camera_target: Option<[f64; 3]>,
    camera_up: Option<[f64; 3]>,
    /// Default 800.
    #[schemars(range(min = 1))]
    width: Option<usize>,
    /// Default 600.
    #[schemars(range(min = 1))]
    height: Option<usize>,
    display_mode: Option<Display>,
    /// light (default), dark, transparent, #rrggbb or #rrggbbaa.
    background: Option<String>,
    /// Annotations are not drawn yet.
    render_annotations: Option<bool>,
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

fn background(name: &str) -> Option<[f64; 4]> {
    let hex = || {
        let digits = name
            .strip_prefix('#')
            .filter(|digits| [6, 8].contains(&digits.len()) && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
        Some(
            u32::from_str_radix(&format!("{digits:f<8}"), 16)
                .ok()?
                .to_be_bytes()
                .map(|channel| f64::from(channel) / 255.0),
        )
    };
    match name {
        "light" => Some([0.95, 0.95, 0.95, 1.0]),
        "dark" => Some([0.1, 0.1, 0.12, 1.0]),
        "transparent" => Some([0.0; 4]),
        _ => hex(),
    }
}

impl Options {
    fn camera(&self) -> Camera {
        let sides = [
            None,
            Some(Side::Front),
            Some(Side::Back),
            Some(Side::Left),
            Some(Side::Right),
            Some(Side::Top),
            Some(Side::Bottom),
        ];
        match self.camera_position.zip(self.camera_target) {
            Some((position, target)) => Camera::Placed {
                position: position.into(),
                target: target.into(),
                up: self.camera_up.unwrap_or([0.0, 0.0, 1.0]).into(),
            },
            None => self.camera.and_then(|preset| sides[preset as usize]).map_or(Camera::Iso, Camera::From),
        }
    }
}

fn render_preview(scene: &mut Scene, preview: Preview) -> Result<Reply> {
    const STEEL: [f64; 4] = [0.7, 0.7, 0.75, 1.0];
    let (given, limits, bodies) =
        (preview.options.unwrap_or_default(), scene.settings.limits, scene.bodies(preview.body_ids)?);
    let (mut options, mut warnings) = (render::Options::default(), Vec::new());
    let [width, height] = [given.width.unwrap_or(options.size[0]), given.height.unwrap_or(options.size[1])];
    if bodies.is_empty() {
        fail!("No bodies to render.");
    } else if width.max(height) > limits.pixels {
        fail!(
            "A width of {width} by a height of {height} is too large; the limit is {} pixels a side (--max-pixels).",
            limits.pixels
        );
    }
    let modes = [Mode::ShadedWithEdges, Mode::Shaded, Mode::Rendered, Mode::Flat, Mode::Wireframe, Mode::Xray];
    (options.camera, options.size, options.most_triangles) = (given.camera(), [width, height], limits.triangles);
    options.mode = given.display_mode.map_or(options.mode, |display| modes[display as usize]);
    match given.background.as_deref().map(background) {
        Some(None) => warnings.push("That background is not known, so it is light."),
        color => options.background = color.flatten().unwrap_or(options.background),
    }
    if given.camera_position.is_some() != given.camera_target.is_some() {
        warnings.push("cameraPosition and cameraTarget work only together, so the preset was used.");
    }
    if given.render_annotations != Some(false) && scene.settings.scene.join("annotations.json").exists() {
        warnings.push("The scene's annotations are not drawn.");
    }
    let path = preview.output_path.unwrap_or_else(|| scene.settings.scene.join("preview.png").display().to_string());
    scene.settings.permit(&path)?;
    let drawn = bodies.iter().map(|body| Ok(render::Body::new(scene.load(body)?.shape, body.rgba().unwrap_or(STEEL))));
    let picture = render::draw(&drawn.collect::<Result<Vec<_>>>()?, &options);
    let png = picture.map_err(|error| Failure::new(format!("Cannot draw the scene: {error}.")))?.png();
    scene.export(&path, &png)?;
    let data = json!({
        "outputPath": path, "imagePath": path, "width": width, "height": height, "mimeType": "image/png", "fileSize": png.len(),
        "warnings": (!warnings.is_empty()).then_some(warnings),
    });
    Ok(Reply { png: Some(png), ..Reply::json(data) })
}
