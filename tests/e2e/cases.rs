//! The scripts of `tests/cases`, against their recorded volumes, areas and face counts.

use crate::client::*;

fn judge(client: &mut Client, script: &str, expected: &Value) -> Result<(), String> {
    if expected.is_null() {
        return client.build(script).map_or(Ok(()), |_| Err("it was accepted".into()));
    }
    match client.build(script) {
        Err(_) if script.contains("# may refuse") => return Ok(()),
        built => _ = built?,
    }
    let stated = script.lines().find_map(|line| line.strip_prefix("# tolerance: ")?.parse::<f64>().ok());
    let metrics = client.call("compute_metrics", json!({"bodyId": "part"}));
    for (found, wanted) in [(&metrics["volume"], &expected["volume"]), (&metrics["surfaceArea"], &expected["area"])] {
        if wanted.as_f64().is_some_and(|wanted| (found.as_f64().unwrap() / wanted - 1.0).abs() > stated.unwrap_or(1e-5))
        {
            return Err(format!("{found} is not {wanted}"));
        }
    }
    let faces = client.call("select_topology", json!({"bodyId": "part", "kind": "face", "limit": 1}))["total"].as_u64();
    match expected["faces"].as_u64().filter(|_| stated.is_none()) {
        Some(most) if faces.unwrap() > most => Err(format!("it has {faces:?} faces, not {most}")),
        _ => Ok(()),
    }
}

fn suite(name: &str) {
    let read = |file: &str| std::fs::read_to_string(in_checkout("tests/cases").join(file)).unwrap().replace('\r', "");
    let (expected, mut client): (Value, _) = (serde_json::from_str(&read("expected.json")).unwrap(), Client::new(&[]));
    let scripts = read(&format!("{name}.star"));
    let fault = |(case, script): (&str, &str)| {
        let verdict = judge(&mut client, script, expected.get(format!("{name}/{case}")).unwrap());
        verdict.err().map(|fault| format!("{case}: {fault}"))
    };
    let cases = scripts.split("#--- ").skip(1).map(|text| text.split_once('\n').unwrap());
    assert_eq!(cases.filter_map(fault).collect::<Vec<_>>(), [""; 0]);
}

macro_rules! suites {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            suite(stringify!($name));
        }
    )*};
}

suites!(build, boolean, blend, form, part, speed, refuse, everyday, crossing, export, offset, fillet);
