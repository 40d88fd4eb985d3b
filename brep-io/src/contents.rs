//! What files hold: shapes, with their names, colours and places in an assembly.

use crate::{ReadError, Result};
use kernel_adapter::{Shape, Transform};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Red, green, blue and opacity, from 0 to 1.
pub type Color = [f64; 4];
/// Values by name.
pub type Properties = BTreeMap<String, String>;

/// A small file can nest instances so as to describe more than any memory holds.
pub(crate) const MOST_FACES: f64 = 5e6;

/// One step down an assembly, to a product.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Level {
    /// Tells the instance from the others in its parent.
    pub key: String,
    /// The product's name.
    pub product: String,
    /// The product's number, if it is not just its name again.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub part_number: String,
    /// What the file says of the product.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// The instance's name.
    pub instance: String,
    /// The rows of the matrix from the product's coordinates to its parent's.
    pub placement: [[f64; 4]; 3],
    /// The named values of the product, and of the instance.
    pub properties: [Properties; 2],
}

/// What is known of a shape besides its geometry.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct About {
    /// Any text.
    pub name: String,
    /// Its colour.
    pub color: Option<Color>,
    /// How rough its finish is, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roughness: Option<f64>,
    /// How much like metal its finish is, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metallic: Option<f64>,
    /// The faces that have another colour, by index.
    pub face_colors: Vec<(usize, Color)>,
    /// The way from the top of its assembly to the product that holds it.
    pub path: Vec<Level>,
    /// Shapes that have the same are copies of one, each placed by its path.
    pub original: Option<String>,
}

/// One solid, surface or mesh of a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Component {
    /// Its geometry, where the file puts it.
    pub shape: Shape,
    /// Its name, colours and place in an assembly.
    pub about: About,
}

/// What a file held. The shape may be invalid: see [`kernel_adapter::Shape::check`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Contents {
    /// Everything in the file, where the file puts it.
    pub shape: Shape,
    /// The same in its components, in order. There is at least one.
    pub components: Vec<Component>,
    /// What OpenCASCADE calls it: `Compound`, `CompSolid`, `Solid`, `Shell`, `Face`, `Wire`, `Edge` or `Vertex`.
    pub kind: &'static str,
    /// What was left out or repaired.
    pub warnings: Vec<String>,
}

impl Level {
    pub(crate) fn transform(&self) -> Transform {
        Transform::from_rows(self.placement).unwrap_or(Transform::identity())
    }
}

impl About {
    /// Notes that its shape has been moved, by moving one instance on its path: that at `depth`, where the root is at 0.
    #[doc(hidden)]
    pub fn move_instance(&mut self, depth: usize, by: &Transform) {
        let outer =
            self.path.iter().take(depth).fold(Transform::identity(), |outer, level| level.transform().then(&outer));
        match self.path.get_mut(depth).filter(|_| depth > 0) {
            Some(level) => level.placement = level.transform().then(&outer).then(by).then(&outer.inverse()).rows(),
            None => self.original = None,
        }
    }

    /// Where its path puts it.
    #[doc(hidden)]
    pub fn placement(&self) -> Transform {
        self.path.iter().fold(Transform::identity(), |outer, level| level.transform().then(&outer))
    }

    /// Notes the colours of faces. If all have one, the most common is the shape's.
    pub(crate) fn paint(&mut self, shape: &Shape, mut faces: Vec<(usize, Color)>) {
        let mut counts: BTreeMap<[u64; 4], usize> = BTreeMap::new();
        faces.iter().for_each(|face| *counts.entry(face.1.map(f64::to_bits)).or_default() += 1);
        let usual = counts.into_iter().max_by_key(|count| count.1).map(|count| count.0.map(f64::from_bits));
        self.color = usual.filter(|_| faces.len() == shape.faces().len()).or(self.color);
        faces.retain(|face| Some(face.1) != self.color);
        faces.sort_by_key(|face| face.0);
        self.face_colors = faces;
    }
}

impl Component {
    /// A shape with a name, and no colour or assembly.
    pub fn new(shape: Shape, name: &str) -> Self {
        Self { shape, about: About { name: name.into(), ..About::default() } }
    }

    /// The shapes of some components as one.
    #[doc(hidden)]
    pub fn compound(all: &[Self]) -> kernel_adapter::Result<Shape> {
        Shape::compound(&Vec::from_iter(all.iter().map(|each| each.shape.clone())))
    }

    /// Its shape in the coordinates of a product that has a placement.
    #[doc(hidden)]
    pub fn within(&self, placement: &Transform) -> kernel_adapter::Result<Shape> {
        match self.shape.original() {
            _ if *placement == Transform::identity() => Ok(self.shape.clone()),
            (original, own) if own.is_like(placement) => Ok(original.clone()),
            _ => self.shape.transformed(&placement.inverse()),
        }
    }
}

impl Contents {
    /// Refuses a file with nothing in it, and says each warning once.
    pub(crate) fn of(components: Vec<Component>, mut warnings: Vec<String>) -> Result<Self> {
        const MOST_WARNINGS: usize = 30;
        let mut seen = BTreeSet::new();
        warnings.retain(|warning| seen.insert(warning.clone()));
        if let Some(more) = warnings.len().checked_sub(MOST_WARNINGS).filter(|&more| more > 0) {
            // The last ones sum up the whole file.
            let kept = MOST_WARNINGS / 2;
            warnings.splice(kept..kept + more, [format!("There are {more} more warnings.")]);
        }
        let shapes: Vec<Shape> = components.iter().map(|component| component.shape.clone()).collect();
        let empty = |_| {
            ReadError::new(
                0,
                ["the file holds no shape that can be read", &warnings.join(" ")]
                    .join(". ")
                    .trim_end_matches(['.', ' ']),
            )
        };
        Ok(Self { shape: Shape::compound(&shapes).map_err(empty)?, components, kind: "Compound", warnings })
    }
}
