//! The triangles of one face: a constrained Delaunay triangulation of its parameter plane, measured in cells.

use super::MeshQuality;
use super::spacing::in_cells;
use crate::numeric::error::{Error, Result};
use crate::numeric::*;
use crate::topology::{Edge, EdgeId, Face};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spade::handles::FixedVertexHandle;
use spade::{
    ConstrainedDelaunayTriangulation, HasPosition, HierarchyHintGenerator, Point2, PositionInTriangulation,
    Triangulation,
};
use std::cell::LazyCell;

/// The squared distance, in cells, within which two visits to a vertex are one corner.
const SAME_CORNER: f64 = 1e-8;
/// The plane is sheared by this. Otherwise the corners of every cell and every circle would lie on circles, which takes the slow,
/// exact arithmetic to tell. As a power of two, it leaves straight rows exactly straight.
const SHEAR: f64 = 1.0 / 256.0;

#[derive(Clone, Default)]
pub struct Patch {
    pub points: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The middles of chords that cross others, each as an edge and its parameter.
    pub crossed: Vec<(EdgeId, f64)>,
}

#[derive(Clone, Copy)]
struct Corner {
    position: Point2<f64>,
    uv: Vec2,
    point: Vec3,
}

impl Corner {
    /// The corner at `position`, which is on the way to another.
    fn towards(&self, to: &Self, position: Point2<f64>) -> Self {
        let share = (self.position.distance_2(position) / self.position.distance_2(to.position)).sqrt();
        Self { position, uv: self.uv + (to.uv - self.uv) * share, point: self.point + (to.point - self.point) * share }
    }
}

impl HasPosition for Corner {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        self.position
    }
}

/// Each side counts the chords that run along it.
type Plane = ConstrainedDelaunayTriangulation<Corner, (), u8, (), HierarchyHintGenerator<f64>>;

/// Point `i` of an edge's divisions. The ends are its vertices, so that edges meet exactly.
pub fn edge_point(edge: &Edge, divisions: &[f64], i: usize) -> Vec3 {
    match i {
        0 => edge.vertices()[0].point(),
        _ if i + 1 == divisions.len() || edge.is_degenerate() => edge.vertices()[1].point(),
        _ => {
            let (point, [from, to]) = (edge.path().curve().point(divisions[i]), edge.path().range());
            // Chords that cross beside a vertex are halved again and again. Within its tolerance all points are one.
            let end = usize::from(divisions[i] > (from + to) / 2.0);
            let (vertex, beside) = (&edge.vertices()[end], (divisions[i] - [from, to][end]).abs() < 0.01 * (to - from));
            if beside && vertex.point().distance(point) <= vertex.tolerance() { vertex.point() } else { point }
        }
    }
}

/// For each triangle, whether an odd number of chords lies between it and the outside.
fn inside(plane: &Plane) -> Vec<bool> {
    let mut inside: Vec<Option<bool>> = vec![None; plane.num_all_faces()];
    let mut waiting: Vec<_> = plane.convex_hull().map(|edge| (edge.rev(), false)).collect();
    while let Some((edge, from_inside)) = waiting.pop() {
        if !edge.face().is_outer() && inside[edge.face().index()].is_none() {
            let here = from_inside != (edge.is_constraint_edge() && *edge.as_undirected().data().data() != 2);
            inside[edge.face().index()] = Some(here);
            waiting.extend([edge.next().rev(), edge.prev().rev()].map(|next| (next, here)));
        }
    }
    inside.into_iter().map(|state| state == Some(true)).collect()
}

/// The inner crossings of some lines, in waves from coarse to fine. Were a large lattice to go in row by row, each point would be
/// joined to a far border at first, and would cost in proportion to the width of the face.
fn waves([us, vs]: &[Vec<f64>; 2]) -> Vec<Vec<Vec2>> {
    let is_large = |stride: &usize| *stride == 1 || us.len().min(vs.len()) > 8 * stride;
    let strides = Vec::from_iter([512, 64, 8, 1].into_iter().filter(is_large));
    let mut waves = vec![Vec::new(); strides.len()];
    for (i, j) in (1..us.len() - 1).flat_map(|i| (1..vs.len() - 1).map(move |j| (i, j))) {
        waves[strides.iter().take_while(|&stride| (i | j) % stride != 0).count()].push(Vec2::new(us[i], vs[j]));
    }
    waves
}

/// A chord of the border.
struct Chord {
    start: Corner,
    /// The number of the corner at which it starts.
    corner: usize,
    /// The number of the chord that starts where it ends.
    next: usize,
    /// Its edge and the parameter of its middle, unless it is straight in the plane.
    middle: Option<(EdgeId, f64)>,
}

/// The border of a face as chords.
struct Border {
    chords: Vec<Chord>,
    /// For each corner.
    handles: Vec<FixedVertexHandle>,
    /// Whether any chords cross, or have ends in one place.
    is_tangled: bool,
}

