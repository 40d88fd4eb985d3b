//! Puts labels on the faces that a step makes.

use super::names::Names;
use super::notes::is_note;
use super::roles::Roles;
use crate::scene::{Origin, hash, numbered};
use kernel_adapter::geometry::Surface;
use kernel_adapter::numeric::InnerSpace;
use kernel_adapter::topology::Label;
use kernel_adapter::{Entity, Face, History, Shape};

/// What a face is to the thread that was cut into a cylinder.
fn thread_role(cylinder: &Face, face: &Face) -> &'static str {
    let Surface::Cylinder { frame, .. } = cylinder.surface() else { return "" };
    match face.middle().1.dot(frame.z) {
        _ if face.normal().is_some() => "end",
        0.3.. => "upper",
        ..-0.3 => "lower",
        _ => "root",
    }
}

impl Origin {
    /// A solid that it made from nothing.
    pub fn solid(&self, shape: &Shape, roles: Roles) -> Shape {
        shape.relabelled(|index, _| [self.label(&roles.of(shape, index), &[])])
    }

    /// A sheet whose new faces are named by the way that they face, or as the inside or the outside of a bend.
    pub fn formed(&self, shape: &Shape) -> Shape {
        let mut counts = std::collections::HashMap::<String, usize>::new();
        let mut label = |face: &Face| {
            let (point, outward) = face.middle();
            let axis =
                (0..3).fold(0, |best, axis| if outward[axis].abs() > outward[best].abs() + 0.01 { axis } else { best });
            let role = match face.axis() {
                Some((origin, _)) => if (point - origin).dot(outward) < 0.0 { "inner" } else { "outer" }.into(),
                None => format!("{}{}", if outward[axis] > 0.0 { '+' } else { '-' }, ["x", "y", "z"][axis]),
            };
            let count = counts.entry(role.clone()).and_modify(|count| *count += 1).or_default();
            self.label(&numbered(&role, *count), &[])
        };
        // The largest of those that face one way has the plain name.
        let mut bare = Vec::from_iter(shape.faces().iter().enumerate().filter(|(_, face)| face.labels().is_empty()));
        bare.sort_by_cached_key(|(_, face)| std::cmp::Reverse((face.area() as f32).to_bits()));
        let new =
            std::collections::HashMap::<_, _>::from_iter(bare.into_iter().map(|(index, face)| (index, label(face))));
        shape.relabelled(|index, face| Vec::from_iter(face.labels().iter().chain(new.get(&index)).cloned()))
    }

    /// The result of an edit of one shape. Old faces keep their labels, and new ones are named after what they are for.
    pub fn edit(&self, before: &Shape, (after, history): &(Shape, History)) -> Shape {
        let mut labels: Vec<Vec<Label>> = vec![Vec::new(); after.faces().len()];
        let names = Names::of(before);
        for entity in [Entity::Edge, Entity::Vertex, Entity::Face] {
            for (old, made) in
                history.faces_made_for(entity).into_iter().enumerate().filter(|(_, made)| !made.is_empty())
            {
                let mut sources: Vec<&Label> = names
                    .faces_at(entity, old)
                    .into_iter()
                    .filter_map(|face| before.faces()[face].labels().first())
                    .collect();
                sources.sort_by_key(|source| (&source.name, source.key));
                let several = entity == Entity::Face && made.len() > 1;
                let role =
                    |face: usize| if several { thread_role(&before.faces()[old], &after.faces()[face]) } else { "" };
                made.into_iter().for_each(|face| labels[face].push(self.label(role(face), &sources)));
            }
        }
        for (old, kept) in history.successors(0, Entity::Face).into_iter().enumerate().rev() {
            kept.into_iter()
                .for_each(|face| _ = labels[face].splice(..0, before.faces()[old].labels().iter().cloned()));
        }
        self.fill(&after.relabelled(|index, _| labels[index].clone()))
    }
}

/// A shape under a name of its own. One that several steps made keeps their names after the new one, and as aliases.
pub fn renamed(shape: &Shape, origin: &Origin) -> Shape {
    let names = Names::of(shape);
    let all: Vec<String> = (0..shape.faces().len()).map(|face| names.name(Entity::Face, face)).collect();
    let stem = all
        .iter()
        .map(|name| name.split('/').next().unwrap_or_default())
        .min_by_key(|stem| stem.len())
        .unwrap_or_default();
    let alone = all.iter().all(|name| name.strip_prefix(stem).is_some_and(|rest| rest.starts_with(['/', '[', '~'])));
    shape.relabelled(|index, face| {
        let own = numbered(&origin.stem, origin.turn);
        let name = if alone { format!("{own}{}", &all[index][stem.len()..]) } else { format!("{own}/{}", all[index]) };
        let (key, kin) = face.labels().first().filter(|_| !alone).map_or((hash(&name), hash(&name)), |old| {
            (hash(format_args!("{own} {}", old.key)), hash(format_args!("{own} {}", old.kin)))
        });
        Vec::from_iter(
            [Label { key, kin, name: name.into(), rank: 0 }]
                .into_iter()
                .chain(face.labels().iter().filter(|label| !alone || is_note(label)).cloned()),
        )
    })
}
