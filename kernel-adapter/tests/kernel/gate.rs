//! Each rule of the gate: a sound shape is damaged, and that very defect is found.

use crate::support::*;
use kernel_adapter::geometry::{Form, Freeform, Knots, Outline, Pcurve, SplineSurface, Surface};
use kernel_adapter::numeric::{Rect, Vec2};
use kernel_adapter::topology::{Loop, Part, Shell};

fn cube() -> Shape {
    block(O, v(10, 10, 10))
}

fn shell_of(shape: &Shape) -> Shell {
    shape.faces().iter().cloned().collect()
}

fn inverted(shape: &Shape) -> Shell {
    shape.faces().iter().map(|face| face.flipped(true)).collect()
}

fn solid(shells: impl IntoIterator<Item = Shell>) -> Shape {
    Shape::foreign(vec![Part::Solid(shells.into_iter().collect())])
}

fn alone(face: Face) -> Shape {
    Shape::foreign(vec![Part::Face(face)])
}

#[track_caller]
fn has(shape: &Shape, defect: Defect) -> Vec3 {
    let findings = shape.check();
    assert!(!findings.is_empty() && findings.iter().all(|found| found.defect == Some(defect)), "{findings:?}");
    findings[0].place.unwrap().into()
}

/// A face on a surface, inside polygons of its parameters whose sides are straight in space or run along a parameter.
fn face_on(surface: &Surface, polygons: &[&[(f64, f64)]]) -> Face {
    let each = |polygon: &&[(f64, f64)]| {
        let corners = Vec::from_iter(polygon.iter().map(|&corner| Vec2::from(corner)));
        let vertices = Vec::from_iter(corners.iter().map(|&uv| Vertex::new(surface.point(uv), 0.0)));
        let side = |i: usize| {
            let j = (i + 1) % corners.len();
            let forward = surface.is_plane() || corners[i].x + corners[i].y < corners[j].x + corners[j].y;
            let [i, j] = if forward { [i, j] } else { [j, i] };
            let axis = usize::from(corners[i].y == corners[j].y);
            let path = match surface.is_plane() {
                true => geometry::Path::between(vertices[i].point(), vertices[j].point()),
                false => surface.iso(axis, corners[i][axis], [corners[i][1 - axis], corners[j][1 - axis]]).unwrap(),
            };
            let trace = Pcurve::straight(corners[i], corners[j], path.range());
            (Edge::new(path, [vertices[i].clone(), vertices[j].clone()], 0.0), (trace, forward))
        };
        let (edges, sides) = (0..corners.len()).map(side).unzip();
        Loop::new(edges, Outline::new(sides, Vec2::new(0.0, 0.0)), None)
    };
    Face::new(surface.clone(), polygons.iter().map(each).collect(), false).unwrap()
}

fn floor() -> Surface {
    Surface::Plane(numeric::Frame::with_x(O, Z, X))
}

