//! Every tool succeeds on one real scene, and its answer is checked: against a closed form, and against its `outputSchema`.

use crate::client::*;
use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::PI;

/// A plate of 30 by 20 with a bore of radius 2, and a pin of radius 1 that stands in the bore.
const SCRIPT: &str = r#"
height = param("height", 10, min=1)
plate = Shape.box(30, 20, height, origin=(0, 0, 0))
require(height < 20, "thin enough")
ctx = ScriptContext()
ctx.add(plate.drilled((10, 10, height), (0, 0, -1), 2, name="bore"), id="part")
ctx.add(Shape.cylinder(1, 10, at=(10, 10, 0)), id="pin")
ctx.emit(description="A plate and a pin")
"#;
const AREA: f64 = 600.0 - 4.0 * PI;
const TOP: &str = "sel:part#face[5]";

/// A schema that also refuses the keys which it does not list.
fn closed(mut schema: Value) -> Value {
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.values_mut().for_each(|inner| *inner = closed(inner.take()));
        schema["additionalProperties"] = json!(false);
    }
    schema.get_mut("items").into_iter().for_each(|inner| *inner = closed(inner.take()));
    schema
}

#[track_caller]
fn assert_fits(schema: Value, answer: &Value) {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:result", schema).unwrap();
    let index = compiler.compile("urn:result", &mut schemas).unwrap();
    schemas.validate(answer, index).unwrap_or_else(|error| panic!("{answer}\n{error}"));
}

struct Tour {
    client: Client,
    /// Each tool's `outputSchema`, or null.
    schemas: BTreeMap<String, Value>,
    called: BTreeSet<String>,
}

impl Tour {
    #[track_caller]
    fn expect(&mut self, tool: &str, arguments: Value, wanted: Value) -> Value {
        let answer = self.client.call(tool, arguments);
        has(&answer, wanted);
        if self.schemas[tool].is_object() {
            // These may be added to any tool's result.
            let mut own = answer.clone();
            own.as_object_mut().unwrap().retain(|key, _| !["replaced", "requirementsBroken"].contains(&key.as_str()));
            assert_fits(closed(self.schemas[tool].clone()), &own);
        }
        self.called.insert(tool.into());
        answer
    }

    fn scan(&mut self) {
        self.client.build("part = Shape.box(30, 20, 10).drilled((5, 0, 5), (0, 0, -1), 3)").unwrap();
        self.client.add_mesh("part", "scan");
        let (body, path) = (json!({"bodyId": "scan"}), self.client.path("picture.png"));
        let pair = |more: Value| {
            Value::from_iter(
                [("fromBodyId".into(), json!("scan")), ("referenceBodyId".into(), json!("part"))]
                    .into_iter()
                    .chain(more.as_object().unwrap().clone()),
            )
        };
        self.expect("mesh_diagnose", body.clone(), json!({"isWatertight": true, "genus": 1}));
        self.expect("segment_mesh_zones", body.clone(), json!({"zoneCount": 7}));
        self.expect("list_zones", body.clone(), json!({"count": 7}));
        self.expect(
            "zone_continuity_sweep",
            json!({"bodyId": "scan", "axis": [0, 0, 1]}),
            json!({"runs": [{"kind": "constant", "stationCount": 32}]}),
        );
        self.expect("detect_mesh_features", body.clone(), json!({"ringCount": 14}));
        self.expect("clear_zones", json!({}), json!({"cleared": 7}));
        self.expect("mesh_thickness", body.clone(), json!({"thicknessMm": {"max": 30}}));
        self.expect("mesh_curvature", body.clone(), json!({"k1": {"max": 0}}));
        self.expect("detect_symmetry", body.clone(), json!({"rotationAxes": [{"order": 2}]}));
        self.expect("fit_primitives", body.clone(), json!({"uncoveredFraction": 0}));
        self.expect(
            "fit_solid",
            body,
            json!({"faceCounts": {"plane": 6, "cylinder": 1}, "facts": {"volume": 6000.0 - 90.0 * PI}}),
        );
        self.expect(
            "fit_edge_chain",
            json!({"points": [[0, 0, 0], [1, 0, 0], [2, 0, 0], [2, 5, 0]]}),
            json!({"segmentCount": 2}),
        );
        self.expect("align_bodies", json!({"bodyId": "scan", "referenceBodyId": "part"}), json!({"converged": true}));
        self.expect("measure_vertex_fit", json!({"fromBodyId": "part", "toBodyId": "scan-solid"}), json!({"max": 0}));
        self.expect("deviation_histogram", pair(json!({"tolerance": 0.02})), json!({"withinTolerance": 1}));
        self.expect("cross_section_compare", pair(json!({"axis": [0, 0, 1]})), json!({"maxAbsSignedSection": 0}));
        self.expect("symmetric_difference_volume", pair(json!({})), json!({"reliable": true}));
        self.expect("signed_deviation_heatmap", pair(json!({"outputPath": path})), json!({"bands": 11}));
        self.expect(
            "overlay_render",
            json!({"solidBodyId": "part", "meshBodyId": "scan", "outputPath": path}),
            json!({"transparency": 0.5}),
        );
    }

