//! The triangles of one face: a constrained Delaunay triangulation of its parameter plane, measured in cells.

use super::MeshQuality;
use super::spacing::in_cells;
use crate::numeric::error::{Error, Result};
use crate::numeric::*;
use crate::topology::{Edge, EdgeId, Face};
use rustc_hash::FxHashMap;
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, HasPosition, HierarchyHintGenerator, Point2, Triangulation};

/// The squared distance, in cells, within which two visits to a vertex are one corner.
const SAME_CORNER: f64 = 1e-8;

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

/// On the `last_try`, chords that still cross get a corner where they do.
pub fn triangulate<'a>(
    face: &Face,
    lines: &[Vec<f64>; 2],
    quality: &MeshQuality,
    last_try: bool,
    divisions: impl Fn(&Edge) -> &'a Vec<f64>,
) -> Result<Patch> {
    let surface = face.surface();
    // Along a straight direction the plane is squashed, so that triangles run that way and not round the bend.
    let squash = if surface.is_ruled() && lines[1].len() == 2 { 0.05 } else { 1.0 };
    let corner = |uv: Vec2, point: Vec3| {
        let at = if surface.is_plane() {
            uv
        } else {
            Vec2::new(in_cells(&lines[0], uv.x), squash * in_cells(&lines[1], uv.y))
        };
        // Rounded, so that a loop which comes back to a vertex comes back to the same corner.
        let [x, y] = [at.x, at.y].map(|c| (c * 2f64.powi(30)).round() / 2f64.powi(30));
        Corner { position: Point2::new(x, y), uv, point }
    };
    let (mut plane, mut patch) = (Plane::default(), Patch::default());
    // spade leaves the corners of split chords out of its search tree, which is then wrong. A search from a corner needs no tree.
    let start = |plane: &Plane| plane.fixed_vertices().next_back().filter(|_| last_try);
    let insert = |plane: &mut Plane, corner: Corner| {
        let inserted = match start(plane) {
            Some(hint) => plane.insert_with_hint(corner, hint),
            None => plane.insert(corner),
        };
        inserted.map_err(|_| Error::unresolved("a face could not be meshed", corner.point))
    };
    let mut chords: Vec<([FixedVertexHandle; 2], Option<_>)> = Vec::new();
    let mut visits: FxHashMap<_, Vec<FixedVertexHandle>> = FxHashMap::default();
    // The start of each chord, with the number of the next; and whether any chords cross or have ends in one place.
    let (mut border, mut following, mut tangled) = (Vec::new(), Vec::new(), false);
    for each in face.loops().iter() {
        let first = chords.len();
        for coedge in each.coedges() {
            let divisions = divisions(coedge.edge);
            for step in 0..divisions.len() - 1 {
                let [i, next] =
                    [step, step + 1].map(|step| if coedge.forward { step } else { divisions.len() - 1 - step });
                let new = corner(coedge.pcurve.at(divisions[i]).0, edge_point(coedge.edge, divisions, i));
                let earlier = (step == 0).then(|| visits.entry(coedge.ends()[0].id()).or_default());
                let same = |handle: &&FixedVertexHandle| {
                    plane.vertex(**handle).position().distance_2(new.position) < SAME_CORNER
                };
                let known = earlier.as_ref().and_then(|earlier| earlier.iter().find(same).copied());
                let count = plane.num_vertices();
                let handle = known.map_or_else(|| insert(&mut plane, new), Ok)?;
                tangled |= known.is_none() && plane.num_vertices() == count;
                border.push(new);
                earlier.into_iter().for_each(|earlier| earlier.push(handle));
                let middle = (coedge.edge.id(), (divisions[i] + divisions[next]) / 2.0);
                chords.push(([handle; 2], (!coedge.pcurve.curve().is_line()).then_some(middle)));
            }
        }
        following.extend((first + 1..chords.len()).chain([first]));
        (first..chords.len()).for_each(|i| chords[i].0[1] = chords[following[i]].0[0]);
    }
    let middles: FxHashMap<_, _> =
        chords.iter().flat_map(|&([a, b], middle)| [([a, b], middle), ([b, a], middle)]).collect();
    for ([a, b], middle) in chords.into_iter().filter(|chord| chord.0[0] != chord.0[1]) {
        let sides = plane.try_add_constraint(a, b);
        for side in &sides {
            let count = plane.undirected_edge_data_mut(side.as_undirected()).data_mut();
            *count = *count % 2 + 1;
        }
        if sides.len() > 1 {
            // It runs through a corner, as where two circles that touch are divided alike.
            patch.crossed.extend(middle);
            tangled = true;
        } else if sides.is_empty() {
            let others = plane
                .get_conflicting_edges_between_vertices(a, b)
                .filter_map(|edge| *middles.get(&edge.vertices().map(|end| end.fix()))?);
            patch.crossed.extend(others.chain(middle));
            let [from, to] = [a, b].map(|end| *plane.vertex(end).data());
            let crossing = |position| {
                let share = (from.position.distance_2(position) / from.position.distance_2(to.position)).sqrt();
                Corner {
                    position,
                    uv: from.uv + (to.uv - from.uv) * share,
                    point: from.point + (to.point - from.point) * share,
                }
            };
            if last_try {
                plane.add_constraint_and_split(a, b, crossing);
            }
            tangled = true;
        }
    }
    // A point goes in only if it is in the face and clear of the border, which must stay as its neighbours have it.
    let add = |plane: &mut Plane, within: &mut Vec<bool>, places: &[Vec2], round: u32| {
        let locate = |at| start(plane).map_or_else(|| plane.locate(at), |hint| plane.locate_with_hint(at, hint));
        let clear = |new: &Corner| match locate(new.position) {
            spade::PositionInTriangulation::OnFace(face) => {
                within[face.index()]
                    && plane.face(face).adjacent_edges().iter().all(|edge| {
                        !edge.is_constraint_edge()
                            || edge.distance_2(new.position) > 0.04 * squash * squash / f64::from(1 << (2 * round))
                    })
            }
            spade::PositionInTriangulation::OnEdge(edge) => {
                !plane.directed_edge(edge).is_constraint_edge() && within[plane.directed_edge(edge).face().index()]
            }
            _ => false,
        };
        let accepted: Vec<Corner> = places.iter().map(|&uv| corner(uv, surface.point(uv))).filter(clear).collect();
        accepted.iter().try_for_each(|&new| insert(plane, new).map(drop))?;
        if !accepted.is_empty() {
            *within = inside(plane);
        }
        Ok::<_, Error>(accepted.len())
    };
    let mut within = inside(&plane);
    for wave in waves(lines) {
        add(&mut plane, &mut within, &wave, 0)?;
    }
    for round in (1..5).filter(|_| !surface.is_plane()) {
        let open = plane
            .undirected_edges()
            .filter(|edge| !edge.is_constraint_edge() && within[edge.as_directed().face().index()]);
        let strays = |[a, b]: [Corner; 2]| {
            let uv = (a.uv + b.uv) / 2.0;
            let (miss, cells) = (surface.point(uv) - (a.point + b.point) / 2.0, a.position.distance_2(b.position));
            (cells > 6.0
                || (miss.magnitude() > quality.deflection
                    && miss.dot(surface.normal(uv)).abs() > 1.1 * quality.deflection))
                .then_some(uv)
        };
        let more = Vec::from_iter(open.filter_map(|edge| strays(edge.vertices().map(|end| *end.data()))));
        if add(&mut plane, &mut within, &more, round)? == 0 {
            break;
        }
    }
    patch.points = plane.vertices().map(|vertex| vertex.data().point).collect();
    patch.normals = plane.vertices().map(|vertex| face.outward(vertex.data().uv)).collect();
    for triangle in plane.inner_faces().filter(|triangle| within[triangle.index()]) {
        let [a, b, c] = triangle.vertices().map(|vertex| vertex.index());
        // At a pole two corners are one point.
        if [(a, b), (b, c), (c, a)].iter().all(|&(a, b)| patch.points[a] != patch.points[b]) {
            patch.triangles.push(if face.is_reversed() { [a, c, b] } else { [a, b, c] }.map(|corner| corner as u32));
        }
    }
    if tangled {
        let chord = |i: usize| if face.is_reversed() { [following[i], i] } else { [i, following[i]] };
        patch.mend((0..border.len()).map(|i| chord(i).map(|end| (border[end].point, face.outward(border[end].uv)))));
    }
    Ok(patch)
}
