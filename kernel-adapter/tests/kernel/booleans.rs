//! Booleans in the positions that are hard.

use crate::support::*;

#[test]
fn flush_blocks_become_one_block() {
    is(&block(O, v(2, 2, 2)).union(&block(v(2, 0, 0), v(3, 2, 2))).unwrap(), 20.0, 6);
}

#[test]
fn equal_rods_that_cross_share_a_bicylinder() {
    is(&rod(X * -9.0, X, 3.0, 18.0).intersect(&rod(Y * -9.0, Y, 3.0, 18.0)).unwrap(), 144.0, 4);
}

#[test]
fn a_bore_that_touches_a_ball_from_inside_leaves_vivianis_volume() {
    let common = Shape::sphere(O, 4.0).unwrap().intersect(&rod(v(2, 0, -5), Z, 2.0, 10.0)).unwrap();
    sound(&common);
    close(common.volume(), 128.0 / 9.0 * (3.0 * PI - 4.0), 1e-7);
}

#[test]
fn a_cross_hole_in_an_elliptic_post_has_its_volume() {
    let post = Shape::extrude(&Wire::ellipse(12.0, 6.0).unwrap(), &[], Z, 20.0).unwrap();
    let depth = |x: f64| (144.0 - x * x).sqrt();
    let hole = integral(0.0, PI, |t| 18.0 * t.sin().powi(2) * depth(2.0 + 3.0 * t.cos()));
    is(&post.subtract(&rod(v(2, -15, 10), Y, 3.0, 30.0)).unwrap(), 1440.0 * PI - hole, 4);
}

#[test]
fn a_plane_through_an_apex_halves_a_cone() {
    let half = Shape::cone(O, Z, 3.0, 0.0, 4.0).unwrap().subtract(&block(v(0, -5, -1), v(9, 10, 9))).unwrap();
    is(&half, 6.0 * PI, 3);
}

#[test]
fn a_void_is_part_of_its_solid() {
    let hollow = block(O, v(10, 10, 10)).subtract(&Shape::sphere(v(5, 5, 5), 3.0).unwrap()).unwrap();
    is(&hollow, 1000.0 - 36.0 * PI, 7);
    assert_eq!((hollow.solid_count(), hollow.contains(v(5, 5, 5))), (1, Some(false)));
}

#[test]
fn a_void_with_an_edge_on_its_axis_is_listed_from_a_flat_face() {
    let hollow = block(v(-9, -9, -9), v(18, 18, 18)).subtract(&rod(O, Z, 2.0, 5.0)).unwrap();
    let hollow = hollow.union(&block(v(0, 0, -1), v(3, 3, 7))).unwrap();
    is(&hollow, 5832.0 - 15.0 * PI, 11);
    assert!(hollow.faces()[6].surface().is_plane());
}

#[test]
fn solids_that_touch_along_an_edge_stay_two() {
    let pair = block(O, v(1, 1, 1)).union(&block(v(1, 1, 0), v(1, 1, 1))).unwrap();
    is(&pair, 2.0, 12);
    assert_eq!(pair.solid_count(), 2);
}

#[test]
fn size_and_place_make_no_difference() {
    for (size, at) in [(1e-3, O), (1e4, O), (1.0, v(1e5, -2e5, 3e5))] {
        let part = block(at, v(10, 10, 4) * size).subtract(&rod(at + v(10, 5, 0) * size, Z, 2.0 * size, 4.0 * size));
        is(&part.unwrap(), (400.0 - 8.0 * PI) * size.powi(3), 8);
    }
}

#[test]
fn split_keeps_every_piece() {
    let tools = [block(v(3, -1, -1), v(2, 9, 9)), rod(v(8, 2, -1), Z, 1.0, 9.0)];
    let pieces = block(O, v(10, 4, 4)).boolean(Boolean::Split, &tools).unwrap().0.solids();
    let mut volumes: Vec<f64> = pieces.iter().inspect(|piece| sound(piece)).map(Shape::volume).collect();
    volumes.sort_by(f64::total_cmp);
    assert_eq!(volumes.len(), 4);
    volumes.into_iter().zip([4.0 * PI, 32.0, 48.0, 80.0 - 4.0 * PI]).for_each(|(a, b)| close(a, b, 1e-9));
}

