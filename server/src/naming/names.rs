//! The names of one shape's entities, and finding entities by name.

use kernel_adapter::topology::Label;
use kernel_adapter::{Entity, Shape};
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

pub struct Names {
    pub shape: Shape,
    /// For each name, the keys that have it, in order.
    sharers: HashMap<std::sync::Arc<str>, Vec<(u32, u64)>>,
    at_vertices: OnceCell<Vec<BTreeSet<usize>>>,
    pub(super) lookup: OnceCell<super::signature::Lookup>,
}

thread_local! {
    /// Questions about one shape come in runs.
    static LAST: RefCell<Option<Rc<Names>>> = const { RefCell::new(None) };
}

/// Whether a name fits a pattern, in which `*` stands for any text.
fn fits(pattern: &str, name: &str) -> bool {
    let mut pieces = pattern.split('*');
    let (first, last) = (pieces.next().unwrap_or_default(), pieces.next_back());
    let rest =
        name.strip_prefix(first).and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)));
    rest.is_some_and(|rest| last.map_or(rest.is_empty(), |last| rest.ends_with(last)))
}

impl Names {
    pub fn of(shape: &Shape) -> Rc<Self> {
        LAST.with_borrow_mut(|last| {
            last.take_if(|last| last.shape.address() != shape.address());
            last.get_or_insert_with(|| {
                let mut sharers: HashMap<_, Vec<_>> = HashMap::new();
                shape
                    .faces()
                    .iter()
                    .flat_map(|face| face.labels())
                    .for_each(|label| sharers.entry(label.name.clone()).or_default().push((label.rank, label.key)));
                for keys in sharers.values_mut() {
                    keys.sort_unstable();
                    keys.dedup();
                }
                Rc::new(Self { shape: shape.clone(), sharers, at_vertices: OnceCell::new(), lookup: OnceCell::new() })
            })
            .clone()
        })
    }

    /// The faces that an entity is, or is between; rising.
    pub fn faces_at(&self, entity: Entity, index: usize) -> BTreeSet<usize> {
        let numbers = self.shape.index();
        let at_vertices = || {
            let mut all = vec![BTreeSet::new(); numbers.vertices.len()];
            for (edge, faces) in numbers.edges.iter().zip(&numbers.faces_at) {
                edge.vertices().iter().for_each(|vertex| all[numbers.vertex_numbers[&vertex.id()]].extend(faces));
            }
            all
        };
        match entity {
            Entity::Face => [index].into(),
            Entity::Edge => numbers.faces_at[index].iter().copied().collect(),
            Entity::Vertex => self.at_vertices.get_or_init(at_vertices)[index].clone(),
        }
    }

    /// Of different faces with one name, all but the first get a number.
    fn spelt(&self, label: &Label) -> String {
        let (stem, rest) = label.name.split_at(label.name.find('/').unwrap_or(label.name.len()));
        match self.sharers[&label.name].binary_search(&(label.rank, label.key)) {
            Ok(place @ 1..) => format!("{stem}~{}{rest}", place + 1),
            _ => label.name.to_string(),
        }
    }

    /// The pieces of a face that was split have one name.
    pub fn name(&self, entity: Entity, index: usize) -> String {
        let names = self
            .faces_at(entity, index)
            .into_iter()
            .filter_map(|face| self.shape.faces()[face].labels().first())
            .map(|label| self.spelt(label));
        Vec::from_iter(BTreeSet::from_iter(names)).join("|")
    }

    /// The entities that have a face for each pattern, and a pattern for each face unless there is only one pattern.
    pub fn find(&self, entity: Entity, patterns: &[&str]) -> Vec<usize> {
        let fitting = |pattern: &&str| {
            Vec::from_iter(
                self.shape
                    .faces()
                    .iter()
                    .map(|face| face.labels().iter().any(|label| fits(pattern, &self.spelt(label)))),
            )
        };
        let tables: Vec<Vec<bool>> = patterns.iter().map(fitting).collect();
        let passes = |&index: &usize| {
            let faces = self.faces_at(entity, index);
            let covered =
                || faces.len() >= tables.len() && faces.iter().all(|&face| tables.iter().any(|table| table[face]));
            tables.iter().all(|table| faces.iter().any(|&face| table[face])) && (tables.len() == 1 || covered())
        };
        (0..self.shape.count(entity)).filter(passes).collect()
    }

    /// What a name or a pattern stands for: faces; or with `|` between them, edges or vertices.
    pub fn look_up(&self, text: &str) -> (Entity, Vec<usize>) {
        let patterns: Vec<&str> = text.split('|').take(64).collect();
        let entity = [Entity::Face, Entity::Edge, Entity::Vertex][patterns.len().min(3) - 1];
        (entity, self.find(entity, &patterns))
    }

    /// The names of its faces, each once.
    pub fn all(&self) -> BTreeSet<String> {
        (0..self.shape.faces().len()).map(|face| self.name(Entity::Face, face)).collect()
    }
}
