//! Cuts by a plane.

use super::boolean::Boolean;
use super::sketch::region::Region;
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::tolerance::{NEAR, PARALLEL};
use crate::numeric::*;
use crate::topology::{Face, History, Shape};

impl Shape {
    /// A solid that holds all of the shape on one side of a plane.
    pub(crate) fn half_space(&self, origin: Vec3, normal: Vec3) -> Result<Self> {
        let bounds = self.bounding_box();
        let height = (bounds.center() - origin).dot(normal);
        Self::cylinder(bounds.center() - normal * height, normal, bounds.diagonal(), bounds.diagonal() + height.abs())
    }

    /// The separate solids that a plane cuts it into.
    pub fn split_by(&self, plane: &Plane) -> Result<(Self, History)> {
        self.boolean(Boolean::Split, &[self.half_space(plane.origin(), plane.normal())?]).map_err(Error::unnamed)
    }

    /// The part of it that is behind a plane.
    pub fn behind(&self, plane: &Plane) -> Result<(Self, History)> {
        self.boolean(Boolean::Intersect, &[self.half_space(plane.origin(), -plane.normal())?]).map_err(Error::unnamed)
    }

    /// The area in which a plane cuts it. Where the plane holds a face, that is as it is just behind the plane, unless all of the
    /// shape is in front.
    pub fn section(&self, plane: &Plane) -> Result<Region> {
        let is_in_front = self.transformed(&plane.placement().inverse())?.bounds().min.z > -NEAR;
        let outward = plane.normal() * sign(!is_in_front);
        let missed = || Error::new(ErrorKind::Empty, "the plane does not cut the shape").at(plane.origin());
        let half = self.behind(&Plane::new(plane.origin(), outward, None)?);
        let half = half.map_err(|error| if error.kind == ErrorKind::Empty { missed() } else { error })?.0;
        let is_cut = |face: &&Face| {
            face.normal().is_some_and(|normal| normal.distance(outward) < PARALLEL)
                && plane.0.local(face.center()).z.abs() < NEAR
        };
        Region::of_faces(half.faces().iter().filter(is_cut), plane.normal()).map_err(|_| missed())
    }
}
