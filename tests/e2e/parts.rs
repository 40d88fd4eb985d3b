//! Instances of parts: on disk, in files, in a bill of materials and in each other's threads.

use crate::client::*;
use crate::mechanisms::{center, scene};
use kernel_adapter::{Shape, Vec3};
use std::f64::consts::PI;

/// A plate, three pins in one body, and two more in a subassembly.
const PINS: &str = "pin = Shape.cylinder(2, 10)
ctx.add(Shape.box(60, 20, 5, origin=(0, 0, -5)), id='plate', part_number='P-1', material='Aluminium 6061-T6', color='red')
ctx.add(pin.translated((10, 10, 0)).linear_pattern((1, 0, 0), 10, 3), id='pins', name='Pin', material='steel')
for i in range(2):
    ctx.add(pin.rotated((0, 1, 0), math.pi / 2).translated((40, 5 + 10 * i, 2)), id=f'roller{i}', parent='feed/rollers')";

fn bill(client: &mut Client) -> Value {
    client.call("bill_of_materials", json!({}))
}

fn exported(client: &mut Client, format: &str) -> Vec<u8> {
    let path = client.path(&format!("out.{format}"));
    client.call("export_scene", json!({"format": format, "outputPath": path}));
    std::fs::read(path).unwrap()
}

#[test]
fn moved_copies_are_one_part_in_every_file_and_after_a_restart() {
    let mut client = scene(PINS);
    let names = |client: &mut Client| {
        ["pins", "roller1"].map(|id| client.call("query_topology", json!({"bodyId": id, "entity": "face"})))
    };
    let before = names(&mut client);
    has(&before[0]["results"][3], json!({"name": "pin[1]/side"}));
    has(&before[1]["results"][0], json!({"name": "pin[1]/side"}));
    client.restart();
    assert_eq!(names(&mut client), before);
    assert_eq!(std::fs::read_to_string(client.path("scene/body-1.brep")).unwrap().matches("\nSo\n").count(), 1);

    let step = exported(&mut client, "step");
    assert_eq!(
        ["=PRODUCT(", "=NEXT_ASSEMBLY", "=MANIFOLD_SOLID"]
            .map(|word| String::from_utf8_lossy(&step).matches(word).count()),
        [5, 8, 2]
    );
    let gltf = exported(&mut client, "gltf");
    assert_eq!(serde_json::from_slice::<Value>(&gltf).unwrap()["meshes"].as_array().unwrap().len(), 2);
    let threemf = brep_io::read_3mf(&exported(&mut client, "3mf"));
    for contents in [brep_io::read_step(&step), brep_io::read_gltf(&gltf, &|_| None), threemf].map(Result::unwrap) {
        let center: [f64; 3] = contents.components[5].shape.bounds().center().into();
        assert!(center.iter().zip([45.0, 15.0, 2.0]).all(|(a, b)| (a - b).abs() < 0.05), "{center:?}");
    }
    let before = bill(&mut client)["total"].take();
    client.call("clear_scene", json!({}));
    client.call("import_file", json!({"inputPath": client.path("out.step")}));
    let items = json!([{"partNumber": "P-1", "quantity": 1}, {"name": "Pin", "quantity": 5, "material": "steel"}]);
    has(
        &bill(&mut client),
        json!({"items": items, "total": {"mass": before["mass"], "centerOfMass": before["centerOfMass"]}}),
    );
}

#[test]
fn a_bill_has_quantities_levels_and_masses() {
    let mut client = scene(PINS);
    let (plate, pin) = (6.0 * 2.7, 0.04 * PI * 7.85);
    let center = |own: f64, pins: f64| (plate * own + pin * pins) / (plate + 5.0 * pin);
    let total = json!({"mass": plate + 5.0 * pin, "centerOfMass": [center(30.0, 150.0), 10, center(-2.5, 19.0)]});
    has(
        &bill(&mut client),
        json!({"items": [{"mass": plate}, {"quantity": 5, "unitMass": pin}], "total": total, "warnings": []}),
    );
    let levels = json!([{"item": "1"}, {"quantity": 3}, {"name": "feed", "mass": 2.0 * pin}, {"item": "3.1"}, {"item": "3.1.1", "level": 3, "quantity": 2}]);
    has(&client.call("bill_of_materials", json!({"byLevel": true})), json!({"items": levels}));
    let row = client.call("bill_of_materials", json!({"bodyIds": ["pins"]}))["total"]["inertiaTensor"].take();
    let across = pin * (12.0 + 100.0) / 4.0;
    has(&row, json!([[across, 0, 0], [0, across + 200.0 * pin, 0], [0, 0, pin * 206.0]]));
    client.call("set_part", json!({"bodyId": "roller1", "material": "unobtainium"}));
    let doubtful = bill(&mut client);
    assert!(doubtful["total"].is_null() && doubtful["warnings"].to_string().contains("unobtainium"), "{doubtful}");
    client.call("set_part", json!({"bodyId": "roller1", "density": 2}));
    has(&bill(&mut client)["items"], json!([{}, {"quantity": 4}, {"mass": 0.08 * PI}]));
}

