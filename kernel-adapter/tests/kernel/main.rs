//! The kernel through its public interface, against closed forms and identities.

mod arrangements;
mod blends;
mod booleans;
mod building;
mod forms;
mod gate;
mod identities;
mod offsets;
mod rough;
mod searches;
mod support;
mod surfaces;
mod threads;
mod truck;
mod wild;
