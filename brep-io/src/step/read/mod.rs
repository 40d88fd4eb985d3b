//! Reads STEP. Each product's geometry is built once, and then copied to wherever the assembly puts it.

mod geometry;
mod styles;
mod topology;
mod tree;
mod units;

pub(super) use tree::{DEFINITIONS, properties};
pub use tree::{Instance, Product, Tree};

use super::syntax::File;
use crate::sewing::{loose_edge, sew};
use crate::{About, Color, Component, Contents, Level, MOST_FACES, ReadError, Result};
use kernel_adapter::math::map_all;
use kernel_adapter::{Shape, Transform};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use topology::{Faces, SHEETS, SOLIDS};
use units::Units;

/// What an item of a representation turned out to be.
#[derive(Default)]
struct Item {
    component: Option<Component>,
    /// The kind of what is no solid or surface.
    other: Option<String>,
    warnings: Vec<String>,
}

/// With `curves`, sets of curves are read too.
fn item(
    file: &File,
    colors: &FxHashMap<u64, Color>,
    (id, within, units): (u64, u64, Option<Units>),
    curves: bool,
) -> Result<Item> {
    let Some(record) = file.record(id) else { return Ok(Item::default()) };
    let (entity, mut warnings) = (file.entity(record)?, Vec::new());
    let is = |kinds: &[&str]| kinds.iter().any(|kind| entity.part(kind).is_some());
    let name = entity.part("REPRESENTATION_ITEM").unwrap_or(&entity).text(0);
    let (color, scale) = (colors.get(&id).or(colors.get(&within)).copied(), units.unwrap_or(Units::PLAIN));
    let mut about = About { name, color, original: Some(id.to_string()), ..About::default() };
    let shape = if is(&SOLIDS) || is(&SHEETS) {
        let faces = Faces::of(&entity, scale)?;
        let (parts, made) = sew(&faces.work, is(&SOLIDS), |i| format!("face #{}", faces.sources[i][0]), &mut warnings);
        let shape = Shape::from_parts(parts);
        let painted = made.iter().zip(&faces.sources).filter_map(|(face, sources)| {
            Some((
                *shape.index().face_numbers.get(&face.as_ref()?.id())?,
                *sources.iter().find_map(|id| colors.get(id))?,
            ))
        });
        about.paint(&shape, painted.collect());
        shape
    } else if curves && is(&["GEOMETRIC_CURVE_SET", "GEOMETRIC_SET"]) {
        Shape::from_parts(
            entity.each(1).flatten().flat_map(|curve| scale.path(&curve, 0)).map(|path| loose_edge(path.0)).collect(),
        )
    } else {
        return Ok(Item {
            other: Some(entity.parts.first().unwrap_or(&entity).kind.chars().take(60).collect()),
            ..Item::default()
        });
    };
    warnings.extend(units.is_none().then(|| "The file gives no unit of length, so millimetres were assumed.".into()));
    Ok(Item { component: (!shape.parts().is_empty()).then_some(Component { shape, about }), other: None, warnings })
}

/// Adds the components of a product and of all that is in it, each with where it goes.
fn unfold<'a>(
    tree: &Tree,
    own: &'a [Vec<Component>],
    product: usize,
    path: &mut Vec<Level>,
    found: &mut Vec<(&'a Component, Vec<Level>)>,
) {
    found.extend(own[product].iter().map(|component| (component, path.clone())));
    for used in &tree.products[product].instances {
        path.push(level(&tree.products[used.product], Some(used)));
        unfold(tree, own, used.product, path, found);
        path.pop();
    }
}

fn level(product: &Product, used: Option<&Instance>) -> Level {
    Level {
        key: used.map_or(product.label, |used| used.label).to_string(),
        product: product.name.clone(),
        instance: used.map(|used| used.name.clone()).unwrap_or_default(),
        placement: used.map_or(Transform::identity(), |used| used.placement).rows(),
        properties: [product.properties.clone(), used.map(|used| used.properties.clone()).unwrap_or_default()],
    }
}

