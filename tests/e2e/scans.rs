//! The tools for scans, as a client sees them. `scan/tests` holds their algorithms to known truth.

use crate::client::*;
use std::f64::consts::PI;

const PLATE: &str = "part = Shape.extrude(Wire.rectangle(60, 40).filleted(5), length=8)
for x, y in [(-20, -10), (20, -10), (0, 9)]:
    part = part.drilled((x, y, 8), (0, 0, -1), 3)
";

/// With the body `part` and its mesh `scan`.
fn scanned(script: &str) -> Client {
    let mut client = Client::with_part(script);
    client.add_mesh("part", "scan");
    client
}

#[track_caller]
fn about(found: &Value, wanted: f64, within: f64) {
    assert!((found.as_f64().unwrap() - wanted).abs() <= within, "{found} is not {wanted}");
}

fn import(client: &mut Client, name: &str, contents: &[u8]) -> Result<Value, String> {
    std::fs::write(client.path(name), contents).unwrap();
    client.attempt("import_file", json!({"inputPath": client.path(name), "idPrefix": name}))
}

#[test]
fn a_fitted_solid_has_its_holes_and_can_be_edited() {
    let mut client = scanned(PLATE);
    let volume = 8.0 * (2400.0 - 100.0 + 25.0 * PI - 27.0 * PI);
    let fitted = client.call("fit_solid", json!({"bodyId": "scan", "outputBodyId": "solid"}));
    has(&fitted, json!({"faceCounts": {"plane": 6, "cylinder": 7}, "facts": {"valid": true, "volume": volume}}));
    let apart = client.call("measure_deviation", json!({"fromBodyId": "scan", "toBodyId": "solid"}));
    assert!(apart["symmetricHausdorff"].as_f64() <= fitted["deviation"]["max"].as_f64(), "{apart} {fitted}");
    let holes = client.call("recognize_features", json!({"bodyId": "solid"}))["holes"].take();
    has(&holes, json!([{"diameter": 6, "through": true}, {"diameter": 6}, {"diameter": 6}]));
    let rounded = client.call("apply_feature", json!({"bodyId": "solid", "feature": {"kind": "fillet", "radius": 1}}));
    has(&rounded, json!({"facts": {"valid": true}}));
    let refusal = client.attempt("fit_solid", json!({"bodyId": "scan", "outputBodyId": "solid"})).unwrap_err();
    assert!(refusal.contains("solid"), "{refusal}");
}

#[test]
fn a_moved_scan_is_laid_back_and_undo_takes_that_back() {
    let mut client = scanned(PLATE);
    client.call(
        "transform_body",
        json!({"bodyId": "scan", "translate": [70, -20, 5], "rotateAxisAngle": [1, 2, 3, 2.5]}),
    );
    let found = client.call("align_bodies", json!({"bodyId": "scan", "referenceBodyId": "part", "apply": true}));
    has(&found, json!({"applied": true, "converged": true, "warnings": []}));
    let apart = |client: &mut Client| {
        client.call("measure_deviation", json!({"fromBodyId": "scan", "toBodyId": "part"}))["symmetricHausdorff"].take()
    };
    about(&apart(&mut client), 0.0, 0.012);
    client.call("undo", json!({}));
    assert!(apart(&mut client).as_f64().unwrap() > 20.0);
}

#[test]
fn a_known_difference_is_found_by_every_measure() {
    let mut client = Client::with_bodies(&[("big", "Shape.cylinder(10.5, 30)"), ("small", "Shape.cylinder(10, 30)")]);
    let pair = json!({"fromBodyId": "big", "referenceBodyId": "small"});
    let volumes = client.call("symmetric_difference_volume", pair.clone());
    about(&volumes["fromOnlyVolumeMm3"], 30.0 * PI * 10.25, 15.0);
    has(&volumes, json!({"referenceOnlyVolumeMm3": 0, "reliable": true, "referenceExactVolumeMm3": 3000.0 * PI}));
    has(&client.call("deviation_histogram", pair), json!({"median": 0.5, "maxAbs": 0.5}));
    for envelope in [true, false] {
        let cut = json!({"fromBodyId": "small", "referenceBodyId": "big", "axis": [0, 0, 2], "stations": 3, "outerEnvelope": envelope, "outputDir": client.path("cuts")});
        let sections = client.call("cross_section_compare", cut);
        about(&sections["meanSignedAcrossSections"], -0.5, 0.01);
        about(&sections["sections"][2]["areaRatio"], 100.0 / 110.25, 0.002);
        about(&sections["sections"][0]["axisCoord"], 0.6, 1e-9);
        assert!(std::fs::exists(client.path("cuts/section_02.png")).unwrap());
    }
}

#[test]
fn zones_outlast_a_restart_follow_a_rename_and_go_stale() {
    let mut client = scanned("part = Shape.box(30, 20, 10)");
    let found = client.call("segment_mesh_zones", json!({"bodyId": "scan", "registerZones": true, "registerCap": 1}));
    has(&found, json!({"zoneCount": 6, "registeredBodyIds": ["scan_zone0"]}));
    has(
        &found["zones"][0],
        json!({"areaMm2": 600, "boundaryLoops": 1, "fit": {"kind": "plane"}, "slippage": {"kind": "plane"}}),
    );
    assert_eq!(found["zones"][0]["adjacentZones"].as_array().unwrap().len(), 4);
    assert!(found["renderPath"].is_null() && !std::fs::exists(client.path("scene/scan_zones.png")).unwrap());
    client.call("rename_body", json!({"bodyId": "scan", "newBodyId": "block"}));
    client.restart();
    let zone = json!({"bodyId": "block", "zoneId": "zone:block#0"});
    has(&client.call("fit_primitives", zone.clone()), json!({"primitives": [{"kind": "plane", "areaMm2": 600}]}));
    assert!(
        client
            .attempt("fit_primitives", json!({"bodyId": "part", "zoneId": "zone:block#0"}))
            .unwrap_err()
            .contains("not of")
    );
    client.call("transform_body", json!({"bodyId": "block", "translate": [1, 0, 0]}));
    assert!(client.attempt("fit_primitives", zone).unwrap_err().contains("stale"));
}

