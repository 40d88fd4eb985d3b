//! Dimensions and visual aids.

use crate::client::*;

const PLATE: &str = "part = Shape.box(40, 30, 10, origin=(0, 0, 0)).drilled((10, 10, 0), (0, 0, 1), 3)";

fn listed(client: &mut Client, key: &str) -> Value {
    client.call("list_annotations", json!({}))[key].take()
}

#[test]
fn a_dimension_follows_its_faces_and_is_measured_afresh() {
    let mut client = Client::with_part(&format!("{PLATE} - Shape.box(20, 30, 4, origin=(20, 0, 6))"));
    let (bottom, step) = (
        client.facing([0, 0, -1]),
        client.select("face", json!({"minPoint": [20, 0, 6], "maxPoint": [40, 30, 6]})).remove(0),
    );
    let added =
        client.call("add_dimension", json!({"kind": "linear", "anchors": {"from": step, "to": bottom}, "id": "step"}));
    has(&added, json!({"value": 6, "unit": "mm", "anchorPoints": [[30, 15, 6], [30, 15, 0]]}));
    client.apply(json!({"kind": "move_face", "selection_ids": [step], "distance": 1})).unwrap();
    client.restart();
    client.call("transform_body", json!({"bodyId": "part", "scale": 2}));
    client.call("rename_body", json!({"bodyId": "part", "newBodyId": "plate"}));
    has(&client.read_json("scene/annotations.json"), json!({"dimensions": [{"id": "step", "value": 14}]}));
    client.call("remove_body", json!({"bodyId": "plate"}));
    assert_eq!(listed(&mut client, "dimensions"), json!([]));
}

#[test]
fn a_dimension_whose_anchor_is_gone_has_no_value() {
    let mut client = Client::with_part(PLATE);
    has(
        &client.call("auto_dimension", json!({"bodyId": "part", "showDiameter": true})),
        json!({"added": [{"kind": "hole_diameter", "value": 6}]}),
    );
    let bore = client.select("face", json!({"surfaceType": "cylinder"}));
    let deleted = client.apply(json!({"kind": "delete_face", "selection_ids": bore})).unwrap();
    assert!(deleted["warnings"][0].as_str().unwrap().contains("lost"));
    has(&listed(&mut client, "dimensions"), json!([{"lost": true, "value": null}]));
}

#[test]
fn angles_are_in_degrees_and_only_circles_have_a_radius() {
    let mut client = Client::with_part("part = Shape.box(10, 10, 10, origin=(0, 0, 0))");
    let [a, apex, b] = [[10, 0, 0], [0, 0, 0], [10, 10, 0]]
        .map(|at| client.select("vertex", json!({"minPoint": at, "maxPoint": at})).remove(0));
    has(
        &client.call("add_dimension", json!({"kind": "angular", "anchors": {"armA": a, "apex": apex, "armB": b}})),
        json!({"value": 45, "unit": "deg"}),
    );
    let edge = client.select("edge", json!({})).remove(0);
    assert!(
        client
            .attempt("add_dimension", json!({"kind": "radial", "anchors": {"circularEdge": edge}}))
            .unwrap_err()
            .contains("circular")
    );
}

#[test]
fn holes_of_two_bodies_get_dimensions_of_their_own() {
    let mut client = Client::with_part(PLATE);
    client.call("transform_body", json!({"bodyId": "part", "scale": 2, "outputBodyId": "copy"}));
    for body in ["part", "copy", "part"] {
        client.call("auto_dimension", json!({"bodyId": body}));
    }
    has(&listed(&mut client, "dimensions"), json!([{"value": 6}, {"value": 3}]));
}

#[test]
fn markers_show_removed_bodies_and_do_not_pile_up() {
    let mut client =
        Client::with_bodies(&[("part", "Shape.box(2, 2, 2)"), ("pin", "Shape.box(1, 2, 4, origin=(5, 0, 0))")]);
    client.call("remove_body", json!({"bodyId": "pin"}));
    has(&client.call("diff_overlay", json!({})), json!({"removed": ["pin"], "primitiveIds": ["diff_removed_pin"]}));
    has(&listed(&mut client, "primitives"), json!([{"params": {"center": [5.5, 1, 2], "extent": [1, 2, 4]}}]));
    client.call("transform_body", json!({"bodyId": "part", "translate": [1, 0, 0]}));
    has(
        &client.call("diff_overlay", json!({})),
        json!({"fileChanged": ["part"], "geometry": [{"volumeAdded": 4, "volumeRemoved": 4}]}),
    );
    has(&listed(&mut client, "primitives"), json!([{"id": "diff_filechg_part"}]));
}

#[test]
fn aids_are_checked_replaced_and_removed() {
    let mut client = Client::with_part(PLATE);
    for (kind, params, field) in [
        ("axis", json!({"from": [0, 0, 0]}), "params.to"),
        ("workPlane", json!({"size": -1}), "params.size"),
        ("pointCloud", json!({"points": [[1, 2]]}), "params.points[0]"),
    ] {
        assert!(
            client.attempt("add_scene_primitive", json!({"kind": kind, "params": params})).unwrap_err().contains(field)
        );
    }
    for kind in ["trihedron", "workPlane"] {
        client.call("add_scene_primitive", json!({"kind": kind, "params": {}, "id": "aid"}));
    }
    has(
        &client.call("show_bounding_box", json!({"bodyId": "part"})),
        json!({"primitiveId": "bbox_part", "extent": [40, 30, 10]}),
    );
    client.call("transform_body", json!({"bodyId": "part", "scale": 2}));
    has(&listed(&mut client, "primitives"), json!([{"kind": "workPlane"}, {"params": {"max": [80, 60, 20]}}]));
    for found in [true, false] {
        has(&client.call("remove_scene_annotation", json!({"id": "aid"})), json!({"removed": found, "found": found}));
    }
}
