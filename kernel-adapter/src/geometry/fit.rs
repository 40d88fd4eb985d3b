//! Splines that follow a function.
//!
//! Each piece is the polynomial of degree 7 through the function's values at Chebyshev points, halved until it is
//! close enough. The error falls with the eighth power of a piece's length, so a few pieces reach any tolerance.

use super::{Curve, Knots, Spline};
use crate::math::*;
use nalgebra::SMatrix;
use std::sync::LazyLock;

const DEGREE: usize = 7;
const MOST_HALVINGS: u8 = 12;
/// Halving stops once it has added this many pieces; the gap that is left is measured and carried as tolerance.
const MOST_EXTRA_PIECES: usize = 2000;

type Piece = [Vec3; DEGREE + 1];

fn node(i: usize) -> f64 {
    if i == DEGREE { 1.0 } else { (1.0 - (PI * i as f64 / DEGREE as f64).cos()) / 2.0 }
}

fn bernstein(i: usize, s: f64) -> f64 {
    [1.0, 7.0, 21.0, 35.0, 35.0, 21.0, 7.0, 1.0][i] * s.powi(i as i32) * (1.0 - s).powi((DEGREE - i) as i32)
}

/// Takes values at the nodes to Bézier control points.
static INTERPOLATE: LazyLock<SMatrix<f64, 8, 8>> = LazyLock::new(|| {
    SMatrix::<f64, 8, 8>::from_fn(|row, column| bernstein(column, node(row)))
        .try_inverse()
        .expect("the nodes are distinct")
});

struct Fitter<F, G> {
    function: F,
    excess: G,
    budget: usize,
    pieces: Vec<(f64, Piece)>,
}

impl<F: FnMut(f64) -> Option<Vec3>, G: FnMut(Vec3, Vec3) -> f64> Fitter<F, G> {
    fn cover(&mut self, range: Range, ends: [Vec3; 2], depth: u8) -> Option<()> {
        let mut values = [ends[0]; DEGREE + 1];
        values[DEGREE] = ends[1];
        for (i, value) in values.iter_mut().enumerate().take(DEGREE).skip(1) {
            *value = (self.function)(lerp(range, node(i)))?;
        }
        let mut piece: Piece = std::array::from_fn(|row| {
            ends[0] + (0..=DEGREE).map(|i| (values[i] - ends[0]) * INTERPOLATE[(row, i)]).sum::<Vec3>()
        });
        (piece[0], piece[DEGREE]) = (ends[0], ends[1]);
        let fitted = |s: f64| (0..=DEGREE).map(|i| piece[i] * bernstein(i, s)).sum::<Vec3>();
        let middle = (self.function)(lerp(range, 0.5))?;
        let mut close = (self.excess)(fitted(0.5), middle) <= 1.0;
        for s in [0.11, 0.89] {
            close = close && (self.excess)(fitted(s), (self.function)(lerp(range, s))?) <= 1.0;
        }
        if close || depth == 0 || self.budget == 0 {
            self.pieces.push((range[1], piece));
            return Some(());
        }
        self.budget -= 1;
        self.cover([range[0], lerp(range, 0.5)], [ends[0], middle], depth - 1)?;
        self.cover([lerp(range, 0.5), range[1]], [middle, ends[1]], depth - 1)
    }
}

/// A spline with the parameter of `function`, which is smooth between `breaks`. `excess` takes a fitted point and the
/// true one, and gives their distance as a multiple of what is allowed.
pub fn fit(
    breaks: &[f64],
    function: impl FnMut(f64) -> Option<Vec3>,
    excess: impl FnMut(Vec3, Vec3) -> f64,
) -> Option<Curve> {
    let mut fitter = Fitter { function, excess, budget: MOST_EXTRA_PIECES, pieces: Vec::new() };
    let mut start = (fitter.function)(*breaks.first()?)?;
    for pair in breaks.windows(2).filter(|pair| pair[0] < pair[1]) {
        let end = (fitter.function)(pair[1])?;
        fitter.cover([pair[0], pair[1]], [start, end], MOST_HALVINGS)?;
        start = end;
    }
    let mut knots = vec![(breaks[0], DEGREE + 1)];
    let mut points = vec![fitter.pieces.first()?.1[0]];
    for (i, (end, piece)) in fitter.pieces.iter().enumerate() {
        let from = knots[knots.len() - 1].0;
        points.extend(&piece[1..DEGREE]);
        // Where the slope carries on, the joint follows from its neighbours, and other programs see a smooth curve.
        let smooth = fitter.pieces.get(i + 1).map(|(to, next)| {
            let implied = piece[DEGREE - 1] + (next[1] - piece[DEGREE - 1]) * ((end - from) / (to - from));
            (fitter.excess)(implied, piece[DEGREE]) <= 1.0
        });
        if smooth != Some(true) {
            points.push(piece[DEGREE]);
        }
        knots.push((*end, smooth.map_or(DEGREE + 1, |smooth| DEGREE - usize::from(smooth))));
    }
    let points: Vec<Vec4> = points.iter().map(|point| point.extend(1.0)).collect();
    Some(Spline::new(Knots::new(DEGREE, &knots, false, points.len())?, &points).into())
}

/// A spline within `tolerance` of `function`.
pub fn fit_within(breaks: &[f64], tolerance: f64, function: impl Fn(f64) -> Vec3) -> Option<Curve> {
    let excess = |a: Vec3, b: Vec3| a.distance(b) / (tolerance + 50.0 * crate::tolerance::noise(b));
    fit(breaks, |t| Some(function(t)), excess)
}
