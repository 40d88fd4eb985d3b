//! The products of a STEP file, and where each is placed in the others.

use super::topology::{SHEETS, SOLIDS};
use super::units::Units;
use crate::step::syntax::File;
use crate::step::values::Entity;
use crate::{Color, Properties, ReadError, Result};
use kernel_adapter::Transform;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

const DEEPEST: usize = 100;
pub const DEFINITIONS: [&str; 2] = ["PRODUCT_DEFINITION", "PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS"];

/// A part or an assembly.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Product {
    /// The number of its entity.
    pub label: u64,
    /// Its name, which may be empty.
    pub name: String,
    /// The colour of its first solid that has one.
    pub color: Option<Color>,
    /// Its named values.
    pub properties: Properties,
    /// The products that are placed in it.
    pub instances: Vec<Instance>,
    /// Its own geometry: the numbers of items and of their representations, with their units.
    pub(crate) items: Vec<(u64, u64, Option<Units>)>,
}

/// One use of a product in another.
#[derive(Clone)]
#[non_exhaustive]
pub struct Instance {
    /// The number of its entity.
    pub label: u64,
    /// Its name, which may be empty.
    pub name: String,
    /// Its named values.
    pub properties: Properties,
    /// The product's position in [`Tree::products`].
    pub product: usize,
    /// From the product's coordinates to those of the one that it is in.
    pub placement: Transform,
}

/// How a file's products are put together. No product is inside itself.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Tree {
    /// Each product, once.
    pub products: Vec<Product>,
    /// The positions of those that are in no other.
    pub roots: Vec<usize>,
}

struct Reader<'a> {
    file: &'a File,
    tree: Tree,
    /// The product of each product definition, and of each representation that has one.
    owners: FxHashMap<u64, usize>,
    /// The representations whose items are yet to be read.
    waiting: Vec<(u64, usize)>,
    /// The representations that show the same shape as each.
    related: FxHashMap<u64, Vec<u64>>,
}

fn own_values<'e, 'a>(representation: &'e Entity<'a>) -> &'e Entity<'a> {
    representation.part("REPRESENTATION").unwrap_or(representation)
}

fn units(representation: &Entity) -> Result<Option<Units>> {
    own_values(representation).maybe(2)?.map_or(Ok(None), |context| Units::of(&context))
}

/// What takes an item of one representation onto an item of another.
fn between(from: (&Entity, &Entity), to: (&Entity, &Entity)) -> Result<Transform> {
    let placed =
        |(item, representation): (&Entity, &Entity)| units(representation)?.unwrap_or(Units::PLAIN).placement(item);
    Ok(placed(from)?.inverse().then(&placed(to)?))
}

/// The representation that a mapped item shows, and where.
fn mapped<'a>(item: &Entity<'a>, within: &Entity) -> Result<(Entity<'a>, Transform)> {
    let map = item.get(1)?;
    let shown = map.get(1)?;
    between((&map.get(0)?, &shown), (&item.get(2)?, within)).map(|placement| (shown, placement))
}

/// The number of the product definition or usage that a property is of, and whether it is of all of that.
fn subject(property: &Entity) -> Result<(u64, bool)> {
    let of = property.get(2)?;
    match of.kind {
        "SHAPE_ASPECT" => Ok((of.get(2)?.value(2).id().unwrap_or(0), false)),
        _ => Ok((of.id, true)),
    }
}

/// Each named value: what it is of, its name, and the item that holds it.
pub fn properties<'a>(file: &'a File) -> impl Iterator<Item = (u64, String, Entity<'a>)> {
    let read = |link: Entity<'a>| {
        let (property, representation) = (link.get(0).ok()?, link.get(1).ok()?);
        let items: Vec<Entity> = representation.each(1).flatten().collect();
        let (of, alone) = (property.value(2).id()?, items.len() == 1 && property.text(1) == "user defined attribute");
        let kinds = ["DESCRIPTIVE", "INTEGER", "REAL", "VALUE"].map(|kind| format!("{kind}_REPRESENTATION_ITEM"));
        let named = |item: Entity<'a>| (of, if alone { property.text(0) } else { item.text(0) }, item);
        Some(items.into_iter().filter(|item| kinds.iter().any(|kind| kind == item.kind)).map(named).collect::<Vec<_>>())
    };
    file.all(&["PROPERTY_DEFINITION_REPRESENTATION"])
        .flatten()
        .filter_map(read)
        .flatten()
        .filter(|found| !found.1.is_empty())
}

impl<'a> Reader<'a> {
    fn add(&mut self, label: u64, name: String) -> usize {
        self.tree.products.push(Product { label, name, ..Product::default() });
        self.owners.insert(label, self.tree.products.len() - 1);
        self.tree.products.len() - 1
    }

