//! Views of the model, before they are scaled: plain ones, sections and details.

use super::hidden::Model;
use super::looks::{Look, Sized};
use super::scheme::size::SHOWN;
use super::spec::{Detail, Section, Spec, Switch, Tangents, ViewSpec};
use super::strokes::{Carrier, Stroke, clipped, merged};
use super::{Layer, Marks, Threaded, threads};
use crate::Error;
use crate::camera::{Side, facing};
use crate::figure::*;
use kernel_adapter::geometry::Surface;
use kernel_adapter::numeric::tolerance::{PARALLEL, SLACK, SMALLEST};
use kernel_adapter::numeric::*;
use kernel_adapter::{ErrorKind, Face, Shape};

/// How far an axis may be from its drawn line, as a share of its length.
const STRAIGHT: f64 = 1e-5;
/// The least spacing of hatching, as a share of the view's diagonal.
const CLOSEST_HATCH: f64 = 2e-4;

pub const SIDES: [(&str, Side); 6] = [
    ("front", Side::Front),
    ("back", Side::Back),
    ("left", Side::Left),
    ("right", Side::Right),
    ("top", Side::Top),
    ("bottom", Side::Bottom),
];

/// A face that a section cuts.
pub struct Cut {
    /// The position of its part in the list of parts.
    pub item: usize,
    /// The segments round it.
    pub border: Vec<[Vec2; 2]>,
    /// The angle and the spacing of its hatching.
    hatch: (f64, f64),
}

pub struct View {
    pub name: String,
    /// Which of the six usual views it is, if any.
    pub side: Option<Side>,
    pub frame: Frame,
    pub marks: Marks,
    /// Of the model in it.
    pub extent: Rect,
    /// The axes of round faces that it sees from the side.
    pub axes: Vec<[Vec2; 2]>,
    pub cuts: Vec<Cut>,
    pub caption: Option<String>,
    /// The scale of a detail.
    pub scale: Option<f64>,
    pub placement: Option<Vec2>,
    pub look: Look,
    /// What is to be written on it.
    pub sized: Sized,
}

pub fn direction(field: &str, given: [f64; 3]) -> Result<Vec3, Error> {
    Some(unit(given.into()))
        .filter(|way| way.magnitude() > 0.5)
        .ok_or_else(|| Error::options(format!("\"spec.{field}\" must not be the zero vector")))
}

/// A section has only those that lie in its plane.
fn axes(shape: &Shape, frame: &Frame, look: &Look) -> Vec<[Vec2; 2]> {
    let axis = |face: &kernel_adapter::Face| {
        let Surface::Cylinder { frame: own, .. } = face.surface() else { return None };
        let points: Vec<Vec2> =
            face.rect().0[1].iter().map(|&v| frame.local(own.origin + own.z * v).truncate()).collect();
        let tolerance = STRAIGHT * face.rect().width(1);
        let is_round = match look.cut {
            Some(cut) => cut.local(own.origin).z.abs() < SHOWN && face.rect().width(0) > 0.49 * PI,
            None => face.rect().width(0) > 0.99 * PI,
        };
        let seen = own.z.dot(frame.z).abs() < PARALLEL && is_round;
        Some(Stroke { carrier: Carrier::of(&points, tolerance).filter(|_| seen)?, points, visible: true, tolerance })
    };
    merged(shape.faces().iter().filter_map(axis).collect())
        .into_iter()
        .filter_map(|(_, mark)| mark.points().try_into().ok())
        .collect()
}

fn is_isometric(name: &str) -> bool {
    ["iso", "isometric"].contains(&name.to_lowercase().as_str())
}

impl ViewSpec {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), direction: None }
    }

    pub fn side(&self) -> Option<Side> {
        SIDES.iter().find(|side| side.0.eq_ignore_ascii_case(&self.name)).map(|side| side.1)
    }

    pub fn frame(&self, field: &str) -> Result<Frame, Error> {
        let (back, up) = match self.direction {
            Some(way) => (direction(&format!("{field}.direction"), way)?, Vec3::unit_z()),
            None if is_isometric(&self.name) => (unit(Vec3::new(1.0, -1.0, 1.0)), Vec3::unit_z()),
            None => self.side().unwrap_or(Side::Front).ways(),
        };
        Ok(facing(Vec3::zero(), back, up))
    }
}

impl Section {
    /// The frame of its view, and its plane with z towards what is cut away.
    pub fn frames(&self, field: &str) -> Result<(Frame, Frame), Error> {
        let normal = direction(&format!("{field}.plane.normal"), self.plane.normal)?;
        let back = -self.view_direction.map_or(Ok(-normal), |way| direction(&format!("{field}.viewDirection"), way))?;
        let up = if back.z < -0.999 { -Vec3::unit_y() } else { Vec3::unit_z() };
        Ok((
            facing(Vec3::zero(), back, up),
            Frame::new(self.plane.origin.into(), normal * sign(normal.dot(back) >= 0.0)),
        ))
    }
}

