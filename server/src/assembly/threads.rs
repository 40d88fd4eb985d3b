//! Occurrences with their recorded threads, ready to be measured against each other.

use super::occurrences::Assembly;
use crate::failure::Result;
use crate::naming::notes;
use crate::scene::{Body, Note, Scene};
use crate::selection::remap::{Mapper, marked_bodies};
use kernel_adapter::{Entity, Member, Shape, Thread, ThreadSpan};
use std::collections::{BTreeSet, HashMap};

/// Finds the threads of bodies. It looks at each original once.
pub struct Threads {
    mapper: Mapper,
    marked: BTreeSet<String>,
    /// By the address of an original, which is held with them: the first face of each, and where it is.
    known: HashMap<usize, (Shape, Vec<(usize, ThreadSpan)>)>,
}

fn span(shape: &Shape, note: &Note, faces: &[usize]) -> Option<(usize, ThreadSpan)> {
    let Note::Thread { spec, length, modeled, .. } = note else { return None };
    let mut thread: Thread = spec.parse().ok()?;
    thread.length = length.filter(|_| !modeled);
    // A face that has been cut shorter than its thread is threaded all along.
    let fits = thread.span(shape, faces).is_ok();
    thread.length.take_if(|_| !fits);
    Some((*faces.first()?, thread.span(shape, faces).ok()?))
}

impl Threads {
    pub fn new(scene: &mut Scene) -> Self {
        let marked = scene.state().map(|state| marked_bodies(state)).unwrap_or_default();
        Self { mapper: Mapper::default(), marked, known: HashMap::new() }
    }

    /// Those of a body, in the order of their first faces, each with that.
    fn of(&mut self, scene: &mut Scene, body: &Body) -> Result<Vec<(usize, ThreadSpan)>> {
        let (shape, mut first, mut all) = (scene.load(body)?.shape, 0, std::collections::BTreeMap::new());
        for (original, by) in shape.instances().iter().map(Shape::original) {
            let noted =
                || notes::threads(original).iter().filter_map(|(note, faces)| span(original, note, faces)).collect();
            let spans = &self.known.entry(original.address()).or_insert_with(|| (original.clone(), noted())).1;
            all.extend(spans.iter().map(|(face, span)| (first + face, span.moved(&by))));
            first += original.faces().len();
        }
        if self.marked.contains(&body.key()) {
            all.extend(
                self.mapper
                    .recorded_on(scene, &body.key())?
                    .iter()
                    .filter_map(|mark| span(&shape, &mark.note, &mark.faces)),
            );
        }
        Ok(all.into_iter().collect())
    }

    /// A whole body.
    pub fn member(&mut self, scene: &mut Scene, body: &Body) -> Result<Member> {
        Ok(Member::new(&scene.load(body)?.shape, self.of(scene, body)?.into_iter().map(|found| found.1).collect()))
    }
}

impl Assembly {
    /// One for each occurrence.
    pub fn members(&self, scene: &mut Scene) -> Result<Vec<Member>> {
        let (mut threads, mut all) = (Threads::new(scene), Vec::new());
        for run in self.occurrences.chunk_by(|a, b| a.body == b.body) {
            let (mut spans, mut end) = (threads.of(scene, &self.bodies[run[0].body])?.into_iter().peekable(), 0);
            for occurrence in run {
                end += occurrence.shape.count(Entity::Face);
                all.push(Member::new(
                    &occurrence.shape,
                    std::iter::from_fn(|| Some(spans.next_if(|span| span.0 < end)?.1)).collect(),
                ));
            }
        }
        Ok(all)
    }
}