const SQUARE: &[(f64, f64)] = &[(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];

/// A Bézier curve of the xz plane, drawn out along y.
fn ribbon(controls: &[(f64, f64)]) -> Face {
    let rows = Vec::from_iter(controls.iter().map(|&(x, z)| [0, 5].map(|y| v(x, y, z).extend(1.0)).to_vec()));
    let knots = [controls.len() - 1, 1].map(|degree| Knots::bezier(degree).unwrap());
    face_on(&Freeform::surface(Form::Spline(SplineSurface::new(knots, &rows)), Rect([[0.0, 1.0]; 2])), &[SQUARE])
}

#[test]
fn vertices_and_edges_must_lie_on_their_edges_and_faces() {
    let path = geometry::Path::between(O, X);
    let edge = |end: Vec3| Edge::new(path.clone(), [O, end].map(|end| Vertex::new(end, 0.0)), 0.0);
    assert!(Shape::foreign(vec![Part::Edge(edge(X))]).check().is_empty());
    has(&Shape::foreign(vec![Part::Edge(edge(X + Y * 1e-4))]), Defect::VertexOffEdge);
    let face = face_on(&floor(), &[SQUARE]);
    assert!(alone(face.clone()).check().is_empty());
    has(&alone(Face::new(floor().offset(1e-4).unwrap(), face.loops().clone(), false).unwrap()), Defect::EdgeOffFace);
}

#[test]
fn loops_must_close_nest_and_keep_clear() {
    let whole = face_on(&floor(), &[SQUARE]).outer().1.clone();
    let outline = Outline::new(whole.outline().sides[..3].to_vec(), Vec2::new(0.0, 0.0));
    let open = Loop::new(whole.coedges().take(3).map(|used| used.edge.clone()).collect(), outline, None);
    has(&alone(Face::new(floor(), [open].into_iter().collect(), false).unwrap()), Defect::OpenLoop);
    let hole = |x: f64| [(x, 0.4), (x, 0.6), (x + 0.2, 0.6), (x + 0.2, 0.4)];
    assert!(alone(face_on(&floor(), &[SQUARE, &hole(0.4)])).check().is_empty());
    has(&alone(face_on(&floor(), &[SQUARE, &hole(2.0)])), Defect::MisplacedLoop);
    close(has(&alone(face_on(&floor(), &[SQUARE, &hole(0.9)])), Defect::LoopsCross).x, 1.0, 1e-9);
}

#[test]
fn a_loop_may_have_a_slit_but_no_spike() {
    let side = |tip: f64| [(0.0, 0.0), (4.0, 0.0), (4.0, 2.0), (tip, 2.0), (4.0, 2.0), (4.0, 4.0), (0.0, 4.0)];
    assert!(alone(face_on(&floor(), &[&side(1.0)])).check().is_empty());
    close(has(&alone(face_on(&floor(), &[&side(7.0)])), Defect::LoopsCross).y, 2.0, 1e-9);
    let overshot = [(0.0, 0.0), (9.0, 0.0), (4.0, 0.0), (4.0, 4.0), (0.0, 4.0)];
    assert!(has(&alone(face_on(&floor(), &[&overshot])), Defect::LoopsCross).x > 4.0);
}

#[test]
fn a_face_with_a_slit_is_meshed_whole() {
    let side = [(0.0, 0.0), (4.0, 0.0), (4.0, 2.0), (1.0, 2.0), (4.0, 2.0), (4.0, 4.0), (0.0, 4.0)];
    let mesh = alone(face_on(&floor(), &[&side])).mesh(MeshQuality::new(0.1, 0.5)).unwrap();
    let triangles = mesh.triangles.iter().map(|triangle| triangle.map(|corner| mesh.points[corner as usize]));
    close(triangles.map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).sum(), 16.0, 1e-12);
}

#[test]
fn neighbours_in_a_loop_may_not_cross_away_from_their_vertex() {
    // A chord and an arc that leave one vertex, and cross where the arc comes back.
    let (top, below) = (v(0, 1, 0), v(0, -2, 0));
    let circle = geometry::Curve::Circle { frame: numeric::Frame::with_x(O, Z, Y), radius: 1.0 };
    let arc = geometry::Path::new(circle, [0.0, 1.2 * PI]);
    let tip = arc.ends()[1];
    let [a, b, c] = [top, tip, below].map(|point| Vertex::new(point, 0.0));
    let sides = [
        (arc, [&a, &b]),
        (geometry::Path::between(tip, below), [&b, &c]),
        (geometry::Path::between(below, top), [&c, &a]),
    ];
    let side = |(path, ends): (geometry::Path, [&Vertex; 2])| {
        let trace = Pcurve::project(&floor(), &path, 0.0, 0.0).unwrap();
        (Edge::new(path, ends.map(Vertex::clone), 0.0), (trace, true))
    };
    let (edges, sides) = sides.into_iter().map(side).unzip();
    let border = Loop::new(edges, Outline::new(sides, Vec2::new(0.0, 0.0)), None);
    let face = Face::new(floor(), [border].into_iter().collect(), false).unwrap();
    close(has(&alone(face), Defect::LoopsCross).y, -1.0, 1e-9);
}

#[test]
fn a_shell_must_be_closed_and_face_outward() {
    let cube = cube();
    assert!(solid([shell_of(&cube)]).check().is_empty());
    has(&solid([cube.faces()[1..].iter().cloned().collect()]), Defect::OpenShell);
    has(&solid([cube.faces().iter().enumerate().map(|(i, face)| face.flipped(i == 2)).collect()]), Defect::Misoriented);
    has(&solid([inverted(&cube)]), Defect::InsideOut);
    has(&solid([shell_of(&cube), shell_of(&block(X * 20.0, v(1, 1, 1)))]), Defect::SecondOuterShell);
    let twin =
        |flip: bool| Face::new(cube.faces()[0].surface().clone(), cube.faces()[0].loops().clone(), flip).unwrap();
    has(&solid([[twin(true), twin(false)].into_iter().collect()]), Defect::FlatShell);
    let finned = cube.faces().iter().cloned().chain([twin(true), twin(false)]);
    has(&solid([finned.collect()]), Defect::BranchingEdge);
}

