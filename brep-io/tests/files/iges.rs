//! IGES, out and in.

use crate::support::*;

#[test]
fn solids_come_back_as_solids() {
    for shape in [block(), rounded_cylinder(), hollow_block(), pierced_ring()] {
        let file = text(write_iges(&named(shape.clone())).unwrap());
        assert!(file.lines().all(|line| line.len() == 80));
        let copy = read_iges(file.as_bytes()).unwrap().shape;
        assert_eq!((copy.solid_count(), copy.faces().len()), (1, shape.faces().len()));
        assert_solid(&copy, shape.volume());
    }
}

#[test]
fn a_name_cannot_break_the_records() {
    let file = write_iges(&[Component::new(block(), "a,b;\n5Hc é")]).unwrap();
    assert_solid(&read_iges(&file).unwrap().shape, 6000.0);
}
