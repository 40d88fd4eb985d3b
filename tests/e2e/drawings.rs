//! Technical drawings, read back from their DXF, and pictures through the tools.

use crate::client::*;
use std::collections::HashMap;
use std::f64::consts::PI;

const PLATE: &str = "part = Shape.box(60, 40, 10, origin=(0, 0, 0))
for x, y in [(8, 8), (52, 8), (8, 32), (52, 32)]:
    part = part.drilled((x, y, 0), (0, 0, 1), 3.3)";

/// Each entity's values, by their group codes.
type Entities = Vec<HashMap<u16, String>>;

fn draw(client: &mut Client, spec: Value) -> (Value, Entities) {
    let path = client.path("sheet.dxf");
    let reply = client.call("generate_drawing", json!({"outputPath": path, "spec": spec}));
    let (text, mut entities) = (std::fs::read_to_string(path).unwrap(), Entities::new());
    for pair in text.split_once("ENTITIES\n").unwrap().1.lines().collect::<Vec<_>>().chunks(2) {
        entities.extend((pair[0].trim() == "0").then(HashMap::new));
        entities.last_mut().unwrap().insert(pair[0].trim().parse().unwrap(), pair[1].into());
    }
    (reply, entities)
}

fn length(entities: &Entities, layer: &str) -> f64 {
    let of = |entity: &HashMap<u16, String>| {
        let number = |code: u16| entity[&code].parse::<f64>().unwrap();
        match entity[&0].as_str() {
            "LINE" => (number(10) - number(11)).hypot(number(20) - number(21)),
            "CIRCLE" => 2.0 * PI * number(40),
            "ARC" => (number(51) - number(50)).rem_euclid(360.0).to_radians() * number(40),
            other => panic!("a {other} on {layer}"),
        }
    };
    entities.iter().filter(|entity| entity.get(&8).is_some_and(|own| own == layer)).map(of).sum()
}

fn texts(entities: &Entities) -> Vec<&str> {
    entities.iter().filter_map(|entity| Some(entity.get(&1)?.as_str())).collect()
}

#[test]
fn visible_and_hidden_lines_have_their_true_lengths_and_kinds() {
    let cases = [
        (PLATE, "top", 200.0 + 4.0 * 6.6 * PI, 0.0),
        (PLATE, "front", 140.0, 40.0),
        ("part = Shape.sphere(10) - Shape.sphere(4)", "front", 20.0 * PI, 8.0 * PI),
        ("part = Shape.torus(20, 5)", "top", 80.0 * PI, 0.0),
        ("part = Shape.cone(3, 0, 4)", "right", 16.0, 0.0),
        ("part = Shape.box(10, 10, 10)", "isometric", 90.0 * (2.0f64 / 3.0).sqrt(), 30.0 * (2.0f64 / 3.0).sqrt()),
        (
            "part = Shape.box(20, 20, 5, origin=(0, 0, 5)) + Shape.cylinder(4, 5, at=(20, 10, 0))",
            "top",
            80.0 + 4.0 * PI,
            4.0 * PI,
        ),
    ];
    for (script, view, visible, hidden) in cases {
        let (_, entities) = draw(&mut Client::with_part(script), json!({"sheet": {"scale": "1:1"}, "views": [view]}));
        let found = ["VISIBLE", "HIDDEN"].map(|layer| length(&entities, layer));
        assert!((found[0] - visible).abs() + (found[1] - hidden).abs() < 0.01, "{script} from {view}: {found:?}");
    }
}

#[test]
fn a_curve_that_is_seen_edge_on_is_drawn_once() {
    let mut client =
        Client::with_part("part = Shape.cylinder(10, 20) - Shape.cylinder(4, 20, at=(0, 0, 10), direction=(1, 0, 0))");
    let (_, entities) = draw(&mut client, json!({"sheet": {"scale": "1:1"}, "views": ["front"]}));
    let heights = Vec::from_iter(
        entities.iter().filter(|each| each[&0] == "VERTEX").map(|each| each[&20].parse::<f64>().unwrap()),
    );
    let travelled: f64 = heights.windows(2).map(|pair| (pair[1] - pair[0]).abs()).filter(|step| *step < 2.0).sum();
    assert!((travelled - 8.0).abs() < 0.5, "{travelled}");
}

