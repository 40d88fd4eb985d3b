//! Files that are written, read again, and damaged.

use brep_io::*;
use kernel_adapter::{MeshQuality, Shape, Vec3};

fn part() -> Shape {
    let origin = Vec3::new(0.0, 0.0, 0.0);
    let ring = Shape::torus(origin, Vec3::unit_z(), 10.0, 4.0).unwrap();
    ring.subtract(&Shape::cone(Vec3::new(9.0, 0.0, -6.0), Vec3::unit_z(), 3.0, 0.0, 9.0).unwrap()).unwrap()
}

#[test]
fn a_brep_file_keeps_every_face_at_its_index() {
    let (part, copy) = (part(), read_brep(&write_brep(&part())).unwrap().shape);
    assert!(copy.check().is_empty());
    assert_eq!(copy.faces().len(), part.faces().len());
    assert!(part.faces().iter().zip(copy.faces()).all(|(a, b)| (a.area() - b.area()).abs() < 1e-9));
}

#[test]
fn line_ends_and_a_byte_order_mark_make_no_difference() {
    let text = String::from_utf8(write_brep(&part())).unwrap();
    let saved = format!("\u{feff}{}", text.replace('\n', "\r\n\r\n"));
    let volume = |text: &str| read_brep(text.as_bytes()).unwrap().shape.volume();
    assert_eq!(volume(&saved), volume(&text));
}

#[test]
fn a_file_that_is_cut_off_anywhere_is_refused() {
    let bytes = write_brep(&part());
    (0..50).for_each(|i| assert!(read_brep(&bytes[..bytes.len() * i / 50]).is_err()));
}

#[test]
fn step_keeps_surfaces_analytic_and_names_text() {
    let part = part();
    let text = String::from_utf8(write_step(&[Product::new(&part, "l'écrou")])).unwrap();
    assert!(text.contains("TOROIDAL_SURFACE") && text.contains("CONICAL_SURFACE"));
    assert!(text.contains(r"PRODUCT('l''\X2\00E9\X0\crou'"));
}

#[test]
fn stl_has_fifty_bytes_a_triangle() {
    let mesh = part().mesh(MeshQuality::new(0.1, 0.5)).unwrap();
    assert_eq!(write_stl(std::slice::from_ref(&mesh)).len(), 84 + 50 * mesh.triangles.len());
}