#[test]
fn text_stays_text_in_a_spreadsheet() {
    let mut client = scene(
        r#"for size, (name, number) in enumerate([('=1+1', '007'), (' @x', '1-2'), ('a,"b"\nç', '608')], 1):
    ctx.add(Shape.sphere(size), name=name, part_number=number)"#,
    );
    client.call("bill_of_materials", json!({"outputPath": client.path("bill.csv")}));
    let rows = "1,1,'007,'=1+1,1,,,\r\n2,1,'1-2,' @x,1,,,\r\n3,1,608,\"a,\"\"b\"\"\nç\",1,,,\r\n";
    let text = std::fs::read_to_string(client.path("bill.csv")).unwrap();
    assert!(text.starts_with("\u{feff}Item,") && text.ends_with(rows), "{text}");
}

#[test]
fn a_part_of_an_imported_assembly_is_moved_edited_and_replaced() {
    let mut client = scene(PINS);
    exported(&mut client, "step");
    client.call("clear_scene", json!({}));
    client.call("import_file", json!({"inputPath": client.path("out.step"), "idPrefix": "part"}));
    let quantities = |client: &mut Client| {
        Vec::from_iter(bill(client)["items"].as_array().unwrap().iter().map(|line| line["quantity"].as_u64().unwrap()))
    };
    client.apply(json!({"kind": "hole", "axis_point": [20, 10, 10], "axis_direction": [0, 0, -1], "diameter": 1, "depth": 2})).unwrap();
    assert_eq!(quantities(&mut client), [1, 4, 1]);
    let taken = client.call("separate_parts", json!({"bodyId": "part", "parts": ["roller1"]}));
    has(&taken, json!({"added": [{"bodyId": "part_1", "name": "Pin"}], "isEmptied": false}));
    client.call("transform_body", json!({"bodyId": "part_1", "translate": [0, 0, 7]}));
    assert_eq!(quantities(&mut client), [1, 4, 1]);
    let code = "ctx = ScriptContext(replace=False)\nctx.add(Parts.dowel('ISO 8734', 4, 16), id='dowel')\nctx.emit()";
    client.call("execute_script", json!({"code": code}));
    client.call("replace_part", json!({"bodyId": "part_1", "withBodyId": "dowel", "everywhere": true}));
    client.call("remove_body", json!({"bodyId": "dowel"}));
    client.restart();
    has(&center(&mut client, "part_1"), json!([48, 15, 9]));
    has(&bill(&mut client)["items"], json!([{}, {"partNumber": "ISO 8734 4x16", "quantity": 4}, {"name": "Pin"}]));
    let last = brep_io::read_step(&exported(&mut client, "step")).unwrap().components.pop().unwrap();
    assert_eq!(
        Vec::from_iter(last.about.path.iter().map(|level| &level.product[..])),
        ["Assembly", "feed", "rollers", "ISO 8734 4x16"]
    );
    close(&last.shape.bounds().center().x.into(), 48.0);
}

#[test]
fn patterns_by_tools_count_and_outlive_an_edit_of_one_copy() {
    let mut client = Client::with_bodies(&[("screw", "Parts.screw('ISO 7380', 'M4', 10)")]);
    let row = json!({"direction": [1, 0, 0], "spacing": 10, "count": 3});
    client
        .call("mirror_or_pattern", json!({"bodyId": "screw", "kind": "linear", "params": row, "outputBodyId": "part"}));
    client.call("transform_body", json!({"bodyId": "screw", "translate": [0, 20, 0], "outputBodyId": "spare"}));
    has(&bill(&mut client)["items"], json!([{"name": "ISO 7380 M4x10", "quantity": 5}]));
    client
        .apply(json!({"kind": "hole", "axis_point": [10, -5, -8], "axis_direction": [0, 1, 0], "diameter": 1}))
        .unwrap();
    client.restart();
    has(&bill(&mut client)["items"], json!([{"quantity": 4}, {"quantity": 1, "bodies": ["part[1]"]}]));
}

