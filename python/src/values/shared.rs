//! Containers that several values share, and how they are freed.
//!
//! They are counted, so most go at once. Those that hold each other in a ring go when the script ends: every container that
//! could close a ring is tracked, and is emptied then.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

/// Containers inside containers are freed by recursion to this depth, and by a loop below it.
const DEEPEST: usize = 32;

thread_local! {
    static TRACKED: RefCell<Vec<Weak<dyn Empty>>> = const { RefCell::new(Vec::new()) };
    static DEPTH: Cell<usize> = const { Cell::new(0) };
    static DOOMED: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

struct Container<T: Default + 'static>(RefCell<T>);

trait Empty {
    fn empty(&self);
}

impl<T: Default> Empty for Container<T> {
    fn empty(&self) {
        drop(self.0.take());
    }
}

impl<T: Default> Drop for Container<T> {
    fn drop(&mut self) {
        let (contents, depth) = (self.0.take(), DEPTH.get());
        if depth == DEEPEST {
            return DOOMED.with_borrow_mut(|doomed| doomed.push(Box::new(contents)));
        }
        DEPTH.set(depth + 1);
        drop(contents);
        while depth == 0 && DOOMED.with_borrow_mut(Vec::pop).is_some() {}
        DEPTH.set(depth);
    }
}

/// A container that may have several owners.
pub struct Shared<T: Default + 'static>(Rc<Container<T>>);

impl<T: Default> Shared<T> {
    /// One that cannot come to hold itself, but through another that is tracked.
    pub fn new(contents: T) -> Self {
        Self(Rc::new(Container(RefCell::new(contents))))
    }

    pub fn tracked(contents: T) -> Self {
        let shared = Self::new(contents);
        shared.track();
        shared
    }

    pub fn track(&self) {
        TRACKED.with_borrow_mut(|tracked| {
            if tracked.len() == tracked.capacity() {
                tracked.retain(|container| container.strong_count() > 0);
                tracked.reserve(tracked.len() + 64);
            }
            tracked.push(Rc::downgrade(&self.0) as Weak<dyn Empty>);
        });
    }

    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    /// A copy of its contents, which a script cannot change while they are in use.
    pub fn get(&self) -> T
    where
        T: Clone,
    {
        self.borrow().clone()
    }
}

impl<T: Default> Default for Shared<T> {
    fn default() -> Self {
        Self::tracked(T::default())
    }
}

impl<T: Default> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Default> std::ops::Deref for Shared<T> {
    type Target = RefCell<T>;

    fn deref(&self) -> &RefCell<T> {
        &self.0.0
    }
}

/// Empties every tracked container.
pub fn sweep() {
    TRACKED.take().iter().filter_map(Weak::upgrade).for_each(|container| container.empty());
}
