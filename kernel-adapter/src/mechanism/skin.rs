//! How near two meshes come while one of them moves.
//!
//! The meshes lie a little under their faces, so that shapes which only touch have a gap. Over one leg of a motion each corner
//! follows a parabola, and so stays within the three points that control it. A plane between those and the other triangle proves
//! a gap for the whole leg, however thin either shape is. Where there is no such plane, the leg is halved.

use crate::mesh::MeshQuality;
use crate::numeric::error::Result;
use crate::numeric::tolerance::{COARSEST_MESH, FINEST_MESH, NEAR};
use crate::numeric::triangle::{self, Triangle};
use crate::numeric::*;
use crate::query::Cell;
use crate::topology::Shape;
use rstar::{RTree, RTreeNode, RTreeObject};
use rustc_hash::FxHashMap;

/// The mesh is within this many mm of the faces, but within these shares of the shape's diagonal.
const DEFLECTION: f64 = 0.01;
const SHARES: Range = [1e-5, 3e-4];
/// It is sunk by this many deflections, and a corner at a sharp tip by no more than this many times that.
const DEPTH: f64 = 1.5;
const DEEPEST: f64 = 10.0;

/// The sunken mesh of a shape.
pub struct Skin {
    /// The triangles of each face, and last those of none.
    faces: Vec<Vec<Triangle>>,
    /// Some points of each face.
    samples: Vec<[Vec3; 3]>,
    shape: Shape,
    pub depth: f64,
}

/// The shortest way that leads at least 1 under each of some planes through a point.
fn under(normals: &[Vec3]) -> Vec3 {
    let mut way = Vec3::zero();
    for normal in normals.iter().cycle().take(60.max(4 * normals.len())) {
        way -= normal * (1.0 + way.dot(*normal)).max(0.0);
    }
    way * (DEEPEST / way.magnitude()).min(1.0)
}

impl Skin {
    pub fn new(shape: &Shape) -> Result<Self> {
        let size = shape.bounding_box().diagonal();
        let deflection = DEFLECTION.clamp(SHARES[0] * size, SHARES[1] * size).clamp(FINEST_MESH, COARSEST_MESH);
        let (mesh, depth) = (shape.mesh(MeshQuality::new(deflection, 0.5))?, DEPTH * deflection);
        let (key, mut normals) =
            (|point: Vec3| [0, 1, 2].map(|i| (point[i] + 0.0).to_bits()), FxHashMap::<_, Vec<Vec3>>::default());
        mesh.points
            .iter()
            .zip(&mesh.normals)
            .for_each(|(&point, &normal)| normals.entry(key(point)).or_default().push(normal));
        let sunk = Vec::from_iter(mesh.points.iter().map(|&point| point + under(&normals[&key(point)]) * depth));
        let loose = mesh.loose();
        let triangles = |range: &std::ops::Range<usize>| {
            mesh.triangles[range.clone()].iter().map(|corners| corners.map(|corner| sunk[corner as usize])).collect()
        };
        let sample = |face: &crate::topology::Face| {
            [(0.13, 0.21), (0.57, 0.83), (0.91, 0.43)].map(|(u, v)| face.surface().point(face.rect().at(u, v)))
        };
        let (faces, samples) =
            (mesh.faces.iter().chain([&loose]).map(triangles).collect(), shape.faces().iter().map(sample).collect());
        Ok(Self { faces, samples, shape: shape.clone(), depth })
    }

    pub fn tree(&self) -> Tree {
        self.tree_of(|_| true)
    }

    fn tree_of(&self, is_wanted: impl Fn(usize) -> bool) -> Tree {
        let triangles = self.faces.iter().enumerate().filter(|face| is_wanted(face.0)).flat_map(|face| face.1).copied();
        RTree::bulk_load(triangles.enumerate().map(Cell::facet).collect())
    }

    /// Without the faces whose surfaces all of some motions carry into themselves, as a turn does a shaft's. Nothing that moves
    /// so can come in through one of those.
    pub fn crossable(&self, motions: &[Transform]) -> Tree {
        let glides = |face: usize| {
            let surface = self.shape.faces()[face].surface();
            let stays = |by: &Transform| {
                self.samples[face].iter().all(|&point| surface.signed_distance(by.point(point)).distance < NEAR)
            };
            motions.iter().all(stays)
        };
        self.tree_of(|face| face == self.samples.len() || !glides(face))
    }
}

pub type Tree = RTree<Cell>;

/// The images of the three axes and of the origin.
type Affine = [Vec3; 4];

fn apply(map: &Affine, point: Vec3) -> Vec3 {
    map[0] * point.x + map[1] * point.y + map[2] * point.z + map[3]
}

/// The control points of the halves of some parabolas.
fn halved<const N: usize>([start, control, end]: [[Vec3; N]; 3]) -> [[[Vec3; N]; 3]; 2] {
    let between = |a: [Vec3; N], b: [Vec3; N]| std::array::from_fn(|i| (a[i] + b[i]) / 2.0);
    let (early, late) = (between(start, control), between(control, end));
    [[start, early, between(early, late)], [between(early, late), late, end]]
}

/// A short motion.
#[derive(Clone, Copy)]
pub struct Leg {
    /// They give the control points of a point's parabola.
    maps: [Affine; 3],
    times: Range,
}

impl Leg {
    /// The one with a number, from the poses at the ends and the middles of all.
    pub fn of(poses: &[Transform], at: usize) -> Self {
        let map = |i: usize| [0, 1, 2, 3].map(|column| Vec3::from(poses[2 * at + i].rows().map(|row| row[column])));
        let [start, middle, end] = [0, 1, 2].map(map);
        Self {
            maps: [start, [0, 1, 2, 3].map(|i| middle[i] * 2.0 - (start[i] + end[i]) / 2.0), end],
            times: [at as f64, at as f64 + 1.0],
        }
    }

