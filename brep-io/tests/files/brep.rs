//! OpenCASCADE's text format.

use crate::support::*;
use kernel_adapter::Wire;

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

#[test]
fn a_circle_that_touches_another_loop_stays_within_its_first_turn() {
    let sides = [(5.0, 10.0), (25.0, 10.0), (15.0, 5.0), (15.0, 15.0)];
    for (x, y) in sides {
        let hole = Shape::cylinder(Vec3::new(x, y, -1.0), Vec3::unit_z(), 5.0, 12.0).unwrap();
        let copy = read_brep(&write_brep(&block().subtract(&hole).unwrap())).unwrap().shape;
        assert_solid(&copy, 6000.0 - 250.0 * PI);
        let rims = Vec::from_iter(copy.edges().iter().filter(|edge| edge.length() > 31.0));
        assert_eq!(rims.len(), 2);
        assert!(rims.iter().flat_map(|rim| rim.path().range()).all(|t| (-1e-9..2.0 * PI + 1e-9).contains(&t)));
    }
}

#[test]
fn each_turn_of_a_groove_holds_only_its_own_part_of_the_helix() {
    let grooved = |turns: f64| {
        let wire = Wire::circle(Vec3::new(8.0, 0.0, 0.0), Vec3::new(0.0, 16.0 * PI, 2.0), 0.6).unwrap();
        let coil = Shape::sweep(&wire, &Wire::helix(8.0, 2.0, turns + 2.0).unwrap(), true).unwrap();
        let rod = Shape::cylinder(Vec3::unit_z() * 2.0, Vec3::unit_z(), 8.0, 2.0 * turns).unwrap();
        let part = rod.subtract(&coil).unwrap();
        (part.volume(), write_brep(&part))
    };
    let (short, long) = (grooved(2.0), grooved(20.0));
    assert!(long.1.len() < 15 * short.1.len(), "{} bytes, and {}", long.1.len(), short.1.len());
    assert_solid(&read_brep(&long.1).unwrap().shape, 10.0 * short.0);
}

#[test]
fn a_cut_may_run_beside_an_exact_edge_and_through_its_loose_vertex() {
    let gable = [(-5.0, 0.0), (5.0, 0.0), (0.0, 5.0)].map(|(x, y)| Vec3::new(x, y, 0.0));
    let roof = Shape::extrude(&Wire::polygon(&gable, true).unwrap(), &[], Vec3::unit_z(), 10.0).unwrap();
    let (file, tip) = (text(write_brep(&roof)), "\n0 5 0 \n");
    let loose = file.replace(&format!("1e-7 {tip}"), &format!("0.001 {tip}"));
    assert_ne!(file, loose);
    let roof = read_brep(loose.as_bytes()).unwrap().shape;
    for aside in [1e-6, 1e-5, 1e-4, 3e-4].into_iter().flat_map(|aside| [aside, -aside]) {
        let half = roof.intersect(&Shape::cuboid(Vec3::new(aside, -1.0, -1.0), Vec3::new(20.0, 20.0, 20.0)).unwrap());
        let half = half.unwrap();
        assert!(half.check().is_empty() && (half.volume() - (125.0 - 50.0 * aside)).abs() < 0.01, "{aside}");
    }
}
