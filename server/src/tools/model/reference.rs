//! Reading about the server.

use crate::failure::{Result, excerpt, fail, suggest};
use crate::fields::to_json;
use crate::protocol::arguments::Nothing;
use crate::protocol::manual::reference_page;
use crate::protocol::reply::Told;
use crate::protocol::tool::{Description, Effect, Tool};
use crate::scene::Scene;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use serde_with::skip_serializing_none;

macro_rules! examples {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../examples/", $name, ".py")))),*] };
}
const EXAMPLES: [(&str, &str); 13] = examples!(
    "bearing-block",
    "bracket",
    "enclosure",
    "gear",
    "jar",
    "lever",
    "casting",
    "bottle",
    "fan",
    "case",
    "motor-mount",
    "gearbox",
    "clamp"
);

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "get_api_reference",
            Effect::Reads,
            get_api_reference,
            "Gives the script language, whole example parts, or the tools.",
        )
        .core(),
        Tool::new("ping", Effect::Reads, ping, "Answers \"pong\"."),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Ask {
    /// script, examples, stubs, tools, or mcp_tools (default).
    category: Option<String>,
    /// Only one example, or one part of script: solids, edits, places, sketches, asking, context, assemblies, or a call.
    topic: Option<String>,
}

/// A page, or the list of tools.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct Manual {
    reference: Option<String>,
    count: Option<usize>,
    #[schemars(with = "Option<Vec<Map<String, Value>>>")]
    tools: Option<Vec<Description>>,
}

fn examples(topic: Option<&str>) -> Result<String> {
    let chosen = EXAMPLES.iter().filter(|example| topic.is_none_or(|topic| topic.eq_ignore_ascii_case(example.0)));
    match (Vec::from_iter(chosen.map(|(name, source)| format!("## {name}\n\n```python\n{source}```\n"))), topic) {
        (pages, Some(topic)) if pages.is_empty() => {
            fail!("There is no example \"{}\".{}", excerpt(topic), suggest(topic, EXAMPLES.map(|example| example.0)))
        }
        (pages, _) => Ok(pages.join("\n")),
    }
}

fn get_api_reference(_: &mut Scene, Ask { category, topic }: Ask) -> Result<Told<Manual>> {
    let page = match (category.as_deref(), topic.as_deref().filter(|topic| !topic.trim().is_empty())) {
        (None, None) | (Some("mcp_tools"), _) => {
            let tools = Vec::from_iter(crate::tools::descriptions(false).into_iter().map(Description::bare));
            let list = Manual { reference: None, count: Some(tools.len()), tools: Some(tools) };
            return Ok(Told(to_json(&list).to_string(), list));
        }
        (Some("tools"), _) => reference_page(&crate::tools::TOOLS),
        (Some("stubs"), _) => crate::script::stubs(),
        (Some("examples"), topic) => examples(topic)?,
        (_, Some(topic)) => crate::script::topic(topic)?,
        (Some("script"), None) => crate::script::reference(),
        (Some(other), None) => crate::script::topic(other).unwrap_or_else(|_| crate::script::reference()),
    };
    Ok(Told(page.clone(), Manual { reference: Some(page), count: None, tools: None }))
}

#[derive(Serialize, JsonSchema)]
struct Pong {
    message: &'static str,
}

fn ping(_: &mut Scene, _: Nothing) -> Result<Told<Pong>> {
    Ok(Told("pong".into(), Pong { message: "pong" }))
}
