//! Pictures of a body that is coloured by what was found on it.

use crate::failure::{Failure, Result};
use crate::scene::Scene;
use kernel_adapter::{Shape, Vec3};
use render::{Aid, Body, Camera, Color, Options, Paint, Painter};

/// Where nothing was found.
pub const PLAIN: Color = [0.78, 0.8, 0.82, 1.0];

/// As a PNG file: from one side, and from the other.
pub fn picture(
    scene: &Scene,
    shape: &Shape,
    paint: Paint,
    toward: Vec3,
    aids: Vec<Aid>,
    legend: Vec<(Color, String)>,
) -> Result<Vec<u8>> {
    let (mut options, mut body) = (Options::default(), Body::new(shape.clone(), PLAIN));
    (options.camera, options.size, options.aids, options.legend) =
        (Camera::BothSides(toward), [1200, 600], aids, legend);
    options.painter = if scene.settings.gpu { Painter::Best } else { Painter::Processor };
    body.paint = Some(paint);
    let drawn = render::draw(&[body], &options);
    Ok(drawn.map_err(|error| Failure::new(format!("Cannot draw the body: {error}.")))?.png())
}
