//! What scripts have round the language: bodies from variables, parameters, errors, files and recorded threads.

use crate::client::*;
use std::f64::consts::PI;

fn run(client: &mut Client, code: &str) -> Result<Value, String> {
    client.attempt("execute_script", json!({"code": code}))
}

#[test]
fn a_variable_is_enough_to_make_the_scene() {
    let mut client = Client::new(&[]);
    for (code, ids) in [
        ("part = Shape.box(1, 2, 3)", json!([{"id": "part"}])),
        (
            "part = 1\nif __name__ == '__main__':\n\tresult = [Shape.sphere(r) for r in (1, 2)]",
            json!([{"id": "result-0"}, {"id": "result-1"}]),
        ),
        (
            "\u{feff}from occtmcp import *\r\nassert len('''\r\n''') == 1\r\npart = {'écrou': Shape.sphere(1)}\r\n",
            json!([{"id": "écrou"}]),
        ),
    ] {
        has(&run(&mut client, code).unwrap(), json!({"bodies": ids}));
    }
    assert!(run(&mut client, "solid = Shape.sphere(1)").unwrap_err().contains("variable called part"));
    assert!(run(&mut client, "part = 'box'").unwrap_err().contains("must be a shape"));
}

#[test]
fn a_refusal_can_be_caught_and_says_what_works() {
    let code = "part = Shape.box(10, 10, 10)
try:
    part = part.filleted(9)
except ValueError as error:
    print(type(error).__name__, 2 < error.largest <= 5)
    part = part.filleted(error.largest)";
    has(&run(&mut Client::new(&[]), code).unwrap(), json!({"output": "Refusal True\n"}));
}

