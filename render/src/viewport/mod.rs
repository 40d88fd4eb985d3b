//! A view of a model that a person steers and clicks in. It knows no window system: a window or a page passes it
//! [`Input`], and shows it on a [`Screen`].

mod choose;
mod controls;
mod model;
mod orbit;

pub use crate::gpu::screen::Screen;
pub use model::Model;
pub use wgpu::SurfaceTarget;

use crate::camera::View;
use crate::canvas::Canvas;
use crate::pick::Sight;
use crate::stage::Stage;
use crate::{Aid, Body, Options, overlay};
use controls::{Action, BUTTONS};
use kernel_adapter::numeric::tolerance::SLACK;
use kernel_adapter::numeric::*;
use kernel_adapter::{Entity, Mesh, Shape};
use model::Item;
use orbit::Orbit;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// A press that moves less than this is a click, and a click reaches this far for an edge; before the screen's scale.
const CLOSE: f64 = 5.0;

/// What a person does. Places are in pixels from the top left.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub enum Input {
    /// `scale` is how many of the screen's pixels make one of a page.
    Resize {
        size: [usize; 2],
        scale: f64,
    },
    /// A button goes down: to orbit and choose, or else to pan.
    Press {
        at: [f64; 2],
        pans: bool,
    },
    Move {
        at: [f64; 2],
    },
    /// If it ends a click that `adds`, what was chosen before stays.
    Release {
        adds: bool,
    },
    /// Notches are positive away from the person.
    Wheel {
        at: [f64; 2],
        notches: f64,
    },
    Key {
        key: char,
    },
    /// As a drag by some pixels does. It ends any drag of a button: it comes from keys, or from two fingers.
    Nudge {
        by: [f64; 2],
        pans: bool,
    },
    /// The next model is another one: it is fitted, whole and uncut.
    Forget {},
}

/// A body, or one of its entities.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Choice {
    pub body: String,
    pub place: Option<(Entity, usize)>,
}

#[derive(Clone, Copy)]
struct Section {
    axis: usize,
    at: f64,
    /// 1 if what is beyond `at` is cut away, and -1 if what is before it.
    side: f64,
    flipped: bool,
}

#[derive(Clone, Copy)]
enum Drag {
    /// It may yet be a click.
    Held {
        pans: bool,
    },
    Moving {
        pans: bool,
    },
    Sliding(Rect),
}

/// A model, a camera, and what has been chosen.
pub struct Viewport {
    model: Model,
    orbit: Orbit,
    /// Whether a person has moved the camera since it was fitted.
    steered: bool,
    size: [usize; 2],
    scale: f64,
    section: Option<Section>,
    annotated: bool,
    hidden: FxHashSet<String>,
    /// The position of the first body that is listed.
    scrolled: usize,
    drag: Option<(Drag, Vec2)>,
    /// What is selected, oldest first.
    pub chosen: Vec<Choice>,
    /// Lines of text at the bottom.
    pub caption: Vec<String>,
}

impl Default for Viewport {
    fn default() -> Self {
        let (model, orbit, hidden, chosen, caption) = Default::default();
        Self {
            model,
            orbit,
            steered: false,
            size: [800, 600],
            scale: 1.0,
            section: None,
            annotated: true,
            hidden,
            scrolled: 0,
            drag: None,
            chosen,
            caption,
        }
    }
}

impl Viewport {
    /// Its width and height in pixels.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// The shape of a body of the model.
    pub fn shape(&self, id: &str) -> Option<&Shape> {
        self.model.find(id).map(|item| &item.body.shape)
    }

    /// Whether a person has hidden a body.
    pub fn hides(&self, id: &str) -> bool {
        self.hidden.contains(id)
    }

