//! `manifest.json`. Keys that we do not know are kept.

use crate::fields::to_object;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use serde_with::skip_serializing_none;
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

/// What a body's entry says of it as a part of an assembly.
#[skip_serializing_none]
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Particulars {
    pub part_number: Option<String>,
    pub material: Option<String>,
    /// In g/cm³, for a material that is not known.
    #[schemars(range(min = 0))]
    pub density: Option<f64>,
    /// A body's id, or a subassembly such as gearbox/input.
    pub parent: Option<String>,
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
        let mut new = Self {
            name,
            color: self.color.clone(),
            roughness: self.roughness,
            metallic: self.metallic,
            ..Self::new(id)
        };
        new.describe(&Particulars { part_number: None, ..self.particulars() });
        new
    }

    /// Another program may have used these keys for something else, which is passed over.
    pub fn particulars(&self) -> Particulars {
        let text =
            |key: &str| self.other.get(key).and_then(Value::as_str).filter(|text| !text.is_empty()).map(String::from);
        let density = self.other.get("density").and_then(Value::as_f64).filter(|density| *density > 0.0);
        Particulars { part_number: text("partNumber"), material: text("material"), density, parent: text("parent") }
    }

    pub fn describe(&mut self, particulars: &Particulars) {
        let old = to_object(&self.particulars());
        self.other.retain(|key, _| !old.contains_key(key));
        self.other.extend(to_object(particulars).into_iter().filter(|entry| entry.1 != "" && entry.1 != 0.0));
    }

    /// The names that a joint may hold it by, as far as its own entry says: its id, and its subassemblies.
    pub fn holders(&self) -> Vec<String> {
        let parent = self.particulars().parent.unwrap_or_default();
        let ends = parent.match_indices('/').map(|found| found.0).chain([parent.len()]).filter(|&end| end > 0);
        [self.key()].into_iter().chain(ends.rev().map(|end| parent[..end].into())).collect()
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
