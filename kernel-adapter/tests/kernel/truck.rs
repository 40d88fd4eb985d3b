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
