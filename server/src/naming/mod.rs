//! Names by origin. A face is labelled by the step that made it and its role there; an edge or a vertex goes by its faces.

mod changes;
mod names;
mod origin;
mod signature;

pub use changes::face_changes;
pub use names::Names;
pub use origin::{Origin, Roles, hash, renamed};
pub use signature::Signature;
