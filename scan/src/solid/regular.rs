//! Makes exact what the noise alone has hidden: tangents first, then directions, then sizes and places.
//!
//! Each number has a *window*: how much it can change before its face leaves its points. Numbers whose windows meet become one,
//! and take a round value if there is one in the window that is unlikely to be there by chance. Places count in the part's own
//! axes, so its pose does not matter.

use super::contact::Contact;
use super::layout::Layout;
use super::relations::{Evidence, Measure, Relation, System, nudge};
use crate::fit::{Grain, Kind, Primitive, Region};
use crate::numbers::{centroid, least_by, sort_by_number, thinned};
use crate::skin::Skin;
use kernel_adapter::numeric::*;
use nalgebra::{SMatrix, SVector};
use std::collections::BTreeMap;

/// The steps of round lengths, in mm or inches, and of round angles, in degrees.
const ROUND_LENGTHS: [f64; 10] = [5.0, 1.0, 0.5, 0.25, 0.125, 0.1, 0.0625, 0.05, 0.01, 0.001];
const ROUND_ANGLES: [f64; 4] = [15.0, 5.0, 1.0, 0.5];
/// A taper is given by its slope as often as by its angle.
const ROUND_SLOPES: [f64; 5] = [0.25, 1.0 / 12.0, 0.05, 1.0 / 48.0, 1.0 / 160.0];
/// A step counts only if it is this many times the window.
const UNLIKELY: f64 = 12.0;
/// No direction is turned by more than this, in radians.
const WIDEST_TURN: f64 = 0.05;

fn round(value: f64, window: f64, steps: &[f64]) -> Option<f64> {
    let nearest = steps.iter().filter(|&&step| step >= UNLIKELY * window).map(|step| (value / step).round() * step);
    nearest.into_iter().find(|near| (near - value).abs() <= window)
}

fn round_angle(angle: f64, window: f64) -> Option<f64> {
    round(angle.to_degrees(), window.to_degrees(), &ROUND_ANGLES).map(f64::to_radians)
}

/// A number or a direction of a face, with its window.
#[derive(Clone, Copy)]
struct Reading<T> {
    face: usize,
    measure: Measure,
    value: T,
    window: f64,
}

/// Each reading joins the nearest surer one that is within both windows. The surest of a class comes first.
fn classes<T: Copy>(mut readings: Vec<Reading<T>>, apart: impl Fn(T, T) -> f64) -> Vec<Vec<Reading<T>>> {
    sort_by_number(&mut readings, |reading| reading.window);
    let mut classes = Vec::<Vec<Reading<T>>>::new();
    for reading in readings {
        let near =
            classes.iter_mut().filter(|class| apart(class[0].value, reading.value) <= class[0].window + reading.window);
        match least_by(near, |class| apart(class[0].value, reading.value)) {
            Some(class) => class.push(reading),
            None => classes.push(vec![reading]),
        }
    }
    classes
}

fn mean_way(class: &[Reading<Vec3>]) -> Vec3 {
    unit(class.iter().map(|each| each.value * (each.value.dot(class[0].value).signum() / each.window.powi(2))).sum())
}

