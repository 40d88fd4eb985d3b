//! The scene as an assembly: its parts and their instances, its tree, its materials and its joints.

pub mod bill;
pub mod linkage;
pub mod materials;
pub mod mates;
pub mod occurrences;
pub mod threads;
pub mod tree;
