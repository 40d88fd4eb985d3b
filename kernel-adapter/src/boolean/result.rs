//! Chooses the regions that a rule keeps, and puts them back among the faces that were never looked at.

use super::Rule;
use super::classify::Standing;
use super::split::Region;
use super::table::Table;
use crate::Result;
use crate::assemble::{Assembly, Draft, Graph, assemble, shells, solids, turns};
use crate::history::Tags;
use crate::math::sets::Sets;
use crate::topology::{Face, FaceId, Part, Shell};
use rustc_hash::FxHashMap;

fn connected(graph: &Graph, drafts: &[Draft]) -> bool {
    let (mut sets, mut first_at) = (Sets::new(drafts.len()), vec![None; graph.links.len()]);
    for (i, draft) in drafts.iter().enumerate() {
        draft.halves.iter().for_each(|half| sets.join(i, *first_at[half.link].get_or_insert(i)));
    }
    (0..drafts.len()).all(|i| sets.find(i) == 0)
}

impl Table<'_> {
    fn choose(&self, regions: Vec<Region>, standings: &[Standing], rule: Rule) -> Vec<Region> {
        let keep = |(mut region, standing): (Region, &Standing)| {
            let [behind, in_front] = standing.within.each_ref().map(|side| rule(side));
            // Of faces that coincide, the first operand's stands for all.
            let first = standing.on.iter().all(|on| self.faces[on.0].operand > self.faces[region.face].operand);
            region.draft.reversed ^= in_front;
            region.draft.origins.extend(standing.on.iter().filter(|on| on.1).map(|on| self.faces[on.0].face.id()));
            (behind != in_front && first).then_some(region)
        };
        regions.into_iter().zip(standings).filter_map(keep).collect()
    }

    fn tag(&self, graph: &Graph, drafts: &[Draft], made: &Assembly, tags: &mut Tags) {
        let with_seams = self.faces.iter().filter(|active| !active.draft.seam_nodes.is_empty());
        let with_seams: FxHashMap<FaceId, &Face> = with_seams.map(|active| (active.face.id(), active.face)).collect();
        for (draft, face) in drafts.iter().zip(&made.faces) {
            // Seams are made afresh. One that is made where an old one was is its successor.
            for old in draft
                .origins
                .iter()
                .filter_map(|id| with_seams.get(id))
                .flat_map(|old| old.coedges())
                .filter(|c| c.seam && c.forward)
            {
                let new = face.outer().1.coedges().filter(|new| new.seam && new.forward);
                let same =
                    new.filter(|new| old.edge.path().within(new.edge.path().along(0.5).0, old.edge.reach()).is_some());
                tags.edges.extend(same.map(|new| (old.edge.id(), new.edge.id())));
            }
        }
        made.tag(graph, drafts, tags);
    }

    /// The solids that `rule` gives.
    pub fn build(
        &self,
        mut graph: Graph,
        regions: Vec<Region>,
        standings: &[Standing],
        rule: Rule,
        tags: &mut Tags,
    ) -> Result<Vec<Part>> {
        let sewn = self.sew(&mut graph, self.choose(regions, standings, rule))?;
        let (mut places, mut drafts) = (Vec::new(), Vec::new());
        for region in sewn {
            drafts.extend(turns(&mut graph, region.draft)?);
            places.resize(drafts.len(), region.face);
        }
        let made = assemble(&mut graph, &mut drafts)?;
        self.tag(&graph, &drafts, &made, tags);

        // The first face made of an active one takes its position, so that indices change no more than they must.
        let (mut successors, mut extra): (Vec<Option<Face>>, Vec<Face>) = (vec![None; self.faces.len()], Vec::new());
        let numbers: FxHashMap<FaceId, usize> =
            self.faces.iter().enumerate().rev().map(|(at, active)| (active.face.id(), at)).collect();
        for ((place, face), draft) in places.into_iter().zip(made.faces).zip(&drafts) {
            let mut sources: Vec<usize> =
                draft.origins.iter().filter_map(|origin| numbers.get(origin).copied()).chain([place]).collect();
            sources.sort_by_key(|&at| (self.faces[at].operand, self.faces[at].slot));
            let face = face.labelled(sources.into_iter().flat_map(|at| self.faces[at].face.labels()).cloned());
            match &mut successors[place] {
                Some(_) => extra.push(face),
                empty => *empty = Some(face),
            }
        }
        let mut actives = self.faces.iter().zip(successors).peekable();
        type Changes = Vec<(usize, Option<Face>)>;
        let (mut whole, mut patched): (Vec<Shell>, Vec<(&Shell, Changes, bool)>) = (Vec::new(), Vec::new());
        let mut before = None;
        for (number, operand) in self.operands.iter().enumerate() {
            for (i, &shell) in operand.shells.iter().enumerate() {
                let own = std::iter::from_fn(|| {
                    actives.next_if(|(active, _)| (active.operand, active.slot.0) == (number, i))
                });
                let changes: Vec<_> = own.map(|(active, face)| (active.slot.1, face)).collect();
                let keeps_rest = rule(&[number]) && changes.len() < shell.len();
                if !changes.is_empty() {
                    before.get_or_insert(whole.len());
                    patched.push((shell, changes, keeps_rest));
                } else if keeps_rest {
                    whole.push(shell.clone());
                }
            }
        }
        let made = if patched.iter().filter(|patch| patch.2).count() == 1 && patched[0].2 && connected(&graph, &drafts)
        {
            // Every untouched face hangs on the new ones, and they hang together: there is one shell, and no need to walk it.
            let (shell, changes, _) = patched.remove(0);
            let others = patched.into_iter().flat_map(|patch| patch.1).filter_map(|change| change.1);
            vec![shell.edited(changes, others.chain(extra).collect())]
        } else {
            let faces = patched.into_iter().flat_map(|(shell, changes, keeps_rest)| match keeps_rest {
                true => shell.edited(changes, Vec::new()).iter().cloned().collect::<Vec<_>>(),
                false => changes.into_iter().filter_map(|change| change.1).collect(),
            });
            shells(&faces.chain(extra).collect::<Vec<_>>())?
        };
        let at = before.unwrap_or(0);
        whole.splice(at..at, made);
        solids(whole)
    }
}
