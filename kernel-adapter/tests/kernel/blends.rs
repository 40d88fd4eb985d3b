//! Fillets and chamfers.

use crate::rough::{FAMILIES, between};
use crate::support::*;
use fastrand::Rng;

/// The area that a fillet of radius 1 takes from a square corner, and how far its centroid is from either face.
const SPANDREL: f64 = 1.0 - PI / 4.0;
const ARM: f64 = (10.0 - 3.0 * PI) / (12.0 - 3.0 * PI);

#[test]
fn a_block_rounded_all_over_is_a_smaller_one_swept_by_a_ball() {
    let part = block(O, v(10, 8, 6));
    let core = 6.0 * 4.0 * 2.0 + 2.0 * 2.0 * (24.0 + 12.0 + 8.0) + 4.0 * PI * 12.0 + 32.0 / 3.0 * PI;
    is(&part.fillet(&edges(&part, |_| true), 2.0).unwrap().0, core, 26);
}

#[test]
fn a_rim_gets_a_torus_or_a_cone() {
    let part = rod(O, Z, 9.0, 24.0);
    let (rim, whole) = (edges(&part, |at| at.z > 23.0), 81.0 * 24.0 * PI);
    let (rounded, history) = part.fillet(&rim, 2.0).unwrap();
    is(&rounded, whole - 4.0 * SPANDREL * TAU * (9.0 - 2.0 * ARM), 4);
    let made = &history.faces_made_for(Entity::Edge)[rim[0]];
    assert_eq!(rounded.faces()[made[0]].surface_type(), SurfaceType::Torus);
    is(&part.chamfer(&rim, 3.0).unwrap().0, whole - 4.5 * TAU * 8.0, 4);
}

#[test]
fn two_fillets_may_use_up_the_face_between_them() {
    let part = block(O, v(40, 12, 20));
    let top = edges(&part, |at| at.z > 19.0 && (at.x - 20.0).abs() < 1.0);
    is(&part.fillet(&top, 6.0).unwrap().0, 9600.0 - 80.0 * 36.0 * SPANDREL, 6);
    let error = part.fillet(&top, 6.5).unwrap_err();
    assert_eq!((error.works, error.edges.to_vec()), (Some(("radius", 6.0)), top));
}

#[test]
fn the_foot_of_a_boss_gains_material() {
    let part = block(v(-20, -20, -4), v(40, 40, 4)).union(&rod(O, Z, 5.0, 10.0)).unwrap();
    let foot = edges(&part, |at| at.magnitude() < 1e-6);
    is(&part.fillet(&foot, 3.0).unwrap().0, part.volume() + 9.0 * SPANDREL * TAU * (5.0 + 3.0 * ARM), 9);
}

#[test]
fn a_fillet_and_a_hole_across_it_may_come_in_either_order() {
    let (plain, edge) = (block(O, v(30, 20, 10)), |at: Vec3| at.distance(v(15, 0, 10)) < 1e-6);
    for (y, radius) in [(4.0, 2.5), (2.5, 1.0)] {
        let hole = rod(v(15, y, -1), Z, radius, 12.0);
        let wanted = plain.fillet(&edges(&plain, edge), 5.0).unwrap().0.subtract(&hole).unwrap();
        let drilled = plain.subtract(&hole).unwrap();
        is(&drilled.fillet(&edges(&drilled, edge), 5.0).unwrap().0, wanted.volume(), 8);
    }
}

#[test]
fn a_blend_that_just_touches_a_hole_shares_a_vertex_with_it() {
    for (x, y) in [(15, 4), (4, 10)] {
        let part = block(O, v(30, 20, 10)).subtract(&rod(v(x, y, -1), Z, 3.0, 12.0)).unwrap();
        let (nearest, length) = if y == 4 { (v(15, 0, 10), 30.0) } else { (v(0, 10, 10), 20.0) };
        let bevelled = part.chamfer(&edges(&part, |at| at.distance(nearest) < 1e-6), 1.0).unwrap().0;
        is(&bevelled, part.volume() - length / 2.0, 8);
        let touch = if y == 4 { v(15, 1, 10) } else { v(1, 10, 10) };
        assert_eq!(bevelled.vertices().iter().filter(|vertex| vertex.point().distance(touch) < 1e-6).count(), 1);
    }
}

