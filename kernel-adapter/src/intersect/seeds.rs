//! Points from which to follow the branches of an intersection that no face edge leads to.

use super::pair::{Pair, drop_onto};
use crate::geometry::{Probe, Surface, sample_lines};
use crate::numeric::roots::{descend, minimum, root};
use crate::numeric::tolerance::{SLACK, noise};
use crate::numeric::*;
use crate::topology::{Bounded, Face};

/// A point on each branch that leaves `center`, where the surfaces touch or one has an apex. They are where a small
/// ring round it on one surface passes through the other, so the order of the contact does not matter.
pub fn around(pair: &Pair, center: Vec3, radius: f64) -> Vec<Vec3> {
    const SAMPLES: usize = 48;
    let apex = |i: usize| Some((i, apex_at(pair.faces[i].surface(), center, 10.0 * pair.tolerance)?));
    let apex = apex(0).or_else(|| apex(1));
    let on = apex.map_or(0, |apex| apex.0);
    let (surface, mut probes) = (pair.faces[on].surface(), pair.probes());
    let frame = Frame::new(center, probes[on].signed_distance(center).normal);
    probes[1 - on].signed_distance(center);
    let ring = |angle: f64| match (apex, surface) {
        (Some((_, pole)), _) => {
            let window =
                if let Surface::Freeform(freeform) = surface { freeform.window().0[1 - pole.axis] } else { [0.0, TAU] };
            let mut uv = Vec2::zero();
            (uv[pole.axis], uv[1 - pole.axis]) = (pole.value, lerp(window, angle.rem_euclid(TAU) / TAU));
            uv[pole.axis] -= sign(pole.high) * radius / surface.at(uv)[1 + pole.axis].magnitude();
            surface.point(uv)
        }
        _ => drop_onto(&mut probes[on].clone(), center + frame.radial(angle).0 * radius),
    };
    let height = |angle: f64| probes[1 - on].clone().signed_distance(ring(angle)).height;
    let angles = (0..SAMPLES + 2).map(|i| (i as f64 + 0.31) * TAU / SAMPLES as f64);
    let samples: Vec<(f64, f64)> = angles.map(|angle| (angle, height(angle))).collect();
    let clear = 100.0 * noise(center);
    let mut brackets = Vec::new();
    for three in samples.windows(3) {
        let (a, b, c) = (three[0], three[1], three[2]);
        if a.1 * b.1 < 0.0 && a.1.abs().max(b.1.abs()) > clear {
            brackets.push((a, b));
        } else if b.1 * c.1 > 0.0 && b.1.abs() < a.1.abs() && b.1.abs() <= c.1.abs() {
            // Two branches that leave in one direction pass between the same samples.
            let (angle, dip) = minimum(|angle| height(angle) * b.1.signum(), [a.0, c.0]);
            if dip < -clear {
                brackets.extend([a, c].map(|side| (side, (angle, dip * b.1.signum()))));
            }
        }
    }
    brackets.into_iter().map(|(a, b)| ring(root(height, a, b))).collect()
}

/// A pole at which the surface has no tangent plane.
pub fn apex_at(surface: &Surface, point: Vec3, reach: f64) -> Option<crate::geometry::Pole> {
    surface.pole_at(point, reach).filter(|_| !matches!(surface, Surface::Sphere { .. }))
}

/// Points on every branch inside those parts of the faces. A closed loop either crosses a grid laid over a face, or goes round a
/// hollow of the height above the other surface, which is found by walking downhill.
pub fn all_over(pair: &Pair, parts: [Rect; 2]) -> Vec<Vec3> {
    let worth_a_grid = |i: usize| {
        let (own, other) = (pair.faces[i].surface(), pair.faces[1 - i].surface());
        !own.is_plane() && (!own.is_analytic() || other.is_analytic())
    };
    (0..2)
        .filter(|&i| worth_a_grid(i))
        .flat_map(|i| on_grid(pair, pair.faces[i].surface(), parts[i], pair.faces[1 - i]))
        .collect()
}

fn on_grid(pair: &Pair, surface: &Surface, rect: Rect, other: &Face) -> Vec<Vec3> {
    let [us, vs] = sample_lines(surface, &rect, 12);
    let (rows, columns) = (us.len(), vs.len());
    let uv = |k: usize| Vec2::new(us[k / columns], vs[k % columns]);
    let points = surface.lattice_points(&us, &vs);
    let neighbours = |k: usize| {
        let (i, j) = (k / columns, k % columns);
        [
            (i > 0).then(|| k - columns),
            (j > 0).then(|| k - 1),
            (i + 1 < rows).then_some(k + columns),
            (j + 1 < columns).then_some(k + 1),
        ]
    };
    let reach = |k: usize| {
        1.5 * neighbours(k).into_iter().flatten().map(|n| points[n].distance2(points[k])).fold(0.0, greater).sqrt()
    };
    let (bounds, reaches) = (other.bounding_box(), Vec::from_iter((0..points.len()).map(reach)));
    let is_near = |k: usize| Bounds::ball(points[k], reaches[k]).overlaps(&bounds);
    let may_reach = |&k: &usize| match other.surface() {
        Surface::Freeform(freeform) => is_near(k) && freeform.may_reach(points[k], reaches[k]),
        _ => is_near(k),
    };
    let near = Vec::from_iter((0..points.len()).filter(may_reach));
    let (measured, mut known) =
        (map_all(&near, |&k| other.surface().signed_distance(points[k])), vec![None; points.len()]);
    near.iter().zip(&measured).for_each(|(&k, signed)| known[k] = Some(signed.height));
    let mut height_at = |k: usize| {
        is_near(k).then(|| *known[k].get_or_insert_with(|| other.surface().signed_distance(points[k]).height))
    };
    let between = |a: Vec2, from: f64, b: Vec2, to: f64| {
        let (mut probe, at) = (Probe::new(other.surface()), |s: f64| surface.point(a + (b - a) * s));
        at(root(|s| probe.height(at(s)).height, (0.0, from), (1.0, to)))
    };
    let mut seeds = Vec::new();
    for (k, signed) in near.into_iter().zip(measured).filter(|(k, signed)| signed.distance <= reaches[*k]) {
        let (height, mut lowest) = (signed.height, true);
        for (n, beside) in neighbours(k).into_iter().flatten().filter_map(|n| Some((n, height_at(n)?))) {
            let crosses = (height < 0.0) != (beside < 0.0);
            if crosses && n > k && (height - beside).abs() > pair.tolerance {
                seeds.push(between(uv(k), height, uv(n), beside));
            }
            // Of equal heights, as along a valley floor, only the first counts.
            lowest &= !crosses && height.abs() < beside.abs() + SLACK * sign(n > k);
        }
        if lowest {
            let (mut probe, side) = (Probe::new(other.surface()), height.signum());
            let inside = |uv: Vec2| {
                Vec2::from([0, 1].map(|axis| match surface.period(axis) {
                    Some(_) => uv[axis],
                    None => uv[axis].max(rect.0[axis][0]).min(rect.0[axis][1]),
                }))
            };
            let hollow = |uv: Vec2| {
                let [point, du, dv] = surface.at(inside(uv));
                let signed = probe.signed_distance(point);
                (signed.height * side, Vec2::new(du.dot(signed.normal), dv.dot(signed.normal)) * side)
            };
            let cell = Vec2::new(rect.width(0) / rows as f64, rect.width(1) / columns as f64);
            let (deepest, depth) = descend(hollow, uv(k), cell, -pair.tolerance);
            if depth < -pair.tolerance {
                seeds.push(between(uv(k), height, inside(deepest), depth * side));
            }
        }
    }
    seeds
}
