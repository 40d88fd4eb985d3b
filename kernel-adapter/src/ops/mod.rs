//! The operations. Each makes faces, and hands them to the gate.

pub mod blend;
pub mod boolean;
pub mod emboss;
mod fill;
mod halves;
mod heal;
pub mod local;
pub mod loft;
pub mod offset;
mod pattern;
pub mod primitive;
pub mod sketch;
pub mod solid;
mod stretch;
pub mod sweep;
mod thicken;
mod tweak;
