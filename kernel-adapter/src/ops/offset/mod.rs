//! Offsets, shells and drafts: one mechanism, which does not assume that the result has the faces of the input.
//!
//! 1. `carrier` moves each face's surface, and `links` sees which edges and vertices can simply follow: `corners`,
//!    `rails`, and `margins` for the rest.
//! 2. `border` gives each face a sheet, which runs on past its neighbours where they cannot. `charts` drops what folds,
//!    `clip` what is inside out, and `bridges` and `ball` fill in round joins. `sheets` makes faces of it all.
//! 3. The sheets are arranged, and `choose` says which cells are material, from what `judge` reads at their points. `verify`
//!    checks that nothing is missing.
//!
//! Cavities then pinch, part and vanish, and pieces grow together, with no rule for any of them.

mod ball;
mod border;
mod bridges;
mod carrier;
mod charts;
mod choose;
mod clip;
mod corners;
mod crease;
mod draft;
mod folds;
mod judge;
mod lean;
mod links;
mod margins;
mod moved;
mod rails;
mod sheets;
mod shell;
mod side;
mod track;
mod verify;

use crate::arrange::{Arrangement, Known, Operand};
use crate::assemble::HalfEdge;
use crate::numeric::arguments::{chosen, finite, size};
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::*;
use crate::ops::local::{Workbench, or_largest};
use crate::topology::{Entity, Face, History, Shape, Shell, Tags};
use crate::validate::{Basis, admit};
use carrier::Carrier;
pub(super) use carrier::Shift;
use judge::Judge;
use links::{LONGEST_MITRE, Links};
pub use shell::Walls;

/// A surface is lengthened by at least this many times the move.
const LENGTHENING: f64 = 8.0;

/// What becomes of an edge whose faces move apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Join {
    /// They are lengthened until they meet.
    #[default]
    Sharp,
    /// It is rounded, so that every point of the result is at the same distance.
    Round,
}

/// The farthest that any face at each vertex moves. A draft is taken where it is largest on the face.
fn sizes(bench: &Workbench, shifts: &[Shift]) -> (Vec<f64>, Vec<f64>) {
    let of_face = |(face, shift): (&Face, &Shift)| match shift {
        Shift::None => 0.0,
        Shift::Even(distance) => distance.abs(),
        Shift::Lean(lean) => {
            let places = face.coedges().flat_map(|used| [0.0, 0.3, 0.7, 1.0].map(|share| used.pcurve.along(share)));
            places
                .map(|uv| lean.rise(face.surface().point(uv), face.outward(uv)).abs())
                .fold(tolerance::SMALLEST, f64::max)
        }
    };
    let faces = Vec::from_iter(bench.shape.faces().iter().zip(shifts).map(of_face));
    let at_vertex = |spokes: &[_]| spokes.iter().map(|&half| faces[bench.left(half)]).fold(0.0, f64::max);
    (bench.spokes.iter().map(|spokes| at_vertex(spokes)).collect(), faces)
}

/// How many times the move a face's surface is lengthened by. The mitre of a knife edge is far off.
fn lengthening(bench: &Workbench, face: usize) -> f64 {
    let mitre = |half: HalfEdge| {
        let point = bench.graph.along(half, 0.5).0;
        2.0 / (bench.outward(face, point) + bench.outward(bench.right(half), point)).magnitude()
    };
    let edges = bench.border(face).filter(|_| !bench.surface(face).is_analytic());
    edges.map(|half| 2.0 * mitre(half).min(LONGEST_MITRE)).fold(LENGTHENING, f64::max)
}

