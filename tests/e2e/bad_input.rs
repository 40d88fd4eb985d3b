//! Bad input gets a clear error, and leaves the server up and the scene as it was.

use crate::client::*;

const BRICK: &str = "part = Shape.box(1, 2, 3)";

#[track_caller]
fn refused(client: &mut Client, attempt: impl Fn(&mut Client) -> Result<Value, String>, words: &str) {
    let message = attempt(client).unwrap_err();
    assert!(message.contains(words), "{message}");
    close(&client.volume("part"), 6.0);
}

#[test]
fn a_broken_script_is_told_what_to_write() {
    let mut client = Client::with_part(BRICK);
    for (script, words) in [
        ("part = Shape.box(1, 2]", "Line 1"),
        ("part = Shape.bax(1, 2, 3)", "box"),
        ("part = Shape.box(1, -2, 3)", "above 0"),
        ("part = Shape.box(1, 'wide', 3)", "must be a number"),
        ("part = Shape.sphere(2 *** 3)", "SyntaxError"),
        ("import OCCTSwift\nlet ctx = ScriptContext()", "Swift"),
        (&format!("x = {}{}", "[".repeat(20_000), "]".repeat(20_000)), "nest"),
    ] {
        refused(&mut client, |client| client.build(script), words);
    }
}

#[test]
fn an_endless_script_is_stopped() {
    let mut client = Client::new(&["--timeout", "3", "--max-script-steps", "1000000000000"]);
    client.build(BRICK).unwrap();
    let endless = "for i in range(1000000000):\n    for j in range(1000000000):\n        part = j";
    refused(&mut client, |client| client.build(endless), "--timeout");
}

#[test]
#[cfg(target_os = "linux")]
fn a_script_that_eats_memory_is_stopped() {
    let mut client = Client::new(&["--max-memory-mb", "1000"]);
    client.build(BRICK).unwrap();
    refused(&mut client, |client| client.build("part = [0] * 1000000000"), "at most 50000000 items");
    refused(&mut client, |client| client.build("part = [[0] * 10000000 for _ in range(100)]"), "--max-memory-mb");
}

#[test]
fn a_file_that_is_cut_off_names_its_line() {
    let mut client = Client::with_part(BRICK);
    let file = client.path("brick.brep");
    client.call("export_scene", json!({"outputPath": file, "format": "brep"}));
    let bytes = std::fs::read(&file).unwrap();
    std::fs::write(&file, &bytes[..bytes.len() / 2]).unwrap();
    refused(&mut client, |client| client.attempt("import_file", json!({"inputPath": file})), "line");
}

#[test]
fn a_wrong_argument_is_named() {
    let mut client = Client::with_part(BRICK);
    for (arguments, words) in [
        (json!({"bodyId": "part", "translate": "far"}), "\"translate\" must be an array"),
        (json!({"bodyId": "part", "translat": [1, 0, 0]}), "Did you mean \"translate\""),
        (json!({"bodyId": "prat", "scale": 2}), "Did you mean \"part\""),
        (json!({"bodyId": "part", "scale": -2}), "above 0"),
    ] {
        refused(&mut client, |client| client.attempt("transform_body", arguments.clone()), words);
    }
}
