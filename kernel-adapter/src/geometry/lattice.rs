//! A surface at every crossing of some parameter lines. What depends on one parameter alone is worked out once for its line.

use super::Surface;
use crate::numeric::*;
use smallvec::SmallVec;

/// Takes the numbers of two lines, and the point and the derivatives where they cross.
pub type Visit<'a> = &'a mut dyn FnMut(usize, usize, [Vec3; 3]);

impl Surface {
    /// Visits each v of the first u, then each of the next.
    pub(crate) fn lattice(&self, us: &[f64], vs: &[f64], visit: Visit) {
        match self {
            Self::Freeform(freeform) => freeform.lattice(us, vs, visit),
            Self::Cylinder { frame, .. }
            | Self::Cone { frame, .. }
            | Self::Sphere { frame, .. }
            | Self::Torus { frame, .. } => {
                let profiles = SmallVec::<[_; 16]>::from_iter(vs.iter().map(|&v| self.profile(v)));
                for (i, radial) in us.iter().map(|&u| frame.radial(u)).enumerate() {
                    profiles.iter().enumerate().for_each(|(j, &profile)| visit(i, j, turned(frame, radial, profile)));
                }
            }
            Self::Plane(_) => point_by_point(us, vs, &|uv| self.at(uv), visit),
        }
    }

    /// The points that [`Self::lattice`] visits.
    pub(crate) fn lattice_points(&self, us: &[f64], vs: &[f64]) -> Vec<Vec3> {
        let mut points = Vec::with_capacity(us.len() * vs.len());
        self.lattice(us, vs, &mut |_, _, at| points.push(at[0]));
        points
    }
}

/// A point of a round surface and its derivatives, from the directions at its u and the profile at its v.
#[inline]
pub fn turned(frame: &Frame, (radial, round): (Vec3, Vec3), [out, up, d_out, d_up]: [f64; 4]) -> [Vec3; 3] {
    [frame.origin + radial * out + frame.z * up, round * out, radial * d_out + frame.z * d_up]
}

pub fn point_by_point(us: &[f64], vs: &[f64], at: &dyn Fn(Vec2) -> [Vec3; 3], visit: Visit) {
    for (i, &u) in us.iter().enumerate() {
        vs.iter().enumerate().for_each(|(j, &v)| visit(i, j, at(Vec2::new(u, v))));
    }
}
