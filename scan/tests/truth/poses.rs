//! Aligning and deviations.

use crate::support::*;
use occtmcp_scan::compare::align::Aligning;
use occtmcp_scan::compare::volume::Overlap;
use occtmcp_scan::numbers::{most, rms};

/// How far from its true place any corner of a shape's box ends up, after it is scanned, moved and aligned.
fn misplaced(shape: &Shape, seed: u64, holes: usize) -> f64 {
    let (mut random, model) = (fastrand::Rng::with_seed(seed), exact(shape));
    let motion = pose(&mut random);
    let scan = spoiled(&scanned(shape, 1.2, 0.03, &mut random), &motion, holes, 7.0, &mut random);
    let found =
        model.align(&scan, Aligning { samples: 2000, trim: 0.1, reach: 0.15 * model.size(), iterations: 50 }).unwrap();
    assert!(found.has_converged && found.residual < 0.04, "{}", found.residual);
    most(model.bounds.corners().map(|corner| found.motion.point(motion.point(corner)).distance(corner)))
}

#[test]
fn a_noisy_scan_with_holes_finds_its_pose() {
    (0..3).for_each(|seed| about(misplaced(&bracket(), seed, 5), 0.0, 0.03));
}

#[test]
fn one_small_feature_settles_the_pose_of_a_cube_and_of_a_disc() {
    let cube = block(O, v(30, 30, 30)).subtract(&rod(v(7, 11, 26), Z, 2.5, 9.0)).unwrap();
    let disc = rod(O, Z, 25.0, 10.0).subtract(&rod(v(16, 0, 5), Z, 2.5, 9.0)).unwrap();
    for seed in 0..2 {
        about(misplaced(&cube, seed, 0), 0.0, 0.05);
        about(misplaced(&disc, seed, 0), 0.0, 0.6);
    }
}

#[test]
fn the_deviation_of_a_scan_is_its_noise() {
    let ball = Shape::sphere(O, 20.0).unwrap();
    let scan = scanned(&ball, 1.0, 0.05, &mut fastrand::Rng::with_seed(1));
    // Between three vertices, half of their variance is left.
    about(
        rms(exact(&ball).departures(&scan, 5000, true).iter().map(|each| each.distance)),
        0.05 * 0.5f64.sqrt(),
        0.004,
    );
}

#[test]
fn a_dent_in_the_middle_of_a_flat_face_is_the_worst_place() {
    let plate = block(O, v(100, 100, 10));
    let (whole, dented) = (exact(&plate), exact(&plate.subtract(&Shape::sphere(v(37, 58, 13), 3.4).unwrap()).unwrap()));
    let (place, far) = whole.farthest_of(&dented, &[], 5000);
    about(far, 0.4, 1e-4);
    about(place.distance(v(37, 58, 9.6)), 0.0, 0.05);
}

#[test]
fn a_thin_wall_that_is_out_of_place_has_the_right_sign() {
    let (wall, moved) = (exact(&block(O, v(50, 50, 1))), exact(&block(Z * -0.8, v(50, 50, 1))));
    let top = moved
        .scatter(500)
        .into_iter()
        .find(|sample| sample.normal.z > 0.5 && sample.point.distance(v(25, 25, 0)) < 15.0)
        .unwrap();
    let [robust, nearest] = [true, false].map(|is_robust| wall.departure(top, is_robust).signed.unwrap());
    about(robust, -0.8, 1e-9);
    about(nearest, -0.2, 1e-9);
}

#[test]
fn an_open_scan_still_has_a_volume() {
    let (ball, mut random) = (Shape::sphere(O, 10.0).unwrap(), fastrand::Rng::with_seed(2));
    let scan = spoiled(
        &scanned(&ball, 0.5, 0.01, &mut random),
        &Transform::translation(X * 10.0).unwrap(),
        3,
        1.0,
        &mut random,
    );
    let overlap = Overlap::of([&scan, &exact(&ball)], 20_000);
    about(overlap.volume(&[3])[0], PI * 1250.0 / 3.0, 20.0);
    about(overlap.volume(&[1, 3])[0], PI * 4000.0 / 3.0, 40.0);
}

#[test]
fn a_fine_scan_is_aligned_to_another() {
    let (part, mut random) = (bracket(), fastrand::Rng::with_seed(4));
    let (fixed, motion) = (scanned(&part, 0.6, 0.01, &mut random), pose(&mut random));
    let moving = spoiled(&scanned(&part, 0.7, 0.01, &mut random), &motion, 2, 5.0, &mut random);
    assert!(fixed.triangles.len() > 30_000);
    let how = Aligning { samples: 2000, trim: 0.1, reach: 0.15 * fixed.size(), iterations: 50 };
    let found = fixed.align(&moving, how).unwrap().motion;
    about(most(fixed.bounds.corners().map(|corner| found.point(motion.point(corner)).distance(corner))), 0.0, 0.03);
}
