//! The dimensions and callouts of a drawing that has no spec.
//!
//! Each kind has its own side of a view, so that none can run into another: positions below and to the left, as
//! ordinates from the corner, and callouts in a column on the right.

use super::view::{View, cross};
use super::{Layer, Marks, PEN, Part, on_layer};
use crate::camera::Side;
use crate::figure::*;
use kernel_adapter::geometry::Surface;
use kernel_adapter::numeric::tolerance::{NEAR, OBLIQUE, PARALLEL};
use kernel_adapter::numeric::*;
use kernel_adapter::query::features::{FoundHole, Mouth, Survey};

/// Drawings give sizes to this many mm, so places that are closer are one.
const SHOWN: f64 = 1e-3;
/// The gap in mm that is allowed for in a model's edges.
pub const GAP: f64 = 1e-4;

/// A side of a view gets no more ordinates than this, and a view no more callouts.
const MOST: usize = 24;

/// Holes that are alike, or one thread.
struct Group {
    lines: Vec<String>,
    axis: Vec3,
    /// Of the widest circle round each.
    radius: f64,
    places: Vec<Vec3>,
    /// Whether they look the same from the far side.
    reversible: bool,
}

pub struct Automatic {
    groups: Vec<Group>,
    /// A point of each thread that is on no hole, with its name and its axis.
    outside_threads: Vec<(Vec3, String, Vec3)>,
    bounds: Bounds,
}

fn mouth_lines(mouth: &Mouth, side: &str) -> Vec<String> {
    let bores = mouth
        .counterbores
        .iter()
        .map(|[diameter, depth]| format!("CBORE ⌀{} DEEP {}{side}", figures(*diameter), figures(*depth)));
    bores
        .chain(
            mouth.countersink.map(|[diameter, angle]| {
                format!("CSK ⌀{} × {}°{side}", figures(diameter), figures(angle.to_degrees()))
            }),
        )
        .collect()
}

fn group(hole: &FoundHole, thread: Option<&(usize, String, Option<f64>)>) -> Group {
    let reach = match (&hole.exit, hole.ends_in) {
        (Some(_), _) => "THRU".into(),
        (None, Some(bore)) => format!("INTO ⌀{}", figures(bore)),
        (None, None) => format!("DEEP {}", figures(hole.depth)),
    };
    let cut = hole.thread.map(|(thread, left)| {
        (format!("M{}×{}{}", thread.diameter, thread.pitch, if left { "-LH" } else { "" }), thread.length)
    });
    let (mouth, thread) = (&hole.entry, thread.map(|(_, name, length)| (name.clone(), *length)).or(cut));
    let [near, far] =
        [mouth_lines(mouth, ""), hole.exit.as_ref().map(|exit| mouth_lines(exit, "")).unwrap_or_default()];
    let mut lines = vec![format!("⌀{} {reach}", figures(hole.diameter))];
    lines.extend(thread.map(|(name, length)| {
        format!("{name} {}", length.map_or(reach, |length| format!("DEEP {}", figures(length))))
    }));
    lines.extend(mouth_lines(mouth, if near == far { " BOTH SIDES" } else { "" }));
    lines.extend(hole.exit.iter().filter(|_| near != far).flat_map(|exit| mouth_lines(exit, " FAR SIDE")));
    let radius =
        mouth.counterbores.iter().chain(&mouth.countersink).map(|each| each[0]).fold(hole.diameter, f64::max) / 2.0;
    Group {
        lines,
        axis: hole.axis,
        radius,
        places: vec![hole.position],
        reversible: hole.exit.is_some() && near == far,
    }
}

