//! Makes solids of faces that nearly close up.

mod triangles;

use crate::arrange::{Arrangement, Known, Operand};
use crate::assemble::{HalfEdge, ProtoFace, orient, part_touching, right_side_out, uses};
use crate::geometry::{Path, Surface};
use crate::numeric::arguments::size;
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::search::BoxIndex;
use crate::numeric::sets::Sets;
use crate::numeric::*;
use crate::ops::local::Workbench;
use crate::topology::{Face, Facets, History, Part, Shape, Shell, Tags};
use crate::validate::{admit_cells, shells, solids};

/// Joins the edges that have one face, and those of slivers, wherever they are within `tolerance` of each other.
fn sew(bench: &mut Workbench, tolerance: f64) {
    let (index, graph) = (bench.shape.index(), &mut bench.graph);
    let thin =
        |face: &Face| face.area().abs() < 0.5 * tolerance * face.coedges().map(|used| used.edge.length()).sum::<f64>();
    let thin: Vec<bool> = index.faces.iter().map(thin).collect();
    let loose =
        |segment: usize| index.faces_at[segment].len() == 1 || index.faces_at[segment].iter().any(|&face| thin[face]);
    let segments: Vec<usize> = (0..bench.sides.len()).filter(|&segment| bench.sides[segment].is_some()).collect();
    let (mut sets, mut open) = (Sets::new(graph.nodes.len()), vec![false; graph.nodes.len()]);
    for &id in &segments {
        let (ends, tiny) = (graph.segments[id].ends, graph.segments[id].path.bounds().diagonal() < tolerance);
        ends.into_iter().for_each(|node| open[node] |= loose(id) || tiny);
    }
    let reach = |node: usize| Bounds::ball(graph.nodes[node].point, tolerance / 2.0);
    for (a, b) in
        BoxIndex::new((0..open.len()).map(|node| if open[node] { reach(node) } else { Bounds::EMPTY })).pairs()
    {
        sets.join(a, b);
    }
    for node in (0..open.len()).filter(|&node| sets.find(node) != node).collect::<Vec<_>>() {
        let origins = std::mem::take(&mut graph.nodes[node].origins);
        graph.nodes[sets.find(node)].origins.extend(origins);
    }
    // While they are matched, tolerances are as wide as is allowed. What each needs is measured afterwards.
    let (free, narrow): (Vec<usize>, _) =
        (segments.iter().copied().filter(|&segment| loose(segment)).collect(), graph.nodes.clone());
    segments
        .iter()
        .for_each(|&segment| graph.segments[segment].ends = graph.segments[segment].ends.map(|node| sets.find(node)));
    free.iter().for_each(|&segment| {
        (graph.segments[segment].tolerance, graph.segments[segment].original) = (tolerance / 4.0, None)
    });
    (0..open.len()).filter(|&node| open[node]).for_each(|node| graph.nodes[node].tolerance = tolerance);
    bench.protos.iter_mut().flat_map(|proto| &mut proto.seam_nodes).for_each(|node| *node = sets.find(*node));
    bench.cut_at_nodes([free]);
    bench.merge_segments(|bench, segment| loose(bench.graph.segments[segment].root));
    bench.graph.nodes.iter_mut().zip(narrow).for_each(|(node, old)| node.tolerance = old.tolerance);
    bench.graph.segments.iter_mut().for_each(|segment| segment.tolerance = index.edges[segment.root].tolerance());
    for proto in &bench.protos {
        let twice =
            proto.half_edges.iter().filter(|half| half.forward && proto.half_edges.contains(&half.flipped(true)));
        let closed = (0..2).any(|axis| proto.surface.has_fixed_seam(axis));
        twice.take_while(|_| closed).for_each(|half| bench.graph.segments[half.segment].fixed_seam = true);
    }
    (0..bench.protos.len()).for_each(|face| bench.cancel(face));
    bench.graph.allowance = tolerance;
}

fn require_closed(bench: &Workbench) -> Result<()> {
    let mut odd = vec![false; bench.graph.segments.len()];
    bench.protos.iter().flat_map(|proto| &proto.half_edges).for_each(|half| odd[half.segment] ^= true);
    let Some(segment) = odd.iter().position(|&odd| odd) else { return Ok(()) };
    let count = odd.iter().filter(|&&odd| odd).count();
    let message = format!("the faces do not close up: {count} edges have no neighbour within the tolerance");
    Err(Error::invalid(message, bench.graph.segments[segment].path.along(0.5).0))
}

