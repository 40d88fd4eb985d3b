//! The scene as a person sees it, in a window or in a page. It serves the project's own programs, and may change.

#[cfg(not(target_family = "wasm"))]
pub mod host;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod packed;

pub use render::viewport::{Choice, Input, Model, Screen, SurfaceTarget, Viewport};

use crate::annotate::aids::shown_aids;
use crate::failure::Result;
use crate::figures::{rounded, to_decimals};
use crate::naming::terms::entity_name;
use crate::scene::{Access, Scene, Store};
use crate::selection::anchor::anchor_of;
use crate::settings::Settings;
use kernel_adapter::{Entity, Shape};

/// The caption describes at most this many of the things that are selected.
const MOST_DESCRIBED: usize = 3;

/// Reads a scene for a viewer, and keeps the bodies that it has parsed.
pub struct Reader {
    settings: Settings,
    store: Store,
}

impl Reader {
    /// Nothing is read until a model is asked for.
    pub fn new(settings: Settings) -> Self {
        Self { store: Store::new(settings.scene.clone()), settings }
    }

    fn read_model(&mut self, earlier: &Model) -> Result<Model> {
        let mut scene = Scene::open(&mut self.store, &self.settings, Access::Read)?;
        let (mut bodies, mut faults) = (Vec::new(), Vec::new());
        let manifest = scene.existing()?.cloned().unwrap_or_default();
        for body in &manifest.bodies {
            let title = body.name.as_ref().map_or(body.key(), |name| format!("{name} ({})", body.key()));
            match scene.load(body) {
                Ok(loaded) => bodies.push((body.key(), title, render::Body::new(loaded.shape, body.shown_color()))),
                Err(failure) => faults.push(failure.message),
            }
        }
        let aids = shown_aids(&mut scene, |_| true, &mut faults);
        // Meshing need not keep a server waiting for the lock.
        drop(scene);
        self.store.forget_all_but(&manifest);
        let mut model = Model::new(&bodies, earlier, self.settings.limits.triangles);
        model.aids = aids;
        model.faults.append(&mut faults);
        Ok(model)
    }

    /// The scene, ready to be shown. If it cannot be read, that is the `earlier` model with the reason.
    pub fn model(&mut self, earlier: &Model) -> Model {
        self.read_model(earlier).unwrap_or_else(|failure| {
            let mut model = earlier.clone();
            model.faults = vec![failure.message];
            model
        })
    }
}

/// A body or an entity in one line: its name and its size.
pub(crate) fn describe(choice: &Choice, shape: &Shape) -> String {
    let figure = |number: f64| rounded(to_decimals(number, 6), 6).to_string();
    let Some((entity, index)) = choice.place else {
        let sides = [0, 1, 2].map(|axis| figure(shape.bounds().size()[axis])).join(" × ");
        return format!("{}: {sides} mm, volume {} mm³", choice.body, figure(shape.volume()));
    };
    let anchor = anchor_of(shape, choice.place);
    let size = |word: &str, value: Option<f64>, unit: &str| Some(format!("{word} {} {unit}", figure(value?)));
    let place = anchor
        .center
        .filter(|_| entity == Entity::Vertex)
        .map(|point| format!("at ({})", point.0.map(figure).join(", ")));
    let kind = anchor.surface_type.or(anchor.curve_type);
    let sizes = [
        kind,
        size("radius", anchor.radius, "mm"),
        size("length", anchor.length, "mm"),
        size("area", anchor.area, "mm²"),
        place,
    ];
    let (sizes, name) = (sizes.into_iter().flatten(), anchor.name.map(|name| format!(" ({name})")).unwrap_or_default());
    format!("{}, {} {index}{name}: {}", choice.body, entity_name(entity), Vec::from_iter(sizes).join(", "))
}

/// Writes under the model what is selected, after any question for the person.
pub fn caption(viewport: &mut Viewport, question: Option<&str>) {
    let left_out = viewport.chosen.len().saturating_sub(MOST_DESCRIBED);
    let lines =
        viewport.chosen[left_out..].iter().filter_map(|choice| Some(describe(choice, viewport.shape(&choice.body)?)));
    let count = (left_out > 0).then(|| format!("{} selected. The last:", viewport.chosen.len()));
    viewport.caption = question.map(str::to_string).into_iter().chain(count).chain(lines).collect();
}