/// The centre and the radius of the circle on which points are evenly spaced, unless they are a rectangle's corners.
fn pitch_circle(points: &[Vec2]) -> Option<(Vec2, f64)> {
    let center = points.iter().sum::<Vec2>() / points.len() as f64;
    let (radius, first) = (points[0].distance(center), heading(points[0] - center));
    let on_step = |point: &Vec2| {
        point.distance(center + polar(nearest_turn(first, heading(point - center), TAU / points.len() as f64)) * radius)
            < SHOWN
    };
    // Holes that are one behind the other are not spaced at all.
    let apart = points[1..].iter().all(|point| point.distance(points[0]) > SHOWN);
    (points.len() > 2
        && apart
        && points.iter().all(on_step)
        && (points.len() != 4 || (2.0 * first).cos().abs() > OBLIQUE))
        .then_some((center, radius))
}

/// The positions along one axis, below the view or to its left. Each comes with how far out its line starts.
fn ordinates(axis: usize, mut places: Vec<(f64, f64)>, zero: f64, body: Rect, scale: f64) -> Vec<Mark> {
    places.sort_by(|a, b| (a.0 as f32).total_cmp(&(b.0 as f32)).then(a.1.total_cmp(&b.1)));
    places.dedup_by(|later, earlier| {
        (later.0 - earlier.0 < SHOWN / 2.0 * scale).then(|| earlier.1 = earlier.1.min(later.1)).is_some()
    });
    let (at, edge) =
        (|along: f64, out: f64| if axis == 0 { xy(along, out) } else { xy(out, along) }, body.0[1 - axis][0]);
    let labels = spread(&Vec::from_iter(places.iter().map(|place| place.0)), |_| 1.5 * PEN.0);
    let ordinate = |(&(place, start), label): (&(f64, f64), f64)| {
        let line = Mark::Line(vec![
            at(place, start - 1.0),
            at(place, edge - 4.0),
            at(label, edge - 8.0),
            at(label, edge - 9.5),
        ]);
        let words = figures((place - zero).abs() / scale);
        [
            line,
            Mark::Text(Text::new(
                &words,
                at(label, edge - 10.5),
                Align::Right,
                PEN.0,
                if axis == 0 { FRAC_PI_2 } else { 0.0 },
            )),
        ]
    };
    places.iter().zip(labels).flat_map(ordinate).collect()
}

/// Places in a column to the right of a view, one for each target with the height that it needs, in the same order.
pub fn column(targets: &[(Vec2, f64)], body: Rect) -> Vec<Vec2> {
    let mut order = Vec::from_iter(0..targets.len());
    order.sort_by(|&a, &b| targets[a].0.y.total_cmp(&targets[b].0.y));
    let wanted: Vec<f64> =
        order.iter().map(|&i| targets[i].0.y + 5.0 + 0.15 * (body.0[0][1] - targets[i].0.x)).collect();
    let mut places = vec![Vec2::zero(); targets.len()];
    order
        .iter()
        .zip(spread(&wanted, |rank| targets[order[rank]].1))
        .for_each(|(&i, y)| places[i] = xy(body.0[0][1] + 9.0, y));
    places
}

impl Automatic {
    pub fn new(parts: &[Part], bounds: Bounds) -> Self {
        let (mut groups, mut outside_threads) = (Vec::<Group>::new(), Vec::new());
        if let [part] = parts {
            let holes = Survey::new(&part.shape).holes();
            for hole in &holes {
                let new = group(hole, part.threads.iter().find(|thread| hole.walls.contains(&thread.0)));
                let alike = |old: &&mut Group| {
                    old.lines == new.lines
                        && (old.axis.dot(new.axis) > 0.9999 || (new.reversible && old.axis.dot(new.axis) < -0.9999))
                };
                match groups.iter_mut().find(alike) {
                    Some(old) => old.places.extend(new.places),
                    None => groups.push(new),
                }
            }
            for (face, name, length) in
                part.threads.iter().filter(|thread| holes.iter().all(|hole| !hole.walls.contains(&thread.0)))
            {
                if let Some((face, Surface::Cylinder { frame, .. })) =
                    part.shape.faces().get(*face).map(|face| (face, face.surface()))
                {
                    let words = length.map_or(name.clone(), |length| format!("{name} LONG {}", figures(length)));
                    outside_threads.extend(
                        outside_threads
                            .iter()
                            .all(|old: &(_, String, _)| old.1 != words)
                            .then(|| (face.middle().0, words, frame.z)),
                    );
                }
            }
        }
        Self { groups, outside_threads, bounds }
    }

