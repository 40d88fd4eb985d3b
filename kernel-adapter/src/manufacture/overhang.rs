//! What a printer would lay down on nothing.

use super::tiles::{Piece, Tiling};
use super::{Fault, Finding, Marked, Report};
use crate::numeric::arguments::direction;
use crate::numeric::error::Result;
use crate::numeric::sets::Sets;
use crate::numeric::*;
use std::collections::BTreeMap;

/// A ceiling is level within this many radians.
const LEVEL: f64 = 0.01;
/// A bridge is tried in this many directions, and at this many of its tiles.
const MOST_WAYS: usize = 12;
const MOST_TRIED: usize = 400;
/// The part is tried on this many of its largest flat sides, and on the six of its box.
const MOST_SIDES: usize = 24;
/// A part stands if this share of its surface is on the bed.
const LEAST_FOOT: f64 = 2e-3;

/// A way up for a part.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    pub up: Vec3,
    /// The area that needs support.
    pub overhang: f64,
    /// The area that lies on the bed.
    pub foot: f64,
    pub height: f64,
}

/// A side of a ceiling, seen from below, and whether a wall stands under it.
type Border = ([Vec2; 2], bool);

/// The length of the strand through a point, if both of its ends are on walls.
fn strand(borders: &[Border], point: Vec2, way: Vec2) -> Option<f64> {
    let mut ends = [(f64::MAX, false); 2];
    for &([from, to], is_held) in borders {
        let [a, b] = [from, to].map(|end| way.perp_dot(end - point));
        if (a < 0.0) != (b < 0.0) {
            let reach = (from + (to - from) * (a / (a - b)) - point).dot(way);
            let end = &mut ends[usize::from(reach > 0.0)];
            *end = if reach.abs() < end.0 { (reach.abs(), is_held) } else { *end };
        }
    }
    (ends[0].1 && ends[1].1).then(|| ends[0].0 + ends[1].0)
}

