//! Raises a profile on a face, or sinks it in.
//!
//! On a cylinder or a cone it is wrapped like a label, so that it keeps its lengths, and thickened. On anything else it is
//! projected: the face is thickened, and cut to the profile's prism.

use super::boolean::Boolean;
use super::sketch::profile;
use super::sketch::region::Region;
use super::sweep::add_ring;
use crate::assemble::{Graph, ProtoFace, assemble};
use crate::geometry::fit::fit_within;
use crate::geometry::{Path, Surface};
use crate::numeric::arguments::{chosen, finite, size};
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::tolerance::{FIT, FREEFORM_FIT, NEAR, OBLIQUE};
use crate::numeric::*;
use crate::topology::{Entity, Face, History, Part, Place, Shape};

/// A wrapped line turns by no more radians than this between two breaks.
const WRAP_STEP: f64 = 0.7;

/// A cylinder or a cone, unrolled about one of its lines.
struct Development {
    /// On the axis, with x towards that line.
    axis: Frame,
    /// The radius there, and the sine and cosine of the angle at which it widens.
    radius: f64,
    slope: (f64, f64),
    /// Where that point of the line is drawn, with x the way round and y along the line.
    sheet: Frame,
}

impl Development {
    /// The label goes on the side that faces the way of its normal, and at the height at which it is drawn. One that is drawn square
    /// to the axis is centred on the face, and faces the front, with its y along the axis.
    fn of(face: &Face, profile: &Region) -> Result<Option<Self>> {
        let (frame, radius, angle) = match *face.surface() {
            Surface::Cylinder { frame, radius } => (frame, radius, 0.0),
            Surface::Cone { frame, radius, angle } => (frame, radius, angle),
            _ => return Ok(None),
        };
        let (normal, (middle, outward), center) = (profile.normal()?, face.middle(), profile.bounds().center());
        let side = outward.dot(across(middle - frame.origin, frame.z)).signum();
        let (toward, height, sheet) = if normal.cross(frame.z).magnitude() > OBLIQUE {
            let (along, round) = (unit(across(frame.z, normal)), unit(frame.z.cross(normal)));
            let origin = center - round * (center - frame.origin).dot(round);
            (normal * side, frame.local(center).z, Frame { origin, x: round * side, y: along, z: normal })
        } else {
            let up = frame.z * frame.z.dot(Vec3::new(0.137, 0.371, 1.0)).signum();
            let front = Some(up.cross(Plane::new(middle, up, None)?.axes()[0]) * -side);
            let is_whole = face.rect().width(0) > TAU - NEAR;
            let (toward, drawn) =
                (front.filter(|_| is_whole).unwrap_or(middle - frame.origin), Plane::new(center, normal, None)?.0);
            let (origin, way) = (center, up.dot(frame.z));
            (toward, frame.local(middle).z, Frame { origin, x: drawn.x * (side * way), y: drawn.y * way, z: normal })
        };
        let axis = Frame::with_x(frame.origin + frame.z * height, frame.z, toward);
        Ok(Some(Self { axis, radius: radius + height * angle.tan(), slope: angle.sin_cos(), sheet }))
    }

    /// The angle round the axis at which a drawn point goes, and the point.
    fn wrapped(&self, point: Vec3) -> (f64, Vec3) {
        let (Vec3 { x, y, .. }, (sin, cos)) = (self.sheet.local(point), self.slope);
        let (angle, along) = match self.radius / sin {
            apex if apex.is_finite() => ((x / (apex + y)).atan() / sin, (apex + y).hypot(x).copysign(apex) - apex),
            _ => (x / self.radius, y),
        };
        (
            angle,
            self.axis.origin + self.axis.z * (along * cos) + self.axis.radial(angle).0 * (self.radius + along * sin),
        )
    }

    /// The faces that a profile becomes on the surface of one.
    fn faces(&self, face: &Face, profile: &Region) -> Result<Shape> {
        let legs = profile.wires().flat_map(|wire| &wire.legs);
        let points =
            Vec::from_iter(legs.flat_map(|leg| steps([0.0, 1.0], 8).map(|share| self.wrapped(leg.point(share)))));
        let [least, most] =
            [f64::min, f64::max].map(|pick| points.iter().map(|point| point.0).reduce(pick).unwrap_or(0.0));
        if most - least >= TAU - OBLIQUE {
            return Err(Error::argument(format!(
                "the profile is too long: it would go {:.3} times round the face",
                (most - least) / TAU
            )));
        } else if let Some((_, off)) = points.iter().find(|point| face.locate(point.1, NEAR, None) == Place::Outside) {
            return Err(Error::argument("the profile runs off the face").at(*off));
        }
        let (on, wrap) = ((face.surface(), face.is_reversed()), |point: Vec3| self.wrapped(point).1);
        wrapped_faces(profile, &self.sheet, on, self.radius, wrap)
    }
}