    /// The three sides that show the most of the holes' mouths.
    pub fn sides(&self) -> [Side; 3] {
        let count = |side: Side| {
            self.groups
                .iter()
                .filter(|group| !group.reversible && group.axis.dot(side.ways().0) < -0.9999)
                .map(|group| group.places.len())
                .sum::<usize>()
        };
        let better = |usual: Side, other: Side| if count(other) > count(usual) { other } else { usual };
        [Side::Front, better(Side::Top, Side::Bottom), better(Side::Right, Side::Left)]
    }

    /// The view that a group is called out on: one that looks along it, or else the isometric.
    fn home(&self, group: &Group, views: &[View]) -> usize {
        let rank = |view: &View| match view.frame.z.dot(group.axis) {
            _ if view.scale.is_some() || !view.cuts.is_empty() => 0,
            ..-0.9999 => 4,
            0.9999.. => 3,
            _ => 1 + usize::from(view.is_isometric()),
        };
        (0..views.len()).rev().max_by_key(|&at| rank(&views[at])).unwrap_or(0)
    }

    /// The positions and the callouts of one view's holes. Gives the positions along each axis apart.
    fn holes(
        &self,
        at: usize,
        views: &[View],
        scale: f64,
        marks: &mut Marks,
        warnings: &mut Vec<String>,
    ) -> [Vec<(f64, f64)>; 2] {
        let (view, mut positions, mut callouts) = (&views[at], [Vec::new(), Vec::new()], Vec::new());
        for group in self.groups.iter().filter(|group| self.home(group, views) == at) {
            let (mut points, mut lines) =
                (Vec::from_iter(group.places.iter().map(|&place| view.at(place))), group.lines.clone());
            let (along, radius) = (view.frame.z.dot(group.axis), group.radius * scale);
            let target = points
                .iter()
                .copied()
                .max_by(|a, b| (a.x + 0.3 * a.y).total_cmp(&(b.x + 0.3 * b.y)))
                .unwrap_or(Vec2::zero());
            if points.len() > 1 {
                lines[0] = format!("{}× {}", points.len(), lines[0]);
            }
            lines.extend((along > 0.9999 && !group.reversible).then(|| "FROM FAR SIDE".into()));
            if let Some((center, pitch)) = pitch_circle(&points).filter(|_| along.abs() > 0.9999) {
                lines.push(format!("EQ SP ON ⌀{}", figures(2.0 * pitch)));
                marks.extend(
                    [(Layer::Center, Mark::circle(center * scale, pitch * scale))]
                        .into_iter()
                        .chain(cross(center * scale, 2.0)),
                );
                let square = points.iter().copied().min_by(|a, b| {
                    ((a.x - center.x) * (a.y - center.y)).abs().total_cmp(&((b.x - center.x) * (b.y - center.y)).abs())
                });
                points = square.into_iter().chain([center]).collect();
            }
            for (axis, list) in positions.iter_mut().enumerate().filter(|_| along.abs() > 0.9999) {
                list.extend(points.iter().map(|point| (point[axis] * scale, point[1 - axis] * scale - radius - 1.5)));
            }
            callouts.push((target * scale, if along.abs() > 0.9999 { radius } else { 0.0 }, lines));
        }
        let from_side =
            |axis: Vec3| views.iter().position(|view| view.frame.z.dot(axis).abs() < PARALLEL).unwrap_or(0) == at;
        callouts.extend(
            self.outside_threads
                .iter()
                .filter(|thread| from_side(thread.2))
                .map(|thread| (view.at(thread.0) * scale, 0.0, vec![thread.1.clone()])),
        );
        if callouts.len() > MOST {
            warnings.push(format!(
                "The {} view has {} kinds of hole, and only {MOST} are called out.",
                view.name,
                callouts.drain(MOST..).count() + MOST
            ));
        }
        let needs: Vec<(Vec2, f64)> =
            callouts.iter().map(|callout| (callout.0, (1.6 * callout.2.len() as f64 + 0.8) * PEN.0)).collect();
        for ((center, radius, lines), elbow) in
            callouts.iter().zip(column(&needs, Rect(view.extent.0.map(|range| range.map(|end| end * scale)))))
        {
            marks.extend(on_layer(Layer::Dimension, PEN.leader(center + way(*center, elbow) * *radius, elbow, lines)));
        }
        positions
    }

