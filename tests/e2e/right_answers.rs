//! Answers that a caller cannot check, against closed forms.

use crate::client::*;
use std::f64::consts::PI;

const BLOCK: &str = "Shape.box(30, 20, 10, origin=(0, 0, 0))";

fn holes(client: &mut Client, body: &str) -> Value {
    client.call("recognize_features", json!({"bodyId": body}))["holes"].take()
}

#[test]
fn numbers_print_as_they_are_and_a_point_is_its_tuple() {
    let script = "part = Shape.box(100, 100, 100)\nx = 1999999.99\nup = part.extreme_face((0, 0, 1)).normal
print(part.volume, x, str([x, (x,)]), {1: x}, f'{x}', '{} {a}'.format(x, a=x), '%s %d%% %r' % (x, 3, 'a'), 7 % 4)
print(up == (0, 0, 1), (0, 0, 1) == up, up != (0, 0, 1), up in [(1, 0, 0), (0, 0, 1)], [(0, 0, 1)] == [up], up == (0, 1, 0))";
    let output = Client::new(&[]).build(script).unwrap()["output"].take();
    let numbers = "1000000.0 X [X, (X,)] {1: X} X X X X 3% 'a' 3".replace('X', "1999999.99");
    assert_eq!(output, format!("{numbers}\nTrue True False True True False\n"));
}

#[test]
fn the_least_wall_is_found_however_small_and_a_corner_is_none() {
    let mut client = Client::with_part(
        "part = Shape.box(300, 260, 40).drilled((-200, 37, 0), (1, 0, 0), 2).drilled((61, -200, 4.3), (0, 1, 0), 2)",
    );
    has(&client.call("check_thickness", json!({"bodyId": "part"})), json!({"min": 0.3}));
    let wall = json!({"requirements": [{"kind": "wall", "bodyId": "part", "min": 2}]});
    has(&client.call("set_requirements", wall), json!({"allMet": false}));
    for (outline, least, knives) in [
        ("(0, 0, 0), (40, 0, 0), (0, 30, 0)", 12, 2),
        ("(0, 0, 0), (80, 0, 0), (0, 15, 0)", 12, 1),
        ("(0, 0, 0), (90, 0, 0), (90, 20, 0), (50, 20, 0), (31, 1, 0), (12, 20, 0), (0, 20, 0)", 1, 0),
    ] {
        client.build(&format!("part = Shape.extrude(Wire.polygon([{outline}]), (0, 0, 1), 12)")).unwrap();
        for density in ["coarse", "fine"] {
            let found = client.call("check_thickness", json!({"bodyId": "part", "samplingDensity": density}));
            has(&found, json!({"min": least, "knifeEdgeCount": knives}));
        }
    }
}

#[test]
fn an_id_keeps_its_meaning() {
    let mut client = Client::with_part(&format!("part = {BLOCK}"));
    let top = client.facing([0, 0, 1]);
    let cut = json!({"kind": "extrude", "op": "subtract", "profile_points_2d": [[-1, -1], [5, -1], [5, 21], [-1, 21]], "plane_origin": [0, 0, -1], "plane_normal": [0, 0, 1], "length": 12});
    client.apply(cut).unwrap();
    client.select("face", json!({}));
    let side = client.facing([0, 1, 0]);
    client.apply(json!({"kind": "move_face", "selection_ids": [top], "distance": 1})).unwrap();
    close(&client.volume("part"), 5500.0);
    for _ in 0..2 {
        client.call("undo", json!({}));
    }
    client.apply(json!({"kind": "move_face", "selection_ids": [side], "distance": 1})).unwrap();
    close(&client.volume("part"), 6300.0);
}

