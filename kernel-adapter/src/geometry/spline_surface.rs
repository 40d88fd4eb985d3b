//! Rational B-spline surfaces.

use super::knots::{Knots, MOST_DEGREE};
use super::lattice::Visit;
use super::spline::{map_weighted, quotient_rule, unrolled};
use crate::numeric::*;
use smallvec::{SmallVec, smallvec};

/// A rational B-spline surface.
#[derive(Clone, Debug, PartialEq)]
pub struct SplineSurface {
    pub knots: [Knots; 2],
    /// One row for each control point along u.
    pub points: Vec<Vec<Vec4>>,
    /// Whether its file called it a Bézier surface.
    pub bezier: bool,
}

/// A point with its derivatives along u and v; and its second derivatives along u twice, along both, and along v twice.
pub type Bending = [[Vec3; 3]; 2];

/// A weighted point's derivatives: `[i][j]` is taken `i` times along u and `j` times along v, where `i + j` is less than `N`.
type Jet<const N: usize> = [[Vec4; N]; N];

#[inline]
fn projected<const N: usize>(jet: &Jet<N>) -> [Vec3; 3] {
    let (point, lightness) = (jet[0][0].truncate() / jet[0][0].w, jet[0][0].w.recip());
    [point, quotient_rule(point, lightness, jet[1][0]), quotient_rule(point, lightness, jet[0][1])]
}

#[inline]
fn bending(jet: &Jet<3>) -> Bending {
    let (first @ [point, du, dv], lightness) = (projected(jet), jet[0][0].w.recip());
    let (wu, wv) = (jet[1][0].w, jet[0][1].w);
    let second =
        |weighted: Vec4, cross_terms: Vec3| quotient_rule(point, lightness, weighted) - cross_terms * lightness;
    [
        first,
        [second(jet[2][0], du * (2.0 * wu)), second(jet[1][1], du * wv + dv * wu), second(jet[0][2], dv * (2.0 * wv))],
    ]
}

/// The sums of some points times their basis functions, and times the derivatives of those.
#[inline(always)]
fn blend<const N: usize>(points: impl Iterator<Item = Vec4>, basis: &[[f64; N]]) -> [Vec4; N] {
    let mut sums = [Vec4::zero(); N];
    for (point, shares) in points.zip(basis) {
        for i in 0..N {
            sums[i] += point * shares[i];
        }
    }
    sums
}

/// The jet at one v of the curve along v whose control points are `curve`, each with its derivatives along u.
#[inline(always)]
fn along_v<const N: usize>(curve: impl Iterator<Item = [Vec4; N]>, basis: &[[f64; N]]) -> Jet<N> {
    let mut jet = [[Vec4::zero(); N]; N];
    for (control, shares) in curve.zip(basis) {
        for i in 0..N {
            for j in 0..N - i {
                jet[i][j] += control[i] * shares[j];
            }
        }
    }
    jet
}

impl SplineSurface {
    /// From as many rows and columns as `knots` were made for.
    pub fn new(knots: [Knots; 2], points: &[Vec<Vec4>]) -> Self {
        let rows: Vec<Vec<Vec4>> = points.iter().map(|row| unrolled(row, &knots[1])).collect();
        Self { points: unrolled(&rows, &knots[0]), knots, bezier: false }
    }

    fn orders(&self) -> [usize; 2] {
        [0, 1].map(|axis| self.knots[axis].degree() + 1)
    }

    /// The control points of the curve along v at some u, from number `first` on, each with its derivatives along u.
    #[inline(always)]
    fn curve_at<const N: usize>(&self, u: f64, first: usize, curve: &mut [[Vec4; N]]) {
        // The usual orders get loops of a known length, which the compiler unrolls.
        match self.orders()[0] {
            2 => self.blend_rows(u, &mut [[0.0; N]; 2], first, curve),
            3 => self.blend_rows(u, &mut [[0.0; N]; 3], first, curve),
            4 => self.blend_rows(u, &mut [[0.0; N]; 4], first, curve),
            8 => self.blend_rows(u, &mut [[0.0; N]; 8], first, curve),
            order => self.blend_rows(u, &mut [[0.0; N]; MOST_DEGREE + 1][..order], first, curve),
        }
    }

