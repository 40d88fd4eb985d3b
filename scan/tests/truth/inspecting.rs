//! What one mesh is like.

use crate::support::*;
use occtmcp_scan::fit::Kind;
use occtmcp_scan::inspect::chain::segments;
use occtmcp_scan::inspect::slippage::Sliding;
use occtmcp_scan::numbers::Sorted;

#[test]
fn the_primitives_of_a_noisy_scan_with_holes_have_their_sizes() {
    let mut random = fastrand::Rng::with_seed(3);
    let motion = pose(&mut random);
    let found = spoiled(&scanned(&bracket(), 0.6, 0.015, &mut random), &motion, 4, 2.5, &mut random).primitives(0.4);
    let of = |kind: Kind| {
        Vec::from_iter(
            found
                .iter()
                .filter(|each| each.0.primitive.kind == kind && each.1.len() > 200)
                .map(|each| each.0.primitive),
        )
    };
    let ([torus], [boss, bore, hole]) = (&of(Kind::Torus)[..], &of(Kind::Cylinder)[..]) else {
        panic!("{:?}", Kind::ALL.map(|kind| of(kind).len()))
    };
    assert_eq!(of(Kind::Plane).len(), 7);
    let radii = Sorted::from_iter([boss.radius, bore.radius, hole.radius]).0;
    radii.into_iter().zip([4.0, 6.0, 12.0]).for_each(|(found, wanted)| about(found, wanted, 0.01));
    about(torus.second, 3.0, 0.1);
    about(torus.frame.origin.distance(motion.point(Z * 11.0)), 0.0, 0.1);
    about(boss.frame.z.cross(motion.direction(Z)).magnitude(), 0.0, 1e-3);
}

#[test]
fn curvature_is_that_of_the_surface_and_an_edge_has_none() {
    let curvatures = |shape: Shape| Skin::of(&shape, MeshQuality::new(0.01, 0.2)).unwrap().curvatures().of_vertices;
    let ball = curvatures(Shape::sphere(O, 5.0).unwrap());
    (0..2).for_each(|k| about(Sorted::from_iter(ball.iter().map(|bend| bend[k])).quantile(0.5), 0.2, 0.002));
    assert!(curvatures(block(O, v(3, 4, 5))).iter().all(|bend| bend[0].abs() < 1e-9));
    let ring =
        Sorted::from_iter(curvatures(Shape::torus(O, Z, 10.0, 2.0).unwrap()).iter().map(|bend| bend[0] * bend[1]));
    about(ring.quantile(0.02), -1.0 / 16.0, 0.004);
    about(ring.quantile(0.98), 1.0 / 24.0, 0.003);
}

#[test]
fn a_cube_and_a_flange_show_all_their_symmetry_in_any_pose() {
    let mut random = fastrand::Rng::with_seed(4);
    let bolt = |k: i32| rod(Frame::new(O, Z).radial(f64::from(k) * TAU / 5.0).0 * 20.0, Z, 3.0, 6.0);
    let flange = (0..5)
        .fold(rod(O, Z, 30.0, 6.0).union(&rod(O, Z, 8.0, 15.0)).unwrap(), |all, k| all.subtract(&bolt(k)).unwrap());
    let cube = [vec![Some(4); 3], vec![Some(3); 4], vec![Some(2); 6]].concat();
    for (shape, mirrors, orders) in
        [(block(O, v(20, 20, 20)), 9, cube), (flange, 5, vec![Some(5)]), (bracket(), 0, Vec::new())]
    {
        let (planes, axes) = exact(&shape.transformed(&pose(&mut random)).unwrap()).faceted().symmetries(2000, 0.1);
        assert_eq!(planes.iter().filter(|plane| plane.distances.max() <= 0.1).count(), mirrors);
        assert_eq!(Vec::from_iter(axes.iter().map(|axis| axis.order)), orders);
    }
    assert_eq!(exact(&Shape::cone(O, X, 9.0, 3.0, 30.0).unwrap()).faceted().symmetries(1000, 0.1).1[0].order, None);
}

#[test]
fn a_surface_slides_along_itself_as_it_was_made() {
    let swept = |point: &dyn Fn(f64, f64) -> Vec3| {
        let points = (0..1600).map(|at| point(f64::from(at / 40) / 39.0, f64::from(at % 40) / 39.0)).collect();
        let quads = (0..1560).filter(|at| at % 40 < 39).flat_map(|at| [[at, at + 1, at + 41], [at, at + 41, at + 40]]);
        let skin = Skin::new(points, quads.collect()).unwrap();
        skin.slippage(&Vec::from_iter(skin.all()), None)
    };
    let screwed = |pitch: f64| {
        swept(&|s, t| {
            v(
                (10.0 + 8.0 * t) * (3.0 * s).cos(),
                (10.0 + 8.0 * t) * (3.0 * s).sin(),
                2.0 * (6.0 * t).sin() + pitch * 3.0 * s,
            )
        })
    };
    let (drawn, turned, helix) =
        (swept(&|s, t| v(20.0 * t, 3.0 * (7.0 * t).sin(), 30.0 * s)), screwed(0.0), screwed(2.0));
    assert_eq!([drawn.kind, turned.kind, helix.kind], [Sliding::Extrusion, Sliding::Revolution, Sliding::Helix]);
    [drawn, turned, helix].iter().for_each(|each| about(each.direction.unwrap().z.abs(), 1.0, 1e-3));
    about(helix.pitch.unwrap(), 2.0, 0.05);
    assert_eq!(swept(&|s, t| v(20.0 * s, 20.0 * t, 3.0 * (5.0 * s).sin() * (6.0 * t).cos())).kind, Sliding::Freeform);
}

#[test]
fn the_wall_of_a_scanned_tube_has_its_thickness() {
    let tube = rod(O, Z, 15.0, 60.0).subtract(&rod(O, Z, 12.0, 60.0)).unwrap();
    let rays = scanned(&tube, 1.0, 0.02, &mut fastrand::Rng::with_seed(5)).thicknesses(1000, 0.0);
    about(Sorted::from_iter(rays.into_iter().filter_map(|ray| ray.1)).quantile(0.5), 3.0, 0.02);
}

#[test]
fn a_slot_is_two_lines_and_two_arcs_wherever_its_chain_starts() {
    let end = |side: f64| {
        steps([-FRAC_PI_2, FRAC_PI_2], 12).map(move |angle| v(10.0 + 4.0 * angle.cos(), 4.0 * angle.sin(), 0) * side)
    };
    let mut points = Vec::from_iter(end(1.0).chain([v(0, 4, 0)]).chain(end(-1.0)).chain([v(0, -4, 0)]));
    for _ in 0..points.len() {
        points.rotate_left(1);
        let found = segments(&points, true, 0.01);
        assert_eq!((found.len(), found.iter().filter_map(|each| each.arc).count()), (4, 2));
        found.iter().filter_map(|each| each.arc).for_each(|arc| about(arc.radius * arc.turn, 4.0 * PI, 1e-6));
    }
    let hexagon = Vec::from_iter((0..6).map(|k| Frame::new(O, Z).radial(f64::from(k) * TAU / 6.0).0));
    assert!(segments(&hexagon, true, 0.01).iter().map(|each| each.arc.is_none()).eq([true; 6]));
}

#[test]
fn no_primitive_claims_a_triangle_beyond_the_tolerance() {
    let scan = scanned(&bracket(), 2.5, 0.02, &mut fastrand::Rng::with_seed(3));
    let found = scan.primitives(0.1);
    assert!(found.len() >= 6 && found.iter().all(|(fit, _)| fit.most <= 0.1));
}
