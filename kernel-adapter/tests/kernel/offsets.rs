//! Offsets, shells and drafts whose results have other faces than their inputs.

use crate::rough::{FAMILIES, misplaced, move_size};
use crate::support::*;
use fastrand::Rng;

fn all(shape: &Shape) -> Vec<usize> {
    (0..shape.faces().len()).collect()
}

fn rounded(shape: &Shape, by: f64) -> Shape {
    shape.offset_joined(&all(shape), by, Join::Round).unwrap().0
}

fn top(shape: &Shape) -> Vec<usize> {
    faces(shape, |face| face.center().z > shape.bounds().max.z - 1e-6)
}

fn walls(shape: &Shape) -> Vec<usize> {
    faces(shape, |face| face.coedges().all(|used| face.outward(used.pcurve.along(0.5)).z.abs() < 1e-9))
}

fn area(region: Result<Region>) -> f64 {
    region.unwrap().area().unwrap()
}

#[test]
fn round_joins_follow_steiners_formula() {
    is(&rounded(&block(O, v(3, 4, 5)), 2.0), 60.0 + 94.0 * 2.0 + 12.0 * PI * 4.0 + 32.0 * PI / 3.0, 26);
}

#[test]
fn a_pointed_tip_gets_a_ball() {
    // The cone is 3 by 4. Its mean curvature is that of its side and of its rim.
    let bend = 4.0 * PI + 3.0 * PI * (PI - (4f64 / 3.0).atan());
    is(&rounded(&Shape::cone(O, Z, 3.0, 0.0, 4.0).unwrap(), 1.0), 12.0 * PI + 24.0 * PI + bend + 4.0 * PI / 3.0, 4);
}

#[test]
fn a_pyramid_grows_and_shrinks_about_its_inscribed_ball() {
    let prism = block(v(-6, -6, 0), v(12, 12, 9));
    let pyramid = prism.draft(&walls(&prism), Z, 0.75f64.atan(), O).unwrap().0;
    is(&pyramid, 384.0, 5);
    for by in [-2.0, 1.0, 9.0] {
        is(&pyramid.offset(by).unwrap().0, 384.0 * (1.0 + by / 3.0).powi(3), 5);
    }
}

#[test]
fn a_drill_point_in_two_halves_stays_pointed() {
    let cone = Shape::cone(O, Z, 3.0, 0.0, 4.0).unwrap();
    let half = cone.intersect(&block(v(0, -9, -1), v(9, 18, 9))).unwrap();
    let whole = half.union(&cone.subtract(&half).unwrap()).unwrap();
    for by in [-0.5, 1.0] {
        close(whole.offset(by).unwrap().0.volume(), 12.0 * PI * (1.0 + by / 1.5).powi(3), 1e-9);
    }
}

#[test]
fn a_neck_vanishes_and_pieces_grow_together() {
    let notched = block(O, v(60, 20, 20)).subtract(&block(v(25, -1, 3), v(10, 40, 20))).unwrap();
    let core = notched.offset(-2.0).unwrap().0;
    is(&core, 2.0 * 21.0 * 16.0 * 16.0, 12);
    assert_eq!(core.solid_count(), 2);
    is(&core.offset(8.0).unwrap().0, 72.0 * 32.0 * 32.0, 6);
}

#[test]
fn a_slot_closes_exactly() {
    let slotted = block(O, v(10, 10, 10)).subtract(&block(v(4, -1, 5), v(2, 12, 6))).unwrap();
    is(&slotted.offset(1.0).unwrap().0, 1728.0, 6);
}

#[test]
fn a_hole_just_breaks_through_a_side() {
    let plate = block(O, v(40, 40, 10)).subtract(&rod(v(11.99, 20, -1), Z, 10.0, 12.0)).unwrap();
    let segment = 121.0 * (10.99f64 / 11.0).acos() - 10.99 * (121.0 - 10.99f64.powi(2)).sqrt();
    is(&plate.offset(-1.0).unwrap().0, (38.0 * 38.0 - 121.0 * PI + segment) * 8.0, 8);
}

#[test]
fn walls_may_differ_or_lie_outside() {
    let (cube, mut walls) = (block(O, v(10, 10, 10)), Walls::new(1.0));
    (walls.open, walls.thicknesses) = (top(&cube), vec![(faces(&cube, |face| face.center().z < 0.1)[0], 3.0)]);
    is(&cube.hollow(&walls).unwrap().0, 1000.0 - 64.0 * 7.0, 11);
    walls.outward = true;
    is(&cube.hollow(&walls).unwrap().0, 144.0 * 13.0 - 1000.0, 11);
}

