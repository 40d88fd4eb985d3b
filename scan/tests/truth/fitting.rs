//! Solids from meshes.

use crate::support::*;
use kernel_adapter::{Region, Wire};
use occtmcp_scan::{Fitted, fit_solid};

fn kinds(shape: &Shape) -> Vec<String> {
    let mut all = Vec::from_iter(shape.faces().iter().map(|face| format!("{:?}", face.surface_type())));
    all.sort();
    all
}

/// It is valid, and no farther from its mesh than it says.
#[track_caller]
fn fitted(mesh: &Shape, tolerance: Option<f64>) -> Fitted {
    let fitted = fit_solid(mesh, tolerance).unwrap_or_else(|error| panic!("{error}, of a volume of {}", mesh.volume()));
    assert!(fitted.shape.check().is_empty() && fitted.deviation <= fitted.tolerance);
    let [triangles, solid] = [mesh, &fitted.shape].map(exact);
    let all = [solid.departures(&triangles, 7000, false), triangles.departures(&solid, 3000, false)].concat();
    assert!(all.iter().all(|each| each.distance <= fitted.deviation));
    fitted
}

#[track_caller]
fn comes_back(shape: &Shape, random: &mut fastrand::Rng) {
    for quality in [MeshQuality::new(0.1, 0.5), MeshQuality::new(0.01, 0.2)] {
        let back = fitted(&saved(&shape.transformed(&pose(random)).unwrap(), quality), None).shape;
        assert_eq!(kinds(&back), kinds(shape));
        about(back.volume() / shape.volume(), 1.0, 1e-6);
    }
}

#[test]
fn parts_come_back_from_two_qualities_in_any_pose() {
    let (mut random, cube) = (fastrand::Rng::with_seed(6), block(O, v(20, 24, 28)));
    let every_edge = Vec::from_iter(0..12);
    let parts = [
        bracket(),
        cube.fillet(&every_edge, 3.0).unwrap().0,
        rod(O, Z, 60.0, 10.0).union(&Shape::cone(Z * 10.0, Z, 60.0, 59.0, 1.0).unwrap()).unwrap(),
        rod(O, Z, 8.0, 40.0)
            .union(&Shape::cone(Z * 40.0, Z, 8.0, 5.0, 12.0).unwrap())
            .unwrap()
            .subtract(&rod(v(-9, 0, 20), X, 3.0, 18.0))
            .unwrap(),
        Shape::torus(O, Z, 12.0, 3.0).unwrap().union(&Shape::sphere(X * 12.0, 6.0).unwrap()).unwrap(),
        cube.subtract(&Shape::sphere(v(10, 12, 14), 5.0).unwrap()).unwrap(),
    ];
    parts.iter().for_each(|part| comes_back(part, &mut random));
}

#[test]
fn a_plane_through_the_tip_of_a_cone_gives_two_straight_edges() {
    let part = block(O, v(20, 20, 10)).subtract(&Shape::cone(v(0, 10, 0), X, 7.5, 0.0, 10.0).unwrap()).unwrap();
    let moved = part.transformed(&pose(&mut fastrand::Rng::with_seed(9))).unwrap();
    let back = fitted(&saved(&moved, MeshQuality::new(0.1, 0.5)), None).shape;
    assert_eq!((kinds(&back), back.edges().len()), (kinds(&part), part.edges().len()));
    about(back.volume() / part.volume(), 1.0, 1e-6);
}

#[test]
fn a_triangle_with_no_area_gives_no_plane_a_spike() {
    let cone = Shape::cone(v(5, -10, -5), X, 10.0, 0.0, 20.0).unwrap();
    let part = block(v(-10, -10, -5), v(20, 20, 10)).union(&cone).unwrap();
    (0..3).for_each(|seed| comes_back(&part, &mut fastrand::Rng::with_seed(seed)));
}

fn prism(corners: impl Iterator<Item = Vec3>) -> Shape {
    Region::new(&Wire::polygon(&Vec::from_iter(corners), true).unwrap()).unwrap().extrude(Z, 10.0).unwrap()
}

#[test]
fn a_hexagon_stays_a_hexagon_and_a_shallow_ridge_a_ridge() {
    let mut random = fastrand::Rng::with_seed(7);
    for sides in [6, 8] {
        comes_back(
            &prism((0..sides).map(|k| Frame::new(O, Z).radial(f64::from(k) * TAU / f64::from(sides)).0 * 9.0)),
            &mut random,
        );
    }
    comes_back(&prism([v(0, 0, 0), v(40, 0, 0), v(40, 10, 0), v(20, 11, 0), v(0, 10, 0)].into_iter()), &mut random);
}

#[test]
fn a_tolerance_below_the_sagitta_keeps_a_polygon() {
    let mesh = saved(&rod(O, Z, 10.0, 10.0), MeshQuality::new(1.0, 0.5));
    assert_eq!(fitted(&mesh, None).shape.faces().len(), 3);
    assert!(kinds(&fitted(&mesh, Some(0.01)).shape).iter().all(|kind| kind == "Plane"));
}

#[test]
fn round_sizes_are_exact_and_others_are_kept() {
    let plate = block(O, v(50, 30, 6.35))
        .subtract(&rod(v(10, 15, 0), Z, 2.5, 9.0))
        .unwrap()
        .subtract(&rod(v(40, 15, 0), Z, 2.5037, 9.0))
        .unwrap();
    let back = fitted(
        &saved(&plate.transformed(&pose(&mut fastrand::Rng::with_seed(8))).unwrap(), MeshQuality::new(0.05, 0.4)),
        None,
    )
    .shape;
    let mut areas = Vec::from_iter(
        back.faces().iter().filter(|face| face.surface_type() == SurfaceType::Cylinder).map(|face| face.area()),
    );
    areas.sort_by(f64::total_cmp);
    about(areas[0], 5.0 * PI * 6.35, 1e-8);
    about(areas[1], 5.0074 * PI * 6.35, 2e-4);
}

#[test]
fn a_freeform_wall_becomes_one_spline() {
    let oval = rod(O, Z, 10.0, 12.0).stretch(O, v(1.7, 1, 1)).unwrap().0.subtract(&rod(O, Z, 3.0, 12.0)).unwrap();
    let back = fitted(&saved(&oval, MeshQuality::new(0.02, 0.3)), None).shape;
    assert_eq!(kinds(&back), ["BSpline", "Cylinder", "Plane", "Plane"]);
    about(back.volume() / oval.volume(), 1.0, 2e-4);
}

#[test]
fn a_closed_freeform_surface_is_refused_with_its_place() {
    let egg = Shape::sphere(O, 10.0).unwrap().stretch(O, v(1, 1.3, 1.7)).unwrap().0;
    let message = fit_solid(&saved(&egg, MeshQuality::new(0.1, 0.4)), None).unwrap_err().to_string();
    assert!(message.contains("freeform region") && message.contains("near ("), "{message}");
}

#[test]
fn a_noisy_scan_becomes_the_part() {
    let (part, mut random) = (bracket(), fastrand::Rng::with_seed(9));
    let scan = scanned(&part, 0.6, 0.015, &mut random);
    let back = fitted(&Shape::from_triangles(&scan.points, &scan.triangles).unwrap(), None);
    assert_eq!(kinds(&back.shape), kinds(&part));
    about(back.shape.volume() / part.volume(), 1.0, 1e-4);
    about(back.noise, 0.015, 0.005);
}
