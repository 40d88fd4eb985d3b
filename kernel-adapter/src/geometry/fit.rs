//! Splines that follow a function.
//!
//! Each piece is the polynomial of degree 7 through the function's values at Chebyshev points, halved until it is
//! close enough. The error falls with the eighth power of a piece's length, so a few pieces reach any tolerance.

use super::bezier::BINOMIALS;
use super::{Curve, Form, Freeform, Knots, Path, Spline, SplineSurface, Surface};
use crate::numeric::tolerance::noise;
use crate::numeric::*;
use nalgebra::SMatrix;
use std::array::from_fn;
use std::sync::LazyLock;

const DEGREE: usize = 7;
const MOST_HALVINGS: u8 = 12;
/// Halving stops once it has added this many pieces; the gap that is left is measured and carried as tolerance.
const MOST_EXTRA_PIECES: usize = 2000;
/// It also stops where this many halvings have not helped, within this multiple of the tolerance: that is noise.
const MOST_STALLS: u8 = 3;
const NOISY: f64 = 1000.0;
/// By where it is in a piece, one jump seems up to this many times as large.
const JUMP_SPREAD: f64 = 20.0;
/// After this many jumps a function is taken to be wild, and pieces that are small and still far off are left so.
const MOST_JUMPS: usize = 8;
const WILD_HALVINGS: u8 = 4;
/// The pieces are tried side by side, down to this many halvings. What is deeper depends on what is left of the limits above.
const HALVINGS_AHEAD: u8 = 4;
/// Where a piece is compared with the function.
const CHECKS: [f64; 3] = [0.5, 0.11, 0.89];

/// What a spline can follow: a point, or a row of weighted points.
trait Value: Clone + Send + Sync {
    /// The sum of values times weights that add up to 1. It is taken about the first value, to spare digits.
    fn mixed(values: &[Self], weights: &Weights) -> Self;
}

/// One for each node or control point of a piece.
type Weights = [f64; DEGREE + 1];

impl Value for Vec4 {
    fn mixed(values: &[Self], weights: &Weights) -> Self {
        values[0] + (1..values.len()).map(|i| (values[i] - values[0]) * weights[i]).sum::<Self>()
    }
}

impl Value for Vec<Vec4> {
    fn mixed(values: &[Self], weights: &Weights) -> Self {
        let mut sum = values[0].clone();
        for (row, weight) in (1..values.len()).map(|i| (&values[i], weights[i])) {
            sum.iter_mut()
                .zip(row.iter().zip(&values[0]))
                .for_each(|(sum, (point, first))| *sum += (point - first) * weight);
        }
        sum
    }
}

/// What is the same for all pieces.
struct Scheme {
    nodes: Weights,
    /// Each control point, from the values at the nodes.
    controls: [Weights; DEGREE + 1],
    /// The value at each of [`CHECKS`], from the control points.
    checks: [Weights; 3],
}

static SCHEME: LazyLock<Scheme> = LazyLock::new(|| {
    let nodes = from_fn(|i| if i == DEGREE { 1.0 } else { (1.0 - sin_cos(PI * i as f64 / DEGREE as f64).1) / 2.0 });
    let bernstein = |i: usize, s: f64| BINOMIALS[DEGREE][i] * s.powi(i as i32) * (1.0 - s).powi((DEGREE - i) as i32);
    let at_nodes = SMatrix::<f64, 8, 8>::from_fn(|row, column| bernstein(column, nodes[row]));
    let inverse = at_nodes.try_inverse().expect("the nodes are distinct");
    let controls = from_fn(|row| from_fn(|i| inverse[(row, i)]));
    Scheme { nodes, controls, checks: CHECKS.map(|share| from_fn(|i| bernstein(i, share))) }
});

/// The Bézier control points of the polynomial that has these values at the nodes.
fn interpolated<V: Value>(values: &[V; DEGREE + 1]) -> [V; DEGREE + 1] {
    from_fn(|row| if row % DEGREE == 0 { values[row].clone() } else { V::mixed(values, &SCHEME.controls[row]) })
}

