//! One description of a panel for both painters: triangles in its pixels, in three passes.

use crate::aids::{AXES, square};
use crate::camera::View;
use crate::figure::{at_height, hatch, hatch_style, inside};
use crate::{Aid, Body, Color, Mode, Options};
use kernel_adapter::numeric::*;
use kernel_adapter::topology::Part;
use kernel_adapter::{Entity, Mesh};
use std::sync::Arc;

/// The least spacing of hatching, as a share of the cut's diagonal.
const CLOSEST_HATCH: f64 = 1e-3;
/// Puts a corner that is seen exactly edge on to one side.
const FACING_BIAS: f64 = 1e-7;

/// Lines are drawn this many pixels nearer than they are, so that their own faces' chords do not hide them.
const LIFT: f64 = 1.2;
/// In pixels.
const LINE_WIDTH: f64 = 1.25;
pub const HIGHLIGHT: Color = [1.0, 0.45, 0.05, 1.0];
/// The cosine of the angle from which the sides of a mesh are drawn as edges.
pub const CREASE: f64 = 0.8;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Corner {
    /// Its pixel, and its nearness.
    pub place: [f32; 3],
    /// On a face, the normal in the camera's frame. On a line, how far it is off the middle and half the width.
    pub normal: [f32; 3],
    pub color: [u8; 4],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    Opaque,
    /// From the back to the front.
    Clear,
    Lines,
}

pub struct Stage {
    pub size: [usize; 2],
    /// Times its opacity.
    pub background: Color,
    pub gloss: f32,
    pub passes: [Vec<[Corner; 3]>; 3],
}

/// A point and its normal.
type Spot = (Vec3, Vec3);

/// Keeps the part of a polygon where `beyond` is not above zero. Gives the points at which it was cut.
fn clip(polygon: &mut Vec<Spot>, beyond: impl Fn(Vec3) -> f64) -> Option<[Vec3; 2]> {
    if polygon.iter().all(|spot| beyond(spot.0) <= 0.0) {
        return None;
    }
    let (whole, mut cuts) = (std::mem::take(polygon), Vec::new());
    for (a, b) in whole.iter().zip(whole.iter().cycle().skip(1)) {
        let [from, to] = [a, b].map(|spot| beyond(spot.0));
        polygon.extend((from <= 0.0).then_some(*a));
        if (from <= 0.0) != (to <= 0.0) {
            // From the same end whichever triangle asks, so that both get the same point.
            let (a, b, share) = if from <= 0.0 { (a, b, from / (from - to)) } else { (b, a, to / (to - from)) };
            polygon.push((a.0 + (b.0 - a.0) * share, a.1 + (b.1 - a.1) * share));
            cuts.push(polygon[polygon.len() - 1].0);
        }
    }
    cuts.try_into().ok()
}

/// Where a value that is known at the corners of a triangle is zero: on which sides, and at what points.
pub fn zero_line(corners: [Vec3; 3], values: [f64; 3]) -> Option<[([usize; 2], Vec3); 2]> {
    let changes = [[0, 1], [1, 2], [2, 0]].into_iter().filter(|&[a, b]| (values[a] < 0.0) != (values[b] < 0.0));
    let mut points =
        changes.map(|[a, b]| ([a, b], corners[a] + (corners[b] - corners[a]) * (values[a] / (values[a] - values[b]))));
    Some([points.next()?, points.next()?])
}

struct Builder<'a> {
    view: &'a View,
    options: &'a Options,
    passes: [Vec<[Corner; 3]>; 3],
    polygon: Vec<Spot>,
    ink: Color,
    /// How many cuts have been hatched.
    cuts: usize,
}

/// A colour that is light enough for shading and edges to show on it, as they do not on black.
fn lifted([red, green, blue, alpha]: Color) -> Color {
    let lift = (0.3 - red.max(green).max(blue)).max(0.0);
    [red + lift, green + lift, blue + lift, alpha]
}

fn corner(place: Vec3, normal: Vec3, color: Color) -> Corner {
    Corner {
        place: place.map(|c| c as f32).into(),
        normal: normal.map(|c| c as f32).into(),
        color: color.map(|c| (c * 255.0).round() as u8),
    }
}