impl Tiling<'_> {
    /// The least span of strands that cover a ceiling, if it can be covered so.
    fn span(&self, tiles: &[usize], up: Vec3) -> Option<f64> {
        let frame = Frame::new(Vec3::zero(), up);
        let flat = |point: Vec3| frame.local(point).truncate();
        let mut borders: Vec<Border> = Vec::new();
        for (tile, side) in tiles.iter().flat_map(|&tile| (0..3).map(move |side| (tile, side))) {
            if self.tiles[tile].twins[side].is_none_or(|twin| tiles.binary_search(&twin.0).is_err()) {
                borders.push((triangle::sides(self.corners(tile))[side].map(flat), self.crease(tile, side) < 0.0));
            }
        }
        let mut walls = Vec::from_iter(borders.iter().filter(|border| border.1).map(|([from, to], _)| to - from));
        walls.sort_by(|a, b| b.magnitude2().total_cmp(&a.magnitude2()));
        let mut ways = Vec::<Vec2>::new();
        // Strands cross a wall, or run along one.
        for way in walls.iter().flat_map(|wall| [Vec2::new(-wall.y, wall.x).normalize(), wall.normalize()]) {
            ways.extend(
                (ways.len() < MOST_WAYS && ways.iter().all(|old| old.perp_dot(way).abs() > LEVEL)).then_some(way),
            );
        }
        let points = Vec::from_iter(tiles.iter().step_by(1 + tiles.len() / MOST_TRIED).flat_map(|&tile| {
            let (corners, middle) = (self.corners(tile), self.corners(tile).iter().sum::<Vec3>() / 3.0);
            corners.map(|corner| flat(corner + (middle - corner) * 1e-3)).into_iter().chain([flat(middle)])
        }));
        let longest =
            |way: Vec2| points.iter().try_fold(0.0, |most: f64, &point| Some(most.max(strand(&borders, point, way)?)));
        ways.into_iter().filter_map(longest).reduce(f64::min)
    }

    /// The pieces with their faults, the bridges, and how the part stands.
    fn overhangs(&self, pieces: Vec<Piece>, up: Vec3, most: f64) -> (Vec<Marked>, Vec<Finding>, Stance) {
        let heights = pieces.iter().flat_map(|piece| &piece.corners).map(|spot| spot.0.dot(up));
        let [bed, top] = heights.fold([f64::MAX, f64::MIN], |[low, high], height| [low.min(height), high.max(height)]);
        let is_level = |tile: usize| self.tiles[tile].corners.iter().all(|spot| spot.1.dot(up) < -LEVEL.cos());
        let is_foot =
            |tile: usize| self.corners(tile).iter().all(|corner| corner.dot(up) < bed + self.hair) && is_level(tile);
        let is_ceiling = Vec::from_iter((0..self.tiles.len()).map(|tile| is_level(tile) && !is_foot(tile)));
        let mut sets = Sets::new(self.tiles.len());
        for tile in (0..self.tiles.len()).filter(|&tile| is_ceiling[tile]) {
            self.tiles[tile]
                .twins
                .iter()
                .flatten()
                .filter(|twin| is_ceiling[twin.0])
                .for_each(|twin| sets.join(tile, twin.0));
        }
        let (mut bridges, mut is_bridged) = (Vec::new(), vec![false; self.tiles.len()]);
        for mut tiles in sets.groups().into_iter().filter(|tiles| is_ceiling[tiles[0]]) {
            tiles.sort_unstable();
            if let Some(span) = self.span(&tiles, up) {
                let own = Vec::from_iter(tiles.iter().map(|&tile| &pieces[tile]));
                bridges.push(Finding { amount: Some(span), ..self.finding(Fault::Bridge, &own) });
                tiles.iter().for_each(|&tile| is_bridged[tile] = true);
            }
        }
        let (mut marked, mut stance) = (Vec::new(), Stance { up, overhang: 0.0, foot: 0.0, height: top - bed });
        for piece in pieces {
            if is_bridged[piece.tile] {
                marked.push((piece, Some(Fault::Bridge)));
            } else if is_foot(piece.tile) {
                stance.foot += piece.area();
                marked.push((piece, None));
            } else {
                let [hanging, rest] = piece.split(|spot| spot.1.dot(up) + most.sin() + self.upright);
                stance.overhang += hanging.as_ref().map_or(0.0, Piece::area);
                marked.extend(
                    hanging
                        .map(|piece| (piece, Some(Fault::Overhang)))
                        .into_iter()
                        .chain(rest.map(|piece| (piece, None))),
                );
            }
        }
        (marked, bridges, stance)
    }

    /// Finds bridges, and whatever else faces down by more than `most` radians from upright and is not on the bed.
    pub fn check_overhang(&self, up: Vec3, most: f64) -> Result<(Report, Stance)> {
        let up = direction("up", up)?;
        let (marked, mut findings, stance) = self.overhangs(self.pieces_with_extremes(up), up, most);
        let lean = |normal: Vec3| (-normal.dot(up)).min(1.0).asin();
        findings.extend(
            self.groups(&marked, Fault::Overhang).iter().map(|pieces| self.sloping(Fault::Overhang, pieces, lean)),
        );
        Ok((self.report(findings, marked), stance))
    }

    /// Of the ways up in which it stands on a flat side, that with the least to support. Bridges longer than `longest` need support.
    pub fn best_stance(&self, most: f64, longest: f64) -> Stance {
        let (pieces, mut sides) = (self.pieces(), BTreeMap::<[i64; 3], (f64, Vec3)>::new());
        for piece in pieces
            .iter()
            .filter(|piece| piece.corners.iter().all(|spot| spot.1.distance(piece.corners[0].1) < self.upright))
        {
            let normal = piece.corners[0].1;
            sides
                .entry([normal.x, normal.y, normal.z].map(|part| (part * 1e3).round() as i64))
                .or_insert((0.0, normal))
                .0 += piece.area();
        }
        let mut sides = Vec::from_iter(sides.into_values());
        sides.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut ups =
            Vec::from_iter([Vec3::unit_z(), Vec3::unit_y(), Vec3::unit_x()].into_iter().flat_map(|axis| [axis, -axis]));
        for (_, normal) in sides.into_iter().take(MOST_SIDES) {
            ups.extend(ups.iter().all(|up| up.distance(-normal) > self.upright).then_some(-normal));
        }
        let stances = map_all(&ups, |&up| {
            let (_, bridges, stance) = self.overhangs(pieces.clone(), up, most);
            let sagging = bridges.iter().filter(|bridge| bridge.amount > Some(longest)).map(|bridge| bridge.area);
            Stance { overhang: stance.overhang + sagging.sum::<f64>(), ..stance }
        });
        let area: f64 = pieces.iter().map(Piece::area).sum();
        let share = |part: f64| (part / area * 1e5).round() as i64;
        let rank = |stance: &Stance| (stance.foot < LEAST_FOOT * area, share(stance.overhang), -share(stance.foot));
        stances.iter().copied().min_by_key(rank).unwrap_or(stances[0])
    }
}
