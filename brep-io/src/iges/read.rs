//! Reads the faces and solids of an IGES file.

use super::geometry::{Sheet, lifted};
use super::records::{Entity, File};
use crate::sewing::{loose_edge, sew};
use crate::{About, Color, Component, Contents, MOST_FACES, Result};
use kernel_adapter::Shape;
use kernel_adapter::foreign::{Half, Patch, Patchwork, stretch};
use kernel_adapter::geometry::Path;
use kernel_adapter::math::*;
use kernel_adapter::tolerance::LINEAR;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

const CURVES: [i64; 7] = [100, 102, 104, 106, 110, 112, 126];
const SURFACES: [i64; 9] = [108, 114, 118, 120, 122, 128, 140, 143, 144];

/// The faces of one component.
#[derive(Default)]
struct Batch {
    work: Patchwork,
    solid: bool,
    about: About,
    /// For each patch, the number and the colour of its entity.
    sources: Vec<(usize, Option<Color>)>,
    /// By the number of a list, and the position in it.
    vertices: FxHashMap<[usize; 2], usize>,
    edges: FxHashMap<[usize; 2], Option<Half>>,
}

#[derive(Default)]
struct Reader<'a> {
    batches: Vec<Batch>,
    curves: Vec<Path>,
    skipped: BTreeMap<i64, usize>,
    /// Lists of vertices and edges, which are long and used often.
    lists: FxHashMap<usize, std::rc::Rc<Entity<'a>>>,
    visits: usize,
}

/// What a group or a subfigure holds.
fn members<'a>(entity: &Entity<'a>) -> Result<Option<Vec<Entity<'a>>>> {
    match (entity.entry.kind, entity.entry.form) {
        (402, 1 | 7 | 14 | 15) => entity.list(1).map(Some),
        (308, _) => entity.list(3).map(Some),
        _ => Ok(None),
    }
}

impl Batch {
    /// A loop of a trimmed surface, and whether it runs the wrong way. Its curves in space count, if it has any.
    fn border(
        sheet: &Sheet,
        flat: Vec<Path>,
        spatial: Vec<Path>,
        outer: Option<bool>,
        slack: f64,
    ) -> (Vec<Path>, bool) {
        let points: Vec<Vec2> =
            flat.iter().flat_map(|path| steps([0.0, 1.0], 8).map(|share| path.along(share).0.truncate())).collect();
        let area: f64 = points.windows(2).map(|pair| (pair[0] - points[0]).perp_dot(pair[1] - points[0])).sum();
        let lift = |path: &Path| lifted(sheet.chart.as_ref()?, path, (slack / 100.0).max(LINEAR));
        let paths = if spatial.is_empty() { flat.iter().filter_map(lift).collect() } else { spatial };
        (paths, area != 0.0 && outer.is_some_and(|outer| outer != (area > 0.0)))
    }

    fn add_surface(&mut self, entity: &Entity, outer: &Transform, color: Option<Color>) -> Result<()> {
        let (kind, plain) = (entity.entry.kind, Transform::identity());
        let by = if matches!(kind, 143 | 144) { entity.placed(outer)? } else { *outer };
        let basis =
            [(144, 1), (143, 2)].iter().find(|found| found.0 == kind).map(|found| entity.get(found.1)).transpose()?;
        let (sheet, slack) =
            (basis.as_ref().unwrap_or(entity).surface(&by, 0)?, entity.file.resolution.clamp(1e-6, 1e-4));
        let paths = |entity: &Entity, at: usize, by: &Transform| {
            entity.maybe(at)?.map_or(Ok(Vec::new()), |curve| curve.paths(by))
        };
        let mut loops = Vec::new();
        let has_outer = match kind {
            144 => {
                let has_outer = entity.number(4)? != 0.0;
                for at in (4..5 + entity.count(3)?).skip(usize::from(!has_outer)) {
                    let each = entity.get(at)?;
                    let (flat, spatial) = (paths(&each, 3, &plain)?, paths(&each, 4, &each.placed(&by)?)?);
                    loops.push(Self::border(&sheet, flat, spatial, Some(at == 4), slack));
                }
                has_outer
            }
            143 => {
                for each in entity.list(3)? {
                    let (mut spatial, mut at, mut backwards) = (Vec::new(), 5, 0.0);
                    for _ in 0..each.count(4)? {
                        let (mut own, reversed) = (paths(&each, at, &each.placed(&by)?)?, each.number(at + 1)? == 2.0);
                        backwards += own.iter().map(|path| path.bounds().diagonal() * sign(reversed)).sum::<f64>();
                        if reversed {
                            own.reverse();
                        }
                        spatial.extend(own);
                        at += 3 + each.count(at + 2)?;
                    }
                    loops.push((spatial, backwards > 0.0));
                }
                !loops.is_empty()
            }
            108 => {
                loops.push((paths(entity, 5, &entity.placed(&by)?)?, false));
                true
            }
            _ => false,
        };
        if let Some((_, rect)) = sheet.chart.as_ref().filter(|_| !has_outer) {
            let corners =
                [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0)].map(|(u, v)| rect.at(u, v).extend(0.0));
            let sides = corners.windows(2).map(|pair| Path::between(pair[0], pair[1])).collect();
            loops.push(Self::border(&sheet, sides, Vec::new(), Some(true), slack));
        }
        self.work.add_loose(sheet.carrier, sheet.reversed, loops, slack);
        self.sources.push((entity.number, entity.color().or(basis.and_then(|basis| basis.color())).or(color)));
        Ok(())
    }

    fn finish(mut self, warnings: &mut Vec<String>) -> Option<Component> {
        let (parts, made) = sew(&self.work, self.solid, |i| format!("entity {}", self.sources[i].0), warnings);
        let shape = Shape::from_parts(Some(parts).filter(|parts| !parts.is_empty())?);
        let painted = made
            .iter()
            .zip(&self.sources)
            .filter_map(|(face, source)| Some((*shape.index().face_numbers.get(&face.as_ref()?.id())?, source.1?)));
        self.about.paint(&shape, painted.collect());
        Some(Component { shape, about: self.about })
    }
}

