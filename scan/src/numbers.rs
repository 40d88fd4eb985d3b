//! Statistics, principal axes and least squares.

use kernel_adapter::numeric::*;
use nalgebra::{DMatrix, DVector, SMatrix, SVector};
use nalgebra_sparse::{CooMatrix, CscMatrix, factorization::CscCholesky};
use rustc_hash::FxHashMap;

/// Some numbers in rising order. With none, every figure is 0.
pub struct Sorted(pub Vec<f64>);

impl FromIterator<f64> for Sorted {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut values = Vec::from_iter(values);
        values.sort_unstable_by(f64::total_cmp);
        Self(values)
    }
}

impl Sorted {
    pub fn quantile(&self, share: f64) -> f64 {
        self.0.get((self.0.len().saturating_sub(1) as f64 * share).round() as usize).copied().unwrap_or(0.0)
    }

    pub fn min(&self) -> f64 {
        self.quantile(0.0)
    }

    pub fn max(&self) -> f64 {
        self.quantile(1.0)
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len().max(1) as f64
    }

    pub fn rms(&self) -> f64 {
        rms(self.0.iter().copied())
    }

    /// The ends and the counts of even steps over a range. What is outside it is left out.
    pub fn histogram(&self, range: Range, count: usize) -> Vec<(Range, usize)> {
        let ends = Vec::from_iter(steps(range, count));
        let below = |at: usize| match at == count {
            true => self.0.partition_point(|&value| value <= range[1]),
            false => self.0.partition_point(|&value| value < ends[at]),
        };
        (0..count).map(|at| ([ends[at], ends[at + 1]], below(at + 1) - below(at))).collect()
    }
}

pub fn rms(values: impl IntoIterator<Item = f64>) -> f64 {
    let (count, sum) = values.into_iter().fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value * value));
    (sum / f64::max(count, 1.0)).sqrt()
}

/// The greatest of some numbers that are not negative.
pub fn most(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, |most, value| if value.is_nan() { f64::INFINITY } else { most.max(value) })
}

pub fn range_of(values: impl IntoIterator<Item = f64>) -> Range {
    values.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)])
}

/// The item with the least key. Of equal ones it is the first.
pub fn least_by<T>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> f64) -> Option<T> {
    items.into_iter().map(|item| (key(&item), item)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|found| found.1)
}

/// Sorts by a key, and keeps the order of equal items.
pub fn sort_by_number<T>(items: &mut [T], key: impl Fn(&T) -> f64) {
    items.sort_by_cached_key(|item| {
        let bits = key(item).to_bits() as i64;
        bits ^ (((bits >> 63) as u64) >> 1) as i64
    });
}

/// Up to `count` items from all over a list. The steps are uneven, so that they keep time with no pattern in it.
pub fn thinned<T: Copy>(items: &[T], count: usize) -> Vec<T> {
    let step = items.len() as f64 / count as f64;
    let pick = |at: usize| items[((at as f64 + (at as f64 * 0.618_033_988_7).fract()) * step) as usize];
    if items.len() <= count { items.to_vec() } else { (0..count).map(pick).collect() }
}

pub fn centroid(points: &[Vec3]) -> Vec3 {
    points.iter().sum::<Vec3>() / points.len() as f64
}

/// The eigenvalues of a symmetric matrix, rising, each with its vector.
pub fn eigen<const N: usize>(matrix: SMatrix<f64, N, N>) -> [(f64, [f64; N]); N] {
    let found = DMatrix::from_column_slice(N, N, matrix.as_slice()).try_symmetric_eigen(f64::EPSILON, 200);
    let mut pairs = std::array::from_fn(|k| match &found {
        Some(found) => (found.eigenvalues[k], std::array::from_fn(|row| found.eigenvectors[(row, k)])),
        None => (0.0, std::array::from_fn(|row| f64::from(row == k))),
    });
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    pairs
}

/// The weighted sum of the squares of some rows.
pub fn scatter<const N: usize>(rows: impl IntoIterator<Item = ([f64; N], f64)>) -> SMatrix<f64, N, N> {
    rows.into_iter().map(|(row, weight)| SVector::from(row) * (SVector::from(row).transpose() * weight)).sum()
}

/// The directions in which some weighted vectors spread, the least first, each with its sum of squares.
pub fn spreads(vectors: impl IntoIterator<Item = (Vec3, f64)>) -> [(f64, Vec3); 3] {
    eigen(scatter(vectors.into_iter().map(|(vector, weight)| (vector.into(), weight))))
        .map(|(sum, way)| (sum, way.into()))
}