#[test]
fn a_void_must_be_in_the_material() {
    let (cube, void) = (cube(), |corner: Vec3, size: f64| inverted(&block(corner, v(size, size, size))));
    assert!(solid([shell_of(&cube), void(v(2, 2, 2), 5.0)]).check().is_empty());
    has(&solid([shell_of(&cube), void(v(12, 2, 2), 5.0)]), Defect::StrayVoid);
    has(&solid([shell_of(&cube), void(v(2, 2, 2), 5.0), void(v(3, 3, 3), 1.0)]), Defect::StrayVoid);
    close(has(&solid([shell_of(&cube), void(v(7, 2, 2), 5.0)]), Defect::FacesCross).x, 10.0, 1e-9);
    // A wall of no thickness.
    has(&solid([shell_of(&cube), void(v(5, 2, 2), 5.0)]), Defect::FacesCross);
}

#[test]
fn a_bulge_is_found_where_no_edge_leads_to_it() {
    let egg = Wire::join(&[
        Wire::interpolate(&[v(0, 0, -2), v(1.5, 0, -1), v(2, 0, 0.3), v(1, 0, 1.6), v(0, 0, 2)], false).unwrap(),
        Wire::polygon(&[v(0, 0, 2), v(0, 0, -2)], false).unwrap(),
    ]);
    let ring = Shape::torus(O, Z, 2.0, 0.7).unwrap().transformed(&Transform::rotation(O, Y, 0.3).unwrap()).unwrap();
    for bubble in [Shape::sphere(O, 2.0).unwrap(), ring, Shape::revolve(&egg.unwrap(), O, Z, TAU).unwrap()] {
        let with_wall = |wall: f64| {
            let moved = bubble.transformed(&shift(v(5, 10.0 - wall - bubble.bounds().max.y, 5))).unwrap();
            solid([shell_of(&cube()), inverted(&moved)])
        };
        assert!(with_wall(1e-3).check().is_empty());
        close(has(&with_wall(-1e-3), Defect::FacesCross).y, 10.0, 1e-6);
    }
}

#[test]
fn a_face_must_not_fold_or_pass_through_itself() {
    assert!(alone(ribbon(&[(0.0, 0.0), (10.0, 0.0), (10.0, 0.1), (0.0, 0.1)])).check().is_empty());
    has(&alone(ribbon(&[(0.0, 0.0), (12.0, 0.0), (-2.0, 0.0), (9.0, 0.0)])), Defect::Fold);
    let place = has(&alone(ribbon(&[(-5.0, 0.0), (15.0, 10.0), (-15.0, 10.0), (5.0, 0.0)])), Defect::SelfCrossing);
    assert!(place.x.abs() < 1e-6);
}

#[test]
fn neighbours_must_not_cross_away_from_their_edge() {
    let section = |bow: f64, z: f64| {
        let ends = [v(-10, 0, z), v(10, 0, z)];
        Wire::join(&[Wire::arc(ends[0], v(0, bow, z), ends[1]).unwrap(), Wire::polygon(&ends, false).unwrap()]).unwrap()
    };
    sound(&Shape::loft(&[section(8.0, 0.0), section(5.0, 10.0), section(5.0, 40.0)], false).unwrap());
    let error = Shape::loft(&[section(8.0, 0.0), section(1.0, 10.0), section(1.0, 40.0)], false).unwrap_err();
    assert_eq!(error.defect, Some(Defect::FacesCross));
}

