//! Bounded pieces of curves.

use super::Curve;
use crate::numeric::quadrature::gauss;
use crate::numeric::roots::root;
use crate::numeric::search::BoxIndex;
use crate::numeric::*;
use std::sync::{Arc, OnceLock};

/// A share of a piece that is past its knot, and no more.
const INSIDE_KNOT: f64 = 1e-13;

/// The most that a path turns between two of its nodes, in radians.
const NODE_TURN: f64 = 0.53;

/// A path with more nodes is searched by place.
const MANY_NODES: usize = 64;

/// A curve over a finite range. Copies share the curve and what is cached about it.
#[derive(Clone, Debug)]
pub struct Path(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    curve: Curve,
    range: Range,
    ends: OnceLock<[Vec3; 2]>,
    bounds: OnceLock<Bounds>,
    nodes: OnceLock<Vec<(f64, Vec3)>>,
    /// Of a long path: a box round each stretch between nodes.
    stretches: OnceLock<Box<BoxIndex>>,
}

impl Path {
    /// Between two nodes it strays from their chord by no more than this share of that.
    pub(crate) const BULGE: f64 = 0.12;

    pub fn new(curve: Curve, range: Range) -> Self {
        Self(Arc::new(Inner {
            curve,
            range,
            ends: OnceLock::new(),
            bounds: OnceLock::new(),
            nodes: OnceLock::new(),
            stretches: OnceLock::new(),
        }))
    }

    /// The straight path between two points.
    pub fn between(start: Vec3, end: Vec3) -> Self {
        Self::new(Curve::Line { origin: start, direction: unit(end - start) }, [0.0, start.distance(end)])
    }

    pub fn curve(&self) -> &Curve {
        &self.0.curve
    }

    pub fn range(&self) -> Range {
        self.0.range
    }

    /// The same curve over another range.
    pub fn part(&self, range: Range) -> Self {
        if range == self.range() { self.clone() } else { Self::new(self.curve().clone(), range) }
    }

    /// The same path, with little more of a long spline than it uses.
    pub(crate) fn shortened(&self) -> Self {
        self.curve().shortened(self.range()).map_or_else(|| self.clone(), |curve| Self::new(curve, self.range()))
    }

    /// The point and the derivative a share of the way along.
    pub fn along(&self, share: f64) -> (Vec3, Vec3) {
        self.curve().at(lerp(self.range(), share))
    }

    pub fn ends(&self) -> [Vec3; 2] {
        *self.0.ends.get_or_init(|| self.range().map(|t| self.curve().point(t)))
    }

    /// Whether one is a copy of the other.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The least box that holds it.
    pub fn bounds(&self) -> Bounds {
        *self.0.bounds.get_or_init(|| {
            if let (&Curve::Circle { frame, radius }, [from, to]) = (self.curve(), self.range())
                && to - from >= TAU
            {
                let half = frame.x.zip(frame.y, |x, y| radius.abs() * (x * x + y * y).sqrt());
                return Bounds { min: frame.origin - half, max: frame.origin + half };
            }
            let extremes = self.curve().turning_points(self.range(), 3);
            Bounds::of(extremes.into_iter().map(|t| self.curve().point(t)).chain(self.ends()))
        })
    }

    /// Parameters and points between which it is nearly straight.
    pub fn nodes(&self) -> &[(f64, Vec3)] {
        self.0.nodes.get_or_init(|| self.curve().samples(self.range(), NODE_TURN))
    }

    /// The parameter of its point nearest `point`, and the distance.
    pub fn nearest(&self, point: Vec3) -> (f64, f64) {
        self.nearest_within(point, f64::INFINITY)
    }