/// How many faces, components and instances a product unfolds to.
fn weight(tree: &Tree, own: &[Vec<Component>], product: usize, known: &mut [Option<f64>]) -> f64 {
    known[product].unwrap_or_else(|| {
        let inner: f64 =
            tree.products[product].instances.iter().map(|used| weight(tree, own, used.product, known)).sum();
        let size = |component: &Component| (10 + component.shape.faces().len() + component.shape.parts().len()) as f64;
        *known[product].insert(10.0 + inner + own[product].iter().map(size).sum::<f64>())
    })
}

/// Reads the solids and surfaces of a STEP file, in millimetres; or its curves, if it has nothing else.
pub fn read_step(bytes: &[u8]) -> Result<Contents> {
    let file = File::parse(bytes)?;
    let (tree, mut warnings) = (Tree::of(&file)?, Vec::new());
    let colors = styles::colors(&file)
        .map_err(|error| warnings.push(format!("Skipped the colours: {error}.")))
        .unwrap_or_default();
    let jobs: Vec<_> = tree.products.iter().flat_map(|product| &product.items).copied().collect();
    let read = |curves: bool| {
        map_all(&jobs, 2, |&job| item(&file, &colors, job, curves)).into_iter().collect::<Result<Vec<Item>>>()
    };
    let mut items = read(false)?;
    if items.iter().all(|item| item.component.is_none()) {
        items = read(true)?;
    }
    let (mut items, mut others, mut own) = (items.into_iter(), BTreeMap::new(), Vec::new());
    for product in &tree.products {
        let mut components: Vec<Component> = Vec::new();
        for item in items.by_ref().take(product.items.len()) {
            warnings.extend(item.warnings);
            item.other.into_iter().for_each(|kind| *others.entry(kind).or_insert(0) += 1);
            components.extend(item.component);
        }
        let alone = components.len() == 1 && !product.name.is_empty();
        for about in components.iter_mut().map(|component| &mut component.about) {
            if alone || ["", "none"].contains(&about.name.trim().to_lowercase().as_str()) {
                about.name.clone_from(&product.name);
            }
        }
        own.push(components);
    }
    warnings
        .extend(others.iter().map(|(kind, count)| format!("Skipped {count} × {kind}: no solid or surface of faces.")));
    let (mut known, mut placed) = (vec![None; own.len()], Vec::new());
    if tree.roots.iter().map(|&root| weight(&tree, &own, root, &mut known)).sum::<f64>() > MOST_FACES {
        return Err(ReadError::new(0, format!("its assembly unfolds to more than {MOST_FACES} faces")));
    }
    tree.roots
        .iter()
        .for_each(|&root| unfold(&tree, &own, root, &mut vec![level(&tree.products[root], None)], &mut placed));
    let place = |(component, path): &(&Component, Vec<Level>)| {
        let about = About { path: path.clone(), ..component.about.clone() };
        let shape = Some(about.placement())
            .filter(|by| *by != Transform::identity())
            .map(|by| component.shape.transformed(&by));
        let shape = shape
            .transpose()
            .map_err(|error| ReadError::new(0, format!("\"{}\" cannot be placed: {error}", about.name)))?;
        Ok(Component { shape: shape.unwrap_or_else(|| component.shape.clone()), about })
    };
    Contents::of(map_all(&placed, 4, place).into_iter().collect::<Result<_>>()?, warnings)
}

/// Reads how a STEP file's products are put together, without building their geometry.
pub fn read_step_tree(bytes: &[u8]) -> Result<Tree> {
    let file = File::parse(bytes)?;
    let (mut tree, colors) = (Tree::of(&file)?, styles::colors(&file).unwrap_or_default());
    for product in &mut tree.products {
        product.color = product.items.iter().find_map(|item| colors.get(&item.0).or(colors.get(&item.1))).copied();
    }
    if tree.roots.is_empty() { Err(ReadError::new(0, "the file holds no product and no shape")) } else { Ok(tree) }
}
