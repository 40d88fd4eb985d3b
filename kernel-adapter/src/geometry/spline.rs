//! Rational B-spline curves and surfaces.

use super::bezier::Pieces;
use super::knots::{Knots, MOST_DEGREE};
use super::lattice::Visit;
use crate::numeric::*;
use smallvec::{SmallVec, smallvec};
use std::sync::OnceLock;

/// A curve with fewer control points is never shortened.
const LONG: usize = 400;
/// One that is keeps this share of its range to spare at each end.
const SPARE: f64 = 0.05;

/// A rational B-spline curve.
#[derive(Clone)]
pub struct Spline {
    pub knots: Knots,
    /// Weighted, and unrolled like the knots.
    pub points: Vec<Vec4>,
    /// Whether its file called it a Bézier curve.
    pub bezier: bool,
    pieces: OnceLock<Pieces>,
}

impl PartialEq for Spline {
    fn eq(&self, other: &Self) -> bool {
        self.definition() == other.definition()
    }
}

impl std::fmt::Debug for Spline {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.definition().fmt(out)
    }
}

/// A rational B-spline surface.
#[derive(Clone, Debug, PartialEq)]
pub struct SplineSurface {
    pub knots: [Knots; 2],
    /// One row for each control point along u.
    pub points: Vec<Vec<Vec4>>,
    /// Whether its file called it a Bézier surface.
    pub bezier: bool,
}

fn unrolled<T: Clone>(items: &[T], knots: &Knots) -> Vec<T> {
    items.iter().cycle().take(knots.count()).cloned().collect()
}

fn map_weighted(points: &[Vec4], map: impl Fn(Vec3) -> Vec3) -> Vec<Vec4> {
    points.iter().map(|p| (map(p.truncate() / p.w) * p.w).extend(p.w)).collect()
}

/// The derivative of `point`, from that of its weighted form.
fn quotient_rule(point: Vec3, weight: f64, slope: Vec4) -> Vec3 {
    (slope.truncate() - point * slope.w) * weight.recip()
}

/// A point of a surface and its derivatives, from their weighted forms.
#[inline]
fn projected([value, du, dv]: [Vec4; 3]) -> [Vec3; 3] {
    let point = value.truncate() / value.w;
    [point, quotient_rule(point, value.w, du), quotient_rule(point, value.w, dv)]
}

impl Spline {
    /// The same curve, with its parameter counted from `start`.
    pub(super) fn restarted(&self, start: f64) -> Self {
        Self { knots: self.knots.restarted(start), points: self.points.clone(), bezier: false, pieces: OnceLock::new() }
    }

    /// From as many control points as `knots` was made for.
    pub fn new(knots: Knots, points: &[Vec4]) -> Self {
        Self { points: unrolled(points, &knots), knots, bezier: false, pieces: OnceLock::new() }
    }

