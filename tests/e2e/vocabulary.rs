//! The scripts of `tests/scripts`, which hold each call to a closed form with `assert`.

use crate::client::*;

fn suite(name: &str) {
    let read = |name: &str| std::fs::read_to_string(in_checkout(&format!("tests/scripts/{name}.py"))).unwrap();
    let (prelude, scripts, mut client) = (read("prelude"), read(name), Client::new(&[]));
    let fault = |(case, script): (&str, &str)| {
        let built = client.attempt("execute_script", json!({"code": format!("{prelude}{script}")}));
        built.err().map(|fault| format!("{case}: {fault}"))
    };
    let cases = Vec::from_iter(scripts.split("#--- ").skip(1).map(|text| text.split_once('\n').unwrap()));
    let faults = Vec::from_iter(cases.iter().copied().filter_map(fault));
    assert!(faults.is_empty() && !cases.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn places() {
    suite("places");
}

#[test]
fn sketches() {
    suite("sketches");
}

#[test]
fn asking() {
    suite("asking");
}

#[test]
fn solids() {
    suite("solids");
}

#[test]
fn assemblies() {
    suite("assemblies");
}

#[test]
fn sheets() {
    suite("sheets");
}
