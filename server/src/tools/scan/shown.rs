//! The pictures and charts of these tools. They come back inline, and are files only where a caller asks for one.

use crate::failure::{Failure, Result};
use crate::protocol::arguments::parse;
use crate::protocol::reply::Pictured;
use crate::scene::{Format, Scene};
use crate::tools::view::options::{Setting, setting};
use kernel_adapter::Vec3;
use render::chart::{Chart, stacked};
use render::{Aid, Camera, Color, Paint, Picture};
use scan::skin::Skin;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use serde_with::skip_serializing_none;

/// A larger mesh is taken for a scan, whose noise would be drawn as edges.
const MOST_WITH_EDGES: usize = 10_000;

pub type Options = Option<Map<String, Value>>;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Showing {
    render: Option<bool>,
    render_path: Option<String>,
    /// As for render_preview.
    options: Options,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Charting {
    chart: Option<bool>,
    chart_path: Option<String>,
}

/// What a body is painted with.
#[derive(Default)]
pub struct Coat {
    /// For each triangle.
    pub colors: Vec<Color>,
    pub legend: Vec<(Color, String)>,
    pub aids: Vec<Aid>,
}

pub fn staged(scene: &mut Scene, ids: &[&str], options: Options) -> Result<Setting> {
    let has_no_mode = options.as_ref().is_none_or(|given| !given.contains_key("displayMode"));
    let options = parse(options.unwrap_or_default().into(), "options")?;
    let mut setting = setting(scene, Some(ids.iter().map(|id| id.to_string()).collect()), options)?;
    if has_no_mode && setting.drawn.iter().any(|body| body.shape.triangle_count() > MOST_WITH_EDGES) {
        setting.options.mode = render::Mode::Shaded;
    }
    Ok(setting)
}

impl Setting {
    pub fn coated(mut self, skin: &Skin, coat: Coat) -> Result<Self> {
        self.drawn[0].paint = Some(Paint::new(skin.mesh()?, coat.colors));
        (self.options.legend, self.options.aids) = (coat.legend, coat.aids);
        Ok(self)
    }

    pub fn picture(&self) -> Result<Picture> {
        render::draw(&self.drawn, &self.options).map_err(|error| Failure::new(format!("Cannot draw it: {error}.")))
    }
}

#[skip_serializing_none]
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Shown {
    render_path: Option<String>,
    chart_path: Option<String>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    pictures: Vec<Picture>,
}

impl Shown {
    /// A picture that fails is only a warning.
    fn keep(&mut self, scene: &mut Scene, picture: Result<Picture>, path: Option<String>) -> Option<String> {
        let picture = picture.map_err(|failure| self.warnings.push(failure.message)).ok()?;
        let saved = path.map(|path| scene.export(&path, Format::PNG, &picture.png()));
        self.pictures.push(picture);
        saved?.map_err(|failure| self.warnings.push(failure.message)).ok()
    }

    /// With no options, a body is seen from two sides.
    pub fn paint(
        &mut self,
        scene: &mut Scene,
        id: &str,
        skin: &Skin,
        how: Showing,
        coat: impl FnOnce() -> Coat,
    ) -> Result<()> {
        if how.render != Some(false) {
            let is_plain = how.options.is_none();
            let mut setting = staged(scene, &[id], how.options)?;
            if is_plain {
                (setting.options.camera, setting.options.size) =
                    (Camera::BothSides(Vec3::new(1.0, -1.0, 1.0)), [1200, 600]);
            }
            self.warnings.append(&mut setting.warnings);
            self.render_path =
                self.keep(scene, setting.coated(skin, coat()).and_then(|setting| setting.picture()), how.render_path);
        }
        Ok(())
    }

    /// With no path, its file is in the scene directory, and has the name of a body with an `ending`.
    pub fn chart(&mut self, scene: &mut Scene, how: Charting, [id, ending]: [&str; 2], chart: impl FnOnce() -> Chart) {
        if how.chart.unwrap_or(how.chart_path.is_some()) {
            let usual = scene
                .settings
                .scene
                .join(format!("{}_{ending}.png", crate::files::name_part(id)))
                .display()
                .to_string();
            self.chart_path = self.keep(scene, Ok(chart().picture()), how.chart_path.or(Some(usual)));
        }
    }

    pub fn with<R>(self, answer: impl FnOnce(Self) -> R) -> Pictured<R> {
        Pictured(stacked(&self.pictures).map_or(Vec::new(), |picture| picture.png()), answer(self))
    }
}
