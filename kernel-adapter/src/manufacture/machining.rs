//! What a mill with three axes cannot make, with the part set up for each of some directions.

use super::bores::Bore;
use super::cutter::Spindle;
use super::shadow::{Light, shade};
use super::tiles::{Piece, Spot, Tiling, key};
use super::{Fault, Finding, Marked, Report};
use crate::geometry::Surface;
use crate::numeric::arguments::{direction, size};
use crate::numeric::error::Result;
use crate::numeric::search::BoxIndex;
use crate::numeric::sets::Sets;
use crate::numeric::*;
use rustc_hash::FxHashMap;

/// Where the tool fits in a part of a piece only, that is halved down to this share of the shape's diagonal.
const FINEST: f64 = 0.01;
/// The want of room within this many tool radii of a tight corner is that corner's.
const CORNER_REACH: f64 = 1.5;

struct Shop<'a> {
    tiling: &'a Tiling<'a>,
    spindles: Vec<Spindle<'a>>,
    radius: f64,
    /// The holes that lie along a spindle, and their boxes.
    drilled: Vec<&'a Bore>,
    index: BoxIndex,
}

impl Shop<'_> {
    fn is_drilled(&self, point: Vec3, slack: f64) -> bool {
        self.index.overlapping(&Bounds::ball(point, slack)).into_iter().any(|at| self.drilled[at].holds(point, slack))
    }

    /// Whether a spot is seen from some directions, and a tool of some radius has no room from any of those.
    fn is_cramped(&self, tile: usize, spot: Spot, radius: f64) -> bool {
        let spot = self.tiling.exact(tile, spot);
        let mut seen = self.spindles.iter().filter(|spindle| self.tiling.is_seen(spot, spindle.frame.z)).peekable();
        !self.is_drilled(spot.0, self.tiling.tiles[tile].slack)
            && seen.peek().is_some()
            && !seen.any(|spindle| spindle.has_room(tile, spot, radius))
    }

    /// The middle of a piece, and a spot just inside each corner.
    fn spots(&self, piece: &Piece) -> Vec<Spot> {
        let (middle, inset) = (piece.middle(), 0.02 * self.radius + 3.0 * self.tiling.tiles[piece.tile].slack);
        let near = |corner: &Spot| {
            let share = (inset / corner.0.distance(middle.0)).min(0.5);
            (corner.0 + (middle.0 - corner.0) * share, unit(corner.1 + (middle.1 - corner.1) * share))
        };
        [middle].into_iter().chain(piece.corners.iter().map(near)).collect()
    }

    fn mark(&self, piece: Piece, marked: &mut Vec<Marked>) {
        let spots = self.spots(&piece);
        let cramped = spots.iter().filter(|&&spot| self.is_cramped(piece.tile, spot, self.radius)).count();
        let bounds = Bounds::of(piece.corners.iter().map(|spot| spot.0));
        let longest = (0..3).max_by(|&a, &b| bounds.size()[a].total_cmp(&bounds.size()[b])).unwrap_or(0);
        if cramped == 0
            || bounds.size()[longest]
                < (FINEST * self.tiling.size).max(if cramped == spots.len() { self.radius } else { 0.0 })
        {
            marked.push((piece, (cramped > 0).then_some(Fault::Narrow)));
        } else {
            let halves = piece.split(|spot| spot.0[longest] - bounds.center()[longest]);
            halves.into_iter().flatten().for_each(|half| self.mark(half, marked));
        }
    }

    /// The sides of tiles that are in sharp inside corners which a tool sees. A flat end makes one between a floor and a wall.
    fn sharp_sides(&self) -> Vec<(usize, usize)> {
        let tiling = self.tiling;
        let all = (0..3 * tiling.tiles.len()).map(|at| (at / 3, at % 3));
        let is_sharp = |&(tile, side): &(usize, usize)| {
            let Some((ends, normals, _)) = tiling.side(tile, side).filter(|side| side.2 > tile) else { return false };
            let (middle, normals) = ((ends[0] + ends[1]) / 2.0, normals.map(|pair| unit(pair[0] + pair[1])));
            let slack = tiling.tiles[tile].slack;
            if tiling.crease(tile, side) >= 0.0 || self.is_drilled(middle, slack) {
                return false;
            }
            let out = unit(normals[0] + normals[1]);
            let sees = |spindle: &&Spindle| {
                normals.iter().all(|normal| normal.dot(spindle.frame.z) >= -tiling.upright)
                    && tiling.is_seen((middle + out * (3.0 * slack), out), spindle.frame.z)
            };
            let mut seen = self.spindles.iter().filter(sees).peekable();
            seen.peek().is_some() && !seen.any(|spindle| normals.iter().any(|&normal| spindle.is_floor(normal)))
        };
        all.filter(is_sharp).collect()
    }

    /// One finding for each run of such sides between two faces.
    fn sharp_corners(&self, sides: &[(usize, usize)]) -> Vec<Finding> {
        let whole =
            Vec::from_iter(sides.iter().filter_map(|&(tile, side)| Some((tile, self.tiling.side(tile, side)?))));
        let faces = |at: usize| {
            let mut faces =
                Vec::from_iter([whole[at].0, whole[at].1.2].iter().filter_map(|&tile| self.tiling.tiles[tile].face));
            faces.sort_unstable();
            faces
        };
        let (mut sets, mut ends) = (Sets::new(whole.len()), FxHashMap::default());
        for (at, end) in (0..whole.len()).flat_map(|at| whole[at].1.0.map(|end| (at, end))) {
            sets.join(at, *ends.entry((key(end), faces(at))).or_insert(at));
        }
        let finding = |run: Vec<usize>| {
            let (_, (ends, normals, _)) = whole[run[run.len() / 2]];
            let (place, outward) = ((ends[0] + ends[1]) / 2.0, unit(normals.iter().flatten().sum()));
            Finding { fault: Fault::TightCorner, faces: faces(run[0]), place, outward, amount: Some(0.0), area: 0.0 }
        };
        sets.groups().into_iter().map(finding).collect()
    }

    /// The radius of a tile's face, if that is a hollow round one and tighter than the tool.
    fn tight_radius(&self, tile: usize) -> Option<f64> {
        let (own, (point, normal)) = (&self.tiling.tiles[tile], self.tiling.tiles[tile].corners[0]);
        let surface = self.tiling.shape.faces()[own.face?].surface();
        let radius = match *surface {
            Surface::Cylinder { radius, .. }
            | Surface::Sphere { radius, .. }
            | Surface::Torus { minor: radius, .. } => radius,
            _ => return None,
        };
        let beside = own.corners.iter().map(|corner| (corner.0 - point).dot(corner.1 - normal)).sum::<f64>();
        (beside < 0.0 && radius < self.radius).then_some(radius)
    }

    /// The tightest of some of the pieces, with the diameter of the largest tool that has room there.
    fn narrow(&self, pieces: &[&Piece]) -> Finding {
        let mut finding = Finding { amount: Some(2.0 * self.radius), ..self.tiling.finding(Fault::Narrow, pieces) };
        for piece in pieces.iter().step_by(1 + pieces.len() / 8) {
            for spot in self.spots(piece) {
                let mut radii = [0.0, finding.amount.unwrap_or(0.0) / 2.0];
                if self.is_cramped(piece.tile, spot, radii[1]) {
                    for _ in 0..14 {
                        let middle = lerp(radii, 0.5);
                        radii[usize::from(self.is_cramped(piece.tile, spot, middle))] = middle;
                    }
                    (finding.amount, finding.place, finding.outward) = (Some(2.0 * radii[0]), spot.0, spot.1);
                }
            }
        }
        finding
    }
}

