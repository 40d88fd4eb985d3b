//! The results of a script's last run, by the steps that made them, so that new parameters cost only what they change.
//!
//! A step is known by its arguments, and a shape among those by its address. A result that is reused has the address that
//! it had, so the steps after it are recognised in turn. Operators cannot reach the run, which is why this is the thread's.

use super::thing::Thing;
use super::value::Value;
use crate::failure::Result;
use kernel_adapter::Shape;
use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

#[derive(Default)]
struct Memo {
    /// Only a script with parameters can be run again.
    enabled: bool,
    /// Each result, with the shapes that it was made of, which must keep their addresses.
    last: HashMap<blake3::Hash, (Rc<dyn Any>, Vec<Shape>)>,
    present: HashMap<blake3::Hash, (Rc<dyn Any>, Vec<Shape>)>,
}

thread_local! {
    static MEMO: RefCell<Memo> = RefCell::default();
}

pub fn start(again: bool) {
    MEMO.with_borrow_mut(|memo| {
        *memo = Memo {
            enabled: again,
            last: if again { std::mem::take(&mut memo.last) } else { HashMap::new() },
            present: HashMap::new(),
        }
    });
}

pub fn enable() {
    MEMO.with_borrow_mut(|memo| memo.enabled = true);
}

pub fn finish(well: bool) {
    MEMO.with_borrow_mut(|memo| {
        let present = std::mem::take(&mut memo.present);
        if well {
            memo.last = present;
        }
    });
}

/// All that a step depends on.
#[derive(Default)]
pub struct Step {
    hasher: blake3::Hasher,
    shapes: Vec<Shape>,
    /// Whether it has an argument that cannot be compared.
    pub unknown: bool,
}

impl Step {
    pub fn text(&mut self, text: impl std::fmt::Debug) {
        self.hasher.update(format!("{text:?};").as_bytes());
    }

    pub fn thing(&mut self, thing: &Thing) {
        self.text(thing.owner());
        match thing {
            Thing::Shape(shape) | Thing::Face(shape, _) | Thing::Edge(shape, _) => {
                self.text((
                    shape.address(),
                    if let Thing::Face(_, index) | Thing::Edge(_, index) = thing { *index } else { 0 },
                ));
                self.shapes.push(shape.clone());
            }
            Thing::Wire(wire) => self.text(wire.fingerprint()),
            Thing::Profile(region) => region.wires().for_each(|wire| self.text(wire.fingerprint())),
            Thing::Point(_) | Thing::Axis(..) | Thing::Plane(_) => self.text(thing),
            Thing::Family(_) => {}
            _ => self.unknown = true,
        }
    }

    pub fn value(&mut self, value: &Value) {
        match value {
            Value::Thing(thing) => self.thing(thing),
            Value::List(items) | Value::Tuple(items) => {
                self.text(items.len());
                items.iter().for_each(|item| self.value(item));
            }
            Value::Dict(_) | Value::Other(..) => self.unknown = true,
            plain => self.text(plain),
        }
    }
}

/// The result of a step, which `describe` describes: from the last run, if that took the same one.
pub fn remembered<T: Clone + 'static>(describe: impl FnOnce(&mut Step), make: impl FnOnce() -> Result<T>) -> Result<T> {
    if !MEMO.with_borrow(|memo| memo.enabled) {
        return make();
    }
    let mut step = Step::default();
    describe(&mut step);
    let key = step.hasher.finalize();
    let known = MEMO.with_borrow(|memo| memo.last.get(&key).filter(|_| !step.unknown)?.0.downcast_ref::<T>().cloned());
    let result = known.map_or_else(make, Ok)?;
    MEMO.with_borrow_mut(|memo| memo.present.insert(key, (Rc::new(result.clone()), step.shapes)));
    Ok(result)
}