/// A face's triangulation while it is being made.
struct Mesher<'a> {
    face: &'a Face,
    lines: &'a [Vec<f64>; 2],
    /// Along a straight direction the plane is squashed, so that triangles run that way and not round the bend.
    squash: f64,
    last_try: bool,
    plane: Plane,
    /// For each triangle, whether it is in the face.
    within: Vec<bool>,
}

impl Mesher<'_> {
    fn corner(&self, uv: Vec2, point: Vec3) -> Corner {
        let at = match self.face.surface().is_plane() {
            true => uv,
            false => Vec2::new(in_cells(&self.lines[0], uv.x), self.squash * in_cells(&self.lines[1], uv.y)),
        };
        // Rounded, so that a loop which comes back to a vertex comes back to the same corner.
        let [x, y] = [at.x, at.y].map(|c| (c * 2f64.powi(30)).round() / 2f64.powi(30));
        Corner { position: Point2::new(x + SHEAR * y, y), uv, point }
    }

    /// spade leaves the corners of split chords out of its search tree, which is then wrong. A search from a corner needs no tree.
    fn hint(&self) -> Option<FixedVertexHandle> {
        self.plane.fixed_vertices().next_back().filter(|_| self.last_try)
    }

    fn insert(&mut self, corner: Corner, near: Option<FixedVertexHandle>) -> Result<FixedVertexHandle> {
        let inserted = match near {
            Some(hint) => self.plane.insert_with_hint(corner, hint),
            None => self.plane.insert(corner),
        };
        inserted.map_err(|_| Error::unresolved("a face could not be meshed", corner.point))
    }

    /// The chords of the border, and their corners.
    fn border<'d>(&self, divisions: impl Fn(&Edge) -> &'d Vec<f64>) -> (Vec<Chord>, Vec<Corner>) {
        let (mut chords, mut corners) = (Vec::<Chord>::new(), Vec::<Corner>::new());
        let mut visits = FxHashMap::<_, SmallVec<[usize; 2]>>::default();
        for each in self.face.loops().iter() {
            let first = chords.len();
            for coedge in each.coedges() {
                let (divisions, earlier) = (divisions(coedge.edge), visits.entry(coedge.ends()[0].id()).or_default());
                for step in 0..divisions.len() - 1 {
                    let [i, next] =
                        [step, step + 1].map(|step| if coedge.forward { step } else { divisions.len() - 1 - step });
                    let start = self.corner(coedge.pcurve.at(divisions[i]).0, edge_point(coedge.edge, divisions, i));
                    let is_same =
                        |&known: &usize| step == 0 && corners[known].position.distance_2(start.position) < SAME_CORNER;
                    let corner = earlier.iter().copied().find(is_same).unwrap_or(corners.len());
                    corners.extend((corner == corners.len()).then_some(start));
                    earlier.extend((step == 0).then_some(corner));
                    let middle = (coedge.edge.id(), (divisions[i] + divisions[next]) / 2.0);
                    let middle = (!coedge.pcurve.curve().is_line()).then_some(middle);
                    chords.push(Chord { start, corner, next: chords.len() + 1, middle });
                }
            }
            chords[first..].last_mut().into_iter().for_each(|last| last.next = first);
        }
        (chords, corners)
    }

    /// Puts in the ends of the border's chords: every so many first, and then those halfway between. In their own order each would
    /// be joined to a whole row of earlier ones, only to be parted from them by the next.
    fn lay_border<'d>(&mut self, divisions: impl Fn(&Edge) -> &'d Vec<f64>) -> Result<Border> {
        let (chords, corners) = self.border(divisions);
        let first = corners.first().map(|&first| self.insert(first, None)).transpose()?;
        let mut handles = first.as_slice().repeat(corners.len());
        for stride in (0..corners.len().next_power_of_two().ilog2()).rev().map(|level| 1 << level) {
            for i in (stride..corners.len()).step_by(2 * stride) {
                handles[i] = self.insert(corners[i], Some(handles[i - stride]))?;
            }
        }
        Ok(Border { chords, handles, is_tangled: self.plane.num_vertices() < corners.len() })
    }

    /// Makes the chords sides of triangles, and gives the middles of those that cross others.
    fn constrain(&mut self, border: &mut Border) -> Vec<(EdgeId, f64)> {
        let (plane, mut crossed) = (&mut self.plane, Vec::new());
        let chords = border.chords.iter().map(|chord| {
            ([chord.corner, border.chords[chord.next].corner].map(|end| border.handles[end]), chord.middle)
        });
        let middles = LazyCell::new(|| {
            FxHashMap::from_iter(chords.clone().flat_map(|([a, b], middle)| [([a, b], middle), ([b, a], middle)]))
        });
        for ([a, b], middle) in chords.clone().filter(|([a, b], _)| a != b) {
            let sides = plane.try_add_constraint(a, b);
            for side in &sides {
                let count = plane.undirected_edge_data_mut(side.as_undirected()).data_mut();
                *count = *count % 2 + 1;
            }
            border.is_tangled |= sides.len() != 1;
            if sides.len() > 1 {
                // It runs through a corner, as where two circles that touch are divided alike.
                crossed.extend(middle);
            } else if sides.is_empty() {
                let others = plane
                    .get_conflicting_edges_between_vertices(a, b)
                    .filter_map(|edge| *middles.get(&edge.vertices().map(|end| end.fix()))?);
                crossed.extend(others.chain(middle));
                if self.last_try {
                    let [from, to] = [a, b].map(|end| *plane.vertex(end).data());
                    plane.add_constraint_and_split(a, b, |position| from.towards(&to, position));
                }
            }
        }
        self.within = inside(plane);
        crossed
    }

    /// Whether a corner is in the face and clear of the border, which must stay as its neighbours have it. Each `round` of
    /// refining may come twice as near.
    fn is_clear(&self, new: &Corner, round: u32) -> bool {
        let (plane, at) = (&self.plane, new.position);
        let least = 0.04 * self.squash * self.squash / f64::from(1 << (2 * round));
        match self.hint().map_or_else(|| plane.locate(at), |hint| plane.locate_with_hint(at, hint)) {
            PositionInTriangulation::OnFace(face) => {
                let sides = plane.face(face).adjacent_edges();
                self.within[face.index()]
                    && sides.iter().all(|edge| !edge.is_constraint_edge() || edge.distance_2(at) > least)
            }
            PositionInTriangulation::OnEdge(edge) => {
                let edge = plane.directed_edge(edge);
                !edge.is_constraint_edge() && self.within[edge.face().index()]
            }
            _ => false,
        }
    }

    /// Puts in those of some places that are clear, and says whether there were any.
    fn add(&mut self, places: &[Vec2], round: u32) -> Result<bool> {
        let corners = places.iter().map(|&uv| self.corner(uv, self.face.surface().point(uv)));
        let accepted = Vec::from_iter(corners.filter(|new| self.is_clear(new, round)));
        accepted.iter().try_for_each(|&new| self.insert(new, self.hint()).map(drop))?;
        if !accepted.is_empty() {
            self.within = inside(&self.plane);
        }
        Ok(!accepted.is_empty())
    }

    /// The middles of the inner sides that span too many cells, or stray from the surface by more than `deflection`.
    fn strays(&self, deflection: f64) -> Vec<Vec2> {
        let surface = self.face.surface();
        let strays = |[a, b]: [Corner; 2]| {
            let uv = (a.uv + b.uv) / 2.0;
            let (miss, cells) = (surface.point(uv) - (a.point + b.point) / 2.0, a.position.distance_2(b.position));
            (cells > 6.0 || (miss.magnitude() > deflection && miss.dot(surface.normal(uv)).abs() > 1.1 * deflection))
                .then_some(uv)
        };
        let sides = self.plane.undirected_edges();
        let inner = sides.filter(|edge| !edge.is_constraint_edge() && self.within[edge.as_directed().face().index()]);
        inner.filter_map(|edge| strays(edge.vertices().map(|end| *end.data()))).collect()
    }

    fn patch(&self) -> Patch {
        let (plane, face) = (&self.plane, self.face);
        let points = Vec::from_iter(plane.vertices().map(|vertex| vertex.data().point));
        let triangles = plane
            .inner_faces()
            .filter(|triangle| self.within[triangle.index()])
            .map(|triangle| triangle.vertices().map(|vertex| vertex.index()))
            // At a pole two corners are one point.
            .filter(|&[a, b, c]| [(a, b), (b, c), (c, a)].iter().all(|&(a, b)| points[a] != points[b]))
            .map(|[a, b, c]| if face.is_reversed() { [a, c, b] } else { [a, b, c] }.map(|corner| corner as u32))
            .collect();
        let normals = plane.vertices().map(|vertex| face.outward(vertex.data().uv)).collect();
        Patch { points, normals, triangles, crossed: Vec::new() }
    }
}