#[test]
fn holes_on_one_axis_have_no_pitch_circle() {
    let script = "part = Shape.box(9, 9, 2).linear_pattern((0, 0, 1), 4, 3) - Shape.cylinder(2, 20, at=(0, 0, -5))";
    let (_, entities) = draw(&mut Client::with_part(script), Value::Null);
    assert!(texts(&entities).iter().any(|text| text.contains("THRU")));
    assert!(!texts(&entities).iter().any(|text| text.contains("EQ SP")));
}

#[test]
fn with_no_spec_it_has_sizes_positions_and_callouts() {
    let (reply, entities) = draw(&mut Client::with_part(PLATE), Value::Null);
    has(
        &reply,
        json!({"views": ["front", "top", "right", "isometric"], "scaleLabel": "1:1", "componentCount": 1, "partCount": 0, "warnings": []}),
    );
    let sizes = entities.iter().filter(|each| each[&0] == "DIMENSION");
    assert!(sizes.clone().all(|each| each[&8] == "DIMENSION"));
    let mut measured = Vec::from_iter(sizes.filter_map(|each| {
        let apart = |from: u16, to: u16| {
            [0, 10]
                .map(|axis| each[&(to + axis)].parse::<f64>().unwrap() - each[&(from + axis)].parse::<f64>().unwrap())
        };
        match each[&70].parse::<u8>().unwrap() {
            kind if kind & 7 == 6 => Some(apart(10, 13)[usize::from(kind & 64 == 0)].abs()),
            kind if kind & 7 == 0 => {
                Some(apart(13, 14)[usize::from(each[&50].parse::<f64>().unwrap().abs() == 90.0)].abs())
            }
            _ => None,
        }
    }));
    measured.retain(|&size| size > 0.0);
    measured.sort_by(f64::total_cmp);
    has(&json!(measured), json!([8, 8, 10, 32, 40, 52, 60]));
    assert!(texts(&entities).contains(&r"4\U+00D7 <> THRU"), "{:?}", texts(&entities));
}

#[test]
fn a_section_has_centre_lines_only_of_the_holes_that_it_cuts() {
    let centre_lines = |y: f64| {
        let section = json!({"name": "A", "plane": {"origin": [0, y, 0], "normal": [0, -1, 0]}});
        let spec = json!({"sheet": {"scale": "1:1"}, "views": ["top"], "centermarks": "none", "sections": [section]});
        let entities = draw(&mut Client::with_part(PLATE), spec).1;
        entities.iter().filter(|each| each.get(&8).is_some_and(|layer| layer == "CENTER")).count()
    };
    assert_eq!(centre_lines(8.0), centre_lines(20.0) + 2);
}

#[test]
fn views_change_sides_with_the_projection() {
    for (projection, way) in [("third", 1.0), ("first", -1.0)] {
        let spec = json!({"sheet": {"size": "A4", "projection": projection, "scale": "1:1"}, "views": ["front", "top", "right"]});
        let origins = draw(&mut Client::with_part(PLATE), spec).0["viewOrigins"].take();
        let shift =
            |view: usize, axis: usize| origins[view][axis].as_f64().unwrap() - origins[0][axis].as_f64().unwrap();
        has(
            &json!([shift(1, 0), shift(1, 1), shift(2, 0), shift(2, 1)]),
            json!([0, -15.0 + 50.0 * way, 10.0 + 75.0 * way, 0]),
        );
    }
}