    fn assemble(&mut self) {
        let code = "ctx = ScriptContext()
ctx.add(Shape.box(10, 10, 10).named('cube').linear_pattern((1, 0, 0), 20, 2), id='cubes')
ctx.add(Shape.sphere(2, center=(0, 0, 30)).named('ball'), id='ball')
ctx.joint('drop', 'slider', None, 'ball', (0, 0, -1))
ctx.emit()";
        self.client.call("execute_script", json!({"code": code}));
        self.expect("set_joints", json!({"values": {"drop": 3}}), json!({"moved": ["ball"]}));
        self.expect("check_motion", json!({"to": 20}), json!({"leastClearance": {"distance": 3, "value": 20}}));
        self.expect(
            "separate_parts",
            json!({"bodyId": "cubes", "parts": ["cubes[1]"]}),
            json!({"added": [{"bodyId": "cubes_1"}]}),
        );
        let mates = json!([{"mine": "cube[1]/-x", "to": "cube/+x"}]);
        self.expect(
            "mate_body",
            json!({"bodyId": "cubes_1", "mates": mates}),
            json!({"freedom": {"turns": [[1, 0, 0]]}}),
        );
        self.expect("replace_part", json!({"bodyId": "ball", "withBodyId": "cubes"}), json!({"changed": ["ball"]}));
        self.expect("set_part", json!({"bodyId": "cubes", "material": "brass"}), json!({"warnings": []}));
        self.expect("bill_of_materials", json!({}), json!({"items": [{"quantity": 3, "mass": 25.5}]}));
    }

    fn text_of(&self, name: &str) -> String {
        std::fs::read_to_string(self.client.path(name)).unwrap()
    }

    fn read_about_it(&mut self) {
        self.expect("ping", json!({}), json!({"message": "pong"}));
        self.expect("get_api_reference", json!({}), json!({"count": self.schemas.len()}));
        self.expect("get_script", json!({}), json!({"source": SCRIPT}));
        self.expect(
            "get_scene",
            json!({}),
            json!({"description": "A plate and a pin", "bodies": [{"id": "part"}, {"id": "pin"}]}),
        );
        let files = ["body-0.brep", "body-1.brep", "manifest.json", "output.step"]
            .map(|name| self.client.path(&format!("scene/{name}")));
        self.expect("export_model", json!({}), json!({"files": files}));
    }

    fn measure(&mut self) {
        let part = || json!({"bodyId": "part"});
        self.expect(
            "compute_metrics",
            part(),
            json!({"volume": 10.0 * AREA, "boundingBox": {"min": [0, 0, 0], "max": [30, 20, 10]}}),
        );
        let round = json!({"bodyId": "part", "entity": "face", "filter": {"surfaceType": "cylinder"}});
        self.expect(
            "query_topology",
            round,
            json!({"total": 7, "results": [{"name": "bore/side", "area": 40.0 * PI}]}),
        );
        self.expect(
            "query_topology",
            json!({"bodyId": "part", "entity": "edge"}),
            json!({"total": 15, "truncated": false}),
        );
        self.expect("validate_geometry", part(), json!({"valid": true, "bodies": [{"errorCount": 0}]}));
        let pair = json!({"fromBodyId": "part", "toBodyId": "pin"});
        self.expect("measure_distance", pair, json!({"distance": 1, "relation": "clear"}));
        self.expect(
            "analyze_clearance",
            json!({"bodyIds": ["part", "pin"]}),
            json!({"pairs": [{"minDistance": 1, "intersects": false}]}),
        );
        self.expect("check_thickness", part(), json!({"minThickness": 8}));
        let pair = json!({"fromBodyId": "pin", "toBodyId": "part", "maxSamples": 500});
        let deviation = self.expect("measure_deviation", pair, json!({"fromToTo": {"samples": 500}}));
        assert!((1.0..=2.0).contains(&deviation["fromToTo"]["mean"].as_f64().unwrap()), "{deviation}");
        let holes = json!({"holes": [{"diameter": 4, "depth": 10, "through": true}], "pocketCount": 0});
        self.expect("recognize_features", part(), holes.clone());
        self.expect("feature_recognize", part(), holes);
    }

