//! Areas of a plane. They are combined and offset as thin slabs, by the operations on solids.

use super::profile;
use super::wire::{JOINT, Leg, Wire};
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::{NEAR, PARALLEL};
use crate::numeric::*;
use crate::ops::boolean::Boolean;
use crate::ops::offset::Join;
use crate::topology::{Face, Loop, Shape};

/// An area of a plane, which may have holes and be in several pieces.
#[derive(Clone, Debug)]
pub struct Region {
    /// For each piece, its outline and then its holes.
    pub(crate) pieces: Vec<Vec<Wire>>,
}

impl Region {
    /// What a closed plane wire encloses.
    pub fn new(outline: &Wire) -> Result<Self> {
        profile::face(profile::closed_plane(outline, &[])?, outline, &[])
            .map(|_| Self { pieces: vec![vec![outline.clone()]] })
    }

    /// From pieces that each have an outline and then holes, and may overlap.
    #[doc(hidden)]
    pub fn of_pieces(pieces: Vec<Vec<Wire>>) -> Result<Self> {
        match pieces.is_empty() || pieces.iter().any(Vec::is_empty) {
            true => Err(Error::argument("there is no outline")),
            false => Ok(Self { pieces }),
        }
    }

    /// Its outlines and holes.
    pub fn wires(&self) -> impl Iterator<Item = &Wire> {
        self.pieces.iter().flatten()
    }

    /// The solids that it sweeps out along a straight line.
    pub fn extrude(&self, along: Vec3, length: f64) -> Result<Shape> {
        self.solids(|piece| Shape::extrude(&piece[0], &piece[1..], along, length))
    }

    /// The solids that it sweeps out as it turns about an axis. See [`Shape::revolve`].
    pub fn revolve(&self, origin: Vec3, axis: Vec3, angle: f64) -> Result<Shape> {
        self.hollowed(|wire| Shape::revolve(wire, origin, axis, angle))
    }

    /// The union of what is made of each piece.
    pub(crate) fn solids(&self, make: impl Fn(&[Wire]) -> Result<Shape> + Sync) -> Result<Shape> {
        match &map_all(&self.pieces, |piece| make(piece)).into_iter().collect::<Result<Vec<_>>>()?[..] {
            [only] => Ok(only.clone()),
            all => Ok(all[0].boolean(Boolean::Union, &all[1..])?.0),
        }
    }

    /// What is made of the outlines, less what is made of their holes.
    pub(crate) fn hollowed(&self, make: impl Fn(&Wire) -> Result<Shape> + Sync) -> Result<Shape> {
        self.solids(|piece| Shape::less(&piece.iter().map(&make).collect::<Result<Vec<_>>>()?))
    }

    pub(crate) fn plane(&self) -> Result<Frame> {
        profile::plane_of(&Vec::from_iter(self.wires()))
    }

    /// The normal of its plane. See [`Wire::normal`].
    pub fn normal(&self) -> Result<Vec3> {
        self.pieces[0][0].normal()
    }