#[test]
fn a_section_is_hatched_and_a_detail_keeps_to_its_circle() {
    let spec = json!({
        "sheet": {"scale": "1:1"}, "views": ["top"], "sections": [{"name": "A", "plane": {"origin": [0, 8, 0], "normal": [0, -1, 0]}, "hatchSpacing": 0.5}],
        "detailViews": [{"name": "B", "fromView": "top", "centre": [8, 8], "radius": 5, "scale": 4}],
    });
    let (reply, entities) = draw(&mut Client::with_part(PLATE), spec);
    has(&reply, json!({"sectionCount": 1, "detailCount": 1}));
    assert!((length(&entities, "HATCH") * 0.5 / 468.0 - 1.0).abs() < 0.02);
    assert!((length(&entities, "VISIBLE") - (200.0 + 26.4 * PI) - 180.0 - 26.4 * PI).abs() < 0.01);
    assert!(texts(&entities).contains(&"SECTION A-A") && texts(&entities).contains(&"DETAIL B (4:1)"));
}

#[test]
fn a_bad_spec_is_told_its_field() {
    let mut client = Client::with_part(PLATE);
    let cases = [
        (json!({"views": []}), "spec.views"),
        (json!({"sheet": {"scale": "1:0"}}), "spec.sheet.scale"),
        (json!({"sheet": "B5"}), "spec.sheet.size"),
        (json!({"dimensions": [{"view": "rear", "type": "linear"}]}), "spec.dimensions[0].view"),
        (json!({"dimensions": [{"view": "top", "type": "radial", "centre": [0, 0]}]}), "spec.dimensions[0].radius"),
        (
            json!({"sections": [{"name": "A", "plane": {"origin": [0, 99, 0], "normal": [0, 1, 0]}}]}),
            "spec.sections[0].plane",
        ),
    ];
    for (spec, field) in cases {
        let message =
            client.attempt("generate_drawing", json!({"outputPath": client.path("a.svg"), "spec": spec})).unwrap_err();
        assert!(message.contains(field), "{message}");
    }
    assert!(
        client.attempt("render_preview", json!({"options": {"width": 99999}})).unwrap_err().contains("options.width")
    );
}

#[test]
fn names_stay_text_and_an_assembly_lists_its_parts() {
    let mut client =
        Client::with_bodies(&[("<a> & é", "Shape.box(10, 10, 10)"), ("b\\n0\\nEOF", "Shape.cylinder(2, 20)")]);
    let (reply, entities) = draw(&mut client, json!({"title": "100%%c"}));
    has(&reply, json!({"partCount": 2}));
    assert!(
        [r"<a> & \U+00E9", "b 0 EOF", "100%%%%%%c"].iter().all(|words| texts(&entities).contains(words)),
        "{:?}",
        texts(&entities)
    );
    for (name, wanted) in [("sheet.svg", ">&lt;a&gt; &amp; é</text>"), ("sheet.pdf", "/ToUnicode")] {
        let result = client
            .request("tools/call", json!({"name": "generate_drawing", "arguments": {"outputPath": client.path(name)}}));
        assert_eq!(result["content"][1]["mimeType"], "image/png");
        assert!(String::from_utf8_lossy(&std::fs::read(client.path(name)).unwrap()).contains(wanted));
    }
}

#[test]
fn picked_points_are_exact_and_anchor_dimensions() {
    let mut client =
        Client::with_bodies(&[("part", "Shape.sphere(10)"), ("far", "Shape.box(1, 1, 1, origin=(90, 0, 0))")]);
    let mut pick = |camera: &str, x: i32| {
        client.call(
            "pick_surface_point",
            json!({"screenX": x, "screenY": 300, "bodyIds": ["part"], "options": {"camera": camera}}),
        )
    };
    let (top, front, miss) = (pick("top", 400), pick("front", 400), pick("top", 5));
    has(
        &json!([top, front, miss]),
        json!([{"point": [0, 0, 10], "faceIndex": 0}, {"point": [0, -10, 0], "bodyId": "part"}, {"hit": false}]),
    );
    let anchors = json!({"from": top["selectionId"], "to": front["selectionId"]});
    has(&client.call("add_dimension", json!({"kind": "linear", "anchors": anchors})), json!({"value": 200f64.sqrt()}));
    let [with, without] = [true, false].map(|shown| {
        client.call("render_preview", json!({"options": {"renderAnnotations": shown}}))["fileSize"].take()
    });
    assert_ne!(with, without);
}
