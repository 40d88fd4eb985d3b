//! Assemblies, named values and meshes.

use crate::client::*;
use std::f64::consts::PI;

const PAIR: &str = r#"
ctx = ScriptContext(export_step=False)
ctx.add(Shape.box(40, 30, 10, origin=(0, 0, 0)), id="base", name="Socle é", color=[1, 0, 0, 1])
ctx.add(Shape.sphere(5).translated((20, 15, 15)), id="ball", name="Ball")
ctx.emit()
"#;

/// A client with two bodies, and the STEP file of them.
fn pair() -> (Client, String) {
    let mut client = Client::new(&[]);
    client.call("execute_script", json!({"code": PAIR}));
    let path = client.path("pair.step");
    client.call("export_scene", json!({"format": "step", "outputPath": path}));
    (client, path)
}

#[test]
fn a_file_is_one_body_or_one_for_each_part() {
    let (mut client, path) = pair();
    client.call("import_file", json!({"inputPath": path, "idPrefix": "whole"}));
    close(&client.volume("whole"), 12_000.0 + 500.0 / 3.0 * PI);
    let split = client.call("import_file", json!({"inputPath": path, "idPrefix": "p", "splitParts": true}));
    assert_eq!(split["added"], json!([{"bodyId": "p", "name": "Socle é"}, {"bodyId": "p_1", "name": "Ball"}]));
    assert_eq!(client.call("get_scene", json!({}))["bodies"][3]["color"], json!([1.0, 0.0, 0.0, 1.0]));
    client.restart();
    let tree = client.call("inspect_assembly", json!({"bodyId": "whole"}));
    assert_eq!(tree["root"]["children"][1]["name"], "Ball");
}

#[test]
fn named_values_are_kept_in_step() {
    let (mut client, path) = pair();
    let (output, metadata) =
        (client.path("marked.step"), json!({"material": "6061 'T6'", "customAttrs": {"größe": "M"}}));
    let ball = client.call("inspect_assembly", json!({"inputPath": path}))["root"]["children"][1]["id"].take();
    let id: u64 = ball.as_str().unwrap().trim_start_matches("label_").parse().unwrap();
    let mut asked =
        json!({"inputPath": path, "outputPath": output, "scope": "component", "componentId": id, "metadata": metadata});
    client.call("set_assembly_metadata", asked.clone());
    let marked =
        client.call("inspect_assembly", json!({"inputPath": output}))["root"]["children"][1]["metadata"].take();
    assert_eq!(marked, json!({"material": "6061 'T6'", "größe": "M"}));
    asked["outputPath"] = client.path("marked.xbf").into();
    assert!(client.attempt("set_assembly_metadata", asked).unwrap_err().contains("STEP"));
}

#[test]
fn a_mesh_is_simplified_within_the_error_that_is_reported() {
    let mut client = Client::with_part("part = Shape.sphere(10)");
    let made = client.call("generate_mesh", json!({"bodyId": "part", "linearDeflection": 0.01}));
    assert_eq!((&made["quality"]["openEdges"], &made["quality"]["nonManifoldEdges"]), (&json!(0), &json!(0)));
    let path = client.path("few.obj");
    let asked = json!({"bodyId": "part", "linearDeflection": 0.01, "targetTriangleCount": 200, "outputPath": path});
    let few = client.call("simplify_mesh", asked);
    let error = few["hausdorffDistance"].as_f64().unwrap();
    assert!(few["afterTriangleCount"] == 200 && error < 0.5, "{few}");
    client.call("import_file", json!({"inputPath": path}));
    let lost = 4000.0 / 3.0 * PI - client.volume("imported").as_f64().unwrap();
    assert!(lost.abs() < (error + 0.01) * 400.0 * PI);
}

#[test]
fn a_script_reads_a_file() {
    let (mut client, path) = pair();
    client.build(&format!("part = Shape.read({}).scaled(2)", json!(path))).unwrap();
    close(&client.volume("part"), 96_000.0 + 4000.0 / 3.0 * PI);
}
