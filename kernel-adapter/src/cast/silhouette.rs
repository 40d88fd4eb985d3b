//! The shadow of a shape on a plane.
//!
//! Its outline is made of the images of edges and contours. All of those cut a slab into cells, and a ray through each cell tells
//! whether it is in the shadow.

use super::contours::contours;
use crate::arrange::{Arrangement, Known, Operand};
use crate::assemble::{Graph, HalfEdge, ProtoFace, assemble};
use crate::geometry::fit::fit_within;
use crate::geometry::{Curve, Path};
use crate::numeric::error::{Error, Result};
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::{FIT, FREEFORM_FIT, GRAZING, LINEAR, NEAR, SMALLEST};
use crate::numeric::*;
use crate::ops::sketch::region::Region;
use crate::ops::sweep::motion::Motion;
use crate::query::Gauge;
use crate::topology::{Convexity, Face, Shape, Shell, Tags};
use crate::validate::admit_cells;
use rustc_hash::FxHashMap;

/// A line is checked from this share of the slab's height away.
const BESIDE: f64 = 1e-2;
/// It is deep in the shadow if that reaches this share to each side of it.
const BURIED: f64 = 1e-4;
/// At a cusp an image has less than this share of its mean speed.
const CUSP: f64 = 1e-3;
/// The faces at an edge are looked at in this many steps along it.
const LEANS: usize = 32;

/// The images in the XY plane of a path, in parts that do not turn back.
fn images(path: &Path) -> Option<Vec<Path>> {
    let flat = |point: Vec3| point.truncate().extend(0.0);
    let points = Vec::from_iter(path.nodes().iter().map(|node| node.1).chain([path.along(0.43).0]).map(flat));
    let way = unit(
        points
            .iter()
            .map(|point| point - points[0])
            .fold(Vec3::zero(), |a, b| if b.magnitude2() > a.magnitude2() { b } else { a }),
    );
    if points.iter().all(|point| across(point - points[0], way).magnitude() < LINEAR) {
        let line = Frame::with_x(points[0], Vec3::unit_z(), if way == Vec3::zero() { Vec3::unit_x() } else { way });
        let along = path.transformed(&Transform::between(&line, &Plane::XY.0)).bounds();
        let [from, to] = [along.min.x, along.max.x].map(|x| line.origin + line.x * x);
        return Some(Vec::from_iter((along.size().x > SMALLEST).then(|| Path::between(from, to))));
    }
    let image = path.mapped(flat)?;
    let turns = if image.curve().is_analytic() { Vec::new() } else { image.curve().turning_points(image.range(), 2) };
    let ends = [&image.range()[..1], &turns, &image.range()[1..]].concat();
    let parts =
        ends.windows(2).map(|pair| image.part([pair[0], pair[1]])).filter(|part| part.bounds().diagonal() > SMALLEST);
    // Each part gets a curve of its own: faces on one surface are never cut by each other, and an image may cross itself.
    let own = |part: Path| match part.curve() {
        curve if curve.is_analytic() => Some(part),
        curve => part.recognize(FREEFORM_FIT).or_else(|| {
            Some(Path::new(fit_within(&curve.breaks(part.range()), FIT, |t| curve.point(t))?, part.range()))
        }),
    };
    parts.map(own).collect()
}

/// Without those that lie on others.
fn distinct(mut paths: Vec<Path>) -> Vec<Path> {
    paths.sort_by(|a, b| b.measure().0.total_cmp(&a.measure().0));
    let (mut index, mut kept) = (BoxIndex::default(), Vec::<Path>::new());
    for path in paths {
        let holds =
            |other: usize| steps([0.0, 1.0], 7).all(|share| kept[other].within(path.along(share).0, NEAR).is_some());
        if !index.overlapping(&path.bounds().grown(NEAR)).into_iter().any(holds) {
            index.push(path.bounds());
            kept.push(path);
        }
    }
    kept
}

/// An image without its cusps that lie deep in the shadow. The lines that leave a cusp cannot be told apart there.
fn blunted(path: Path, is_buried: impl Fn(f64) -> bool) -> Path {
    let ([from, to], length) = (path.range(), path.measure().0);
    let end = |(own, other): (f64, f64)| {
        let is_cusp = path.curve().at(own).1.magnitude() * (to - from) < CUSP * length;
        let inward = steps([own, other], LEANS).skip(1).take(LEANS / 2).take_while(|&t| is_cusp && is_buried(t));
        inward.last().map_or(own, |last| (own + last) / 2.0)
    };
    path.part([(from, to), (to, from)].map(end))
}

/// The loose face that a path of the XY plane sweeps out on its way up.
fn curtain(path: &Path, height: f64) -> Result<Face> {
    let (mut graph, motion) = (Graph::default(), Motion::Slide { direction: Vec3::unit_z(), length: height });
    let surface = motion
        .wall(path)
        .ok_or_else(|| Error::unresolved("a line of the shadow cannot be followed", path.ends()[0]))?;
    let is_ring = path.ends()[0].distance(path.ends()[1]) < NEAR && !matches!(path.curve(), Curve::Spline(_));
    let rims = [path.clone(), path.transformed(&Transform::shift(Vec3::unit_z() * height))].map(|rim| {
        let start = graph.add_node(rim.ends()[0], 0.0);
        let ends = [start, if is_ring { start } else { graph.add_node(rim.ends()[1], 0.0) }];
        (graph.add_segment(rim, ends), ends)
    });
    let mut border = vec![HalfEdge::new(rims[0].0, true), HalfEdge::new(rims[1].0, false)];
    for end in (0..2).filter(|_| !is_ring) {
        border.push(HalfEdge::new(
            graph.add_segment(motion.rail(path.ends()[end]), rims.map(|rim| rim.1[end])),
            end == 1,
        ));
    }
    let (middle, along) = path.along(0.43);
    let is_against = surface.signed_distance(middle).normal.dot(along.cross(Vec3::unit_z())) < 0.0;
    let proto = ProtoFace::new(surface, false, border.into_iter().map(|half| half.flipped(is_against)).collect());
    Ok(assemble(&mut graph, &mut [proto])?.faces.remove(0))
}

