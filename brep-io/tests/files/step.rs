//! STEP, in and out.

use crate::step_text::{MILLIMETRE, StepText};
use crate::support::*;

fn read(file: &str) -> Shape {
    read_step(file.as_bytes()).unwrap().shape
}

#[test]
fn a_sphere_may_be_one_face_with_a_vertex_loop() {
    let mut file = StepText::default();
    let (axes, pole) = (file.upright(0.0), file.vertex([0.0, 0.0, -11.0]));
    let (sphere, border) =
        (file.add(format!("SPHERICAL_SURFACE('',{axes},11.)")), file.add(format!("VERTEX_LOOP('',{pole})")));
    let face = file.face(&sphere, &[border]);
    assert_solid(&read(&file.in_millimetres(&[face])), 5575.279763);
}

#[test]
fn a_torus_may_be_one_face_with_its_loop_either_way_round() {
    for way in [true, false] {
        let mut file = StepText::default();
        let (axes, vertex) = (file.upright(0.0), file.vertex([25.0, 0.0, 0.0]));
        let section = file.axes([20.0, 0.0, 0.0], [0.0, -1.0, 0.0], [1.0, 0.0, 0.0]);
        let (long, short) =
            (file.circle([&vertex, &vertex], &axes, 25.0), file.circle([&vertex, &vertex], &section, 5.0));
        let border = file.edge_loop(&[(&long, way), (&short, true), (&long, !way), (&short, false)]);
        let torus = file.add(format!("TOROIDAL_SURFACE('',{axes},20.,5.)"));
        let face = file.face(&torus, &[border]);
        assert_solid(&read(&file.in_millimetres(&[face])), 9869.604401);
    }
}

#[test]
fn a_torus_may_be_two_faces_with_no_seams_and_two_vertices_to_a_circle() {
    for doubled in [false, true] {
        let mut file = StepText::default();
        let axes = file.upright(0.0);
        let [outer, inner] = [25.0, 15.0].map(|radius| {
            let ends = [(); 2].map(|()| file.vertex([radius, 0.0, 0.0]));
            file.circle([&ends[0], &ends[usize::from(doubled)]], &axes, radius)
        });
        let torus = file.add(format!("TOROIDAL_SURFACE('',{axes},20.,5.)"));
        let faces = [true, false].map(|upper| {
            let loops = [file.edge_loop(&[(&outer, upper)]), file.edge_loop(&[(&inner, !upper)])];
            file.face(&torus, &loops)
        });
        assert_solid(&read(&file.in_millimetres(&faces)), 9869.604401);
    }
}

#[test]
fn metres_and_inches_become_millimetres() {
    for (inches, volume) in [(false, 1e9), (true, 16387.064)] {
        let mut file = StepText::default();
        let (faces, base) = (file.block([2.0, 1.0, 0.5]), file.add(MILLIMETRE));
        let factor = file.add(format!("LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),{base})"));
        let unit = match inches {
            true => format!("(CONVERSION_BASED_UNIT('INCH',{factor})LENGTH_UNIT()NAMED_UNIT(*))"),
            false => "(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT($,.METRE.))".into(),
        };
        assert_solid(&read(&file.finish(&faces, "ADVANCED_BREP_SHAPE_REPRESENTATION", &unit)), volume);
    }
}

#[test]
fn a_solid_may_be_in_a_bare_shape_representation() {
    let mut file = StepText::default();
    let faces = file.block([30.0, 20.0, 10.0]);
    let shape = read(&file.finish(&faces, "SHAPE_REPRESENTATION", MILLIMETRE));
    assert_eq!(shape.solid_count(), 1);
    assert_solid(&shape, 6000.0);
}

#[test]
fn solids_come_back_with_their_faces_and_voids() {
    let ring = pierced_ring().volume();
    for (shape, faces, volume) in
        [(rounded_cylinder(), 5, 6054.679605), (hollow_block(), 7, 6000.0 - 36.0 * PI), (pierced_ring(), 2, ring)]
    {
        let copy = read(&text(write_step(&named(shape)).unwrap()));
        assert_eq!((copy.solid_count(), copy.faces().len()), (1, faces));
        assert_solid(&copy, volume);
    }
}

#[test]
fn each_edge_is_written_once_in_each_sense() {
    let file = text(write_step(&named(rounded_cylinder())).unwrap());
    let mut uses: Vec<&str> =
        file.split("ORIENTED_EDGE('',*,*,").skip(1).map(|rest| rest.split(')').next().unwrap()).collect();
    uses.sort_unstable();
    assert_eq!(uses.len(), 2 * file.matches("EDGE_CURVE").count());
    assert!(uses.chunks(2).all(|two| two[0].replace(".F.", ".T.") == two[1] && two[0] != two[1]), "{uses:?}");
}

#[test]
fn surfaces_stay_analytic_and_names_and_colours_come_back() {
    let mut part = Component::new(pierced_ring(), "l'écrou \\ #1;");
    (part.about.color, part.about.face_colors) = (Some([0.25, 0.5, 1.0, 1.0]), vec![(1, [1.0, 0.0, 0.0, 1.0])]);
    let file = text(write_step(std::slice::from_ref(&part)).unwrap());
    assert!(file.contains("TOROIDAL_SURFACE") && file.contains("CONICAL_SURFACE"));
    assert!(file.contains(r"PRODUCT('l''\X2\00E9\X0\crou \\ #1;'"));
    let copy = read_step(file.as_bytes()).unwrap().components.remove(0).about;
    assert_eq!((copy.name, copy.color, copy.face_colors), (part.about.name, part.about.color, part.about.face_colors));
}

#[test]
fn instances_of_one_part_share_its_geometry() {
    let level = |key: &str, product: &str, x: f64| {
        let mut level = Level::default();
        (level.key, level.product, level.instance) = (key.into(), product.into(), key.into());
        level.placement = Transform::translation(Vec3::new(x, 0.0, 0.0)).unwrap().rows();
        level
    };
    let instance = |(key, x): (&str, f64)| {
        let mut part = Component::new(
            block().transformed(&Transform::translation(Vec3::new(x, 0.0, 0.0)).unwrap()).unwrap(),
            "brick",
        );
        (part.about.path, part.about.original) =
            (vec![level("top", "wall", 0.0), level(key, "brick", x)], Some("brick".into()));
        part
    };
    let file = text(write_step(&[("left", 0.0), ("right", 50.0)].map(instance)).unwrap());
    assert_eq!(file.matches("MANIFOLD_SOLID_BREP").count(), 1);
    let copy = read_step(file.as_bytes()).unwrap();
    let ways: Vec<_> = copy
        .components
        .iter()
        .map(|each| (each.about.path[0].product.as_str(), each.about.path[1].instance.as_str()))
        .collect();
    assert_eq!(ways, [("wall", "left"), ("wall", "right")]);
    assert_solid(&copy.shape, 12_000.0);
    assert!((copy.shape.bounds().max.x - 80.0).abs() < 1e-9);
}
