//! Holes and pockets, found in the graph of which faces meet, and how.

mod holes;
mod pockets;
mod threads;

pub use holes::{FoundHole, Mouth};
pub use pockets::Pocket;

use crate::geometry::Surface;
use crate::numeric::tolerance::SMOOTH;
use crate::numeric::*;
use crate::topology::{Convexity, Face, Shape};

/// The way from a face to a neighbour.
#[derive(Clone, Copy)]
pub struct Neighbour {
    /// None across a free edge.
    pub face: Option<usize>,
    pub edge: usize,
    pub convexity: Convexity,
    /// Whether the edge is in the outer loop.
    outer: bool,
}

/// A shape's faces, with what they really lie on and what they meet.
pub struct Survey<'a> {
    shape: &'a Shape,
    /// Analytic, also where a file stores a plane or a cylinder as a spline.
    surfaces: Vec<Surface>,
    /// A point of each face, and the outward normal there.
    middles: Vec<(Vec3, Vec3)>,
    /// For each face, one for each of its edges but seams and poles.
    pub neighbours: Vec<Vec<Neighbour>>,
}

fn plain_surface(face: &Face) -> Surface {
    let tolerance =
        || crate::numeric::tolerance::recognition(face.coedges().map(|used| used.edge.reach()).fold(0.0, f64::max));
    let found = (!face.surface().is_analytic()).then(|| face.surface().recognize(&face.rect(), tolerance()));
    found.flatten().unwrap_or_else(|| face.surface().clone())
}

impl<'a> Survey<'a> {
    pub fn new(shape: &'a Shape) -> Self {
        let (index, edges) = (shape.index(), Vec::from_iter(0..shape.edges().len()));
        let convexities = map_all(&edges, |&edge| match shape.turn(edge) {
            Some(turn) if turn > SMOOTH => Convexity::Convex,
            Some(turn) if turn < -SMOOTH => Convexity::Concave,
            _ => Convexity::Smooth,
        });
        let neighbours = |(own, face): (usize, &Face)| {
            let uses = face.loops().iter().flat_map(|each| each.coedges().map(|used| (used, each.is(&face.outer().1))));
            let neighbour = |edge: usize, outer: bool| {
                let face = index.faces_at[edge].iter().copied().find(|&other| other != own);
                Neighbour { face, edge, convexity: convexities[edge], outer }
            };
            uses.filter(|used| used.0.is_border())
                .map(|(used, outer)| neighbour(index.edge_numbers[&used.edge.id()], outer))
                .collect()
        };
        let (surfaces, middles) = (map_all(shape.faces(), plain_surface), map_all(shape.faces(), Face::middle));
        Self { shape, surfaces, middles, neighbours: shape.faces().iter().enumerate().map(neighbours).collect() }
    }

    /// The outward normal of a face, if it is plane.
    pub fn normal(&self, face: usize) -> Option<Vec3> {
        self.surfaces[face].is_plane().then_some(self.middles[face].1)
    }

    /// What a face really lies on.
    pub fn surface(&self, face: usize) -> &Surface {
        &self.surfaces[face]
    }

    /// A point of a face, and the outward normal there.
    pub fn middle(&self, face: usize) -> (Vec3, Vec3) {
        self.middles[face]
    }

    /// Whether a round face has the material on its outside. For a torus that is asked of its tube.
    pub fn is_hollow(&self, face: usize) -> bool {
        let (point, outward) = self.middles[face];
        let away = match *self.surface(face) {
            Surface::Cylinder { frame, .. } | Surface::Cone { frame, .. } => across(point - frame.origin, frame.z),
            Surface::Sphere { frame, .. } => point - frame.origin,
            Surface::Torus { frame, major, .. } => point - frame.origin - frame.radial(frame.angle_of(point)).0 * major,
            _ => return false,
        };
        away.dot(outward) < 0.0
    }

    /// Points all along the edges of a face.
    pub fn rim(&self, face: usize) -> impl Iterator<Item = Vec3> {
        let paths = self.neighbours[face].iter().map(|neighbour| self.shape.edges()[neighbour.edge].path());
        paths.flat_map(|path| {
            steps([0.0, 1.0], if path.curve().is_line() { 1 } else { 32 }).map(|share| path.along(share).0)
        })
    }
}
