//! Makes solids of faces that nearly close up.

use crate::assemble::{contains, shells, solids};
use crate::build::arguments::size;
use crate::edit::Workbench;
use crate::math::search::BoxIndex;
use crate::math::sets::Sets;
use crate::math::*;
use crate::measure::enclosed_volume;
use crate::topology::{Face, Shape, Shell};
use crate::{Error, History, Result};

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

/// Turns faces over until each points the same way as its neighbours.
fn orient(bench: &mut Workbench) -> Result<()> {
    let mut uses = vec![Vec::new(); bench.graph.links.len()];
    for (face, draft) in bench.drafts.iter().enumerate() {
        draft.halves.iter().for_each(|half| uses[half.link].push((face, half.forward)));
    }
    if let Some(link) = uses.iter().position(|uses| uses.len() % 2 == 1) {
        let count = uses.iter().filter(|uses| uses.len() % 2 == 1).count();
        let message = format!("the faces do not close up: {count} edges have no neighbour within the tolerance");
        return Err(Error::invalid(message, bench.graph.links[link].path.along(0.5).0));
    }
    let mut done = vec![false; bench.drafts.len()];
    for first in 0..done.len() {
        let mut waiting = Vec::from_iter((!std::mem::replace(&mut done[first], true)).then_some(first));
        while let Some(face) = waiting.pop() {
            for half in bench.drafts[face].halves.clone().into_iter().filter(|half| uses[half.link].len() == 2) {
                for &(other, forward) in
                    uses[half.link].iter().filter(|used| !std::mem::replace(&mut done[used.0], true))
                {
                    bench.drafts[other].reversed = bench.drafts[face].reversed != (forward == half.forward);
                    waiting.push(other);
                }
            }
        }
    }
    Ok(())
}

/// Turns each shell outward, or inward if it is a void: inside an odd number of the others.
fn right_side_out(shells: Vec<Shell>) -> Vec<Shell> {
    let turned = |shell: &Shell, flip: bool| shell.iter().map(|face| face.flipped(flip)).collect::<Shell>();
    let outward: Vec<Shell> = shells.iter().map(|shell| turned(shell, enclosed_volume(shell) < 0.0)).collect();
    let index = BoxIndex::new(outward.iter().map(Shell::hull));
    let is_void = |i: usize| {
        let points = || outward[i].iter().take(16).map(|face| face.middle().0);
        let holds =
            |&other: &usize| other != i && points().all(|point| contains(&[&outward[other]], point) == Some(true));
        index.overlapping(&outward[i].hull()).into_iter().filter(holds).count() % 2 == 1
    };
    (0..outward.len()).map(|i| turned(&outward[i], is_void(i))).collect()
}

impl Shape {
    /// Solids of a shape's faces. It sews edges and closes gaps up to `tolerance`, drops faces and edges that are thinner
    /// than that, turns faces outward, and merges neighbours that lie on one surface.
    pub fn heal(&self, tolerance: f64) -> Result<(Self, History)> {
        let (mut bench, findings) = (Workbench::of_faces(self), self.check());
        if self.faces().is_empty() {
            return Err(Error::argument("the shape has no faces"));
        }
        for &(_, face) in findings.iter().flat_map(|finding| &finding.faces) {
            bench.drafts[face].original = None;
            bench.drafts[face].traces.clear();
        }
        sew(&mut bench, size("the tolerance", tolerance)?);
        orient(&mut bench)?;
        let (faces, _, tags) = bench.faces(true)?;
        let sound = findings.is_empty() && self.solid_count() == self.parts().len();
        let shells = if sound { shells(&faces)? } else { right_side_out(shells(&faces)?) };
        let result = Self::of_solids(solids(shells)?).checked()?;
        Ok((result.clone(), History { inputs: vec![self.clone()], result, tags }))
    }
}
