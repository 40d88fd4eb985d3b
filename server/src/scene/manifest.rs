//! `manifest.json`. Keys that we do not know are kept.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::HashSet;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Manifest {
    pub version: u32,
    #[serde(default)]
    pub timestamp: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    pub bodies: Vec<Body>,
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub file: String,
    #[serde(default = "brep")]
    pub format: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Vec<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roughness: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metallic: Option<f64>,
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

fn brep() -> String {
    "brep".into()
}

impl Manifest {
    pub fn new() -> Self {
        Self { version: 1, ..Self::default() }
    }

    pub fn position(&self, id: &str) -> Option<usize> {
        self.bodies.iter().position(|body| body.id.as_deref() == Some(id))
    }

    /// The bodies' files in lower case, which some systems do not tell from upper.
    pub fn files(&self) -> HashSet<String> {
        self.bodies.iter().map(|body| body.file.to_lowercase()).collect()
    }
}

impl Body {
    /// An entry with no file yet.
    pub fn new(id: &str) -> Self {
        Self { id: Some(id.into()), format: brep(), ..Self::default() }
    }

    /// An entry for a body that is made of this one, and looks like it.
    pub fn derived(&self, id: &str, name: Option<String>) -> Self {
        Self { name, color: self.color.clone(), roughness: self.roughness, metallic: self.metallic, ..Self::new(id) }
    }

    /// Its id, or what stands for one.
    pub fn key(&self) -> String {
        self.id.clone().unwrap_or_else(|| format!("__noid_{}", self.file))
    }

    /// Its colour, or else that of steel.
    pub fn shown_color(&self) -> [f64; 4] {
        self.rgba().unwrap_or([0.7, 0.7, 0.75, 1.0])
    }

    pub fn rgba(&self) -> Option<[f64; 4]> {
        match self.color.as_deref()? {
            &[red, green, blue] => Some([red, green, blue, 1.0]),
            color => color.try_into().ok(),
        }
    }
}