#[test]
fn an_open_face_may_be_tangent_to_its_neighbours() {
    let can = rod(O, Z, 10.0, 10.0);
    let can = can.fillet(&edges(&can, |at| at.z > 9.0), 3.0).unwrap().0;
    let hollow = can.shell(&top(&can), 1.0).unwrap().0;
    sound(&hollow);
    close(hollow.volume(), can.volume() - can.offset(-1.0).unwrap().0.volume() - 49.0 * PI, 1e-9);
}

/// The wall of a convex solid is what is within the thickness of any of its tangent planes, which gives 865.64.
#[test]
fn the_cavity_of_a_pointed_loft_ends_in_a_crease() {
    let tip = Wire::ellipse(0.14, 0.08).unwrap().transformed(&shift(Z * 25.0)).unwrap();
    let nose = Shape::loft(&[Wire::ellipse(14.0, 8.0).unwrap(), tip], true).unwrap();
    close(nose.shell(&faces(&nose, |face| face.center().z < 0.01), 1.0).unwrap().0.volume(), 865.65, 5e-5);
}

#[test]
fn a_draft_uses_up_a_corners_radius() {
    let pad = block(O, v(30, 20, 20));
    let pad = pad.fillet(&edges(&pad, |at| (at.z - 10.0).abs() < 0.1), 1.0).unwrap().0;
    let section = |z: f64| (30.0 - 0.2 * z) * (20.0 - 0.2 * z) - (4.0 - PI) * (1.0 - 0.1 * z).max(0.0).powi(2);
    is(&pad.draft(&walls(&pad), Z, 0.1f64.atan(), O).unwrap().0, integral(0.0, 20.0, section), 10);
}

#[test]
fn a_draft_narrows_both_ways_from_a_parting_plane() {
    let cube = block(O, v(10, 10, 20));
    is(&cube.draft_parted(&walls(&cube), Z, 0.1f64.atan(), Z * 10.0).unwrap().0, 20.0 / 3.0 * 244.0, 10);
}

#[test]
fn all_fillets_of_a_block_follow_its_draft() {
    let round = |shape: &Shape| shape.fillet(&edges(shape, |_| true), 2.0).unwrap().0;
    let draft = |shape: &Shape| shape.draft(&walls(shape), Z, 0.1, O).unwrap().0;
    let cube = block(O, v(20, 16, 12));
    is(&draft(&round(&cube)), round(&draft(&cube)).volume(), 26);
}

#[test]
fn a_moved_hole_runs_over_an_edge() {
    let plate = block(O, v(20, 20, 5)).subtract(&rod(v(10, 10, -1), Z, 3.0, 7.0)).unwrap();
    let bore = faces(&plate, |face| face.normal().is_none());
    is(&plate.move_faces(&bore, X * 10.0).unwrap().0, 2000.0 - 22.5 * PI, 8);
}

#[test]
fn profiles_part_and_come_back() {
    let bone = Region::new(&polygon(&[
        (0, 0),
        (9, 0),
        (9, 4),
        (12, 4),
        (12, 0),
        (21, 0),
        (21, 9),
        (12, 9),
        (12, 5),
        (9, 5),
        (9, 9),
        (0, 9),
    ]))
    .unwrap();
    close(area(bone.offset(-1.0)), 98.0, 1e-9);
    let spline =
        Wire::interpolate(&[v(22, 0, 0), v(12, 13, 0), v(-20, 2, 0), v(-12, -12, 0), v(9, -10, 0)], true).unwrap();
    let outline = Region::new(&spline).unwrap();
    close(area(outline.offset(2.0).unwrap().offset(-2.0)), outline.area().unwrap(), 1e-7);
}

#[test]
fn an_open_wire_becomes_a_band() {
    let bend = Wire::polygon(&[O, v(10, 0, 0), v(10, 6, 0)], false).unwrap();
    close(area(Region::around(&bend, 1.0, Join::Sharp)), 32.0 + PI, 1e-9);
    close(area(Region::around(&bend, 1.0, Join::Round)), 31.0 + 1.25 * PI, 1e-9);
}

#[test]
fn a_ridge_may_touch_itself() {
    let tooth = Wire::polygon(&[v(5, 0, -4), v(7, 0, -2), v(5, 0, 0)], true).unwrap();
    let ridge = Shape::sweep(&tooth, &Wire::helix(5.0, 4.0, 5.0).unwrap(), true).unwrap();
    let screw = ridge.union(&rod(O, Z, 5.0, 12.0)).unwrap().intersect(&rod(O, Z, 8.0, 12.0)).unwrap();
    is(&screw, 300.0 * PI + 3.0 * 4.0 * TAU * 17.0 / 3.0, 4);
}

