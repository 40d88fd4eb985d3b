//! STEP entities and structures that we do not write.

use crate::support::*;

const PINS: f64 = 1251.327412;

fn changed(name: &str, changes: &[(&str, &str)]) -> Vec<u8> {
    let change = |file: String, (from, to): &(&str, &str)| {
        assert!(file.contains(from), "{from}");
        file.replacen(from, to, 1)
    };
    changes.iter().fold(text(sample(name)), change).into_bytes()
}

#[test]
fn products_may_share_a_shape_or_link_to_it_through_a_motion() {
    for name in ["two-products-share-a-shape.step", "shape-linked-with-a-motion.step"] {
        let contents = read_step(&sample(name)).unwrap();
        assert_solid(&contents.shape, PINS);
        assert_eq!(contents.warnings, [""; 0]);
    }
    let pin = |file: &[u8]| read_step(file).unwrap().components[1].shape.bounds().center();
    let raised = "('','',#11,#9003);#9003=AXIS2_PLACEMENT_3D('',#9004,$,$);#9004=CARTESIAN_POINT('',(0.,0.,7.))";
    let name = "shape-linked-with-a-motion.step";
    close(pin(&changed(name, &[("('','',#11,#11)", raised)])).z, pin(&sample(name)).z + 7.0);
}

#[test]
fn a_complex_entity_goes_wherever_a_simple_one_does() {
    let lineages: [(&str, &[(&str, usize)]); 7] = [
        ("ADVANCED_FACE", &[("REPRESENTATION_ITEM", 1), ("FACE", 1), ("FACE_SURFACE", 2), ("ADVANCED_FACE", 0)]),
        ("EDGE_CURVE", &[("REPRESENTATION_ITEM", 1), ("EDGE", 2), ("EDGE_CURVE", 2)]),
        ("CIRCLE", &[("REPRESENTATION_ITEM", 1), ("CURVE", 0), ("CONIC", 1), ("CIRCLE", 1)]),
        ("CYLINDRICAL_SURFACE", &[("REPRESENTATION_ITEM", 1), ("ELEMENTARY_SURFACE", 1), ("CYLINDRICAL_SURFACE", 1)]),
        ("AXIS2_PLACEMENT_3D", &[("REPRESENTATION_ITEM", 1), ("PLACEMENT", 1), ("AXIS2_PLACEMENT_3D", 2)]),
        ("CLOSED_SHELL", &[("REPRESENTATION_ITEM", 1), ("CONNECTED_FACE_SET", 1), ("CLOSED_SHELL", 0)]),
        (
            "SHAPE_DEFINITION_REPRESENTATION",
            &[("PROPERTY_DEFINITION_REPRESENTATION", 2), ("SHAPE_DEFINITION_REPRESENTATION", 0)],
        ),
    ];
    let complex = |line: &str| {
        let (id, rest) = line.split_once('=')?;
        let (kind, values) = rest.strip_suffix(");")?.split_once('(')?;
        let mut depth = 0;
        let mut values = values.split(|c: char| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ',' && depth == 0
        });
        let part = |(kind, count): &(&str, usize)| {
            format!("{kind}({})", Vec::from_iter(values.by_ref().take(*count)).join(","))
        };
        let mut parts = Vec::from_iter(lineages.iter().find(|found| found.0 == kind)?.1.iter().map(part));
        parts.sort();
        Some(format!("{id}=({});", parts.concat()))
    };
    let file = text(write_step(&named(rounded_cylinder())).unwrap());
    let file = Vec::from_iter(file.lines().map(|line| complex(line).unwrap_or(line.into()))).join("\n");
    let contents = read_step(file.as_bytes()).unwrap();
    assert!(file.contains("(ADVANCED_FACE()FACE(") && names(&contents) == ["part"]);
    assert_solid(&contents.shape, rounded_cylinder().volume());
}

#[test]
fn a_part_in_another_file_is_loaded_or_named() {
    let (file, pin) = (sample("one-part-in-another-file.step"), write_step(&named(block())).unwrap());
    let alone = read_step(&file).unwrap();
    warns(&alone, "\"pin\", which is in the file pin.stp");
    assert_solid(&read_step_beside(&file, &|name| (name == "pin.stp").then(|| pin.clone())).unwrap().shape, 13_000.0);
    warns(&read_step_beside(&file, &|_| Some(file.clone())).unwrap(), "refers to itself");
}

#[test]
fn a_bad_face_costs_only_its_part() {
    let contents = read_step(&sample("one-bad-surface.step")).unwrap();
    assert_solid(&contents.shape, 1000.0);
    warns(&contents, "\"pin\": line 415");
}

#[test]
fn compressed_files_and_triangles_are_read() {
    assert_solid(&read_step(&sample("compressed.stpZ")).unwrap().shape, 5623.008882);
    close(read_step(&sample("tessellated.step")).unwrap().shape.area(), 2551.185592);
    let solid = "#15=TESSELLATED_SOLID('',(#1000),$);\
        #1000=COMPLEX_TRIANGULATED_FACE('',#1001,4,(),$,(2,3,4,5),((1,3,2,4)),((1,2,4,3)));\
        #1001=COORDINATES_LIST('',5,((9.,9.,9.),(0.,0.,0.),(6.,0.,0.),(0.,6.,0.),(0.,0.,6.)));#1002=";
    close(read_step(&changed("tessellated.step", &[("#15 =", solid)])).unwrap().shape.volume(), 36.0);
}

