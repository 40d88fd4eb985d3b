//! What is found out about bodies: their facts and faults, how they differ, and the product trees of their files.

pub mod deviation;
pub mod facts;
pub mod manufacture;
pub mod painting;
pub mod scans;
pub mod sides;
pub mod tree;
pub mod validation;
pub mod versions;
pub mod walls;
pub mod zones;
