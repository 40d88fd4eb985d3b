//! The features of `apply_feature`, and the operation that each stands for.

use crate::blends::{Bevel, blended, varying};
use crate::failure::{Result, fail};
use crate::fields::needed;
use crate::figures::SAME_MEASURE;
use crate::lettering::lettering;
use crate::naming::roles::Roles;
use crate::recipe::seat::Start;
use kernel_adapter::numeric::{InnerSpace, unit};
use kernel_adapter::{
    Blend, Boolean, Extent, Extrusion, History, Hole, Join, Plane, Region, Shape, Thread, Vec3, Walls, Wire,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How far inside a corner of its profile an extrusion looks for the face that it starts on, as a share of the way to the middle.
const INSET: f64 = 0.01;

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FeatureKind {
    Hole,
    Fillet,
    Chamfer,
    FullRound,
    Extrude,
    Revolve,
    Boolean,
    Shell,
    Draft,
    MoveFace,
    DeleteFace,
    Thread,
    Emboss,
    Rib,
    Thicken,
    Scale,
    Trim,
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    Union,
    Subtract,
    Intersect,
}

impl From<Operation> for Boolean {
    fn from(operation: Operation) -> Self {
        [Self::Union, Self::Subtract, Self::Intersect][operation as usize]
    }
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Corners {
    Sharp,
    Round,
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Feature {
    /// hole: axis_point, axis_direction, diameter, depth, counterbore_*, countersink_*, point_angle_deg; thread_spec for diameter taps it. fillet: radius, radii or radius_along. chamfer: distance, and distance2 or angle_deg, measured on faces. full_round: a face. extrude: profile_points_2d, plane_origin, plane_normal, length or a face to end on, taper_deg, twist_deg, both, op. revolve: profile_points_2d, axis_origin, axis_direction, angle_deg, op. boolean: op, left, right. shell: thickness, open faces, outward, join. draft: faces, angle_deg, plane_normal (the pull), plane_origin, parting. move_face: faces, distance (outward) and join, or translate. delete_face: faces. thread: faces or hole_ref, thread_spec, length, modeled. emboss: a face, text and height or profile_points_2d, plane_origin, plane_normal, depth (negative engraves). rib: path, thickness. thicken: faces, thickness. scale: factors, about start. trim: keeps what is behind plane_origin, plane_normal.
    pub kind: FeatureKind,
    pub id: Option<String>,
    /// Indices. A fillet or chamfer takes edges and the edges of faces; all edges if none is chosen.
    pub edges: Option<Vec<usize>>,
    pub faces: Option<Vec<usize>>,
    /// Names, or ids from select_topology.
    pub selection_ids: Option<Vec<String>>,
    #[serde(rename = "selectionId")]
    pub selection_id: Option<String>,
    radius: Option<f64>,
    /// One for each edge.
    radii: Option<Vec<f64>>,
    /// From each edge's end that is nearer start.
    radius_along: Option<Vec<f64>>,
    start: Option<[f64; 3]>,
    distance: Option<f64>,
    distance2: Option<f64>,
    /// Leave sharp the edges that fail.
    skip_failed: Option<bool>,
    thickness: Option<f64>,
    /// The wall goes outside the faces.
    outward: Option<bool>,
    join: Option<Corners>,
    /// Narrow both ways from plane_origin.
    parting: Option<bool>,
    translate: Option<[f64; 3]>,
    /// Where the hole starts.
    axis_point: Option<[f64; 3]>,
    /// For a hole, into the material.
    axis_direction: Option<[f64; 3]>,
    diameter: Option<f64>,
    /// Default: through everything.
    depth: Option<f64>,
    counterbore_diameter: Option<f64>,
    counterbore_depth: Option<f64>,
    countersink_diameter: Option<f64>,
    /// Default 90.
    countersink_angle_deg: Option<f64>,
    /// A drill's is 118. Default: flat.
    point_angle_deg: Option<f64>,
    /// extrude: [u, v] with u = Z × normal (X if the normal is +Z), v = normal × u. revolve: [x, z] in the XZ plane.
    #[schemars(length(min = 3))]
    profile_points_2d: Option<Vec<[f64; 2]>>,
    plane_origin: Option<[f64; 3]>,
    plane_normal: Option<[f64; 3]>,
    pub length: Option<f64>,
    taper_deg: Option<f64>,
    twist_deg: Option<f64>,
    both: Option<bool>,
    text: Option<String>,
    height: Option<f64>,
    path: Option<Vec<[f64; 3]>>,
    factors: Option<[f64; 3]>,
    axis_origin: Option<[f64; 3]>,
    /// revolve: default 360.
    angle_deg: Option<f64>,
    /// Default for extrude and revolve: union.
    pub op: Option<Operation>,
    /// A body id, or "@input" (default) for this body.
    pub left: Option<String>,
    pub right: Option<String>,
    /// The id of an earlier hole feature, or a selection id.
    pub hole_ref: Option<String>,
    /// Such as M8, M8x1-LH, 1/4-20, Tr12x3, G1/4.
    pub thread_spec: Option<String>,
    /// The same as thread_spec.
    pub spec: Option<String>,
    /// Cut the thread. Default: only record it.
    pub modeled: Option<bool>,
}

/// The faces and edges that a feature is on, unless it names none.
pub type Chosen = Option<(Vec<usize>, Vec<usize>)>;

fn vector(value: &mut Option<[f64; 3]>, field: &str, kind: &str) -> Result<Vec3> {
    needed(value, field, kind).map(Vec3::from)
}

fn radius_of(diameter: f64, field: &str) -> Result<f64> {
    if diameter > 0.0 { Ok(diameter / 2.0) } else { fail!("the {field} must be above 0, not {diameter}") }
}

/// The first axis of an extrusion's profile.
fn across_of(normal: Vec3) -> Vec3 {
    unit(if normal.truncate().magnitude() < SAME_MEASURE { Vec3::unit_y() } else { Vec3::unit_z() }.cross(normal))
}

/// Each method takes out the fields that its kind uses, so that any others can be refused.
impl Feature {
    /// Where it starts, if it is a hole or an extrusion. This alone leaves the fields in.
    pub fn start(&self) -> Option<Start> {
        if self.kind == FeatureKind::Hole {
            let direction = unit(self.axis_direction?.into());
            return Some(Start { points: vec![self.axis_point?.into()], direction, reach: None });
        }
        let (origin, direction) = (Vec3::from(self.plane_origin?), unit(self.plane_normal?.into()));
        let (u, v) = (across_of(direction), direction.cross(across_of(direction)));
        let corners = Vec::from_iter(self.profile_points_2d.as_ref()?.iter().map(|[a, b]| origin + u * *a + v * *b));
        let middle = corners.iter().sum::<Vec3>() / corners.len() as f64;
        let points =
            [middle].into_iter().chain(corners.iter().take(64).map(|corner| corner + (middle - corner) * INSET));
        Some(Start { points: points.collect(), direction, reach: Some(self.length?.abs() / 2.0) })
    }

    fn profile(&mut self, kind: &str, origin: Vec3, u: Vec3, v: Vec3) -> Result<Wire> {
        let points = needed(&mut self.profile_points_2d, "profile_points_2d", kind)?;
        Ok(Wire::polygon(&points.iter().map(|[a, b]| origin + u * *a + v * *b).collect::<Vec<_>>(), true)?)
    }

    /// The thread that it names, if any.
    pub fn thread(&mut self) -> Result<Option<Thread>> {
        let Some(spec) = self.thread_spec.take().or_else(|| self.spec.take()) else { return Ok(None) };
        let mut thread: Thread = spec.parse()?;
        thread.length = self.length.take().or(self.depth);
        Ok(Some(thread))
    }

    fn plane(&mut self, kind: &str) -> Result<Plane> {
        let (origin, normal) = (
            vector(&mut self.plane_origin, "plane_origin", kind)?,
            unit(vector(&mut self.plane_normal, "plane_normal", kind)?),
        );
        if normal.magnitude() == 0.0 {
            fail!("plane_normal must not be the zero vector");
        }
        Ok(Plane::new(origin, normal, Some(across_of(normal)))?)
    }

    /// Its polygon, drawn on a plane.
    fn polygon(&mut self, kind: &str, plane: &Plane) -> Result<Wire> {
        self.profile(kind, plane.origin(), plane.axes()[0], plane.axes()[1])
    }

    fn extrusion(&mut self, shape: &Shape, faces: &[usize], kind: &str) -> Result<(Shape, Roles)> {
        let plane = self.plane(kind)?;
        let (profile, both) = (self.polygon(kind, &plane)?, self.both.take().unwrap_or(false));
        let mut how = Extrusion::new(match faces {
            [] => (if both { Extent::Both } else { Extent::Length })(needed(&mut self.length, "length", kind)?),
            &[face] if !both => Extent::Face(shape.faces()[face].clone()),
            _ => fail!("an extrusion ends on one face, and then goes one way"),
        });
        [how.taper, how.twist] =
            [&mut self.taper_deg, &mut self.twist_deg].map(|angle| angle.take().unwrap_or(0.0).to_radians());
        how.direction = Some(plane.normal());
        if let (Extent::Length(length), 0.0, 0.0) = (&how.extent, how.taper, how.twist) {
            return Ok((
                Shape::extrude(&profile, &[], plane.normal(), *length)?,
                Roles::Swept(Some(["bottom", "top"])),
            ));
        }
        let made = Region::new(&profile)?.extruded(&how)?;
        Ok((made.shape.clone(), Roles::of_extrusion(&made)))
    }

    fn relief(&mut self, shape: &Shape, faces: &[usize], kind: &str) -> Result<(Boolean, Shape, Roles)> {
        let &[face] = faces else { fail!("it needs one face, not {}", faces.len()) };
        // By default it is centred on the face, where that is plane or cannot be wrapped.
        let (own, depth) = (&shape.faces()[face], needed(&mut self.depth, "depth", kind)?);
        let middle = *self.plane_origin.get_or_insert(own.normal().map_or(own.middle().0, |_| own.center()).into());
        self.plane_normal.get_or_insert(own.normal_at(middle.into())?.into());
        let plane = self.plane(kind)?;
        let profile = match self.text.take() {
            Some(words) => {
                let height = needed(&mut self.height, "height", kind)?;
                lettering(&words, height, Vec3::unit_y() * (-height / 2.0), 0.5, None)?
            }
            None => Region::new(&self.polygon(kind, &Plane::XY)?)?,
        };
        let tool = shape.relief(&profile.transformed(&plane.placement())?, face, depth)?;
        let roles = Roles::of_relief(&tool, own, depth);
        Ok((if depth > 0.0 { Boolean::Union } else { Boolean::Subtract }, tool, roles))
    }

    fn hole(&mut self, thread: Option<&Thread>, kind: &str) -> Result<Hole> {
        self.diameter = self.diameter.or(thread.map(Thread::tap_drill));
        let mut hole = Hole::new(radius_of(needed(&mut self.diameter, "diameter", kind)?, "diameter")?);
        (hole.depth, hole.point_angle) = (self.depth.take(), self.point_angle_deg.take().map(f64::to_radians));
        if self.counterbore_diameter.or(self.counterbore_depth).is_some() {
            let radius = radius_of(
                needed(&mut self.counterbore_diameter, "counterbore_diameter", kind)?,
                "counterbore_diameter",
            )?;
            hole.counterbore = Some((radius, needed(&mut self.counterbore_depth, "counterbore_depth", kind)?));
        }
        if self.countersink_diameter.or(self.countersink_angle_deg).is_some() {
            let radius = radius_of(
                needed(&mut self.countersink_diameter, "countersink_diameter", kind)?,
                "countersink_diameter",
            )?;
            hole.countersink = Some((radius, self.countersink_angle_deg.take().unwrap_or(90.0).to_radians()));
        }
        Ok(hole)
    }

    /// The solid that a feature adds or cuts, and which of those it does. A hole may be for a thread.
    pub fn tool(
        &mut self,
        shape: &Shape,
        (faces, thread): (&[usize], Option<&Thread>),
        kind: &str,
    ) -> Result<(Boolean, Shape, Roles)> {
        let (tool, roles) = match self.kind {
            FeatureKind::Hole => {
                let (at, along) = (
                    vector(&mut self.axis_point, "axis_point", kind)?,
                    vector(&mut self.axis_direction, "axis_direction", kind)?,
                );
                return Ok((
                    Boolean::Subtract,
                    shape.drill(at, along, &self.hole(thread, kind)?)?,
                    Roles::Drill(along),
                ));
            }
            FeatureKind::Emboss => return self.relief(shape, faces, kind),
            FeatureKind::Rib => {
                let path = Wire::polygon(
                    &Vec::from_iter(needed(&mut self.path, "path", kind)?.into_iter().map(Vec3::from)),
                    false,
                )?;
                let toward = self.axis_direction.take().map(Vec3::from);
                return Ok((
                    Boolean::Union,
                    shape.rib_tool(&path, needed(&mut self.thickness, "thickness", kind)?, toward)?,
                    Roles::Swept(None),
                ));
            }
            FeatureKind::Extrude => self.extrusion(shape, faces, kind)?,
            _ => {
                let (origin, axis) = (
                    vector(&mut self.axis_origin, "axis_origin", kind)?,
                    vector(&mut self.axis_direction, "axis_direction", kind)?,
                );
                let profile = self.profile(kind, Vec3::from([0.0; 3]), Vec3::unit_x(), Vec3::unit_z())?;
                let angle = self.angle_deg.take().unwrap_or(360.0);
                (
                    Shape::revolve(&profile, origin, axis, angle.to_radians())?,
                    Roles::Swept((angle.abs() != 360.0).then_some(["start", "end"])),
                )
            }
        };
        Ok((self.op.take().map_or(Boolean::Union, Boolean::from), tool, roles))
    }

    /// A fillet or a chamfer, and what it has left sharp.
    pub fn blend(&mut self, shape: &Shape, chosen: Chosen, kind: &str) -> Result<((Shape, History), Vec<String>)> {
        let (faces, mut edges) = chosen.unwrap_or_else(|| (Vec::new(), (0..shape.edges().len()).collect()));
        let is_uneven = self.kind == FeatureKind::Chamfer && self.distance2.or(self.angle_deg).is_some();
        if edges.is_empty() || !is_uneven {
            edges.extend(faces.iter().flat_map(|&face| shape.edges_of_face(face)));
        }
        let blends = if self.kind == FeatureKind::Chamfer {
            let (distance2, angle) = (self.distance2.take(), self.angle_deg.take().map(f64::to_radians));
            Bevel { distance: needed(&mut self.distance, "distance", kind)?, distance2, angle }
                .on(shape, &edges, &faces)?
        } else if let Some(radii) = self.radii.take() {
            if radii.len() != edges.len() || !faces.is_empty() {
                fail!("radii needs one value for each of the {} edges, and no faces", edges.len());
            }
            edges.into_iter().zip(radii.into_iter().map(Blend::Fillet)).collect()
        } else if let Some(radii) = self.radius_along.take() {
            let start = self.start.take().unwrap_or_default().into();
            edges.into_iter().map(|edge| varying(shape, edge, radii.clone(), start)).collect()
        } else {
            let radius = needed(&mut self.radius, "radius", kind)?;
            edges.into_iter().map(|edge| (edge, Blend::Fillet(radius))).collect()
        };
        blended(shape, &blends, self.skip_failed.take().unwrap_or(false))
    }

    fn join(&mut self) -> Join {
        if matches!(self.join.take(), Some(Corners::Round)) { Join::Round } else { Join::Sharp }
    }

    /// An edit that needs no tool, and is no blend of edges.
    pub fn reshape(&mut self, shape: &Shape, faces: &[usize], kind: &str) -> Result<(Shape, History)> {
        Ok(match self.kind {
            FeatureKind::FullRound => {
                let &[face] = faces else { fail!("a full round needs one face") };
                shape.full_round(face)?
            }
            FeatureKind::Shell => {
                let mut walls = Walls::new(needed(&mut self.thickness, "thickness", kind)?);
                (walls.open, walls.outward, walls.join) =
                    (faces.to_vec(), self.outward.take().unwrap_or(false), self.join());
                shape.hollow(&walls)?
            }
            FeatureKind::Draft => {
                let (pull, neutral) = (
                    vector(&mut self.plane_normal, "plane_normal", kind)?,
                    vector(&mut self.plane_origin, "plane_origin", kind)?,
                );
                let draft = if self.parting.take().unwrap_or(false) { Shape::draft_parted } else { Shape::draft };
                draft(shape, faces, pull, needed(&mut self.angle_deg, "angle_deg", kind)?.to_radians(), neutral)?
            }
            FeatureKind::MoveFace => match (self.distance.take(), self.translate.take()) {
                (Some(distance), None) => shape.offset_joined(faces, distance, self.join())?,
                (None, Some(by)) => shape.move_faces(faces, by.into())?,
                _ => fail!("give either \"distance\" or \"translate\""),
            },
            FeatureKind::Thicken => shape.thicken(faces, needed(&mut self.thickness, "thickness", kind)?)?,
            FeatureKind::Scale => shape
                .stretch(self.start.take().unwrap_or_default().into(), vector(&mut self.factors, "factors", kind)?)?,
            FeatureKind::Trim => shape.behind(&self.plane(kind)?)?,
            _ => shape.delete_faces(faces)?,
        })
    }
}