fn inside_rounded(parts: &[Shape], radius: f64) -> (Shape, f64) {
    let part = parts[0].boolean(Boolean::Union, &parts[1..]).unwrap().0;
    (part.fillet(&of_kind(&part, Convexity::Concave), radius).unwrap().0, part.volume())
}

/// The height of a fillet above its floor, this far from its wall.
fn rise(radius: f64, from_wall: f64) -> f64 {
    radius - (radius * radius - (radius - from_wall.min(radius)).powi(2)).sqrt()
}

#[test]
fn a_fillet_that_overhangs_its_plate_is_cut_by_the_side() {
    let (part, before) = inside_rounded(&[block(v(-20, -20, -5), v(30, 40, 5)), rod(O, Z, 8.0, 10.0)], 3.0);
    let overhang = integral(10.0, 11.0, |r| rise(3.0, r - 8.0) * 2.0 * r * (10.0 / r).acos());
    is(&part, before + 9.0 * SPANDREL * TAU * (8.0 + 3.0 * ARM) - overhang, 9);
}

#[test]
fn the_fillets_of_two_bosses_meet_in_a_valley() {
    let bosses = [-6.0, 6.0].map(|x| rod(X * x, Z, 5.0, 10.0));
    let (part, before) = inside_rounded(&[&[block(v(-30, -20, -5), v(60, 40, 5))], &bosses[..]].concat(), 2.0);
    let lost = integral(6.0, 7.0, |r| rise(2.0, r - 5.0) * 2.0 * r * (6.0 / r).acos());
    is(&part, before + 2.0 * (4.0 * SPANDREL * TAU * (5.0 + 2.0 * ARM) - lost), 12);
}

#[test]
fn a_ball_reaches_over_a_step_and_a_chamfer() {
    let (stairs, before) =
        inside_rounded(&[block(O, v(40, 20, 5)), block(O, v(20, 20, 25)), block(O, v(21, 20, 6))], 6.0);
    is(&stairs, before - 20.0 + 20.0 * 36.0 * SPANDREL, 9);
    let (plain, near) = (block(O, v(30, 20, 20)), |at: Vec3| at.distance(v(15, 0, 20)) < 1.0);
    let bevelled = plain.chamfer(&edges(&plain, near), 0.5).unwrap().0;
    is(&bevelled.fillet(&edges(&bevelled, near), 4.0).unwrap().0, 12000.0 - 30.0 * 16.0 * SPANDREL, 7);
}

#[test]
fn a_ball_rolls_along_a_gentle_brink() {
    // The floor ends 2 from the wall and falls away at 1 in 2, so a ball of radius 3 rests on its edge.
    let outline = [(0.0, 10.0), (0.0, 0.0), (2.0, 0.0), (10.0, -4.0), (10.0, -6.0), (-3.0, -6.0), (-3.0, 10.0)];
    let part = Shape::extrude(&Wire::polygon(&outline.map(|(x, y)| v(x, y, 0)), true).unwrap(), &[], Z, 10.0).unwrap();
    let rounded = part.fillet(&of_kind(&part, Convexity::Concave), 3.0).unwrap().0;
    let height = 8f64.sqrt();
    let spandrel = height * 2.5 - 4.5 * (1f64 / 3.0).acos();
    is(&rounded, part.volume() + 10.0 * spandrel, 9);
}

#[test]
fn a_chamfer_larger_than_a_round_corner_is_an_inset() {
    let tray =
        Shape::extrude(&polygon(&[(0, 0), (30, 0), (30, 20), (0, 20)]).filleted(2.0).unwrap(), &[], Z, 10.0).unwrap();
    let area =
        |inset: f64| (30.0 - 2.0 * inset) * (20.0 - 2.0 * inset) - 4.0 * SPANDREL * (2.0 - inset).max(0.0).powi(2);
    let volume = 7.0 * area(0.0) + integral(0.0, 2.0, area) + integral(2.0, 3.0, area);
    is(&tray.chamfer(&edges(&tray, |at| at.z > 9.9), 3.0).unwrap().0, volume, 18);
}

