//! Checks for moulding, printing and milling, on exact faces and on meshes.
//!
//! A shape is covered with tiles, of which every face has some, however small it is. A tile is cut where its slope passes a
//! limit and where another's shadow falls on it, so no fault can lie between samples. The tiles only say where to look:
//! the steepest point of a curved face is searched on the face, and a shadow counts once a ray has met the exact faces.

mod bores;
mod cutter;
mod draft;
mod machining;
mod overhang;
mod shadow;
mod tiles;

pub use draft::PartingLine;
pub use overhang::Stance;
pub use tiles::Tiling;

use crate::mesh::Mesh;
use crate::numeric::sets::Sets;
use crate::numeric::*;
use rustc_hash::FxHashMap;
use tiles::{Piece, key};

/// What stands in the way of making a part. The graver come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fault {
    /// Neither half of a mould can leave it.
    Undercut,
    /// Its amount is the least draft, in radians.
    LowDraft,
    /// Its amount is the most that it leans from upright, in radians.
    Overhang,
    /// A level ceiling between supports. Its amount is the span.
    Bridge,
    /// It is seen from none of the tool's directions.
    Unreachable,
    /// An inside corner. Its amount is its radius.
    TightCorner,
    /// The tool has no room there. Its amount is the diameter of one that has.
    Narrow,
    /// Its amount is the depth in diameters.
    DeepHole,
}

/// A fault at one place.
#[derive(Clone, Debug)]
pub struct Finding {
    pub fault: Fault,
    /// By index. A mesh has none.
    pub faces: Vec<usize>,
    /// Where it is worst, and the way out of the material there.
    pub place: Vec3,
    pub outward: Vec3,
    pub amount: Option<f64>,
    pub area: f64,
}

/// What a check has found.
pub struct Report {
    /// The worst first.
    pub findings: Vec<Finding>,
    /// The shape's mesh, cut along the borders of the faults.
    pub mesh: Mesh,
    /// For each of its triangles.
    pub faults: Vec<Option<Fault>>,
}

/// A piece of a tile, with what is wrong with it.
type Marked = (Piece, Option<Fault>);

impl Fault {
    /// What rises as an amount gets worse.
    fn gravity(self, amount: f64) -> f64 {
        amount * sign(matches!(self, Self::Overhang | Self::Bridge | Self::DeepHole))
    }
}

impl Tiling<'_> {
    /// The pieces that have a fault, by the face that they are on or, on a mesh, as they hang together.
    fn groups<'a>(&self, marked: &'a [Marked], fault: Fault) -> Vec<Vec<&'a Piece>> {
        let pieces = Vec::from_iter(marked.iter().filter(|each| each.1 == Some(fault)).map(|each| &each.0));
        let (mut sets, mut faces, mut corners) = (Sets::new(pieces.len()), FxHashMap::default(), FxHashMap::default());
        for (at, piece) in pieces.iter().enumerate() {
            match self.tiles[piece.tile].face {
                Some(face) => sets.join(at, *faces.entry(face).or_insert(at)),
                None => self.corners(piece.tile).into_iter().for_each(|corner| {
                    sets.join(at, *corners.entry(key(corner)).or_insert(at));
                }),
            }
        }
        sets.groups().into_iter().map(|group| group.into_iter().map(|at| pieces[at]).collect()).collect()
    }

    /// What some pieces are together, with no amount. Its place is on the largest.
    fn finding(&self, fault: Fault, pieces: &[&Piece]) -> Finding {
        let largest = pieces.iter().fold(pieces[0], |best, next| if next.area() > best.area() { next } else { best });
        let (place, outward) = self.exact(largest.tile, largest.middle());
        let faces = std::collections::BTreeSet::from_iter(pieces.iter().filter_map(|each| self.tiles[each.tile].face));
        let area = pieces.iter().map(|piece| piece.area()).sum();
        Finding { fault, faces: faces.into_iter().collect(), place, outward, amount: None, area }
    }

    /// The same, where the amount follows from the normal.
    fn sloping(&self, fault: Fault, pieces: &[&Piece], amount: impl Fn(Vec3) -> f64) -> Finding {
        let mut finding = self.finding(fault, pieces);
        let mut worst = amount(finding.outward);
        for &(point, normal) in pieces.iter().flat_map(|piece| &piece.corners) {
            if fault.gravity(amount(normal)) > fault.gravity(worst) + tolerance::SLACK {
                (worst, finding.place, finding.outward) = (amount(normal), point, unit(normal));
            }
        }
        Finding { amount: Some(worst), ..finding }
    }

    fn report(&self, mut findings: Vec<Finding>, mut marked: Vec<Marked>) -> Report {
        let gravity = |finding: &Finding| finding.fault.gravity(finding.amount.unwrap_or(0.0)) as f32;
        findings.sort_by(|a, b| {
            a.fault
                .cmp(&b.fault)
                .then(gravity(b).total_cmp(&gravity(a)))
                .then((b.area as f32).total_cmp(&(a.area as f32)))
        });
        marked.sort_by_key(|each| each.0.tile);
        let mut mesh = Mesh { edges: self.edges.clone(), ..Mesh::default() };
        let (mut faults, mut ends) = (Vec::new(), vec![0; self.shape.faces().len()]);
        for (piece, fault) in marked {
            let first = mesh.points.len() as u32;
            mesh.points.extend(piece.corners.iter().map(|corner| corner.0));
            mesh.normals.extend(piece.corners.iter().map(|corner| unit(corner.1)));
            mesh.triangles.extend((first + 2..mesh.points.len() as u32).map(|last| [first, last - 1, last]));
            faults.resize(mesh.triangles.len(), fault);
            self.tiles[piece.tile].face.into_iter().for_each(|face| ends[face] = faults.len());
        }
        for end in ends {
            let start = mesh.faces.last().map_or(0, |range| range.end);
            mesh.faces.push(start..end.max(start));
        }
        Report { findings, mesh, faults }
    }
}
