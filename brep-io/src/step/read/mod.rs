//! Reads STEP. Each product's geometry is built once, and then copied to wherever the assembly puts it.

mod bounded;
mod geometry;
mod items;
mod omissions;
mod styles;
mod topology;
mod tree;
mod triangles;
mod units;

pub(super) use tree::{DEFINITIONS, properties};
pub use tree::{Instance, Product, Tree};

use super::syntax::File;
use crate::bytes::unpacked;
use crate::{About, Beside, Component, Contents, Level, MOST_FACES, ReadError, Result};
use items::{Built, Item};
use kernel_adapter::Transform;
use kernel_adapter::numeric::{both, map_all};
use std::collections::BTreeMap;
use styles::Styles;

/// How deep files may refer to files.
const MOST_NESTED_FILES: usize = 16;

/// The files that a file refers to, each read once.
struct Library<'a> {
    beside: Beside<'a>,
    /// A file that is still being read has an error here, which a circle of references runs into.
    known: BTreeMap<String, Result<Contents>>,
    depth: usize,
}

impl Library<'_> {
    fn contents(&mut self, name: &str) -> Result<Contents> {
        if !self.known.contains_key(name) {
            let circle = format!("it refers to itself, or files are nested more than {MOST_NESTED_FILES} deep");
            self.known.insert(name.into(), Err(ReadError::new(0, circle)));
            if self.depth < MOST_NESTED_FILES {
                self.depth += 1;
                let bytes = (self.beside)(name).ok_or_else(|| ReadError::new(0, "it does not lie beside this file"));
                let contents = bytes.and_then(|bytes| read(&bytes, self));
                self.known.insert(name.into(), contents);
                self.depth -= 1;
            }
        }
        self.known[name].clone()
    }

    /// The components of another file, as those of a product. The file's root is that product.
    fn parts(&mut self, name: &str, warnings: &mut Vec<String>) -> Result<Vec<Built>> {
        let contents = self.contents(name)?;
        warnings.extend(contents.warnings.iter().map(|warning| format!("In {name}: {warning}")));
        let adopt = |mut component: Component| {
            let about = &mut component.about;
            about.path.drain(..about.path.len().min(1));
            let keys = about.original.iter_mut().chain(about.path.first_mut().map(|level| &mut level.key));
            keys.for_each(|key| *key = format!("{name}/{key}"));
            Built { component, ids: [0; 2], faces: Vec::new() }
        };
        Ok(contents.components.into_iter().map(adopt).collect())
    }
}

fn level(product: &Product, used: Option<&Instance>) -> Level {
    Level {
        key: used.map_or(product.label, |used| used.label).to_string(),
        product: product.name.clone(),
        part_number: product.part_number.clone(),
        description: product.description.clone(),
        instance: used.map(|used| used.name.clone()).unwrap_or_default(),
        placement: used.map_or(Transform::identity(), |used| used.placement).rows(),
        properties: [product.properties.clone(), used.map(|used| used.properties.clone()).unwrap_or_default()],
    }
}

/// A file's products, each with its own components.
struct Assembly<'a> {
    tree: &'a Tree,
    own: Vec<Vec<Built>>,
    styles: Styles,
}

impl<'a> Assembly<'a> {
    /// Adds the components of a product and of all that is in it, each with the instances that lead to it.
    fn unfold(&'a self, product: usize, way: &mut Vec<&'a Instance>, found: &mut Vec<(&'a Built, Vec<&'a Instance>)>) {
        found.extend(self.own[product].iter().map(|built| (built, way.clone())));
        for used in &self.tree.products[product].instances {
            way.push(used);
            self.unfold(used.product, way, found);
            way.pop();
        }
    }

    /// How many faces, components and instances a product unfolds to.
    fn weight(&self, product: usize, known: &mut [Option<f64>]) -> f64 {
        known[product].unwrap_or_else(|| {
            let inner: f64 =
                self.tree.products[product].instances.iter().map(|used| self.weight(used.product, known)).sum();
            let size = |Built { component: Component { shape, .. }, .. }: &Built| {
                (10 + shape.faces().len() + shape.parts().len() + shape.triangle_count() / 10) as f64
            };
            *known[product].insert(10.0 + inner + self.own[product].iter().map(size).sum::<f64>())
        })
    }