#[test]
fn an_elbow_is_rounded_inside_and_out() {
    let elbow = Shape::sweep(
        &Wire::circle(O, Z, 5.0).unwrap(),
        &Wire::polygon(&[O, Z * 20.0, v(20, 0, 20)], false).unwrap(),
        false,
    )
    .unwrap();
    let mitre = (0..elbow.edges().len()).filter(|&edge| elbow.edges()[edge].curve_type() == CurveType::Ellipse);
    let rounded = elbow.fillet(&Vec::from_iter(mitre), 1.5).unwrap().0;
    sound(&rounded);
    assert_eq!([Convexity::Convex, Convexity::Concave].map(|kind| of_kind(&rounded, kind).len()), [2, 0]);
}

#[test]
fn each_edge_may_have_its_own_radius() {
    let part = block(O, v(30, 20, 10));
    let (uprights, rim) = (edges(&part, |at| (at.z - 5.0).abs() < 1.0), edges(&part, |at| at.z > 9.0));
    let blends = Vec::from_iter(
        uprights
            .iter()
            .map(|&edge| (edge, Blend::Fillet(5.0)))
            .chain(rim.iter().map(|&edge| (edge, Blend::Fillet(2.0)))),
    );
    let along_rim = 60.0 + TAU * (5.0 - 2.0 * ARM);
    is(&part.blend(&blends).unwrap().0, 6000.0 - 1000.0 * SPANDREL - 4.0 * SPANDREL * along_rim, 18);
}

#[test]
fn a_radius_may_vary_along_its_edge() {
    let part = block(O, v(30, 20, 10));
    let edge = edges(&part, |at| at.distance(v(15, 0, 10)) < 1e-6)[0];
    let rounded = part.blend(&[(edge, Blend::Varying(vec![1.0, 4.0]))]).unwrap().0;
    sound(&rounded);
    close(rounded.volume(), 6000.0 - SPANDREL * 30.0 * (1.0 + 4.0 + 16.0) / 3.0, 1e-8);
    let disc = rod(O, Z, 10.0, 8.0);
    let rim = edges(&disc, |at| at.z > 7.9)[0];
    let wavy = disc.blend(&[(rim, Blend::Varying(vec![1.0, 3.0, 1.0]))]).unwrap().0;
    sound(&wavy);
    assert!(
        (disc.fillet(&[rim], 3.0).unwrap().0.volume()..disc.fillet(&[rim], 1.0).unwrap().0.volume())
            .contains(&wavy.volume())
    );
    assert_eq!(disc.blend(&[(rim, Blend::Varying(vec![1.0, 3.0]))]).unwrap_err().kind, ErrorKind::Argument);
}

#[test]
fn a_chamfer_may_be_uneven() {
    let disc = rod(O, Z, 10.0, 8.0);
    let (rim, face) = (edges(&disc, |at| at.z > 7.9)[0], faces(&disc, |face| face.center().z > 7.9)[0]);
    let volume = |across: f64, down: f64| disc.volume() - across * down / 2.0 * TAU * (10.0 - across / 3.0);
    is(&disc.blend(&[(rim, Blend::Uneven { face, distances: [3.0, 1.0] })]).unwrap().0, volume(3.0, 1.0), 4);
    is(
        &disc.blend(&[(rim, Blend::Angled { face, distance: 2.0, angle: PI / 3.0 })]).unwrap().0,
        volume(2.0, 12f64.sqrt()),
        4,
    );
}

#[test]
fn a_full_round_follows_the_width_of_its_rib() {
    let top = |rib: &Shape| faces(rib, |face| face.center().z > 9.9)[0];
    let rib = block(O, v(30, 4, 10));
    is(&rib.full_round(top(&rib)).unwrap().0, 1200.0 - 60.0 * 4.0 * SPANDREL, 6);
    let tapered = Shape::extrude(&polygon(&[(0, -1), (40, -3), (40, 3), (0, 1)]), &[], Z, 10.0).unwrap();
    let rounded = tapered.full_round(top(&tapered)).unwrap().0;
    sound(&rounded);
    assert!(rounded.faces().iter().all(|face| face.normal().is_none_or(|normal| normal.z < 0.5)));
    close(tapered.volume() - rounded.volume(), 2.0 * SPANDREL * 40.0 * (1.0 + 3.0 + 9.0) / 3.0, 0.01);
}