impl<'a> Reader<'a> {
    /// The list that a parameter refers to, and the position in it that the next one gives.
    fn listed(&mut self, entity: &Entity<'a>, at: usize) -> Result<(std::rc::Rc<Entity<'a>>, usize)> {
        let (number, position) = (entity.number(at)? as usize, entity.number(at + 1)? as usize);
        let list = match self.lists.entry(number) {
            std::collections::hash_map::Entry::Occupied(known) => known.get().clone(),
            std::collections::hash_map::Entry::Vacant(empty) => empty.insert(entity.get(at)?.into()).clone(),
        };
        if (1..=list.count(1)?).contains(&position) {
            Ok((list, position - 1))
        } else {
            Err(entity.error(format!("refers to item {position} of a shorter list")))
        }
    }

    fn edge(&mut self, batch: &mut Batch, each: &Entity<'a>, at: usize, by: &Transform) -> Result<Option<Half>> {
        let (list, position) = self.listed(each, at)?;
        if let Some(known) = batch.edges.get(&[list.number, position]) {
            return Ok(*known);
        }
        let mut ends = [0; 2];
        for (end, at) in ends.iter_mut().zip([3, 5]) {
            let (points, position) = self.listed(&list, at + 5 * position)?;
            let point = by.point(points.point(2 + 3 * position)?);
            *end = *batch.vertices.entry([points.number, position]).or_insert_with(|| {
                batch.work.points.push(point);
                batch.work.points.len() - 1
            });
        }
        let found = stretch(
            list.get(2 + 5 * position)?.path(by)?.0.curve(),
            ends.map(|end| batch.work.points[end]),
            ends[0] == ends[1],
        );
        let half = found.map(|(path, same)| {
            batch.work.edges.push((path, if same { ends } else { [ends[1], ends[0]] }));
            Half::new(batch.work.edges.len() - 1, same)
        });
        Ok(*batch.edges.entry([list.number, position]).or_insert(half))
    }

    fn add_face(&mut self, batch: &mut Batch, face: &Entity<'a>, by: &Transform, forward: bool) -> Result<()> {
        let (sheet, mut halves) = (face.get(1)?.surface(by, 0)?, Vec::new());
        for each in (0..face.count(2)?).map(|i| face.get(4 + i)) {
            let (each, mut at) = (each?, 2);
            for _ in 0..each.count(1)? {
                let (half, along) = (
                    if each.number(at)? == 0.0 { self.edge(batch, &each, at + 1, by)? } else { None },
                    each.number(at + 3)? != 0.0,
                );
                halves.extend(half.map(|half| half.flipped((along != forward) != by.mirrors())));
                at += 5 + 2 * each.count(at + 4)?;
            }
        }
        batch.work.patches.push(Patch { carrier: sheet.carrier, reversed: sheet.reversed == forward, halves });
        batch.sources.push((face.number, face.color()));
        Ok(())
    }

    fn add_shell(&mut self, batch: &mut Batch, shell: &Entity<'a>, by: &Transform, forward: bool) -> Result<()> {
        (1..=shell.count(1)?).try_for_each(|i| {
            self.add_face(batch, &shell.get(2 * i)?, by, (shell.number(2 * i + 1)? != 0.0) == forward)
        })
    }

