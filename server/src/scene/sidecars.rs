//! Keeps what refers to a body in step when the body is renamed or removed. Only references are touched.

use super::{Body, Scene, pretty};
use crate::failure::Result;
use serde_json::{Map, Value};
use std::collections::HashSet;

const PROVENANCE: &str = "provenance.json";
pub const ANNOTATIONS: &str = "annotations.json";
pub const ZONES: &str = "zones.json";
pub const NAMES: [&str; 3] = [PROVENANCE, ANNOTATIONS, ZONES];

type Object = Map<String, Value>;

/// An id such as `sel:<body>#face[2]`, as its prefix, its body and the rest.
fn parts(id: &str) -> Option<(&str, &str, &str)> {
    let (prefix, rest) = id.split_once(':').filter(|split| ["sel", "pick", "zone"].contains(&split.0))?;
    rest.rsplit_once('#').map(|(body, rest)| (prefix, body, rest))
}

/// The body that the id of a selection or a picked point is on.
pub fn body_of(id: &str) -> Option<&str> {
    parts(id).map(|parts| parts.1)
}

/// Calls `change` with each body id that a value refers to, and puts in what it gives.
fn each_reference(value: &mut Value, is_id: bool, change: &mut dyn FnMut(&str) -> Option<String>) {
    match value {
        Value::String(text) if is_id => *text = change(text).unwrap_or_else(|| text.clone()),
        Value::String(text) => {
            if let Some(new) =
                parts(text).and_then(|(prefix, body, rest)| Some(format!("{prefix}:{}#{rest}", change(body)?)))
            {
                *text = new;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| each_reference(item, false, change)),
        Value::Object(fields) => {
            let fields = fields.iter_mut().filter(|(key, _)| *key != "label");
            fields.for_each(|(key, value)| each_reference(value, key == "bodyId" || key == "sourceBodyId", change));
        }
        _ => {}
    }
}

fn refers_to(value: &mut Value, ids: &[String]) -> bool {
    let mut found = false;
    each_reference(value, false, &mut |id| {
        found |= ids.iter().any(|gone| gone == id);
        None
    });
    found
}

impl Scene<'_> {
    /// Changes a sidecar, which is written only if that made a difference.
    fn amend(&mut self, name: &str, change: impl FnOnce(&mut Object)) -> Result<()> {
        let before: Object = self.read_json(name)?.unwrap_or_default();
        let mut after = before.clone();
        change(&mut after);
        if after != before {
            self.write(name, (!after.is_empty()).then(|| pretty(&after).into_bytes()));
        }
        Ok(())
    }

    /// What a body was made from, and by which transform.
    pub fn provenance(&self, id: &str) -> Result<Option<Value>> {
        Ok(self.read_json::<Object>(PROVENANCE)?.and_then(|mut records| records.remove(id)))
    }

    pub fn set_provenance(&mut self, id: &str, record: Value) -> Result<()> {
        self.amend(PROVENANCE, |records| _ = records.insert(id.into(), record))
    }

    /// Drops the records that say where these bodies came from, or that others came from them.
    pub fn drop_provenance(&mut self, ids: &[String]) -> Result<()> {
        self.amend(PROVENANCE, |records| records.retain(|id, record| !ids.contains(id) && !refers_to(record, ids)))
    }

    /// Changes the records that involve a body. `change` is told whether the body is the record's source.
    pub fn amend_provenance(&mut self, id: &str, change: impl Fn(&mut Value, bool)) -> Result<()> {
        self.amend(PROVENANCE, |records| {
            for (key, record) in records.iter_mut().filter(|(key, record)| *key == id || record["sourceBodyId"] == id) {
                change(record, key != id);
            }
        })
    }

    /// Drops everything that refers to bodies which are gone, but for selections that history still carries on.
    pub fn forget(&mut self, ids: &[String]) -> Result<()> {
        self.drop_provenance(ids)?;
        for name in [ANNOTATIONS, ZONES] {
            self.amend(name, |file| {
                // Dimensions follow their anchors, and go only if those do.
                file.iter_mut()
                    .filter_map(|(key, list)| list.as_array_mut().filter(|_| key != "dimensions"))
                    .for_each(|list| list.retain_mut(|item| !refers_to(item, ids)))
            })?;
        }
        let left =
            self.existing()?.map(|manifest| manifest.bodies.iter().flat_map(Body::holders).collect::<HashSet<_>>());
        let state = self.state()?;
        super::joints::forget(&mut state.joints, |name| left.as_ref().is_none_or(|left| !left.contains(name)));
        let line = state.living_line();
        state.selections.retain(|id, selection| {
            line.contains(&selection.revision) || parts(id).is_none_or(|id| !ids.iter().any(|gone| gone == id.1))
        });
        Ok(())
    }

    pub fn rename_references(&mut self, old: &str, new: &str) -> Result<()> {
        for name in NAMES {
            self.amend(name, |file| {
                let record = if name == PROVENANCE { file.remove(old) } else { None };
                file.extend(record.map(|record| (new.into(), record)));
                file.values_mut()
                    .for_each(|value| each_reference(value, false, &mut |id| (id == old).then(|| new.into())));
            })?;
        }
        for body in self.edit()?.bodies.iter_mut().filter(|body| body.particulars().parent.as_deref() == Some(old)) {
            body.describe(&super::Particulars { parent: Some(new.into()), ..body.particulars() });
        }
        let state = self.state()?;
        let sides = state.joints.iter_mut().flat_map(|joint| &mut joint.sides).flatten();
        sides.filter(|name| *name == old).for_each(|name| *name = new.into());
        for requirement in state.requirements.iter_mut().filter_map(Value::as_object_mut) {
            for key in ["bodyId", "otherBodyId"] {
                if requirement.get(key).is_some_and(|id| id == old) {
                    // With no basis it is judged again, and so worded anew.
                    requirement.insert(key.into(), new.into());
                    requirement.remove("basis");
                }
            }
        }
        let revision = state.revisions.remove(old);
        state.revisions.extend(revision.map(|revision| (new.into(), revision)));
        let moved: Vec<_> = state.selections.extract_if(.., |id, _| parts(id).is_some_and(|id| id.1 == old)).collect();
        for (id, mut selection) in moved {
            let renamed = parts(&id).map(|(prefix, _, rest)| format!("{prefix}:{new}#{rest}"));
            selection.former_ids.push(id);
            state.selections.extend(renamed.map(|id| (id, selection)));
        }
        Ok(())
    }
}