struct Fitter<'a, V> {
    function: &'a (dyn Fn(f64) -> Option<V> + Sync),
    /// The distance between a fitted value and the true one, as a multiple of what is allowed.
    excess: &'a (dyn Fn(&V, &V) -> f64 + Sync),
    budget: usize,
    jumps: usize,
    pieces: Vec<(f64, [V; DEGREE + 1])>,
}

/// The polynomial over a range, the function's value in the middle, and how far apart the two were found to be.
struct Attempt<V> {
    range: Range,
    piece: [V; DEGREE + 1],
    middle: V,
    excess: f64,
    /// The same for its halves, if they have been tried ahead.
    halves: Option<Box<[Self; 2]>>,
}

impl<'a, V: Value> Fitter<'a, V> {
    fn attempt(&self, range: Range, ends: [&V; 2], halvings_ahead: u8) -> Option<Attempt<V>> {
        let mut values: [V; DEGREE + 1] = from_fn(|i| ends[i / DEGREE].clone());
        for (value, node) in values.iter_mut().zip(SCHEME.nodes).take(DEGREE).skip(1) {
            *value = (self.function)(lerp(range, node))?;
        }
        let (piece, middle) = (interpolated(&values), (self.function)(lerp(range, 0.5))?);
        let mut excess = (self.excess)(&V::mixed(&piece, &SCHEME.checks[0]), &middle);
        for (share, weights) in CHECKS.into_iter().zip(&SCHEME.checks).skip(1) {
            if excess <= 1.0 {
                excess = (self.excess)(&V::mixed(&piece, weights), &(self.function)(lerp(range, share))?);
            }
        }
        let mut attempt = Attempt { range, piece, middle, excess, halves: None };
        if excess > 1.0 && halvings_ahead > 0 {
            attempt.halves = self.halves(&attempt, halvings_ahead - 1);
        }
        Some(attempt)
    }

    fn halves(&self, Attempt { range, piece, middle, .. }: &Attempt<V>, ahead: u8) -> Option<Box<[Attempt<V>; 2]>> {
        Some(Box::new([
            self.attempt([range[0], lerp(*range, 0.5)], [&piece[0], middle], ahead)?,
            self.attempt([lerp(*range, 0.5), range[1]], [middle, &piece[DEGREE]], ahead)?,
        ]))
    }

    /// `stalls` counts the halvings in a row after which both halves were still a little off, and hardly less so. Gives the
    /// size of a small jump, if the range has been left as one piece over it: a piece as short as the jump would loop.
    fn cover(&mut self, mut attempt: Attempt<V>, depth: u8, stalls: u8) -> Option<f64> {
        let (end, excess) = (attempt.range[1], attempt.excess);
        self.jumps += usize::from(depth == 0 && excess > NOISY);
        let is_wild = self.jumps > MOST_JUMPS && excess > NOISY && depth <= MOST_HALVINGS - WILD_HALVINGS;
        if excess <= 1.0 || depth == 0 || self.budget == 0 || stalls == MOST_STALLS || is_wild {
            self.pieces.push((end, attempt.piece));
            return Some(if depth == 0 && (1.0..NOISY).contains(&excess) { excess } else { 0.0 });
        }
        self.budget -= 1;
        let halves = *attempt.halves.take().or_else(|| self.halves(&attempt, 0))?;
        let stalled = halves.iter().all(|half| (1f64.max(excess / 8.0)..NOISY).contains(&half.excess));
        let (before, stalls) = (self.pieces.len(), if stalled { stalls + 1 } else { 0 });
        let jump =
            halves.into_iter().try_fold(0.0, |jump, half| Some(self.cover(half, depth - 1, stalls)?.max(jump)))?;
        if excess > JUMP_SPREAD * jump {
            return Some(0.0);
        }
        self.pieces.truncate(before);
        self.pieces.push((end, attempt.piece));
        Some(jump)
    }

