//! Makes a shape of a `.brep` file's records, with every location applied.

use super::Result;
use super::geometry::suited;
use super::locations::Location;
use super::records::{Data, EdgeRecord, File, Sense, Use};
use crate::{Component, Contents, ReadError};
use kernel_adapter::geometry::fit::fit_within;
use kernel_adapter::geometry::{Outline, Path, Pcurve, Surface};
use kernel_adapter::numeric::tolerance::{FREEFORM_FIT, SLACK};
use kernel_adapter::numeric::*;
use kernel_adapter::topology::{Loop, Mover, Part, Shell};
use kernel_adapter::{Edge, Face, Facets, Shape, Vertex};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

/// A small file can nest instances so as to describe more than any memory holds.
const MOST_USES: f64 = 5e7;
const DEEPEST: usize = 200;

type Key = (usize, Location);

struct Placer<'a> {
    file: &'a File,
    vertices: FxHashMap<Key, Vertex>,
    edges: FxHashMap<Key, Edge>,
    faces: FxHashMap<Key, Face>,
    surfaces: FxHashMap<Key, Surface>,
    left_out: usize,
}

/// An edge of a wire, with its pcurve and whether it is followed forwards.
type Side = (Edge, Pcurve, bool);

/// The order in which sides follow each other. A wire may list them in any.
fn chain(sides: &[Side]) -> Vec<usize> {
    let end = |i: usize, last: bool| {
        let which = usize::from(sides[i].2 == last);
        (sides[i].0.vertices()[which].id(), sides[i].1.ends()[which])
    };
    let mut leaving: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    (0..sides.len()).for_each(|i| leaving.entry(end(i, false).0).or_default().push(i));
    let (mut order, mut waiting, mut seen) = (Vec::new(), Vec::new(), vec![false; sides.len()]);
    // Hierholzer's walk: a wire that touches itself may come back to its start before it has been everywhere.
    for first in 0..sides.len() {
        waiting.extend((!std::mem::replace(&mut seen[first], true)).then_some(first));
        let mut done = Vec::new();
        while let Some(&last) = waiting.last() {
            let (vertex, uv) = end(last, true);
            let gap = |i: &usize| (end(*i, false).1.distance(uv) * 1e3).round();
            let options = leaving.get(&vertex).map_or(&[][..], |options| options);
            let least = options.iter().map(gap).fold(f64::INFINITY, f64::min);
            let near = options.iter().filter(|&&i| !seen[i] && gap(&i) <= 3.0 * least + 10.0);
            match near.min_by(|a, b| gap(a).total_cmp(&gap(b)).then((**a != last + 1).cmp(&(**b != last + 1)))) {
                Some(&next) => {
                    seen[next] = true;
                    waiting.push(next);
                }
                None => done.extend(waiting.pop()),
            }
        }
        order.extend(done.into_iter().rev());
    }
    order
}

fn closed_loop(surface: &Surface, sides: &[Side], projected: bool) -> Loop {
    let order = chain(sides);
    let mut pcurves: Vec<(Pcurve, bool)> = order.iter().map(|&i| (sides[i].1.clone(), sides[i].2)).collect();
    for i in (1..pcurves.len()).filter(|_| projected) {
        let (end, start) =
            (pcurves[i - 1].0.ends()[usize::from(pcurves[i - 1].1)], pcurves[i].0.ends()[usize::from(!pcurves[i].1)]);
        pcurves[i].0 = pcurves[i].0.shifted(surface.nearest_turn(start, end) - start);
    }
    let mut listing = vec![0; order.len()];
    order.iter().enumerate().for_each(|(position, &listed)| listing[listed] = position);
    let edges = order.iter().map(|&i| sides[i].0.clone()).collect();
    Loop::new(edges, Outline::new(pcurves, Vec2::zero()), (!order.is_sorted()).then_some(listing))
}

impl<'a> Placer<'a> {
    fn error(&self, at: &Use, message: &str) -> ReadError {
        let record = &self.file.records[at.record];
        ReadError { line: record.line, message: format!("this {} {message}", record.kind.to_lowercase()) }
    }

    fn children(&self, parent: &Use) -> Vec<Use> {
        self.file.records[parent.record].children.iter().map(|child| child.within(parent)).collect()
    }

    /// The children of one kind that bound their parent. Others are counted as left out.
    fn bounding(&mut self, parent: &Use, kind: &str) -> Vec<Use> {
        let mut children = self.children(parent);
        let all = children.len();
        children.retain(|child| child.sense != Sense::Loose && self.file.records[child.record].kind == kind);
        self.left_out += all - children.len();
        children
    }

