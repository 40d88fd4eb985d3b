//! Outlines for cutting, read back as profiles.

use crate::client::*;
use std::f64::consts::PI;

const PLATE: &str = "profile = Wire.rectangle(60, 40).filleted(5) - Wire.circle(4, origin=(18, 3)) - Wire.slot(20, 6)
part = Shape.extrude(profile, length=3).named('plate')
";
const AREA: f64 = 2400.0 - 25.0 * (4.0 - PI) - 16.0 * PI - 84.0 - 9.0 * PI;

/// The answer, once both kinds of file have been read back with the area.
#[track_caller]
fn exported(script: &str, mut arguments: Value, area: f64, within: f64) -> Value {
    let answers = ["outline.dxf", "outline.svg"].map(|name| {
        let mut client = Client::with_part(script);
        (arguments["bodyId"], arguments["outputPath"]) = (json!("part"), json!(client.path(name)));
        let answer = client.call("export_outline", arguments.clone());
        client.build(&format!("part = Shape.extrude(Wire.read({}), length=1)", arguments["outputPath"])).unwrap();
        for (found, within) in [(&answer["area"], 1e-6), (&client.volume("part"), within)] {
            assert!((found.as_f64().unwrap() / area - 1.0).abs() < within, "{name}: {found} is not {area}");
        }
        answer
    });
    answers[0].clone()
}

#[test]
fn every_kind_of_outline_comes_back_with_its_area() {
    let section = json!({"plane": {"origin": [0, 0, 1], "normal": [0, 0, 1]}});
    for arguments in [json!({}), json!({"face": "plate/top"}), section, json!({"kind": "silhouette"})] {
        has(&exported(PLATE, arguments, AREA, 1e-8), json!({"size": [60, 40], "contourCount": 3, "warnings": []}));
    }
    let turned = format!("{PLATE}part = part.rotated((1, 2, 3), 1)");
    exported(&turned, json!({"face": "plate/bottom"}), AREA, 1e-8);
}

#[test]
fn a_kerf_moves_each_contour_into_the_waste() {
    let length = 200.0 - 40.0 + 10.0 * PI + 8.0 * PI + 28.0 + 6.0 * PI;
    has(&exported(PLATE, json!({"kerf": 0.4}), AREA + 0.2 * length - 0.04 * PI, 1e-8), json!({"size": [60.4, 40.4]}));
    let mut client = Client::with_part(PLATE);
    let wide = json!({"bodyId": "part", "outputPath": client.path("a.dxf"), "kerf": 7});
    assert!(client.attempt("export_outline", wide).unwrap_err().contains("kerf"));
}

#[test]
fn an_ellipse_becomes_arcs() {
    let slanted = json!({"plane": {"origin": [0, 0, 20], "normal": [0, 1, 1]}});
    let answer = exported("part = Shape.cylinder(10, 40)", slanted, 100.0 * PI * 2f64.sqrt(), 1e-6);
    assert!(answer["warnings"][0].as_str().unwrap().contains("arcs"));
}

#[test]
fn a_flat_pattern_has_its_bends_on_layers_of_their_own() {
    let script = "part = Shape.sheet(Wire.rectangle(40, 20), 2, bend_radius=3, k_factor=0.4)
part = part.flanged(part.nearest_edge((20, 0, 2)), 15)
part = part.flanged(part.nearest_edge((-20, 0, 0)), 10)";
    let allowance = 3.8 * PI / 2.0;
    let answer = exported(script, json!({}), 20.0 * (45.0 + 2.0 * allowance), 1e-8);
    let bend = json!({"angleDeg": 90, "radius": 3, "allowance": allowance, "deduction": 10.0 - allowance});
    has(&answer, json!({"thickness": 2, "kFactor": 0.4, "bends": [bend, bend]}));
    assert_ne!(answer["bends"][0]["direction"], answer["bends"][1]["direction"]);
}