#[test]
fn an_empty_result_is_refused() {
    let cube = block(O, v(1, 1, 1));
    assert_eq!(cube.subtract(&cube).unwrap_err().kind, ErrorKind::Empty);
}

#[test]
fn history_tells_a_split_face_from_a_kept_one() {
    let (_, history) = block(O, v(9, 9, 9)).boolean(Boolean::Subtract, &[block(v(4, -1, 7), v(1, 11, 5))]).unwrap();
    let counts: Vec<usize> = history.successors(0, Entity::Face).iter().map(Vec::len).collect();
    assert_eq!(counts, [1, 1, 1, 1, 1, 2]);
}

#[test]
fn the_vertex_of_edges_that_bend_alike_covers_the_stretch_where_they_are_one() {
    let cone = Shape::cone(v(0, 5, -10), X, 12.5, 0.0, 15.0).unwrap();
    let part = block(v(-10, -10, -5), v(20, 20, 10)).subtract(&Shape::cone(v(5, 0, -5), Z, 10.0, 0.0, 20.0).unwrap());
    let part = part.unwrap().union(&cone).unwrap().subtract(&rod(v(0, -5, 5), Y, 10.0, 20.0)).unwrap();
    sound(&part);
    let at_touch = part.vertices().iter().filter(|vertex| vertex.point().distance(v(10, 0, 5)) < 1e-3);
    assert!((0.03..0.2).contains(&at_touch.map(Vertex::tolerance).fold(0.0, f64::max)));
}

#[test]
fn a_crescent_is_meshed_whole_at_any_quality() {
    for (inner, turn) in [(5.0, 0.0), (2.5, 0.0), (5.0, 0.7)] {
        let crescent = rod(O, Z, 10.0, 10.0).subtract(&rod(X * (10.0 - inner), Z, inner, 10.0)).unwrap();
        let crescent = crescent.transformed(&Transform::rotation(O, v(1, 2, 3), turn).unwrap()).unwrap();
        for step in 0..60 {
            let mesh = crescent.mesh(MeshQuality::new(0.3, 0.2 + 0.005 * f64::from(step))).unwrap();
            close(mesh.welded().volume().unwrap(), 10.0 * PI * (100.0 - inner * inner), 0.05);
        }
    }
}

#[test]
fn spline_faces_that_barely_dip_into_each_other_are_not_taken_to_be_apart() {
    // Two balls and their lens, all stretched alike.
    let (factors, mut random) = (v(1.5, 0.8, 1.1), fastrand::Rng::with_seed(5));
    let egg = |center: Vec3| Shape::sphere(center, 10.0).unwrap().stretch(O, factors).unwrap().0;
    for depth in [0.5, 0.05, 0.005, -0.005, -0.5].repeat(4) {
        let way = numeric::unit(v(0.2 + random.f64(), 0.2 + random.f64(), random.f64() - 0.5));
        let lens = egg(O).intersect(&egg(way * (20.0 - depth))).map(|lens| lens.volume());
        match depth > 0.0 {
            true => close(lens.unwrap(), 1.32 * PI * depth * depth * (60.0 - depth) / 12.0, 1e-4),
            false => assert_eq!(lens.unwrap_err().kind, ErrorKind::Empty),
        }
    }
}

#[test]
fn a_segment_has_its_area_and_centroid_however_flat_its_arc() {
    for radius in [5.0, 20.0, 99.0, 101.0, 1e4] {
        let sunk = (radius * radius - 25.0f64).sqrt();
        let cap = rod(-Y * sunk, Z, radius, 2.0).intersect(&block(v(-6, 0, -1), v(12, 6, 4))).unwrap();
        let height = |angle: f64| radius * angle.cos() - sunk;
        let half = (5.0 / radius).asin();
        let area = integral(-half, half, |angle| height(angle) * radius * angle.cos());
        let moment = integral(-half, half, |angle| height(angle).powi(2) / 2.0 * radius * angle.cos());
        let top = &cap.faces()[faces(&cap, |face| face.normal() == Some(Z))[0]];
        close(top.area(), area, 1e-7);
        close(top.center().y, moment / area, 1e-7);
        close(cap.volume(), 2.0 * area, 1e-6);
    }
}
