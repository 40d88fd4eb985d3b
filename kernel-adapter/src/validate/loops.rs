//! Finds where the loops of a face cross, or double back.

use crate::geometry::Surface;
use crate::numeric::roots::minimum;
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::{LINEAR, MOST_GROWTH, SMOOTH};
use crate::numeric::*;
use crate::topology::{Coedge, Face, Loop, Vertex};

/// Two pcurves have met within this share of their parameters' size.
const SETTLED: f64 = 1e-11;

/// A nearly straight stretch of a pcurve along which neither parameter turns back.
struct Stretch<'a> {
    coedge: Coedge<'a>,
    range: Range,
    ends: [Vec2; 2],
}

fn stretches(coedge: Coedge<'_>) -> impl Iterator<Item = Stretch<'_>> {
    let count = if coedge.pcurve.curve().is_analytic() { 1 } else { 3 };
    coedge.pcurve.nodes().windows(2).flat_map(move |pair| {
        let mut last = pair[0];
        steps([pair[0].0, pair[1].0], count).skip(1).map(move |t| {
            let from = std::mem::replace(&mut last, if t == pair[1].0 { pair[1] } else { (t, coedge.pcurve.at(t).0) });
            Stretch { coedge, range: [from.0, t], ends: [from.1, last.1] }
        })
    })
}

impl Stretch<'_> {
    /// Whether it leaves a vertex to one side of a parameter line, and `other` keeps to the other side. Then they can meet
    /// only at that vertex, as most neighbours do.
    fn leads_away_from(&self, other: &Self) -> bool {
        let at_vertex = (0..2).filter(|&end| self.range[end] == self.coedge.pcurve.range()[end]);
        at_vertex.flat_map(|end| [(end, 0), (end, 1)]).any(|(end, axis)| {
            let (tip, far) = (self.ends[end][axis], self.ends[1 - end][axis]);
            let is_ahead = |at: f64| (at - tip) * sign(far > tip) > SETTLED * (1.0 + tip.abs());
            is_ahead(far) && !other.ends.iter().any(|end| is_ahead(end[axis]))
        })
    }
}

/// Where Newton's method, started a share of the way along `a`, finds the two stretches to cross clearly.
fn cross(surface: &Surface, a: &Stretch, b: &Stretch, share: f64) -> Option<Vec3> {
    let (mut s, mut t) = (lerp(a.range, share), lerp(b.range, 0.5));
    for _ in 0..10 {
        let ((p, dp), (q, dq)) = (a.coedge.pcurve.at(s), b.coedge.pcurve.at(t));
        let (miss, turn) = (q - p, dp.perp_dot(dq));
        if turn == 0.0 {
            return None;
        }
        if miss.magnitude() < SETTLED * (1.0 + p.magnitude()) {
            let [point, du, dv] = surface.at(p);
            let sine = unit(du * dp.x + dv * dp.y).cross(unit(du * dq.x + dv * dq.y)).magnitude();
            // Edges meet at their ends, and ones with gaps may overshoot there; so may a pair that touches.
            let reach = 3.0 * a.coedge.edge.reach().max(b.coedge.edge.reach()) / sine;
            let mut ends = [a, b].into_iter().flat_map(|stretch| stretch.coedge.edge.vertices());
            return (sine > SMOOTH && ends.all(|vertex| vertex.point().distance(point) > reach)).then_some(point);
        }
        let next = [(s + miss.perp_dot(dq) / turn, a.range), (t + miss.perp_dot(dp) / turn, b.range)];
        let [next_s, next_t] = next.map(|(value, range)| value.max(range[0]).min(range[1]));
        if (next_s, next_t) == (s, t) {
            return None;
        }
        (s, t) = (next_s, next_t);
    }
    None
}

/// Where two stretches of one edge touch, though its way from one to the other leads far off.
fn touch(a: &Stretch, b: &Stretch) -> Option<Vec3> {
    let (edge, path) = (a.coedge.edge, a.coedge.edge.path());
    let far = MOST_GROWTH * edge.reach();
    // Stretches with only a speck of the edge between them are neighbours, also across the vertex of a closed one.
    let is_speck = |range: Range| Bounds::of(steps(range, 2).map(|t| path.curve().point(t))).diagonal() < far / 2.0;
    if is_speck([a.range[1], b.range[0]])
        || [[path.range()[0], a.range[0]], [b.range[1], path.range()[1]]].into_iter().all(is_speck)
    {
        return None;
    }
    let other = path.part(b.range);
    let (t, gap) = minimum(|t| other.nearest(path.curve().point(t)).1, a.range);
    let point = path.curve().point(t);
    let between = path.curve().point((t + other.nearest(point).0) / 2.0);
    let mut elsewhere = edge.vertices().iter().map(Vertex::point).chain([between]);
    (gap <= 2.0 * LINEAR && elsewhere.all(|at| at.distance(point) > far)).then_some(point)
}

/// A point at which two edges of `loops` cross, or one crosses or touches itself.
pub fn find_crossing(surface: &Surface, loops: &[Loop]) -> Option<Vec3> {
    let coedges = loops.iter().flat_map(Loop::coedges).filter(|coedge| !coedge.edge.is_degenerate());
    let all: Vec<Stretch> = coedges.flat_map(stretches).collect();
    BoxIndex::new(all.iter().map(|stretch| Rect::of(stretch.ends).flat().grown(LINEAR))).pairs().find_map(|(i, j)| {
        let (a, b) = (&all[i], &all[j]);
        let simple = a.coedge.pcurve.curve().is_analytic() || j == i + 1;
        if a.coedge.edge.id() == b.coedge.edge.id() && simple {
            return None;
        }
        let straight = a.coedge.pcurve.curve().is_line() && b.coedge.pcurve.curve().is_line();
        let starts: &[f64] = match a.leads_away_from(b) || b.leads_away_from(a) {
            true => &[],
            false if straight => &[0.5],
            false => &[0.2, 0.8],
        };
        let ([from, to], one_edge) =
            (a.coedge.pcurve.range(), a.coedge.edge.id() == b.coedge.edge.id() && !a.coedge.seam);
        let may_touch = one_edge && (a.range[0], b.range[1]) != (from, to);
        starts.iter().find_map(|&share| cross(surface, a, b, share)).or_else(|| may_touch.then(|| touch(a, b))?)
    })
}

/// A point at which a loop comes back along its own way with no face on either side: a spike of no width. With face on both
/// sides it is a slit, which a solid has where it touches itself.
pub fn find_spike(face: &Face, each: &Loop) -> Option<Vec3> {
    each.coedges().zip(each.coedges().cycle().skip(1)).find_map(|(a, b)| {
        let [short, long] = if a.edge.bounds().diagonal() < b.edge.bounds().diagonal() { [a, b] } else { [b, a] };
        let reach = MOST_GROWTH * short.edge.reach();
        let is_along = |point: Vec3| long.edge.path().within(point, LINEAR).is_some();
        if a.edge.id() == b.edge.id()
            || short.edge.bounds().diagonal() < MOST_GROWTH * reach
            || !short.edge.vertices().iter().all(|end| long.edge.bounding_box().contains(end.point()))
            || ![0.47, 0.13, 0.89].into_iter().all(|share| is_along(short.edge.path().along(share).0))
        {
            return None;
        }
        let (uv, step) = short.pcurve.sidestep(face.surface(), lerp(short.pcurve.range(), 0.47), reach);
        (!face.covers(uv + step) && !face.covers(uv - step)).then(|| face.surface().point(uv))
    })
}