    /// For each view, its marks at a scale.
    pub fn marks(&self, views: &[View], scale: f64, warnings: &mut Vec<String>) -> Vec<Marks> {
        let mut all = vec![Marks::new(); views.len()];
        let positions: Vec<_> =
            all.iter_mut().enumerate().map(|(at, marks)| self.holes(at, views, scale, marks, warnings)).collect();
        let mut sized = [false; 3];
        // Overall sizes go on the views that have no ordinates, as far as those show them.
        for at in [true, false].into_iter().flat_map(|bare| {
            Vec::from_iter(
                (0..views.len()).filter(|&at| views[at].side.is_some() && positions[at][0].is_empty() == bare),
            )
        }) {
            let view = &views[at];
            let body = Rect::of(self.bounds.corners().map(|corner| view.at(corner) * scale));
            for (axis, way) in [view.frame.x, view.frame.y].into_iter().enumerate() {
                let new = !std::mem::replace(&mut sized[(0..3).find(|&i| way[i].abs() > 0.5).unwrap_or(0)], true)
                    && body.width(axis) > NEAR;
                let (ends, mut places) = (
                    if axis == 0 {
                        [body.at(0.0, 0.0), body.at(1.0, 0.0)]
                    } else {
                        [body.at(0.0, 0.0), body.at(0.0, 1.0)]
                    },
                    positions[at][axis].clone(),
                );
                // A part that is round about a hole is measured from its middle, and not from a corner that is not there.
                let (middle, side) = (lerp(body.0[axis], 0.5), body.0[axis][0] / scale);
                let on_side = |mark: &(Layer, Mark)| matches!(&mark.1, Mark::Line(points) if points.iter().all(|point| (point[axis] - side).abs() < GAP));
                let is_middle = |place: &(f64, f64)| (place.0 - middle).abs() < SHOWN * scale;
                let centered = places.iter().any(is_middle) && !view.marks.iter().any(on_side);
                let bare = places.is_empty() || (centered && places.iter().all(is_middle));
                let offset = if bare { 10.0 } else { 30.0 } * sign(axis == 1);
                let size =
                    (new && (bare || centered)).then(|| PEN.linear(ends, offset, &figures(body.width(axis) / scale)));
                all[at].extend(on_layer(Layer::Dimension, size.into_iter().flatten()));
                if bare {
                    continue;
                }
                let mut apart: Vec<i64> = places.iter().map(|place| (place.0 / scale * 1e3).round() as i64).collect();
                apart.sort_unstable();
                apart.dedup();
                if apart.len() > MOST {
                    warnings.push(format!("The holes of the {} view have {} positions one way. Only the first two and the last are given.", view.name, apart.len()));
                    places.retain(|place| {
                        [apart[0], apart[1], apart[apart.len() - 1]].contains(&((place.0 / scale * 1e3).round() as i64))
                    });
                }
                places.extend(
                    ends[..1 + usize::from(new)].iter().filter(|_| !centered).map(|end| (end[axis], end[1 - axis])),
                );
                all[at].extend(on_layer(
                    Layer::Dimension,
                    ordinates(axis, places, if centered { middle } else { body.0[axis][0] }, body, scale),
                ));
            }
        }
        all
    }
}
