//! The options of a picture, and what is drawn for them.

use crate::annotate::aids::shown_aids;
use crate::failure::{Failure, Result, fail};
use crate::scene::{Body, Scene};
use crate::selection::id::SelectionId;
use crate::selection::remap::Mapper;
use kernel_adapter::Entity;
use render::{Camera, Mode, Side};
use schemars::JsonSchema;
use serde::Deserialize;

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
    Four,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Labels {
    Faces,
    Edges,
    Vertices,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
struct Plane {
    origin: [f64; 3],
    normal: [f64; 3],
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
pub struct Options {
    /// Default iso, from (+1, -1, +1). front is from -Y. four: four views in one.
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
    render_annotations: Option<bool>,
    /// Cuts away the side that the normal points to.
    section: Option<Plane>,
    /// Selection ids or names.
    highlight: Option<Vec<String>>,
    /// Writes their indices on them.
    labels: Option<Labels>,
    axes: Option<bool>,
    /// Pulls the parts apart along their main axis. At 1 they are just clear of each other.
    pub explode: Option<f64>,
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
        let sides = [Side::Front, Side::Back, Side::Left, Side::Right, Side::Top, Side::Bottom].map(Camera::From);
        let presets = [&[Camera::Iso][..], &sides, &[Camera::Four]].concat();
        match self.camera_position.zip(self.camera_target) {
            Some((position, target)) => Camera::Placed {
                position: position.into(),
                target: target.into(),
                up: self.camera_up.unwrap_or([0.0, 0.0, 1.0]).into(),
            },
            None => presets[self.camera.unwrap_or(Preset::Iso) as usize],
        }
    }
}

/// Marks selections on the bodies that they are on now.
fn highlight(scene: &mut Scene, ids: &[String], listed: &[Body], drawn: &mut [render::Body]) -> Result<()> {
    let mut mapper = Mapper::default();
    for id in ids {
        for SelectionId { body, place, .. } in
            mapper.resolve(scene, id, listed.first().map(Body::key).filter(|_| listed.len() == 1))?
        {
            if let Some(drawn) = listed.iter().position(|each| each.key() == body).map(|at| &mut drawn[at]) {
                let whole = (0..drawn.shape.faces().len()).filter(|_| place.is_none()).map(|face| (Entity::Face, face));
                drawn.highlights.extend(whole.chain(place));
            }
        }
    }
    Ok(())
}

/// What is to be drawn, and how.
pub struct Setting {
    pub listed: Vec<Body>,
    pub drawn: Vec<render::Body>,
    pub options: render::Options,
    pub warnings: Vec<String>,
}

pub fn setting(scene: &mut Scene, ids: Option<Vec<String>>, given: Options) -> Result<Setting> {
    let (limits, all, listed) = (scene.settings.limits, scene.manifest()?.bodies.len(), scene.bodies(ids)?);
    let (mut options, mut warnings) = (render::Options::default(), Vec::new());
    options.size = [given.width.unwrap_or(options.size[0]), given.height.unwrap_or(options.size[1])];
    if listed.is_empty() {
        fail!("No bodies to render.");
    } else if let Some((field, side)) =
        ["width", "height"].into_iter().zip(options.size).find(|side| side.1 > limits.pixels)
    {
        fail!("\"options.{field}\" is {side}, and the limit is {} pixels a side (--max-pixels).", limits.pixels);
    }
    let modes = [Mode::ShadedWithEdges, Mode::Shaded, Mode::Rendered, Mode::Flat, Mode::Wireframe, Mode::Xray];
    (options.camera, options.most_triangles, options.axes) =
        (given.camera(), limits.triangles, given.axes.unwrap_or(true));
    options.mode = given.display_mode.map_or(options.mode, |display| modes[display as usize]);
    options.section = given.section.map(|plane| [plane.origin.into(), plane.normal.into()]);
    options.labels = given.labels.map(|labels| [Entity::Face, Entity::Edge, Entity::Vertex][labels as usize]);
    options.painter = if scene.settings.gpu { render::Painter::Best } else { render::Painter::Processor };
    match given.background.as_deref().map(background) {
        Some(None) => warnings.push("That background is not known, so it is light.".into()),
        color => options.background = color.flatten().unwrap_or(options.background),
    }
    if given.camera_position.is_some() != given.camera_target.is_some() {
        warnings.push("cameraPosition and cameraTarget work only together, so the preset was used.".into());
    }
    let explode = given.explode.filter(|&factor| factor != 0.0);
    if given.render_annotations != Some(false) && explode.is_none() {
        let shown = |id: &str| listed.len() == all || listed.iter().any(|body| body.key() == id);
        options.aids = shown_aids(scene, shown, &mut warnings);
    }
    let drawn = listed.iter().map(|body| Ok(render::Body::new(scene.load(body)?.shape, body.shown_color())));
    let mut drawn = drawn.collect::<Result<Vec<_>>>()?;
    if let Some(factor) = explode {
        let moved = render::exploded(&Vec::from_iter(drawn.iter().map(|body| body.shape.clone())), factor);
        let moved = moved.map_err(|error| Failure::new(format!("Cannot draw the scene: {error}.")))?;
        drawn.iter_mut().zip(moved).for_each(|(body, shape)| body.shape = shape);
    }
    highlight(scene, &given.highlight.unwrap_or_default(), &listed, &mut drawn)?;
    Ok(Setting { listed, drawn, options, warnings })
}
