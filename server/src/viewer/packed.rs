//! A body's mesh as a page takes it: arrays of little-endian numbers, in base64.

use crate::failure::Result;
use base64::Engine;
use kernel_adapter::numeric::tolerance::{COARSEST_MESH, FINEST_MESH};
use kernel_adapter::{Bounds, Goal, MeshQuality, Shape, Vec3};
use schemars::JsonSchema;
use serde::Serialize;

/// The bodies of a scene share about this many triangles. They pass through the host as text.
pub const MOST_TRIANGLES: usize = 150_000;
/// The deflections, as shares of the diagonal, and the angles of ever coarser meshes.
const QUALITIES: [[f64; 2]; 3] = [[3e-4, 0.3], [2e-3, 0.6], [1e-2, 1.0]];

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Packed {
    /// The points count from here, which keeps them exact in single precision.
    origin: [f64; 3],
    points: String,
    normals: String,
    triangles: String,
    /// Where each face's triangles end. Any after those are a mesh's.
    face_ends: String,
    /// The points of all edges, where each edge's end, and a face of each.
    edge_points: String,
    edge_ends: String,
    edge_faces: String,
}

fn encoded<const N: usize>(numbers: impl Iterator<Item = [u8; N]>) -> String {
    base64::engine::general_purpose::STANDARD.encode(Vec::from_iter(numbers.flatten()))
}

fn floats(vectors: impl Iterator<Item = Vec3>) -> String {
    encoded(vectors.flat_map(|vector| [vector.x, vector.y, vector.z]).map(|number| (number as f32).to_le_bytes()))
}

fn counts(numbers: impl Iterator<Item = usize>) -> String {
    encoded(numbers.map(|number| (number as u32).to_le_bytes()))
}

/// A shape of triangles alone, with no more than some of them.
fn lightened(shape: &Shape, most: usize) -> Result<Shape> {
    if shape.triangle_count() <= most || !shape.faces().is_empty() {
        return Ok(shape.clone());
    }
    let light = |mesh: &kernel_adapter::Facets| {
        let goal = Goal {
            triangles: (most * mesh.triangles.len() / shape.triangle_count()).max(12),
            keep_border: false,
            keep_topology: false,
            most_error: None,
        };
        let light = mesh.simplified(goal).0;
        Shape::from_triangles(&light.points, &light.triangles)
    };
    Ok(Shape::compound(&shape.facets().map(light).collect::<kernel_adapter::Result<Vec<_>>>()?)?)
}

impl Packed {
    /// The finest that has at most some triangles, or else the coarsest.
    pub fn of(shape: &Shape, most: usize) -> Result<Self> {
        let (shape, bounds) = (lightened(shape, most)?, shape.bounding_box());
        let meshed = |[share, angle]: [f64; 2]| {
            shape.mesh(MeshQuality::new((share * bounds.diagonal()).clamp(FINEST_MESH, COARSEST_MESH), angle))
        };
        let mut mesh = meshed(QUALITIES[0])?;
        for &quality in &QUALITIES[1..] {
            mesh = if mesh.triangles.len() > most { meshed(quality)? } else { mesh };
        }
        let (origin, faces_at) = (bounds.center(), &shape.index().faces_at);
        // A seam is no edge to a person.
        let shown = |edge: usize| {
            if matches!(faces_at[edge][..], [_]) && shape.solid_count() > 0
                || matches!(faces_at[edge][..], [a, b] if a == b)
            {
                &[][..]
            } else {
                &mesh.edges[edge]
            }
        };
        let ends = (0..mesh.edges.len()).scan(0, |end, edge| {
            *end += shown(edge).len();
            Some(*end)
        });
        Ok(Self {
            origin: origin.into(),
            points: floats(mesh.points.iter().map(|point| point - origin)),
            normals: encoded(
                mesh.normals
                    .iter()
                    .flat_map(|way| [way.x, way.y, way.z])
                    .map(|part| ((127.0 * part).round() as i8).to_le_bytes()),
            ),
            triangles: counts(mesh.triangles.as_flattened().iter().map(|&corner| corner as usize)),
            face_ends: counts(mesh.faces.iter().map(|range| range.end)),
            edge_points: floats((0..mesh.edges.len()).flat_map(shown).map(|point| point - origin)),
            edge_ends: counts(ends),
            edge_faces: counts(faces_at.iter().map(|faces| faces.first().copied().unwrap_or(mesh.faces.len()))),
        })
    }
}

/// How far each face of a shape has moved in a copy, and then its other triangles.
pub fn shifts(from: &Shape, to: &Shape) -> String {
    let corners = |shape: &Shape| {
        let of_faces = Vec::from_iter(shape.faces().iter().map(|face| face.outer().1.coedge(0).ends()[0].point()));
        [
            of_faces,
            vec![
                Some(Bounds::around(shape.facets().map(|mesh| mesh.bounds())))
                    .filter(|all| !all.is_empty())
                    .unwrap_or(shape.bounding_box())
                    .center(),
            ],
        ]
        .concat()
    };
    floats(corners(from).into_iter().zip(corners(to)).map(|(from, to)| to - from))
}
