//! STEP's solids, shells, faces, edges and vertices.

use super::units::Units;
use crate::Result;
use crate::step::values::{Entity, Value};
use kernel_adapter::geometry::{Path, Surface};
use kernel_adapter::interop::{Carrier, HalfEdge, Patch, Patchwork, stretch};
use kernel_adapter::numeric::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub const SOLIDS: [&str; 3] = ["MANIFOLD_SOLID_BREP", "BREP_WITH_VOIDS", "FACETED_BREP"];
pub const SHEETS: [&str; 2] = ["SHELL_BASED_SURFACE_MODEL", "FACE_BASED_SURFACE_MODEL"];

/// The faces of one solid or surface model.
#[derive(Default)]
pub struct Faces {
    pub work: Patchwork,
    /// For each patch, the numbers of its face and its shell.
    pub sources: Vec<[u64; 2]>,
    /// The sides of polygons by their ends, and their corners by place.
    chords: FxHashMap<[usize; 2], usize>,
    corners: FxHashMap<[u64; 3], usize>,
}

/// A face as the file has it, with its edges not yet read.
struct Listed<'a> {
    /// Its number and its shell's.
    source: [u64; 2],
    /// Its surface, and whether that points outward. A polygon may have none.
    carrier: Option<(Carrier, bool)>,
    /// Each, and whether it is to be followed backwards.
    loops: Vec<(Circuit<'a>, bool)>,
}

enum Circuit<'a> {
    /// Each with whether it is followed forwards.
    Edges(Vec<(Entity<'a>, bool)>),
    Polygon(Vec<Vec3>),
}

/// An edge, with its vertices not yet numbered.
struct Course {
    path: Path,
    /// Its start and its end, each by its number in the file.
    vertices: [(u64, Vec3); 2],
    /// Whether the path runs from its start.
    is_forward: bool,
}

/// What oriented entities stand for, and whether they keep its sense. The element is their value `at`.
fn unwrapped<'a>(mut entity: Entity<'a>, at: usize) -> Result<(Entity<'a>, bool)> {
    let (mut same, mut depth) = (true, 0);
    while entity.kind.starts_with("ORIENTED_") {
        (same, depth) = (same == entity.flag(at + 1), entity.deeper(depth)?);
        entity = entity.get(at)?;
    }
    Ok((entity, same))
}

impl<'a> Listed<'a> {
    fn read(shell: &Entity<'a>, listed: &Value, same: bool, units: Units) -> Result<Self> {
        let (face, forward) = unwrapped(shell.follow(listed)?, 2)?;
        let (forward, mut loops) = (forward == same, Vec::new());
        for bound in face.each(1) {
            let bound = bound?;
            let each = bound.get(1)?;
            let circuit = match each.kind {
                "VERTEX_LOOP" => continue,
                "POLY_LOOP" => Circuit::Polygon(each.each(1).map(|point| units.point(&point?)).collect::<Result<_>>()?),
                "EDGE_LOOP" => Circuit::Edges(each.each(1).map(|used| unwrapped(used?, 3)).collect::<Result<_>>()?),
                _ => return Err(each.error("is used as a loop, and is none")),
            };
            loops.push((circuit, bound.flag(2) != forward));
        }
        let carrier = match face.kind {
            "FACE" if !loops.is_empty() => None,
            _ => Some(units.surface(&face.get(2)?, 0)?),
        };
        let carrier = carrier.map(|(carrier, same)| (carrier, (same == face.flag(3)) == forward));
        Ok(Self { source: [face.id, shell.id], carrier, loops })
    }

    fn edges(&self) -> impl Iterator<Item = &Entity<'a>> {
        let edges =
            self.loops.iter().filter_map(|each| if let Circuit::Edges(edges) = &each.0 { Some(edges) } else { None });
        edges.flatten().map(|used| &used.0)
    }
}

impl Course {
    /// None, if it has no length.
    fn read(edge: &Entity, units: Units) -> Result<Option<Self>> {
        if edge.kind != "EDGE_CURVE" {
            return Err(edge.error("is used as an edge, and is none"));
        }
        let vertex = |at: usize| edge.get(at).and_then(|vertex| Ok((vertex.id, units.point(&vertex.get(1)?)?)));
        let (vertices, (profile, forward)) = ([vertex(1)?, vertex(2)?], units.curve(&edge.get(3)?, 0)?);
        let along = forward == edge.flag(4);
        let [from, to] = [!along, along].map(|end| vertices[usize::from(end)]);
        let found = stretch(&profile.curve, [from.1, to.1], from.0 == to.0);
        Ok(found.map(|(path, same)| Self { path, vertices, is_forward: same == along }))
    }
}