    fn select_and_annotate(&mut self) {
        let top = json!({"bodyId": "part", "kind": "face", "filter": {"normalDirection": [0, 0, 1]}});
        self.expect("select_topology", top, json!({"selections": [{"selectionId": TOP, "anchor": {"area": AREA}}]}));
        self.expect(
            "select_by_feature",
            json!({"bodyId": "part"}),
            json!({"selections": [{"kind": "hole", "detail": {"radius": 2}}]}),
        );
        self.expect("list_selections", json!({}), json!({"count": 2}));
        let height = json!({"kind": "linear", "anchors": {"from": "plate/-z", "to": TOP}, "id": "height"});
        self.expect("add_dimension", height, json!({"value": 10, "unit": "mm", "measured": "plane to plane"}));
        self.expect(
            "auto_dimension",
            json!({"bodyId": "part", "showDiameter": true}),
            json!({"added": [{"value": 4}]}),
        );
        self.expect(
            "add_scene_primitive",
            json!({"kind": "trihedron", "params": {}, "id": "axes"}),
            json!({"primitiveId": "axes"}),
        );
        self.expect(
            "show_bounding_box",
            json!({"bodyId": "pin"}),
            json!({"center": [10, 10, 5], "extent": [2, 2, 10]}),
        );
        self.expect("remove_scene_annotation", json!({"id": "axes"}), json!({"removed": true, "kind": "primitive"}));
        let all = json!({"dimensions": [{"value": 10}, {"value": 4}], "primitives": [{"id": "bbox_pin"}]});
        self.expect("list_annotations", json!({}), all);
        let light = json!({"requirements": [{"kind": "mass", "bodyId": "part", "density": 1, "max": 6}]});
        self.expect("set_requirements", light, json!({"allMet": true, "requirements": [{"value": AREA / 100.0}]}));
    }

    fn look(&mut self) {
        let options = json!({"camera": "top", "width": 200, "height": 100});
        self.expect("render_preview", json!({"options": options}), json!({"width": 200, "height": 100}));
        let pixel = json!({"screenX": 100, "screenY": 50, "options": options});
        self.expect("pick_surface_point", pixel, json!({"point": [15, 10, 10], "faceSelectionId": TOP}));
        self.expect(
            "generate_drawing",
            json!({"bodyId": "part", "outputPath": self.client.path("plate.svg")}),
            json!({"viewCount": 4}),
        );
        let outline = json!({"bodyId": "part", "outputPath": self.client.path("top.dxf"), "face": TOP});
        self.expect("export_outline", outline, json!({"area": AREA, "contourCount": 2}));
        self.expect("check_draft", json!({"bodyId": "part"}), json!({"counts": {"lowDraft": 5}}));
        self.expect("check_overhang", json!({"bodyId": "part"}), json!({"passes": true}));
        self.expect("check_machining", json!({"bodyId": "part", "toolDiameter": 6}), json!({"passes": true}));
        assert!(self.text_of("plate.svg").contains("4 THRU"));
        self.expect("get_selection", json!({}), json!({"state": "noHost"}));
        let top = json!({"bodyId": "part", "kind": "face", "index": 5, "scheme": "add"});
        self.expect("highlight_selection", top, json!({"outcome": "noHost"}));
    }

