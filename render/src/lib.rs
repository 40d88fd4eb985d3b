//! Pictures of shapes, drawn on the processor: no GPU or display is needed.
//!
//! ```
//! use kernel_adapter::{Shape, Vec3};
//! use occtmcp_render::{Body, Options, draw};
//!
//! let ring = Shape::torus(Vec3::new(0.0, 0.0, 0.0), Vec3::unit_z(), 20.0, 5.0)?;
//! let picture = draw(&[Body::new(ring, [0.8, 0.7, 0.3, 1.0])], &Options::default())?;
//! assert_eq!(picture.pixels.len(), 800 * 600);
//! assert!(picture.png().starts_with(b"\x89PNG"));
//! # Ok::<(), occtmcp_render::Error>(())
//! ```

mod aids;
mod camera;
mod raster;
mod stage;

pub use aids::{Aid, Color};
pub use camera::{Camera, Side};

use kernel_adapter::Shape;

/// A shape and its colour.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Body {
    /// What is drawn.
    pub shape: Shape,
    /// Red, green, blue and opacity, from 0 to 1.
    pub color: [f64; 4],
}

impl Body {
    /// A shape in one colour.
    pub fn new(shape: Shape, color: [f64; 4]) -> Self {
        Self { shape, color }
    }
}

/// What is shown of a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Lit faces, with edges and outlines.
    #[default]
    ShadedWithEdges,
    /// Lit faces.
    Shaded,
    /// Lit faces with highlights.
    Rendered,
    /// Each triangle lit as the plane that it is.
    Flat,
    /// Every edge and outline, and no faces.
    Wireframe,
    /// Every edge and outline, through faint faces.
    Xray,
}

/// How a picture is drawn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Where it is seen from.
    pub camera: Camera,
    /// Its width and height in pixels.
    pub size: [usize; 2],
    /// What is shown.
    pub mode: Mode,
    /// Red, green, blue and opacity, from 0 to 1.
    pub background: [f64; 4],
    /// A body that needs more triangles is refused.
    pub most_triangles: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            camera: Camera::Iso,
            size: [800, 600],
            mode: Mode::default(),
            background: [0.95, 0.95, 0.95, 1.0],
            most_triangles: 20_000_000,
        }
    }
}

/// Why nothing was drawn.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The options describe no picture.
    #[error("{0}")]
    Options(&'static str),
    /// A body could not be meshed.
    #[error(transparent)]
    Kernel(#[from] kernel_adapter::Error),
}

/// A finished picture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Picture {
    /// Its width and height.
    pub size: [usize; 2],
    /// Red, green, blue and opacity, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    /// As a PNG file.
    pub fn png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0] as u32, self.size[1] as u32);
        encoder.set_color(png::ColorType::Rgba);
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(self.pixels.as_flattened()));
        written.expect("a picture has as many pixels as its size says");
        bytes
    }
}

/// Draws bodies. The same input gives the same pixels, whatever the number of threads.
pub fn draw(bodies: &[Body], options: &Options) -> Result<Picture, Error> {
    if bodies.is_empty() || options.size.contains(&0) {
        return Err(Error::Options("a picture needs a body, and at least one pixel each way"));
    }
    Ok(Picture { size: options.size, pixels: raster::paint(&stage::Stage::new(bodies, options)?, options) })
}
