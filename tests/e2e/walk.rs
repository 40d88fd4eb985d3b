//! The main job from end to end: import, select, edit, remap, mirror, restart, look and export.

use crate::client::*;
use std::f64::consts::PI;

#[test]
fn selections_follow_a_flange_through_edits_and_a_restart() {
    let mut client =
        Client::with_part("part = Shape.cylinder(40, 10) + Shape.cylinder(20, 30) - Shape.cylinder(12, 30)");
    let file = client.path("flange.brep");
    client.call("export_scene", json!({"outputPath": file, "format": "brep"}));
    client.call("remove_body", json!({"bodyId": "part"}));
    client.call("read_brep", json!({"inputPath": file, "bodyId": "part"}));
    let mut volume = PI * (16_000.0 + 8000.0 - 4320.0);
    close(&client.volume("part"), volume);

    let base = client.select("face", json!({"surfaceType": "plane", "minArea": 4000}));
    let bore = client.select("face", json!({"surfaceType": "cylinder", "maxArea": 2300}));
    assert_eq!((base.len(), bore.len()), (1, 1));
    client
        .apply(json!({"kind": "hole", "axis_point": [0, 30, 0], "axis_direction": [0, 0, 1], "diameter": 6}))
        .unwrap();
    let slot = json!({
        "kind": "extrude", "op": "subtract", "profile_points_2d": [[-1, -50], [1, -50], [1, 50], [-1, 50]],
        "plane_origin": [25, 0, 0], "plane_normal": [0, 0, 1], "length": 2,
    });
    client.apply(slot).unwrap();
    let chords = |x: f64| x * (1600.0 - x * x).sqrt() + 1600.0 * (x / 40.0).asin();
    volume -= 90.0 * PI + 2.0 * (chords(26.0) - chords(24.0));
    close(&client.volume("part"), volume);

    let remapped = client.call("remap_selection", json!({"selectionIds": [base[0], bore[0]]}))["remapped"].take();
    assert_eq!([&remapped[0]["fate"], &remapped[1]["fate"]], ["split", "preserved"]);
    let bore = &remapped[1]["outputs"][0];
    let mirror = json!({"planeNormal": [1, 0, 0], "planeOrigin": [50, 0, 0]});
    client.call(
        "mirror_or_pattern",
        json!({"bodyId": "part", "kind": "mirror", "params": mirror, "outputBodyId": "copy"}),
    );
    let found = client.call("find_correspondences", json!({"sourceSelectionIds": [bore], "targetBodyId": "copy"}));
    assert_eq!([&found["transformSource"], &found["correspondences"][0]["fate"]], ["provenance", "matched"]);

    client.restart();
    client.call("transform_body", json!({"bodyId": "part", "translate": [0, 0, 100]}));
    let again = client.call("remap_selection", json!({"selectionIds": [bore]}))["remapped"][0].take();
    assert_eq!((&again["fate"], &again["outputs"][0]), (&json!("preserved"), bore));

    let (picture, step) = (client.path("flange.png"), client.path("flange.step"));
    let shown = client.request("tools/call", json!({"name": "render_preview", "arguments": {"outputPath": picture}}));
    assert!(shown["content"].as_array().unwrap().iter().any(|block| block["mimeType"] == "image/png"));
    assert!(std::fs::read(picture).unwrap().starts_with(b"\x89PNG"));
    client.call("export_scene", json!({"outputPath": step, "format": "step"}));
    assert_eq!(std::fs::read_to_string(step).unwrap().matches("MANIFOLD_SOLID_BREP").count(), 2);
}