    /// The same curve without the pieces that are clear of `range`, if it is long and those are most of it. Each turn of a
    /// thread would otherwise hold, and write to a file, the whole helix.
    pub(super) fn shortened(&self, range: Range) -> Option<Self> {
        let (flat, degree, [from, to]) = (&self.knots.flat()[..], self.knots.degree(), self.knots.domain());
        if self.points.len() < LONG || range[0] < from || range[1] > to {
            return None;
        }
        let spare = SPARE * (range[1] - range[0]);
        let [first, last] = [range[0] - spare, range[1] + spare].map(|t| self.knots.span(t).0);
        let count = last + 1 + degree - first;
        if 3 * count > self.points.len() {
            return None;
        }
        let own = Vec::from_iter(
            flat[first - degree..=last + 1 + degree].iter().map(|t| t.clamp(flat[first], flat[last + 1])),
        );
        // A control point is the blossom of the knots that follow it.
        let control = |i: usize| {
            let (old, after) = (first - degree + i, &own[i + 1..=i + degree]);
            if after == &flat[old + 1..=old + degree] {
                return self.points[old];
            }
            let span = if old < first { first } else { last };
            let mut points = self.points[span - degree..=span].to_vec();
            for (round, t) in (1..).zip(after) {
                for k in (round..=degree).rev() {
                    let (low, high) = (flat[span - degree + k], flat[span + 1 + k - round]);
                    points[k] = points[k - 1] + (points[k] - points[k - 1]) * ((t - low) / (high - low));
                }
            }
            points[degree]
        };
        let knots = Vec::from_iter(own.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())));
        Some(Self::new(Knots::new(degree, &knots, false, count)?, &Vec::from_iter((0..count).map(control))))
    }

    /// All of it but what it has worked out for itself.
    fn definition(&self) -> (&Knots, &[Vec4], bool) {
        (&self.knots, &self.points, self.bezier)
    }

    #[inline]
    fn pieces(&self) -> &Pieces {
        self.pieces.get_or_init(|| Pieces::new(&self.knots, &self.points))
    }

    /// Whether each coordinate rises (1), falls (-1) or stays (0) all along the piece that has `t`, if its control points show that.
    pub(super) fn trend(&self, t: f64, axes: usize) -> Option<[i8; 3]> {
        let points = SmallVec::<[Vec3; 8]>::from_iter(
            self.pieces().piece(self.knots.wrapped(t)).0.iter().map(|p| p.truncate() / p.w),
        );
        let (least, mut trend) = (tolerance::LAST_BITS * points[0].distance(points[points.len() - 1]), [0; 3]);
        for axis in 0..axes {
            let all = |test: &dyn Fn(f64) -> bool| points.windows(2).all(|pair| test(pair[1][axis] - pair[0][axis]));
            trend[axis] = [
                (1, all(&|step| step > least)),
                (-1, all(&|step| step < -least)),
                (0, all(&|step| step.abs() <= least)),
            ]
            .into_iter()
            .find(|found| found.1)?
            .0;
        }
        Some(trend)
    }

    /// The point at `t` and the derivative there.
    pub fn at(&self, t: f64) -> (Vec3, Vec3) {
        let (value, slope) = self.pieces().at(self.knots.wrapped(t));
        let point = value.truncate() / value.w;
        (point, quotient_rule(point, value.w, slope))
    }

    /// Its image under an affine map.
    pub fn mapped(&self, map: impl Fn(Vec3) -> Vec3) -> Self {
        Self { knots: self.knots.clone(), points: map_weighted(&self.points, map), pieces: OnceLock::new(), ..*self }
    }
}

impl SplineSurface {
    /// From as many rows and columns as `knots` were made for.
    pub fn new(knots: [Knots; 2], points: &[Vec<Vec4>]) -> Self {
        let rows: Vec<Vec<Vec4>> = points.iter().map(|row| unrolled(row, &knots[1])).collect();
        Self { points: unrolled(&rows, &knots[0]), knots, bezier: false }
    }

    /// The point at `uv` and the derivatives there along u and v.
    pub fn at(&self, uv: Vec2) -> [Vec3; 3] {
        match self.knots[0].degree().max(self.knots[1].degree()) {
            ..8 => self.at_with_room::<8>(uv),
            _ => self.at_with_room::<{ MOST_DEGREE + 1 }>(uv),
        }
    }

    fn at_with_room<const ROOM: usize>(&self, uv: Vec2) -> [Vec3; 3] {
        let (mut along_u, mut along_v) = ([[0.0; 2]; ROOM], [[0.0; 2]; ROOM]);
        let (i, j) = (self.knots[0].basis(uv.x, &mut along_u), self.knots[1].basis(uv.y, &mut along_v));
        let (mut value, mut du, mut dv) = (Vec4::zero(), Vec4::zero(), Vec4::zero());
        for (row, [a, da]) in self.points[i..=i + self.knots[0].degree()].iter().zip(&along_u) {
            let (mut sum, mut slope) = (Vec4::zero(), Vec4::zero());
            for (point, [b, db]) in row[j..=j + self.knots[1].degree()].iter().zip(&along_v) {
                sum += point * *b;
                slope += point * *db;
            }
            value += sum * *a;
            du += sum * *da;
            dv += slope * *a;
        }
        projected([value, du, dv])
    }