    #[inline(always)]
    fn blend_rows<const N: usize>(&self, u: f64, basis: &mut [[f64; N]], first: usize, curve: &mut [[Vec4; N]]) {
        let rows = &self.points[self.knots[0].basis(u, basis)..][..basis.len()];
        for (k, control) in (first..).zip(curve) {
            *control = blend(rows.iter().map(|row| row[k]), basis);
        }
    }

    #[inline(always)]
    fn jet_with_room<const N: usize, const ROOM: usize>(&self, uv: Vec2, order: usize) -> Jet<N> {
        let (mut basis, mut curve) = ([[0.0; N]; ROOM], [[Vec4::zero(); N]; ROOM]);
        self.curve_at(uv.x, self.knots[1].basis(uv.y, &mut basis), &mut curve[..order]);
        along_v(curve[..order].iter().copied(), &basis)
    }

    #[inline(always)]
    fn jet<const N: usize>(&self, uv: Vec2) -> Jet<N> {
        match self.orders()[1] {
            order @ ..=4 => self.jet_with_room::<N, 4>(uv, order),
            order @ ..=8 => self.jet_with_room::<N, 8>(uv, order),
            order => self.jet_with_room::<N, { MOST_DEGREE + 1 }>(uv, order),
        }
    }

    /// The point at `uv` and the derivatives there along u and v.
    pub fn at(&self, uv: Vec2) -> [Vec3; 3] {
        projected(&self.jet::<2>(uv))
    }

    pub(super) fn bending_at(&self, uv: Vec2) -> Bending {
        bending(&self.jet(uv))
    }

    /// The jets wherever some lines cross. Each u makes a curve of the rows, and each v has its basis worked out once.
    fn jets<const N: usize>(&self, us: &[f64], vs: &[f64], mut visit: impl FnMut(usize, usize, &Jet<N>)) {
        let order_v = self.orders()[1];
        let mut bases: SmallVec<[[f64; N]; 64]> = smallvec![[0.0; N]; order_v * vs.len()];
        let of_line = |(&v, basis): (&f64, &mut [[f64; N]])| self.knots[1].basis(v, basis);
        let firsts = SmallVec::<[usize; 16]>::from_iter(vs.iter().zip(bases.chunks_exact_mut(order_v)).map(of_line));
        let (Some(&low), Some(&high)) = (firsts.iter().min(), firsts.iter().max()) else { return };
        let mut curve: SmallVec<[[Vec4; N]; 8]> = smallvec![[Vec4::zero(); N]; high + order_v - low];
        let curve = &mut curve[..];
        for (i, &u) in us.iter().enumerate() {
            self.curve_at(u, low, curve);
            for (j, (first, basis)) in firsts.iter().zip(bases.chunks_exact(order_v)).enumerate() {
                visit(i, j, &along_v(curve[first - low..].iter().copied(), basis));
            }
        }
    }

    /// [`Self::at`] wherever some lines cross.
    pub(super) fn lattice(&self, us: &[f64], vs: &[f64], visit: Visit) {
        self.jets::<2>(us, vs, |i, j, jet| visit(i, j, projected(jet)));
    }

    /// The same for [`Self::bending_at`].
    pub(super) fn bending_lattice(&self, us: &[f64], vs: &[f64], mut visit: impl FnMut(usize, usize, Bending)) {
        self.jets(us, vs, |i, j, jet| visit(i, j, bending(jet)));
    }

    /// Its image under an affine map.
    pub fn mapped(&self, map: impl Fn(Vec3) -> Vec3) -> Self {
        let points = self.points.iter().map(|row| map_weighted(row, &map)).collect();
        Self { knots: self.knots.clone(), points, bezier: self.bezier }
    }
}
