//! The checks for moulding, printing and milling. Each passes a sound part, and finds a fault of a few hundredths of a
//! millimetre on one that is 100 mm long.

use crate::client::*;
use std::f64::consts::PI;

const COVER: &str = "part = Shape.extrude(Wire.rectangle(100, 60).filleted(8), length=25, taper=math.radians(3))
part = part.filleted(3, part.extreme_face((0, 0, 1)).edges())
part = part.shelled(1.5, [part.extreme_face((0, 0, -1))])
";
const BLOCK: &str = "part = Shape.box(100, 60, 20, origin=(0, 0, 0))\n";

fn pocketed(radius: f64) -> String {
    let pocket = format!("Shape.extrude(Wire.rectangle(30, 24).filleted({radius}).translated((30, 30, 8)), length=20)");
    format!("{BLOCK}part = (part - {pocket}.named('pocket')).drilled((80, 30, 20), (0, 0, -1), 1.5)\n")
}

/// The answer for a script's part. Its mesh must have the same worst fault, or none.
#[track_caller]
fn checked(tool: &str, script: &str, mut arguments: Value) -> Value {
    let mut client = Client::with_part(&format!("import math\n{script}"));
    client.add_mesh("part", "mesh");
    let mesh = client.call("get_scene", json!({}))["bodies"][1]["id"].take();
    let [exact, faceted] = [json!("part"), mesh].map(|body| {
        arguments["bodyId"] = body;
        client.call(tool, arguments.clone())
    });
    let worst = |answer: &Value| answer["faults"][0]["kind"].as_str().map(|kind| kind.replace("tightCorner", "narrow"));
    assert_eq!(worst(&exact), worst(&faceted), "{exact}\n{faceted}");
    exact
}

#[track_caller]
fn roughly(found: &Value, wanted: f64) {
    assert!((found.as_f64().unwrap() / wanted - 1.0).abs() < 0.01, "{found} is not {wanted}");
}

#[test]
fn a_drafted_cover_parts_at_its_rim() {
    let answer = checked("check_draft", COVER, json!({"minAngle": 2}));
    has(&answer, json!({"passes": true, "partingLines": [{"closed": true, "flat": true}]}));
    roughly(&answer["partingLines"][0]["length"], 320.0 - 64.0 + 16.0 * PI);
    let steeper = checked("check_draft", COVER, json!({"minAngle": 4}));
    has(&steeper["faults"][0], json!({"kind": "lowDraft", "angleDeg": 3}));
}

#[test]
fn a_pinhole_in_a_wall_is_an_undercut() {
    let script = format!("{COVER}part = part.drilled((60, 7, 10), (-1, 0, 0), 0.02, depth=10.6, name='pin')");
    has(&checked("check_draft", &script, json!({}))["faults"][0], json!({"kind": "undercut", "faces": ["pin/side"]}));
}

#[test]
fn what_a_lip_hides_is_an_undercut() {
    let script = format!("{BLOCK}part = part - Shape.box(0.05, 60, 4, origin=(0, 0, 8)).named('groove')");
    let answer = checked("check_draft", &script, json!({"minAngle": 0}));
    has(&answer, json!({"counts": {"undercut": 3}}));
    roughly(&answer["faults"][0]["area"], 240.0);
    has(&checked("check_draft", &script, json!({"minAngle": 0, "direction": [0, 1, 0]})), json!({"passes": true}));
}

#[test]
fn a_ball_parts_at_its_equator_and_overhangs_below() {
    let answer = checked("check_draft", "part = Shape.sphere(10)", json!({"direction": [1, 2, 2], "minAngle": 5}));
    roughly(&answer["partingLines"][0]["length"], 20.0 * PI);
    roughly(&answer["faults"][0]["area"], 400.0 * PI * 5f64.to_radians().sin());
    let answer = checked("check_overhang", "part = Shape.sphere(10)", json!({"maxAngle": 30}));
    roughly(&answer["overhangArea"], 100.0 * PI);
}

#[test]
fn a_speck_overhangs_and_the_bed_does_not() {
    has(&checked("check_overhang", BLOCK, json!({})), json!({"passes": true, "bedArea": 6000}));
    let script = format!("{BLOCK}part = part + Shape.box(0.03, 0.03, 0.03, origin=(100, 7, 9)).named('speck')");
    let wanted = json!({"faults": [{"kind": "overhang", "faces": ["speck/-z"], "area": 9e-4, "angleDeg": 90}]});
    has(&checked("check_overhang", &script, json!({})), wanted);
}

#[test]
fn bridges_have_spans_and_the_best_way_up_has_none() {
    let script =
        format!("{BLOCK}part = part - [Shape.box(w, 60, 9, origin=(x, 0, 0)) for x, w in [(10, 8), (40, 30)]]");
    let answer = checked("check_overhang", &script, json!({}));
    has(&answer, json!({"faults": [{"kind": "bridge", "span": 30}], "bridges": [{"span": 8}]}));
    has(&answer["best"], json!({"up": [0, 0, -1], "overhangArea": 0, "bedArea": 6000}));
}

#[test]
fn a_corner_just_tighter_than_the_tool_is_found() {
    let tool = json!({"toolDiameter": 6});
    has(&checked("check_machining", &pocketed(3.0), tool.clone()), json!({"passes": true}));
    has(&checked("check_machining", &pocketed(1.0), tool), json!({"counts": {"tightCorner": 4}}));
    let mut client = Client::with_part(&pocketed(2.99));
    let answer = client.call("check_machining", json!({"bodyId": "part", "toolDiameter": 6}));
    has(&answer["faults"][3], json!({"kind": "tightCorner", "radius": 2.99}));
}

#[test]
fn a_mill_misses_what_is_hidden_narrow_or_deep() {
    let found =
        |more: &str, arguments| checked("check_machining", &(pocketed(4.0) + more), arguments)["faults"][0].take();
    let tool = || json!({"toolDiameter": 6});
    let notch = "part = part - Shape.box(0.05, 0.05, 0.05, origin=(45, 30, 12))";
    has(&found(notch, tool()), json!({"kind": "unreachable"}));
    let slot = found("part = part - Shape.box(2, 60, 3, origin=(60, 0, 17))", tool());
    has(&slot, json!({"kind": "narrow"}));
    roughly(&slot["largestTool"], 2.0);
    let deep = "part = part.drilled((100, 10, 10), (-1, 0, 0), 1, depth=30)";
    has(&found(deep, tool()), json!({"kind": "deepHole", "depthRatio": 15}));
    has(
        &found("", json!({"toolDiameter": 6, "directions": [[0, 0, 1]]})),
        json!({"kind": "unreachable", "area": 5993}),
    );
}

#[test]
fn an_edit_breaks_a_requirement_for_manufacture() {
    let mut client = Client::with_part(BLOCK);
    let requirements = json!([
        {"kind": "draft", "bodyId": "part", "minAngle": 0},
        {"kind": "overhang", "bodyId": "part"},
        {"kind": "machining", "bodyId": "part", "toolDiameter": 6, "maxDepthRatio": 3},
    ]);
    has(&client.call("set_requirements", json!({"requirements": requirements})), json!({"allMet": true}));
    let hole = json!({"kind": "hole", "axis_point": [0, 9, 9], "axis_direction": [1, 0, 0], "diameter": 4});
    let broken = client.apply(hole).unwrap()["requirementsBroken"].to_string();
    assert!(["undercut", "overhang on", "deepHole"].iter().all(|kind| broken.contains(kind)), "{broken}");
}
