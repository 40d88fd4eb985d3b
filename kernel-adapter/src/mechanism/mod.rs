//! Parts in relation to each other: mates, joints, clearances, and collisions along a motion.

mod clearances;
mod fastening;
mod joints;
mod mates;
mod newton;
mod skin;
mod sweep;

pub use clearances::{Clearance, Member, nearest_pairs};
pub use fastening::Fastening;
pub use joints::{Joint, Mechanism};
pub use mates::{Datum, Freedom, Mate};
pub use sweep::{Encounter, Sweep};
