//! Borders that a file gives only in a surface's parameters.

use kernel_adapter::geometry::Path;
use kernel_adapter::geometry::fit::fit_within;
use kernel_adapter::numeric::*;

/// The share of a parameter's range over which a derivative is measured.
const DIFFERENCE_STEP: f64 = 1e-5;

/// Where a surface is at the file's parameters, and the part of them that it covers, which may be endless.
pub type Chart = (Box<dyn Fn(Vec2) -> Vec3 + Sync>, Rect);

pub const ENDLESS: Range = [f64::NEG_INFINITY, f64::INFINITY];

/// The path in space of one in a surface's parameters.
pub fn lifted(chart: &Chart, flat: &Path, tolerance: f64) -> Option<Path> {
    let breaks =
        if flat.curve().is_line() { steps(flat.range(), 2).collect() } else { flat.curve().breaks(flat.range()) };
    let path = Path::new(fit_within(&breaks, tolerance, |t| chart.0(flat.curve().point(t).truncate()))?, flat.range());
    Some(path.recognize(tolerance).unwrap_or(path))
}

/// The sides of a rectangle of parameters, anticlockwise, unless it is endless.
pub fn sides(rect: &Rect) -> Option<Vec<Path>> {
    let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0)].map(|(u, v)| rect.at(u, v).extend(0.0));
    let finite = (rect.width(0) + rect.width(1)).is_finite();
    finite.then(|| corners.windows(2).map(|pair| Path::between(pair[0], pair[1])).collect())
}

/// The chart of a surface at `distance` along the normal of another.
pub fn offset((point, rect): Chart, distance: f64) -> Chart {
    (Box::new(move |uv| point(uv) + normal(&point, &rect, uv) * distance), rect)
}

pub fn normal(point: &dyn Fn(Vec2) -> Vec3, rect: &Rect, uv: Vec2) -> Vec3 {
    let slope = |axis: usize| {
        let mut step = Vec2::zero();
        step[axis] = DIFFERENCE_STEP * Some(rect.width(axis)).filter(|width| width.is_finite()).unwrap_or(1.0);
        point(uv + step) - point(uv - step)
    };
    unit(slope(0).cross(slope(1)))
}