impl System<'_> {
    /// Of a function of a face.
    fn window(&self, face: usize, of: impl Fn(&Primitive) -> f64) -> f64 {
        let (own, Evidence { points, arm, play, .. }) = (&self.primitives[face], self.evidence[face]);
        let rates =
            SVector::<f64, 7>::from_fn(|k, _| (of(&own.stepped(&nudge(k, 1e-6 * arm), *arm)) - of(own)) / (1e-6 * arm));
        let stiffness = (own.equations(points, *arm).matrix + SMatrix::identity() * 1e-10).cholesky();
        stiffness.map_or(f64::INFINITY, |stiffness| play * rates.dot(&stiffness.solve(&rates)).sqrt())
    }

    fn reading(&self, face: usize, measure: Measure) -> Reading<f64> {
        let window = self.window(face, |own| measure.of(own)).min(0.05 * self.evidence[face].arm);
        Reading { face, measure, value: measure.of(&self.primitives[face]), window }
    }

    fn of_kinds(&self, kinds: &[Kind]) -> impl Iterator<Item = usize> {
        (0..self.primitives.len()).filter(|&face| kinds.contains(&self.primitives[face].kind))
    }

    /// The contact along a border, if its two faces alone can be tangent there.
    fn tangent(&self, border: usize, layout: &Layout) -> Option<Relation> {
        let faces = layout.borders[border].faces;
        let arm = self.evidence.get(faces[0])?.arm.min(self.evidence.get(faces[1])?.arm);
        let mut contact = Contact::along(&layout.borders[border], &self.primitives, arm)?;
        let faces = std::mem::replace(&mut contact.faces, [0, 1]);
        let (evidence, primitives) =
            (faces.map(|face| self.evidence[face]).into(), faces.map(|face| self.primitives[face]).into());
        let mut pair = System { evidence, primitives, relations: vec![Relation::Tangent(contact, border)] };
        let holds = pair.solve(0) == [0.0];
        contact.faces = faces;
        holds.then_some(Relation::Tangent(contact, border))
    }

    /// The part's own axes, and the relations between directions.
    fn directions(&self, areas: &[f64]) -> ([Vec3; 3], Vec<Relation>) {
        let reading = |face: usize| {
            let Frame { x, y, z, .. } = self.primitives[face].frame;
            let window = self.window(face, |own| own.frame.z.dot(x)).hypot(self.window(face, |own| own.frame.z.dot(y)));
            Reading { face, measure: Measure::Radius, value: z, window: window.min(WIDEST_TURN) }
        };
        let readings = self.of_kinds(&[Kind::Plane, Kind::Cylinder, Kind::Cone, Kind::Torus]).map(reading).collect();
        let mut classes = classes(readings, |a: Vec3, b| a.cross(b).magnitude());
        sort_by_number(&mut classes, |class| -class.iter().map(|each| areas[each.face]).sum::<f64>());
        let world = [Vec3::unit_x(), Vec3::unit_y(), Vec3::unit_z()];
        let squared = |class: &Vec<Reading<Vec3>>| {
            world
                .into_iter()
                .find(|axis| axis.cross(mean_way(class)).magnitude() <= class[0].window)
                .unwrap_or(mean_way(class))
        };
        let Some(main) = classes.first() else { return (world, Vec::new()) };
        let second =
            classes.iter().find(|class| mean_way(class).dot(mean_way(main)).abs() <= class[0].window + main[0].window);
        let frame = match second {
            Some(second) if second[0].window < main[0].window => {
                Frame::with_x(Vec3::zero(), squared(second), squared(main))
            }
            Some(second) => Frame::with_x(Vec3::zero(), squared(main), squared(second)),
            None => Frame::new(Vec3::zero(), squared(main)),
        };
        let (axes, mut relations) = ([frame.x, frame.y, frame.z], Vec::new());
        for class in &classes {
            let (way, window) =
                (mean_way(class), class[0].window + main[0].window.max(second.map_or(0.0, |second| second[0].window)));
            let square = Vec::from_iter((0..3).filter(|&k| way.dot(axes[k]).abs() <= window));
            let exact = match square[..] {
                [a, b] => Some(axes[3 - a - b]),
                [k] => {
                    let [x, y] = [1, 2].map(|step| axes[(k + step) % 3]);
                    round_angle(way.dot(y).atan2(way.dot(x)), window).map(|angle| x * angle.cos() + y * angle.sin())
                }
                _ => None,
            };
            match exact {
                Some(way) => relations.extend(class.iter().map(|each| Relation::Along(each.face, way))),
                None => {
                    relations.extend(square.iter().map(|&k| Relation::SquareTo(class[0].face, axes[k])));
                    relations.extend(class[1..].iter().map(|each| Relation::Parallel([class[0].face, each.face])));
                }
            }
        }
        (axes, relations)
    }

    /// The pairs of round faces that have one axis.
    fn coaxial(&self) -> Vec<Relation> {
        let reading = |face: usize| {
            let frame = self.primitives[face].frame;
            let window = self
                .reading(face, Measure::Place(frame.x))
                .window
                .hypot(self.reading(face, Measure::Place(frame.y)).window);
            Reading { face, measure: Measure::Radius, value: frame, window }
        };
        let apart = |a: Frame, b: Frame| match a.z.cross(b.z).magnitude() < tolerance::SLACK {
            true => across(b.origin - a.origin, a.z).magnitude(),
            false => f64::INFINITY,
        };
        let classes = classes(self.of_kinds(&[Kind::Cylinder, Kind::Cone, Kind::Torus]).map(reading).collect(), apart);
        classes
            .iter()
            .flat_map(|class| class[1..].iter().map(|each| Relation::Coaxial([class[0].face, each.face])))
            .collect()
    }

    /// The radii, the angles of cones, and the places along each axis. Each list has the numbers that might be equal.
    fn measures(&self, axes: [Vec3; 3]) -> [Vec<Reading<f64>>; 5] {
        let all = |kinds: &[Kind], measure: Measure| {
            Vec::from_iter(self.of_kinds(kinds).map(|face| self.reading(face, measure)))
        };
        let [x, y, z] = axes.map(|axis| {
            let has_place = |&face: &usize| match self.primitives[face] {
                Primitive { kind: Kind::Plane, frame, .. } => frame.z.cross(axis).magnitude() < tolerance::SLACK,
                Primitive { kind: Kind::Cylinder | Kind::Cone, frame, .. } => {
                    frame.z.dot(axis).abs() < tolerance::SLACK
                }
                _ => true,
            };
            self.of_kinds(&Kind::ALL).filter(has_place).map(|face| self.reading(face, Measure::Place(axis))).collect()
        });
        let radii =
            [all(&[Kind::Cylinder, Kind::Sphere, Kind::Torus], Measure::Radius), all(&[Kind::Torus], Measure::Second)];
        [radii.concat(), all(&[Kind::Cone], Measure::Second), x, y, z]
    }

    /// The relations that make numbers equal, and those that make them round.
    fn sizes(&self, axes: [Vec3; 3]) -> [Vec<Relation>; 2] {
        let (mut equal, mut rounded) = (Vec::new(), Vec::new());
        for (list, readings) in self.measures(axes).into_iter().enumerate() {
            let classes = classes(readings, |a: f64, b| (a - b).abs());
            let Some(surest) = classes.first().map(|class| class[0]) else { continue };
            // Places count from the surest, which is itself round if the part lies square to the world.
            let datum = (list > 1).then(|| match round(surest.value, surest.window, &ROUND_LENGTHS[..6]) {
                Some(value)
                    if axes[list - 2].x.abs().max(axes[list - 2].y.abs()).max(axes[list - 2].z.abs()) == 1.0 =>
                {
                    (value, 0.0)
                }
                _ => (surest.value, surest.window),
            });
            if let Some((zero, own)) = datum {
                let axis = axes[list - 2];
                let along = self
                    .of_kinds(&[Kind::Cone])
                    .filter(|&face| self.primitives[face].frame.z.cross(axis).magnitude() < tolerance::SLACK);
                rounded.extend(along.filter_map(|face| {
                    let [tip, rim] = [Measure::Tip(axis), Measure::RadiusBeside(axis * zero)]
                        .map(|measure| self.reading(face, measure));
                    let exact = |reading: Reading<f64>, zero: f64| {
                        Some(Relation::Is(
                            face,
                            reading.measure,
                            zero + round(reading.value - zero, reading.window + own, &ROUND_LENGTHS[..9])?,
                        ))
                    };
                    exact(tip, zero).or_else(|| exact(rim, 0.0))
                }));
            }
            for class in classes {
                let Reading { face, measure, value, window } = class[0];
                equal.extend(class[1..].iter().map(|each| Relation::Equal([face, each.face], [measure, each.measure])));
                let exact = match datum {
                    Some((zero, own)) => round(value - zero, window + own, &ROUND_LENGTHS).map(|length| zero + length),
                    None if list == 0 => {
                        round(2.0 * value, 2.0 * window, &ROUND_LENGTHS).map(|diameter| diameter / 2.0)
                    }
                    None => round_angle(value, window)
                        .or_else(|| round(value.tan(), window / value.cos().powi(2), &ROUND_SLOPES).map(f64::atan)),
                };
                rounded.extend(
                    exact
                        .filter(|&exact| datum.is_some() || exact != 0.0)
                        .map(|exact| Relation::Is(face, measure, exact)),
                );
            }
        }
        [equal, rounded]
    }
}

