//! Names by origin. A face is labelled by the step that made it and its role there; an edge or a vertex goes by its faces.

pub mod changes;
pub mod names;
pub mod notes;
pub mod origin;
pub mod roles;
pub mod signature;
pub mod terms;
