//! `occtmcp run` and `occtmcp call`.

use crate::client::*;
use std::process::Command;

#[test]
fn every_example_builds_and_gives_the_same_bytes_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    for script in std::fs::read_dir(in_checkout("server/examples"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().unwrap() == "py")
    {
        let [one, many] = ["1", "4"].map(|threads| {
            let mut command = Command::new(BINARY);
            command.env("RAYON_NUM_THREADS", threads).current_dir(in_checkout(""));
            let files = ["part.step", "part.png"].map(|file| folder.path().join(file));
            let output =
                command.arg("run").arg(&script).arg("-o").arg(&files[0]).arg("-o").arg(&files[1]).output().unwrap();
            assert!(String::from_utf8_lossy(&output.stdout).contains(": valid, 1 solid"), "{output:?}");
            files.map(|file| std::fs::read(file).unwrap())
        });
        assert!(one == many, "{}", script.display());
    }
}

#[test]
fn a_call_from_the_shell_is_seen_by_a_running_server() {
    let mut client = Client::with_part("part = Shape.box(1, 2, 3)");
    let scene = client.path("scene");
    let call = |json: &str| Command::new(BINARY).args(["--scene", &scene, "call", "transform_body", json]).output();
    assert!(call(r#"{"bodyId": "part", "scale": 2}"#).unwrap().status.success());
    assert!(!call(r#"{"bodyId": "other"}"#).unwrap().status.success());
    close(&client.volume("part"), 48.0);
}