    /// Gives a component the colours that it has in one instance. Outer assemblies have the last word.
    fn repaint(&self, about: &mut About, built: &Built, way: &[&Instance], is_geometry: &dyn Fn(u64) -> bool) {
        let usages = || way.iter().rev().flat_map(|used| [Some(used.label), used.mapped_item]).flatten();
        let overrides = usages().filter_map(|usage| self.styles.overrides.get(&usage)).flatten();
        for style in overrides.filter(|style| style.usages.iter().all(|&usage| usages().any(|own| own == usage))) {
            for &(face, _) in built.faces.iter().filter(|face| face.1.contains(&style.item)) {
                about.face_colors.retain(|painted| painted.0 != face);
                about.face_colors.push((face, style.color));
            }
            if built.ids.contains(&style.item) || !is_geometry(style.item) {
                about.color = Some(style.color);
            }
        }
    }

    fn components(&'a self) -> Result<Vec<Component>> {
        let (tree, mut known, mut all) = (self.tree, vec![None; self.own.len()], Vec::new());
        if tree.roots.iter().map(|&root| self.weight(root, &mut known)).sum::<f64>() > MOST_FACES {
            return Err(ReadError::new(0, format!("its assembly unfolds to more than {MOST_FACES} faces")));
        }
        let styled = self.own.iter().flatten().filter(|_| !self.styles.overrides.is_empty());
        let geometry: rustc_hash::FxHashSet<u64> =
            styled.flat_map(|built| built.faces.iter().flat_map(|face| face.1).chain(built.ids)).collect();
        for &root in &tree.roots {
            let mut placed = Vec::new();
            self.unfold(root, &mut Vec::new(), &mut placed);
            all.extend(placed.into_iter().map(|(built, way)| (root, built, way)));
        }
        let place = |(root, built, way): &(usize, &Built, Vec<&Instance>)| {
            let inner = way.iter().map(|used| level(&tree.products[used.product], Some(used)));
            let path = [level(&tree.products[*root], None)].into_iter().chain(inner).collect();
            let (mut about, mut shape) =
                (About { path, ..built.component.about.clone() }, built.component.shape.clone());
            if about.placement() != Transform::identity() {
                let failed = |error| ReadError::new(0, format!("\"{}\" cannot be placed: {error}", about.name));
                shape = shape.transformed(&about.placement()).map_err(failed)?;
            }
            about.path.extend(built.component.about.path.iter().cloned());
            self.repaint(&mut about, built, way, &|item| geometry.contains(&item));
            Ok(Component { shape, about })
        };
        map_all(&all, place).into_iter().collect()
    }
}

/// The components of a product's items. One that cannot be read is left out, with a warning.
fn gather(product: &Product, items: &[Result<Item>], warnings: &mut Vec<String>) -> Vec<Built> {
    let (name, mut components) = (product.title(), Vec::<Built>::new());
    for item in items {
        match item {
            Ok(item) => {
                let of_part = |warning: &String| match warning.starts_with("Skipped") {
                    true => format!("In {name}: {warning}"),
                    false => warning.clone(),
                };
                warnings.extend(item.warnings.iter().map(of_part));
                components.extend(item.built.clone());
            }
            Err(error) => warnings.push(format!("Skipped a shape of {name}: {error}.")),
        }
    }
    let is_mesh = |built: &Built| built.component.shape.triangle_count() > 0;
    if components.iter().any(is_mesh) && components.iter().any(|built| built.component.shape.solid_count() > 0) {
        warnings.push(format!("Skipped the triangles of {name}, which has exact solids as well."));
        components.retain(|built| !is_mesh(built));
    }
    let alone = components.len() == 1 && !product.name.is_empty();
    for about in components.iter_mut().map(|built| &mut built.component.about) {
        if alone || ["", "none"].contains(&about.name.trim().to_lowercase().as_str()) {
            about.name.clone_from(&product.name);
        }
    }
    components
}

