//! Primitives, extrusions, revolutions and transforms.

use crate::support::*;

#[test]
fn primitives_have_their_volumes() {
    is(&block(O, v(2, 3, 4)), 24.0, 6);
    is(&rod(v(1, 2, 3), v(1, 1, 1), 2.0, 5.0), 20.0 * PI, 3);
    is(&Shape::cone(O, Z, 3.0, 0.0, 4.0).unwrap(), 12.0 * PI, 2);
    is(&Shape::sphere(v(9, 9, 9), 3.0).unwrap(), 36.0 * PI, 1);
    is(&Shape::torus(O, X, 10.0, 2.0).unwrap(), 80.0 * PI * PI, 1);
}

#[test]
fn a_block_has_its_centre_and_moments() {
    let inertia = block(v(1, 1, 1), v(2, 4, 6)).inertia().unwrap();
    assert!(inertia.center.distance(v(2, 3, 4)) < 1e-12);
    inertia.moments.into_iter().zip([80.0, 160.0, 208.0]).for_each(|(found, wanted)| close(found, wanted, 1e-12));
}

#[test]
fn bounds_reach_the_inside_of_a_face() {
    let bounds = Shape::torus(O, v(0, 3, 4), 10.0, 2.0).unwrap().bounds();
    assert!(bounds.max.distance(v(12, 10, 8)) < 1e-9);
}

fn ellipse_length(a: f64, b: f64) -> f64 {
    integral(0.0, TAU, |t| (a * t.sin()).hypot(b * t.cos()))
}

#[test]
fn an_elliptic_post_has_the_area_of_its_closed_form() {
    let post = Shape::extrude(&Wire::ellipse(12.0, 5.0).unwrap(), &[], Z, 8.0).unwrap();
    is(&post, 480.0 * PI, 3);
    close(post.area(), 120.0 * PI + 8.0 * ellipse_length(12.0, 5.0), 1e-9);
}

#[test]
fn a_leaning_rod_has_the_area_of_its_square_section() {
    let lean = 2.0 / 5f64.sqrt();
    let post = Shape::extrude(&Wire::circle(O, Z, 6.0).unwrap(), &[], v(1, 0, 2), 20.0).unwrap();
    is(&post, 720.0 * PI * lean, 3);
    close(post.area(), 72.0 * PI + 20.0 * ellipse_length(6.0, 6.0 * lean), 1e-9);
}

#[test]
fn a_spline_prism_follows_the_curve_that_its_points_are_from() {
    let on_curve = |a: f64| v(a.cos(), a.sin(), 0) * (20.0 + 3.0 * (3.0 * a).cos());
    let points: Vec<Vec3> = (0..24).map(|i| on_curve(f64::from(i) * PI / 12.0)).collect();
    let prism = Shape::extrude(&Wire::interpolate(&points, true).unwrap(), &[], Z, 6.0).unwrap();
    sound(&prism);
    close(prism.volume(), 6.0 * PI * 404.5, 2e-4);
}

#[test]
fn a_revolution_obeys_pappus() {
    let profile = polygon(&[(4, 0), (10, 0), (4, 3)]);
    is(&Shape::revolve(&profile, O, Y, TAU).unwrap(), 9.0 * 6.0 * TAU, 3);
    is(&Shape::revolve(&profile, O, Y, 1.0).unwrap(), 9.0 * 6.0, 5);
}

#[test]
fn transforms_keep_a_solid_right_side_out() {
    let part = block(O, v(10, 10, 4)).subtract(&rod(v(5, 5, 0), Z, 2.0, 4.0)).unwrap();
    is(&part.transformed(&Transform::mirror(X, v(1, 2, 3)).unwrap()).unwrap(), part.volume(), 7);
    is(&part.transformed(&Transform::scaling(X, 3.0).unwrap()).unwrap(), 27.0 * part.volume(), 7);
    is(&part.linear_pattern(X, 11.0, 3).unwrap(), 3.0 * part.volume(), 21);
}

#[test]
fn impossible_shapes_are_refused() {
    let bow_tie = polygon(&[(0, 0), (10, 10), (10, 0), (0, 10)]);
    for refused in [
        Shape::cuboid(O, v(1, -1, 1)),
        Shape::sphere(O, f64::NAN),
        Shape::cylinder(O, O, 1.0, 1.0),
        Shape::torus(O, Z, 2.0, 3.0),
        Shape::extrude(&bow_tie, &[], Z, 1.0),
        Shape::revolve(&Wire::rectangle(4.0, 4.0).unwrap(), X, Y, TAU),
    ] {
        assert_eq!(refused.unwrap_err().kind, ErrorKind::Argument);
    }
}
