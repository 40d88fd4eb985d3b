//! An exact solid for a closed mesh.
//!
//! ```text
//!   triangles ──► regions ──► borders ──► regular surfaces ──► edges and vertices ──► the gate ──► deviation
//!                 fit/        layout      regular, spline      curves, corners
//! ```
//!
//! The mesh says only what is next to what. Every edge and vertex is worked out from the surfaces.

mod chart;
mod closed;
mod contact;
mod corners;
mod curves;
mod layout;
mod regular;
mod relations;
mod spline;

use crate::fit::{Kind, Primitive, Segmentation};
use crate::numbers::{centroid, least_by, most, rms, thinned};
use crate::skin::Skin;
use crate::{Error, Result};
use kernel_adapter::geometry::Surface;
use kernel_adapter::interop::{Carrier, HalfEdge, Patch, Patchwork, enclosed};
use kernel_adapter::numeric::*;
use kernel_adapter::{MeshQuality, Shape};
use layout::Layout;

/// The most faces of a fitted solid.
const MOST_FACES: usize = 5000;
/// The worst place is sought, not bounded, so the deviation that is reported is this much more than was found.
const MARGIN: f64 = 1.05;

/// A solid, and how well it stands for its mesh.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fitted {
    /// It is valid.
    pub shape: Shape,
    /// The one that was given, or else one that the noise and the coarseness of the mesh suggest.
    pub tolerance: f64,
    /// The greatest distance from the mesh to the solid, or back. It is within the tolerance.
    pub deviation: f64,
    /// Where that is.
    pub worst_point: Vec3,
    /// The root mean square of the distance from the mesh to the solid.
    pub rms: f64,
    /// The standard deviation of the mesh's vertices from the surface, as it was estimated.
    pub noise: f64,
}

/// A face to be.
struct Sheet {
    triangles: Vec<u32>,
    /// None for a spline.
    primitive: Option<Primitive>,
    surface: Surface,
}

impl Sheet {
    fn of(primitive: Primitive, triangles: Vec<u32>) -> Self {
        let Primitive { frame, radius, second, .. } = primitive;
        // Faces round one axis get their seams on one side.
        let lean = Vec3::new(0.31, 0.53, 0.79);
        let frame =
            Frame::with_x(frame.origin, frame.z, Frame::new(frame.origin, frame.z * sign(frame.z.dot(lean) > 0.0)).x);
        let surface = match primitive.kind {
            Kind::Plane => Surface::Plane(frame),
            Kind::Cylinder => Surface::Cylinder { frame, radius },
            Kind::Cone => Surface::Cone { frame, radius, angle: second },
            Kind::Sphere => Surface::Sphere { frame, radius },
            Kind::Torus => Surface::Torus { frame, major: radius, minor: second },
        };
        Self { triangles, primitive: Some(Primitive { frame, ..primitive }), surface }
    }

    /// The height of a point over it, and its normal there.
    fn over(&self, point: Vec3) -> (f64, Vec3) {
        let of_spline = || Some(self.surface.signed_distance(point)).map(|signed| (signed.height, signed.normal));
        self.primitive
            .map(|own| (own.height(point), own.normal(point)))
            .or_else(of_spline)
            .unwrap_or((0.0, Vec3::zero()))
    }

    fn patch(&self, skin: &Skin, half_edges: Vec<HalfEdge>) -> Patch {
        let outward = |triangle: u32| triangle::normal(skin.corners(triangle)).dot(self.over(skin.middle(triangle)).1);
        let carrier = match self.surface {
            Surface::Torus { frame, major, minor } => Carrier::torus(frame, major, minor),
            _ => Carrier::Surface(self.surface.clone()),
        };
        Patch {
            carrier,
            reversed: thinned(&self.triangles, 50).into_iter().map(outward).sum::<f64>() < 0.0,
            half_edges,
        }
    }

    /// How far its triangles are from it, at most, if it is a primitive. A spline must not set its own tolerance.
    fn gap(&self, skin: &Skin) -> f64 {
        most(
            self.primitive
                .iter()
                .flat_map(|primitive| self.triangles.iter().map(|&triangle| skin.gap(triangle, primitive))),
        )
    }

    fn name(&self) -> &'static str {
        self.primitive.map_or("freeform face", |primitive| primitive.kind.name())
    }
}

/// A point in the midst of some triangles, and on one of them.
fn place_of(skin: &Skin, triangles: &[u32]) -> Vec3 {
    let middles = Vec::from_iter(thinned(triangles, 500).into_iter().map(|triangle| skin.middle(triangle)));
    let center = centroid(&middles);
    least_by(middles, |middle| middle.distance(center)).unwrap_or(center)
}