#[test]
fn edges_that_fail_may_be_left_sharp() {
    let part = block(O, v(40, 20, 10)).union(&block(v(19, 8, 10), v(2, 4, 10))).unwrap();
    let (foot, fin) = (edges(&part, |at| at.z < 0.1), edges(&part, |at| at.z > 19.9 && (at.x - 20.0).abs() > 0.5));
    let blends = Vec::from_iter(foot.iter().chain(&fin).map(|&edge| (edge, Blend::Fillet(1.5))));
    assert_eq!(part.blend(&blends).unwrap_err().edges.to_vec(), fin);
    let made = part.blend_where_possible(&blends).unwrap();
    assert_eq!(Vec::from_iter(made.skipped.iter().map(|skipped| skipped.0)), fin);
    close(made.shape.volume(), part.fillet(&foot, 1.5).unwrap().0.volume(), 1e-12);
}

/// A face that was made for an edge, where it is not the surface of a ball of this radius that touches the part twice.
fn false_fillet(part: &Shape, rounded: &Shape, history: &History, lift: f64) -> Option<Vec3> {
    let made = history.faces_made_for(Entity::Edge).into_iter().flatten().map(|face| rounded.faces()[face].middle());
    let is_false = |&(point, outward): &(Vec3, Vec3)| {
        let touches =
            |face: &&Face| (face.surface().signed_distance(point + outward * lift).distance - lift.abs()).abs() < 1e-5;
        part.faces().iter().filter(touches).count() < 2
    };
    made.into_iter().find(is_false).map(|found| found.0)
}

/// `BLEND_SEEDS` sets how many parts of each family are tried.
#[test]
fn fillets_have_their_radius_and_change_nothing_else() {
    let seeds = std::env::var("BLEND_SEEDS").map_or(12, |seeds| seeds.parse().unwrap());
    let (mut tried, mut built) = (0, 0);
    for ((name, family), seed) in FAMILIES[..4].iter().flat_map(|family| (0..seeds).map(move |seed| (family, seed))) {
        let mut rng = Rng::with_seed(seed);
        let (Ok(part), radius) = (family(&mut rng), between(&mut rng, 0.2, 0.7)) else { continue };
        for (kind, lift) in [(Convexity::Concave, radius), (Convexity::Convex, -radius)] {
            let (mut chosen, what) = (of_kind(&part, kind), format!("{name} {seed} {kind:?}"));
            tried += usize::from(!chosen.is_empty());
            let Ok((rounded, history)) = part.fillet(&chosen, radius) else { continue };
            built += 1;
            sound(&rounded);
            assert!((rounded.volume() - part.volume()) * lift > 0.0, "{what}");
            assert_eq!(false_fillet(&part, &rounded, &history, lift), None, "{what}");
            let from_edges = |point: Vec3| {
                chosen.iter().map(|&edge| part.edges()[edge].path().nearest(point).1).fold(f64::MAX, f64::min)
            };
            for (point, _) in
                part.faces().iter().map(Face::middle).filter(|middle| from_edges(middle.0) > 10.0 * radius)
            {
                assert!(
                    rounded.faces().iter().any(|face| face.nearest(point).distance(point) < 1e-6),
                    "{what}: {point:?} has moved"
                );
            }
            rng.shuffle(&mut chosen);
            let pose = Transform::rotation(v(3, -2, 1), v(1, 2, 3), between(&mut rng, 0.3, 2.5)).unwrap();
            let turned = part.transformed(&pose).unwrap().fillet(&chosen, radius).expect(&what).0;
            assert!(
                (turned.volume() / rounded.volume() - 1.0).abs() < 1e-7
                    && turned.faces().len() == rounded.faces().len(),
                "{what}: {:?}",
                [&turned, &rounded].map(|shape| (shape.volume(), shape.faces().len()))
            );
        }
    }
    println!("{built} of {tried} were built");
    assert!(built * 10 >= tried * 8, "{built} of {tried}");
}

/// The sheets at the foot of the block run on past its corner, under lengthened faces.
#[test]
fn what_a_sheet_passes_behind_its_faces_is_left_alone() {
    let boss = Shape::cylinder(v(14, -5, 0), Z, 12.0, 31.0).unwrap();
    let part =
        block(v(-45, -20, 0), v(90, 40, 6)).union(&boss).unwrap().union(&block(v(8, 2, 0), v(22, 15, 33))).unwrap();
    let rounded = part.fillet(&of_kind(&part, Convexity::Concave), 2.0).unwrap().0;
    sound(&rounded);
    assert_eq!(
        [v(7.9, 3, 31.1), v(5, 1.9, 31.1), v(5, 3, 32)].map(|point| rounded.contains(point)),
        [true, false, false].map(Some)
    );
}