#[test]
fn a_feature_stays_on_its_face() {
    let mut client = Client::with_part("part = Shape.box(param('w', 30), 20, param('h', 6), origin=(0, 0, 0))");
    let hole = |x: i32| json!({"kind": "hole", "axis_point": [x, 10, 6], "axis_direction": [0, 0, -1], "diameter": 2});
    let mut blind = hole(5);
    blind["depth"] = json!(4);
    let boss = json!({"kind": "extrude", "profile_points_2d": [[20, 5], [25, 5], [25, 9], [20, 9]], "plane_origin": [0, 0, 6], "plane_normal": [0, 0, 1], "length": 3});
    for feature in [blind, hole(15), boss] {
        client.apply(feature).unwrap();
    }
    for height in [14.0, 5.0] {
        client.call("set_parameters", json!({"values": {"h": height}}));
        close(&client.volume("part"), (600.0 - PI) * height - 4.0 * PI + 60.0);
        has(&holes(&mut client, "part"), json!([{"through": false}, {"through": true}]));
    }
    assert!(client.attempt("set_parameters", json!({"values": {"w": 18}})).unwrap_err().contains("no longer be on"));
}

#[test]
fn a_chamfer_stays_on_its_hole_of_a_loop() {
    let script = "for i in range(int(param('first', 0)), 4):\n    part = part.drilled((5 + 6 * i, 10, 10), (0, 0, -1), 1, name='hole')";
    let mut client = Client::with_part(&format!("part = {BLOCK}\n{script}"));
    let rim = client.select("edge", json!({"curveType": "circle", "minPoint": [10, 0, 9], "maxPoint": [12, 20, 11]}));
    client.apply(json!({"kind": "chamfer", "selection_ids": rim, "distance": 0.5})).unwrap();
    client.call("set_parameters", json!({"values": {"first": 1}}));
    assert_eq!(client.select("face", json!({"surfaceType": "cone", "maxPoint": [12, 20, 11]})).len(), 1);
    assert!(client.attempt("set_parameters", json!({"values": {"first": 2}})).unwrap_err().contains("is gone"));
}

#[test]
fn dimensions_are_from_planes_and_axes() {
    let mut client =
        Client::with_part("part = Shape.box(100, 100, 5, origin=(0, 0, 0)).drilled((3, 90, 5), (0, 0, -1), 1)");
    let (side, wall) = (client.facing([-1, 0, 0]), client.select("face", json!({"surfaceType": "cylinder"})).remove(0));
    let rim = client.select("edge", json!({"curveType": "circle"})).remove(0);
    for (to, centers, value, measured) in [
        (&wall, true, 3, "plane to axis"),
        (&rim, true, 3, "plane to centre"),
        (&wall, false, 2, "plane to nearest point"),
    ] {
        let dimension = json!({"kind": "linear", "anchors": {"from": side, "to": to}, "useCenters": centers});
        has(&client.call("add_dimension", dimension), json!({"value": value, "measured": measured}));
    }
}

#[test]
fn meshes_and_wires_interfere() {
    let mut client = Client::with_bodies(&[
        ("plate", "Shape.box(500, 500, 10, origin=(0, 0, 0))"),
        ("sunk", "Shape.cylinder(1, 400, at=(31, 17, 9))"),
        ("standing", "Shape.cylinder(1, 400, at=(31, 17, 10))"),
        ("pair", "Shape.compound([Shape.box(10, 10, 10), Shape.box(10, 10, 10, origin=(-1, -1, -1))])"),
        ("inner", "Shape.box(1, 1, 1, origin=(-3, -3, -3))"),
        ("wire", "Wire.polygon([(9, 9, -5), (9, 9, 900)], closed=False)"),
        ("lying", "Wire.polygon([(9, 9, 10), (90, 9, 10)], closed=False)"),
    ]);
    ["plate", "sunk", "standing", "pair"].iter().for_each(|id| client.add_mesh(id, &format!("{id}-mesh")));
    let bodies = client.call("get_scene", json!({}))["bodies"].take();
    let mesh = |at: usize| bodies[7 + at]["id"].as_str().unwrap();
    for (a, b, relation) in [
        (mesh(0), mesh(1), "interfering"),
        (mesh(0), "sunk", "interfering"),
        (mesh(0), "plate", "interfering"),
        (mesh(0), mesh(2), "touching"),
        (mesh(3), "inner", "interfering"),
        ("plate", "wire", "interfering"),
        ("plate", "lying", "touching"),
    ] {
        let found = client.call("measure_distance", json!({"fromBodyId": a, "toBodyId": b}));
        assert_eq!(found["relation"], relation, "{a} and {b}");
    }
}