    fn edit(&mut self) {
        let taller = json!({"changed": [{"facts": {"volume": 12.0 * AREA}}], "requirementsBroken": [{"kind": "mass"}]});
        self.expect("set_parameters", json!({"values": {"height": 12}}), taller);
        self.expect(
            "compare_versions",
            json!({}),
            json!({"unchanged": ["pin"], "geometry": [{"volumeAdded": 2.0 * AREA}]}),
        );
        self.expect("remap_selection", json!({"selectionIds": [TOP]}), json!({"remapped": [{"fate": "preserved"}]}));
        self.expect("undo", json!({}), json!({"tool": "set_parameters", "fileChanged": ["part"], "canRedo": 1}));
        self.expect("redo", json!({}), json!({"tool": "set_parameters", "canRedo": 0}));
        let chamfer = json!({"bodyId": "part", "feature": {"kind": "chamfer", "selection_ids": ["plate/+x|plate/+z"], "distance": 1}});
        self.expect("apply_feature", chamfer, json!({"faceCount": 8, "facts": {"change": {"volume": -10}}}));
        self.expect(
            "diff_overlay",
            json!({}),
            json!({"primitiveIds": ["diff_filechg_part"], "geometry": [{"volumeRemoved": 10}]}),
        );
        self.expect(
            "heal_shape",
            json!({"bodyId": "part"}),
            json!({"topologyPreserved": true, "after": {"freeEdges": 0}}),
        );
        self.expect(
            "create_primitive",
            json!({"kind": "box", "size": [4, 4, 4], "origin": [0, 0, 0]}),
            json!({"facts": {"volume": 64}}),
        );
        let moved = json!({"bodyId": "box", "translate": [3, 0, 0], "outputBodyId": "moved"});
        self.expect("transform_body", moved, json!({"facts": {"boundingBox": {"min": [3, 0, 0]}}}));
        let corner = json!({"sourceSelectionIds": ["sel:box#vertex[2]"], "targetBodyId": "moved"});
        self.expect(
            "find_correspondences",
            corner,
            json!({"transformSource": "provenance", "correspondences": [{"target": "sel:moved#vertex[2]"}]}),
        );
        let common = json!({"op": "intersect", "aBodyId": "box", "bBodyId": "moved", "outputBodyId": "slab", "removeInputs": true});
        self.expect("boolean_op", common, json!({"facts": {"volume": 16}}));
        let row =
            json!({"bodyId": "slab", "kind": "linear", "params": {"direction": [1, 0, 0], "spacing": 2, "count": 3}});
        self.expect("mirror_or_pattern", row, json!({"bodyId": "linear-slab", "facts": {"solids": 3, "volume": 48}}));
        self.expect("remove_body", json!({"bodyId": "linear-slab"}), json!({"remaining": 3}));
        self.expect("rename_body", json!({"bodyId": "slab", "newBodyId": "tile"}), json!({"renamed": {"to": "tile"}}));
        self.expect(
            "set_appearance",
            json!({"bodyId": "tile", "color": [1, 0, 0], "opacity": 0.5}),
            json!({"color": [1, 0, 0, 0.5]}),
        );
    }

    /// On the tile, which is a box of 1 by 4 by 4.
    fn exchange(&mut self) {
        let [step, noted, brep, stl] =
            ["tile.step", "noted.step", "tile.brep", "tile.stl"].map(|name| self.client.path(name));
        self.expect(
            "export_scene",
            json!({"format": "step", "outputPath": step, "bodyIds": ["tile"]}),
            json!({"exported": ["tile"]}),
        );
        let note = json!({"inputPath": step, "outputPath": noted, "metadata": {"material": "brass"}});
        self.expect("set_assembly_metadata", note, json!({"applied": {"material": "brass"}}));
        self.expect(
            "inspect_assembly",
            json!({"inputPath": noted}),
            json!({"root": {"name": "tile", "metadata": {"material": "brass"}}}),
        );
        self.expect("import_file", json!({"inputPath": noted}), json!({"bodyId": "imported", "facts": {"volume": 16}}));
        self.expect(
            "generate_mesh",
            json!({"bodyId": "tile"}),
            json!({"triangleCount": 12, "maxEdgeLength": 32f64.sqrt()}),
        );
        self.expect(
            "simplify_mesh",
            json!({"bodyId": "pin", "outputPath": stl, "targetTriangleCount": 20}),
            json!({"outputTriangles": 20}),
        );
        assert_eq!(self.text_of("tile.stl").matches("endfacet").count(), 20);
        self.expect(
            "graph_compact",
            json!({"bodyId": "tile", "output_path": brep}),
            json!({"nodesAfter": 34, "nodesRemoved": 0}),
        );
        self.expect("graph_dedup", json!({"bodyId": "tile", "output_path": brep}), json!({"canonicalSurfaces": 6}));
        self.expect(
            "read_brep",
            json!({"inputPath": brep, "bodyId": "again"}),
            json!({"edgeCount": 12, "facts": {"volume": 16}}),
        );
        self.expect("graph_validate", json!({"brep_path": brep}), json!({"valid": true, "errors": []}));
        self.expect(
            "graph_select",
            json!({"brep_path": brep, "query": "face-adjacency"}),
            json!({"faceCount": 6, "matched": 12}),
        );
        self.expect(
            "graph_ml",
            json!({"brep_path": brep}),
            json!({"stats": {"topology": {"vertices": 8, "coedges": 24}}}),
        );
    }