    /// Loose faces go into `batch`. Each solid, and each group, is a batch of its own.
    fn add(&mut self, batch: &mut Batch, entity: &Entity<'a>, outer: &Transform, depth: usize) -> Result<()> {
        self.visits += 10;
        if self.visits as f64 > MOST_FACES {
            return Err(entity.error(format!("unfolds to more than {} entities", MOST_FACES / 10.0)));
        }
        let (mut own, by) = (Batch::default(), entity.placed(outer)?);
        (own.about.color, own.about.name) = (entity.color().or(batch.about.color), batch.about.name.clone());
        match entity.entry.kind {
            kind if SURFACES.contains(&kind) && (kind != 108 || entity.entry.form == 1) => {
                batch.add_surface(entity, outer, batch.about.color)?
            }
            kind if CURVES.contains(&kind) && entity.entry.form < 20 => {
                self.curves.extend(entity.paths(outer).unwrap_or_default())
            }
            510 => self.add_face(&mut own, entity, &by, true)?,
            514 => self.add_shell(&mut own, entity, &by, true)?,
            186 => {
                let voids = entity.count(3)?;
                (own.solid, own.about.name) = (true, entity.name(3 + 2 * voids).unwrap_or(own.about.name));
                let mut shells = [1].into_iter().chain((0..voids).map(|i| 4 + 2 * i));
                shells.try_for_each(|at| {
                    self.add_shell(&mut own, &entity.get(at)?, &by, entity.number(at + 1)? != 0.0)
                })?;
            }
            408 => {
                let (shift, scale) =
                    (entity.point(2)?, Some(entity.number(5)?).filter(|&scale| scale != 0.0).unwrap_or(1.0));
                let rows = [0, 1, 2].map(|row| {
                    [0, 1, 2, 3].map(|column| if column == 3 { shift[row] } else { scale * f64::from(row == column) })
                });
                let placement = Transform::from_rows(rows).ok_or_else(|| entity.error("has no size"))?;
                self.add(&mut own, &entity.get(1)?, &placement.then(&by), entity.deeper(depth)?)?;
            }
            _ if let Some(members) = members(entity)? => {
                let name =
                    if entity.entry.kind == 308 { Some(entity.text(2).into()) } else { entity.name(1 + members.len()) };
                own.about.name = name.unwrap_or(own.about.name);
                members.iter().try_for_each(|member| self.add(&mut own, member, &by, entity.deeper(depth)?))?;
            }
            0 | 123 | 124 | 300..=499 => {}
            kind => *self.skipped.entry(kind).or_default() += 1,
        }
        self.visits += own.sources.len();
        self.batches.extend((!own.sources.is_empty()).then_some(own));
        Ok(())
    }
}

/// Reads the solids and surfaces of an IGES file, in millimetres; or its curves, if it has nothing else. Trimmed surfaces
/// stay loose faces, which [`Shape::heal`] sews.
pub fn read_iges(bytes: &[u8]) -> Result<Contents> {
    let file = File::parse(bytes)?;
    let numbers = || (1..).step_by(2).zip(&file.entries);
    // Not every program marks what only serves another entity.
    let mut used = FxHashSet::default();
    for entity in numbers()
        .filter(|found| matches!(found.1.kind, 140 | 143 | 144 | 186 | 308 | 402 | 510 | 514))
        .filter_map(|found| file.entity(found.0))
    {
        let entity = entity?;
        let parameters = match entity.entry.kind {
            140 => vec![5],
            143 => vec![2],
            144 | 510 => vec![1],
            186 => [1].into_iter().chain((0..entity.count(3)?).map(|i| 4 + 2 * i)).collect(),
            514 => (1..=entity.count(1)?).map(|i| 2 * i).collect(),
            _ => Vec::new(),
        };
        used.extend(parameters.into_iter().flat_map(|at| entity.number(at)).map(|number| number as usize));
        used.extend(members(&entity)?.into_iter().flatten().map(|member| member.number));
    }
    let (mut reader, mut loose) = (Reader::default(), Batch::default());
    let by = Transform::scaling(Vec3::zero(), file.scale).unwrap_or(Transform::identity());
    let roots = numbers().filter(|(number, entry)| !entry.dependent && !used.contains(number) && entry.kind != 308);
    roots.filter_map(|found| file.entity(found.0)).try_for_each(|entity| reader.add(&mut loose, &entity?, &by, 0))?;
    let mut warnings: Vec<String> = reader
        .skipped
        .iter()
        .map(|(kind, count)| format!("Skipped {count} × entity type {kind}: no solid or surface."))
        .collect();
    let mut components: Vec<Component> =
        reader.batches.into_iter().chain([loose]).filter_map(|batch| batch.finish(&mut warnings)).collect();
    match (components.is_empty(), reader.curves.len()) {
        (_, 0) => {}
        (true, _) => {
            components.push(Component::new(Shape::from_parts(reader.curves.into_iter().map(loose_edge).collect()), ""))
        }
        (false, count) => warnings.push(format!("Skipped {count} curves that bound no face.")),
    }
    Contents::of(components, warnings)
}
