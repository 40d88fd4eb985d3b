//! Tools that describe, separate and replace parts.

use crate::assembly::materials;
use crate::assembly::tree::Parents;
use crate::edit::parts::{replace, separate};
use crate::failure::{Result, fail};
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Access, Particulars, Scene};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub fn tools() -> Vec<Tool> {
    let alters = Effect::Alters(Access::Write);
    let set = "Sets a body's part number, material, density or parent. An empty text, or 0, takes one away.";
    let separate = "Takes parts out of an imported assembly or a pattern, as bodies that keep their places in its tree. Any tool can then move or edit them.";
    let replace = "Puts the part of another body where a body's is: the one's own origin and axes on the other's.";
    vec![
        Tool::new("set_part", alters, set_part, set).repeated(),
        Tool::new("separate_parts", alters, separate_parts, separate).repeated(),
        Tool::new("replace_part", alters, replace_part, replace).repeated(),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Described {
    body_id: String,
    #[serde(flatten)]
    particulars: Particulars,
}

#[derive(Serialize, JsonSchema)]
struct Set {
    #[serde(flatten)]
    now: Described,
    warnings: Vec<String>,
}

fn set_part(scene: &mut Scene, Described { body_id, particulars: new }: Described) -> Result<Set> {
    let mut body = scene.body(&body_id)?;
    if new == Particulars::default() {
        fail!("Give at least one of partNumber, material, density and parent.");
    }
    let old = body.particulars();
    body.describe(&Particulars {
        density: new.density.or(old.density.filter(|_| new.material.is_none())),
        part_number: new.part_number.or(old.part_number),
        material: new.material.or(old.material),
        parent: new.parent.or(old.parent),
    });
    let particulars = body.particulars();
    scene.change_entry(&body_id, body)?;
    Parents::check(&scene.manifest()?.bodies)?;
    let warnings = Vec::from_iter(materials::warning(particulars.material.as_deref(), particulars.density));
    Ok(Set { warnings, now: Described { body_id, particulars } })
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Separate {
    body_id: String,
    /// Names or numbers of parts, instances or subassemblies, or labels such as screws[2]. Default: all.
    parts: Option<Vec<String>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Added {
    body_id: String,
    name: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Separated {
    added: Vec<Added>,
    /// Whether the body is gone, because nothing is left of it.
    is_emptied: bool,
}

fn separate_parts(scene: &mut Scene, Separate { body_id, parts }: Separate) -> Result<Separated> {
    let (made, has_rest) = separate(scene, &body_id, parts.as_deref())?;
    Ok(Separated {
        added: made.into_iter().map(|(body_id, name)| Added { body_id, name }).collect(),
        is_emptied: !has_rest,
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Replace {
    body_id: String,
    /// It stays in the scene.
    with_body_id: String,
    /// Replace the part's instances in all other bodies too.
    #[serde(default)]
    everywhere: bool,
}

#[derive(Serialize, JsonSchema)]
struct Changed {
    changed: Vec<String>,
}

fn replace_part(scene: &mut Scene, given: Replace) -> Result<Changed> {
    if given.body_id == given.with_body_id {
        fail!("Give two different bodies.");
    }
    Ok(Changed { changed: replace(scene, &given.body_id, &given.with_body_id, given.everywhere)? })
}