    fn halves(&self) -> [Self; 2] {
        let (maps, time) = (halved(self.maps), lerp(self.times, 0.5));
        [Self { maps: maps[0], times: [self.times[0], time] }, Self { maps: maps[1], times: [time, self.times[1]] }]
    }

    /// A box round all the places that a box goes through.
    pub fn swept(&self, bounds: &Bounds) -> Bounds {
        let (center, half) = (bounds.center(), bounds.size() / 2.0);
        Bounds::around(self.maps.iter().map(|map| {
            let (center, half) = (apply(map, center), (0..3).map(|i| map[i].map(f64::abs) * half[i]).sum::<Vec3>());
            Bounds { min: center - half, max: center + half }
        }))
    }

    /// No point of a box goes further than this.
    pub fn length(&self, bounds: &Bounds) -> f64 {
        let length = |corner: Vec3| {
            self.maps.windows(2).map(|two| apply(&two[0], corner).distance(apply(&two[1], corner))).sum()
        };
        bounds.corners().into_iter().map(length).fold(0.0, f64::max)
    }
}

/// What a search is for. Times count legs.
pub trait Watch {
    /// Whether triangles that stay at least `gap` apart between two times are of interest.
    fn cares(&self, gap: f64, times: Range) -> bool;

    /// Takes note of a gap at a time. It is `last` if the search goes no finer there, and then it may be none at all.
    fn note(&mut self, gap: f64, time: f64, last: bool);
}

/// A search in which the second mesh moves. Motions shorter than `finest` are not halved.
pub struct Search<'a, W> {
    pub finest: f64,
    pub watch: &'a mut W,
}

/// Branches of the two meshes over a leg, which come no nearer than `gap`.
struct Job<'a> {
    nodes: [&'a Node; 2],
    leg: Leg,
    gap: f64,
    /// How far apart the middles of their boxes are.
    apart: f64,
}

type Node = RTreeNode<Cell>;

fn bounds(node: &Node) -> Bounds {
    Bounds { min: node.envelope().lower().into(), max: node.envelope().upper().into() }
}

impl<'a> Job<'a> {
    fn new(nodes: [&'a Node; 2], leg: Leg) -> Self {
        let (still, swept) = (bounds(nodes[0]), leg.swept(&bounds(nodes[1])));
        Self { nodes, leg, gap: still.gap(&swept), apart: still.center().distance(swept.center()) }
    }
}

impl<W: Watch> Search<'_, W> {
    pub fn run(&mut self, [still, moving]: [&Tree; 2], legs: impl Iterator<Item = Leg>) {
        let pairs = |leg: Leg| {
            still
                .root()
                .children()
                .iter()
                .flat_map(move |a| moving.root().children().iter().map(move |b| Job::new([a, b], leg)))
        };
        self.work_through(&mut legs.flat_map(pairs));
    }

    /// The nearest first, since what that finds may spare the others.
    fn work_through<'a>(&mut self, jobs: &mut dyn Iterator<Item = Job<'a>>) {
        let mut jobs = Vec::from_iter(jobs.filter(|job| self.watch.cares(job.gap, job.leg.times)));
        jobs.sort_by(|a, b| a.gap.total_cmp(&b.gap).then(a.apart.total_cmp(&b.apart)));
        for Job { nodes, leg, gap, .. } in jobs {
            if !self.watch.cares(gap, leg.times) {
                continue;
            }
            let size = |node: &Node| if let Node::Parent(_) = node { bounds(node).diagonal() } else { 0.0 };
            let (sizes, way) = (nodes.map(size), leg.swept(&Bounds::of([bounds(nodes[1]).center()])).diagonal());
            match nodes {
                [Node::Leaf(a), Node::Leaf(b)] => self.follow(
                    a.corners,
                    leg.maps.each_ref().map(|map| b.corners.map(|corner| apply(map, corner))),
                    leg.times,
                ),
                _ if way > sizes[0].max(sizes[1]).max(self.finest) => {
                    self.work_through(&mut leg.halves().into_iter().map(|half| Job::new(nodes, half)))
                }
                [Node::Parent(a), b] if sizes[0] >= sizes[1] => {
                    self.work_through(&mut a.children().iter().map(|a| Job::new([a, b], leg)))
                }
                [a, b] => self.work_through(&mut children(b).iter().map(|b| Job::new([a, b], leg))),
            }
        }
    }

    fn follow(&mut self, still: Triangle, [start, control, end]: [Triangle; 3], times: Range) {
        let ([early, late], time) = (halved([start, control, end]), lerp(times, 0.5));
        let [from, to] = triangle::closest(still, late[0]);
        let height = |point: &Vec3| point.dot(unit(to - from));
        let least = [start, control, end].as_flattened().iter().map(height).fold(f64::MAX, f64::min);
        if self.watch.cares((least - still.iter().map(height).fold(f64::MIN, f64::max)).max(0.0), times) {
            let last = (0..3).all(|i| start[i].distance(control[i]) + control[i].distance(end[i]) < self.finest);
            self.watch.note(from.distance(to), time, last);
            if !last {
                self.follow(still, early, [times[0], time]);
                self.follow(still, late, [time, times[1]]);
            }
        }
    }
}

/// A leaf stands for itself.
fn children(node: &Node) -> &[Node] {
    if let RTreeNode::Parent(parent) = node { parent.children() } else { std::slice::from_ref(node) }
}
