//! What the arrangement does beyond booleans: open sheets, declared edges, and faces that cross their neighbours.

use crate::support::*;
use kernel_adapter::topology::Part;

fn sheet(of: &Shape, test: impl Fn(&Face) -> bool) -> Shape {
    Shape::foreign(vec![Part::Shell(of.faces().iter().filter(|face| test(face)).cloned().collect())])
}

#[track_caller]
fn has_pieces(shape: &Shape, volumes: &[f64]) {
    sound(&Shape::foreign(shape.parts().to_vec()));
    let mut found = Vec::from_iter(shape.solids().iter().map(Shape::volume));
    found.sort_by(f64::total_cmp);
    assert_eq!(found.len(), volumes.len(), "{found:?}");
    found.iter().zip(volumes).for_each(|(found, wanted)| close(*found, *wanted, 1e-7));
}

#[test]
fn open_sheets_split_a_solid_where_they_close_off_a_cell() {
    let cube = block(O, v(10, 10, 10));
    let split = |tools: &[Shape]| cube.boolean(Boolean::Split, tools).unwrap().0;
    let wall = |corner: Vec3, extent: Vec3, normal: Vec3| sheet(&block(corner, extent), |f| f.normal() == Some(normal));
    let across = wall(v(0, -1, -1), v(3, 12, 12), X);
    has_pieces(&split(std::slice::from_ref(&across)), &[300.0, 700.0]);
    has_pieces(
        &split(&[sheet(&rod(v(5, 5, -1), Z, 2.0, 12.0), |f| f.normal().is_none())]),
        &[40.0 * PI, 1000.0 - 40.0 * PI],
    );
    // One that stops halfway parts nothing, until it meets another.
    let halfway = wall(v(-1, 0, -1), v(7, 4, 12), Y);
    is(&split(std::slice::from_ref(&halfway)), 1000.0, 6);
    has_pieces(&split(&[across, halfway]), &[120.0, 180.0, 700.0]);
    let bubble = sheet(&Shape::sphere(v(5, 5, 5), 3.0).unwrap(), |_| true);
    has_pieces(&split(&[bubble]), &[36.0 * PI, 1000.0 - 36.0 * PI]);
}

#[test]
fn a_sheet_that_is_too_long_cuts_off_a_corner_along_its_declared_rails() {
    let cube = block(O, v(10, 10, 10));
    // A parabola that is tangent to two faces leaves a third of the triangle of its tangents.
    let sides = [&[v(0, 3, -2), v(0, 0, -2), v(3, 0, -2)][..], &[v(3, 0, -2), v(0, 3, -2)]];
    let bow = Wire::join(&sides.map(|points| Wire::bezier(points).unwrap())).unwrap();
    let blend = sheet(&Shape::extrude(&bow, &[], Z, 14.0).unwrap(), |face| face.normal().is_none());
    let rails = edges(&blend, |at| (at.z - 5.0).abs() < 1e-9).into_iter();
    let declared =
        Vec::from_iter(rails.map(|edge| [0, edge, if blend.edges()[edge].center().x < 1.0 { 0 } else { 2 }]));
    has_pieces(&cube.boolean_knowing(Boolean::Split, &[blend], &declared).unwrap().0, &[15.0, 985.0]);
}

#[test]
fn healing_keeps_what_faces_that_cross_wind_round() {
    // A void that breaks out of its solid winds -1 times round what is outside.
    let (bar, ball) = (block(O, v(10, 10, 10)), Shape::sphere(v(10, 5, 5), 3.0).unwrap());
    let sunk = ball.transformed(&shift(-X)).unwrap();
    let shells = [(&bar, false), (&sunk, true)].map(|(of, flip)| of.faces().iter().map(|f| f.flipped(flip)).collect());
    let healed = Shape::foreign(vec![Part::Solid(shells.to_vec())]).heal(1e-3).unwrap().0;
    is(&healed, 1000.0 - 36.0 * PI + 4.0 * PI * 7.0 / 3.0, 7);

    // The tip of a dent comes out through the opposite face: faces cross that have vertices and neighbours in common.
    let [a, b, c, top, tip] = [v(0, 0, 0), v(12, 0, 0), v(0, 12, 0), v(3, 3, 6), v(5, 5, 5)];
    let mesh =
        Facets::welded([[a, b, top], [b, c, top], [c, a, top], [b, a, tip], [c, b, tip], [a, c, tip]].into_iter());
    let healed = Shape::foreign(vec![Part::Mesh(mesh.into())]).heal(1e-5).unwrap().0;
    let pyramid = |apex: Vec3| {
        let mesh = Facets::welded([[a, b, apex], [b, c, apex], [c, a, apex], [a, c, b]].into_iter());
        Shape::foreign(vec![Part::Mesh(mesh.into())]).heal(1e-5).unwrap().0
    };
    has_pieces(&healed, &[pyramid(top).subtract(&pyramid(tip)).unwrap().volume()]);
}
