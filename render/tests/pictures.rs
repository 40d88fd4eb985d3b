//! Pictures, from both painters, and what is under their pixels.

use kernel_adapter::{Entity, Shape, Vec3};
use occtmcp_render::*;

const ORIGIN: Vec3 = Vec3::new(0.0, 0.0, 0.0);

fn bodies() -> Vec<Body> {
    let block = Shape::cuboid(Vec3::new(-20.0, -15.0, 0.0), Vec3::new(40.0, 30.0, 10.0)).unwrap();
    let mut part = Body::new(
        block.subtract(&Shape::cylinder(ORIGIN, Vec3::unit_z(), 6.0, 10.0).unwrap()).unwrap(),
        [0.7, 0.7, 0.75, 1.0],
    );
    part.highlights = vec![(Entity::Face, 0), (Entity::Edge, 5)];
    vec![part, Body::new(Shape::sphere(Vec3::new(12.0, 0.0, 16.0), 6.0).unwrap(), [0.2, 0.4, 0.9, 0.5])]
}

fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    (options.size, options.painter, options.axes) = ([320, 240], Painter::Processor, false);
    change(&mut options);
    options
}

/// It needs a driver, such as Mesa's lavapipe. `.ci/run` has one.
#[test]
#[ignore = "needs a Vulkan, Metal or Direct3D driver"]
fn wgpu_paints_what_the_processor_does() {
    for (mode, camera) in
        [(Mode::ShadedWithEdges, Camera::Iso), (Mode::Rendered, Camera::Four), (Mode::Xray, Camera::From(Side::Front))]
    {
        let [ours, theirs] = [Painter::Processor, Painter::Gpu].map(|painter| {
            draw(&bodies(), &options(|all| (all.mode, all.camera, all.painter) = (mode, camera, painter)))
                .unwrap()
                .pixels
        });
        let differs = |(a, b): &(&[u8; 4], &[u8; 4])| (0..4).any(|channel| a[channel].abs_diff(b[channel]) > 8);
        let count = ours.iter().zip(&theirs).filter(differs).count();
        assert!(count * 200 < ours.len(), "{count} pixels differ in {mode:?}");
    }
}

#[test]
fn a_pixel_is_picked_just_where_it_is_drawn() {
    for camera in [Camera::Iso, Camera::From(Side::Top), Camera::From(Side::Left)] {
        let options = options(|all| (all.camera, all.mode, all.background) = (camera, Mode::Shaded, [0.0; 4]));
        let (bodies, mut hits) = (&[Body::new(bodies().remove(0).shape, [1.0; 4])], 0);
        for (at, pixel) in draw(bodies, &options)
            .unwrap()
            .pixels
            .iter()
            .enumerate()
            .step_by(331)
            .filter(|pixel| [0, 255].contains(&pixel.1[3]))
        {
            let picked = pick(bodies, &options, [(at % 320) as f64 + 0.5, (at / 320) as f64 + 0.5]).unwrap();
            assert_eq!(picked.is_some(), pixel[3] == 255, "pixel {at} of {camera:?}");
            hits += usize::from(picked.is_some());
        }
        assert!(hits > 25);
    }
}

#[test]
fn a_parallel_view_is_fitted_to_the_model() {
    let picture =
        draw(&bodies()[..1], &options(|all| (all.camera, all.background) = (Camera::From(Side::Front), [0.0; 4])))
            .unwrap();
    let drawn = picture.pixels[120 * 320..][..320].iter().filter(|pixel| pixel[3] > 0).count();
    assert!((256..300).contains(&drawn), "{drawn}");
}

#[test]
fn a_section_is_filled_and_picked_on_its_plane() {
    let options =
        options(|all| (all.camera, all.section) = (Camera::From(Side::Front), Some([ORIGIN, -Vec3::unit_y()])));
    let (bodies, at) = (&bodies()[..1], |x: usize| [x as f64, 120.0]);
    let [cut, bore] = [60, 160].map(|x| pick(bodies, &options, at(x)).unwrap().unwrap());
    assert!(cut.face.is_none() && cut.point.y.abs() < 1e-9 && bore.face.is_some() && (bore.point.y - 6.0).abs() < 1e-9);
    let pixels = draw(bodies, &options).unwrap().pixels;
    assert!(pixels[120 * 320 + 40..][..60].iter().all(|pixel| pixel[0] > pixel[2]));
}

#[test]
fn a_png_file_has_the_pixels_of_its_picture() {
    let mut picture = draw(&bodies(), &options(|_| {})).unwrap();
    let decoded = |picture: &Picture| {
        let mut reader = png::Decoder::new(std::io::Cursor::new(picture.png())).read_info().unwrap();
        let mut samples = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut samples).unwrap();
        samples
    };
    assert_eq!(decoded(&picture), picture.pixels.as_flattened());
    picture.pixels.iter_mut().for_each(|pixel| *pixel = [pixel[1], pixel[1], pixel[1], 255]);
    assert_eq!(decoded(&picture), Vec::from_iter(picture.pixels.iter().map(|pixel| pixel[1])));
}
