//! Makes solids of faces that nearly close up.

use crate::assemble::{orient, right_side_out, shells, solids};
use crate::build::arguments::size;
use crate::edit::Workbench;
use crate::math::search::BoxIndex;
use crate::math::sets::Sets;
use crate::math::*;
use crate::topology::{Face, Part, Shape};
use crate::{Error, ErrorKind, Facets, History, Result};

/// Joins the edges that have one face, and those of slivers, wherever they are within `tolerance` of each other.
fn sew(bench: &mut Workbench, tolerance: f64) {
    let (index, graph) = (bench.shape.index(), &mut bench.graph);
    let thin =
        |face: &Face| face.area().abs() < 0.5 * tolerance * face.coedges().map(|used| used.edge.length()).sum::<f64>();
    let thin: Vec<bool> = index.faces.iter().map(thin).collect();
    let loose = |link: usize| index.faces_at[link].len() == 1 || index.faces_at[link].iter().any(|&face| thin[face]);
    let links: Vec<usize> = (0..bench.sides.len()).filter(|&link| bench.sides[link].is_some()).collect();
    let (mut sets, mut open) = (Sets::new(graph.nodes.len()), vec![false; graph.nodes.len()]);
    for &id in &links {
        let (ends, tiny) = (graph.links[id].ends, graph.links[id].path.bounds().diagonal() < tolerance);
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
        (links.iter().copied().filter(|&link| loose(link)).collect(), graph.nodes.clone());
    links.iter().for_each(|&link| graph.links[link].ends = graph.links[link].ends.map(|node| sets.find(node)));
    free.iter().for_each(|&link| (graph.links[link].tolerance, graph.links[link].original) = (tolerance / 4.0, None));
    (0..open.len()).filter(|&node| open[node]).for_each(|node| graph.nodes[node].tolerance = tolerance);
    bench.drafts.iter_mut().flat_map(|draft| &mut draft.seam_nodes).for_each(|node| *node = sets.find(*node));
    bench.cut_at_nodes([free]);
    bench.merge_links(|bench, link| loose(bench.graph.links[link].root));
    bench.graph.nodes.iter_mut().zip(narrow).for_each(|(node, old)| node.tolerance = old.tolerance);
    bench.graph.links.iter_mut().for_each(|link| link.tolerance = index.edges[link.root].tolerance());
    for draft in &bench.drafts {
        let twice = draft.halves.iter().filter(|half| half.forward && draft.halves.contains(&half.flipped(true)));
        let closed = (0..2).any(|axis| draft.surface.has_fixed_seam(axis));
        twice.take_while(|_| closed).for_each(|half| bench.graph.links[half.link].fixed_seam = true);
    }
    (0..bench.drafts.len()).for_each(|face| bench.cancel(face));
    bench.graph.allowance = tolerance;
}

fn require_closed(bench: &Workbench) -> Result<()> {
    let mut odd = vec![false; bench.graph.links.len()];
    bench.drafts.iter().flat_map(|draft| &draft.halves).for_each(|half| odd[half.link] ^= true);
    let Some(link) = odd.iter().position(|&odd| odd) else { return Ok(()) };
    let count = odd.iter().filter(|&&odd| odd).count();
    let message = format!("the faces do not close up: {count} edges have no neighbour within the tolerance");
    Err(Error::invalid(message, bench.graph.links[link].path.along(0.5).0))
}

/// The most triangles that are made into faces.
const MOST_TRIANGLES: usize = 200_000;

impl Shape {
    /// Solids of a shape's faces. It sews edges and closes gaps up to `tolerance`, drops faces and edges that are thinner
    /// than that, turns faces outward, and merges neighbours that lie on one surface. Triangles become plane faces.
    pub fn heal(&self, tolerance: f64) -> Result<(Self, History)> {
        if self.triangle_count() > MOST_TRIANGLES {
            let message = format!(
                "{} triangles are too many to make faces of; the limit is {MOST_TRIANGLES}",
                self.triangle_count()
            );
            return Err(Error::new(ErrorKind::Limit, message));
        } else if self.triangle_count() > 0 {
            let faces = self.faces().iter().cloned().chain(self.facets().flat_map(Facets::faces));
            let (result, history) = Self::from_parts(faces.map(Part::Face).collect()).heal(tolerance)?;
            return Ok((result, History { inputs: [vec![self.clone()], history.inputs].concat(), ..history }));
        }
        let (mut bench, findings) = (Workbench::of_faces(self), self.check());
        if self.faces().is_empty() {
            return Err(Error::argument("the shape has no faces"));
        }
        for &(_, face) in findings.iter().flat_map(|finding| &finding.faces) {
            bench.drafts[face].original = None;
            bench.drafts[face].traces.clear();
        }
        sew(&mut bench, size("the tolerance", tolerance)?);
        require_closed(&bench)?;
        orient(bench.graph.links.len(), &mut bench.drafts);
        let (faces, _, tags) = bench.faces(true)?;
        let sound = findings.is_empty() && self.solid_count() == self.parts().len();
        let shells = if sound { shells(&faces)? } else { right_side_out(shells(&faces)?) };
        let result = Self::of_solids(solids(shells)?).checked()?;
        Ok((result.clone(), History { inputs: vec![self.clone()], result, tags }))
    }
}