    /// [`Self::at`], and the second derivatives: along u twice, along both, and along v twice.
    pub(super) fn bending_at(&self, uv: Vec2) -> ([Vec3; 3], [Vec3; 3]) {
        match self.knots[0].degree().max(self.knots[1].degree()) {
            ..8 => self.bending_with_room::<8>(uv),
            _ => self.bending_with_room::<{ MOST_DEGREE + 1 }>(uv),
        }
    }

    fn bending_with_room<const ROOM: usize>(&self, uv: Vec2) -> ([Vec3; 3], [Vec3; 3]) {
        let (mut along_u, mut along_v) = ([[0.0; 3]; ROOM], [[0.0; 3]; ROOM]);
        let (i, j) = (self.knots[0].bending_basis(uv.x, &mut along_u), self.knots[1].bending_basis(uv.y, &mut along_v));
        let [mut value, mut du, mut dv, mut duu, mut duv, mut dvv] = [Vec4::zero(); 6];
        for (row, [a, da, dda]) in self.points[i..=i + self.knots[0].degree()].iter().zip(&along_u) {
            let [mut sum, mut slope, mut bend] = [Vec4::zero(); 3];
            for (point, [b, db, ddb]) in row[j..=j + self.knots[1].degree()].iter().zip(&along_v) {
                (sum, slope, bend) = (sum + point * *b, slope + point * *db, bend + point * *ddb);
            }
            (value, du, dv) = (value + sum * *a, du + sum * *da, dv + slope * *a);
            (duu, duv, dvv) = (duu + sum * *dda, duv + slope * *da, dvv + bend * *a);
        }
        let first @ [point, pu, pv] = projected([value, du, dv]);
        let second =
            |weighted: Vec4, cross_terms: Vec3| quotient_rule(point, value.w, weighted) - cross_terms * value.w.recip();
        (first, [second(duu, pu * (2.0 * du.w)), second(duv, pu * dv.w + pv * du.w), second(dvv, pv * (2.0 * dv.w))])
    }

    /// [`Self::at`] wherever some lines cross. Each u makes a curve of the rows, and each v has its basis worked out once.
    pub(super) fn lattice(&self, us: &[f64], vs: &[f64], visit: Visit) {
        let [order_u, order_v] = [0, 1].map(|axis| self.knots[axis].degree() + 1);
        let mut bases: SmallVec<[[f64; 2]; 96]> = smallvec![[0.0; 2]; order_v * vs.len()];
        let of_line = |(&v, basis): (&f64, &mut [[f64; 2]])| self.knots[1].basis(v, basis);
        let firsts = SmallVec::<[usize; 16]>::from_iter(vs.iter().zip(bases.chunks_exact_mut(order_v)).map(of_line));
        let (Some(&low), Some(&high)) = (firsts.iter().min(), firsts.iter().max()) else { return };
        let mut curve: SmallVec<[[Vec4; 2]; 8]> = smallvec![[Vec4::zero(); 2]; high + order_v - low];
        let (curve, mut along_u) = (&mut curve[..], [[0.0; 2]; MOST_DEGREE + 1]);
        for (i, &u) in us.iter().enumerate() {
            let rows = &self.points[self.knots[0].basis(u, &mut along_u)..][..order_u];
            for (k, blend) in (low..).zip(curve.iter_mut()) {
                let terms = rows.iter().zip(&along_u);
                *blend = terms
                    .fold([Vec4::zero(); 2], |[sum, slope], (row, [a, da])| [sum + row[k] * *a, slope + row[k] * *da]);
            }
            for (j, (first, basis)) in firsts.iter().zip(bases.chunks_exact(order_v)).enumerate() {
                let add = |[value, du, dv]: [Vec4; 3], ([point, slope], [b, db]): (&[Vec4; 2], &[f64; 2])| {
                    [value + point * *b, du + slope * *b, dv + point * *db]
                };
                visit(i, j, projected(curve[first - low..].iter().zip(basis).fold([Vec4::zero(); 3], add)));
            }
        }
    }

    /// Its image under an affine map.
    pub fn mapped(&self, map: impl Fn(Vec3) -> Vec3) -> Self {
        let points = self.points.iter().map(|row| map_weighted(row, &map)).collect();
        Self { knots: self.knots.clone(), points, bezier: self.bezier }
    }
}
