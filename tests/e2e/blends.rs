//! Fillets, chamfers and full rounds, in scripts and through `apply_feature`.

use crate::client::*;
use std::f64::consts::PI;

const BLOCK: &str =
    "length = param(\"length\", 40)\nblock = Shape.box(length, 30, 10, origin=(0, 0, 0))\npart = block\n";
/// The fin is too thin for a fillet of 1.5 on both of its sides.
const FINNED: &str = "block = Shape.box(40, 30, 10, origin=(0, 0, 0))
fin = Shape.box(2, 4, 10, origin=(19, 8, 10))
part = block + fin
";
const FRONT: &str = "block/-y|block/+z";
const BACK: &str = "block/+y|block/+z";
/// The area between a quarter circle of radius 1 and its tangents.
const SPANDREL: f64 = 1.0 - PI / 4.0;

fn edges(name: &str) -> String {
    format!("part.edges(between={:?})", name.split_once('|').unwrap())
}

fn script(call: &str) -> Client {
    Client::with_part(&format!("{BLOCK}front, back = {}, {}\npart = part.{call}", edges(FRONT), edges(BACK)))
}

fn applied(feature: Value) -> Client {
    let mut client = Client::with_part(BLOCK);
    client.apply(feature).unwrap();
    client
}

#[test]
fn each_edge_keeps_its_own_radius() {
    let by_tool =
        |ids: [&str; 2], radii: [f64; 2]| applied(json!({"kind": "fillet", "selection_ids": ids, "radii": radii}));
    let clients = [
        script("filleted(1, edges=front, radii=[(back, 3)])"),
        by_tool([FRONT, BACK], [1.0, 3.0]),
        by_tool([BACK, FRONT], [3.0, 1.0]),
    ];
    for mut client in clients {
        client.call("set_parameters", json!({"values": {"length": 50}}));
        let metrics = client.call("compute_metrics", json!({"bodyId": "part"}));
        close(&metrics["volume"], 15_000.0 - 50.0 * 10.0 * SPANDREL);
        assert!(metrics["centerOfMass"][1].as_f64().unwrap() < 15.0);
    }
}

#[test]
fn a_radius_varies_from_the_end_that_is_nearer_the_start() {
    for start in [0.0, 40.0] {
        let feature =
            json!({"kind": "fillet", "selection_ids": [FRONT], "radius_along": [1, 3], "start": [start, 0, 0]});
        for mut client in [script(&format!("filleted([1, 3], edges=front, start=({start}, 0, 0))")), applied(feature)] {
            let metrics = client.call("compute_metrics", json!({"bodyId": "part"}));
            let cut = 12_000.0 - metrics["volume"].as_f64().unwrap();
            assert!((cut / (40.0 * SPANDREL * 13.0 / 3.0) - 1.0).abs() < 0.01, "{cut}");
            assert_eq!(metrics["centerOfMass"][0].as_f64().unwrap() < 20.0, start == 0.0);
        }
    }
}

#[test]
fn an_uneven_chamfer_is_measured_on_its_face() {
    let by_tool = |key: &str, value: f64| {
        applied(json!({"kind": "chamfer", "selection_ids": [FRONT, BACK], "distance": 4, key: value}))
    };
    let clients = [
        script("chamfered(4, edges=front + back, distance2=2)"),
        script("chamfered(4, edges=front + back, angle=math.atan(0.5))"),
        by_tool("distance2", 2.0),
        by_tool("angle_deg", 0.5f64.atan().to_degrees()),
    ];
    for mut client in clients {
        close(&client.volume("part"), 12_000.0 - 2.0 * 40.0 * 4.0);
        assert_eq!(client.select("face", json!({"minArea": 879, "maxArea": 881})).len(), 1);
    }
    let unsure = json!({"kind": "chamfer", "selection_ids": [FRONT], "distance": 4, "distance2": 2});
    assert!(Client::with_part(BLOCK).apply(unsure).unwrap_err().contains("one of the two faces"));
}

#[test]
fn a_full_round_takes_the_place_of_a_face() {
    let feature = json!({"kind": "full_round", "selection_ids": ["block/+y"]});
    for mut client in [script("full_round(part.extreme_face((0, 1, 0)))"), applied(feature)] {
        close(&client.volume("part"), 12_000.0 - 2.0 * 40.0 * 25.0 * SPANDREL);
    }
}

#[test]
fn edges_that_are_left_sharp_are_named_on_every_run() {
    let names = [FRONT, "fin/-x|fin/+z", "fin/+x|fin/+z"];
    let mut client = Client::with_part(FINNED);
    let refusal = client.apply(json!({"kind": "fillet", "selection_ids": names, "radius": 1.5})).unwrap_err();
    assert!(refusal.contains("The largest radius that works"), "{refusal}");
    let chosen = names.map(edges).join(" + ");
    let code = format!("{FINNED}part = part.filleted(1.5, edges={chosen}, skip_failed=True)");
    let applied = client.apply(json!({"kind": "fillet", "selection_ids": names, "radius": 1.5, "skip_failed": true}));
    for answer in [applied, client.build(&code), client.build(&code)] {
        assert!(answer.unwrap().to_string().contains("Left sharp: edge["));
    }
    close(&client.volume("part"), 12_080.0 - 40.0 * 2.25 * SPANDREL);
}

const SHARP_BLOCK: &str = "part = Shape.box(20, 20, 10, origin=(-10, -10, -5))
def sharp(shape, kind):
    return [e for e in shape.edges() if e.convexity == kind]
";

/// That happens at one of the smaller radii that are tried for the refusal.
#[test]
fn a_ball_that_goes_round_in_a_ring_is_stopped() {
    let steps = "part = part.filleted(0.5)
cone = Shape.loft([Wire.circle(4.5), Wire.circle(1.5).translated((1, 0, 10))])
part = part + cone.rotated((0, 0, 1), math.pi / 2).translated((7.5, -7.5, 10))
part = part.filleted(1, edges=sharp(part, 'convex')[::3])
arch = Shape.sweep(Wire.rectangle(3, 2), Wire.arc((0, 0, 0), (15, 0, 15), (30, 0, 0)))
part = part - arch.rotated((0, 0, 1), 0.7).translated((7.5, -5, 2.5))
part = part.filleted(1, edges=sharp(part, 'convex'))";
    let refusal = Client::new(&[]).build(&format!("{SHARP_BLOCK}{steps}")).unwrap_err();
    assert!(refusal.contains("The largest radius that works"), "{refusal}");
}

#[test]
fn an_edge_may_change_from_inside_to_outside_and_back() {
    let steps = "path = Wire.polygon([(0, 0, 0), (0, 0, 7.5), (15, 0, 7.5)], closed=False)
part = part - Shape.sweep(Wire.ellipse(2, 1), path).rotated((0, 1, 0), 0.7).translated((5, 2.5, -5))
before = part.volume
part = part.filleted(0.5, edges=sharp(part, 'concave')[1::3])
if not (0 < abs(part.volume - before) and abs(part.volume - before) < 0.1):
    fail('the fillet is missing or too large')";
    Client::with_part(&format!("{SHARP_BLOCK}{steps}"));
}