impl View {
    fn new(name: &str, model: &Model, (frame, cut): (Frame, Option<Frame>), spec: &Spec, with_hidden: bool) -> Self {
        let look = Look { back: frame.z, cut };
        let tangents =
            spec.tangent_edges.unwrap_or(if spec.views.is_some() { Tangents::All } else { Tangents::Visible });
        let layered = |(visible, mark)| (if visible { Layer::Visible } else { Layer::Hidden }, mark);
        let mut marks: Marks = merged(model.strokes(&frame, tangents, with_hidden)).into_iter().map(layered).collect();
        marks.extend(model.threads.iter().flat_map(|thread| threads::marks(thread, model, &frame, &look, with_hidden)));
        let axes = if spec.centerlines.unwrap_or(Switch::Auto) == Switch::Auto {
            axes(&model.shape, &frame, &look)
        } else {
            Vec::new()
        };
        let extent = if marks.is_empty() { Rect([[0.0; 2]; 2]) } else { extent(marks.iter().map(|mark| &mark.1)) };
        Self {
            name: name.into(),
            side: None,
            frame,
            marks,
            extent,
            axes,
            cuts: Vec::new(),
            caption: None,
            scale: None,
            placement: None,
            look,
            sized: Sized::default(),
        }
    }

    pub fn is_isometric(&self) -> bool {
        self.side.is_none() && self.name.to_lowercase().starts_with("iso")
    }

    /// The box of the model in it, at a scale.
    pub fn body(&self, scale: f64) -> Rect {
        Rect(self.extent.0.map(|range| range.map(|end| end * scale)))
    }

    pub fn at(&self, point: Vec3) -> Vec2 {
        self.frame.local(point).truncate()
    }

    /// With `with_hidden`, it has hidden lines even if it is isometric.
    pub fn plain(model: &Model, given: &ViewSpec, field: &str, spec: &Spec, with_hidden: bool) -> Result<Self, Error> {
        let (frame, isometric) = (given.frame(field)?, is_isometric(&given.name));
        let mut view = Self::new(&given.name, model, (frame, None), spec, !isometric || with_hidden);
        view.side = given.side().filter(|side| side.ways().0.dot(frame.z) > 1.0 - SLACK);
        view.caption = (view.side.is_none() && !isometric).then(|| given.name.clone());
        view.axes.retain(|_| !isometric);
        Ok(view)
    }

    /// Each shape is cut by itself. It is given with the position of its part in the list of parts.
    pub fn section(
        shapes: &[(Shape, usize)],
        threads: &[Threaded],
        given: &Section,
        field: &str,
        spec: &Spec,
    ) -> Result<Self, Error> {
        let (frame, cut) = given.frames(field)?;
        let (origin, away, bounding_box) =
            (cut.origin, cut.z, Bounds::around(shapes.iter().map(|each| each.0.bounding_box())));
        let (plane, size) = (
            Frame::new(bounding_box.center() - away * (bounding_box.center() - origin).dot(away), away),
            1.1 * bounding_box.diagonal(),
        );
        let block = Shape::cuboid(Vec3::new(-size, -size, 0.0), Vec3::new(2.0 * size, 2.0 * size, size))?;
        let misses = || Error::options(format!("\"spec.{field}.plane\" does not pass through the body"));
        let block = block.transformed(&Transform::between(&Frame::new(Vec3::zero(), Vec3::unit_z()), &plane))?;
        let mut kept = Vec::new();
        for (cut, (_, item)) in map_all(shapes, |each| each.0.subtract(&block)).into_iter().zip(shapes) {
            match cut {
                Ok(left) => kept.push((left, *item)),
                Err(error) if error.kind == ErrorKind::Empty => {}
                Err(error) => return Err(Error::options(format!("\"spec.{field}\" cannot be cut: {error}"))),
            }
        }
        let left = Shape::compound(&Vec::from_iter(kept.iter().map(|each| each.0.clone()))).map_err(|_| misses())?;
        let model = Model::new(&left, threads, spec.deflection.unwrap_or(0.1))?;
        let mut view = Self::new(&given.name, &model, (frame, Some(cut)), spec, false);
        let is_cut = |face: &&Face| {
            face.normal().is_some_and(|own| own.dot(away) > 1.0 - SLACK)
                && plane.local(face.center()).z.abs() < SMALLEST
        };
        let mut faces = Vec::from_iter(
            kept.iter().flat_map(|(own, item)| own.faces().iter().filter(is_cut).map(move |face| (face, *item))),
        );
        // The larger parts get the wider hatching.
        faces.sort_by(|a, b| b.0.area().total_cmp(&a.0.area()));
        let mut styles = rustc_hash::FxHashMap::default();
        for (face, item) in faces {
            let edges = left.edges_of_face(left.index().face_numbers[&face.id()]).into_iter();
            let border = edges
                .flat_map(|edge| model.mesh.edges[edge].windows(2))
                .map(|pair| [view.at(pair[0]), view.at(pair[1])])
                .collect();
            let next = hatch_style(styles.len());
            let (turn, share) = *styles.entry(item).or_insert(next);
            let hatch = (given.hatch_angle.unwrap_or(PI / 4.0) + turn, given.hatch_spacing.unwrap_or(3.0) * share);
            view.cuts.push(Cut { item, border, hatch });
        }
        let volume: f64 = shapes.iter().map(|each| each.0.volume()).sum();
        view.caption = Some(format!(
            "SECTION {}",
            if given.name.contains('-') { given.name.clone() } else { format!("{0}-{0}", given.name) }
        ));
        if view.cuts.is_empty() || left.volume() > volume * (1.0 - SLACK) { Err(misses()) } else { Ok(view) }
    }