#[test]
fn new_faces_have_history() {
    let cube = block(O, v(3, 4, 5));
    let history = cube.offset_joined(&all(&cube), 1.0, Join::Round).unwrap().1;
    let made = [
        history.successors(0, Entity::Face),
        history.faces_made_for(Entity::Edge),
        history.faces_made_for(Entity::Vertex),
    ];
    assert_eq!(made.map(|each| each.iter().filter(|faces| faces.len() == 1).count()), [6, 12, 8]);
}

/// The result of each seeded offset that is not refused. `OFFSET_SEEDS` asks for more of them.
fn seeded_offsets(check: impl Fn(&str, &Shape, f64, Join, &Shape)) {
    let (seeds, mut tried, mut built) = (std::env::var("OFFSET_SEEDS").map_or(6, |seeds| seeds.parse().unwrap()), 0, 0);
    for ((family, make), seed) in
        FAMILIES.iter().flat_map(|family| (1000..1000 + seeds).map(move |seed| (family, seed)))
    {
        let mut rng = Rng::with_seed(seed);
        let (Ok(part), size) = (make(&mut rng), move_size(&mut rng)) else { continue };
        for (by, join) in [size, -size].into_iter().flat_map(|by| [(by, Join::Sharp), (by, Join::Round)]) {
            match part.offset_joined(&all(&part), by, join) {
                Ok((result, _)) => {
                    check(&format!("{family} {seed} by {by}, {join:?}"), &part, by, join, &result);
                    built += 1;
                }
                Err(error) if error.kind == ErrorKind::Empty => continue,
                Err(error) => assert!(error.place.is_some(), "{error}"),
            }
            tried += 1;
        }
    }
    println!("{built} of {tried} offsets are built");
    assert!(built * 10 >= tried * 9);
}

#[test]
fn a_point_is_in_an_offset_or_a_wall_when_its_distance_says_so() {
    seeded_offsets(|name, part, by, join, result| {
        assert_eq!(misplaced(part, result, by, join, false), None, "{name}");
        let mut walls = Walls::new(by.abs());
        (walls.outward, walls.join) = (by > 0.0, join);
        if let Ok((hollow, _)) = part.hollow(&walls) {
            assert_eq!(misplaced(part, &hollow, by, join, true), None, "{name}");
        }
    });
}

#[test]
fn pose_changes_no_offset() {
    let pose =
        |shape: &Shape| shape.transformed(&Transform::rotation(v(70, -30, 50), v(1, 2, 3), 0.7).unwrap()).unwrap();
    seeded_offsets(|name, part, by, join, result| {
        if let Ok((posed, _)) = pose(part).offset_joined(&all(part), by, join) {
            assert!((posed.volume() - result.volume()).abs() < 1e-6 * part.volume(), "{name}");
        }
    });
}

#[test]
fn seams_change_no_wall() {
    let wall = |turn: f64| {
        let turned =
            |shape: Shape, axis: Vec3| shape.transformed(&Transform::rotation(O, axis, turn).unwrap()).unwrap();
        let parts = [turned(rod(O, X, 1.5, 20.0), X), turned(Shape::sphere(O, 8.0).unwrap(), Y)];
        let part = turned(rod(Z * -15.0, Z, 5.0, 30.0), Z).boolean(Boolean::Union, &parts).unwrap().0;
        part.shell(&top(&part), 2.0).unwrap().0.volume()
    };
    [0.4, PI / 2.0, PI].into_iter().for_each(|turn| close(wall(turn), wall(0.0), 1e-9));
}

#[test]
fn margins_near_the_pole_of_a_sphere_leave_no_hole_in_its_cavity() {
    let tools = [block(v(0, -1.5, 0), v(50, 3, 20)), Shape::sphere(v(45, 0, 10), 11.0).unwrap()];
    let part = rod(O, Z, 12.0, 30.0).boolean(Boolean::Union, &tools).unwrap().0;
    let part = part.offset_joined(&Vec::from_iter(0..part.faces().len()), 1.5, Join::Round).unwrap().0;
    assert_eq!(misplaced(&part, &part.offset(-3.2).unwrap().0, -3.2, Join::Sharp, false), None);
}

