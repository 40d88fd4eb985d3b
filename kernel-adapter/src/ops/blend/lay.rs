//! Turns the runs of a stripe into pieces: each has a sheet, its border, and the wedge that it fills or clears.

use super::Round;
use super::chains::Chain;
use super::piece::{Piece, Side, Wedge};
use super::roll::{LEAST_STEP, PINCH_TURN, Run};
use super::section::Section;
use super::sheet::{Sheet, bend, folds, marks, motions};
use crate::assemble::HalfEdge;
use crate::geometry::{Path, Pcurve};
use crate::numeric::tolerance::SMALLEST;
use crate::numeric::*;
use crate::topology::Entity;

/// A spline that turns by more radians than this may come back through itself, and is made in parts.
const MOST_BEND: f64 = 3.5;
/// A wedge reaches this many times as far from its spine as the edge is.
pub const WEDGE_MARGIN: f64 = 1.4;
/// It is undercut by this many times as much as its faces and its edge are seen to be.
const UNDERCUT_MARGIN: f64 = 2.0;

/// Makes a pinch of the last section if it is no wider than `slack`. It was reached in ever shorter steps, which are dropped.
fn close_pinch(sections: &mut Vec<Section>, slack: f64) {
    let Some(mut last) = sections.last().copied().filter(|last| !last.is_pinch() && last.width() < slack) else {
        return;
    };
    let Some(clear) = sections.iter().rposition(|section| section.turn() > PINCH_TURN / 3.0) else { return };
    let [left, right] = last.contacts();
    last.touches.iter_mut().for_each(|touch| touch.point = (left + right) / 2.0);
    sections.truncate(clear + 1);
    sections.push(last.seen_from(&sections[clear]));
}

fn length(run: &Run) -> f64 {
    run.sections.windows(2).map(|pair| pair[0].distance(&pair[1])).sum()
}

/// Whether a support comes round and passes through a run, as the far side of a thin tip does, and as any curved face does
/// through a chamfer where its edge fades.
fn bends_back(run: &Run, side: usize) -> bool {
    let support = &run.seat.supports[side];
    let is_beyond = |section: &Section| {
        let points = [0.5, 1.0 - side as f64].map(|share| section.path().along(share).0);
        points.into_iter().any(|point| support.foot(point).height * sign(run.seat.convex) > SMALLEST)
    };
    let may_bend =
        if run.sections[0].center.is_some() { !support.surface.is_analytic() } else { !support.surface.is_plane() };
    may_bend && map_all(&run.sections, |section| !section.is_pinch() && is_beyond(section)).contains(&true)
}

/// A run with its sheet, or the parts of one that bends too far for a single spline. It is a ring if it alone closes the stripe.
fn parts(run: &Run, closed: bool, is_ring: bool, tolerance: f64) -> Option<Vec<(Run, Sheet)>> {
    if let Some(exact) = motions(run, is_ring).iter().find_map(|motion| Sheet::swept(run, motion, tolerance)) {
        return Some(vec![(run.clone(), exact)]);
    }
    let count = if !closed && bend(&run.sections) > MOST_BEND && !folds(run) { 3 } else { 1 };
    let part = |part: usize| {
        let [first, last] = [part, part + 1].map(|end| end * (run.sections.len() - 1) / count);
        let run = Run { sections: run.sections[first..=last].to_vec(), ..run.clone() };
        Sheet::fitted(&run, is_ring, tolerance).map(|sheet| (run, sheet))
    };
    (0..count).map(part).collect()
}

