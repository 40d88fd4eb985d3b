//! Holes and pockets.

use crate::client::*;

const BLOCK: &str = "Shape.box(60, 40, 20, origin=(0, 0, 0))";

fn features(shape: &str) -> Value {
    Client::with_part(&format!("part = {shape}")).call("recognize_features", json!({"bodyId": "part"}))
}

#[test]
fn holes_come_with_their_axes_and_mouths() {
    let cases = [
        (json!({}), json!({"through": true, "depth": 20})),
        (json!({"depth": 8, "point_angle_deg": 118}), json!({"through": false, "depth": 8})),
        (
            json!({"counterbore_diameter": 11, "counterbore_depth": 6}),
            json!({"through": true, "depth": 20, "counterbore": {"diameter": 11, "depth": 6}}),
        ),
        (
            json!({"countersink_diameter": 12, "depth": 9}),
            json!({"through": false, "depth": 9, "countersink": {"diameter": 12, "angleDeg": 90}}),
        ),
    ];
    for (mut hole, wanted) in cases {
        let mut client = Client::with_part(&format!("part = {BLOCK}"));
        let usual = json!({"kind": "hole", "axis_point": [15, 10, 20], "axis_direction": [0, 0, -1], "diameter": 6});
        hole.as_object_mut().unwrap().extend(usual.as_object().unwrap().clone());
        client.apply(hole).unwrap();
        let found = client.call("recognize_features", json!({"bodyId": "part"}));
        has(&found, json!({"holes": [{"diameter": 6, "position": [15, 10, 20], "axis": [0, 0, -1]}], "pockets": []}));
        has(&found["holes"][0], wanted);
    }
}

#[test]
fn a_wall_in_two_pieces_is_one_hole() {
    let found =
        features(&format!("{BLOCK}.drilled((30, 20, 0), (0, 0, 1), 8) - Shape.box(30, 1, 20, origin=(15, 19.5, 0))"));
    has(&found, json!({"holes": [{"diameter": 16, "through": true}]}));
    assert_eq!(found["holes"][0]["faceIndices"].as_array().unwrap().len(), 2);
}

#[test]
fn fillets_slots_bosses_and_steps_are_neither() {
    let slot = "Shape.extrude(Wire.rectangle(30, 10).filleted(5), (0, 0, 1), 20).translated((30, 20, 0))";
    for other in [
        &format!("- {slot}"),
        "+ Shape.cylinder(5, 30, at=(30, 20, 0))",
        "- Shape.box(9, 40, 9, origin=(0, 0, 11))",
        "- Shape.box(9, 9, 90, origin=(9, 9, -9))",
    ] {
        has(&features(&format!("{BLOCK} {other}")), json!({"holes": [], "pockets": [], "features": []}));
    }
}

#[test]
fn pockets_open_in_any_direction() {
    let cases = [
        (
            "Shape.box(20, 10, 6, origin=(9, 9, 14))",
            json!({"direction": [0, 0, 1], "zLevel": 14, "depth": 6, "isOpen": false}),
        ),
        ("Shape.box(15, 10, 6, origin=(45, 9, 7))", json!({"direction": [1, 0, 0], "depth": 15, "isOpen": false})),
        (
            "Shape.box(20, 16, 12, origin=(9, 9, -5)).filleted(2)",
            json!({"direction": [0, 0, -1], "depth": 7, "isOpen": false}),
        ),
        ("Shape.box(10, 40, 6, origin=(9, 0, 14))", json!({"direction": [0, 0, 1], "depth": 6, "isOpen": true})),
    ];
    for (tool, wanted) in cases {
        has(&features(&format!("{BLOCK} - {tool}")), json!({"holes": [], "pockets": [wanted]}));
    }
}
