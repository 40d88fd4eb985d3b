//! The tiles of a shape, and the pieces that they are cut into.

use crate::mesh::{Mesh, MeshQuality};
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::{COARSEST_MESH, FINEST_MESH, PARALLEL, SMOOTH};
use crate::numeric::triangle::Triangle;
use crate::numeric::*;
use crate::query::Gauge;
use crate::topology::{Face, Shape};
use rustc_hash::FxHashMap;

/// Of the tiles, as a share of the shape's diagonal; and the most that they turn by, in radians.
const DEFLECTION: f64 = 2e-4;
const TURN: f64 = 0.2;
/// What counts as no distance, as a share of the diagonal: on exact faces, and in the single precision of a mesh file.
const HAIR: [f64; 2] = [1e-6, 1e-5];
/// The sine within which a face is upright, likewise.
const UPRIGHT: [f64; 2] = [PARALLEL, 2e-4];
/// Triangles of a mesh that turn by less than this many radians stand for a smooth surface.
pub const FACET_TURN: f64 = 0.56;

/// A point and the outward normal there.
pub type Spot = (Vec3, Vec3);

pub struct Tile {
    pub corners: [Spot; 3],
    pub face: Option<usize>,
    /// How far it may be from what it stands for.
    pub slack: f64,
    /// The tile across the side that starts at each corner, and the number of that side there.
    pub twins: [Option<(usize, usize)>; 3],
}

/// A convex part of a tile.
#[derive(Clone)]
pub struct Piece {
    pub tile: usize,
    pub corners: Vec<Spot>,
}

/// A shape that is ready to be checked.
pub struct Tiling<'a> {
    pub(super) shape: &'a Shape,
    pub(super) gauge: Gauge,
    pub(super) tiles: Vec<Tile>,
    pub(super) edges: Vec<Vec<Vec3>>,
    pub(super) size: f64,
    pub(super) hair: f64,
    pub(super) upright: f64,
}

pub fn key(point: Vec3) -> [u64; 3] {
    [point.x, point.y, point.z].map(|coordinate| (coordinate + 0.0).to_bits())
}

impl Piece {
    pub fn area(&self) -> f64 {
        let fan =
            (2..self.corners.len()).map(|last| triangle::normal([0, last - 1, last].map(|at| self.corners[at].0)));
        fan.sum::<Vec3>().magnitude()
    }

    pub fn middle(&self) -> Spot {
        let (points, normals) =
            self.corners.iter().fold((Vec3::zero(), Vec3::zero()), |sum, spot| (sum.0 + spot.0, sum.1 + spot.1));
        (points / self.corners.len() as f64, unit(normals))
    }

    /// The part where a value is below zero, and the rest.
    pub fn split(self, value: impl Fn(&Spot) -> f64) -> [Option<Self>; 2] {
        let values = Vec::from_iter(self.corners.iter().map(value));
        if values.iter().all(|&value| value >= 0.0) {
            return [None, Some(self)];
        } else if values.iter().all(|&value| value <= 0.0) {
            return [Some(self), None];
        }
        let mut parts = [Vec::new(), Vec::new()];
        for (at, next) in (0..values.len()).map(|at| (at, (at + 1) % values.len())) {
            let (a, b) = (self.corners[at], self.corners[next]);
            parts[usize::from(values[at] >= 0.0)].push(a);
            if (values[at] < 0.0) != (values[next] < 0.0) {
                let share = values[at] / (values[at] - values[next]);
                parts.iter_mut().for_each(|part| part.push((a.0 + (b.0 - a.0) * share, a.1 + (b.1 - a.1) * share)));
            }
        }
        parts.map(|corners| Some(Self { tile: self.tile, corners }))
    }
}

/// The spot of a face at which the normal is nearest to a direction, by ever shorter steps from a point.
fn most_facing(face: &Face, start: Vec3, toward: Vec3) -> Spot {
    let mut best = face.surface().parameters(start, None);
    best = face.surface().nearest_turn(best, face.rect().at(0.5, 0.5));
    let mut step = Vec2::new(face.rect().width(0), face.rect().width(1)) / 16.0;
    for _ in 0..60 {
        let around =
            (0..8).map(|i| (f64::from(i) * TAU / 8.0).sin_cos()).map(|(y, x)| best + Vec2::new(step.x * x, step.y * y));
        let facing = |uv: &Vec2| face.outward(*uv).dot(toward);
        let better = around.filter(|uv| facing(uv) > facing(&best) + tolerance::ROUNDING && face.covers(*uv));
        match better.max_by(|a, b| facing(a).total_cmp(&facing(b))) {
            Some(uv) => best = uv,
            None => step /= 2.0,
        }
    }
    (face.surface().point(best), face.outward(best))
}