#[test]
fn a_sweep_finds_the_steps_and_the_taper_of_a_shaft() {
    let mut client =
        scanned("part = Shape.cylinder(10, 40) + Shape.cone(10, 4, 20, at=(0, 0, 40)) + Shape.cylinder(4, 100)");
    let found = client.call("zone_continuity_sweep", json!({"bodyId": "scan", "toleranceMm": 0.1, "chart": true}));
    has(
        &found,
        json!({"axisSource": "pca", "overlap": [0, 100], "runs": [{"kind": "constant"}, {"kind": "deviation"}, {"kind": "constant"}]}),
    );
    about(&found["runs"][1]["startAxisCoord"], 41.5, 1.6);
    assert!(std::fs::exists(found["chartPath"].as_str().unwrap()).unwrap());
}

const CORNER: &str = "v 0 0 0\nv 9 0 0\nv 0 9 0\nv 0 0 9\nf 1 3 2\nf 1 2 4\nf 2 3 4\n";

#[test]
fn a_faulty_mesh_gets_a_diagnosis_and_no_solid() {
    let mut client = Client::new(&[]);
    let cases = [
        ("open.obj", "", "watertight", "is open"),
        ("flipped.obj", "f 1 3 4\n", "orientable", "wrong way"),
        ("fin.obj", "f 1 4 3\nv 5 -5 5\nf 1 2 5\n", "non_manifold_edges", "the mesh"),
        (
            "crossing.obj",
            "f 1 4 3\nv 1 1 1\nv 12 1 1\nv 1 12 1\nv 1 1 12\nf 5 7 6\nf 5 6 8\nf 6 7 8\nf 5 8 7\n",
            "self_intersections",
            "overlap",
        ),
    ];
    for (name, more, check, refusal) in cases {
        import(&mut client, name, format!("{CORNER}{more}").as_bytes()).unwrap();
        let found = client.call("mesh_diagnose", json!({"bodyId": name}));
        let own = found["checks"].as_array().unwrap().iter().find(|each| each["check"] == check).unwrap();
        assert!(own["status"] == "fail" && own["place"].is_array(), "{found}");
        // Two solids that overlap are each sound, and the answer says that they do.
        let message = client
            .attempt("fit_solid", json!({"bodyId": name}))
            .map_or_else(|refusal| refusal, |made| made["warnings"].to_string());
        assert!(message.contains(refusal), "{name}: {message}");
    }
    import(&mut client, "line.obj", b"v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n").unwrap();
    for tool in
        ["fit_solid", "fit_primitives", "mesh_curvature", "detect_symmetry", "segment_mesh_zones", "mesh_diagnose"]
    {
        assert!(client.attempt(tool, json!({"bodyId": "line.obj"})).unwrap_err().contains("no surface"), "{tool}");
    }
}

#[test]
fn ply_is_read_as_text_and_in_both_byte_orders() {
    let header = |format: &str| {
        format!(
            "ply\nformat {format} 1.0\ncomment é\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nproperty uchar red\nelement face 4\nproperty list uchar int vertex_indices\nend_header\n"
        )
    };
    let (points, faces) = (
        [[0f32, 0.0, 0.0], [6.0, 0.0, 0.0], [0.0, 6.0, 0.0], [0.0, 0.0, 6.0]],
        [[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]],
    );
    let text = header("ascii")
        + &points.map(|[x, y, z]| format!("{x} {y} {z} 200\n")).concat()
        + &faces.map(|[a, b, c]| format!("3 {a} {b} {c}\n")).concat();
    let binary = |format: &str, bytes: fn(u32) -> [u8; 4]| {
        let vertices =
            points.iter().flat_map(|point| point.map(f32::to_bits).map(bytes).concat().into_iter().chain([200]));
        Vec::from_iter(
            header(format)
                .bytes()
                .chain(vertices)
                .chain(faces.iter().flat_map(|face| [3].into_iter().chain(face.map(bytes).concat()))),
        )
    };
    let (saved, little) = (
        format!("\u{feff}{}\r\n", text.replace('\n', "\r\n").replace("3 0 1 3", "\r\n3 0 1 3")),
        binary("binary_little_endian", u32::to_le_bytes),
    );
    let mut client = Client::new(&[]);
    for (name, contents) in [
        ("a.ply", text.as_bytes()),
        ("b.PLY", saved.as_bytes()),
        ("c.ply", &little),
        ("d.ply", &binary("binary_big_endian", u32::to_be_bytes)),
    ] {
        has(&import(&mut client, name, contents).unwrap(), json!({"facts": {"volume": 36, "triangles": 4}}));
    }
    let cloud = text.replace("face 4", "face 0");
    for (contents, cause) in [
        (&little[..little.len() - 3], "PLY"),
        (cloud.as_bytes(), "cloud of 4 points"),
        (text.replace("3 0 3 2", "3 0 3 9").as_bytes(), "face 3"),
        (text.replace("vertex 4", "vertex 4000000000").as_bytes(), "cut short"),
    ] {
        let message = import(&mut client, "bad.ply", contents).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}
