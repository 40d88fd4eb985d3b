//! Pictures and technical drawings of shapes. Pictures are drawn on a GPU if there is one; none is needed.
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
//!
//! What this documentation shows is stable. The hidden modules serve the project's other crates, and may change.

mod aids;
mod camera;
mod canvas;
#[doc(hidden)]
pub mod chart;
mod dimension;
#[doc(hidden)]
pub mod drawing;
mod explode;
mod figure;
#[doc(hidden)]
pub mod font;
mod gpu;
mod overlay;
mod pick;
mod raster;
mod stage;
#[doc(hidden)]
pub mod viewport;

pub use aids::{Aid, Color};
pub use camera::{Camera, Side};
pub use explode::exploded;
pub use pick::{Picked, pick};

use camera::View;
use kernel_adapter::numeric::tolerance::{COARSEST_MESH, FINEST_MESH, NEAR};
use kernel_adapter::{Bounds, Entity, Mesh, MeshQuality, Shape, Vec3};
use std::sync::Arc;

/// However close the view, a mesh is no finer than this share of the model's diagonal.
const FINEST_SHARE: f64 = 1e-5;

/// A shape and its colour.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Body {
    /// What is drawn.
    pub shape: Shape,
    /// Its colour.
    pub color: Color,
    /// The faces, edges and vertices that stand out, by index.
    pub highlights: Vec<(Entity, usize)>,
    /// Colours for its surface, in place of the one.
    pub paint: Option<Paint>,
}

/// A mesh of a body, with a colour for each triangle.
#[derive(Clone, Debug)]
pub struct Paint {
    mesh: Arc<Mesh>,
    colors: Vec<Color>,
}

impl Paint {
    /// Triangles beyond the last colour have the body's.
    pub fn new(mesh: Mesh, colors: Vec<Color>) -> Self {
        Self { mesh: Arc::new(mesh), colors }
    }
}

impl Body {
    /// A shape in one colour.
    pub fn new(shape: Shape, color: Color) -> Self {
        Self { shape, color, highlights: Vec::new(), paint: None }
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

/// What paints a picture. All give the same, but for rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Painter {
    /// A GPU if there is one that can take the picture, and otherwise the processor.
    #[default]
    Best,
    /// The processor, on all its cores.
    Processor,
    /// wgpu, even on a driver that only imitates a GPU.
    Gpu,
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
    /// What is behind the model.
    pub background: Color,
    /// A point and the normal of a plane. What is on the side that the normal points to is cut away.
    pub section: Option<[Vec3; 2]>,
    /// The entities that get their indices written on them, where they are seen.
    pub labels: Option<Entity>,
    /// Whether the axes and a scale are shown in the corners.
    pub axes: bool,
    /// What is shown besides the bodies.
    pub aids: Vec<Aid>,
    /// What the colours mean.
    pub legend: Vec<(Color, String)>,
    /// What paints it.
    pub painter: Painter,
    /// Bodies that need more triangles are refused.
    pub most_triangles: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            camera: Camera::Iso,
            size: [800, 600],
            mode: Mode::default(),
            background: [0.95, 0.95, 0.95, 1.0],
            section: None,
            labels: None,
            axes: true,
            aids: Vec::new(),
            legend: Vec::new(),
            painter: Painter::default(),
            most_triangles: 20_000_000,
        }
    }
}

impl Options {
    /// The panels of the picture, and how finely its bodies are meshed.
    fn frame(&self, bodies: &[Body]) -> Result<(Vec<View>, MeshQuality), Error> {
        if self.section.is_some_and(|[_, normal]| kernel_adapter::numeric::unit(normal) == Vec3::new(0.0, 0.0, 0.0)) {
            return Err(Error::options("section.normal must not be the zero vector"));
        }
        let model = Bounds::of_shapes(bodies.iter().map(|body| &body.shape))
            .union(Bounds::around(self.aids.iter().map(Aid::bounds)));
        let views = camera::views(self.camera, model, self.size)?;
        let pixel = views.iter().map(View::pixel).fold(f64::MAX, f64::min);
        let mut quality =
            MeshQuality::new((0.2 * pixel).max(FINEST_SHARE * model.diagonal()).clamp(FINEST_MESH, COARSEST_MESH), 0.5);
        quality.most_triangles = self.most_triangles;
        Ok((views, quality))
    }

