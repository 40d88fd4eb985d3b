//! Where a ray first meets a shape.

use super::cell::{Cell, Owner};
use super::{Gauge, Spot};
use crate::geometry::{Path, Probe, Surface};
use crate::intersect::{sheet_contacts, surface_contacts};
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::{NEAR, SLACK, fuzz};
use crate::numeric::*;
use crate::topology::{Bounded, Place};
use smallvec::SmallVec;

/// A ray that meets a face at a smaller sine only touches it.
const GRAZE: f64 = 1e-5;
/// A spline that is this close to a quadric is that quadric, to a ray.
const ALIKE: f64 = 1e-6;

/// Where a ray passes through a face.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub spot: Spot,
    pub distance: f64,
}

/// Whether a line comes within a cell's slack of it.
fn passes(cell: &Cell, frame: &Frame) -> bool {
    let seen = cell.corners.map(|corner| frame.local(corner).truncate().extend(0.0));
    triangle::nearest(seen, Vec3::zero()).magnitude2() <= cell.slack * cell.slack
}

/// Whether a surface runs so nearly along a direction everywhere that a ray that way can only touch it.
fn runs_along(surface: &Surface, direction: Vec3) -> bool {
    match surface {
        Surface::Plane(frame) => frame.z.dot(direction).abs() < GRAZE / 2.0,
        Surface::Cylinder { frame, .. } => frame.z.cross(direction).magnitude() < GRAZE / 2.0,
        _ => false,
    }
}

/// The stretch of a line that is within a cell's slack of its box and of its plane.
fn stretch_near(cell: &Cell, origin: Vec3, direction: Vec3, whole: Range) -> Option<Range> {
    let [from, to] = cell.bounds().clip(origin, direction, whole)?;
    let normal = unit(triangle::normal(cell.corners));
    let (height, rate) = ((origin - cell.corners[0]).dot(normal), direction.dot(normal));
    let (middle, half) = (-height / rate, cell.slack / rate.abs());
    // Where it runs along the plane these are not numbers, and the box alone decides.
    Some([from.max(middle - half), to.min(middle + half)]).filter(|range| range[0] < range[1])
}

impl Gauge {
    /// A face's surface, in the simplest form that is alike.
    fn plain_surface(&self, index: usize) -> &Surface {
        let face = &self.shape.faces()[index];
        let plain = once(&self.plain[index], || {
            (!face.surface().is_analytic()).then(|| face.surface().recognize(&face.rect(), ALIKE)).flatten()
        });
        plain.as_ref().unwrap_or(face.surface())
    }

    fn on_face(&self, index: usize, cell: &Cell, ray: Path) -> impl Iterator<Item = Hit> {
        let (face, tolerance) = (&self.shape.faces()[index], fuzz(ray.ends()[0]));
        let plain = self.plain_surface(index);
        let near = (!plain.is_analytic()).then(|| plain.parameters(cell.corners.iter().sum::<Vec3>() / 3.0, None));
        let contacts = match near {
            Some(near) => sheet_contacts(&ray, plain, near, face.bounding_box(), tolerance),
            None => surface_contacts(&ray, plain, face.bounding_box(), tolerance),
        };
        contacts.into_iter().filter_map(move |contact| {
            let mut probe = Probe::near(face.surface(), near);
            let signed = probe.signed_distance(contact.point);
            let normal = signed.normal * sign(!face.is_reversed());
            let through =
                contact.t > 0.0 && contact.slope.abs() > GRAZE && signed.distance <= 2.0 * (ALIKE + tolerance);
            (through && face.locate(contact.point, 0.0, probe.last()) != Place::Outside)
                .then_some(Hit { spot: Spot { point: contact.point, normal, face: Some(index) }, distance: contact.t })
        })
    }

    /// The first place that is `wanted`, of those at which a ray passes through a face. `direction` is a unit vector.
    pub fn cast(&self, origin: Vec3, direction: Vec3, wanted: impl Fn(&Hit) -> bool) -> Option<Hit> {
        self.search(origin, direction, &wanted, false)
    }

    /// Whether there is such a place.
    pub fn is_blocked(&self, origin: Vec3, direction: Vec3, wanted: impl Fn(&Hit) -> bool) -> bool {
        self.search(origin, direction, &wanted, true).is_some()
    }

    fn search(&self, origin: Vec3, direction: Vec3, wanted: &dyn Fn(&Hit) -> bool, takes_any: bool) -> Option<Hit> {
        let boxes = self.boxes.get_or_init(|| BoxIndex::new(self.cells.iter().map(|cell| cell.bounds().grown(SLACK))));
        let length = 1.01 * boxes.bounds().grown(NEAR).clip(origin, direction, [0.0, f64::MAX])?[1];
        let (ray, frame) = (Path::between(origin, origin + direction * length), Frame::new(origin, direction));
        let (mut tried, mut best) = (SmallVec::<[(usize, Range); 8]>::new(), None::<Hit>);
        boxes.along(origin, direction, &mut |cell| {
            let mut offer = |hit: Hit| {
                if best.is_none_or(|best| hit.distance < best.distance) && wanted(&hit) {
                    best = Some(hit);
                }
            };
            match &self.cells[cell] {
                cell if cell.slack == 0.0 => {
                    let met = triangle::pierced(cell.corners, origin, direction).filter(|&distance| distance > 0.0);
                    let hit =
                        met.map(|distance| Hit { spot: self.spot(cell, origin + direction * distance), distance });
                    hit.into_iter().filter(|hit| hit.spot.normal.dot(direction).abs() > GRAZE).for_each(offer);
                }
                cell @ Cell { owner: Owner::Face(face), .. } => {
                    let plain = self.plain_surface(*face);
                    // A freeform surface is dear to ask, and a coil's box holds far more of the ray than its cells do.
                    let (near, margin) = match plain.is_analytic() {
                        true => (Some(ray.range()).filter(|_| !runs_along(plain, direction)), 0.0),
                        false => (stretch_near(cell, origin, direction, ray.range()), 2.0 * cell.slack),
                    };
                    let is_new = |[from, to]: &Range| {
                        !tried.iter().any(|(old, range)| old == face && range[0] <= *from && *to <= range[1])
                    };
                    if let Some([from, to]) = near.filter(|near| is_new(near) && passes(cell, &frame)) {
                        let range = [(from - margin).max(0.0), to + margin];
                        tried.push((*face, range));
                        self.on_face(*face, cell, ray.part(range)).for_each(&mut offer);
                    }
                }
                _ => {}
            }
            best.map_or(length, |best| if takes_any { 0.0 } else { best.distance })
        });
        best
    }
}