#[test]
fn a_condition_that_cannot_apply_is_an_error() {
    let mut client = Client::with_part(&format!("part = {BLOCK}"));
    for (entity, filter) in [
        ("edge", json!({"surfaceType": "plane"})),
        ("edge", json!({"normalDirection": [0, 0, 1]})),
        ("vertex", json!({"minLength": 1})),
        ("face", json!({"normalDirection": [0, 0, 1], "normalTolerance": 5})),
    ] {
        let refusal = client.attempt("query_topology", json!({"bodyId": "part", "entity": entity, "filter": filter}));
        assert!(refusal.unwrap_err().contains("filter."));
    }
}

#[test]
fn a_dxf_is_full_size_in_millimetres() {
    let mut client = Client::with_part("part = Shape.box(100, 60, 3)");
    let (path, spec) = (client.path("panel.dxf"), json!({"sheet": {"border": false}, "views": ["top"]}));
    has(&client.call("generate_drawing", json!({"outputPath": path, "spec": spec})), json!({"scaleLabel": "1:1"}));
    let text = std::fs::read_to_string(path).unwrap();
    assert!(text.contains("AC1015") && text.contains("$INSUNITS\n 70\n4\n"));
}

#[test]
fn holes_are_what_a_machinist_would_call_them() {
    let bore = |radius: f64| format!("{BLOCK}.drilled((15, 10, 10), (0, 0, -1), {radius})");
    let tapped = |length: &str| {
        format!(
            "{}\npart = part.threaded([f for f in part.faces() if f.surface_type == 'cylinder'][0], 'M8'{length})",
            bore(3.4)
        )
    };
    let mut client = Client::new(&[]);
    for (part, wanted) in [
        (tapped(""), json!([{"diameter": 6.8, "through": true, "thread": "M8x1.25", "threadLength": null}])),
        (tapped(", length=5"), json!([{"diameter": 6.8, "through": true, "thread": "M8x1.25", "threadLength": 5}])),
        (format!("{} + Shape.box(2, 20, 3, origin=(17, 0, 10))", bore(4.0)), json!([{"through": true}])),
        (
            format!("{} - Shape.cylinder(6, 2, at=(15, 10, 4))", bore(5.0)),
            json!([{"diameter": 10, "depth": 10, "through": true}]),
        ),
        (
            format!("{}.drilled((0, 10, 5), (1, 0, 0), 1.5, depth=15)", bore(5.0)),
            json!([{"through": true}, {"through": false, "endsInBore": 10}]),
        ),
        (
            format!("{}.drilled((0, 10, 5), (1, 0, 0), 1.5)", bore(5.0)),
            json!([{"through": true}, {"through": true, "depth": 30}]),
        ),
    ] {
        client.build(&format!("part = {part}")).unwrap();
        let mut found = holes(&mut client, "part");
        found.as_array_mut().unwrap().sort_by_key(|hole| -hole["diameter"].as_f64().unwrap() as i64);
        has(&found, wanted);
    }
}

#[test]
fn a_recorded_thread_is_copied_and_must_fit() {
    let mut client = Client::with_part(&format!("part = {BLOCK}.drilled((15, 10, 10), (0, 0, -1), 3.4, depth=5)"));
    let wall = client.select("face", json!({"surfaceType": "cylinder"}));
    let thread = |length: i32| json!({"kind": "thread", "selection_ids": wall, "thread_spec": "M8", "length": length});
    assert!(client.apply(thread(20)).unwrap_err().contains("does not fit"));
    client.apply(thread(4)).unwrap();
    let copy =
        |kind: &str, params: Value| json!({"bodyId": "part", "kind": kind, "params": params, "outputBodyId": kind});
    client.call("mirror_or_pattern", copy("mirror", json!({"planeNormal": [1, 0, 0]})));
    client.call("mirror_or_pattern", copy("linear", json!({"direction": [1, 0, 0], "spacing": 40, "count": 2})));
    client.call("transform_body", json!({"bodyId": "part", "scale": 2}));
    has(&holes(&mut client, "mirror"), json!([{"thread": "M8x1.25"}]));
    has(&holes(&mut client, "linear"), json!([{"thread": "M8x1.25"}, {"thread": "M8x1.25"}]));
    has(&holes(&mut client, "part"), json!([{"diameter": 13.6, "thread": null}]));
}
