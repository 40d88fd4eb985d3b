//! The bridge to truck: our geometry under its traits, a shape as its topology, and its users' solids from and to shapes.

mod export;
mod import;
mod traits;

use crate::geometry::{Path, Surface};
use crate::topology::{Face, Loop, Shape, Shell};
use truck_base::cgmath64::Point3;

fn wire(each: &Loop) -> truck_topology::Wire<Point3, Path> {
    each.coedges()
        .map(|used| if used.forward { used.edge.truck().clone() } else { used.edge.truck().inverse() })
        .collect()
}

fn face(face: &Face) -> truck_topology::Face<Point3, Path, Surface> {
    // truck's checked constructor rejects a wire that uses a seam twice.
    let made = truck_topology::Face::new_unchecked(face.loops().iter().map(wire).collect(), face.surface().clone());
    if face.is_reversed() { made.inverse() } else { made }
}

impl Shape {
    /// Its solids as truck topology. The vertices and edges are the shape's own, with the same ids.
    #[doc(hidden)]
    pub fn truck_solids(&self) -> Vec<truck_topology::Solid<Point3, Path, Surface>> {
        let shell = |shell: &Shell| shell.iter().map(face).collect();
        self.shells_by_solid()
            .map(|shells| truck_topology::Solid::new_unchecked(shells.iter().map(shell).collect()))
            .collect()
    }
}