/// The faces of the shells that are among an item's values. Whatever its kind, those are a name, shells and lists of shells.
fn listed_faces<'a>(item: &Entity<'a>, units: Units) -> Result<Vec<Listed<'a>>> {
    let (values, mut faces) =
        (item.values.iter().flat_map(|value| [value].into_iter().chain(value.items())), Vec::new());
    for shell in values.filter(|value| value.id().is_some()) {
        let (shell, same) = unwrapped(item.follow(shell)?, 2)?;
        if !["CLOSED_SHELL", "OPEN_SHELL", "CONNECTED_FACE_SET"].contains(&shell.kind) {
            return Err(shell.error("is used as a shell, and is none"));
        }
        for face in map_all(shell.value(1).items(), |face| Listed::read(&shell, face, same, units)) {
            faces.push(face?);
        }
    }
    if faces.is_empty() { Err(item.error("has no faces")) } else { Ok(faces) }
}

impl Faces {
    /// Faces are read side by side, and then edges. Only the numbering is done in turn.
    pub fn of(item: &Entity, units: Units) -> Result<Self> {
        let (listed, mut seen, mut faces) = (listed_faces(item, units)?, FxHashSet::default(), Self::default());
        let distinct = Vec::from_iter(listed.iter().flat_map(Listed::edges).filter(|edge| seen.insert(edge.id)));
        let (mut edges, mut vertices) = (FxHashMap::default(), FxHashMap::default());
        for (edge, course) in distinct.iter().zip(map_all(&distinct, |edge| Course::read(edge, units))) {
            let (Some(course), work) = (course?, &mut faces.work) else { continue };
            let mut ends = course
                .vertices
                .map(|(id, point)| *vertices.entry(id).or_insert_with(|| added(&mut work.points, point)));
            ends.rotate_left(usize::from(!course.is_forward));
            edges.insert(edge.id, HalfEdge::new(added(&mut work.edges, (course.path, ends)), course.is_forward));
        }
        for face in listed {
            faces.add(face, &edges);
        }
        Ok(faces)
    }

    /// The sides of a polygon, which shares those of others that have the same points.
    fn polygon(&mut self, points: &[Vec3]) -> Vec<HalfEdge> {
        let corner = |&point: &Vec3| {
            let place = [point.x, point.y, point.z].map(|c| (c + 0.0).to_bits());
            *self.corners.entry(place).or_insert_with(|| added(&mut self.work.points, point))
        };
        let corners = Vec::from_iter(points.iter().map(corner));
        let side = |(&from, &to): (&usize, &usize)| {
            let (ends, Patchwork { points, edges, .. }) = ([from.min(to), from.max(to)], &mut self.work);
            let new = || added(edges, (Path::between(points[ends[0]], points[ends[1]]), ends));
            HalfEdge::new(*self.chords.entry(ends).or_insert_with(new), from < to)
        };
        corners.iter().zip(corners.iter().cycle().skip(1)).filter(|(from, to)| from != to).map(side).collect()
    }

    /// The plane that half-edges go round anticlockwise.
    fn plane_of(&self, half_edges: &[HalfEdge]) -> Surface {
        let ends = |half: &HalfEdge| self.work.edges[half.segment].0.ends();
        let origin = half_edges.first().map_or(Vec3::zero(), |first| ends(first)[0]);
        let swept = |half: &HalfEdge| (ends(half)[0] - origin).cross(ends(half)[1] - origin) * sign(half.forward);
        Surface::Plane(Frame::new(origin, unit(half_edges.iter().map(swept).sum())))
    }

    fn add(&mut self, face: Listed, edges: &FxHashMap<u64, HalfEdge>) {
        let mut half_edges = Vec::new();
        for (circuit, flip) in &face.loops {
            match circuit {
                Circuit::Polygon(points) => {
                    half_edges.extend(self.polygon(points).iter().map(|half| half.flipped(*flip)))
                }
                Circuit::Edges(uses) => half_edges
                    .extend(uses.iter().filter_map(|(edge, same)| Some(edges.get(&edge.id)?.flipped(same == flip)))),
            }
        }
        let (carrier, outward) = face.carrier.unwrap_or_else(|| (Carrier::Surface(self.plane_of(&half_edges)), true));
        self.work.patches.push(Patch { carrier, reversed: !outward, half_edges });
        self.sources.push(face.source);
    }
}

/// Adds an item to a list, and gives its position.
fn added<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}
