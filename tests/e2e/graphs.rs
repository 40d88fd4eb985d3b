//! Topology graphs, and sessions of notes on them.

use crate::client::*;

#[test]
fn adjacency_has_the_indices_of_query_topology() {
    let mut client = Client::with_part("part = Shape.cylinder(5, 10)");
    let path = client.path("scene/body-0.brep");
    let side = client.call("graph_select", json!({"brep_path": path, "query": "face-neighbors", "face": 0}));
    has(
        &side,
        json!({"isPlanar": false, "neighbors": [{"face": 1, "convexity": "convex", "sharedEdgeCount": 1}, {"face": 2}]}),
    );
    let seam = client.call("graph_select", json!({"bodyId": "part", "query": "edges-class", "class": "seam"}))["edges"]
        [0]
    .take();
    let line =
        client.call("query_topology", json!({"bodyId": "part", "entity": "edge", "filter": {"curveType": "line"}}));
    has(&line, json!({"matched": 1, "results": [{"id": format!("edge[{seam}]"), "length": 10}]}));
    has(
        &client.call("graph_validate", json!({"brep_path": path})),
        json!({"isValid": true, "errorCount": 0, "errors": []}),
    );
    assert!(
        client
            .attempt("graph_select", json!({"bodyId": "part", "query": "edge-faces", "edge": 3}))
            .unwrap_err()
            .contains("out of range")
    );
    assert!(
        client
            .attempt("graph_validate", json!({"brep_path": client.path("none.brep")}))
            .unwrap_err()
            .contains("BREP file not found")
    );
}

#[test]
fn a_graph_has_geometry_and_a_limit() {
    let mut client = Client::with_part("part = Shape.box(1, 2, 3)");
    let graph = client.call("graph_ml", json!({"bodyId": "part"}));
    has(
        &graph,
        json!({"stats": {"topology": {"coedges": 24, "totalNodes": 58}}, "truncated": false, "roots": [{"kind": "solid", "index": 0}]}),
    );
    has(&graph["nodes"]["faces"][0], json!({"surfaceType": "plane", "area": 6, "adjacentFaces": [2, 3, 4, 5]}));
    client.build("part = Shape.box(1, 2, 3).linear_pattern((1, 0, 0), 2, 30)").unwrap();
    assert_eq!(
        client.call("graph_ml", json!({"bodyId": "part", "output_path": client.path("graph.json")}))["truncated"],
        true
    );
    assert_eq!(client.read_json("graph.json")["faceAdjacency"].as_array().unwrap().len(), 360);
}

#[test]
fn equal_geometry_is_listed_once_and_unused_records_go() {
    let mut client = Client::with_part("part = Shape.box(30, 10, 10) - Shape.box(10, 10, 10, origin=(-5, -5, 0))");
    let (path, output) = (client.path("scene/body-0.brep"), client.path("out.brep"));
    has(
        &client.call("graph_dedup", json!({"brep_path": path, "output_path": output})),
        json!({"canonicalSurfaces": 9, "surfaceRewrites": 1}),
    );
    let text = std::fs::read_to_string(&output).unwrap();
    let (head, rest) = text.split_once("TShapes ").unwrap();
    let (count, records) = rest.split_once('\n').unwrap();
    let spare =
        format!("{head}TShapes {}\nVe\n1e-7\n9 9 9\n0 0\n\n0101101\n*\n{records}", count.parse::<usize>().unwrap() + 1);
    std::fs::write(&output, spare).unwrap();
    has(
        &client.call("graph_compact", json!({"brep_path": output, "output_path": output})),
        json!({"nodesRemoved": 1, "removed": {"vertices": 1}}),
    );
    has(&client.call("read_brep", json!({"inputPath": output})), json!({"facts": {"volume": 2500}}));
}

#[test]
fn a_script_writes_graphs_as_json() {
    let mut client = Client::new(&[]);
    let code = "ctx = ScriptContext()\nctx.add(Shape.box(1, 2, 3), id='a')\nctx.addGraphsForAllShapes(sqlite=True)\nctx.emit()";
    assert!(client.call("execute_script", json!({"code": code}))["warnings"][0].as_str().unwrap().contains("SQLite"));
    has(
        &client.read_json("scene/manifest.json"),
        json!({"graphs": [{"file": "graph-0.json", "sourceBodyId": "a", "stats": {"edges": 12}}]}),
    );
    has(&client.read_json("scene/graph-0.json"), json!({"validation": {"isValid": true}}));
}

#[test]
fn a_session_is_saved_in_its_format_and_loaded_again() {
    let mut client = Client::with_part("part = Shape.cylinder(5, 10)");
    client.call("reconstruct_get_graph", json!({"bodyId": "part"}));
    client.call("reconstruct_set_decision", json!({"sessionId": "part", "node": "FACE:1", "accepted": false}));
    let saved = client.call("reconstruct_export_session", json!({"sessionId": "part"}))["path"].take();
    let start = r#"{"attributes":[{"attrs":[{"key":"reconstruct.accepted","value":{"bool":{"_0":false}}}],"node":{"index":1,"kind":2}}],"brep":"#;
    assert!(std::fs::read_to_string(saved.as_str().unwrap()).unwrap().starts_with(start));
    let cluster = |nodes: [&str; 2]| json!({"sessionId": "part", "clusterId": "caps", "nodes": nodes});
    assert!(
        client
            .attempt("reconstruct_confirm_instances", cluster(["face:0", "face:3"]))
            .unwrap_err()
            .contains("out of range")
    );
    client.call("reconstruct_confirm_instances", cluster(["face:1", "face:2"]));
    client.restart();
    has(
        &client.call("reconstruct_get_graph", json!({"sessionId": "part"})),
        json!({"instanceClusters": [{"members": ["face:1", "face:2"]}]}),
    );
    has(
        &client.call("reconstruct_import_session", json!({"path": saved})),
        json!({"sessionId": "part", "annotatedNodeCount": 1, "instanceClusters": []}),
    );
}

#[test]
fn a_session_checks_fits_notices_changes_and_can_be_cleared() {
    let mut client = Client::with_part("part = Shape.cylinder(5, 10)");
    client.call("reconstruct_get_graph", json!({"bodyId": "part"}));
    let mut force = |kind: Value| {
        client.attempt(
            "reconstruct_force_fit",
            json!({"sessionId": "part", "node": "face:0", "surfaceType": kind, "clear": kind.is_null()}),
        )
    };
    assert!(force(json!("cylindre")).unwrap_err().contains("\"cylinder\""));
    has(&force(json!("plane")).unwrap(), json!({"fit": {"fits": false}}));
    has(&force(json!("cylinder")).unwrap(), json!({"fit": {"fits": true}}));
    assert_eq!(force(Value::Null).unwrap()["attributes"], json!({}));
    client.call("transform_body", json!({"bodyId": "part", "scale": 2}));
    for (asked, wanted) in [
        ("offset", json!({"stale": true})),
        ("list", json!({"sessions": ["part"]})),
        ("reset", json!({"stale": false})),
        ("delete", json!({"deleted": true})),
        ("list", json!({"sessions": []})),
    ] {
        has(
            &client.call(
                "reconstruct_get_graph",
                json!({"sessionId": "part", asked: if asked == "offset" { json!(0) } else { json!(true) }}),
            ),
            wanted,
        );
    }
}
