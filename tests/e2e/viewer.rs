//! The live viewer, and the files through which it and a server speak.

use crate::client::*;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

const BRICK: &str = "part = Shape.box(10, 20, 30)";

/// Takes the place of another program's viewer, until the file is dropped.
fn pose_as_viewer(client: &Client, selections: Value) -> File {
    let lock = File::create(client.path("scene/host.lock")).unwrap();
    lock.lock().unwrap();
    let published = json!({"revision": 7, "updatedAt": "2026-01-01T00:00:00Z", "selections": selections});
    std::fs::write(client.path("scene/selection.json"), published.to_string()).unwrap();
    lock
}

fn highlight(kind: &str, index: usize, scheme: &str) -> Value {
    json!({"bodyId": "part", "kind": kind, "index": index, "scheme": scheme, "timeoutSeconds": 60})
}

#[test]
fn what_a_viewer_has_selected_can_be_rounded() {
    let mut client = Client::with_part("part = Shape.box(10, 10, 10)");
    has(&client.call("get_selection", json!({})), json!({"state": "noHost"}));
    has(&client.call("highlight_selection", highlight("face", 0, "add")), json!({"outcome": "noHost"}));
    let entry = |index| json!({"bodyId": "part", "kind": "edge", "index": index});
    let _lock = pose_as_viewer(&client, json!([entry(3), entry(99)]));
    let found = client.call("get_selection", json!({}));
    let selections = json!([{"anchor": {"length": 10}}, {"error": "There is no edge 99: the body has 12."}]);
    has(&found, json!({"state": "hostRunning", "revision": 7, "selections": selections}));
    client
        .apply(json!({"kind": "fillet", "radius": 2, "selection_ids": [found["selections"][0]["selectionId"]]}))
        .unwrap();
    close(&client.volume("part"), 1000.0 - 10.0 * (4.0 - std::f64::consts::PI));
}

#[test]
fn a_request_that_no_viewer_answers_is_taken_back() {
    let mut client = Client::with_part(BRICK);
    let _lock = pose_as_viewer(&client, json!([]));
    let mut request = highlight("face", 0, "add");
    request["timeoutSeconds"] = json!(0.05);
    has(&client.call("highlight_selection", request), json!({"outcome": "timeout"}));
    assert_eq!(std::fs::read_dir(client.path("scene/highlight_requests")).unwrap().count(), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_viewer_says_so() {
    let scene = Client::new(&[]).path("scene");
    let output = Command::new(BINARY).env_remove("DISPLAY").args(["--scene", &scene, "view"]).output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("no display"));
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A virtual screen, the size of the viewer's window, and its name. Its pixels are kept in a file.
fn screen(client: &Client) -> (Running, String) {
    let flags = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1100x750x24", "-fbdir", &client.path("")];
    let mut xvfb = Running(Command::new("Xvfb").args(flags).stdout(Stdio::piped()).spawn().unwrap());
    let number = BufReader::new(xvfb.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (xvfb, format!(":{number}"))
}

/// How many pixels are plainly red.
fn red_pixels(client: &Client) -> usize {
    let bytes = std::fs::read(client.path("Xvfb_screen0")).unwrap();
    let pixels = bytes[bytes.len() - 4 * 1100 * 750..].as_chunks().0.iter();
    pixels.filter(|[blue, green, red, _]| red / 2 > *blue.max(green) && *red > 80).count()
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn the_window_follows_the_scene_and_a_click_comes_back() {
    let mut client = Client::with_part(BRICK);
    let (_xvfb, display) = screen(&client);
    let on_screen = |program: &str, arguments: &[&str]| {
        Running(Command::new(program).env("DISPLAY", &display).args(arguments).spawn().unwrap())
    };
    let _viewer = on_screen(BINARY, &["--scene", &client.path("scene"), "view"]);
    client.call("set_appearance", json!({"bodyId": "part", "color": [1, 0, 0]}));
    let large = eventually(|| Some(red_pixels(&client)).filter(|&count| count > 50_000));
    // The camera stays, so half the size covers a quarter of the pixels.
    client.call("transform_body", json!({"bodyId": "part", "scale": 0.5}));
    eventually(|| (large / 5..large / 3).contains(&red_pixels(&client)).then_some(()));

    on_screen("xdotool", &["mousemove", "480", "390", "click", "1"]).0.wait().unwrap();
    let selected = |client: &mut Client| client.call("get_selection", json!({}))["selections"].take();
    let clicked = eventually(|| selected(&mut client).get(0).cloned());
    has(&clicked, json!({"bodyId": "part", "kind": "face", "anchor": {"normal": [0, -1, 0], "area": 75}}));

    for (index, scheme, left) in [(1, "replace", &[1][..]), (2, "add", &[1, 2]), (1, "xor", &[2]), (2, "remove", &[])] {
        has(&client.call("highlight_selection", highlight("edge", index, scheme)), json!({"outcome": "applied"}));
        has(&selected(&mut client), left.iter().map(|index| json!({"kind": "edge", "index": index})).collect());
    }
    has(&client.call("highlight_selection", highlight("face", 6, "add")), json!({"outcome": "rejected"}));
}
