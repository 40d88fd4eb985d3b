//! Whether the two halves of a mould can be pulled off a part.

use super::shadow::{Light, shade};
use super::tiles::{Piece, Tiling};
use super::{Fault, Marked, Report};
use crate::numeric::arguments::direction;
use crate::numeric::error::Result;
use crate::numeric::search::BoxIndex;
use crate::numeric::*;

/// A curve along which the halves meet.
#[derive(Clone, Debug)]
pub struct PartingLine {
    /// If it is closed, the last is the first.
    pub points: Vec<Vec3>,
    pub length: f64,
}

/// Joins segments end to end, the longest chain first.
fn chained(segments: &[[Vec3; 2]], gap: f64) -> Vec<PartingLine> {
    let ends = BoxIndex::new(segments.iter().flatten().map(|&end| Bounds::of([end])));
    let (mut taken, mut lines) = (vec![false; segments.len()], Vec::new());
    for first in 0..segments.len() {
        if std::mem::replace(&mut taken[first], true) {
            continue;
        }
        let mut points = segments[first].to_vec();
        for _ in 0..2 {
            let onward = |from: Vec3, taken: &[bool]| {
                ends.overlapping(&Bounds::ball(from, gap)).into_iter().filter(|end| !taken[end / 2]).min()
            };
            while let Some(end) = onward(points[points.len() - 1], &taken) {
                taken[end / 2] = true;
                points.push(segments[end / 2][1 - end % 2]);
            }
            points.reverse();
        }
        let length = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        lines.push(PartingLine { points, length });
    }
    lines.retain(|line| line.length > 10.0 * gap);
    lines.sort_by(|a, b| b.length.total_cmp(&a.length));
    lines
}

impl Tiling<'_> {
    /// The stretches of a tile, and of its sides, at which the surface passes from one half to the other.
    fn partings(&self, tile: usize, pull: Vec3, biases: &[f64]) -> Vec<([Vec3; 2], Vec3)> {
        let whole = Piece { tile, corners: self.tiles[tile].corners.into() };
        let (mut found, normal) = (Vec::new(), whole.middle().1);
        if let [Some(lower), Some(upper)] = whole.split(|spot| spot.1.dot(pull) + biases[tile]) {
            let shared = Vec::from_iter(lower.corners.iter().filter(|spot| upper.corners.contains(spot)));
            found.push(([shared[0].0, shared[shared.len() - 1].0], normal));
        }
        for (ends, normals, other) in (0..3).filter_map(|side| self.side(tile, side)).filter(|side| side.2 > tile) {
            let values =
                [(0, tile), (1, other)].map(|(at, of)| normals[at].map(|normal| normal.dot(pull) + biases[of]));
            let zeros = values.iter().filter(|[from, to]| from * to < 0.0).map(|[from, to]| from / (from - to));
            let mut stops = Vec::from_iter(zeros.chain([0.0, 1.0]));
            stops.sort_by(f64::total_cmp);
            let differs =
                |pair: &&[f64]| values.iter().map(|&own| lerp(own, (pair[0] + pair[1]) / 2.0)).product::<f64>() < 0.0;
            let stretch = |pair: &[f64]| [pair[0], pair[1]].map(|share| ends[0] + (ends[1] - ends[0]) * share);
            let outward = normals.iter().flatten().sum();
            found.extend(stops.windows(2).filter(differs).map(|pair| (stretch(pair), outward)));
        }
        found
    }

    /// Where the halves meet: round the part, and round each opening. An upright face goes to the upper half if that reaches it.
    pub fn parting_lines(&self, pull: Vec3) -> Result<Vec<PartingLine>> {
        let (pull, pieces) = (direction("the direction", pull)?, self.pieces());
        let biases = map_all(&pieces, |piece| {
            let is_upright = piece.corners.iter().all(|spot| spot.1.dot(pull).abs() <= self.upright);
            2.0 * self.upright * sign(!is_upright || self.is_seen(self.exact(piece.tile, piece.middle()), pull))
        });
        let of_tile = |piece: &Piece| {
            let mut found = self.partings(piece.tile, pull, &biases);
            found.retain(|&([from, to], outward)| {
                let aside = unit(across(
                    outward,
                    if across(to - from, pull).is_zero() { pull } else { unit(across(to - from, pull)) },
                ));
                let beside = (from + to) / 2.0 + unit(across(aside, pull)) * (2.0 * self.tiles[piece.tile].slack);
                from != to && [pull, -pull].into_iter().all(|way| self.gauge.cast(beside, way, |_| true).is_none())
            });
            found
        };
        let segments = Vec::from_iter(map_all(&pieces, of_tile).into_iter().flatten().map(|found| found.0));
        Ok(chained(&segments, self.hair))
    }

    /// Finds undercuts, and what leans by less than `least` radians from the direction in which the mould opens.
    pub fn check_draft(&self, pull: Vec3, least: f64) -> Result<Report> {
        let pull = direction("the direction", pull)?;
        let (lights, limit) = ([pull, -pull].map(|from| Light::new(self, from)), least.sin() - self.upright);
        let mark = |piece: &Piece| {
            let [lit, dark] = shade(&lights, piece.clone());
            let mut marked = Vec::from_iter(dark.into_iter().map(|piece| (piece, Some(Fault::Undercut))));
            for piece in lit {
                let [lower, upper] = piece.split(|spot| spot.1.dot(pull) + limit.max(0.0));
                let [low, steep] = upper.map_or([None, None], |piece| piece.split(|spot| spot.1.dot(pull) - limit));
                let low = low.map(|piece| (piece, (limit > 0.0).then_some(Fault::LowDraft)));
                marked.extend([lower, steep].into_iter().flatten().map(|piece| (piece, None)).chain(low));
            }
            marked
        };
        let marked: Vec<Marked> = map_all(&self.pieces_with_extremes(pull), mark).concat();
        let undercuts = self.groups(&marked, Fault::Undercut);
        let mut findings = Vec::from_iter(undercuts.iter().map(|pieces| self.finding(Fault::Undercut, pieces)));
        findings.retain(|finding| finding.area > 0.0);
        let draft = |normal: Vec3| {
            Some(normal.dot(pull).abs()).filter(|&sine| sine > 1.5 * self.upright).map_or(0.0, f64::asin)
        };
        findings.extend(
            self.groups(&marked, Fault::LowDraft).iter().map(|pieces| self.sloping(Fault::LowDraft, pieces, draft)),
        );
        Ok(self.report(findings, marked))
    }
}