    /// The stretches between nodes that may come within `reach` of a point, and nearer than all others.
    fn stretches_near(&self, point: Vec3, reach: f64) -> Vec<usize> {
        let nodes = self.nodes();
        let hull = |pair: &[(f64, Vec3)]| {
            Bounds::of([pair[0].1, pair[1].1]).grown(Self::BULGE * pair[0].1.distance(pair[1].1))
        };
        let index = self.0.stretches.get_or_init(|| BoxIndex::new(nodes.windows(2).map(hull)).into());
        let Some(&(_, at)) = index.nearest(point, reach, 1).first() else { return Vec::new() };
        let reach = reach.min(nodes[at].1.distance(point)).min(nodes[at + 1].1.distance(point));
        index.overlapping(&Bounds::ball(point, reach * (1.0 + tolerance::SLACK)))
    }

    /// Beyond `reach`, it may give a farther point.
    fn nearest_within(&self, point: Vec3, reach: f64) -> (f64, f64) {
        let ([from, to], curve) = (self.range(), self.curve());
        let measured = |t: f64| (t, curve.point(t).distance(point));
        match curve {
            Curve::Line { origin, direction } => measured((point - origin).dot(*direction).max(from).min(to)),
            Curve::Circle { frame, .. } => {
                measured(nearest_turn(frame.angle_of(point), (from + to) / 2.0, TAU).max(from).min(to))
            }
            _ => {
                let nodes = self.nodes();
                let closer = |a: (f64, f64), b: (f64, f64)| if b.1 < a.1 { b } else { a };
                let near = (nodes.len() > MANY_NODES).then(|| self.stretches_near(point, reach));
                let count = near.as_ref().map_or(nodes.len() - 1, Vec::len);
                let pairs =
                    (0..count).map(|i| near.as_ref().map_or(i, |near| near[i])).map(|i| [nodes[i], nodes[i + 1]]);
                let squared = |(t, node): (f64, Vec3)| (t, node.distance2(point));
                let squared =
                    pairs.clone().fold((from, f64::MAX), |best, [a, b]| closer(closer(best, squared(a)), squared(b)));
                let mut best = (squared.0, squared.1.sqrt());
                let receding = |t: f64| {
                    let (on, slope) = curve.at(t);
                    (on - point).dot(slope)
                };
                for [(a, start), (b, end)] in pairs {
                    if distance_to_chord(point, start, end) - Self::BULGE * start.distance(end) <= lesser(best.1, reach)
                    {
                        // Just inside, because the derivative may jump or vanish at a knot.
                        let [a, b] =
                            [INSIDE_KNOT, 1.0 - INSIDE_KNOT].map(|s| lerp([a, b], s)).map(|t| (t, receding(t)));
                        if a.1 <= 0.0 && b.1 >= 0.0 {
                            best = closer(best, measured(root(receding, a, b)));
                        }
                    }
                }
                best
            }
        }
    }

    /// The parameter of its point nearest `point`, if that is within `reach`.
    pub fn within(&self, point: Vec3, reach: f64) -> Option<f64> {
        let is_off_circle = matches!(*self.curve(), Curve::Circle { frame, radius }
            if (point.distance(frame.origin) - radius.abs()).abs() > reach + tolerance::noise(point) + tolerance::ROUNDING * radius.abs());
        let near = self.bounds().grown(reach).contains(point) && !is_off_circle;
        near.then(|| self.nearest_within(point, reach)).filter(|found| found.1 <= reach).map(|found| found.0)
    }

    /// Its length and its centre.
    pub fn measure(&self) -> (f64, Vec3) {
        let (mut length, mut moment) = (0.0, Vec3::zero());
        for (t, weight) in self.nodes().windows(2).flat_map(|pair| gauss(pair[0].0, pair[1].0, 8)) {
            let (point, slope) = self.curve().at(t);
            length += slope.magnitude() * weight;
            moment += point * slope.magnitude() * weight;
        }
        (length, if length > 0.0 { moment / length } else { self.ends()[0] })
    }

    pub fn transformed(&self, by: &Transform) -> Self {
        Self::new(self.curve().transformed(by), self.range().map(|t| t * self.curve().stretch(by.scale())))
    }
}