    fn is_dark(&self) -> bool {
        let [red, green, blue, opacity] = self.background;
        opacity > 0.5 && red + green + blue < 1.2
    }

    /// How far a point is into what the section cuts away.
    fn cut_depth(&self, point: Vec3) -> f64 {
        use kernel_adapter::numeric::tolerance::noise;
        use kernel_adapter::numeric::{InnerSpace, unit};
        // A face that lies in the plane counts as cut away, and the cut's own face takes its place.
        self.section.map_or(-1.0, |[origin, normal]| (point - origin).dot(unit(normal)) + NEAR + noise(origin))
    }
}

/// Why nothing was drawn.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The options describe no picture, or no drawing.
    #[error("{0}")]
    Options(String),
    /// wgpu was asked for, and could not do it.
    #[error("the GPU failed: {0}")]
    Gpu(String),
    /// A body could not be meshed or cut.
    #[error(transparent)]
    Kernel(#[from] kernel_adapter::Error),
}

impl Error {
    fn options(message: impl Into<String>) -> Self {
        Self::Options(message.into())
    }
}

/// A finished picture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Picture {
    /// Its width and height.
    pub size: [usize; 2],
    /// Red, green, blue and opacity, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
    /// How many entities are seen but had no room for their labels.
    pub unlabelled: usize,
}

impl Picture {
    /// As a PNG file. That of a drawing, which has only greys, takes one byte for each pixel.
    pub fn png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0] as u32, self.size[1] as u32);
        let is_grey = |&[red, green, blue, alpha]: &[u8; 4]| red == green && red == blue && alpha == u8::MAX;
        let greys = self.pixels.iter().all(is_grey).then(|| Vec::from_iter(self.pixels.iter().map(|pixel| pixel[0])));
        encoder.set_color(if greys.is_some() { png::ColorType::Grayscale } else { png::ColorType::Rgba });
        let samples = greys.as_deref().unwrap_or(self.pixels.as_flattened());
        encoder.set_compression(png::Compression::Fast);
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(samples));
        written.expect("a picture has as many pixels as its size says");
        bytes
    }
}

fn meshes(bodies: &[Body], quality: MeshQuality) -> Result<Vec<Arc<Mesh>>, Error> {
    let shapes = Vec::from_iter(bodies.iter().filter(|body| body.paint.is_none()).map(|body| body.shape.clone()));
    let mut made = Mesh::of_each(&shapes, quality)?.into_iter().map(Arc::new);
    Ok(bodies
        .iter()
        .filter_map(|body| body.paint.as_ref().map(|paint| paint.mesh.clone()).or_else(|| made.next()))
        .collect())
}

fn paint(stage: &stage::Stage, painter: Painter) -> Result<Vec<[u8; 4]>, Error> {
    match painter {
        #[cfg(not(target_family = "wasm"))]
        Painter::Gpu => gpu::offscreen::paint(stage, true).map_err(Error::Gpu),
        #[cfg(not(target_family = "wasm"))]
        Painter::Best => Ok(gpu::offscreen::paint(stage, false).unwrap_or_else(|_| raster::paint(stage))),
        _ => Ok(raster::paint(stage)),
    }
}

/// Draws bodies. On the processor, the same input gives the same pixels whatever the number of threads.
pub fn draw(bodies: &[Body], options: &Options) -> Result<Picture, Error> {
    let (views, quality) = options.frame(bodies)?;
    let meshes = meshes(bodies, quality)?;
    let mut pixels = vec![[0; 4]; options.size[0] * options.size[1]];
    for view in &views {
        let panel = paint(&stage::Stage::new(view, bodies, &meshes, options), options.painter)?;
        for (row, line) in (view.corner[1]..).zip(panel.chunks(view.size[0])) {
            pixels[row * options.size[0] + view.corner[0]..][..line.len()].copy_from_slice(line);
        }
    }
    let mut canvas = canvas::Canvas::new(options.size, pixels, 1.0);
    let sight = options.labels.map(|_| pick::Sight::new(bodies, &meshes, |_| quality.deflection, options));
    let unlabelled =
        views.iter().map(|view| overlay::write(&mut canvas, view, sight.as_ref(), options)).min().unwrap_or(0);
    overlay::legend(&mut canvas, options);
    Ok(Picture { unlabelled, ..canvas.finish() })
}