    /// The product of a representation, which is a new one if it has none.
    fn owner(&mut self, representation: &Entity) -> usize {
        self.owners.get(&representation.id).copied().unwrap_or_else(|| {
            self.waiting.push((representation.id, self.tree.products.len()));
            self.add(representation.id, own_values(representation).text(0))
        })
    }

    fn claim(&mut self, representation: u64, product: usize) {
        self.owners.entry(representation).or_insert(product);
        self.waiting.push((representation, product));
    }

    fn read_items(&mut self, seen: &mut FxHashSet<(u64, usize)>) -> Result<()> {
        while let Some((id, product)) = self.waiting.pop() {
            let Some(record) = self.file.record(id).filter(|_| seen.insert((id, product))) else { continue };
            let representation = self.file.entity(record)?;
            let units = units(&representation)?;
            for item in own_values(&representation).each(1) {
                let item = item?;
                if item.kind == "MAPPED_ITEM" {
                    let (shown, placement) = mapped(&item, &representation)?;
                    let instance = Instance {
                        label: item.id,
                        name: item.text(0),
                        properties: Properties::new(),
                        product: self.owner(&shown),
                        placement,
                    };
                    self.tree.products[product].instances.push(instance);
                } else if item.kind != "AXIS2_PLACEMENT_3D" && seen.insert((item.id, product)) {
                    self.tree.products[product].items.push((item.id, id, units));
                }
            }
            for other in self.related.get(&id).cloned().into_iter().flatten() {
                if !self.owners.contains_key(&other) {
                    self.claim(other, product);
                }
            }
        }
        Ok(())
    }

    /// Where a relationship puts a product.
    fn placement(&self, relationship: &Entity, product: usize) -> Result<Transform> {
        let Some(moved) = relationship.part("REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION") else {
            return Ok(Transform::identity());
        };
        let (pair, how) = (
            relationship.part("REPRESENTATION_RELATIONSHIP").unwrap_or(moved),
            moved.get(moved.values.len().saturating_sub(1))?,
        );
        let (first, second) = (pair.get(2)?, pair.get(3)?);
        let placement = match how.kind {
            "ITEM_DEFINED_TRANSFORMATION" => between((&how.get(2)?, &first), (&how.get(3)?, &second))?,
            _ => units(&second)?.unwrap_or(Units::PLAIN).placement(&how)?,
        };
        // Some programs give the assembly first.
        let swapped = self.owners.get(&second.id) == Some(&product) && self.owners.get(&first.id) != Some(&product);
        Ok(if swapped { placement.inverse() } else { placement })
    }

    fn read_usages(&mut self, relationships: &FxHashMap<u64, Entity>, shapes: &FxHashMap<u64, Entity>) -> Result<()> {
        // The instances that mapped items have made, which usages then name.
        let mut unnamed: BTreeMap<[usize; 2], Vec<usize>> = BTreeMap::new();
        for (parent, product) in self.tree.products.iter().enumerate() {
            product
                .instances
                .iter()
                .enumerate()
                .rev()
                .for_each(|(at, used)| unnamed.entry([parent, used.product]).or_default().push(at));
        }
        for usage in self.file.all(&["NEXT_ASSEMBLY_USAGE_OCCURRENCE"]) {
            let usage = usage?;
            let product =
                |at: usize| usage.wanted(self.owners.get(&usage.get(at)?.id).copied(), at, "a product definition");
            let (parent, product) = (product(3)?, product(4)?);
            let name =
                [1, 2, 0].map(|at| usage.text(at)).into_iter().find(|name| !name.trim().is_empty()).unwrap_or_default();
            let item = shapes.get(&usage.id).and_then(|shape| {
                Some((shape, own_values(shape).each(1).flatten().find(|item| item.kind == "MAPPED_ITEM")?))
            });
            let placement = match (relationships.get(&usage.id), item) {
                _ if let Some(at) = unnamed.get_mut(&[parent, product]).and_then(Vec::pop) => {
                    let instance = &mut self.tree.products[parent].instances[at];
                    (instance.label, instance.name) = (usage.id, name);
                    continue;
                }
                (Some(relationship), _) => self.placement(relationship, product)?,
                (None, Some((shape, item))) => mapped(&item, shape)?.1,
                (None, None) => Transform::identity(),
            };
            self.tree.products[parent].instances.push(Instance {
                label: usage.id,
                name,
                properties: Properties::new(),
                product,
                placement,
            });
        }
        Ok(())
    }