impl Builder<'_> {
    fn line(&mut self, ends: [Vec3; 2], color: Color, width: f64) {
        let view = self.view;
        let [mut a, mut b] = ends.map(|end| end + view.towards_eye(end) * (LIFT * width * view.pixel()));
        let [from, to] = [a, b].map(|end| view.near - view.depth(end));
        match (from > 0.0, to > 0.0, a + (b - a) * (from / (from - to))) {
            (true, true, _) => return,
            (true, _, cut) => a = cut,
            (_, true, cut) => b = cut,
            _ => {}
        }
        let (a, b, reach) = (view.project(a), view.project(b), width / 2.0 + 0.5);
        let along = unit((b - a).truncate().extend(0.0));
        let at = |end: Vec3, side: f64| {
            corner(end + Vec3::new(-along.y, along.x, 0.0) * side, Vec3::new(side, reach, 0.0), color)
        };
        let [p, q, r, s] = [at(a, -reach), at(b, -reach), at(b, reach), at(a, reach)];
        self.passes[Pass::Lines as usize].extend([[p, q, r], [p, r, s]]);
    }

    /// The same for a line of a body, which a section may cut.
    fn edge(&mut self, [a, b]: [Vec3; 2], color: Color, width: f64) {
        let [from, to] = [a, b].map(|end| self.options.cut_depth(end));
        let cut = a + (b - a) * (from / (from - to));
        if from <= 0.0 || to <= 0.0 {
            self.line([if from > 0.0 { cut } else { a }, if to > 0.0 { cut } else { b }], color, width);
        }
    }

    /// Adds the present polygon.
    fn fill(&mut self, color: Color) {
        let view = self.view;
        clip(&mut self.polygon, |point| view.near - view.depth(point));
        for fan in (2..self.polygon.len()).map(|i| [0, i - 1, i].map(|at| self.polygon[at])) {
            let places = fan.map(|spot| view.project(spot.0));
            // A face gives way by as much as it rises within the width of a line, so that its edges lie on top of it.
            let (slope, reach) = (triangle::normal(places), Bounds::of(places));
            let give =
                Vec3::unit_z() * (0.9 * LINE_WIDTH * slope.truncate().magnitude() / slope.z.abs()).min(reach.size().z);
            let in_panel = (0..2).all(|axis| reach.max[axis] >= 0.0 && reach.min[axis] <= view.size[axis] as f64);
            let corners = [0, 1, 2]
                .map(|i| corner(places[i] - give, view.frame.local_vector(fan[i].1) * sign(slope.z < 0.0), color));
            self.passes[usize::from(color[3] < 1.0)].extend((in_panel && slope.z != 0.0).then_some(corners));
        }
    }

    fn plate(&mut self, corners: &[Vec3], color: Color) {
        let normal = unit(
            triangle::normal([corners[0], corners[1], corners[2]])
                + triangle::normal([corners[0], corners[2], corners[3]]),
        );
        self.polygon = corners.iter().map(|&point| (point, normal)).collect();
        self.fill(color);
    }

    /// Adds the surface of revolution whose profile has these distances from the axis and heights.
    fn turned(&mut self, frame: Frame, profile: &[[f64; 2]], smooth: bool, color: Color) {
        let count = ((profile.iter().map(|point| point[0]).fold(0.0, f64::max) / self.view.pixel()).sqrt() * 4.0)
            .clamp(5.0, 24.0) as usize;
        for (pair, i) in profile.windows(2).flat_map(|pair| (0..count).map(move |i| (pair, i))) {
            let spot = |(end, step): (usize, usize)| {
                let (out, [reach, height]) = (frame.radial(TAU * (i + step) as f64 / count as f64).0, pair[end]);
                let normal = if smooth {
                    out * reach + frame.z * height
                } else {
                    out * (pair[1][1] - pair[0][1]) + frame.z * (pair[0][0] - pair[1][0])
                };
                (frame.origin + out * reach + frame.z * height, unit(normal))
            };
            self.polygon = [(0, 0), (0, 1), (1, 1), (1, 0)].map(spot).into();
            self.fill(color);
        }
    }

    fn ball(&mut self, center: Vec3, radius: f64, color: Color) {
        // Only the half that is seen, and never less than a dot.
        let radius = radius.max(1.2 * self.view.pixel());
        let rings = if radius < 4.0 * self.view.pixel() { 1 } else { 5 };
        let profile: Vec<[f64; 2]> =
            steps([0.0, FRAC_PI_2], rings).map(|angle| [radius * angle.cos(), radius * angle.sin()]).collect();
        self.turned(Frame::new(center, self.view.towards_eye(center)), &profile, true, color);
    }

    fn aid(&mut self, aid: &Aid) {
        match *aid {
            Aid::Axes { origin, length } => {
                for (_, axis, color) in AXES {
                    let profile = [[0.0, 0.0], [0.02, 0.0], [0.02, 0.8], [0.06, 0.8], [0.0, 1.0]]
                        .map(|point| point.map(|share| share * length));
                    self.turned(Frame::new(origin, axis), &profile, false, color);
                }
            }
            Aid::Plane { origin, normal, size, color } => {
                let corners = square(origin, normal, size);
                self.plate(&corners, color);
                (0..4).for_each(|i| {
                    self.line([corners[i], corners[(i + 1) % 4]], [color[0], color[1], color[2], 1.0], LINE_WIDTH)
                });
            }
            Aid::Rod { ends: [from, to], radius, color } => {
                let (length, radius) = (from.distance(to), radius.max(0.7 * self.view.pixel()));
                self.turned(
                    Frame::new(from, unit(to - from)),
                    &[[0.0, 0.0], [radius, 0.0], [radius, length], [0.0, length]],
                    false,
                    color,
                );
            }
            Aid::Ball { center, radius, color } => self.ball(center, radius, color),
            Aid::Box { bounds, color, filled } => {
                let corners = bounds.grown(self.view.pixel() * if filled { 1.5 } else { 0.3 }).corners();
                for (i, bit) in (0..24).map(|n| (n / 3, 1 << (n % 3))).filter(|(i, bit)| i & bit == 0) {
                    self.line([corners[i], corners[i | bit]], [color[0], color[1], color[2], 1.0], 1.5 * LINE_WIDTH);
                }
                for side in [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]]
                    .iter()
                    .filter(|_| filled)
                {
                    self.plate(&side.map(|i| corners[i]), [color[0], color[1], color[2], 0.5 * color[3]]);
                }
            }
            Aid::Length { .. } | Aid::Angle { .. } | Aid::Radius { .. } => {}
        }
    }

    /// Fills and hatches what the section's plane cuts of a body, from the segments round it.
    fn cap(&mut self, border: &[[Vec3; 2]], color: Color) {
        let Some(([_, normal], first)) = self.options.section.zip(border.first()) else { return };
        let frame = Frame::new(first[0], unit(normal));
        let (flat, lifted) = (
            |ends: &[Vec3; 2]| ends.map(|end| frame.local(end).truncate()),
            |point: Vec2| frame.origin + frame.flat(point.x, point.y),
        );
        let mut segments: Vec<[Vec2; 2]> = border.iter().map(flat).collect();
        let mut levels: Vec<f64> = segments.iter().flatten().map(|point| point.y).collect();
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        let (tint, mut live) =
            ([0.65 + 0.35 * color[0], 0.3 + 0.35 * color[1], 0.2 + 0.35 * color[2], color[3]], Vec::<[Vec2; 2]>::new());
        let (turn, share) = hatch_style(self.cuts);
        self.cuts += 1;
        hatch(
            &segments,
            PI / 4.0 + turn,
            (8.0 * share * self.view.pixel())
                .max(CLOSEST_HATCH * Bounds::of(border.iter().flatten().copied()).diagonal()),
        )
        .into_iter()
        .for_each(|ends| self.line(ends.map(lifted), [0.2, 0.1, 0.05, 0.6], 0.8));
        segments.sort_by(|a, b| b[0].y.min(b[1].y).total_cmp(&a[0].y.min(a[1].y)));
        for slab in levels.windows(2) {
            live.extend(std::iter::from_fn(|| segments.pop_if(|next| next[0].y.min(next[1].y) <= slab[0])));
            live.retain(|ends| ends[0].y.max(ends[1].y) > slab[0]);
            for [left, right] in inside(live.iter().copied(), (slab[0] + slab[1]) / 2.0)
                .into_iter()
                .filter(|_| self.options.mode != Mode::Wireframe)
            {
                self.plate(
                    &[(left, 0), (right, 0), (right, 1), (left, 1)]
                        .map(|(side, level)| lifted(at_height(side, slab[level]))),
                    tint,
                );
            }
        }
        border.iter().for_each(|&ends| self.line(ends, self.ink, LINE_WIDTH));
    }

    fn body(&mut self, body: &Body, mesh: &Mesh) {
        let (view, options, mode) = (self.view, self.options, self.options.mode);
        let (lined, mut colors, mut border) = (
            matches!(mode, Mode::ShadedWithEdges | Mode::Wireframe | Mode::Xray),
            vec![lifted(body.color); mesh.faces.len() + 1],
            Vec::new(),
        );
        colors.iter_mut().filter(|_| mode == Mode::Xray).for_each(|color| color[3] *= 0.25);
        let usual = colors[mesh.faces.len()];
        for &(entity, index) in body.highlights.iter().filter(|(entity, index)| *index < body.shape.count(*entity)) {
            match entity {
                Entity::Face => colors[index] = HIGHLIGHT,
                Entity::Edge => {}
                Entity::Vertex => self.ball(body.shape.vertices()[index].point(), 5.0 * view.pixel(), HIGHLIGHT),
            }
        }
        let originals = Vec::from_iter(body.shape.instances().iter().map(|instance| instance.original().0));
        let closed = originals
            .iter()
            .flat_map(|original| original.parts())
            .all(|part| matches!(part, Part::Solid(_)) || matches!(part, Part::Mesh(mesh) if mesh.faults().open == 0));
        let (loose, eye_outside) =
            (mesh.loose(), body.shape.rough_box().corners().iter().all(|&corner| view.depth(corner) > view.near));
        // Each instance has a cut of its own, which is whole after its last face.
        let mut lasts = originals.iter().flat_map(|original| (0..original.faces().len()).rev().map(|left| left == 0));
        for (range, color) in mesh.faces.iter().chain([&loose]).zip(colors) {
            for (at, triangle) in range.clone().zip(&mesh.triangles[range.clone()]) {
                let color = body.paint.as_ref().and_then(|paint| paint.colors.get(at).copied()).unwrap_or(color);
                let (points, normals) =
                    (triangle.map(|at| mesh.points[at as usize]), triangle.map(|at| mesh.normals[at as usize]));
                if lined && normals != [normals[0]; 3] {
                    let facing = [0, 1, 2].map(|i| normals[i].dot(view.towards_eye(points[i])) + FACING_BIAS);
                    zero_line(points, facing)
                        .into_iter()
                        .for_each(|ends| self.edge(ends.map(|end| end.1), self.ink, LINE_WIDTH));
                }
                let facet = triangle::normal(points);
                self.polygon.clear();
                self.polygon
                    .extend((0..3).map(|i| (points[i], if mode == Mode::Flat { unit(facet) } else { normals[i] })));
                border.extend(clip(&mut self.polygon, |point| options.cut_depth(point)));
                let behind = closed && eye_outside && usual[3] >= 1.0 && facet.dot(view.towards_eye(points[0])) < 0.0;
                if color == HIGHLIGHT || !(behind || mode == Mode::Wireframe) {
                    self.fill(color);
                }
            }
            if lasts.next().unwrap_or(true) && closed {
                self.cap(&std::mem::take(&mut border), usual);
            }
        }
        // Seams are never drawn, and edges that bound no face always are.
        let edges = originals.iter().flat_map(|original| (0..original.edges().len()).map(move |edge| (original, edge)));
        for ((original, edge), points) in edges.zip(&mesh.edges) {
            if original.index().faces_at[edge].is_empty() || (lined && !original.is_seam_or_pole(edge)) {
                points.windows(2).for_each(|pair| self.edge([pair[0], pair[1]], self.ink, LINE_WIDTH));
            }
        }
        let meshes = body.shape.instances().iter().filter(|instance| lined && instance.triangle_count() > 0);
        for (ends, _) in meshes.flat_map(|instance| instance.facets()).flat_map(|facets| {
            facets.sides(|[a, b]| {
                a.dot(b) < CREASE || (mode == Mode::Wireframe && a.dot(view.frame.z) * b.dot(view.frame.z) < 0.0)
            })
        }) {
            self.edge(ends, self.ink, LINE_WIDTH);
        }
        for points in
            body.highlights.iter().filter(|each| each.0 == Entity::Edge).filter_map(|each| mesh.edges.get(each.1))
        {
            points.windows(2).for_each(|pair| self.edge([pair[0], pair[1]], HIGHLIGHT, 3.0 * LINE_WIDTH));
        }
    }
}

impl Stage {
    pub fn new(view: &View, bodies: &[Body], meshes: &[Arc<Mesh>], options: &Options) -> Self {
        let ink = if options.is_dark() && options.mode != Mode::ShadedWithEdges {
            [0.85, 0.87, 0.9, 1.0]
        } else {
            [0.07, 0.08, 0.1, 1.0]
        };
        let mut builder = Builder { view, options, passes: Default::default(), polygon: Vec::new(), ink, cuts: 0 };
        bodies.iter().zip(meshes).for_each(|(body, mesh)| builder.body(body, mesh));
        options.aids.iter().for_each(|aid| builder.aid(aid));
        let nearness = |triangle: &[Corner; 3]| triangle.iter().map(|corner| corner.place[2]).sum::<f32>();
        builder.passes[Pass::Clear as usize].sort_by(|a, b| nearness(a).total_cmp(&nearness(b)));
        let ([red, green, blue, opacity], gloss) =
            (options.background, if options.mode == Mode::Rendered { 0.45 } else { 0.12 });
        Self {
            size: view.size,
            background: [red * opacity, green * opacity, blue * opacity, opacity],
            gloss,
            passes: builder.passes,
        }
    }
}