/// A fillet that must be built and pass the test of its radius. `lift` is the radius, and negative on an outside edge.
#[track_caller]
fn truly_rounded(part: &Shape, chosen: &[usize], lift: f64) -> Shape {
    let (rounded, history) = part.fillet(chosen, lift.abs()).unwrap();
    sound(&rounded);
    assert!((rounded.volume() - part.volume()) * lift > 0.0);
    assert_eq!(false_fillet(part, &rounded, &history, lift), None);
    rounded
}

#[test]
fn blends_share_the_pinch_where_a_boss_touches_the_side_of_its_plate() {
    let (part, before) = inside_rounded(&[block(v(-30, -13, 0), v(60, 40, 7)), rod(O, Z, 13.0, 33.0)], 2.0);
    // With r = 13 + s², the integrand is smooth at the pinch.
    let overhang =
        integral(0.0, 2f64.sqrt(), |s| rise(2.0, s * s) * 4.0 * s * (13.0 + s * s) * (13.0 / (13.0 + s * s)).acos());
    close(part.volume(), before + 4.0 * SPANDREL * TAU * (13.0 + 2.0 * ARM) - overhang, 1e-8);
    let mut rim = of_kind(&part, Convexity::Convex);
    rim.retain(|&edge| part.edges()[edge].center().z > 6.0);
    truly_rounded(&part, &rim, -0.5);
}

#[test]
fn a_chamfer_fades_with_its_edge_on_an_equal_tee() {
    let tee = rod(Z * -20.0, Z, 5.0, 40.0).union(&rod(O, X, 5.0, 20.0)).unwrap();
    let bevelled = tee.chamfer(&of_kind(&tee, Convexity::Concave), 1.0).unwrap().0;
    sound(&bevelled);
    // In the plane of the two axes, the chamfer is the line from (5, 6) to (6, 5).
    for z in [-1.0, 1.0] {
        assert_eq!([5.49, 5.51].map(|at| bevelled.contains(v(at, 0, at * z))), [Some(true), Some(false)]);
    }
}

#[test]
fn fillets_of_three_sizes_run_into_each_other() {
    let mut part = block(v(-10, -10, -5), v(20, 20, 10));
    for (radius, first, every) in [(1.0, 0, 7), (0.5, 2, 3), (1.0, 0, 3)] {
        let chosen = Vec::from_iter(of_kind(&part, Convexity::Convex).into_iter().skip(first).step_by(every));
        part = part.fillet(&chosen, radius).unwrap().0;
    }
    sound(&part);
    // Round the smaller fillet, the larger one is its own arc turned about the smaller one's axis.
    let reach = 0.75f64.sqrt() - 0.5;
    let found = [-0.001, 0.001].map(|off| part.contains(v(9.5, 9.5, -4.5) + (X - Z).normalize() * (reach + off)));
    assert_eq!(found, [Some(true), Some(false)]);
}

#[test]
fn the_fillets_of_ribs_that_cross_between_bosses_have_their_radius() {
    let rib = |from: (i32, i32), to: (i32, i32), y: f64, width: f64| {
        let outline = [(from.0, 1), (to.0, 1), to, from].map(|(x, z)| v(x, y, z));
        Shape::extrude(&Wire::polygon(&outline, true).unwrap(), &[], Y, width).unwrap()
    };
    let on_blocks = [
        block(v(-34, -5, 0), v(18, 13, 24)),
        rib((-25, 21), (45, 12), -0.5, 3.0),
        block(v(-13, -7, 0), v(26, 17, 27)),
        rib((0, 24), (-41, 8), -1.5, 5.0),
    ];
    let on_rods = [
        rod(v(12, 12, 0), Z, 12.0, 25.0),
        rib((12, 19), (-36, 11), 10.5, 3.0),
        rod(v(-11, 15, 0), Z, 9.0, 25.0),
        rib((-11, 22), (36, 7), 13.5, 3.0),
    ];
    let plates = [block(v(-45, -20, 0), v(90, 40, 8)), block(v(-40, -25, 0), v(80, 50, 7))];
    for (plate, features) in plates.iter().zip([on_blocks, on_rods]) {
        let part = plate.boolean(Boolean::Union, &features).unwrap().0;
        truly_rounded(&part, &of_kind(&part, Convexity::Concave), 3.0);
    }
}

