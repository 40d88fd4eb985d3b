//! What is written over a panel: axes, a scale, dimensions and labels. No text is put on other text.

use crate::aids::AXES;
use crate::camera::View;
use crate::canvas::{Canvas, Ink};
use crate::dimension::Pen;
use crate::figure::*;
use crate::pick::Sight;
use crate::{Aid, Color, Mode, Options};
use kernel_adapter::Entity;
use kernel_adapter::numeric::*;

/// A triangle that covers less than this share of a pixel is seen edge on.
const EDGE_ON: f64 = 1e-3;

/// A smaller panel has no room for the axes and the scale.
const LEAST_SIDE: usize = 150;

struct Page<'a> {
    canvas: &'a mut Canvas,
    view: &'a View,
    options: &'a Options,
    /// The panel, with Y up.
    rect: Rect,
    pen: Pen,
    taken: Vec<Rect>,
}

fn texts(marks: &[Mark]) -> impl Iterator<Item = Rect> {
    marks.iter().filter(|mark| matches!(mark, Mark::Text(_))).map(|mark| extent([mark]))
}

impl Page<'_> {
    fn at(&self, point: Vec3) -> Vec2 {
        let pixel = self.view.project(point);
        self.rect.at(0.0, 1.0) + xy(pixel.x, -pixel.y)
    }

    fn has_room(&self, marks: &[Mark]) -> bool {
        let free = |text: Rect| {
            self.rect.contains(text.at(0.0, 0.0))
                && self.rect.contains(text.at(1.0, 1.0))
                && !self.taken.iter().any(|taken| overlap(taken, &text, 3.0))
        };
        texts(marks).all(free)
    }

    /// `colors` are for a light background and for a dark one.
    fn put(&mut self, marks: &[Mark], colors: [Color; 2], halo: bool) {
        let dark = self.options.is_dark();
        let halo = halo.then_some(if dark { [0.05, 0.05, 0.07, 0.9] } else { [1.0, 1.0, 1.0, 0.9] });
        self.canvas.paint(marks, Ink { color: colors[usize::from(dark)], width: self.pen.0 / 9.0, dashes: &[], halo });
        self.taken.extend(texts(marks));
    }

    fn furniture(&mut self) {
        const GREY: [Color; 2] = [[0.3, 0.3, 0.33, 1.0], [0.75, 0.75, 0.8, 1.0]];
        let (size, small) = (self.pen.0, Pen(0.85 * self.pen.0));
        if let Some(title) = self.view.title {
            let rules = Mark::Line(vec![self.rect.at(0.0, 0.0), self.rect.at(1.0, 0.0), self.rect.at(1.0, 1.0)]);
            self.put(&[rules], [[0.6, 0.6, 0.63, 1.0]; 2], false);
            self.put(&[self.pen.text(title, self.rect.at(0.0, 1.0) + xy(size, -1.4 * size), Align::Left)], GREY, true);
        }
        if !self.options.axes || self.view.size.iter().any(|&side| side < LEAST_SIDE) {
            return;
        }
        let ways = AXES.map(|axis| self.view.frame.local_vector(axis.1).truncate());
        let origin = self.rect.at(0.0, 0.0) + xy(1.5, 1.5) * size
            - Rect::of(ways.into_iter().chain([Vec2::zero()])).at(0.0, 0.0) * (3.2 * size);
        for ((name, _, color), way) in AXES.into_iter().zip(ways).filter(|axis| axis.1.magnitude() > 0.1) {
            let tip = origin + way * (2.6 * size);
            self.put(
                &[Mark::Line(vec![origin, tip]), small.text(name, tip + way.normalize() * (0.8 * size), Align::Middle)],
                [color; 2],
                false,
            );
        }
        let most = 10.0 * size * self.view.pixel();
        let length = [5.0, 2.0, 1.0]
            .map(|step| step * 10f64.powf(most.log10().floor()))
            .into_iter()
            .find(|&length| length <= most)
            .unwrap_or(most);
        let end = self.rect.at(1.0, 0.0) + xy(-1.5, 1.0) * size;
        let (start, tick) = (end - xy(length / self.view.pixel(), 0.0), xy(0.0, 0.4 * size));
        let words = format!("{} mm", length as f32);
        self.put(
            &[
                Mark::Line(vec![start + tick, start, end, end + tick]),
                small.text(&words, (start + end) / 2.0 + xy(0.0, 0.9 * size), Align::Middle),
            ],
            GREY,
            false,
        );
    }

    /// The ways to draw a dimension, the best first.
    fn choices(&self, aid: &Aid) -> Vec<Vec<Mark>> {
        let (pen, seen) =
            (self.pen, |points: &[Vec3]| points.iter().all(|&point| self.view.depth(point) > self.view.near));
        match aid {
            Aid::Length { ends, text } if seen(ends) => {
                let ends = ends.map(|end| self.at(end));
                [0.0, 2.5, -2.5, 5.0, -5.0, 7.5, -7.5].map(|offset| pen.linear(ends, offset * pen.0, text)).into()
            }
            Aid::Angle { points, text } if seen(points) => {
                let [a, apex, b] = points.map(|point| self.at(point));
                let arms = |radius: f64| {
                    [pen.angular(apex, [a, b], radius * pen.0, text), vec![Mark::Line(vec![a, apex, b])]].concat()
                };
                [4.0, 6.5, 9.0].map(arms).into()
            }
            Aid::Radius { center, rim, across, text } if seen(&[*center, *rim]) => {
                let (middle, rim) = (self.at(*center), self.at(*rim));
                let line = |turn: f64, reach: f64| {
                    let mut marks = vec![Mark::Line(vec![if *across { middle * 2.0 - rim } else { middle }, rim])];
                    marks.extend(pen.leader(
                        rim,
                        rim + polar(heading(way(middle, rim)) + turn) * (reach * pen.0),
                        std::slice::from_ref(text),
                    ));
                    marks
                };
                [2.5, 4.5]
                    .into_iter()
                    .flat_map(|reach| [0.0, 0.8, -0.8, 1.6, -1.6].map(|turn| line(turn, reach)))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// Points of an entity, with how much of the picture it takes up.
    fn spots(&self, sight: &Sight, body: usize, entity: Entity, index: usize) -> (f64, Vec<Vec3>) {
        let (shape, mesh) = (&sight.bodies[body].shape, &sight.meshes[body]);
        match entity {
            Entity::Face => {
                let corners = mesh.triangles[mesh.faces[index].clone()]
                    .iter()
                    .map(|triangle| triangle.map(|at| mesh.points[at as usize]));
                let mut parts: Vec<(f64, Vec3)> = corners
                    .map(|[a, b, c]| (triangle::normal([a, b, c]).dot(self.view.towards_eye(a)), (a + b + c) / 3.0))
                    .filter(|part| part.0 > EDGE_ON * self.view.pixel().powi(2))
                    .collect();
                let (area, middle) =
                    parts.iter().fold((0.0, Vec3::zero()), |sum, part| (sum.0 + part.0, sum.1 + part.1 * part.0));
                parts.sort_by(|a, b| b.0.total_cmp(&a.0));
                let others = parts.iter().step_by(parts.len().div_ceil(10).max(1)).map(|part| part.1);
                // The best places are those farthest from its edges.
                let (face, places) =
                    (&shape.faces()[index], (area > 0.0).then(|| middle / area).into_iter().chain(others));
                let room = |spot: Vec3| {
                    face.coedges()
                        .filter(|used| used.is_border())
                        .take(400)
                        .map(|used| used.edge.path().nearest(spot).1)
                        .fold(f64::MAX, f64::min)
                };
                let mut spots: Vec<(f64, Vec3)> = places
                    .map(|point| face.nearest(point))
                    .map(|spot| (room(spot).min(6.0 * self.pen.0 * self.view.pixel()), spot))
                    .collect();
                spots.sort_by(|a, b| b.0.total_cmp(&a.0));
                (area, spots.into_iter().map(|spot| spot.1).collect())
            }
            Entity::Edge => {
                let (edge, drawn) = (&shape.edges()[index], !shape.is_seam_or_pole(index));
                let spots: Vec<Vec3> = [0.5, 0.3, 0.7, 0.12, 0.88]
                    .into_iter()
                    .filter(|_| drawn)
                    .map(|share| edge.path().along(share).0)
                    .collect();
                let size = Bounds::of(spots.iter().map(|&spot| self.at(spot).extend(0.0))).diagonal();
                (size, if size > 2.0 { spots } else { Vec::new() })
            }
            Entity::Vertex => (0.0, vec![shape.vertices()[index].point()]),
        }
    }

    /// Gives how many found no room.
    fn labels(&mut self, sight: &Sight, entity: Entity) -> usize {
        let (view, pen, through) =
            (self.view, Pen(0.85 * self.pen.0), matches!(self.options.mode, Mode::Wireframe | Mode::Xray));
        let all: Vec<(usize, usize)> = sight
            .bodies
            .iter()
            .enumerate()
            .flat_map(|(body, each)| (0..each.shape.count(entity)).map(move |index| (body, index)))
            .collect();
        let mut seen = map_all(&all, |&(body, index)| {
            let (size, mut spots) = self.spots(sight, body, entity, index);
            spots.retain(|&spot| {
                let (pixel, shown) = (
                    view.project(spot).truncate(),
                    self.options.cut_depth(spot) <= 0.0
                        && view.depth(spot) > view.near
                        && self.rect.contains(self.at(spot)),
                );
                shown
                    && (through
                        || match entity {
                            Entity::Face => sight
                                .under(view, pixel)
                                .is_none_or(|first| (first.body, first.face) == (body, Some(index))),
                            _ => sight.sees(view, spot),
                        })
            });
            (size, index, spots.into_iter().map(|spot| self.at(spot)).collect::<Vec<Vec2>>())
        });
        seen.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut left_out = 0;
        for (size, index, spots) in seen.into_iter().filter(|each| !each.2.is_empty()) {
            // A face that is too small to hold its label gets a line to it.
            let (words, roomy) =
                (index.to_string(), entity == Entity::Edge || size > (2.5 * pen.0 * view.pixel()).powi(2));
            let on = spots.iter().filter(|_| roomy).map(|&spot| vec![pen.text(&words, spot, Align::Middle)]);
            let beside = (0..16).map(|i| {
                let out = polar(0.6 + f64::from(i) * PI / 4.0) * (pen.0 * f64::from(2 + 2 * (i / 8)));
                vec![
                    Mark::Line(vec![spots[0], spots[0] + out * 0.7]),
                    Mark::circle(spots[0], 0.8),
                    pen.text(&words, spots[0] + out * 1.1, Align::Middle),
                ]
            });
            match on.chain(beside).find(|marks| self.has_room(marks)) {
                Some(marks) => self.put(&marks, [[0.6, 0.0, 0.1, 1.0], [1.0, 0.85, 0.4, 1.0]], true),
                None => left_out += 1,
            }
        }
        left_out
    }
}

/// Gives how many labels found no room.
pub fn write(canvas: &mut Canvas, view: &View, sight: Option<&Sight>, options: &Options) -> usize {
    let ([left, top], [width, height]) = (view.corner.map(|each| each as f64), view.size.map(|each| each as f64));
    let (top, pen) = (options.size[1] as f64 - top, Pen((width.min(height) / 55.0).max(9.0)));
    let mut page =
        Page { canvas, view, options, rect: Rect([[left, left + width], [top - height, top]]), pen, taken: Vec::new() };
    page.furniture();
    let mut left_out = 0;
    for aid in &options.aids {
        let choices = page.choices(aid);
        match choices.iter().find(|marks| page.has_room(marks)) {
            Some(marks) => page.put(marks, [[0.05, 0.2, 0.7, 1.0], [0.55, 0.8, 1.0, 1.0]], true),
            None => left_out += usize::from(!choices.is_empty()),
        }
    }
    left_out + sight.zip(options.labels).map_or(0, |(sight, entity)| page.labels(sight, entity))
}

/// Says in the top left corner what the colours mean.
pub fn legend(canvas: &mut Canvas, options: &Options) {
    let pen = Pen((options.size[0].min(options.size[1]) as f64 / 55.0).max(9.0));
    let [text, halo] = if options.is_dark() { [0.9, 0.05] } else { [0.1, 1.0] }.map(|grey| [grey, grey, grey, 1.0]);
    for (row, (color, words)) in options.legend.iter().enumerate() {
        let at = xy(pen.0, options.size[1] as f64 - pen.0 * (1.6 + 1.7 * row as f64));
        let swatch = [(0.0, -0.7), (1.6, -0.7), (1.6, 0.7), (0.0, 0.7)].map(|(x, y)| at + xy(x, y) * pen.0);
        let ink = Ink { color: *color, width: 1.0, dashes: &[], halo: Some(halo) };
        canvas.paint([&Mark::Solid(swatch.into())], ink);
        canvas.paint([&pen.text(words, at + xy(2.2 * pen.0, 0.0), Align::Left)], Ink { color: text, ..ink });
    }
}