    /// Makes products of the solids of a file that has no product with any geometry.
    fn adopt_orphans(&mut self) -> Result<()> {
        const KINDS: [&str; 4] = [
            "SHAPE_REPRESENTATION",
            "ADVANCED_BREP_SHAPE_REPRESENTATION",
            "FACETED_BREP_SHAPE_REPRESENTATION",
            "MANIFOLD_SURFACE_SHAPE_REPRESENTATION",
        ];
        let (file, bare) = (self.file, |tree: &Tree| tree.products.iter().all(|product| product.items.is_empty()));
        if bare(&self.tree) {
            file.all(&KINDS).try_for_each(|representation| representation.map(|found| _ = self.owner(&found)))?;
            self.read_items(&mut FxHashSet::default())?;
        }
        if bare(&self.tree) {
            let context = file.records.iter().find_map(|record| Units::of(&file.entity(record).ok()?).ok()?);
            for solid in file.all(&SOLIDS).chain(file.all(&SHEETS)) {
                let solid = solid?;
                let product = self.add(solid.id, solid.text(0));
                self.tree.products[product].items.push((solid.id, solid.id, context));
            }
        }
        Ok(())
    }
}

impl Tree {
    pub(crate) fn of(file: &File) -> Result<Self> {
        let (tree, owners, waiting, related) = Default::default();
        let mut reader = Reader { file, tree, owners, waiting, related };
        for definition in file.all(&DEFINITIONS) {
            let definition = definition?;
            let product = definition.get(2)?.get(2)?;
            let name = Some(product.text(1)).filter(|name| !name.trim().is_empty());
            reader.add(definition.id, name.unwrap_or_else(|| product.text(0)));
        }
        let (mut relationships, mut shapes) = (FxHashMap::default(), FxHashMap::default());
        for link in file.all(&["CONTEXT_DEPENDENT_SHAPE_REPRESENTATION"]) {
            let link = link?;
            relationships.insert(subject(&link.get(1)?)?.0, link.get(0)?);
        }
        let placing: FxHashSet<u64> = relationships.values().map(|relationship| relationship.id).collect();
        for link in file.all(&["SHAPE_REPRESENTATION_RELATIONSHIP"]) {
            let link = link?;
            let ends = link.value(2).id().zip(link.value(3).id()).filter(|_| !placing.contains(&link.id));
            ends.into_iter()
                .flat_map(|(a, b)| [(a, b), (b, a)])
                .for_each(|(from, to)| reader.related.entry(from).or_default().push(to));
        }
        for link in file.all(&["SHAPE_DEFINITION_REPRESENTATION"]) {
            let link = link?;
            let ((of, whole), Some(shape)) = (subject(&link.get(0)?)?, link.maybe(1)?) else { continue };
            match reader.owners.get(&of) {
                Some(&product) if whole || shape.kind.contains("BREP") || shape.kind.contains("MANIFOLD") => {
                    reader.claim(shape.id, product)
                }
                _ => _ = shapes.insert(of, shape),
            }
        }
        reader.waiting.reverse();
        reader.read_items(&mut FxHashSet::default())?;
        reader.read_usages(&relationships, &shapes)?;
        reader.adopt_orphans()?;
        let mut values: FxHashMap<u64, Properties> = FxHashMap::default();
        for (of, name, item) in properties(file) {
            values
                .entry(of)
                .or_default()
                .insert(name, item.value(1).number().map_or_else(|| item.text(1), |number| number.to_string()));
        }
        for product in &mut reader.tree.products {
            product.properties = values.remove(&product.label).unwrap_or_default();
            product
                .instances
                .iter_mut()
                .for_each(|used| used.properties = values.remove(&used.label).unwrap_or_default());
        }
        reader.tree.rooted(file)
    }

    /// Finds the roots, and refuses circles.
    fn rooted(mut self, file: &File) -> Result<Self> {
        let mut uses = vec![0usize; self.products.len()];
        self.products.iter().flat_map(|product| &product.instances).for_each(|used| uses[used.product] += 1);
        self.roots = (0..uses.len()).filter(|&product| uses[product] == 0).collect();
        let mut level = self.roots.clone();
        for _ in 0..DEEPEST {
            let inner = level.iter().flat_map(|&product| &self.products[product].instances).map(|used| used.product);
            level = inner
                .filter(|&product| {
                    std::mem::replace(&mut uses[product], 0).checked_sub(1).inspect(|left| uses[product] = *left)
                        == Some(0)
                })
                .collect();
        }
        match uses.iter().position(|&left| left > 0).map(|product| self.products[product].label) {
            Some(label) => Err(ReadError::new(
                file.record(label).map_or(1, |record| record.line),
                format!("product #{label} is part of a circle of references, or is nested more than {DEEPEST} deep"),
            )),
            None => Ok(self),
        }
    }
}
