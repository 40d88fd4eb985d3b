//! Freeform surfaces that stand for round ones have their normals, offsets and nearest points.

use crate::support::*;
use kernel_adapter::geometry::{Curve, Form, Freeform, Knots, Spline, SplineSurface, Surface};
use kernel_adapter::numeric::{Frame, Rect, Vec2, Vec4, unit};

/// The weighted control points of a quarter circle of radius 1, as distances along its two ends.
const QUARTER: [(f64, f64, f64); 3] = [(1.0, 0.0, 1.0), (1.0, 1.0, std::f64::consts::FRAC_1_SQRT_2), (0.0, 1.0, 1.0)];

fn weighted(point: Vec3, weight: f64) -> Vec4 {
    (point * weight).extend(weight)
}

/// The point of a tube's core that is under another.
type Core = fn(Vec3) -> Vec3;

/// Parts of the torus about z with radii 10 and 3, and of the cylinder of radius 3.
fn tubes() -> Vec<(Surface, Core)> {
    let (on_ring, on_axis): (Core, Core) = (|p| unit(v(p.x, p.y, 0)) * 10.0, |p| Z * p.z);
    let (knots, square) = (|| Knots::bezier(2).unwrap(), Rect([[0.0, 1.0]; 2]));
    let row = |(x, y, w): (f64, f64, f64)| {
        QUARTER.map(|(out, up, weight)| weighted(v(x, y, 0) * (10.0 + 3.0 * out) + Z * 3.0 * up, w * weight)).to_vec()
    };
    let circle = Curve::Circle { frame: Frame::with_x(X * 10.0, -Y, X), radius: 3.0 };
    let arc = Spline::new(knots(), &QUARTER.map(|(x, y, w)| weighted(v(x, y, 0) * 3.0, w))).into();
    let forms = [
        (Form::Spline(SplineSurface::new([knots(), knots()], &QUARTER.map(row))), on_ring),
        (Form::Revolution { curve: circle, origin: O, axis: Z }, on_ring),
        (Form::Extrusion { curve: arc, direction: Z }, on_axis),
    ];
    forms.map(|(form, core)| (Freeform::surface(form, square), core)).into()
}

fn places() -> impl Iterator<Item = Vec2> {
    let mut random = fastrand::Rng::with_seed(3);
    (0..50).map(move |_| Vec2::new(0.05 + 0.9 * random.f64(), 0.05 + 0.9 * random.f64()))
}

#[test]
fn an_offset_is_a_wider_tube_whose_derivatives_are_those_of_its_points() {
    for (surface, core) in tubes() {
        let moved = surface.offset(1.5).unwrap();
        for uv in places() {
            let [point, du, dv] = moved.at(uv);
            close(point.distance(core(point)), 4.5, 1e-13);
            for (step, slope) in [(Vec2::unit_x(), du), (Vec2::unit_y(), dv)] {
                let chord = (moved.point(uv + step * 1e-5) - moved.point(uv - step * 1e-5)) / 2e-5;
                assert!(chord.distance(slope) < 1e-8 * slope.magnitude(), "{chord:?} is not {slope:?}");
            }
        }
    }
}

#[test]
fn the_nearest_point_is_found_from_near_the_centre_of_a_bend_and_from_far_outside_it() {
    for (surface, core) in tubes() {
        for (uv, height) in places().zip([-2.4, -0.5, 0.0, 2.0, 9.0, 30.0].into_iter().cycle()) {
            let foot = surface.point(uv);
            let point = foot + unit(foot - core(foot)) * height;
            assert!(surface.point(surface.parameters(point, None)).distance(foot) < 1e-4, "from {height} at {uv:?}");
            assert!((surface.signed_distance(point).height - height).abs() < 1e-9);
        }
    }
}

#[test]
fn a_spline_of_any_degree_with_uneven_knots_follows_the_line_that_its_points_are_on() {
    let mut random = fastrand::Rng::with_seed(4);
    for degree in [1, 2, 3, 5, 7, 9, 25] {
        let mut joints = vec![(0.0, degree + 1)];
        (0..12).for_each(|i| joints.push((joints[i].0 + 1e-3 + random.f64().powi(6), random.usize(1..=degree))));
        joints[12].1 = degree + 1;
        let count = joints.iter().map(|joint| joint.1).sum::<usize>() - degree - 1;
        let knots = Knots::new(degree, &joints, false, count).unwrap();
        // With each control point at the mean of its knots, x is the parameter.
        let xs =
            Vec::from_iter((0..count).map(|i| knots.flat()[i + 1..=i + degree].iter().sum::<f64>() / degree as f64));
        let rows = Vec::from_iter(xs.iter().map(|&x| vec![v(x, 0, 0).extend(1.0), v(x, 1, 0).extend(1.0)]));
        let curve = Spline::new(knots.clone(), &Vec::from_iter(rows.iter().map(|row| row[0])));
        let surface = SplineSurface::new([knots, Knots::bezier(1).unwrap()], &rows);
        for t in joints.iter().map(|joint| joint.0).chain((0..200).map(|_| random.f64() * joints[12].0)) {
            let ((point, slope), [on, du, _]) = (curve.at(t), surface.at(Vec2::new(t, 0.0)));
            assert!(point.distance(X * t).max(on.distance(X * t)) < 1e-13, "degree {degree} at {t}");
            assert!(slope.distance(X).max(du.distance(X)) < 1e-9, "degree {degree} at {t}");
        }
    }
}
