//! The curves along which a face turns away from a viewer. They may run on past the face.

use crate::geometry::fit::fit;
use crate::geometry::{Curve, Path, Surface, sample_lines};
use crate::numeric::roots::root;
use crate::numeric::tolerance::{FREEFORM_FIT, NOT_ZERO, PARALLEL, SLACK, SMALLEST};
use crate::numeric::*;
use crate::topology::Face;
use std::collections::BTreeMap;

/// A face is searched on a grid of at least this many lines each way.
const LINES: usize = 24;
/// A normal leans to the viewer by less than this only by rounding.
const EDGE_ON: f64 = 1e-7;
/// A share of a cell, over which a contour is straight.
const HAIR: f64 = 1e-4;

/// A side of a cell of the grid: its first corner, and the axis that it runs along.
type Side = ([usize; 2], usize);

/// The chains of points at which a function on a grid changes its sign. They are in units of the grid's cells. Where it is 0 on the
/// border it has the sign that it has just inside: a contour that is the border of a face is one of its edges already.
fn chains(counts: [usize; 2], value: &dyn Fn(Vec2) -> f64) -> Vec<Vec<Vec2>> {
    let place = |corner: [usize; 2]| Vec2::from(corner.map(|at| at as f64));
    let signed = |place: Vec2| match value(place) {
        own if own.abs() > EDGE_ON => own,
        own => (own.abs() + NOT_ZERO).copysign(value(inward(place, counts, 0.01))),
    };
    let values = Vec::from_iter((0..counts[0]).map(|i| Vec::from_iter((0..counts[1]).map(|j| signed(place([i, j]))))));
    let ends = |(corner, axis): Side| [0, 1].map(|step| values[corner[0] + step * (1 - axis)][corner[1] + step * axis]);
    let crossing = |side: Side| {
        let at = |share: f64| place(side.0) + [Vec2::unit_x(), Vec2::unit_y()][side.1] * share;
        let within = |depth: f64| {
            root(|share| value(inward(at(share), counts, depth)), (0.0, ends(side)[0]), (1.0, ends(side)[1]))
        };
        // On a border that is a contour itself, the place is where the chain is heading from just inside.
        let is_edge_on = [0.0, 1.0].iter().all(|&share| value(at(share)).abs() <= EDGE_ON);
        at(if is_edge_on { 2.0 * within(HAIR) - within(2.0 * HAIR) } else { within(0.0) })
    };
    let mut links: BTreeMap<Side, Vec<Side>> = BTreeMap::new();
    for (i, j) in (1..counts[0]).flat_map(|i| (1..counts[1]).map(move |j| (i - 1, j - 1))) {
        let sides = [([i, j], 0), ([i + 1, j], 1), ([i, j + 1], 0), ([i, j], 1)].into_iter();
        let mut crossed = Vec::from_iter(sides.filter(|&side| (ends(side)[0] < 0.0) != (ends(side)[1] < 0.0)));
        if crossed.len() == 4 && (value(place([i, j]) + Vec2::new(0.5, 0.5)) < 0.0) != (values[i][j] < 0.0) {
            crossed.rotate_left(1);
        }
        for pair in crossed.chunks(2) {
            (0..2).for_each(|end| links.entry(pair[end]).or_default().push(pair[1 - end]));
        }
    }
    let mut starts = Vec::from_iter(links.keys().copied());
    starts.sort_by_key(|side| links[side].len());
    let walk = |mut at: Side| {
        let mut sides = vec![at];
        while let Some(next) = links.get_mut(&at).and_then(Vec::pop) {
            links.entry(next).or_default().retain(|&other| other != at);
            at = next;
            sides.push(at);
        }
        (sides.len() > 1).then(|| sides.into_iter().map(crossing).collect())
    };
    starts.into_iter().filter_map(walk).collect()
}