    fn motion(&self, at: &Use, location: &Location) -> Result<Option<Transform>> {
        let motion = (!location.is_identity()).then(|| self.file.locations.transform(location));
        if motion.is_some_and(|motion| (motion.scale() - 1.0).abs() > SLACK) {
            Err(self.error(at, "is scaled apart from its neighbours"))
        } else {
            Ok(motion)
        }
    }

    fn vertex(&mut self, at: &Use) -> Result<Vertex> {
        let Data::Vertex { point, tolerance } = self.file.records[at.record].data else {
            return Err(self.error(at, "is used as a vertex"));
        };
        let point = self.motion(at, &at.location)?.map_or(point, |motion| motion.point(point));
        Ok(self
            .vertices
            .entry((at.record, at.location.clone()))
            .or_insert_with(|| Vertex::new(point, tolerance))
            .clone())
    }

    fn surface(&mut self, at: &Use, key: Key) -> Result<Surface> {
        let (motion, surface) = (self.motion(at, &key.1)?, &self.file.surfaces[key.0]);
        Ok(self
            .surfaces
            .entry(key)
            .or_insert_with(|| motion.map_or_else(|| surface.clone(), |by| surface.transformed(&by)))
            .clone())
    }

    fn edge_record(&self, at: &Use) -> Result<&'a EdgeRecord> {
        if let Data::Edge(record) = &self.file.records[at.record].data {
            Ok(record)
        } else {
            Err(self.error(at, "is used as an edge"))
        }
    }

    fn path(&mut self, at: &Use, record: &EdgeRecord) -> Result<Path> {
        if let Some((curve, location, range)) = &record.curve {
            let (motion, curve) = (self.motion(at, &location.within(&at.location))?, &self.file.curves[*curve]);
            return Ok(Path::new(motion.map_or_else(|| curve.clone(), |by| curve.transformed(&by)), *range));
        }
        let on = record.on_surfaces.first().ok_or_else(|| self.error(at, "has no curve"))?;
        let (surface, flat) =
            (self.surface(at, (on.surface, on.location.within(&at.location)))?, &self.file.flat_curves[on.curves[0]]);
        let curve = fit_within(&flat.breaks(on.range), FREEFORM_FIT, |t| surface.point(flat.point(t).truncate()));
        Ok(Path::new(curve.ok_or_else(|| self.error(at, "has no curve that can be followed"))?, on.range))
    }

    fn edge(&mut self, at: &Use) -> Result<Edge> {
        let key = (at.record, at.location.clone());
        if let Some(known) = self.edges.get(&key) {
            return Ok(known.clone());
        }
        let record = self.edge_record(at)?;
        let vertices = self.bounding(&Use { sense: Sense::Forward, ..at.clone() }, "Vertex");
        let end = |sense: Sense| vertices.iter().find(|vertex| vertex.sense == sense);
        let (start, end) =
            end(Sense::Forward).zip(end(Sense::Reversed)).ok_or_else(|| self.error(at, "lacks a vertex at one end"))?;
        let ends = [self.vertex(start)?, self.vertex(end)?];
        let ranges = record.curve.iter().map(|curve| curve.2).chain(record.on_surfaces.iter().map(|on| on.range));
        if ranges.into_iter().any(|[from, to]| from >= to || to - from > 1e12) {
            return Err(self.error(at, "has an empty or endless range"));
        }
        let edge = match record.on_surfaces.first().filter(|_| record.degenerate) {
            Some(on) => Edge::degenerate(ends[0].clone(), on.range, record.tolerance),
            None if record.degenerate => Edge::degenerate(ends[0].clone(), [0.0, 1.0], record.tolerance),
            None => Edge::listed(self.path(at, record)?, ends, record.tolerance, vertices[0].sense == Sense::Reversed),
        };
        self.edges.insert(key, edge.clone());
        Ok(edge)
    }

    /// The pcurve that the file gives for a use of an edge on a surface, if it has one that keeps pace with the edge.
    fn given_pcurve(&self, at: &Use, edge: &Edge, surface: &Surface, key: &Key) -> Result<Option<Pcurve>> {
        let record = self.edge_record(at)?;
        let mut candidates = record.on_surfaces.iter().filter(|on| on.surface == key.0);
        let on = candidates.clone().find(|on| on.location.within(&at.location) == key.1).or(candidates.next());
        let trusted = |on: &&super::records::OnSurface| {
            edge.is_degenerate() || on.curves[0] != on.curves[1] || (record.same_parameter && !surface.is_plane())
        };
        Ok(on.filter(trusted).and_then(|on| {
            let (curve, range) =
                (&self.file.flat_curves[on.curves[usize::from(at.sense == Sense::Reversed)]], edge.path().range());
            if (0..2).all(|end| (on.range[end] - range[end]).abs() <= SLACK * (range[1] - range[0])) {
                return Some(Pcurve::new(curve.clone(), range));
            }
            let rescale = |t: f64, from: Range, to: Range| lerp(to, (t - from[0]) / (from[1] - from[0]));
            let breaks: Vec<f64> = curve.breaks(on.range).iter().map(|&t| rescale(t, on.range, range)).collect();
            Pcurve::follow(surface, &breaks, FREEFORM_FIT, |t| curve.point(rescale(t, range, on.range)).truncate())
        }))
    }

    fn new_face(&mut self, at: &Use) -> Result<Face> {
        let Data::Face(Some((number, location)), _) = &self.file.records[at.record].data else {
            return Err(self.error(at, "has only triangles, and no exact surface"));
        };
        let key = (*number, location.within(&at.location));
        let surface = self.surface(at, key.clone())?;
        let mut wires: Vec<Vec<(Edge, Option<Pcurve>, bool)>> = Vec::new();
        for wire in self.bounding(&Use { sense: Sense::Forward, ..at.clone() }, "Wire") {
            let uses = self.bounding(&wire, "Edge");
            let side = |used: Use| {
                let edge = self.edge(&used)?;
                Ok((edge.clone(), self.given_pcurve(&used, &edge, &surface, &key)?, used.sense == Sense::Forward))
            };
            wires.push(uses.into_iter().map(side).collect::<Result<_>>()?);
        }
        let used = Rect::around(wires.iter().flatten().filter_map(|side| side.1.as_ref().map(Pcurve::rect)));
        let surface = if used.width(0) > 0.0 && used.width(1) > 0.0 { suited(&surface, used) } else { surface };
        let mut loops = Vec::new();
        for wire in wires.into_iter().filter(|wire| !wire.is_empty()) {
            let projected = !surface.is_plane() && wire.iter().any(|side| side.1.is_none());
            let complete = |(edge, pcurve, forward): (Edge, Option<Pcurve>, bool)| {
                let pcurve =
                    pcurve.or_else(|| Pcurve::project(&surface, edge.path(), edge.tolerance(), edge.reach()))?;
                Some((edge, pcurve, forward))
            };
            let sides: Option<Vec<Side>> = wire.into_iter().map(complete).collect();
            loops.push(closed_loop(
                &surface,
                &sides.ok_or_else(|| self.error(at, "has an edge that does not lie on it"))?,
                projected,
            ));
        }
        Face::new(surface, loops.into_iter().collect(), false).ok_or_else(|| self.error(at, "has no border"))
    }

    /// The triangles of a face that has no surface.
    fn triangles(&self, at: &Use) -> Option<&'a std::sync::Arc<Facets>> {
        let Data::Face(None, Some(mesh)) = self.file.records[at.record].data else { return None };
        self.file.meshes.get(mesh).filter(|mesh| !mesh.triangles.is_empty())
    }

    fn face(&mut self, at: &Use) -> Result<Face> {
        let key = (at.record, at.location.clone());
        if !self.faces.contains_key(&key) {
            let face = self.new_face(at)?;
            self.faces.insert(key.clone(), face);
        }
        let mirrored = self.motion(at, &at.location)?.is_some_and(|motion| motion.mirrors());
        Ok(self.faces[&key].flipped((at.sense == Sense::Reversed) != mirrored))
    }

    fn shell(&mut self, at: &Use) -> Result<Shell> {
        self.bounding(at, "Face").iter().map(|face| self.face(face)).collect()
    }

    fn parts(&mut self, at: &Use, parts: &mut Vec<Part>) -> Result<()> {
        let motion = self.file.locations.transform(&at.location);
        if (motion.scale() - 1.0).abs() > SLACK {
            let (mut unscaled, mut mover) = (Vec::new(), Mover::new(&motion));
            self.parts(&Use { location: Location::default(), ..at.clone() }, &mut unscaled)?;
            return unscaled
                .iter()
                .try_for_each(|part| mover.part(part).map(|part| parts.push(part)))
                .ok_or_else(|| self.error(at, "cannot be scaled"));
        }
        let part = match self.file.records[at.record].kind {
            "Vertex" => Part::Vertex(self.vertex(at)?),
            "Edge" => Part::Edge(self.edge(at)?),
            "Wire" => Part::Wire(
                self.children(at)
                    .iter()
                    .map(|edge| Ok((self.edge(edge)?, edge.sense != Sense::Reversed)))
                    .collect::<Result<_>>()?,
            ),
            "Face" if let Some(mesh) = self.triangles(at) => {
                let mesh = if at.location.is_identity() { mesh.clone() } else { mesh.transformed(&motion).into() };
                Part::Mesh(if at.sense == Sense::Reversed { (*mesh).clone().turned_over().into() } else { mesh })
            }
            "Face" => Part::Face(self.face(at)?),
            "Shell" => Part::Shell(self.shell(at)?),
            "Solid" => {
                let shells: Vec<Shell> =
                    self.bounding(at, "Shell").iter().map(|shell| self.shell(shell)).collect::<Result<_>>()?;
                Part::Solid(shells.into_iter().filter(|shell| !shell.is_empty()).collect())
            }
            _ => return self.children(at).iter().try_for_each(|child| self.parts(child, parts)),
        };
        let hollow = matches!(&part, Part::Solid(_) | Part::Shell(_)) && part.faces().next().is_none();
        parts.extend((!hollow && !matches!(&part, Part::Wire(edges) if edges.is_empty())).then_some(part));
        Ok(())
    }
}