/// On the `last_try`, chords that still cross get a corner where they do.
pub fn triangulate<'a>(
    face: &Face,
    lines: &[Vec<f64>; 2],
    quality: &MeshQuality,
    last_try: bool,
    divisions: impl Fn(&Edge) -> &'a Vec<f64>,
) -> Result<Patch> {
    let squash = if face.surface().is_ruled() && lines[1].len() == 2 { 0.05 } else { 1.0 };
    let mut mesher = Mesher { face, lines, squash, last_try, plane: Plane::default(), within: Vec::new() };
    let mut border = mesher.lay_border(divisions)?;
    let crossed = mesher.constrain(&mut border);
    for wave in waves(lines) {
        mesher.add(&wave, 0)?;
    }
    for round in (1..5).filter(|_| !face.surface().is_plane()) {
        if !mesher.add(&mesher.strays(quality.deflection), round)? {
            break;
        }
    }
    let mut patch = Patch { crossed, ..mesher.patch() };
    if border.is_tangled {
        let ends = |chord: &Chord| {
            let mut ends = [chord.start, border.chords[chord.next].start].map(|end| (end.point, face.outward(end.uv)));
            ends.rotate_left(face.is_reversed().into());
            ends
        };
        patch.mend(border.chords.iter().map(ends));
    }
    Ok(patch)
}
