//! Names, parameters, requirements and profiles: edits that hold.

use crate::client::*;
use std::f64::consts::PI;

const PLATE: &str = r#"
width, count = param("width", 60, min=30), param("count", 4, min=1)
plate = Shape.box(width, 20, 5, origin=(0, 0, 0))
part = plate
for i in range(count):
    part = part.drilled(((i + 0.5) * width / count, 10, 5), (0, 0, -1), 2, name="hole")
"#;

fn set(client: &mut Client, values: Value) -> Result<Value, String> {
    client.attempt("set_parameters", json!({"values": values}))
}

fn names(client: &mut Client) -> Vec<String> {
    let faces = client.call("query_topology", json!({"bodyId": "part", "entity": "face"}))["results"].take();
    let mut names: Vec<String> =
        faces.as_array().unwrap().iter().map(|face| face["name"].as_str().unwrap().into()).collect();
    names.sort();
    names
}

fn remap(client: &mut Client, id: &Value) -> Value {
    client.call("remap_selection", json!({"selectionIds": [id]}))["remapped"][0].take()
}

fn anchor(client: &mut Client, id: &Value) -> Value {
    let listed = client.call("list_selections", json!({"limit": 9999}))["selections"].take();
    listed.as_array().unwrap().iter().find(|each| each["selectionId"] == *id).unwrap()["snapshot"].clone()
}

#[test]
fn faces_are_named_by_origin_and_found_by_name() {
    let script = r#"
part = Shape.box(40, 30, 5, origin=(0, 0, 0)).named("plate") + Shape.cylinder(5, 9, at=(20, 15, 5)).named("boss")
part = part.filleted(1, edges=part.edges(between=("plate/+z", "boss/side")), name="root")
require([f.name for f in part.faces(name="boss/*")] == ["boss/side", "boss/top"], "two faces")"#;
    let mut client = Client::new(&[]);
    has(&client.build(script).unwrap(), json!({"requirements": [{"met": true}]}));
    assert_eq!(names(&mut client)[6..], ["plate/-y", "plate/-z", "root/(boss/side&plate/+z)"]);
    client.restart();
    let chamfered = client
        .apply(json!({"kind": "chamfer", "id": "rim", "selection_ids": ["boss/top|boss/side"], "distance": 1}))
        .unwrap();
    has(
        &chamfered["facts"]["change"],
        json!({"facesAppeared": ["rim/(boss/side&boss/top)"], "facesResized": ["boss/side", "boss/top"]}),
    );
    assert!(
        client
            .apply(json!({"kind": "delete_face", "selection_ids": ["bos/top"]}))
            .unwrap_err()
            .contains("\"boss/top\"")
    );
}

#[test]
fn names_outlast_new_lines_and_selections_outlast_a_new_run() {
    let script = "part = Shape.box(40, 30, 10) - Shape.cylinder(3, 20, at=(9, 0, -9))";
    let mut client = Client::with_part(script);
    let (before, bore) = (names(&mut client), client.select("face", json!({"surfaceType": "cylinder"})).remove(0));
    client
        .build(&format!(
            "pin = Shape.sphere(1)\n\n{}",
            script.replace(" - ", " - Shape.cylinder(3, 20, at=(-9, 0, -9)) - ")
        ))
        .unwrap();
    assert!(before.iter().all(|name| names(&mut client).contains(name)));
    let fate = remap(&mut client, &bore);
    has(&fate, json!({"fate": "preserved", "method": "name"}));
    has(&anchor(&mut client, &fate["outputs"][0]), json!({"centroid": [9, 0, 0]}));
}

#[test]
fn the_pieces_of_a_face_keep_their_sides() {
    let mut client = Client::with_part(
        "plate = Shape.box(60, 20, 5, origin=(0, 0, 0))\npart = plate - Shape.box(4, 20, 1, origin=(param('at', 10), 0, 4))",
    );
    let left = client.select("face", json!({"name": "plate/+z", "maxPoint": [10, 99, 99]})).remove(0);
    set(&mut client, json!({"at": 50})).unwrap();
    let left = remap(&mut client, &left)["outputs"][0].take();
    has(&anchor(&mut client, &left), json!({"name": "plate/+z", "centroid": [25, 10, 5]}));
    set(&mut client, json!({"at": 0})).unwrap();
    has(&remap(&mut client, &left), json!({"fate": "lost"}));
}

