//! Triangle meshes of shapes. Each edge is sampled once for both its faces, so a solid's mesh is watertight.

mod distance;
mod face;
mod manifold;
mod mend;
#[allow(missing_docs)]
mod simplify;
mod spacing;

use crate::numeric::arguments::size;
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::*;
use crate::topology::{Facets, Shape, originals};
use face::{Patch, triangulate};
use smallvec::SmallVec;
use spacing::{refined, sample_edge, spacing};

/// The finest angular deflection, in radians.
const LEAST_ANGLE: f64 = 1e-3;
pub use simplify::Goal;

/// How closely a mesh follows its shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshQuality {
    /// How far a triangle may be from its face, in millimetres.
    pub deflection: f64,
    /// How far a curve or a surface may turn within one triangle, in radians.
    pub angle: f64,
    /// A mesh that would have more triangles is refused.
    pub most_triangles: usize,
}

impl MeshQuality {
    /// These two bounds, and at most 20 million triangles.
    pub fn new(deflection: f64, angle: f64) -> Self {
        Self { deflection, angle, most_triangles: 20_000_000 }
    }

    fn allow(&self, count: usize) -> Result<()> {
        if count > self.most_triangles {
            let message = format!("the mesh would have about {count} triangles; the limit is {}", self.most_triangles);
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(())
    }
}

/// Triangles, face by face. Faces that meet have points in exactly the same places, each with its own normal.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Mesh {
    /// The corners of the triangles.
    pub points: Vec<Vec3>,
    /// The outward unit normal of the face at each point.
    pub normals: Vec<Vec3>,
    /// Indices of points, anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    /// For each face, its triangles.
    pub faces: Vec<std::ops::Range<usize>>,
    /// For each edge, its points.
    pub edges: Vec<Vec<Vec3>>,
}

impl Shape {
    /// A mesh of its faces and edges. Imported triangles follow those of the faces, as they are.
    pub fn mesh(&self, quality: MeshQuality) -> Result<Mesh> {
        if self.is_one_part() {
            return self.own_mesh(quality);
        }
        Ok(Mesh::of_each(std::slice::from_ref(self), quality)?.remove(0))
    }

    fn own_mesh(&self, quality: MeshQuality) -> Result<Mesh> {
        size("the deflection", quality.deflection)?;
        if !(LEAST_ANGLE..=PI).contains(&quality.angle) {
            return Err(Error::argument(format!(
                "the angular deflection must be from 0.001 to π radians, not {}",
                quality.angle
            )));
        }
        let quality = MeshQuality { angle: quality.angle.min(1.0), ..quality };
        let index = self.index();
        let lines = map_all(self.faces(), |face| spacing(face, &quality));
        quality.allow(lines.iter().map(|[us, vs]| 2 * (us.len() - 1) * (vs.len() - 1)).sum())?;
        let mut uses = Vec::from_iter(self.edges().iter().map(|edge| (edge, SmallVec::<[_; 2]>::new())));
        for (face, lines) in self.faces().iter().zip(&lines).filter(|(face, _)| !face.surface().is_plane()) {
            face.coedges()
                .for_each(|coedge| uses[index.edge_numbers[&coedge.edge.id()]].1.push((coedge.pcurve, lines)));
        }
        let mut divisions = map_all(&uses, |(edge, uses)| {
            uses.iter()
                .fold(sample_edge(edge, &quality), |divisions, (pcurve, lines)| refined(&divisions, pcurve, lines))
        });
        quality.allow(2 * divisions.iter().map(Vec::len).sum::<usize>())?;

        let mut patches: Vec<Patch> = vec![Patch::default(); lines.len()];
        let mut waiting: Vec<usize> = (0..lines.len()).collect();
        // Where edges run close together their chords may cross. Those chords are halved, for every face that has them.
        for round in 0..12 {
            let of_face = |&i: &usize| {
                triangulate(&index.faces[i], &lines[i], &quality, round == 11, |edge| {
                    &divisions[index.edge_numbers[&edge.id()]]
                })
            };
            for (patch, i) in map_all(&waiting, of_face).into_iter().zip(std::mem::take(&mut waiting)) {
                patches[i] = patch?;
            }
            for (edge, t) in
                patches.iter_mut().filter(|_| round < 11).flat_map(|patch| std::mem::take(&mut patch.crossed))
            {
                let edge = index.edge_numbers[&edge];
                if let Err(at) = divisions[edge].binary_search_by(|division| division.total_cmp(&t)) {
                    divisions[edge].insert(at, t);
                    waiting.extend(&index.faces_at[edge]);
                }
            }
            waiting.sort_unstable();
            waiting.dedup();
        }
        let triangles = patches.iter().map(|patch| patch.triangles.len()).sum::<usize>() + self.triangle_count();
        quality.allow(triangles)?;
        let mut mesh = Mesh::default();
        let points = patches.iter().map(|patch| patch.points.len()).sum();
        [&mut mesh.points, &mut mesh.normals].into_iter().for_each(|list| list.reserve(points));
        mesh.triangles.reserve(triangles);
        for patch in patches {
            let (base, first) = (mesh.points.len() as u32, mesh.triangles.len());
            mesh.triangles.extend(patch.triangles.iter().map(|triangle| triangle.map(|corner| corner + base)));
            mesh.faces.push(first..mesh.triangles.len());
            mesh.points.extend(patch.points);
            mesh.normals.extend(patch.normals);
        }
        self.facets().for_each(|facets| mesh.add(facets));
        mesh.edges = map_all(&Vec::from_iter(self.edges().iter().zip(&divisions)), |(edge, divisions)| {
            (0..divisions.len()).map(|i| face::edge_point(edge, divisions, i)).collect()
        });
        Ok(mesh)
    }
}