impl Tiling<'_> {
    /// Finds what no direction reaches, where a tool has no room, and holes that are more than `deepest` diameters deep. A
    /// direction points from the part to the spindle. Holes that lie along one are drilled.
    pub fn check_machining(&self, diameter: f64, directions: &[Vec3], deepest: f64) -> Result<Report> {
        let radius = size("the tool's diameter", diameter)? / 2.0;
        let directions = directions.iter().map(|&way| direction("a direction", way)).collect::<Result<Vec<_>>>()?;
        let (lights, bores) = (Vec::from_iter(directions.iter().map(|&from| Light::new(self, from))), self.bores());
        let is_along =
            |bore: &&Bore| directions.iter().any(|way| way.cross(bore.frame.z).magnitude() < 10.0 * self.upright);
        let drilled = Vec::from_iter(bores.iter().filter(is_along));
        let bounds = |bore: &&Bore| {
            Bounds::of([bore.frame.origin, bore.frame.origin + bore.frame.z * bore.depth]).grown(bore.widest)
        };
        let spindles = directions.iter().map(|&from| Spindle::new(self, from)).collect();
        let shop = Shop { tiling: self, spindles, radius, index: BoxIndex::new(drilled.iter().map(bounds)), drilled };
        let mark = |piece: &Piece| {
            let [lit, dark] = shade(&lights, piece.clone());
            let lit = if dark.is_empty() { vec![piece.clone()] } else { lit };
            let mut marked = Vec::from_iter(dark.into_iter().map(|piece| (piece, Some(Fault::Unreachable))));
            lit.into_iter().for_each(|piece| shop.mark(piece, &mut marked));
            marked
        };
        let pieces = self.pieces();
        let (mut marked, sides) = (map_all(&pieces, mark).concat(), shop.sharp_sides());
        let mut findings = shop.sharp_corners(&sides);
        let mut corners = Vec::from_iter(
            sides.iter().map(|&(tile, side)| triangle::sides(self.corners(tile))[side]).map(|[a, b]| [a, b, b]),
        );
        for (piece, fault) in
            marked.iter_mut().filter(|each| each.1 == Some(Fault::Narrow) && shop.tight_radius(each.0.tile).is_some())
        {
            *fault = Some(Fault::TightCorner);
            corners.push(self.corners(piece.tile));
        }
        let round = |pieces: &Vec<&Piece>| Finding {
            amount: shop.tight_radius(pieces[0].tile),
            ..self.finding(Fault::TightCorner, pieces)
        };
        findings.extend(self.groups(&marked, Fault::TightCorner).iter().map(round));
        let (index, reach) =
            (BoxIndex::new(corners.iter().map(|&each| Bounds::of(each))), CORNER_REACH * radius + FINEST * self.size);
        for (piece, fault) in marked.iter_mut().filter(|each| each.1 == Some(Fault::Narrow)) {
            let point = piece.middle().0;
            let is_near = |at: usize| triangle::nearest(corners[at], point).distance(point) < reach;
            *fault = if index.overlapping(&Bounds::ball(point, reach)).into_iter().any(is_near) {
                Some(Fault::TightCorner)
            } else {
                *fault
            };
        }
        findings.extend(map_all(&self.groups(&marked, Fault::Narrow), |pieces| shop.narrow(pieces)));
        let hidden = self
            .groups(&marked, Fault::Unreachable)
            .into_iter()
            .map(|pieces| self.finding(Fault::Unreachable, &pieces));
        findings.extend(hidden.filter(|finding| finding.area > 0.0));
        let mut is_deep = vec![false; self.tiles.len()];
        for bore in bores.iter().filter(|bore| bore.depth > 2.0 * bore.radius * deepest + self.hair) {
            let wall = self.finding(Fault::DeepHole, &Vec::from_iter(bore.tiles.iter().map(|&tile| &pieces[tile])));
            findings.push(Finding {
                amount: Some(bore.depth / bore.radius / 2.0),
                place: bore.frame.origin,
                outward: -bore.frame.z,
                ..wall
            });
            bore.tiles.iter().for_each(|&tile| is_deep[tile] = true);
        }
        marked
            .iter_mut()
            .filter(|each| is_deep[each.0.tile])
            .for_each(|each| _ = each.1.get_or_insert(Fault::DeepHole));
        Ok(self.report(findings, marked))
    }
}