#[test]
fn solids_that_an_edit_makes_must_not_overlap_and_a_compound_says_if_its_do() {
    let pair = block(O, v(21, 10, 10)).subtract(&block(v(10, -1, -1), v(1, 12, 12))).unwrap();
    is(&pair.offset(2.0).unwrap().0, 25.0 * 14.0 * 14.0, 6);
    close(pair.offset(0.25).unwrap().0.volume(), 2.0 * 10.5f64.powi(3), 1e-12);
    let row = |spacing: f64| block(O, v(30, 20, 10)).linear_pattern(X, spacing, 3).unwrap();
    for (spacing, overlaps) in [(0.0, true), (10.0, true), (29.99, true), (30.0, false), (31.0, false)] {
        assert!(row(spacing).check().is_empty());
        assert_eq!(row(spacing).overlap().map(|found| found.defect), overlaps.then_some(Some(Defect::Overlap)));
    }
    let (pin, nested) = (rod(v(5, 5, -2), Z, 2.0, 14.0), block(v(1, 1, 1), v(1, 1, 1)));
    assert!(Shape::compound(&[cube().subtract(&pin).unwrap(), pin.clone()]).unwrap().overlap().is_none());
    assert!([pin, nested].iter().all(|other| Shape::compound(&[cube(), other.clone()]).unwrap().overlap().is_some()));
}

#[test]
fn a_solid_may_touch_itself() {
    let wedge = Shape::extrude(&polygon(&[(5, 0), (8, 4), (2, 4)]), &[], Z, 10.0).unwrap();
    for tool in [wedge, rod(v(5, 2, 0), Z, 2.0, 10.0), Shape::sphere(v(5, 5, 5), 5.0).unwrap()] {
        sound(&Shape::foreign(cube().subtract(&tool).unwrap().parts().to_vec()));
    }
}

#[test]
fn a_shape_with_a_crossing_can_be_edited_elsewhere_and_stays_marked() {
    let bar = solid([shell_of(&block(O, v(40, 10, 10))), inverted(&block(v(37, 2, 2), v(5, 5, 5)))]);
    let drilled = bar.subtract(&rod(v(5, 5, 0), Z, 2.0, 10.0)).unwrap();
    close(has(&drilled, Defect::FacesCross).x, 40.0, 1e-9);
    let rounded = drilled.fillet(&edges(&drilled, |at| at.x == 0.0 && at.z == 0.0), 1.0).unwrap().0;
    close(has(&rounded.transformed(&shift(X)).unwrap(), Defect::FacesCross).x, 41.0, 1e-9);
    is(&bar.intersect(&block(O, v(20, 10, 10))).unwrap(), 2000.0, 6);
    let open = solid([bar.faces()[1..6].iter().cloned().collect()]);
    assert_eq!(open.subtract(&cube()).unwrap_err().defect, Some(Defect::OpenShell));
}

#[test]
fn what_laps_itself_on_one_surface_is_refused_or_joined() {
    let arcs = [Wire::arc(X * 10.0, Y * 10.0, X * -10.0), Wire::arc(X * -10.0, X * 10.0, Y * 10.0)].map(Result::unwrap);
    let lapped = Shape::sweep(&Wire::circle(X * 10.0, Y, 1.0).unwrap(), &Wire::join(&arcs).unwrap(), false);
    assert_eq!(lapped.unwrap_err().defect, Some(Defect::FacesCross));
    let coil = |height: f64| {
        let section = Wire::polygon(&[v(4, 0, 0), v(6, 0, 0), v(6, 0, height), v(4, 0, height)], true).unwrap();
        Shape::sweep(&section, &Wire::helix(5.0, 2.0, 2.0).unwrap(), true)
    };
    close(coil(1.999).unwrap().volume(), 1.999 * 40.0 * PI, 1e-7);
    assert!(coil(2.0).unwrap_err().is_crossing());
    let tube = rod(O, Z, 10.0, 5.0).subtract(&rod(O, Z, 6.0, 5.0)).unwrap();
    for ring in [tube, Shape::torus(O, Z, 10.0, 2.0).unwrap()] {
        let open = ring.subtract(&block(v(1, -0.5, -9), v(20, 1, 20))).unwrap();
        sound(&open.offset(0.49).unwrap().0);
        close(open.offset(1.0).unwrap().0.volume(), ring.offset(1.0).unwrap().0.volume(), 1e-9);
    }
}

#[test]
fn a_loft_must_not_pass_through_a_point() {
    let square = |(side, z): (f64, f64)| Wire::rectangle(side, side).unwrap().transformed(&shift(Z * z)).unwrap();
    let sections = [(8.0, 0.0), (1.0, 10.0), (1.0, 40.0)].map(square);
    let error = Shape::loft(&sections, false).unwrap_err();
    assert_eq!(error.defect, Some(Defect::Fold), "{error}");
}
