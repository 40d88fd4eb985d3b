//! Roots and minima of functions of one and two variables. Every loop is bounded.

use super::tolerance::NEAR;
use super::*;

/// Added to each column's weight, as a share of both, so that a column of zeros divides nothing by zero.
const COLUMN_FLOOR: f64 = 1e-30;
/// The same if both are zero. Its square is still a number.
const LEAST_WEIGHT: f64 = 1e-140;
/// The share of a modest step over which a gradient's change is measured.
const HESSIAN_STEP: f64 = 1e-4;
/// A descent ends when a step gains less than this, plus a share of what is left to gain.
const STALLED: f64 = 1e-13;
const STALLED_SHARE: f64 = 1e-4;

/// The root of `f` between two points `(t, f(t))` of opposite sign, by false position with the Anderson–Björck
/// weights, which keeps the bracket and converges faster than linearly.
pub fn root(mut f: impl FnMut(f64) -> f64, (mut a, mut fa): (f64, f64), (mut b, mut fb): (f64, f64)) -> f64 {
    if fa == 0.0 {
        return a;
    }
    let resolution = 2.0 * f64::EPSILON * (a.abs() + b.abs());
    for round in 0..100 {
        if fb == 0.0 || (b - a).abs() <= resolution {
            break;
        }
        // A multiple root starves false position, so later rounds bisect in turn.
        let t = if round > 8 && round % 2 == 1 { (a + b) / 2.0 } else { b - fb * (b - a) / (fb - fa) };
        if !t.is_finite() || (t - b).abs() <= resolution / 2.0 {
            break;
        }
        let ft = f(t);
        if (ft < 0.0) == (fb < 0.0) {
            let weight = 1.0 - ft / fb;
            fa *= if weight > 0.0 { weight } else { 0.5 };
        } else {
            (a, fa) = (b, fb);
        }
        (b, fb) = (t, ft);
    }
    b
}

/// A lowest point `(t, f(t))` of `f` in `range`, by golden section.
pub fn minimum(mut f: impl FnMut(f64) -> f64, mut range: Range) -> (f64, f64) {
    const SHARE: f64 = 0.381_966_011_250_105;
    let mut at = |t: f64| (t, f(t));
    let (mut left, mut right) = (at(lerp(range, SHARE)), at(lerp(range, 1.0 - SHARE)));
    for _ in 0..32 {
        if left.1 < right.1 {
            range[1] = right.0;
            (left, right) = (at(lerp(range, SHARE)), left);
        } else {
            range[0] = left.0;
            (left, right) = (right, at(lerp(range, 1.0 - SHARE)));
        }
    }
    if left.1 < right.1 { left } else { right }
}

/// The `x` for which `a * x.x + b * x.y` comes nearest `target`, with `damping` (a share of each column's own weight)
/// holding it back.
#[inline]
pub fn least_squares(a: Vec3, b: Vec3, target: Vec3, damping: f64) -> Vec2 {
    normal_equations(a, b, Vec2::new(a.dot(target), b.dot(target)), damping)
}

/// The same, from the products of the target with `a` and with `b`.
#[inline]
pub fn normal_equations(a: Vec3, b: Vec3, Vec2 { x: at, y: bt }: Vec2, damping: f64) -> Vec2 {
    let floor = COLUMN_FLOOR * (a.dot(a) + b.dot(b)) + LEAST_WEIGHT;
    let (aa, ab, bb) = (a.dot(a) * (1.0 + damping) + floor, a.dot(b), b.dot(b) * (1.0 + damping) + floor);
    Vec2::new(at * bb - bt * ab, bt * aa - at * ab) / (aa * bb - ab * ab)
}

/// Walks down a function of two variables that gives its value and gradient, by Newton steps that are shortened until
/// they descend. `scale` is a modest step in each variable. It stops at a minimum, or once the value is below `enough`.
pub fn descend(mut f: impl FnMut(Vec2) -> (f64, Vec2), start: Vec2, scale: Vec2, enough: f64) -> (Vec2, f64) {
    let stretch = |v: Vec2| Vec2::new(v.x * scale.x, v.y * scale.y);
    let mut at = start;
    let (mut value, mut gradient) = f(at);
    for _ in 0..24 {
        if value < enough {
            break;
        }
        let g = stretch(gradient);
        let [hu, hv] = [Vec2::unit_x(), Vec2::unit_y()]
            .map(|d| (stretch(f(at + stretch(d * HESSIAN_STEP)).1) - g) * HESSIAN_STEP.recip());
        let (mixed, mean) = ((hu.y + hv.x) / 2.0, (hu.x + hv.y) / 2.0);
        let lowest = mean - (hu.x - mean).hypot(mixed);
        let lift = (-lowest).max(0.0) + g.magnitude() / 4.0 + LEAST_WEIGHT;
        let (a, b) = (hu.x + lift, hv.y + lift);
        let step = stretch(Vec2::new(mixed * g.y - b * g.x, mixed * g.x - a * g.y) / (a * b - mixed * mixed));
        let mut trials = [1.0, 0.25, 0.05].into_iter().map(|share| (at + step * share, f(at + step * share)));
        let Some((next, found)) = trials.find(|(_, found)| found.0 < value) else { break };
        let settled = value - found.0 < STALLED + STALLED_SHARE * (found.0 - enough).min(NEAR);
        (at, (value, gradient)) = (next, found);
        if settled {
            break;
        }
    }
    (at, value)
}
