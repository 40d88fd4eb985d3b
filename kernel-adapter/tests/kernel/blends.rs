//! Fillets and chamfers.

use crate::support::*;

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
