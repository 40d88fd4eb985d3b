//! The balloons of an assembly. Each points at something of its own part that the sheet shows.

use super::automatic::{GAP, column};
use super::hidden::Model;
use super::view::View;
use super::{Layer, Marks, PEN, on_layer};
use crate::figure::*;
use kernel_adapter::numeric::*;
use kernel_adapter::{Entity, Shape};

/// Of each instance this many points are tried, and of each part this many instances.
const MOST_POINTS: usize = 150;
const MOST_INSTANCES: usize = 24;
const RADIUS: f64 = 4.0;

/// For each item, a point of it that is seen from `back`. The model is of `shapes`, and an item is the positions of some of those.
pub fn seen_points(items: &[Vec<usize>], shapes: &[Shape], model: &Model, back: Vec3) -> Vec<Option<Vec3>> {
    let (mesh, mut starts) = (&model.mesh, vec![0]);
    shapes.iter().for_each(|shape| starts.push(starts[starts.len() - 1] + shape.count(Entity::Face)));
    let seen = |&at: &usize| {
        let faces = shapes[at].faces().iter().zip(mesh.faces.iter().skip(starts[at]));
        let triangles =
            faces.flat_map(|(face, range)| mesh.triangles[range.clone()].iter().map(move |corners| (face, corners)));
        let mut facing = Vec::from_iter(
            triangles.map(|(face, corners)| (Some(face), corners.map(|corner| mesh.points[corner as usize]))),
        );
        facing.extend(shapes[at].facets().flat_map(|facets| facets.corners()).map(|corners| (None, corners)));
        facing.retain(|each| triangle::normal(each.1).dot(back) > 0.0);
        facing.sort_by(|a, b| triangle::normal(b.1).dot(back).total_cmp(&triangle::normal(a.1).dot(back)));
        // The largest, and then some of all sizes.
        let tried = facing.iter().take(MOST_POINTS / 3).chain(facing.iter().step_by(1 + facing.len() / MOST_POINTS));
        let points = [[1.0, 1.0, 1.0], [10.0, 1.0, 1.0], [1.0, 10.0, 1.0], [1.0, 1.0, 10.0]].into_iter().flat_map(
            |weights: [f64; 3]| {
                tried.clone().map(move |(face, corners)| {
                    let point = (0..3).map(|i| corners[i] * weights[i]).sum::<Vec3>() / weights.iter().sum::<f64>();
                    (face.map_or(point, |face| face.nearest(point)), unit(triangle::normal(*corners)))
                })
            },
        );
        let on_wires =
            shapes[at].edges().iter().filter(|_| facing.is_empty()).map(|edge| (edge.path().along(0.4).0, back));
        points.chain(on_wires).find(|&(point, out)| model.sees(point, out, GAP, back)).map(|spot| spot.0)
    };
    map_all(items, 2, |item| item.iter().take(MOST_INSTANCES).find_map(seen))
}

/// A point well inside what a section cuts of an item.
pub fn cut_point(item: usize, view: &View) -> Option<Vec2> {
    let stretches = view.cuts.iter().filter(|cut| cut.item == item).flat_map(|cut| {
        let y = Rect::of(cut.border.iter().flatten().copied()).at(0.5, 0.47).y;
        inside(cut.border.iter().copied(), y).into_iter().map(move |ends| ends.map(|end| at_height(end, y)))
    });
    stretches.max_by(|a, b| (a[1].x - a[0].x).total_cmp(&(b[1].x - b[0].x))).map(|[from, to]| (from + to) / 2.0)
}

/// Those of one view, from the number of each item and its point there.
pub fn balloons(targets: &[(usize, Vec2)], view: &View, scale: f64) -> Marks {
    let needs: Vec<(Vec2, f64)> = targets.iter().map(|target| (target.1 * scale, 2.0 * RADIUS + 1.5)).collect();
    let balloon = |(&(number, tip), elbow): (&(usize, Vec2), Vec2)| {
        let center = elbow + xy(RADIUS, 0.0);
        [
            Mark::Line(vec![tip * scale, elbow]),
            Mark::circle(tip * scale, 0.4),
            Mark::circle(center, RADIUS),
            PEN.text(&number.to_string(), center, Align::Middle),
        ]
    };
    let elbows = column(&needs, Rect(view.extent.0.map(|range| range.map(|end| end * scale))));
    on_layer(Layer::Dimension, targets.iter().zip(elbows).flat_map(balloon)).collect()
}
