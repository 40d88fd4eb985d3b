//! Exploded views: the instances are stacked along one axis, in an order in which they could be put together.

use crate::Error;
use kernel_adapter::numeric::search::BoxIndex;
use kernel_adapter::numeric::*;
use kernel_adapter::query::Gauge;
use kernel_adapter::topology::originals;
use kernel_adapter::{Bounds, Shape, SurfaceType, Transform};
use std::collections::{BTreeMap, BTreeSet};

const MOST_FACTOR: f64 = 100.0;
/// The gap between two in a stack, as a share of the wider one's width.
const GAP: f64 = 0.25;
/// Rays start from this many points of a part, this share of its size under its faces.
const RAYS: usize = 48;
const SUNK: f64 = 1e-3;
/// Directions are told apart by this many steps in each coordinate.
const DIRECTION_STEPS: f64 = 1000.0;

/// The areas of some faces, by the direction that each goes by.
#[derive(Default)]
struct Leanings(BTreeMap<[i32; 3], (Vec3, f64)>);

impl Leanings {
    fn add(&mut self, way: Vec3, area: f64) {
        let key = |way: Vec3| [way.z, way.y, way.x].map(|part| (part * DIRECTION_STEPS).round() as i32);
        let way = if key(way) > key(-way) { way } else { -way };
        self.0.entry(key(way)).or_insert((way, 0.0)).1 += area;
    }

    fn of(part: &Shape) -> Self {
        let mut all = Self::default();
        for face in part.faces() {
            let axis = face.axis().filter(|_| face.surface_type() != SurfaceType::Sphere).map(|axis| axis.1);
            face.normal().or(axis).into_iter().for_each(|way| all.add(way, face.area()));
        }
        all
    }
}

/// The direction that most of the area is square to or goes round. Of equal ones, the steepest.
fn main_axis(instances: &[&Shape], parts: &[&Shape], part_of: &[usize]) -> Vec3 {
    let (own, mut all) = (map_all(parts, |part| Leanings::of(part)), Leanings::default());
    for (instance, &part) in instances.iter().zip(part_of) {
        own[part].0.values().for_each(|&(way, area)| all.add(instance.original().1.direction(way), area));
    }
    let weight = |(way, area): &(Vec3, f64)| area * (1.0 + way.z / DIRECTION_STEPS);
    all.0.into_values().max_by(|a, b| weight(a).total_cmp(&weight(b))).map_or(Vec3::unit_z(), |best| best.0)
}

/// For each pair of instances that stand over each other, the one that belongs lower, the other, and how strongly.
fn precedences(
    instances: &[&Shape],
    (parts, part_of): (&[&Shape], &[usize]),
    boxes: &[Bounds],
    axis: Vec3,
) -> Result<Vec<(usize, usize, usize)>, Error> {
    let gauges = map_all(parts, |part| Gauge::new(part)).into_iter().collect::<Result<Vec<_>, _>>()?;
    let inner = |(gauge, part): (&Gauge, &&Shape)| {
        let depth = SUNK * part.rough_box().diagonal();
        Vec::from_iter(gauge.scatter(RAYS).iter().map(|spot| spot.point - spot.normal * depth))
    };
    let points = Vec::from_iter(gauges.iter().zip(parts).map(inner));
    let blocked = |moving: usize, still: usize, way: Vec3| {
        let (out, back) = (instances[moving].original().1, instances[still].original().1.inverse());
        let hits = |point: &&Vec3| {
            gauges[part_of[still]].cast(back.point(out.point(**point)), back.direction(way), |_| true).is_some()
        };
        points[part_of[moving]].iter().filter(hits).count()
    };
    // Seen along the axis, and shrunk so that those which only stand side by side are apart.
    let plan = |own: &Bounds| {
        Bounds::of([SUNK, 1.0 - SUNK].map(|share| (own.min + own.size() * share).truncate().extend(0.0)))
    };
    let pairs = Vec::from_iter(BoxIndex::new(boxes.iter().map(plan)).pairs());
    let is_nested = |a: usize, b: usize| boxes[a].max.z > boxes[b].min.z && boxes[b].max.z > boxes[a].min.z;
    Ok(map_all(&pairs, |&(a, b)| {
        let [down, up] =
            [-axis, axis].map(|way| if is_nested(a, b) { blocked(b, a, way) + blocked(a, b, -way) } else { 0 });
        let rests_on_a = if down == up { boxes[a].center().z <= boxes[b].center().z } else { down > up };
        let strength = if is_nested(a, b) { down.abs_diff(up) } else { 1 };
        if rests_on_a { (a, b, strength) } else { (b, a, strength) }
    }))
}

/// How far each goes along the axis, so that it is clear of those under it. Where precedences form a ring, the weakest give way.
fn lifts(boxes: &[Bounds], precedences: &[(usize, usize, usize)]) -> Vec<f64> {
    let (mut held, mut others) = (vec![0; boxes.len()], vec![Vec::new(); boxes.len()]);
    for &(lower, upper, strength) in precedences {
        held[upper] += strength;
        others[lower].push((upper, strength));
        others[upper].push((lower, 0));
    }
    let (mut waiting, mut lifts) = (BTreeSet::from_iter(held.iter().copied().zip(0..)), vec![0.0; boxes.len()]);
    let width = |at: usize| boxes[at].size().truncate().magnitude();
    while let Some((_, next)) = waiting.pop_first() {
        for &(other, strength) in &others[next] {
            if waiting.remove(&(held[other], other)) {
                let top = boxes[next].max.z + lifts[next] + GAP * width(next).max(width(other));
                (held[other], lifts[other]) =
                    (held[other] - strength, f64::max(lifts[other], top - boxes[other].min.z));
                waiting.insert((held[other], other));
            }
        }
    }
    lifts
}

/// Shapes whose instances are pulled apart. With a factor of 1 each is just clear of the others.
pub fn exploded(shapes: &[Shape], factor: f64) -> Result<Vec<Shape>, Error> {
    if !(0.0..=MOST_FACTOR).contains(&factor) {
        return Err(Error::options(format!("explode must be from 0 to {MOST_FACTOR}, not {factor}")));
    }
    let instances = Vec::from_iter(shapes.iter().flat_map(Shape::instances));
    let (parts, part_of) = originals(instances.iter().copied());
    let axis = main_axis(&instances, &parts, &part_of);
    let frame = Frame::new(Vec3::zero(), axis);
    let upright = |instance: &&Shape| {
        let (part, by) = instance.original();
        Bounds::of(part.rough_box().corners().map(|corner| frame.local(by.point(corner))))
    };
    let boxes = Vec::from_iter(instances.iter().map(upright));
    let mut lifts = lifts(&boxes, &precedences(&instances, (&parts, &part_of), &boxes, axis)?).into_iter();
    let mut whole = |shape: &Shape| {
        let moved =
            |(instance, lift): (&Shape, f64)| instance.transformed(&Transform::translation(axis * (lift * factor))?);
        Shape::compound(&shape.instances().iter().zip(&mut lifts).map(moved).collect::<Result<Vec<_>, _>>()?)
    };
    Ok(shapes.iter().map(&mut whole).collect::<Result<_, _>>()?)
}