/// The regions' primitives, and by its number each border along which two are tangent.
pub fn regular(
    skin: &Skin,
    regions: &[Region],
    layout: &Layout,
    grain: Grain,
) -> (Vec<Primitive>, BTreeMap<usize, kernel_adapter::geometry::Curve>) {
    let known = map_all(regions, |region| {
        let points = Some(thinned(&region.inliers(skin, grain), 600))
            .filter(|points| !points.is_empty())
            .unwrap_or_else(|| skin.points_of(&region.triangles));
        let primitive = region.primitive.beside(centroid(&points));
        let rms = primitive.rms(&points);
        let play = rms.max(grain.noise) * f64::max(0.7, 6.0 / (points.len() as f64).sqrt());
        (primitive, Evidence { arm: primitive.arm(&points), play, most_rms: rms.hypot(2.5 * play), points })
    });
    let (primitives, evidence) = known.iter().map(|(primitive, evidence)| (*primitive, evidence)).unzip();
    let mut system = System { evidence, primitives, relations: Vec::new() };
    system.impose(
        map_all(&Vec::from_iter(0..layout.borders.len()), |&border| system.tangent(border, layout))
            .into_iter()
            .flatten()
            .collect(),
    );
    let (axes, directions) =
        system.directions(&Vec::from_iter(regions.iter().map(|region| skin.area_of(&region.triangles))));
    system.impose(directions);
    system.impose([system.coaxial(), std::mem::take(&mut system.sizes(axes)[0])].concat());
    system.impose(std::mem::take(&mut system.sizes(axes)[1]));
    let curve = |relation: &Relation| match relation {
        Relation::Tangent(contact, border) => Some((*border, contact.curve(&system.primitives[contact.faces[0]]))),
        _ => None,
    };
    (system.primitives.clone(), system.relations.iter().filter_map(curve).collect())
}