impl Mesh {
    /// One for each of some shapes. An original is meshed once, however many instances they have of it. The limit on
    /// triangles is for them all.
    pub fn of_each(shapes: &[Shape], quality: MeshQuality) -> Result<Vec<Self>> {
        let (distinct, positions) = originals(shapes.iter().flat_map(Shape::instances));
        let (mut known, mut count) = (Vec::new(), 0);
        for some in distinct.chunks(8) {
            for mesh in map_all(some, |original| original.own_mesh(quality)) {
                known.push(mesh?);
                count += known[known.len() - 1].triangles.len();
                quality.allow(count)?;
            }
        }
        quality.allow(positions.iter().map(|&at| known[at].triangles.len()).sum())?;
        let mut positions = positions.into_iter();
        let mut placed = |instance: &Shape| Some((&known[positions.next()?], instance.original().1));
        Ok(shapes
            .iter()
            .map(|shape| Self::joined(&Vec::from_iter(shape.instances().iter().filter_map(&mut placed))))
            .collect())
    }

    /// The triangles that belong to no face.
    #[doc(hidden)]
    pub fn loose(&self) -> std::ops::Range<usize> {
        self.faces.last().map_or(0, |last| last.end)..self.triangles.len()
    }

    /// Meshes as one, each moved by its transform.
    fn joined(all: &[(&Self, Transform)]) -> Self {
        let (mut whole, mut loose) = (Self::default(), Vec::new());
        for (mesh, by) in all {
            let (base, first) = (whole.points.len() as u32, whole.triangles.len());
            let mut triangles = mesh.triangles.iter().map(|triangle| triangle.map(|corner| corner + base));
            whole.triangles.extend(triangles.by_ref().take(mesh.loose().start));
            loose.extend(triangles);
            whole.faces.extend(mesh.faces.iter().map(|range| first + range.start..first + range.end));
            whole.points.extend(mesh.points.iter().map(|&point| by.point(point)));
            whole.normals.extend(mesh.normals.iter().map(|&normal| by.direction(normal)));
            whole.edges.extend(mesh.edges.iter().map(|points| points.iter().map(|&point| by.point(point)).collect()));
        }
        whole.triangles.extend(loose);
        whole
    }

    /// Its triangles, with the points that its faces share made one.
    #[doc(hidden)]
    pub fn welded(&self) -> Facets {
        Facets::welded(self.triangles.iter().map(|triangle| triangle.map(|corner| self.points[corner as usize])))
    }

    /// Adds triangles that belong to no face, each with its own normal.
    fn add(&mut self, facets: &Facets) {
        for corners @ [a, b, c] in facets.corners() {
            self.triangles.push([0, 1, 2].map(|corner| self.points.len() as u32 + corner));
            self.points.extend(corners);
            self.normals.extend([unit((b - a).cross(c - a)); 3]);
        }
    }
}
