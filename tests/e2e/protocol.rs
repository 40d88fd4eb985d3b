//! What a strict MCP client needs of the server.

use crate::client::*;

fn suits_strict_clients(schema: &Value) -> bool {
    let inner = schema["properties"].as_object().into_iter().flat_map(|all| all.values()).chain(schema.get("items"));
    let whole = schema.get("$ref").is_none() && (schema["type"] != "array" || schema.get("items").is_some());
    whole && inner.into_iter().all(suits_strict_clients)
}

#[test]
fn the_tool_lists_are_short_and_plain() {
    for (flags, most) in [(&[][..], 90_000), (&["--tools", "core"], 25_000)] {
        let tools = Client::new(flags).request("tools/list", json!({}))["tools"].take();
        assert!(tools.to_string().len() < most, "{} bytes", tools.to_string().len());
        for tool in tools.as_array().unwrap() {
            assert!(tool["inputSchema"]["type"] == "object" && suits_strict_clients(&tool["inputSchema"]), "{tool}");
            assert!(tool["description"].is_string() && tool["annotations"]["readOnlyHint"].is_boolean(), "{tool}");
        }
    }
}

#[test]
fn values_that_arrive_as_strings_are_taken_for_what_they_spell() {
    let mut client = Client::with_part("part = Shape.box(1, 2, 3)");
    client.call("transform_body", json!({"bodyId": "part", "scale": "2", "translate": "[1, 0, 0]"}));
    close(&client.volume("part"), 48.0);
}

#[test]
fn a_long_call_leaves_ping_answered_and_can_be_cancelled() {
    let mut client = Client::new(&["--max-script-steps", "1000000000000"]);
    let code = "for i in range(1000000000):\n    for j in range(1000000000):\n        pass";
    client.begin("execute_script", json!({"code": code}));
    assert_eq!(client.request("ping", json!({})), json!({}));
    client.cancel();
    client.build("part = Shape.box(1, 2, 3)").unwrap();
    close(&client.volume("part"), 6.0);
}

/// Checks a page that is generated. `BLESS=1` writes it afresh.
fn assert_page(path: &str, page: &str) {
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(in_checkout(path), page).unwrap();
    }
    assert_eq!(std::fs::read_to_string(in_checkout(path)).unwrap().replace('\r', ""), page);
}

#[test]
fn the_tool_reference_is_in_the_docs() {
    assert_page(
        "docs/tools.md",
        Client::new(&[]).call("get_api_reference", json!({"category": "tools"}))["reference"].as_str().unwrap(),
    );
}

#[test]
fn the_script_reference_is_in_the_docs_and_its_examples_run() {
    let mut client = Client::new(&[]);
    let asked = json!({"name": "get_api_reference", "arguments": {"category": "script"}});
    let page = client.request("tools/call", asked)["content"][0]["text"].as_str().unwrap().to_string();
    assert_page("docs/scripts.md", &page);
    let blocks: Vec<&str> = page.split("```python\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(page.len() < 40_000);
    client.call("execute_script", json!({"code": blocks[0]}));
    client.call("execute_script", json!({"code": blocks[..2].concat()}));
    let rows = page.split("## Properties").next().unwrap().lines();
    let examples: Vec<&str> = rows.filter_map(|row| Some(row.strip_suffix("` |")?.rsplit_once("| `")?.1)).collect();
    assert!(examples.len() > 80);
    for example in examples {
        let setting = if example.contains("ScriptContext(") { "" } else { blocks[2] };
        let code = format!("{setting}\n{}{example}", if setting.is_empty() { "ctx = " } else { "" });
        let ending = if example.contains("emit(") { "" } else { "\nctx.add(Shape.box(1, 1, 1))\nctx.emit()" };
        assert_eq!(client.attempt("execute_script", json!({"code": code + ending})).err(), None, "{example}");
    }
}

#[test]
fn the_reference_comes_by_topic_and_as_stubs() {
    let mut client = Client::new(&[]);
    let mut page = |asked: Value| {
        client.attempt("get_api_reference", asked).map(|answer| answer["reference"].as_str().unwrap().to_string())
    };
    assert_page("docs/occtmcp.pyi", &page(json!({"category": "stubs"})).unwrap());
    for (asked, has, lacks) in [
        (json!({"category": "script", "topic": "sketches"}), "Wire.hull", "Shape.loft("),
        (json!({"topic": "Loft"}), "Shape.loft(", "Wire.hull"),
        (json!({"category": "examples", "topic": "fan"}), "## fan", "## lever"),
    ] {
        let page = page(asked).unwrap();
        assert!(page.contains(has) && !page.contains(lacks), "{page}");
    }
    assert!(page(json!({"topic": "lofty"})).unwrap_err().contains("Did you mean \"loft\""));
}

#[test]
fn the_script_in_the_description_of_execute_script_runs() {
    let mut client = Client::new(&[]);
    let tools = client.request("tools/list", json!({}))["tools"].take();
    let tool = tools.as_array().unwrap().iter().find(|tool| tool["name"] == "execute_script").unwrap();
    let lines = Vec::from_iter(tool["description"].as_str().unwrap().lines());
    has(
        &client.call("execute_script", json!({"code": lines[1..lines.len() - 1].join("\n")})),
        json!({"bodies": [{"id": "part"}]}),
    );
}

/// The loader's trace stands in for a graphics driver's warnings. It is more than a pipe holds.
#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn what_libraries_write_to_stderr_holds_up_no_call() {
    let mut client = Client::start(tempfile::tempdir().unwrap().into(), |command| {
        command.env("LD_DEBUG", "all").stderr(std::process::Stdio::null())
    });
    client.build("part = Shape.box(1, 2, 3)").unwrap();
    close(&client.volume("part"), 6.0);
}
