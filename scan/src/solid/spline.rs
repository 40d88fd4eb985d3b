//! A cubic spline surface for a freeform region, by least squares over its chart.
//!
//! Small penalties on the differences of the control points decide what the vertices leave open: between the rims of a long
//! strip, in holes, and in the margin by which the surface runs past its edges. The net is made finer until the vertices are
//! within their noise, or well within the sagitta of the facets.

use super::chart::Chart;
use super::layout::{Border, guide};
use crate::fit::{Grain, Primitive};
use crate::numbers::{Sorted, SparseSquares, most, rms, thinned};
use crate::skin::Skin;
use crate::{Error, Result};
use kernel_adapter::geometry::{Form, Freeform, Knots, SplineSurface, Surface};
use kernel_adapter::numeric::roots::least_squares;
use kernel_adapter::numeric::*;

/// By this share of its chart, a surface runs on past its edges.
const MARGIN: f64 = 0.04;
/// By this share the knots are even, whatever the samples are.
const EVEN: f64 = 0.25;
/// The weight of the middle of a facet. It is only a guess at the surface, but keeps that from swinging between vertices.
const FACETS: f64 = 0.003;
const MOST_CONTROLS: usize = 2500;
const MOST_SAMPLES: usize = 20_000;
/// The orders of the differences along u and v that are penalised, with the weight of each.
const PENALTIES: [([usize; 2], f64); 7] =
    [([3, 0], 1.0), ([0, 3], 1.0), ([2, 1], 1.0), ([1, 2], 1.0), ([2, 0], 0.01), ([0, 2], 0.01), ([1, 1], 0.01)];
const STIFFNESS: f64 = 1e-5;

/// The knots along one parameter.
struct Axis {
    knots: Knots,
    count: usize,
}

impl Axis {
    /// A mesh has more vertices where it bends more, so the knots follow the samples' `places`.
    fn new(spans: usize, is_closed: bool, places: &Sorted) -> Option<Self> {
        let (range, count) = if is_closed { ([0.0, 1.0], spans) } else { ([-MARGIN, 1.0 + MARGIN], spans + 3) };
        let knot = |at: usize| match at as f64 / spans as f64 {
            share if at.is_multiple_of(spans) => (lerp(range, share), if is_closed { 1 } else { 4 }),
            share => (lerp([places.quantile(share).clamp(0.0, 1.0), share], EVEN), 1),
        };
        Some(Self { knots: Knots::new(3, &Vec::from_iter((0..=spans).map(knot)), is_closed, count)?, count })
    }

    fn basis(&self, at: f64) -> [(usize, f64); 4] {
        let mut values = [[0.0; 2]; 4];
        let first = self.knots.basis(at, &mut values);
        [0, 1, 2, 3].map(|k| ((first + k) % self.count, values[k][0]))
    }

    /// Each divided difference of some order, as control points and their weights. It counts in the spacing of those points.
    fn differences(&self, order: usize) -> Vec<Vec<(usize, f64)>> {
        let flat = self.knots.flat();
        let place = |at: usize| flat[at + 1..at + 4].iter().sum::<f64>() / 3.0;
        let weight = |first: usize, own: usize| {
            let spacing = (place(first + order) - place(first)) / order as f64;
            (first..=first + order)
                .filter(|&other| other != own)
                .map(|other| spacing / (place(own) - place(other)))
                .product::<f64>()
                * [1.0, 1.0, 2.0, 6.0][order]
        };
        let firsts = 0..if self.knots.is_periodic() { self.count } else { self.count - order };
        firsts
            .map(|first| (first..=first + order).map(|own| (own % self.count, weight(first, own))).collect())
            .collect()
    }
}

