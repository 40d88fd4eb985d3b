//! OpenCASCADE's text format.

use crate::support::*;

#[test]
fn every_face_keeps_its_index() {
    let (part, copy) = (pierced_ring(), read_brep(&write_brep(&pierced_ring())).unwrap().shape);
    assert_solid(&copy, part.volume());
    assert_eq!(copy.faces().len(), part.faces().len());
    assert!(part.faces().iter().zip(copy.faces()).all(|(a, b)| (a.area() - b.area()).abs() < 1e-9));
}

#[test]
fn each_version_is_read_with_and_without_the_draw_header() {
    let file = text(write_brep(&block()));
    let body = file.split_once("Matra-Datavision").unwrap().1;
    for version in ["V1, (c) Matra-Datavision", "V2, (c) Matra-Datavision", "V3, (c) Open Cascade"] {
        for header in ["DBRep_DrawableShape\n\n", "\n", ""] {
            let copy = read_brep(format!("{header}CASCADE Topology {version}{body}").as_bytes()).unwrap().shape;
            assert_eq!([copy.faces().len(), copy.edges().len(), copy.vertices().len()], [6, 12, 8]);
        }
    }
}