    fn reconstruct(&mut self) {
        self.expect(
            "reconstruct_get_graph",
            json!({"bodyId": "tile"}),
            json!({"sessionId": "tile", "topologyCounts": {"face": 6}}),
        );
        let decision = json!({"sessionId": "tile", "node": "face:0", "accepted": true});
        self.expect("reconstruct_set_decision", decision, json!({"attributes": {"reconstruct.accepted": true}}));
        let plane = json!({"sessionId": "tile", "node": "face:1", "surfaceType": "plane"});
        self.expect("reconstruct_force_fit", plane, json!({"fit": {"fits": true, "maxDeviation": 0}}));
        let sides = json!({"sessionId": "tile", "clusterId": "sides", "nodes": ["face:2", "face:3"]});
        self.expect(
            "reconstruct_confirm_instances",
            sides,
            json!({"members": ["face:2", "face:3"], "confirmed": true}),
        );
        let saved =
            self.expect("reconstruct_export_session", json!({"sessionId": "tile"}), json!({"annotatedNodeCount": 4}));
        let again = json!({"path": saved["path"], "sessionId": "again"});
        self.expect(
            "reconstruct_import_session",
            again,
            json!({"annotatedNodeCount": 4, "instanceClusters": [{"clusterId": "sides"}]}),
        );
    }

    fn clear(&mut self) {
        let count = self.client.call("list_selections", json!({}))["count"].as_u64().unwrap();
        let cleared = self.expect("clear_selections", json!({}), json!({}));
        assert!(cleared["cleared"].as_u64().unwrap() >= count && count > 0);
        self.expect("list_selections", json!({}), json!({"count": 0}));
        self.expect("clear_scene", json!({}), json!({"cleared": 5}));
    }
}

fn output_schemas(client: &mut Client) -> BTreeMap<String, Value> {
    let tools = client.request("tools/list", json!({}))["tools"].take();
    let entry = |tool: &Value| (tool["name"].as_str().unwrap().into(), tool["outputSchema"].clone());
    tools.as_array().unwrap().iter().map(entry).collect()
}

#[test]
fn every_tool_gives_the_right_answer() {
    let mut client = Client::new(&[]);
    let mut tour = Tour { schemas: output_schemas(&mut client), client, called: BTreeSet::new() };
    let built = json!({"bodies": [{"facts": {"volume": 10.0 * AREA}}, {"facts": {"volume": 10.0 * PI}}], "requirements": [{"met": true}]});
    tour.expect("execute_script", json!({"code": SCRIPT}), built);
    let legs = [
        Tour::read_about_it,
        Tour::measure,
        Tour::select_and_annotate,
        Tour::look,
        Tour::edit,
        Tour::exchange,
        Tour::reconstruct,
        Tour::clear,
        Tour::assemble,
        Tour::scan,
    ];
    legs.iter().for_each(|leg| leg(&mut tour));
    assert_eq!(tour.called, tour.schemas.into_keys().collect());
}

#[test]
fn core_tools_declare_their_results_and_their_errors_fit_too() {
    let mut client = Client::new(&["--tools", "core"]);
    let mut schemas = output_schemas(&mut client);
    assert_eq!(schemas.remove("render_preview"), Some(Value::Null), "a picture has no structured part");
    assert!(schemas.values().all(|schema| schema["type"] == "object"));
    client.build("part = Shape.box(4, 4, 4)").unwrap();
    for (tool, arguments) in [
        ("execute_script", json!({"code": "Shape.box(1, 2, -3)"})),
        ("apply_feature", json!({"bodyId": "part", "feature": {"kind": "fillet", "radius": 3}})),
        ("query_topology", json!({"bodyId": "part"})),
    ] {
        let result = client.request("tools/call", json!({"name": tool, "arguments": arguments}));
        assert_eq!(result["isError"], true);
        assert_fits(schemas[tool].clone(), &result["structuredContent"]);
    }
}
