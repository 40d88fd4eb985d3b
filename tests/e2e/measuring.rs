//! Distances, clearances, thickness, deviation and validity, against closed forms.

use crate::client::*;
use std::f64::consts::PI;

const CUBE: &str = "Shape.box(10, 10, 10, origin=(0, 0, 0))";

fn between(a: &str, b: &str) -> Value {
    Client::with_bodies(&[("a", a), ("b", b)])
        .call("measure_distance", json!({"fromBodyId": "a", "toBodyId": "b", "computeContacts": true}))
}

#[test]
fn gaps_are_measured_on_the_exact_faces() {
    let tube = "Shape.cylinder(9, 20) - Shape.cylinder(5, 20)";
    let cases = [
        (CUBE, "Shape.box(4, 4, 4, origin=(12.5, 3, 3))", 2.5, true),
        (CUBE, "Shape.box(4, 4, 4, origin=(13, 14, 22))", 13.0, false),
        ("Shape.sphere(5)", "Shape.sphere(2, center=(3, 4, 12))", 6.0, false),
        ("Shape.torus(20, 5)", "Shape.sphere(3, center=(0, 0, 15))", 17.0, false),
        (tube, "Shape.cylinder(4.9, 10, at=(0.03, 0.04, 5))", 0.05, true),
        (
            "Shape.cylinder(2, 40, at=(0, 0, -20))",
            "Shape.cylinder(3, 40, at=(-13, 7, -17), direction=(1, 0, 1))",
            2.0,
            false,
        ),
    ];
    for (a, b, gap, parallel) in cases {
        let found = between(a, b);
        has(&found, json!({"minDistance": gap, "distance": gap, "isParallel": parallel, "relation": "clear"}));
        has(&found["contacts"][0], json!({"distance": gap}));
    }
}

#[test]
fn touching_is_told_from_interfering() {
    let cases = [
        ("Shape.box(4, 4, 4, origin=(10, 3, 3))", "touching", 0.0),
        ("Shape.sphere(2, center=(4, 3, 12))", "touching", 0.0),
        ("Shape.box(4, 4, 4, origin=(9, 3, 3))", "interfering", 16.0),
        ("Shape.sphere(2, center=(4, 3, 11.999))", "interfering", PI * 1e-6 * (2.0 - 0.001 / 3.0)),
        ("Shape.sphere(3, center=(5, 5, 5))", "interfering", 36.0 * PI),
    ];
    for (other, relation, volume) in cases {
        has(&between(CUBE, other), json!({"minDistance": 0, "relation": relation, "interferenceVolume": volume}));
    }
}

#[test]
fn every_pair_is_reported_also_with_a_mesh() {
    let mut client = Client::with_bodies(&[
        ("cube", CUBE),
        ("ball", "Shape.sphere(2, center=(5, 5, 15))"),
        ("core", "Shape.sphere(1, center=(5, 5, 5))"),
    ]);
    client.add_mesh("cube", "mesh");
    let pairs = client.call("analyze_clearance", json!({"bodyIds": ["mesh", "ball", "core"]}))["pairs"].take();
    has(
        &pairs,
        json!([
            {"a": "mesh", "b": "ball", "minDistance": 3, "intersects": false},
            {"a": "mesh", "b": "core", "minDistance": 0, "intersects": true, "relation": "interfering"},
            {"bodyA": "ball", "bodyB": "core", "minDistance": 7},
        ]),
    );
}

#[test]
fn the_thinnest_wall_is_found_between_samples_and_listed_once() {
    let mut client =
        Client::with_part("part = Shape.box(40, 30, 10, origin=(0, 0, 0)).drilled((17, 5.4, 0), (0, 0, 1), 5)");
    let found =
        client.call("check_thickness", json!({"bodyId": "part", "minAcceptable": 1, "samplingDensity": "fine"}));
    has(&found, json!({"minThickness": 0.4, "maxThickness": 40, "thinRegions": [{"thickness": 0.4}]}));
    assert_eq!(found["thinRegions"][0]["faceRefs"].as_array().unwrap().len(), 2);
}

#[test]
fn samples_of_thickness_keep_to_their_faces() {
    let mut client = Client::with_part("part = Shape.cylinder(10, 3) - Shape.cylinder(7, 3)");
    has(&client.call("check_thickness", json!({"bodyId": "part"})), json!({"min": 3, "max": 3, "thinRegions": []}));
}

#[test]
fn deviation_is_signed_and_weighed_by_area() {
    let dented = format!("{CUBE} - Shape.box(5, 5, 1, origin=(2.5, 2.5, 9))");
    let mut client = Client::with_bodies(&[
        ("big", "Shape.sphere(10.1)"),
        ("small", "Shape.sphere(10)"),
        ("cube", CUBE),
        ("dented", &dented),
    ]);
    let asked =
        json!({"fromBodyId": "big", "toBodyId": "small", "maxSamples": 500, "sectionAxis": [0, 0, 1], "sections": 2});
    has(
        &client.call("measure_deviation", asked),
        json!({
            "symmetricHausdorff": 0.1, "fromToTo": {"signedMean": 0.1, "samples": 500}, "toToFrom": {"signedMean": -0.1}, "sections": [{"rms": 0.1}, {"rms": 0.1}],
        }),
    );
    // Every corner of the cube is on the other body. The mean over the dent's mouth is the volume of a frustum.
    let found =
        client.call("measure_deviation", json!({"fromBodyId": "cube", "toBodyId": "dented"}))["fromToTo"].take();
    has(&found, json!({"max": 1}));
    assert!((found["mean"].as_f64().unwrap() * 600.0 / (49.0 / 3.0) - 1.0).abs() < 0.05, "{found}");
}

#[test]
fn a_fault_comes_with_its_place() {
    let mut client = Client::with_part(&format!("part = {CUBE}"));
    has(
        &client.call("validate_geometry", json!({"bodyId": "part"})),
        json!({"valid": true, "bodies": [{"warningCount": 0}]}),
    );
    let path = client.path("scene/body-0.brep");
    let text = std::fs::read_to_string(&path).unwrap().replacen("\n10 10 10 \n", "\n10 10 10.5 \n", 1);
    std::fs::write(&path, text).unwrap();
    let found = client.call("validate_geometry", json!({}))["bodies"][0].take();
    assert_eq!(found["isValid"], false);
    has(&found["findings"][0], json!({"place": [10, 10, 10.5]}));
}