    /// Shows another model. The camera stays, unless there was nothing to see before. What was chosen on a body that has
    /// changed is dropped, since its indices now mean something else.
    pub fn set_model(&mut self, model: Model) {
        let address = |model: &Model, id: &str| model.find(id).map(|item| item.body.shape.address());
        self.chosen.retain(|choice| match choice.place {
            Some(_) => address(&model, &choice.body) == address(&self.model, &choice.body),
            None => model.find(&choice.body).is_some(),
        });
        self.scrolled = self.scrolled.min(model.items.len().saturating_sub(self.rows()));
        if std::mem::replace(&mut self.model, model).items.is_empty() && !self.steered {
            self.act(Action::Fit);
        }
    }

    fn shown(&self) -> impl Iterator<Item = &Item> {
        self.model.items.iter().filter(|item| !self.hides(&item.id))
    }

    fn aids(&self) -> &[Aid] {
        if self.annotated { &self.model.aids } else { &[] }
    }

    fn bounds(&self) -> Bounds {
        let all = Bounds::around(self.shown().map(|item| item.bounds).chain(self.aids().iter().map(Aid::bounds)));
        if all.is_empty() { Bounds::ball(Vec3::zero(), 50.0) } else { all }
    }

    fn section_range(&self, axis: usize) -> Range {
        let bounds = self.bounds().grown(SLACK);
        [bounds.min[axis], bounds.max[axis]]
    }

    fn extent(&self) -> Vec2 {
        Vec2::from(self.size.map(|side| side.max(1) as f64))
    }

    fn setting(&self) -> (View, Vec<Body>, Vec<Arc<Mesh>>, Options) {
        let plane = |Section { axis, at, side, .. }| {
            let mut way = Vec3::zero();
            way[axis] = 1.0;
            [way * at, way * side]
        };
        let options = Options {
            size: self.size,
            section: self.section.map(plane),
            aids: self.aids().to_vec(),
            ..Options::default()
        };
        let marked = |item: &Item| {
            let mut body = item.body.clone();
            for choice in self.chosen.iter().filter(|choice| choice.body == item.id) {
                match choice.place {
                    Some(place) => body.highlights.push(place),
                    None => body.color = crate::stage::HIGHLIGHT,
                }
            }
            (body, item.mesh.clone())
        };
        let (bodies, meshes) = self.shown().map(marked).unzip();
        (View::parallel(self.orbit.aim(), self.orbit.pixel, self.bounds(), self.size), bodies, meshes, options)
    }