    /// The knots and the control values. A closed function ends where it starts, and its spline is periodic.
    fn run(
        function: &'a (dyn Fn(f64) -> Option<V> + Sync),
        excess: &'a (dyn Fn(&V, &V) -> f64 + Sync),
        breaks: &[f64],
        closed: bool,
    ) -> Option<(Knots, Vec<V>)> {
        let mut fitter = Self { function, excess, budget: MOST_EXTRA_PIECES, jumps: 0, pieces: Vec::new() };
        let values = map_all(breaks, |&t| function(t)).into_iter().collect::<Option<Vec<V>>>()?;
        let ends = Vec::from_iter((1..breaks.len()).filter(|&end| breaks[end - 1] < breaks[end]));
        let whole = |&end: &usize| {
            fitter.attempt([breaks[end - 1], breaks[end]], [&values[end - 1], &values[end]], HALVINGS_AHEAD)
        };
        for whole in map_all(&ends, whole) {
            fitter.cover(whole?, MOST_HALVINGS, 0)?;
        }
        let at_ends = DEGREE + usize::from(!closed);
        let (mut knots, mut values) = (vec![(*breaks.first()?, at_ends)], vec![fitter.pieces.first()?.1[0].clone()]);
        for (i, (end, piece)) in fitter.pieces.iter().enumerate() {
            let from = knots[knots.len() - 1].0;
            values.extend_from_slice(&piece[1..DEGREE]);
            // Where the slope carries on, the joint follows from its neighbours, and other programs see a smooth curve.
            let smooth = fitter.pieces.get(i + 1).map(|(to, next)| {
                let implied = V::mixed(&[piece[DEGREE - 1].clone(), next[1].clone()], &[(end - from) / (to - from); _]);
                (fitter.excess)(&implied, &piece[DEGREE]) <= 1.0
            });
            values.extend((!smooth.unwrap_or(closed)).then(|| piece[DEGREE].clone()));
            knots.push((*end, smooth.map_or(at_ends, |smooth| DEGREE - usize::from(smooth))));
        }
        Some((Knots::new(DEGREE, &knots, closed, values.len())?, values))
    }
}

/// A spline with the parameter of `function`, which is smooth between `breaks`. `excess` takes a fitted point and the
/// true one, and gives their distance as a multiple of what is allowed.
pub fn fit(
    breaks: &[f64],
    function: impl Fn(f64) -> Option<Vec3> + Sync,
    excess: impl Fn(Vec3, Vec3) -> f64 + Sync,
) -> Option<Curve> {
    spline(breaks, &|t| Some(function(t)?.extend(1.0)), &|a, b| excess(a.truncate(), b.truncate()))
}

/// The fourth coordinate is for `excess` alone.
fn spline(
    breaks: &[f64],
    function: &(dyn Fn(f64) -> Option<Vec4> + Sync),
    excess: &(dyn Fn(&Vec4, &Vec4) -> f64 + Sync),
) -> Option<Curve> {
    let (knots, mut points) = Fitter::run(function, excess, breaks, false)?;
    points.iter_mut().for_each(|point| point.w = 1.0);
    Some(Spline::new(knots, &points).into())
}

/// A spline within `tolerance` of `function`.
pub fn fit_within(breaks: &[f64], tolerance: f64, function: impl Fn(f64) -> Vec3 + Sync) -> Option<Curve> {
    fit(breaks, |t| Some(function(t)), |a, b| a.distance(b) / (tolerance + 50.0 * noise(b)))
}

/// A spline along the curve in which two surfaces meet. `function` gives a point, and the sine of their angle there. Where they
/// graze, a sideways error takes the curve off neither, so more is allowed.
pub(crate) fn fit_section(
    breaks: &[f64],
    function: impl Fn(f64) -> Option<(Vec3, f64)> + Sync,
    tolerance: impl Fn(Vec3) -> f64 + Sync,
) -> Option<Curve> {
    let excess =
        |a: &Vec4, b: &Vec4| (a - b).truncate().magnitude() * (100.0 * b.w).clamp(0.02, 1.0) / tolerance(b.truncate());
    spline(breaks, &|t| function(t).map(|(point, sine)| point.extend(sine)), &excess)
}

