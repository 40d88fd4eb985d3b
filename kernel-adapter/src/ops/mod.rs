//! The operations. Each makes faces, and hands them to the gate.

pub mod blend;
pub mod boolean;
mod heal;
pub mod local;
mod loft;
pub mod offset;
mod pattern;
pub mod primitive;
pub mod sketch;
pub mod solid;
pub mod sweep;
mod tweak;
