//! The kernel through its public interface, against closed forms and identities.

mod blends;
mod booleans;
mod building;
mod forms;
mod identities;
mod support;
mod truck;