    /// The least box that holds it.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.wires().map(Wire::bounds))
    }

    /// Its centroid.
    pub fn center(&self) -> Result<Vec3> {
        let normal = self.plane()?.z;
        Ok(self.extrude(normal, 1.0)?.inertia().map_or(self.bounds().center(), |slab| slab.center - normal / 2.0))
    }

    /// The area of some faces of one plane, which are seen from the side `up`.
    pub(crate) fn of_faces<'a>(faces: impl Iterator<Item = &'a Face>, up: Vec3) -> Result<Self> {
        let wire = |each: &Loop| {
            Wire::new(
                each.coedges().map(|used| Leg { path: used.edge.path().clone(), forward: used.forward }).collect(),
            )
            .facing(up)
        };
        let piece = |face: &Face| {
            [&face.outer().1]
                .into_iter()
                .chain(face.loops().iter().filter(|each| !each.is(&face.outer().1)))
                .map(wire)
                .collect()
        };
        Self::of_pieces(faces.map(piece).collect())
    }

    /// What a slab stands on, as if it were drawn with some regions.
    fn under(slab: &Shape, plane: &Frame, drawn: &[&Self]) -> Result<Self> {
        let is_under = |face: &&Face| face.normal().is_some_and(|normal| normal.dot(plane.z) < -0.999);
        let mut region = Self::of_faces(slab.faces().iter().filter(is_under), drawn[0].normal()?)?;
        let names = drawn.iter().flat_map(|region| region.wires()).flat_map(|wire| wire.drawing.names.clone());
        region.pieces[0][0].drawing.names.extend(names);
        Ok(region)
    }

    /// The faces of a solid that its named segments have given, each with the name.
    pub fn named_faces(&self, solid: &Shape) -> Vec<(usize, &str)> {
        let is_cap = |face: usize| {
            let normals = solid.faces()[face].normal().zip(self.plane().ok());
            normals.is_some_and(|(normal, plane)| normal.cross(plane.z).magnitude() < PARALLEL)
        };
        let names = self.wires().flat_map(|wire| &wire.drawing.names);
        names
            .filter_map(|(name, place)| Some((solid.faces_through(*place, NEAR).find(|&face| !is_cap(face))?, &**name)))
            .collect()
    }

    /// The area that some regions of one plane cover between them.
    pub fn union_of(regions: &[Self]) -> Result<Self> {
        let all = Self::of_pieces(regions.iter().flat_map(|region| region.pieces.clone()).collect())?;
        all.plane().and_then(|_| all.apart())
    }

    /// The same area, in pieces that do not overlap.
    pub(crate) fn apart(&self) -> Result<Self> {
        match BoxIndex::new(self.pieces.iter().map(|piece| piece[0].bounds().grown(JOINT))).pairs().next() {
            Some(_) => self.clone().merged(&self.plane()?),
            None => Ok(self.clone()),
        }
    }

    /// Its area.
    pub fn area(&self) -> Result<f64> {
        Ok(self.extrude(self.plane()?.z, 1.0)?.volume())
    }

    /// Its union, difference or intersection with a region of the same plane.
    pub fn boolean(&self, operation: Boolean, other: &Self) -> Result<Self> {
        let plane = self.plane()?;
        if let Some(off) = other
            .wires()
            .flat_map(|wire| &wire.legs)
            .flat_map(|leg| [0.0, 0.3, 0.6].map(|share| leg.point(share)))
            .find(|&point| plane.local(point).z.abs() > JOINT)
        {
            return Err(Error::argument("the profiles are not in one plane").at(off));
        }
        Self::under(
            &self.extrude(plane.z, 1.0)?.boolean(operation, &[other.extrude(plane.z, 1.0)?])?.0,
            &plane,
            &[self, other],
        )
    }

    /// The region with its border moved outward, or inward if `by` is negative. Sharp corners stay sharp.
    pub fn offset(&self, by: f64) -> Result<Self> {
        self.offset_joined(by, Join::Sharp)
    }

    /// The same, with a choice of what becomes of the corners that open. Pieces may part, merge or vanish.
    pub fn offset_joined(&self, by: f64, join: Join) -> Result<Self> {
        let plane = self.plane()?;
        let slab = self.extrude(plane.z, 1.0)?;
        let is_wall = |&face: &usize| slab.faces()[face].normal().is_none_or(|normal| normal.dot(plane.z).abs() < 0.5);
        let moved = slab.offset_joined(&Vec::from_iter((0..slab.faces().len()).filter(is_wall)), by, join);
        let (grown, _) = moved.map_err(|error| match error.kind {
            ErrorKind::Empty => Error { message: "nothing is left of the profile".into(), ..error },
            _ => error.unnamed(),
        })?;
        Self::under(&grown, &plane, &[self])
    }

    /// The area that some pieces cover between them.
    pub(super) fn merged(self, plane: &Frame) -> Result<Self> {
        if self.pieces.len() == 1 { Ok(self) } else { Self::under(&self.extrude(plane.z, 1.0)?, plane, &[&self]) }
    }

    /// A moved, turned, mirrored or scaled copy.
    pub fn transformed(&self, by: &Transform) -> Result<Self> {
        self.with_wires(|wire| wire.transformed(by))
    }

    pub(crate) fn with_wires(&self, change: impl Fn(&Wire) -> Result<Wire>) -> Result<Self> {
        let piece = |piece: &Vec<Wire>| piece.iter().map(&change).collect();
        self.pieces.iter().map(piece).collect::<Result<_>>().map(|pieces| Self { pieces })
    }
}

impl Face {
    /// The plane of a plane face: at its centroid, and with its outward normal.
    pub fn plane(&self) -> Result<Plane> {
        let normal = self.normal().ok_or_else(|| Error::argument("the face is not plane").at(self.middle().0))?;
        Plane::new(self.center(), normal, None)
    }

    /// The area of a plane face, seen from outside.
    pub fn outline(&self) -> Result<Region> {
        Region::of_faces([self].into_iter(), self.plane()?.normal())
    }
}
