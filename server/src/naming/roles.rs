//! What each face of a new solid is to it: its top, a side, a counterbore.

use crate::figures::SAME_PLACE;
use crate::scene::Origin;
use kernel_adapter::geometry::Surface;
use kernel_adapter::numeric::{InnerSpace, MetricSpace};
use kernel_adapter::{Extruded, Face, Region, Shape, Vec3};
use std::collections::HashMap;

/// What the faces of a new solid are to it.
pub enum Roles {
    Box,
    /// With the way from its bottom to its top.
    Round(Vec3),
    /// With the names of the caps, if it has them. Those are its last faces.
    Swept(Option<[&'static str; 2]>),
    /// Several straight sweeps, with their way.
    Prisms(Vec3),
    /// With the way in.
    Drill(Vec3),

    /// Those of some faces, by index, and then those of the rest.
    Given(HashMap<usize, String>, Box<Roles>),
}

impl Roles {
    fn given<'a>(self, roles: impl IntoIterator<Item = (usize, &'a str)>) -> Self {
        Self::Given(roles.into_iter().map(|(face, role)| (face, Origin::named(role, 0).stem)).collect(), self.into())
    }

    /// Those of a solid whose start and end are plane faces. Each is given by a point of its plane, and a way out through it.
    pub fn ending(shape: &Shape, ends: [(Vec3, Vec3); 2]) -> Self {
        let is_at = |face: &Face, (point, out): (Vec3, Vec3)| {
            face.normal().is_some_and(|normal| {
                normal.dot(out) > SAME_PLACE && normal.dot(face.center() - point).abs() < SAME_PLACE
            })
        };
        let role = |(index, face): (usize, &Face)| {
            let apart = |end: &usize| face.center().distance2(ends[*end].0);
            let end = (0..2).filter(|&end| is_at(face, ends[end])).min_by(|a, b| apart(a).total_cmp(&apart(b)))?;
            Some((index, ["start", "end"][end]))
        };
        Self::Swept(None).given(shape.faces().iter().enumerate().filter_map(role))
    }

    pub fn of_extrusion(made: &Extruded) -> Self {
        let [bottom, top] = [0, 1].map(|end| made.ends[end].iter().map(move |&face| (face, ["bottom", "top"][end])));
        let sides = Vec::from_iter(
            (0..made.shape.faces().len()).filter(|face| made.ends.iter().all(|end| !end.contains(face))),
        );
        Self::Swept(None).given(bottom.chain(top).chain((sides.len() == 1).then(|| (sides[0], "side"))))
    }

    /// Those of the tool that embosses a face. Its top is the floor of an engraving.
    pub fn of_relief(tool: &Shape, base: &Face, depth: f64) -> Self {
        let is_top = |&face: &usize| {
            let point = tool.faces()[face].middle().0;
            (base.nearest(point).distance(point) - depth.abs()).abs() < SAME_PLACE
        };
        Self::Swept(None).given((0..tool.faces().len()).filter(is_top).map(|face| (face, "top")))
    }

    /// A solid with these roles, but for the faces that named segments of its profiles have given.
    pub fn drawn(self, shape: Shape, profiles: &[Region]) -> (Shape, Self) {
        let roles = self.given(profiles.iter().flat_map(|profile| profile.named_faces(&shape)));
        (shape, roles)
    }

    pub fn of(&self, shape: &Shape, index: usize) -> String {
        let (faces, face) = (shape.faces(), &shape.faces()[index]);
        let radius =
            |face: &Face| if let Surface::Cylinder { radius, .. } = face.surface() { *radius } else { f64::MAX };
        match (self, face.normal()) {
            (Self::Box, _) => ["-x", "+x", "-y", "+y", "-z", "+z"][index].into(),
            (Self::Round(up), Some(normal)) => if normal.dot(*up) > 0.0 { "top" } else { "bottom" }.into(),
            (Self::Round(_), None) => "side".into(),
            (Self::Swept(Some(caps)), _) if index + 2 >= faces.len() => caps[index + 2 - faces.len()].into(),
            (Self::Swept(caps), _) if faces.len() == 1 + caps.map_or(0, |caps| caps.len()) => "side".into(),
            (Self::Prisms(way), Some(normal)) if normal.dot(*way).abs() > SAME_PLACE * way.magnitude() => {
                Self::Round(*way).of(shape, index)
            }
            (Self::Swept(_) | Self::Prisms(_), _) => format!("side{}", index + 1),
            (Self::Drill(way), normal) => {
                match (faces.iter().all(|other| other.center().dot(*way) <= face.center().dot(*way)), normal) {
                    (true, _) => "bottom",
                    (_, Some(normal)) if normal.dot(*way) < 0.0 => "top",
                    (_, Some(_)) => "seat",
                    _ if radius(face) == f64::MAX => "countersink",
                    _ if faces.iter().any(|other| radius(other) < radius(face)) => "counterbore",
                    _ => "side",
                }
                .into()
            }
            (Self::Given(known, rest), _) => known.get(&index).cloned().unwrap_or_else(|| rest.of(shape, index)),
        }
    }
}
