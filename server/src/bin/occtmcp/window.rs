//! `occtmcp view`: a window on the scene.

use anyhow::{Context, Result, anyhow};
use occtmcp::Settings;
use occtmcp::viewer::host::{GLANCE, Host, News, Watcher};
use occtmcp::viewer::{Input, Screen};
use std::sync::Arc;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::ModifiersState;
use winit::window::{Window, WindowId};

/// How far a touchpad scrolls for one notch of a wheel.
const NOTCH: f64 = 50.0;

struct Application {
    host: Host,
    title: String,
    shown: Option<(Screen, Arc<Window>)>,
    pointer: [f64; 2],
    keys: ModifiersState,
    ended: Result<()>,
}

fn size_of(window: &Window) -> Input {
    let size = window.inner_size();
    Input::Resize { size: [size.width as usize, size.height as usize], scale: window.scale_factor() }
}

impl Application {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let wanted = Window::default_attributes().with_title(&self.title).with_inner_size(LogicalSize::new(1100, 750));
        let window = Arc::new(events.create_window(wanted).context("Cannot open a window")?);
        let screen = pollster::block_on(Screen::open(window.clone()))
            .context("The viewer needs a Vulkan, Metal or Direct3D 12 driver")?;
        self.host.viewport.input(size_of(&window));
        self.shown = Some((screen, window));
        Ok(())
    }

    /// A viewer that cannot write its files is still worth looking at.
    fn refresh(&self, written: Result<(), occtmcp::Failure>) {
        written.unwrap_or_else(|failure| eprintln!("{failure}"));
        self.shown.iter().for_each(|(_, window)| window.request_redraw());
    }

    fn input(&mut self, event: WindowEvent) -> Option<Input> {
        let (at, adds) = (self.pointer, self.keys.shift_key() || self.keys.control_key() || self.keys.super_key());
        Some(match event {
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => size_of(&self.shown.as_ref()?.1),
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = position.into();
                Input::Move { at: self.pointer }
            }
            WindowEvent::MouseInput { state: ElementState::Pressed, button, .. } => {
                Input::Press { at, pans: button != MouseButton::Left || self.keys.shift_key() }
            }
            WindowEvent::MouseInput { .. } => Input::Release { adds },
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => {
                Input::Wheel { at, notches: lines.into() }
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(by), .. } => {
                Input::Wheel { at, notches: by.y / NOTCH }
            }
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() && !event.repeat => {
                Input::Key { key: event.logical_key.to_text()?.chars().next()? }
            }
            _ => return None,
        })
    }
}

impl ApplicationHandler<News> for Application {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.shown.is_none() {
            self.ended = self.open(events).inspect_err(|_| events.exit());
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, news: News) {
        let written = self.host.hear(news);
        self.refresh(written);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested => {
                self.shown.iter_mut().for_each(|(screen, _)| screen.show(&self.host.viewport))
            }
            WindowEvent::ModifiersChanged(keys) => self.keys = keys.state(),
            event => {
                if self.input(event).is_some_and(|input| self.host.viewport.input(input)) {
                    let written = self.host.publish();
                    self.refresh(written);
                }
            }
        }
    }

    /// The surface must go while the display is still connected.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.shown = None;
    }
}

pub fn show(settings: Settings) -> Result<()> {
    let events = EventLoop::<News>::with_user_event().build().map_err(|_| {
        anyhow!("There is no display to open a window on. Without one, `occtmcp call render_preview` draws the scene to a file.")
    })?;
    let (host, title) = (Host::claim(&settings.scene)?, format!("occtmcp: {}", settings.scene.display()));
    let proxy = events.create_proxy();
    std::thread::spawn(move || {
        let mut watcher = Watcher::new(settings);
        while watcher.look().into_iter().all(|news| proxy.send_event(news).is_ok()) {
            std::thread::sleep(GLANCE);
        }
    });
    let mut application =
        Application { host, title, shown: None, pointer: [0.0; 2], keys: ModifiersState::empty(), ended: Ok(()) };
    events.run_app(&mut application)?;
    application.ended
}
