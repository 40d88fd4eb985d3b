//! Where curves and surfaces meet.
//!
//! One idea runs through it. Two things *touch* along the whole stretch where they are within tolerance, and such a
//! stretch is one contact, placed at its best conditioned point. A tangency is then no harder than a crossing.

mod contact;
mod exact;
mod march;
mod pair;
mod section;
mod seeds;
mod trace;

pub use contact::{Coincidence, Contact, coincidence, curve_contacts, sheet_contacts, surface_contacts};
pub use march::Foreknown;
pub use pair::SectionVertex;
pub use section::{Section, closed_forms, closed_sections, sections, spanning};