#[test]
fn a_screw_is_engaged_in_its_own_thread_only() {
    let mut client = scene(
        "plate = Shape.box(120, 20, 20, origin=(-10, -10, -20)).tapped([(20 * i, 0, 0) for i in range(5)], (0, 0, -1), 'M6', depth=12)
ctx.add(plate, id='plate')
for i, (id, size, length) in enumerate([('right', 'M6', 10), ('fine', 'M6x0.75', 10), ('small', 'M4', 10), ('long', 'M6', 16)]):
    ctx.add(Parts.screw('ISO 4762', size, length).translated((20 * i, 0, 0)), id=id)
bolt = Parts.screw('ISO 4014', 'M8', 50).translated((0, 50, 0))
ctx.add(bolt, id='bolt')
ctx.add_compound([Parts.nut('ISO 4032', 'M8').translated((0, 50, z)) for z in (-48, -10)], id='nuts')",
    );
    let pair = |a: &str, b: &str, relation: &str| json!({"a": a, "b": b, "relation": relation});
    let found = client.call("analyze_clearance", json!({"limit": 7}));
    let wanted = [
        pair("plate", "long", "interfering"),
        pair("bolt", "nuts[1]", "interfering"),
        pair("plate", "fine", "wrongThread"),
        pair("plate", "small", "wrongThread"),
        pair("plate", "right", "engaged"),
        pair("bolt", "nuts[0]", "engaged"),
        json!({"relation": "clear", "minDistance": 10}),
    ];
    has(&found, json!({"pairs": wanted, "matched": 28}));
    has(&found["pairs"][3], json!({"threads": [{"outside": "M4x0.7", "inside": "M6x1"}]}));
    has(&found["pairs"][0], json!({"interferenceVolume": PI * (9.0 * 3.4 + 0.2 * (9.0 + 7.2 + 5.76))}));
    let engaged = json!({"relation": "engaged", "threads": [{"length": 9.4}]});
    has(&client.call("measure_distance", json!({"fromBodyId": "right", "toBodyId": "plate"})), engaged);
}

#[test]
fn an_exploded_view_stacks_each_part_on_the_side_from_which_it_comes_off() {
    let at = |z: f64| Vec3::new(0.0, 0.0, z);
    let rod = |from: f64, radius: f64, length: f64| Shape::cylinder(at(from), Vec3::unit_z(), radius, length).unwrap();
    // The bead's centre is below the cup's, and the plug's is above the cap's.
    let cup = rod(0.0, 20.0, 30.0).subtract(&rod(2.0, 18.0, 30.0)).unwrap();
    let cap = rod(30.0, 20.0, 10.0).subtract(&rod(30.0, 8.0, 9.0)).unwrap();
    let moved = render::exploded(&[cap, rod(36.0, 8.0, 3.0), rod(2.0, 9.0, 3.0), cup], 1.0).unwrap();
    assert!(moved.windows(2).all(|pair| pair[0].bounds().min.z > pair[1].bounds().max.z));
    assert!(moved.iter().all(|shape| shape.bounds().center().truncate() == at(0.0).truncate()));
}

#[test]
fn many_bodies_that_are_copies_earn_a_hint() {
    let code = "ctx = ScriptContext(export_step=False)\ncube = Shape.box(1, 1, 1)
for i in range(201): ctx.add(cube.translated((2 * i, 0, 0)))\nctx.emit()";
    let warnings = Client::new(&[]).call("execute_script", json!({"code": code}))["warnings"].to_string();
    assert!(warnings.contains("200 bodies are copies"), "{warnings}");
}

#[test]
fn a_section_hatches_parts_apart_and_hidden_parts_get_balloons_where_they_show() {
    let mut client = scene(
        "ctx.add(Shape.box(40, 40, 40) - Shape.box(20, 20, 20), id='case')
ctx.add(Shape.box(20, 20, 20), id='core')",
    );
    let path = client.path("sheet.svg");
    has(&client.call("generate_drawing", json!({"outputPath": path})), json!({"warnings": []}));
    let hidden = client.call("generate_drawing", json!({"outputPath": path, "spec": {"explode": 0}}));
    assert!(hidden["warnings"].to_string().contains("no balloons: core"), "{hidden}");
    let section = json!({"sections": [{"name": "A", "plane": {"origin": [0, 0, 0], "normal": [0, 1, 0]}}]});
    let drawn = client.call("generate_drawing", json!({"outputPath": client.path("sheet.dxf"), "spec": section}));
    has(&drawn, json!({"warnings": []}));
    let text = std::fs::read_to_string(client.path("sheet.dxf")).unwrap();
    let words = Vec::from_iter(text.lines().map(str::trim));
    let slope = |entity: &[&str]| {
        let value = |code: &str| entity.chunks(2).find(|pair| pair[0] == code).unwrap()[1].parse::<f64>().unwrap();
        ((value("21") - value("20")) / (value("11") - value("10"))).round() as i32
    };
    let lines =
        words.split(|word| *word == "LINE").filter(|entity| entity.iter().take(10).any(|word| *word == "HATCH"));
    assert_eq!(std::collections::BTreeSet::from_iter(lines.map(slope)), [-1, 1].into());
}