    /// The model, and what is written over it.
    pub(crate) fn frame(&self) -> (Stage, Canvas) {
        let (view, bodies, meshes, options) = self.setting();
        let mut canvas = Canvas::new(self.size, vec![[0; 4]; self.size[0] * self.size[1]], 1.0);
        overlay::write(&mut canvas, &view, None, &options);
        self.write_controls(&mut canvas);
        (Stage::new(&view, &bodies, &meshes, &options), canvas)
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Fit => {
                self.orbit.fit(self.bounds(), self.extent());
                self.steered = false;
            }
            Action::Look(side) => {
                self.orbit.look_from(side);
                self.act(Action::Fit);
            }
            Action::Section(axis) => {
                let (at, side) = (lerp(self.section_range(axis), 0.5), sign(self.orbit.aim().z[axis] >= 0.0));
                self.section = match self.section.filter(|section| section.axis == axis) {
                    None => Some(Section { axis, at, side, flipped: false }),
                    Some(cut) => (!cut.flipped).then_some(Section { side: -cut.side, flipped: true, ..cut }),
                };
            }
            Action::Annotations => self.annotated = !self.annotated,
            Action::Body(position) => {
                let id = self.model.items[position].id.clone();
                self.chosen.retain(|choice| choice.body != id);
                if !self.hidden.remove(&id) {
                    self.hidden.insert(id);
                }
            }
            Action::Slide => {}
        }
    }

    fn click(&mut self, at: Vec2, adds: bool) {
        let (view, bodies, meshes, options) = self.setting();
        let found =
            choose::at(&Sight::new(&bodies, &meshes, model::deflection, &options), &view, at, CLOSE * self.scale);
        let choice = found.and_then(|(body, place)| Some(Choice { body: self.shown().nth(body)?.id.clone(), place }));
        if !adds {
            self.chosen.clear();
        }
        let was_chosen = self.chosen.extract_if(.., |old| Some(&*old) == choice.as_ref()).count() > 0;
        self.chosen.extend(choice.filter(|_| !was_chosen));
    }

    /// Whether anything moved.
    fn drag_to(&mut self, to: Vec2) -> bool {
        let Some((drag, from)) = self.drag else { return false };
        match drag {
            Drag::Held { .. } if from.distance(to) < CLOSE * self.scale => return false,
            Drag::Held { pans } | Drag::Moving { pans } => {
                if pans {
                    self.orbit.pan(to - from);
                } else {
                    self.orbit.turn((to - from) * (0.008 / self.scale), self.bounds().center());
                }
                (self.drag, self.steered) = (Some((Drag::Moving { pans }, to)), true);
            }
            Drag::Sliding(rect) => {
                let share = ((to.x - rect.0[0][0]) / rect.width(0)).clamp(0.0, 1.0);
                self.section = self.section.map(|cut| Section { at: lerp(self.section_range(cut.axis), share), ..cut });
            }
        }
        true
    }

    /// Does what a person asks. Gives whether it must be painted again.
    pub fn input(&mut self, input: Input) -> bool {
        let control = |at: [f64; 2]| self.controls().into_iter().find(|control| control.rect.contains(at.into()));
        match input {
            Input::Resize { size, scale } => {
                (self.size, self.scale) = (size, scale.clamp(0.5, 8.0));
                if !self.steered {
                    self.act(Action::Fit);
                }
            }
            Input::Press { at, pans } => match control(at) {
                Some(slider) if slider.action == Action::Slide => {
                    self.drag = Some((Drag::Sliding(slider.rect), at.into()));
                    self.drag_to(at.into());
                }
                Some(button) => self.act(button.action),
                None => self.drag = Some((Drag::Held { pans }, at.into())),
            },
            Input::Move { at } => return self.drag_to(at.into()),
            Input::Release { adds } => match self.drag.take() {
                Some((Drag::Held { .. }, at)) => self.click(at, adds),
                _ => return false,
            },
            Input::Wheel { at, notches } => match control(at).map(|control| control.action) {
                Some(Action::Body(_)) => {
                    let last = self.model.items.len().saturating_sub(self.rows());
                    self.scrolled = ((self.scrolled as f64 - 3.0 * notches).round() as usize).min(last);
                }
                _ => {
                    self.orbit.zoom(1.2f64.powf(notches.clamp(-10.0, 10.0)), Vec2::from(at) - self.extent() / 2.0);
                    self.steered = true;
                }
            },
            Input::Nudge { by, pans } => {
                self.drag = Some((Drag::Moving { pans }, Vec2::zero()));
                self.drag_to(by.into());
                self.drag = None;
            }
            Input::Forget {} => *self = Self { size: self.size, scale: self.scale, ..Self::default() },
            Input::Key { key: '\u{1b}' } => self.chosen.clear(),
            Input::Key { key: key @ ('+' | '=' | '-') } => {
                self.orbit.zoom(1.2f64.powf(sign(key != '-')), Vec2::zero());
                self.steered = true;
            }
            Input::Key { key: key @ ('\r' | ' ') } => self.click(self.extent() / 2.0, key == ' '),
            Input::Key { key: key @ ('[' | ']') } => {
                let slid = |cut: Section| {
                    let [from, to] = self.section_range(cut.axis);
                    Section { at: (cut.at + sign(key == ']') * (to - from) / 40.0).clamp(from, to), ..cut }
                };
                self.section = self.section.map(slid);
            }
            Input::Key { key: 'h' | 'H' } if self.chosen.is_empty() => self.hidden.clear(),
            Input::Key { key: 'h' | 'H' } => self.hidden.extend(self.chosen.drain(..).map(|choice| choice.body)),
            Input::Key { key } => match BUTTONS.iter().find(|button| button.1 == key.to_ascii_lowercase()) {
                Some(button) => self.act(button.2),
                None => return false,
            },
        }
        true
    }
}