#[test]
fn a_fillet_and_a_dimension_hold_while_the_plate_changes() {
    let mut client = Client::with_part(PLATE);
    let uprights = client.select("edge", json!({"curveType": "line", "maxLength": 5, "name": "plate/*x"}));
    client.apply(json!({"kind": "fillet", "selection_ids": uprights, "radius": 3})).unwrap();
    client.call("add_dimension", json!({"kind": "linear", "anchors": {"from": "plate/-x", "to": "plate/+x"}}));
    client.restart();
    let changed = set(&mut client, json!({"count": 7, "width": 120})).unwrap();
    has(
        &changed["changed"][0]["facts"]["change"],
        json!({"facesAppeared": ["hole[4]/side", "hole[5]/side", "hole[6]/side"]}),
    );
    close(&client.volume("part"), 5.0 * (2400.0 - 28.0 * PI - 9.0 * (4.0 - PI)));
    has(&client.call("list_annotations", json!({})), json!({"dimensions": [{"value": 120}]}));
    client.call("undo", json!({}));
    has(&client.call("list_annotations", json!({})), json!({"dimensions": [{"value": 60}]}));
}

#[test]
fn what_is_gone_is_lost_and_stops_its_edit() {
    let mut client = Client::with_part(PLATE);
    // With one hole fewer on a wider plate, another takes the last one's place.
    let last = client.select("face", json!({"name": "hole[3]/side"})).remove(0);
    set(&mut client, json!({"count": 3, "width": 63})).unwrap();
    has(&remap(&mut client, &last), json!({"fate": "lost", "outputs": []}));
    client.apply(json!({"kind": "chamfer", "selection_ids": ["hole[2]/side|plate/+z"], "distance": 1})).unwrap();
    let volume = client.volume("part");
    assert!(set(&mut client, json!({"count": 2})).unwrap_err().contains("hole[2]/side|plate/+z is gone"));
    assert_eq!(client.volume("part"), volume);
}

#[test]
fn bodies_from_elsewhere_take_part_in_a_new_run() {
    let mut client = Client::with_part(PLATE);
    for id in ["cutter", "spare"] {
        client.call("create_primitive", json!({"kind": "box", "size": [2, 2, 9], "origin": [0, 0, 0], "bodyId": id}));
    }
    client.call(
        "boolean_op",
        json!({"op": "subtract", "aBodyId": "part", "bBodyId": "cutter", "outputBodyId": "cut", "removeInputs": true}),
    );
    client.call("rename_body", json!({"bodyId": "cut", "newBodyId": "part"}));
    for count in [2, 5] {
        set(&mut client, json!({"count": count})).unwrap();
        close(&client.volume("part"), 5980.0 - 20.0 * PI * f64::from(count));
        has(&client.call("get_scene", json!({})), json!({"bodies": [{"id": "spare"}, {"id": "part"}]}));
    }
}

#[test]
fn a_change_says_which_requirements_it_breaks_and_mends() {
    let mut client = Client::with_part(PLATE);
    let all = json!([{"kind": "wall", "bodyId": "part", "min": 2}, {"kind": "mass", "bodyId": "part", "density": 2.7, "max": 20}]);
    has(&client.call("set_requirements", json!({"requirements": all})), json!({"allMet": true}));
    client.restart();
    has(
        &set(&mut client, json!({"count": 12})).unwrap(),
        json!({"requirementsBroken": [{"kind": "wall", "value": 0.5}]}),
    );
    has(
        &set(&mut client, json!({"width": 120})).unwrap(),
        json!({"requirementsBroken": [{"kind": "mass"}], "requirementsMended": [{"kind": "wall"}]}),
    );
}

#[test]
fn profiles_are_combined_and_offset_and_text_is_engraved() {
    let profile = "(Wire.rectangle(20, 10) + Wire.rectangle(10, 20) - Wire.circle(3)).offset(1)";
    close(
        &Client::with_part(&format!("part = Shape.extrude({profile}, (0, 0, 1), 2)")).volume("part"),
        2.0 * (384.0 - 4.0 * PI),
    );
    // A capital I is a bar, 202 wide to a height of 1493.
    close(&Client::with_part("part = Shape.text('I', 14.93, 1)").volume("part"), 2.02 * 14.93);
    let script = "label = Shape.text('Bé 8g', 6, -1, at=(0, -3, 2), align='center')\npart = Shape.compound([Shape.box(40, 20, 4) - label, label])";
    close(&Client::with_part(script).volume("part"), 3200.0);
}

