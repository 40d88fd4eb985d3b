//! What is under a pixel, on the exact faces.

use crate::camera::View;
use crate::{Body, Error, Options};
use kernel_adapter::Mesh;
use kernel_adapter::numeric::*;
use kernel_adapter::query::{Gauge, Hit};
use std::sync::Arc;

/// A point that is seen.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Picked {
    /// The position of its body in the list.
    pub body: usize,
    /// The index of its face; none on a mesh, or on what a section cuts.
    pub face: Option<usize>,
    /// Where it is.
    pub point: Vec3,
    /// The outward normal there.
    pub normal: Vec3,
    /// How far it is from the eye.
    pub distance: f64,
}

/// The bodies of a picture, ready for rays.
pub(crate) struct Sight<'a> {
    pub bodies: &'a [Body],
    pub meshes: &'a [Arc<Mesh>],
    gauges: Vec<Gauge>,
    options: &'a Options,
}

impl<'a> Sight<'a> {
    pub fn new(
        bodies: &'a [Body],
        meshes: &'a [Arc<Mesh>],
        deflection: impl Fn(&Body) -> f64,
        options: &'a Options,
    ) -> Self {
        let gauges =
            bodies.iter().zip(meshes).map(|(body, mesh)| Gauge::with_mesh(&body.shape, mesh, deflection(body)));
        Self { bodies, meshes, gauges: gauges.collect(), options }
    }

    /// Whether a point of an edge is drawn, and not behind a face.
    pub fn sees(&self, view: &View, point: Vec3) -> bool {
        let in_front = |first: Picked| view.depth(first.point) > view.depth(point) - view.pixel();
        self.options.cut_depth(point) <= 0.0 && self.under(view, view.project(point).truncate()).is_none_or(in_front)
    }

    /// What is under a pixel of a panel.
    pub fn under(&self, view: &View, pixel: Vec2) -> Option<Picked> {
        let (origin, direction) = view.ray(pixel);
        let drawn =
            |hit: &Hit| self.options.cut_depth(hit.spot.point) <= 0.0 && view.depth(hit.spot.point) >= view.near;
        let on_body = |(body, gauge): (usize, &Gauge)| {
            let Hit { spot, distance } = gauge.cast(origin, direction, drawn)?;
            // A ray that leaves the body first came in through the section.
            let cut = self
                .options
                .section
                .filter(|_| spot.normal.dot(direction) > 0.0 && self.bodies[body].shape.volume() > 0.0);
            let cap =
                cut.map(|[through, normal]| ((through - origin).dot(normal) / direction.dot(normal), unit(normal)));
            Some(match cap.filter(|cap| cap.0 > 0.0 && cap.0 < distance) {
                Some((distance, normal)) => {
                    Picked { body, face: None, point: origin + direction * distance, normal, distance }
                }
                None => Picked { body, face: spot.face, point: spot.point, normal: spot.normal, distance },
            })
        };
        self.gauges.iter().enumerate().filter_map(on_body).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}

/// What [`crate::draw`] shows at a place, in pixels from the picture's top left corner.
pub fn pick(bodies: &[Body], options: &Options, place: [f64; 2]) -> Result<Option<Picked>, Error> {
    let (views, quality) = options.frame(bodies)?;
    let within = |view: &&View| {
        (0..2).all(|axis| (0.0..=view.size[axis] as f64).contains(&(place[axis] - view.corner[axis] as f64)))
    };
    let Some(view) = views.iter().rfind(within) else { return Ok(None) };
    let meshes = crate::meshes(bodies, quality)?;
    let pixel = Vec2::from(place) - Vec2::from(view.corner.map(|each| each as f64));
    Ok(Sight::new(bodies, &meshes, |_| quality.deflection, options).under(view, pixel))
}
