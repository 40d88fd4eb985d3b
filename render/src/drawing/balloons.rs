//! The balloons of an assembly. Each points at something of its own part that the sheet shows.

use super::hidden::Model;
use super::looks::GAP;
use super::spec::{Spec, ViewSpec};
use super::view::View;
use super::{Layer, Marks, PEN, Part, on_layer};
use crate::Error;
use crate::figure::*;
use kernel_adapter::numeric::*;
use kernel_adapter::{Entity, Shape};

/// Of each instance this many points are tried, and of each part this many instances.
const MOST_POINTS: usize = 150;
const MOST_INSTANCES: usize = 24;
const RADIUS: f64 = 4.0;
/// Parts of one name are the same if their areas differ by less than this share.
const SAME_AREA: f64 = 1e-7;
/// An isometric view that hides some parts is exploded by the first of these that hides fewest.
const EXPLOSIONS: [f64; 3] = [0.0, 1.0, 2.0];

/// For each item, a point of it that is seen from `back`. The model is of `shapes`, and an item is the positions of some of those.
fn seen_points(items: &[Vec<usize>], shapes: &[Shape], model: &Model, back: Vec3) -> Vec<Option<Vec3>> {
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
    map_all(items, |item| item.iter().take(MOST_INSTANCES).find_map(seen))
}

/// A point well inside what a section cuts of an item.
fn cut_point(item: usize, view: &View) -> Option<Vec2> {
    let stretches = view.cuts.iter().filter(|cut| cut.item == item).flat_map(|cut| {
        let y = Rect::of(cut.border.iter().flatten().copied()).at(0.5, 0.47).y;
        inside(cut.border.iter().copied(), y).into_iter().map(move |ends| ends.map(|end| at_height(end, y)))
    });
    stretches.max_by(|a, b| (a[1].x - a[0].x).total_cmp(&(b[1].x - b[0].x))).map(|[from, to]| (from + to) / 2.0)
}

/// The positions of the parts, with those of one name and size together.
pub fn items(parts: &[Part]) -> Vec<Vec<usize>> {
    let (mut items, areas) = (Vec::<Vec<usize>>::new(), Vec::from_iter(parts.iter().map(|part| part.shape.area())));
    for (at, part) in parts.iter().enumerate() {
        let is_same = |item: &&mut Vec<usize>| {
            parts[item[0]].name == part.name && (areas[item[0]] - areas[at]).abs() <= SAME_AREA * areas[at]
        };
        match items.iter_mut().find(is_same) {
            Some(item) => item.push(at),
            None => items.push(vec![at]),
        }
    }
    items
}

/// For each item, the view that its balloon is on and its point there, unless no view shows it. This explodes the isometric
/// view if the spec says so, or if the spec has no views and some items are hidden.
pub fn show_items(
    items: &[Vec<usize>],
    shapes: &[Shape],
    model: &Model,
    views: &mut [View],
    wanted: &[ViewSpec],
    spec: &Spec,
) -> Result<Vec<Option<(usize, Vec2)>>, Error> {
    let first = views[..wanted.len()].iter().position(View::is_isometric).unwrap_or(0);
    let usual = &EXPLOSIONS[..if spec.views.is_none() { EXPLOSIONS.len() } else { 1 }];
    let (back, mut best) = (views[first].frame.z, None::<(Vec<Option<Vec3>>, Option<Model>)>);
    for &factor in spec.explode.as_ref().map_or(usual, std::slice::from_ref) {
        let moved = if factor == 0.0 { shapes.to_vec() } else { crate::exploded(shapes, factor)? };
        let own = (factor != 0.0)
            .then(|| Model::new(&Shape::compound(&moved)?, &[], spec.deflection.unwrap_or(0.1)))
            .transpose()?;
        let points = seen_points(items, &moved, own.as_ref().unwrap_or(model), back);
        let count = points.iter().flatten().count();
        best = best.filter(|best| best.0.iter().flatten().count() >= count).or(Some((points, own)));
        if count == items.len() {
            break;
        }
    }
    let (points, exploded) = best.unwrap_or_default();
    if let Some(model) = exploded {
        views[first] = View::plain(&model, &wanted[first], "views", spec, false)?;
    }
    let elsewhere = |item: usize, (at, view): (usize, &View)| match at < wanted.len() {
        true => Some((at, view.at(seen_points(&items[item..=item], shapes, model, view.frame.z)[0]?))),
        false => Some((at, cut_point(item, view)?)),
    };
    let target = |(item, point): (usize, Option<Vec3>)| {
        let others =
            || views.iter().enumerate().rev().filter(|view| view.0 != first).find_map(|view| elsewhere(item, view));
        point.map(|point| (first, views[first].at(point))).or_else(others)
    };
    Ok(points.into_iter().enumerate().map(target).collect())
}

/// Places in a column to the right of a view, one for each target with the height that it needs, in the same order.
fn column(targets: &[(Vec2, f64)], body: Rect) -> Vec<Vec2> {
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
    let elbows = column(&needs, view.body(scale));
    on_layer(Layer::Dimension, targets.iter().zip(elbows).flat_map(balloon)).collect()
}
