//! A cut thread as the plain rod or bore that it was, which is how a drawing shows it.
//!
//! A ring that holds all of the thread is taken out, and so no flank is intersected. The part of the ring that the rod or the
//! bore had is put back.

use super::designation::Thread;
use crate::geometry::Surface;
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::{NEAR, OBLIQUE};
use crate::numeric::*;
use crate::ops::sketch::wire::Wire;
use crate::topology::Shape;
use std::collections::BTreeSet;

/// The ring goes past the thread by these shares of the pitch: along the axis, and across it.
const MARGIN: [f64; 2] = [0.04, 0.2];

/// The part of a convex polygon that is behind a line, which is given by a point and a normal.
fn behind(polygon: &[Vec2], (point, normal): (Vec2, Vec2)) -> Vec<Vec2> {
    let (mut kept, height) = (Vec::new(), |corner: Vec2| (corner - point).dot(normal));
    for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        kept.extend((height(a) <= NEAR).then_some(a));
        if height(a).min(height(b)) < -NEAR && height(a).max(height(b)) > NEAR {
            kept.push(a + (b - a) * (height(a) / (height(a) - height(b))));
        }
    }
    kept
}

impl Shape {
    /// The shape without the groove of a thread, whose crests are given by index.
    #[doc(hidden)]
    pub fn without_thread(&self, crests: &[usize], thread: &Thread) -> Result<Self> {
        let span = Thread { length: None, ..*thread }.span(self, crests)?;
        let (axis, pitch) = (Frame::new(span.ends[0], unit(span.ends[1] - span.ends[0])), thread.pitch);
        let profile = |point: Vec3| Vec2::new(axis.local(point).truncate().magnitude(), axis.local(point).z);
        let is_coaxial = |face: usize| match self.faces()[face].surface() {
            Surface::Plane(frame) => frame.z.cross(axis.z).magnitude() < NEAR,
            other => {
                other.frame().is_some_and(|own| own.z.cross(axis.z).magnitude() < NEAR && profile(own.origin).x < NEAR)
            }
        };
        let beside =
            |face: usize| self.edges_of_face(face).into_iter().flat_map(|edge| self.index().faces_at[edge].clone());
        let is_flank = |face: &usize| !self.faces()[*face].surface().is_analytic();
        let mut flanks = BTreeSet::from_iter(crests.iter().flat_map(|&crest| beside(crest)).filter(is_flank));
        // With the root between them.
        flanks.extend(Vec::from_iter(flanks.iter().flat_map(|&flank| beside(flank)).filter(is_flank)));
        let corners = flanks.iter().flat_map(|&face| self.faces()[face].coedges());
        let groove = Rect::of(corners.flat_map(|used| used.edge.path().nodes()).map(|node| profile(node.1)));
        let cut_into = || Error::argument("something else cuts into the thread").at(span.ends[0]);
        if flanks.is_empty() || groove.width(0) > pitch {
            return Err(cut_into());
        }
        let rectangle = |[inner, outer]: Range| {
            let [low, high] = [groove.0[1][0] - MARGIN[0] * pitch, groove.0[1][1] + MARGIN[0] * pitch];
            vec![Vec2::new(inner, low), Vec2::new(outer, low), Vec2::new(outer, high), Vec2::new(inner, high)]
        };
        let radii = [groove.0[0][0] - MARGIN[1] * pitch, groove.0[0][1] + MARGIN[1] * pitch];
        let mut ring = rectangle(radii);
        let mut plug = rectangle(if span.is_inside { [span.radius, radii[1]] } else { [radii[0], span.radius] });
        for face in BTreeSet::from_iter(flanks.iter().flat_map(|&flank| beside(flank))).difference(&flanks) {
            let (own, (point, outward)) = (&self.faces()[*face], self.faces()[*face].middle());
            let line = (
                profile(point),
                Vec2::new(outward.dot(unit(across(point - axis.origin, axis.z))), outward.dot(axis.z)),
            );
            match own.surface() {
                Surface::Plane(_) if is_coaxial(*face) => (ring, plug) = (behind(&ring, line), behind(&plug, line)),
                Surface::Cone { .. } if is_coaxial(*face) => plug = behind(&plug, line),
                Surface::Cylinder { .. } if is_coaxial(*face) => {}
                // The end of the groove.
                Surface::Plane(_)
                    if own.area() < pitch * pitch && (point - axis.origin).dot(outward).abs() < OBLIQUE => {}
                _ => return Err(cut_into()),
            }
        }
        let solid = |outline: &[Vec2]| {
            let points = Vec::from_iter(outline.iter().map(|point| axis.origin + axis.x * point.x + axis.z * point.y));
            Self::revolve(&Wire::polygon(&points, true)?, axis.origin, axis.z, TAU)
        };
        self.subtract(&solid(&ring)?)?.union(&solid(&plug)?)
    }
}