impl Round<'_> {
    /// Whether a neighbour's support comes no nearer to a piece on `supports` than a corner. It may if it meets one of them in a
    /// sharp edge that is not the chain's, or in a smooth one that stops short of the chain.
    pub(super) fn is_clear_of(&self, chain: &Chain, face: usize, supports: &[usize]) -> bool {
        let parts_them = |half: HalfEdge| match self.turns[half.segment] == 0.0 {
            true => chain
                .half_edges
                .iter()
                .flat_map(|&own| self.bench.graph.ends(own))
                .any(|vertex| self.bench.graph.ends(half).contains(&vertex)),
            false => chain.half_edges.iter().any(|own| own.segment == half.segment),
        };
        !supports.contains(&face)
            && self.bench.border(face).filter(|half| supports.contains(&self.bench.right(*half))).all(parts_them)
    }

    /// The piece on a sheet, between the sections `ends` that it shares with its neighbours.
    fn piece(&self, chain: &Chain, run: &Run, sheet: &Sheet, ends: [Section; 2], closed: bool) -> Piece {
        let (&Sheet { ref surface, curves: [ref left, ref right, ref spine], tolerance }, sections) =
            (sheet, &run.sections);
        let rail = |side: usize, path: &Path| {
            let along = |t: f64| Vec2::new(t, side as f64);
            let [from, to] = path.range();
            let pcurve = (!path.curve().is_analytic()).then(|| Pcurve::straight(along(from), along(to), [from, to]));
            let (ends, rests_on) = (ends.map(|end| end.touches[side].point), run.seat.supports[side].face);
            (path.bounds().diagonal() > 4.0 * tolerance).then(|| Side {
                path: path.clone(),
                forward: side == 1,
                ends,
                pcurve,
                rests_on,
                along: run.seat.supports[side].rim.as_ref().map(|rim| rim.0.segment),
            })
        };
        let across = |end: usize| {
            (!closed && !ends[end].is_pinch())
                .then(|| Side { ends: ends[end].contacts(), ..Side::new(ends[end].path(), end == 0) })
        };
        let middles = sections.windows(2).flat_map(|pair| [0.25, 0.75].map(|share| pair[0].cubic(&pair[1], share).0));
        let nearest = map_all(&Vec::from_iter(middles), |&middle| chain.nearest(self.bench, middle));
        let mut made_for = Vec::from_iter(nearest.iter().map(|found| (Entity::Edge, found.0)));
        made_for.dedup();
        let apex = |section: &Section| match section.center {
            Some(center) => {
                let (reach, [from, to]) = (center.distance(section.touches[0].point), section.contacts());
                center + unit((from + to) / 2.0 - center) * (reach / (section.turn() / 2.0).cos().max(0.05))
            }
            None => section.anchor,
        };
        let reach = |section: &Section| {
            let [left, right, hub] = marks(section);
            [left, right, apex(section)].map(|point| point.distance(hub)).into_iter().fold(0.0, f64::max)
        };
        let farthest = sections.iter().map(reach).fold(0.0, f64::max);
        let undercut = |section: &Section| {
            let ([left, right, hub], tip) = (marks(section), apex(section));
            let on_edge = section.center.map(|_| {
                let path = &self.bench.graph.segments[chain.nearest(self.bench, tip).0].path;
                path.curve().point(path.nearest(tip).0)
            });
            [(0, left), (1, right)].map(|(side, contact)| {
                let Some(on_edge) = on_edge else { return (contact - hub).dot(section.touches[side].normal).abs() };
                let on_face = run.seat.supports[side].foot(tip).point;
                [on_edge, on_face]
                    .map(|point| (point - contact).dot(unit(contact - hub)))
                    .into_iter()
                    .fold(0.0, f64::max)
            })
        };
        let wide = Vec::from_iter(sections.iter().filter(|section| !section.is_pinch()));
        let undercut =
            UNDERCUT_MARGIN * map_all(&wide, |section| undercut(section)).into_iter().flatten().fold(0.0, f64::max);
        let growth = |pair: &[Section]| {
            let [from, to] = [pair[0], pair[1]]
                .map(|section| section.center.map_or(0.0, |center| center.distance(section.touches[0].point)));
            if run.seat.guide.is_some() { 2.0 * from.max(to) * (to - from).abs() / pair[0].span(&pair[1]) } else { 0.0 }
        };
        let widest = sections.iter().max_by(|a, b| a.width().total_cmp(&b.width())).unwrap_or(&sections[0]);
        Piece {
            surface: surface.clone(),
            sample: (
                widest.path().along(0.5).0,
                widest.heading.cross(widest.touches[0].point - widest.touches[1].point),
            ),
            border: [rail(1, right), across(1), rail(0, left), across(0)].into_iter().flatten().collect(),
            supports: run.seat.supports.iter().flat_map(|support| support.faces(self.bench)).collect(),
            touched: Vec::new(),
            crossed: (0..2)
                .filter(|&side| bends_back(run, side))
                .filter_map(|side| run.seat.supports[side].face)
                .collect(),
            blur: sections.windows(2).map(growth).fold(0.0, f64::max),
            depth: WEDGE_MARGIN * nearest.iter().map(|found| found.1.min(3.0 * farthest)).fold(farthest, f64::max),
            tips: sections.iter().map(apex).collect(),
            bounds: left.bounds().union(right.bounds()).union(Bounds::of(sections.iter().map(apex))),
            wedge: Wedge::Swept {
                guide: spine.clone(),
                spine: spine.clone(),
                rails: [left.clone(), right.clone()],
                is_round: widest.center.is_some(),
                convex: self.convex,
                undercut,
            },
            bend: bend(sections),
            tolerance,
            made_for,
        }
    }

    /// The pieces of a stripe, from runs that follow each other along the chain.
    pub(super) fn sheets(&self, chain: &Chain, mut runs: Vec<Run>, closed: bool) -> Option<Vec<Piece>> {
        let tolerance = self.tolerance(chain);
        // A chamfer whose edge has faded into a plane lies in that.
        let is_flush = |run: &Run| {
            let [left, right] = &run.seat.supports;
            left.surface.is_plane()
                && left.face.zip(right.face).is_some_and(|(left, right)| self.are_alike(left, right))
        };
        // A roll that has stalled may end in a stub that got nowhere.
        let is_stub = |run: &Run| {
            run.seat.supports.iter().any(|support| support.face.is_none() && support.rim.is_none())
                && length(run) < 10.0 * LEAST_STEP * chain.size()
        };
        let is_idle = |run: &Run| is_flush(run) || is_stub(run);
        runs.truncate(runs.iter().rposition(|run| !is_idle(run))? + 1);
        runs.drain(..runs.iter().take_while(|run| is_idle(run)).count());
        for run in &mut runs {
            for _ in 0..2 {
                close_pinch(&mut run.sections, 10.0 * tolerance);
                run.sections.reverse();
            }
        }
        let (first, last) = (runs[0].sections[0], *runs.last()?.sections.last()?);
        runs.iter_mut().for_each(|run| run.sections.dedup_by(|next, before| next.distance(before) < tolerance));
        runs.retain(|run| length(run) > 40.0 * tolerance);
        let is_ring = closed && runs.len() == 1;
        let parts =
            map_all(&runs, |run| parts(run, closed, is_ring, tolerance)).into_iter().collect::<Option<Vec<_>>>()?;
        let parts = Vec::from_iter(parts.into_iter().flatten());
        let (count, faces) = (
            parts.len(),
            Vec::from_iter(parts.iter().map(|part| part.0.seat.supports.each_ref().map(|support| support.face))),
        );
        let ends = parts.iter().take(count.saturating_sub(1)).map(|part| part.0.sections.last().copied());
        let joints: Vec<Section> = [Some(first)]
            .into_iter()
            .chain(ends)
            .chain([Some(if closed { first } else { last })])
            .collect::<Option<_>>()?;
        let piece = |&at: &usize| {
            let mut piece = self.piece(chain, &parts[at].0, &parts[at].1, [joints[at], joints[at + 1]], is_ring);
            let neighbours =
                [(at > 0, at + count - 1), (at + 1 < count, at + 1)].into_iter().filter(|found| closed || found.0);
            for (_, other) in neighbours {
                piece.touched.extend((0..2).filter_map(|side| faces[at][side].and(faces[other % count][side])));
            }
            piece.touched.retain(|&face| self.is_clear_of(chain, face, &piece.supports));
            piece.bend *= f64::from(!closed);
            piece
        };
        Some(map_all(&Vec::from_iter(0..count), piece))
    }
}