#[test]
fn margins_of_unequal_width_go_round_a_sharp_corner() {
    let cone = Shape::cone(v(0, 0, 45), v(-0.5, 0.75f64.sqrt(), 0), 12.0, 11.0, 55.0).unwrap();
    let part =
        rod(O, Z, 14.0, 90.0).boolean(Boolean::Union, &[rod(v(0, 0, 45), v(0, 1, 1), 14.0, 55.0), cone]).unwrap().0;
    sound(&part.shell(&faces(&part, |face| face.normal().is_some()), 2.0).unwrap().0);
}

/// The wall uses up every chamfer but those round the open side, which grow.
#[test]
fn small_chamfers_vanish_from_a_cavity_in_any_pose() {
    let plain = block(O, v(20, 20, 10));
    let part = plain.chamfer(&edges(&plain, |_| true), 0.2).unwrap().0;
    let (open, leg) = (faces(&part, |face| face.center().x > 19.99), 0.2 + 0.5 * 2f64.sqrt() - 0.5);
    let cavity = 19.5 * 19.0 * 9.0 - 28.0 * leg * leg + 4.0 * leg.powi(3) / 3.0;
    for turn in [0.0, 0.7, 2.0] {
        let posed = part.transformed(&Transform::rotation(v(3, -2, 1), v(1, 2, 3), turn).unwrap()).unwrap();
        is(&posed.shell(&open, 0.5).unwrap().0, part.volume() - cavity, 35);
    }
}

#[test]
fn a_face_that_moves_inwards_adds_no_material() {
    let (turned, mut built) = (FAMILIES.iter().find(|family| family.0 == "turned").unwrap().1, 0);
    for seed in 20..30 {
        let mut rng = Rng::with_seed(seed);
        let (part, by) = (turned(&mut rng).unwrap(), move_size(&mut rng));
        for face in all(&part) {
            let Ok((less, _)) = part.offset_joined(&[face], -by, Join::Sharp) else { continue };
            assert!(less.volume() < part.volume(), "face {face} of {seed}");
            built += 1;
        }
    }
    assert!(built >= 25, "{built}");
}

/// The fillet of a slanted branch is tighter than the wall in its crotch, and fades where the two pipes are tangent.
#[test]
fn filleted_branches_are_hollowed_through_folds_and_fading_mitres() {
    let way = |tilt: f64, turn: f64| {
        let (tilt, turn) = (f64::to_radians(tilt), f64::to_radians(turn));
        v(tilt.sin() * turn.cos(), tilt.sin() * turn.sin(), tilt.cos())
    };
    let taper = |base: Vec3, axis: Vec3| Shape::cone(base, axis, 5.0, 4.0, 55.0).unwrap();
    let folding = [rod(O, Z, 15.0, 90.0), taper(Z * 35.0, way(45.0, 90.0)), rod(v(0, -1, 35), -X, 13.0, 55.0)];
    let fading = [
        rod(O, Z, 14.0, 100.0),
        taper(v(0, -4.5, 40), way(60.0, 180.0)),
        rod(way(90.0, 210.0) + Z * 50.0, way(45.0, 120.0), 12.0, 55.0),
    ];
    for (pipes, radius, wall) in [(folding, 5.0, 2.0), (fading, 3.0, 1.0)] {
        let part = pipes[0].boolean(Boolean::Union, &pipes[1..]).unwrap().0;
        let part = part.fillet(&of_kind(&part, Convexity::Concave), radius).unwrap().0;
        let hollow = part.shell(&[], wall).unwrap().0;
        sound(&hollow);
        assert_eq!(misplaced(&part, &hollow, -wall, Join::Sharp, true), None);
    }
}

/// The wall uses up each corner on the way, so its moved surface folds along the border of what is left. That is no fold in the face.
#[test]
fn a_wall_may_be_as_thick_as_the_radius_of_a_lofted_corner() {
    let foot = Wire::rectangle(90.0, 50.0).unwrap().filleted(2.0).unwrap();
    let head = foot.transformed(&Transform::scaling(O, 0.85).unwrap()).unwrap().transformed(&shift(Z * 21.0)).unwrap();
    let part = Shape::loft(&[foot, head], false).unwrap().intersect(&rod(v(0, -100, -380), Y, 400.0, 200.0)).unwrap();
    let hollow = part.shell(&[], 2.0).unwrap().0;
    sound(&hollow);
    assert_eq!(misplaced(&part, &hollow, -2.0, Join::Sharp, true), None);
    let floor = faces(&part, |face| face.center().z < 0.01);
    sound(&part.shell(&floor, 2.0).unwrap().0);
}
