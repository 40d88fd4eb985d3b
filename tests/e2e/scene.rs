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
