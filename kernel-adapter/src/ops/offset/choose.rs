//! Which cells between the sheets are material.
//!
//! The judge is asked about each piece of sheet, at a point or two. A sheet bounds the result only with material behind it.
//! So material in front of a piece means material behind it, and that decides most of the cells that margins have cut off.
//! One that is still open changes if most of its readings put it in a mitre. If the answers disagree the sheets have a gap,
//! and the operation is refused.

use super::judge::{Judge, Reading};
use crate::arrange::Piece;
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::SMOOTH;
use crate::numeric::*;
use crate::topology::Entity;
use rustc_hash::FxHashMap;

impl Judge<'_> {
    /// Whether the cell behind each wall is material. `sources` says what each face of the arrangement was made for.
    pub fn cells(&self, pieces: &[Piece], sources: &[(Entity, usize)]) -> Result<FxHashMap<usize, bool>> {
        let readings = |piece: &Piece| -> Result<Vec<(Vec3, Reading)>> {
            let points = piece.points()?.into_iter().take(if piece.is_cut { 3 } else { 1 });
            // A strip that sticks out past a shallow crease is no deeper than the slack, and seems to be a border.
            let is_trusted = |(point, reading): &(Vec3, Reading)| {
                reading.amid.is_some()
                    || piece.walls[0] != piece.walls[1]
                    || !piece.has_beside_border(*point, self.slack / SMOOTH)
            };
            Ok(points
                .map(|(point, normal)| (point, self.read(sources[piece.face], point, normal)))
                .filter(is_trusted)
                .collect())
        };
        let mut cells = Cells::new(pieces);
        let (cut, whole): (Vec<&Piece>, Vec<&Piece>) = pieces.iter().partition(|piece| piece.is_cut);
        let mut read = Vec::from_iter(cut.iter().copied().zip(map_all(&cut, |piece| readings(piece))));
        let note = |cells: &mut Cells, piece: &Piece, found: &Result<Vec<(Vec3, Reading)>>| {
            let sides = found
                .as_ref()
                .map_err(Error::clone)?
                .iter()
                .flat_map(|(point, reading)| (0..2).map(move |side| (*point, side, reading.sides[side])));
            sides.into_iter().try_for_each(|(point, side, known)| {
                match known.is_none_or(|known| cells.set(piece.walls[side], known)) {
                    true => Ok(()),
                    false => Err(Error::unresolved("the moved faces do not close up", point)),
                }
            })
        };
        read.iter().try_for_each(|(piece, found)| note(&mut cells, piece, found))?;
        // A small cell may reach past the points that were looked at, but not past its vertices.
        let mut at_corners = FxHashMap::default();
        for piece in cut {
            for (node, point) in piece.corners() {
                if piece.walls.iter().any(|wall| !cells.known.contains_key(wall)) {
                    let amid = *at_corners
                        .entry(node)
                        .or_insert_with(|| self.read((Entity::Vertex, node), point, Vec3::zero()).amid);
                    note(
                        &mut cells,
                        piece,
                        &Ok(Vec::from_iter(amid.map(|material| (point, Reading::amid(material))))),
                    )?;
                }
            }
        }
        // Of sheets that meet nothing but their neighbours, one speaks for all.
        for piece in whole {
            if piece.walls.map(|wall| cells.known.get(&wall).copied()) != [Some(true), Some(false)] {
                read.push((piece, readings(piece)));
                note(&mut cells, piece, &read[read.len() - 1].1)?;
            }
        }
        let read = Vec::from_iter(
            read.iter().flat_map(|(piece, found)| found.iter().flatten().map(move |found| (piece, found))),
        );
        for (piece, (_, reading)) in read.iter().filter(|(_, (_, reading))| reading.is_boundary()) {
            (0..2)
                .filter(|&side| reading.sides[side].is_none())
                .for_each(|side| cells.suggest(piece.walls[side], side == 0));
        }
        // For each wall: how many more readings put it in a mitre than do not, and whether it would then be material.
        let mut votes = std::collections::BTreeMap::<usize, (i32, Option<bool>)>::new();
        for ((piece, (point, reading)), side) in read.iter().flat_map(|found| [(found, 0), (found, 1)]) {
            if !cells.known.contains_key(&piece.walls[side]) {
                let (lead, changed) = votes.entry(piece.walls[side]).or_default();
                *lead += if reading.likely[side].is_some() { 1 } else { -1 };
                *changed = reading.likely[side].or(*changed).or_else(|| self.grows(sources[piece.face], *point));
            }
        }
        // What follows from a guess reaches other cells, so those that stay as they were come first.
        for in_mitre in [false, true] {
            for (&wall, &(_, changed)) in votes.iter().filter(|(_, (lead, _))| (*lead >= 0) == in_mitre) {
                changed.into_iter().for_each(|changed| cells.suggest(wall, changed == in_mitre));
            }
        }
        // If a boundary is left out there is a gap, even if other sheets would close a smaller solid.
        let is_left_out = |(piece, (point, reading)): &&(&&Piece, &(Vec3, Reading))| {
            cells.known.get(&piece.walls[0]) == cells.known.get(&piece.walls[1])
                && reading.is_boundary()
                && self.knows_mitres(*point)
        };
        match read.iter().find(is_left_out) {
            Some((_, (point, _))) => Err(Error::unresolved("the moved faces do not close up", *point)),
            None => Ok(cells.known),
        }
    }
}

/// What is known of the cells, with all that follows from it.
struct Cells {
    known: FxHashMap<usize, bool>,
    /// For a wall that is material or not, the walls that must then be the same.
    follows: FxHashMap<(usize, bool), Vec<usize>>,
}

impl Cells {
    fn new(pieces: &[Piece]) -> Self {
        let mut follows: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for [behind, in_front] in pieces.iter().filter(|piece| !piece.is_two_sided).map(|piece| piece.walls) {
            follows.entry((in_front, true)).or_default().push(behind);
            follows.entry((behind, false)).or_default().push(in_front);
        }
        Self { known: FxHashMap::default(), follows }
    }

    /// Gives whether that agrees with what is known. If the wall was open, it always does.
    fn set(&mut self, wall: usize, material: bool) -> bool {
        let mut waiting = vec![wall];
        while let Some(wall) = waiting.pop() {
            match self.known.insert(wall, material) {
                None => waiting.extend(self.follows.get(&(wall, material)).into_iter().flatten()),
                Some(known) if known != material => return false,
                Some(_) => {}
            }
        }
        true
    }

    fn suggest(&mut self, wall: usize, material: bool) {
        if !self.known.contains_key(&wall) {
            self.set(wall, material);
        }
    }
}
