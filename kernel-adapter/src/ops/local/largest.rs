//! The largest size at which an edit works, for a refusal to offer.

use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::work::spent;

/// No further size is tried after this much work, which takes a few seconds: a refusal must not keep its caller waiting.
const MOST_WORK: u64 = 20_000_000;

/// Once a size works, a larger one is looked for with this much work, or as much again as was spent.
const QUICK_WORK: u64 = 400_000;

/// The largest size below `failed`, to three digits, that was tried and works. Work counts from `start`.
fn search(failed: f64, start: u64, works: impl Fn(f64) -> bool) -> Option<f64> {
    let affordable = || spent() - start < MOST_WORK;
    let sizes = [1.0, 2.0, 4.0, 10.0, 30.0, 100.0, 1000.0].map(|part| failed / part);
    let (failed, low) =
        sizes.windows(2).map(|pair| (pair[0], pair[1])).take_while(|_| affordable()).find(|pair| works(pair.1))?;
    let (step, found) = (10f64.powi(low.log10().floor() as i32 - 2), spent());
    let affordable = || affordable() && spent() - found < QUICK_WORK.max(found - start);
    let size = |count: f64| if step < 1.0 { count / step.recip().round() } else { count * step };
    let (mut good, mut bad, mut best) = ((low / step).floor() - 1.0, (failed / step).ceil(), low);
    while bad - good > 1.0 && affordable() {
        let middle = ((good + bad) / 2.0).floor();
        if works(size(middle)) { (good, best) = (middle, size(middle)) } else { bad = middle }
    }
    Some(best)
}

/// The edit at `size`, or its refusal with the largest size that works. `what` names the size.
pub fn or_largest<T>(what: &'static str, size: f64, edit: impl Fn(f64) -> Result<T>) -> Result<T> {
    let start = spent();
    edit(size).map_err(|error| match error.kind {
        ErrorKind::Argument | ErrorKind::Limit => error,
        _ => Error { works: search(size, start, |size| edit(size).is_ok()).map(|size| (what, size)), ..error },
    })
}