/// The first samples are `sure`.
fn solved(axes: &[Axis; 2], samples: &[(Vec2, Vec3)], sure: usize) -> Option<SplineSurface> {
    let (columns, origin) = (axes[1].count, samples[0].1);
    let product = |us: &[(usize, f64)], vs: &[(usize, f64)]| {
        Vec::from_iter(us.iter().flat_map(|u| vs.iter().map(|v| (u.0 * columns + v.0, u.1 * v.1))))
    };
    let mut squares = SparseSquares::new(axes[0].count * columns);
    for (at, (place, point)) in samples.iter().enumerate() {
        squares.add(
            &product(&axes[0].basis(place.x), &axes[1].basis(place.y)),
            (point - origin).into(),
            if at < sure { 1.0 } else { FACETS },
        );
    }
    let stiffness = STIFFNESS * (samples.len() as f64 / (axes[0].count * columns) as f64).max(1.0).powi(2);
    for ([u, v], weight) in PENALTIES {
        let (us, vs) = (axes[0].differences(u), axes[1].differences(v));
        us.iter().for_each(|u| vs.iter().for_each(|v| squares.add(&product(u, v), [0.0; 3], stiffness * weight)));
    }
    let rows = Vec::from_iter(
        squares
            .solve()?
            .chunks(columns)
            .map(|row| row.iter().map(|&point| (origin + Vec3::from(point)).extend(1.0)).collect()),
    );
    Some(SplineSurface::new([0, 1].map(|k| axes[k].knots.clone()), &rows))
}

/// Moves each sample's place towards the foot of its point, and gives the heights that are left.
fn reseat(surface: &SplineSurface, samples: &mut [(Vec2, Vec3)], is_band: bool) -> Vec<f64> {
    let height = |(place, point): &mut (Vec2, Vec3)| {
        let [on, along_u, along_v] = surface.at(*place);
        let step = least_squares(along_u, along_v, *point - on, 1e-9).map(|each| each.clamp(-0.02, 0.02));
        let inside = |value: f64| value.clamp(-MARGIN / 2.0, 1.0 + MARGIN / 2.0);
        *place = Vec2::new(
            if is_band { (place.x + step.x).rem_euclid(1.0) } else { inside(place.x + step.x) },
            inside(place.y + step.y),
        );
        (*point - on).dot(unit(along_u.cross(along_v))).abs()
    };
    samples.iter_mut().map(height).collect()
}

/// How far the normal turns on the way along each parameter, and the mean sagitta of the facets.
fn bending(skin: &Skin, triangles: &[u32], chart: &Chart) -> (Vec2, f64) {
    let (own, mut turn, mut sagittas) = (rustc_hash::FxHashSet::from_iter(triangles), Vec2::zero(), Vec::new());
    for (triangle, k) in triangles.iter().flat_map(|&triangle| [0, 1, 2].map(|k| (triangle, k))) {
        let (other, [from, to]) = (skin.links(triangle)[k], skin.side(triangle, k));
        if other > triangle && own.contains(&other) {
            let (fold, along) = (
                angle_between(skin.normal(triangle), skin.normal(other)),
                chart.places[chart.numbers[&to]] - chart.places[chart.numbers[&from]],
            );
            turn += Vec2::new(along.y, if chart.is_band { nearest_turn(along.x, 0.0, 1.0) } else { along.x })
                .map(f64::abs)
                * fold;
            sagittas.push(fold * skin.height(triangle).min(skin.height(other)) / 8.0);
        }
    }
    (turn, rms(sagittas))
}

/// Points of a border's curve between its vertices, on the primitive beyond it if there is one. They hold the surface to its edge.
fn between(border: &Border, beyond: Option<&Primitive>, chart: &Chart, grain: Grain) -> Vec<(Vec2, Vec3)> {
    let Some(path) = guide(border.points.clone(), border.is_ring, grain.sagitta()) else { return Vec::new() };
    let sample = |(at, share): (usize, f64)| {
        let [from, mut to] = [at, at + 1].map(|at| chart.places[chart.numbers[&border.vertices[at]]]);
        to.x = if chart.is_band { nearest_turn(to.x, from.x, 1.0) } else { to.x };
        let point =
            path.curve().point(path.nearest(border.points[at] * (1.0 - share) + border.points[at + 1] * share).0);
        (from + (to - from) * share, beyond.map_or(point, |own| point - own.normal(point) * own.height(point)))
    };
    (0..border.points.len() - 1).flat_map(|at| [0.25, 0.5, 0.75].map(|share| (at, share))).map(sample).collect()
}

