//! A face on a closed loop in space.
//!
//! Unless the loop is plane, the face is a spline of heights over the loop's mean plane: the one that bends least, of those that
//! pass through the loop. What it misses the loop by is measured, and becomes the tolerance of its edges.

use super::sketch::profile;
use super::sketch::wire::Wire;
use super::sweep::add_ring;
use crate::assemble::{Graph, ProtoFace, assemble};
use crate::geometry::fit::Net;
use crate::geometry::{Knots, Surface};
use crate::numeric::error::{Error, Result};
use crate::numeric::*;
use crate::topology::{Part, Shape};
use crate::validate::check_face;
use nalgebra::{DMatrix, DVector};

const DEGREE: usize = 5;
/// The spline has this many pieces each way: the fewest with which it comes near enough.
const PIECES: [usize; 3] = [6, 14, 27];
/// In mm: how near the loop is near enough, and the most that is allowed.
const NEAR_ENOUGH: f64 = 1e-6;
const MOST_GAP: f64 = 1e-4;
/// The weight of bending beside that of missing the loop. The loop's share is then made up in some rounds.
const STIFFNESS: f64 = 1e-9;
const ROUNDS: usize = 20;
/// The spline goes past the loop by this share of its size.
const MARGIN: f64 = 0.15;

/// The spline over a box of a plane through points, which are in that plane's coordinates, and how far it misses them.
fn heights(plane: &Frame, points: &[Vec3], pieces: usize) -> Option<(Surface, f64)> {
    let (bounds, count) = (Bounds::of(points.iter().copied()), pieces + DEGREE);
    let (low, size) = (bounds.min - bounds.size() * MARGIN, bounds.size() * (1.0 + 2.0 * MARGIN));
    let knots = Vec::from_iter((0..=pieces).map(|at| (at as f64, if at % pieces == 0 { DEGREE + 1 } else { 1 })));
    let (knots, scale) =
        (Knots::new(DEGREE, &knots, false, count)?, [size.x, size.y].map(|width| pieces as f64 / width));
    // The weight of each control point in a derivative at some parameters.
    let weights = |at: [f64; 2], orders: [usize; 2]| {
        let mut basis = [[[0.0; 3]; DEGREE + 1]; 2];
        let first = [0, 1].map(|axis| knots.basis(at[axis], &mut basis[axis]));
        let all = (0..=DEGREE).flat_map(|i| (0..=DEGREE).map(move |j| (i, j)));
        Vec::from_iter(
            all.map(|(i, j)| ((first[0] + i) * count + first[1] + j, basis[0][i][orders[0]] * basis[1][j][orders[1]])),
        )
    };
    let rows = Vec::from_iter(
        points.iter().map(|point| weights([0, 1].map(|axis| (point[axis] - low[axis]) * scale[axis]), [0, 0])),
    );
    let mut matrix = DMatrix::zeros(count * count, count * count);
    let mut add = |row: &[(usize, f64)], weight: f64| {
        row.iter().for_each(|a| row.iter().for_each(|b| matrix[(a.0, b.0)] += weight * a.1 * b.1))
    };
    rows.iter().for_each(|row| add(row, 1.0));
    let (places, aspect) = (steps([0.0, pieces as f64], 3 * pieces), (scale[0] / scale[1]).powi(2));
    for at in places.clone().flat_map(|u| places.clone().map(move |v| [u, v])) {
        [([2, 0], aspect), ([1, 1], 2.0), ([0, 2], 1.0 / aspect)]
            .into_iter()
            .for_each(|(orders, weight)| add(&weights(at, orders), STIFFNESS * weight));
    }
    let (solver, mut values) = (matrix.cholesky()?, DVector::<f64>::zeros(count * count));
    let miss = |values: &DVector<f64>, at: usize| {
        points[at].z - rows[at].iter().map(|&(own, weight)| values[own] * weight).sum::<f64>()
    };
    for _ in 0..ROUNDS {
        let mut pull = DVector::zeros(count * count);
        (0..rows.len())
            .map(|at| (at, miss(&values, at)))
            .for_each(|(at, miss)| rows[at].iter().for_each(|&(own, weight)| pull[own] += weight * miss));
        values += solver.solve(&pull);
    }
    let place = |at: usize, axis: usize| {
        low[axis] + (1..=DEGREE).map(|step| knots.flat()[at + step]).sum::<f64>() / DEGREE as f64 / scale[axis]
    };
    let control = |i: usize, j: usize| {
        (plane.origin + plane.flat(place(i, 0), place(j, 1)) + plane.z * values[i * count + j]).extend(1.0)
    };
    let net =
        Net { knots: knots.clone(), rows: (0..count).map(|i| (0..count).map(|j| control(i, j)).collect()).collect() };
    Some((net.surface(knots.clone()), (0..rows.len()).map(|at| miss(&values, at).abs()).fold(0.0, f64::max)))
}

impl Shape {
    /// One loose face whose border is a closed wire. Seen from some side, the wire must not cross itself. The face is plane if the
    /// wire is, and otherwise a spline within 1e-4 mm of it. [`Shape::thicken`] makes a solid of it.
    pub fn fill(border: &Wire) -> Result<Self> {
        if !border.is_closed() || profile::plane_of(&[border]).is_ok() {
            let origin = profile::closed_plane(border, &[])?.origin;
            return Ok(Self::foreign(vec![Part::Face(profile::face(
                Frame::new(origin, border.normal()?),
                border,
                &[],
            )?)]));
        }
        let each = (40 * PIECES[2] / border.legs.len()).max(2 * DEGREE);
        let points =
            Vec::from_iter(border.legs.iter().flat_map(|leg| steps([0.0, 1.0], each).map(|share| leg.point(share))));
        let area: Vec3 = points.windows(2).map(|pair| (pair[0] - points[0]).cross(pair[1] - points[0])).sum();
        let plane = Frame::new(points[0], unit(area));
        let (points, mut best) =
            (Vec::from_iter(points.iter().map(|&point| plane.local(point))), None::<(Surface, f64)>);
        for pieces in PIECES {
            if best.as_ref().is_none_or(|best| best.1 > NEAR_ENOUGH) {
                best = heights(&plane, &points, pieces).or(best);
            }
        }
        let Some((surface, gap)) = best.filter(|best| best.1 <= MOST_GAP) else {
            return Err(Error::unresolved(
                "no smooth face passes through the loop: it may be too steep, or cross itself from every side",
                plane.origin,
            ));
        };
        let mut graph = Graph { allowance: gap, ..Graph::default() };
        let paths = border.legs.iter().map(|leg| (leg.path.clone(), leg.forward)).collect();
        let ring = add_ring(&mut graph, paths, |graph, _, point| graph.add_node(point, 0.0));
        let proto = ProtoFace::new(
            surface,
            plane.z.dot(border.drawing.up) < -tolerance::PARALLEL,
            ring.into_iter().map(|corner| corner.0).collect(),
        );
        let face = assemble(&mut graph, &mut [proto])?.faces.remove(0);
        check_face(&face).map(|()| Self::foreign(vec![Part::Face(face)]))
    }
}