#[test]
fn bounded_surfaces_are_faces() {
    let area = |surface: &str| {
        let whole = "#1001=RECTANGULAR_TRIMMED_SURFACE('',#1000,0.,3.,0.,10.,.T.,.T.)";
        read_step(&changed("bounded-surface.step", &[(whole, surface)])).unwrap().shape.area()
    };
    close(read_step(&sample("bounded-surface.step")).unwrap().shape.area(), 150.0);
    close(area("#1001=SPHERICAL_SURFACE('',#11,2.)"), 16.0 * PI);
    close(area("#1001=RECTANGULAR_TRIMMED_SURFACE('',#1000,1.,2.,4.,0.,.F.,.F.)"), 20.0 * (2.0 * PI - 1.0));
    let cone = "#1001=RECTANGULAR_TRIMMED_SURFACE('',#1002,0.,6.283185307179586,0.,4.,.T.,.T.);#1002=CONICAL_SURFACE('',#11,1.,0.6435011087932844)";
    close(area(cone), 25.0 * PI);
    let holed = "#1001=CURVE_BOUNDED_SURFACE('',#1002,(#1003),.T.);#1002=RECTANGULAR_TRIMMED_SURFACE('',#1000,0.,3.,0.,10.,.T.,.T.);\
        #1003=BOUNDARY_CURVE('',(#1004),.F.);#1004=COMPOSITE_CURVE_SEGMENT(.CONTINUOUS.,.F.,#1005);#1005=PCURVE('',#1000,#1006);\
        #1006=DEFINITIONAL_REPRESENTATION('',(#1007),$);#1007=CIRCLE('',#1008,1.);#1008=AXIS2_PLACEMENT_2D('',#1009,$);\
        #1009=CARTESIAN_POINT('',(1.5,5.))";
    close(area(holed), 150.0 - 5.0 * PI);
}

#[test]
fn names_may_be_in_latin_1_or_utf_8() {
    assert_eq!(names(&read_step(&sample("latin-1-name.step")).unwrap()), ["Gehäuse 8.0 1"]);
    let file = text(write_step(&named(block())).unwrap());
    for name in ["Größe", "pièce n°2", "Ø8 Stift", "Señal", "é", "Välj ån", "10 µm ±1"] {
        let file = file.replace("'part'", &format!("'{name}'"));
        for bytes in [file.chars().map(|c| c as u8).collect(), file.clone().into_bytes()] {
            assert_eq!(names(&read_step(&bytes).unwrap()), [name]);
        }
    }
}

#[test]
fn a_long_file_may_have_semicolons_in_any_string_or_comment() {
    let file = text(write_step(&named(block())).unwrap());
    let plain = "#9000=CARTESIAN_POINT('',(0.,0.,0.));\n";
    for odd in [plain, "#9000=CARTESIAN_POINT('a;''b;#1=X();',(0.,0.,0.));\n", "/* it's;\t#1=X(); */\n"] {
        for start in [0, 3000] {
            let line = |i: usize| if i < start { plain } else { odd }.replace("9000", &(9000 + i).to_string());
            let long = file.replacen("DATA;\n", &format!("DATA;\n{}", String::from_iter((0..9000).map(line))), 1);
            close(read_step(long.as_bytes()).unwrap().shape.volume(), block().volume());
            let end = long.rfind("ENDSEC").unwrap();
            let doubled = format!("{}#1=X();\n{}", &long[..end], &long[end..]);
            let error = read_step(doubled.as_bytes()).err().unwrap().to_string();
            assert!(
                error.contains(&format!("line {}", long[..end].lines().count() + 1)) && error.contains("twice"),
                "{error}"
            );
        }
    }
}

#[test]
fn an_instance_may_have_its_own_colour() {
    let contents = read_step(&sample("two-instance-colours.step")).unwrap();
    for contents in [read_step(&write_step(&contents.components).unwrap()).unwrap(), contents] {
        let colors = Vec::from_iter(contents.components.iter().map(|part| part.about.color));
        assert_eq!(colors, [None, Some([1.0, 0.0, 0.0, 1.0]), Some([0.0, 0.0, 1.0, 1.0])]);
    }
}

#[test]
fn part_numbers_are_kept_and_what_is_left_out_is_named() {
    let more = "#9100=DATUM('','',#4,.F.,'A');#9101=(GEOMETRIC_TOLERANCE('','',$,$)POSITION_TOLERANCE());#9102=INVISIBILITY((#41));\
        #9103=PRODUCT('grease','grease','',(#8));#9104=PRODUCT_DEFINITION_FORMATION('','',#9103);#9105=PRODUCT_DEFINITION('','',#9104,#9);#9010=";
    let changes = [("PRODUCT('block','block',''", "PRODUCT('B-17','block','A plain one'"), ("#9010=", more)];
    let contents = read_step(&changed("two-products-share-a-shape.step", &changes)).unwrap();
    ["1 × tolerance, 1 × datum", "hidden", "\"grease\""].iter().for_each(|words| warns(&contents, words));
    assert!(text(write_step(&contents.components).unwrap()).contains("PRODUCT('B-17','block','A plain one'"));
}

#[test]
fn offset_surfaces_are_written_as_splines() {
    use kernel_adapter::Wire;
    let sections =
        [Wire::ellipse(20.0, 15.0).unwrap(), Wire::circle(Vec3::unit_z() * 30.0, Vec3::unit_z(), 8.0).unwrap()];
    let post = Shape::extrude(&sections[0], &[], Vec3::unit_z(), 9.0).unwrap();
    for shape in [Shape::loft(&sections, false).unwrap(), post].map(|solid| solid.shell(&[], 2.0).unwrap().0) {
        let file = text(write_step(&named(shape.clone())).unwrap());
        assert!(!file.contains("OFFSET_SURFACE"));
        assert_solid(&read_step(file.as_bytes()).unwrap().shape, shape.volume());
    }
}
