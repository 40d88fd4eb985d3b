//! The examples of OCCTMCP's page on selections, and what its selections got wrong.

use crate::client::*;

const BRACKET: &str =
    "part = Shape.box(40, 30, 20).drilled((-9, 0, 10), (0, 0, -1), 2).drilled((9, 0, 10), (0, 0, -1), 3)";

#[test]
fn the_documented_examples_give_their_keys() {
    let mut client = Client::with_part("part = Shape.box(40, 30, 20)");
    let filter = json!({"surfaceType": "plane", "normalDirection": [0, 0, 1], "normalTolerance": 5.0});
    let (id, top) = (
        "sel:part#face[5]",
        json!({"selectionId": "sel:part#face[5]", "kind": "face", "index": 5, "centroid": [0, 0, 10]}),
    );
    let selected =
        client.call("select_topology", json!({"bodyId": "part", "kind": "face", "filter": filter, "limit": 1}));
    has(&selected, json!({"selections": [top]}));
    has(&selected, json!({"selections": [{"surfaceType": "plane"}]}));
    has(
        &client.call("remap_selection", json!({"selectionIds": [id]})),
        json!({"remapped": [{"input": id, "outputs": [id], "fate": "preserved", "confidenceMm": 0}]}),
    );
    let listed = client.call("list_selections", json!({}));
    has(&listed, json!({"selections": [top]}));
    has(&listed, json!({"selections": [{"bodyId": "part"}]}));

    let plane = json!({"planeOrigin": [0, 0, 0], "planeNormal": [1, 0, 0]});
    client.call(
        "mirror_or_pattern",
        json!({"bodyId": "part", "kind": "mirror", "params": plane, "outputBodyId": "part_mirror"}),
    );
    let mirror = json!({"kind": "mirror", "planeOrigin": [0, 0, 0], "planeNormal": [1, 0, 0]});
    let found = client.call(
        "find_correspondences",
        json!({"sourceSelectionIds": [id], "targetBodyId": "part_mirror", "transform": mirror}),
    );
    let pair = json!({"source": id, "target": "sel:part_mirror#face[5]", "confidenceMm": 0, "fate": "matched"});
    has(&found, json!({"transformSource": "explicit", "correspondences": [pair]}));
    has(&client.call("clear_selections", json!({})), json!({"cleared": 2}));

    client.build(BRACKET).unwrap();
    let holes = client.call("select_by_feature", json!({"bodyId": "part", "kinds": ["hole"]}));
    has(
        &holes,
        json!({"selections": [{"featureKind": "hole", "detail": {"radius": 2}}, {"featureKind": "hole", "detail": {"radius": 3}}]}),
    );
    assert!(holes["selections"][0]["selectionId"].as_str().unwrap().starts_with("sel:part#face["));
}

#[test]
fn only_what_is_returned_is_registered() {
    let mut client = Client::with_part(BRACKET);
    has(
        &client.call("select_topology", json!({"bodyId": "part", "kind": "edge", "limit": 2})),
        json!({"truncated": true}),
    );
    has(&client.call("list_selections", json!({})), json!({"count": 2}));
}

#[test]
fn remapping_keeps_its_order_renews_anchors_and_reports_bad_ids() {
    let mut client = Client::with_part(BRACKET);
    let top = client.facing([0, 0, 1]);
    client.call("transform_body", json!({"bodyId": "part", "translate": [0, 0, 5]}));
    let remapped = client.call("remap_selection", json!({"selectionIds": ["nonsense", top]}));
    has(&remapped, json!({"remapped": [{"input": "nonsense", "fate": "lost"}, {"fate": "preserved"}]}));
    has(&client.call("list_selections", json!({}))["selections"][0]["centroid"][2], json!(15));
}

#[test]
fn replaced_geometry_is_not_preserved() {
    let mut client = Client::with_part(BRACKET);
    let top = client.facing([0, 0, 1]);
    client.build("part = Shape.sphere(10, center=(0, 0, 10))").unwrap();
    has(
        &client.call("remap_selection", json!({"selectionIds": [top]})),
        json!({"remapped": [{"fate": "lost", "outputs": []}]}),
    );
}

#[test]
fn the_middle_of_a_ring_is_on_it() {
    let mut client = Client::with_part("part = Shape.cylinder(10, 3) - Shape.cylinder(7, 3)");
    let asked = json!({"bodyId": "part", "kind": "face", "filter": {"surfaceType": "plane"}});
    let center = client.call("select_topology", asked)["selections"][0]["anchor"]["center"].take();
    assert!((7.0..10.0).contains(&center[0].as_f64().unwrap().hypot(center[1].as_f64().unwrap())));
}

#[test]
fn patterns_and_copies_have_provenance_whatever_their_ids() {
    let mut client = Client::with_part(BRACKET);
    let top = client.facing([0, 0, 1]);
    let row = json!({"direction": [0, 1, 0], "spacing": 50, "count": 3});
    client.call(
        "mirror_or_pattern",
        json!({"bodyId": "part", "kind": "linear", "params": row, "outputBodyId": "row #1"}),
    );
    client.call(
        "transform_body",
        json!({"bodyId": "part", "rotateAxisAngle": [1, 0, 0, 1], "pivot": [5, 5, 5], "outputBodyId": "turned"}),
    );
    for target in ["row #1", "turned"] {
        let found = client.call("find_correspondences", json!({"sourceSelectionIds": [top], "targetBodyId": target}));
        has(&found, json!({"transformSource": "provenance", "correspondences": [{"fate": "matched"}]}));
        has(
            &client.call("remap_selection", json!({"selectionIds": [found["correspondences"][0]["target"]]})),
            json!({"remapped": [{"fate": "preserved"}]}),
        );
    }
}