impl Placer<'_> {
    /// The uses that are instances of shapes, if the file is nothing but those: only they have locations, each its own.
    fn instances(&self, root: &Use) -> Option<Vec<Use>> {
        let record = &self.file.records[root.record];
        let is_list = root.location.is_identity() && record.kind == "Compound";
        let uses = if is_list { self.children(root) } else { vec![root.clone()] };
        let mut inner = self
            .file
            .records
            .iter()
            .enumerate()
            .filter(|each| !is_list || each.0 != root.record)
            .flat_map(|each| &each.1.children);
        let mut seen = rustc_hash::FxHashSet::from_iter([Location::default()]);
        let is_placed =
            |used: &Use| seen.insert(used.location.clone()) && self.file.locations.transform(&used.location).is_rigid();
        (uses.iter().all(is_placed) && inner.all(|used| used.location.is_identity())).then_some(uses)
    }

    /// Nothing, if it has no parts.
    fn shape(&mut self, at: &Use) -> Result<Option<Shape>> {
        let mut parts = Vec::new();
        self.parts(at, &mut parts)?;
        Ok((!parts.is_empty()).then(|| Shape::foreign(parts)))
    }

    fn placed(&mut self, uses: &[Use]) -> Result<Option<Shape>> {
        let (mut originals, mut all) = (FxHashMap::default(), Vec::new());
        for used in uses {
            let key = (used.record, used.sense == Sense::Reversed);
            if let Entry::Vacant(empty) = originals.entry(key) {
                empty.insert(self.shape(&Use { location: Location::default(), ..used.clone() })?);
            }
            let moved = originals[&key]
                .as_ref()
                .map(|original| original.transformed(&self.file.locations.transform(&used.location)));
            all.extend(moved.transpose().map_err(|error| self.error(used, &format!("cannot be placed: {error}")))?);
        }
        Ok(Shape::compound(&all).ok())
    }
}