#[test]
fn the_cap_screws_onto_the_jar() {
    let (mut client, code) =
        (Client::new(&[]), std::fs::read_to_string(in_checkout("server/examples/jar.py")).unwrap());
    client.call("execute_script", json!({"code": code}));
    has(
        &client.call("measure_distance", json!({"fromBodyId": "jar", "toBodyId": "cap"})),
        json!({"relation": "clear"}),
    );
}

/// Two runs of a script have one face in the same role if a walk of small steps between their parameters keeps it the
/// nearest of its kind. That is geometry alone.
#[test]
fn selections_on_the_examples_land_where_small_steps_take_them() {
    let mut client = Client::start(tempfile::tempdir().unwrap().into(), |command| command.current_dir(in_checkout("")));
    let examples = client.call("get_api_reference", json!({"category": "examples"}))["reference"].take();
    let scripts: Vec<&str> =
        examples.as_str().unwrap().split("```python\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    let (mut seed, number) = (7u64, |value: &Value| value.as_f64().unwrap());
    for script in scripts {
        let built = client.call("execute_script", json!({"code": script}));
        let asked = json!({"bodyId": built["bodies"][0]["id"], "entity": "face", "limit": 9999});
        client.call("clear_selections", json!({}));
        let selected = client.call("select_topology", asked.clone())["selections"].take();
        let mut followed: Vec<Value> = selected.as_array().unwrap().iter().map(|each| each["anchor"].clone()).collect();
        let sizes = built["parameters"].as_array().unwrap().iter().filter(|each| {
            each["value"].is_number()
                && !["module", "teeth", "pairs", "neck", "ribs", "blades"].contains(&each["name"].as_str().unwrap())
        });
        let mut aim = |each: &Value| {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (
                each["name"].as_str().unwrap().to_string(),
                number(&each["value"]),
                (seed >> 40) as f64 / f64::from(1 << 24) * 0.16 - 0.08,
            )
        };
        let ways: Vec<(String, f64, f64)> = sizes.map(&mut aim).collect();
        for step in 1..=6 {
            set(
                &mut client,
                ways.iter().map(|(name, from, by)| (name.clone(), from * (1.0 + by * f64::from(step) / 6.0))).collect(),
            )
            .unwrap();
            let faces = client.call("query_topology", asked.clone())["results"].take();
            for face in &mut followed {
                let apart = |other: &&Value| {
                    let off = |key: &str| {
                        (0..3).map(|axis| (number(&face[key][axis]) - number(&other[key][axis])).abs()).sum::<f64>()
                    };
                    let turn = if face["surfaceType"] == "plane" { 9.0 * off("normal") } else { 0.0 };
                    (1e6 * (off("centroid") + turn + (number(&face["area"]) / number(&other["area"])).ln().abs() * 9.0))
                        as u64
                };
                *face = faces
                    .as_array()
                    .unwrap()
                    .iter()
                    .filter(|other| other["surfaceType"] == face["surfaceType"])
                    .min_by_key(apart)
                    .unwrap()
                    .clone();
            }
        }
        let ids: Vec<&Value> = selected.as_array().unwrap().iter().map(|each| &each["selectionId"]).collect();
        let fates = client.call("remap_selection", json!({"selectionIds": ids}))["remapped"].take();
        let faces = client.call("query_topology", asked.clone())["results"].take();
        for (fate, face) in fates.as_array().unwrap().iter().zip(&followed) {
            let landed = faces.as_array().unwrap().iter().find(|each| {
                let id = format!("sel:{}#{}", asked["bodyId"].as_str().unwrap(), each["id"].as_str().unwrap());
matches!(&fate["outputs"].as_array().unwrap()[..], [only] if only.as_str().unwrap().split('@').next() == Some(&id))
            });
            // A thread's crest is one face that is cut into turns, which slide along it as the thread moves.
            let on_crest =
                |each: &Value| (asked["bodyId"] == "jar" && each["radius"] == 20.0) || each["name"] == "body/neck";
            let right = landed.is_some_and(|landed| landed["id"] == face["id"] || (on_crest(landed) && on_crest(face)));
            assert!(right && fate["fate"] == "preserved", "{fate} is not {face}");
        }
    }
}
