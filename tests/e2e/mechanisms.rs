//! Mates by tool, joints, and what a motion runs into.

use crate::client::*;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

pub fn scene(lines: &str) -> Client {
    let mut client = Client::new(&[]);
    client
        .call("execute_script", json!({"code": format!("ctx = ScriptContext()\nZ = (0, 0, 1)\n{lines}\nctx.emit()")}));
    client
}

pub fn center(client: &mut Client, body: &str) -> Value {
    client.call("compute_metrics", json!({"bodyId": body}))["centerOfMass"].take()
}

fn pose(client: &mut Client, values: Value) -> Result<Value, String> {
    client.attempt("set_joints", json!({"values": values}))
}

#[track_caller]
fn about(found: &Value, wanted: f64, within: f64) {
    assert!((found.as_f64().unwrap_or(f64::NAN) - wanted).abs() < within, "{found} is not {wanted}");
}

/// A crank of 10, a rod of 30 and a piston, each of which is a ball at its far end.
const ENGINE: &str = "crank = param('crank', 10)
ctx.add(Shape.sphere(1, center=(0, crank, 0)), id='crank')
x = math.sqrt(900 - crank ** 2)
ctx.add(Shape.sphere(1, center=(x, 0, 4)), id='rod')
ctx.add(Shape.sphere(1, center=(x, 0, 8)), id='piston')
ctx.joint('turn', 'revolute', None, 'crank', Z, at=(0, 0, 0), value=math.pi / 2)
ctx.joint('big', 'revolute', 'crank', 'rod', Z, at=(0, crank, 0))
ctx.joint('small', 'revolute', 'rod', 'piston', Z, at=(x, 0, 0))
ctx.joint('stroke', 'slider', None, 'piston', (1, 0, 0), value=x)";

#[test]
fn a_loop_closes_stays_on_its_branch_and_follows_a_parameter() {
    let mut client = scene(ENGINE);
    let stroke = |crank: f64, angle: f64| crank * angle.cos() + (900.0 - (crank * angle.sin()).powi(2)).sqrt();
    for angle in [0.3, -2.0, 3.0 * TAU + 1.0, PI, 2.0] {
        has(&pose(&mut client, json!({"turn": angle})).unwrap()["joints"][3], json!({"value": stroke(10.0, angle)}));
        has(&center(&mut client, "rod"), json!([stroke(10.0, angle), 0, 4]));
        client.restart();
    }
    client.call("set_parameters", json!({"values": {"crank": 12}}));
    has(&center(&mut client, "piston"), json!([stroke(12.0, 2.0), 0, 8]));
    has(&pose(&mut client, json!({"stroke": stroke(12.0, 1.0)})).unwrap()["joints"][0], json!({"value": 1}));
    let locked = pose(&mut client, json!({"stroke": 43})).unwrap_err();
    assert!(locked.contains("at 41.99999") || locked.contains("at 42"), "{locked}");
    assert!(pose(&mut client, json!({"turn": 0.5, "stroke": 20})).unwrap_err().contains("no further"));
    client.call("undo", json!({}));
    has(&pose(&mut client, json!({})).unwrap()["joints"][0], json!({"value": 2}));
    has(&center(&mut client, "crank"), json!([12.0 * 2f64.cos(), 12.0 * 2f64.sin(), 0]));
}