/// The most triangles that are made into faces.
const MOST_TRIANGLES: usize = 200_000;
/// A hole in a mesh with more sides is no longer a few lost triangles, and what it held would be a guess.
const MOST_HOLE_SIDES: usize = 8;

/// Closes a hole with straight sides: by one face if it is plane, and otherwise by a fan of triangles.
fn fill(bench: &mut Workbench, rim: &[HalfEdge], tolerance: f64) {
    let corners = Vec::from_iter(rim.iter().map(|&half| bench.graph.ends(half)[0]));
    let points = Vec::from_iter(corners.iter().map(|&node| bench.graph.nodes[node].point));
    let fan = Vec::from_iter(points[1..].windows(2).map(|pair| triangle::normal([points[0], pair[0], pair[1]])));
    let face = |normal: Vec3, half_edges: Vec<HalfEdge>| {
        ProtoFace::new(Surface::Plane(Frame::new(points[0], unit(normal))), false, half_edges)
    };
    let normal: Vec3 = fan.iter().sum();
    if !normal.is_zero() && points.iter().all(|point| (point - points[0]).dot(unit(normal)).abs() <= tolerance / 2.0) {
        return bench.protos.push(face(normal, rim.to_vec()));
    }
    let mut outward = rim[0];
    for (i, normal) in (1..).zip(&fan).filter(|_| fan.iter().all(|normal| !normal.is_zero())) {
        let back = match i + 2 == rim.len() {
            true => rim[i + 1],
            false => HalfEdge::new(
                bench.graph.add_segment(Path::between(points[i + 1], points[0]), [corners[i + 1], corners[0]]),
                true,
            ),
        };
        bench.protos.push(face(*normal, vec![outward, rim[i], back]));
        outward = back.flipped(true);
    }
}

/// Fills the holes that a few lost triangles leave, and says how many there were.
fn fill_holes(bench: &mut Workbench, tolerance: f64) -> usize {
    let mut onward: std::collections::BTreeMap<usize, Vec<HalfEdge>> = Default::default();
    for (segment, uses) in uses(&bench.graph, bench.protos.iter().enumerate()).iter().enumerate() {
        if let ([only], true) = (&uses[..], bench.graph.segments[segment].path.curve().is_line()) {
            let half = HalfEdge::new(segment, !only.along);
            onward.entry(bench.graph.ends(half)[0]).or_default().push(half);
        }
    }
    let mut filled = 0;
    for start in Vec::from_iter(onward.keys().copied()) {
        let (mut rim, mut at): (Vec<HalfEdge>, _) = (Vec::new(), start);
        while let Some(half) = onward.get_mut(&at).and_then(Vec::pop) {
            rim.push(half);
            at = bench.graph.ends(half)[1];
            // Holes may touch at a corner, so each closes as soon as the walk is back at a node.
            let recent = rim.len().saturating_sub(MOST_HOLE_SIDES)..rim.len().saturating_sub(2);
            if let Some(from) = recent.into_iter().find(|&i| bench.graph.ends(rim[i])[0] == at) {
                fill(bench, &rim.split_off(from), tolerance);
                filled += 1;
            }
        }
    }
    filled
}

/// What a closed shape winds round, where its faces may cross.
fn untangled(shape: &Shape) -> Result<(Shape, History)> {
    let (operand, mut tags) = (
        Operand { tangled: true, surveyed: true, ..Operand::solids(shape.shells_by_solid().flatten()) },
        Tags::default(),
    );
    let boundary = Arrangement::new(vec![operand], Known::default())?
        .into_boundary(&|side| side.within().count() > 0, &mut tags)?;
    let result = admit_cells(vec![vec![boundary]], &[])?;
    Ok((result.clone(), History { inputs: vec![shape.clone()], result, tags }))
}