    pub fn detail(&self, given: &Detail) -> Self {
        let (middle, reach) = (Vec2::from(given.centre), given.radius);
        let all = self.marks.iter().cloned().chain(self.hatching(given.scale));
        let mut marks: Marks = all
            .flat_map(|(layer, mark)| clipped(&mark, middle, reach).into_iter().map(move |part| (layer, part)))
            .collect();
        marks.push((Layer::Outline, Mark::circle(middle, reach)));
        let (extent, caption) = (
            Rect::of([middle - xy(reach, reach), middle + xy(reach, reach)]),
            format!("DETAIL {} ({})", given.name, super::scale_label(given.scale)),
        );
        let (scale, placement, (axes, cuts)) = (Some(given.scale), given.placement.map(Vec2::from), Default::default());
        Self {
            name: given.name.clone(),
            side: None,
            frame: self.frame,
            marks,
            extent,
            axes,
            cuts,
            caption: Some(caption),
            scale,
            placement,
            look: self.look,
            sized: Sized::default(),
        }
    }

    /// The hatching that has its spacing at a scale.
    fn hatching(&self, scale: f64) -> impl Iterator<Item = (Layer, Mark)> {
        let least = CLOSEST_HATCH * self.extent.flat().diagonal();
        let lines =
            self.cuts.iter().flat_map(move |cut| hatch(&cut.border, cut.hatch.0, (cut.hatch.1 / scale).max(least)));
        lines.map(|ends| (Layer::Hatch, Mark::Line(ends.into())))
    }

    /// Its marks at a scale, with hatching, centre lines and centre marks.
    pub fn scaled(&self, scale: f64, center_marks: bool) -> Marks {
        let mut marks: Marks = self
            .marks
            .iter()
            .cloned()
            .chain(self.hatching(scale))
            .map(|(layer, mark)| (layer, mark.placed(scale, Vec2::zero())))
            .collect();
        let mut circles: Vec<(Vec2, f64)> = Vec::new();
        for (_, mark) in marks.iter().filter(|_| center_marks && !self.is_isometric() && self.scale.is_none()) {
            match *mark {
                Mark::Arc { center, radius, angles } if angles[1] - angles[0] > 0.75 * TAU && radius > 0.7 => {
                    circles.push((center, radius))
                }
                _ => {}
            }
        }
        let key = |circle: &(Vec2, f64)| [circle.0.x, circle.0.y].map(|c| (c * 100.0).round() as i64);
        circles.sort_by(|a, b| key(a).cmp(&key(b)).then(b.1.total_cmp(&a.1)));
        circles.dedup_by_key(|circle| key(circle));
        marks.extend(circles.into_iter().flat_map(|(center, radius)| cross(center, radius + (0.5 * radius).min(2.0))));
        let axis = |&[from, to]: &[Vec2; 2]| {
            (Layer::Center, Mark::Line(vec![from * scale - way(from, to) * 2.0, to * scale + way(from, to) * 2.0]))
        };
        marks.extend(self.axes.iter().map(axis));
        marks
    }
}

pub fn cross(center: Vec2, reach: f64) -> [(Layer, Mark); 2] {
    [xy(reach, 0.0), xy(0.0, reach)].map(|arm| (Layer::Center, Mark::Line(vec![center - arm, center + arm])))
}
