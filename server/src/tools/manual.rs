//! The reference page of the tools, made from their definitions.

use serde_json::Value;

fn kind(schema: &Value) -> String {
    match (schema["enum"].as_array(), schema["type"].as_str().unwrap_or("any")) {
        (Some(choices), _) => choices.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", "),
        (_, "array") if schema["minItems"] == schema["maxItems"] && schema["minItems"].is_number() => {
            format!("{} × {}", schema["minItems"], kind(&schema["items"]))
        }
        (_, "array") => format!("list of {}", kind(&schema["items"])),
        (_, plain) => plain.into(),
    }
}

fn rows(schema: &Value, prefix: &str, page: &mut String) {
    for (name, inner) in schema["properties"].as_object().into_iter().flatten() {
        let required = schema["required"].as_array().is_some_and(|required| required.iter().any(|each| each == name));
        let about = inner["description"].as_str().unwrap_or_default().replace('\n', " ").replace('<', "\\<");
        page.push_str(&format!(
            "| `{prefix}{name}`{} | {} | {about} |\n",
            if required { " *" } else { "" },
            kind(inner)
        ));
        rows(inner.get("items").unwrap_or(inner), &format!("{prefix}{name}."), page);
    }
}

/// Every tool with its arguments, as Markdown.
pub fn page() -> String {
    let mut page = "# Tools\n\nLengths are millimetres, and Z is up. An argument marked * is required.\n".to_string();
    for tool in super::describe_tools(false) {
        let about =
            tool["description"].as_str().unwrap_or_default().lines().next().unwrap_or_default().replace('<', "\\<");
        page.push_str(&format!("\n## {}\n\n{about}\n", tool["name"].as_str().unwrap_or_default()));
        if tool["inputSchema"]["properties"].as_object().is_some_and(|all| !all.is_empty()) {
            page.push_str("\n| Argument | Type | Notes |\n| --- | --- | --- |\n");
            rows(&tool["inputSchema"], "", &mut page);
        }
        // It is too long for the list of tools.
        if tool["inputSchema"]["properties"].get("spec").is_some() {
            rows(&super::arguments::schema::<render::drawing::spec::Spec>(), "spec.", &mut page);
        }
    }
    page
}