impl<'a> Tiling<'a> {
    pub fn new(shape: &'a Shape) -> Result<Self> {
        let size = shape.bounding_box().diagonal();
        let deflection = (DEFLECTION * size).clamp(FINEST_MESH, COARSEST_MESH);
        let mesh: Mesh = shape.mesh(MeshQuality::new(deflection, TURN))?;
        let is_mesh = usize::from(shape.triangle_count() > 0);
        let hair = HAIR[is_mesh] * size + shape.edges().iter().map(|edge| edge.reach()).fold(0.0, f64::max);
        let (mut tiles, loose) = (Vec::new(), mesh.loose());
        for (number, range) in mesh.faces.iter().chain([&loose]).enumerate() {
            let face = shape.faces().get(number);
            let is_flat = face.is_none_or(|face| {
                face.surface().is_plane() && face.coedges().all(|used| used.edge.path().curve().is_line())
            });
            for triangle in &mesh.triangles[range.clone()] {
                let own = unit(triangle::normal(triangle.map(|at| mesh.points[at as usize])));
                let corner = |at: u32| (mesh.points[at as usize], face.map_or(own, |_| mesh.normals[at as usize]));
                let slack = hair + if is_flat { 0.0 } else { 2.0 * deflection };
                let tile = Tile { corners: triangle.map(corner), face: face.map(|_| number), slack, twins: [None; 3] };
                tiles.extend((face.is_some() || !own.is_zero()).then_some(tile));
            }
        }
        if tiles.is_empty() {
            return Err(Error::argument("it has no faces and no triangles"));
        }
        let mut sides = FxHashMap::default();
        for (tile, side) in (0..3 * tiles.len()).map(|at| (at / 3, at % 3)) {
            let [from, to] = [side, (side + 1) % 3].map(|at| key(tiles[tile].corners[at].0));
            match sides.remove(&[to, from]) {
                Some((other, its)) => {
                    (tiles[tile].twins[side], tiles[other].twins[its]) = (Some((other, its)), Some((tile, side)))
                }
                None => _ = sides.insert([from, to], (tile, side)),
            }
        }
        let gauge = Gauge::with_mesh(shape, &mesh, deflection);
        Ok(Self { shape, gauge, tiles, edges: mesh.edges, size, hair, upright: UPRIGHT[is_mesh] })
    }

    pub(super) fn corners(&self, tile: usize) -> Triangle {
        self.tiles[tile].corners.map(|corner| corner.0)
    }

    pub(super) fn pieces(&self) -> Vec<Piece> {
        self.tiles.iter().enumerate().map(|(tile, own)| Piece { tile, corners: own.corners.into() }).collect()
    }

    /// The same, and a point for each place at which a curved face looks most nearly along a direction or against it.
    pub(super) fn pieces_with_extremes(&self, along: Vec3) -> Vec<Piece> {
        let mut pieces = self.pieces();
        let by_face = Vec::from_iter(pieces.chunk_by(|a, b| self.tiles[a.tile].face == self.tiles[b.tile].face));
        let extremes = map_all(&by_face, |run| {
            [along, -along].map(|toward| {
                let face = &self.shape.faces()[self.tiles[run[0].tile].face?];
                let facing = |piece: &&Piece| piece.corners.iter().map(|spot| spot.1.dot(toward)).fold(-1.0, f64::max);
                let best =
                    run.iter().max_by(|a, b| facing(a).total_cmp(&facing(b))).filter(|_| !face.surface().is_plane())?;
                let spot = most_facing(face, best.middle().0, toward);
                (spot.1.dot(toward) > facing(&best)).then(|| Piece { tile: best.tile, corners: vec![spot; 3] })
            })
        });
        pieces.extend(extremes.into_iter().flatten().flatten());
        pieces
    }

    /// The spot of the exact face that one of a tile stands for.
    pub(super) fn exact(&self, tile: usize, (point, normal): Spot) -> Spot {
        self.tiles[tile].face.map(|face| &self.shape.faces()[face]).map_or((point, unit(normal)), |face| {
            let signed = face.surface().signed_distance(point);
            (point - signed.normal * signed.height, signed.normal * sign(!face.is_reversed()))
        })
    }

    /// Whether a spot of the surface is seen from far along a direction.
    pub(super) fn is_seen(&self, (point, normal): Spot, from: Vec3) -> bool {
        let origin = point + normal * (2.0 * self.hair);
        normal.dot(from) >= -self.upright
            && self.gauge.cast(origin, from, |hit| hit.spot.normal.dot(from) < 0.0).is_none()
    }

    /// The ends of a side of a tile, and the normals there of the tile and of its twin, with that.
    pub(super) fn side(&self, tile: usize, side: usize) -> Option<([Vec3; 2], [[Vec3; 2]; 2], usize)> {
        let (other, its) = self.tiles[tile].twins[side]?;
        let own = [side, (side + 1) % 3].map(|at| self.tiles[tile].corners[at]);
        let across = [(its + 1) % 3, its].map(|at| self.tiles[other].corners[at].1);
        Some((own.map(|spot| spot.0), [own.map(|spot| spot.1), across], other))
    }

    /// The angle through which the surface turns at a side: negative at an inside corner, and zero where it is smooth.
    pub(super) fn crease(&self, tile: usize, side: usize) -> f64 {
        let Some((ends, normals, other)) = self.side(tile, side) else { return 0.0 };
        let ([own, its], face) = (normals.map(|pair| unit(pair[0] + pair[1])), self.tiles[tile].face);
        let turn = angle_between(own, its) * sign(own.cross(its).dot(ends[1] - ends[0]) > 0.0);
        let is_smooth =
            face.map_or(turn.abs() < FACET_TURN, |_| face == self.tiles[other].face || turn.abs() < 5.0 * SMOOTH);
        if is_smooth { 0.0 } else { turn }
    }
}