impl Shape {
    /// Its edges and contours that may bound its shadow along Z. An inside edge cannot, nor one whose faces both look one way. A
    /// smooth one can only if it is a contour.
    fn outlines(&self) -> Result<Vec<Path>> {
        let may_bound = |&edge: &usize| {
            let (own, faces) = (&self.edges()[edge], &self.index().faces_at[edge]);
            let normals = |share: f64| {
                let normal = |face: &Face| face.outward(face.surface().parameters(own.path().along(share).0, None));
                [faces[0], faces[faces.len() - 1]].map(|face| normal(&self.faces()[face]))
            };
            if own.is_degenerate() || (own.path().curve().is_line() && self.convexity(edge) == Convexity::Concave) {
                return false;
            }
            let normals = Vec::from_iter(steps([0.01, 0.99], LEANS).map(normals));
            let leans = || normals.iter().flatten().map(|normal| normal.z);
            match normals.iter().all(|[a, b]| a.distance(*b) < GRAZING) {
                true => leans().all(|lean| lean.abs() < GRAZING),
                false => !(leans().all(|lean| lean > NEAR) || leans().all(|lean| lean < -NEAR)),
            }
        };
        let mut paths =
            Vec::from_iter((0..self.edges().len()).filter(may_bound).map(|edge| self.edges()[edge].path().clone()));
        for face in self.faces() {
            paths.extend(
                contours(face, Vec3::unit_z())
                    .ok_or_else(|| Error::unresolved("the outline of a face cannot be followed", face.middle().0))?,
            );
        }
        let image =
            |path: &Path| images(path).ok_or_else(|| Error::unresolved("a curve cannot be projected", path.ends()[0]));
        Ok(distinct(paths.iter().map(image).collect::<Result<Vec<_>>>()?.concat()))
    }

    fn shadow(&self) -> Result<Region> {
        let (paths, gauge, bounds) = (self.outlines()?, Gauge::new(self)?, self.bounding_box());
        let (around, height) = (Bounds::around(paths.iter().map(Path::bounds)), bounds.diagonal() / 10.0);
        let slab = Self::cuboid(
            around.min - Vec3::new(height, height, -height),
            around.size() + Vec3::new(2.0, 2.0, 1.0) * height,
        )?;
        let is_shaded = |point: Vec3| {
            gauge.cast(point.truncate().extend(bounds.min.z - height), Vec3::unit_z(), |_| true).is_some()
        };
        let beside = |(point, along): (Vec3, Vec3), share: f64| {
            [-height, height].map(|side| {
                point + unit(along).cross(Vec3::unit_z()) * (side * share) + Vec3::unit_z() * (1.5 * height)
            })
        };
        let is_buried = |path: &Path, t: f64| beside(path.curve().at(t), BURIED).into_iter().all(is_shaded);
        let curtains = paths.iter().map(|path| curtain(&blunted(path.clone(), |t| is_buried(path, t)), 3.0 * height));
        let curtains = curtains.collect::<Result<Shell>>()?;
        let operands = vec![Operand::solids(slab.shells_by_solid().flatten()), Operand::sheets(&curtains)];
        let (arrangement, mut shaded) = (Arrangement::new(operands, Known::default())?, FxHashMap::default());
        let unclosed =
            |point: Vec3| Error::unresolved("the outline of the shadow does not close", point.truncate().extend(0.0));
        for piece in arrangement.pieces().iter().filter(|piece| piece.operand == 0) {
            for (point, _) in piece.points()?.into_iter().filter(|(_, normal)| normal.z.abs() > 0.5) {
                let found = is_shaded(point);
                if *shaded.entry(piece.walls[0]).or_insert(found) != found {
                    return Err(unclosed(point));
                }
            }
        }
        let is_kept = |side: &crate::arrange::Side| {
            side.within().any(|operand| operand == 0) && shaded.get(&side.wall) == Some(&true)
        };
        let boundary = arrangement.into_boundary(&is_kept, &mut Tags::default())?;
        let solids = admit_cells(vec![vec![boundary]], std::slice::from_ref(&slab))?;
        // Through a gap between two lines, two cells would have become one. So both sides of every line are asked too.
        let spots = paths.iter().flat_map(|path| [0.07, 0.31, 0.53, 0.93].map(|share| path.along(share)));
        let mut points = spots.flat_map(|spot| beside(spot, BESIDE));
        if let Some(point) = points.find(|&point| solids.contains(point) == Some(!is_shaded(point))) {
            return Err(unclosed(point));
        }
        let floors = solids.faces().iter().filter(|face| face.normal().is_some_and(|normal| normal.z < -0.5));
        Region::of_faces(floors, Vec3::unit_z())?.transformed(&Transform::shift(Vec3::unit_z() * -height))
    }

    /// The area of a plane that it hides when it is seen along the plane's normal.
    pub fn silhouette(&self, plane: &Plane) -> Result<Region> {
        if self.solid_count() < self.parts().len() {
            return Err(Error::argument("only solids have a silhouette"));
        }
        let to_plane = plane.placement();
        let in_world = |error: Error| Error {
            place: error.place.map(|place| to_plane.point(place.into()).into()),
            ..error.unnamed()
        };
        self.transformed(&to_plane.inverse())?.shadow().map_err(in_world)?.transformed(&to_plane)
    }
}