pub fn contents(file: &File) -> Result<Contents> {
    let empty = || ReadError {
        line: file.records.last().map_or(1, |record| record.line),
        message: "the file holds no shape".into(),
    };
    let root = file.root.as_ref().ok_or_else(empty)?;
    let (vertices, edges, faces, surfaces) = Default::default();
    let mut placer = Placer { file, vertices, edges, faces, surfaces, left_out: 0 };
    let mut sizes: Vec<(f64, usize)> = Vec::new();
    for record in &file.records {
        let below = record.children.iter().map(|child| sizes[child.record]);
        sizes.push(below.fold((1.0, 1), |(uses, depth), child| (uses + child.0, depth.max(child.1 + 1))));
    }
    if sizes[root.record].0 > MOST_USES || sizes[root.record].1 > DEEPEST {
        return Err(placer
            .error(root, &format!("unfolds to more than {MOST_USES} shapes, or is nested more than {DEEPEST} deep")));
    }
    let shape = match placer.instances(root) {
        Some(uses) => placer.placed(&uses)?,
        None => placer.shape(root)?,
    };
    let left_out = format!(
        "{} embedded shapes that bound nothing were left out, so indices may differ from OpenCASCADE's",
        placer.left_out
    );
    let warnings = (placer.left_out > 0).then_some(left_out).into_iter().collect();
    let shape = shape.ok_or_else(empty)?;
    Ok(Contents { kind: file.records[root.record].kind, ..Contents::of(vec![Component::new(shape, "")], warnings)? })
}
