//! What a drawing says of a part: the sizes that it chooses, and those that a spec attaches.

use crate::client::*;
use std::collections::BTreeMap;

const PLATE: &str = "import math
length, width, height, corner, x, y, long, wide, deep, radius, bore, u, v, step, drop, slot, run, at, chamfer = SIZES
part = Shape.extrude(Wire.rectangle(length, width).filleted(corner).translated((length / 2, width / 2, 0)), length=height)
part = part - Shape.box(step, width, 9, origin=(length - step, 0, height - drop)).named('step')
outline = Wire.rectangle(long, wide).filleted(radius).translated((x, y, height - deep))
part = part - Shape.extrude(outline, length=30).named('pocket')
part = part - Shape.extrude(Wire.slot(run, slot).translated((at, 11, -1)), length=40).named('slot')
part = part.drilled((u, v, 0), (0, 0, 1), bore / 2, name='bore')
part = part.chamfered(chamfer, [part.nearest_edge((u + bore / 2, v, height))])
";
const PLATE_SIZES: [f64; 19] =
    [120.0, 80.0, 20.0, 5.0, 35.0, 48.0, 40.0, 30.0, 8.0, 4.0, 10.0, 80.0, 55.0, 15.0, 6.0, 7.0, 26.0, 60.0, 1.0];

const SHAFT: &str = "first, second, third, a, b, c, groove, root, at, key, run, deep, place, chamfer = SIZES
part = Shape.cylinder(first / 2, a) + Shape.cylinder(second / 2, b, at=(0, 0, a)) + Shape.cylinder(third / 2, c, at=(0, 0, a + b))
part = part - (Shape.cylinder(30, groove, at=(0, 0, at)) - Shape.cylinder(root / 2, groove, at=(0, 0, at)))
part = part.chamfered(chamfer, part.extreme_face((0, 0, 1)).edges())
seat = Plane((second / 2 - deep, 0, a + place), (1, 0, 0), (0, 0, 1))
part = part - Shape.extrude(Wire.slot(run, key).on(seat), length=20, direction=(1, 0, 0))
";
const SHAFT_SIZES: [f64; 14] = [20.0, 30.0, 16.0, 28.0, 50.0, 34.0, 2.0, 17.0, 6.0, 8.0, 25.0, 4.0, 22.0, 1.0];

fn sized(script: &str, sizes: &[f64]) -> String {
    script.replace("SIZES", &format!("{sizes:?}"))
}

fn attempt(client: &mut Client, spec: Value) -> Result<Value, String> {
    client.attempt("generate_drawing", json!({"outputPath": client.path("sheet.svg"), "spec": spec}))
}

/// All that is written on the views, sorted.
fn words(answer: &Value) -> Vec<String> {
    let by_view: BTreeMap<String, Vec<String>> = serde_json::from_value(answer["dimensions"].clone()).unwrap();
    let mut all = Vec::from_iter(by_view.into_values().flatten());
    all.sort();
    all
}

fn written(client: &mut Client, spec: Value) -> Vec<String> {
    words(&attempt(client, spec).unwrap())
}

/// No two texts of the last sheet overlap. A character is taken for 0.55 of the font's size wide, which the narrowest digit is.
fn no_text_overlaps(client: &Client) {
    let sheet = std::fs::read_to_string(client.path("sheet.svg")).unwrap();
    let between =
        |line: &str, from: &str, to: char| line.split_once(from).unwrap().1.split(to).next().unwrap().to_string();
    let mut boxes = Vec::<(String, [[f64; 2]; 2])>::new();
    for line in sheet.lines().filter(|line| line.starts_with("<text")) {
        let place = Vec::from_iter(between(line, "translate(", ')').split(',').map(|x| x.parse::<f64>().unwrap()));
        let [turn, size] =
            [between(line, "rotate(", ')'), between(line, "font-size=\"", '"')].map(|x| x.parse::<f64>().unwrap());
        let text = between(line, "\">", '<');
        let width = 0.55 * size * text.chars().filter(|each| each.is_alphanumeric()).count() as f64;
        let start = -width
            * ["start", "middle", "end"].iter().position(|each| line.contains(&format!("anchor=\"{each}"))).unwrap()
                as f64
            / 2.0;
        let own = match turn.round() as i32 {
            0 => [[place[0] + start, place[0] + start + width], [place[1] - 0.7 * size, place[1]]],
            -90 => [[place[0] - 0.7 * size, place[0]], [place[1] - start - width, place[1] - start]],
            _ => continue,
        };
        let meets =
            |other: &&(String, [[f64; 2]; 2])| (0..2).all(|k| own[k][0] < other.1[k][1] && other.1[k][0] < own[k][1]);
        assert!(!boxes.iter().any(|other| meets(&other)), "{text} is on {:?}", boxes.iter().find(meets));
        boxes.push((text, own));
    }
    assert!(boxes.len() > 10);
}

