//! What is to be painted: lit triangles and lines, in the picture's coordinates.

use crate::camera::View;
use crate::{Body, Error, Mode, Options};
use kernel_adapter::math::*;
use kernel_adapter::{Mesh, MeshQuality, Shape};

/// Lines are drawn this many pixels nearer than they are, so that their own faces' chords do not hide them.
const LIFT: f64 = 1.2;

pub struct Triangle {
    /// Pixel coordinates and nearness.
    pub corners: [Vec3; 3],
    /// In the camera's frame, turned to face it.
    pub normals: [Vec3; 3],
    pub color: [f64; 4],
}

#[derive(Default)]
pub struct Stage {
    /// The opaque ones first, and then the others from the back to the front.
    pub triangles: Vec<Triangle>,
    pub lines: Vec<[Vec3; 2]>,
}

/// Where the surface turns away from the eye within a triangle.
fn contour(view: &View, corners: &[(Vec3, Vec3); 3]) -> Option<[Vec3; 2]> {
    let facing = corners.map(|(point, normal)| normal.dot(view.towards_eye(point)) + 1e-9);
    let changes = [(0, 1), (1, 2), (2, 0)].into_iter().filter(|&(a, b)| (facing[a] < 0.0) != (facing[b] < 0.0));
    let mut points =
        changes.map(|(a, b)| corners[a].0 + (corners[b].0 - corners[a].0) * (facing[a] / (facing[a] - facing[b])));
    Some([points.next()?, points.next()?])
}

/// The part of a polygon of points and normals that is beyond the near plane.
fn clipped(view: &View, polygon: &[(Vec3, Vec3)]) -> Vec<(Vec3, Vec3)> {
    let mut kept = Vec::with_capacity(4);
    for (a, b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [from, to] = [a, b].map(|corner| view.depth(corner.0) - view.near);
        let share = from / (from - to);
        kept.extend((from >= 0.0).then_some(*a));
        kept.extend(((from < 0.0) != (to < 0.0)).then(|| (a.0 + (b.0 - a.0) * share, a.1 + (b.1 - a.1) * share)));
    }
    kept
}

impl Stage {
    pub fn new(bodies: &[Body], options: &Options) -> Result<Self, Error> {
        let view =
            View::new(options.camera, Bounds::around(bodies.iter().map(|body| body.shape.bounds())), options.size)?;
        let mut quality = MeshQuality::new((0.2 * view.pixel).clamp(1e-5, 1e6), 0.4);
        quality.most_triangles = options.most_triangles;
        let mut stage = Self::default();
        for body in bodies {
            let mesh = body.shape.mesh(quality)?;
            stage.add_faces(&view, &mesh, body.color, options.mode);
            stage.add_edges(&view, &mesh, &body.shape, options.mode);
        }
        let order = |triangle: &Triangle| match triangle.color[3] {
            1.0.. => f64::NEG_INFINITY,
            _ => triangle.corners.iter().map(|corner| corner.z).sum(),
        };
        stage.triangles.sort_by(|a, b| order(a).total_cmp(&order(b)));
        Ok(stage)
    }

    fn add_line(&mut self, view: &View, ends: [Vec3; 2]) {
        let lifted = ends.map(|end| (end + view.towards_eye(end) * (LIFT * view.pixel), Vec3::zero()));
        if let [a, b, ref rest @ ..] = clipped(view, &lifted)[..] {
            let b = if a.0.distance2(b.0) < 1e-20 { rest.first().unwrap_or(&b).0 } else { b.0 };
            self.lines.push([a.0, b].map(|end| view.project(end)));
        }
    }

    fn add_faces(&mut self, view: &View, mesh: &Mesh, mut color: [f64; 4], mode: Mode) {
        color[3] *= if mode == Mode::Xray { 0.25 } else { 1.0 };
        for triangle in &mesh.triangles {
            let mut corners = triangle.map(|corner| (mesh.points[corner as usize], mesh.normals[corner as usize]));
            if matches!(mode, Mode::ShadedWithEdges | Mode::Wireframe | Mode::Xray) {
                contour(view, &corners).into_iter().for_each(|ends| self.add_line(view, ends));
            }
            let facet = unit((corners[1].0 - corners[0].0).cross(corners[2].0 - corners[0].0));
            let facing = sign(facet.dot(view.towards_eye(corners[0].0)) >= 0.0);
            corners.iter_mut().for_each(|corner| corner.1 = if mode == Mode::Flat { facet } else { corner.1 } * facing);
            let polygon = if mode == Mode::Wireframe { Vec::new() } else { clipped(view, &corners) };
            for fan in (2..polygon.len()).map(|i| [polygon[0], polygon[i - 1], polygon[i]]) {
                let (corners, normals) =
                    (fan.map(|corner| view.project(corner.0)), fan.map(|corner| view.frame.local_vector(corner.1)));
                self.triangles.push(Triangle { corners, normals, color });
            }
        }
    }

    /// Seams are never drawn, and edges that bound no face always are.
    fn add_edges(&mut self, view: &View, mesh: &Mesh, shape: &Shape, mode: Mode) {
        for (points, faces) in mesh.edges.iter().zip(&shape.index().faces_at) {
            let seam = faces.len() == 2 && faces[0] == faces[1];
            if faces.is_empty() || (!seam && matches!(mode, Mode::ShadedWithEdges | Mode::Wireframe | Mode::Xray)) {
                points.windows(2).for_each(|pair| self.add_line(view, [pair[0], pair[1]]));
            }
        }
    }
}