/// Valid solids of closed shells, each cut where it crosses itself. Like a compound's members, they may overlap.
fn members(shells: Vec<Shell>, repairs: &mut Vec<String>) -> Result<(Shape, History)> {
    let alone = Vec::from_iter(solids(shells)?.into_iter().map(|solid| Shape::foreign(vec![solid])));
    let (mut made, mut tags) = (Vec::new(), Tags::default());
    for solid in &alone {
        solid.require_workable()?;
        let Some(crossing) = solid.findings().first().cloned().map(Error::unnamed) else {
            made.push(solid.clone());
            continue;
        };
        let failed = |error: Error| Error {
            message: format!("{}, and cannot be cut apart: {}", crossing.message, error.message),
            ..crossing.clone()
        };
        let (result, history) = untangled(solid).map_err(failed)?;
        repairs.push(format!("Cut away what was inside twice or inside out, where {crossing}."));
        tags.append(history.tags);
        made.push(result);
    }
    let result = Shape::compound(&made)?;
    Ok((result.clone(), History { inputs: vec![Shape::compound(&alone)?], result, tags }))
}

fn note(repairs: &mut Vec<String>, count: usize, done: &str, what: &str) {
    repairs.extend(
        (count > 0).then(|| format!("{done} {count} {}.", what.replace("(s)", if count == 1 { "" } else { "s" }))),
    );
}

impl Shape {
    /// Solids of a shape's faces. It sews edges and closes gaps up to `tolerance`, drops faces and edges that are thinner
    /// than that, turns faces outward, merges neighbours that lie on one surface, and cuts a solid where it crosses
    /// itself. Triangles become plane faces; those that are doubled go, and a few that are missing are put in.
    pub fn heal(&self, tolerance: f64) -> Result<(Self, History)> {
        self.heal_noting(tolerance, &mut Vec::new())
    }

    /// The same, with a sentence for each repair that is more than sewing.
    #[doc(hidden)]
    pub fn heal_noting(&self, tolerance: f64, repairs: &mut Vec<String>) -> Result<(Self, History)> {
        let tolerance = size("the tolerance", tolerance)?;
        if self.triangle_count() > MOST_TRIANGLES {
            let message = format!(
                "{} triangles are too many to make faces of; the limit is {MOST_TRIANGLES}",
                self.triangle_count()
            );
            return Err(Error::new(ErrorKind::Limit, message));
        } else if self.triangle_count() == 0 {
            return self.heal_faces(tolerance, false, repairs);
        }
        let meshes = Vec::from_iter(self.facets().map(Facets::without_doubles));
        let doubles = self.triangle_count() - meshes.iter().map(|mesh| mesh.triangles.len()).sum::<usize>();
        note(repairs, doubles, "Dropped", "doubled triangle(s)");
        let faces = self.faces().iter().cloned().chain(meshes.iter().flat_map(Facets::faces));
        let (result, history) = Self::foreign(faces.map(Part::Face).collect()).heal_faces(tolerance, true, repairs)?;
        Ok((result, History { inputs: [vec![self.clone()], history.inputs].concat(), ..history }))
    }

    fn heal_faces(&self, tolerance: f64, of_mesh: bool, repairs: &mut Vec<String>) -> Result<(Self, History)> {
        if self.faces().is_empty() {
            return Err(Error::argument("the shape has no faces"));
        }
        let mut bench = Workbench::of_faces(self);
        for &(_, face) in self.findings().iter().filter(|found| !found.is_crossing()).flat_map(|found| &found.faces) {
            bench.protos[face].original = None;
            bench.protos[face].pcurves.clear();
        }
        sew(&mut bench, tolerance);
        let parted = part_touching(&mut bench.graph, &mut bench.protos);
        bench.touching.extend(parted.iter().map(|&segment| bench.graph.segments[segment].root));
        orient(bench.graph.segments.len(), &mut bench.protos);
        if of_mesh {
            note(repairs, fill_holes(&mut bench, tolerance), "Filled", "hole(s) where triangles were missing");
        }
        require_closed(&bench)?;
        let (faces, tags) = bench.faces(true)?;
        let oriented = self.require_workable().is_ok() && self.solid_count() == self.parts().len();
        let shells = if oriented { shells(&faces)? } else { right_side_out(shells(&faces)?) };
        let (result, cutting) = members(shells, repairs)?;
        let sewing = History { inputs: vec![self.clone()], result: cutting.inputs[0].clone(), tags };
        Ok((result, sewing.then(&cutting)))
    }
}