/// Sums the equations of a small problem of least squares.
#[derive(Clone)]
pub struct Squares<const N: usize> {
    pub matrix: SMatrix<f64, N, N>,
    right: SVector<f64, N>,
}

impl<const N: usize> Squares<N> {
    /// Each equation is its coefficients, its right side and its weight.
    pub fn of(equations: impl IntoIterator<Item = ([f64; N], f64, f64)>) -> Self {
        let mut sums = Self { matrix: SMatrix::zeros(), right: SVector::zeros() };
        for (row, right, weight) in equations {
            for (k, scaled) in row.map(|each| each * weight).into_iter().enumerate() {
                sums.right[k] += scaled * right;
                sums.matrix.data.0[k].iter_mut().zip(row).for_each(|(sum, each)| *sum += scaled * each);
            }
        }
        sums
    }

    /// `damping` holds each unknown back, by that share of the mean weight.
    pub fn solve(&self, damping: f64) -> Option<[f64; N]> {
        let damped = self.matrix + SMatrix::identity() * (damping * self.matrix.trace() / N as f64);
        Some(damped.cholesky()?.solve(&self.right).into())
            .filter(|found: &[f64; N]| found.iter().all(|x| x.is_finite()))
    }
}

/// The same for a large problem in which each equation has few unknowns. It has `K` right sides.
pub struct SparseSquares<const K: usize> {
    upper: FxHashMap<[u32; 2], f64>,
    right: Vec<[f64; K]>,
}

impl<const K: usize> SparseSquares<K> {
    pub fn new(unknowns: usize) -> Self {
        Self { upper: FxHashMap::default(), right: vec![[0.0; K]; unknowns] }
    }

    pub fn add(&mut self, terms: &[(usize, f64)], right: [f64; K], weight: f64) {
        for &(row, first) in terms.iter().filter(|term| term.1 != 0.0) {
            (0..K).for_each(|k| self.right[row][k] += weight * first * right[k]);
            for &(column, second) in terms.iter().filter(|term| term.0 >= row && term.1 != 0.0) {
                *self.upper.entry([row as u32, column as u32]).or_default() += weight * first * second;
            }
        }
    }

    /// Adds equations for the steps that take some `misses` to zero. Each column is an unknown, and their rates with it.
    pub fn add_columns(&mut self, columns: &[(usize, Vec<f64>)], misses: &[f64], weight: f64) {
        let product = |a: &[f64], b: &[f64]| weight * a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        for (row, first) in columns {
            self.right[*row][0] -= product(first, misses);
            for (column, sum) in
                columns.iter().filter(|other| other.0 >= *row).map(|(column, second)| (column, product(first, second)))
            {
                if sum != 0.0 {
                    *self.upper.entry([*row as u32, *column as u32]).or_default() += sum;
                }
            }
        }
    }

    /// Adds equations that are summed already, whose unknowns start at `first`.
    pub fn add_block<const N: usize>(&mut self, first: usize, block: &Squares<N>, has_right: bool) {
        for row in 0..N {
            self.right[first + row][0] += if has_right { block.right[row] } else { 0.0 };
            for column in row..N {
                *self.upper.entry([row, column].map(|k| (first + k) as u32)).or_default() +=
                    block.matrix[(row, column)];
            }
        }
    }

    /// By Cholesky's method, with the unknowns in an order that keeps the factor sparse.
    pub fn solve(&self) -> Option<Vec<[f64; K]>> {
        let count = self.right.len();
        let matrix = |place: &dyn Fn(usize) -> usize| {
            let mut entries = CooMatrix::new(count, count);
            for (at, &value) in &self.upper {
                let [row, column] = at.map(|k| place(k as usize));
                entries.push(row, column, value);
                if row != column {
                    entries.push(column, row, value);
                }
            }
            CscMatrix::from(&entries)
        };
        let plain = matrix(&|k| k);
        let (_, places, _) = amd::order(count, plain.col_offsets(), plain.row_indices(), &Default::default()).ok()?;
        let factor = CscCholesky::factor(&matrix(&|k| places[k])).ok()?;
        let solved: [DMatrix<f64>; K] = std::array::from_fn(|k| {
            let mut right = DVector::zeros(count);
            (0..count).for_each(|row| right[places[row]] = self.right[row][k]);
            factor.solve(&right)
        });
        let found = Vec::from_iter(places.iter().map(|&place| std::array::from_fn(|k| solved[k][place])));
        found.as_flattened().iter().all(|each: &f64| each.is_finite()).then_some(found)
    }
}