/// Other programs take the least overlap for a crossing.
#[test]
fn a_hole_meets_the_loop_that_it_touches_in_one_point_of_the_parameter_plane() {
    let (part, _) = inside_rounded(&[rod(O, Z, 7.0, 30.0), rod(Z * 23.0, -Y, 4.0, 15.0)], 2.0);
    let part = part.fillet(&edges(&part, |at| at.z > 29.9), 1.0).unwrap().0;
    let wall = part.faces().iter().find(|face| face.normal().is_none() && face.loops().len() == 2).unwrap();
    let corners = wall.loops().iter().map(|ring| ring.outline().sides.iter().map(|side| side.0.ends()[0].y));
    let tops = Vec::from_iter(corners.map(|heights| heights.fold(f64::MIN, f64::max)));
    assert!((tops[0] - tops[1]).abs() < 1e-13, "{tops:?}");
}

/// The rib stands out from the plate's round corner by less than the radius, so the inside fillet swallows its edge there.
#[test]
fn an_edge_that_is_partly_swallowed_is_rounded_all_the_way() {
    let outline = polygon(&[(-45, -20), (45, -20), (45, 20), (-45, 20)]).filleted(8.0).unwrap();
    let part = Shape::extrude(&outline, &[], Z, 10.0).unwrap().union(&block(v(0, -14, 1), v(45, 4, 13))).unwrap();
    let rounded = part.fillet(&edges(&part, |at| at.z > 0.01), 1.0).unwrap().0;
    sound(&rounded);
    assert_eq!(
        edges(&rounded, |at| at.z > 2.0).iter().find(|&&edge| rounded.convexity(edge) != Convexity::Smooth),
        None
    );
}

#[test]
fn a_duct_from_square_to_round_has_a_ball_where_each_crease_fades() {
    let sections = [Wire::rectangle(30.0, 20.0).unwrap(), Wire::circle(v(0, 0, 25), Z, 8.0).unwrap()];
    let part = Shape::loft(&sections, false).unwrap();
    let rounded = part.fillet(&edges(&part, |_| true), 2.0).unwrap().0;
    sound(&rounded);
    assert_eq!(faces(&rounded, |face| face.surface_type() == SurfaceType::Sphere).len(), 8);
    assert_eq!(of_kind(&rounded, Convexity::Convex), []);
}

#[test]
fn a_fillet_rests_beyond_an_older_one_that_is_too_tight_for_it() {
    let plain = block(v(-10, -10, -5), v(20, 20, 10));
    let eased = plain.fillet(&edges(&plain, |at| at.y < -9.0 && (at.x < -9.0 || at.z > 4.0)), 0.2).unwrap().0;
    let part = eased.subtract(&Shape::sphere(v(-10, -5, 5), 5.0).unwrap()).unwrap();
    let rounded =
        part.fillet(&edges(&part, |at| at.x < -9.999 && (at.y + 5.0).abs() < 1.0 && at.z > 0.0), 0.5).unwrap().0;
    sound(&rounded);
    // One ring rests on the side that the edge is in, and one on the side round the corner.
    assert_eq!(faces(&rounded, |face| face.surface_type() == SurfaceType::Torus).len(), 2);
}

#[test]
fn a_fillet_that_overhangs_a_chamfer_ends_on_it_and_raises_no_fin() {
    let plain = block(v(-10, -10, -5), v(20, 20, 10));
    let bevelled = plain.chamfer(&edges(&plain, |at| at.x < -9.0 && at.z < -4.0), 0.5).unwrap().0;
    let part = bevelled.union(&block(v(-10, 0, -10), v(10, 5, 5))).unwrap();
    let rounded = part.fillet(&edges(&part, |at| at.distance(v(-4.75, 5, -5)) < 1e-6), 1.0).unwrap().0;
    sound(&rounded);
    close(rounded.volume(), part.volume() + SPANDREL * (9.5 - ARM), 1e-9);
}