/// The valid solid inside some faces.
fn admitted(skin: &Skin, sheets: &[Sheet], work: &Patchwork) -> Result<Shape> {
    let named = |(face, sheet): (kernel_adapter::Result<_>, &Sheet)| {
        face.map_err(|error| {
            Error::at(
                format!(
                    "the {} of {} triangles cannot be bounded: {}",
                    sheet.name(),
                    sheet.triangles.len(),
                    error.message
                ),
                place_of(skin, &sheet.triangles),
            )
        })
    };
    let faces = work.sew().faces.into_iter().zip(sheets).map(named).collect::<Result<Vec<_>>>()?;
    let shape = Shape::foreign(enclosed(&faces)?);
    match shape.findings().first() {
        Some(finding) => Err(Error::at(
            format!("the fitted faces make no valid solid: {}", finding.message),
            finding.place.map_or(skin.bounds.center(), Vec3::from),
        )),
        None => Ok(shape),
    }
}

/// Finds the planes, cylinders, cones, spheres and tori of a closed mesh, fits splines to the rest, and makes a solid of them.
///
/// What is parallel, coaxial, tangent, equal or round within the mesh's noise is made exactly so. A prism with up to ten sides
/// stays a prism. A solid that would be farther from the mesh than the `tolerance` is refused, with the place.
pub fn fit_solid(mesh: &Shape, tolerance: Option<f64>) -> Result<Fitted> {
    if tolerance.is_some_and(|given| !(tolerance::SMALLEST..=tolerance::LARGEST).contains(&given)) {
        return Err(Error::new(format!(
            "the tolerance must be from {} to {}",
            tolerance::SMALLEST,
            tolerance::LARGEST
        )));
    }
    let skin = closed::closed_skin(mesh)?;
    let Segmentation { grain, regions, others } = Segmentation::new(&skin, tolerance);
    if regions.len() + others.len() > MOST_FACES {
        return Err(Error::new(format!(
            "it has {} faces, and the limit is {MOST_FACES}",
            regions.len() + others.len()
        )));
    }
    let groups = Vec::from_iter(regions.iter().map(|region| &region.triangles).chain(&others));
    let layout = Layout::new(&skin, &groups, &regions, grain);
    let (primitives, contacts) = regular::regular(&skin, &regions, &layout, grain);
    let mut sheets = Vec::from_iter(
        primitives.into_iter().zip(regions).map(|(primitive, region)| Sheet::of(primitive, region.triangles)),
    );
    let surfaces = map_all(&Vec::from_iter((sheets.len()..).zip(&others)), |&(face, triangles)| {
        let own = layout.borders.iter().filter(|border| border.faces.contains(&face));
        let borders = Vec::from_iter(
            own.map(|border| (border, sheets.get(border.faces[0]).and_then(|beyond| beyond.primitive.as_ref()))),
        );
        spline::fitted(&skin, triangles, &borders, grain)
    });
    for (surface, triangles) in surfaces.into_iter().zip(others) {
        sheets.push(Sheet { surface: surface?, primitive: None, triangles });
    }
    let tolerance =
        tolerance.unwrap_or_else(|| 2.0 * most(map_all(&sheets, |sheet| sheet.gap(&skin))).max(grain.sagitta()));
    let shape = admitted(
        &skin,
        &sheets,
        &curves::Builder { skin: &skin, sheets: &sheets, grain, tolerance }.patchwork(layout, &contacts)?,
    )?;
    let solid = Skin::of(&shape, MeshQuality::new((2e-4 * skin.size()).max(tolerance::FINEST_MESH), 0.3))?;
    let (there, back) = (solid.departures(&skin, 3000, false), skin.departures(&solid, 2000, false));
    let peaks = [solid.farthest_of(&skin, &there, 30_000), skin.farthest_of(&solid, &back, 3000)];
    let (worst_point, found) = if peaks[0].1 > peaks[1].1 { peaks[0] } else { peaks[1] };
    let deviation = MARGIN * found + grain.rounding;
    if deviation > tolerance {
        return Err(Error::at(
            format!("the solid would be {deviation:.4} from the mesh, and the tolerance is {tolerance:.4}"),
            worst_point,
        ));
    }
    Ok(Fitted {
        shape,
        tolerance,
        deviation,
        worst_point,
        rms: rms(there.iter().map(|each| each.distance)),
        noise: grain.noise,
    })
}