impl Links<'_> {
    /// Notes what became of the free edges and their vertices: the nearest of those in which the same faces now meet.
    fn tag_free_edges(&self, result: &Shape, made_for: &[Option<usize>], tags: &mut Tags) {
        let (old, mut free) = (self.bench.shape, rustc_hash::FxHashMap::<_, Vec<usize>>::default());
        for (edge, link) in self.edges.iter().enumerate().filter_map(|(edge, link)| Some((edge, link.as_ref()?))) {
            let [a, b] = link.faces.map(Some);
            free.entry([a.min(b), a.max(b)])
                .or_default()
                .extend(link.rails.iter().all(Option::is_none).then_some(edge));
        }
        for (new, faces) in result.edges().iter().zip(&result.index().faces_at) {
            let ([a, b], middle) =
                ([faces[0], faces[faces.len() - 1]].map(|face| made_for[face]), new.path().along(0.5).0);
            let apart = |edge: &&usize| old.edges()[**edge].path().nearest(middle).1;
            let nearest = free
                .get(&[a.min(b), a.max(b)])
                .and_then(|edges| edges.iter().min_by(|a, b| apart(a).total_cmp(&apart(b))));
            tags.edges.extend(nearest.map(|&edge| (old.edges()[edge].id(), new.id())));
        }
    }

    /// The solids that the moved faces bound.
    fn solids(&mut self) -> Result<(Shape, History)> {
        let (input, sheets) = (self.bench.shape, self.sheets()?);

        let (judge, middle) = (Judge::new(self), input.bounding_box().center());
        let nothing = || match judge.senses[1] {
            true => Error::new(ErrorKind::Empty, "nothing is left of the solid").at(middle),
            false => Error::unresolved("the moved faces do not close up", middle),
        };
        let shell = Some(Shell::from_iter(sheets.faces.iter().cloned()))
            .filter(|shell| !shell.is_empty())
            .ok_or_else(nothing)?;
        let incidences = sheets.incidences.iter().map(|(edge, face)| (edge.id(), sheets.faces[*face].id())).collect();
        let known = Known { incidences, ..Known::default() };
        let arrangement = Arrangement::new(vec![Operand::sheets(&shell).edited_from(input)], known)?;
        let cells = judge.cells(&arrangement.pieces(), &sheets.sources)?;
        let (basis, mut later) = (Basis::after(&arrangement, input), Tags::default());
        let faces = arrangement.into_boundary(&|side| cells.get(&side.wall) == Some(&true), &mut later)?.into_faces();
        let result = admit(Some(&faces).filter(|faces| !faces.is_empty()).ok_or_else(nothing)?, basis)?;
        let mut tags = sheets.tags.clone();
        let bridges = sheets.sources.iter().zip(&sheets.faces).filter(|(source, _)| source.0 != Entity::Face);
        tags.made.extend(bridges.map(|(source, face)| (source.0, source.1, face.id())));
        let mut history =
            History { inputs: vec![input.clone()], result: result.clone(), tags: tags.then(&later, input, &result) };
        let made_for =
            Vec::from_iter(history.source_faces(Entity::Face).iter().map(|sources| Some(sources.first()?.1)));
        self.check_clearance(&result, &made_for)?;
        judge.check_sweeps(&result, &sheets)?;
        self.tag_free_edges(&result, &made_for, &mut history.tags);
        Ok((result, history))
    }
}

impl Shape {
    /// The shape with each of its faces moved, if none of its solids overlap.
    fn shifted_together(&self, shifts: &[Shift], join: Join) -> Result<(Self, History)> {
        let bench = Workbench::new(self)?;
        let (at_vertices, of_faces) = sizes(&bench, shifts);
        let carrier = |&face: &usize| {
            let corners = bench.border(face).map(|half| at_vertices[bench.graph.ends(half)[0]]);
            Carrier::new(
                &self.faces()[face],
                shifts[face],
                lengthening(&bench, face) * corners.fold(of_faces[face], f64::max),
            )
        };
        let carriers = map_all(&Vec::from_iter(0..shifts.len()), carrier).into_iter().collect::<Result<Vec<_>>>()?;
        Links::new(&bench, &carriers, &at_vertices, join)?.solids()
    }

    /// The shape with each of its faces moved. Solids that grow into each other become one, unless they overlapped before.
    pub(super) fn shifted(&self, shifts: &[Shift], join: Join) -> Result<(Self, History)> {
        let number = |face: &Face| self.index().face_numbers[&face.id()];
        let moves = |solid: &Self| solid.faces().iter().any(|face| shifts[number(face)] != Shift::None);
        let solids = self.solids();
        if solids.len() != self.parts().len() || (solids.iter().all(moves) && self.overlap().is_none()) {
            return self.shifted_together(shifts, join);
        }
        self.edit_each_solid(|solid| {
            let shifts = Vec::from_iter(solid.faces().iter().map(|face| shifts[number(face)]));
            moves(solid).then(|| solid.shifted_together(&shifts, join))
        })
    }

    /// Moves faces, given by index, along their outward normals; inward if `distance` is negative. Their neighbours grow
    /// or shrink to meet them, their fillets follow, and faces that are left with no area go.
    pub fn offset_faces(&self, faces: &[usize], distance: f64) -> Result<(Self, History)> {
        self.offset_joined(faces, distance, Join::Sharp)
    }

    /// The same, with a choice of what becomes of the edges between those faces.
    pub fn offset_joined(&self, faces: &[usize], distance: f64, join: Join) -> Result<(Self, History)> {
        let (faces, amount) = (
            chosen("face", faces, self.faces().len())?,
            size("the distance", finite("the distance", distance)?.abs())?,
        );
        or_largest("distance", amount, |amount| {
            self.with_fillets_following(&faces, amount.copysign(distance), |shape, faces| {
                let shift = |face: usize| {
                    faces.binary_search(&face).map_or(Shift::None, |_| Shift::Even(amount.copysign(distance)))
                };
                shape.shifted(&Vec::from_iter((0..shape.faces().len()).map(shift)), join)
            })
        })
    }

    /// Grows the shape all over by `distance`, or shrinks it if that is negative. Sharp edges stay sharp.
    pub fn offset(&self, distance: f64) -> Result<(Self, History)> {
        self.offset_faces(&Vec::from_iter(0..self.faces().len()), distance)
    }
}
