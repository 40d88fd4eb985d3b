//! Linear equations that may be too many or too few, as those of mates and joints usually are.

use nalgebra::{DMatrix, DVector};

/// A direction in which the equations change by less than this share of their most is one that they leave free.
const FREE: f64 = 1e-6;

/// The directions in the unknowns that are square to each other, each with the square of the rate at which it changes the
/// equations. That is 0 for a free one.
fn directions(slopes: &DMatrix<f64>) -> Vec<(DVector<f64>, f64)> {
    let Some(eigen) = slopes.tr_mul(slopes).try_symmetric_eigen(f64::EPSILON, 10_000) else { return Vec::new() };
    let least = FREE * FREE * eigen.eigenvalues.max().max(1.0);
    let rates = eigen.eigenvalues.iter().map(|&rate| if rate > least { rate } else { 0.0 });
    eigen.eigenvectors.column_iter().map(|column| column.into_owned()).zip(rates).collect()
}

/// The shortest step in the unknowns that brings the misses nearest to 0. `slopes` has a row for each miss.
pub fn step(slopes: &DMatrix<f64>, misses: &[f64]) -> DVector<f64> {
    let downhill = -slopes.tr_mul(&DVector::from_column_slice(misses));
    let held = directions(slopes).into_iter().filter(|direction| direction.1 > 0.0);
    held.fold(DVector::zeros(slopes.ncols()), |sum, (direction, rate)| {
        sum + &direction * (direction.dot(&downhill) / rate)
    })
}

/// The steps that change no miss.
pub fn free(slopes: &DMatrix<f64>) -> Vec<DVector<f64>> {
    directions(slopes).into_iter().filter(|direction| direction.1 == 0.0).map(|direction| direction.0).collect()
}

/// The largest in size.
pub fn worst(misses: impl IntoIterator<Item = f64>) -> f64 {
    misses.into_iter().fold(0.0, |worst, miss| if miss.is_nan() { f64::INFINITY } else { miss.abs().max(worst) })
}