/// The control points for knots that a fit has chosen, of the spline that follows another function on the same pieces.
fn on_knots(knots: &Knots, function: impl Fn(f64) -> Vec3) -> Vec<Vec4> {
    let mut points = vec![function(knots.domain()[0]).extend(1.0)];
    for pair in knots.distinct().windows(2) {
        let piece = interpolated(&SCHEME.nodes.map(|node| function(lerp([pair[0].0, pair[1].0], node)).extend(1.0)));
        points.extend(&piece[1..DEGREE + usize::from(pair[1].1 >= DEGREE)]);
    }
    points
}

/// A spline surface within about `tolerance` of a function that is smooth between the breaks of each parameter.
pub fn fit_surface(
    [us, vs]: &[Vec<f64>; 2],
    tolerance: f64,
    function: impl Fn(Vec2) -> Vec3 + Sync,
) -> Option<Surface> {
    let samples = Vec::from_iter(us.windows(2).flat_map(|pair| steps([pair[0], pair[1]], 3)));
    let column = |v: f64| Some(samples.iter().map(|&u| function(Vec2::new(u, v)).extend(1.0)).collect());
    let across = Net::fit(vs, false, tolerance, column)?.knots;
    let row = |u: f64| Some(on_knots(&across, |v| function(Vec2::new(u, v))));
    Some(Net::fit(us, false, tolerance, row)?.surface(across))
}

/// Splines with the same knots, as rows of control points. Column `i` is the spline of each row's point `i`.
#[derive(Clone)]
pub struct Net {
    pub knots: Knots,
    pub rows: Vec<Vec<Vec4>>,
}

impl Net {
    /// The splines that follow a row of weighted points within `tolerance`. They are periodic if `closed`.
    pub fn fit(
        breaks: &[f64],
        closed: bool,
        tolerance: f64,
        row: impl Fn(f64) -> Option<Vec<Vec4>> + Sync,
    ) -> Option<Self> {
        let excess = |fitted: &Vec<Vec4>, exact: &Vec<Vec4>| {
            // About the row's first point, so that a wrong weight counts by the width of the row.
            let about = exact[0].truncate() / exact[0].w;
            let miss = |(a, b): (&Vec4, &Vec4)| ((a - b).truncate() - about * (a.w - b.w)).magnitude();
            fitted.iter().zip(exact).map(miss).fold(0.0, f64::max) / (tolerance + 50.0 * noise(about))
        };
        Fitter::run(&row, &excess, breaks, closed).map(|(knots, rows)| Self { knots, rows })
    }

    /// The stretch about `t` over which all weights are positive. Across a jump in what was followed they may not be.
    pub fn sound_range(&self, t: f64) -> Range {
        let unsound = (0..self.rows.len()).filter(|&i| self.rows[i].iter().any(|point| point.w <= 0.0));
        let reach = |i: usize| [i, i + DEGREE + 1].map(|knot| self.knots.flat()[knot]);
        unsound.map(reach).fold(self.knots.domain(), |[from, to], [low, high]| {
            [if low < t { from.max(high) } else { from }, if high > t { to.min(low) } else { to }]
        })
    }

    /// The spline of the points that `pick` makes of each row.
    pub fn path(&self, pick: impl Fn(&[Vec4]) -> Vec4) -> Path {
        let points: Vec<Vec4> = self.rows.iter().map(|row| pick(row)).collect();
        Path::new(Spline::new(self.knots.clone(), &points).into(), self.knots.domain())
    }

    /// The surface on which u runs from row to row, and v along the rows with the knots `across`.
    pub fn surface(&self, across: Knots) -> Surface {
        let domain = Rect([self.knots.domain(), across.domain()]);
        Freeform::surface(Form::Spline(SplineSurface::new([self.knots.clone(), across], &self.rows)), domain)
    }
}
