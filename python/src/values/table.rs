//! The hash table of dicts, sets and attributes. It keeps its keys in the order in which they came.

use super::{Name, Shared, Value};
use crate::{Error, Result, Vm};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::hash::BuildHasher;

#[derive(Clone, Default)]
pub struct Table {
    /// Each with its hash. One that is removed leaves a gap.
    entries: Vec<Option<(u64, Value, Value)>>,
    places: HashTable<usize>,
    /// There are only gaps before this place.
    first: usize,
}

pub fn hash_of_text(text: &str) -> u64 {
    FxBuildHasher.hash_one(text)
}

impl Table {
    pub fn count(&self) -> usize {
        self.places.len()
    }

    /// The first entry at a place or after it, with its own place.
    pub fn from(&self, place: usize) -> Option<(usize, &Value, &Value)> {
        let mut entries = self.entries.iter().enumerate().skip(place.max(self.first));
        entries.find_map(|(at, entry)| entry.as_ref().map(|entry| (at, &entry.1, &entry.2)))
    }

    pub fn keys(&self) -> Vec<Value> {
        self.entries.iter().flatten().map(|entry| entry.1.clone()).collect()
    }

    pub fn pairs(&self) -> Vec<(Value, Value)> {
        self.entries.iter().flatten().map(|entry| (entry.1.clone(), entry.2.clone())).collect()
    }

    pub fn names(&self) -> Vec<String> {
        self.entries.iter().flatten().filter_map(|entry| entry.1.str().ok().map(String::from)).collect()
    }

    fn entry(&self, place: usize) -> Option<&(u64, Value, Value)> {
        self.entries.get(place)?.as_ref()
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        let is_it = |&place: &usize| matches!(self.entry(place), Some((_, Value::Str(key), _)) if &**key == name);
        self.places.find(hash_of_text(name), is_it).copied()
    }

    fn put(&mut self, place: Option<usize>, hash: u64, key: Value, value: Value) {
        if let Some(entry) = place.and_then(|place| self.entries.get_mut(place)?.as_mut()) {
            entry.2 = value;
            return;
        }
        if self.entries.len() > 2 * self.count() + 8 {
            let old = std::mem::take(self).entries.into_iter().flatten();
            old.for_each(|(hash, key, value)| self.put(None, hash, key, value));
        }
        let hash_at = |&place: &usize| self.entries[place].as_ref().map_or(0, |entry| entry.0);
        self.places.insert_unique(hash, self.entries.len(), hash_at);
        self.entries.push(Some((hash, key, value)));
    }

    fn remove(&mut self, place: usize) -> Option<(Value, Value)> {
        let (hash, key, value) = self.entries.get_mut(place)?.take()?;
        self.places.find_entry(hash, |&other| other == place).ok()?.remove();
        while self.entries.last().is_some_and(Option::is_none) {
            self.entries.pop();
        }
        self.first = self.from(0).map_or(0, |entry| entry.0);
        Some((key, value))
    }

    pub fn pop(&mut self, last: bool) -> Option<(Value, Value)> {
        self.remove(if last { self.entries.len().checked_sub(1)? } else { self.first })
    }

    pub fn named(&self, name: &str) -> Option<Value> {
        Some(self.entry(self.place_of(name)?)?.2.clone())
    }

    pub fn name(&mut self, name: Name, value: Value) {
        self.put(self.place_of(&name), hash_of_text(&name), Value::Str(name), value);
    }

    pub fn unname(&mut self, name: &str) -> Option<Value> {
        Some(self.remove(self.place_of(name)?)?.1)
    }
}

impl Vm<'_> {
    /// A key's hash, and its place. Comparing keys may run a script's own code, so the table is not held meanwhile.
    fn find(&mut self, table: &Shared<Table>, key: &Value) -> Result<(u64, Option<usize>)> {
        let hash = self.hash(key)?;
        let rivals: SmallVec<[(usize, Value); 2]> = {
            let table = table.borrow();
            let entries = table.places.iter_hash(hash).filter_map(|&place| Some((place, table.entry(place)?)));
            entries.filter(|(_, entry)| entry.0 == hash).map(|(place, entry)| (place, entry.1.clone())).collect()
        };
        for (place, rival) in rivals {
            if self.same(&rival, key)? {
                return Ok((hash, Some(place)));
            }
        }
        Ok((hash, None))
    }

    pub(crate) fn look_up(&mut self, table: &Shared<Table>, key: &Value) -> Result<Option<Value>> {
        Ok(self.find(table, key)?.1.and_then(|place| Some(table.borrow().entry(place)?.2.clone())))
    }

    pub(crate) fn insert(&mut self, table: &Shared<Table>, key: Value, value: Value) -> Result<()> {
        let (hash, place) = self.find(table, &key)?;
        table.borrow_mut().put(place, hash, key, value);
        Ok(())
    }

    pub(crate) fn take_out(&mut self, table: &Shared<Table>, key: &Value) -> Result<Option<Value>> {
        Ok(self.find(table, key)?.1.and_then(|place| Some(table.borrow_mut().remove(place)?.1)))
    }

    /// The same, for a key that must be there.
    pub(crate) fn remove(&mut self, table: &Shared<Table>, key: &Value) -> Result<Value> {
        self.take_out(table, key)?.ok_or_else(|| Error::new("KeyError", key.clone()))
    }

    /// Adds the entries of a dict, or a sequence of pairs.
    pub(crate) fn update(&mut self, table: &Shared<Table>, source: &Value) -> Result<()> {
        if let Some(pairs) = source.entries() {
            self.spend(pairs.len())?;
            return pairs.into_iter().try_for_each(|(key, value)| self.insert(table, key, value));
        }
        for pair in self.collect(source)? {
            let Ok([key, value]) = <[Value; 2]>::try_from(self.collect(&pair)?) else {
                raise!(ValueError, "dictionary update sequence element must have length 2")
            };
            self.insert(table, key, value)?;
        }
        Ok(())
    }

    pub(crate) fn set_of(&mut self, items: &Value) -> Result<Shared<Table>> {
        let table = Shared::default();
        self.collect(items)?.into_iter().try_for_each(|item| self.insert(&table, item, Value::None)).map(|()| table)
    }
}