fn traced(face: &Face, toward: Vec3) -> Option<Vec<Path>> {
    let (surface, rect) = (face.surface(), face.rect());
    let counts = sample_lines(surface, &rect, LINES).map(|lines| 2 * lines.len());
    let uv = |place: Vec2| rect.at(place.x / (counts[0] - 1) as f64, place.y / (counts[1] - 1) as f64);
    let facing = |place: Vec2| surface.normal(uv(place)).dot(toward);
    let is_edge_on = |at: usize| facing(Vec2::new((at % counts[0]) as f64, (at / counts[0]) as f64)).abs() < EDGE_ON;
    if (0..counts[0] * counts[1]).all(is_edge_on) {
        return Some(Vec::new());
    }
    let path = |mut places: Vec<Vec2>| {
        places.dedup_by(|a, b| surface.point(uv(*a)).distance(surface.point(uv(*b))) < SMALLEST);
        // Its parameter is the length of chords between those, and its points are found across them.
        let mut breaks = vec![0.0];
        places.windows(2).for_each(|pair| breaks.push(breaks[breaks.len() - 1] + pair[0].distance(pair[1])));
        let point = |t: f64| {
            let at = breaks.partition_point(|&own| own <= t).clamp(1, breaks.len() - 1);
            let (chord, share) = (places[at] - places[at - 1], (t - breaks[at - 1]) / (breaks[at] - breaks[at - 1]));
            let place = |aside: f64| places[at - 1] + chord * share + Vec2::new(-chord.y, chord.x) * aside;
            let ends = [-0.5, 0.5].map(|aside| (aside, facing(place(aside))));
            let is_known = facing(place(0.0)).abs() < SLACK / 1e3 || share == 0.0 || share == 1.0;
            let aside = if is_known {
                Some(0.0)
            } else {
                (ends[0].1 * ends[1].1 < 0.0).then(|| root(|aside| facing(place(aside)), ends[0], ends[1]))
            };
            Some(surface.point(uv(place(aside?))))
        };
        let whole = (places.len() > 1).then(|| fit(&breaks, point, |a, b| a.distance(b) / FREEFORM_FIT));
        whole.map(|curve| Some(Path::new(curve?, [0.0, breaks[breaks.len() - 1]])))
    };
    chains(counts, &facing).into_iter().filter_map(path).collect()
}

/// A place of a grid, moved in by `depth` if it is on the border.
fn inward(place: Vec2, counts: [usize; 2], depth: f64) -> Vec2 {
    [0, 1].map(|axis| place[axis].clamp(depth, counts[axis] as f64 - 1.0 - depth)).into()
}

/// Those of a face that is seen along a unit vector, unless one cannot be followed.
pub fn contours(face: &Face, toward: Vec3) -> Option<Vec<Path>> {
    let (surface, Rect([us, vs])) = (face.surface(), face.rect());
    let seen = surface.frame().map_or(Vec3::zero(), |frame| frame.local_vector(toward));
    let (azimuth, aside) = (seen.y.atan2(seen.x), seen.truncate().magnitude());
    let meridians = |half: f64| {
        let turns = [azimuth + half, azimuth - half].map(|u| us[0] + (u - us[0]).rem_euclid(TAU));
        turns.into_iter().filter(|&u| aside > PARALLEL && u <= us[1]).map(|u| surface.iso(0, u, vs))
    };
    let parallels = |first: f64| {
        let turns = [first, first + PI].map(|v| vs[0] + (v - vs[0]).rem_euclid(TAU));
        turns.into_iter().filter(|&v| v <= vs[1]).map(|v| surface.iso(1, v, us))
    };
    match *surface {
        Surface::Plane(_) => Some(Vec::new()),
        Surface::Cylinder { .. } => meridians(FRAC_PI_2).collect(),
        Surface::Cone { angle, .. } => meridians((angle.tan() * seen.z / aside).acos()).collect(),
        Surface::Sphere { frame, radius } => {
            Some(vec![Path::new(Curve::Circle { frame: Frame::new(frame.origin, toward), radius }, [0.0, TAU])])
        }
        Surface::Torus { .. } if aside <= PARALLEL => parallels(0.0).collect(),
        Surface::Torus { .. } if seen.z.abs() <= PARALLEL => meridians(FRAC_PI_2).chain(parallels(FRAC_PI_2)).collect(),
        _ => traced(face, toward),
    }
}