/// `borders` are its own, each with the primitive beyond it.
pub fn fitted(
    skin: &Skin,
    triangles: &[u32],
    borders: &[(&Border, Option<&Primitive>)],
    grain: Grain,
) -> Result<Surface> {
    let refusal = |why: &str| {
        Error::at(format!("a freeform region of {} triangles {why}", triangles.len()), super::place_of(skin, triangles))
    };
    let chart = Chart::new(skin, triangles).map_err(refusal)?;
    let all =
        Vec::from_iter(chart.places.iter().zip(&chart.vertices).map(|(&place, &vertex)| (place, skin.point(vertex))));
    let edges =
        borders.iter().filter(|_| !grain.is_dense).flat_map(|(border, beyond)| between(border, *beyond, &chart, grain));
    let all = Vec::from_iter(all.into_iter().chain(edges));
    let (mut samples, (turn, sagitta)) = (thinned(&all, MOST_SAMPLES), bending(skin, triangles, &chart));
    let turn = turn.map(|turn| if grain.is_dense { turn.min(TAU) } else { turn });
    let places = [0, 1].map(|k| Sorted::from_iter(samples.iter().map(|sample| sample.0[k])));
    let mut normals = vec![Vec3::zero(); chart.vertices.len()];
    for (triangle, k) in triangles.iter().flat_map(|&triangle| [0, 1, 2].map(|k| (triangle, k))) {
        let [own, next, last] = [0, 1, 2].map(|step| skin.corners(triangle)[(k + step) % 3]);
        normals[chart.numbers[&skin.vertices(triangle)[k]]] +=
            skin.normal(triangle) * angle_between(next - own, last - own);
    }
    let middle = |triangle: u32| {
        let [a, b, c] = skin.vertices(triangle).map(|vertex| chart.places[chart.numbers[&vertex]]);
        let beside =
            |other: Vec2| Vec2::new(if chart.is_band { nearest_turn(other.x, a.x, 1.0) } else { other.x }, other.y);
        // Halfway to the tangent planes at its corners, where a quadric would be.
        let lift = |vertex: u32| {
            Some(unit(normals[chart.numbers[&vertex]]))
                .map(|normal| normal * (skin.point(vertex) - skin.middle(triangle)).dot(normal))
        };
        (
            (a + beside(b) + beside(c)) / 3.0,
            skin.middle(triangle) + skin.vertices(triangle).into_iter().filter_map(lift).sum::<Vec3>() / 6.0,
        )
    };
    let sure = samples.len();
    samples.extend(thinned(triangles, MOST_SAMPLES / 2).into_iter().map(middle));
    let mut best = None::<(SplineSurface, f64)>;
    for fineness in (0..).map(|level| 0.7 * 1.5f64.powi(level)) {
        let spans =
            |k: usize| ((fineness * (0.3 + turn[k])).ceil() as usize).max(if k == 0 && chart.is_band { 6 } else { 1 });
        let Some((u, v)) = Axis::new(spans(0), chart.is_band, &places[0]).zip(Axis::new(spans(1), false, &places[1]))
        else {
            break;
        };
        if best.is_some() && u.count * v.count > MOST_CONTROLS.min(100 + 10 * chart.vertices.len()) {
            break;
        }
        let (axes, mut heights) = ([u, v], Vec::new());
        let mut surface = None;
        for _ in 0..3 {
            surface = solved(&axes, &samples, sure);
            heights =
                surface.as_ref().map_or(vec![f64::INFINITY], |surface| reseat(surface, &mut samples, chart.is_band));
        }
        let Some(surface) = surface else { break };
        let (worst, usual) = (most(heights.iter().take(sure).copied()), rms(heights.iter().take(sure).copied()));
        let score = worst + most(heights);
        best = best.filter(|old| old.1 <= score).or(Some((surface, score)));
        if worst <= sagitta * if grain.is_dense { 1.0 } else { 0.1 } || usual <= 1.1 * grain.noise {
            break;
        }
    }
    let (surface, _) = best.ok_or_else(|| refusal("has no spline"))?;
    let window = Rect([0, 1].map(|k| surface.knots[k].domain()));
    Ok(Freeform::surface(Form::Spline(surface), window))
}