#[test]
fn each_size_of_a_plate_and_a_shaft_shows_on_its_sheet() {
    let mut random = fastrand::Rng::with_seed(21);
    for (script, usual) in [(PLATE, &PLATE_SIZES[..]), (SHAFT, &SHAFT_SIZES)] {
        for _ in 0..rounds(1, 4) {
            let sizes =
                Vec::from_iter(usual.iter().map(|size| (size * (96.0 + 8.0 * random.f64()) / 10.0).round() / 10.0));
            let mut client = Client::with_part(&sized(script, &sizes));
            let first = attempt(&mut client, Value::Null).unwrap();
            has(&first, json!({"undimensionedFaceCount": 0, "warnings": []}));
            no_text_overlaps(&client);
            for at in 0..sizes.len() {
                let mut changed = sizes.clone();
                changed[at] += 0.14;
                let mut client = Client::with_part(&sized(script, &changed));
                let after = written(&mut client, Value::Null);
                assert_ne!(after, words(&first), "size {at} of {sizes:?}");
                assert_eq!(after.len(), words(&first).len(), "{after:?} after size {at} of {first}");
                no_text_overlaps(&client);
            }
        }
    }
}

#[test]
fn a_block_has_three_sizes_and_a_turned_part_one_view() {
    let mut client = Client::with_part("part = Shape.box(30, 20, 10)");
    assert_eq!(written(&mut client, Value::Null), ["10", "20", "30"]);
    let mut client = Client::with_part("part = Shape.cylinder(10, 30) + Shape.cylinder(6, 50)");
    let answer = attempt(&mut client, Value::Null).unwrap();
    assert_eq!(answer["dimensions"].as_object().unwrap().len(), 1, "{answer}");
    let all = words(&answer);
    assert_eq!(all, ["0", "30", "50", "⌀12", "⌀20"]);
}

#[test]
fn a_crown_is_placed_by_its_summit_if_its_centre_is_far_off() {
    let script = "part = Shape.box(90, 50, 30, origin=(-35, -25, 0)) & Shape.cylinder(400, 200, at=(0, -100, -380), direction=(0, 1, 0))";
    let all = written(&mut Client::with_part(script), Value::Null);
    let has = |word: &str| all.iter().any(|own| own == word);
    assert!(has("R400") && has("20") && has("35") && !has("380"), "{all:?}");
}

#[test]
fn a_face_that_no_size_fixes_is_named() {
    let script = "top = Wire.circle(6, origin=(0, 0, 25))
part = Shape.box(40, 40, 10, origin=(-20, -20, 0)) + Shape.loft([Wire.ellipse(12, 8).translated((0, 0, 10)), top]).named('horn')";
    let answer = attempt(&mut Client::with_part(script), Value::Null).unwrap();
    let faces = answer["undimensionedFaces"].as_array().unwrap();
    assert!(!faces.is_empty() && faces.iter().all(|face| face.as_str().unwrap().starts_with("horn/")), "{answer}");
}

#[test]
fn a_dimension_on_a_name_follows_edits_and_replaces_the_automatic_one() {
    let spec = json!({"dimensions": [
        {"type": "diameter", "of": "bore/side", "fit": "H7"},
        {"type": "linear", "from": "block/-x", "to": "block/+x", "tolerance": [0.2, -0.1]},
    ]});
    let script = "part = Shape.box(param('length', 60), 40, 15).named('block').drilled((0, 0, 9), (0, 0, -1), param('bore', 10) / 2, name='bore')";
    let mut client = Client::with_part(script);
    for (length, bore, upper) in [(60, 10, "+0.015"), (75, 20, "+0.021")] {
        client.call("set_parameters", json!({"values": {"length": length, "bore": bore}}));
        let all = written(&mut client, spec.clone());
        let with = |start: String| Vec::from_iter(all.iter().filter(|each| each.starts_with(&start)));
        assert!(
            matches!(with(format!("⌀{bore}"))[..], [only] if only.contains("H7") && only.contains(upper)),
            "{all:?}"
        );
        assert!(matches!(with(format!("{length}"))[..], [only] if only.contains("+0.2")), "{all:?}");
    }
}