#[test]
fn an_error_has_its_place_its_callers_and_the_nearest_name() {
    let mut client = Client::new(&[]);
    for (code, words) in [
        (
            "width = 3\né = Shape.box(widht, 1, 1)",
            "Line 2, column 15: NameError: name 'widht' is not defined. Did you mean \"width\"?",
        ),
        ("Shpe.box(1, 1, 1)", "Did you mean \"Shape\"?"),
        ("Wire.path().lin_to((1, 1))", "Did you mean \"line_to\"?"),
        (
            "def ball(r):\n    return Shape.sphere(r)\n\nball(-1)",
            "return Shape.sphere(r)\nCalled from line 4: ball(-1)",
        ),
        ("import os", "No module named 'os'"),
        ("open('notes.txt')", "'open' is not defined"),
        (
            "print('so far')\nassert 1 > 2, 'too thin'",
            "AssertionError: too thin\n    assert 1 > 2, 'too thin'\n\nOutput:\nso far",
        ),
        ("a = []\na.append(a)\nWire.polygon(a)", "nest at most"),
        ("while True:\n    try:\n        while True: pass\n    except BaseException: pass", "--max-script-steps"),
    ] {
        let message = run(&mut client, code).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_parameter_may_be_a_string_a_choice_or_a_boolean() {
    let mut client = Client::new(&[]);
    let code =
        "size, hollow, word = param('size', 'M4', choices=['M4', 'M6']), param('hollow', False), param('word', 'A')
print(repr(word))
part = Shape.box(10, 10, 10)
part = part.tapped((0, 0, 5), (0, 0, -1), size) if hollow else part";
    has(
        &run(&mut client, code).unwrap(),
        json!({"parameters": [{"value": "M4", "choices": ["M4", "M6"]}, {"value": false}, {}]}),
    );
    let set = client.call("set_parameters", json!({"values": {"size": "M6", "hollow": true, "word": "007"}}));
    has(&set, json!({"output": "'007'\n"}));
    client.restart();
    client.call("set_parameters", json!({"values": {"word": 5}}));
    close(&client.volume("part"), 1000.0 - 62.5 * PI);
    for (values, words) in [
        (json!({"size": "M5"}), "one of \"M4\", \"M6\""),
        (json!({"hollow": 3}), "true or false"),
        (json!({"word": []}), "a string"),
    ] {
        assert!(client.attempt("set_parameters", json!({"values": values})).unwrap_err().contains(words));
    }
}

#[test]
fn a_tapped_hole_keeps_its_thread_through_copies_and_names() {
    let mut client = Client::with_part(
        "block = Shape.box(10, 10, 10).tapped((0, 0, 5), (0, 0, -1), '1/4-20', 8, length=6).named('nut')
part = block.copies([(0, 0), (20, 0)]) + Shape.box(40, 4, 4, origin=(0, 4, 0))",
    );
    let thread = json!({"thread": "1/4-20 UNC", "threadLength": 6, "depth": 8});
    has(&client.call("recognize_features", json!({"bodyId": "part"})), json!({"holes": [thread, thread]}));
}

/// The script has what Starlark does otherwise than Python. A scene of format 1 does not say what its script is in.
#[test]
fn a_stored_starlark_script_runs_as_it_did() {
    let mut client = Client::new(&[]);
    copy(&in_checkout("tests/fixtures/scene-1"), std::path::Path::new(&client.path("scene")));
    let mut state = client.read_json("scene/.occtmcp/state.json");
    let habits = "s = struct(pairs=zip([1, 2], 'ab'.elems()) + reversed(enumerate([5])))\nprint(s.pairs, type('a') == 'string')\n";
    state["recipe"]["source"] = format!("{habits}{}", state["recipe"]["source"].as_str().unwrap()).into();
    std::fs::write(client.path("scene/.occtmcp/state.json"), state.to_string()).unwrap();
    for height in [5, 6] {
        let rebuilt = client.call("set_parameters", json!({"values": {"height": height}}));
        has(&rebuilt, json!({"output": "[(1, 'a'), (2, 'b'), (0, 5)] True\n"}));
    }
}

#[test]
fn outlines_and_fonts_are_read_only_from_allowed_folders() {
    let mut client = Client::new(&["--allow", in_checkout("tests").to_str().unwrap()]);
    let drawing = json!(in_checkout("server/examples/motor-mount.dxf"));
    for call in [format!("Wire.read({drawing})"), format!("Wire.text('A', 5, font={drawing})")] {
        assert!(run(&mut client, &call).unwrap_err().contains("--allow"));
    }
}

#[test]
fn a_font_comes_from_a_file() {
    let mut client = Client::new(&[]);
    std::fs::write(client.path("bold.ttf"), dejavu::sans::bold()).unwrap();
    std::fs::write(client.path("empty.ttf"), "").unwrap();
    let letter = |font: &str| format!("part = Shape.text('I', 10, 1, font={})", json!(client.path(font)));
    let (bold, empty) = (letter("bold.ttf"), letter("empty.ttf"));
    run(&mut client, &bold).unwrap();
    // In the font's units, that letter is a rectangle of 385 by 1493.
    close(&client.volume("part"), 100.0 * 385.0 / 1493.0);
    assert!(run(&mut client, &empty).unwrap_err().contains("not a TrueType"));
}

#[test]
fn the_vocabulary_is_in_features_too() {
    let square = json!([[-2, -2], [2, -2], [2, 2], [-2, 2]]);
    let (top, up) = ("block/+z", [0, 0, 1]);
    let narrow = 4.0 - 6.0 * 10f64.to_radians().tan();
    for (feature, more) in [
        (json!({"kind": "emboss", "selectionId": top, "profile_points_2d": square, "depth": -1}), -16.0),
        (json!({"kind": "emboss", "selectionId": top, "text": "I", "height": 5, "depth": 1}), 25.0 * 202.0 / 1493.0),
        (json!({"kind": "rib", "path": [[-4, 0, 5], [0, 0, 8], [4, 0, 5]], "thickness": 2}), 24.0),
        (json!({"kind": "thicken", "selectionId": top, "thickness": 2}), -800.0),
        (json!({"kind": "scale", "factors": [2, 1, 1.5]}), 2000.0),
        (json!({"kind": "trim", "plane_origin": [0, 0, 2], "plane_normal": up}), -300.0),
        (
            json!({"kind": "hole", "axis_point": [0, 0, 5], "axis_direction": [0, 0, -1], "thread_spec": "M6", "depth": 4}),
            -25.0 * PI,
        ),
        (
            json!({"kind": "extrude", "profile_points_2d": square, "plane_origin": [0, 0, 5], "plane_normal": up, "length": 3, "twist_deg": 40}),
            48.0,
        ),
        (
            json!({"kind": "extrude", "profile_points_2d": square, "plane_origin": [0, 0, 5], "plane_normal": up, "length": 3, "taper_deg": 10}),
            16.0 + narrow * (4.0 + narrow),
        ),
        (
            json!({"kind": "extrude", "profile_points_2d": square, "plane_origin": [0, 0, 9], "plane_normal": [0, 0, -1], "selectionId": top}),
            64.0,
        ),
    ] {
        let mut client = Client::with_part("block = Shape.box(10, 10, 10)\npart = block");
        client.apply(feature).unwrap();
        close(&client.volume("part"), 1000.0 + more);
    }
}
