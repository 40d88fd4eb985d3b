//! What a viewport shows, meshed and ready. It can be made on another thread.

use crate::{Aid, Body, Error};
use kernel_adapter::numeric::tolerance::{COARSEST_MESH, FINEST_MESH};
use kernel_adapter::numeric::*;
use kernel_adapter::{Mesh, MeshQuality};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// As a share of a body's diagonal.
const DEFLECTION: f64 = 1e-4;

#[derive(Clone)]
pub(super) struct Item {
    pub id: String,
    pub title: String,
    pub body: Body,
    pub mesh: Arc<Mesh>,
    pub bounds: Bounds,
}

/// Bodies and annotations.
#[derive(Clone, Default)]
pub struct Model {
    pub(super) items: Vec<Item>,
    /// What is shown besides the bodies.
    pub aids: Vec<Aid>,
    /// What could not be shown, and why.
    pub faults: Vec<String>,
}

/// Fine enough that no chord shows until a body is several screens wide.
pub(super) fn deflection(body: &Body) -> f64 {
    (DEFLECTION * body.shape.bounding_box().diagonal()).clamp(FINEST_MESH, COARSEST_MESH)
}

impl Model {
    /// Bodies, each with its id and the title that it is listed by. Those that `earlier` has too are not meshed again.
    pub fn new(bodies: &[(String, String, Body)], earlier: &Self, most_triangles: usize) -> Self {
        let known: FxHashMap<usize, &Item> =
            earlier.items.iter().map(|item| (item.body.shape.address(), item)).collect();
        let item = |(id, title, body): &(String, String, Body)| {
            let mut quality = MeshQuality::new(deflection(body), 0.5);
            quality.most_triangles = most_triangles;
            let (mesh, bounds) = match known.get(&body.shape.address()) {
                Some(known) => (known.mesh.clone(), known.bounds),
                None => (Arc::new(body.shape.mesh(quality)?), body.shape.bounds()),
            };
            Ok::<_, Error>(Item { id: id.clone(), title: title.clone(), body: body.clone(), mesh, bounds })
        };
        let mut model = Self::default();
        for (made, (_, title, _)) in map_all(bodies, item).into_iter().zip(bodies) {
            match made {
                Ok(item) => model.items.push(item),
                Err(error) => model.faults.push(format!("Cannot draw {title}: {error}.")),
            }
        }
        model
    }

    pub(super) fn find(&self, id: &str) -> Option<&Item> {
        self.items.iter().find(|item| item.id == id)
    }
}