#[test]
fn a_point_on_nothing_is_an_error() {
    let mut client =
        Client::with_part("part = Shape.box(60, 40, 9, origin=(0, 0, 0)) - Shape.box(10, 20, 9, origin=(20, 10, 0))");
    let across = |to: f64| json!({"views": ["top"], "dimensions": [{"view": "top", "type": "linear", "from": [20, 15], "to": [to, 15]}]});
    assert_eq!(written(&mut client, across(30.0)), ["10"]);
    assert!(attempt(&mut client, across(31.0)).unwrap_err().contains("spec.dimensions[0].to"));
    let unnamed = json!({"dimensions": [{"type": "diameter", "of": "bore/side"}]});
    assert!(attempt(&mut client, unnamed).unwrap_err().contains("spec.dimensions[0].of"));
}

#[test]
fn datums_notes_and_signs_are_printed() {
    let spec = json!({
        "datums": [{"label": "A", "of": "step/-z"}], "notes": ["Break all edges"], "generalTolerance": "ISO 2768-m",
        "surfaceFinish": [{"of": "bore/side", "ra": 0.8}],
        "gdt": [{"of": "bore/side", "symbol": "position", "tolerance": "⌀0.05 Ⓜ", "datums": ["A"]}],
    });
    let mut client = Client::with_part(&sized(PLATE, &PLATE_SIZES));
    attempt(&mut client, spec).unwrap();
    let sheet = std::fs::read_to_string(client.path("sheet.svg")).unwrap();
    for wanted in ["Break all edges", "ISO 2768-m", "Ra 0.8", "0.05", ">A<"] {
        assert!(sheet.contains(wanted), "{wanted}");
    }
    no_text_overlaps(&client);
}

#[test]
fn a_cut_thread_is_drawn_as_a_recorded_one() {
    let [recorded, cut] = [false, true].map(|modeled| {
        let mut client = Client::with_part("part = Shape.cylinder(6, 40).named('rod') + Shape.cylinder(10, 10, at=(0, 0, -10))");
        client.apply(json!({"kind": "thread", "selectionId": "rod/side", "thread_spec": "M12", "length": 20, "modeled": modeled})).unwrap();
        let all = written(&mut client, Value::Null);
        assert!(all.iter().any(|each| each.contains("M12")), "{all:?}");
        (all, std::fs::read_to_string(client.path("sheet.svg")).unwrap().lines().count())
    });
    assert_eq!(recorded, cut);
}

#[test]
fn many_holes_get_a_table() {
    let script = "part = Shape.box(200, 150, 5, origin=(0, 0, 0))
for i in range(12):
    part = part.drilled((12 + 15 * i + i * i % 5, 11 + i * 53 % 127, 0), (0, 0, 1), 2)";
    let mut client = Client::with_part(script);
    has(&attempt(&mut client, Value::Null).unwrap(), json!({"undimensionedFaceCount": 0}));
    let sheet = std::fs::read_to_string(client.path("sheet.svg")).unwrap();
    assert!([">A12<", ">178<", ">86<"].iter().all(|cell| sheet.contains(cell)));
    no_text_overlaps(&client);
}

#[test]
fn a_bent_sheet_has_its_thickness_radius_and_flat_pattern() {
    let script = "base = Shape.sheet(Wire.rectangle(40, 30), 2, bend_radius=3, k_factor=0.5)
part = base.flanged(base.nearest_edge((20, 0, 2)), 25)";
    let answer = attempt(&mut Client::with_part(script), Value::Null).unwrap();
    assert!(answer["dimensions"]["flat"].to_string().contains("61.28"), "{answer}");
    assert!(["R3", "25", "40"].iter().all(|size| words(&answer).iter().any(|each| each.contains(size))), "{answer}");
}
