//! Puts labels on the faces that a step makes.

use super::Names;
use kernel_adapter::geometry::Surface;
use kernel_adapter::math::InnerSpace;
use kernel_adapter::topology::Label;
use kernel_adapter::{Entity, Face, History, Shape, Vec3};

/// A role that is named after other faces is cut to this many bytes, so that names do not double with each step.
const LONGEST_ROLE: usize = 100;

/// The same on every system and in every release, because scenes store it.
pub fn hash(text: impl std::fmt::Display) -> u64 {
    blake3::hash(text.to_string().as_bytes()).as_bytes().first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes))
}

/// A step that makes faces.
#[derive(Clone, Debug)]
pub struct Origin {
    pub stem: String,
    /// Tells it from every other step.
    pub key: u64,
    /// Stays the same when only numbers in it are changed.
    pub kin: u64,
    /// How many times it has been taken before.
    pub turn: usize,
    pub line: u32,
}

/// What the faces of a new solid are to it.
#[derive(Clone, Copy)]
pub enum Roles {
    Box,
    /// With the way from its bottom to its top.
    Round(Vec3),
    /// With the names of the caps, if it has them. Those are its last faces.
    Swept(Option<[&'static str; 2]>),
    /// Several straight sweeps, with their way.
    Prisms(Vec3),
    /// With the way in.
    Drill(Vec3),
    Numbered,
}

impl Roles {
    fn of(self, shape: &Shape, index: usize) -> String {
        let (faces, face) = (shape.faces(), &shape.faces()[index]);
        let radius =
            |face: &Face| if let Surface::Cylinder { radius, .. } = face.surface() { *radius } else { f64::MAX };
        match (self, face.normal()) {
            (Self::Box, _) => ["-x", "+x", "-y", "+y", "-z", "+z"][index].into(),
            (Self::Round(up), Some(normal)) => if normal.dot(up) > 0.0 { "top" } else { "bottom" }.into(),
            (Self::Round(_), None) => "side".into(),
            (Self::Swept(Some(caps)), _) if index + 2 >= faces.len() => caps[index + 2 - faces.len()].into(),
            (Self::Swept(caps), _) if faces.len() == 1 + caps.map_or(0, |caps| caps.len()) => "side".into(),
            (Self::Prisms(way), Some(normal)) if normal.dot(way).abs() > 1e-6 * way.magnitude() => {
                Self::Round(way).of(shape, index)
            }
            (Self::Swept(_) | Self::Prisms(_), _) => format!("side{}", index + 1),
            (Self::Drill(way), normal) => {
                match (faces.iter().all(|other| other.center().dot(way) <= face.center().dot(way)), normal) {
                    (true, _) => "bottom",
                    (_, Some(normal)) if normal.dot(way) < 0.0 => "top",
                    (_, Some(_)) => "seat",
                    _ if radius(face) == f64::MAX => "countersink",
                    _ if faces.iter().any(|other| radius(other) < radius(face)) => "counterbore",
                    _ => "side",
                }
                .into()
            }
            (Self::Numbered, _) => format!("face{index}"),
        }
    }
}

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

/// A name with the number of a copy after its stem. The first copy has none.
fn numbered(name: &str, turn: usize) -> String {
    let (stem, rest) = name.split_at(name.find('/').unwrap_or(name.len()));
    if turn == 0 { name.into() } else { format!("{stem}[{turn}]{rest}") }
}

impl Origin {
    /// A step that has been given its name.
    pub fn named(name: &str, turn: usize) -> Self {
        // These characters have a meaning in names.
        let stem: String =
            name.chars().take(60).map(|c| if "/|*".contains(c) || c.is_control() { '_' } else { c }).collect();
        Self { key: hash(&stem), kin: hash(&stem), stem, turn, line: 0 }
    }

    fn label(&self, role: &str, sources: &[&Label]) -> Label {
        let key = |own: u64, part: fn(&&Label) -> u64| {
            hash(format_args!(
                "{own} {} {role} {:?}",
                self.turn,
                std::collections::BTreeSet::from_iter(sources.iter().map(part))
            ))
        };
        let mut after = sources.iter().map(|source| &*source.name).collect::<Vec<_>>().join("&");
        if after.len() > LONGEST_ROLE {
            after = format!("{:08x}", hash(&after) as u32);
        }
        let name =
            if sources.is_empty() { format!("{}/{role}", self.stem) } else { format!("{}/{role}({after})", self.stem) };
        Label {
            name: numbered(&name, self.turn).into(),
            key: key(self.key, |source| source.key),
            kin: key(self.kin, |source| source.kin),
            rank: self.line,
        }
    }

    /// A solid that it made from nothing.
    pub fn solid(&self, shape: &Shape, roles: Roles) -> Shape {
        shape.relabelled(|index, _| [self.label(&roles.of(shape, index), &[])])
    }

    /// The same shape, in which faces that have no label are named by their indices.
    pub fn fill(&self, shape: &Shape) -> Shape {
        let own = |index: usize, face: &Face| {
            Vec::from_iter(
                face.labels()
                    .iter()
                    .cloned()
                    .chain(face.labels().is_empty().then(|| self.label(&Roles::Numbered.of(shape, index), &[]))),
            )
        };
        if shape.faces().iter().all(|face| !face.labels().is_empty()) { shape.clone() } else { shape.relabelled(own) }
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

    /// A shape that it moved, or `count` copies of one in a row.
    pub fn copies(&self, shape: &Shape, count: usize) -> Shape {
        let each = (shape.faces().len() / count).max(1);
        let copy = |label: &Label, turn: usize| Label {
            name: if turn + self.turn == 0 {
                label.name.clone()
            } else {
                numbered(&numbered(&label.name, self.turn), turn).into()
            },
            key: hash(format_args!("{} {} {} {turn}", label.key, self.key, self.turn)),
            kin: if turn + self.turn == 0 {
                label.kin
            } else {
                hash(format_args!("{} {} {turn}", label.kin, self.turn))
            },
            rank: label.rank.saturating_add(self.line),
        };
        shape.relabelled(|index, face| Vec::from_iter(face.labels().iter().map(|label| copy(label, index / each))))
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
                .chain(face.labels().iter().filter(|_| !alone).cloned()),
        )
    })
}
