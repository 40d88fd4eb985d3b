//! The kernel through its public interface, against closed forms and identities.

mod booleans;
mod building;
mod identities;
mod support;
mod truck;
