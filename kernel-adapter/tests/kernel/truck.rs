//! Solids from truck-modeling, and back.

use crate::support::*;
use truck_modeling::{Point3, Rad, builder};

#[test]
fn a_truck_cube_is_a_cube() {
    let corner = builder::vertex(Point3::new(0.0, 0.0, 0.0));
    let cube = builder::tsweep(&builder::tsweep(&builder::tsweep(&corner, X * 2.0), Y * 3.0), Z * 4.0);
    is(&Shape::from_truck(&cube).unwrap(), 24.0, 6);
}

#[test]
fn a_truck_rod_has_true_cylinders() {
    let rim = builder::rsweep(&builder::vertex(Point3::new(2.0, 0.0, 0.0)), Point3::new(0.0, 0.0, 0.0), Z, Rad(7.0));
    let made = Shape::from_truck(&builder::tsweep(&builder::try_attach_plane(&[rim]).unwrap(), Z * 5.0)).unwrap();
    sound(&made);
    close(made.volume(), 20.0 * PI, 1e-8);
    assert!(made.faces().iter().all(|face| matches!(face.surface_type(), SurfaceType::Plane | SurfaceType::Cylinder)));
}

/// truck's own checks pass, its edges lie on its faces, and it comes back as the same solid.
#[track_caller]
fn survives_truck(shape: &Shape) {
    let [solid] = &shape.to_truck().unwrap()[..] else { panic!("not one solid") };
    truck_modeling::Solid::try_new(solid.boundaries().clone()).unwrap();
    for face in solid.face_iter() {
        truck_modeling::Face::try_new(face.boundaries(), face.surface()).unwrap();
        assert!(face.edge_iter().all(|edge| edge.front() != edge.back() && edge.is_geometric_consistent()));
    }
    let back = Shape::from_truck(solid).unwrap();
    sound(&back);
    close(back.volume(), shape.volume(), 1e-7);
    close(back.area(), shape.area(), 1e-7);
}

#[test]
fn primitives_survive_truck() {
    survives_truck(&block(O, v(1, 2, 3)));
    survives_truck(&rod(O, v(1, 2, 3), 2.0, 5.0));
    survives_truck(&Shape::cone(O, Z, 3.0, 0.0, 5.0).unwrap());
    survives_truck(&Shape::sphere(X, 3.0).unwrap());
    survives_truck(&Shape::torus(O, Y, 5.0, 2.0).unwrap());
}

#[test]
fn parts_survive_truck() {
    let cube = block(v(-5, -5, -5), v(10, 10, 10));
    survives_truck(&cube.subtract(&Shape::sphere(O, 3.0).unwrap()).unwrap());
    survives_truck(&cube.subtract(&Shape::sphere(Z * 5.0, 3.0).unwrap()).unwrap());
    survives_truck(&cube.fillet(&edges(&cube, |_| true), 2.0).unwrap().0);
    let cross = rod(-Z * 9.0, Z, 4.0, 18.0).subtract(&rod(-X * 9.0, X, 2.0, 18.0)).unwrap();
    survives_truck(&cross);
    survives_truck(&cross.fillet(&edges(&cross, |center| center.x > 3.0), 0.5).unwrap().0);
}
