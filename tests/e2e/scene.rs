//! The scene on disk.

use crate::client::*;

#[test]
fn keys_that_another_program_wrote_are_kept() {
    let mut client = Client::with_part("part = Shape.box(1, 2, 3)");
    let path = client.path("scene/manifest.json");
    let read = || serde_json::from_slice::<Value>(&std::fs::read(&path).unwrap()).unwrap();
    let mut manifest = read();
    (manifest["camera"], manifest["bodies"][0]["finish"]) = (json!([1, 2, 3]), json!("anodised"));
    std::fs::write(&path, manifest.to_string()).unwrap();
    client.call("transform_body", json!({"bodyId": "part", "scale": 2}));
    assert_eq!((&read()["camera"], &read()["bodies"][0]["finish"]), (&json!([1, 2, 3]), &json!("anodised")));
}

#[test]
fn a_manifest_that_cannot_be_parsed_is_left_alone() {
    let mut client = Client::with_part("part = Shape.box(1, 2, 3)");
    let path = client.path("scene/manifest.json");
    std::fs::write(&path, "{\"bodies\": [").unwrap();
    assert!(client.build("part = Shape.sphere(1)").unwrap_err().contains("manifest.json"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "{\"bodies\": [");
}

#[test]
fn a_body_id_is_never_a_path() {
    let mut client = Client::with_part("part = Shape.box(1, 2, 3)");
    client.call("transform_body", json!({"bodyId": "part", "outputBodyId": "../../écrou"}));
    close(&client.volume("../../écrou"), 6.0);
    assert_eq!(std::fs::read_dir(client.folder.path()).unwrap().count(), 1);
}

#[test]
fn allow_confines_what_tools_write() {
    let allowed = tempfile::tempdir().unwrap();
    let mut client = Client::new(&["--allow", allowed.path().to_str().unwrap()]);
    client.build("part = Shape.box(1, 2, 3)").unwrap();
    let outside = json!({"outputPath": client.path("brick.stl"), "format": "stl"});
    assert!(client.attempt("export_scene", outside).unwrap_err().contains("--allow"));
    client.call("export_scene", json!({"outputPath": allowed.path().join("brick.stl"), "format": "stl"}));
}

#[test]
fn an_edit_in_place_is_a_change_and_a_refusal_is_none() {
    let mut client = Client::with_part("part = Shape.box(1, 2, 3)");
    client.call("transform_body", json!({"bodyId": "part", "scale": 2}));
    assert!(
        client
            .attempt("rename_body", json!({"bodyId": "part", "newBodyId": "part"}))
            .unwrap_err()
            .contains("already exists")
    );
    assert!(client.attempt("set_appearance", json!({"bodyId": "part", "opacity": 2})).unwrap_err().contains("opacity"));
    assert!(
        client
            .attempt("transform_body", json!({"bodyId": "part", "inPlace": false}))
            .unwrap_err()
            .contains("outputBodyId")
    );
    assert!(client.apply(json!({"kind": "knurl"})).unwrap_err().contains("kind"));
    client.restart();
    has(
        &client.call("compare_versions", json!({})),
        json!({"available": 1, "fileChanged": ["part"], "geometry": [{"volumeAdded": 42, "volumeRemoved": 0}]}),
    );
}

#[test]
fn changes_are_undone_and_redone_with_their_selections_and_annotations() {
    let mut client = Client::with_part("part = Shape.box(1, 2, 3)");
    let anchors = json!({"from": client.facing([0, 0, 1]), "to": client.facing([0, 0, -1])});
    client.call("add_dimension", json!({"kind": "linear", "anchors": anchors}));
    client.call("transform_body", json!({"bodyId": "part", "scale": 2}));
    client.call("clear_scene", json!({}));
    client.restart();
    for (tool, volume, height) in [("undo", 48.0, 6), ("undo", 6.0, 3), ("redo", 48.0, 6)] {
        client.call(tool, json!({}));
        close(&client.volume("part"), volume);
        has(&client.call("list_annotations", json!({})), json!({"dimensions": [{"value": height}]}));
        has(&client.call("list_selections", json!({})), json!({"count": 2}));
    }
    client.call("set_appearance", json!({"bodyId": "part", "opacity": 1}));
    assert!(client.attempt("redo", json!({})).unwrap_err().contains("nothing to redo"));
}

#[test]
fn a_script_leaves_other_files_alone_and_is_kept() {
    let mut client = Client::with_part("part = Shape.box(1, 2, 3)");
    std::fs::write(client.path("scene/notes.txt"), "mine").unwrap();
    client.build("part = Shape.box(1, 2, 4)").unwrap();
    for (code, cause) in [
        ("ScriptContext().add(Shape.sphere(1))", "emit"),
        ("c = ScriptContext()\n[c.add(Shape.sphere(1), id='a') for i in (1, 2)]", "already exists"),
    ] {
        assert!(client.attempt("execute_script", json!({"code": code})).unwrap_err().contains(cause));
        client.restart();
        has(&client.call("get_script", json!({})), json!({"source": code}));
    }
    close(&client.volume("part"), 8.0);
    assert_eq!(std::fs::read_to_string(client.path("scene/notes.txt")).unwrap(), "mine");
}

#[test]
fn ids_stay_unique_and_files_stay_their_bodies() {
    let mut client = Client::with_bodies(&[
        ("a", "Shape.box(2, 2, 2)"),
        ("b", "Shape.box(1, 1, 4)"),
        ("far", "Shape.sphere(1, center=(9, 9, 9))"),
    ]);
    assert!(
        client
            .attempt("boolean_op", json!({"op": "intersect", "aBodyId": "a", "bBodyId": "far"}))
            .unwrap_err()
            .contains("empty")
    );
    has(
        &client.call("boolean_op", json!({"op": "subtract", "aBodyId": "a", "bBodyId": "b", "outputBodyId": "a"})),
        json!({"bodies": [{"id": "b"}, {"id": "far"}, {"id": "a"}]}),
    );
    let [first, second] = ["a", "b"].map(|id| {
        let path = client.path(&format!("{id}.brep"));
        client.call("export_scene", json!({"format": "brep", "outputPath": path, "bodyIds": [id]}));
        path
    });
    client.call("read_brep", json!({"inputPath": first, "bodyId": "old"}));
    client.call("rename_body", json!({"bodyId": "old", "newBodyId": "new"}));
    client.call("read_brep", json!({"inputPath": second, "bodyId": "old"}));
    close(&client.volume("new"), 6.0);
}

#[test]
fn a_sidecar_that_cannot_be_parsed_is_left_alone() {
    let mut client = Client::with_part("part = Shape.box(1, 2, 3)");
    let path = client.path("scene/annotations.json");
    std::fs::write(&path, "{").unwrap();
    assert!(client.attempt("show_bounding_box", json!({"bodyId": "part"})).unwrap_err().contains("annotations.json"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "{");
}