fn read(bytes: &[u8], library: &mut Library) -> Result<Contents> {
    let file = File::parse(&unpacked(bytes)?)?;
    let (tree, styles) = both(|| Tree::of(&file), || Styles::of(&file));
    let (tree, mut warnings) = (tree?, Vec::new());
    let styles = styles.map_err(|error| warnings.push(format!("Skipped the colours: {error}."))).unwrap_or_default();
    let jobs: Vec<_> = tree.products.iter().flat_map(|product| &product.items).collect();
    let read = |curves: bool| map_all(&jobs, |listed| Item::read(&file, &styles, listed, curves));
    let is_bare = |items: &[Result<Item>]| items.iter().flatten().all(|item| item.built.is_none());
    let mut items = read(false);
    if is_bare(&items) && items.iter().all(Result::is_ok) {
        items = read(true);
    }
    let (documents, mut rest, mut own) = (omissions::documents(&file), &items[..], Vec::new());
    for product in &tree.products {
        let (name, own_items) = (product.title(), rest.split_off(..product.items.len()).unwrap_or_default());
        let mut components = gather(product, own_items, &mut warnings);
        if components.is_empty() && product.instances.is_empty() && own_items.iter().all(Result::is_ok) {
            match documents.get(&product.label).map(|other| (other, library.parts(other, &mut warnings))) {
                Some((_, Ok(parts))) => components = parts,
                Some((other, Err(error))) => {
                    warnings.push(format!("Skipped {name}, which is in the file {other}: {error}."))
                }
                None => warnings.push(format!("Skipped {name}, which has no solid or surface.")),
            }
        }
        own.push(components);
    }
    if let Some(Err(error)) = items.iter().find(|item| item.is_err()).filter(|_| own.iter().all(Vec::is_empty)) {
        return Err(error.clone());
    }
    let mut others: BTreeMap<&String, usize> = BTreeMap::new();
    items.iter().flatten().flat_map(|item| &item.skipped).for_each(|kind| *others.entry(kind).or_default() += 1);
    warnings.extend(others.iter().map(|(kind, count)| format!("Skipped {count} × {kind}: no solid or surface.")));
    warnings.extend(
        (styles.unplaced > 0).then(|| format!("Skipped {} × colour for an unknown instance.", styles.unplaced)),
    );
    warnings.extend(omissions::warnings(&file, &tree));
    Contents::of(Assembly { tree: &tree, own, styles }.components()?, warnings)
}

/// Reads the solids, surfaces and meshes of a STEP file, in millimetres; or its curves, if it has nothing else. The file
/// may be compressed. A part that is in another file is named in a warning: see [`read_step_beside`].
pub fn read_step(bytes: &[u8]) -> Result<Contents> {
    read_step_beside(bytes, &|_| None)
}

/// The same, with the parts that are in other files.
pub fn read_step_beside(bytes: &[u8], beside: Beside) -> Result<Contents> {
    read(bytes, &mut Library { beside, known: BTreeMap::new(), depth: 0 })
}

/// Reads how a STEP file's products are put together, without building their geometry.
pub fn read_step_tree(bytes: &[u8]) -> Result<Tree> {
    let file = File::parse(&unpacked(bytes)?)?;
    let (mut tree, styles) = (Tree::of(&file)?, Styles::of(&file).unwrap_or_default());
    for product in &mut tree.products {
        product.color =
            product.items.iter().flat_map(|item| [item.id, item.within]).find_map(|id| styles.colors.get(&id)).copied();
        for used in &mut product.instances {
            let overrides =
                [Some(used.label), used.mapped_item].into_iter().flatten().filter_map(|id| styles.overrides.get(&id));
            used.color = overrides.flatten().rfind(|style| style.usages.len() == 1).map(|style| style.color);
        }
    }
    if tree.roots.is_empty() { Err(ReadError::new(0, "the file holds no product and no shape")) } else { Ok(tree) }
}