#[test]
fn ratios_limits_subassemblies_and_renames() {
    let mut client = scene(
        "ctx.add(Shape.sphere(1, center=(5, 0, 0)), id='a', parent='rotor/inner')
ctx.add(Shape.sphere(1, center=(7, 0, 0)), id='b', parent='a')
ctx.add(Shape.sphere(1, center=(21, 0, 0)), id='screw')
ctx.joint('motor', 'revolute', None, 'rotor', Z, at=(0, 0, 0))
ctx.joint('feed', 'cylindrical', None, 'screw', Z, at=(20, 0, 0), follows='motor', ratio=-2, lead=4, slide_limits=(-3, 3))",
    );
    client.call("rename_body", json!({"bodyId": "screw", "newBodyId": "bolt"}));
    client.call("rename_body", json!({"bodyId": "a", "newBodyId": "c"}));
    has(&pose(&mut client, json!({"motor": FRAC_PI_2})).unwrap(), json!({"moved": ["c", "b", "bolt"]}));
    has(&json!([center(&mut client, "b"), center(&mut client, "bolt")]), json!([[0, 7, 0], [19, 0, -2]]));
    has(&pose(&mut client, json!({"feed.slide": 2})).unwrap()["joints"][0], json!({"value": -FRAC_PI_2}));
    let stopped = pose(&mut client, json!({"motor": 9})).unwrap_err();
    assert!(stopped.contains("at 2.35619") && stopped.contains("\"feed.slide\" is then at its limit, -3"), "{stopped}");
    assert!(pose(&mut client, json!({"moter": 1})).unwrap_err().contains("Did you mean \"motor\""));
    client.call("remove_body", json!({"bodyId": "bolt"}));
    has(&pose(&mut client, json!({"motor": 9})).unwrap(), json!({"movedCount": 2, "joints": [{"id": "motor"}]}));
    for (lines, words) in [
        ("ctx.joint('j', 'slider', None, 'bal', (0, 0, 1))", "Did you mean \"ball\""),
        ("ctx.joint('j', 'slider', 'ball', 'ball', (0, 0, 1))", "moves as one"),
        ("ctx.joint('j', 'slider', None, 'ball', (0, 0, 1), limits=(1, 2))", "between its limits"),
        ("ctx.add(Shape.sphere(1), id='x', parent='y'); ctx.add(Shape.sphere(1), id='y', parent='x')", "inside itself"),
    ] {
        let code = format!("ctx = ScriptContext()\nctx.add(Shape.sphere(1), id='ball')\n{lines}\nctx.emit()");
        let refusal = client.attempt("execute_script", json!({"code": code})).unwrap_err();
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn a_sweep_steps_over_no_thin_part() {
    for (thickness, angle) in [(0.002, 1.234), (0.05, 4.0), (0.01, 6.1)] {
        let mut client = scene(&format!(
            "ctx.add(Shape.box(100, {thickness}, 5, origin=(100, -{thickness}, 0)), id='blade')
ctx.add(Shape.box(2, {thickness}, 2, origin=(190, 0, 1)).rotated(Z, {angle}), id='foil')
ctx.joint('spin', 'revolute', None, 'blade', Z, at=(0, 0, 0))"
        ));
        let found = client.call("check_motion", json!({}))["firstCollision"].take();
        has(&found, json!({"bodies": ["foil", "blade"]}));
        about(&found["value"], angle, 2e-6);
        about(&found["place"][0], 191.0 * f64::cos(angle), 1.1);
    }
}

#[test]
fn sliding_contact_is_no_collision_but_a_stop_is() {
    let mut client = scene(
        "ctx.add(Shape.box(100, 20, 10, origin=(0, -10, 0)) - Shape.box(90, 10, 5, origin=(0, -5, 5)), id='rail')
ctx.add(Shape.box(10, 10, 5, origin=(0, -5, 5)), id='slide')
ctx.add(Shape.sphere(3, center=(47, 0, 14)), id='ball')
ctx.joint('travel', 'slider', 'rail', 'slide', (1, 0, 0), limits=(0, 80))",
    );
    let wanted = json!({"collides": false, "inContact": [["rail", "slide"]], "leastClearance": {"distance": 1, "bodies": ["ball", "slide"]}});
    has(&client.call("check_motion", json!({})), wanted);
    about(&client.call("check_motion", json!({"to": 80.0, "from": 70}))["leastClearance"]["value"], 70.0, 1e-9);
    let code =
        "ctx = ScriptContext(replace=False)\nctx.joint('travel', 'slider', 'rail', 'slide', (1, 0, 0))\nctx.emit()";
    client.call("execute_script", json!({"code": code}));
    let found = client.call("check_motion", json!({"to": 200}))["firstCollision"].take();
    about(&found["value"], 80.0, 2e-4);
    about(&found["place"][0], 90.0, 2e-4);
}

#[test]
fn the_least_clearance_is_found_between_samples() {
    let mut client = scene(
        "ctx.add(Shape.sphere(2, center=(30, 0, 0)), id='bob')
ctx.add(Shape.sphere(1, center=(33.25, 0, 0)).rotated(Z, 2.345), id='post')
ctx.joint('swing', 'revolute', None, 'bob', Z, at=(0, 0, 0))",
    );
    let found = client.call("check_motion", json!({}))["leastClearance"].take();
    has(&found, json!({"distance": 0.25}));
    about(&found["value"], 2.345, 1e-4);
}

#[test]
fn gears_mesh_in_their_ratio_and_jam_in_another() {
    let gears = |ratio: f64| {
        let lines = format!(
            "ctx.add(Parts.gear(2, 12, 5), id='a')
ctx.add(Parts.gear(2, 31, 5).translated((43, 0, 0)), id='b')
ctx.joint('a', 'revolute', None, 'a', Z, at=(0, 0, 0))
ctx.joint('b', 'revolute', None, 'b', Z, at=(43, 0, 0), follows='a', ratio={ratio})"
        );
        scene(&lines).call("check_motion", json!({"to": 1}))
    };
    // Half the backlash is on each side of a tooth, and the flanks lean by the pressure angle.
    about(&gears(-12.0 / 31.0)["leastClearance"]["distance"], 0.05 * 20f64.to_radians().cos(), 1e-3);
    about(&gears(-12.2 / 31.0)["firstCollision"]["value"], 0.25, 0.005);
}

#[test]
fn a_screw_turns_in_its_thread_until_it_bottoms() {
    let mut client = scene(
        "block = Shape.box(20, 20, 20, align=('center', 'center', 'max')).tapped((0, 0, 0), (0, 0, -1), 'M6', depth=8)
ctx.add(block, id='block')
ctx.add(Parts.screw('ISO 4017', 'M6', 20).mated(to=block.holes()[0], offset=14), id='screw')
ctx.joint('screw', 'cylindrical', 'block', 'screw', (0, 0, -1), at=(0, 0, 0), lead=1)",
    );
    has(&client.call("check_motion", json!({})), json!({"collides": false, "inContact": [["block", "screw"]]}));
    about(&client.call("check_motion", json!({"to": 20}))["firstCollision"]["pose"]["screw.slide"], 2.0, 1e-3);
}

#[test]
fn a_tool_mates_by_names_and_ids_and_that_holds_through_parameters() {
    let mut client = scene(
        "h = param('h', 6)
ctx.add(Shape.box(40, 30, h, origin=(0, 0, 0)).named('plate').drilled((2 * h, 10, 0), Z, 3, name='bore'), id='part')",
    );
    let mut other = Client::with_part("part = Shape.cylinder(3, 10, at=(70, 9, 9), direction=(1, 2, 3))");
    other.call("export_scene", json!({"format": "step", "outputPath": client.path("pin.step")}));
    client.call("import_file", json!({"inputPath": client.path("pin.step"), "idPrefix": "pin"}));
    let axis = json!({"mine": "sel:pin#face[0]", "to": "part#bore/side"});
    let mated = client.call("mate_body", json!({"bodyId": "pin", "mates": [axis]}));
    has(&mated, json!({"freedom": {"slides": [[0, 0, 1]], "turns": [[0, 0, 1]]}}));
    let end = json!({"mine": "pin/face2", "to": client.facing([0, 0, 1]), "offset": -2});
    has(&client.call("mate_body", json!({"bodyId": "pin", "mates": [axis, end]})), json!({"freedom": {"slides": []}}));
    has(&center(&mut client, "pin"), json!([12, 10, 9]));
    client.call("set_parameters", json!({"values": {"h": 9}}));
    has(&center(&mut client, "pin"), json!([18, 10, 12]));
    let side = json!({"mine": "pin/face1", "to": "plate/+x"});
    let refusal = client.attempt("mate_body", json!({"bodyId": "pin", "mates": [axis, side]})).unwrap_err();
    assert!(refusal.contains("mates 1 and 2"), "{refusal}");
}

#[test]
fn the_examples_move_freely_and_follow_a_parameter() {
    for (name, values) in [("gearbox", json!({"teeth": 30, "face": 18})), ("clamp", json!({"reach": 90, "crank": 48}))]
    {
        let (mut client, code) =
            (Client::new(&[]), std::fs::read_to_string(in_checkout(&format!("server/examples/{name}.py"))).unwrap());
        client.call("execute_script", json!({"code": code}));
        for values in [json!({}), values] {
            client.call("set_parameters", json!({"values": values}));
            has(&client.call("analyze_clearance", json!({"limit": 1})), json!({"pairs": [{"relation": "touching"}]}));
            has(&client.call("check_motion", json!({})), json!({"collides": false}));
            has(&client.call("bill_of_materials", json!({})), json!({"warnings": []}));
        }
    }
}