/// The loose faces that a profile becomes when `wrap` takes it from its plane to a surface of about some radius. The surface
/// comes with whether the faces are reversed on it.
pub fn wrapped_faces(
    profile: &Region,
    plane: &Frame,
    (surface, is_reversed): (&Surface, bool),
    radius: f64,
    wrap: impl Fn(Vec3) -> Vec3 + Sync,
) -> Result<Shape> {
    let wrapped = |flat: &Path| {
        let count = (flat.bounds().diagonal() / radius / WRAP_STEP).ceil() as usize;
        let own = flat.curve().breaks(flat.range());
        let breaks = if own.len() > count { own } else { steps(flat.range(), count).collect() };
        let path = Path::new(fit_within(&breaks, FIT, |t| wrap(flat.curve().point(t)))?, flat.range());
        Some(path.recognize(FREEFORM_FIT).unwrap_or(path))
    };
    let (mut graph, mut protos) = (Graph::default(), Vec::new());
    for piece in &profile.pieces {
        let (flat, mut half_edges) =
            (profile::face(Frame::new(plane.origin, plane.z), &piece[0], &piece[1..])?, Vec::new());
        for each in flat.loops().iter() {
            let paths =
                each.coedges().map(|used| Some((wrapped(used.edge.path())?, used.forward))).collect::<Option<_>>();
            let paths = paths.ok_or_else(|| Error::unresolved("the profile cannot be wrapped", piece[0].ends()[0]))?;
            let ring = add_ring(&mut graph, paths, |graph, _, point| graph.add_node(point, 0.0));
            half_edges.extend(ring.into_iter().map(|corner| corner.0.flipped(is_reversed)));
        }
        protos.push(ProtoFace::new(surface.clone(), is_reversed, half_edges));
    }
    Ok(Shape::foreign(assemble(&mut graph, &mut protos)?.faces.into_iter().map(Part::Face).collect()))
}

impl Shape {
    /// The parts of a layer on a face that a profile covers, where the face looks the way of the profile's normal.
    fn projected(&self, face: usize, profile: &Region, depth: f64) -> Result<Self> {
        let (normal, (layer, history)) = (profile.normal()?, self.thicken(&[face], depth)?);
        let (bounds, base) = (layer.bounding_box(), history.successors(0, Entity::Face).swap_remove(face));
        let start =
            Transform::shift(normal * ((bounds.center() - profile.bounds().center()).dot(normal) - bounds.diagonal()));
        let missed = || {
            Error::argument(
                "the profile does not lie over the face, or faces away from it. Put it on a plane that the face looks at",
            )
        };
        let cut = layer
            .boolean(Boolean::Intersect, &[profile.transformed(&start)?.extrude(normal, 2.0 * bounds.diagonal())?]);
        let (pieces, history) =
            cut.map_err(|error| if error.kind == ErrorKind::Empty { missed() } else { error.unnamed() })?;
        let now = history.successors(0, Entity::Face);
        let is_seen = |own: &Face| {
            base.iter().any(|&base| now[base].contains(&pieces.index().face_numbers[&own.id()]))
                && own.middle().1.dot(normal) * depth.signum() < -OBLIQUE
        };
        Self::compound(&Vec::from_iter(pieces.solids().into_iter().filter(|solid| solid.faces().iter().any(is_seen))))
            .map_err(|_| missed())
    }

    /// The tool that, added if `depth` is positive and subtracted if it is negative, embosses a profile on a face.
    pub fn relief(&self, profile: &Region, face: usize, depth: f64) -> Result<Self> {
        size("the depth", finite("the depth", depth)?.abs())?;
        let (own, profile) = (&self.faces()[chosen("face", &[face], self.faces().len())?[0]], profile.apart()?);
        let Some(development) = Development::of(own, &profile)? else { return self.projected(face, &profile, depth) };
        let label = development.faces(own, &profile)?;
        Ok(label.thicken(&Vec::from_iter(0..label.faces().len()), depth)?.0)
    }

    /// Raises a profile on a face, given by index, or engraves it if `depth` is negative. On a cylinder or a cone it is wrapped, on
    /// the side that faces the way of its normal. On anything else it is projected along that. Input 1 of the history is the
    /// [`relief`](Self::relief).
    pub fn emboss(&self, profile: &Region, face: usize, depth: f64) -> Result<(Self, History)> {
        self.boolean(
            if depth > 0.0 { Boolean::Union } else { Boolean::Subtract },
            &[self.relief(profile, face, depth)?],
        )
    }
}
